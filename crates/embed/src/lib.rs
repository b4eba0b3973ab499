//! Embedding and reranking models, in the process or behind an endpoint.
//!
//! A model is only ever given [`Scrubbed`] text. A local model runs each text by itself, so a vector is the
//! same to the bit whatever is embedded beside it: a hidden document cannot sway a visible one's score.

mod download;
mod error;
mod local;
mod remote;
#[cfg(test)]
mod tests;

use std::path::Path;

use lantai_guard::Scrubbed;

pub use download::{Progress, download};
pub use error::{Error, Result};
pub use remote::Endpoint;

enum Place<Local> {
    Local(Local),
    Remote(remote::Client),
}

/// Turns texts into vectors of unit length.
pub struct Embedder(Place<local::Embedder>);

impl Embedder {
    /// Loads a sentence-transformers folder. Blocks, starts no thread, and opens no file afterwards.
    pub fn local(folder: &Path) -> Result<Self> {
        local::Embedder::load(folder).map(Place::Local).map(Self)
    }

    /// An OpenAI-compatible endpoint. Loads the certificates now, but sends nothing.
    pub fn remote(endpoint: Endpoint) -> Result<Self> {
        remote::Client::new(endpoint, "embeddings").map(Place::Remote).map(Self)
    }

    /// Vectors may be compared only when they were made under the same fingerprint.
    pub fn fingerprint(&self) -> [u8; 32] {
        match &self.0 {
            Place::Local(model) => model.fingerprint(),
            Place::Remote(client) => client.fingerprint(),
        }
    }

    /// For a search that is waiting.
    pub async fn query(&self, text: &Scrubbed) -> Result<Vec<f32>> {
        match &self.0 {
            Place::Local(model) => model.query(text.clone()).await,
            Place::Remote(client) => client.query(text).await,
        }
    }

    /// Background work, which gives way to searches. Dropping the future stops it.
    pub async fn passages(&self, texts: Vec<Scrubbed>) -> Result<Vec<Vec<f32>>> {
        match &self.0 {
            Place::Local(model) => model.passages(texts).await,
            Place::Remote(client) => client.passages(&texts).await,
        }
    }
}

/// Judges how well passages answer a query.
pub struct Reranker(Place<local::Reranker>);

impl Reranker {
    /// Loads a cross-encoder's folder. Blocks, starts no thread, and opens no file afterwards.
    pub fn local(folder: &Path) -> Result<Self> {
        local::Reranker::load(folder).map(Place::Local).map(Self)
    }

    /// An endpoint with the `/rerank` of Cohere, Jina and vLLM.
    pub fn remote(endpoint: Endpoint) -> Result<Self> {
        remote::Client::new(endpoint, "rerank").map(Place::Remote).map(Self)
    }

    /// A score from 0 to 1 for each passage, in order.
    pub async fn scores(&self, query: &Scrubbed, passages: Vec<Scrubbed>) -> Result<Vec<f32>> {
        match &self.0 {
            Place::Local(model) => model.scores(query.clone(), passages).await,
            Place::Remote(client) => client.scores(query, &passages).await,
        }
    }
}

/// `None` for a vector with no direction: empty, all zeros or not finite.
fn unit_length(mut vector: Vec<f32>) -> Option<Vec<f32>> {
    let length = vector.iter().map(|&x| f64::from(x).powi(2)).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|x| *x = (f64::from(*x) / length) as f32);
    length.is_normal().then_some(vector)
}

fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}
