//! What a scene names by guid: its prefabs, its programs and its other assets.

use std::cell::RefCell;
use std::path::Path;

use super::model::NO_VARIABLE_SYNC;
use crate::base::printable::counted;
use crate::container::Error;
use crate::container::scene::{Detail, Prefab, first_object};
use crate::program::Program;
use crate::project::names::{has_extension, project_path, usual_place};
use crate::project::{FileError, Project};

/// The project, as seen from one scene.
pub struct Around<'a> {
    project: &'a Project,
    scene: &'a Path,
    /// The prefabs to take for missing.
    pub hidden: &'a [String],
    pub detail: Detail,
    /// The programs that are there, and can't be read.
    failures: RefCell<Vec<FileError>>,
}

impl<'a> Around<'a> {
    pub fn new(project: &'a Project, scene: &'a Path, detail: Detail) -> Self {
        Self { project, scene, detail, hidden: &[], failures: RefCell::default() }
    }

    /// The path of an asset, as it should be shown.
    pub fn path(&self, guid: u128) -> Option<String> {
        self.project.file(guid, self.scene).map(project_path)
    }

    pub fn prefab(&self, guid: u128) -> Option<Prefab> {
        let is_hidden = self.hidden.contains(&format!("{guid:032x}"));
        let path = self.project.file(guid, self.scene).filter(|_| !is_hidden)?;
        let content = has_extension(path, "prefab").then(|| self.project.read(path));
        let content = content.transpose().map_err(|error| error.cause);
        Some(Prefab { path: project_path(path), content })
    }

    /// A behaviour's program and its path, given the guids of its source and its compiled asset.
    ///
    /// The source comes first, since the editor takes the compiled asset from it when it builds. A
    /// compiler's text comes last: it lacks the constants, but has the events and the types. So it
    /// is of no use where the program is to run.
    pub fn program(
        &self,
        source: Option<u128>,
        compiled: Option<u128>,
    ) -> Option<(String, Program)> {
        let with_guid = |guid: Option<u128>| self.project.file(guid?, self.scene);
        let usual = || Some(usual_place(source?, self.scene)).filter(|it| self.project.has(it));
        let from_source = |takes_text| self.load(with_guid(source)?, takes_text);
        (from_source(false))
            .or_else(|| self.load(with_guid(compiled)?, false))
            .or_else(|| self.load(&usual()?, false))
            .or_else(|| from_source(self.detail == Detail::Udon))
    }

    /// A failed compile, or a source whose compiled asset is missing, is no cause for a warning.
    fn load(&self, path: &Path, takes_text: bool) -> Option<(String, Program)> {
        let load = || {
            let stored = self.project.own(path)?.followed()?;
            let read = project_path(stored.path());
            let input = stored.into_input()?;
            if input.caveat().is_some() && !takes_text {
                return Ok(None);
            }
            let mut program = input.into_program(None).map_err(self.project.blame(path))?;
            self.project.inform(path, &mut program);
            Ok(Some((read, program)))
        };
        load().unwrap_or_else(|error: FileError| {
            if !matches!(
                error.cause,
                Error::NoCompiledAsset | Error::NoProgram | Error::NotAProgram
            ) {
                self.failures.borrow_mut().push(error);
            }
            None
        })
    }

    /// The sync method that an UdonSharp class demands, which a build gives each of its behaviours.
    pub fn forced_sync(&self, source: u128) -> Option<&'static str> {
        const KEY: &str = "behaviourSyncMode";
        let source = self.project.read(self.project.asset(source, self.scene)?).ok()?;
        match first_object(&source, &[KEY]).ok()?.get(KEY).text()? {
            "1" => Some("none"),
            "2" => Some(NO_VARIABLE_SYNC),
            "3" => Some("continuous"),
            "4" => Some("manual"),
            _ => None,
        }
    }

    pub fn warnings(&self, missing_prefabs: &[u128]) -> Vec<String> {
        let mut warnings: Vec<_> = self.failures.borrow().iter().map(ToString::to_string).collect();
        if let [first, others @ ..] = missing_prefabs {
            let others = match others.len() {
                0 => String::new(),
                count => format!(" and {}", counted(count, "other")),
            };
            warnings.push(format!(
                "the prefab {first:032x}{others} can't be found; of an instance, only the overrides are known"
            ));
        }
        warnings
    }
}
