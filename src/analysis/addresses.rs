//! Finds the heap values that are code addresses, by tracing each indirect jump back to the
//! constants that can reach it. A number that never reaches one stays a number.

use foldhash::{HashMap, HashSet};

use super::code::Code;
use super::writes::{Source, Writes};
use crate::program::{Address, HeapIndex, Opcode, Value};

/// How far the search for the writes that reach one read goes, before it settles for all writes.
const SEARCH_LENGTH: usize = 256;
/// How far a call is looked for after a push that couldn't be followed.
const CALL_DISTANCE: usize = 4096;

pub struct Addresses {
    /// The slots whose value, or whose elements, are addresses, and whether 0 is one there too.
    slots: HashMap<HeapIndex, bool>,
    /// The positions of the indirect jumps whose targets can't all be told.
    untold: HashSet<usize>,
}

impl Addresses {
    pub fn of(code: &Code) -> Self {
        let writes = Writes::of(code);
        let exports: HashSet<_> = code.program.variables.exports.iter().collect();
        let exported =
            code.program.variables.symbols.iter().filter(|symbol| exports.contains(&symbol.name));
        let mut tracer = Tracer {
            code,
            writes: &writes,
            exported: exported.map(|symbol| symbol.address).collect(),
            predecessors: Predecessors::of(code),
            readers: HashMap::default(),
            pending: Vec::new(),
            untold: Vec::new(),
            found: Vec::new(),
        };
        for (position, instruction) in code.instructions.iter().enumerate() {
            if let (Some(Opcode::JumpIndirect), Some(slot)) =
                (instruction.opcode(), instruction.slot())
            {
                tracer.read(slot, position, Place::Jump(position));
            }
        }
        tracer.trace();
        let is_zero_meant = |slot| writes.to(slot).is_empty() && !tracer.exported.contains(&slot);
        let mut slots: HashMap<_, _> =
            tracer.found.iter().map(|&slot| (slot, is_zero_meant(slot))).collect();
        for slot in
            likely_addresses(code, &writes).filter(|slot| !writes.used_as_number.contains(slot))
        {
            slots.entry(slot).or_insert(false);
        }
        share_between_aliases(code, &mut slots);
        Self { slots, untold: tracer.untold_jumps() }
    }

    /// The position that `word` stands for, if it is an address when found in `slot`.
    pub fn position(&self, code: &Code, slot: HeapIndex, word: u32) -> Option<usize> {
        self.slots.get(&slot).filter(|&&is_zero_meant| word != 0 || is_zero_meant)?;
        code.position(Address(word))
    }

    pub fn holds_addresses(&self, slot: HeapIndex) -> bool {
        self.slots.contains_key(&slot)
    }

    /// Every address in the heap, as a position, and whether it stands in a table.
    pub fn all(&self, code: &Code) -> Vec<(usize, bool)> {
        let mut tables = HashSet::default();
        let mut all = Vec::new();
        for &slot in self.slots.keys() {
            let Some(value) = code.program.slot(slot).map(|slot| &slot.value) else { continue };
            let table =
                code.program.words_at(slot).filter(|_| tables.insert(value)).into_iter().flatten();
            let words = value
                .as_u32()
                .map(|word| (word, false))
                .into_iter()
                .chain(table.map(|word| (word, true)));
            all.extend(
                words.filter_map(|(word, in_table)| {
                    Some((self.position(code, slot, word)?, in_table))
                }),
            );
        }
        all
    }

    pub fn is_untold(&self, position: usize) -> bool {
        self.untold.contains(&position)
    }
}

