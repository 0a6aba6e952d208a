//! Finds scenario files, and reads one with its programs.

use std::path::{Path, PathBuf};

use udonasm::project::{FileError, Role};
use udonasm::world::{Scenario, ScenarioError};
use udonasm::{Error, LoadError, LoadedScenario};

use crate::cli::context::Context;
use crate::cli::failure::Failure;
use crate::cli::inputs::{Source, Sources};
use crate::cli::places::Place;

/// A file itself, whatever its name, or the scenarios below a folder, which must have some.
pub fn find(path: &Path) -> Vec<Result<PathBuf, Failure>> {
    let Sources { files, failures, .. } =
        Sources::find(&[path.into()], |role| role == Role::Scenario);
    if files.is_empty() && failures.is_empty() {
        return vec![Err(Failure::refused(path, "holds no `*.udontest.yaml`"))];
    }
    let failures = failures.into_iter().map(|error| Err(error.into()));
    failures.chain(files.into_iter().map(|file| Ok(file.path))).collect()
}

/// Each file that a scenario names is read in its own Unity project, or its own archive.
pub fn load(
    path: &Path,
    read: fn(&[u8]) -> Result<Scenario, ScenarioError>,
    context: &Context,
) -> Result<LoadedScenario, Failure> {
    let scenario = read(&Source::named(path)?.bytes()?).map_err(wrong(path))?;
    let locate = |file: &Path| {
        let file = Path::new(".").join(path).with_file_name(file);
        let Place { project, inside, .. } = Place::open(file.strip_prefix(".").unwrap_or(&file))?;
        Ok((project, inside))
    };
    LoadedScenario::new(scenario, context.api()?, locate).map_err(|error| match error {
        LoadError::File {
            line,
            name,
            cause: cause @ FileError { cause: Error::Source(_), .. },
        } => {
            context.console.fail(&cause.into());
            let message = format!("the program of `{}` has errors", udonasm::printable(&name));
            Failure::Scenario { path: path.to_owned(), line, message }
        }
        LoadError::File { line, cause, .. } => Failure::Scenario {
            path: path.to_owned(),
            line,
            message: Failure::from(cause).to_string(),
        },
        LoadError::Scenario(error) => wrong(path)(error),
    })
}

pub fn wrong(path: &Path) -> impl Fn(ScenarioError) -> Failure {
    |ScenarioError { line, message, .. }| Failure::Scenario { path: path.to_owned(), line, message }
}
