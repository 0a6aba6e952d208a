//! How a GameObject changes hands.

use crate::vm::Value;
use crate::vm::inside::Fallible;
use crate::world::part::{Origin, Place, PlayerId};
use crate::world::state::{Message, World};

impl World<'_> {
    /// `SetOwner`. It takes effect at once for the asker, and the old owner may still undo it.
    pub(in crate::world) fn set_owner(
        &mut self,
        asker: Place,
        new_owner: PlayerId,
    ) -> Fallible<()> {
        let origin = self.part(asker).origin;
        if new_owner == asker.player {
            self.client_mut(asker.player).claims.insert(asker.part);
        }
        match origin {
            _ if self.owner(asker) == new_owner => {}
            Origin::Player(_) => {
                self.note(asker, "`SetOwner` did nothing, since this is a player object")
            }
            _ if !self.allows_transfer(asker, asker.player, new_owner) => {}
            Origin::Local => self.show_owner(asker, new_owner),
            _ => {
                self.post(Message::Transfer { asker, new_owner })?;
                self.show_owner(asker, new_owner);
            }
        }
        Ok(())
    }

    /// Only a behaviour that has started and is enabled is asked.
    fn allows_transfer(&mut self, object: Place, asker: PlayerId, new_owner: PlayerId) -> bool {
        const EVENT: &str = "_onOwnershipRequest";
        let players = [asker, new_owner].map(|player| self.player_object(object.player, player));
        self.behaviours_on(object).into_iter().all(|at| {
            let is_ready = self.part(at).is_on && self.status(at).is_some_and(|it| it.has_started);
            if !is_ready || !self.code(at).is_some_and(|code| code.has(EVENT)) {
                return true;
            }
            self.raise(at, EVENT, &players);
            let answer =
                self.inspect(at, |machine| machine.behaviour().get_variable("__returnValue"));
            !matches!(answer, Some(Ok(Value::Boolean(false))))
        })
    }

    pub(super) fn transfer(&mut self, asker: Place, new_owner: PlayerId) {
        let object = asker.part;
        let old_owner = self.true_owner(object);
        if !self.server.present.contains(&new_owner)
            || (old_owner != asker.player
                && !self.allows_transfer(old_owner.at(object), asker.player, new_owner))
        {
            return self.show_owner(asker, old_owner);
        }
        self.server.owners.insert(object, new_owner);
        for at in self.server.present.clone().into_iter().map(|player| player.at(object)) {
            // One who has asked meanwhile already sees a later owner.
            if !self.is_on_its_way(|it| is_request_of(it, at)) {
                self.show_owner(at, new_owner);
            }
        }
    }

    /// A player's changes of an object's owner arrive before the values that they send for it.
    pub(in crate::world) fn complete_transfers(&mut self, object: Place) {
        while let Some(position) =
            self.server.messages.iter().position(|it| is_request_of(&it.1, object))
            && let Some((_, Message::Transfer { asker, new_owner })) =
                self.server.messages.remove(position)
        {
            self.transfer(asker, new_owner);
        }
    }

    /// Whether this player took the object, and another has taken it since.
    pub(in crate::world) fn is_displaced(&self, at: Place) -> bool {
        self.client(at.player).claims.contains(&self.part(at).holder) && self.owner(at) != at.player
    }

    fn show_owner(&mut self, object: Place, owner: PlayerId) {
        let has_changed = self.owner(object) != owner;
        self.client_mut(object.player).owners.insert(object.part, owner);
        let owner = [self.player_object(object.player, owner)];
        for at in self.behaviours_on(object).into_iter().filter(|_| has_changed) {
            self.raise(at, "_onOwnershipTransferred", &owner);
        }
    }
}

fn is_request_of(message: &Message, object: Place) -> bool {
    matches!(message, Message::Transfer { asker, .. } if *asker == object)
}
