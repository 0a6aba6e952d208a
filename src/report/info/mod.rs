//! What some programs and scenes hold and can do, and which of them couldn't be read.

mod text;

use std::path::Path;

use serde::Serialize;

use super::page;
use crate::base::printable::shown;
use crate::catalog::Api;
use crate::container::Error;
use crate::inspect::{Audit, Behaviour};
use crate::project::names::project_path;
use crate::project::{FileError, Project, Role};

/// The facts about any number of files.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// The programs.
    pub programs: Vec<ProgramFacts>,
    /// The scenes and prefabs that have behaviours, or were named.
    pub scenes: Vec<SceneFacts>,
    /// What may hold or become a program, and wasn't seen.
    pub unread: Vec<Unread>,
    /// The packages that hold sources and no compiled program.
    pub only_sources: Vec<String>,
    /// The same, in words.
    #[serde(skip)]
    answers: Vec<String>,
}

/// One program.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ProgramFacts {
    /// Its file.
    pub path: String,
    /// Its class, or else the name of its source or its file.
    pub name: String,
    /// The path of its source, as Unity shows it.
    pub source: Option<String>,
    /// False for a compiler's text, in which the URLs and the names can't be seen.
    pub has_constants: bool,
    /// What it holds and can do.
    #[serde(flatten)]
    pub audit: Audit,
}

/// One scene or prefab.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SceneFacts {
    /// Its file.
    pub path: String,
    /// Its behaviours.
    pub behaviours: Vec<Behaviour>,
    /// The guids of the prefabs that it has instances of, and that weren't found.
    pub missing_prefabs: Vec<String>,
}

/// A file whose program wasn't seen.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Unread {
    /// The file.
    pub path: String,
    /// Why not.
    pub reason: String,
}

/// What one file turned out to be.
#[derive(Debug, Default)]
pub struct Found {
    facts: Facts,
    /// What there is to say about it besides.
    pub warnings: Vec<String>,
}

impl Found {
    /// Reads a program, a scene, or a script that may have no program. Several can be read at once.
    pub fn at(project: &Project, path: &Path, api: Option<&Api>) -> Result<Self, FileError> {
        let (mut found, name) = (Self::default(), shown(&project.name_of(path)));
        if project.is_scene(path) {
            let scene = project.scene(path)?;
            let (behaviours, missing_prefabs) = (scene.behaviours, scene.missing_prefabs);
            if project.is_named(path) || !behaviours.is_empty() {
                found.facts.scenes.push(SceneFacts { path: name, behaviours, missing_prefabs });
                found.warnings = scene.warnings;
            }
            return Ok(found);
        }
        if !project.is_named(path)
            && let Some(reason) = unbuilt(project, path)?
        {
            found.facts.unread.push(Unread { path: name, reason: reason.to_owned() });
            return Ok(found);
        }
        let input = project.input(path).map_err(|error| {
            // People know a program by its script.
            let is_unbuilt = matches!(error.cause, Error::NoProgram | Error::NoCompiledAsset);
            let script =
                (is_unbuilt && !project.is_named(path)).then(|| project.parts(path)?.script);
            FileError {
                path: script.flatten().map_or(error.path, |it| project.name_of(&it)),
                ..error
            }
        })?;
        let caveat = input.caveat();
        let mut program = input.into_program(api).map_err(project.blame(path))?;
        project.inform(path, &mut program);
        found.warnings.extend(caveat.map(|caveat| caveat.to_string()));
        found.facts.programs.push(ProgramFacts {
            path: name,
            name: project.title(path, &program),
            source: project.source_of(path).map(project_path),
            has_constants: caveat.is_none(),
            audit: Audit::of(&program, api),
        });
        Ok(found)
    }
}

/// Why what a script or an archive holds isn't seen. `None` for any other file.
fn unbuilt(project: &Project, path: &Path) -> Result<Option<&'static str>, FileError> {
    match Role::of(path) {
        Role::Archive => Ok(Some("an archive is only read when it is named")),
        Role::Script if project.is_sourceless_behaviour(path)? => {
            Ok(Some("this script has no program source"))
        }
        Role::Script => Err(project.blame(path)(Error::NotAProgram)),
        _ => Ok(None),
    }
}

impl Facts {
    /// Takes in one file.
    pub fn add(&mut self, Found { mut facts, .. }: Found) {
        self.programs.append(&mut facts.programs);
        self.scenes.append(&mut facts.scenes);
        self.unread.append(&mut facts.unread);
    }

    /// Takes in a file that gave no facts.
    pub fn add_error(&mut self, error: &FileError) {
        let path = shown(&error.path);
        match &error.cause {
            Error::NotAProgram => {}
            Error::OnlySources { .. } => {
                self.only_sources.push(path);
                self.answers.push(error.to_string());
            }
            Error::Source(_) => {
                self.unread.push(Unread { path, reason: "its text has errors".into() })
            }
            cause => self.unread.push(Unread { path, reason: cause.to_string() }),
        }
    }

    /// Whether there is nothing to say.
    pub fn is_empty(&self) -> bool {
        self.programs.len() + self.scenes.len() + self.unread.len() + self.answers.len() == 0
    }

    /// For people. Without `has_details`, several programs are a table.
    pub fn text(&self, has_details: bool) -> String {
        text::render(self, has_details)
    }

    /// The lines of [`Facts::text`] about one behaviour of a scene.
    pub fn of_behaviour(behaviour: &Behaviour) -> String {
        let mut page = page::Page::default();
        text::behaviour(&mut page, behaviour);
        page.0
    }

    /// For scripts.
    pub fn json(&self) -> String {
        page::json(self)
    }
}
