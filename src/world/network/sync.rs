//! Synced variables: when the owner sends them, and how they arrive.

use std::rc::Rc;

use super::wire::{Letters, bytes_of, copy_of};
use crate::vm::inside::{Fallible, Loader, assemble};
use crate::vm::{Type, Value};
use crate::world::clock::FRAMES_A_SECOND;
use crate::world::part::{Place, PlayerId, SyncMethod};
use crate::world::plan::Code;
use crate::world::record::Refusal;
use crate::world::state::{Message, Packet, SyncRequest, World};
use crate::world::values::is_same;

/// The most bytes of values that VRChat's documentation allows.
const MOST_IN_CONTINUOUS_SYNC: usize = 200;
const MOST_IN_MANUAL_SYNC: usize = 280_496;

/// How often a continuous behaviour sends though nothing has changed.
const FRAMES_BETWEEN_SENDS: u64 = 12;

const EVENTS: [&str; 3] = ["_onPreSerialization", "_onPostSerialization", "_onDeserialization"];

impl Code<'_> {
    /// The name and type of each variable that is sent. Continuous sync takes no arrays.
    pub fn sent(&self, is_continuous: bool) -> impl Iterator<Item = &(String, Type)> {
        self.synced.iter().filter(move |(_, ty)| !is_continuous || ty.element().is_none())
    }

    fn notices_sends(&self) -> bool {
        EVENTS.iter().any(|event| self.has(event))
    }
}

