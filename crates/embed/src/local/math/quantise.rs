//! Rows of floats as bytes and a scale.
//!
//! A few of a transformer's channels are far larger than the rest, and would use up a byte's range alone. So
//! both sides of a product are first turned by the same Hadamard matrix, which shares each value among eight
//! channels and leaves their dot product as it was.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// The byte that stands for zero.
pub const ZERO: u8 = 128;
const LANES: usize = 16;
const SHARED_AMONG: usize = 8;
/// Adding this rounds a small float, and leaves the integer in its low bits.
pub const ROUNDER: f32 = (3 << 22) as f32;

pub struct Quantised {
    pub bytes: Vec<u8>,
    /// For each row, the worth of a step.
    pub scales: Vec<f32>,
}

impl Quantised {
    /// Every byte is within `steps` of [`ZERO`].
    pub fn new(rows: &[f32], width: usize, steps: u8) -> Self {
        let (mut bytes, mut scales) = (vec![0; rows.len()], Vec::with_capacity(rows.len() / width));
        let mut turned = vec![0.0; width];
        let pairs = rows.chunks_exact(width).zip(bytes.chunks_exact_mut(width));
        dispatch!(Level::new(), simd => for (row, bytes) in pairs {
            scales.push(quantise(simd, row, steps, &mut turned, bytes));
        });
        Self { bytes, scales }
    }
}

#[inline(always)]
fn quantise<S: Simd>(simd: S, row: &[f32], steps: u8, turned: &mut [f32], bytes: &mut [u8]) -> f32 {
    turn(simd, row, turned);
    let largest = largest_magnitude(turned);
    let per_unit = f32::from(steps) / largest.max(1e-30);
    for (byte, value) in bytes.iter_mut().zip(&*turned) {
        *byte = (value * per_unit + (ROUNDER + f32::from(ZERO))).to_bits() as u8;
    }
    largest / f32::from(steps)
}

/// NaN if any value is, since its bits are the largest.
#[inline(always)]
pub fn largest_magnitude(values: &[f32]) -> f32 {
    let mut largest = 0;
    for value in values {
        largest = value.abs().to_bits().cast_signed().max(largest);
    }
    f32::from_bits(largest.cast_unsigned())
}

/// Mixes whole vectors, so that no lanes need shuffling. What is left over of a row stays as it is.
#[inline(always)]
fn turn<S: Simd>(simd: S, row: &[f32], turned: &mut [f32]) {
    let (blocks, rest) = row.as_chunks::<{ LANES * SHARED_AMONG }>();
    let (turned_blocks, turned_rest) = turned.as_chunks_mut::<{ LANES * SHARED_AMONG }>();
    turned_rest.copy_from_slice(rest);
    for (block, turned) in blocks.iter().zip(turned_blocks) {
        let mut vectors = [f32x16::splat(simd, 0.0); SHARED_AMONG];
        for (vector, values) in vectors.iter_mut().zip(block.as_chunks::<LANES>().0) {
            *vector = f32x16::from_slice(simd, values) * (SHARED_AMONG as f32).sqrt().recip();
        }
        let vectors = butterflies(butterflies(butterflies(vectors)));
        for (vector, values) in vectors.iter().zip(turned.as_chunks_mut::<LANES>().0) {
            vector.store_slice(values);
        }
    }
}

#[inline(always)]
fn butterflies<S: Simd>([a, b, c, d, e, f, g, h]: [f32x16<S>; SHARED_AMONG]) -> [f32x16<S>; SHARED_AMONG] {
    [a + b, c + d, e + f, g + h, a - b, c - d, e - f, g - h]
}
