//! A `.unitypackage` that someone has unpacked: a folder for each asset, named after its guid.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use super::files::{FileError, Files};
use super::memory::visible_below;
use super::names::{guid_in_name, joined, meta_of};
use crate::container::{Archive, Error};

/// Other files, among which the assets of unpacked packages have the paths that they would have if
/// each package were a project's folder.
pub struct Unpacked<F> {
    files: F,
    entries: BTreeMap<PathBuf, Entry>,
}

enum Entry {
    At(PathBuf),
    /// The `.meta` file that an asset lacks, since its folder's name is its guid.
    Meta(String),
}

impl<F: Files> Unpacked<F> {
    /// As yet with no package.
    pub fn new(files: F) -> Self {
        Self { files, entries: BTreeMap::new() }
    }

    /// Adds the packages below `folder`, and says whether there are any.
    pub fn search(&mut self, folder: &Path) -> Result<bool, FileError> {
        let Self { files, entries } = self;
        let known = entries.len();
        for path in files.list(folder).into_iter().flatten() {
            let (pathname, own) = (path.with_file_name("pathname"), path.parent().unwrap_or(&path));
            if !path.ends_with("asset") || !(guid_in_name(own).is_some() || files.has(&pathname)) {
                continue;
            }
            let blame = |cause| FileError { path: pathname.clone(), cause };
            let guid = own.file_name().unwrap_or_default().to_string_lossy();
            let name = match files.has(&pathname) {
                true => {
                    files.read(&pathname).and_then(|it| Archive::path_in(&it)).map_err(blame)?
                }
                false => format!("{guid}.asset"),
            };
            let package = own.parent().filter(|it| it.starts_with(folder)).unwrap_or(folder);
            let place = package.join(name.split('/').collect::<PathBuf>());
            let meta = Some(meta_of(&path)).filter(|meta| files.has(meta));
            let meta = meta.map_or_else(|| Entry::Meta(format!("guid: {guid}")), Entry::At);
            entries.insert(meta_of(&place), meta);
            if entries.insert(place, Entry::At(path)).is_some() {
                return Err(blame(Archive::repeated(name)));
            }
        }
        Ok(entries.len() > known)
    }
}

impl<F: Files> Files for Unpacked<F> {
    fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>> {
        let mut files = self.files.list(folder);
        files.extend(visible_below(folder, self.entries.keys()));
        files
    }

    fn has(&self, path: &Path) -> bool {
        self.entries.contains_key(path) || self.files.has(path)
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        match self.entries.get(path) {
            Some(Entry::At(asset)) => self.files.open(asset),
            Some(Entry::Meta(text)) => Ok(Box::new(text.as_bytes())),
            None => self.files.open(path),
        }
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, Error> {
        match self.entries.get(path) {
            Some(Entry::At(asset)) => self.files.read(asset),
            Some(Entry::Meta(text)) => Ok(text.clone().into()),
            None => self.files.read(path),
        }
    }

    fn beside(&self, file: &Path, path: &Path) -> PathBuf {
        match self.entries.contains_key(file) {
            true => joined(file.parent().unwrap_or(file), path),
            false => self.files.beside(file, path),
        }
    }
}
