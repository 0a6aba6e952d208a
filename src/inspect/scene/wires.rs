//! Who calls whom in a scene, as far as the programs and the Inspector settle that.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Serialize;

use super::Scene;
use super::datum::Datum;
use super::model::Behaviour;
use super::sends::{Given, Send, sends};
use crate::catalog::Api;

/// One way in which a behaviour is reached.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[non_exhaustive]
pub struct Wire {
    /// Where it starts.
    pub from: Sender,
    /// An index of [`Scene::behaviours`].
    pub to: usize,
    /// What goes along it.
    pub kind: WireKind,
    /// The event, or for a reference the variable.
    pub name: String,
}

/// The start of a [`Wire`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(untagged)]
pub enum Sender {
    /// An index of [`Scene::behaviours`].
    Behaviour(usize),
    /// The path of a button or the like.
    Control(String),
}

/// What a [`Wire`] carries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum WireKind {
    /// An event that runs for one player.
    Event,
    /// An event that is sent to other players.
    Network,
    /// An Inspector value, with no event that is known to go through it.
    Reference,
}

impl Scene {
    /// Leaves out the events that a behaviour sends itself for one player.
    pub fn wires(&self, api: Option<&Api>) -> Vec<Wire> {
        let behaviours = || self.behaviours.iter().enumerate();
        let indices: HashMap<_, _> = behaviours().map(|(at, it)| (it.place.position, at)).collect();
        let (mut wires, mut known) = (BTreeSet::new(), HashMap::default());
        let mut add = |from: Sender, target: usize, kind, name: &str| {
            let wire = indices.get(&target).map(|&to| Wire { from, to, kind, name: name.into() });
            wires.extend(wire);
        };
        for control in &self.controls {
            for (target, event) in control.calls().filter_map(event_of) {
                add(Sender::Control(control.object.clone()), target, WireKind::Event, event);
            }
        }
        for (index, behaviour) in behaviours() {
            let mut called = BTreeSet::from([behaviour.place.position]);
            let own = (behaviour.code.as_ref())
                .map(|code| &*known.entry(Arc::as_ptr(code)).or_insert_with(|| sends(code, api)));
            for send in own.into_iter().flatten() {
                let kind = if send.is_networked { WireKind::Network } else { WireKind::Event };
                let mut targets = targets_of(behaviour, send);
                targets.retain(|it| send.is_networked || it.0 != behaviour.place.position);
                for event in events_of(behaviour, send) {
                    for &(target, _) in &targets {
                        called.insert(target);
                        add(Sender::Behaviour(index), target, kind, event);
                    }
                }
            }
            for setting in &behaviour.values {
                let linked = setting.value.parts().into_iter().filter_map(linked_behaviour);
                for target in linked.filter(|target| !called.contains(target)) {
                    add(Sender::Behaviour(index), target, WireKind::Reference, &setting.name);
                }
            }
        }
        Vec::from_iter(wires)
    }
}

/// The behaviour that a control's call goes to, and the event that it runs there.
pub fn event_of(datum: &Datum) -> Option<(usize, &str)> {
    let Datum::Call(call) = datum else { return None };
    let event = match (&*call.method, &call.arguments[..]) {
        _ if call.is_off => return None,
        ("SendCustomEvent" | "RunProgram", [Datum::Text(event)]) => event,
        ("Interact", _) => "_interact",
        _ => return None,
    };
    Some((linked_behaviour(&call.target)?, event))
}

/// The position of each behaviour that it may go to, with the variable that holds that.
pub fn targets_of<'a>(behaviour: &Behaviour, send: &'a Send) -> Vec<(usize, Option<&'a str>)> {
    let mut targets = Vec::new();
    for given in &send.targets {
        match given {
            Given::Variable(name) => {
                let linked = parts(behaviour, name).into_iter().filter_map(linked_behaviour);
                targets.extend(linked.map(|it| (it, Some(name.as_str()))));
            }
            _ => targets.push((behaviour.place.position, None)),
        }
    }
    targets
}

pub fn events_of<'a>(behaviour: &'a Behaviour, send: &'a Send) -> Vec<&'a String> {
    let mut events = Vec::new();
    for given in &send.events {
        match given {
            Given::Text(text) => events.push(text),
            Given::Variable(name) => {
                events.extend(parts(behaviour, name).into_iter().filter_map(text));
            }
            Given::This => {}
        }
    }
    events.retain(|event| !event.is_empty());
    events
}

fn parts<'a>(behaviour: &'a Behaviour, variable: &str) -> Vec<&'a Datum> {
    let setting = behaviour.values.iter().find(|it| it.name == variable);
    setting.map(|it| it.value.parts()).unwrap_or_default()
}

fn text(datum: &Datum) -> Option<&String> {
    if let Datum::Text(text) = datum { Some(text) } else { None }
}

fn linked_behaviour(datum: &Datum) -> Option<usize> {
    if let Datum::Object(link) = datum { link.behaviour } else { None }
}
