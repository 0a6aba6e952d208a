//! Which instructions write which slots, and where the written value comes from.

use foldhash::HashSet;

use super::code::Code;
use super::stack::{Fate, Walker};
use crate::catalog::Signature;
use crate::program::{HeapIndex, Opcode, UINT32};

/// An array counts as one place with its elements.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// What a slot holds when the writing instruction runs.
    Slot(HeapIndex),
    Sum(HeapIndex, HeapIndex),
    Computed,
}

#[derive(Clone, Copy)]
pub struct Write {
    pub position: usize,
    pub target: HeapIndex,
    /// `None` for a value that was left on the stack earlier.
    pub source: Option<Source>,
    /// False where only one element of an array is set.
    pub replaces: bool,
}

#[derive(Default)]
pub struct Writes {
    /// Sorted by target, then position. A `COPY` is here once for each push that reaches it.
    all: Vec<Write>,
    /// The UInt32 slots that some extern takes.
    pub used_as_number: HashSet<HeapIndex>,
    /// The pushes of UInt32 slots that couldn't be followed to their use.
    pub lost: Vec<(usize, HeapIndex)>,
}

impl Writes {
    pub fn of(code: &Code) -> Self {
        let signatures = code.signatures();
        let mut writes = Self::default();
        let mut walker = Walker::new(code, &signatures);
        // Only slots that can hold an address, or an array of them, are of interest.
        let types = code.program.heap.iter().map(|slot| match slot.ty.strip_prefix("System.") {
            Some(name) => {
                (name.starts_with("UInt32") || name.starts_with("Object"), &*slot.ty == UINT32)
            }
            None => (false, false),
        });
        let types: Vec<_> = types.collect();
        let holds_words = |slot: HeapIndex| types.get(slot.index()).is_some_and(|facts| facts.0);
        let is_word = |slot: HeapIndex| types.get(slot.index()).is_some_and(|facts| facts.1);
        for (position, instruction) in code.instructions.iter().enumerate() {
            let write = match (instruction.opcode(), instruction.slot()) {
                (Some(Opcode::Copy), _) => copy_at(code, position),
                (Some(Opcode::Extern), Some(slot))
                    if code.pushed_before(position).take(3).any(holds_words) =>
                {
                    signatures.get(&slot).and_then(|signature| call_at(code, position, signature))
                }
                (Some(Opcode::Push), Some(slot)) if is_word(slot) => {
                    match walker.fate(position) {
                        Fate::Copied(position, target) => writes.all.push(Write {
                            position,
                            target,
                            source: Some(Source::Slot(slot)),
                            replaces: true,
                        }),
                        Fate::Argument => writes.used_as_number.extend([slot]),
                        Fate::Unknown => writes.lost.push((position, slot)),
                        Fate::Discarded => {}
                    }
                    None
                }
                _ => None,
            };
            writes.all.extend(write);
        }
        writes.all.sort_unstable_by_key(|write| (write.target, write.position));
        writes
    }

    /// In the order of their positions.
    pub fn to(&self, slot: HeapIndex) -> &[Write] {
        let from = &self.all[self.all.partition_point(|write| write.target < slot)..];
        &from[..from.partition_point(|write| write.target == slot)]
    }

    pub fn at(&self, slot: HeapIndex, position: usize) -> &[Write] {
        let to_slot = self.to(slot);
        let from = &to_slot[to_slot.partition_point(|write| write.position < position)..];
        &from[..from.partition_point(|write| write.position == position)]
    }
}

fn copy_at(code: &Code, position: usize) -> Option<Write> {
    let mut pushed = code.pushed_before(position);
    Some(Write {
        position,
        target: pushed.next()?,
        source: pushed.next().map(Source::Slot),
        replaces: true,
    })
}

fn call_at(code: &Code, position: usize, signature: &Signature) -> Option<Write> {
    let pushed: Vec<_> = code.pushed_before(position).take(3).collect();
    let is_array = signature.owner.ends_with("Array");
    let (target, source, replaces) = match (signature.method, pushed.as_slice()) {
        ("Get" | "GetValue", &[result, _, array]) if is_array => {
            (result, Source::Slot(array), true)
        }
        ("Set", &[value, _, array]) if is_array => (array, Source::Slot(value), false),
        ("op_Addition", &[result, right, left]) => (result, Source::Sum(left, right), true),
        ("ToUInt32", &[result, value, ..])
            if matches!(signature.parameters[..], ["SystemObject" | "SystemUInt32"]) =>
        {
            (result, Source::Slot(value), true)
        }
        // A new array holds nothing but what is set in it later.
        ("ctor", _) if is_array => return None,
        _ => (*pushed.first().filter(|_| signature.result.is_some())?, Source::Computed, true),
    };
    Some(Write { position, target, source: Some(source), replaces })
}
