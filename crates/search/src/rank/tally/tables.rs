//! The tables in which scores add up. They are reused, so a search pays only for the entries it touches.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::index::{Posting, Segment, Text};
use crate::query::Clause;
use crate::rank::bm25::Scorer;

/// Clean tables from earlier searches.
static SPARE: Mutex<Vec<Vec<Tally>>> = Mutex::new(Vec::new());
const MAX_SPARE: usize = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct TextScore {
    pub(super) whole: f32,
    pub(super) best_passage: f32,
    /// How many of the required clauses it matches, and of the query's own words.
    pub(super) required: u16,
    pub(super) words: u16,
    matched: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct RowScore {
    pub(super) score: f32,
    /// Whether the row holds a quoted phrase.
    pub(super) quoted: bool,
}

/// The scores in one segment.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) texts: Vec<TextScore>,
    rows: Vec<RowScore>,
    pub(super) matched_texts: Vec<u32>,
    matched_rows: Vec<u32>,
    /// Those of the clause in hand.
    pub(super) postings: Vec<Posting>,
}

/// A tally for each segment.
pub(super) struct Tables(pub(super) Vec<Tally>);

impl Tables {
    pub(super) fn for_segments(segments: &[Arc<Segment>]) -> Self {
        let mut tallies = SPARE.lock().pop().unwrap_or_default();
        tallies.resize_with(tallies.len().max(segments.len()), Tally::default);
        tallies.iter_mut().zip(segments).for_each(|(tally, segment)| tally.make_room(segment));
        Self(tallies)
    }
}

impl Drop for Tables {
    fn drop(&mut self) {
        for tally in &mut self.0 {
            reset(&mut tally.texts, &mut tally.matched_texts);
            reset(&mut tally.rows, &mut tally.matched_rows);
        }
        let mut spare = SPARE.lock();
        if spare.len() < MAX_SPARE {
            spare.push(std::mem::take(&mut self.0));
        }
    }
}

fn reset<T: Default>(table: &mut [T], touched: &mut Vec<u32>) {
    for place in touched.drain(..) {
        if let Some(entry) = table.get_mut(place as usize) {
            *entry = T::default();
        }
    }
}

impl Tally {
    fn make_room(&mut self, segment: &Segment) {
        self.texts.resize(self.texts.len().max(segment.layout.texts.len()), TextScore::default());
        self.rows.resize(self.rows.len().max(segment.layout.rows.len()), RowScore::default());
    }

    pub(super) fn add(&mut self, segment: &Segment, scorer: &Scorer, clause: &Clause) {
        for found in by_document(&self.postings, segment) {
            let Some(text) = self.texts.get_mut(found.place as usize) else { continue };
            if !std::mem::replace(&mut text.matched, true) {
                self.matched_texts.push(found.place);
            }
            let mut in_passages = 0;
            for posting in found.passages {
                let Some(row) = self.rows.get_mut(posting.row as usize) else { continue };
                if row.score == 0.0 {
                    self.matched_rows.push(posting.row);
                }
                row.score += scorer.passage(posting.count, posting.length);
                row.quoted |= clause.required;
                text.best_passage = text.best_passage.max(row.score);
                in_passages += posting.count;
            }
            text.whole += scorer.document(found.in_head, in_passages, found.length);
            text.required = text.required.saturating_add(clause.required.into());
            text.words = text.words.saturating_add(clause.words());
        }
    }

    /// Those of its passages.
    pub(super) fn rows_of(&self, text: &Text) -> &[RowScore] {
        let first = text.head as usize + 1;
        self.rows.get(first..first + text.passages as usize).unwrap_or_default()
    }
}

/// One clause's matches in one document.
pub(super) struct Occurrences<'a> {
    pub(super) place: u32,
    length: u32,
    in_head: u32,
    pub(super) passages: &'a [Posting],
}

impl Occurrences<'_> {
    /// What they earn for the document and for one of its rows.
    pub(super) fn share(&self, scorer: &Scorer, row: Option<u32>) -> f32 {
        let in_row = self.passages.iter().find(|posting| Some(posting.row) == row);
        scorer.document(self.in_head, self.passages.iter().map(|posting| posting.count).sum(), self.length)
            + in_row.map_or(0.0, |posting| scorer.passage(posting.count, posting.length))
    }
}

pub(super) fn by_document<'a>(
    postings: &'a [Posting],
    segment: &'a Segment,
) -> impl Iterator<Item = Occurrences<'a>> {
    postings.chunk_by(|a, b| a.text == b.text).filter_map(|rows| {
        let (first, rest) = rows.split_first()?;
        let text = segment.layout.texts.get(first.text as usize)?;
        let (in_head, passages) = if first.row == text.head { (first.count, rest) } else { (0, rows) };
        Some(Occurrences { place: first.text, length: text.length, in_head, passages })
    })
}
