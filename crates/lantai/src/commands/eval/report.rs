//! The totals of a trial, and how they are told.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use super::metrics::{DEPTH, Scores};
use super::trial::{Outcome, Unavailable};
use crate::terminal::one_line;

#[derive(Serialize)]
pub struct Report {
    /// The means over the questions that are `scored`.
    pub scores: Option<Scores>,
    scored: usize,
    no_answer: Option<NoAnswer>,
    pub unavailable: Vec<Unavailable>,
    /// By code.
    warnings: BTreeMap<String, Warned>,
    questions: Vec<Outcome>,
}

/// Of the questions that should have no answer.
#[derive(Serialize)]
struct NoAnswer {
    questions: usize,
    without_hits: usize,
    mean_hits: f64,
}

#[derive(Serialize)]
struct Warned {
    questions: usize,
    message: String,
}

impl Report {
    pub fn new(questions: Vec<Outcome>) -> Self {
        let scores: Vec<_> = questions.iter().filter_map(|it| it.scores).collect();
        let hits: Vec<_> =
            questions.iter().filter(|it| it.should_have_no_answer()).map(|it| it.hits.len()).collect();
        let no_answer = (!hits.is_empty()).then(|| NoAnswer {
            questions: hits.len(),
            without_hits: hits.iter().filter(|&&count| count == 0).count(),
            mean_hits: hits.iter().sum::<usize>() as f64 / hits.len() as f64,
        });
        let mut warnings = BTreeMap::new();
        for warning in questions.iter().flat_map(|it| &it.warnings) {
            let first = || Warned { questions: 0, message: warning.message.clone() };
            warnings.entry(warning.code.clone()).or_insert_with(first).questions += 1;
        }
        let unavailable = questions.iter().flat_map(|it| it.unavailable.clone()).collect();
        Self {
            scores: Scores::mean(&scores),
            scored: scores.len(),
            no_answer,
            unavailable,
            warnings,
            questions,
        }
    }
}

/// The totals come last, where a long list of misses leaves them on the screen.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let questions = || self.questions.iter();
        section(f, "Misses", questions().filter(|it| it.is_miss()).flat_map(describe))?;
        let answered = questions().filter(|it| it.should_have_no_answer() && !it.hits.is_empty());
        section(f, "Should have no answer, but got hits", answered.flat_map(describe))?;
        let unavailable = self.unavailable.iter();
        let unavailable =
            unavailable.map(|it| one_line(&format!("line {}: {} {}", it.line, it.document, it.cause)));
        section(f, "Left out of the scores", unavailable)?;
        let warnings = self.warnings.iter().map(|(code, Warned { questions, message })| {
            one_line(&format!("{code}, for {}: {message}", count(*questions, "question")))
        });
        section(f, "The server's warnings", warnings)?;

        if let Some(Scores { ndcg, recall, mrr }) = self.scores {
            let scored = count(self.scored, "question");
            writeln!(f, "{scored}: nDCG@{DEPTH} {ndcg:.3}, recall@{DEPTH} {recall:.3}, MRR {mrr:.3}")?;
        }
        if let Some(NoAnswer { questions, without_hits, mean_hits }) = self.no_answer {
            let questions = count(questions, "question");
            writeln!(
                f,
                "{questions} with no answer: {without_hits} got no hits, {mean_hits:.1} hits on average"
            )?;
        }
        Ok(())
    }
}

fn describe(outcome: &Outcome) -> Vec<String> {
    let expected = outcome.expected.iter().map(|it| match it.rank {
        Some(rank) => format!("expected {}: at {rank}", it.document),
        None => format!("expected {}: not in the first {DEPTH}", it.document),
    });
    let first = match outcome.hits.first() {
        Some(first) => format!("first of {}: {first}", count(outcome.hits.len(), "hit")),
        None => "no hits".to_owned(),
    };
    let details = expected.chain([first]).map(|line| format!("  {}", one_line(&line)));
    [format!("line {}: {}", outcome.line, one_line(&outcome.question))].into_iter().chain(details).collect()
}

fn section(f: &mut fmt::Formatter<'_>, title: &str, lines: impl Iterator<Item = String>) -> fmt::Result {
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() { Ok(()) } else { writeln!(f, "{title}\n  {}\n", lines.join("\n  ")) }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
