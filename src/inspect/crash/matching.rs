//! Decides whether a program can be the one that crashed.

use super::report::Report;
use crate::analysis::{Analysis, BlockId, Operand};
use crate::base::scalar::ScalarKind;
use crate::catalog::Signature;
use crate::compilers::{is_compiler_made, is_interface};
use crate::inspect::flow::Flow;
use crate::program::{HeapIndex, Opcode, Program, Value};

/// Without a counter, one call may stand in this many places before the rest are left out.
const MOST_PLACES: usize = 64;

/// About how much code a compiler makes for each slot.
const BYTES_FOR_A_SLOT: u32 = 32;

/// An instruction at which a crash can have happened.
#[derive(Clone, Copy)]
pub struct Place {
    pub position: usize,
    pub block: BlockId,
    pub step: Option<usize>,
}

pub fn has_instruction(program: &Program, report: &Report) -> bool {
    let is_named = |slot| holds_extern(program, slot, report);
    match (report.counter.map(|counter| program.instruction_at(counter)), &report.name) {
        (Some(Some(it)), Some(_)) => {
            it.opcode() == Some(Opcode::Extern) && it.slot().is_some_and(is_named)
        }
        (Some(instruction), _) => instruction.is_some(),
        (None, _) => has_extern(program, report),
    }
}

pub fn has_extern(program: &Program, report: &Report) -> bool {
    program.slots().any(|(slot, _)| holds_extern(program, slot, report))
}

fn holds_extern(program: &Program, slot: HeapIndex, report: &Report) -> bool {
    program.string_at(slot).is_some_and(|units| report.names_extern(units.iter().copied()))
}

/// One for each position that has the counter, the extern and its slots, as far as the log gives them.
pub fn places(flow: &Flow, report: &Report) -> Vec<Place> {
    let Analysis { code, graph, .. } = flow.analysis;
    let position = report.counter.map(|counter| code.position(counter));
    let is_named = |name: &str| report.names_extern(name.encode_utf16());
    let takes_slots = |operands: &[Operand]| {
        // Whether an instance is taken may have been inferred, and wrongly.
        let mut pairs = operands.iter().rev().zip(report.slots.iter().rev());
        pairs.all(|(operand, slot)| operand.slot().is_none_or(|known| known == *slot))
    };
    let mut places: Vec<_> = match (&report.name, position) {
        (Some(_), _) => (graph.steps.iter().enumerate())
            .filter(|(_, step)| position.is_none_or(|position| position == Some(step.position)))
            .filter(|(_, step)| code.extern_name(step.position).is_some_and(is_named))
            .filter(|(_, step)| takes_slots(graph.operands(step)))
            .map(|(index, step)| Place {
                position: step.position,
                block: step.block,
                step: Some(index),
            })
            .collect(),
        (None, Some(Some(position))) => (graph.blocks())
            .filter(|(_, block)| block.code.contains(&position))
            .map(|(id, block)| {
                let step = block.steps.clone().find(|&it| graph.steps[it].position == position);
                Place { position, block: id, step }
            })
            .collect(),
        (None, _) => Vec::new(),
    };
    places.sort_by_key(|place| (place.position, !graph[graph[place.block].function].is_live));
    places.dedup_by_key(|place| place.position);
    places.truncate(MOST_PLACES);
    places
}

/// Every call of the logged extern, with how far its slots and its address are from the log's. An
/// edit shifts both a little.
pub fn calls_by_distance(flow: &Flow, report: &Report) -> Vec<(u64, Place)> {
    let Analysis { code, graph, .. } = flow.analysis;
    let is_named = |name: &str| report.names_extern(name.encode_utf16());
    let mut calls = Vec::new();
    for (index, step) in graph.steps.iter().enumerate() {
        if !code.extern_name(step.position).is_some_and(is_named) {
            continue;
        }
        let pairs = graph.operands(step).iter().rev().zip(report.slots.iter().rev());
        let slots =
            pairs.filter_map(|(it, logged)| Some(u64::from(it.slot()?.0.abs_diff(logged.0))));
        let bytes = report.counter.map_or(0, |it| it.0.abs_diff(code.address(step.position).0));
        let place = Place { position: step.position, block: step.block, step: Some(index) };
        calls.push((slots.sum::<u64>() + u64::from(bytes / BYTES_FOR_A_SLOT), place));
    }
    calls.sort_by_key(|(distance, place)| (*distance, place.position));
    calls.dedup_by_key(|(_, place)| place.position);
    calls.truncate(MOST_PLACES);
    calls
}

/// The values that a heap dump of a program must show.
pub struct Constants {
    rows: Vec<Constant>,
    heap_size: usize,
}

struct Constant {
    slot: HeapIndex,
    text: String,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    Compilers,
    /// The VM puts the function in its place once it has been called.
    ExternName,
    /// A variable that the program never writes, but another behaviour can.
    Private,
}

impl Constants {
    pub fn of(flow: &Flow) -> Self {
        let writes = &flow.analysis.writes;
        let is_fixed = |slot| !writes.is_variable(slot) && !writes.has_unseen_writes(slot);
        let slots = flow.program.slots().filter(|(slot, _)| is_fixed(*slot));
        let rows = slots.filter_map(|(slot, first)| {
            let text = dumped(&first.value)?;
            let kind = match flow.name(slot) {
                _ if Signature::parse(&text).is_some() => Kind::ExternName,
                Some(name) if !is_compiler_made(name) || is_interface(name) => Kind::Private,
                _ => Kind::Compilers,
            };
            Some(Constant { slot, text, kind })
        });
        Self { rows: rows.collect(), heap_size: flow.program.heap.len() }
    }

    /// `None` if the dump rules the program out, and else whether even its private variables agree.
    pub fn agree_with(&self, report: &Report) -> Option<bool> {
        let mut is_sure =
            report.last_slot().is_none_or(|last| last.index() < self.heap_size).then_some(true)?;
        for Constant { slot, text, kind } in &self.rows {
            let Some(value) = report.value(*slot).map(str::trim).filter(|it| it != text) else {
                continue;
            };
            match kind {
                Kind::ExternName if Signature::parse(value).is_none() => {}
                Kind::Private => is_sure = false,
                _ => return None,
            }
        }
        Some(is_sure)
    }
}

/// How a dump shows a value, where neither the player's language nor the log's encoding can change
/// that. Zero is left out, since a slot that is filled from outside starts so.
fn dumped(value: &Value) -> Option<String> {
    use ScalarKind::{I32, I64, U32};
    match value {
        Value::Scalar(it) if it.bits() == 0 => None,
        Value::Scalar(it) if it.kind() == U32 => Some(it.bits().to_string()),
        Value::Scalar(it) if matches!(it.kind(), I32 | I64) => Some(it.signed().to_string()),
        Value::String(units)
            if units.len() < 500 && units.iter().all(|it| (0x20..0x7F).contains(it)) =>
        {
            Some(String::from_utf16_lossy(units).trim().to_owned()).filter(|text| !text.is_empty())
        }
        _ => None,
    }
}
