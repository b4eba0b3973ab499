//! A dense layer in 8 bits, with a scale for each output's weights and for each token's input.

use fearless_simd::{Level, dispatch};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::quantise::{ZERO, quantise};
use crate::{Error, Result};

/// Few enough that what is made from them stays in a core's own cache.
pub const ROWS_AT_ONCE: usize = 32;
const STEPS: u8 = 127;
/// Without VNNI, x86 adds pairs of products in 16 bits, and 2 × 255 × 64 just fits.
const STEPS_WITHOUT_SATURATING: u8 = 64;

type Gemm = GemmExecutor<u8, i8, i32>;

pub struct Linear {
    inputs: usize,
    weights: PackedBMatrix<i8>,
    scales: Vec<f32>,
    /// What each output's sum comes to for an input of zeros.
    zero_sums: Vec<i32>,
    biases: Vec<f32>,
}

impl Linear {
    /// `weights` has a row of `inputs` values for each of the `biases`.
    pub fn new(weights: &[f32], biases: Vec<f32>, inputs: usize) -> Self {
        let gemm = Gemm::new();
        let steps = if gemm.may_saturate() { STEPS_WITHOUT_SATURATING } else { STEPS };
        let (bytes, scales) = quantise_rows(weights, inputs, steps);
        let signed: Vec<i8> = bytes.iter().map(|byte| byte.wrapping_sub(ZERO).cast_signed()).collect();
        let zero_sum =
            |row: &[i8]| row.iter().map(|&weight| i32::from(weight)).sum::<i32>() * i32::from(ZERO);
        let zero_sums = signed.chunks_exact(inputs).map(zero_sum).collect();
        let by_output = NdTensorView::from_data([biases.len(), inputs], signed.as_slice());
        Self { inputs, weights: gemm.prepack_b(by_output.transposed()), scales, zero_sums, biases }
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        let outputs = self.biases.len();
        let count = rows.len() / self.inputs;
        let gemm = Gemm::new();
        let mut results = vec![0.0; count * outputs];
        let mut sums = vec![0; count.min(ROWS_AT_ONCE) * outputs];
        for (rows, results) in
            rows.chunks(ROWS_AT_ONCE * self.inputs).zip(results.chunks_mut(ROWS_AT_ONCE * outputs))
        {
            let (bytes, row_scales) = quantise_rows(rows, self.inputs, STEPS);
            let bytes = NdTensorView::from_data([row_scales.len(), self.inputs], bytes.as_slice());
            sums.truncate(results.len());
            gemm.gemm(
                &mut sums,
                GemmInputA::Unpacked(bytes),
                GemmInputB::Packed(&self.weights),
                GemmOptions::default(),
            )
            .map_err(|_| Error::Failed("its matrices do not fit together"))?;
            dispatch!(Level::new(), _ => self.rescale(&sums, &row_scales, results));
        }
        Ok(results)
    }

    #[inline(always)]
    fn rescale(&self, sums: &[i32], row_scales: &[f32], results: &mut [f32]) {
        let outputs = self.biases.len();
        let rows = results.chunks_exact_mut(outputs).zip(sums.chunks_exact(outputs));
        for ((results, sums), row_scale) in rows.zip(row_scales) {
            let columns = self.zero_sums.iter().zip(&self.scales).zip(&self.biases);
            for ((result, sum), ((zero_sum, scale), bias)) in results.iter_mut().zip(sums).zip(columns) {
                *result = sum.wrapping_sub(*zero_sum) as f32 * (scale * row_scale) + bias;
            }
        }
    }
}

fn quantise_rows(rows: &[f32], width: usize, steps: u8) -> (Vec<u8>, Vec<f32>) {
    let (mut bytes, mut scales) = (vec![0; rows.len()], Vec::with_capacity(rows.len() / width));
    let mut turned = vec![0.0; width];
    dispatch!(Level::new(), simd => for (row, bytes) in rows.chunks_exact(width).zip(bytes.chunks_exact_mut(width)) {
        scales.push(quantise(simd, row, steps, &mut turned, bytes));
    });
    (bytes, scales)
}
