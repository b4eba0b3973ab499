//! Adds up scores, one clause at a time.
//!
//! Tantivy's own scorers are not used: their statistics count hidden and deleted documents, and the bounds
//! by which they skip blocks are wrong under any other statistics.

mod tables;

use std::sync::Arc;

use lantai_model::TextKey;

use self::tables::{Tables, Tally, TextScore, by_document};
use super::bm25::Scorer;
use super::sight::{SegmentSight, Sight};
use crate::index::{Segment, Text};
use crate::meaning::Script;
use crate::{Query, Result};

/// A query's scores in each segment.
pub(super) struct Tallies<'a> {
    query: &'a Query,
    segments: &'a [Arc<Segment>],
    sight: &'a Sight,
    tables: Tables,
    /// One for each clause.
    scorers: Vec<Scorer>,
}

/// A document in the view, with its scores.
#[derive(Clone, Copy)]
pub(super) struct Match<'a> {
    pub(super) segment: &'a Segment,
    pub(super) text: &'a Text,
    place: u32,
    tally: &'a Tally,
    score: &'a TextScore,
}

impl<'a> Tallies<'a> {
    pub(super) fn of(query: &'a Query, segments: &'a [Arc<Segment>], sight: &'a Sight) -> Result<Self> {
        let (mut tables, totals) = (Tables::for_segments(segments), sight.totals());
        let (mut scorers, mut ceilings) = (Vec::new(), Vec::new());
        for clause in &query.clauses {
            let (mut documents, mut passages) = (0, 0);
            for ((tally, segment), sight) in tables.0.iter_mut().zip(segments).zip(&sight.segments) {
                tally.postings.clear();
                if !sight.is_blank() {
                    segment.find(&clause.pattern, |text| sight.admits(text), &mut tally.postings)?;
                }
                for found in by_document(&tally.postings, segment) {
                    documents += 1;
                    passages += found.passages.len();
                }
            }
            let scorer = Scorer::new(clause, totals, documents, passages, &ceilings);
            for (tally, segment) in tables.0.iter_mut().zip(segments) {
                tally.add(segment, &scorer, clause);
            }
            ceilings.push(scorer.ceiling());
            scorers.push(scorer);
        }
        Ok(Self { query, segments, sight, tables, scorers })
    }

    fn parts(&self) -> impl Iterator<Item = (&Tally, &Segment, &SegmentSight)> {
        let parts = self.tables.0.iter().zip(self.segments).zip(&self.sight.segments);
        parts.map(|((tally, segment), sight)| (tally, &**segment, &**sight))
    }

    /// The documents that match some clause and every required one.
    pub(super) fn matches(&self) -> impl Iterator<Item = Match<'_>> {
        let required = self.query.required();
        self.parts().flat_map(move |(tally, segment, _)| {
            tally.matched_texts.iter().filter_map(move |&place| Match::at(place, tally, segment, required))
        })
    }

    /// A document of the view that is indexed and matches every required clause, whatever else it matches.
    pub(super) fn document(&self, key: TextKey) -> Option<Match<'_>> {
        self.parts().find_map(|(tally, segment, sight)| {
            let place = segment.layout.places_of(key).find(|&place| sight.admits(place))?;
            Match::at(place, tally, segment, self.query.required())
        })
    }

    /// What a document of average length earns by holding each of the query's words once, or each in a script.
    pub(super) fn worth(&self, script: Option<Script>) -> f32 {
        let words = self.query.clauses.iter().zip(&self.scorers).filter(|(clause, _)| {
            clause.is_word() && script.is_none_or(|script| clause.script == Some(script))
        });
        words.map(|(_, scorer)| scorer.worth()).sum()
    }

    /// The highest score of any passage in the view.
    pub(super) fn best_passage(&self) -> f32 {
        self.matches().map(|document| document.score.best_passage).fold(0.0, f32::max)
    }

    /// What each clause gives each of some documents, together with one of its passages.
    pub(super) fn shares(&self, scored: &[(Match, Option<u32>)]) -> Result<Vec<Vec<f32>>> {
        let (mut shares, mut postings) = (vec![Vec::new(); scored.len()], Vec::new());
        for segment in self.segments {
            let is_here = |document: &Match| document.segment.id == segment.id;
            let mut places: Vec<_> = scored.iter().filter(|it| is_here(&it.0)).map(|it| it.0.place).collect();
            places.sort_unstable();
            for (clause, scorer) in
                self.query.clauses.iter().zip(&self.scorers).filter(|_| !places.is_empty())
            {
                postings.clear();
                segment.find(&clause.pattern, |text| places.binary_search(&text).is_ok(), &mut postings)?;
                let found: Vec<_> = by_document(&postings, segment).collect();
                for ((document, ordinal), shares) in
                    scored.iter().zip(&mut shares).filter(|it| is_here(&it.0.0))
                {
                    let row = ordinal.map(|ordinal| document.text.head + 1 + ordinal);
                    let own = found.iter().find(|found| found.place == document.place);
                    shares.push(own.map_or(0.0, |found| found.share(scorer, row)));
                }
            }
        }
        Ok(shares)
    }
}

impl<'a> Match<'a> {
    fn at(place: u32, tally: &'a Tally, segment: &'a Segment, required: usize) -> Option<Self> {
        let score = tally.texts.get(place as usize).filter(|score| score.required as usize == required)?;
        Some(Self { segment, text: segment.layout.texts.get(place as usize)?, place, tally, score })
    }

    /// How many of the query's own words it holds, itself or by a synonym.
    pub(super) fn words(&self) -> usize {
        self.score.words.into()
    }

    pub(super) fn score(&self) -> f32 {
        self.score_with(self.score.best_passage)
    }

    pub(super) fn score_with(&self, passage_score: f32) -> f32 {
        self.score.whole + passage_score
    }

    /// The ordinal of the passage that counts in [`Self::score`].
    pub(super) fn best_passage(&self) -> Option<u32> {
        self.tally
            .rows_of(self.text)
            .iter()
            .position(|row| row.score == self.score.best_passage)
            .map(|it| it as u32)
    }

    /// The ordinals and scores of the passages that may be shown: those with a quoted phrase, else all.
    pub(super) fn eligible_passages(&self) -> impl Iterator<Item = (u32, f32)> {
        let rows = self.tally.rows_of(self.text);
        let quoted = rows.iter().any(|row| row.quoted);
        (0..)
            .zip(rows)
            .filter(move |(_, row)| row.quoted == quoted)
            .map(|(ordinal, row)| (ordinal, row.score))
    }

    /// Those of them that match, else the first.
    pub(super) fn passages(&self) -> Vec<(u32, f32)> {
        let passages: Vec<_> = self.eligible_passages().filter(|&(_, score)| score > 0.0).collect();
        if passages.is_empty() { vec![(0, 0.0)] } else { passages }
    }
}
