//! A `.unitypackage` or a `.zip`, read into memory without the files that have no bearing on Udon.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek};

use flate2::read::GzDecoder;
use foldhash::HashMap;

use super::error::{Cause, Error};
use super::sniff::FileKind;
use crate::base::limits::Limit;

#[derive(Debug, thiserror::Error)]
pub enum ArchiveError {
    #[error("the archive is truncated or damaged: {0}")]
    Io(#[from] io::Error),
    #[error("the archive can't be read: {0}")]
    Zip(#[from] zip::result::ZipError),
    #[error("not a .unitypackage or a .zip: it starts as neither does")]
    Unknown,
    #[error("not a .unitypackage: it has no `pathname` entries")]
    NoPaths,
    #[error("the entry {0:?} has a path that leads outside the archive's folder")]
    Escapes(String),
    #[error("two entries have the path {0:?}")]
    Repeated(String),
    #[error("in the entry {path:?}: {cause}")]
    InEntry { path: String, cause: Error },
}

fn damaged(error: impl Into<ArchiveError>) -> Error {
    Cause::Archive(error.into()).into()
}

/// The files of a `.unitypackage` or a `.zip`, by their paths in a project.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Archive {
    /// Each path has `/` between its parts, and stays below the folder that it is joined to. The
    /// content is `None` if it wasn't wanted.
    pub files: BTreeMap<String, Option<Vec<u8>>>,
}

impl Archive {
    /// Reads either kind, and the packages inside a zip, as folders. `is_wanted` gets each file's
    /// path and its first [`FileKind::HEAD_SIZE`] bytes.
    pub fn read(
        mut reader: impl Read + Seek,
        is_wanted: impl Fn(&str, &[u8]) -> bool,
    ) -> Result<Self, Error> {
        let mut unpacker = Unpacker {
            is_wanted: &is_wanted,
            archive: Self::default(),
            entries: Tally(Limit::ARCHIVE_ENTRIES, 0),
            size: Tally(Limit::ARCHIVE_SIZE, 0),
            memory: Tally(Limit::ARCHIVE_MEMORY, 0),
        };
        let mut head = Vec::new();
        reader.by_ref().take(1024).read_to_end(&mut head).map_err(damaged)?;
        match head[..] {
            [b'P', b'K', ..] => unpacker.zip(reader)?,
            [0x1F, 0x8B, ..] => unpacker.package(reader, "")?,
            _ if FileKind::of(&head) == FileKind::LfsPointer => Err(Cause::LfsPointer)?,
            _ => Err(damaged(ArchiveError::Unknown))?,
        }
        Ok(unpacker.archive)
    }

    /// The error for a path that two entries have.
    pub fn repeated(path: String) -> Error {
        damaged(ArchiveError::Repeated(path))
    }

    /// The path that the content of a package's `pathname` file gives.
    pub fn path_in(pathname: &[u8]) -> Result<String, Error> {
        let text = String::from_utf8_lossy(pathname);
        safe_path(text.trim_start_matches('\u{FEFF}').lines().next().unwrap_or_default())
    }
}

/// Holds on Windows too, which has drives and ignores the dots and spaces that end a name.
fn safe_path(path: &str) -> Result<String, Error> {
    Limit::NAME_LENGTH.check(path.len())?;
    let parts: Vec<_> = path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")).collect();
    let escapes = |part: &&str| {
        part.trim_end_matches(['.', ' ']).is_empty() || part.as_bytes().get(1) == Some(&b':')
    };
    match path.starts_with(['/', '\\']) || parts.is_empty() || parts.iter().any(escapes) {
        true => Err(damaged(ArchiveError::Escapes(path.to_owned()))),
        false => Ok(parts.join("/")),
    }
}

/// How much of a limit has been used.
struct Tally(Limit, usize);

impl Tally {
    fn add(&mut self, amount: u64) -> Result<(), Limit> {
        self.1 = self.1.saturating_add(amount.try_into().unwrap_or(usize::MAX));
        self.0.check(self.1)
    }
}

struct Unpacker<'a> {
    is_wanted: &'a dyn Fn(&str, &[u8]) -> bool,
    archive: Archive,
    entries: Tally,
    size: Tally,
    memory: Tally,
}

