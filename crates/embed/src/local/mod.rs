//! Models that run in the process.

use std::path::Path;

use lantai_guard::Scrubbed;

use crate::{Error, Result};

pub(crate) enum Embedder {}
pub(crate) enum Reranker {}

impl Embedder {
    pub fn load(folder: &Path) -> Result<Self> {
        Err(Error::Unsupported { folder: folder.into(), reason: "no architecture is built in".into() })
    }
    pub fn fingerprint(&self) -> [u8; 32] {
        match *self {}
    }
    pub async fn query(&self, _: Scrubbed) -> Result<Vec<f32>> {
        match *self {}
    }
    pub async fn passages(&self, _: Vec<Scrubbed>) -> Result<Vec<Vec<f32>>> {
        match *self {}
    }
}

impl Reranker {
    pub fn load(folder: &Path) -> Result<Self> {
        Err(Error::Unsupported { folder: folder.into(), reason: "no architecture is built in".into() })
    }
    pub async fn scores(&self, _: Scrubbed, _: Vec<Scrubbed>) -> Result<Vec<f32>> {
        match *self {}
    }
}
