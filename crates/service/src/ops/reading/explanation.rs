//! What a search says about itself: why a hit scored as it did, and what it had to do without.

use lantai_model::word_enum;
use schemars::JsonSchema;
use serde::Serialize;

use crate::Scrubbed;

/// `keywords`, `meaning` and `reranker` add up to the score.
#[serde_with::skip_serializing_none]
#[derive(Serialize, JsonSchema)]
pub struct ScoreExplanation {
    keywords: f32,
    /// These add up to `keywords`. Largest first.
    terms: Vec<TermScore>,
    meaning: Option<f32>,
    /// The cosine behind `meaning`. Without one the document is not embedded yet, and `meaning` is assumed.
    similarity: Option<f32>,
    reranker: Option<f32>,
}

#[derive(Serialize, JsonSchema)]
pub struct TermScore {
    text: Scrubbed,
    origin: TermOrigin,
    score: f32,
}

word_enum! {
    pub enum TermOrigin {
        Typed = "typed",
        Spelling = "spelling",
        Glossary = "glossary",
        Phrase = "phrase",
        Title = "title",
    }
}

impl ScoreExplanation {
    pub(super) fn new(explanation: &lantai_search::Explanation, reranker: Option<f32>) -> Self {
        let terms = explanation.terms.iter().map(|term| TermScore {
            text: Scrubbed::new(&term.text),
            origin: match term.origin {
                lantai_search::TermOrigin::Typed => TermOrigin::Typed,
                lantai_search::TermOrigin::Spelling => TermOrigin::Spelling,
                lantai_search::TermOrigin::Glossary => TermOrigin::Glossary,
                lantai_search::TermOrigin::Phrase => TermOrigin::Phrase,
                lantai_search::TermOrigin::Title => TermOrigin::Title,
            },
            score: term.score,
        });
        let lantai_search::Explanation { keywords, meaning, similarity, .. } = *explanation;
        Self { keywords, terms: terms.collect(), meaning, similarity, reranker }
    }
}

/// A word that none of your documents holds, and the one that was searched for instead.
#[derive(Serialize, JsonSchema)]
pub struct Correction {
    typed: Scrubbed,
    searched: Scrubbed,
}

impl From<&lantai_search::Correction> for Correction {
    fn from(correction: &lantai_search::Correction) -> Self {
        Self { typed: Scrubbed::new(&correction.typed), searched: Scrubbed::new(&correction.searched) }
    }
}

word_enum! {
    pub enum SearchWarningCode {
        KeywordsOnly = "keywords_only",
        PartlyEmbedded = "partly_embedded",
        NotReranked = "not_reranked",
        NoCloseMatch = "no_close_match",
    }
}

#[derive(Serialize, JsonSchema)]
pub struct SearchWarning {
    code: SearchWarningCode,
    message: &'static str,
}

impl From<SearchWarningCode> for SearchWarning {
    fn from(code: SearchWarningCode) -> Self {
        let message = match code {
            SearchWarningCode::KeywordsOnly => {
                "Search by meaning (embedding) is unavailable just now, so this search fell back to keywords alone."
            }
            SearchWarningCode::PartlyEmbedded => {
                "Some documents are not embedded yet, and can be found only by their keywords for now."
            }
            SearchWarningCode::NotReranked => {
                "The reranker is unavailable just now, so the order may be worse."
            }
            SearchWarningCode::NoCloseMatch => {
                "Nothing matches closely. Any results are merely the nearest, and may well not answer the question."
            }
        };
        Self { code, message }
    }
}
