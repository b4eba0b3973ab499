//! The operator's embedding and reranking models, and what this process knows of their health.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::try_join_all;
use lantai_embed::{Embedder, Reranker};
use lantai_identity::sha256;
use lantai_model::{Error, Result, UserId};
use lantai_search::{Calibration, Vector};
use lantai_store::ModelId;
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use crate::Scrubbed;

/// So that the next page of a search costs no second run of the model.
const QUERIES_REMEMBERED: usize = 16_384;
/// After a failure that took this long, searches do without the model for [`REST`] rather than each wait.
const SLOW_FAILURE: Duration = Duration::from_secs(1);
const REST: Duration = Duration::from_secs(10);

#[derive(Clone, Default)]
pub struct Models {
    /// With the name that admins see.
    pub embedder: Option<(String, Arc<Embedder>)>,
    pub reranker: Option<Arc<Reranker>>,
}

pub(crate) struct EmbeddingModel {
    pub name: String,
    pub id: ModelId,
    pub calibration: Calibration,
    pub health: Health,
    embedder: Arc<Embedder>,
    /// By user too, or the time that a search takes would tell whether a colleague had made it.
    queries: Cache<(UserId, [u8; 32]), Arc<Vector>>,
}

impl EmbeddingModel {
    /// Calibrating it also shows that it works.
    pub async fn start(name: String, embedder: Arc<Embedder>) -> Result<Self> {
        let unusable = |cause: &dyn std::fmt::Display| {
            Error::invalid(format!("the embedding model {name} cannot be used: {cause}"))
        };
        let (questions, answers): (Vec<_>, Vec<_>) = Calibration::probes()
            .map(|(question, answer)| (Scrubbed::new(question), Scrubbed::new(answer)))
            .unzip();
        let answers = embedder.passages(answers).await.map_err(|cause| unusable(&cause))?;
        let mut asked = Vec::new();
        for few in questions.chunks(4) {
            let vectors = try_join_all(few.iter().map(|question| embedder.query(question))).await;
            asked.extend(vectors.map_err(|cause| unusable(&cause))?);
        }
        let probes =
            asked.iter().zip(&answers).map(|(asked, answer)| (Vector::new(asked), Vector::new(answer)));
        let calibration = Calibration::new(&probes.collect::<Vec<_>>())
            .ok_or_else(|| unusable(&"its vectors differ in size"))?;
        let id = short_digest(&[&embedder.fingerprint(), &(calibration.dimensions() as u64).to_be_bytes()]);
        let queries = Cache::new(QUERIES_REMEMBERED);
        Ok(Self { name, id, calibration, health: Health::of("embedding model"), embedder, queries })
    }

    /// Equal for texts that may share a vector.
    pub fn digest(&self, text: &Scrubbed) -> [u8; 16] {
        short_digest(&[&self.id, text.as_bytes()])
    }

    /// `None` if the model fails.
    pub async fn query(&self, user: UserId, text: &Scrubbed) -> Option<Arc<Vector>> {
        let key = (user, sha256(text.as_bytes()));
        if let Some(vector) = self.queries.get(&key) {
            return Some(vector);
        }
        let embedded = async { self.vector(&self.embedder.query(text).await?) };
        let vector = Arc::new(self.health.attempt(embedded).await?);
        self.queries.insert(key, vector.clone());
        Some(vector)
    }

    /// A query may quote a document that has been erased.
    pub fn forget_queries(&self) {
        self.queries.clear();
    }

    /// `None` if the model fails. A text that it refuses gets an empty vector, and so holds up no other.
    pub async fn passages(&self, texts: Vec<Scrubbed>) -> Option<Vec<Vector>> {
        let outcome = match self.all(texts.clone()).await {
            Err(Fault { about_input: true, .. }) => self.one_by_one(texts).await,
            outcome => outcome,
        };
        self.health.note(outcome)
    }

