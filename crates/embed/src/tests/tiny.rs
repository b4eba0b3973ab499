//! Small models with seeded weights, in folders that sentence-transformers can load too.

use std::collections::BTreeMap;

use half::{bf16, f16};
use safetensors::Dtype;
use safetensors::tensor::TensorView;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::noise;
use crate::{Embedder, Reranker, Result};

const SPECIAL: [&str; 4] = ["<s>", "<pad>", "</s>", "<unk>"];
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz<>/:▁";
pub const VOCABULARY: usize = 40;

pub struct Tiny {
    pub files: BTreeMap<&'static str, Value>,
    pub tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
    pub dtype: Dtype,
}

impl Tiny {
    /// Its odd widths fill no vector or panel.
    pub fn bert() -> Self {
        Self::classic("bert", 44, Dtype::F32, "mean_tokens")
    }

    pub fn roberta() -> Self {
        Self::classic("xlm-roberta", 64, Dtype::F16, "cls_token")
    }

    pub fn modernbert() -> Self {
        let (width, inner) = (128, 160);
        let config = json!({
            "model_type": "modernbert", "hidden_size": width, "intermediate_size": inner,
            "num_attention_heads": 4, "num_hidden_layers": 3, "global_attn_every_n_layers": 2,
            "local_attention": 10, "global_rope_theta": 10000.0, "local_rope_theta": 20.0,
            "hidden_activation": "silu", "vocab_size": VOCABULARY, "max_position_embeddings": 8192,
            "pad_token_id": 1,
        });
        let mut model = Self::new(config, Dtype::BF16, "cls_token");
        model.matrix("embeddings.tok_embeddings", VOCABULARY, width);
        for layer in 0..3 {
            model.matrix(&format!("layers.{layer}.attn.Wqkv"), 3 * width, width);
            model.matrix(&format!("layers.{layer}.attn.Wo"), width, width);
            model.matrix(&format!("layers.{layer}.mlp.Wi"), 2 * inner, width);
            model.matrix(&format!("layers.{layer}.mlp.Wo"), width, inner);
            model.scale(&format!("layers.{layer}.mlp_norm"), width);
        }
        for norm in ["embeddings.norm", "layers.1.attn_norm", "layers.2.attn_norm", "final_norm"] {
            model.scale(norm, width);
        }
        model
    }

    fn classic(kind: &str, width: usize, dtype: Dtype, pooling: &str) -> Self {
        let config = json!({
            "model_type": kind, "hidden_size": width, "intermediate_size": 2 * width,
            "num_attention_heads": 2, "num_hidden_layers": 2, "vocab_size": VOCABULARY,
            "max_position_embeddings": 66, "pad_token_id": 1,
        });
        let mut model = Self::new(config, dtype, pooling);
        model.set("sentence_bert_config.json", "max_seq_length", json!(64));
        for (table, rows) in [("word", VOCABULARY), ("position", 66), ("token_type", 2)] {
            model.matrix(&format!("embeddings.{table}_embeddings"), rows, width);
        }
        model.norm("embeddings.LayerNorm", width);
        for layer in ["encoder.layer.0", "encoder.layer.1"] {
            for part in ["self.query", "self.key", "self.value", "output.dense"] {
                model.dense(&format!("{layer}.attention.{part}"), width, width);
            }
            model.norm(&format!("{layer}.attention.output.LayerNorm"), width);
            model.dense(&format!("{layer}.intermediate.dense"), 2 * width, width);
            model.dense(&format!("{layer}.output.dense"), width, 2 * width);
            model.norm(&format!("{layer}.output.LayerNorm"), width);
        }
        model
    }

    pub fn into_cross_encoder(mut self) -> Self {
        let config = &self.files["config.json"];
        let width = config["hidden_size"].as_u64().unwrap() as usize;
        let (class, prefix, hidden, output) = match config["model_type"].as_str() {
            Some("bert") => ("Bert", "bert", "bert.pooler.dense", "classifier"),
            _ => ("XLMRoberta", "roberta", "classifier.dense", "classifier.out_proj"),
        };
        self.tensors =
            self.tensors.into_iter().map(|(name, tensor)| (format!("{prefix}.{name}"), tensor)).collect();
        self.dense(hidden, width, width);
        self.dense(output, 1, width);
        self.set("config.json", "architectures", json!([format!("{class}ForSequenceClassification")]));
        self.set("config.json", "id2label", json!({ "0": "relevant" }));
        self.set("tokenizer_config.json", "model_max_length", json!(64));
        self.files.retain(|name, _| name.starts_with("config") || name.starts_with("tokenizer"));
        self
    }

