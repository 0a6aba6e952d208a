//! A program that is searched, and how it stands to the class or the script that a log names.

use std::cell::OnceCell;
use std::path::Path;

use crate::base::printable::shown;
use crate::catalog::Api;
use crate::inspect::{self, Crash};
use crate::program::Program;
use crate::project::{FileError, Project};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kinship {
    Named,
    /// The log names neither.
    Unknown,
    /// It is another class, but the scripts aren't there to tell whether that uses the log's.
    Doubtful,
    Other,
}

pub struct Suspect<'a> {
    pub program: Program,
    project: &'a Project,
    path: &'a Path,
    /// Those that it is compiled from, as they are shown.
    scripts: OnceCell<Vec<String>>,
}

impl<'a> Suspect<'a> {
    pub fn read(
        project: &'a Project,
        path: &'a Path,
        api: Option<&Api>,
    ) -> Result<Self, FileError> {
        let mut program = project.input(path)?.into_program(api).map_err(project.blame(path))?;
        project.inform(path, &mut program);
        Ok(Self { program, project, path, scripts: OnceCell::new() })
    }

    pub fn title(&self) -> String {
        self.project.title(self.path, &self.program)
    }

    /// `found` is the file of the log's script, as it is shown.
    pub fn kinship(&self, crash: &Crash, found: Option<&String>) -> Kinship {
        let class = self.program.class_name();
        let script = match (crash.class(), crash.script()) {
            (Some(dumped), _) if Some(dumped) == class.as_deref() => return Kinship::Named,
            (Some(_), _) => return Kinship::Other,
            (None, None) => return Kinship::Unknown,
            (None, Some(script)) => script,
        };
        let scripts = self.scripts.get_or_init(|| {
            let family = self.project.family(self.path, &self.program);
            family.scripts.iter().map(|it| shown(&self.project.name_of(it))).collect()
        });
        match found.filter(|_| !scripts.is_empty()) {
            Some(found) if scripts.contains(found) => Kinship::Named,
            Some(_) => Kinship::Other,
            None if script.is_of(&self.title()) => Kinship::Named,
            None if inspect::derives_from(&self.program, script) => Kinship::Named,
            None if class.is_some() => Kinship::Doubtful,
            None => Kinship::Other,
        }
    }
}
