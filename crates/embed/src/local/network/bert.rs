//! BERT and RoBERTa: learned positions, and a norm after each step.

use super::{Parts, Wanted};
use crate::Result;
use crate::local::config::{Config, Family};
use crate::local::math::{Activation, Attention, LayerNorm, Linear, ROWS_AT_ONCE, add};
use crate::local::tokens::Token;
use crate::local::weights::Table;
use crate::local::workers::Turn;

pub struct Bert {
    pub width: usize,
    words: Table,
    positions: Vec<f32>,
    /// RoBERTa gives every token the first.
    token_types: Vec<Vec<f32>>,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    query_key_value: Linear,
    attention: Attention,
    attention_output: Linear,
    attention_norm: LayerNorm,
    widen: Linear,
    activation: Activation,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Bert {
    pub(super) fn load(parts: &Parts) -> Result<Self> {
        let Parts { config, weights } = parts;
        let table =
            |name, rows| weights.table(&format!("embeddings.{name}_embeddings.weight"), rows, config.width);
        let used_positions = config.first_position..config.first_position + config.max_tokens();
        let types = table("token_type", config.token_types)?;
        let used_types = if config.family == Family::Bert { config.token_types } else { 1 };
        Ok(Self {
            width: config.width,
            words: table("word", config.vocabulary)?,
            positions: table("position", config.positions)?.gather(used_positions)?,
            token_types: types.gather(0..used_types)?.chunks(config.width).map(Vec::from).collect(),
            norm: parts.norm("embeddings.LayerNorm")?,
            layers: (0..config.layers).map(|number| Layer::load(parts, number)).collect::<Result<_>>()?,
        })
    }

    pub fn run(&self, tokens: &[Token], wanted: Wanted, turn: &Turn) -> Result<Vec<f32>> {
        let mut states = self.words.gather(tokens.iter().map(|token| token.id as usize))?;
        for (state, token) in states.chunks_exact_mut(self.width).zip(tokens) {
            if let Some(kind) = self.token_types.get(token.kind as usize).or(self.token_types.first()) {
                add(state, kind);
            }
        }
        add(&mut states, &self.positions);
        self.norm.apply(&mut states);
        for (layer, layers_left) in self.layers.iter().zip((0..self.layers.len()).rev()) {
            turn.give_way()?;
            layer.apply(&mut states, wanted.of(tokens.len(), layers_left))?;
        }
        Ok(states)
    }
}

impl Layer {
    fn load(parts: &Parts, number: usize) -> Result<Self> {
        let Config { width, inner_width, heads, activation, .. } = *parts.config;
        let name = |part| format!("encoder.layer.{number}.{part}");
        let projections = ["attention.self.query", "attention.self.key", "attention.self.value"];
        Ok(Self {
            query_key_value: parts.linear(&projections.map(name), width, width)?,
            attention: Attention { width, heads, reach: None },
            attention_output: parts.linear(&[name("attention.output.dense")], width, width)?,
            attention_norm: parts.norm(&name("attention.output.LayerNorm"))?,
            widen: parts.linear(&[name("intermediate.dense")], width, inner_width)?,
            activation,
            narrow: parts.linear(&[name("output.dense")], inner_width, width)?,
            output_norm: parts.norm(&name("output.LayerNorm"))?,
        })
    }

    fn apply(&self, states: &mut Vec<f32>, wanted: usize) -> Result<()> {
        let attended = self.attention.apply(&self.query_key_value.apply(states)?, wanted);
        states.truncate(attended.len());
        let step = ROWS_AT_ONCE * self.attention.width;
        for (states, attended) in states.chunks_mut(step).zip(attended.chunks(step)) {
            add(states, &self.attention_output.apply(attended)?);
            self.attention_norm.apply(states);
            let mut wide = self.widen.apply(states)?;
            self.activation.apply(&mut wide);
            add(states, &self.narrow.apply(&wide)?);
            self.output_norm.apply(states);
        }
        Ok(())
    }
}
