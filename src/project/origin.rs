//! Tells a program what its project knows of it.

use std::path::Path;

use super::set::Project;
use crate::program::{Origin, Program};

impl Project {
    /// Adds what the source asset and the script of the file at `path` say to its program, whose C#
    /// then speaks in their names. What is missing or can't be read is left out.
    pub fn inform(&self, path: &Path, program: &mut Program) {
        let parts = self.parts(path).unwrap_or_default();
        let source = parts.source.as_deref().or_else(|| self.source_of(path));
        program.origin = Origin {
            name: source.and_then(Path::file_stem).map(|it| it.to_string_lossy().into_owned()),
            methods: self.family(path, program).methods,
            ..std::mem::take(&mut program.origin)
        };
    }
}
