//! Traces each indirect jump back to the constants that can reach it. A number that never reaches
//! one stays a number.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use smallvec::{SmallVec, smallvec};

use super::code::Code;
use super::graph::{BlockId, Exit, FunctionId, Graph};
use super::reaching::{Reached, Reaching};
use super::stack::{DEEPEST_LINK, Operand};
use super::writes::{Source, Write, Writes, sharers};
use crate::compilers::Naming;
use crate::program::{Address, HeapIndex, Opcode, Value};

/// Collecting the targets of all jumps may take this much work for each instruction.
const WORK_PER_INSTRUCTION: usize = 16;

/// A node of the graph along which values flow to indirect jumps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Place {
    Jump(BlockId),
    /// What the step at this position in the graph writes to this slot.
    Write(HeapIndex, usize),
    /// Whatever a slot may hold at any time.
    Slot(HeapIndex),
    /// What a slot holds before anything is written to it, where a read can see that.
    First(HeapIndex),
    /// Whatever callers leave this far down the stack.
    Passed(FunctionId, u32),
    /// An address that something is added to.
    Base(HeapIndex),
    Untold,
}

type Places = SmallVec<[Place; 1]>;

pub struct Trace<'a> {
    code: &'a Code<'a>,
    graph: &'a Graph,
    writes: &'a Writes,
    pub reaching: Reaching<'a>,
    sharers: HashMap<&'a Value, Vec<HeapIndex>>,
    /// For each place that was met, the places that its value comes from.
    sources: HashMap<Place, Places>,
    /// The slots whose writes were met.
    followed: HashSet<HeapIndex>,
    /// CyanTrigger tests an address against 0, which means none, before it jumps there.
    is_zero_none: bool,
    work_left: usize,
}

impl<'a> Trace<'a> {
    pub fn of(code: &'a Code, graph: &'a Graph, writes: &'a Writes) -> Self {
        let reaching = Reaching::new(code, graph, writes);
        let (sharers, (sources, followed)) = (sharers(code), Default::default());
        let work_left = WORK_PER_INSTRUCTION * code.end() + (1 << 16);
        let is_zero_none = Naming::of(code.program).is_cyan_trigger;
        let mut trace = Self {
            code,
            graph,
            writes,
            reaching,
            sharers,
            sources,
            followed,
            is_zero_none,
            work_left,
        };
        let jumps = graph.blocks().filter(|(id, _)| trace.jump_slot(*id).is_some());
        let mut pending: Vec<_> = jumps.map(|(id, _)| Place::Jump(id)).collect();
        while let Some(place) = pending.pop() {
            if !trace.sources.contains_key(&place) {
                if let Place::Write(slot, _) = place {
                    trace.followed.insert(slot);
                }
                let sources = trace.sources_of(place);
                pending.extend(&sources);
                trace.sources.insert(place, sources);
            }
        }
        trace
    }

    /// The slot of the indirect jump that ends a block.
    fn jump_slot(&self, block: BlockId) -> Option<HeapIndex> {
        let last = self.code.instructions[self.graph[block].code.clone()].last()?;
        last.slot().filter(|_| last.opcode() == Some(Opcode::JumpIndirect))
    }

    fn sources_of(&self, place: Place) -> Places {
        match place {
            Place::Jump(block) => self.jump_slot(block).map_or(smallvec![Place::Untold], |slot| {
                places(slot, &self.reaching.at_exit(slot, block))
            }),
            Place::Write(slot, step) => {
                self.writes.by_step(slot, step).iter().flat_map(|it| self.written_by(it)).collect()
            }
            Place::Slot(slot) => self.held_by(slot),
            // A recursion that eats its callers' stack would lead ever deeper.
            Place::Passed(_, depth) if depth as usize >= DEEPEST_LINK => smallvec![Place::Untold],
            Place::Passed(function, depth) => {
                let passed = self.graph.passed(function, depth);
                passed.map(|(caller, it)| self.any_time(self.graph[caller].function, it)).collect()
            }
            Place::Base(_) => smallvec![Place::Untold],
            Place::First(_) | Place::Untold => Places::new(),
        }
    }

    fn any_time(&self, function: FunctionId, operand: Operand) -> Place {
        match operand {
            Operand::Slot(slot) => Place::Slot(slot),
            Operand::Passed(depth) => Place::Passed(function, depth),
            Operand::Unknown => Place::Untold,
        }
    }

    fn written_by(&self, write: &Write) -> Places {
        let block = self.graph.steps[write.step].block;
        match write.source {
            Source::Copy(Operand::Slot(slot)) => {
                places(slot, &self.reaching.at_step(slot, write.step))
            }
            Source::Copy(operand) | Source::Within(operand) => {
                smallvec![self.any_time(self.graph[block].function, operand)]
            }
            Source::Sum(left, right) => {
                let slots = [left, right].into_iter().filter_map(Operand::slot);
                let base = slots.filter_map(|slot| Some((self.base_position(slot)?, slot))).max();
                smallvec![base.map_or(Place::Untold, |(_, slot)| Place::Base(slot))]
            }
            Source::Computed => smallvec![Place::Untold],
        }
    }

