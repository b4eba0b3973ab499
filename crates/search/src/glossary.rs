//! A tenant's synonyms and abbreviations.

use std::collections::HashMap;
use std::ops::Range;

use crate::analysis::{Token, analyze};
use crate::query::{Pattern, phrase_of};

/// Bounds what one query can cost, however many of its words are in the glossary.
const MAX_SYNONYMS: usize = 64;

#[derive(Debug)]
pub(crate) struct Term {
    pub(crate) text: String,
    pub(crate) pattern: Pattern,
}

/// Groups of terms that mean the same. A term may be in several, which does not join them.
#[derive(Debug, Default)]
pub struct Glossary {
    entries: Vec<Vec<Term>>,
    /// The entries that hold each pattern.
    places: HashMap<Pattern, Vec<usize>>,
    /// The most units in a pattern.
    longest: usize,
}

/// Another name for a stretch of a query.
pub(crate) struct Synonym<'a> {
    pub(crate) span: Range<usize>,
    pub(crate) term: &'a Term,
}

impl Glossary {
    pub fn new<'a>(entries: impl IntoIterator<Item = &'a [String]>) -> Self {
        let mut glossary = Self::default();
        for (place, terms) in entries.into_iter().enumerate() {
            let terms =
                terms.iter().map(|text| Term { pattern: phrase_of(&analyze(text)), text: text.clone() });
            let terms: Vec<_> = terms.filter(|term| !term.pattern.is_empty()).collect();
            for term in &terms {
                glossary.longest = glossary.longest.max(term.pattern.len());
                glossary.places.entry(term.pattern.clone()).or_default().push(place);
            }
            glossary.entries.push(terms);
        }
        glossary
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether a text has anything that a search could match.
    pub fn is_searchable(text: &str) -> bool {
        analyze(text).iter().any(Token::is_unit)
    }

    /// Reads from the left and takes the longest term at each place. `counts` tells the words that say
    /// something from those such as `it`, which must not be taken for `IT`.
    pub(crate) fn synonyms(&self, tokens: &[Token], counts: impl Fn(&Token) -> bool) -> Vec<Synonym<'_>> {
        let units: Vec<_> = tokens.iter().filter(|token| token.is_unit()).collect();
        let (mut rest, mut synonyms) = (units.as_slice(), Vec::new());
        while let Some(first) = rest.first() {
            let longest = (1..=self.longest.min(rest.len())).rev().find_map(|length| {
                let run = rest.get(..length).filter(|run| run.iter().any(|unit| counts(unit)))?;
                Some((run.last()?, self.places.get_key_value(&phrase_of(run.iter().copied()))?))
            });
            let mut length = 1;
            if let Some((last, (typed, places))) = longest {
                let terms = places.iter().filter_map(|&place| self.entries.get(place)).flatten();
                let others = terms.filter(|term| term.pattern != *typed).take(MAX_SYNONYMS - synonyms.len());
                synonyms.extend(others.map(|term| Synonym { span: first.span.start..last.span.end, term }));
                length = typed.len();
            }
            rest = rest.get(length..).unwrap_or_default();
        }
        synonyms
    }
}
