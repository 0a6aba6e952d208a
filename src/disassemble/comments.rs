//! The comments that explain a listing: addresses, the values of constants, and C#.

use std::ops::RangeInclusive;

use super::named::Named;
use crate::base::printable::{is_unprintable, printable, shortened};
use crate::base::scalar::ScalarKind;
use crate::compilers::{Naming, Purpose};
use crate::program::{Address, HeapIndex, Opcode, Operation, Slot, Value};
use crate::syntax::ast::Literal;
use crate::syntax::{Printer, literal_text};

/// How many bytes of a value a comment shows.
const LONGEST_VALUE: usize = 72;
const LONGEST_STATEMENT: usize = 240;
/// How deep the comments in a code block stand.
const CODE_DEPTH: usize = 2;

#[derive(Clone, Copy)]
pub struct Remarks<'a> {
    pub with_addresses: bool,
    /// Each line of C#, at the first of each run of instructions that stands for it, in order.
    pub statements: &'a [(Address, &'a str)],
}

pub struct Commenter<'a> {
    named: &'a Named<'a>,
    naming: Naming,
    remarks: Remarks<'a>,
    /// The value of each slot that a compiler made and that nothing changes.
    constants: Vec<Option<String>>,
    /// The comment that is being put together, kept for its room.
    line: String,
    /// The bytes of all comments, which are bounded by themselves and so count against no limit.
    pub size: usize,
}

impl<'a> Commenter<'a> {
    pub fn new(named: &'a Named<'a>, remarks: Remarks<'a>) -> Self {
        let program = named.analysis.code.program;
        Self {
            named,
            naming: Naming::of(program),
            remarks,
            constants: vec![None; program.heap.len()],
            line: String::new(),
            size: 0,
        }
    }

    /// Follows the declaration of a slot.
    pub fn after_slot(&mut self, printer: &mut Printer, slot: HeapIndex, value: &Literal) {
        let Named { analysis, slots, .. } = self.named;
        let is_fixed =
            analysis.writes.to(slot).is_empty() && !analysis.writes.has_unseen_writes(slot);
        if is_fixed
            && slot.index() < self.constants.len()
            && slots
                .symbol(slot)
                .is_none_or(|it| self.naming.purpose(&it.name) == Purpose::Temporary)
        {
            let text = zero(&analysis.code.program.heap[slot.index()])
                .map_or_else(|| literal_text(value), str::to_owned);
            let is_fit = text.len() <= LONGEST_VALUE && !text.contains(is_unprintable);
            self.constants[slot.index()] = Some(match is_fit {
                true => text,
                false => printable(&shortened(&text, LONGEST_VALUE)).into_owned(),
            });
        }
        if self.remarks.with_addresses {
            trail(printer, &format!("# slot {}", Address(slot.0)), &mut self.size);
        }
    }

    #[inline]
    pub fn before_instruction(&mut self, printer: &mut Printer, position: usize) {
        let code = &self.named.analysis.code;
        // A statement starts with the pushes before the instruction that takes them.
        if self.remarks.statements.is_empty()
            || position > 0 && code.opcode(position - 1) == Some(Opcode::Push)
        {
            return;
        }
        let taker = (position..code.end()).find(|&at| code.opcode(at) != Some(Opcode::Push));
        while let [(address, text), rest @ ..] = self.remarks.statements
            && *address <= code.address(taker.unwrap_or(position))
        {
            let size = printer.size();
            printer.comment_line(
                CODE_DEPTH,
                &format!("# {}", printable(&shortened(text, LONGEST_STATEMENT))),
            );
            (self.remarks.statements, self.size) = (rest, self.size + printer.size() - size);
        }
    }

    /// A folded line has the address of its last instruction, which is the one that can fault.
    pub fn after_line(&mut self, printer: &mut Printer, positions: RangeInclusive<usize>) {
        let Named { analysis, slots, .. } = self.named;
        let position = *positions.end();
        let instruction = analysis.code.instructions[position];
        let comment = &mut self.line;
        comment.clear();
        let mut add =
            |remark: &str| comment.extend([if comment.is_empty() { "# " } else { "; " }, remark]);
        if self.remarks.with_addresses {
            // In hex and in decimal, since VRChat's logs use both.
            add(&format!("{} = {}", instruction.address, instruction.address.0));
            if let Some(slot) = instruction.slot().filter(|slot| slot.index() >= slots.declared()) {
                add(&format!("slot {}", Address(slot.0)));
            }
        }
        for instruction in &analysis.code.instructions[positions] {
            if let Operation::Known(Opcode::Push, slot) = instruction.operation
                && let Some(Some(value)) = self.constants.get(slot as usize)
            {
                add(value);
            }
        }
        if instruction.opcode() == Some(Opcode::JumpIndirect)
            && analysis.addresses.is_untold(position)
        {
            add("targets can't be told: check them after an edit");
        }
        if !comment.is_empty() {
            trail(printer, comment, &mut self.size);
        }
    }
}

fn trail(printer: &mut Printer, comment: &str, all_bytes: &mut usize) {
    let size = printer.size();
    printer.trailing_comment(comment);
    *all_bytes += printer.size() - size;
}

/// A declaration says `null` for these, as the SDK's language has to.
fn zero(slot: &Slot) -> Option<&'static str> {
    use ScalarKind::{Bool, I8, I16, I64, U8, U16, U64};
    let Value::Scalar(scalar) = slot.value else { return None };
    match (scalar.kind(), scalar.bits()) {
        (Bool, 0) => Some("false"),
        (I8 | U8 | I16 | U16 | I64 | U64, 0) => Some("0"),
        _ => None,
    }
}
