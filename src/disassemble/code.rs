//! Prints the code block.

use super::fold::Folder;
use super::lister::{Form, Lister};
use super::named::Named;
use crate::analysis::{Analysis, Role};
use crate::base::limits::Limit;
use crate::program::{Address, Instruction, Opcode, Operation};
use crate::syntax::ast::{Block, Directive, Literal, LiteralKind, Marker, Name, StatementKind};
use crate::syntax::spelling::read_name;

impl<'p> Lister<'p> {
    pub(super) fn code_block(&mut self) -> Result<(), Limit> {
        let Named { analysis: Analysis { code, .. }, labels, slots } = self.named;
        self.printer.marker(Marker::Start(Block::Code));
        let start = self.printer.size();
        let mut exports = self.entry_point_rows().into_iter().peekable();
        let maps_code = self.form == Form::Mapped;
        let folder = (self.form == Form::Folded).then(|| Folder::new(self.named));
        let (mut positions, mut folded) = (0..=code.end(), None);
        while let Some(position) = positions.next() {
            if let Some(label) = labels.spelling(position) {
                if labels.role(position) == Role::Function && self.printer.size() > start {
                    self.printer.blank_line();
                }
                if let Some((_, name)) = exports.next_if(|(at, _)| *at == position) {
                    self.printer.directive(Directive::Export, [Literal::name(name)]);
                }
                let span = self.printer.statement(&StatementKind::Label(Name::spelt(label)));
                if maps_code && !label.starts_with('@') {
                    self.map.entry_points.insert(read_name(label).0.into_owned(), span);
                }
            }
            let Some(&instruction) = code.instructions.get(position) else { break };
            if let Some(folder) = &folder
                && (position == 0 || code.opcode(position - 1) != Some(Opcode::Push))
            {
                folded = folder.statement_after(position);
            }
            self.commenter.before_instruction(&mut self.printer, position);
            if let Some((short, _, last)) = folded.take_if(|(_, start, _)| *start == position) {
                self.printer.statement(&StatementKind::Short(Box::new(short)));
                self.commenter.after_line(&mut self.printer, position..=last);
                positions = last + 1..=code.end();
                self.check_size()?;
                continue;
            }
            let operand = match (instruction.slot(), instruction.target()) {
                (Some(slot), _) => slots.operand(slot),
                (_, Some(target)) => self.label(target),
                _ => None,
            };
            let span = self.printer.statement(&statement(instruction, operand));
            self.map.instructions.extend(maps_code.then_some((instruction.address, span)));
            if instruction.slot().is_some_and(|slot| slot.index() == self.map.slots.len()) {
                self.map.slots.push(span);
            }
            self.commenter.after_line(&mut self.printer, position..=position);
            self.check_size()?;
        }
        self.printer.marker(Marker::End(Block::Code));
        Ok(())
    }

    pub(super) fn label(&self, address: Address) -> Option<LiteralKind<'p>> {
        let spelling = self.named.labels.spelling(self.named.analysis.code.position(address)?)?;
        Some(LiteralKind::Name(spelling.into()))
    }
}

/// An instruction as a statement. Without a spelling for its operand, that is a number.
#[inline(always)]
pub fn statement<'a>(
    instruction: Instruction,
    operand: Option<LiteralKind<'a>>,
) -> StatementKind<'a> {
    match instruction.operation {
        Operation::Known(opcode, word) => StatementKind::Instruction(
            opcode,
            opcode.operand().map(|_| operand.map_or_else(|| Literal::word(word), Literal::from)),
        ),
        Operation::Word(word) => {
            StatementKind::Directive(Directive::RawWord, vec![Literal::word(word)])
        }
        Operation::Byte(byte) => StatementKind::Directive(
            Directive::RawByte,
            vec![Literal::number(format_args!("0x{byte:02X}"))],
        ),
    }
}
