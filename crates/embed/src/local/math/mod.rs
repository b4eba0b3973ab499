//! Arithmetic on matrices, which are slices with one row for each token.
//!
//! Vector instructions are chosen at run time. Code under `dispatch!` gets them only if it is inlined there,
//! which is why its functions insist on that and prefer loops to closures.

mod attention;
mod linear;
mod quantise;
mod rotary;
#[cfg(target_arch = "x86_64")]
mod vnni;

use fearless_simd::{Level, dispatch};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{ApproxGelu, Gelu, Normalize, NormalizeOptions, Silu, Sum, SumSquareSub};

pub use attention::Attention;
pub use linear::{Linear, ROWS_AT_ONCE};
pub use quantise::largest_magnitude;
pub use rotary::Rotary;

#[derive(Clone, Copy)]
pub enum Activation {
    Gelu,
    TanhGelu,
    Silu,
}

impl Activation {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "gelu" => Some(Self::Gelu),
            "gelu_new" | "gelu_pytorch_tanh" => Some(Self::TanhGelu),
            "silu" | "swish" => Some(Self::Silu),
            _ => None,
        }
    }

    pub fn apply(self, values: &mut [f32]) {
        match self {
            Self::Gelu => Gelu {}.map_mut(values),
            Self::TanhGelu => ApproxGelu {}.map_mut(values),
            Self::Silu => Silu {}.map_mut(values),
        }
    }

    /// Activates the first `width` values of each row, and multiplies them by the other `width`.
    pub fn gate(self, mut rows: Vec<f32>, width: usize) -> Vec<f32> {
        let mut gated = Vec::with_capacity(rows.len() / 2);
        for row in rows.chunks_exact_mut(2 * width) {
            let (values, gates) = row.split_at_mut(width);
            self.apply(values);
            dispatch!(Level::new(), _ => for (value, gate) in values.iter_mut().zip(&*gates) {
                *value *= gate;
            });
            gated.extend_from_slice(values);
        }
        gated
    }
}

pub struct LayerNorm {
    pub scale: Vec<f32>,
    pub bias: Option<Vec<f32>>,
    pub epsilon: f32,
}

impl LayerNorm {
    pub fn apply(&self, rows: &mut [f32]) {
        let width = self.scale.len();
        for row in rows.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: self.bias.as_deref(),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }

    pub fn of(&self, rows: &[f32]) -> Vec<f32> {
        let mut rows = rows.to_vec();
        self.apply(&mut rows);
        rows
    }
}

pub fn add(sums: &mut [f32], terms: &[f32]) {
    dispatch!(Level::new(), _ => for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    });
}
