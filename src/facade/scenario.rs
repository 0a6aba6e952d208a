//! A scenario together with the programs and the scene that it names.

use std::borrow::Cow;
use std::ops::Deref;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;

use super::listing::Listing;
use crate::catalog::Api;
use crate::container::Error;
use crate::inspect::Stage;
use crate::project::names::has_extension;
use crate::project::{FileError, Project, Role};
use crate::world::{self, Bug, Exploration, Progress, Scenario, ScenarioError, Search, Suite};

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

    /// What there is to [explore](LoadedScenario::explore) in a scene, a prefab, a scenario or a
    /// program. A program gets an object in each of its empty fields.
    pub fn setup(&self, path: &Path, api: Option<&Api>) -> Result<LoadedScenario, LoadError> {
        let file = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let blame = |cause| LoadError::File { line: 1, name: file.clone(), cause };
        if Role::of(path) == Role::Scenario {
            let scenario = Scenario::read_setup(&self.read(path).map_err(blame)?)?;
            return LoadedScenario::new(scenario, api, |file| Ok((self, self.beside(path, file))));
        } else if self.is_scene(path) {
            let scenario = Scenario::of_scene(&file, has_extension(path, "prefab"));
            let stage = Some(self.stage(path).map_err(blame)?);
            return Ok(LoadedScenario { scenario, stage, listings: IndexMap::new() });
        }
        let listing = listing(self, path, api).map_err(blame)?;
        let mut program = listing.program().clone();
        self.introduce(path, &mut program);
        let scenario = Scenario::of_program(&file, &self.title(path, &program), &program);
        Ok(LoadedScenario { scenario, stage: None, listings: [(file, listing)].into() })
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

    /// Plays the set-up many times on a lagging network, on all cores. Its tests have no part in that.
    ///
    /// ```
    /// use udonasm::project::{Memory, Project};
    /// use udonasm::world::Search;
    ///
    /// let project = Project::new("World", Memory::from_iter([
    ///     ("toggle.uasm", include_str!("../../examples/toggle.uasm")),
    /// ]));
    /// let setup = project.setup("toggle.uasm".as_ref(), None)?;
    /// let exploration = setup.explore(None, Search { seed: 1, runs: Some(20) }, &mut |_| {})?;
    /// assert!(exploration.bugs.is_empty());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn explore(
        &self,
        api: Option<&Api>,
        search: Search,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Exploration, ScenarioError> {
        let setup = || self.prepare(api).map(Suite::into_setup);
        world::explore(&|| setup().ok(), setup()?, self.scenario.lag(), search, progress)
            .map_err(|error| ScenarioError::new(1, error))
    }

    /// A scenario that fails until a bug is mended. `relocate` takes each path from the folder of the
    /// file that was explored, and gives it from the new file's.
    pub fn scenario_of(&self, bug: &Bug, relocate: &dyn Fn(&str) -> String) -> String {
        bug.scenario(&self.scenario, relocate)
    }

    /// What to call a program: its class, or else its source or its file.
    pub(crate) fn title(&self, position: usize) -> Option<String> {
        let in_scene = self.stage.as_ref().map_or(&[][..], |stage| &stage.titles);
        in_scene.get(position).cloned().or_else(|| {
            let (path, listing) = self.listings.get_index(position - in_scene.len())?;
            listing
                .program()
                .class_name()
                .or_else(|| Some(path.rsplit(['/', '\\']).next()?.to_owned()))
        })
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
