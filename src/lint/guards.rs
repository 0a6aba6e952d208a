//! Finds the branches that may keep code to one player, such as `if (Networking.IsOwner(…))`.

use foldhash::HashSet;

use super::subject::Subject;
use crate::analysis::{BlockId, Exit, Signatures, Source};
use crate::catalog::{Signature, fits_any};
use crate::compilers::is_compiler_made;
use crate::program::HeapIndex;

/// A condition that rests on more writes than this may rest on anything.
const MOST_WRITES: usize = 64;

/// The members whose answer depends on who asks.
const PERSONAL: &str = "IsOwner get_IsMaster get_isMaster get_IsInstanceOwner get_isInstanceOwner \
    get_isLocal get_LocalPlayer";

/// The blocks after the branch that ends `block` which perhaps only an event's sender enters.
/// `is_senders` says whether the sender has just set a variable.
pub fn guarded(
    subject: &Subject,
    signatures: &Signatures,
    block: BlockId,
    is_senders: &dyn Fn(HeapIndex) -> bool,
) -> Vec<BlockId> {
    let graph = &subject.analysis.graph;
    let Exit::Branch { then, otherwise } = graph[block].exit else { return Vec::new() };
    let condition = graph[block]
        .steps
        .clone()
        .next_back()
        .and_then(|step| Some((graph.operands(&graph.steps[step]).first()?.slot()?, step)));
    let Some(condition) = condition else { return vec![then, otherwise] };
    let tracer = Tracer { subject, signatures };
    match tracer.for_the_owner(condition) {
        Some(true) => vec![then],
        Some(false) => vec![otherwise],
        None if tracer.is_personal(condition, is_senders) => vec![then, otherwise],
        None => Vec::new(),
    }
}

struct Tracer<'a> {
    subject: &'a Subject<'a>,
    signatures: &'a Signatures<'a>,
}

impl Tracer<'_> {
    fn signature(&self, step: usize) -> Option<&Signature<'_>> {
        let analysis = self.subject.analysis;
        self.signatures.get(&analysis.graph.steps[step].callee(&analysis.code)?)
    }

    /// What a slot holds for the owner at a step, if it is just `IsOwner` or its opposite.
    fn for_the_owner(&self, (mut slot, mut step): (HeapIndex, usize)) -> Option<bool> {
        let (graph, mut value) = (&self.subject.analysis.graph, true);
        for _ in 0..MOST_WRITES {
            let reached = self.subject.reaching.at_step(slot, step);
            let ([write], false) = (&reached.writes[..], reached.is_open) else { break };
            step = write.step;
            slot = match self.signature(step).map(|it| it.method) {
                Some("IsOwner") => return Some(value),
                Some("op_UnaryNegation") => {
                    value = !value;
                    graph.operands(&graph.steps[step]).first()?.slot()?
                }
                _ => write.copied()?,
            };
        }
        None
    }

    /// Whether what a slot holds at a step may tell the sender from the others.
    fn is_personal(
        &self,
        read: (HeapIndex, usize),
        is_senders: &dyn Fn(HeapIndex) -> bool,
    ) -> bool {
        let Subject { analysis, reaching, symbols, .. } = self.subject;
        let (mut open, mut seen) = (vec![read], HashSet::default());
        while let Some((slot, step)) = open.pop() {
            if !analysis.writes.is_variable(slot) {
                continue;
            }
            let mut reached = reaching.at_step(slot, step);
            if reached.is_open {
                let symbol = symbols.get(slot.index()).copied().flatten();
                if symbol.is_some_and(|it| !is_compiler_made(&it.name)) && is_senders(slot) {
                    return true;
                }
                reached.writes.extend(analysis.writes.to(slot).iter().take(MOST_WRITES + 1));
            }
            for write in reached.writes {
                if !seen.insert(write.step) {
                    continue;
                }
                let signature = self.signature(write.step);
                if seen.len() > MOST_WRITES
                    || signature.is_some_and(|it| fits_any(PERSONAL, it.method))
                {
                    return true;
                }
                let inputs = match &write.source {
                    Source::Copy(source) => std::slice::from_ref(source),
                    _ => {
                        let all = analysis.graph.operands(&analysis.graph.steps[write.step]);
                        let results = signature.is_some_and(|it| it.result.is_some());
                        &all[..all.len().saturating_sub(results.into())]
                    }
                };
                open.extend(inputs.iter().filter_map(|it| Some((it.slot()?, write.step))));
            }
        }
        false
    }
}
