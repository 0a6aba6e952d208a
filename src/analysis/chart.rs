//! The one search for the writes that can reach a read.
//!
//! It runs on a [`Chart`], which has only blocks, the ways between them, and the places where other
//! code runs. So it serves the instructions ([`super::reaching`]) and the decompiler's statements alike.

use std::cell::{Cell, OnceCell};

use foldhash::{HashMap, HashSet};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;
use smallvec::SmallVec;

/// The searches for who calls a writer may take this much work for each block and transfer.
const WORK_PER_ITEM: usize = 256;

/// Just before the step with this index in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub block: usize,
    pub index: usize,
}

/// The code that a step runs before it is done. Functions are known by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    /// Other behaviours or the engine, which may send this one any event.
    Outsiders,
    /// One of its own events, by a name that is worked out.
    AnyEvent,
    /// One of its own events, which it sends itself or which a changed variable sets off.
    Event(usize),
    Call(usize),
}

pub struct ChartBlock {
    pub function: usize,
    pub is_entry: bool,
    pub predecessors: SmallVec<[usize; 2]>,
}

pub struct Chart {
    blocks: Vec<ChartBlock>,
    /// In order.
    transfers: Vec<(Point, Runs)>,
    /// For each function, those that call it or send it.
    callers: Vec<Vec<usize>>,
    /// No function leads to one of a higher rank.
    ranks: Vec<usize>,
    /// The functions during which any event may run: by a computed name, and through outsiders.
    sending_any: HashSet<usize>,
    going_outside: HashSet<usize>,
    work_left: Cell<usize>,
}

/// The writes of one variable.
pub struct Stores {
    /// In order, each with whether it surely replaces the value.
    all: Vec<(Point, bool)>,
    lowest_rank: usize,
    /// The functions that lead to a write. `None` if there was no work left to find them.
    writers: OnceCell<Option<HashSet<usize>>>,
}

/// What may write a variable while a step runs other code, from the least sure to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Writer {
    /// An event that something outside would have to send this behaviour meanwhile.
    Outsiders,
    /// An event that the behaviour itself sets off.
    Event,
    /// This callee, or what that runs.
    Call(usize),
}

/// What a search meets on its way back from a read.
pub enum Found {
    /// The search goes on before it, unless it surely replaces the value.
    Write(Point),
    /// The search goes on before it only if it is [told to](Search::add).
    Transfer(Point, Writer),
    /// The start of this function.
    Entry(usize),
    /// The way back from the read with this number leads through here too, and has been followed.
    Joined(usize),
    /// The work has run out, and the search ends here.
    TooFar,
}

impl Chart {
    pub fn new(blocks: Vec<ChartBlock>, mut transfers: Vec<(Point, Runs)>) -> Self {
        transfers.sort_unstable();
        let functions = blocks.iter().map(|block| block.function + 1).max().unwrap_or(0);
        let mut callers = vec![Vec::new(); functions];
        let mut graph = DiGraph::<(), (), usize>::default();
        for _ in 0..functions {
            graph.add_node(());
        }
        for &(at, runs) in &transfers {
            let caller = blocks[at.block].function;
            if let Runs::Call(callee) | Runs::Event(callee) = runs
                && let Some(callers) = callers.get_mut(callee)
                && callers.last() != Some(&caller)
            {
                callers.push(caller);
                graph.add_edge(caller.into(), callee.into(), ());
            }
        }
        let mut ranks = vec![0; functions];
        for (rank, group) in kosaraju_scc(&graph).into_iter().enumerate() {
            group.into_iter().for_each(|function| ranks[function.index()] = rank);
        }
        let work_left = Cell::new(WORK_PER_ITEM * (blocks.len() + transfers.len()) + (1 << 16));
        let (sending_any, going_outside) = Default::default();
        let chart =
            Self { blocks, transfers, callers, ranks, sending_any, going_outside, work_left };
        let [sending_any, going_outside] = [Runs::AnyEvent, Runs::Outsiders].map(|kind| {
            let places = chart.transfers.iter().filter(|(_, runs)| *runs == kind);
            chart.leading_to(places.map(|(at, _)| *at)).unwrap_or_default()
        });
        Self { sending_any, going_outside, ..chart }
    }

    /// The functions that hold these points, and all that lead to those.
    fn leading_to(&self, points: impl Iterator<Item = Point>) -> Option<HashSet<usize>> {
        let mut open: Vec<_> = points.map(|at| self.blocks[at.block].function).collect();
        let mut found = HashSet::default();
        while let Some(function) = open.pop() {
            if found.insert(function) {
                let callers = &self.callers[function];
                self.work_left.set(self.work_left.get().checked_sub(1 + callers.len())?);
                open.extend(callers);
            }
        }
        Some(found)
    }

