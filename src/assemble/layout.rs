//! Gives each variable its slot and each label its address, and then fills in the operands.

use foldhash::HashMap;

use super::Resolved;
use super::arguments::{Use, integer};
use super::blocks::Structure;
use super::macros::{Frame, Macros, Operand};
use super::names::{Kind, Names, Scope};
use super::scalars::string;
use crate::diagnostic::{Code, Diagnostic, Findings, Span};
use crate::limits::Limit;
use crate::program::{Address, HeapIndex, Opcode, OperandKind};
use crate::syntax::ast::{Block, Directive, LiteralKind, Name, Statement, StatementKind, Variable};
use crate::syntax::spelling::read_name;

pub enum SlotSource<'a> {
    Variable(&'a Variable<'a>),
    Broken(&'a Name<'a>),
    /// A string that is written as an operand.
    String(Vec<u16>),
}

pub struct Layout<'a> {
    pub code: Vec<u8>,
    pub instruction_spans: Vec<(Address, Span)>,
    pub slots: Vec<(SlotSource<'a>, Span)>,
    pub variables: Names<'a, HeapIndex>,
    pub labels: Names<'a, Address>,
    /// The labels that aren't local, in address order.
    pub entry_points: Vec<(&'a Name<'a>, Address)>,
    pub directives: Vec<Use<'a>>,
    strings: HashMap<Vec<u16>, HeapIndex>,
    /// Each instruction's operand, and where in the code it goes.
    operands: Vec<(u32, Opcode, Operand<'a>)>,
    /// The slot of each spelling of a string operand.
    string_operands: HashMap<&'a str, HeapIndex>,
}

impl<'a> Layout<'a> {
    pub fn of(structure: &'a Structure<'a>, findings: &mut Findings) -> Self {
        let statements = structure.runs.iter().map(|(_, run)| run.len()).sum();
        let mut layout = Self {
            code: Vec::new(),
            instruction_spans: Vec::with_capacity(statements),
            slots: Vec::new(),
            variables: Names::new(Kind::Variable),
            labels: Names::new(Kind::Label),
            entry_points: Vec::new(),
            directives: Vec::new(),
            strings: HashMap::default(),
            operands: Vec::with_capacity(statements),
            string_operands: HashMap::default(),
        };
        let mut macros = Macros::new(&structure.macros, findings);
        for (block, run) in &structure.runs {
            if *block == Block::Data {
                layout.variables.reserve(run.len());
                layout.slots.reserve(run.len());
            }
            layout.add_all(*block, run, &Frame::default(), &mut macros, findings);
        }
        layout
    }

    fn add_all(
        &mut self,
        block: Block,
        statements: &'a [Statement<'a>],
        frame: &Frame<'a>,
        macros: &mut Macros<'a>,
        findings: &mut Findings,
    ) {
        for statement in statements {
            let added = match &statement.kind {
                _ if findings.is_over_limit() => return,
                StatementKind::MacroCall(call) => macros
                    .enter(call, frame)
                    .map(|(body, frame)| self.add_all(block, body, &frame, macros, findings)),
                _ => self.add(block, statement, frame, findings),
            };
            added.unwrap_or_else(|error| findings.add(error));
        }
    }

    fn add(
        &mut self,
        block: Block,
        statement: &'a Statement<'a>,
        frame: &Frame<'a>,
        findings: &mut Findings,
    ) -> Resolved<()> {
        let span = statement.span;
        match &statement.kind {
            StatementKind::Variable(variable) => {
                self.declare(&variable.name, SlotSource::Variable(variable), span)
            }
            // A name that is declared properly elsewhere isn't a second mistake.
            StatementKind::BrokenVariable(name) => {
                self.declare(name, SlotSource::Broken(name), span).or(Ok(()))
            }
            StatementKind::Label(name) => self.label(name, frame.scope),
            StatementKind::Instruction(opcode, None) => {
                self.emit(&(*opcode as u32).to_be_bytes(), span)
            }
            StatementKind::Instruction(opcode, Some(operand)) => {
                self.emit(&(u64::from(*opcode as u32) << 32).to_be_bytes(), span)?;
                let operand = frame.substitute(operand)?;
                self.operands.push((self.code.len() as u32 - 4, *opcode, operand));
                self.intern_string(operand, findings)
            }
            StatementKind::Directive(directive, arguments) => {
                let used = Use { block, directive: *directive, arguments, span };
                match directive {
                    Directive::RawWord => {
                        self.emit(&integer::<u32>(used.only_argument()?)?.to_be_bytes(), span)
                    }
                    Directive::RawByte => self.emit(&[integer(used.only_argument()?)?], span),
                    _ => {
                        self.directives.extend(directive.blocks().contains(&block).then_some(used));
                        Ok(())
                    }
                }
            }
            // It takes room, so that the labels around it don't seem to share an address.
            StatementKind::UnknownInstruction(_) => self.emit(&[0; 4], span),
            StatementKind::Marker(_)
            | StatementKind::MacroStart(_)
            | StatementKind::MacroCall(_) => Ok(()),
        }
    }

    fn address(&self) -> Address {
        Address(self.code.len() as u32)
    }

    fn emit(&mut self, bytes: &[u8], span: Span) -> Resolved<()> {
        self.instruction_spans.push((self.address(), span));
        self.code.extend_from_slice(bytes);
        Limit::CODE_SIZE.check(self.code.len()).map_err(|limit| Diagnostic::over_limit(limit, span))
    }

    fn next_slot(&self, span: Span) -> Resolved<HeapIndex> {
        Limit::HEAP_SLOTS
            .check(self.slots.len() + 1)
            .map_err(|limit| Diagnostic::over_limit(limit, span))?;
        Ok(HeapIndex(self.slots.len() as u32))
    }

    fn declare(&mut self, name: &'a Name<'a>, source: SlotSource<'a>, span: Span) -> Resolved<()> {
        self.variables.define(name, Scope::default(), self.next_slot(span)?)?;
        self.slots.push((source, span));
        Ok(())
    }

    fn label(&mut self, name: &'a Name<'a>, scope: Scope) -> Resolved<()> {
        let address = self.address();
        self.labels.define(name, scope, address)?;
        if read_name(&name.spelling).1 {
            return Ok(());
        }
        let before = self.entry_points.last().copied().filter(|(_, before)| *before == address);
        self.entry_points.push((name, address));
        let Some((first, _)) = before else { return Ok(()) };
        let message = format!(
            "the entry points `{}` and `{}` have the same address",
            first.spelling, name.spelling
        );
        let help =
            format!("put a `NOP` between them, or make one a local label: `@{}`", name.spelling);
        Err(Diagnostic::error(Code::AliasedEntryPoints, name.span, message)
            .related(first.span, "the other is here")
            .help(help))
    }

    fn intern_string(
        &mut self,
        (operand, _): Operand<'a>,
        findings: &mut Findings,
    ) -> Resolved<()> {
        let LiteralKind::String(spelling) = &operand.kind else { return Ok(()) };
        if self.string_operands.contains_key(&**spelling) {
            return Ok(());
        }
        let units = string(spelling, operand.span, findings);
        let index = match self.strings.get(&units) {
            Some(index) => *index,
            None => {
                let index = self.next_slot(operand.span)?;
                self.strings.insert(units.clone(), index);
                self.slots.push((SlotSource::String(units), operand.span));
                index
            }
        };
        self.string_operands.insert(spelling, index);
        Ok(())
    }

    pub fn resolve_operands(&mut self, findings: &mut Findings) {
        for (at, opcode, operand) in std::mem::take(&mut self.operands) {
            match self.operand(opcode, operand) {
                Ok(word) => self.code[at as usize..][..4].copy_from_slice(&word.to_be_bytes()),
                Err(error) => findings.add(error),
            }
        }
    }

    fn operand(&self, opcode: Opcode, (operand, scope): Operand) -> Resolved<u32> {
        let name = match &operand.kind {
            LiteralKind::Name(name) => name,
            LiteralKind::String(spelling) => {
                return Ok(self.string_operands.get(&**spelling).map_or(0, |index| index.0));
            }
            _ => return integer(operand),
        };
        let variable = || self.variables.get(name, Scope::default()).map(|index| index.0);
        let label = || self.labels.get(name, scope).map(|address| address.0);
        if opcode.operand() == Some(OperandKind::Address) {
            let help = || {
                variable().map(|_| format!("`{name}` is a variable; `JUMP_INDIRECT` jumps to the address that one holds"))
            };
            label().ok_or_else(|| self.labels.undefined(name, operand.span).maybe_help(help()))
        } else {
            let help = || {
                label().map(|_| {
                    format!(
                        "`{name}` is a label; declare `address: %SystemUInt32, {name}` and use that"
                    )
                })
            };
            variable()
                .ok_or_else(|| self.variables.undefined(name, operand.span).maybe_help(help()))
        }
    }
}
