//! Vectors quantised to one bit for each dimension, to choose the few that are worth scoring exactly.
//!
//! A vector is `centre + rest`, and `rest` is taken to be its signs times a scale, as in RaBitQ (Gao and
//! Long, 2024). The query keeps four bits for each dimension, so an estimate is a few counts of differing
//! bits. Rows lie in columns of 64 dimensions, over which those counts compile to vector instructions.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::dispatch;

use super::vector::{LEVEL, Vector};
use crate::best::Best;

const QUERY_BITS: usize = 4;
const QUERY_LEVELS: u32 = (1 << QUERY_BITS) - 1;
/// So many rows' counts stay in the fastest cache.
const BLOCK: usize = 256;

pub(super) struct Signs {
    centre: Arc<[f32]>,
    columns: Vec<Vec<u64>>,
    /// `|rest|² / Σ|restᵢ|`, under which the estimate has no bias.
    scales: Vec<f32>,
    /// `centre · rest`, the part of every product that is known beforehand.
    offsets: Vec<f32>,
}

/// A query, less the centre, as bit planes for each column.
struct Planes {
    columns: Vec<[u64; QUERY_BITS]>,
    /// Half the difference between two levels.
    half_step: f32,
}

impl Signs {
    pub(super) fn new(centre: Arc<[f32]>) -> Self {
        let columns = vec![Vec::new(); centre.len().div_ceil(64)];
        Self { centre, columns, scales: Vec::new(), offsets: Vec::new() }
    }

    fn rest(&self, vector: &Vector) -> Vec<f32> {
        let values = vector.values().chain(std::iter::repeat(0.0));
        self.centre.iter().zip(values).map(|(centre, value)| value - centre).collect()
    }

    pub(super) fn push(&mut self, vector: &Vector) {
        let rest = self.rest(vector);
        for (column, values) in self.columns.iter_mut().zip(rest.chunks(64)) {
            column.push(pack(values.iter().map(|&value| value > 0.0)));
        }
        let squares: f32 = rest.iter().map(|value| value * value).sum();
        self.scales.push(squares / rest.iter().map(|value| value.abs()).sum::<f32>().max(f32::MIN_POSITIVE));
        self.offsets.push(rest.iter().zip(&*self.centre).map(|(value, centre)| value * centre).sum());
    }

    pub(super) fn clear(&mut self, rows: Range<u32>) {
        let rows = || rows.start as usize..rows.end as usize;
        self.columns.iter_mut().filter_map(|column| column.get_mut(rows())).for_each(|words| words.fill(0));
        let factors = [&mut self.scales, &mut self.offsets];
        factors.into_iter().filter_map(|factors| factors.get_mut(rows())).for_each(|part| part.fill(0.0));
    }

    /// The rows among `runs` with the best estimates.
    pub(super) fn likeliest(
        &self,
        query: &Vector,
        runs: &[Range<u32>],
        wanted: usize,
    ) -> impl Iterator<Item = u32> + use<> {
        let (planes, mut best) = (Planes::of(&self.rest(query)), Best::new(wanted));
        dispatch!(*LEVEL, _ => self.scan(&planes, runs, &mut best));
        best.finish().0.into_iter().map(|(_, row)| row)
    }

    /// Inlined so that it is compiled anew for each set of instructions.
    #[inline(always)]
    fn scan(&self, planes: &Planes, runs: &[Range<u32>], best: &mut Best<u32>) {
        let agreement = (QUERY_LEVELS as usize * self.centre.len()) as f32;
        let (mut counts, mut estimates) = ([0u64; BLOCK], [0f32; BLOCK]);
        for run in runs {
            for start in (run.start as usize..run.end as usize).step_by(BLOCK) {
                let rows = || start..(start + BLOCK).min(run.end as usize);
                let counts = counts.get_mut(..rows().len()).unwrap_or_default();
                counts.fill(0);
                for (column, [one, two, four, eight]) in self.columns.iter().zip(&planes.columns) {
                    for (count, word) in counts.iter_mut().zip(column.get(rows()).unwrap_or_default()) {
                        let differing = |plane: &u64| u64::from((word ^ plane).count_ones());
                        *count +=
                            differing(one) + 2 * differing(two) + 4 * differing(four) + 8 * differing(eight);
                    }
                }
                let scales = self.scales.get(rows()).unwrap_or_default();
                let factors = scales.iter().zip(self.offsets.get(rows()).unwrap_or_default());
                for ((estimate, &count), (scale, offset)) in estimates.iter_mut().zip(&*counts).zip(factors) {
                    *estimate = offset + scale * planes.half_step * (agreement - 2.0 * count as i32 as f32);
                }
                for (row, &estimate) in rows().zip(&estimates) {
                    best.offer(estimate, || row as u32);
                }
            }
        }
    }
}

impl Planes {
    fn of(rest: &[f32]) -> Self {
        let reach = rest.iter().fold(f32::MIN_POSITIVE, |most, value| value.abs().max(most));
        let level = |value: &f32| ((value / reach + 1.0) * QUERY_LEVELS as f32 / 2.0).round() as u8;
        let levels: Vec<_> = rest.iter().map(level).collect();
        let planes =
            |levels: &[u8]| std::array::from_fn(|bit| pack(levels.iter().map(|it| it >> bit & 1 == 1)));
        Self { columns: levels.chunks(64).map(planes).collect(), half_step: reach / QUERY_LEVELS as f32 }
    }
}

fn pack(bits: impl Iterator<Item = bool>) -> u64 {
    bits.fold(0, |word, bit| word << 1 | u64::from(bit))
}
