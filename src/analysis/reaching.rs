//! Which writes can reach a read, and which steps run other code of the program meanwhile.
//!
//! Nothing is worked out before it is asked for, and the usual read, just after its write, needs
//! none of it.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::chart::{Chart, ChartBlock, Found, Point, Runs, Search, Stores, Writer};
use super::code::Code;
use super::graph::{BlockId, Graph, Origin};
use super::stack::Operand;
use super::writes::{Reach, Source, Write, Writes};
use crate::catalog::{ByName, CHANGE_PREFIX, Effects, Part};
use crate::program::{HeapIndex, Opcode, Value};

/// After this much work for one read, all writes count.
const SEARCH_LENGTH: usize = 128;
/// How many writes of a slot are looked at for what it can hold.
const MOST_COPIES: usize = 16;

pub struct Reaching<'a> {
    code: &'a Code<'a>,
    graph: &'a Graph,
    writes: &'a Writes,
    chart: OnceCell<Chart>,
    stores: RefCell<HashMap<HeapIndex, Rc<Stores>>>,
}

/// What a read can see.
pub struct Reached<'a> {
    /// The writes that lead to it with none in between.
    pub writes: Vec<&'a Write>,
    /// It may also see any other write, or the slot's first value.
    pub is_open: bool,
    /// An event surely can get to it before any write.
    pub is_first: bool,
}

impl<'a> Reaching<'a> {
    pub fn new(code: &'a Code, graph: &'a Graph, writes: &'a Writes) -> Self {
        Self { code, graph, writes, chart: OnceCell::new(), stores: RefCell::default() }
    }

