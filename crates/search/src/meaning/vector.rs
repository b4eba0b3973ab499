//! Vectors in fixed point, whose products are whole numbers and so the same on every processor.

use std::sync::LazyLock;

use fearless_simd::{Level, dispatch};

use crate::analysis::{Kind, Token, analyze};

const ONE: f32 = i16::MAX as f32;

/// The best vector instructions that this processor has.
pub(super) static LEVEL: LazyLock<Level> = LazyLock::new(Level::new);

/// Of unit length. An empty one stands for a passage that the model refused, and is like nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vector(Box<[i16]>);

impl Vector {
    pub fn new(unit: &[f32]) -> Self {
        Self(unit.iter().map(|value| (value * ONE).round() as i16).collect())
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        Self(bytes.as_chunks().0.iter().copied().map(i16::from_le_bytes).collect())
    }

    /// This is the stored form.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.iter().flat_map(|value| value.to_le_bytes()).collect()
    }

    pub fn dimensions(&self) -> usize {
        self.0.len()
    }

    pub(super) fn values(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|&value| f32::from(value) / ONE)
    }

    /// The cosine. At unit length the sum stays near 2³⁰ at most.
    pub(crate) fn similarity(&self, other: &Self) -> f32 {
        let products = self.0.iter().zip(&other.0).map(|(&a, &b)| i32::from(a) * i32::from(b));
        dispatch!(*LEVEL, _ => products.fold(0, i32::wrapping_add)) as f32 / (ONE * ONE)
    }
}

/// Keywords never match from one of these to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    /// English, and whatever else puts spaces between its words.
    Spaced,
    /// Chinese, and whatever else is matched by its characters.
    Unspaced,
}

impl Script {
    /// That of most of its words, counting two characters as one.
    pub fn of(text: &str) -> Self {
        let tokens = analyze(text);
        let count = |script| tokens.iter().filter(|token| Self::of_token(token) == Some(script)).count();
        if count(Self::Unspaced) > 2 * count(Self::Spaced) { Self::Unspaced } else { Self::Spaced }
    }

    /// Numbers and codes are written alike in every language.
    pub(crate) fn of_token(token: &Token) -> Option<Self> {
        match token.kind {
            Kind::Character | Kind::Cluster => Some(Self::Unspaced),
            Kind::Word if token.term.chars().all(char::is_alphabetic) => Some(Self::Spaced),
            _ => None,
        }
    }
}

/// What is kept of a passage's meaning.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Embedding {
    pub vector: Vector,
    pub script: Script,
}
