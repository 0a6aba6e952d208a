//! Finds scenario files, and reads one with its programs.

use std::path::{Path, PathBuf};

use udonasm::project::{FileError, Role};
use udonasm::world::{Scenario, ScenarioError, Suite};
use udonasm::{Error, Listing};

use crate::cli::context::Context;
use crate::cli::failure::Failure;
use crate::cli::inputs::{Source, Sources};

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

pub struct Loaded<'a> {
    pub path: &'a Path,
    scenario: Scenario,
    /// Each behaviour's name and program.
    pub listings: Vec<(String, Listing)>,
}

impl<'a> Loaded<'a> {
    pub fn read(path: &'a Path, context: &Context) -> Result<Self, Failure> {
        let scenario = Scenario::read(&Source::named(path)?.bytes()?).map_err(wrong(path))?;
        let listing = |(name, program, line): (&str, &str, usize)| {
            let program = Path::new(".").join(path).with_file_name(program.replace('\\', "/"));
            let program = program.strip_prefix(".").unwrap_or(&program);
            read_program(program, context).map(|listing| (name.to_owned(), listing)).map_err(
                |failure| {
                    let message = match failure {
                        Failure::Input(FileError { cause: Error::Source(_), .. }) => {
                            context.console.fail(&failure);
                            format!("the program of `{name}` has errors")
                        }
                        other => other.to_string(),
                    };
                    Failure::Scenario { path: path.to_owned(), line, message }
                },
            )
        };
        let listings = scenario.programs().map(listing).collect::<Result<_, _>>()?;
        Ok(Self { path, scenario, listings })
    }

    pub fn prepare(&'a self, context: &'a Context) -> Result<Suite<'a>, Failure> {
        let programs = self.listings.iter().map(|(_, listing)| listing.program());
        self.scenario.prepare(programs, context.api()?).map_err(wrong(self.path))
    }
}

fn read_program(path: &Path, context: &Context) -> Result<Listing, Failure> {
    let source = Source::named(path)?;
    // A pipe or a device may never end.
    if path.exists() && !path.is_file() {
        return Err(Failure::refused(path, "is not a file"));
    }
    let input = source.read()?;
    source.refuse_unknown_constants(&input)?;
    context.listing(path, input)
}

fn wrong(path: &Path) -> impl Fn(ScenarioError) -> Failure {
    |ScenarioError { line, message, .. }| Failure::Scenario { path: path.to_owned(), line, message }
}
