//! What was opened at one time: a project for each folder and archive, and one for the loose files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use udonasm::project::{FileError, Memory, Project, Role, Unpacked};
use udonasm::{Api, Decompiled, Error, Note, Program, shown};

use crate::failure::Failure;
use crate::picked::{Folder, Picked};

pub struct Opened {
    pub places: Vec<Place>,
    /// The files that bear on Udon, each by the path that is shown for it.
    items: BTreeMap<String, Item>,
}

/// What one path on the command line would be.
pub struct Place {
    pub project: Arc<Project>,
    pub inside: PathBuf,
    pub is_folder: bool,
}

pub struct Item {
    pub project: Arc<Project>,
    pub path: PathBuf,
    pub key: String,
}

impl Opened {
    pub fn new(files: Vec<Picked>) -> Result<Self, Failure> {
        let (mut places, mut folders) = (Vec::new(), BTreeMap::<PathBuf, Vec<_>>::new());
        for file in files {
            let is_loose = file.path.iter().count() == 1;
            if is_loose && Role::of(&file.path) == Role::Archive {
                let memory = Memory::unpack(file.stream()).map_err(Failure::at(&file.path))?;
                places.push(Place::folder(Project::new(file.path, memory), PathBuf::new()));
            } else {
                let top = file.path.iter().take(usize::from(!is_loose)).collect();
                folders.entry(top).or_default().push(file);
            }
        }
        for (top, files) in folders {
            places.push(Place::of(top, files)?);
        }
        let items = places.iter().flat_map(Place::items).map(|it| (it.key.clone(), it)).collect();
        Ok(Self { places, items })
    }

    /// Fails for a single file that is neither a scene nor a program.
    pub fn admit(&self, api: Option<&Api>) -> Result<(), Failure> {
        for item in self.items(|it| it.project.is_named(&it.path) && !it.is_scene()) {
            match item.program(api) {
                // A review tells of a compile that failed.
                Err(error) if !matches!(error.cause, Error::NoProgram) => return Err(error.into()),
                _ => {}
            }
        }
        Ok(())
    }

    pub fn item(&self, key: &str) -> Result<&Item, Failure> {
        self.items.get(key).ok_or_else(|| Failure::plain(format!("{key}: no such file is open")))
    }

    /// In the order of their paths.
    pub fn items(&self, is_wanted: impl Fn(&Item) -> bool) -> Vec<&Item> {
        let mut items = Vec::from_iter(self.items.values().filter(|it| is_wanted(it)));
        items.sort_by_key(|it| Path::new(&it.key));
        items
    }
}

impl Place {
    fn folder(project: Project, inside: PathBuf) -> Self {
        Self { project: Arc::new(project), inside, is_folder: true }
    }

    /// Several loose files are a folder, in which those of no known kind count as named.
    fn of(top: PathBuf, files: Vec<Picked>) -> Result<Self, FileError> {
        let loose =
            Vec::from_iter(files.iter().filter(|it| it.path.parent() == Some(Path::new(""))));
        let (inside, is_folder) = match loose[..] {
            [only] => (only.path.clone(), false),
            _ => (top, true),
        };
        let unknown = loose.iter().filter(|it| is_folder && Role::of(&it.path) == Role::Other);
        let named = Vec::from_iter(unknown.map(|it| it.path.clone()).chain([inside.clone()]));
        let mut files = Unpacked::new(Folder::from_iter(files));
        if is_folder {
            files.search(&inside)?;
        }
        let project = Project::new("", files).only(named.into_iter().map(|it| (it.clone(), it)));
        Ok(Self { project: Arc::new(project), inside, is_folder })
    }

    fn items(&self) -> impl Iterator<Item = Item> {
        let project = &self.project;
        let bears_on_udon = |path: &PathBuf| {
            project.is_named(path) || !matches!(Role::of(path), Role::Meta | Role::Other)
        };
        project.list(&self.inside).into_iter().flatten().filter(bears_on_udon).map(|path| Item {
            key: shown(&project.name_of(&path)),
            project: project.clone(),
            path,
        })
    }
}

impl Item {
    pub fn is_scene(&self) -> bool {
        self.project.is_scene(&self.path)
    }

    pub fn may_be_program(&self) -> bool {
        let is_named = self.project.is_named(&self.path);
        (is_named || matches!(Role::of(&self.path), Role::Program(_))) && !self.is_scene()
    }

    /// Whether an error only says that a file which was met on the way has no program.
    pub fn is_passed_over(&self, error: &FileError) -> bool {
        !self.project.is_named(&self.path)
            && matches!(error.cause, Error::NotAProgram | Error::NoProgram | Error::NoCompiledAsset)
    }

    pub fn program(&self, api: Option<&Api>) -> Result<(Program, Vec<Note>), FileError> {
        let input = self.project.input(&self.path)?;
        let notes = input.notes().to_vec();
        let mut program = input.into_program(api).map_err(self.project.blame(&self.path))?;
        self.project.inform(&self.path, &mut program);
        Ok((program, notes))
    }

    /// The name of the file that its author knows it by.
    pub fn stem(&self) -> String {
        let file = self.project.source_of(&self.path).unwrap_or(&self.path);
        file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub fn class(&self, api: Option<&Api>) -> Result<(Decompiled, Vec<Note>), FileError> {
        let (mut program, notes) = self.program(api)?;
        program.set_name(self.stem());
        self.project.introduce(&self.path, &mut program);
        Ok((udonasm::decompile(&program, api).map_err(self.project.blame(&self.path))?, notes))
    }
}
