//! What a review holds, whatever its format.

use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::scenes::SceneEntry;
use crate::base::printable::{counted, printable, shown};
use crate::container::Error;
use crate::diff::{Diff, LineKind};
use crate::project::FileError;

/// How two versions of some programs and scenes differ.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Review {
    /// What the old and the new version are called.
    pub versions: [String; 2],
    /// The programs that differ.
    pub entries: Vec<Entry>,
    /// The scenes and prefabs that differ.
    pub scenes: Vec<SceneEntry>,
    /// What may differ, and couldn't be seen.
    pub not_compared: Vec<NotCompared>,
    /// How many programs are the same.
    pub unchanged: usize,
    /// What there is to say about a file besides.
    pub warnings: Vec<(PathBuf, String)>,
    /// What the closing count calls the programs that are the same. `None` for no count.
    pub(super) unchanged_words: Option<&'static str>,
}

/// Which versions have a program or a scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// Both.
    Changed,
    /// The new one.
    Added,
    /// The old one.
    Removed,
}

impl Status {
    pub(super) fn of<T>(sides: &[Option<T>; 2]) -> Self {
        match sides {
            [None, _] => Self::Added,
            [_, None] => Self::Removed,
            _ => Self::Changed,
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A program that differs.
#[derive(Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The old and the new file. `None` on the side that doesn't have it.
    pub paths: [Option<String>; 2],
    /// The UdonSharp class.
    pub class: Option<String>,
    /// The file that it was compiled from.
    pub source: Option<String>,
    /// What differs.
    pub diff: Diff,
    /// False if it wasn't built, so that the hunks are of its source's text.
    pub has_constants: bool,
    /// What it dropped, and others may still call.
    pub still_named: Vec<StillNamed>,
}

/// An event or a variable that a program dropped, and the programs that hold its name in a string.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct StillNamed {
    /// The event or the variable.
    pub name: String,
    /// The classes, or else the files.
    pub by: Vec<String>,
}

/// A file that may hide a change.
#[derive(Debug)]
#[non_exhaustive]
pub struct NotCompared {
    /// The file.
    pub path: String,
    /// Why it wasn't compared.
    pub reason: String,
    /// The error, if it couldn't be read.
    pub error: Option<FileError>,
}

impl NotCompared {
    pub(super) fn new(path: String, reason: &str) -> Self {
        Self { path, reason: reason.to_owned(), error: None }
    }
}

impl From<FileError> for NotCompared {
    fn from(error: FileError) -> Self {
        let reason = match &error.cause {
            Error::Source(_) => "its text has errors".to_owned(),
            cause => printable(&cause.to_string()).into_owned(),
        };
        Self { path: shown(&error.path), reason, error: Some(error) }
    }
}

impl Entry {
    /// Which versions have it.
    pub fn status(&self) -> Status {
        Status::of(&self.paths)
    }

    /// The new file, or else the old one.
    pub fn path(&self) -> &str {
        self.paths.iter().rev().flatten().next().map_or("", String::as_str)
    }

    /// The class and the source file, as far as they are known, or else the file.
    pub fn title(&self) -> String {
        match (&self.class, &self.source) {
            (Some(class), Some(source)) => format!("{class} ({source})"),
            (Some(name), None) | (None, Some(name)) => name.clone(),
            (None, None) => self.path().to_owned(),
        }
    }

    pub(super) fn line_counts(&self) -> String {
        let added = counted(self.diff.count(LineKind::Added), "line");
        format!("{added} added, {} removed", self.diff.count(LineKind::Removed))
    }
}

impl Review {
    pub(super) fn append(&mut self, mut other: Self) {
        self.entries.append(&mut other.entries);
        self.scenes.append(&mut other.scenes);
        self.not_compared.append(&mut other.not_compared);
        self.warnings.append(&mut other.warnings);
        self.unchanged += other.unchanged;
    }

    /// Lists a file that the caller had to leave out.
    pub fn miss(&mut self, path: &Path, reason: &str) {
        self.not_compared.push(NotCompared::new(shown(path), reason));
    }

    /// Whether all was compared, and is the same.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty() && self.scenes.is_empty() && self.not_compared.is_empty()
    }

    /// The files that couldn't be read.
    pub fn errors(&self) -> impl Iterator<Item = &FileError> {
        self.not_compared.iter().filter_map(|it| it.error.as_ref())
    }

    pub(super) fn count(&self, status: Status) -> usize {
        self.entries.iter().filter(|entry| entry.status() == status).count()
    }

    /// Such as "2 programs changed, 135 rebuilt without change". `None` for two single files.
    pub fn closing_count(&self) -> Option<String> {
        let [changed, added, removed] =
            [Status::Changed, Status::Added, Status::Removed].map(|status| self.count(status));
        let missed = self.not_compared.len();
        let parts = [
            // Beside what wasn't seen, "0 programs changed" would be a claim.
            (changed > 0 || missed == 0, format!("{} changed", counted(changed, "program"))),
            (added > 0, format!("{added} added")),
            (removed > 0, format!("{removed} removed")),
            (missed > 0, format!("{missed} not compared")),
            (true, format!("{} {}", self.unchanged, self.unchanged_words?)),
            (
                !self.scenes.is_empty(),
                format!("and changes in {}", counted(self.scenes.len(), "scene")),
            ),
        ];
        let parts: Vec<_> = parts.into_iter().filter(|part| part.0).map(|part| part.1).collect();
        Some(parts.join(", "))
    }
}

impl From<FileError> for Review {
    fn from(error: FileError) -> Self {
        NotCompared::from(error).into()
    }
}

impl From<NotCompared> for Review {
    fn from(missed: NotCompared) -> Self {
        Self { not_compared: vec![missed], ..Self::default() }
    }
}
