//! What the server keeps for a player: their `PlayerData`, and the values of their player objects.

use std::rc::Rc;

use super::wire::copy_of;
use crate::vm::inside::{Fallible, assemble, meter};
use crate::vm::{Array, Enum, Type, Value};
use crate::world::client::Saved;
use crate::world::part::PlayerId;
use crate::world::state::{Message, World};
use crate::world::values::is_same;

pub const INFO: &str = "VRCSDK3PersistencePlayerDataInfo";

/// The members of `PlayerData.State`.
const UNCHANGED: i64 = 0;
const ADDED: i64 = 1;
const CHANGED: i64 = 3;
const RESTORED: i64 = 4;

/// The work of a key, of which a program could make any number.
const KEY_WORK: usize = 2000;

impl World<'_> {
    pub(in crate::world) fn save(
        &mut self,
        player: PlayerId,
        key: String,
        value: &Value,
    ) -> Fallible<()> {
        let data = self.client_mut(player).player_data.entry(player).or_default();
        if data.get(&key).is_some_and(|old| is_same(old, value, 1)) {
            return Ok(());
        }
        meter::spend(KEY_WORK + 16 * key.len())?;
        Rc::make_mut(data).insert(key, copy_of(value)?);
        match self.is_on_its_way(|it| matches!(it, Message::Save(who) if *who == player)) {
            true => Ok(()),
            false => self.post(Message::Save(player)),
        }
    }

    /// Tells everyone what a player has saved since the last time.
    pub(super) fn publish(&mut self, player: PlayerId) -> Fallible<()> {
        let client = self.client(player);
        let new = client.player_data.get(&player).cloned().unwrap_or_default();
        let old = self.server.saved.insert(client.name.clone(), new.clone()).unwrap_or_default();
        let state = |key: &str| match old.get(key) {
            Some(value) if is_same(value, &new[key], 1) => UNCHANGED,
            Some(_) => CHANGED,
            None => ADDED,
        };
        for viewer in self.server.present.clone() {
            // One of the events may have saved more already.
            if viewer != player {
                self.client_mut(viewer).player_data.insert(player, new.clone());
            }
            self.tell_of_data(viewer, player, &new, &state)?;
        }
        Ok(())
    }

    fn tell_of_data(
        &mut self,
        viewer: PlayerId,
        player: PlayerId,
        data: &Saved,
        state: &dyn Fn(&str) -> i64,
    ) -> Fallible<()> {
        const EVENT: &str = "_onPlayerDataUpdated";
        let ty = Type::known("VRCSDK3PersistencePlayerDataState");
        let info = |key: &String| {
            assemble(INFO, vec![key.as_str().into(), Enum::new(ty.clone(), state(key)).into()])
        };
        let infos = data.keys().map(info).collect::<Fallible<_>>()?;
        let infos = Array::new(Type::known(INFO).array()?, infos)?;
        let arguments = [self.player_object(viewer, player), infos.into()];
        self.listeners(viewer, EVENT).into_iter().for_each(|at| self.raise(at, EVENT, &arguments));
        Ok(())
    }

    /// Gives `viewer` what was saved for these players, and then says that it has.
    pub(in crate::world) fn restore(
        &mut self,
        viewer: PlayerId,
        players: &[PlayerId],
    ) -> Fallible<()> {
        for &player in players {
            if let Some(data) = self.server.saved.get(&self.client(player).name).cloned() {
                self.client_mut(viewer).player_data.insert(player, data.clone());
                self.tell_of_data(viewer, player, &data, &|_| RESTORED)?;
            }
        }
        self.announce(viewer, "_onPlayerRestored", players);
        Ok(())
    }

    /// One who comes back gets what their player objects sent last, where VRC Enable Persistence says so.
    pub(in crate::world) fn restore_player_objects(&mut self, player: PlayerId) {
        let client = &self.clients[player.0];
        let Some(before) = self.clients[..player.0].iter().rposition(|it| it.name == client.name)
        else {
            return;
        };
        for ((_, old), (_, new)) in
            self.player_parts(PlayerId(before)).into_iter().zip(self.player_parts(player))
        {
            let persists = client
                .lineage(new)
                .any(|it| client.component(it.holder, "VRCEnablePersistence").is_some());
            if let Some(packet) = self.server.packets.remove(&old).filter(|_| persists) {
                self.server.packets.insert(new, packet);
            }
        }
    }
}
