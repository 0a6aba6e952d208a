//! All that a world holds: its plan, each player's client and behaviours, and the server.

use std::collections::{BTreeSet, VecDeque};
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::{IndexMap, IndexSet};

use super::client::{Client, Saved};
use super::clock::Pace;
use super::error::Error;
use super::externs::Known;
use super::ledger::Ledger;
use super::network::Lag;
use super::part::{Origin, Part, PartId, Place, PlayerId, SyncMethod};
use super::plan::{Code, Plan};
use super::record::Record;
use super::watch::Watch;
use crate::vm::inside::{Copier, Memory, Request};
use crate::vm::{Machine, Value};

/// How many notes a world keeps.
const MOST_NOTES: usize = 20;

/// Behaviours, objects and players, with a clock and a network. The same calls give the same run.
///
/// Unless the network lags, each call returns once all that it has sent has arrived. It reports the
/// first fault on the way.
/// As in VRChat, that halts only the faulty behaviour, and only for that player.
pub struct World<'a> {
    pub(super) plan: Rc<Plan<'a>>,
    /// By [`PlayerId`].
    pub(super) clients: Vec<Client<'a>>,
    /// For each player, the behaviours that have a program, from the top of the hierarchy down.
    pub(super) scripts: Vec<IndexMap<PartId, Script, foldhash::fast::RandomState>>,
    pub(super) server: Server,
    /// The clock, in sixtieths of a second.
    pub(super) frame: u64,
    pub(super) pace: Pace,
    /// False while a scenario's names are checked, and after a fault that VRChat wouldn't have.
    pub(super) runs_code: bool,
    pub(super) notes: IndexSet<String>,
    /// The names behind the ids of shader properties and animator parameters.
    pub(super) hashed_names: HashMap<i32, String>,
    pub(super) known_externs: Known,
    pub(super) turn: Turn,
    pub(super) record: Record,
    pub(super) ledger: Ledger,
    pub(super) watch: Option<Watch>,
    /// Which set of values stands for what only the engine knows. The first is the neutral one.
    pub(super) guess: usize,
}

/// What lasts only as long as one call of the world.
#[derive(Default)]
pub struct Turn {
    /// The events that are waiting for an extern to return, outermost first.
    pub waiting: Vec<(Place, Request)>,
    pub steps_left: u64,
    pub is_in_fixed_update: bool,
    /// The player whose own step is running.
    pub actor: Option<PlayerId>,
    /// Whether the events of a serialization are running.
    pub is_in_sync: bool,
    /// How many controls are calling one another.
    pub control_depth: usize,
    /// The continuous behaviours whose variables may have changed.
    pub touched: IndexSet<Place, foldhash::fast::RandomState>,
    /// What `Destroy` takes away once the current event is over.
    pub doomed: VecDeque<Place>,
    /// The player whose leaving the others are being told of.
    pub leaver: Option<PlayerId>,
    pub failure: Option<Error>,
}

/// What is between the players. No program holds one of its arrays, so a copy can share them.
#[derive(Clone, Default)]
pub struct Server {
    /// The master is the first.
    pub present: Vec<PlayerId>,
    pub lag: Option<Lag>,
    /// In the order of the frames in which they arrive.
    pub messages: VecDeque<(u64, Message)>,
    /// Of each GameObject that isn't the master's.
    pub owners: HashMap<PartId, PlayerId>,
    /// What each behaviour sent last.
    pub packets: HashMap<PartId, Packet>,
    /// The continuous behaviours whose next regular send would make a difference.
    pub resent: BTreeSet<PartId>,
    /// The requests that wait for the next frame.
    pub postponed: Vec<Place>,
    /// What object pools and VRC Object Sync have sent last.
    pub properties: IndexMap<(PartId, &'static str), Value>,
    /// By the player's name, so that it is still there when they come back.
    pub saved: HashMap<String, Saved>,
    /// The pickups that are held, and the triggers that somebody stands in.
    pub held: Vec<Place>,
    pub entered: Vec<Place>,
}

/// A behaviour's synced values.
#[derive(Clone)]
pub struct Packet {
    pub values: Rc<[Value]>,
    pub sent_in: u64,
    /// Counts the behaviour's packets.
    pub serial: u64,
}

#[derive(Clone)]
pub enum Message {
    Event {
        from: PlayerId,
        behaviour: PartId,
        /// `None` for whoever owns it on arrival.
        to: Option<PlayerId>,
        name: Rc<str>,
        arguments: Rc<[(String, Value)]>,
    },
    /// The owner is to send its synced variables.
    Serialize(Place),
    Values {
        from: PlayerId,
        to: Place,
        packet: Packet,
    },
    Transfer {
        asker: Place,
        new_owner: PlayerId,
    },
    Property {
        from: Place,
        name: &'static str,
        value: Value,
    },
    /// This player's `PlayerData` has changed.
    Save(PlayerId),
}

/// One player's copy of a behaviour that has a program.
pub struct Script {
    pub memory: Memory,
    pub status: Status,
}

#[derive(Clone, Default)]
pub struct Status {
    /// Its position among the plan's codes.
    pub code: usize,
    pub is_continuous: bool,
    pub has_started: bool,
    pub is_halted: bool,
    /// Enabled, and on an active GameObject.
    pub is_active: bool,
    pub request: SyncRequest,
    /// Whether synced values have arrived before its start.
    pub has_missed_values: bool,
    /// If it is continuous, the synced values as they were last sent or received.
    pub synced: Rc<[Value]>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum SyncRequest {
    #[default]
    None,
    Queued,
    Sending,
    /// Asked for from the events of a serialization, which would otherwise never end.
    NextFrame,
}

impl<'a> World<'a> {
    /// A world that goes on from here just as this one would, and apart from it.
    ///
    /// The two share their programs and their scene, and each behaviour's variables until one of them
    /// uses that behaviour. So a copy costs far less than a start.
    pub fn copy(&mut self) -> Result<Self, Error> {
        let (mut clients, mut scripts) = (Vec::new(), Vec::new());
        for (client, own) in self.clients.iter().zip(&mut self.scripts) {
            let mut copier = Copier::default();
            clients.push(client.copy(&mut copier)?);
            let copies = own.iter_mut().map(|(id, Script { memory, status })| {
                Ok((*id, Script { memory: memory.copy(&mut copier)?, status: status.clone() }))
            });
            scripts.push(copies.collect::<Result<_, Error>>()?);
        }
        Ok(Self {
            plan: self.plan.clone(),
            clients,
            scripts,
            server: self.server.clone(),
            notes: self.notes.clone(),
            hashed_names: self.hashed_names.clone(),
            known_externs: self.known_externs.clone(),
            turn: Turn::default(),
            record: self.record.copy(),
            ledger: self.ledger.clone(),
            watch: None,
            ..*self
        })
    }

