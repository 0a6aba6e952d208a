//! Finds the events that are sent to a behaviour that doesn't export them. VRChat ignores those.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::controls::Control;
use super::model::{Behaviour, Place};
use super::sends::{Send, sends};
use super::wires::{event_of, events_of, targets_of};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Report, Span, Suggester};
use crate::catalog::Api;
use crate::compilers::method_name;
use crate::container::scene::Heading;
use crate::program::Program;

/// An event that goes nowhere: the sender's heading and id, the target, the event and the words for
/// the sender.
type Miss = (Heading, i64, usize, String, String);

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
        let is_inherited = prefabs.get(&miss.0.id).is_some_and(|&guid| {
            let of_prefab: &HashSet<_> = inherited.entry(guid).or_insert_with(|| {
                let (behaviours, controls) = read(guid).unwrap_or_default();
                let prefab = misses(&behaviours, &controls, api);
                prefab.misses.iter().map(|miss| prefab.identity(miss, 0)).collect()
            });
            of_prefab.contains(&checker.identity(&miss, miss.0.id))
        });
        if !is_inherited {
            checker.misses.insert(miss);
        }
    }
    checker.report()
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
            checker.expect(*place, &format!("`{object}`"), target, &[&event.to_owned()]);
        }
    }
    let sends: HashMap<_, _> = programs.iter().map(|(&key, it)| (key, sends(it, api))).collect();
    for behaviour in behaviours {
        let own = behaviour.code.iter().flat_map(|it| &sends[&Arc::as_ptr(it)]);
        own.filter(|send| send.is_wired()).for_each(|send| checker.send(behaviour, send));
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

impl Checker<'_> {
    /// The same for a prefab's miss and for that of an instance, whose id is mixed into all of its own.
    fn identity(&self, (_, sender, target, event, _): &Miss, instance: i64) -> ([i64; 2], String) {
        let ids = [*sender, self.behaviours[target].place.id];
        (ids.map(|id| (id ^ instance) & i64::MAX), event.clone())
    }

    /// The target should export one of `events`, if its program is known.
    fn expect(&mut self, place: Place, sender: &str, target: usize, events: &[&String]) {
        let code = self.behaviours.get(&target).and_then(|it| it.code.as_ref());
        let (Some(code), Some(&first)) = (code, events.first()) else { return };
        if !events.iter().any(|it| self.exports[&Arc::as_ptr(code)].contains(it.as_str())) {
            self.misses.insert((place.heading, place.id, target, first.clone(), sender.to_owned()));
        }
    }

    fn send(&mut self, behaviour: &Behaviour, send: &Send) {
        let (targets, events) = (targets_of(behaviour, send), events_of(behaviour, send));
        // Among several targets and several events, it can't be told which goes where.
        let is_one_target = send.targets.len() == 1 && targets.len() == 1;
        let group_size = if is_one_target { 1 } else { events.len().max(1) };
        for (target, through) in targets {
            let through = through.map(|name| format!(", through `{name}`,")).unwrap_or_default();
            let sender = format!("`{}` on `{}`{through}", send.method, behaviour.object);
            for group in events.chunks(group_size) {
                self.expect(behaviour.place, &sender, target, group);
            }
        }
    }

    /// The scene is long gone from memory, so the findings point into a text that has only the
    /// headings, each on its own line.
    fn report(self) -> Report {
        let (mut text, mut findings) = (String::new(), Findings::default());
        let (mut line, mut span, suggester) = (0, Span::default(), Suggester::default());
        for (heading, _, target, event, sender) in self.misses {
            if heading.line > line {
                text.extend(std::iter::repeat_n('\n', heading.line - line.max(1)));
                let start = text.len();
                text += &heading.to_string();
                (line, span) = (heading.line, Span::new(start, text.len()));
            }
            let target = self.behaviours[&target];
            let (object, program) = (&target.object, target.program.as_deref().unwrap_or_default());
            let message = match event.as_str() {
                "" => format!("{sender} sends an event with no name to `{object}`"),
                _ => format!(
                    "{sender} sends `{event}` to `{object}`, but {program} doesn't export it"
                ),
            };
            let help = target.code.as_deref().and_then(|code| help(code, &event, &suggester));
            findings.add(Diagnostic::warning(Code::MissingEvent, span, message).maybe_help(help));
        }
        Report::new(&text, findings)
    }
}

fn help(program: &Program, event: &str, suggester: &Suggester) -> Option<String> {
    if let Some(meant) = exports(program).find(|export| method_name(export) == event) {
        return Some(format!("that method is exported as `{meant}`"));
    }
    match program.entry_points.find(event) {
        Some(_) => Some("the method is there, but isn't public".to_owned()),
        None => suggester.did_you_mean(event, exports(program)),
    }
}
