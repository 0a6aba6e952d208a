//! Follows one variable from instruction to instruction: who writes it, and what hangs on it.

use super::network::copy_of;
use super::part::{Place, PlayerId, Site};
use super::sight::Spot;
use super::state::World;
use super::values::is_same;
use crate::vm::inside::{Behaviour, Request};
use crate::vm::{Address, Fault, Value};

#[derive(Clone)]
pub struct Watch {
    pub variable: Spot,
    /// What it is kept at, whatever is written to it.
    pub frozen: Option<Value>,
}

impl World<'_> {
    pub(super) fn watch_on(&self, at: Place) -> Option<Watch> {
        self.watch.as_ref().filter(|it| it.variable.part == at.part).cloned()
    }

    pub(super) fn resume_watched(
        &mut self,
        at: Place,
        from: Address,
        steps_left: &mut u64,
        watch: &Watch,
    ) -> Option<Result<Option<Request>, Box<Fault>>> {
        let (name, mut writer) = (&*watch.variable.name, None);
        let reset = |behaviour: &mut Behaviour| {
            if let Some(Ok(frozen)) = watch.frozen.as_ref().map(copy_of) {
                let _ = behaviour.set_variable(name, frozen);
            }
            behaviour.get_variable(name).and_then(|it| copy_of(&it)).unwrap_or_default()
        };
        let paused = self.alter(at, |machine| {
            let mut before = reset(machine.behaviour());
            machine.resume_watched(from, steps_left, |behaviour, address| {
                if behaviour.get_variable(name).is_ok_and(|now| !is_same(&now, &before, 1)) {
                    (before, writer) = (reset(behaviour), Some(address));
                }
            })
        });
        if let Some(address) = writer {
            self.note_variable_write(at.player, self.site(at, address));
        }
        paused
    }

    /// An extern of the world's is about to give its result.
    pub(super) fn note_result(&mut self, at: Place, request: &Request) {
        let symbol = self
            .watch_on(at)
            .and_then(|it| self.code(at)?.program.variables.find(&it.variable.name));
        if symbol.is_some_and(|it| Some(&it.address) == request.arguments.last()) {
            self.note_variable_write(at.player, self.site(at, request.address));
        }
    }

    pub(super) fn note_variable_write(&mut self, player: PlayerId, site: Option<Site>) {
        self.client_mut(player).writes.variable = Some(self.write_by(site, None));
    }
}
