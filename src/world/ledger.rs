//! Counts what runs and what is sent, frame by frame.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};

use super::clock::FRAMES_A_SECOND;
use super::part::{PartId, Place, PlayerId, Site};
use super::state::World;
use super::weights::word;
use crate::vm::Address;
use crate::vm::inside::meter;

/// In the meter's units: the work of one instruction, and of pausing a machine for the world.
const INSTRUCTION_WORK: u64 = 4;
const PAUSE_WORK: u64 = 250;

#[derive(Clone, Default)]
pub struct Ledger {
    /// Whether accounts list their instructions, which is slower.
    pub is_itemised: bool,
    /// For each code, the words at which an instruction has run.
    pub reached: Vec<FixedBitSet>,
    /// The behaviours that have run.
    pub ran: HashSet<PartId>,
    /// The work that the meter doesn't count.
    unmetered: u64,
    /// The work at which a wait is cut short.
    pub deadline: Option<u64>,
    /// The current frame, by player.
    open: Vec<Account>,
    pub worst: Account,
    pub total: Account,
    pub traffic: BTreeMap<PartId, Sent>,
}

/// What ran in some frames.
#[derive(Clone, Default)]
pub struct Account {
    /// In tenths of an addition.
    pub cost: u64,
    pub counts: HashMap<Site, u64>,
    /// How often an instruction has started the event at an entry.
    pub events: HashMap<(Site, Site), u64>,
}

/// The bytes that one behaviour has sent.
#[derive(Clone, Copy, Default)]
pub struct Sent {
    pub total: usize,
    pub busiest: usize,
    /// The current second of the clock, and its bytes so far.
    latest: (u64, usize),
}

impl Ledger {
    pub fn new(is_itemised: bool) -> Self {
        Self { is_itemised, ..Self::default() }
    }

    /// A clock that counts the work of instructions and of externs.
    pub fn work(&self) -> u64 {
        meter::spent().wrapping_add(self.unmetered)
    }

    fn account(&mut self, player: PlayerId) -> &mut Account {
        self.open.resize_with(self.open.len().max(player.0 + 1), Account::default);
        &mut self.open[player.0]
    }

    /// Closes a player's frame, which can be the worst unless the world was loading in it.
    pub fn close(&mut self, player: PlayerId, was_loading: bool) {
        let account = std::mem::take(self.account(player));
        self.total.cost += account.cost;
        for (&site, count) in &account.counts {
            *self.total.counts.entry(site).or_default() += count;
        }
        for (&sites, count) in &account.events {
            *self.total.events.entry(sites).or_default() += count;
        }
        if account.cost > self.worst.cost && !was_loading {
            self.worst = account;
        }
    }
}

impl World<'_> {
    /// Books the instructions that a behaviour has just run.
    pub(super) fn book_instructions(&mut self, at: Place) {
        let Some(code) = self.status(at).map(|status| status.code) else { return };
        let (own, ledger) = (&self.plan.codes[code], &mut self.ledger);
        ledger.reached.resize_with(self.plan.codes.len(), FixedBitSet::new);
        ledger.account(at.player);
        ledger.ran.insert(at.part);
        ledger.unmetered += PAUSE_WORK;
        let Ledger { is_itemised, reached, unmetered, open, .. } = ledger;
        let (reached, account) = (&mut reached[code], &mut open[at.player.0]);
        own.machine.borrow_mut().take_counts(|address, count| {
            reached.grow_and_insert(word(address));
            *unmetered += INSTRUCTION_WORK * count;
            account.cost += count * own.weights.at(address);
            if *is_itemised {
                *account.counts.entry(Site { at, code, address }).or_default() += count;
            }
        });
    }

    /// The extern that is running.
    pub(super) fn running_site(&self) -> Option<Site> {
        let (at, request) = self.turn.waiting.last()?;
        self.site(*at, request.address)
    }

    pub(super) fn site(&self, at: Place, address: Address) -> Option<Site> {
        Some(Site { at, code: self.status(at)?.code, address })
    }

    /// Books that the running extern starts an event.
    pub(super) fn book_event(&mut self, at: Place, entry: Address) {
        if self.ledger.is_itemised
            && let Some(sites) = self.running_site().zip(self.site(at, entry))
        {
            *self.ledger.account(at.player).events.entry(sites).or_default() += 1;
        }
    }

    pub(super) fn book_bytes(&mut self, behaviour: PartId, bytes: usize) {
        let second = self.frame / FRAMES_A_SECOND as u64;
        let sent = self.ledger.traffic.entry(behaviour).or_default();
        sent.latest = (second, bytes + if sent.latest.0 == second { sent.latest.1 } else { 0 });
        sent.total += bytes;
        sent.busiest = sent.busiest.max(sent.latest.1);
    }

    pub(super) fn close_frame(&mut self) {
        for player in (0..self.ledger.open.len()).map(PlayerId) {
            self.ledger.close(player, false);
        }
        self.runs_code &= self.ledger.deadline.is_none_or(|it| self.ledger.work() < it);
    }
}
