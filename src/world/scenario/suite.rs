//! Checks a scenario against its programs, and runs its tests.

use std::cell::RefCell;

use super::error::ScenarioError;
use super::file::{Name, Scenario, Step};
use super::steps::{Mismatch, perform};
use crate::catalog::Api;
use crate::inspect::Stage;
use crate::program::Program;
use crate::vm::Machine;
use crate::world::error::Error;
use crate::world::load::{Counts, Load};
use crate::world::setup::Setup;
use crate::world::state::World;

/// A scenario whose names and values all suit its programs.
pub struct Suite<'a> {
    scenario: &'a Scenario,
    setup: Setup<'a>,
    /// Each test gets a copy.
    started: RefCell<Option<World<'a>>>,
}

/// How one test went.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` if it passed.
    pub failure: Option<Failure>,
    /// What [`World::counts`] gives.
    pub profile: Vec<Counts>,
    /// After [`Setup::profile`], what [`World::load`] gives at its end.
    pub load: Load,
}

/// The step at which a test ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// The step's line, or the test's own if the world didn't get past its start.
    pub line: usize,
    /// What went wrong.
    pub reason: Reason,
    /// What [`World::notes`] gives.
    pub notes: Vec<String>,
    /// For each player who has any, the lines that no `logs` step has taken.
    pub logs: Vec<(String, Vec<String>)>,
}

/// Why a test failed.
#[derive(Debug)]
#[non_exhaustive]
pub enum Reason {
    /// Values or logs weren't as expected.
    Mismatches(Vec<Mismatch>),
    /// A fault, or a limit.
    Stopped(Error),
}

impl Scenario {
    /// Checks every name and value, without running any code.
    ///
    /// `programs` are in the order of [`Scenario::programs`], and `stage` is its [scene](Self::scene).
    pub fn prepare<'a>(
        &'a self,
        programs: impl IntoIterator<Item = &'a Program>,
        stage: Option<&'a Stage>,
        api: Option<&'a Api>,
    ) -> Result<Suite<'a>, ScenarioError> {
        let (mut setup, mut programs) = (Setup::new(api), programs.into_iter());
        if let Some(Name { line, .. }) = &self.scene {
            setup.scene(stage.ok_or_else(|| ScenarioError::new(*line, "the scene wasn't given"))?);
        }
        for Name { text, line } in &self.players {
            setup.player(text).map_err(ScenarioError::at(*line))?;
        }
        for behaviour in &self.behaviours {
            let Name { text, line } = &behaviour.name;
            let program = programs
                .next()
                .ok_or_else(|| ScenarioError::new(*line, "its program wasn't given"))?;
            if !setup.program_positions.contains_key(&(&raw const *program)) {
                Machine::new(program)
                    .map_err(Error::in_program(text))
                    .map_err(ScenarioError::at(behaviour.program.line))?;
            }
            setup.behaviour(text, program, behaviour.sync).map_err(ScenarioError::at(*line))?;
        }
        for (name, ty) in &self.objects {
            setup.object(&name.text, &ty.text).map_err(ScenarioError::at(ty.line))?;
        }
        let mut world = rehearsal(&setup)?;
        for Name { text, line } in &self.only {
            let unknown = || world.unknown_name(world.master_id(), "object", text);
            let found = world.client(world.master_id()).find(text);
            found.and_then(|it| it.ok_or_else(unknown)).map_err(ScenarioError::at(*line))?;
            setup.only(text);
        }
        for (Name { text, line }, value) in &self.settings {
            world.assign(world.master_id(), text, value).map_err(ScenarioError::at(*line))?;
        }
        for (subject, Name { text, line }, value) in &self.stubs {
            let subject = subject.as_ref().map(|it| it.text.as_str());
            let added = match subject {
                Some(subject) => setup.stub_for(subject, text, value.clone()),
                None => setup.stub(text, value.clone()),
            };
            let checked = added.and_then(|_| world.check_stub(subject, text, value));
            checked.or_else(unless_of_clone).map_err(ScenarioError::at(*line))?;
        }
        for (_, steps) in &self.tests {
            // Only a change of players carries over to the next test.
            if world.clients.len() > self.players.len().max(1)
                || world.server.present.len() < world.clients.len()
            {
                world = rehearsal(&setup)?;
            }
            for step in steps {
                if let Err((line, error)) = perform(&mut world, step) {
                    unless_of_clone(error).map_err(ScenarioError::at(line))?;
                }
            }
        }
        setup.settings =
            self.settings.iter().map(|(path, value)| (path.text.clone(), value.clone())).collect();
        (setup.is_lenient, setup.is_fragment) = (self.is_lenient, self.is_fragment);
        Ok(Suite { scenario: self, setup, started: RefCell::default() })
    }
}

