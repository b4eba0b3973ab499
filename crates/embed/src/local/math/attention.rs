//! Multi-head attention, in floats.
//!
//! Heads are too narrow for a general matrix product to pay for its packing. Here each lane of a vector is
//! another query, so both products are sums of vectors times scalars, the softmax never works across lanes,
//! and a local layer touches only the keys within reach.

use std::f32::consts::{LN_2, LOG2_E};

use fearless_simd::{Level, dispatch, prelude::*};

use super::quantise::ROUNDER;

/// Sums made side by side: enough to hide an instruction's latency, few enough to stay in registers.
const GROUP: usize = 8;
type Group = [f32; GROUP];
const OUT_OF_REACH: f32 = -1e30;
/// Nothing that matters is smaller, and denormal numbers are slow.
const LOWEST_POWER: f32 = -60.0;

#[derive(Clone, Copy)]
pub struct Attention {
    pub width: usize,
    pub heads: usize,
    /// How many tokens to either side are seen, if not all.
    pub reach: Option<usize>,
}

/// One head's keys and values, padded with zeros to whole groups.
struct Head {
    width: usize,
    tokens: usize,
    /// For each group of tokens, for each channel.
    keys: Vec<Group>,
    /// For each group of channels, for each token.
    values: Vec<Group>,
}

impl Attention {
    /// Each row holds a token's query, key and value. Answers the first `wanted` tokens.
    pub fn apply(self, rows: &[f32], wanted: usize) -> Vec<f32> {
        let mut results = vec![0.0; wanted * self.width];
        dispatch!(Level::new(), simd => self.attend(simd, rows, &mut results));
        results
    }

    #[inline(always)]
    fn attend<S: Simd>(self, simd: S, rows: &[f32], results: &mut [f32]) {
        let (lanes, stride, zero) = (S::f32s::LEN, 3 * self.width, S::f32s::splat(simd, 0.0));
        let mut head = Head::new(self.width / self.heads, rows.len() / stride);
        let reach = self.reach.unwrap_or(usize::MAX).min(head.tokens);
        let mut queries = vec![zero; head.width];
        let mut answers = vec![zero; head.width.next_multiple_of(GROUP)];
        let mut weights = vec![zero; head.tokens.next_multiple_of(GROUP)];
        // Scores are kept as powers of two.
        let scale = LOG2_E / (head.width as f32).sqrt();

        for start in (0..self.width).step_by(head.width) {
            head.fill(rows, self.width, start);
            let blocks = rows.chunks(lanes * stride).zip(results.chunks_mut(lanes * self.width));
            for (block, (rows, results)) in blocks.enumerate() {
                for (lane, row) in rows.chunks_exact(stride).enumerate() {
                    for (query, value) in queries.iter_mut().zip(from(row, start)) {
                        query[lane] = value * scale;
                    }
                }
                head.answer(simd, &queries, block * lanes, reach, &mut weights, &mut answers);
                for (lane, row) in results.chunks_exact_mut(self.width).enumerate() {
                    let (_, row) = row.split_at_mut(start);
                    for (result, answer) in row.iter_mut().zip(answers.split_at(head.width).0) {
                        *result = answer[lane];
                    }
                }
            }
        }
    }
}

impl Head {
    fn new(width: usize, tokens: usize) -> Self {
        let keys = vec![[0.0; GROUP]; tokens.div_ceil(GROUP) * width];
        Self { width, tokens, keys, values: vec![[0.0; GROUP]; width.div_ceil(GROUP) * tokens] }
    }

    #[inline(always)]
    fn fill(&mut self, rows: &[f32], model_width: usize, start: usize) {
        let stride = 3 * model_width;
        for (keys, rows) in self.keys.chunks_exact_mut(self.width).zip(rows.chunks(GROUP * stride)) {
            for (place, row) in (0..GROUP).zip(rows.chunks_exact(stride)) {
                for (group, &key) in keys.iter_mut().zip(from(row, model_width + start)) {
                    if let Some(slot) = group.get_mut(place) {
                        *slot = key;
                    }
                }
            }
        }
        for (group, values) in self.values.chunks_exact_mut(self.tokens).enumerate() {
            for (values, row) in values.iter_mut().zip(rows.chunks_exact(stride)) {
                // Channels past the head's end are summed too, and never read.
                let row = from(row, 2 * model_width + start + group * GROUP);
                match row.first_chunk() {
                    Some(whole) => *values = *whole,
                    None => values.split_at_mut(row.len()).0.copy_from_slice(row),
                }
            }
        }
    }

