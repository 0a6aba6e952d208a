//! Runs one behaviour's event, and through its externs those of others.

use super::error::{Error, Stop};
use super::part::{Place, PlayerId};
use super::record::Halt;
use super::state::World;
use crate::base::limits::Limit;
use crate::catalog::Event;
use crate::vm::inside::{Fallible, Request, meter};
use crate::vm::{Address, Cause, Fault, Value};

/// How many senders a fault names.
const SHOWN_SENDERS: usize = 12;

/// Events nest by recursion, so the stack grows where little of it is left.
pub fn with_stack<T>(job: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 2 << 20, job)
}

impl World<'_> {
    /// Runs one of VRChat's own events, which a behaviour doesn't hear before its start.
    pub(super) fn run_event(&mut self, at: Place, name: &str) {
        self.raise(at, name, &[]);
    }

    /// The same with its arguments.
    pub(super) fn raise(&mut self, at: Place, name: &str, arguments: &[Value]) {
        if self.status(at).is_some_and(|status| status.has_started) {
            let event = (!arguments.is_empty()).then(|| Event::find(name)).flatten();
            let variables = event.into_iter().flat_map(|event| &event.parameters);
            self.run_with(
                at,
                name,
                variables.map(|it| &*it.variable).zip(arguments.iter().cloned()),
            );
        }
    }

    /// Runs an event as `SendCustomEvent` does: once, however often it is exported.
    pub(super) fn send_custom_event(&mut self, at: Place, name: &str) {
        if let Some(entry) =
            self.code(at).and_then(|it| it.machine.borrow_mut().behaviour().event(name))
        {
            if self.part(at).role.is_some_and(|role| !role.runs) {
                self.note(at, &format!("`{name}` didn't run, since `only` leaves it out"));
            }
            self.run(at, entry);
        }
    }

    /// A player's behaviours that have an event, from the top of the hierarchy down.
    pub(super) fn listeners(&self, player: PlayerId, name: &str) -> Vec<Place> {
        let hears: Vec<_> = self.plan.codes.iter().map(|code| code.has(name)).collect();
        let scripts = self.scripts[player.0].iter().filter(|(_, it)| hears[it.status.code]);
        scripts.map(|(&id, _)| player.at(id)).collect()
    }

    /// Raises an event about each of `subjects` on all of a player's behaviours.
    pub(super) fn announce(&mut self, player: PlayerId, name: &str, subjects: &[PlayerId]) {
        let listeners = self.listeners(player, name);
        for &subject in subjects {
            let subject = [self.player_object(player, subject)];
            listeners.iter().for_each(|&at| self.raise(at, name, &subject));
        }
    }

    /// Runs an event, if it is exported, once some variables are set.
    pub(super) fn run_with<'v>(
        &mut self,
        at: Place,
        name: &str,
        arguments: impl IntoIterator<Item = (&'v str, Value)>,
    ) {
        let runs = self.code(at).map(|code| code.machine.borrow_mut().behaviour().runs_of(name));
        let mut runs = runs.into_iter().flatten().peekable();
        if runs.peek().is_some() && self.status(at).is_some_and(|status| !status.is_halted) {
            for (variable, value) in arguments {
                let outcome = self.set_variable(at, variable, value);
                self.or_fail(outcome);
            }
            runs.for_each(|entry| self.run(at, entry));
        }
    }

    /// `SetProgramVariable`
    pub(super) fn set_variable(&mut self, at: Place, name: &str, value: Value) -> Fallible<()> {
        if self.watch_on(at).is_some_and(|watch| *watch.variable.name == *name) {
            self.note_variable_write(at.player, self.running_site());
        }
        let outcome = self.alter(at, |machine| machine.behaviour().set_variable(name, value));
        if let Some(change_event) = outcome.transpose()?.flatten() {
            self.run(at, change_event);
        }
        Ok(())
    }

    /// For what can fail with no instruction to blame.
    pub(super) fn or_fail(&mut self, outcome: Result<(), impl Into<Error>>) {
        if let Err(error) = outcome {
            self.turn.failure.get_or_insert(error.into());
            self.runs_code = false;
        }
    }

    fn run(&mut self, at: Place, entry: Address) {
        if !self.runs_code || self.status(at).is_none_or(|status| status.is_halted) {
            return;
        }
        self.book_event(at, entry);
        let Some((sender, request)) = self.turn.waiting.last() else {
            self.turn.steps_left = self.plan.setup.step_limit();
            let mut work = Limit::EXTERN_WORK.maximum() as u64;
            return meter::with_budget(&mut work, || self.run_nested(at, entry));
        };
        let Err(limit) = Limit::EVENT_NESTING.check(self.turn.waiting.len() + 1) else {
            return with_stack(|| self.run_nested(at, entry));
        };
        let (sender, request) = (*sender, request.clone());
        if let Some(fault) = self.inspect(sender, |machine| machine.refuse(&request, limit.into()))
        {
            self.report(sender, *fault);
        }
        self.halt(at);
    }

    fn run_nested(&mut self, at: Place, entry: Address) {
        if let Err(fault) = self.run_to_end(at, entry) {
            self.report(at, *fault);
            self.halt(at);
        }
    }

    fn run_to_end(&mut self, at: Place, mut next: Address) -> Result<(), Box<Fault>> {
        while self.runs_code {
            let paused = self.resume(at, next);
            self.book_instructions(at);
            self.clients[at.player.0].logs.append(&mut self.plan.logs.borrow_mut());
            let Some(request) = paused? else { break };
            self.turn.waiting.push((at, request.clone()));
            let result = self.call_extern(at, &request);
            self.turn.waiting.pop();
            if matches!(result, Ok(Some(_))) {
                self.note_result(at, &request);
            }
            let answered = self.inspect(at, |machine| {
                result
                    .and_then(|result| {
                        result.map_or(Ok(()), |value| machine.answer(&request, value))
                    })
                    .map_err(|cause| machine.refuse(&request, cause))
            });
            answered.transpose()?;
            next = request.following();
        }
        Ok(())
    }

    /// Runs until the event ends or the world is needed.
    fn resume(&mut self, at: Place, from: Address) -> Result<Option<Request>, Box<Fault>> {
        let mut steps_left = self.turn.steps_left;
        let paused = match self.watch_on(at) {
            Some(watch) => self.resume_watched(at, from, &mut steps_left, &watch),
            None => self.alter(at, |machine| machine.resume(from, &mut steps_left)),
        };
        self.turn.steps_left = steps_left;
        match paused.unwrap_or(Ok(None)) {
            // What a built-in extern can't tell gets a neutral value too.
            Err(fault) if self.is_lenient() && matches!(fault.cause, Cause::NeedsEngine(_)) => self
                .inspect(at, |machine| machine.request_of(&fault))
                .flatten()
                .map(Some)
                .ok_or(fault),
            paused => paused,
        }
    }

    fn report(&mut self, at: Place, mut fault: Fault) {
        if let Cause::StepLimit(limit) = &mut fault.cause {
            *limit = self.plan.setup.step_limit();
        }
        self.runs_code &= fault.cause.is_udons() || self.is_lenient();
        let client = self.client(at.player);
        let senders = self.turn.waiting.iter().rev().take(SHOWN_SENDERS);
        let stop = Stop {
            player: client.name.clone(),
            behaviour: client.name_of(at.part),
            program: self.status(at).map_or(0, |status| status.code),
            fault,
            senders: senders.map(|(at, it)| (client.name_of(at.part), it.address)).collect(),
        };
        if self.is_lenient() {
            let doubt = self.record.doubts.get(&at.part).cloned();
            self.record.halts.push(Halt { at, stop, doubt });
            self.doubt(at, |_| "has halted".to_owned());
        } else {
            self.turn.failure.get_or_insert(Error::Stopped(Box::new(stop)));
        }
    }

    fn halt(&mut self, at: Place) {
        self.status_mut(at).into_iter().for_each(|status| status.is_halted = true);
        if self.client(at.player).knows(at.part) {
            let this = self.client(at.player).handle(at.part);
            self.write_property(at.player, &this, "enabled", false.into());
        }
    }
}
