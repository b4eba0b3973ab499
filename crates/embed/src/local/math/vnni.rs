//! The 8-bit product for AVX-512 with VNNI, with the same results as rten's.
//!
//! A query has so few tokens that its time goes on waiting for weights, so this kernel fetches them ahead. It
//! also reads its input unpacked, pads no rows, and scales the sums while they are in registers.

use std::arch::x86_64::{
    _MM_HINT_T1, _mm_prefetch, _mm512_dpbusd_epi32, _mm512_set1_epi32, _mm512_setzero_si512,
};
use std::array::from_fn;

use fearless_simd::{Avx512, Level, f32x16, i8x64, i32x16, kernel, prelude::*};

use super::linear::Columns;
use super::quantise::Quantised;

const LANES: usize = 16;
/// Inputs that one instruction multiplies and adds in each lane.
const DEPTH: usize = 4;
/// A tile's sums take 24 of the 32 registers.
const VECTORS: usize = 4;
const TILE_ROWS: usize = 6;
const PANEL_OUTPUTS: usize = VECTORS * LANES;

/// A panel's weights for [`DEPTH`] inputs.
type Step = [i8x64<Avx512>; VECTORS];

pub struct Vnni {
    simd: Avx512,
    inputs: usize,
    /// Panel after panel, in the order of use.
    steps: Vec<Step>,
    panels: Vec<[Finish; VECTORS]>,
}

/// [`Columns`], for one vector of outputs.
struct Finish {
    zero_sums: i32x16<Avx512>,
    scales: f32x16<Avx512>,
    biases: f32x16<Avx512>,
}

/// A few rows against one panel.
struct Tile<'a> {
    bytes: &'a [u8],
    row_scales: &'a [f32],
    steps: &'a [Step],
    finish: &'a [Finish; VECTORS],
    first_output: usize,
    /// Which half of each step of the next panel to fetch meanwhile.
    fetched_half: usize,
}

impl Vnni {
    /// `None` on another processor, or for a shape that does not fill whole panels.
    pub fn new(weights: &[i8], columns: &Columns, inputs: usize) -> Option<Self> {
        let simd = Level::new().as_avx512()?;
        if !inputs.is_multiple_of(DEPTH) || !columns.biases.len().is_multiple_of(PANEL_OUTPUTS) {
            return None;
        }
        let mut steps = vec![[i8x64::splat(simd, 0); VECTORS]; weights.len() / (PANEL_OUTPUTS * DEPTH)];
        for (steps, panel) in
            steps.chunks_exact_mut(inputs / DEPTH).zip(weights.chunks_exact(PANEL_OUTPUTS * inputs))
        {
            for (output, row) in panel.chunks_exact(inputs).enumerate() {
                for (step, four) in steps.iter_mut().zip(row.as_chunks::<DEPTH>().0) {
                    let (lanes, _) = step.get_mut(output / LANES)?.as_mut_slice().as_chunks_mut();
                    *lanes.get_mut(output % LANES)? = *four;
                }
            }
        }
        let finish = |vector: usize| Finish {
            zero_sums: i32x16::from_slice(simd, vector_at(&columns.zero_sums, vector)),
            scales: f32x16::from_slice(simd, vector_at(&columns.scales, vector)),
            biases: f32x16::from_slice(simd, vector_at(&columns.biases, vector)),
        };
        let panels = 0..columns.biases.len() / PANEL_OUTPUTS;
        let panels = panels.map(|panel| from_fn(|vector| finish(panel * VECTORS + vector))).collect();
        Some(Self { simd, inputs, steps, panels })
    }

    pub fn multiply(&self, rows: &Quantised, results: &mut [f32]) {
        let outputs = self.panels.len() * PANEL_OUTPUTS;
        for (panel, (steps, finish)) in
            self.steps.chunks_exact(self.inputs / DEPTH).zip(&self.panels).enumerate()
        {
            let tiles = rows.bytes.chunks(TILE_ROWS * self.inputs).zip(rows.scales.chunks(TILE_ROWS));
            for (number, ((bytes, row_scales), results)) in
                tiles.zip(results.chunks_mut(TILE_ROWS * outputs)).enumerate()
            {
                let first_output = panel * PANEL_OUTPUTS;
                let tile = Tile { bytes, row_scales, steps, finish, first_output, fetched_half: number % 2 };
                let multiply = match row_scales.len() {
                    1 => multiply_tile::<1>,
                    2 => multiply_tile::<2>,
                    3 => multiply_tile::<3>,
                    4 => multiply_tile::<4>,
                    5 => multiply_tile::<5>,
                    _ => multiply_tile::<TILE_ROWS>,
                };
                multiply(self.simd, &tile, results);
            }
        }
    }
}

fn vector_at<T>(values: &[T], vector: usize) -> &[T] {
    values.split_at(vector * LANES).1.split_at(LANES).0
}

kernel!(
    fn multiply_tile<const ROWS: usize>(simd: Avx512, tile: &Tile<'_>, results: &mut [f32]) {
        let (mut fours, _) = tile.bytes.as_chunks::<DEPTH>();
        let mut rows = [fours; ROWS];
        for row in &mut rows {
            (*row, fours) = fours.split_at(tile.steps.len());
        }

        let mut sums = [[_mm512_setzero_si512(); VECTORS]; ROWS];
        for (depth, step) in (0..tile.steps.len()).zip(tile.steps) {
            let ahead = step.as_ptr().wrapping_add(tile.steps.len() * VECTORS + 2 * tile.fetched_half);
            _mm_prefetch::<_MM_HINT_T1>(ahead.cast());
            _mm_prefetch::<_MM_HINT_T1>(ahead.wrapping_add(1).cast());
            for (sums, row) in sums.iter_mut().zip(&rows) {
                let four = _mm512_set1_epi32(i32::from_le_bytes(row.get(depth).copied().unwrap_or_default()));
                for (sum, &weights) in sums.iter_mut().zip(step) {
                    *sum = _mm512_dpbusd_epi32(*sum, four, weights.into());
                }
            }
        }

        let results = results.chunks_exact_mut(results.len() / ROWS);
        for ((sums, results), &row_scale) in sums.into_iter().zip(results).zip(tile.row_scales) {
            let (results, _) = results.split_at_mut(tile.first_output).1.as_chunks_mut::<LANES>();
            for ((sum, finish), results) in sums.into_iter().zip(tile.finish).zip(results) {
                let sum: f32x16<_> = (i32x16::simd_from(simd, sum) - finish.zero_sums).to_float();
                (sum * (finish.scales * row_scale) + finish.biases).store_slice(results);
            }
        }
    }
);
