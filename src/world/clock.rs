//! Frames, the update events and delayed events.

use super::client::{Client, Delayed, Due, UpdateList};
use super::lifecycle::UPDATE;
use super::part::PlayerId;
use super::plan::PHASES;
use super::state::World;
use crate::base::limits::Limit;
use crate::vm::inside::Fallible;

pub const FRAMES_A_SECOND: f64 = 60.0;
const SHORTEST_DELAY: f32 = 0.001;

/// The longer no player has acted, the fewer frames a lenient world has, as on a slow computer.
#[derive(Clone, Copy)]
pub struct Slowing {
    /// A frame lasts up to this many thirds of the time from the last step to the frame before.
    pub thirds: u64,
    /// In sixtieths of a second.
    pub longest_frame: u64,
}

impl Slowing {
    pub const NONE: Self = Self { thirds: 0, longest_frame: 1 };
    pub const LENIENT: Self = Self { thirds: 1, longest_frame: 6 };
}

/// When things happened last, in sixtieths of a second.
#[derive(Clone, Copy)]
pub struct Pace {
    pub slowing: Slowing,
    pub last_step: u64,
    last_frame: u64,
    pub frame_length: u64,
}

impl Pace {
    pub fn new(slowing: Slowing) -> Self {
        Self { slowing, last_step: 0, last_frame: 0, frame_length: 1 }
    }
}

pub enum Delay {
    Seconds(f32),
    Frames(i32),
}

/// The fewest frames that last this long. As Singles, 6 frames are just the 0.1 seconds meant.
pub fn frames_in(seconds: f32) -> u64 {
    let nearest = (f64::from(seconds) * FRAMES_A_SECOND).round();
    (nearest + f64::from(((nearest / FRAMES_A_SECOND) as f32) < seconds)) as u64
}

impl UpdateList {
    fn apply_changes(&mut self) {
        for (member, stays) in self.changes.drain(..) {
            if stays {
                self.members.insert(member)
            } else {
                self.members.remove(&member)
            };
        }
    }
}

impl Client<'_> {
    fn is_idle_in(&self, frame: u64) -> bool {
        self.updates.iter().all(|list| list.members.is_empty() && list.changes.is_empty())
            && self
                .delayed
                .iter()
                .all(|it| it.first_key_value().is_none_or(|it| it.0.frame > frame))
    }
}

impl World<'_> {
    /// The seconds from a player's joining to a frame, which are negative for an earlier one.
    pub(super) fn seconds_for(&self, player: PlayerId, frame: u64) -> f64 {
        (frame as f64 - self.client(player).joined_in as f64) / FRAMES_A_SECOND
    }

    pub(super) fn schedule(
        &mut self,
        player: PlayerId,
        delay: Delay,
        timing: usize,
        what: Delayed,
    ) -> Fallible<()> {
        let (frames, seconds) = match delay {
            Delay::Seconds(seconds) => {
                let seconds = seconds.max(SHORTEST_DELAY);
                (frames_in(seconds), Some(self.frame as f64 / FRAMES_A_SECOND + f64::from(seconds)))
            }
            Delay::Frames(frames) => (frames.max(1).unsigned_abs().into(), None),
        };
        let frame = self.frame.saturating_add(frames);
        let client = self.client_mut(player);
        client.scheduled_so_far += 1;
        let microsecond = (seconds.unwrap_or(0.0) * 1e6).round() as u64;
        let due = Due {
            frame,
            is_by_frames: seconds.is_none(),
            microsecond,
            serial: client.scheduled_so_far,
        };
        // An event with an unknown timing is never due.
        if let Some(queue) = client.delayed.get_mut(timing) {
            Limit::PENDING_EVENTS.check(queue.len() + 1)?;
            queue.insert(due, what);
        }
        Ok(())
    }

    /// Lets this many sixtieths of a second pass.
    pub(super) fn pass_time(&mut self, length: u64, slowing: Slowing) {
        let end = self.frame + length;
        while self.frame < end && self.runs_code && self.turn.failure.is_none() {
            self.frame += 1;
            let Pace { last_step, last_frame, .. } = self.pace;
            let length = last_frame.saturating_sub(last_step) * slowing.thirds / 3;
            if self.frame - last_frame >= length.min(slowing.longest_frame) || self.frame == end {
                self.run_frame();
            } else if self.server.messages.front().is_none_or(|(due, _)| *due > self.frame) {
                continue;
            }
            self.settle();
            self.close_frame();
        }
    }

    fn run_frame(&mut self) {
        let before = std::mem::replace(&mut self.pace.last_frame, self.frame);
        self.pace.frame_length = self.frame - before;
        for player in self.server.present.clone() {
            self.client_mut(player).frame_count += 1;
            if !self.client(player).is_idle_in(self.frame) {
                self.run_phases(player);
            }
        }
        if !self.server.entered.is_empty() {
            self.follow_bodies();
        }
        self.queue_due_serializations(before);
    }

    /// It takes no time, so that a player's clock starts at 0.
    pub(super) fn run_first_frame(&mut self, player: PlayerId) {
        self.client_mut(player).updates.iter_mut().for_each(UpdateList::apply_changes);
        self.run_phases(player);
    }

    fn run_phases(&mut self, player: PlayerId) {
        for (phase, (event, timing)) in PHASES.into_iter().enumerate() {
            self.turn.is_in_fixed_update = phase == 0;
            let members = std::mem::take(&mut self.client_mut(player).updates[phase].members);
            for &member in &members {
                let at = player.at(member.1);
                if phase == UPDATE {
                    self.start_script(at);
                }
                match self.code(at).is_some_and(|code| code.phases[phase]) {
                    true => self.run_event(at, event),
                    false => self.client_mut(player).updates[phase].changes.push((member, false)),
                }
            }
            let list = &mut self.client_mut(player).updates[phase];
            list.members = members;
            list.apply_changes();
            self.run_due(player, timing);
        }
    }

    fn run_due(&mut self, player: PlayerId, timing: usize) {
        let now = self.frame;
        while let Some(first) = self.client_mut(player).delayed[timing].first_entry()
            && first.key().frame <= now
        {
            match first.remove() {
                Delayed::Event(part, name) => {
                    self.send_custom_event(player.at(part), &name.to_string())
                }
                Delayed::Destroy(part) => self.turn.doomed.push_back(player.at(part)),
            }
        }
    }
}