impl World<'_> {
    pub(in crate::world) fn request_serialization(&mut self, at: Place) {
        match (self.sync_method(at), self.status(at).map(|status| status.request)) {
            (SyncMethod::Manual, _) if self.owner(at) != at.player => {
                // No change of owner can have overtaken a request that the player's own step makes.
                if self.turn.actor == Some(at.player) {
                    let holder = self.part(at).holder;
                    self.client_mut(at.player).claims.remove(&holder);
                }
                match self.is_kind() && self.is_displaced(at) {
                    true => self.leave_to_owner(at),
                    false => self.refuse(at, Refusal::REQUEST, "this player isn't the owner"),
                }
            }
            (SyncMethod::Manual, Some(SyncRequest::Sending)) => {
                self.set_request(at, SyncRequest::NextFrame);
                self.server.postponed.push(at);
            }
            (SyncMethod::Manual, Some(SyncRequest::None)) => self.queue_serialization(at),
            (SyncMethod::None, _)
                if self.code(at).is_some_and(|code| !code.synced.is_empty())
                    && let Some(reason) = self.isolation(at) =>
            {
                self.refuse(at, Refusal::SERIALIZATION, reason);
            }
            _ => {}
        }
    }

    /// Returns the one before.
    fn set_request(&mut self, at: Place, request: SyncRequest) -> Option<SyncRequest> {
        Some(std::mem::replace(&mut self.status_mut(at)?.request, request))
    }

    fn queue_serialization(&mut self, at: Place) {
        if self.set_request(at, SyncRequest::Queued).is_some_and(|it| it != SyncRequest::Queued) {
            let outcome = self.post(Message::Serialize(at));
            self.or_fail(outcome);
        }
    }

    /// A change of owner has overtaken a request, so all get the new owner's values.
    fn leave_to_owner(&mut self, at: Place) {
        self.queue_serialization(self.true_owner(at.part).at(at.part));
    }

    /// What a leaver has sent or requested arrives before they are gone.
    pub(in crate::world) fn hear_out(&mut self, leaver: PlayerId) {
        let requests: Vec<_> =
            self.server.postponed.extract_if(.., |at| at.player == leaver).collect();
        requests.into_iter().for_each(|at| self.queue_serialization(at));
        self.hasten(|message| message.sender() == leaver);
    }

    /// Queues what is sent at the end of a frame, given the clock at the one before.
    pub(in crate::world) fn queue_due_serializations(&mut self, before: u64) {
        for at in std::mem::take(&mut self.server.postponed) {
            self.queue_serialization(at);
        }
        if self.frame / FRAMES_BETWEEN_SENDS > before / FRAMES_BETWEEN_SENDS {
            for part in std::mem::take(&mut self.server.resent) {
                self.queue_serialization(self.true_owner(part).at(part));
            }
        }
    }

    /// An owner's change is sent now, and anyone else's is overwritten by the next regular send.
    pub(super) fn queue_continuous_changes(&mut self) {
        for at in std::mem::take(&mut self.turn.touched) {
            let (Ok(now), Some(status)) = (self.synced_values(at), self.status(at)) else {
                continue;
            };
            if status.synced.iter().zip(&*now).all(|(before, now)| is_same(before, now, 0)) {
                continue;
            } else if self.owner(at) == at.player {
                self.queue_serialization(at);
            } else {
                self.server.resent.insert(at.part);
            }
        }
    }

    pub(in crate::world) fn synced_values(&mut self, at: Place) -> Fallible<Rc<[Value]>> {
        let (plan, Some(status)) = (self.plan.clone(), self.status(at)) else {
            return Ok(Rc::default());
        };
        let variables = plan.codes[status.code].sent(status.is_continuous);
        let values = self.inspect(at, |machine| {
            let value = |(name, ty): &(String, Type)| {
                copy_of(&Loader::or_default(&machine.behaviour().get_variable(name)?, ty)?)
            };
            variables.map(value).collect()
        });
        values.unwrap_or(Ok(Rc::default()))
    }

    pub(super) fn serialize(&mut self, at: Place) -> Fallible<()> {
        if self.server.lag.is_some() {
            self.complete_transfers(at.player.at(self.part(at).holder));
        }
        let is_owner = self.owner(at) == at.player && self.server.present.contains(&at.player);
        if !is_owner || self.status(at).is_none_or(|status| status.is_halted) {
            self.set_request(at, SyncRequest::None);
            if self.is_kind() && self.true_owner(at.part) != at.player {
                self.leave_to_owner(at);
            }
            return Ok(());
        }
        self.set_request(at, SyncRequest::Sending);
        self.turn.is_in_sync = true;
        self.run_event(at, EVENTS[0]);
        let values = self.synced_values(at)?;
        let bytes = values.iter().map(|value| bytes_of(value, Letters::Wide)).sum();
        let obstacle = self.obstacle(at, &values, bytes);
        if let Some(reason) = &obstacle {
            self.refuse(at, Refusal::SERIALIZATION, reason);
        }
        let fields = vec![obstacle.is_none().into(), (bytes as i32).into()];
        self.raise(at, EVENTS[1], &[assemble("VRCUdonCommonSerializationResult", fields)?]);
        self.turn.is_in_sync = false;
        self.mark_as_synced(at)?;
        if let Some(status) = self.status_mut(at).filter(|it| it.request == SyncRequest::Sending) {
            status.request = SyncRequest::None;
        }
        if obstacle.is_some() {
            return Ok(());
        }
        if self.sync_method(at) == SyncMethod::Manual {
            self.book_bytes(at.part, bytes);
        }
        let serial = self.server.packets.get(&at.part).map_or(0, |last| last.serial + 1);
        self.broadcast(at, Packet { values, sent_in: self.frame, serial })
    }

    fn broadcast(&mut self, from: Place, packet: Packet) -> Fallible<()> {
        self.server.packets.insert(from.part, packet.clone());
        self.drop_older(from, packet.serial);
        for player in self.server.present.clone().into_iter().filter(|&it| it != from.player) {
            let (to, packet) = (player.at(from.part), packet.clone());
            match (Message::Values { from: from.player, to, packet }) {
                message if self.delay_of(&message) == 0 => self.deliver(message)?,
                message => self.post(message)?,
            }
        }
        Ok(())
    }

    /// A player never goes back to older values. Without lag, none are ever on their way.
    fn drop_older(&mut self, at: Place, serial: u64) {
        if self.server.lag.is_none() {
            return;
        }
        self.server.messages.retain(|(_, message)| {
            !matches!(message, Message::Values { to, packet, .. } if *to == at && packet.serial < serial)
        });
    }

    /// A new owner who has values of their own to send keeps them.
    pub(super) fn receive(&mut self, at: Place, packet: Packet) -> Fallible<()> {
        self.drop_older(at, packet.serial);
        let has_own = self.status(at).is_some_and(|it| it.request != SyncRequest::None);
        let is_outdated = self.server.lag.is_some() && has_own && self.owner(at) == at.player;
        match self.server.present.contains(&at.player) && !is_outdated {
            true => self.apply(at, packet),
            false => Ok(()),
        }
    }

    /// The bytes a second that a behaviour sends by itself.
    pub(in crate::world) fn steady_rate(&mut self, at: Place) -> usize {
        let is_sending = self.status(at).is_some_and(|it| it.is_continuous && it.is_active);
        let Some(Ok(values)) = is_sending.then(|| self.synced_values(at)) else { return 0 };
        let bytes: usize = values.iter().map(|value| bytes_of(value, Letters::Wide)).sum();
        bytes * (FRAMES_A_SECOND as u64 / FRAMES_BETWEEN_SENDS) as usize
    }

    /// Has each owner send what a joiner holds otherwise, though no program has asked for that.
    pub(in crate::world) fn send_unsent(&mut self, joiner: PlayerId) -> Fallible<()> {
        for at in self.behaviours(joiner) {
            let owner = self.true_owner(at.part).at(at.part);
            let has_values = self.code(at).is_some_and(|code| !code.synced.is_empty());
            if has_values && owner != at && self.sync_method(at) != SyncMethod::None {
                let (own, theirs) = (self.synced_values(at)?, self.synced_values(owner)?);
                let differs = own.iter().zip(&*theirs).any(|(a, b)| !is_same(a, b, 1));
                if differs && self.obstacle(owner, &theirs, 0).is_none() {
                    self.queue_serialization(owner);
                }
            }
        }
        Ok(())
    }

    /// Why VRChat wouldn't send these values.
    fn obstacle(&self, at: Place, values: &[Value], bytes: usize) -> Option<String> {
        let is_continuous = self.status(at)?.is_continuous;
        let most = if is_continuous { MOST_IN_CONTINUOUS_SYNC } else { MOST_IN_MANUAL_SYNC };
        let mut variables = self.code(at)?.sent(is_continuous).zip(values);
        match variables.find(|((_, ty), value)| value.is_null() && ty.element().is_some()) {
            Some(((name, _), _)) => Some(format!("the array `{name}` is null")),
            None => {
                (bytes > most).then(|| format!("its {bytes} bytes are over the limit of {most}"))
            }
        }
    }

    /// Remembers a continuous behaviour's values, to tell when they change. Sending them regularly
    /// besides makes a difference only to one that has an event for it.
    pub(in crate::world) fn mark_as_synced(&mut self, at: Place) -> Fallible<()> {
        let is_continuous = self.status(at).is_some_and(|status| status.is_continuous);
        let Some(code) = self.code(at).filter(|_| is_continuous) else { return Ok(()) };
        let array = code.synced.iter().find(|(_, ty)| ty.element().is_some());
        let remark =
            array.map(|(name, _)| format!("`{name}` isn't synced: an array needs manual sync"));
        if code.notices_sends() {
            self.server.resent.insert(at.part);
        }
        if let Some(remark) = remark.filter(|_| self.owner(at) == at.player) {
            self.note(at, &remark);
        }
        let values = self.synced_values(at)?;
        self.status_mut(at).into_iter().for_each(|status| status.synced = values.clone());
        Ok(())
    }

    /// Gives a player the values that were sent last, if any were.
    pub(in crate::world) fn deserialize(&mut self, at: Place) -> Fallible<()> {
        self.server.packets.get(&at.part).cloned().map_or(Ok(()), |packet| self.apply(at, packet))
    }

    fn apply(&mut self, at: Place, Packet { values, sent_in, .. }: Packet) -> Fallible<()> {
        let plan = self.plan.clone();
        let Some(status) = self.status_mut(at) else { return Ok(()) };
        status.has_missed_values = !status.has_started;
        status.synced = values.clone();
        let code = &plan.codes[status.code];
        let variables = code.sent(status.is_continuous);
        self.turn.is_in_sync = true;
        for ((name, _), value) in variables.zip(&*values) {
            self.set_variable(at, name, copy_of(value)?)?;
        }
        let outcome = self.tell_of_values(at, sent_in);
        self.turn.is_in_sync = false;
        outcome
    }

    pub(in crate::world) fn tell_of_values(&mut self, at: Place, sent_in: u64) -> Fallible<()> {
        if self.code(at).is_some_and(|code| code.has(EVENTS[2])) {
            let [sent, received] =
                [sent_in, self.frame].map(|frame| self.seconds_for(at.player, frame) as f32);
            let fields = vec![sent.into(), received.into(), false.into()];
            self.raise(at, EVENTS[2], &[assemble("VRCUdonCommonDeserializationResult", fields)?]);
        }
        Ok(())
    }
}
