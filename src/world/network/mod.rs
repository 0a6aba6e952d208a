//! What travels between players: events, synced variables, ownership and saved data.
//!
//! Messages wait in one queue until the step or the frame is over, or with lag until they are due.

mod events;
mod lag;
mod ownership;
mod persistence;
mod sync;
mod wire;

pub use self::lag::Lag;
pub use self::persistence::INFO;
pub use self::wire::copy_of;
use super::part::{Origin, Place, PlayerId, SyncMethod};
use super::state::{Message, World};
use crate::base::limits::Limit;
use crate::vm::Value;
use crate::vm::inside::Fallible;

impl World<'_> {
    /// Delivers messages until none is due.
    pub(super) fn settle(&mut self) {
        self.hasten(|_| false);
    }

    /// The same, with those that can't wait.
    pub(super) fn hasten(&mut self, is_urgent: impl Fn(&Message) -> bool) {
        let mut budget = Limit::PENDING_EVENTS.maximum() + self.server.messages.len();
        let next = |world: &Self| {
            let mut messages = world.server.messages.iter();
            messages.position(|(due, message)| *due <= world.frame || is_urgent(message))
        };
        while self.runs_code {
            while let Some(at) = self.turn.doomed.pop_front() {
                self.destroy(at);
            }
            if next(self).is_none() {
                self.queue_continuous_changes();
            }
            let Some((_, message)) = next(self).and_then(|at| self.server.messages.remove(at))
            else {
                return;
            };
            budget -= 1;
            let outcome =
                if budget == 0 { Err(Limit::PENDING_EVENTS.into()) } else { self.deliver(message) };
            self.or_fail(outcome);
        }
        self.server.messages.clear();
    }

    fn deliver(&mut self, message: Message) -> Fallible<()> {
        match message {
            Message::Event { from, behaviour, to, name, arguments } => {
                let to = to.unwrap_or_else(|| self.true_owner(behaviour));
                if self.server.present.contains(&to) {
                    self.run_call(from, to.at(behaviour), &name, &arguments)?;
                }
            }
            Message::Serialize(at) => self.serialize(at)?,
            Message::Values { to, packet, .. } => self.receive(to, packet)?,
            Message::Transfer { asker, new_owner } => self.transfer(asker, new_owner),
            Message::Save(player) => self.publish(player)?,
            Message::Property { from, name, value } => {
                for at in self.server.present.clone().into_iter().map(|it| it.at(from.part)) {
                    // One who has sent it meanwhile already has the later value.
                    if at != from && !self.is_on_its_way(|it| is_property(it, at, name)) {
                        self.receive_property(at, name, &value);
                    }
                }
                self.server.properties.insert((from.part, name), value);
            }
        }
        Ok(())
    }

    fn post(&mut self, message: Message) -> Fallible<()> {
        let due = self.frame.saturating_add(self.delay_of(&message));
        let messages = &mut self.server.messages;
        messages.insert(messages.partition_point(|(other, _)| *other <= due), (due, message));
        Ok(Limit::PENDING_EVENTS.check(messages.len())?)
    }

    fn is_on_its_way(&self, is_wanted: impl Fn(&Message) -> bool) -> bool {
        self.server.messages.iter().any(|(_, message)| is_wanted(message))
    }

    /// Why VRChat's network knows nothing of a behaviour.
    fn isolation(&self, at: Place) -> Option<&'static str> {
        let holder = self.client(at.player).holder(at.part);
        match self.part(at).role?.sync {
            _ if matches!(holder.origin, Origin::Local | Origin::Prefab) => {
                Some("the object was instantiated")
            }
            SyncMethod::None => Some("the behaviour's sync is `none`"),
            _ => None,
        }
    }

    /// Where VRChat promises nothing, a lagging or a lenient world gives the benefit of the doubt.
    fn is_kind(&self) -> bool {
        self.server.lag.is_some() || self.is_lenient()
    }

    /// Sends a property that one of VRChat's components keeps alike for everyone.
    pub(super) fn share(&mut self, from: Place, name: &'static str, value: Value) {
        if self.part(from).origin != Origin::Local {
            self.server.messages.pop_back_if(|(_, it)| is_property(it, from, name));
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

fn is_property(message: &Message, at: Place, property: &str) -> bool {
    matches!(message, Message::Property { from, name, .. } if (*from, *name) == (at, property))
}
