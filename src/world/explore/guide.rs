//! What the runs so far have taught: it leads the next ones to the code that hasn't run yet.

use std::collections::{BTreeMap, BTreeSet};

use fixedbitset::FixedBitSet;

use super::examine::Personal;
use super::findings::{Kind, Unexplored};
use super::moves::{Move, Script};
use super::offers::Offer;
use super::symptom::{Origin, Symptom};
use crate::world::ledger::Sent;
use crate::world::part::PartId;
use crate::world::sight::Spot;

/// How many runs are kept for one origin, in case the first is no finding.
const MOST_SUSPECTS: usize = 3;
/// The most moves that a later run starts with.
const LONGEST_OPENING: usize = 12;

/// How much an offer draws: one that nobody has taken, one that ran no code, one whose behaviours
/// use the network, and one whose programs haven't run at all.
const UNTRIED: f32 = 16.0;
const IDLE: f32 = 0.25;
const NETWORKED: f32 = 4.0;
const UNREACHED: f32 = 4.0;

#[derive(Clone, Default)]
pub struct Guide {
    pub runs: usize,
    pub work: u64,
    /// For each program: where instructions have run, and how many it has.
    pub reached: Vec<FixedBitSet>,
    pub sizes: Vec<usize>,
    offers: BTreeMap<Offer, Taken>,
    /// Moves that led to new code.
    pub openings: Vec<Vec<Move>>,
    pub personal: Personal,
    pub suspects: BTreeMap<(Kind, Origin), Suspects>,
    pub given_up: BTreeMap<PartId, Unexplored>,
    pub traffic: BTreeMap<PartId, Sent>,
    /// The run with the costliest frame, and that cost.
    pub worst: Option<(u64, Script)>,
    /// How many runs couldn't go on, and why the first couldn't.
    pub cut_short: Option<(usize, String)>,
}

/// What taking an offer has done.
#[derive(Clone, Default)]
pub struct Taken {
    pub times: u32,
    pub behaviours: BTreeSet<PartId>,
    pub codes: BTreeSet<usize>,
    pub is_networked: bool,
}

#[derive(Clone, Default)]
pub struct Suspects {
    /// The shortest first.
    pub runs: Vec<(Script, Symptom)>,
    /// Each spot at which it showed, by its path.
    pub paths: BTreeSet<String>,
}

/// What one run has taught.
pub struct Lesson {
    pub script: Script,
    pub work: u64,
    pub reached: Vec<FixedBitSet>,
    /// How many of its moves it took to reach all that was new.
    pub opening: usize,
    pub taken: Vec<(Offer, Taken)>,
    pub symptoms: Vec<Symptom>,
    pub personal: Vec<Spot>,
    pub given_up: Vec<(PartId, Unexplored)>,
    pub traffic: BTreeMap<PartId, Sent>,
    pub worst_cost: u64,
    pub cut_short: Option<String>,
}

impl Guide {
    pub fn count_new(&self, reached: &[FixedBitSet]) -> usize {
        reached.iter().zip(&self.reached).map(|(own, known)| own.difference_count(known)).sum()
    }

    pub fn reach(&mut self, reached: &[FixedBitSet]) {
        self.reached.iter_mut().zip(reached).for_each(|(known, own)| known.union_with(own));
    }

    /// The share of each program that hasn't run.
    pub fn unreached(&self) -> Vec<f32> {
        let share = |(reached, &size): (&FixedBitSet, &usize)| {
            size.saturating_sub(reached.count_ones(..)) as f32 / size.max(1) as f32
        };
        self.reached.iter().zip(&self.sizes).map(share).collect()
    }

    pub fn draw_of(&self, offer: &Offer, unreached: &[f32]) -> f32 {
        let Some(taken) = self.offers.get(offer) else { return UNTRIED };
        let unreached = taken.codes.iter().map(|&code| unreached[code]).fold(0.0, f32::max);
        let draw = if taken.codes.is_empty() { IDLE } else { 1.0 + UNREACHED * unreached };
        (draw + if taken.is_networked { NETWORKED } else { 0.0 }) / (1 + taken.times) as f32
    }

    /// Whether an offer is known to run one of these behaviours.
    pub fn bears_on(&self, offer: &Offer, behaviours: &BTreeSet<PartId>) -> bool {
        self.offers.get(offer).is_some_and(|it| !it.behaviours.is_disjoint(behaviours))
    }

    pub fn suspect(&mut self, script: &Script, symptom: Symptom) {
        let suspects = self.suspects.entry((symptom.kind, symptom.origin.clone())).or_default();
        suspects.paths.insert(symptom.path.clone());
        let rank = suspects.runs.partition_point(|it| it.0.moves.len() <= script.moves.len());
        if rank < MOST_SUSPECTS && suspects.runs.first().is_none_or(|it| !it.0.moves.is_empty()) {
            suspects.runs.insert(rank, (script.clone(), symptom));
            suspects.runs.truncate(MOST_SUSPECTS);
        }
    }

    pub fn learn(&mut self, lesson: Lesson) {
        (self.runs, self.work) = (self.runs + 1, self.work + lesson.work);
        if self.count_new(&lesson.reached) > 0 && (1..=LONGEST_OPENING).contains(&lesson.opening) {
            self.openings.push(lesson.script.moves[..lesson.opening].to_vec());
        }
        self.reach(&lesson.reached);
        for (offer, taken) in lesson.taken {
            let known = self.offers.entry(offer).or_default();
            known.times += 1;
            known.behaviours.extend(taken.behaviours);
            known.codes.extend(taken.codes);
            known.is_networked |= taken.is_networked;
        }
        self.personal.by_moves.extend(lesson.personal);
        lesson.symptoms.into_iter().for_each(|symptom| self.suspect(&lesson.script, symptom));
        for (behaviour, row) in lesson.given_up {
            self.given_up.entry(behaviour).or_insert(row);
        }
        for (behaviour, sent) in lesson.traffic {
            let known = self.traffic.entry(behaviour).or_default();
            known.busiest = known.busiest.max(sent.busiest);
        }
        if let Some(reason) = lesson.cut_short {
            self.cut_short.get_or_insert((0, reason)).0 += 1;
        }
        if self.worst.as_ref().is_none_or(|(cost, _)| *cost < lesson.worst_cost) {
            self.worst = Some((lesson.worst_cost, lesson.script));
        }
    }
}
