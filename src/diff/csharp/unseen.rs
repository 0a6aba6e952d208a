//! Finds the changes to instructions that C# leaves out, so that an edit which it shows can't hide
//! one of those in the same method.

use std::cell::OnceCell;
use std::ops::Range;

use foldhash::HashSet;

use crate::analysis::{Analysis, Block, Exit, Step};
use crate::catalog::Effects;
use crate::compilers::is_compiler_made;
use crate::decompile::Decompiled;
use crate::diff::model::Hunk;
use crate::diff::side::Side;
use crate::program::{HeapIndex, Opcode};

/// What C# makes of an instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    /// It is a statement's part, or gives the statements their order.
    Shown,
    /// It gives a value that nothing reads. Compilers make these with many a statement.
    Idle,
    /// Padding, code that never runs, and what is pushed in vain.
    LeftOut,
}

/// How one side's instructions fare in its C#.
pub struct Account<'a> {
    side: &'a Side<'a>,
    class: &'a Decompiled,
    /// How many lines of declarations the side's text starts with.
    declarations: usize,
    /// By line of code. A label has none.
    fates: OnceCell<Vec<Option<Fate>>>,
}

/// Whether a hunk of instructions changes something that C# has no trace of.
pub fn has_unseen(hunk: &Hunk, [old, new]: &[Account; 2]) -> bool {
    hunk.runs().into_iter().any(|[removed, added]| {
        let fates = old.fates(removed).chain(new.fates(added));
        fates.clone().max() == Some(Fate::LeftOut) || fates.min() == Some(Fate::Idle)
    })
}

impl<'a> Account<'a> {
    pub fn new(side: &'a Side, class: &'a Decompiled, declarations: usize) -> Self {
        Self { side, class, declarations, fates: OnceCell::new() }
    }

    fn fates(&self, lines: Range<usize>) -> impl Iterator<Item = Fate> + Clone {
        let all = self.fates.get_or_init(|| {
            let mut fates = self.by_position().into_iter();
            self.side.lines.iter().map(|line| line.operation.and_then(|_| fates.next())).collect()
        });
        all[lines.start - self.declarations..lines.end - self.declarations]
            .iter()
            .flatten()
            .copied()
    }

    fn by_position(&self) -> Vec<Fate> {
        let analysis = &self.side.named.analysis;
        let Analysis { code, graph, writes, .. } = analysis;
        let (signatures, symbols) = (code.signatures(), code.program.symbols_by_slot());
        let is_shown = |index: &usize| self.class.shows(code.address(graph.steps[*index].position));
        let target = |index: usize| {
            let slot = graph.operands(&graph.steps[index]).last()?.slot()?;
            (!writes.by_step(slot, index).is_empty()).then_some(slot)
        };
        let acts = |index: usize| {
            let effects = graph.steps[index].callee(code).map(|name| signatures[&name].effects());
            let symbol = target(index).and_then(|slot| *symbols.get(slot.index())?);
            effects.is_some_and(|effects| effects.has_any(Effects::WRITES))
                || symbol.is_some_and(|symbol| !is_compiler_made(&symbol.name))
        };
        let (read, litter) = (read_slots(analysis, target), litter(&graph.blocks));
        let mut fates = vec![Fate::Shown; code.end()];
        for block in &graph.blocks {
            let mut start = block.code.start;
            for index in block.steps.clone() {
                let end = graph.steps[index].position + 1;
                if target(index).is_some_and(|slot| !read.contains(&slot)) && !is_shown(&index) {
                    fates[start..end].fill(Fate::Idle);
                }
                start = end;
            }
            if !block.steps.clone().any(|index| is_shown(&index)) && block.steps.clone().any(acts) {
                fates[block.code.clone()].fill(Fate::LeftOut);
            }
        }
        for (fate, instruction) in fates.iter_mut().zip(&code.instructions) {
            use Opcode::{Annotation, Nop, Pop};
            if matches!(instruction.opcode(), None | Some(Nop | Annotation | Pop))
                || instruction.slot().is_some_and(|slot| litter.contains(&slot))
            {
                *fate = Fate::LeftOut;
            }
        }
        fates
    }
}

/// `target` gives the last operand of a step, if that is written.
fn read_slots(
    analysis: &Analysis,
    target: impl Fn(usize) -> Option<HeapIndex>,
) -> HashSet<HeapIndex> {
    let Analysis { code, graph, .. } = analysis;
    let inputs = |(index, step): (usize, &Step)| {
        let operands = graph.operands(step);
        &operands[..operands.len() - usize::from(target(index).is_some())]
    };
    let taken = graph.steps.iter().enumerate().flat_map(inputs);
    let passed =
        graph.blocks().filter_map(|(id, _)| graph.call(id)).flat_map(|it| &it.stack.entries);
    let named = code.instructions.iter().filter(|it| it.opcode() != Some(Opcode::Push));
    taken.chain(passed).filter_map(|it| it.slot()).chain(named.filter_map(|it| it.slot())).collect()
}

/// The slots that an event can leave on the stack.
fn litter(blocks: &[Block]) -> HashSet<HeapIndex> {
    let left = blocks.iter().flat_map(|block| match &block.exit {
        Exit::Halt(stack) if !stack.doubt.may_hold_less => &stack.entries[..],
        _ => &[],
    });
    left.filter_map(|entry| entry.slot()).collect()
}
