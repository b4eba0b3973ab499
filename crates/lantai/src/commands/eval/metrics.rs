//! The measures of one ranking, and their means.

use serde::Serialize;

/// How many hits are looked at.
pub const DEPTH: usize = 10;

#[derive(Clone, Copy, Serialize)]
pub struct Scores {
    pub ndcg: f64,
    pub recall: f64,
    pub mrr: f64,
}

impl Scores {
    /// From each expected document's grade, and its rank from 1 if it was found. Gains are linear.
    pub fn of(expected: &[(f64, Option<usize>)]) -> Option<Self> {
        let gain = |(grade, rank): (f64, usize)| grade / (rank as f64 + 1.0).log2();
        let mut found: Vec<_> = expected.iter().filter_map(|&(grade, rank)| Some((grade, rank?))).collect();
        // Summed in the order of the ideal ranking, a perfect one scores exactly 1.
        found.sort_by_key(|&(_, rank)| rank);
        let mut grades: Vec<_> = expected.iter().map(|&(grade, _)| grade).collect();
        grades.sort_by(|a, b| b.total_cmp(a));
        let ideal = grades.into_iter().zip(1..=DEPTH).map(gain).reduce(|sum, gain| sum + gain)?;
        Some(Self {
            ndcg: found.iter().fold(0.0, |sum, &hit| sum + gain(hit)) / ideal,
            recall: found.len() as f64 / expected.len() as f64,
            mrr: found.first().map_or(0.0, |&(_, rank)| 1.0 / rank as f64),
        })
    }

    pub fn mean(all: &[Self]) -> Option<Self> {
        let mean = |measure: fn(&Self) -> f64| all.iter().map(measure).sum::<f64>() / all.len() as f64;
        (!all.is_empty()).then(|| Self {
            ndcg: mean(|it| it.ndcg),
            recall: mean(|it| it.recall),
            mrr: mean(|it| it.mrr),
        })
    }
}
