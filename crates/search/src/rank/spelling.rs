//! Corrects English words that the view does not hold to ones that it does.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::sight::Sight;
use crate::analysis::english_stem;
use crate::index::Segment;
use crate::query::Correction;
use crate::{Query, Result};

/// A query with more unknown words than this is not misspelt, but about something else.
const MAX_ATTEMPTS: usize = 6;

pub(super) fn corrections(
    query: &Query,
    segments: &[Arc<Segment>],
    sight: &Sight,
) -> Result<Vec<Correction>> {
    let seen = || segments.iter().zip(&sight.segments).filter(|(_, sight)| !sight.is_blank());
    let (mut corrections, mut attempts) = (Vec::new(), 0);
    'words: for (span, word, stem) in query.correctable_words() {
        for (segment, sight) in seen() {
            if segment.holds(stem, &sight.rows)? {
                continue 'words;
            }
        }
        attempts += 1;
        if attempts > MAX_ATTEMPTS {
            break;
        }
        let mut guesses: Vec<_> =
            slips(&word.to_ascii_lowercase()).map(|it| (english_stem(&it), it)).collect();
        // Of guesses with one stem, the shortest is often the bare stem and no word, as `manag` is.
        guesses.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.len().cmp(&a.1.len())));
        guesses.dedup_by(|a, b| a.0 == b.0);
        let stems: Vec<_> = guesses.iter().map(|(stem, _)| stem.as_str()).collect();
        let mut known = BTreeSet::new();
        for (segment, _) in seen() {
            known.extend(segment.terms_among(&stems)?);
        }
        // The dictionaries hold hidden words too, so only the count of rows in the view decides.
        let (mut counted, mut rows) = (Vec::new(), Vec::new());
        for (stem, guess) in guesses.iter().filter(|(stem, _)| known.contains(stem.as_str())) {
            rows.clear();
            for (segment, sight) in seen() {
                segment.find(&[(0, stem.clone())], &sight.rows, &mut rows)?;
            }
            counted.extend((!rows.is_empty()).then_some((Reverse(rows.len()), guess)));
        }
        corrections.extend(counted.into_iter().min().map(|(_, guess)| Correction {
            span,
            typed: word.to_owned(),
            searched: guess.clone(),
        }));
    }
    Ok(corrections)
}

/// What a word may have been before one letter was swapped with the next, doubled, dropped or mistyped.
/// The first letter is seldom wrong, and `hiring` is not `firing`, so that one can only be swapped.
fn slips(word: &str) -> impl Iterator<Item = String> {
    let replaced = move |from: usize, to: usize, new: &[char]| {
        let mut guess = String::with_capacity(word.len() + 1);
        guess.push_str(word.get(..from)?);
        guess.extend(new);
        guess.push_str(word.get(to..)?);
        Some(guess)
    };
    let pairs = word.chars().zip(word.chars().skip(1)).enumerate();
    let swapped = pairs.filter_map(move |(at, (first, second))| replaced(at, at + 2, &[second, first]));
    let shorter = (1..word.len()).filter_map(move |at| replaced(at, at + 1, &[]));
    let letters = move || (1..=word.len()).flat_map(|at| ('a'..='z').map(move |letter| (at, letter)));
    let longer = letters().filter_map(move |(at, letter)| replaced(at, at, &[letter]));
    let mended = letters().filter_map(move |(at, letter)| replaced(at, at + 1, &[letter]));
    swapped.chain(shorter).chain(longer).chain(mended)
}
