//! ModernBERT: rotary positions, mostly local attention, a gated MLP, and a norm before each step.

use std::sync::Arc;

use super::{Parts, Wanted};
use crate::Result;
use crate::local::config::Config;
use crate::local::math::{Activation, Attention, LayerNorm, Linear, ROWS_AT_ONCE, Rotary, add};
use crate::local::tokens::Token;
use crate::local::weights::Table;
use crate::local::workers::Turn;

pub struct ModernBert {
    pub width: usize,
    words: Table,
    first_norm: LayerNorm,
    layers: Vec<Layer>,
    final_norm: LayerNorm,
}

struct Layer {
    /// The first layer's input has just been through a norm.
    attention_norm: Option<LayerNorm>,
    query_key_value: Linear,
    rotary: Arc<Rotary>,
    attention: Attention,
    attention_output: Linear,
    mlp_norm: LayerNorm,
    widen: Linear,
    inner_width: usize,
    activation: Activation,
    narrow: Linear,
}

impl ModernBert {
    pub(super) fn load(parts: &Parts) -> Result<Self> {
        let Parts { config, weights } = parts;
        let words = weights.table("embeddings.tok_embeddings.weight", config.vocabulary, config.width)?;
        let [local, global] = [true, false].map(|is_local| {
            Arc::new(Rotary::new(
                config.rotary_base(is_local),
                config.width / config.heads,
                config.max_tokens(),
            ))
        });
        let layer = |number| {
            Layer::load(parts, number, if config.reach(number).is_some() { &local } else { &global })
        };
        Ok(Self {
            width: config.width,
            words,
            first_norm: parts.norm("embeddings.norm")?,
            layers: (0..config.layers).map(layer).collect::<Result<_>>()?,
            final_norm: parts.norm("final_norm")?,
        })
    }

    pub fn run(&self, tokens: &[Token], wanted: Wanted, turn: &Turn) -> Result<Vec<f32>> {
        let mut states = self.words.gather(tokens.iter().map(|token| token.id as usize))?;
        self.first_norm.apply(&mut states);
        for (layer, layers_left) in self.layers.iter().zip((0..self.layers.len()).rev()) {
            turn.give_way()?;
            layer.apply(&mut states, wanted.of(tokens.len(), layers_left))?;
        }
        self.final_norm.apply(&mut states);
        Ok(states)
    }
}

impl Layer {
    fn load(parts: &Parts, number: usize, rotary: &Arc<Rotary>) -> Result<Self> {
        let Config { width, inner_width, heads, activation, .. } = *parts.config;
        let name = |part| format!("layers.{number}.{part}");
        Ok(Self {
            attention_norm: (number > 0).then(|| parts.norm(&name("attn_norm"))).transpose()?,
            query_key_value: parts.linear(&[name("attn.Wqkv")], width, 3 * width)?,
            rotary: rotary.clone(),
            attention: Attention { width, heads, reach: parts.config.reach(number) },
            attention_output: parts.linear(&[name("attn.Wo")], width, width)?,
            mlp_norm: parts.norm(&name("mlp_norm"))?,
            widen: parts.linear(&[name("mlp.Wi")], width, 2 * inner_width)?,
            inner_width,
            activation,
            narrow: parts.linear(&[name("mlp.Wo")], inner_width, width)?,
        })
    }

    fn apply(&self, states: &mut Vec<f32>, wanted: usize) -> Result<()> {
        let mut projected = match &self.attention_norm {
            Some(norm) => self.query_key_value.apply(&norm.of(states))?,
            None => self.query_key_value.apply(states)?,
        };
        self.rotary.apply(&mut projected, self.attention.width);
        let attended = self.attention.apply(&projected, wanted);
        states.truncate(attended.len());
        let step = ROWS_AT_ONCE * self.attention.width;
        for (states, attended) in states.chunks_mut(step).zip(attended.chunks(step)) {
            add(states, &self.attention_output.apply(attended)?);
            let wide = self.widen.apply(&self.mlp_norm.of(states))?;
            add(states, &self.narrow.apply(&self.activation.gate(wide, self.inner_width))?);
        }
        Ok(())
    }
}
