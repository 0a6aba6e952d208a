//! A scenario together with the programs and the scene that it names.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::listing::Listing;
use crate::catalog::Api;
use crate::container::Error;
use crate::inspect::Stage;
use crate::project::{FileError, Project};
use crate::world::{Scenario, ScenarioError, Suite};

const UNKNOWN_CONSTANTS: &str = "the constants are unknown, since this source's compiled asset is \
                                 missing; Unity makes it when it compiles";

/// A scenario whose files have been read. Threads can share it, and each prepare a [`Suite`] of their own.
///
/// ```
/// use udonasm::project::{Memory, Project};
///
/// let project = Project::new("World", Memory::from_iter([
///     ("bell.uasm", ".data_start rings: %SystemInt32, 2 .data_end"),
///     ("bell.udontest.yaml", "behaviours: { bell: bell.uasm }\ntests: { a: [expect: { bell.rings: 2 }] }"),
/// ]));
/// let scenario = project.scenario("bell.udontest.yaml".as_ref(), None)?;
/// assert!(scenario.prepare(None)?.tests().all(|(_, run)| run().failure.is_none()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct LoadedScenario {
    scenario: Scenario,
    stage: Option<Stage>,
    /// By their paths, as the scenario has them.
    listings: IndexMap<String, Listing>,
}

/// Why a scenario couldn't be loaded.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The scenario itself is wrong.
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    /// A file can't be read.
    #[error("line {line}: {cause}")]
    File {
        /// The line that names it.
        line: usize,
        /// The behaviour whose program it is, or else its path.
        name: String,
        /// What is wrong with it.
        cause: FileError,
    },
}

impl Project {
    /// Reads a scenario whose programs and scene are in this project too.
    pub fn scenario(&self, path: &Path, api: Option<&Api>) -> Result<LoadedScenario, LoadError> {
        let scenario = Scenario::read(&self.read(path).map_err(|it| ScenarioError::new(1, it))?)?;
        LoadedScenario::new(scenario, api, |file| Ok((self, self.beside(path, file))))
    }
}

impl LoadedScenario {
    /// `locate` takes a path from the scenario's folder, and gives the file's project and its path in that.
    pub fn new<P: Deref<Target = Project>>(
        scenario: Scenario,
        api: Option<&Api>,
        locate: impl Fn(&Path) -> Result<(P, PathBuf), FileError>,
    ) -> Result<Self, LoadError> {
        let locate = |path: &str| {
            let (project, path) = locate(path.replace('\\', "/").as_ref())?;
            // A pipe or a device may never end, or never open.
            let absent = std::io::Error::other("there is no such file, or it is not a plain one");
            match project.has(&path) {
                true => Ok((project, path)),
                false => Err(project.blame(&path)(Error::Read(absent))),
            }
        };
        let blame = |name: &str, line| {
            let name = name.to_owned();
            move |cause| LoadError::File { line, name, cause }
        };
        let stage = scenario.scene().map(|(path, line)| {
            locate(path).and_then(|(project, path)| project.stage(&path)).map_err(blame(path, line))
        });
        let (stage, mut listings) = (stage.transpose()?, IndexMap::new());
        for (name, path, line) in scenario.programs() {
            if !listings.contains_key(path) {
                let listing =
                    locate(path).and_then(|(project, path)| listing(&project, &path, api));
                listings.insert(path.to_owned(), listing.map_err(blame(name, line))?);
            }
        }
        Ok(Self { scenario, stage, listings })
    }

    /// Checks every name and value, without running any code.
    pub fn prepare<'a>(&'a self, api: Option<&'a Api>) -> Result<Suite<'a>, ScenarioError> {
        let programs = self.scenario.programs().map(|(_, path, _)| self.listings[path].program());
        self.scenario.prepare(programs, self.stage.as_ref(), api)
    }

    /// What is missing from the scene.
    pub fn warnings(&self) -> &[String] {
        self.stage.as_ref().map_or(&[], Stage::warnings)
    }

    /// A program by its position in the suite's setup, where the scene's come first.
    pub(crate) fn listing(&self, position: usize) -> Option<Cow<'_, Listing>> {
        let in_scene = self.stage.as_ref().map_or(&[][..], |stage| &stage.programs);
        match in_scene.get(position) {
            Some(program) => Some(Cow::Owned(Listing::from((**program).clone()))),
            None => Some(Cow::Borrowed(self.listings.get_index(position - in_scene.len())?.1)),
        }
    }
}

fn listing(project: &Project, path: &Path, api: Option<&Api>) -> Result<Listing, FileError> {
    let input = project.own(path)?.followed()?.into_input()?;
    let listing = match input.caveat() {
        Some(_) => Err(Error::OtherKind(UNKNOWN_CONSTANTS)),
        None => Listing::new(input, api),
    };
    Ok(listing.map_err(project.blame(path))?.informed(project, path))
}