impl Unpacker<'_> {
    fn zip(&mut self, reader: impl Read + Seek) -> Result<(), Error> {
        let mut zip = zip::ZipArchive::new(reader).map_err(damaged)?;
        self.entries.add(zip.len() as u64)?;
        for index in 0..zip.len() {
            let entry = zip.by_index(index).map_err(damaged)?;
            if !entry.is_file() {
                continue;
            }
            let (path, size) = (safe_path(&entry.name().map_err(damaged)?)?, entry.size());
            self.size.add(size)?;
            // macOS adds a `._` file for each one that it zips.
            let is_package =
                path.to_lowercase().ends_with(".unitypackage") && !path.contains("/._");
            let read = match is_package {
                true => self
                    .content(entry, size, Vec::new())
                    .and_then(|package| self.package(Cursor::new(package), &format!("{path}/"))),
                false => self.add(path.clone(), entry, size),
            };
            read.map_err(|cause| in_entry(path, cause))?;
        }
        Ok(())
    }

    /// An asset may come before its path, so the paths are read in a pass of their own.
    fn package(&mut self, mut reader: impl Read + Seek, prefix: &str) -> Result<(), Error> {
        let mut paths = HashMap::default();
        each_in_package(&mut reader, |guid, name, size, entry| {
            self.entries.add(1)?;
            self.size.add(size)?;
            if name == "pathname" {
                let path = Archive::path_in(&self.content(entry, size, Vec::new())?)?;
                paths.insert(guid.to_owned(), [prefix, &path].concat());
            }
            Ok(())
        })?;
        if paths.is_empty() {
            return Err(damaged(ArchiveError::NoPaths));
        }
        each_in_package(&mut reader, |guid, name, size, entry| {
            let Some(suffix @ ("" | ".meta")) = name.strip_prefix("asset") else { return Ok(()) };
            let path = paths.get(guid).cloned().map_or_else(|| safe_path(guid), Ok)? + suffix;
            self.add(path.clone(), entry, size).map_err(|cause| in_entry(path, cause))
        })?;
        // The folder's name is the guid, with or without a `.meta` file.
        for (guid, path) in paths {
            let meta = || Some(format!("guid: {guid}\n").into_bytes());
            self.archive.files.entry(path + ".meta").or_insert_with(meta);
        }
        Ok(())
    }

    fn add(&mut self, path: String, mut entry: impl Read, size: u64) -> Result<(), Error> {
        let mut head = Vec::new();
        entry.by_ref().take(FileKind::HEAD_SIZE as u64).read_to_end(&mut head).map_err(damaged)?;
        self.memory.add(path.len() as u64)?;
        let content = (self.is_wanted)(&path, &head).then(|| self.content(entry, size, head));
        match self.archive.files.insert(path.clone(), content.transpose()?) {
            Some(_) => Err(damaged(ArchiveError::Repeated(path))),
            None => Ok(()),
        }
    }

    /// `size` is what the archive declares, and no more is read.
    fn content(&mut self, rest: impl Read, size: u64, mut head: Vec<u8>) -> Result<Vec<u8>, Error> {
        Limit::INPUT_SIZE.check(size.try_into().unwrap_or(usize::MAX))?;
        self.memory.add(size)?;
        let left = (size + 1).saturating_sub(head.len() as u64);
        rest.take(left).read_to_end(&mut head).map_err(damaged)?;
        head.shrink_to_fit();
        let wrong_size =
            || damaged(io::Error::other("an entry isn't of the size that it declares"));
        if head.len() as u64 == size { Ok(head) } else { Err(wrong_size()) }
    }
}

fn in_entry(path: String, cause: Error) -> Error {
    match cause {
        Error::Limit(limit) if limit != Limit::INPUT_SIZE => cause,
        cause => damaged(ArchiveError::InEntry { path, cause }),
    }
}

/// Visits each entry with its folder, its name and its size. What is no file has no name.
fn each_in_package(
    reader: &mut (impl Read + Seek),
    mut visit: impl FnMut(&str, &str, u64, &mut dyn Read) -> Result<(), Error>,
) -> Result<(), Error> {
    reader.rewind().map_err(damaged)?;
    let mut tar = tar::Archive::new(GzDecoder::new(reader));
    // Raw, because a long name would be read whole whatever its size, and a package has none.
    for entry in tar.entries().map_err(damaged)?.raw(true) {
        let mut entry = entry.map_err(damaged)?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let is_file = entry.header().entry_type().is_file();
        let mut parts = path.rsplit(['/', '\\']).filter(|_| is_file);
        let (name, guid) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        visit(guid, name, entry.size(), &mut entry)?;
    }
    // The checksum follows the padding.
    let mut padding = tar.into_inner().take(1 << 20);
    io::copy(&mut padding, &mut io::sink()).map(drop).map_err(damaged)
}
