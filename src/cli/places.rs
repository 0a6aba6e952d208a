//! Opens the project that each path on the command line is in: a folder's, or an archive's.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use udonasm::Error;
use udonasm::project::{FileError, Memory, Project, Role, Unpacked, joined};

use super::disk::Disk;

/// A path that the user gave.
pub struct Place {
    pub project: Arc<Project>,
    /// The same file or folder, as the project knows it.
    pub inside: PathBuf,
    pub is_folder: bool,
    /// Its project is a package, or holds one that is unpacked.
    pub is_package: bool,
}

#[derive(PartialEq, Eq, Hash)]
enum Top {
    Archive(PathBuf),
    Folder { root: PathBuf, is_loose: bool },
}

impl Place {
    pub fn open(path: &Path) -> Result<Self, FileError> {
        let (top, inside) = top_of(path);
        let (project, is_package) = top.open(vec![(inside.clone(), path.to_owned())])?;
        Ok(Self::within(project, inside, path, is_package))
    }

    /// Paths in one project share it. A project that can't be opened fails once.
    pub fn open_all(paths: &[PathBuf]) -> (Vec<(&Path, Self)>, Vec<FileError>) {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for (index, path) in paths.iter().enumerate() {
            let (top, inside) = top_of(path);
            groups.entry(top).or_default().push((index, inside));
        }
        let (mut places, mut failures) = (Vec::new(), Vec::new());
        for (top, members) in groups {
            let names =
                members.iter().map(|(index, inside)| (inside.clone(), paths[*index].clone()));
            match top.open(names.collect()) {
                Ok((project, is_package)) => {
                    places.extend(members.into_iter().map(|(index, inside)| {
                        (index, Self::within(project.clone(), inside, &paths[index], is_package))
                    }))
                }
                Err(failure) => failures.push(failure),
            }
        }
        places.sort_by_key(|(index, _)| *index);
        (places.into_iter().map(|(index, place)| (&*paths[index], place)).collect(), failures)
    }

    fn within(project: Arc<Project>, inside: PathBuf, path: &Path, is_package: bool) -> Self {
        let is_packed_folder = || path.is_file() || !project.list(&inside).is_empty();
        let is_folder = path.is_dir() || (archive_in(path).is_some() && is_packed_folder());
        Self { project, inside, is_folder, is_package }
    }
}

/// The archive that a path is, or leads into.
fn archive_in(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| Role::of(it) == Role::Archive && it.is_file())
}

fn top_of(path: &Path) -> (Top, PathBuf) {
    let Some(archive) = archive_in(path) else {
        let (Disk { root, is_loose }, inside) = Disk::around(path);
        return (Top::Folder { root, is_loose }, inside);
    };
    let inside = path.strip_prefix(archive).unwrap_or(path);
    (Top::Archive(archive.to_owned()), joined(Path::new(""), inside))
}

impl Top {
    /// Also says whether it is a package.
    fn open(self, places: Vec<(PathBuf, PathBuf)>) -> Result<(Arc<Project>, bool), FileError> {
        let (project, is_package) = match self {
            Self::Archive(path) => {
                let files = File::open(&path)
                    .map_err(Error::Read)
                    .map(BufReader::new)
                    .and_then(Memory::unpack);
                let files = files.map_err(|cause| FileError { path: path.clone(), cause })?;
                (Project::new(path, files), true)
            }
            Self::Folder { root, is_loose } => {
                let mut files = Unpacked::new(Disk { root: root.clone(), is_loose });
                let mut has_package = false;
                for (inside, _) in places.iter().filter(|(_, name)| name.is_dir()) {
                    let blame =
                        |FileError { path, cause }| FileError { path: root.join(path), cause };
                    has_package |= files.search(inside).map_err(blame)?;
                }
                (Project::new(root, files), has_package)
            }
        };
        Ok((Arc::new(project.only(places)), is_package))
    }
}
