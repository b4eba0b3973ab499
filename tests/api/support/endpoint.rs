//! A model's endpoint on loopback. Its vectors are bags of words, in which a few words mean the same.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, LazyLock};

use axum::response::Response;
use lantai_embed::{Embedder, Endpoint, Reranker};
use lantai_service::Options;
use regex::Regex;

use super::{Json, Recorder, Seen, Value, answer, json};

const DIMENSIONS: usize = 1024;
const SAME: [&[&str]; 4] = [
    &["leave", "holiday", "vacation", "休假"],
    &["budget", "money", "预算"],
    &["laptop", "computer", "电脑"],
    &["merger", "takeover", "并购"],
];

fn vector(model: &str, text: &str) -> Vec<i32> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| Regex::new("休假|预算|电脑|并购|[a-z0-9]+|\\w").unwrap());
    let mut vector = vec![0; DIMENSIONS];
    for word in WORD.find_iter(&text.to_lowercase()).map(|word| word.as_str()).chain([text]) {
        let same = SAME.iter().find(|same| same.contains(&word));
        let (word, weight) = same.map_or((word, 1), |same| (same[0], 4));
        for (block, values) in vector.chunks_mut(64).enumerate() {
            let bits = BuildHasherDefault::<DefaultHasher>::default().hash_one((model, word, block));
            (0..)
                .zip(values)
                .for_each(|(bit, value)| *value += if bits >> bit & 1 == 1 { weight } else { -weight });
        }
    }
    vector
}

/// Embeds, and as a reranker likes whatever says `official`.
pub fn act_as_model(request: &Seen) -> Response {
    let body: Value = serde_json::from_str(&request.body).unwrap();
    if request.target == "/v1/rerank" {
        let texts = body.each("documents", "").into_iter().enumerate();
        let results = texts.map(
            |(index, text)| json!({"index": index, "relevance_score": f32::from(text.contains("official"))}),
        );
        return answer(200, json!({"results": Vec::from_iter(results)}));
    }
    let texts = body.each("input", "").into_iter().enumerate();
    let data =
        texts.map(|(index, text)| json!({"index": index, "embedding": vector(&body.string("model"), &text)}));
    answer(200, json!({"data": Vec::from_iter(data)}))
}

impl Recorder {
    pub fn model() -> Self {
        Self::start(act_as_model)
    }

    fn endpoint(&self, model: &str) -> Endpoint {
        Endpoint { url: format!("{}/v1", self.url).parse().unwrap(), model: model.to_owned(), key: None }
    }

    /// Models of different names give unrelated vectors of one size.
    pub fn embeds_as(&self, model: &str) -> impl FnOnce(&mut Options) + use<> {
        let embedder = (model.to_owned(), Arc::new(Embedder::remote(self.endpoint(model)).unwrap()));
        |options| options.models.embedder = Some(embedder)
    }

    pub fn reranks(&self) -> impl FnOnce(&mut Options) + use<> {
        let reranker = Arc::new(Reranker::remote(self.endpoint("judge")).unwrap());
        |options| options.models.reranker = Some(reranker)
    }

    /// How often a phrase was sent.
    pub fn was_sent(&self, phrase: &str) -> usize {
        self.seen().iter().map(|request| request.body.matches(phrase).count()).sum()
    }
}
