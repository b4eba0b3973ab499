//! Turns a query's tokens into weighted clauses.

use std::collections::HashMap;
use std::ops::Range;

use super::{Clause, Pattern, TermOrigin, phrase_of, quotations};
use crate::analysis::{Kind, Token, analyze, title_term};
use crate::glossary::Synonym;
use crate::meaning::Script;

/// Up to this many units, a query also looks for itself as a phrase.
const MAX_UNQUOTED_PHRASE: usize = 12;
/// Up to this many words, a query is a look-up, and an exact identifier decides it.
const MAX_LOOK_UP_WORDS: f32 = 4.0;
/// A phrase counts on top of its words.
const PHRASE_WEIGHT: f32 = 0.3;
/// A correction is a guess.
const CORRECTED_WEIGHT: f32 = 0.7;

pub(super) struct Builder<'a> {
    text: &'a str,
    tokens: &'a [Token],
    pub(super) clauses: Vec<Clause>,
    places: HashMap<Pattern, usize>,
}

impl<'a> Builder<'a> {
    pub(super) fn new(text: &'a str, tokens: &'a [Token]) -> Self {
        Self { text, tokens, clauses: Vec::new(), places: HashMap::new() }
    }

    fn typed(&self, span: &Range<usize>) -> &'a str {
        self.text.get(span.clone()).unwrap_or_default()
    }

    /// Stop words do not, but `IT` and `WHO` are names.
    pub(super) fn counts(&self, token: &Token) -> bool {
        let word = self.typed(&token.span);
        !token.is_stop_word || word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase())
    }

    /// Saying something twice does not make it count twice.
    fn add(&mut self, pattern: Pattern, weight: f32, text: &str, origin: TermOrigin) -> Option<&mut Clause> {
        if pattern.is_empty() {
            return None;
        }
        let place = *self.places.entry(pattern.clone()).or_insert(self.clauses.len());
        if place == self.clauses.len() {
            self.clauses.push(Clause { pattern, text: text.to_owned(), origin, ..Clause::default() });
        }
        let clause = self.clauses.get_mut(place)?;
        clause.weight = clause.weight.max(weight);
        Some(clause)
    }

    /// The clauses of the tokens within a span.
    fn places_within<'t>(&self, span: &Range<usize>, tokens: impl Iterator<Item = &'t Token>) -> Vec<usize> {
        let inside = tokens.filter(|token| span.start <= token.span.start && token.span.end <= span.end);
        inside.filter_map(|token| self.places.get(&pattern_of(token)).copied()).collect()
    }

    pub(super) fn add_terms(&mut self, is_corrected: impl Fn(&str) -> bool) {
        let mut kept: Vec<_> = self.tokens.iter().filter(|token| self.counts(token)).collect();
        if kept.is_empty() {
            kept.extend(self.tokens);
        }
        let is_look_up = kept.iter().map(|token| words_in(token.kind)).sum::<f32>() <= MAX_LOOK_UP_WORDS;
        for (index, token) in kept.iter().enumerate() {
            let mut parts = Vec::new();
            if token.kind == Kind::Identifier {
                let before =
                    kept.iter().take(index).rev().take_while(|part| part.span.start >= token.span.start);
                parts = self.places_within(&token.span, before.copied());
                // The letters of `XJ-9000` are no more English than its digits.
                for &part in &parts {
                    self.clauses.get_mut(part).into_iter().for_each(|clause| clause.script = None);
                }
            }
            let (typed, is_new) = (self.typed(&token.span), !self.places.contains_key(&pattern_of(token)));
            let (weight, origin) = match is_corrected(typed) {
                true => (CORRECTED_WEIGHT, TermOrigin::Spelling),
                false => (weight_of(token.kind), TermOrigin::Typed),
            };
            if let Some(clause) = self.add(pattern_of(token), weight, typed, origin).filter(|_| is_new) {
                clause.script = Script::of_token(token);
                clause.outranks = if is_look_up { parts } else { Vec::new() };
            }
        }
    }

    pub(super) fn add_synonyms(&mut self, synonyms: &[Synonym]) {
        for Synonym { span, term } in synonyms {
            if self.places.contains_key(&term.pattern) {
                continue;
            }
            let typed = self.places_within(span, self.tokens.iter());
            let weight = typed.iter().filter_map(|&place| self.clauses.get(place)).map(|it| it.weight).sum();
            if let Some(clause) = self.add(term.pattern.clone(), weight, &term.text, TermOrigin::Glossary) {
                clause.stands_for = typed;
            }
        }
    }

    pub(super) fn add_phrases(&mut self) {
        let terms = self.clauses.len();
        for quoted in quotations(self.text) {
            if let Some(clause) =
                self.add(phrase_of(&analyze(quoted)), PHRASE_WEIGHT, quoted, TermOrigin::Phrase)
            {
                clause.required = true;
            }
        }
        let (whole, tokens) = (phrase_of(self.tokens), self.tokens);
        if (2..=MAX_UNQUOTED_PHRASE).contains(&whole.len())
            && let Some(clause) = self.add(whole, PHRASE_WEIGHT, self.text.trim(), TermOrigin::Phrase)
            && [Kind::Word, Kind::Character].iter().all(|kind| tokens.iter().any(|token| token.kind == *kind))
        {
            // Text of mixed scripts, such as 使用Python3开发, is as particular as an identifier.
            clause.outranks = (0..terms).collect();
        }
    }

    pub(super) fn add_title(&mut self) {
        let others = self.clauses.len();
        if let Some(title) = title_term(self.text).filter(|_| others > 0)
            && let Some(clause) = self.add(vec![(0, title)], 1.0, self.text.trim(), TermOrigin::Title)
        {
            clause.outranks = (0..others).collect();
        }
    }
}

/// Terms that overlap others say less that is new.
fn weight_of(kind: Kind) -> f32 {
    match kind {
        Kind::Word | Kind::Character => 1.0,
        Kind::Cluster => 0.6,
        Kind::Part | Kind::Identifier => 0.3,
        Kind::Pair => 0.5,
    }
}

/// What a token adds to the length of a query, in which joined words count as one.
fn words_in(kind: Kind) -> f32 {
    match kind {
        Kind::Word => 1.0,
        Kind::Pair => -1.0,
        Kind::Character => 0.5,
        Kind::Cluster | Kind::Part | Kind::Identifier => 0.0,
    }
}

fn pattern_of(token: &Token) -> Pattern {
    vec![(0, token.term.clone())]
}
