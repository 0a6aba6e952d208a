//! Finds the delayed events that lead to being sent again, and so may run for ever.

use foldhash::HashMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use crate::analysis::{Analysis, FunctionId, Operand};
use crate::base::scalar::ScalarKind;
use crate::catalog::{ByName, CHANGE_PREFIX, Part};
use crate::inspect::flow::Flow;
use crate::program::Value;

/// A delay up to this is over by the next frame, at 20 frames a second.
const FRAME_SECONDS: f32 = 0.05;

/// How long it may take at the least until the code that a step sets off runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Pace {
    AtOnce,
    Frame,
    Slower,
}

/// From one function to another, which are known by their numbers.
struct Edge {
    ends: [usize; 2],
    pace: Pace,
    step: Option<usize>,
}

/// The step of each such send, with the pace of the quickest round that it is part of.
pub fn find(flow: &Flow) -> Vec<(usize, Pace)> {
    let edges = edges(flow);
    let mut found: Vec<(usize, Pace)> = Vec::new();
    let mut is_in_round = vec![false; edges.len()];
    for pace in [Pace::Frame, Pace::Slower] {
        let usable = edges.iter().filter(|edge| edge.pace <= pace);
        let graph = DiGraph::<(), (), usize>::from_edges(usable.map(|it| (it.ends[0], it.ends[1])));
        let mut rounds = HashMap::default();
        for (number, round) in kosaraju_scc(&graph).into_iter().enumerate() {
            rounds.extend(round.into_iter().map(|function| (function.index(), number)));
        }
        for (edge, is_known) in edges.iter().zip(&mut is_in_round) {
            let is_delayed = (Pace::Frame..=pace).contains(&edge.pace);
            if is_delayed && !*is_known && rounds[&edge.ends[0]] == rounds[&edge.ends[1]] {
                *is_known = true;
                found.extend(edge.step.map(|step| (step, pace)));
            }
        }
    }
    found
}

fn edges(flow: &Flow) -> Vec<Edge> {
    let Analysis { code, graph, .. } = flow.analysis;
    let events = graph.events(code);
    // A name that is worked out leads here, and from here to every event.
    let any_event = graph.functions.len();
    let at_once =
        |from, to: FunctionId| Edge { ends: [from, to.0], pace: Pace::AtOnce, step: None };
    let mut edges: Vec<_> = events.values().map(|&event| at_once(any_event, event)).collect();
    for (id, block) in graph.blocks() {
        edges.extend(graph.call(id).map(|call| at_once(block.function.0, call.callee)));
    }
    for call in flow.calls() {
        let step = &graph.steps[call.step];
        let Some(ByName { behaviour, name, part }) = call.signature.by_name(graph.operands(step))
        else {
            continue;
        };
        let (pace, prefix) = match part {
            Part::Event | Part::NetworkEvent(_) => (Pace::AtOnce, ""),
            Part::Set(_) => (Pace::AtOnce, CHANGE_PREFIX),
            Part::Delayed(delay) => (pace_of(flow, call.step, *delay), ""),
            Part::Get(_) | Part::TypeOfVariable => continue,
        };
        // An empty reference in the Inspector becomes `this`, so a name of its own always counts.
        let names = flow.origins(call.step, *name, |_| false);
        let texts = names.slots.iter().flat_map(|&slot| flow.strings(slot));
        let named = texts.filter_map(|(text, _)| events.get(&*[prefix, &text].concat()));
        let mut targets: Vec<_> = named.map(|event| event.0).collect();
        let is_told = !names.is_open
            && names.results.is_empty()
            && !names.slots.iter().any(|&slot| flow.analysis.writes.is_exported(slot));
        if !is_told && prefix.is_empty() && flow.reaching.may_be_this(*behaviour) {
            targets.push(any_event);
        }
        let (from, step) = (graph[step.block].function.0, Some(call.step));
        edges.extend(targets.into_iter().map(|to| Edge { ends: [from, to], pace, step }));
    }
    edges
}

/// A delay that is worked out may be none.
fn pace_of(flow: &Flow, step: usize, delay: Operand) -> Pace {
    let origins = flow.origins(step, delay, |_| false);
    let is_long = |slot: &_| match flow.program.slot(*slot).map(|slot| &slot.value) {
        Some(Value::Scalar(it)) if it.kind() == ScalarKind::F32 => {
            f32::from_bits(it.bits() as u32) > FRAME_SECONDS
        }
        Some(Value::Scalar(it)) => it.kind() == ScalarKind::I32 && it.signed() > 1,
        _ => false,
    };
    let is_slower =
        !origins.is_open && origins.results.is_empty() && origins.slots.iter().all(is_long);
    if is_slower { Pace::Slower } else { Pace::Frame }
}
