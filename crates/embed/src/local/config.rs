//! `config.json`: the shape of the network.

use std::num::NonZeroU16;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::folder::Folder;
use super::math::Activation;
use crate::Result;

const FILE: &str = "config.json";
/// Attention's cost grows with the square of this, and passages are shorter.
const MAX_TOKENS: usize = 512;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Bert,
    Roberta,
    ModernBert,
}

pub struct Config {
    pub family: Family,
    pub activation: Activation,
    pub width: usize,
    pub inner_width: usize,
    pub heads: usize,
    pub layers: usize,
    pub vocabulary: usize,
    pub token_types: usize,
    pub positions: usize,
    /// RoBERTa counts positions from just past its padding token's id.
    pub first_position: usize,
    pub epsilon: f32,
    written: Written,
}

#[derive(Deserialize)]
struct Written {
    #[serde(default)]
    architectures: Vec<String>,
    id2label: Option<Map<String, Value>>,
    hidden_size: NonZeroU16,
    intermediate_size: NonZeroU16,
    num_attention_heads: NonZeroU16,
    num_hidden_layers: NonZeroU16,
    vocab_size: u32,
    type_vocab_size: Option<u16>,
    max_position_embeddings: u32,
    pad_token_id: Option<u32>,
    hidden_act: Option<String>,
    layer_norm_eps: Option<f32>,
    position_embedding_type: Option<String>,
    #[serde(default)]
    is_decoder: bool,
    auto_map: Option<Value>,

    // ModernBERT's.
    hidden_activation: Option<String>,
    norm_eps: Option<f32>,
    local_attention: Option<usize>,
    global_attn_every_n_layers: Option<NonZeroU16>,
    global_rope_theta: Option<f32>,
    local_rope_theta: Option<f32>,
    rope_scaling: Option<Value>,
    // The same, as transformers 5 writes them.
    layer_types: Option<Vec<String>>,
    rope_parameters: Option<Ropes>,
}

#[derive(Deserialize)]
struct Ropes {
    full_attention: Rope,
    sliding_attention: Rope,
}

#[derive(Deserialize)]
struct Rope {
    rope_theta: f32,
    rope_type: Option<String>,
}

impl Config {
    pub fn read(folder: &mut Folder) -> Result<Self> {
        let json: Value = folder.json(FILE)?;
        let family = match json.get("model_type").and_then(Value::as_str).unwrap_or("unnamed") {
            "bert" => Family::Bert,
            "roberta" | "xlm-roberta" => Family::Roberta,
            "modernbert" => Family::ModernBert,
            other => {
                let known = "bert, roberta, xlm-roberta or modernbert";
                return Err(folder.unsupported(format!("its architecture is {other}, not {known}")));
            }
        };
        let written = Written::deserialize(json).map_err(|fault| folder.damaged(FILE, fault))?;
        if let Some(feature) = written.unsupported_feature(family) {
            return Err(folder.unsupported(format!("it needs {feature}")));
        }
        let (activation, epsilon) = match family {
            Family::ModernBert => (&written.hidden_activation, written.norm_eps.unwrap_or(1e-5)),
            _ => (&written.hidden_act, written.layer_norm_eps.unwrap_or(1e-12)),
        };
        let activation = activation.as_deref().unwrap_or("gelu");
        let config = Self {
            family,
            activation: Activation::named(activation)
                .ok_or_else(|| folder.unsupported(format!("it needs the activation {activation}")))?,
            width: written.hidden_size.get().into(),
            inner_width: written.intermediate_size.get().into(),
            heads: written.num_attention_heads.get().into(),
            layers: written.num_hidden_layers.get().into(),
            vocabulary: written.vocab_size as usize,
            token_types: written.type_vocab_size.unwrap_or(2).into(),
            positions: written.max_position_embeddings as usize,
            first_position: match family {
                Family::Roberta => written.pad_token_id.unwrap_or(1) as usize + 1,
                _ => 0,
            },
            epsilon,
            written,
        };
        config
            .is_coherent()
            .then_some(config)
            .ok_or_else(|| folder.damaged(FILE, "its numbers do not fit together"))
    }

    fn is_coherent(&self) -> bool {
        let pairs_turn = if self.family == Family::ModernBert { 2 } else { 1 };
        self.width.is_multiple_of(self.heads * pairs_turn)
            && (0.0..1.0).contains(&self.epsilon)
            && [true, false].iter().all(|&local| self.rotary_base(local) > 0.0)
            && self.written.layer_types.as_ref().is_none_or(|types| types.len() == self.layers)
    }

    pub fn max_tokens(&self) -> usize {
        self.positions.saturating_sub(self.first_position).min(MAX_TOKENS)
    }

    pub fn is_cross_encoder(&self) -> bool {
        self.family != Family::ModernBert
            && self.written.architectures.iter().any(|name| name.ends_with("ForSequenceClassification"))
            && self.written.id2label.as_ref().is_none_or(|labels| labels.len() == 1)
    }

    /// How many tokens a ModernBERT layer sees to either side, unless it sees them all.
    pub fn reach(&self, layer: usize) -> Option<usize> {
        let Written { layer_types, global_attn_every_n_layers: period, local_attention, .. } = &self.written;
        let is_local = match layer_types {
            Some(types) => types.get(layer).is_some_and(|kind| kind == "sliding_attention"),
            None => !layer.is_multiple_of(period.map_or(3, |period| period.get().into())),
        };
        is_local.then(|| local_attention.unwrap_or(128) / 2)
    }

    pub fn rotary_base(&self, is_local: bool) -> f32 {
        let global = self.written.global_rope_theta.unwrap_or(160_000.0);
        match (&self.written.rope_parameters, is_local) {
            (Some(ropes), true) => ropes.sliding_attention.rope_theta,
            (Some(ropes), false) => ropes.full_attention.rope_theta,
            (None, true) => self.written.local_rope_theta.unwrap_or(global),
            (None, false) => global,
        }
    }
}

impl Written {
    fn unsupported_feature(&self, family: Family) -> Option<&'static str> {
        let mut ropes =
            self.rope_parameters.iter().flat_map(|all| [&all.full_attention, &all.sliding_attention]);
        let is_other_than = |usual, kind: &Option<String>| kind.as_deref().is_some_and(|kind| kind != usual);
        if self.auto_map.is_some() {
            Some("Python code of its own")
        } else if self.is_decoder {
            Some("causal attention")
        } else if family != Family::ModernBert && is_other_than("absolute", &self.position_embedding_type) {
            Some("positions that are not absolute")
        } else if self.rope_scaling.is_some() || ropes.any(|rope| is_other_than("default", &rope.rope_type)) {
            Some("scaled rotary positions")
        } else {
            None
        }
    }
}