/// Only a run makes clones, so their names can't be checked before.
fn unless_of_clone(error: Error) -> Result<(), Error> {
    match error {
        Error::Unknown { name, .. } if name.contains("(Clone)") => Ok(()),
        error => Err(error),
    }
}

/// A world in which no code runs, so that a step fails only if it is wrong.
fn rehearsal<'a>(setup: &Setup<'a>) -> Result<World<'a>, ScenarioError> {
    let mut world = World::unfurnished(setup).map_err(ScenarioError::at(1))?;
    world.runs_code = false;
    Ok(world)
}

impl<'a> Suite<'a> {
    /// What each test starts from, for [`Setup::profile`] and the like.
    pub fn setup(&mut self) -> &mut Setup<'a> {
        self.started.take();
        &mut self.setup
    }

    pub(crate) fn into_setup(self) -> Setup<'a> {
        self.setup
    }

    /// The name of each test, with a function that runs it in a fresh world.
    pub fn tests(&self) -> impl ExactSizeIterator<Item = (&str, impl Fn() -> Outcome)> {
        self.scenario
            .tests
            .iter()
            .map(|(name, steps)| (name.text.as_str(), || self.run(name.line, steps)))
    }

    /// A world at the start of a test, and what went wrong on the way there.
    fn start(&self) -> Result<(World<'a>, Option<Error>), Error> {
        if let Some(started) = &mut *self.started.borrow_mut() {
            return Ok((started.copy()?, None));
        }
        let mut world = World::unfurnished(&self.setup)?;
        let set_lag =
            |world: &mut World| self.scenario.lag.map_or(Ok(()), |lag| world.set_lag(lag));
        let failure = world.start().and_then(|()| set_lag(&mut world)).err();
        if failure.is_none() && world.record.halts.is_empty() && self.scenario.tests.len() > 1 {
            self.started.replace(Some(world.copy()?));
        }
        Ok((world, failure))
    }

    fn run(&self, line: usize, steps: &[Step]) -> Outcome {
        let failure = |line, reason| Failure { line, reason, notes: Vec::new(), logs: Vec::new() };
        let stopped = |error| failure(line, Reason::Stopped(error));
        let (mut world, at_start) = match self.start() {
            Ok((world, at_start)) => (world, at_start.map(stopped)),
            Err(error) => return Outcome { failure: Some(stopped(error)), ..Outcome::default() },
        };
        let mut failure = at_start.or_else(|| {
            steps.iter().find_map(|step| match perform(&mut world, step) {
                Ok(mismatches) if mismatches.is_empty() => None,
                Ok(mismatches) => Some(failure(step.line, Reason::Mismatches(mismatches))),
                Err((_, error)) => Some(failure(step.line, Reason::Stopped(error))),
            })
        });
        if let Some(failure) = &mut failure {
            failure.notes = world.notes().map(str::to_owned).collect();
            for player in world.players().map(str::to_owned).collect::<Vec<_>>() {
                let lines = world.take_logs(&player).ok().filter(|lines| !lines.is_empty());
                failure.logs.extend(lines.map(|lines| (player, lines)));
            }
        }
        let load = if self.setup.is_profiled { world.load() } else { Load::default() };
        Outcome { failure, profile: world.counts(), load }
    }
}
