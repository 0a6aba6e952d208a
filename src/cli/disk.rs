//! Files on disk.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use udonasm::project::{FileError, Files, PROGRAM_FOLDER, Role, is_ignored};
use udonasm::{Error, FileKind, Limit};
use walkdir::{DirEntry, WalkDir};

use super::failure::Failure;

/// How deep the folder of a loose file is searched. It may well be the user's home.
const LOOSE_DEPTH: usize = 3;

/// A Unity project, or a folder that is in none.
#[derive(Clone, Default, PartialEq)]
pub struct Disk {
    pub root: PathBuf,
    /// Whether only files in it were named.
    pub is_loose: bool,
}

impl Disk {
    /// The one that a file or a folder belongs to, and the path of that within it.
    pub fn around(path: &Path) -> (Self, PathBuf) {
        let folder = folder_of(path);
        if folder.as_os_str().is_empty() {
            return (Self::default(), path.to_owned());
        }
        let project = project_around(&folder);
        let root = project.unwrap_or(&folder).to_owned();
        let mut inside = folder.strip_prefix(&root).unwrap_or(&folder).to_owned();
        inside.extend(path.file_name().filter(|_| !path.is_dir()));
        (Self { root, is_loose: project.is_none() && !path.is_dir() }, inside)
    }
}

impl Files for Disk {
    fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>> {
        let inside = |path: &Path| path.strip_prefix(&self.root).unwrap_or(path).to_owned();
        let depth = if self.is_loose { LOOSE_DEPTH } else { usize::MAX };
        let files = walk(&self.root.join(folder), depth).filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(inside(entry.path()))),
            Err(error) => {
                let path = error.path().map_or(folder.to_owned(), inside);
                // A loop of links, or a broken link to something else, hides nothing.
                let matters = |cause: &io::Error| {
                    cause.kind() != io::ErrorKind::NotFound
                        || matches!(Role::of(&path), Role::Program(_) | Role::Scenario)
                };
                let cause = Error::Read(error.into_io_error().filter(matters)?);
                Some(Err(FileError { path, cause }))
            }
        });
        files.collect()
    }

    fn has(&self, path: &Path) -> bool {
        let path = self.root.join(path);
        !is_standard_stream(&path) && path.is_file()
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        Ok(Box::new(BufReader::new(File::open(self.root.join(path)).map_err(Error::Read)?)))
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        read(&self.root.join(path))
    }

    fn beside(&self, file: &Path, path: &Path) -> PathBuf {
        Path::new(".").join(file).with_file_name(path)
    }
}

/// The absolute path of a folder, or of a file's folder. Empty for standard input, which is in none.
pub fn folder_of(path: &Path) -> PathBuf {
    let folder = if path.is_dir() {
        Some(path)
    } else {
        path.parent().filter(|_| !is_standard_stream(path))
    };
    folder.and_then(|folder| Path::new(".").join(folder).canonicalize().ok()).unwrap_or_default()
}

fn project_around(folder: &Path) -> Option<&Path> {
    let candidates = || {
        let tops =
            folder.ancestors().filter(|top| top.ends_with("Assets") || top.ends_with("Packages"));
        tops.filter_map(Path::parent)
    };
    let has_programs = |folder: &Path| folder.join(PROGRAM_FOLDER).is_dir();
    // Packages have folders named `Assets` too.
    candidates()
        .find(|project| {
            has_programs(&project.join("Assets")) || project.join("ProjectSettings").is_dir()
        })
        .or_else(|| candidates().next())
        .or_else(|| folder.ancestors().find(|folder| has_programs(folder)))
}

/// All that is below a folder, in the order of paths.
pub fn walk(
    root: &Path,
    depth: usize,
) -> impl Iterator<Item = Result<DirEntry, walkdir::Error>> + use<> {
    let entries = WalkDir::new(root).max_depth(depth).follow_links(true).sort_by_file_name();
    entries
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !is_ignored(entry.path(), Path::is_dir))
}

pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Enough of a file to tell its kind.
pub fn read_head(path: &Path) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    File::open(path)?.take(FileKind::HEAD_SIZE as u64).read_to_end(&mut head).map(|_| head)
}

pub fn read_file(path: &Path) -> Result<Vec<u8>, Failure> {
    read(path).map_err(Failure::input(path))
}

fn read(path: &Path) -> Result<Vec<u8>, Error> {
    let (limit, mut bytes) = (Limit::INPUT_SIZE.maximum() as u64, Vec::new());
    let length = if is_standard_stream(path) {
        io::stdin().take(limit + 1).read_to_end(&mut bytes)
    } else {
        let file = File::open(path).map_err(Error::Read)?;
        let size = file.metadata().map_or(0, |metadata| metadata.len());
        if size > limit {
            return Err(Limit::INPUT_SIZE.into());
        }
        bytes.reserve_exact(size as usize + 1);
        file.take(limit + 1).read_to_end(&mut bytes)
    };
    match length.map_err(Error::Read)? as u64 > limit {
        true => Err(Limit::INPUT_SIZE.into()),
        false => Ok(bytes),
    }
}
