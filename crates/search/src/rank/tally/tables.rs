//! The tables in which scores add up. They are reused, so a search pays only for the entries it touches.
//!
//! These loops see every posting of every word, and whether the next belongs to a new document cannot be
//! predicted. So they choose between values rather than branch.

use std::hint::select_unpredictable;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::index::{Posting, Segment};
use crate::query::Clause;
use crate::rank::bm25::{Saturation, Scorer};

/// Clean tables from earlier searches.
static SPARE: Mutex<Vec<Vec<Tally>>> = Mutex::new(Vec::new());
const MAX_SPARE: usize = 8;

#[derive(Clone, Copy, Default)]
pub(super) struct TextScore {
    pub(super) whole: f32,
    /// What its best passage would score if each clause's best match were in that one.
    pub(super) passage_bound: f32,
    /// How many of the required clauses it matches, and of the query's own words.
    pub(super) required: u16,
    pub(super) words: u16,
    matched: bool,
}

/// One clause's matches in one document.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrences {
    pub(super) place: u32,
    pub(super) in_head: u32,
    pub(super) in_passages: u32,
    /// That of the passage where it is highest.
    saturation: f32,
}

/// The scores in one segment.
#[derive(Default)]
pub(super) struct Tally {
    pub(super) texts: Vec<TextScore>,
    pub(super) matched: Vec<u32>,
    /// Those of the clause in hand.
    pub(super) postings: Vec<Posting>,
    pub(super) documents: Vec<Occurrences>,
}

/// A tally for each segment.
pub(super) struct Tables(pub(super) Vec<Tally>);

impl Tables {
    pub(super) fn for_segments(segments: &[Arc<Segment>]) -> Self {
        let mut tallies = SPARE.lock().pop().unwrap_or_default();
        tallies.resize_with(tallies.len().max(segments.len()), Tally::default);
        for (tally, segment) in tallies.iter_mut().zip(segments) {
            tally.texts.resize(tally.texts.len().max(segment.layout.texts.len()), TextScore::default());
        }
        Self(tallies)
    }
}

impl Drop for Tables {
    fn drop(&mut self) {
        for Tally { texts, matched, .. } in &mut self.0 {
            for place in matched.drain(..) {
                texts.get_mut(place as usize).into_iter().for_each(|text| *text = TextScore::default());
            }
        }
        let mut spare = SPARE.lock();
        if spare.len() < MAX_SPARE {
            spare.push(std::mem::take(&mut self.0));
        }
    }
}

impl Tally {
    /// Sums the postings by document, and gives how many are of passages.
    pub(super) fn gather(&mut self, segment: &Segment, saturation: Saturation) -> usize {
        self.documents.resize(self.postings.len().min(segment.layout.texts.len()), Occurrences::default());
        let (mut open, mut documents, mut heads) =
            (Occurrences { place: u32::MAX, ..Default::default() }, 0, 0);
        for &Posting { row, count } in &self.postings {
            let Some(row) = segment.layout.rows.get(row as usize) else { break };
            let is_new = row.text != open.place;
            let (in_head, in_passage) = select_unpredictable(row.is_head, (count, 0), (0, count));
            // The bits of positive floats are in their order.
            let own = saturation.of(in_passage as f32, row.length.into()).to_bits();
            let earlier = |value: u32| select_unpredictable(is_new, 0, value);
            open = Occurrences {
                place: row.text,
                in_head: earlier(open.in_head) + in_head,
                in_passages: earlier(open.in_passages) + in_passage,
                saturation: f32::from_bits(earlier(open.saturation.to_bits()).max(own)),
            };
            documents += usize::from(is_new);
            heads += usize::from(row.is_head);
            self.documents.get_mut(documents - 1).into_iter().for_each(|document| *document = open);
        }
        self.documents.truncate(documents);
        self.postings.len() - heads
    }

    pub(super) fn add(&mut self, segment: &Segment, scorer: &Scorer, clause: &Clause) {
        let (required, words, mut matched) = (clause.required.into(), clause.words(), self.matched.len());
        self.matched.resize(matched + self.documents.len(), 0);
        for found in &self.documents {
            let place = found.place as usize;
            let (Some(score), Some(text)) = (self.texts.get_mut(place), segment.layout.texts.get(place))
            else {
                break;
            };
            self.matched.get_mut(matched).into_iter().for_each(|next| *next = found.place);
            matched += usize::from(!score.matched);
            *score = TextScore {
                whole: score.whole + scorer.document(found.in_head, found.in_passages, text.length),
                passage_bound: score.passage_bound + scorer.passage_at(found.saturation),
                required: score.required.saturating_add(required),
                words: score.words.saturating_add(words),
                matched: true,
            };
        }
        self.matched.truncate(matched);
    }
}
