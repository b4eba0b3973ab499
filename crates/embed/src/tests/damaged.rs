use std::fs;

use lantai_guard::Scrubbed;
use safetensors::Dtype;
use serde_json::json;

use super::assert_fails;
use super::tiny::{Tiny, VOCABULARY};
use crate::Embedder;

const WORDS: &str = "embeddings.word_embeddings.weight";
const DENSE: &str = "encoder.layer.1.output.dense.weight";

#[test]
fn a_missing_or_cut_off_file_is_named() {
    let needed =
        ["config.json", "tokenizer.json", "model.safetensors", "modules.json", "1_Pooling/config.json"];
    for file in needed {
        let folder = Tiny::bert().write();
        let path = folder.path().join(file);
        let whole = fs::read(&path).unwrap();
        for length in [0, 5, 20, whole.len() / 2, whole.len() - 1] {
            fs::write(&path, &whole[..length]).unwrap();
            assert_fails(Embedder::local(folder.path()), &format!("{file} is damaged"));
        }
        fs::remove_file(&path).unwrap();
        assert_fails(Embedder::local(folder.path()), file);
    }
}

#[test]
fn bad_weights_are_refused() {
    for (name, value) in [(WORDS, f32::NAN), (DENSE, f32::NEG_INFINITY), (DENSE, 1e30)] {
        let mut model = Tiny::bert();
        *model.tensors.get_mut(name).unwrap().1.last_mut().unwrap() = value;
        assert_fails(model.embedder(), &format!("{name} holds a value that is huge or not a number"));
    }
    let mut model = Tiny::bert();
    model.tensors.get_mut(DENSE).unwrap().1.fill(0.0);
    assert_fails(model.embedder(), "is all zeros");
    model.tensors.get_mut(DENSE).unwrap().0.reverse();
    assert_fails(model.embedder(), "has the shape [88, 44]");
    model.tensors.remove(DENSE);
    assert_fails(model.embedder(), "is missing");
    model.dtype = Dtype::I32;
    assert_fails(model.embedder(), "not F32, F16 or BF16");
}

#[test]
fn settings_that_cannot_run_are_refused() {
    for (file, key, value, expected) in [
        ("config.json", "model_type", json!("mpnet"), "its architecture is mpnet"),
        ("config.json", "hidden_act", json!("mish"), "the activation mish"),
        ("config.json", "position_embedding_type", json!("alibi"), "not absolute"),
        ("config.json", "auto_map", json!({}), "code of its own"),
        ("config.json", "rope_scaling", json!({}), "scaled rotary"),
        ("config.json", "num_attention_heads", json!(0), "config.json is damaged"),
        ("config.json", "num_attention_heads", json!(3), "do not fit"),
        ("config.json", "num_hidden_layers", json!(60_000), "is missing"),
        ("config.json", "vocab_size", json!(u32::MAX), "has the shape"),
        ("sentence_bert_config.json", "max_seq_length", json!(1), "only 1 tokens"),
        ("1_Pooling/config.json", "pooling_mode_max_tokens", json!(true), "not CLS or mean"),
        ("tokenizer.json", "post_processor", json!(null), "no special tokens"),
        (
            "tokenizer.json",
            "normalizer",
            json!({ "type": "Precompiled", "precompiled_charsmap": "" }),
            "is damaged",
        ),
    ] {
        let mut model = Tiny::bert();
        model.set(file, key, value);
        assert_fails(model.embedder(), expected);
    }
}

#[test]
fn a_dense_module_is_refused() {
    let mut model = Tiny::bert();
    let dense = json!({ "path": "2_Dense", "type": "sentence_transformers.models.Dense" });
    model.files.get_mut("modules.json").unwrap().as_array_mut().unwrap().push(dense);
    assert_fails(model.embedder(), "Transformer, Pooling, Dense");
}

#[test]
fn a_token_past_the_table_is_refused() {
    let mut model = Tiny::bert();
    let pieces = model.files.get_mut("tokenizer.json").unwrap()["model"]["vocab"].as_array_mut().unwrap();
    pieces.extend((pieces.len()..=VOCABULARY).map(|id| json!([id.to_string(), -1.0])));
    assert_fails(model.embedder(), "it has token 40");
}

#[test]
fn one_kind_of_model_is_not_taken_for_the_other() {
    assert_fails(Tiny::bert().reranker(), "cross-encoder");
    assert_fails(Tiny::bert().into_cross_encoder().embedder(), "not a sentence-transformers embedding model");
}

#[tokio::test]
async fn weights_overwritten_in_use_give_no_vector() {
    let folder = Tiny::bert().write();
    let embedder = Embedder::local(folder.path()).unwrap();
    let other = Tiny::modernbert().write();
    fs::copy(other.path().join("model.safetensors"), folder.path().join("model.safetensors")).unwrap();
    assert_fails(embedder.query(&Scrubbed::new("key")).await, "overwritten");
}