/// The slots that tracing may miss: return addresses of calls that never return, and of dead code.
fn likely_addresses<'a>(
    code: &'a Code,
    writes: &'a Writes,
) -> impl Iterator<Item = HeapIndex> + 'a {
    let holds_words =
        |slot| code.program.slot(slot).is_some_and(|slot| slot.ty.starts_with("System.UInt32"));
    let is_telling = |name: &str| {
        name.starts_with("__gintnl_SystemUInt32")
            || name.ends_with("exitJumpLoc_UInt32")
            || name.contains("jump_return")
    };
    let named = code
        .program
        .variables
        .symbols
        .iter()
        .filter(move |symbol| holds_words(symbol.address) && is_telling(&symbol.name));
    let returns_from_call = |&&(push, slot): &&(usize, HeapIndex)| {
        let position =
            code.program.slot(slot).and_then(|slot| code.position(Address(slot.value.as_u32()?)));
        position.is_some_and(|after| {
            (push + 2..push + CALL_DISTANCE).contains(&after) && is_call(code, after - 1)
        })
    };
    named
        .map(|symbol| symbol.address)
        .chain(writes.lost.iter().filter(returns_from_call).map(|(_, slot)| *slot))
}

fn is_call(code: &Code, position: usize) -> bool {
    code.instructions[position].opcode() == Some(Opcode::Jump)
        && code.target(position).is_some_and(|target| target < code.end())
}

/// A table that two slots share is printed once, so both must know that it holds addresses.
fn share_between_aliases(code: &Code, slots: &mut HashMap<HeapIndex, bool>) {
    let mut tables = HashMap::default();
    let objects = || {
        code.program.slots().filter_map(|(index, slot)| {
            matches!(slot.value, Value::Object(_)).then_some((index, &slot.value))
        })
    };
    for (index, object) in objects() {
        if let Some(is_zero_meant) = slots.get(&index) {
            *tables.entry(object).or_insert(true) &= is_zero_meant;
        }
    }
    slots.extend(objects().filter_map(|(index, object)| Some((index, *tables.get(object)?))));
}

/// A node of the graph along which values flow to indirect jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Jump(usize),
    /// What the instruction at this position writes to this slot.
    Write(HeapIndex, usize),
    /// Whatever a slot may hold at any time.
    Slot(HeapIndex),
}

struct Tracer<'a> {
    code: &'a Code<'a>,
    writes: &'a Writes,
    exported: HashSet<HeapIndex>,
    predecessors: Predecessors,
    /// For each place met so far, the places that its value flows to.
    readers: HashMap<Place, Vec<Place>>,
    pending: Vec<Place>,
    /// The places that can hold a value that isn't a constant of the program.
    untold: Vec<Place>,
    found: Vec<HeapIndex>,
}

