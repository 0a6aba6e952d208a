//! What a player does with their body: they pick things up, and walk into triggers.

use super::part::{Place, PlayerId};
use super::state::World;
use crate::vm::Value;
use crate::vm::inside::Fallible;

pub const PICKUP: &str = "VRCSDKBaseVRC_Pickup";

/// What a player can do to an object, besides a click.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Gesture {
    /// Takes a pickup, and with it its ownership.
    PickUp,
    /// Presses and releases the trigger of a pickup.
    Use,
    /// Lets a pickup go.
    Drop,
    /// Walks into a trigger, which every player's copy notices.
    Enter,
    /// Walks out of it.
    Exit,
}

impl Gesture {
    pub(super) const ALL: [Self; 5] =
        [Self::PickUp, Self::Use, Self::Drop, Self::Enter, Self::Exit];

    /// Its step in a scenario.
    pub fn key(self) -> &'static str {
        match self {
            Self::PickUp => "pick_up",
            Self::Use => "use",
            Self::Drop => "drop",
            Self::Enter => "enter",
            Self::Exit => "exit",
        }
    }

    pub(super) fn events(self) -> &'static [&'static str] {
        match self {
            Self::PickUp => &["_onPickup"],
            Self::Use => &["_onPickupUseDown", "_onPickupUseUp"],
            Self::Drop => &["_onDrop"],
            Self::Enter => &["_onPlayerTriggerEnter", "_onPlayerTriggerStay"],
            Self::Exit => &["_onPlayerTriggerExit"],
        }
    }
}

impl World<'_> {
    pub(super) fn make(&mut self, gesture: Gesture, at: Place) -> Fallible<()> {
        match gesture {
            Gesture::PickUp => self.take_in_hand(at)?,
            Gesture::Use => self.tell(at, gesture, &[]),
            Gesture::Drop => self.let_go(at),
            Gesture::Enter | Gesture::Exit => self.cross(at, gesture),
        }
        Ok(())
    }

    fn tell(&mut self, object: Place, gesture: Gesture, arguments: &[Value]) {
        for event in gesture.events() {
            for at in self.behaviours_on(object) {
                self.raise(at, event, arguments);
            }
        }
    }

    /// Who picks an object up owns it, and takes it from whoever held it.
    fn take_in_hand(&mut self, at: Place) -> Fallible<()> {
        if let Some(&other) = self.server.held.iter().find(|it| it.part == at.part) {
            self.let_go(other);
        }
        self.server.held.push(at);
        // A player sees who has moved an object before they can reach for it.
        for player in self.server.present.clone() {
            self.complete_transfers(player.at(at.part));
        }
        self.set_owner(at, at.player)?;
        self.show_hands(at);
        self.tell(at, Gesture::PickUp, &[]);
        Ok(())
    }

    pub(super) fn let_go(&mut self, at: Place) {
        if let Some(position) = self.server.held.iter().position(|&it| it == at) {
            self.server.held.remove(position);
            self.show_hands(at);
            self.tell(at, Gesture::Drop, &[]);
        }
    }

    /// Tells each player's pickup whether this player holds it.
    fn show_hands(&mut self, at: Place) {
        let is_held = self.server.held.contains(&at);
        let mut viewers = self.server.present.clone();
        viewers.retain(|&it| it == at.player || at.part.is_shared());
        for viewer in viewers {
            let holder = if is_held { self.player_object(viewer, at.player) } else { Value::Null };
            let client = self.client(viewer);
            if let Some(id) =
                client.family(at.part).into_iter().find(|&it| client.part(it).is_a(PICKUP))
            {
                let state = [("IsHeld", is_held.into()), ("currentPlayer", holder)];
                let properties = &mut self.client_mut(viewer).part_mut(id).properties;
                properties.extend(state.map(|(name, value)| (name.to_owned(), value)));
            }
        }
    }

    fn cross(&mut self, at: Place, gesture: Gesture) {
        self.server.entered.retain(|&it| it != at);
        self.server.entered.extend((gesture == Gesture::Enter).then_some(at));
        self.follow_bodies();
    }

    /// Tells each player's triggers who has come or gone. One that has just started, or has just been
    /// switched on, finds those who stand in it already.
    pub(super) fn follow_bodies(&mut self) {
        for viewer in self.server.present.clone() {
            let is_ready = |world: &Self, crossing: &Place| {
                let mut behaviours = world.behaviours_on(viewer.at(crossing.part)).into_iter();
                (viewer == crossing.player || crossing.part.is_shared())
                    && world.client(viewer).is_active_in_hierarchy(crossing.part)
                    && behaviours.any(|it| world.status(it).is_some_and(|it| it.has_started))
            };
            let inside: Vec<_> =
                self.server.entered.iter().copied().filter(|it| is_ready(self, it)).collect();
            let before = std::mem::replace(&mut self.client_mut(viewer).noticed, inside.clone());
            let exits = before.iter().filter(|it| {
                !inside.contains(it)
                    && self.server.present.contains(&it.player)
                    && is_ready(self, it)
            });
            let entries = inside.iter().filter(|it| !before.contains(it));
            let crossings: Vec<_> = exits
                .map(|it| (it, Gesture::Exit))
                .chain(entries.map(|it| (it, Gesture::Enter)))
                .collect();
            for (crossing, gesture) in crossings {
                let player = self.player_object(viewer, crossing.player);
                self.tell(viewer.at(crossing.part), gesture, &[player]);
            }
        }
    }

    /// A late joiner finds the others where they are.
    pub(super) fn show_bodies(&mut self) {
        self.server.held.clone().into_iter().for_each(|at| self.show_hands(at));
        self.follow_bodies();
    }

    /// A leaver is gone without an event from their pickups or their triggers.
    pub(super) fn remove_body(&mut self, leaver: PlayerId) {
        self.server.entered.retain(|it| it.player != leaver);
        let dropped: Vec<_> = self.server.held.extract_if(.., |it| it.player == leaver).collect();
        dropped.into_iter().for_each(|at| self.show_hands(at));
    }
}
