//! The events that a program sends, as far as it or the Inspector settles their target and their name.

use std::collections::BTreeSet;

use super::switches::{Switch, switches};
use crate::analysis::{Analysis, Operand};
use crate::catalog::Api;
use crate::inspect::flow::{ExternCall, Flow};
use crate::inspect::methods::Methods;
use crate::program::{Program, Value};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Given {
    /// A public variable, or each element of one.
    Variable(String),
    Text(String),
    This,
}

/// One place that sends one of `events` to one of `targets`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Send {
    pub targets: Vec<Given>,
    /// Empty if the name is worked out.
    pub events: Vec<Given>,
    pub method: String,
    pub is_networked: bool,
    /// What a network event depends on.
    pub switches: Vec<Switch>,
}

impl Send {
    /// Whether the Inspector has a say in it.
    pub fn is_wired(&self) -> bool {
        self.targets.iter().chain(&self.events).any(|it| matches!(it, Given::Variable(_)))
    }
}

pub fn sends(program: &Program, api: Option<&Api>) -> BTreeSet<Send> {
    let analysis = Analysis::of(program, api);
    let (flow, methods, graph) =
        (Flow::new(&analysis), Methods::new(&analysis, api), &analysis.graph);
    let send = |call: ExternCall| {
        let function = graph[graph.steps[call.step].block].function;
        let mut names = call.signature.parameters.iter().zip(call.arguments.parameters);
        let (_, &name) = names.find(|(ty, _)| **ty == "SystemString")?;
        let target = call.inputs().next().filter(|&target| target != name)?;
        let targets = given(&flow, call.step, target)?;
        let events = given(&flow, call.step, name).unwrap_or_default();
        let is_networked = call.signature.method.contains("Network");
        graph[function].is_live.then(|| Send {
            targets,
            events,
            method: methods.of(function).name,
            is_networked,
            switches: if is_networked { switches(&flow, call.step) } else { Vec::new() },
        })
    };
    let calls = flow.calls().filter(|call| call.signature.method.starts_with("SendCustom"));
    calls.filter_map(send).collect()
}

/// `None` if the operand may be anything else.
fn given(flow: &Flow, step: usize, operand: Operand) -> Option<Vec<Given>> {
    let origins = flow.origins(step, operand, |_| false);
    let given = |&slot| match flow.program.slot(slot)? {
        _ if flow.analysis.writes.is_exported(slot) => {
            Some(Given::Variable(flow.name(slot)?.to_owned()))
        }
        first if flow.program.this_type(first).is_some() => Some(Given::This),
        first => match &first.value {
            Value::String(units) => Some(Given::Text(String::from_utf16_lossy(units))),
            _ => None,
        },
    };
    let is_sure = !origins.is_open && origins.results.is_empty();
    origins.slots.iter().map(given).collect::<Option<_>>().filter(|_| is_sure)
}