    /// For the queries of the tokens from `first` on, one to a lane. `weights` is scratch space.
    #[inline(always)]
    fn answer<S: Simd>(
        &self,
        simd: S,
        queries: &[S::f32s],
        first: usize,
        reach: usize,
        weights: &mut [S::f32s],
        answers: &mut [S::f32s],
    ) {
        let first_key = first.saturating_sub(reach) / GROUP * GROUP;
        let seen = (first + S::f32s::LEN + reach).min(self.tokens) - first_key;
        let keys = from(&self.keys, first_key / GROUP * self.width).chunks_exact(self.width);
        for (scores, keys) in weights.as_chunks_mut().0.iter_mut().zip(keys).take(seen.div_ceil(GROUP)) {
            *scores = combine(simd, queries, keys);
        }
        let (weights, _) = weights.split_at_mut(seen);
        if reach < self.tokens {
            hide_distant(simd, weights, first - first_key, reach);
        }
        let share = S::f32s::splat(simd, 1.0) / exponentiate(simd, weights);
        for (answers, values) in
            answers.as_chunks_mut::<GROUP>().0.iter_mut().zip(self.values.chunks_exact(self.tokens))
        {
            for (answer, sum) in answers.iter_mut().zip(&combine(simd, weights, from(values, first_key))) {
                *answer = *sum * share;
            }
        }
    }
}

#[inline(always)]
fn from<T>(items: &[T], start: usize) -> &[T] {
    items.get(start..).unwrap_or_default()
}

/// For each place in a group, the sum of the vectors, each times its factor in that place.
#[inline(always)]
fn combine<S: Simd>(simd: S, vectors: &[S::f32s], factors: &[Group]) -> [S::f32s; GROUP] {
    let mut sums = [S::f32s::splat(simd, 0.0); GROUP];
    for (vector, factors) in vectors.iter().zip(factors) {
        for (sum, &factor) in sums.iter_mut().zip(factors) {
            *sum = vector.mul_add(factor, *sum);
        }
    }
    sums
}

/// The first lane's query is `ahead` tokens after the first key.
#[inline(always)]
fn hide_distant<S: Simd>(simd: S, scores: &mut [S::f32s], ahead: usize, reach: usize) {
    let mut distance = S::f32s::from_fn(simd, |lane| (ahead + lane) as f32);
    for score in scores {
        *score = distance.abs().simd_le(reach as f32).select(*score, S::f32s::splat(simd, OUT_OF_REACH));
        distance -= 1.0;
    }
}

/// Raises two to each score less the highest, and returns the sum.
#[inline(always)]
fn exponentiate<S: Simd>(simd: S, scores: &mut [S::f32s]) -> S::f32s {
    let mut highest = S::f32s::splat(simd, OUT_OF_REACH);
    for score in &*scores {
        highest = highest.max(*score);
    }
    let mut sum = S::f32s::splat(simd, 0.0);
    for score in scores {
        let power = (*score - highest).max(LOWEST_POWER);
        let rounded = power + ROUNDER;
        let fraction = (power - (rounded - ROUNDER)) * LN_2;
        // Taylor's series is good to five digits for the fraction, and the whole part goes into the exponent.
        let mut series = fraction.mul_add(1.0 / 120.0, 1.0 / 24.0);
        for coefficient in [1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series.mul_add(fraction, coefficient);
        }
        *score = S::f32s::from_bits(series.to_bits() + (rounded.to_bits() << (f32::MANTISSA_DIGITS - 1)));
        sum += *score;
    }
    sum
}
