//! The one model of a program's code, which relocation, the lints, the diff and the decompiler ask.
//!
//! Three things depend on each other: the stack at each instruction ([`walk`]), the slots that
//! each one writes ([`writes`]), and the addresses that reach each indirect jump ([`trace`]). They
//! are worked out in that order, and again with what was learnt, until nothing new turns up.
//! Compiled programs usually take one round.

mod addresses;
mod chart;
mod code;
mod graph;
mod operands;
mod prologue;
mod reaching;
mod roles;
mod stack;
mod trace;
mod walk;
mod writes;

pub use addresses::Addresses;
pub use chart::{Chart, ChartBlock, Found, Point, Runs, Search, Stores, Writer};
pub use code::{Code, Signatures};
pub use graph::{Block, BlockId, Call, Exit, FunctionId, Graph, Link, Origin, Step};
pub use operands::Arguments;
pub use reaching::{Reached, Reaching};
pub use roles::{Role, is_leftover};
pub use stack::{Bottom, Operand, Stack};
pub use writes::{Reach, Source, Write, Writes, passed_slots};

use std::cell::LazyCell;

use self::trace::Trace;
use self::walk::{Hints, Kept, Walk};
use crate::catalog::Api;
use crate::program::{HeapIndex, Program};

/// Past this many rounds, no indirect jump counts as told.
const MOST_ROUNDS: usize = 8;

pub struct Analysis<'p> {
    pub code: Code<'p>,
    pub graph: Graph,
    pub writes: Writes,
    pub addresses: Addresses,
}

impl<'p> Analysis<'p> {
    /// Without an API list, the types on the stack decide whether an extern takes an instance.
    pub fn of(program: &'p Program, api: Option<&Api>) -> Self {
        let code = Code::of(program);
        let signatures = code.signatures();
        let (mut hints, mut rounds) = (Hints::default(), 0);
        loop {
            let walk = walk::walk(&code, &signatures, api, &hints);
            let writes = Writes::of(&code, &signatures, &walk.graph);
            let mut trace = Trace::of(&code, &walk.graph, &writes);
            let has_learnt = learn(&mut hints, &walk, &writes, &mut trace);
            rounds += 1;
            if has_learnt != Some(true) || rounds == MOST_ROUNDS {
                let is_settled = has_learnt == Some(false);
                let addresses = Addresses::of(&code, &walk.graph, &trace, &walk.links, is_settled);
                drop((signatures, trace));
                return Self { code, graph: walk.graph, writes, addresses };
            }
        }
    }

    pub fn reaching(&self) -> Reaching<'_> {
        Reaching::new(&self.code, &self.graph, &self.writes)
    }

    /// The role of each position, the end of the code included.
    pub fn roles(&self) -> Vec<Role> {
        roles::roles(&self.code, &self.graph, &self.addresses)
    }
}

/// Says whether another walk would differ. `None` if the code is too tangled to tell.
fn learn(hints: &mut Hints, walk: &Walk, writes: &Writes, trace: &mut Trace) -> Option<bool> {
    let graph = Some(&walk.graph).filter(|graph| !graph.is_incomplete)?;
    let known = hints.variables.len();
    hints.variables.extend(walk.constants.iter().filter(|&&slot| writes.is_variable(slot)));
    if hints.variables.len() > known {
        return Some(true);
    }
    let known = hints.overwritten.len();
    hints.overwritten.extend(overwritten(walk, trace));
    if hints.overwritten.len() > known {
        return Some(true);
    }
    let mut has_learnt = false;
    for (id, block) in graph.blocks() {
        let Exit::Indirect(cases) = &block.exit else { continue };
        let targets = hints.targets.entry(block.last).or_default();
        targets.extend(cases.iter().map(|(target, _)| *target).chain(trace.targets(id)?));
        has_learnt |=
            targets.len() > cases.len() && graph[block.function].origin != Origin::Unreached;
    }
    if has_learnt {
        return Some(true);
    }
    let known = hints.false_calls.len();
    for function in graph.functions.iter().filter(|function| function.outcomes.is_empty()) {
        let Origin::Called(link) = function.origin else { continue };
        // A call that lacks an argument is a mistake, and best shown as a call.
        let callers = function.callers.iter().filter(|&&it| graph.short_call(it).is_none());
        hints.false_calls.extend(callers.map(|&caller| (graph[caller].code.start, link)));
    }
    Some(hints.false_calls.len() > known)
}

/// Where the walk took a variable to keep its address, although other code can give it another.
fn overwritten(walk: &Walk, trace: &Trace) -> Vec<(usize, HeapIndex)> {
    let graph = &walk.graph;
    let halting_link = LazyCell::new(|| graph.link_of_all_events());
    let is_overwritten = |kept: &&Kept| {
        let writer = trace.reaching.writer_at(kept.slot, kept.point);
        // Early UdonSharp ends each event by one slot, and so leaves an address in it that halts.
        let halts_anyway = || {
            let function = &graph[graph.blocks[kept.point.block].function];
            let mut calls = function.callers.iter().filter_map(|&caller| graph.call(caller));
            writer == Some(Writer::Event)
                && *halting_link == Some(Link::Variable(kept.slot))
                && calls.all(|call| call.returns_to.is_none())
        };
        match kept.is_link {
            // Outsiders are taken not to enter a method while it runs, which no compiler allows for.
            true => writer > Some(Writer::Outsiders) && !halts_anyway(),
            false => writer.is_some(),
        }
    };
    let doubtful = walk.kept.iter().filter(|kept| trace.leads_to_jump(kept.slot));
    doubtful.filter(is_overwritten).map(|kept| (kept.position, kept.slot)).collect()
}
