//! What looks wrong in one run. It is a finding only once it has been shrunk and confirmed.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::findings::{Kind, Unexplored, View};
use crate::vm::Address;
use crate::world::part::{PartId, Place, Site};
use crate::world::record::{Halt, Refusal};
use crate::world::sight::{Seen, Spot};
use crate::world::state::World;

#[derive(Clone, Debug)]
pub struct Symptom {
    pub kind: Kind,
    /// For a halt or a refusal, the behaviour with the address or the event for a name.
    pub spot: Spot,
    pub origin: Origin,
    /// As a scenario names the spot.
    pub path: String,
    pub reason: Option<String>,
    pub views: Vec<(View, Seen)>,
    /// The behaviours that hold or wrote it.
    pub involved: Vec<PartId>,
    /// For something visible that only one player has: the synced variables that it may hang on.
    pub causes: Vec<Spot>,
}

/// What the symptoms of one mistake have in common, on however many objects.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Origin {
    /// In the program at this position.
    Instruction(usize, Address),
    Name(usize, Arc<str>),
    Spot(Spot),
}

#[derive(Clone, Default)]
pub struct Incidents {
    pub symptoms: Vec<Symptom>,
    /// Each behaviour that has halted for anyone, and why it isn't explored if VRChat may differ.
    pub halted: BTreeMap<PartId, Option<Unexplored>>,
    /// Each halt, whatever it rests on.
    pub faults: Vec<Spot>,
}

impl Symptom {
    pub fn is_of(&self, other: &Self) -> bool {
        self.kind == other.kind && self.spot == other.spot
    }

    /// Whether somebody in the other has each value that somebody has here.
    pub fn has_values_of(&self, other: &Self) -> bool {
        self.views.iter().all(|(_, own)| other.views.iter().any(|(_, seen)| seen.is_like(own)))
    }
}

impl Incidents {
    pub fn extend(&mut self, later: Self) {
        self.symptoms.extend(later.symptoms);
        self.faults.extend(later.faults);
        for (behaviour, reason) in later.halted {
            self.halted.entry(behaviour).or_insert(reason);
        }
    }

    pub fn has_refused(&self, behaviour: PartId) -> bool {
        self.symptoms.iter().any(|it| it.kind == Kind::Dropped && it.spot.part == behaviour)
    }
}

impl World<'_> {
    /// Takes the halts and refusals out of the record.
    pub(super) fn incidents(&mut self) -> Incidents {
        let mut incidents = Incidents::default();
        for Halt { at, stop, doubt } in std::mem::take(&mut self.record.halts) {
            let site = Site { at, code: stop.program, address: stop.fault.address };
            let spot = Spot { part: at.part, via: None, name: site.address.to_string().into() };
            let is_true = stop.fault.cause.is_udons() && doubt.is_none();
            let reason = match doubt.filter(|_| stop.fault.cause.is_udons()) {
                Some(doubt) => format!("{}; {doubt}", stop.reason()),
                None => stop.reason(),
            };
            let position = Some(self.position(site));
            let given_up = Unexplored { behaviour: stop.behaviour.clone(), reason, position };
            incidents.halted.entry(at.part).or_insert((!is_true).then_some(given_up));
            incidents.faults.push(spot.clone());
            if is_true {
                incidents.symptoms.push(Symptom {
                    kind: Kind::Halt,
                    origin: Origin::Instruction(site.code, site.address),
                    ..self.incident(at, spot, stop.behaviour.clone(), stop.reason(), Some(site))
                });
            }
        }
        for Refusal { at, what, reason, site } in std::mem::take(&mut self.record.refusals) {
            let spot = Spot { part: at.part, via: None, name: what.as_str().into() };
            if what != Refusal::REQUEST && !incidents.symptoms.iter().any(|it| it.spot == spot) {
                let path = format!("{}.{what}", self.name_at(at));
                incidents.symptoms.push(self.incident(at, spot, path, reason, site));
            }
        }
        incidents
    }

    fn incident(
        &self,
        at: Place,
        spot: Spot,
        path: String,
        reason: String,
        site: Option<Site>,
    ) -> Symptom {
        let player = self.client(at.player).name.clone();
        let view =
            View { player, value: None, writer: site.map(|it| self.position(it)), is_owner: false };
        Symptom {
            kind: Kind::Dropped,
            origin: Origin::Name(self.status(at).map_or(0, |it| it.code), spot.name.clone()),
            involved: [at.part].into_iter().chain(site.map(|it| it.at.part)).collect(),
            causes: Vec::new(),
            spot,
            path,
            reason: Some(reason),
            views: vec![(view, Seen::default())],
        }
    }
}
