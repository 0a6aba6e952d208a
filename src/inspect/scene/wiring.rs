//! Finds what VRChat ignores in a scene: events that their target doesn't export, and synced variables
//! and network events under the sync method None.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::controls::Control;
use super::misses::{Kind, Miss, report};
use super::model::{Behaviour, Place};
use super::sends::{Send, sends};
use super::wires::{event_of, events_of, targets_of};
use crate::base::diagnostic::Report;
use crate::catalog::Api;
use crate::program::Program;

/// The behaviours and the controls of a scene or a prefab.
pub type Wired = (Vec<Behaviour>, Vec<Control>);

/// What an instance only inherits is left out, if `read` gives its prefab. `prefabs` has the guid for
/// each instance's id.
pub fn check(
    (behaviours, controls): (&[Behaviour], &[Control]),
    prefabs: &HashMap<i64, u128>,
    read: &dyn Fn(u128) -> Option<Wired>,
    api: Option<&Api>,
) -> Report {
    let (mut checker, mut inherited) = (misses(behaviours, controls, api), HashMap::default());
    for miss in std::mem::take(&mut checker.misses) {
        let is_inherited = prefabs.get(&miss.heading.id).is_some_and(|&guid| {
            let of_prefab: &HashSet<_> = inherited.entry(guid).or_insert_with(|| {
                let (behaviours, controls) = read(guid).unwrap_or_default();
                let prefab = misses(&behaviours, &controls, api);
                prefab.misses.iter().map(|miss| prefab.identity(miss, 0)).collect()
            });
            of_prefab.contains(&checker.identity(&miss, miss.heading.id))
        });
        if !is_inherited {
            checker.misses.insert(miss);
        }
    }
    report(&checker.misses, &checker.behaviours)
}

fn misses<'a>(behaviours: &'a [Behaviour], controls: &[Control], api: Option<&Api>) -> Checker<'a> {
    let programs = behaviours.iter().filter_map(|it| it.code.as_ref());
    let programs: HashMap<_, _> = programs.map(|it| (Arc::as_ptr(it), &**it)).collect();
    let mut checker = Checker {
        behaviours: behaviours.iter().map(|it| (it.place.position, it)).collect(),
        exports: programs.iter().map(|(&key, it)| (key, exports(it).collect())).collect(),
        misses: BTreeSet::new(),
    };
    for control @ Control { object, place, .. } in controls {
        for (target, event) in control.calls().filter_map(event_of) {
            let sender = Sender { place: *place, object, method: None, through: None };
            checker.expect(sender, target, &[&event.to_owned()]);
        }
    }
    let sends: HashMap<_, _> = programs.iter().map(|(&key, it)| (key, sends(it, api))).collect();
    for behaviour in behaviours {
        let own = behaviour.code.iter().flat_map(|it| &sends[&Arc::as_ptr(it)]);
        own.for_each(|send| checker.send(behaviour, send));
        checker.expect_sync(behaviour);
    }
    checker
}

fn exports(program: &Program) -> impl Iterator<Item = &str> {
    program.entry_points.exports.iter().map(String::as_str)
}

struct Checker<'a> {
    behaviours: HashMap<usize, &'a Behaviour>,
    exports: HashMap<*const Program, HashSet<&'a str>>,
    misses: BTreeSet<Miss>,
}

#[derive(Clone, Copy)]
struct Sender<'a> {
    place: Place,
    object: &'a str,
    method: Option<&'a str>,
    through: Option<&'a str>,
}

impl<'a> Sender<'a> {
    fn of(behaviour: &'a Behaviour) -> Self {
        Self { place: behaviour.place, object: &behaviour.object, method: None, through: None }
    }
}

impl Checker<'_> {
    /// The same for a prefab's miss and for that of an instance, whose id is mixed into all of its own.
    fn identity(&self, miss: &Miss, instance: i64) -> ([i64; 2], Kind, String) {
        let ids = [miss.sender, self.behaviours[&miss.target].place.id];
        (ids.map(|id| (id ^ instance) & i64::MAX), miss.kind, miss.name.clone())
    }

    fn add(&mut self, sender: Sender, target: usize, kind: Kind, name: &str) {
        self.misses.insert(Miss {
            heading: sender.place.heading,
            sender: sender.place.id,
            target,
            kind,
            name: name.to_owned(),
            object: sender.object.to_owned(),
            method: sender.method.map(str::to_owned),
            through: sender.through.map(str::to_owned),
        });
    }

    /// The target should export one of `events`, if its program is known.
    fn expect(&mut self, sender: Sender, target: usize, events: &[&String]) {
        let code = self.behaviours.get(&target).and_then(|it| it.code.as_ref());
        let (Some(code), Some(&first)) = (code, events.first()) else { return };
        if !events.iter().any(|it| self.exports[&Arc::as_ptr(code)].contains(it.as_str())) {
            self.add(sender, target, Kind::Unexported, first);
        }
    }

    /// What a program declares for the network needs a sync method.
    fn expect_sync(&mut self, behaviour: &Behaviour) {
        let Some(code) = behaviour.code.as_ref().filter(|_| is_offline(behaviour)) else { return };
        let variables = code.sync.iter().map(|row| (Kind::Variable, &row.variable));
        let events = code.network.iter().map(|row| (Kind::NetworkEvent, &row.name));
        for (kind, name) in variables.chain(events) {
            self.add(Sender::of(behaviour), behaviour.place.position, kind, name);
        }
    }

    fn send(&mut self, behaviour: &Behaviour, send: &Send) {
        let (targets, events) = (targets_of(behaviour, send), events_of(behaviour, send));
        // Among several targets and several events, it can't be told which goes where.
        let is_one_target = send.targets.len() == 1 && targets.len() == 1;
        let group_size = if is_one_target { 1 } else { events.len().max(1) };
        let is_sent =
            send.is_networked && send.switches.iter().all(|it| it.is_surely_open(behaviour));
        for (target, through) in targets {
            let sender = Sender { method: Some(&send.method), through, ..Sender::of(behaviour) };
            for group in events.chunks(group_size).filter(|_| send.is_wired()) {
                self.expect(sender, target, group);
            }
            if is_sent && self.behaviours.get(&target).is_some_and(|it| is_offline(it)) {
                let computed = send.events.is_empty().then_some("");
                for name in events.iter().map(|it| it.as_str()).chain(computed) {
                    self.add(sender, target, Kind::NetworkEvent, name);
                }
            }
        }
    }
}

/// Without its program, it isn't known whether a class demands another sync method.
fn is_offline(behaviour: &Behaviour) -> bool {
    behaviour.code.is_some() && behaviour.built_sync() == Some("none")
}