    /// What `slot` can hold when the graph's step at `step` runs.
    pub fn at_step(&self, slot: HeapIndex, step: usize) -> Reached<'a> {
        self.before(slot, self.graph.point(step))
    }

    /// What `slot` can hold after the last step of a block.
    pub fn at_exit(&self, slot: HeapIndex, block: BlockId) -> Reached<'a> {
        self.before(slot, self.graph.exit_point(block))
    }

    fn before(&self, slot: HeapIndex, read: Point) -> Reached<'a> {
        let mut reached = Reached { writes: Vec::new(), is_open: false, is_first: false };
        if !self.writes.is_variable(slot) {
            return Reached { is_open: true, ..reached };
        }
        if read.index > self.graph.blocks[read.block].steps.start {
            let last = self.writes.by_step(slot, read.index - 1);
            if last.iter().any(|write| write.reach == Reach::Surely) {
                return Reached { writes: last.iter().collect(), ..reached };
            }
        }
        let stores = self.stores(slot);
        let mut search = Search::new(self.chart(), &stores, SEARCH_LENGTH);
        search.add(read);
        // Running its only write once more brings nothing new.
        let is_contested = self.writes.to(slot).len() > 1 || self.writes.has_unseen_writes(slot);
        while let Some(found) = search.next() {
            match found {
                Found::Write(at) => reached.writes.extend(self.writes.by_step(slot, at.index)),
                Found::Transfer(at, Writer::Outsiders) if !is_contested => {
                    reached.writes.extend(self.writes.to(slot));
                    search.add(at);
                }
                Found::Transfer(..) | Found::TooFar => reached.is_open = true,
                Found::Entry(function) => {
                    let function = &self.graph.functions[function];
                    reached.is_first |= function.origin == Origin::Event;
                    reached.is_open |= !matches!(function.origin, Origin::Called(_));
                    let callers = function.callers.iter().take(SEARCH_LENGTH);
                    callers.for_each(|&caller| search.add(self.graph.exit_point(caller)));
                }
                Found::Joined(_) => {}
            }
        }
        reached.writes.sort_by_key(|write| (write.step, std::ptr::from_ref(*write)));
        reached.writes.dedup_by(|a, b| std::ptr::eq(*a, *b));
        reached
    }

    /// What may write `slot` during the step or the call at `at`, other than through an operand.
    pub(super) fn writer_at(&self, slot: HeapIndex, at: Point) -> Option<Writer> {
        let is_step = at.index < self.graph.blocks[at.block].steps.end;
        if is_step && self.writes.by_step(slot, at.index).iter().any(|it| it.reach == Reach::Maybe)
        {
            return Some(Writer::Event);
        }
        self.chart().writer_at(at, &self.stores(slot))
    }

    pub fn stores(&self, slot: HeapIndex) -> Rc<Stores> {
        let store = |write: &Write| (self.graph.point(write.step), write.reach == Reach::Surely);
        let find = || Rc::new(self.chart().stores(self.writes.to(slot).iter().map(store)));
        self.stores.borrow_mut().entry(slot).or_insert_with(find).clone()
    }

    pub fn chart(&self) -> &Chart {
        self.chart.get_or_init(|| {
            let graph = self.graph;
            let mut blocks: Vec<_> = (graph.blocks())
                .map(|(id, block)| ChartBlock {
                    function: block.function.0,
                    is_entry: graph[block.function].blocks[0] == id,
                    predecessors: Default::default(),
                })
                .collect();
            let events = self.events_run().into_iter();
            let mut transfers: Vec<_> = events.map(|(step, it)| (graph.point(step), it)).collect();
            for (id, block) in graph.blocks() {
                for next in block.exit.successors() {
                    blocks[next.0].predecessors.push(id.0);
                }
                let call = graph.call(id).map(|call| Runs::Call(call.callee.0));
                transfers.extend(call.map(|call| (graph.exit_point(id), call)));
            }
            Chart::new(blocks, transfers)
        })
    }

    /// Each step whose extern may run events of this program, with what it runs.
    pub fn events_run(&self) -> Vec<(usize, Runs)> {
        let (code, graph) = (self.code, self.graph);
        let mut signatures = code.signatures();
        signatures.retain(|_, it| it.effects().has_any(Effects::WRITES_VARIABLES));
        let events = graph.events(code);
        let (mut found, mut named) = (Vec::new(), HashMap::default());
        for (index, step) in graph.steps.iter().enumerate() {
            let by_name = match step.callee(code).map(|name| signatures.get(&name)) {
                Some(Some(signature)) => signature.by_name(graph.operands(step)),
                None if code.opcode(step.position) == Some(Opcode::Extern) => None,
                _ => continue,
            };
            let own = by_name.filter(|call| self.may_be_this(*call.behaviour));
            if !own.as_ref().is_some_and(|call| self.is_this(*call.behaviour)) {
                found.push((index, Runs::Outsiders));
            }
            let Some(ByName { name, part, .. }) = own else { continue };
            let prefix = if matches!(part, Part::Set(_)) { CHANGE_PREFIX } else { "" };
            let name = name.slot().and_then(|slot| self.only_source(slot));
            let runs = named.entry((prefix, name)).or_insert_with(|| {
                match name.and_then(|slot| code.program.string_at(slot)) {
                    Some(units) => {
                        let event = prefix.to_owned() + &String::from_utf16_lossy(units);
                        events.get(&*event).map(|function| Runs::Event(function.0))
                    }
                    None => {
                        events.keys().any(|it| it.starts_with(prefix)).then_some(Runs::AnyEvent)
                    }
                }
            });
            found.extend(runs.map(|runs| (index, runs)));
        }
        found
    }

    /// The slot that nothing changes, and whose value is the only one that `slot` is ever given.
    /// Udon Graph passes each constant through such a copy.
    pub fn only_source(&self, slot: HeapIndex) -> Option<HeapIndex> {
        let is_fixed = |it| !self.writes.is_variable(it) && !self.writes.has_unseen_writes(it);
        if is_fixed(slot) {
            return Some(slot);
        }
        let writes = self.writes.to(slot);
        let source = writes.first()?.copied()?;
        let is_only = self.code.program.slot(slot)?.value == Value::Null
            && !self.writes.has_unseen_writes(slot)
            && writes.len() <= MOST_COPIES
            && writes.iter().all(|write| write.copied() == Some(source));
        (is_only && is_fixed(source)).then_some(source)
    }

    fn starts_as_this(&self, slot: HeapIndex) -> bool {
        let program = self.code.program;
        program.slot(slot).is_some_and(|slot| program.this_type(slot).is_some())
    }

    fn is_this(&self, operand: Operand) -> bool {
        let source = operand.slot().and_then(|slot| self.only_source(slot));
        source.is_some_and(|slot| self.starts_as_this(slot))
    }

    /// Whether the program itself shows that the operand can be this behaviour.
    pub fn may_be_this(&self, operand: Operand) -> bool {
        let mut open = Vec::from_iter(operand.slot());
        for _ in 0..MOST_COPIES {
            let Some(slot) = open.pop() else { break };
            if self.starts_as_this(slot) {
                return true;
            }
            for write in self.writes.to(slot).iter().take(MOST_COPIES) {
                if let Source::Copy(Operand::Slot(source)) = write.source {
                    open.push(source);
                }
            }
        }
        false
    }
}
