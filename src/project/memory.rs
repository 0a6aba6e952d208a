//! Files that are held in memory, such as those of an archive.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Read, Seek};
use std::path::{Path, PathBuf};

use super::files::{FileError, Files};
use super::names::{Role, has_extension, may_be_program};
use crate::container::{Archive, Error, Format, Keep};

/// Files in memory, which are collected from pairs of a path and a content.
#[derive(Debug, Default)]
pub struct Memory {
    /// `None` for a file that has no bearing on Udon, so that only its name was kept.
    files: BTreeMap<PathBuf, Option<Vec<u8>>>,
}

impl Memory {
    /// The files of a `.unitypackage` or a `.zip`, at the paths that they would have in a project.
    /// A package inside a zip is a folder.
    pub fn unpack(archive: impl Read + Seek) -> Result<Self, Error> {
        let files = Archive::read(archive, keep)?.files;
        let files = files.into_iter().map(|(name, content)| (name.split('/').collect(), content));
        Ok(Self { files: files.collect() })
    }
}

fn keep(name: &str, head: Option<&[u8]>) -> Keep {
    let path = Path::new(name);
    let is_wanted = match Role::of(path) {
        Role::Program(Format::Asset) => head.is_none_or(|head| may_be_program(path, head)),
        Role::Archive => return Keep::Checksum,
        Role::Other => has_extension(path, "yaml") || has_extension(path, "yml"),
        _ => true,
    };
    if is_wanted { Keep::Content } else { Keep::Name }
}

impl<P: Into<PathBuf>, C: Into<Vec<u8>>> FromIterator<(P, C)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, C)>>(files: I) -> Self {
        let files = files.into_iter().map(|(path, content)| (path.into(), Some(content.into())));
        Self { files: files.collect() }
    }
}

impl Files for Memory {
    fn list(&self, folder: &Path) -> Vec<Result<PathBuf, FileError>> {
        visible_below(folder, self.files.keys())
    }

    fn has(&self, path: &Path) -> bool {
        self.files.contains_key(path)
    }

    fn open(&self, path: &Path) -> Result<Box<dyn BufRead + '_>, Error> {
        let content = self
            .files
            .get(path)
            .ok_or_else(|| Error::Read(io::Error::other("there is no such file")))?;
        Ok(Box::new(content.as_deref().ok_or(Error::NotAProgram)?))
    }
}

/// Hidden files are left out, as Unity leaves them out.
pub(super) fn visible_below<'a>(
    folder: &Path,
    paths: impl Iterator<Item = &'a PathBuf>,
) -> Vec<Result<PathBuf, FileError>> {
    let is_visible = |rest: &Path| {
        rest.file_name().is_some() && !rest.iter().any(|it| it.as_encoded_bytes().starts_with(b"."))
    };
    paths.filter(|path| path.strip_prefix(folder).is_ok_and(is_visible)).cloned().map(Ok).collect()
}
