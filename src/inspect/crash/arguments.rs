//! Names what an extern was given, as the author knows it.

use serde::Serialize;

use super::report::Report;
use crate::analysis::Operand;
use crate::base::printable::shortened;
use crate::catalog::{Api, udon_name};
use crate::decompile::Finished;
use crate::inspect::flow::{ExternCall, Flow};
use crate::program::{HeapIndex, Value};

/// How many copies are looked back through, and how many steps ahead.
const FURTHEST: usize = 16;
const LONGEST_NAME: usize = 120;

/// The instance or a parameter of the extern that threw.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Argument {
    /// `this`, or the parameter's name. Without the API list that is its number, from 1.
    pub role: String,
    /// The variable, or the expression that gave the value.
    pub name: String,
    /// The Udon name of its type.
    #[serde(rename = "type")]
    pub ty: String,
    /// Its value in the heap dump.
    pub value: Option<String>,
    /// Whether it is a variable that the Inspector sets.
    pub is_public: bool,
    #[serde(skip)]
    pub(super) is_constant: bool,
    #[serde(skip)]
    pub(super) is_zero: bool,
}

pub fn arguments(
    flow: &Flow,
    class: &Finished,
    call: &ExternCall,
    report: &Report,
    api: Option<&Api>,
) -> Vec<Argument> {
    let graph = &flow.analysis.graph;
    let operands = graph.operands(&graph.steps[call.step]);
    // The log has the slots themselves, even those that a caller passed.
    let operands: Vec<_> = match report.slots.len() == operands.len() {
        true => report.slots.iter().map(|&slot| Operand::Slot(slot)).collect(),
        false => operands.to_vec(),
    };
    let name = flow.analysis.code.extern_name(graph.steps[call.step].position);
    let listed = api.zip(name).and_then(|(api, name)| api.find_extern(name));
    let shown = class.operands(flow.analysis.code.address(graph.steps[call.step].position));
    let first = usize::from(call.arguments.instance.is_some());
    let types = call.arguments.instance.map(|_| &call.signature.owner).into_iter();
    let typed = types.chain(&call.signature.parameters).zip(operands).enumerate();
    let argument = |(index, (&ty, operand)): (usize, (&&str, Operand))| {
        let slot = operand.slot();
        let variable = slot.map(|slot| behind(flow, call.step, slot));
        let constant = variable.filter(|&slot| is_constant(flow, slot));
        let name = (shown.get(index).cloned())
            .or_else(|| Some(class.constant(constant?)))
            .or_else(|| shown_later(flow, class, call.step, operand))
            .or_else(|| Some(flow.source_name(variable?).or(flow.name(variable?))?.to_owned()))
            .unwrap_or_else(|| slot.map_or("…".to_owned(), |slot| format!("slot {}", slot.0)));
        let declared =
            slot.and_then(|slot| flow.program.slot(slot)).map(|slot| udon_name(&slot.ty));
        let first_value = constant.and_then(|slot| flow.program.slot(slot)).map(|it| &it.value);
        Argument {
            role: match listed.and_then(|it| it.parameters.get(index)) {
                _ if index < first => "this".to_owned(),
                Some(parameter) => parameter.name.clone(),
                None => (index + 1 - first).to_string(),
            },
            name: shortened(&name, LONGEST_NAME),
            ty: declared.filter(|_| ty == "SystemObject").unwrap_or(ty.to_owned()),
            value: slot.and_then(|slot| report.value(slot)).map(str::to_owned),
            is_public: variable.is_some_and(|slot| flow.analysis.writes.is_exported(slot)),
            is_constant: first_value.is_some_and(|it| *it != Value::Null),
            is_zero: matches!(first_value, Some(Value::Scalar(it)) if it.bits() == 0),
        }
    };
    typed.map(argument).collect()
}

/// The slot that a temporary is a copy of.
fn behind(flow: &Flow, mut step: usize, mut slot: HeapIndex) -> HeapIndex {
    for _ in 0..FURTHEST {
        if !flow.is_temporary(slot) || flow.source_name(slot).is_some() {
            break;
        }
        let Some(write) = flow.last_write(step, slot) else { break };
        let Some(source) = write.copied() else { break };
        (step, slot) = (write.step, source);
    }
    slot
}

fn is_constant(flow: &Flow, slot: HeapIndex) -> bool {
    flow.program.slot(slot).is_some()
        && flow.source_name(slot).is_none()
        && !flow.analysis.writes.is_variable(slot)
}

/// Several externs may be one expression, as the call of another behaviour's method is. That stands
/// for the last of them.
fn shown_later(flow: &Flow, class: &Finished, step: usize, operand: Operand) -> Option<String> {
    let (code, graph) = (&flow.analysis.code, &flow.analysis.graph);
    let later = &graph.steps[step + 1..graph[graph.steps[step].block].steps.end];
    later.iter().take(FURTHEST).find_map(|step| {
        let index = graph.operands(step).iter().position(|other| *other == operand)?;
        class.operands(code.address(step.position)).into_iter().nth(index)
    })
}
