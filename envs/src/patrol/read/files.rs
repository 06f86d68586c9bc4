//! The files that a site file refers to, and one hash of them all.

use super::Result;
use super::value::Value;
use crate::InputError;
use crate::text::{ending, read_bytes, read_text};
use sha2::{Digest, Sha256};
use std::path::{Path, PathBuf};

const MAX_IMAGE_BYTES: u64 = 64 << 20;

pub struct Files<'a> {
    folder: &'a Path,
    hash: Sha256,
}

/// A file, and the value of the site file that leads to it.
#[derive(Clone)]
pub struct Link<'a> {
    pub path: PathBuf,
    pub value: Value<'a>,
}

impl<'a> Files<'a> {
    pub fn new(folder: &'a Path, text: &str) -> Self {
        let hash = Sha256::new();
        let mut files = Self { folder, hash };
        files.add(text.as_bytes());
        files
    }

    pub fn link<'v>(&self, value: Value<'v>) -> Result<Link<'v>> {
        let path = resolve(self.folder, value.text()?);
        Ok(Link { path, value })
    }

    pub fn text(&mut self, link: &Link) -> Result<String> {
        link.check()?;
        let (_, text) = read_text(&link.path).map_err(|error| link.error(error.message))?;
        self.add(text.as_bytes());
        Ok(text)
    }

    pub fn image(&mut self, link: &Link) -> Result<Vec<u8>> {
        link.check()?;
        let bytes = read_bytes(&link.path, MAX_IMAGE_BYTES);
        let bytes = bytes.map_err(|error| link.error(error.message))?;
        self.add(&bytes);
        Ok(bytes)
    }

    pub fn sha256(self) -> String {
        hex::encode(self.hash.finalize())
    }

    fn add(&mut self, bytes: &[u8]) {
        self.hash.update((bytes.len() as u64).to_le_bytes());
        self.hash.update(bytes);
    }
}

impl Link<'_> {
    pub fn extension(&self) -> String {
        ending(&self.path)
    }

    /// A fault of the file as a whole, shown where the site file names it.
    pub fn error(&self, message: impl AsRef<str>) -> InputError {
        let message = format!("{}: {}", self.path.display(), message.as_ref());
        self.value.error(message)
    }

    /// A fault within the file, which the caller gives its place.
    pub fn fault(&self, message: impl Into<String>) -> InputError {
        InputError::new(&self.path.display().to_string(), message)
    }

    fn check(&self) -> Result<()> {
        if self.path.is_file() {
            return Ok(());
        }
        Err(self.error("no such file; a path counts from the folder of the file that names it"))
    }
}

/// A site written on Windows works elsewhere too.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.replace('\\', "/"))
}
