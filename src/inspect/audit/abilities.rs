//! What a program can do to the people in a world, grouped from its externs and events.

use std::collections::BTreeMap;

use serde::Serialize;

use super::groups::{EVERY_FRAME, GROUPS, Group, HIDDEN, ON_A_TIMER};
use super::timers::{self, Pace};
use crate::analysis::{Analysis, FunctionId};
use crate::catalog::{Signature, fits_any};
use crate::inspect::flow::Flow;
use crate::inspect::methods::{Method, Methods};
use crate::program::Opcode;

/// One kind of thing that a program can do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ability {
    /// Its stable name, such as `move-players`.
    pub id: &'static str,
    /// The same in words.
    pub title: &'static str,
    /// The externs that do it.
    pub externs: Vec<String>,
    /// The methods that do it.
    pub methods: Vec<Method>,
}

/// The externs of one group, and the functions that call those or are its events.
#[derive(Default)]
struct Evidence {
    externs: Vec<String>,
    functions: Vec<FunctionId>,
}

fn group_of(signature: &Signature) -> Option<&'static str> {
    let takes = |&(owners, members): &(&str, &str)| {
        fits_any(owners, signature.owner) && fits_any(members, signature.method)
    };
    Some(GROUPS.iter().find(|group| group.externs.iter().any(takes))?.id)
}

pub fn find(flow: &Flow, methods: &Methods) -> Vec<Ability> {
    let Analysis { code, graph, writes, .. } = flow.analysis;
    let mut found: BTreeMap<_, Evidence> = BTreeMap::new();
    let mut groups = BTreeMap::new();
    // An extern counts even if the code that calls it can't be followed.
    for (slot, name) in code.extern_names() {
        if let Some(group) = Signature::parse(name).as_ref().and_then(group_of) {
            groups.insert(slot, group);
            found.entry(group).or_default().externs.push(name.to_owned());
        }
    }
    for step in &graph.steps {
        let instruction = code.instructions[step.position];
        let is_extern = instruction.opcode() == Some(Opcode::Extern);
        let Some(slot) = instruction.slot().filter(|_| is_extern) else { continue };
        let is_hidden = writes.is_variable(slot) || code.extern_name(step.position).is_none();
        for group in groups.get(&slot).copied().into_iter().chain(is_hidden.then_some(HIDDEN)) {
            found.entry(group).or_default().functions.push(graph[step.block].function);
        }
    }
    for (name, function) in graph.events(code) {
        for group in GROUPS.iter().filter(|group| !name.is_empty() && fits_any(group.events, name))
        {
            found.entry(group.id).or_default().functions.push(function);
        }
    }
    for (step, pace) in timers::find(flow) {
        let step = &graph.steps[step];
        let evidence = found.entry(if pace == Pace::Frame { EVERY_FRAME } else { ON_A_TIMER });
        let evidence = evidence.or_default();
        evidence.externs.extend(code.extern_name(step.position).map(str::to_owned));
        evidence.functions.push(graph[step.block].function);
    }
    let ability = |&Group { id, title, .. }| {
        let Evidence { mut externs, functions } = found.remove(id)?;
        externs.sort();
        externs.dedup();
        Some(Ability { id, title, externs, methods: methods.of_all(functions) })
    };
    GROUPS.iter().filter_map(ability).collect()
}
