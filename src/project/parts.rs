//! Which files make up a program: a script, its source asset, and its compiled asset.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use super::files::FileError;
use super::guids::Among;
use super::names::{Role, guid_in_name, is_users_script, may_be_program, usual_place};
use super::script::Script;
use super::set::Project;
use crate::container::asset::scan;
use crate::container::{Error, FileKind, Format};
use crate::program::Program;

/// The files of one program. Each is `None` where the project doesn't have it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Parts {
    /// The asset that Unity compiles, and that an UdonBehaviour points at.
    pub source: Option<PathBuf>,
    /// The file that holds the program: a compiled asset, or else a blob or a text that stands alone.
    pub program: Option<PathBuf>,
    /// The UdonSharp script.
    pub script: Option<PathBuf>,
}

impl Parts {
    /// Those that the project has, in the order of the fields.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        [&self.source, &self.program, &self.script].into_iter().flatten().map(PathBuf::as_path)
    }
}

impl Project {
    /// Every program of the project's places, once. One that can't be read may be among them.
    pub fn programs(&self) -> Vec<Parts> {
        let paths = self.places().flat_map(|place| match self.has(place) {
            true => vec![place.to_owned()],
            false => self.list(place).into_iter().flatten().collect(),
        });
        let programs = paths.filter(|path| Role::of(path) != Role::Script || self.is_named(path));
        Vec::from_iter(programs.filter_map(|path| self.parts(&path)).collect::<BTreeSet<_>>())
    }

    /// The program that a file is a part of, if any.
    pub fn parts(&self, path: &Path) -> Option<Parts> {
        let alone = || Parts { program: Some(path.to_owned()), ..Parts::default() };
        match Role::of(path) {
            Role::Script => self.parts_of_source(self.source_of_script(path)?.as_ref()),
            Role::Program(Format::Asset) => match self.files.head(path) {
                Err(Error::NotAProgram) => None,
                Ok(head) if matches!(FileKind::of(&head), FileKind::Source { .. }) => {
                    Some(self.parts_of_source(path).unwrap_or_else(alone))
                }
                Ok(head) if !may_be_program(path, &head) => None,
                _ => {
                    let whole = self.source_of(path).and_then(|it| self.parts_of_source(it));
                    let is_its_own = |whole: &Parts| whole.program.as_deref() == Some(path);
                    Some(whole.filter(is_its_own).unwrap_or_else(alone))
                }
            },
            Role::Program(_) => Some(alone()),
            _ => None,
        }
    }

    /// The source that a compiled asset is named after. The project may have only its `.meta` file.
    pub fn source_of(&self, compiled: &Path) -> Option<&Path> {
        self.guids.find(&*self.files, guid_in_name(compiled)?, compiled, Among::Assets)
    }

    /// What to call the program of a file: its class, or else the name of its source or of the file.
    pub(crate) fn title(&self, path: &Path, program: &Program) -> String {
        program.class_name().unwrap_or_else(|| {
            let file = self.source_of(path).unwrap_or(path);
            file.file_stem().unwrap_or_default().to_string_lossy().into_owned()
        })
    }

    /// Whether a script of the user's is a behaviour that can run, and that no source compiles.
    pub(crate) fn is_sourceless_behaviour(&self, path: &Path) -> Result<bool, FileError> {
        Ok(is_users_script(path)
            && Script::new(self.read(path)?).is_concrete_behaviour()
            && self.source_of_script(path).is_none())
    }

    fn parts_of_source(&self, source: &Path) -> Option<Parts> {
        let bytes = self.read(source).ok()?;
        let FileKind::Source { compiled, .. } = FileKind::of(&bytes) else { return None };
        let script = scan::script(&String::from_utf8_lossy(&bytes)).and_then(|guid| {
            self.guessed(source.with_extension("cs"), guid)
                .or_else(|| self.find(guid, source, Among::Scripts).map(Path::to_owned))
        });
        Some(Parts {
            source: Some(source.into()),
            program: self.compiled(source, compiled),
            script,
        })
    }

    /// The compiled asset of a source that points at the guid `pointer`.
    pub(super) fn compiled(&self, source: &Path, pointer: Option<u128>) -> Option<PathBuf> {
        let usual = self.guid_of(source).map(|guid| usual_place(guid, source));
        let pointed_at = pointer.and_then(|guid| {
            (usual.clone().and_then(|usual| self.guessed(usual, guid)))
                .or_else(|| self.asset(guid, source).map(Path::to_owned))
        });
        // Its `.meta` file is often not kept, and Unity then finds it by its name.
        pointed_at.or(usual.filter(|usual| self.has(usual)))
    }

    /// A right guess saves reading every `.meta` file.
    fn guessed(&self, path: PathBuf, guid: u128) -> Option<PathBuf> {
        Some(path).filter(|path| self.guid_of(path) == Some(guid) && self.has(path))
    }

    fn source_of_script(&self, script: &Path) -> Option<PathBuf> {
        let script_of = |source: &Path| {
            let is_source =
                matches!(FileKind::of(&self.head(source).ok()?), FileKind::Source { .. });
            if is_source { self.parts_of_source(source)?.script } else { None }
        };
        let beside = script.with_extension("asset");
        if self.has(&beside) && script_of(&beside).as_deref() == Some(script) {
            return Some(beside);
        }
        let sources: &HashMap<_, _> = self.sources.get_or_init(|| {
            let assets = self.all_paths().iter().filter(|path| {
                Role::of(path) == Role::Program(Format::Asset) && guid_in_name(path).is_none()
            });
            assets.filter_map(|source| Some((script_of(source)?, source.clone()))).collect()
        });
        sources.get(script).cloned()
    }

    /// Fails if a folder has scripts or graphs, and no program. Packages often come so.
    pub fn refuse_only_sources(&self, folder: &Path) -> Result<(), FileError> {
        let (mut sources, mut scripts) = (0, 0);
        for path in self.list(folder).into_iter().flatten() {
            match Role::of(&path) {
                Role::Script => scripts += 1,
                Role::Program(_) => match self.files.head(&path).map(|head| FileKind::of(&head)) {
                    Ok(FileKind::Source { is_handwritten: false, .. }) => sources += 1,
                    Err(Error::NotAProgram) | Ok(FileKind::Other | FileKind::Empty) => {}
                    _ => return Ok(()),
                },
                _ => {}
            }
        }
        match sources + scripts {
            0 => Ok(()),
            _ => Err(self.blame(folder)(Error::OnlySources { sources, scripts })),
        }
    }
}