    async fn all(&self, texts: Vec<Scrubbed>) -> Result<Vec<Vector>, Fault> {
        self.embedder.passages(texts).await?.iter().map(|values| self.vector(values)).collect()
    }

    async fn one_by_one(&self, texts: Vec<Scrubbed>) -> Result<Vec<Vector>, Fault> {
        let mut vectors = Vec::new();
        for text in texts {
            match self.all(vec![text]).await {
                Err(Fault { about_input: true, .. }) => vectors.push(Vector::default()),
                outcome => vectors.extend(outcome?),
            }
        }
        // An endpoint that has come to refuse everything is failing, and its refusals must not be stored.
        let harmless = Calibration::probes().take(1).map(|(_, answer)| Scrubbed::new(answer));
        self.all(harmless.collect()).await.map_err(|fault| Fault { about_input: false, ..fault })?;
        Ok(vectors)
    }

    fn vector(&self, values: &[f32]) -> Result<Vector, Fault> {
        let (size, expected) = (values.len(), self.calibration.dimensions());
        if size == expected {
            return Ok(Vector::new(values));
        }
        let cause =
            format!("its vectors now have {size} dimensions, and had {expected} when the server started");
        Err(Fault { cause, about_input: false })
    }
}

pub(crate) struct RerankingModel {
    reranker: Arc<Reranker>,
    health: Health,
}

impl RerankingModel {
    pub async fn start(reranker: Arc<Reranker>) -> Result<Self> {
        for (question, answer) in Calibration::probes().take(1) {
            let tried = reranker.scores(&Scrubbed::new(question), vec![Scrubbed::new(answer)]).await;
            tried.map_err(|cause| Error::invalid(format!("the reranking model cannot be used: {cause}")))?;
        }
        Ok(Self { reranker, health: Health::of("reranking model") })
    }

    /// From 0 to 1 for each passage, or `None` if the model fails.
    pub async fn scores(&self, query: &Scrubbed, passages: Vec<Scrubbed>) -> Option<Vec<f32>> {
        self.health.attempt(async { Ok(self.reranker.scores(query, passages).await?) }).await
    }
}

struct Fault {
    cause: String,
    about_input: bool,
}

impl From<lantai_embed::Error> for Fault {
    fn from(error: lantai_embed::Error) -> Self {
        Self { about_input: error.is_about_input(), cause: error.to_string() }
    }
}

pub(crate) struct Health {
    of: &'static str,
    failure: Mutex<Option<String>>,
    resting_until: Mutex<Option<Instant>>,
}

impl Health {
    fn of(model: &'static str) -> Self {
        Self { of: model, failure: Mutex::default(), resting_until: Mutex::default() }
    }

    /// Whether the last use of the model failed.
    pub fn is_failing(&self) -> bool {
        self.failure.lock().is_some()
    }

    async fn attempt<T>(&self, work: impl Future<Output = Result<T, Fault>>) -> Option<T> {
        let started = Instant::now();
        if self.resting_until.lock().is_some_and(|until| started < until) {
            return None;
        }
        let outcome = work.await;
        if outcome.as_ref().is_err_and(|fault| !fault.about_input) && started.elapsed() > SLOW_FAILURE {
            *self.resting_until.lock() = Some(Instant::now() + REST);
        }
        self.note(outcome)
    }

    /// Logs changes only, as every search would repeat them.
    fn note<T>(&self, outcome: Result<T, Fault>) -> Option<T> {
        let mut failure = self.failure.lock();
        match &outcome {
            Ok(_) if failure.take().is_some() => tracing::info!("the {} works again", self.of),
            Err(Fault { cause, about_input: false }) if failure.as_ref() != Some(cause) => {
                tracing::warn!(cause, "the {} fails, so searches do without it", self.of);
                *failure = Some(cause.clone());
            }
            _ => {}
        }
        outcome.ok()
    }
}

fn short_digest(parts: &[&[u8]]) -> [u8; 16] {
    sha256(&parts.concat()).first_chunk().copied().unwrap_or_default()
}
