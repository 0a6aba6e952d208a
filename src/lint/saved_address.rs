//! Finds a return address that is "saved" by pushing its slot. The stack holds slots, never values.

use foldhash::HashSet;

use super::subject::Subject;
use crate::analysis::{
    Analysis, BlockId, Found, Link, Operand, Origin, Point, Search, Source, Step, Writer,
};
use crate::base::diagnostic::{Code, Diagnostic, Findings};
use crate::program::{HeapIndex, Opcode};

/// After this much work for one copy, the search for what overwrote its source ends.
const SEARCH_LENGTH: usize = 256;

pub fn check(subject: &Subject, findings: &mut Findings) {
    let calls = subject.analysis.graph.blocks().filter_map(|(id, _)| taken_for_link(subject, id));
    let mut reported = HashSet::default();
    for Loss { slot, overwritten, restored } in restored_too_late(subject).into_iter().chain(calls)
    {
        if !reported.insert(restored) {
            continue;
        }
        let name = subject.describe(slot);
        let message = format!(
            "pushing {name} didn't save the return address: this copies what was put there since"
        );
        findings.add(
            Diagnostic::warning(Code::SavedByPush, subject.span(restored), message)
                .related(subject.span(overwritten), "it is overwritten here, while on the stack")
                .help("the stack holds slots, not values; leave the caller's address on the stack until the return, or copy it to an array"),
        );
    }
}

/// A pushed slot, with the positions where it is overwritten and where it is copied back.
struct Loss {
    slot: HeapIndex,
    overwritten: usize,
    restored: usize,
}

/// Where the callee's address goes into the pushed slot, that entry looks like the call's link. But
/// the callee returns through the slot, and so the code after the call seems to be its own.
fn taken_for_link(subject: &Subject, block: BlockId) -> Option<Loss> {
    let Analysis { graph, writes, .. } = subject.analysis;
    let call = graph.call(block)?;
    let callee = &graph[call.callee];
    let Origin::Called(Link::Stack(depth)) = callee.origin else { return None };
    let slot = call.stack.peek(depth as usize)?.slot().filter(|&it| writes.is_variable(it))?;
    let overwritten = overwritten_at(subject, slot, graph.exit_point(block))?;
    let blocks = callee.blocks.iter().take(SEARCH_LENGTH).map(|&it| &graph[it]);
    let mut after = blocks
        .filter(|it| Some(it.code.start) == call.returns_to)
        .flat_map(|it| &graph.steps[it.steps.clone()]);
    let copy = after.find(|it| {
        matches!((it.has_instance, graph.operands(it)), (None, &[Operand::Passed(at), _]) if at == depth)
    })?;
    Some(Loss { slot, overwritten, restored: copy.position })
}

fn restored_too_late(subject: &Subject) -> Vec<Loss> {
    let Analysis { code, graph, .. } = subject.analysis;
    if !graph.steps.iter().any(|step| late_source(subject.analysis, step).is_some()) {
        return Vec::new();
    }
    let jump = |id: BlockId| {
        let last = code.instructions[graph[id].code.clone()].last()?;
        let is_jump = last.opcode() == Some(Opcode::JumpIndirect);
        Some((last.slot().filter(|_| is_jump && graph[graph[id].function].is_live)?, id))
    };
    let jumps: Vec<_> = graph.blocks().filter_map(|(id, _)| jump(id)).collect();
    let jumped: HashSet<_> = jumps.iter().map(|(slot, _)| *slot).collect();
    // A copy only does harm if a jump goes where it says.
    let reached = jumps.iter().map(|&(slot, block)| subject.reaching.at_exit(slot, block));
    let mut open: Vec<_> = reached.flat_map(|it| it.writes).collect();
    let (mut seen, mut losses) = (HashSet::default(), Vec::new());
    while let Some(write) = open.pop() {
        let Some(source) = write.copied().filter(|_| seen.insert(write.step)) else { continue };
        open.extend(subject.reaching.at_step(source, write.step).writes);
        let step = &graph.steps[write.step];
        if late_source(subject.analysis, step).is_some()
            && (jumped.contains(&source) || takes_link(subject.analysis, source))
            && let Some(overwritten) = overwritten_at(subject, source, graph.point(write.step))
        {
            losses.push(Loss { slot: source, overwritten, restored: step.position });
        }
    }
    losses
}

/// The variable that a `COPY` reads, if it wasn't pushed just now. Compilers have none.
fn late_source(Analysis { code, graph, writes, .. }: &Analysis, step: &Step) -> Option<HeapIndex> {
    let (None, &[Operand::Slot(source), _]) = (step.has_instance, graph.operands(step)) else {
        return None;
    };
    let before = &code.instructions[graph[step.block].code.start..step.position];
    let is_fresh = before.last_chunk::<2>().is_some_and(|pair| {
        pair.iter().all(|instruction| instruction.opcode() == Some(Opcode::Push))
    });
    (!is_fresh && writes.is_variable(source)).then_some(source)
}

/// Whether a function takes its return address off the stack into this slot.
fn takes_link(Analysis { graph, writes, .. }: &Analysis, slot: HeapIndex) -> bool {
    writes.to(slot).iter().take(SEARCH_LENGTH).any(|write| {
        let origin = graph[graph[graph.steps[write.step].block].function].origin;
        matches!((write.source, origin), (Source::Copy(Operand::Passed(depth)), Origin::Called(link))
            if link == Link::Stack(depth))
    })
}

/// The position of a step or a call that gives `slot` the value that it has at `read`, while the slot
/// waits on the stack.
fn overwritten_at(subject: &Subject, slot: HeapIndex, read: Point) -> Option<usize> {
    let (graph, pushed) = (&subject.analysis.graph, Operand::Slot(slot));
    let position_if_waiting = |at: Point| {
        let block = BlockId(at.block);
        if graph[block].steps.contains(&at.index) {
            let step = &graph.steps[at.index];
            return graph.waiting(step).contains(&pushed).then_some(step.position);
        }
        let call = graph.call(block)?;
        let outcomes = &graph[call.callee].outcomes;
        let is_result = outcomes.iter().all(|stack| stack.entries.contains(&pushed));
        (call.stack.entries.contains(&pushed) && !is_result).then_some(graph[block].last)
    };
    let stores = subject.reaching.stores(slot);
    let mut search = Search::new(subject.reaching.chart(), &stores, SEARCH_LENGTH);
    search.add(read);
    while let Some(found) = search.next() {
        match found {
            Found::Transfer(at, Writer::Outsiders) => search.add(at),
            Found::Write(at) | Found::Transfer(at, _) => {
                if let Some(position) = position_if_waiting(at) {
                    return Some(position);
                }
            }
            Found::Entry(_) | Found::Joined(_) | Found::TooFar => {}
        }
    }
    None
}
