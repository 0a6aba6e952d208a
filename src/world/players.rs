//! Joining and leaving, and the objects that come and go with a player.

use super::client::Client;
use super::error::Error;
use super::part::{Label, Origin, Part, PartId, Place, PlayerId};
use super::random::Random;
use super::setup::PLAYER;
use super::state::World;
use crate::base::limits::Limit;
use crate::vm::inside::Fallible;
use crate::vm::{Object, Type};

impl<'a> World<'a> {
    /// The player of this name who is in the instance.
    pub(super) fn player_named(&self, name: &str) -> Result<PlayerId, Error> {
        let found = self.server.present.iter().copied().find(|&it| self.client(it).name == name);
        found.ok_or_else(|| match self.clients.iter().any(|client| client.name == name) {
            true => Error::refused(name, "has left"),
            false => Error::unknown("player", name, self.players()),
        })
    }

    /// Gives a new player a copy of everything. Nothing runs yet.
    pub(super) fn connect(&mut self, name: &str) -> Result<PlayerId, Error> {
        let (player, plan) = (PlayerId(self.clients.len()), self.plan.clone());
        Limit::WORLD_SIZE.check((player.0 + 1) * (player.0 + 1 + plan.behaviours.len()))?;
        let object_for = |player: usize| Object::new(Type::known(PLAYER), PlayerId(player));
        // Players who need the same numbers must agree on a seed, as in VRChat.
        let mut client = Client::new(plan.clone(), name, Random::new(player.0 as i32 + 1));
        client.players = (0..=player.0).map(object_for).collect();
        self.clients.iter_mut().for_each(|other| other.players.push(object_for(player.0)));
        self.clients.push(client);
        self.scripts.push(Default::default());
        plan.behaviours.iter().try_for_each(|&id| self.add_script(player.at(id)))?;
        Ok(player)
    }

    /// Makes a player one of those who are present. Nothing runs yet either.
    pub(super) fn seat(&mut self, player: PlayerId) -> Fallible<()> {
        let client = &mut self.clients[player.0];
        client.joined_in = self.frame;
        client.owners.clone_from(&self.server.owners);
        let departed = (0..player.0).filter(|&it| !self.server.present.contains(&PlayerId(it)));
        departed.for_each(|earlier| client.players[earlier].invalidate());
        for other in self.server.present.clone() {
            self.add_player_objects(player, other)?;
            self.add_player_objects(other, player)?;
        }
        self.server.present.push(player);
        self.add_player_objects(player, player)
    }

    /// Each part of each player object, with its copy for one player.
    pub(super) fn player_parts(&self, owner: PlayerId) -> Vec<(PartId, PartId)> {
        let originals = self.plan.templates.concat();
        let first = self.plan.parts.len() + owner.0 * originals.len();
        originals.into_iter().zip((first..).map(PartId)).collect()
    }

    /// The roots of a player's player objects.
    pub(super) fn player_objects(&self, owner: PlayerId) -> Vec<PartId> {
        let is_root = |id| self.plan.templates.iter().any(|template| template[0] == id);
        self.player_parts(owner).into_iter().filter(|it| is_root(it.0)).map(|it| it.1).collect()
    }

    fn add_player_objects(&mut self, viewer: PlayerId, owner: PlayerId) -> Fallible<()> {
        let plan = self.plan.clone();
        for (template, root) in plan.templates.iter().zip(self.player_objects(owner)) {
            let mut parts: Vec<(_, Part)> =
                template.iter().map(|&id| (id, plan.parts[id.0].clone())).collect();
            parts[0].1.is_on = true;
            let Label { name, above, .. } = parts[0].1.label.clone();
            let name = Some(format!("{} [{}]", name.unwrap_or_default(), owner.0 + 1).into());
            let label = Label { name, twin: None, above };
            self.add_copies(viewer.at(root), parts, Origin::Player(owner), label)?;
        }
        Ok(())
    }

    /// Gives a player's variables and properties their first values.
    pub(super) fn furnish(&mut self, player: PlayerId) -> Result<(), Error> {
        let plan = self.plan.clone();
        for (path, value) in &plan.setup.settings {
            self.assign(player, path, value)?;
        }
        plan.listed.iter().for_each(|&id| self.fill_empty_fields(player.at(id)));
        self.client_mut(player).has_loaded = true;
        for at in self.behaviours(player) {
            if plan.setup.is_fragment {
                self.doubt_empty_fields(at);
            }
            self.mark_as_synced(at)?;
            self.follow_activity(at);
        }
        Ok(())
    }

