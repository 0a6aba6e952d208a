//! What travels between players: events, synced variables, ownership and saved data.
//!
//! Messages wait in one queue, in the order of the calls that caused them, until the step or the
//! frame is over.

mod events;
mod ownership;
mod persistence;
mod sync;
mod wire;

pub use self::persistence::INFO;
pub use self::wire::copy_of;
use super::part::{Origin, Place, PlayerId};
use super::state::{Message, World};
use crate::base::limits::Limit;
use crate::vm::Value;
use crate::vm::inside::Fallible;

impl World<'_> {
    /// Delivers messages until there are none.
    pub(super) fn settle(&mut self) {
        let mut budget = Limit::PENDING_EVENTS.maximum() + self.server.messages.len();
        loop {
            while let Some(at) = self.turn.doomed.pop_front() {
                self.destroy(at);
            }
            if self.server.messages.is_empty() {
                self.queue_continuous_changes();
            }
            let Some(message) = self.server.messages.pop_front().filter(|_| self.runs_code) else {
                return self.server.messages.clear();
            };
            budget -= 1;
            let outcome =
                if budget == 0 { Err(Limit::PENDING_EVENTS.into()) } else { self.deliver(message) };
            self.or_fail(outcome);
        }
    }

    fn deliver(&mut self, message: Message) -> Fallible<()> {
        match message {
            Message::Event { from, to, name, arguments } => {
                self.run_call(from, to, &name, &arguments)?
            }
            Message::Serialize(at) => self.serialize(at)?,
            Message::Transfer { asker, new_owner } => self.transfer(asker, new_owner),
            Message::Save(player) => self.publish(player)?,
            Message::Property { from, name, value } => {
                for player in
                    self.server.present.clone().into_iter().filter(|&it| it != from.player)
                {
                    self.receive_property(player.at(from.part), name, &value);
                }
                self.server.properties.insert((from.part, name), value);
            }
        }
        Ok(())
    }

    fn post(&mut self, message: Message) -> Fallible<()> {
        self.server.messages.push_back(message);
        Ok(Limit::PENDING_EVENTS.check(self.server.messages.len())?)
    }

    /// Sends a property that one of VRChat's components keeps alike for everyone.
    pub(super) fn share(&mut self, from: Place, name: &'static str, value: Value) {
        if self.part(from).origin != Origin::Local {
            let is_outdated = |it: &mut Message| matches!(it, Message::Property { from: at, name: own, .. } if (*at, *own) == (from, name));
            self.server.messages.pop_back_if(is_outdated);
            let outcome = self.post(Message::Property { from, name, value });
            self.or_fail(outcome);
        }
    }

    fn receive_property(&mut self, at: Place, name: &str, value: &Value) {
        let client = self.client(at.player);
        if client.knows(at.part) {
            self.write_property(at.player, &client.handle(at.part), name, value.clone());
        }
    }

    /// Gives a late joiner what was sent last.
    pub(super) fn catch_up(&mut self, player: PlayerId) -> Fallible<()> {
        for ((part, name), value) in self.server.properties.clone() {
            self.receive_property(player.at(part), name, &value);
        }
        self.behaviours(player).into_iter().try_for_each(|at| self.deserialize(at))
    }
}
