//! What went wrong without stopping the world: halts, refusals, and reasons to doubt a behaviour.

use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::HashMap;

use super::error::Stop;
use super::part::{PartId, Place, Site};
use super::state::World;
use crate::base::limits::Limit;
use crate::vm::{ExternId, Value};

/// VRChat raises these though no player does anything, and a world never does.
const UNPROMPTED: [&str; 9] = [
    "_onAvatarChanged",
    "_onAvatarEyeHeightChanged",
    "_onImageLoadSuccess",
    "_onInputMethodChanged",
    "_onLanguageChanged",
    "_onScreenUpdate",
    "_onStringLoadSuccess",
    "_onVideoReady",
    "_onVideoStart",
];

#[derive(Default)]
pub struct Record {
    /// Only a lenient world keeps them, and a copy starts with none.
    pub halts: Vec<Halt>,
    pub refusals: Vec<Refusal>,
    /// Why a behaviour may hold other values than it would in VRChat.
    pub doubts: HashMap<PartId, Rc<str>>,
    /// The externs that have had a made-up result, by the behaviours that called them.
    pub guesses: HashMap<PartId, Vec<ExternId>>,
}

pub struct Halt {
    pub at: Place,
    pub stop: Stop,
    /// Why it may not happen in VRChat.
    pub doubt: Option<Rc<str>>,
}

/// A network event or a serialization that VRChat drops.
#[derive(Clone)]
pub struct Refusal {
    pub at: Place,
    /// The event's name, or one of the two below.
    pub what: String,
    pub reason: String,
    pub site: Option<Site>,
}

impl Refusal {
    /// By somebody who isn't the owner, which is often meant.
    pub const REQUEST: &str = "RequestSerialization";
    pub const SERIALIZATION: &str = "serialization";
}

impl Record {
    pub fn copy(&self) -> Self {
        let Self { refusals, doubts, guesses, .. } = self;
        let (refusals, doubts, guesses) = (refusals.clone(), doubts.clone(), guesses.clone());
        Self { halts: Vec::new(), refusals, doubts, guesses }
    }

    /// The signatures of the externs whose results were made up for these behaviours.
    pub fn guesses_of(&self, behaviours: impl IntoIterator<Item = PartId>) -> BTreeSet<String> {
        let ids = behaviours.into_iter().filter_map(|it| self.guesses.get(&it)).flatten();
        ids.map(|id| id.signature().to_string()).collect()
    }
}

impl World<'_> {
    pub(super) fn refuse(&mut self, at: Place, what: &str, reason: &str) {
        let note = match what {
            Refusal::REQUEST => format!("`{what}` did nothing, since {reason}"),
            Refusal::SERIALIZATION => format!("nothing was synced, since {reason}"),
            _ => format!("the network event `{what}` was not sent: {reason}"),
        };
        self.note(at, &note);
        if self.record.refusals.len() < Limit::PENDING_EVENTS.maximum() {
            let (what, reason) = (what.to_owned(), reason.to_owned());
            self.record.refusals.push(Refusal { at, what, reason, site: self.running_site() });
        }
    }

    /// Keeps the first reason, which is the rest of a sentence about the behaviour.
    pub(super) fn doubt(&mut self, at: Place, reason: impl FnOnce(&Self) -> String) {
        if self.is_lenient() && !self.record.doubts.contains_key(&at.part) {
            let reason = format!("`{}` {}", self.name_at(at), reason(self));
            self.record.doubts.insert(at.part, reason.into());
        }
    }

    /// Doubts a behaviour that the scene doesn't tell all of, or that waits for the engine.
    pub(super) fn doubt_unknown_fields(&mut self, at: Place) {
        let (Some(code), piece) = (self.code(at), self.part(at).piece) else { return };
        if let Some(event) = UNPROMPTED.iter().find(|event| code.has(event)) {
            self.doubt(at, |_| format!("waits for `{event}`"));
        } else if piece.is_some_and(|piece| piece.is_partial) {
            self.doubt(at, |_| "has its values in a missing prefab".to_owned());
        }
    }

    /// A prefab or a program is made to be wired up in a scene.
    pub(super) fn doubt_empty_fields(&mut self, at: Place) {
        let Some(program) = self.code(at).map(|code| code.program) else { return };
        let is_empty =
            |value: &Value| value.is_null() || matches!(value, Value::Array(it) if it.len() == 0);
        let mut fields = program.variables.exports.iter();
        if let Some(Some(name)) =
            self.inspect(at, |it| fields.find(|name| it.get(name).is_ok_and(is_empty)))
        {
            self.doubt(at, |_| format!("has a field that a scene may fill: `{name}`"));
        }
    }

    /// One behaviour has taken a value or an order from another.
    pub(super) fn pass_doubt(&mut self, from: Place, to: Place) {
        if let Some(reason) = self.record.doubts.get(&from.part).cloned() {
            self.record.doubts.entry(to.part).or_insert(reason);
        }
    }
}
