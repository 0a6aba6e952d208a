//! The boxes in the Inspector that decide whether a step runs, such as `isLocalOnly`.

use foldhash::HashSet;

use super::datum::Datum;
use super::model::Behaviour;
use crate::analysis::{BlockId, Exit, Operand};
use crate::catalog::Signature;
use crate::inspect::flow::Flow;

/// How many calls and copies are followed.
const LONGEST_CHAIN: usize = 8;

/// A public Boolean.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Switch {
    name: String,
    /// The value that lets the step run. `None` if more than the variable decides.
    needed: Option<bool>,
}

impl Switch {
    pub fn is_surely_open(&self, behaviour: &Behaviour) -> bool {
        let setting = behaviour.values.iter().find(|it| it.name == self.name);
        self.needed.zip(setting).is_some_and(|(needed, it)| it.value == Datum::Bool(needed))
    }
}

/// Those of the step's function, and of its caller if it has only one.
pub fn switches(flow: &Flow, step: usize) -> Vec<Switch> {
    let graph = &flow.analysis.graph;
    let only_caller = |&block: &BlockId| match graph[graph[block].function].callers[..] {
        [caller] => Some(caller),
        _ => None,
    };
    let mut switches = Vec::new();
    for goal in
        std::iter::successors(Some(graph.steps[step].block), only_caller).take(LONGEST_CHAIN)
    {
        for &block in graph[graph[goal].function].blocks.iter().take_while(|_| flow.spend(1)) {
            let Exit::Branch { then, otherwise } = graph[block].exit else { continue };
            let Some(Switch { name, needed }) = tested(flow, block) else { continue };
            if is_only_way(flow, [block, then], goal) {
                switches.push(Switch { name, needed });
            } else if is_only_way(flow, [block, otherwise], goal) {
                switches.push(Switch { name, needed: needed.map(|it| !it) });
            }
        }
    }
    switches
}

fn is_negation(signature: &Signature) -> bool {
    signature.method == "op_UnaryNegation"
}

/// The switch that makes the condition at the end of a block true.
fn tested(flow: &Flow, block: BlockId) -> Option<Switch> {
    let (graph, writes) = (&flow.analysis.graph, &flow.analysis.writes);
    let mut step = graph[block].steps.clone().next_back()?;
    let mut operand = *graph.operands(&graph.steps[step]).first()?;
    let origins = flow.origins(step, operand, is_negation);
    let switch = origins.slots.into_iter().find(|&slot| {
        writes.is_exported(slot)
            && flow.program.slot(slot).is_some_and(|it| it.ty.starts_with("System.Boolean,"))
    })?;
    let mut value = true;
    for _ in 0..LONGEST_CHAIN {
        let slot = operand.slot().filter(|&slot| slot != switch);
        let Some(write) = slot.and_then(|slot| flow.last_write(step, slot)) else { break };
        step = write.step;
        value ^= flow.call(step).is_some_and(|call| is_negation(call.signature));
        operand = *graph.operands(&graph.steps[step]).first()?;
    }
    let needed = (operand == Operand::Slot(switch)).then_some(value);
    Some(Switch { name: flow.name(switch)?.to_owned(), needed })
}

/// Whether every way from the start of its function to `goal` takes this edge.
fn is_only_way(flow: &Flow, edge: [BlockId; 2], goal: BlockId) -> bool {
    let graph = &flow.analysis.graph;
    let (mut open, mut seen) = (vec![graph[graph[goal].function].blocks[0]], HashSet::default());
    while let Some(block) = open.pop().filter(|_| flow.spend(1)) {
        if seen.insert(block) {
            open.extend(
                graph[block].exit.successors().into_iter().filter(|&it| [block, it] != edge),
            );
        }
    }
    !seen.contains(&goal)
}
