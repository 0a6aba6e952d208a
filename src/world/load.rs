//! Where the frame goes: the ledger's accounts, under the behaviours' names.

use std::collections::BTreeMap;

use super::clock::FRAMES_A_SECOND;
use super::ledger::{Account, Ledger};
use super::part::{Place, PlayerId, Site};
use super::state::World;
use crate::vm::Address;

/// How many frames an idle one is the mean of: two seconds.
const IDLE_FRAMES: u64 = 120;

/// An instruction of one behaviour.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The behaviour's name.
    pub behaviour: String,
    /// The position of its program, as in [`Stop::program`](super::Stop::program).
    pub program: usize,
    /// Where the instruction stands in that.
    pub address: Address,
}

/// How often each instruction of one behaviour ran.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Counts {
    /// The behaviour's name.
    pub behaviour: String,
    /// The position of its program, as in [`Stop::program`](super::Stop::program).
    pub program: usize,
    /// By the instructions' addresses.
    pub counts: BTreeMap<Address, u64>,
    /// The entry of each event that an instruction started, that instruction, and how often.
    pub senders: Vec<(Address, Position, u64)>,
}

/// What ran for one player in one frame or several.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Frames {
    /// How many frames the counts are the sums of.
    pub count: u64,
    /// The mean cost of one, in Int32 additions.
    pub cost: f64,
    /// Each behaviour that ran.
    pub behaviours: Vec<Counts>,
}

/// The bytes that one behaviour sends, without VRChat's headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// In a second in which no player does anything.
    pub idle: usize,
    /// In its busiest second.
    pub busiest: usize,
}

/// What a world asks of a player's computer and of the network.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Load {
    /// The master's frames while no player does anything.
    pub idle: Frames,
    /// The costliest frame of any player, but for the one in which their world loads.
    pub worst: Frames,
    /// By the behaviours' names.
    pub traffic: BTreeMap<String, Traffic>,
}

impl Load {
    /// Keeps the greater of each.
    pub fn merge(&mut self, other: Self) {
        for (own, other) in [(&mut self.idle, other.idle), (&mut self.worst, other.worst)] {
            if other.cost > own.cost {
                *own = other;
            }
        }
        for (behaviour, Traffic { idle, busiest }) in other.traffic {
            let own = self.traffic.entry(behaviour).or_default();
            *own = Traffic { idle: own.idle.max(idle), busiest: own.busiest.max(busiest) };
        }
    }
}

impl World<'_> {
    /// After [`Setup::profile`](super::Setup::profile), how often each instruction of a behaviour ran,
    /// over all players.
    pub fn profile(&self, behaviour: &str) -> BTreeMap<Address, u64> {
        let counts = self.counts().into_iter().find(|it| it.behaviour == behaviour);
        counts.map(|it| it.counts).unwrap_or_default()
    }

    /// The same for each behaviour that has run.
    pub fn counts(&self) -> Vec<Counts> {
        self.itemise(&self.ledger.total, None)
    }

    /// The worst frame so far, and what idle ones would cost from here on. The world stays as it is.
    pub fn load(&mut self) -> Load {
        let mut load = self.load_so_far();
        let Ok(mut idle) = self.copy() else { return load };
        idle.ledger = Ledger::new(true);
        // After a fault, the frames before it count.
        let _ = idle.frames(IDLE_FRAMES);
        let (master, count) = (idle.master_id(), (idle.frame - self.frame).max(1));
        load.idle = idle.frames_of(&idle.ledger.total, Some(master), count);
        let measured = idle.ledger.traffic.iter().map(|(&part, sent)| {
            (master.at(part), sent.total * FRAMES_A_SECOND as usize / count as usize)
        });
        let mut rates: Vec<_> = measured.collect();
        rates.extend(idle.behaviours(master).into_iter().map(|at| (at, idle.steady_rate(at))));
        for (at, rate) in rates.into_iter().filter(|(_, rate)| *rate > 0) {
            let traffic = load.traffic.entry(idle.name_at(at)).or_default();
            *traffic = Traffic { idle: traffic.idle + rate, busiest: traffic.busiest + rate };
        }
        load
    }

    /// The same without the idle frames.
    pub(super) fn load_so_far(&self) -> Load {
        // What a leaver's player objects have sent, the others' have too.
        let known = self
            .ledger
            .traffic
            .iter()
            .filter(|(part, _)| self.client(self.master_id()).knows(**part));
        let traffic = known.map(|(&part, sent)| {
            (self.name_at(self.master_id().at(part)), Traffic { idle: 0, busiest: sent.busiest })
        });
        let worst = self.frames_of(&self.ledger.worst, None, 1);
        Load { idle: Frames::default(), worst, traffic: traffic.collect() }
    }

    fn frames_of(&self, account: &Account, player: Option<PlayerId>, count: u64) -> Frames {
        let behaviours = self.itemise(account, player);
        let cost_of = |own: &Counts| -> u64 {
            let weights = &self.plan.codes[own.program].weights;
            own.counts.iter().map(|(&address, count)| count * weights.at(address)).sum()
        };
        let cost = behaviours.iter().map(cost_of).sum::<u64>() as f64 / 10.0 / count as f64;
        Frames { count, cost, behaviours }
    }

    fn itemise(&self, account: &Account, player: Option<PlayerId>) -> Vec<Counts> {
        let is_wanted = |site: &Site| player.is_none_or(|it| it == site.at.player);
        let (mut all, mut names) = (BTreeMap::<_, Counts>::new(), BTreeMap::new());
        let mut key = |site: &Site| {
            (names.entry(site.at).or_insert_with(|| self.name_at(site.at)).clone(), site.code)
        };
        for (site, count) in account.counts.iter().filter(|(site, _)| is_wanted(site)) {
            *all.entry(key(site)).or_default().counts.entry(site.address).or_default() += count;
        }
        let events = account.events.iter().filter(|((sender, _), _)| is_wanted(sender));
        for (&(sender, entry), &count) in BTreeMap::from_iter(events) {
            let row = (entry.address, self.position(sender), count);
            all.entry(key(&entry)).or_default().senders.push(row);
        }
        let named = |((behaviour, program), counts)| Counts { behaviour, program, ..counts };
        all.into_iter().map(named).collect()
    }

    pub(super) fn position(&self, site: Site) -> Position {
        Position { behaviour: self.name_at(site.at), program: site.code, address: site.address }
    }

    pub(super) fn name_at(&self, at: Place) -> String {
        let client = self.client(at.player);
        if client.knows(at.part) { client.name_of(at.part) } else { "(destroyed)".to_owned() }
    }
}