    /// Runs a player's first frame, and tells their behaviours of everyone who is there.
    pub(super) fn start_client(&mut self, player: PlayerId) {
        self.run_first_frame(player);
        self.announce(player, "_onPlayerJoined", &self.server.present.clone());
    }

    pub(super) fn admit(&mut self, name: &str) -> Result<(), Error> {
        if self.player_named(name).is_ok() || self.plan.setup.things.contains_key(name) {
            return Err(Error::refused(name, "is already in the world"));
        }
        let player = self.connect(name)?;
        self.arrive(player)
    }

    pub(super) fn arrive(&mut self, player: PlayerId) -> Result<(), Error> {
        let earlier = self.server.present.clone();
        self.seat(player)?;
        self.restore_player_objects(player);
        self.furnish(player)?;
        self.start_client(player);
        self.catch_up(player)?;
        for &other in &earlier {
            // In VRChat a join takes many frames, in which these start.
            let mut theirs: Vec<_> =
                self.player_parts(player).into_iter().map(|it| other.at(it.1)).collect();
            theirs.retain(|&at| self.status(at).is_some_and(|status| status.is_active));
            theirs.iter().for_each(|&at| self.start_script(at));
            self.announce(other, "_onPlayerJoined", &[player]);
            theirs.into_iter().try_for_each(|at| self.deserialize(at))?;
        }
        self.restore(player, &self.server.present.clone())?;
        earlier.into_iter().try_for_each(|other| self.restore(other, &[player]))?;
        self.show_bodies();
        self.ledger.close(player, true);
        if self.is_lenient() {
            self.settle();
            self.send_unsent(player)?;
        }
        Ok(())
    }

    /// The leaver stays valid and listed while the others' events run, as in the SDK's simulator.
    pub(super) fn dismiss(&mut self, name: &str) -> Result<(), Error> {
        let leaver = self.player_named(name)?;
        let mut staying: Vec<_> =
            self.server.present.iter().copied().filter(|&it| it != leaver).collect();
        let Some(heir) = self.next_master(&staying) else {
            return Err(Error::refused(name, "is the last player, and the world would end"));
        };
        self.hear_out(leaver);
        self.remove_body(leaver);
        let was_master = self.master_id() == leaver;
        staying.sort_by_key(|&it| !(was_master && it == heir));
        let master = staying[0];
        let is_orphan = |&at: &Place| {
            self.owner(at) == leaver && self.part(at).origin != Origin::Player(leaver)
        };
        let orphans = |&player: &_| {
            self.listeners(player, "_onOwnershipTransferred").into_iter().filter(is_orphan)
        };
        let orphans: Vec<Vec<_>> = staying.iter().map(|player| orphans(player).collect()).collect();
        self.server.present.clone_from(&staying);
        self.turn.leaver = Some(leaver);
        self.server.postponed.retain(|at| at.player != leaver);
        for owners in
            self.clients.iter_mut().map(|it| &mut it.owners).chain([&mut self.server.owners])
        {
            owners.retain(|_, owner| *owner != leaver);
        }
        for (&player, orphans) in staying.iter().zip(orphans) {
            if was_master {
                self.announce(player, "_onMasterTransferred", &[master]);
            }
            let new_owner = [self.player_object(player, master)];
            orphans
                .into_iter()
                .for_each(|at| self.raise(at, "_onOwnershipTransferred", &new_owner));
            self.announce(player, "_onPlayerLeft", &[leaver]);
            self.player_objects(leaver).into_iter().for_each(|root| self.destroy(player.at(root)));
            self.client(player).players[leaver.0].invalidate();
        }
        self.turn.leaver = None;
        Ok(())
    }

    /// The players as a program counts them, in the order of their ids.
    pub(super) fn listed_players(&self) -> Vec<PlayerId> {
        let mut listed: Vec<_> =
            self.server.present.iter().copied().chain(self.turn.leaver).collect();
        listed.sort_by_key(|player| player.0);
        listed
    }
}
