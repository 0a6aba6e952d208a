//! What `check` finds in one file of a project.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::Report;
use crate::base::printable::shown;
use crate::catalog::Api;
use crate::container::Error;
use crate::facade::check::Checker;
use crate::project::input::Content;
use crate::project::{FileError, Project};

/// The findings in a text, a compiled program, a scene or a prefab.
#[derive(Debug)]
#[non_exhaustive]
pub struct FileFindings {
    /// The errors and the warnings.
    pub report: Report,
    /// What couldn't be checked, other than for a missing prefab.
    pub caveats: Vec<String>,
    /// The guids of the prefabs that have instances in it, but weren't found.
    pub missing_prefabs: Vec<String>,
    /// The file name to [render](Report::render) them with: for a compiled program, that of what
    /// its author wrote.
    pub name: String,
}

impl FileFindings {
    /// `None` for one of VRChat's own samples, unless it is named, or is all that was asked for.
    pub fn of(
        project: &Project,
        path: &Path,
        api: Option<&Api>,
        sdk_only: bool,
    ) -> Result<Option<Self>, FileError> {
        let is_sample = || project.is_unasked_sample(path);
        let name = |path: &Path| shown(&project.name_of(path));
        if project.is_scene(path) {
            if is_sample() {
                return Ok(None);
            }
            let scene = project.scene(path)?;
            let caveats = scene.caveats.iter().cloned().chain(scene.unchecked()).collect();
            let report = project.check_wiring(&scene, path, api);
            let missing_prefabs = scene.unchecked_prefabs();
            return Ok(Some(Self { report, caveats, missing_prefabs, name: name(path) }));
        }
        let mut input = match project.input(path) {
            Err(error) if matches!(error.cause, Error::NotAProgram) => return Err(error),
            _ if is_sample() => return Ok(None),
            input => input?,
        };
        if let Content::Compiled(program) = &mut input.content {
            project.inform(path, program);
        }
        let (is_text, caveats) =
            (input.text().is_some(), input.caveat().iter().map(ToString::to_string).collect());
        let checker = Checker::new().api(api).sdk(sdk_only);
        let checked = checker.titled(input, &|program| project.title(path, program));
        let report = checked.map_err(project.blame(path))?.report;
        let written =
            || -> Option<PathBuf> { project.parts(path).and_then(|it| it.script.or(it.source)) };
        let name = match report.class() {
            Some(_) => name(written().as_deref().unwrap_or(path)),
            None if is_text => name(path),
            None => name(path) + " (disassembled)",
        };
        Ok(Some(Self { report, caveats, missing_prefabs: Vec::new(), name }))
    }
}
