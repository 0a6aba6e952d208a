//! A `.unitypackage` or a `.zip`, read into memory without the files that have no bearing on Udon.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

use flate2::read::MultiGzDecoder;
use foldhash::{HashMap, HashSet};
use sha2::{Digest, Sha256};

use super::error::{Cause, Error};
use super::sniff::FileKind;
use crate::base::limits::Limit;

const MOST_PADDING: usize = 2 << 20;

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
    #[error("more follows the end of the package, as if two had been joined")]
    Trailing,
    #[error("in the entry {path:?}: {cause}")]
    InEntry { path: String, cause: Error },
}

fn damaged(error: impl Into<ArchiveError>) -> Error {
    Cause::Archive(error.into()).into()
}

/// What is kept of a file.
#[derive(PartialEq)]
pub enum Keep {
    Name,
    /// As its content, so that it can be told from another version.
    Checksum,
    Content,
}

/// The files of a `.unitypackage` or a `.zip`, by their paths in a project.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Archive {
    /// Each path has `/` between its parts, and stays below the folder that it is joined to. The
    /// content is `None` if only the name is kept.
    pub files: BTreeMap<String, Option<Vec<u8>>>,
}

impl Archive {
    /// Reads either kind, and the packages inside a zip, as folders. `keep` gets each file's path, and
    /// unless that alone gives [`Keep::Name`], then its first [`FileKind::HEAD_SIZE`] bytes too.
    pub fn read(
        mut reader: impl Read + Seek,
        keep: fn(&str, Option<&[u8]>) -> Keep,
    ) -> Result<Self, Error> {
        let mut unpacker = Unpacker {
            keep,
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
        let text = decoded_name(pathname);
        safe_path(text.trim_start_matches('\u{FEFF}').lines().next().unwrap_or_default())
    }
}

/// Japanese Windows writes Shift-JIS, and doesn't say so. A name in a third encoding is garbled, but
/// the `\` that ends some of its characters mustn't make a hidden file of it.
fn decoded_name(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(name) => name.to_owned(),
        Err(_) => encoding_rs::SHIFT_JIS.decode(name).0.replace("\\.", "_."),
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

struct Unpacker {
    keep: fn(&str, Option<&[u8]>) -> Keep,
    archive: Archive,
    entries: Tally,
    size: Tally,
    memory: Tally,
}

impl Unpacker {
    fn zip(&mut self, reader: impl Read + Seek) -> Result<(), Error> {
        let mut zip = zip::ZipArchive::new(reader).map_err(damaged)?;
        self.entries.add(zip.len() as u64)?;
        if zip.has_duplicate_names() {
            let (start, kept, mut reader) =
                (zip.central_directory_start(), zip.len(), zip.into_inner());
            refuse_repeats(&mut reader, start, kept)?;
            zip = zip::ZipArchive::new(reader).map_err(damaged)?;
        }
        for index in 0..zip.len() {
            let listed = zip.by_index_data(index).map_err(damaged)?;
            let name = decoded_name(listed.name_raw());
            if listed.is_symlink() || name.ends_with(['/', '\\']) {
                continue;
            }
            let (path, size) = (safe_path(&name)?, listed.size());
            // macOS adds a `._` file for each one that it zips.
            let is_package =
                path.to_lowercase().ends_with(".unitypackage") && !path.contains("/._");
            let keep = if is_package { Keep::Content } else { (self.keep)(&path, None) };
            // What isn't needed may be packed in any way.
            let entry = match zip.by_index(index) {
                Err(cause) if keep == Keep::Content => return Err(in_entry(path, damaged(cause))),
                Ok(entry) if keep != Keep::Name => entry,
                _ => {
                    self.insert(path, None)?;
                    continue;
                }
            };
            self.size.add(size)?;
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
                if paths.insert(guid.to_owned(), [prefix, &path].concat()).is_some() {
                    return Err(Archive::repeated(format!("{guid}/{name}")));
                }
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
        let content = match (self.keep)(&path, Some(&head)) {
            Keep::Name => None,
            Keep::Checksum => Some(checksum(head.chain(entry).take(size)).map_err(damaged)?),
            Keep::Content => Some(self.content(entry, size, head)?),
        };
        self.insert(path, content)
    }

    fn insert(&mut self, path: String, content: Option<Vec<u8>>) -> Result<(), Error> {
        self.memory.add(path.len() as u64)?;
        match self.archive.files.insert(path.clone(), content) {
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

fn checksum(mut content: impl Read) -> io::Result<Vec<u8>> {
    let (mut sum, mut chunk) = (Sha256::new(), [0; 1 << 14]);
    loop {
        match content.read(&mut chunk)? {
            0 => return Ok(sum.finalize().to_vec()),
            length => sum.update(&chunk[..length]),
        }
    }
}

/// The zip reader keeps the last entry of a name, and doesn't say which name that is. So this goes
/// through the central directory, where only a folder may stand twice.
fn refuse_repeats(zip: &mut (impl Read + Seek), directory: u64, kept: usize) -> Result<(), Error> {
    let (mut names, mut row) = (HashSet::default(), [0; 46]);
    zip.seek(SeekFrom::Start(directory)).map_err(damaged)?;
    while zip.read_exact(&mut row).is_ok() && row.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([row[at], row[at + 1]]));
        let mut name = vec![0; name.into()];
        zip.read_exact(&mut name).map_err(damaged)?;
        zip.seek_relative(i64::from(extra) + i64::from(comment)).map_err(damaged)?;
        if !names.insert(name.clone()) && !name.ends_with(b"/") {
            return Err(Archive::repeated(decoded_name(&name)));
        }
    }
    // An entry may have a second name, in Unicode.
    let same = || damaged(io::Error::other("two entries have one path"));
    if names.len() == kept { Ok(()) } else { Err(same()) }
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
    let mut tar = tar::Archive::new(MultiGzDecoder::new(reader));
    // Raw, because a long name would be read whole whatever its size, and a package has none.
    for entry in tar.entries().map_err(damaged)?.raw(true) {
        let mut entry = entry.map_err(damaged)?;
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let is_file = entry.header().entry_type().is_file();
        let mut parts = path.rsplit(['/', '\\']).filter(|_| is_file);
        let (name, guid) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
        visit(guid, name, entry.size(), &mut entry)?;
    }
    // The checksum follows the padding, and some tools pad after that too, which is no gzip header.
    let (mut rest, mut padding) = (tar.into_inner(), Vec::new());
    match rest.by_ref().take(MOST_PADDING as u64).read_to_end(&mut padding) {
        Err(cause) if rest.header().is_some() => Err(damaged(cause)),
        _ if padding.len() == MOST_PADDING || padding.iter().any(|&byte| byte != 0) => {
            Err(damaged(ArchiveError::Trailing))
        }
        _ => Ok(()),
    }
}
