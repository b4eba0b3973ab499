//! OpenAI's `/embeddings`.

use std::time::Duration;

use lantai_guard::Scrubbed;
use serde::Deserialize;
use serde_json::json;

use super::{Client, in_order};
use crate::{Error, Result, unit_length};

const QUERY_DEADLINE: Duration = Duration::from_secs(3);
const BATCH_DEADLINE: Duration = Duration::from_secs(120);
/// The most that Text Embeddings Inference takes by default.
const BATCH_TEXTS: usize = 32;

#[derive(Deserialize)]
struct Reply {
    data: Vec<Item>,
}

#[derive(Deserialize)]
struct Item {
    /// Some servers leave out an index of zero.
    #[serde(default)]
    index: usize,
    embedding: Vec<f32>,
}

impl Client {
    pub async fn query(&self, text: &Scrubbed) -> Result<Vec<f32>> {
        Ok(self.embed(std::slice::from_ref(text), QUERY_DEADLINE).await?.concat())
    }

    pub async fn passages(&self, texts: &[Scrubbed]) -> Result<Vec<Vec<f32>>> {
        let mut vectors = Vec::with_capacity(texts.len());
        for batch in texts.chunks(BATCH_TEXTS) {
            vectors.extend(self.embed(batch, BATCH_DEADLINE).await?);
        }
        Ok(vectors)
    }

    async fn embed(&self, texts: &[Scrubbed], deadline: Duration) -> Result<Vec<Vec<f32>>> {
        // OpenAI refuses a whole batch for one empty string.
        let input: Vec<&str> = texts.iter().map(|text| if text.is_empty() { " " } else { &**text }).collect();
        let reply: Reply = self.post(json!({ "model": self.model, "input": input }), deadline).await?;
        let vectors = in_order(reply.data.into_iter().map(|item| (item.index, item.embedding)), texts.len())?;
        let vectors: Vec<_> = vectors
            .into_iter()
            .map(unit_length)
            .collect::<Option<_>>()
            .ok_or(Error::BadReply("has a vector that is empty, zero or not finite"))?;

        let dimensions = vectors.first().map_or(0, Vec::len);
        if vectors.iter().any(|vector| vector.len() != dimensions) {
            return Err(Error::BadReply("has vectors of different lengths"));
        }
        if *self.dimensions.get_or_init(|| dimensions) != dimensions {
            return Err(Error::BadReply("has vectors of a new length, so its model has changed"));
        }
        Ok(vectors)
    }
}
