//! What goes nowhere in a scene, and the warnings that say so, each for all that share it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashMap;

use super::model::Behaviour;
use crate::base::diagnostic::{Code, Diagnostic, Findings, Report, Span, Suggester};
use crate::base::printable::counted;
use crate::compilers::method_name;
use crate::container::scene::Heading;
use crate::program::Program;

/// How many objects, variables or events a warning about a sync method names.
const MOST_NAMED: usize = 3;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Miss {
    /// That of the sender.
    pub heading: Heading,
    pub sender: i64,
    /// The position of the behaviour that misses something.
    pub target: usize,
    pub kind: Kind,
    /// The event or the variable. Empty if an event's name is worked out.
    pub name: String,
    pub object: String,
    pub method: Option<String>,
    /// The sender's variable that holds the target.
    pub through: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// The target doesn't export the event.
    Unexported,
    /// The target's sync method is None, which stops this synced variable.
    Variable,
    /// The same for a network event.
    NetworkEvent,
}

/// The scene is long gone from memory, so the findings point into a text that has only the
/// headings, each on its own line.
pub fn report(misses: &BTreeSet<Miss>, behaviours: &HashMap<usize, &Behaviour>) -> Report {
    let (mut by_pair, mut by_program) = (BTreeMap::new(), BTreeMap::new());
    for miss in misses {
        let target = behaviours[&miss.target];
        let group: &mut Vec<_> = match miss.kind {
            Kind::Unexported => {
                by_pair.entry((miss.heading, miss.sender, miss.target)).or_default()
            }
            _ => by_program.entry((&target.program, &target.compiled)).or_default(),
        };
        group.push(miss);
    }
    let suggester = Suggester::default();
    let mut warnings: Vec<_> = (by_pair.iter())
        .map(|((heading, _, target), it)| {
            (*heading, unexported(it, behaviours[target], &suggester))
        })
        .chain(by_program.values().map(|misses| unsynced(misses, behaviours)))
        .collect();
    warnings.sort_by_key(|(heading, _)| *heading);
    let (mut text, mut findings) = (String::new(), Findings::default());
    let (mut line, mut span) = (0, Span::default());
    for (heading, warning) in warnings {
        if heading.line > line {
            text.extend(std::iter::repeat_n('\n', heading.line - line.max(1)));
            let start = text.len();
            text += &heading.to_string();
            (line, span) = (heading.line, Span::new(start, text.len()));
        }
        findings.add(Diagnostic { span, ..warning });
    }
    Report::new(&text, findings)
}

/// `misses` have one sender and one target.
fn unexported(misses: &[&Miss], target: &Behaviour, suggester: &Suggester) -> Diagnostic {
    let shared = |part: fn(&Miss) -> Option<&String>| {
        part(misses[0]).filter(|&first| misses.iter().all(|it| part(it) == Some(first)))
    };
    let method = shared(|it| it.method.as_ref()).map(|name| format!("`{name}` on "));
    let through = shared(|it| it.through.as_ref()).map(|name| format!(", through `{name}`,"));
    let [method, through] = [method, through].map(Option::unwrap_or_default);
    let sender = format!("{method}`{}`{through}", misses[0].object);
    let (object, program) = (&target.object, target.program.as_deref().unwrap_or_default());
    let mut events: Vec<_> = misses.iter().map(|it| it.name.as_str()).collect();
    events.dedup();
    let hint = |event: &str| hint(target.code.as_deref()?, event, suggester);
    let (message, help) = match events[..] {
        [""] => (format!("{sender} sends an event with no name to `{object}`"), hint("")),
        [event] => (
            format!("{sender} sends `{event}` to `{object}`, but {program} doesn't export it"),
            hint(event),
        ),
        _ => {
            let (count, all) = (counted(events.len(), "event"), listed(&events, events.len()));
            let hints = events.iter().filter_map(|it| Some(format!("for `{it}`, {}", hint(it)?)));
            (
                format!(
                    "{sender} sends {count} to `{object}` that {program} doesn't export: {all}"
                ),
                hints.reduce(|all, next| all + "; " + &next),
            )
        }
    };
    Diagnostic::warning(Code::MissingEvent, Span::default(), message).maybe_help(help)
}

fn hint(program: &Program, event: &str, suggester: &Suggester) -> Option<String> {
    let exports = || program.entry_points.exports.iter().map(String::as_str);
    if let Some(meant) = exports().find(|export| method_name(export) == event) {
        return Some(format!("that method is exported as `{meant}`"));
    }
    match program.entry_points.find(event) {
        Some(_) => Some("the method is there, but isn't public".to_owned()),
        None => suggester.did_you_mean(event, exports()),
    }
}

/// The targets of `misses` have one program.
fn unsynced(misses: &[&Miss], behaviours: &HashMap<usize, &Behaviour>) -> (Heading, Diagnostic) {
    let targets: BTreeSet<_> = misses.iter().map(|it| it.target).collect();
    let mut targets: Vec<_> = targets.iter().map(|it| behaviours[it]).collect();
    targets.sort_by_key(|it| it.place.heading);
    let names = |kind| {
        let of_kind = misses.iter().filter(|it| it.kind == kind);
        let names: BTreeSet<_> = of_kind.map(|it| it.name.as_str()).collect();
        let known: Vec<_> = names.iter().copied().filter(|it| !it.is_empty()).collect();
        let shown = (!known.is_empty()).then(|| format!(" ({})", listed(&known, MOST_NAMED)));
        (!names.is_empty()).then(|| shown.unwrap_or_default())
    };
    let variables = names(Kind::Variable).map(|it| format!("its variables aren't synced{it}"));
    let events = names(Kind::NetworkEvent).map(|it| format!("its network events are dropped{it}"));
    let lost = Vec::from_iter(variables.into_iter().chain(events)).join(" and ");
    let objects: Vec<_> = targets.iter().map(|it| it.object.as_str()).collect();
    let (first, objects) = (targets[0], listed(&objects, MOST_NAMED));
    let program = first.program.as_deref().unwrap_or_default();
    let message = format!("{program} on {objects} has the sync method None, so {lost}");
    let help = match first.forced_sync {
        Some(_) => "its class demands that; `BehaviourSyncMode.NoVariableSync` allows events",
        None => "choose Manual or Continuous in the Inspector",
    };
    (first.place.heading, Diagnostic::warning(Code::SyncNone, Span::default(), message).help(help))
}

fn listed(names: &[&str], most: usize) -> String {
    let shown: Vec<_> = names.iter().take(most).map(|name| format!("`{name}`")).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
