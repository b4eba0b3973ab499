//! Search by meaning: passages' vectors, and the nearest of them within a view.
//!
//! Every number here comes from the query, one passage and the model. None comes from other documents, as
//! a graph's links or a trained codebook would, so hidden ones can change nothing.

mod calibration;
mod signs;
mod vector;

use std::collections::HashMap;
use std::ops::Range;

use lantai_model::TextKey;
use roaring::RoaringBitmap;

pub use self::calibration::Calibration;
use self::signs::Signs;
pub use self::vector::{Embedding, Script, Vector};
use crate::best::Best;

/// How many passages a search finds by meaning alone.
const NEAREST: usize = 128;
/// At least so many are scored exactly, and at least one in [`RESCORED_SHARE`] of those in sight.
const RESCORED: usize = 512;
const RESCORED_SHARE: usize = 100;

/// One tenant's vectors under one model.
pub struct Vectors {
    calibration: Calibration,
    texts: HashMap<TextKey, Box<[Embedding]>>,
    /// Each text's rows in `signs`, at the place of its key.
    rows: Vec<Option<Range<u32>>>,
    /// The text and the ordinal of each row.
    owners: Vec<(TextKey, u32)>,
    signs: Signs,
    vacant_rows: usize,
    /// Those of all the passages. It only spares searches work, so hidden ones may count.
    scripts: Vec<Script>,
}

/// The texts with the passages nearest to a query.
pub(crate) struct Neighbours {
    pub(crate) keys: RoaringBitmap,
    /// The similarity that it took to be among them, unless all are.
    pub(crate) bar: Option<f32>,
    /// The scripts of those passages, each with its highest similarity.
    pub(crate) best: Vec<(Script, f32)>,
    /// Whether some texts have no vectors yet.
    pub(crate) incomplete: bool,
}

impl Vectors {
    pub fn new(calibration: Calibration) -> Self {
        let signs = Signs::new(calibration.centre());
        Self {
            calibration,
            texts: HashMap::new(),
            rows: Vec::new(),
            owners: Vec::new(),
            signs,
            vacant_rows: 0,
            scripts: Vec::new(),
        }
    }

    pub fn contains(&self, key: TextKey) -> bool {
        self.texts.contains_key(&key)
    }

    /// Takes an embedding for each of a text's passages, in order.
    pub fn put(&mut self, key: TextKey, passages: Box<[Embedding]>) {
        self.remove(key);
        let start = self.owners.len() as u32;
        for (ordinal, passage) in (0..).zip(&passages) {
            self.owners.push((key, ordinal));
            self.signs.push(&passage.vector);
            if !self.scripts.contains(&passage.script) {
                self.scripts.push(passage.script);
            }
        }
        let place = key.0 as usize;
        self.rows.resize(self.rows.len().max(place + 1), None);
        self.rows.get_mut(place).into_iter().for_each(|rows| *rows = Some(start..self.owners.len() as u32));
        self.texts.insert(key, passages);
    }

    /// Leaves nothing of its vectors.
    pub fn remove(&mut self, key: TextKey) {
        let Some(rows) = self.rows.get_mut(key.0 as usize).and_then(Option::take) else { return };
        self.texts.remove(&key);
        self.vacant_rows += rows.len();
        self.signs.clear(rows);
        if self.vacant_rows > self.owners.len() / 2 {
            let mut texts = Vec::from_iter(std::mem::take(&mut self.texts));
            texts.sort_unstable_by_key(|(key, _)| *key);
            *self = Self::new(self.calibration.clone());
            texts.into_iter().for_each(|(key, passages)| self.put(key, passages));
        }
    }

    pub(crate) fn calibration(&self) -> &Calibration {
        &self.calibration
    }

    pub(crate) fn scripts(&self) -> &[Script] {
        &self.scripts
    }

    pub(crate) fn passages(&self, key: TextKey) -> &[Embedding] {
        self.texts.get(&key).map_or(&[], |passages| passages)
    }

    /// Estimates every passage of these texts from its signs, and scores the likeliest exactly.
    pub(crate) fn nearest(&self, query: &Vector, keys: &RoaringBitmap) -> Neighbours {
        let (mut runs, mut incomplete) = (Vec::<Range<u32>>::new(), false);
        keys.iter().for_each(|key| match (self.rows.get(key as usize), runs.last_mut()) {
            (Some(Some(rows)), Some(last)) if last.end == rows.start => last.end = rows.end,
            (Some(Some(rows)), _) => runs.push(rows.clone()),
            _ => incomplete = true,
        });
        let in_sight: usize = runs.iter().map(Range::len).sum();
        let likeliest = self.signs.likeliest(query, &runs, RESCORED.max(in_sight / RESCORED_SHARE));
        let shortlist: Vec<_> = likeliest
            .filter_map(|row| {
                let &(key, ordinal) = self.owners.get(row as usize)?;
                Some((key, self.passages(key).get(ordinal as usize)?))
            })
            .collect();
        let mut best = Best::new(NEAREST);
        for (key, passage) in shortlist {
            best.offer(query.similarity(&passage.vector), || (key.0, passage.script));
        }
        let (nearest, _) = best.finish();
        let least = nearest.iter().map(|&(similarity, _)| similarity).reduce(f32::min);
        let bar = least.filter(|_| nearest.len() < in_sight);
        let best = self.scripts.iter().filter_map(|&script| {
            let own = nearest.iter().filter(|(_, (_, its))| *its == script);
            Some((script, own.map(|&(similarity, _)| similarity).reduce(f32::max)?))
        });
        Neighbours {
            best: best.collect(),
            keys: nearest.iter().map(|(_, (key, _))| *key).collect(),
            bar,
            incomplete,
        }
    }
}
