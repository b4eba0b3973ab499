//! The `/rerank` of Cohere, Jina and vLLM.

use std::time::{Duration, Instant};

use lantai_guard::Scrubbed;
use serde::Deserialize;
use serde_json::json;

use super::{Client, in_order};
use crate::{Error, Result, sigmoid};

/// For all of a search's batches together.
const DEADLINE: Duration = Duration::from_secs(5);
const BATCH_TEXTS: usize = 100;

#[derive(Deserialize)]
struct Reply {
    results: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    #[serde(default)]
    index: usize,
    relevance_score: f32,
}

impl Client {
    pub async fn scores(&self, query: &Scrubbed, passages: &[Scrubbed]) -> Result<Vec<f32>> {
        let started = Instant::now();
        let mut scores = Vec::with_capacity(passages.len());
        for batch in passages.chunks(BATCH_TEXTS) {
            let body = json!({ "model": self.model, "query": query, "documents": batch });
            let reply: Reply = self.post(body, DEADLINE.saturating_sub(started.elapsed())).await?;
            let answers = reply.results.into_iter().map(|item| (item.index, item.relevance_score));
            scores.extend(in_order(answers, batch.len())?);
        }
        if !scores.iter().all(|score| score.is_finite()) {
            return Err(Error::BadReply("has a score that is not finite"));
        }
        // Some servers give logits, and clamping those would lose their order.
        if scores.iter().any(|score| !(-0.001..=1.001).contains(score)) {
            return Ok(scores.into_iter().map(sigmoid).collect());
        }
        Ok(scores.into_iter().map(|score| score.clamp(0.0, 1.0)).collect())
    }
}
