//! Asks the server each question, and notes where its expected documents came.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result};
use futures::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressFinish};
use lantai_model::{DocumentId, Slug};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Mode;
use super::expected::{Document, Reference};
use super::metrics::{DEPTH, Scores};
use super::questions::{Expected, Question};
use crate::client::Client;

const CALLS_AT_ONCE: usize = 4;

pub struct Trial<'a> {
    pub client: &'a Client,
    pub mode: Mode,
    pub spaces: Option<&'a [Slug]>,
}

#[derive(Serialize)]
pub struct Outcome {
    pub line: usize,
    pub question: String,
    /// Absent without an expected document that can be searched.
    pub scores: Option<Scores>,
    pub expected: Vec<Placing>,
    pub unavailable: Vec<Unavailable>,
    /// As `space/path`, best first.
    pub hits: Vec<String>,
    pub warnings: Vec<Warning>,
}

#[derive(Serialize)]
pub struct Placing {
    id: DocumentId,
    pub document: String,
    grade: f64,
    pub rank: Option<usize>,
}

#[derive(Clone, Serialize)]
pub struct Unavailable {
    pub line: usize,
    pub document: String,
    pub cause: &'static str,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Warning {
    pub code: String,
    pub message: String,
}

#[derive(Deserialize)]
struct Found {
    results: Vec<Hit>,
    #[serde(default)]
    warnings: Vec<Warning>,
}

#[derive(Deserialize)]
struct Hit {
    id: DocumentId,
    source: Source,
}

#[derive(Deserialize)]
struct Source {
    space: String,
    path: String,
}

type Documents<'a> = HashMap<&'a Reference, Result<Document, &'static str>>;

impl Trial<'_> {
    pub async fn run(&self, questions: &[Question]) -> Result<Vec<Outcome>> {
        let named: HashSet<_> = questions.iter().flat_map(|it| &it.expected).map(|it| &it.document).collect();
        let bar =
            ProgressBar::new((named.len() + questions.len()) as u64).with_finish(ProgressFinish::AndClear);
        let look_ups = named.into_iter().map(async |name| anyhow::Ok((name, self.look_up(name).await?)));
        let look_ups = stream::iter(look_ups).buffered(CALLS_AT_ONCE).inspect(|_| bar.inc(1));
        let documents: Documents = look_ups.try_collect().await?;
        let searches = questions.iter().map(|question| self.ask(question, &documents));
        stream::iter(searches).buffered(CALLS_AT_ONCE).inspect(|_| bar.inc(1)).try_collect().await
    }

    /// The document, or why no search could find it.
    async fn look_up(&self, name: &Reference) -> Result<Result<Document, &'static str>> {
        let is_searched = |space: &str| self.spaces.is_none_or(|slugs| slugs.iter().any(|it| **it == *space));
        Ok(match name.look_up(self.client).await? {
            None => Err("does not exist, or this key may not read it"),
            Some(document) if !document.is_searchable() => Err("is still being read, or could not be read"),
            Some(document) if !is_searched(&document.space) => Err("is outside the spaces given"),
            Some(document) => Ok(document),
        })
    }

    async fn ask(&self, question: &Question, documents: &Documents<'_>) -> Result<Outcome> {
        let search =
            json!({"query": question.text, "spaces": self.spaces, "mode": self.mode, "limit": DEPTH});
        let found = self.client.post("search", &search).await;
        let Found { results, warnings } =
            found.with_context(|| format!("asking the question on line {}", question.line))?;

        let (mut expected, mut unavailable) = (Vec::<Placing>::new(), Vec::new());
        for &Expected { line, ref document, grade } in &question.expected {
            match documents.get(document).context("a document was not looked up")? {
                Err(cause) => unavailable.push(Unavailable { line, document: document.to_string(), cause }),
                // A file may name one document both by its id and by its path.
                Ok(Document { id, space, path, .. }) => match expected.iter_mut().find(|it| it.id == *id) {
                    Some(same) => same.grade = same.grade.max(grade),
                    None => {
                        let rank = results.iter().position(|hit| hit.id == *id).map(|place| place + 1);
                        expected.push(Placing { id: *id, document: format!("{space}/{path}"), grade, rank });
                    }
                },
            }
        }
        Ok(Outcome {
            line: question.line,
            question: question.text.clone(),
            scores: Scores::of(&expected.iter().map(|it| (it.grade, it.rank)).collect::<Vec<_>>()),
            expected,
            unavailable,
            hits: results.iter().map(|hit| format!("{}/{}", hit.source.space, hit.source.path)).collect(),
            warnings,
        })
    }
}

impl Outcome {
    pub fn should_have_no_answer(&self) -> bool {
        self.expected.is_empty() && self.unavailable.is_empty()
    }

    /// Whether something else came first, or an expected document did not come at all.
    pub fn is_miss(&self) -> bool {
        self.scores.is_some_and(|scores| scores.mrr < 1.0 || scores.recall < 1.0)
    }
}
