//! The one way in which the library reaches files.

use std::io::{BufRead, Read};
use std::path::{Path, PathBuf};

use super::names::joined;
use crate::base::limits::Limit;
use crate::base::printable::shown;
use crate::container::{Error, FileKind};

/// A set of files that belong together. Paths start at the top of the set.
pub trait Files: Send + Sync {
    /// The files below a folder, in the order of their paths, and the places that can't be listed.
    fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>>;

    /// Whether there is a plain file at this path.
    fn has(&self, path: &Path) -> bool;

    /// A file of any size, as a stream.
    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error>;

    /// Enough of a file for [`FileKind::of`].
    fn head(&self, path: &Path) -> Result<Vec<u8>, Error> {
        at_most(FileKind::HEAD_SIZE, self.open(path)?)
    }

    /// A whole file, within [`Limit::INPUT_SIZE`].
    fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        let bytes = at_most(Limit::INPUT_SIZE.maximum() + 1, self.open(path)?)?;
        Limit::INPUT_SIZE.check(bytes.len())?;
        Ok(bytes)
    }

    /// Where a path leads that starts at the folder of `file`. A set with links has its own rule
    /// for `..`.
    fn beside(&self, file: &Path, path: &Path) -> PathBuf {
        joined(file.parent().unwrap_or(file), path)
    }
}

fn at_most(length: usize, stream: impl Read) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    stream.take(length as u64).read_to_end(&mut bytes).map_err(Error::Read)?;
    Ok(bytes)
}

/// The content of the file that an `.include` leads to, or why there is none.
pub(crate) fn included(files: &dyn Files, path: &Path) -> Result<Vec<u8>, String> {
    // A pipe or a device may never end.
    if !files.has(path) {
        return Err("there is no such file, or it is not a plain one".to_owned());
    }
    files.read(path).map_err(|cause| cause.to_string())
}

/// What went wrong with one file.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", shown(.path))]
pub struct FileError {
    /// The file.
    pub path: PathBuf,
    /// What is wrong with it.
    pub cause: Error,
}
