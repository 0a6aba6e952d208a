//! Asks git which files changed.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::paths;
use super::repository::Repository;
use crate::cli::failure::Failure;

pub const ALL_FILES: [&str; 0] = [];

/// One version of a file.
pub struct Entry {
    pub path: PathBuf,
    /// As git writes it, in octal.
    pub mode: String,
    /// `None` for a file that git hasn't read from the work tree.
    pub blob: Option<String>,
}

impl Entry {
    pub fn on_disk(path: PathBuf) -> Self {
        Self { path, mode: "100644".to_owned(), blob: None }
    }

    pub fn is_file(&self) -> bool {
        self.mode.starts_with("100")
    }

    pub fn is_submodule(&self) -> bool {
        self.mode == "160000"
    }
}

/// The old and the new version. A file that was added or deleted has only one.
pub struct Change(pub [Option<Entry>; 2]);

impl Change {
    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().flatten()
    }

    pub fn path(&self) -> &Path {
        self.entries().last().map_or(Path::new(""), |entry| &entry.path)
    }
}

/// `options` are those of `git diff`, revisions included.
pub fn changed(
    repository: &Repository,
    options: &[&str],
    patterns: &[impl AsRef<OsStr>],
) -> Result<Vec<Change>, Failure> {
    let fixed = ["diff", "--raw", "-z", "--no-abbrev", "--no-color", "--no-relative"];
    let mut fields = fields(repository, &[&fixed, options].concat(), patterns)?.into_iter();
    let mut changes = Vec::new();
    while let (Some(header), Some(old_path)) = (fields.next(), fields.next()) {
        let header = String::from_utf8_lossy(&header);
        let &[old_mode, new_mode, old_blob, new_blob, status] =
            header.trim_start_matches(':').split(' ').collect::<Vec<_>>().as_slice()
        else {
            continue;
        };
        let new_path = status.starts_with(['R', 'C']).then(|| fields.next()).flatten();
        let is_set = |number: &str| number.contains(|digit| digit != '0');
        let entry = |mode: &str, blob: &str, path: &[u8]| {
            is_set(mode).then(|| Entry {
                path: paths::from_bytes(path),
                mode: mode.to_owned(),
                blob: is_set(blob).then(|| blob.to_owned()),
            })
        };
        let new = entry(new_mode, new_blob, new_path.as_ref().unwrap_or(&old_path));
        changes.push(Change([entry(old_mode, old_blob, &old_path), new]));
    }
    Ok(changes)
}

fn fields(
    repository: &Repository,
    words: &[&str],
    patterns: &[impl AsRef<OsStr>],
) -> Result<Vec<Vec<u8>>, Failure> {
    let words = words.iter().chain(&["--"]).map(OsStr::new);
    repository.fields(&words.chain(patterns.iter().map(AsRef::as_ref)).collect::<Vec<_>>())
}

/// The files that `git ls-files` gives with these options.
pub fn listed(
    repository: &Repository,
    options: &[&str],
    patterns: &[impl AsRef<OsStr>],
) -> Result<Vec<PathBuf>, Failure> {
    let words = [&["ls-files", "-z", "--full-name", "--exclude-standard"], options].concat();
    Ok(fields(repository, &words, patterns)?.iter().map(|path| paths::from_bytes(path)).collect())
}

pub fn unmerged(repository: &Repository) -> Result<HashSet<PathBuf>, Failure> {
    // Each field is a mode, a blob and a stage, then a tab and the path.
    let fields = fields(repository, &["ls-files", "-z", "--unmerged"], &ALL_FILES)?;
    let path =
        |field: &Vec<u8>| field.splitn(2, |&byte| byte == b'\t').nth(1).map(paths::from_bytes);
    Ok(fields.iter().filter_map(path).collect())
}

/// Adds the untracked files. One that was only taken out of the index is still the same file.
pub fn add_untracked(
    repository: &Repository,
    changes: &mut Vec<Change>,
    patterns: &[&str],
) -> Result<(), Failure> {
    let deleted = changes.iter().enumerate().filter(|(_, change)| change.0[1].is_none());
    let deleted: HashMap<_, _> =
        deleted.map(|(index, change)| (change.path().to_owned(), index)).collect();
    for path in listed(repository, &["--others"], patterns)? {
        let (index, is_file) = (deleted.get(&path), repository.on_disk(&path).is_file());
        let new = is_file.then(|| Entry::on_disk(path));
        match index {
            Some(&index) => changes[index].0[1] = new,
            None => changes.push(Change([None, new])),
        }
    }
    Ok(())
}

pub fn empty_tree(repository: &Repository) -> Result<String, Failure> {
    repository.line(&["hash-object", "-t", "tree", "--stdin"])
}
