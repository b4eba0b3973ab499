//! The transformer: from tokens to a state for each.

mod bert;
mod modernbert;

use super::config::{Config, Family};
use super::math::{LayerNorm, Linear};
use super::tokens::Token;
use super::weights::Weights;
use super::workers::Turn;
use crate::Result;
use bert::Bert;
use modernbert::ModernBert;

/// Whose final states are needed. For the first token alone, most of the last layer can be skipped.
#[derive(Clone, Copy)]
pub enum Wanted {
    First,
    All,
}

impl Wanted {
    fn of(self, tokens: usize, layers_left: usize) -> usize {
        match (self, layers_left) {
            (Self::First, 0) => 1,
            _ => tokens,
        }
    }
}

pub enum Network {
    Bert(Bert),
    ModernBert(ModernBert),
}

impl Network {
    pub fn load(config: &Config, weights: &Weights) -> Result<Self> {
        let parts = Parts { config, weights };
        match config.family {
            Family::Bert | Family::Roberta => Bert::load(&parts).map(Self::Bert),
            Family::ModernBert => ModernBert::load(&parts).map(Self::ModernBert),
        }
    }

    pub fn width(&self) -> usize {
        match self {
            Self::Bert(network) => network.width,
            Self::ModernBert(network) => network.width,
        }
    }

    pub fn run(&self, tokens: &[Token], wanted: Wanted, turn: &Turn) -> Result<Vec<f32>> {
        match self {
            Self::Bert(network) => network.run(tokens, wanted, turn),
            Self::ModernBert(network) => network.run(tokens, wanted, turn),
        }
    }
}

/// A cross-encoder's head.
pub struct Classifier {
    hidden: Linear,
    output: Linear,
}

impl Classifier {
    pub fn load(config: &Config, weights: &Weights) -> Result<Self> {
        let (hidden, output) = match config.family {
            Family::Bert => ("pooler.dense", "classifier"),
            _ => ("classifier.dense", "classifier.out_proj"),
        };
        let (parts, width) = (Parts { config, weights }, config.width);
        Ok(Self {
            hidden: parts.linear(&[hidden], width, width)?,
            output: parts.linear(&[output], width, 1)?,
        })
    }

    pub fn logit(&self, first_state: &[f32]) -> Result<f32> {
        let hidden: Vec<f32> = self.hidden.apply(first_state)?.into_iter().map(f32::tanh).collect();
        Ok(self.output.apply(&hidden)?.into_iter().sum())
    }
}

/// Builds layers from the tensors under a name.
struct Parts<'a> {
    config: &'a Config,
    weights: &'a Weights,
}

impl Parts<'_> {
    /// Layers that read the same input become one, with `outputs` from each.
    fn linear(&self, names: &[impl AsRef<str>], inputs: usize, outputs: usize) -> Result<Linear> {
        let (mut weights, mut biases) = (Vec::new(), Vec::new());
        for name in names.iter().map(AsRef::as_ref) {
            weights.extend(self.weights.matrix(&format!("{name}.weight"), outputs, inputs)?);
            biases.extend(self.bias(name, outputs)?.unwrap_or_else(|| vec![0.0; outputs]));
        }
        Ok(Linear::new(&weights, biases, inputs))
    }

    fn norm(&self, name: &str) -> Result<LayerNorm> {
        let Config { width, epsilon, .. } = *self.config;
        let scale = self.weights.vector(&format!("{name}.weight"), width)?;
        Ok(LayerNorm { scale, bias: self.bias(name, width)?, epsilon })
    }

    fn bias(&self, name: &str, length: usize) -> Result<Option<Vec<f32>>> {
        let name = format!("{name}.bias");
        let is_expected = self.config.family != Family::ModernBert || self.weights.has(&name);
        is_expected.then(|| self.weights.vector(&name, length)).transpose()
    }
}