    fn new(config: Value, dtype: Dtype, pooling: &str) -> Self {
        let module = |name, path, class| {
            let class = format!("sentence_transformers.models.{class}");
            json!({ "name": name, "path": path, "type": class })
        };
        let mut modes =
            json!({ "word_embedding_dimension": config["hidden_size"], "pooling_mode_mean_tokens": false });
        modes[format!("pooling_mode_{pooling}")] = json!(true);
        let mut settings = json!({ "tokenizer_class": "PreTrainedTokenizerFast", "pad_token": "<pad>" });
        if config["model_type"] == "bert" {
            settings["model_input_names"] = json!(["input_ids", "token_type_ids", "attention_mask"]);
        } else {
            settings["model_input_names"] = json!(["input_ids", "attention_mask"]);
        }
        let files = [
            ("config.json", config),
            ("tokenizer.json", tokenizer()),
            ("tokenizer_config.json", settings),
            ("modules.json", json!([module("0", "", "Transformer"), module("1", "1_Pooling", "Pooling")])),
            ("1_Pooling/config.json", modes),
        ];
        Self { files: files.into(), tensors: BTreeMap::new(), dtype }
    }

    pub fn set(&mut self, file: &'static str, key: &str, value: Value) {
        self.files.entry(file).or_default()[key] = value;
    }

    fn tensor(&mut self, name: String, shape: &[usize], centre: f32, spread: f32) {
        let values = noise(&name, shape.iter().product()).iter().map(|x| centre + x * spread).collect();
        self.tensors.insert(name, (shape.into(), values));
    }

    fn matrix(&mut self, name: &str, rows: usize, width: usize) {
        self.tensor(format!("{name}.weight"), &[rows, width], 0.0, (4.0 / width as f32).sqrt());
    }

    fn scale(&mut self, name: &str, width: usize) {
        self.tensor(format!("{name}.weight"), &[width], 1.0, 0.3);
    }

    fn dense(&mut self, name: &str, outputs: usize, inputs: usize) {
        self.matrix(name, outputs, inputs);
        self.tensor(format!("{name}.bias"), &[outputs], 0.0, 0.2);
    }

    fn norm(&mut self, name: &str, width: usize) {
        self.scale(name, width);
        self.tensor(format!("{name}.bias"), &[width], 0.0, 0.2);
    }

    pub fn write(&self) -> TempDir {
        let folder = TempDir::new().unwrap();
        std::fs::create_dir(folder.path().join("1_Pooling")).unwrap();
        for (name, json) in &self.files {
            std::fs::write(folder.path().join(name), json.to_string()).unwrap();
        }
        let encode = |&value: &f32| match self.dtype {
            Dtype::F16 => f16::from_f32(value).to_le_bytes().to_vec(),
            Dtype::BF16 => bf16::from_f32(value).to_le_bytes().to_vec(),
            _ => value.to_le_bytes().to_vec(),
        };
        let bytes: Vec<Vec<u8>> =
            self.tensors.values().map(|(_, all)| all.iter().flat_map(encode).collect()).collect();
        let views = self.tensors.iter().zip(&bytes).map(|((name, (shape, _)), bytes)| {
            (name, TensorView::new(self.dtype, shape.clone(), bytes).unwrap())
        });
        std::fs::write(folder.path().join("model.safetensors"), safetensors::serialize(views, None).unwrap())
            .unwrap();
        folder
    }

    /// The folder is gone by the time that the model runs.
    pub fn embedder(&self) -> Result<Embedder> {
        Embedder::local(self.write().path())
    }

    pub fn reranker(&self) -> Result<Reranker> {
        Reranker::local(self.write().path())
    }
}

/// One token for each letter. As in XLM-RoBERTa's, the special tokens are pieces of the vocabulary too.
fn tokenizer() -> Value {
    let pieces =
        SPECIAL.iter().map(|token| json!([token, 0.0])).chain(LETTERS.chars().map(|c| json!([c, -1.0])));
    let added = SPECIAL.iter().enumerate().map(|(id, token)| {
        json!({
            "id": id, "content": token, "special": true,
            "single_word": false, "lstrip": false, "rstrip": false, "normalized": false,
        })
    });
    json!({
        "added_tokens": added.collect::<Vec<_>>(),
        "pre_tokenizer": { "type": "Metaspace", "replacement": "▁" },
        "post_processor": { "type": "BertProcessing", "cls": ["<s>", 0], "sep": ["</s>", 2] },
        "model": { "type": "Unigram", "unk_id": 3, "vocab": pieces.collect::<Vec<_>>() },
    })
}
