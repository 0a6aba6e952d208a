//! One file of a project, and the program that it stands for.

use std::path::{Path, PathBuf};

use super::files::{FileError, included};
use super::input::{Content, Input};
use super::names::{Role, has_extension, may_be_program};
use super::set::Project;
use crate::container::{Encoding, Error, FileKind, Format, HALTED, VM_ERROR};

const IS_SCENE: &str = "this is a scene or a prefab, not a program; `info`, `diff` and `check` \
                        read those, from a file";
const IS_LOG: &str = "this is a log, not a program; `udonasm explain LOG PATH...` reads it";
const IS_ARCHIVE: &str = "this is an archive; name one file in it, as in `x.zip/Assets/door.asset`";

/// The bytes that a file stands for: its own, or for a compiler's source its compiled asset's.
pub struct Stored<'a> {
    project: &'a Project,
    path: PathBuf,
    /// The content.
    pub bytes: Vec<u8>,
    /// Whether that is a compiled asset's, in the place of its source's.
    pub is_followed: bool,
}

impl Project {
    /// The program that a file stands for, with all that it includes. If a compiler's source lacks
    /// its compiled asset, its text stands in, with a [caveat](Input::caveat).
    pub fn input(&self, path: &Path) -> Result<Input, FileError> {
        self.stored(path)?.into_input()
    }

    /// A file that isn't [named](Self::is_named) is [`Error::NotAProgram`] if it is plainly none,
    /// or is the source of a compiled asset that is found too.
    pub fn stored(&self, path: &Path) -> Result<Stored<'_>, FileError> {
        let own = self.own(path)?;
        match FileKind::of(&own.bytes) {
            FileKind::Source { compiled, .. }
                if !self.is_named(path)
                    && self.compiled(path, compiled).is_some_and(|it| self.covers(&it)) =>
            {
                Err(own.blame(Error::NotAProgram))
            }
            _ => own.followed(),
        }
    }

    /// The file itself, whatever it points at.
    pub fn own(&self, path: &Path) -> Result<Stored<'_>, FileError> {
        let bytes = match Role::of(path) {
            Role::Archive => return Err(self.blame(path)(Error::OtherKind(IS_ARCHIVE))),
            Role::Program(Format::Asset) if !self.is_named(path) => match self.head(path)? {
                head if !may_be_program(path, &head) => {
                    return Err(self.blame(path)(Error::NotAProgram));
                }
                head if head.len() < FileKind::HEAD_SIZE => head,
                _ => self.read(path)?,
            },
            _ => self.read(path)?,
        };
        Ok(Stored { project: self, path: path.to_owned(), bytes, is_followed: false })
    }

    /// Whether a file is a scene or a prefab. One that is named may have any extension.
    pub fn is_scene(&self, path: &Path) -> bool {
        // A pipe can be read only once.
        let may_look = self.is_named(path) && self.has(path);
        Role::of(path) == Role::Scene
            || (may_look && self.head(path).is_ok_and(|it| FileKind::of(&it) == FileKind::Scene))
    }
}

impl Stored<'_> {
    /// The file that the bytes are from.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// The compiled asset, if this is a compiler's source and the project has it.
    pub(crate) fn followed(self) -> Result<Self, FileError> {
        let FileKind::Source { compiled, is_handwritten: false } = FileKind::of(&self.bytes) else {
            return Ok(self);
        };
        let Some(path) = self.project.compiled(&self.path, compiled) else { return Ok(self) };
        Ok(Self { bytes: self.project.read(&path)?, path, is_followed: true, ..self })
    }

    /// Says that an error is about the file that the bytes are from.
    pub fn blame(&self, cause: Error) -> FileError {
        self.project.blame(&self.path)(cause)
    }

    /// Recognises the bytes, and follows each `.include`.
    pub fn into_input(mut self) -> Result<Input, FileError> {
        self.recognise().map_err(|cause| self.blame(cause))
    }

    fn recognise(&mut self) -> Result<Input, Error> {
        let (kind, is_named) = (FileKind::of(&self.bytes), self.project.is_named(&self.path));
        if is_named && is_log(&self.path, &self.bytes) {
            return Err(Error::OtherKind(IS_LOG));
        }
        let mut input = match (Input::read_as(&self.path, std::mem::take(&mut self.bytes)), kind) {
            (Err(_), FileKind::Scene) if is_named => return Err(Error::OtherKind(IS_SCENE)),
            (Err(Error::NotAProgram), FileKind::Source { is_handwritten: false, .. }) => {
                return Err(Error::NoCompiledAsset);
            }
            (input, _) => input?,
        };
        if !is_named && input.is_fragment() {
            return Err(Error::NotAProgram);
        }
        if let Content::Text(text) = &mut input.content {
            let files = &*self.project.files;
            text.gather(&|name| included(files, &files.beside(&self.path, Path::new(name))));
        }
        Ok(input)
    }
}

/// Whether a file is a log of VRChat or Unity, by its name or by an Udon exception in it.
pub fn is_log(path: &Path, bytes: &[u8]) -> bool {
    if FileKind::of(bytes) != FileKind::Other {
        return false;
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if has_extension(path, "log") || name.starts_with("output_log") {
        return true;
    }
    let text = Encoding::of(bytes).decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes));
    text.contains(HALTED) || text.contains(VM_ERROR)
}
