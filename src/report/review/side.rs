//! One version of a program, read from all the parts that it has.

use std::path::Path;

use crate::base::printable::{printable, shown};
use crate::catalog::Api;
use crate::container::{Error, FileKind};
use crate::program::Program;
use crate::project::input::Input;
use crate::project::script::Script;
use crate::project::{FileError, Parts, Project};

pub struct Side<'a> {
    pub project: &'a Project,
    pub parts: &'a Parts,
    /// The content of the source asset.
    pub source: Option<Vec<u8>>,
    pub script: Option<Script>,
    /// What the compiled asset holds, or a text that stands alone.
    pub built: Option<Version>,
    /// Whether there is a compiled asset, and no program in it.
    pub is_empty: bool,
}

/// A program as one file has it.
pub struct Version {
    pub path: String,
    pub program: Program,
    /// What else its file holds.
    pub extras: Option<String>,
    /// Whether a person wrote this very text.
    pub is_own_text: bool,
}

impl Version {
    /// `None` for a file that holds no program, unless the user named it.
    pub fn read(
        project: &Project,
        path: &Path,
        api: Option<&Api>,
    ) -> Result<Option<Self>, FileError> {
        let input = match project.own(path).and_then(|stored| stored.into_input()) {
            Err(FileError { cause: Error::NotAProgram, .. }) if !project.is_named(path) => {
                return Ok(None);
            }
            Err(FileError { cause: Error::NoCompiledAsset, .. }) => return Ok(None),
            input => input?,
        };
        let name = shown(&project.name_of(path));
        let mut version = Self::of(input, name, api).map_err(project.blame(path))?;
        project.inform(path, &mut version.program);
        Ok(Some(version))
    }

    fn of(input: Input, path: String, api: Option<&Api>) -> Result<Self, Error> {
        let is_own_text = input.caveat().is_none() && input.text().is_some();
        let extras = input.extras().map(str::to_owned);
        Ok(Self { path, extras, is_own_text, program: input.into_program(api)? })
    }

    pub fn has_constants(&self) -> bool {
        !self.program.lacks_constants
    }

    pub fn class(&self) -> Option<String> {
        self.program.class_name().map(|class| printable(&class).into_owned())
    }
}

impl<'a> Side<'a> {
    /// `None` if the file turns out to be no program, nor a source.
    pub fn read(
        project: &'a Project,
        parts: &'a Parts,
        api: Option<&Api>,
    ) -> Result<Option<Self>, FileError> {
        let read = |path: &Option<_>| path.as_deref().map(|path| project.read(path)).transpose();
        let (built, is_empty) =
            match parts.program.as_ref().map(|it| Version::read(project, it, api)) {
                Some(Err(FileError { cause: Error::NoProgram, .. })) => (None, true),
                built => (built.transpose()?.flatten(), false),
            };
        let (source, script) = (read(&parts.source)?, read(&parts.script)?.map(Script::new));
        let is_there = built.is_some() || is_empty || source.is_some();
        Ok(is_there.then_some(Self { project, parts, source, script, built, is_empty }))
    }

    /// The program in the source's own text, if it has one.
    pub fn text(&self, api: Option<&Api>) -> Result<Option<Version>, FileError> {
        let Some(source) = &self.parts.source else { return Ok(None) };
        match Version::read(self.project, source, api) {
            Err(FileError { cause: Error::NotAProgram | Error::NoProgram, .. }) => Ok(None),
            version => version,
        }
    }

    /// Whether the source's text is the whole program.
    pub fn is_handwritten(&self) -> bool {
        let kind = self.source.as_deref().map(FileKind::of);
        matches!(kind, Some(FileKind::Source { is_handwritten: true, .. }))
    }

    /// What it was compiled from. The SDK compiles `.uasm` files too, which are no source assets.
    pub fn source_path(&self) -> Option<&Path> {
        let program = self.parts.program.as_ref().filter(|path| !self.project.is_named(path));
        self.parts.source.as_deref().or_else(|| self.project.source_of(program?))
    }

    /// The file that a person would open: the script, or else the source, or else the program.
    pub fn path(&self) -> String {
        let path = self.parts.script.as_deref().or(self.parts.paths().next());
        shown(&self.project.name_of(path.unwrap_or(Path::new(""))))
    }
}
