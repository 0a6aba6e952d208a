//! The files that the user gave the browser. Each is read only when, and as far as, it is needed.

use std::collections::{BTreeMap, HashSet};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use udonasm::project::{FileError, Files, Role, is_ignored, is_log};
use udonasm::{Api, Error};

use crate::host;

/// Each read is a round trip to another process.
const LARGEST_READ: u64 = 1 << 18;

#[derive(Clone, Deserialize)]
pub struct Picked {
    pub path: PathBuf,
    file: Handle,
}

#[derive(Clone, Copy, Deserialize)]
struct Handle {
    id: u32,
    size: u64,
}

impl Picked {
    pub fn stream(&self) -> impl BufRead + Seek + use<> {
        let stream = Stream { file: self.file, position: 0 };
        BufReader::with_capacity(self.file.size.min(LARGEST_READ) as usize, stream)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, FileError> {
        let blame = |cause| FileError { path: self.path.clone(), cause };
        Folder::from_iter([self.clone()]).read(&self.path).map_err(blame)
    }

    /// `log`, `api`, or `other` for all that may hold programs.
    pub fn kind(&self) -> &'static str {
        match (Role::of(&self.path) == Role::Other).then(|| self.bytes()) {
            Some(Ok(bytes)) if is_log(&self.path, &bytes) => "log",
            Some(Ok(bytes)) if Api::parse(&bytes).is_ok() => "api",
            _ => "other",
        }
    }
}

/// For each path, whether a search of its first folder would find it.
pub fn visible(paths: &[String]) -> Vec<bool> {
    let known: HashSet<_> = paths.iter().flat_map(|it| Path::new(it).ancestors()).collect();
    let is_inside = |path: &&Path| path.parent().is_some_and(|it| it.file_name().is_some());
    let is_visible = |path: &String| {
        let mut folders = Path::new(path).ancestors().take_while(is_inside);
        !folders.any(|folder| is_ignored(folder, |it| known.contains(it)))
    };
    paths.iter().map(is_visible).collect()
}

pub struct Folder(BTreeMap<PathBuf, Picked>);

impl FromIterator<Picked> for Folder {
    fn from_iter<I: IntoIterator<Item = Picked>>(files: I) -> Self {
        Self(files.into_iter().map(|it| (it.path.clone(), it)).collect())
    }
}

impl Files for Folder {
    fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>> {
        self.0.keys().filter(|path| path.starts_with(folder)).cloned().map(Ok).collect()
    }

    fn has(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        let file = self.0.get(path).ok_or_else(|| Error::Read(io::ErrorKind::NotFound.into()))?;
        Ok(Box::new(file.stream()))
    }
}

struct Stream {
    file: Handle,
    position: u64,
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.file.size.saturating_sub(self.position).min(buffer.len() as u64);
        if length > 0 {
            host::read(self.file.id, self.position as f64, &mut buffer[..length as usize])
                .map_err(|_| {
                    io::Error::other("it has changed or gone since it was opened; open it again")
                })?;
        }
        self.position += length;
        Ok(length as usize)
    }
}

impl Seek for Stream {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.file.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
