//! Models that run in the process: BERT, XLM-RoBERTa and ModernBERT, with 8-bit products.

mod config;
mod folder;
mod math;
mod network;
mod sentence;
mod tokens;
mod weights;
mod workers;

use std::path::Path;
use std::sync::Arc;

use lantai_guard::Scrubbed;

use crate::{Error, Result, sigmoid, unit_length};
use config::Config;
use folder::Folder;
use network::{Classifier, Network, Wanted};
use sentence::{Pooling, Prompt, Sentence};
use tokens::Tokenizer;
use weights::Weights;
use workers::{Lane, Turn};

const NOT_FINITE: Error = Error::Failed("its output is zero or not finite");

pub(crate) struct Embedder(Arc<BiEncoder>);

struct BiEncoder {
    tokenizer: Tokenizer,
    network: Network,
    sentence: Sentence,
    fingerprint: [u8; 32],
}

impl Embedder {
    pub fn load(path: &Path) -> Result<Self> {
        workers::count_cores();
        let mut folder = Folder::new(path);
        let config = Config::read(&mut folder)?;
        let sentence = Sentence::read(&mut folder)?;
        let weights = Weights::open(&folder)?;
        let network = Network::load(&config, &weights)?;
        let tokenizer = Tokenizer::read(&mut folder, &config, &sentence.input)?;
        let fingerprint = folder.fingerprint(weights.hash()?);
        Ok(Self(Arc::new(BiEncoder { tokenizer, network, sentence, fingerprint })))
    }

    pub fn fingerprint(&self) -> [u8; 32] {
        self.0.fingerprint
    }

    pub async fn query(&self, text: Scrubbed) -> Result<Vec<f32>> {
        Ok(self.embed(Lane::Urgent, Prompt::Query, vec![text]).await?.concat())
    }

    pub async fn passages(&self, texts: Vec<Scrubbed>) -> Result<Vec<Vec<f32>>> {
        self.embed(Lane::Background, Prompt::Document, texts).await
    }

    async fn embed(&self, lane: Lane, prompt: Prompt, texts: Vec<Scrubbed>) -> Result<Vec<Vec<f32>>> {
        let model = self.0.clone();
        workers::map(lane, texts, move |text, turn| model.embed(model.sentence.prompt(prompt), &text, turn))
            .await
    }
}

impl BiEncoder {
    fn embed(&self, prompt: &str, text: &str, turn: &Turn) -> Result<Vec<f32>> {
        let tokens = self.tokenizer.encode(&format!("{prompt}{text}"), None)?;
        let pooled = match self.sentence.pooling {
            Pooling::First => self.network.run(&tokens, Wanted::First, turn)?,
            Pooling::Mean { with_prompt } => {
                let skipped = match with_prompt || prompt.is_empty() {
                    true => 0,
                    // Of the prompt's own tokens, the closing one is not in the whole.
                    false => self.tokenizer.encode(prompt, None)?.len().min(tokens.len()) - 1,
                };
                let mut sum = vec![0.0; self.network.width()];
                let states = self.network.run(&tokens, Wanted::All, turn)?;
                states.chunks_exact(sum.len()).skip(skipped).for_each(|state| math::add(&mut sum, state));
                sum
            }
        };
        unit_length(pooled).ok_or(NOT_FINITE)
    }
}

pub(crate) struct Reranker(Arc<CrossEncoder>);

struct CrossEncoder {
    tokenizer: Tokenizer,
    network: Network,
    classifier: Classifier,
}

impl Reranker {
    pub fn load(path: &Path) -> Result<Self> {
        workers::count_cores();
        let mut folder = Folder::new(path);
        let config = Config::read(&mut folder)?;
        if !config.is_cross_encoder() {
            let reason = "a reranker must be a BERT or XLM-RoBERTa cross-encoder with one label";
            return Err(folder.unsupported(reason));
        }
        let weights = Weights::open(&folder)?;
        let network = Network::load(&config, &weights)?;
        let classifier = Classifier::load(&config, &weights)?;
        let input = sentence::Input::read(&mut folder)?;
        let tokenizer = Tokenizer::read(&mut folder, &config, &input)?;
        Ok(Self(Arc::new(CrossEncoder { tokenizer, network, classifier })))
    }

    pub async fn scores(&self, query: Scrubbed, passages: Vec<Scrubbed>) -> Result<Vec<f32>> {
        let model = self.0.clone();
        workers::map(Lane::Urgent, passages, move |passage, turn| model.score(&query, &passage, turn)).await
    }
}

impl CrossEncoder {
    fn score(&self, query: &str, passage: &str, turn: &Turn) -> Result<f32> {
        let tokens = self.tokenizer.encode(query, Some(passage))?;
        let logit = self.classifier.logit(&self.network.run(&tokens, Wanted::First, turn)?)?;
        logit.is_finite().then(|| sigmoid(logit)).ok_or(NOT_FINITE)
    }
}