    /// The position in `slot`, if it is a constant that could be the base of a computed jump.
    fn base_position(&self, slot: HeapIndex) -> Option<usize> {
        let address = self.code.word_in(slot).filter(|_| !self.writes.is_variable(slot))?;
        self.code.position(address).filter(|&at| at > 0 && self.code.follows_terminator(at))
    }

    fn held_by(&self, slot: HeapIndex) -> Places {
        let (program, writes) = (self.code.program, self.writes.to(slot));
        let mut places: Places = writes.iter().map(|it| Place::Write(slot, it.step)).collect();
        let is_variable = self.writes.is_variable(slot);
        places.extend((!is_variable).then_some(Place::First(slot)));
        let Some(value) = program.slot(slot).map(|slot| &slot.value) else {
            return smallvec![Place::Untold];
        };
        // A ring through the slots that share an array lets each see the writes to all.
        if let Some(sharers) = self.sharers.get(value) {
            let next = sharers.partition_point(|&other| other <= slot) % sharers.len();
            places.push(Place::Slot(sharers[next]));
        }
        let is_told = match self.code.word_in(slot) {
            Some(address) => self.is_jump_target(address),
            None if *value == Value::Null => true,
            None => program
                .words_at(slot)
                .is_some_and(|mut words| words.all(|word| self.is_jump_target(Address(word)))),
        };
        if !is_told || self.writes.has_unseen_writes(slot) {
            places.push(Place::Untold);
        }
        places
    }

    fn is_jump_target(&self, address: Address) -> bool {
        address > self.code.program.code_end() || self.code.position(address).is_some()
    }

    /// Whether a value in `slot` can get to an indirect jump.
    pub fn leads_to_jump(&self, slot: HeapIndex) -> bool {
        self.followed.contains(&slot)
    }

    /// A 0 that is there to be overwritten is no address, unless a read can see it.
    fn is_zero_meant(&self, slot: HeapIndex) -> bool {
        let is_filled_later =
            self.code.program.words_at(slot).is_some() && !self.writes.to(slot).is_empty();
        self.sources.contains_key(&Place::First(slot)) && !is_filled_later && !self.is_zero_none
    }

    /// The addresses that a slot starts out with.
    fn first_values(&self, slot: HeapIndex) -> impl Iterator<Item = Address> {
        let is_zero_meant = self.is_zero_meant(slot);
        let table = self.code.program.words_at(slot).into_iter().flatten().map(Address);
        table.chain(self.code.word_in(slot)).filter(move |it| it.0 != 0 || is_zero_meant)
    }

    /// Where the jump that ends `block` can go, as far as that is known.
    pub fn targets(&mut self, block: BlockId) -> Option<BTreeSet<Address>> {
        let (mut targets, mut seen) = (BTreeSet::new(), HashSet::default());
        let mut open = vec![Place::Jump(block)];
        while let Some(place) = open.pop() {
            let found: Vec<_> = match place {
                Place::Slot(slot) => self.first_values(slot).collect(),
                // What is added picks one of a run of jumps.
                Place::Base(slot) => {
                    let run = self.code.instructions[self.base_position(slot)?..].iter();
                    let jumps = run.take_while(|it| it.opcode() == Some(Opcode::Jump));
                    jumps.map(|jump| jump.address).chain(self.code.word_in(slot)).collect()
                }
                _ => Vec::new(),
            };
            let sources = self.sources.get(&place).map_or(&[][..], Places::as_slice);
            self.work_left = self.work_left.checked_sub(1 + found.len() + sources.len())?;
            targets.extend(found);
            open.extend(sources.iter().filter(|source| seen.insert(**source)));
        }
        Some(targets)
    }

    /// The slots whose value, or whose elements, are addresses, and whether 0 is one there too.
    pub fn slots(&self) -> HashMap<HeapIndex, bool> {
        let slots = self.sources.keys().filter_map(|place| match place {
            Place::Slot(slot) | Place::Base(slot) => Some(*slot),
            _ => None,
        });
        slots.map(|slot| (slot, self.is_zero_meant(slot))).collect()
    }

    /// The positions of the jumps that a value from outside the program's constants can reach.
    pub fn untold(&self) -> HashSet<usize> {
        let mut readers: HashMap<_, Vec<_>> = HashMap::default();
        if self.sources.contains_key(&Place::Untold) {
            for (&place, sources) in &self.sources {
                sources.iter().for_each(|&source| readers.entry(source).or_default().push(place));
            }
        }
        let (mut jumps, mut open) = (HashSet::default(), vec![Place::Untold]);
        while let Some(place) = open.pop() {
            open.extend(readers.remove(&place).unwrap_or_default());
            if let Place::Jump(block) = place {
                jumps.insert(self.graph[block].last);
            }
        }
        // A jump to nowhere that is known is no better told.
        let lost = self.graph.blocks.iter().filter(|block| {
            matches!(&block.exit, Exit::Indirect(cases) if cases.is_empty())
                && self.graph[block.function].is_live
        });
        jumps.extend(lost.map(|block| block.last));
        jumps
    }
}

fn places(slot: HeapIndex, reached: &Reached) -> Places {
    let mut places: Places = reached.writes.iter().map(|it| Place::Write(slot, it.step)).collect();
    places.extend(reached.is_open.then_some(Place::Slot(slot)));
    places.extend(reached.is_first.then_some(Place::First(slot)));
    places
}
