//! Finds the files that paths stand for, and reads them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use udonasm::project::{FileError, Project, Role};
use udonasm::{Format, Input};

use super::failure::Failure;
use super::places::Place;

pub fn is_text(role: Role) -> bool {
    role == Role::Program(Format::Text)
}

pub fn is_compiled(role: Role) -> bool {
    is_program(role) && !is_text(role)
}

pub fn is_program(role: Role) -> bool {
    matches!(role, Role::Program(_))
}

// Whether folders, archives and revisions give their scenes too.
#[derive(clap::Args, Clone, Copy)]
pub struct Scenes {
    /// Read the scenes and prefabs in a folder, an archive or a revision [default]
    #[arg(long, overrides_with = "no_scenes")]
    scenes: bool,

    /// Leave them out
    #[arg(long)]
    no_scenes: bool,
}

impl Scenes {
    pub fn are_wanted(self) -> bool {
        !self.no_scenes
    }

    /// Programs, and scenes if they are wanted.
    pub fn takes(self, role: Role) -> bool {
        is_program(role) || (role == Role::Scene && self.are_wanted())
    }
}

/// One file to work on.
pub struct Source {
    pub project: Arc<Project>,
    /// The file as the project knows it.
    pub inside: PathBuf,
    /// The file as the user knows it.
    pub path: PathBuf,
    /// The path below the folder that all the arguments share.
    pub relative: PathBuf,
    /// In a package, so that `path` is no file on disk.
    pub is_packed: bool,
}

pub struct Sources {
    pub files: Vec<Source>,
    /// The folders and archives that couldn't be listed.
    pub failures: Vec<FileError>,
    /// Whether the arguments were one file.
    pub is_single: bool,
}

impl Sources {
    /// Folders and archives give the files that are wanted, sorted by path, with the scenes last.
    pub fn find(paths: &[PathBuf], is_wanted: impl Fn(Role) -> bool) -> Self {
        let (places, failures) = Place::open_all(paths);
        let is_single = matches!(&places[..], [(_, only)] if paths.len() == 1 && !only.is_folder);
        let mut sources = Self { files: Vec::new(), failures, is_single };
        for (path, place) in places {
            match place.is_folder {
                true => sources.search(path, &place, &is_wanted, paths.len() > 1),
                false => sources.files.push(Source::at(&place, place.inside.clone())),
            }
        }
        sources
            .files
            .sort_by_key(|source| source.is_found() && Role::of(&source.inside) == Role::Scene);
        if paths.len() > 1 {
            sources.relate_to_shared_folder(paths);
        }
        sources
    }

    fn search(
        &mut self,
        path: &Path,
        place: &Place,
        is_wanted: impl Fn(Role) -> bool,
        has_others: bool,
    ) {
        let Place { project, inside, .. } = place;
        let needs_programs = place.is_package && is_wanted(Role::Program(Format::Asset));
        let only_sources =
            needs_programs.then(|| project.refuse_only_sources(inside).err()).flatten();
        let has_programs = only_sources.is_none();
        self.failures.extend(only_sources);
        // Two packages often hold the same paths.
        let top = Path::new(
            path.file_name().filter(|_| has_others && place.is_package).unwrap_or_default(),
        );
        for file in project.list(inside) {
            match file {
                Ok(file)
                    if is_wanted(Role::of(&file))
                        && (has_programs || !is_program(Role::of(&file))) =>
                {
                    let relative = top.join(file.strip_prefix(inside).unwrap_or(&file));
                    self.files.push(Source { relative, ..Source::at(place, file) });
                }
                Ok(_) => {}
                Err(error) => self.failures.push(error),
            }
        }
    }

    /// Keeps `a/x.asset` and `b/x.asset` apart, and a file that is named twice to one job.
    fn relate_to_shared_folder(&mut self, paths: &[PathBuf]) {
        let absolute = |path: &Path| match (path.is_dir(), path.parent(), path.file_name()) {
            (false, Some(parent), Some(name)) => {
                Path::new(".").join(parent).canonicalize().map(|parent| parent.join(name))
            }
            _ => path.canonicalize(),
        };
        let folder_of = |path: &PathBuf| {
            Some(absolute(path).ok()?.ancestors().nth(usize::from(!path.is_dir()))?.to_owned())
        };
        let share = |shared: PathBuf, next: PathBuf| {
            shared
                .ancestors()
                .find(|folder| next.starts_with(folder))
                .unwrap_or(Path::new(""))
                .to_owned()
        };
        let shared = paths.iter().filter_map(folder_of).reduce(share).unwrap_or_default();
        let mut seen = HashSet::new();
        self.files.retain_mut(|source| {
            let Ok(path) = absolute(&source.path) else { return true };
            if let Some(relative) =
                path.strip_prefix(&shared).ok().filter(|relative| relative.is_relative())
            {
                source.relative = relative.to_owned();
            }
            seen.insert(path)
        });
    }
}

impl Source {
    pub fn named(path: &Path) -> Result<Self, Failure> {
        let place = Place::open(path)?;
        if place.is_folder && !path.is_dir() {
            let reason = "this is an archive; name one file in it, as in `x.zip/Assets/door.asset`";
            return Err(Failure::refused(path, reason));
        }
        Ok(Self::at(&place, place.inside.clone()))
    }

    fn at(Place { project, is_package, .. }: &Place, inside: PathBuf) -> Self {
        let path = project.name_of(&inside);
        let (relative, is_packed) =
            (path.file_name().unwrap_or_default().into(), *is_package && !path.exists());
        Self { project: project.clone(), inside, path, relative, is_packed }
    }

    /// Found in a folder, rather than named by the user.
    pub fn is_found(&self) -> bool {
        !self.project.is_named(&self.inside)
    }

    pub fn bytes(&self) -> Result<Vec<u8>, Failure> {
        Ok(self.project.read(&self.inside)?)
    }

    /// For the commands that would take each unknown constant for null or 0.
    pub fn refuse_unknown_constants(&self, input: &Input) -> Result<(), Failure> {
        let reason = "the constants are unknown, since this source's compiled asset is missing; \
                      Unity makes it when it compiles";
        input.caveat().map_or(Ok(()), |_| Err(Failure::refused(&self.path, reason)))
    }

    pub fn read(&self) -> Result<Input, Failure> {
        Ok(self.project.input(&self.inside)?)
    }
}
