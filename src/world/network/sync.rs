//! Synced variables: when the owner sends them, and how they arrive.

use std::rc::Rc;

use super::wire::{Letters, bytes_of, copy_of};
use crate::vm::inside::{Fallible, Loader, assemble};
use crate::vm::{Type, Value};
use crate::world::part::{Place, SyncMethod};
use crate::world::plan::Code;
use crate::world::state::{Message, SyncRequest, World};
use crate::world::values::is_same;

/// The most bytes of values that VRChat's documentation allows.
const MOST_IN_CONTINUOUS_SYNC: usize = 200;
const MOST_IN_MANUAL_SYNC: usize = 280_496;

/// How often a continuous behaviour sends though nothing has changed.
const FRAMES_BETWEEN_SENDS: u64 = 12;

const EVENTS: [&str; 3] = ["_onPreSerialization", "_onPostSerialization", "_onDeserialization"];

impl Code<'_> {
    /// The name and type of each variable that is sent. Continuous sync takes no arrays.
    fn sent(&self, is_continuous: bool) -> impl Iterator<Item = &(String, Type)> {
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
                self.note(
                    at,
                    "`RequestSerialization` did nothing, since this player isn't the owner",
                );
            }
            (SyncMethod::Manual, Some(SyncRequest::Sending)) => {
                self.set_request(at, SyncRequest::NextFrame);
                self.server.postponed.push(at);
            }
            (SyncMethod::Manual, Some(SyncRequest::None)) => self.queue_serialization(at),
            _ => {}
        }
    }

    /// Returns the one before.
    fn set_request(&mut self, at: Place, request: SyncRequest) -> Option<SyncRequest> {
        Some(std::mem::replace(&mut self.status_mut(at)?.request, request))
    }

    fn queue_serialization(&mut self, at: Place) {
        if self.set_request(at, SyncRequest::Queued).is_some_and(|it| it != SyncRequest::Queued) {
            self.server.messages.push_back(Message::Serialize(at));
        }
    }

    /// Queues what is sent at the end of a frame.
    pub(in crate::world) fn queue_due_serializations(&mut self) {
        for at in std::mem::take(&mut self.server.postponed) {
            self.queue_serialization(at);
        }
        if self.frame.is_multiple_of(FRAMES_BETWEEN_SENDS) {
            for part in std::mem::take(&mut self.server.resent) {
                self.queue_serialization(self.owner(self.master_id().at(part)).at(part));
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

    fn synced_values(&mut self, at: Place) -> Fallible<Rc<[Value]>> {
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
        let is_owner = self.owner(at) == at.player && self.server.present.contains(&at.player);
        if !is_owner || self.status(at).is_none_or(|status| status.is_halted) {
            self.set_request(at, SyncRequest::None);
            return Ok(());
        }
        self.set_request(at, SyncRequest::Sending);
        self.run_event(at, EVENTS[0]);
        let values = self.synced_values(at)?;
        let bytes = values.iter().map(|value| bytes_of(value, Letters::Wide)).sum();
        let obstacle = self.obstacle(at, &values, bytes);
        if let Some(reason) = &obstacle {
            self.note(at, &format!("nothing was synced, since {reason}"));
        }
        let fields = vec![obstacle.is_none().into(), (bytes as i32).into()];
        self.raise(at, EVENTS[1], &[assemble("VRCUdonCommonSerializationResult", fields)?]);
        self.mark_as_synced(at)?;
        if let Some(status) = self.status_mut(at).filter(|it| it.request == SyncRequest::Sending) {
            status.request = SyncRequest::None;
        }
        if obstacle.is_none() {
            self.server.packets.insert(at.part, (values, self.frame));
            let mut others = self.server.present.clone().into_iter().filter(|&it| it != at.player);
            others.try_for_each(|player| self.deserialize(player.at(at.part)))?;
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
        let plan = self.plan.clone();
        let (Some((values, sent_in)), Some(status)) =
            (self.server.packets.get(&at.part).cloned(), self.status_mut(at))
        else {
            return Ok(());
        };
        status.synced = values.clone();
        let code = &plan.codes[status.code];
        for ((name, _), value) in code.sent(status.is_continuous).zip(&*values) {
            self.set_variable(at, name, copy_of(value)?)?;
        }
        if code.has(EVENTS[2]) {
            let [sent, received] =
                [sent_in, self.frame].map(|frame| self.seconds_for(at.player, frame) as f32);
            let fields = vec![sent.into(), received.into(), false.into()];
            self.raise(at, EVENTS[2], &[assemble("VRCUdonCommonDeserializationResult", fields)?]);
        }
        Ok(())
    }
}
