//! The machine: one behaviour, and the ways to drive it.

mod bundle;
mod error;
mod execute;
mod hosted;
mod inspect;
mod linker;
mod report;
mod state;

use std::io;
use std::rc::Rc;

pub use error::Error;
pub use hosted::Memory;
pub use linker::{Host, is_built_in};
pub use report::{Fault, Operand, Step};
pub use state::{Machine, Request};

use self::linker::Linker;
use super::behaviour::Behaviour;
use super::call::{Externs, Level};
use super::runtime::{Loader, Type, Value};
use crate::base::diagnostic::did_you_mean;
use crate::base::limits::Limit;
use crate::catalog::Api;
use crate::program::{HeapIndex, Program};

/// The events that Udon runs before any other, in their order.
pub const START_EVENTS: [&str; 2] = ["_onEnable", "_start"];

impl<'a> Machine<'a> {
    /// How many instructions a machine runs unless [`Machine::set_max_steps`] says otherwise.
    pub const DEFAULT_MAX_STEPS: u64 = 100_000_000;

    /// Loads the program's heap. Fails if that is over a limit, or if VRChat would refuse the program.
    pub fn new(program: &'a Program) -> Result<Self, Error> {
        if let Some(refusal) = crate::catalog::refusals(program).next() {
            return Err(Error::Unloadable(
                crate::base::printable::printable(&refusal.to_string()).into_owned(),
            ));
        }
        let mut loader = Loader::default();
        let heap = loader.heap(program).map_err(Error::Load)?;
        Ok(Self {
            program,
            symbols: program.symbols_by_slot(),
            bundles: bundle::bundles(program),
            behaviour: Behaviour::new(program, heap),
            stack: Vec::new(),
            waiting_events: Vec::new(),
            first_fault: None,
            request: None,
            tally: None,
            loader,
            linker: Linker::default(),
            logger: Box::new(|_, _| Ok(())),
            tracer: None,
            has_started: false,
            steps: 0,
            max_steps: Self::DEFAULT_MAX_STEPS,
            work_left: Limit::EXTERN_WORK.maximum() as u64,
        })
    }

    /// Adds a source of externs. It is asked before those added earlier and the built-in ones.
    pub fn add_externs(&mut self, externs: impl Externs + 'a) {
        self.linker.add(Box::new(externs));
    }

    /// Lets the API list say which stubs take an instance, and name enum members in literals.
    pub fn set_api(&mut self, api: Option<&'a Api>) {
        self.linker.api = api;
    }

    pub(crate) fn set_host(&mut self, host: Rc<dyn Host + 'a>) {
        self.linker.host = Some(host);
    }

    pub(crate) fn api(&self) -> Option<&'a Api> {
        self.linker.api
    }

    /// Sends log messages to `logger`. Without one they are dropped. Its error stops the run.
    pub fn on_log(&mut self, logger: impl FnMut(Level, &str) -> io::Result<()> + 'a) {
        self.logger = Box::new(logger);
    }

    /// Shows each instruction to `tracer` once it has run. Its error stops the run.
    pub fn on_step(&mut self, tracer: impl FnMut(&Step) -> io::Result<()> + 'a) {
        self.tracer = Some(Box::new(tracer));
    }

    /// Lets the machine run `steps` instructions more, over all events to come. Above the default,
    /// the limit on the work that externs do grows in proportion.
    pub fn set_max_steps(&mut self, steps: u64) {
        self.max_steps = self.steps.saturating_add(steps);
        let multiple = steps.div_ceil(Self::DEFAULT_MAX_STEPS).max(1);
        self.work_left = multiple.saturating_mul(Limit::EXTERN_WORK.maximum() as u64);
    }

    /// How many instructions have run.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The value of a variable.
    pub fn get(&self, variable: &str) -> Result<&Value, Error> {
        self.behaviour.heap.get(self.variable(variable)?).map_err(Error::Load)
    }

    /// Stores a value of any type in a variable, as COPY would. No change event runs.
    pub fn set(&mut self, variable: &str, value: impl Into<Value>) -> Result<(), Error> {
        self.behaviour.heap.set(self.variable(variable)?, value.into()).map_err(Error::Load)
    }

    /// The type with which a variable is declared.
    pub(crate) fn declared_type(&mut self, variable: &str) -> Result<Type, Error> {
        let index = self.variable(variable)?;
        match self.program.variables.find(variable).and_then(|symbol| symbol.ty.as_ref()) {
            Some(declared) => self.loader.type_named(declared),
            None => self.behaviour.heap.type_at(index),
        }
        .map_err(Error::Load)
    }

    /// The same where a variable may well be missing.
    pub(crate) fn type_of_variable(&mut self, variable: &str) -> Option<Type> {
        self.behaviour.variables.get(variable)?;
        self.declared_type(variable).ok()
    }

    /// Makes an extern do nothing but give `result`.
    pub(crate) fn stub_with(&mut self, signature: &str, result: Option<Value>) {
        self.linker.stub(signature, result);
    }

    /// Fails unless `name` is an exported entry point, which is what Udon can run.
    pub fn check_event(&self, name: &str) -> Result<(), Error> {
        if self.behaviour.event(name).is_some() {
            return Ok(());
        }
        let (name, exports) = (name.to_owned(), &self.program.entry_points.exports);
        Err(match self.behaviour.entry_points.contains_key(&name) {
            true => Error::UnexportedEvent(name),
            false => Error::UnknownEvent { help: did_you_mean(&name, exports), name },
        })
    }

    /// Runs `_onEnable` and `_start` where they are exported, unless that has been done.
    pub fn start(&mut self) -> Result<(), Error> {
        match std::mem::replace(&mut self.has_started, true) {
            true => Ok(()),
            false => START_EVENTS.iter().try_for_each(|name| self.run_if_exported(name)),
        }
    }

    /// Runs an exported event until it halts, after [`Machine::start`] if that is still due.
    ///
    /// After a fault in a nested event, its senders run to their end and start no other. Then the
    /// stack is emptied. VRChat ignores all later events, but a machine runs those that it is given.
    pub fn run_event(&mut self, name: &str) -> Result<(), Error> {
        self.check_event(name)?;
        self.start()?;
        self.run_if_exported(name)
    }

    fn run_if_exported(&mut self, name: &str) -> Result<(), Error> {
        Ok(self.behaviour.runs_of(name).try_for_each(|entry| self.run_from(entry))?)
    }

    fn variable(&self, name: &str) -> Result<HeapIndex, Error> {
        self.behaviour.variables.get(name).copied().ok_or_else(|| {
            let names = self.program.variables.symbols.iter().map(|symbol| &symbol.name);
            Error::UnknownVariable { name: name.to_owned(), help: did_you_mean(name, names) }
        })
    }
}