impl Tracer<'_> {
    fn flows(&mut self, from: Place, to: Place) {
        let readers = self.readers.entry(from).or_default();
        if readers.is_empty() {
            self.pending.push(from);
        }
        readers.push(to);
    }

    fn read(&mut self, slot: HeapIndex, position: usize, reader: Place) {
        let is_written = !self.writes.to(slot).is_empty();
        match is_written.then(|| self.reaching_writes(slot, position)).flatten() {
            Some(writes) => {
                writes.into_iter().for_each(|write| self.flows(Place::Write(slot, write), reader))
            }
            None => self.flows(Place::Slot(slot), reader),
        }
    }

    /// The writes whose value `slot` can hold at `position`. `None` if it may hold any.
    fn reaching_writes(&self, slot: HeapIndex, position: usize) -> Option<Vec<usize>> {
        let writes = self.writes.to(slot);
        let (mut reaching, mut open, mut seen) = (Vec::new(), vec![position], HashSet::default());
        while let Some(position) = open.pop() {
            for before in self.predecessors.all(self.code, position)? {
                if seen.len() > SEARCH_LENGTH {
                    return None;
                }
                if seen.insert(before) {
                    let write = writes
                        .binary_search_by_key(&before, |write| write.position)
                        .ok()
                        .map(|at| writes[at]);
                    reaching.extend(write.map(|_| before));
                    open.extend(write.is_none_or(|write| !write.replaces).then_some(before));
                }
            }
        }
        Some(reaching)
    }

    fn trace(&mut self) {
        while let Some(place) = self.pending.pop() {
            match place {
                Place::Slot(slot) => self.trace_slot(slot),
                Place::Write(slot, position) => self.trace_write(slot, position),
                Place::Jump(_) => {}
            }
        }
    }

    fn trace_slot(&mut self, slot: HeapIndex) {
        let program = self.code.program;
        self.found.push(slot);
        let writes = self.writes.to(slot);
        writes
            .iter()
            .for_each(|write| self.flows(Place::Write(slot, write.position), Place::Slot(slot)));
        let is_told = match program.slot(slot).and_then(|slot| slot.value.as_u32()).map(Address) {
            Some(address) => address > program.code_end() || self.code.position(address).is_some(),
            None => !writes.is_empty() || program.words_at(slot).is_some(),
        };
        if !is_told || self.exported.contains(&slot) {
            self.untold.push(Place::Slot(slot));
        }
    }

    fn trace_write(&mut self, target: HeapIndex, position: usize) {
        let place = Place::Write(target, position);
        for source in self.writes.at(target, position).iter().filter_map(|write| write.source) {
            match source {
                Source::Slot(slot) => self.read(slot, position, place),
                Source::Sum(left, right) => {
                    let base = [left, right]
                        .into_iter()
                        .filter_map(|slot| Some((self.base_position(slot)?, slot)))
                        .max();
                    self.found.extend(base.map(|(_, slot)| slot));
                    self.untold.push(place);
                }
                Source::Computed => self.untold.push(place),
            }
        }
    }

    /// The position in `slot`, if it is a constant that could be the base of a computed jump.
    fn base_position(&self, slot: HeapIndex) -> Option<usize> {
        let word = self
            .code
            .program
            .slot(slot)?
            .value
            .as_u32()
            .filter(|_| self.writes.to(slot).is_empty())?;
        self.code
            .position(Address(word))
            .filter(|&position| position > 0 && self.code.follows_terminator(position))
    }

    fn untold_jumps(mut self) -> HashSet<usize> {
        let mut jumps = HashSet::default();
        while let Some(place) = self.untold.pop() {
            self.untold.extend(self.readers.remove(&place).unwrap_or_default());
            if let Place::Jump(position) = place {
                jumps.insert(position);
            }
        }
        jumps
    }
}

/// The control flow graph, backwards.
struct Predecessors {
    /// The target and the position of each direct jump, sorted.
    jumps: Vec<(usize, usize)>,
    /// The positions that some number in the heap equals, which an indirect jump might reach.
    in_heap: Vec<bool>,
}

impl Predecessors {
    fn of(code: &Code) -> Self {
        let mut jumps: Vec<_> = (0..code.end())
            .filter_map(|position| Some((code.target(position)?, position)))
            .collect();
        jumps.sort_unstable();
        let mut tables = HashSet::default();
        let words = code.program.slots().flat_map(|(index, slot)| {
            let table = code.program.words_at(index).filter(|_| tables.insert(&slot.value));
            table.into_iter().flatten().chain(slot.value.as_u32())
        });
        let mut in_heap = vec![false; code.end() + 1];
        words
            .filter_map(|word| code.position(Address(word)))
            .for_each(|position| in_heap[position] = true);
        Self { jumps, in_heap }
    }

    /// `None` where control may also come from elsewhere.
    fn all(&self, code: &Code, position: usize) -> Option<impl Iterator<Item = usize>> {
        let jumps = &self.jumps[self.jumps.partition_point(|(target, _)| *target < position)..];
        let jumps = &jumps[..jumps.partition_point(|(target, _)| *target == position)];
        let previous = position
            .checked_sub(1)
            .filter(|&previous| !code.instructions[previous].is_terminator());
        let is_open = code.is_entry_point(position)
            || self.in_heap[position]
            || (jumps.is_empty() && previous.is_none());
        (!is_open).then(|| jumps.iter().map(|(_, from)| *from).chain(previous))
    }
}
