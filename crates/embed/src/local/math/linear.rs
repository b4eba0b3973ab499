//! A dense layer in 8 bits, with a scale for each output's weights and for each token's input.

use fearless_simd::{Level, dispatch};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix};
use rten_tensor::NdTensorView;

use super::quantise::{Quantised, ZERO};
#[cfg(target_arch = "x86_64")]
use super::vnni::Vnni;
use crate::{Error, Result};

/// Few enough that what is made from them stays in a core's own cache.
pub const ROWS_AT_ONCE: usize = 48;
const STEPS: u8 = 127;
/// Without VNNI, x86 adds pairs of products in 16 bits, and 2 × 255 × 64 just fits.
const STEPS_WITHOUT_SATURATING: u8 = 64;

thread_local! {
    /// Kept, because making one asks the processor what it has, which in a virtual machine is slow.
    static GEMM: GemmExecutor<u8, i8, i32> = GemmExecutor::new();
}

pub struct Linear {
    inputs: usize,
    outputs: usize,
    kernel: Kernel,
}

enum Kernel {
    #[cfg(target_arch = "x86_64")]
    Vnni(Vnni),
    Portable(Portable),
}

/// What turns each output's sum of products into its value.
pub struct Columns {
    /// The sum for an input of zeros.
    pub zero_sums: Vec<i32>,
    pub scales: Vec<f32>,
    pub biases: Vec<f32>,
}

struct Portable {
    weights: PackedBMatrix<i8>,
    columns: Columns,
}

impl Linear {
    /// `weights` has a row of `inputs` values for each of the `biases`.
    pub fn new(weights: &[f32], biases: Vec<f32>, inputs: usize) -> Self {
        let outputs = biases.len();
        let (weights, columns) = quantise_weights(weights, biases, inputs);
        #[cfg(target_arch = "x86_64")]
        if let Some(vnni) = Vnni::new(&weights, &columns, inputs) {
            return Self { inputs, outputs, kernel: Kernel::Vnni(vnni) };
        }
        Self { inputs, outputs, kernel: Kernel::Portable(Portable::new(&weights, columns, inputs)) }
    }

    pub fn apply(&self, rows: &[f32]) -> Result<Vec<f32>> {
        let mut results = vec![0.0; rows.len() / self.inputs * self.outputs];
        let blocks =
            rows.chunks(ROWS_AT_ONCE * self.inputs).zip(results.chunks_mut(ROWS_AT_ONCE * self.outputs));
        for (rows, results) in blocks {
            let rows = Quantised::new(rows, self.inputs, STEPS);
            match &self.kernel {
                #[cfg(target_arch = "x86_64")]
                Kernel::Vnni(vnni) => vnni.multiply(&rows, results),
                Kernel::Portable(portable) => portable.multiply(&rows, results)?,
            }
        }
        Ok(results)
    }
}

fn quantise_weights(weights: &[f32], biases: Vec<f32>, inputs: usize) -> (Vec<i8>, Columns) {
    let steps = if GEMM.with(GemmExecutor::may_saturate) { STEPS_WITHOUT_SATURATING } else { STEPS };
    let Quantised { bytes, scales } = Quantised::new(weights, inputs, steps);
    let signed: Vec<i8> = bytes.iter().map(|byte| byte.wrapping_sub(ZERO).cast_signed()).collect();
    let zero_sum = |row: &[i8]| row.iter().map(|&weight| i32::from(weight)).sum::<i32>() * i32::from(ZERO);
    let zero_sums = signed.chunks_exact(inputs).map(zero_sum).collect();
    (signed, Columns { zero_sums, scales, biases })
}

impl Portable {
    fn new(weights: &[i8], columns: Columns, inputs: usize) -> Self {
        let by_output = NdTensorView::from_data([columns.biases.len(), inputs], weights);
        Self { weights: GEMM.with(|gemm| gemm.prepack_b(by_output.transposed())), columns }
    }

    fn multiply(&self, rows: &Quantised, results: &mut [f32]) -> Result<()> {
        let count = rows.scales.len();
        let bytes = NdTensorView::from_data([count, rows.bytes.len() / count], rows.bytes.as_slice());
        let mut sums = vec![0; results.len()];
        let (left, right) = (GemmInputA::Unpacked(bytes), GemmInputB::Packed(&self.weights));
        GEMM.with(|gemm| gemm.gemm(&mut sums, left, right, GemmOptions::default()))
            .map_err(|_| Error::Failed("its matrices do not fit together"))?;
        dispatch!(Level::new(), _ => self.rescale(&sums, &rows.scales, results));
        Ok(())
    }

    #[inline(always)]
    fn rescale(&self, sums: &[i32], row_scales: &[f32], results: &mut [f32]) {
        let Columns { zero_sums, scales, biases } = &self.columns;
        let rows = results.chunks_exact_mut(biases.len()).zip(sums.chunks_exact(biases.len()));
        for ((results, sums), row_scale) in rows.zip(row_scales) {
            let columns = zero_sums.iter().zip(scales).zip(biases);
            for ((result, sum), ((zero_sum, scale), bias)) in results.iter_mut().zip(sums).zip(columns) {
                *result = sum.wrapping_sub(*zero_sum) as f32 * (scale * row_scale) + bias;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::noise;

    #[test]
    fn the_kernels_agree_to_the_bit_for_any_number_of_rows() {
        let (inputs, outputs) = (1156, 192);
        let (weights, biases) = (noise("weights", inputs * outputs), noise("biases", outputs));
        let chosen = Linear::new(&weights, biases.clone(), inputs);
        let (weights, columns) = quantise_weights(&weights, biases, inputs);
        let portable =
            Linear { inputs, outputs, kernel: Kernel::Portable(Portable::new(&weights, columns, inputs)) };
        for count in (1..=13).chain([ROWS_AT_ONCE, ROWS_AT_ONCE + 1]) {
            let rows = noise("rows", count * inputs);
            assert!(chosen.apply(&rows).unwrap() == portable.apply(&rows).unwrap(), "{count} rows");
        }
    }

    #[test]
    fn the_largest_products_do_not_saturate() {
        let layer = Linear::new(&[1.0; 100], vec![0.5], 100);
        assert!((layer.apply(&[2.0; 100]).unwrap()[0] - 200.5).abs() < 0.01);
    }
}
