//! Which functions and blocks of the analysis the class shows, and how each function can end.

use foldhash::{HashMap, HashSet};

use crate::analysis::{BlockId, Exit, FunctionId, Graph, Origin, is_leftover};
use crate::decompile::tree::Label;

pub struct Outline {
    pub functions: Vec<FunctionId>,
    /// The position in its function of the block that stands for each block.
    pub labels: HashMap<BlockId, Label>,
    /// The subroutines that may halt the event, which their callers then have to do too.
    pub halting: HashSet<FunctionId>,
    /// In how many ways each function can end that its callers must tell apart.
    pub endings: HashMap<FunctionId, usize>,
}

impl Outline {
    pub fn of(graph: &Graph) -> Self {
        let (functions, halting) = (functions_to_show(graph), halting(graph));
        let labels: HashMap<_, _> =
            functions.iter().flat_map(|&it| labels(graph, &graph[it].blocks)).collect();
        let differ = |resumes: &[BlockId]| {
            resumes.iter().any(|it| labels.get(it) != labels.get(&resumes[0]))
        };
        let endings = functions.iter().map(|&id| {
            let mut calls = graph[id].callers.iter().filter_map(|&caller| graph.call(caller));
            let halts = halting.contains(&id);
            let is_told_apart =
                halts || calls.any(|call| call.returns_to.is_some() && differ(&call.resumes));
            (id, if is_told_apart { graph[id].outcomes.len() + usize::from(halts) } else { 1 })
        });
        Self { endings: endings.collect(), functions, labels, halting }
    }
}

/// The events, the methods that nothing calls, and all that those call, in the order of the code.
fn functions_to_show(graph: &Graph) -> Vec<FunctionId> {
    let is_called = |origin| matches!(origin, Origin::Called(_));
    let called: HashSet<_> =
        graph.functions.iter().filter(|it| is_called(it.origin)).map(|it| it.start).collect();
    let roots = graph.functions().filter_map(|(id, function)| match function.origin {
        Origin::Event => Some(id),
        Origin::Unreached if !is_leftover(graph, id) => {
            graph.body_of(id).or((!called.contains(&function.start)).then_some(id))
        }
        _ => None,
    });
    let (mut open, mut shown): (Vec<_>, _) = (roots.collect(), HashSet::default());
    while let Some(function) = open.pop() {
        if shown.insert(function) {
            open.extend(
                graph[function].blocks.iter().filter_map(|&it| Some(graph.call(it)?.callee)),
            );
        }
    }
    let mut shown = Vec::from_iter(shown);
    shown.sort_by_key(|&function| (graph[function].start, function));
    shown
}

fn halting(graph: &Graph) -> HashSet<FunctionId> {
    let halts = graph.blocks.iter().filter(|block| matches!(block.exit, Exit::Halt(_)));
    let (mut open, mut halting): (Vec<_>, _) =
        (halts.map(|it| it.function).collect(), HashSet::default());
    while let Some(function) = open.pop() {
        // To the event whose body it is, halting is the same as returning.
        let goes_on =
            |caller: &&BlockId| graph.call(**caller).is_some_and(|it| it.returns_to.is_some());
        let mut callers = graph[function].callers.iter().filter(goes_on).peekable();
        if callers.peek().is_some() && halting.insert(function) {
            open.extend(callers.map(|&caller| graph[caller].function));
        }
    }
    halting
}

/// The analysis has a block for each stack that a place is reached with. If all those of each
/// place do the same, as they do where a loop only leaves litter on the stack, one is enough.
fn labels(graph: &Graph, ids: &[BlockId]) -> HashMap<BlockId, Label> {
    let mut firsts = HashMap::default();
    let merged: HashMap<_, _> = (ids.iter().enumerate())
        .map(|(label, &id)| {
            let place = (graph[id].code.clone(), std::mem::discriminant(&graph[id].exit));
            (id, if place.0.is_empty() { label } else { *firsts.entry(place).or_insert(label) })
        })
        .collect();
    let deeds = |id: BlockId| {
        let steps = graph.steps[graph[id].steps.clone()].iter();
        let operands: Vec<_> = steps.map(|step| graph.operands(step)).collect();
        let next = graph[id].exit.successors().into_iter().map(|next| match graph[next].exit {
            Exit::Halt(_) if graph[next].code.is_empty() => None,
            _ => Some(merged[&next]),
        });
        let outcome = if let Exit::Return(outcome) = graph[id].exit { Some(outcome) } else { None };
        (operands, next.collect::<Vec<_>>(), outcome, graph.call(id).map(|_| id))
    };
    let is_alike =
        |(&id, &label): (&BlockId, &Label)| id == ids[label] || deeds(id) == deeds(ids[label]);
    if merged.iter().all(is_alike) { merged } else { ids.iter().copied().zip(0..).collect() }
}
