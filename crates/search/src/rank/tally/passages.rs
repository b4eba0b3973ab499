//! Scores the passages of the few documents that contend for a place.

use super::{Match, Tallies};
use crate::Result;
use crate::index::{Posting, RowMask};
use crate::query::Clause;
use crate::rank::bm25::Scorer;

#[derive(Clone, Copy, Default)]
struct PassageScore {
    score: f32,
    /// Whether it holds a quoted phrase.
    quoted: bool,
}

/// A document with the exact score of each passage.
pub(in crate::rank) struct Scored<'a> {
    pub(in crate::rank) document: Match<'a>,
    passages: Vec<PassageScore>,
}

impl Tallies<'_> {
    pub(in crate::rank) fn score<'a>(&self, documents: Vec<Match<'a>>) -> Result<Vec<Scored<'a>>> {
        let blank = |document: &Match| vec![PassageScore::default(); document.text.passages as usize];
        let mut scores: Vec<_> = documents.iter().map(blank).collect();
        self.revisit(&documents, |place, (_, clause, scorer), postings| {
            let (Some(document), Some(scores)) = (documents.get(place), scores.get_mut(place)) else {
                return;
            };
            for posting in postings {
                let ordinal = posting.row.checked_sub(document.text.head + 1);
                if let Some(passage) = ordinal.and_then(|ordinal| scores.get_mut(ordinal as usize)) {
                    passage.score += document.share_of_passage(scorer, posting);
                    passage.quoted |= clause.required;
                }
            }
        })?;
        Ok(documents
            .into_iter()
            .zip(scores)
            .map(|(document, passages)| Scored { document, passages })
            .collect())
    }

    /// What each clause gives each of some documents, together with one of its passages.
    pub(in crate::rank) fn shares(&self, scored: &[(Match, Option<u32>)]) -> Result<Vec<Vec<f32>>> {
        let mut shares = vec![vec![0.0; self.scorers.len()]; scored.len()];
        let documents: Vec<_> = scored.iter().map(|(document, _)| *document).collect();
        self.revisit(&documents, |place, (clause, _, scorer), postings| {
            let Some((document, ordinal)) = scored.get(place) else { return };
            let (head, length) = (document.text.head, document.text.length);
            let count =
                |in_head| postings.iter().filter(|it| (it.row == head) == in_head).map(|it| it.count).sum();
            let own = postings.iter().find(|it| Some(it.row) == ordinal.map(|ordinal| head + 1 + ordinal));
            let share = scorer.document(count(true), count(false), length)
                + own.map_or(0.0, |posting| document.share_of_passage(scorer, posting));
            shares
                .get_mut(place)
                .and_then(|shares| shares.get_mut(clause))
                .into_iter()
                .for_each(|it| *it = share);
        })?;
        Ok(shares)
    }

    /// Reads each clause's postings again, for these documents alone. Each one's clauses come in order.
    fn revisit(
        &self,
        documents: &[Match],
        mut visit: impl FnMut(usize, (usize, &Clause, &Scorer), &[Posting]),
    ) -> Result<()> {
        let mut postings = Vec::new();
        for segment in self.segments {
            let here = documents
                .iter()
                .enumerate()
                .filter(|(_, document)| std::ptr::eq(document.segment, &**segment));
            let mut here: Vec<_> = here.map(|(place, document)| (place, document.text)).collect();
            if here.is_empty() {
                continue;
            }
            here.sort_unstable_by_key(|(_, text)| text.head);
            let mut mask = RowMask::empty(segment.layout.rows.len());
            for (_, text) in &here {
                if !mask.contains(text.head) {
                    mask.toggle(text);
                }
            }
            let clauses = self.query.clauses.iter().zip(&self.scorers).enumerate();
            for (number, (clause, scorer)) in clauses.filter(|(_, (_, scorer))| scorer.matches_any()) {
                postings.clear();
                segment.find(&clause.pattern, &mask, &mut postings)?;
                let mut rest = postings.as_slice();
                for &(place, text) in &here {
                    let count = |rows: &[Posting], end| rows.iter().take_while(|it| it.row < end).count();
                    rest = rest.get(count(rest, text.head)..).unwrap_or_default();
                    let own =
                        rest.get(..count(rest, text.head + 1 + text.passages)).filter(|own| !own.is_empty());
                    own.into_iter().for_each(|own| visit(place, (number, clause, scorer), own));
                }
            }
        }
        Ok(())
    }
}

impl Match<'_> {
    fn share_of_passage(&self, scorer: &Scorer, posting: &Posting) -> f32 {
        let row = self.segment.layout.rows.get(posting.row as usize);
        row.map_or(0.0, |row| scorer.passage(posting.count, row.length.into()))
    }
}

impl Scored<'_> {
    pub(in crate::rank) fn score(&self) -> f32 {
        self.score_with(self.best_passage().map_or(0.0, |(_, score)| score))
    }

    pub(in crate::rank) fn score_with(&self, passage_score: f32) -> f32 {
        self.document.score.whole + passage_score
    }

    /// The ordinal and the score of the passage that counts in [`Self::score`].
    pub(in crate::rank) fn best_passage(&self) -> Option<(u32, f32)> {
        (0..)
            .zip(&self.passages)
            .map(|(ordinal, it)| (ordinal, it.score))
            .reduce(|a, b| if b.1 > a.1 { b } else { a })
    }

    /// The ordinals and scores of the passages that may be shown: those with a quoted phrase, else all.
    pub(in crate::rank) fn eligible_passages(&self) -> impl Iterator<Item = (u32, f32)> {
        let quoted = self.passages.iter().any(|passage| passage.quoted);
        (0..)
            .zip(&self.passages)
            .filter(move |(_, it)| it.quoted == quoted)
            .map(|(ordinal, it)| (ordinal, it.score))
    }

    /// Those of them that match, else the first.
    pub(in crate::rank) fn passages(&self) -> Vec<(u32, f32)> {
        let passages: Vec<_> = self.eligible_passages().filter(|&(_, score)| score > 0.0).collect();
        if passages.is_empty() { vec![(0, 0.0)] } else { passages }
    }
}