    /// Each write comes with whether it surely replaces the value.
    pub fn stores(&self, writes: impl Iterator<Item = (Point, bool)>) -> Stores {
        let mut all: Vec<_> = writes.collect();
        all.sort_unstable();
        let ranks = all.iter().map(|(at, _)| self.ranks[self.blocks[at.block].function]);
        Stores { lowest_rank: ranks.min().unwrap_or(usize::MAX), all, writers: OnceCell::new() }
    }

    fn leads_to_write(&self, function: usize, stores: &Stores) -> bool {
        let find = || self.leading_to(stores.all.iter().map(|(at, _)| *at));
        self.ranks.get(function).is_some_and(|&rank| rank >= stores.lowest_rank)
            && stores.writers.get_or_init(find).as_ref().is_none_or(|it| it.contains(&function))
    }

    fn writer_in(&self, runs: Runs, stores: &Stores) -> Option<Writer> {
        match runs {
            _ if stores.all.is_empty() => None,
            Runs::Outsiders => Some(Writer::Outsiders),
            Runs::AnyEvent => Some(Writer::Event),
            Runs::Call(callee) if self.leads_to_write(callee, stores) => Some(Writer::Call(callee)),
            Runs::Event(event) if self.leads_to_write(event, stores) => Some(Writer::Event),
            Runs::Call(other) | Runs::Event(other) if self.sending_any.contains(&other) => {
                Some(Writer::Event)
            }
            Runs::Call(other) | Runs::Event(other) => {
                self.going_outside.contains(&other).then_some(Writer::Outsiders)
            }
        }
    }

    /// The surest writer of the variable in the code that the step at `at` runs.
    pub fn writer_at(&self, at: Point, stores: &Stores) -> Option<Writer> {
        let from = &self.transfers[self.transfers.partition_point(|(other, _)| *other < at)..];
        let here = from.iter().take_while(|(other, _)| *other == at);
        here.filter_map(|&(_, runs)| self.writer_in(runs, stores)).max()
    }
}

/// Follows one variable back from some reads. Each block is searched once for all of them.
pub struct Search<'a> {
    chart: &'a Chart,
    stores: &'a Stores,
    /// Each point that is still to be searched from, with the number of its read.
    open: Vec<(Point, usize)>,
    /// The read that first led to the start of each block.
    seen: HashMap<usize, usize>,
    read: usize,
    /// How many more writes, transfers and edges may be looked at.
    pub work_left: usize,
}

impl<'a> Search<'a> {
    pub fn new(chart: &'a Chart, stores: &'a Stores, work_left: usize) -> Self {
        Self { chart, stores, open: Vec::new(), seen: HashMap::default(), read: 0, work_left }
    }

    /// Also searches back from here, for the read that is being followed.
    pub fn add(&mut self, point: Point) {
        self.work_left = self.work_left.saturating_sub(1);
        self.open.push((point, self.read));
    }

    /// Turns to another read, which [`Found::Joined`] will know by this number.
    pub fn add_read(&mut self, point: Point, number: usize) {
        self.read = number;
        self.add(point);
    }

    fn give_up(&mut self) -> Found {
        self.open.clear();
        Found::TooFar
    }

    /// The last write or transfer before `end` in its block that bears on the variable.
    fn last_before(&mut self, end: Point) -> Option<Found> {
        let (chart, all) = (self.chart, &self.stores.all);
        let write = all[..all.partition_point(|(at, _)| *at < end)].last();
        let write = write.filter(|(at, _)| at.block == end.block);
        // A result is written after the code that its step runs.
        let start = match write {
            Some(&(at, is_sure)) => Point { index: at.index + usize::from(is_sure), ..at },
            None => Point { index: 0, ..end },
        };
        let earlier = &chart.transfers[..chart.transfers.partition_point(|(at, _)| *at < end)];
        for &(at, _) in earlier.iter().rev().take_while(|(at, _)| *at >= start) {
            let Some(work_left) = self.work_left.checked_sub(1) else {
                return Some(self.give_up());
            };
            self.work_left = work_left;
            if let Some(writer) = chart.writer_at(at, self.stores) {
                return Some(Found::Transfer(at, writer));
            }
        }
        let &(at, is_sure) = write?;
        if !is_sure {
            self.add(at);
        }
        Some(Found::Write(at))
    }
}

impl Iterator for Search<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            let point;
            (point, self.read) = self.open.pop()?;
            if self.work_left == 0 {
                return Some(self.give_up());
            }
            if let Some(found) = self.last_before(point) {
                return Some(found);
            }
            if let Some(other) = self.seen.insert(point.block, self.read) {
                return Some(Found::Joined(other));
            }
            let block = &self.chart.blocks[point.block];
            for &block in &block.predecessors {
                self.add(Point { block, index: usize::MAX });
            }
            if block.is_entry {
                return Some(Found::Entry(block.function));
            }
        }
    }
}
