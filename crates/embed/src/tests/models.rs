//! The expected numbers are what sentence-transformers 5.3 gives, in 32 bits, for the same folders.

use lantai_guard::Scrubbed;
use serde_json::json;

use super::scrubbed;
use super::tiny::Tiny;

const QUERY: &str = "where is the key";
/// Longer than the local window and than the BERT models' limit.
const PASSAGE: &str = "the spare key to the boat house hangs behind the clock in the hall of the old mill";
const TOLERANCE: f32 = 0.008;

type Expected = [[f32; 8]; 2];
const BERT: Expected = [
    [0.042, 0.045, -0.095, -0.146, -0.050, -0.141, 0.035, -0.186],
    [0.012, 0.030, -0.054, -0.156, -0.040, -0.137, 0.006, -0.175],
];
const BERT_PROMPTED: Expected = [
    [0.041, 0.093, -0.067, -0.147, 0.004, -0.135, 0.030, -0.158],
    [0.018, 0.045, -0.059, -0.153, -0.031, -0.141, 0.018, -0.172],
];
const ROBERTA: Expected = [
    [0.048, 0.194, 0.005, 0.132, 0.012, -0.078, 0.286, -0.135],
    [0.051, 0.216, 0.025, 0.153, 0.026, -0.049, 0.270, -0.125],
];
const MODERNBERT: Expected = [
    [-0.207, 0.032, 0.048, 0.017, -0.024, -0.064, 0.074, 0.044],
    [-0.116, 0.002, -0.008, 0.043, 0.028, 0.008, 0.021, 0.022],
];

/// The largest error at the start of the query's and the passage's vectors.
async fn error(model: &Tiny, expected: Expected) -> f32 {
    let embedder = model.embedder().unwrap();
    let query = embedder.query(&Scrubbed::new(QUERY)).await.unwrap();
    let passage = embedder.passages(scrubbed(&[PASSAGE])).await.unwrap().remove(0);
    let pairs = query.iter().zip(expected[0]).chain(passage.iter().zip(expected[1]));
    pairs.map(|(found, expected)| (found - expected).abs()).fold(0.0, f32::max)
}

fn prompted() -> Tiny {
    let mut model = Tiny::bert();
    model.set(
        "config_sentence_transformers.json",
        "prompts",
        json!({ "query": "ask: ", "passage": "text: " }),
    );
    model.set("1_Pooling/config.json", "include_prompt", json!(false));
    model
}

#[tokio::test]
async fn each_architecture_agrees_with_sentence_transformers() {
    for (name, model, expected) in [
        ("bert", Tiny::bert(), BERT),
        ("bert with prompts", prompted(), BERT_PROMPTED),
        ("roberta", Tiny::roberta(), ROBERTA),
        ("modernbert", Tiny::modernbert(), MODERNBERT),
    ] {
        let error = error(&model, expected).await;
        assert!(error < TOLERANCE, "{name} is off by {error}");
    }
}

#[tokio::test]
async fn the_tolerance_would_catch_a_slightly_wrong_network() {
    for (key, value) in [("local_attention", json!(12)), ("local_rope_theta", json!(null))] {
        let mut model = Tiny::modernbert();
        model.set("config.json", key, value);
        assert!(error(&model, MODERNBERT).await > TOLERANCE, "{key} goes unnoticed");
    }
}

#[tokio::test]
async fn the_settings_of_transformers_5_are_read() {
    let mut model = Tiny::modernbert();
    let ropes = json!({ "full_attention": { "rope_theta": 1e4 }, "sliding_attention": { "rope_theta": 20 } });
    model.set("config.json", "rope_parameters", ropes);
    model.set("config.json", "layer_types", json!(["full_attention", "sliding_attention", "full_attention"]));
    for old in ["global_attn_every_n_layers", "global_rope_theta", "local_rope_theta"] {
        model.set("config.json", old, json!(null));
    }
    assert!(error(&model, MODERNBERT).await < TOLERANCE);
}

#[tokio::test]
async fn cross_encoders_agree_with_sentence_transformers() {
    for (model, expected) in [(Tiny::bert(), [0.547, 0.460]), (Tiny::roberta(), [0.252, 0.244])] {
        let reranker = model.into_cross_encoder().reranker().unwrap();
        let scores = reranker.scores(&Scrubbed::new(QUERY), scrubbed(&[PASSAGE, "no"])).await.unwrap();
        assert!((0..2).all(|place| (scores[place] - expected[place]).abs() < TOLERANCE), "{scores:?}");
    }
}

#[tokio::test]
async fn a_vector_depends_on_its_text_alone() {
    let long = PASSAGE.repeat(1000);
    let texts = scrubbed(&[QUERY, "", &long, "未知", PASSAGE]);
    for model in [Tiny::bert(), Tiny::modernbert()] {
        let embedder = model.embedder().unwrap();
        let together = embedder.passages(texts.clone()).await.unwrap();
        for (text, vector) in texts.iter().zip(together) {
            assert_eq!(embedder.query(text).await.unwrap(), vector);
            assert!((vector.iter().map(|x| x * x).sum::<f32>() - 1.0).abs() < 1e-5);
        }
        assert!(embedder.passages(Vec::new()).await.unwrap().is_empty());
    }
}

#[tokio::test]
async fn input_is_cut_at_512_tokens() {
    let texts =
        [(508, "a"), (508, "b"), (509, "a"), (509, "b")].map(|(before, last)| "x".repeat(before) + last);
    let texts = texts.iter().map(|text| Scrubbed::new(text)).collect();
    let vectors = Tiny::modernbert().embedder().unwrap().passages(texts).await.unwrap();
    assert_ne!(vectors[0], vectors[1]);
    assert_eq!(vectors[2], vectors[3]);
}

#[tokio::test]
async fn a_special_token_in_a_text_is_spelled_out() {
    // Here `x` and `y` are other names for the brackets.
    let mut model = Tiny::roberta();
    let (_, table) = model.tensors.get_mut("embeddings.word_embeddings.weight").unwrap();
    table.copy_within(30 * 64..32 * 64, 27 * 64);
    let vectors = model.embedder().unwrap().passages(scrubbed(&["a </s> b", "a x/sy b"])).await.unwrap();
    assert_eq!(vectors[0], vectors[1]);
}

#[test]
fn the_fingerprint_follows_whatever_shapes_vectors() {
    let fingerprint = |change: fn(&mut Tiny)| {
        let mut model = Tiny::bert();
        change(&mut model);
        model.embedder().unwrap().fingerprint()
    };
    let original = fingerprint(|_| {});
    assert_eq!(original, fingerprint(|_| {}));
    let changes: [fn(&mut Tiny); 4] = [
        |model| model.tensors.first_entry().unwrap().get_mut().1[0] += 0.1,
        |model| model.set("config.json", "hidden_act", json!("silu")),
        |model| model.set("tokenizer.json", "normalizer", json!({ "type": "Lowercase" })),
        |model| *model = prompted(),
    ];
    for change in changes {
        assert_ne!(original, fingerprint(change));
    }
}