    pub(super) fn client(&self, player: PlayerId) -> &Client<'a> {
        &self.clients[player.0]
    }

    pub(super) fn client_mut(&mut self, player: PlayerId) -> &mut Client<'a> {
        &mut self.clients[player.0]
    }

    pub(super) fn part(&self, at: Place) -> &Part<'a> {
        self.client(at.player).part(at.part)
    }

    pub(super) fn status(&self, at: Place) -> Option<&Status> {
        Some(&self.scripts[at.player.0].get(&at.part)?.status)
    }

    pub(super) fn status_mut(&mut self, at: Place) -> Option<&mut Status> {
        Some(&mut self.scripts[at.player.0].get_mut(&at.part)?.status)
    }

    pub(super) fn code(&self, at: Place) -> Option<&Code<'a>> {
        Some(&self.plan.codes[self.status(at)?.code])
    }

    /// Looks at a behaviour's variables.
    pub(super) fn inspect<T>(
        &mut self,
        at: Place,
        job: impl FnOnce(&mut Machine<'a>) -> T,
    ) -> Option<T> {
        let Script { memory, status } = self.scripts[at.player.0].get_mut(&at.part)?;
        Some(self.plan.codes[status.code].machine.borrow_mut().with_memory(memory, job))
    }

    /// The same for a job that may change them.
    pub(super) fn alter<T>(
        &mut self,
        at: Place,
        job: impl FnOnce(&mut Machine<'a>) -> T,
    ) -> Option<T> {
        if self.status(at)?.is_continuous {
            self.turn.touched.insert(at);
        }
        self.inspect(at, job)
    }

    /// A player's copies of the behaviours, from the top of the hierarchy down.
    pub(super) fn behaviours(&self, player: PlayerId) -> Vec<Place> {
        self.scripts[player.0].keys().map(|&id| player.at(id)).collect()
    }

    /// The behaviours on a part's GameObject.
    pub(super) fn behaviours_on(&self, at: Place) -> Vec<Place> {
        let components = self.client(at.player).holder(at.part).components.iter();
        components.map(|&id| at.player.at(id)).filter(|&it| self.status(it).is_some()).collect()
    }

    pub(super) fn sync_method(&self, at: Place) -> SyncMethod {
        let part = self.part(at);
        let role = part
            .role
            .filter(|role| role.runs && !matches!(part.origin, Origin::Local | Origin::Prefab));
        role.map_or(SyncMethod::None, |role| role.sync)
    }

    /// The last player never leaves, so there always is one.
    pub(super) fn master_id(&self) -> PlayerId {
        self.server.present[0]
    }

    pub(super) fn owner(&self, at: Place) -> PlayerId {
        let part = self.part(at);
        match (part.origin, self.client(at.player).owners.get(&part.holder)) {
            (Origin::Player(owner), _) | (_, Some(&owner)) => owner,
            _ => self.master_id(),
        }
    }

    /// The owner as the server has it, which a player who has just asked for a change sees otherwise.
    pub(super) fn true_owner(&self, part: PartId) -> PlayerId {
        let part = self.client(self.master_id()).part(part);
        match (part.origin, self.server.owners.get(&part.holder)) {
            (Origin::Player(owner), _) | (_, Some(&owner)) => owner,
            _ => self.master_id(),
        }
    }

    pub(super) fn is_lenient(&self) -> bool {
        self.plan.setup.is_lenient
    }

    /// The `VRCPlayerApi` by which `viewer` knows `player`.
    pub(super) fn player_object(&self, viewer: PlayerId, player: PlayerId) -> Value {
        self.client(viewer).players[player.0].clone().into()
    }

    /// Keeps what VRChat would pass over in silence, or only log. The latest are the most telling.
    pub(super) fn note(&mut self, at: Place, what: &str) {
        let client = self.client(at.player);
        let note = format!("`{}` for {}: {what}", client.name_of(at.part), client.name);
        self.notes.insert(crate::base::printable::printable(&note).into_owned());
        if self.notes.len() > MOST_NOTES {
            self.notes.shift_remove_index(0);
        }
    }
}
