//! `model.safetensors`, read a tensor at a time so that loading takes little more memory than running.

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use safetensors::Dtype;
use safetensors::tensor::Metadata;

use super::folder::Folder;
use crate::{Error, Result};

const LENGTH_BYTES: u64 = 8;
const MAX_HEADER_BYTES: u64 = 16 << 20;
/// A model with a head keeps the network under one of these.
const PREFIXES: [&str; 4] = ["", "bert.", "roberta.", "model."];
/// No trained weight comes near this, and a larger one could overflow on the way through.
const MAX_WEIGHT: f32 = 1e6;
const ROWS_CHECKED_AT_ONCE: usize = 256;

pub struct Weights {
    source: Arc<Source>,
    header: Metadata,
    data_start: u64,
}

struct Source {
    file: File,
    path: PathBuf,
    length: u64,
    modified: Option<SystemTime>,
}

/// A matrix that stays in the file. The token table is most of a model, and a text needs few of its rows.
pub struct Table {
    source: Arc<Source>,
    start: u64,
    dtype: Dtype,
    rows: usize,
    width: usize,
}

impl Weights {
    pub fn open(folder: &Folder) -> Result<Self> {
        let source = Source::open(folder.path("model.safetensors"))?;
        let cut_off = || source.damaged("it is cut off, or is not a safetensors file".into());
        let room = source.length.checked_sub(LENGTH_BYTES).ok_or_else(cut_off)?;
        let header_bytes = source.read(0, LENGTH_BYTES as usize)?.try_into().map_or(0, u64::from_le_bytes);
        if header_bytes > room.min(MAX_HEADER_BYTES) {
            return Err(cut_off());
        }
        let header: Metadata = serde_json::from_slice(&source.read(LENGTH_BYTES, header_bytes as usize)?)
            .map_err(|fault| source.damaged(format!("its header is unreadable ({fault})")))?;
        if header.data_len() as u64 != room - header_bytes {
            return Err(cut_off());
        }
        Ok(Self { source: Arc::new(source), header, data_start: LENGTH_BYTES + header_bytes })
    }

    pub fn hash(&self) -> Result<blake3::Hash> {
        let mut hasher = blake3::Hasher::new();
        hasher.update_reader(&self.source.file).map_err(|cause| self.source.unreadable(cause))?;
        Ok(hasher.finalize())
    }

    pub fn has(&self, name: &str) -> bool {
        PREFIXES.iter().any(|prefix| self.header.info(&format!("{prefix}{name}")).is_some())
    }

    pub fn vector(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        self.locate(name, &[length])?.checked_rows(name, 0, 1)
    }

    pub fn matrix(&self, name: &str, rows: usize, width: usize) -> Result<Vec<f32>> {
        let values = self.locate(name, &[rows, width])?.checked_rows(name, 0, rows)?;
        // What an interrupted copy leaves in a file that was given its size first.
        if values.iter().all(|&value| value == 0.0) {
            return Err(self.source.damaged(format!("{name} is all zeros")));
        }
        Ok(values)
    }

    pub fn table(&self, name: &str, rows: usize, width: usize) -> Result<Table> {
        let table = self.locate(name, &[rows, width])?;
        for first in (0..rows).step_by(ROWS_CHECKED_AT_ONCE) {
            table.checked_rows(name, first, ROWS_CHECKED_AT_ONCE.min(rows - first))?;
        }
        Ok(table)
    }

    fn locate(&self, name: &str, shape: &[usize]) -> Result<Table> {
        let damaged = |fault: String| self.source.damaged(format!("{name} {fault}"));
        let found = PREFIXES.iter().find_map(|prefix| self.header.info(&format!("{prefix}{name}")));
        let found = found.ok_or_else(|| damaged("is missing".into()))?;
        if found.shape != shape {
            return Err(damaged(format!(
                "has the shape {:?}, but config.json implies {shape:?}",
                found.shape
            )));
        }
        if !matches!(found.dtype, Dtype::F32 | Dtype::F16 | Dtype::BF16) {
            let reason = format!("{name} is {:?}, not F32, F16 or BF16", found.dtype);
            return Err(Error::Unsupported { folder: self.source.path.clone(), reason });
        }
        Ok(Table {
            source: self.source.clone(),
            start: self.data_start + found.data_offsets.0 as u64,
            dtype: found.dtype,
            rows: shape.iter().rev().skip(1).product(),
            width: shape.last().copied().unwrap_or(1),
        })
    }
}

impl Table {
    pub fn gather(&self, rows: impl ExactSizeIterator<Item = usize>) -> Result<Vec<f32>> {
        let mut values = Vec::with_capacity(rows.len() * self.width);
        for row in rows {
            values.extend(self.rows(row, 1)?);
        }
        if self.source.has_changed() {
            return Err(Error::Failed("its file was overwritten while in use, so restart the server"));
        }
        Ok(values)
    }

    fn rows(&self, first: usize, count: usize) -> Result<Vec<f32>> {
        if first + count > self.rows {
            return Err(Error::Failed("a token is past the end of its table"));
        }
        let row_bytes = self.width * self.dtype.bitsize() / 8;
        let bytes = self.source.read(self.start + (first * row_bytes) as u64, count * row_bytes)?;
        let pairs = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair));
        Ok(match self.dtype {
            Dtype::BF16 => pairs.map(|bits| f32::from_bits(u32::from(bits) << 16)).collect(),
            Dtype::F16 => pairs.map(|bits| half::f16::from_bits(bits).to_f32_const()).collect(),
            _ => bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect(),
        })
    }

    fn checked_rows(&self, name: &str, first: usize, count: usize) -> Result<Vec<f32>> {
        let values = self.rows(first, count)?;
        if super::math::largest_magnitude(&values) <= MAX_WEIGHT {
            return Ok(values);
        }
        Err(self.source.damaged(format!("{name} holds a value that is huge or not a number")))
    }
}

impl Source {
    fn open(path: PathBuf) -> Result<Self> {
        match File::open(&path).and_then(|file| Ok((file.metadata()?, file))) {
            Ok((about, file)) => {
                Ok(Self { file, path, length: about.len(), modified: about.modified().ok() })
            }
            Err(cause) => Err(Error::Unreadable { path, cause }),
        }
    }

    fn has_changed(&self) -> bool {
        !self
            .file
            .metadata()
            .is_ok_and(|now| now.len() == self.length && now.modified().ok() == self.modified)
    }

    fn read(&self, start: u64, length: usize) -> Result<Vec<u8>> {
        let mut bytes = vec![0; length];
        self.file.read_exact_at(&mut bytes, start).map_err(|cause| self.unreadable(cause))?;
        Ok(bytes)
    }

    fn unreadable(&self, cause: io::Error) -> Error {
        Error::Unreadable { path: self.path.clone(), cause }
    }

    fn damaged(&self, fault: String) -> Error {
        Error::Damaged { path: self.path.clone(), fault }
    }
}
