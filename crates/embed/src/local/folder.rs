//! A model's small files. Whatever is read here becomes part of the fingerprint.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::{Error, Result};

/// Change this with any change to the code that moves vectors by more than rounding, to have them made again.
const FINGERPRINT_CONTEXT: &str = "lantai local embedding model 1";

pub struct Folder<'a> {
    root: &'a Path,
    read_so_far: blake3::Hasher,
}

impl<'a> Folder<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, read_so_far: blake3::Hasher::new_derive_key(FINGERPRINT_CONTEXT) }
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.root.join(file)
    }

    pub fn text(&mut self, file: &str) -> Result<String> {
        let path = self.path(file);
        let bytes = std::fs::read(&path).map_err(|cause| Error::Unreadable { path, cause })?;
        self.read_so_far.update(file.as_bytes()).update(blake3::hash(&bytes).as_bytes());
        String::from_utf8(bytes).map_err(|_| self.damaged(file, "it is not text"))
    }

    pub fn json<T: DeserializeOwned>(&mut self, file: &str) -> Result<T> {
        serde_json::from_str(&self.text(file)?).map_err(|fault| self.damaged(file, fault))
    }

    pub fn optional_json<T: DeserializeOwned>(&mut self, file: &str) -> Result<Option<T>> {
        match self.json(file) {
            Err(Error::Unreadable { cause, .. }) if cause.kind() == ErrorKind::NotFound => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    pub fn fingerprint(mut self, weights: blake3::Hash) -> [u8; 32] {
        self.read_so_far.update(weights.as_bytes()).finalize().into()
    }

    pub fn damaged(&self, file: &str, fault: impl ToString) -> Error {
        Error::Damaged { path: self.path(file), fault: fault.to_string() }
    }

    pub fn unsupported(&self, reason: impl Into<String>) -> Error {
        Error::Unsupported { folder: self.root.into(), reason: reason.into() }
    }
}
