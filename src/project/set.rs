//! A project's files: which are of interest, what they are called, and which has a guid.

use std::io::BufRead;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use foldhash::HashMap;

use super::family::Scripts;
use super::files::{FileError, Files};
use super::guids::{Among, Guids, guid_of};
use super::names::joined;
use super::peers::Gathering;
use crate::container::Error;

/// Answers questions about a set of files, lazily. Paths start at the top of that set.
pub struct Project {
    pub(super) files: Box<dyn Files>,
    name: PathBuf,
    /// The files and folders of interest, each with what the user calls it.
    places: Vec<(PathBuf, PathBuf)>,
    pub(super) guids: Guids,
    /// The source of each script that has one.
    pub(super) sources: OnceLock<HashMap<PathBuf, PathBuf>>,
    /// The programs of each Unity project.
    pub(super) gatherings: Mutex<HashMap<PathBuf, Arc<Gathering>>>,
    /// The class that each type id names.
    pub(super) classes: OnceLock<HashMap<i64, String>>,
    pub(super) scripts: OnceLock<Scripts>,
}

impl Project {
    /// In messages and reports, `name` stands before each path.
    pub fn new(name: impl Into<PathBuf>, files: impl Files + 'static) -> Self {
        let name = name.into();
        let places = vec![(PathBuf::new(), name.clone())];
        let (gatherings, guids, sources, classes, scripts) = Default::default();
        Self { files: Box::new(files), name, places, gatherings, guids, sources, classes, scripts }
    }

    /// Narrows the project to some files and folders, each with the name to show for it. What they
    /// refer to is still looked for in the whole.
    pub fn only(self, places: impl IntoIterator<Item = (PathBuf, PathBuf)>) -> Self {
        let plain = |(path, name): (PathBuf, _)| (joined(Path::new(""), &path), name);
        Self { places: places.into_iter().map(plain).collect(), ..self }
    }

    /// The files and folders that the project is narrowed to, or else its top.
    pub fn places(&self) -> impl Iterator<Item = &Path> {
        self.places.iter().map(|(path, _)| path.as_path())
    }

    /// Whether the user named this very file. One that is only found may well be no program.
    pub fn is_named(&self, path: &Path) -> bool {
        self.places().any(|place| place == path)
    }

    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.places().any(|place| path.starts_with(place))
    }

    /// A path as messages and reports have it.
    pub fn name_of(&self, path: &Path) -> PathBuf {
        let below = |(place, name): &(PathBuf, PathBuf)| match path.strip_prefix(place).ok()? {
            rest if rest.as_os_str().is_empty() => Some((0, name.clone())),
            rest => Some((rest.iter().count(), name.join(rest))),
        };
        let nearest = self.places.iter().filter_map(below).min_by_key(|(depth, _)| *depth);
        nearest.map_or_else(|| self.name.join(path), |(_, name)| name)
    }

    /// Says which file an error is about.
    pub fn blame<'a>(&'a self, path: &'a Path) -> impl Fn(Error) -> FileError + 'a {
        |cause| FileError { path: self.name_of(path), cause }
    }

    /// The files below a folder, in the order of their paths, and the places that can't be listed.
    pub fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>> {
        let named = |FileError { path, cause }| self.blame(&path)(cause);
        self.files.list(folder).into_iter().map(|file| file.map_err(named)).collect()
    }

    /// Every file, whatever the project is narrowed to.
    pub(crate) fn all_paths(&self) -> &[PathBuf] {
        self.guids.paths(&*self.files)
    }

    /// Whether there is a plain file at this path.
    pub fn has(&self, path: &Path) -> bool {
        self.files.has(path)
    }

    /// Where a path leads that starts at the folder of `file`.
    pub(crate) fn beside(&self, file: &Path, path: &Path) -> PathBuf {
        self.files.beside(file, path)
    }

    /// The content of a file.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.files.read(path).map_err(self.blame(path))
    }

    pub(crate) fn head(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        self.files.head(path).map_err(self.blame(path))
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, FileError> {
        self.files.open(path).map_err(self.blame(path))
    }

    pub(crate) fn guid_of(&self, path: &Path) -> Option<u128> {
        guid_of(&*self.files, path)
    }

    /// The asset or the `.uasm` file that has this guid, in the Unity project of the file `near`.
    pub fn asset(&self, guid: u128, near: &Path) -> Option<&Path> {
        self.find(guid, near, Among::Assets)
    }

    /// The same among files of every kind.
    pub(crate) fn file(&self, guid: u128, near: &Path) -> Option<&Path> {
        Among::ALL.into_iter().find_map(|among| self.find(guid, near, among))
    }

    pub(super) fn find(&self, guid: u128, near: &Path, among: Among) -> Option<&Path> {
        self.guids.find(&*self.files, guid, near, among).filter(|path| self.has(path))
    }
}
