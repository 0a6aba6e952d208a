//! Says what changed in a reviewer's terms.

use std::collections::{BTreeMap, BTreeSet};

use super::model::{Change, ChangeKind, Hunk, Subject};
use super::naming::Names;
use super::side::Side;
use crate::base::printable::{printable, shortened};
use crate::catalog::network_type_name;
use crate::compilers::{describes_class, method_name, parameter_name};
use crate::disassemble::sync_arguments;
use crate::program::{NetworkEntry, NetworkParameter};
use crate::syntax::literal_text;
use crate::syntax::spelling::spell_name;

/// How much of a value the summary quotes.
const QUOTED_LENGTH: usize = 80;

/// Enough for the eight parameters that a network event may have.
const SIGNATURE_LENGTH: usize = 400;

/// Things of one subject on one side: each name, and what is said of it.
type Facts = BTreeMap<String, String>;

pub fn changes(sides: &[Side; 2], names: &[Names; 2], in_code: &[Hunk]) -> Vec<Change> {
    let both = |facts: fn(&Side, &Names) -> Facts| {
        [facts(&sides[0], &names[0]), facts(&sides[1], &names[1])]
    };
    let mut changes = Vec::new();
    if let [Some(old), Some(new)] = sides.each_ref().map(|side| side.program.class_name()) {
        let class = |name: &str| Facts::from([(String::new(), printable(name).into_owned())]);
        changes.extend(compare(Subject::Class, &[class(&old), class(&new)]));
    }
    let events = both(events);
    changes.extend(compare(Subject::Event, &events));
    changes.extend(edited(in_code, &both(functions), &events[1]));
    changes.extend(compare(Subject::PublicVariable, &both(public_variables)));
    changes.extend(
        compare(Subject::DefaultValue, &both(default_values))
            .filter(|change| change.kind == ChangeKind::Changed),
    );
    changes.extend(compare(Subject::SyncMode, &both(sync_modes)));
    changes.extend(compare(Subject::NetworkEntryPoint, &both(network_entry_points)));
    changes.extend(
        compare(Subject::Extern, &both(externs)).filter(|change| change.kind == ChangeKind::Added),
    );
    changes.iter_mut().for_each(|change| change.method = method(change));
    changes
}

/// The functions that both sides have and that hold a hunk, events first.
fn edited(in_code: &[Hunk], functions: &[Facts; 2], events: &Facts) -> Vec<Change> {
    let names: BTreeSet<_> =
        in_code.iter().filter(|hunk| !hunk.is_move).map(|hunk| &hunk.function).collect();
    let (events, others): (Vec<_>, Vec<_>) = names
        .into_iter()
        .filter(|name| functions.iter().all(|side| side.contains_key(*name)))
        .partition(|name| events.contains_key(*name));
    let changed = |subject| move |name: &String| Change::new(subject, ChangeKind::Changed, name);
    let events = events.into_iter().map(changed(Subject::Event));
    events.chain(others.into_iter().map(changed(Subject::Function))).collect()
}

fn method(Change { subject, name, .. }: &Change) -> Option<String> {
    if !matches!(*subject, Subject::Event | Subject::Function | Subject::NetworkEntryPoint) {
        return None;
    }
    // A function with a result is labelled by its method.
    let label = name.strip_prefix('@').filter(|it| !it.starts_with("function_"));
    Some(method_name(label.unwrap_or(name))).filter(|it| it != name).map(str::to_owned)
}

/// In the order of the names.
fn compare(subject: Subject, [old, new]: &[Facts; 2]) -> impl Iterator<Item = Change> {
    let length =
        if subject == Subject::NetworkEntryPoint { SIGNATURE_LENGTH } else { QUOTED_LENGTH };
    let quoted = move |fact: Option<&String>| {
        fact.filter(|it| !it.is_empty()).map(|it| shortened(it, length))
    };
    let (mut old, mut new) = (old.iter().peekable(), new.iter().peekable());
    let facts = std::iter::from_fn(move || {
        let name = [old.peek(), new.peek()].into_iter().flatten().map(|it| it.0).min()?;
        Some((name, [&mut old, &mut new].map(|side| Some(side.next_if(|it| it.0 == name)?.1))))
    });
    facts.filter(|(_, [old, new])| old != new).map(move |(name, [old, new])| {
        let kind = ChangeKind::between(old, new);
        Change { old: quoted(old), new: quoted(new), ..Change::new(subject, kind, name) }
    })
}

fn events(side: &Side, _: &Names) -> Facts {
    side.program
        .entry_points
        .exports
        .iter()
        .map(|name| (spell_name(name).into_owned(), String::new()))
        .collect()
}

fn functions(side: &Side, names: &Names) -> Facts {
    side.functions.iter().map(|(_, label)| (names.names[*label].clone(), String::new())).collect()
}

fn public_variables(side: &Side, names: &Names) -> Facts {
    let exports: BTreeSet<_> =
        side.program.variables.exports.iter().map(|name| spell_name(name)).collect();
    let public =
        side.slots.iter().zip(&names.names).filter(|(_, name)| exports.contains(name.as_str()));
    public.map(|(slot, name)| (name.clone(), format!("%{}", slot.ty))).collect()
}

/// Those of the variables that a person named. UdonSharp's notes on the class are none.
fn default_values(side: &Side, names: &Names) -> Facts {
    let chosen = side
        .entities
        .iter()
        .zip(&names.values)
        .filter(|(entity, _)| entity.masked.is_none() && !describes_class(&entity.name));
    chosen.map(|(entity, value)| (entity.name.clone(), value.clone())).collect()
}

fn sync_modes(side: &Side, _: &Names) -> Facts {
    let arguments = side
        .program
        .sync
        .iter()
        .flat_map(|row| row.properties.iter().map(|property| sync_arguments(row, property)));
    arguments.map(|[target, mode]| (literal_text(&target), literal_text(&mode))).collect()
}

fn network_entry_points(side: &Side, _: &Names) -> Facts {
    let parameter = |parameter: &NetworkParameter| {
        let ty = network_type_name(parameter.type_number);
        let ty = ty.unwrap_or_else(|| format!("type {}", parameter.type_number));
        format!("{ty} {}", printable(parameter_name(&parameter.name)))
    };
    let facts = |entry: &NetworkEntry| {
        let parameters: Vec<_> = entry.parameters.iter().map(parameter).collect();
        let facts = format!("{} a second, ({})", entry.rate, parameters.join(", "));
        (spell_name(&entry.name).into_owned(), facts)
    };
    side.program.network.iter().map(facts).collect()
}

fn externs(side: &Side, _: &Names) -> Facts {
    side.named
        .analysis
        .code
        .extern_names()
        .map(|(_, name)| (printable(name).into_owned(), String::new()))
        .collect()
}
