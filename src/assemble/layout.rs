//! Gives each variable its slot and each label its address, and then fills in the operands.

use foldhash::HashMap;

use super::arguments::{Use, expected, integer};
use super::assembly::Resolved;
use super::blocks::Structure;
use super::flow::{Body, unopened};
use super::macros::{Frame, Macros, Operand, RETURN_ADDRESS};
use super::names::{Kind, Names, Scope};
use super::scalars::string;
use super::short::{Checked, Lowered, Pushed, Typing};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span};
use crate::base::limits::Limit;
use crate::catalog::Type;
use crate::program::{Address, HeapIndex, Opcode, OperandKind};
use crate::syntax::ast::{
    Block, Directive, Expression, Flow, Literal, LiteralKind, Name, Short, Statement,
    StatementKind, Variable,
};
use crate::syntax::number::Number;
use crate::syntax::spelling::read_name;

pub enum SlotSource<'a> {
    Variable(&'a Variable<'a>),
    Broken(&'a Name<'a>),
    /// A string that is written as an operand.
    String(Vec<u16>),
}

/// An operand that is filled in once every name is known.
struct Reference<'a> {
    /// Where in the code it goes.
    at: usize,
    is_jump: bool,
    name: &'a str,
    scope: Scope,
    span: Span,
}

/// What the laying out of any statement may need.
struct Tools<'a, 't, 'r> {
    macros: Macros<'a>,
    typing: Typing<'a, 't>,
    findings: &'r mut Findings,
}

pub struct Layout<'a> {
    pub code: Vec<u8>,
    pub instruction_spans: Vec<(Address, Span)>,
    pub statement_spans: Vec<(Address, Span)>,
    pub slots: Vec<(SlotSource<'a>, Span)>,
    pub variables: Names<'a, HeapIndex>,
    pub labels: Names<'a, Address>,
    /// The labels that aren't local, in address order.
    pub entry_points: Vec<(&'a Name<'a>, Address)>,
    pub directives: Vec<Use<'a>>,
    /// The operands whose slots are only settled with the constants', by their place in the code.
    /// A one-line statement settles the constant's type.
    pub constants: Vec<(usize, Operand<'a>, Option<Type>)>,
    pub returns: Vec<(usize, Span)>,
    pub tests: Vec<(usize, Span)>,
    /// The externs of one-line statements, each with what stands for it.
    pub callees: Vec<(String, Span)>,
    pub string_uses: Vec<(usize, HeapIndex)>,
    /// The strings that are written with `=`.
    pub constant_strings: Vec<HeapIndex>,
    strings: HashMap<Vec<u16>, HeapIndex>,
    references: Vec<Reference<'a>>,
    /// The jump out of each branch and loop, its target, and the word that stands there.
    exits: Vec<(Address, Address, Span)>,
    /// The slot of each spelling of a string operand.
    string_operands: HashMap<&'a str, HeapIndex>,
}

impl<'a> Layout<'a> {
    pub fn of(
        structure: &'a Structure<'a>,
        typing: Typing<'a, '_>,
        findings: &mut Findings,
    ) -> Self {
        let statements: usize = structure.runs.iter().map(|(_, run)| run.len()).sum();
        let mut layout = Self {
            code: Vec::with_capacity(8 * statements),
            instruction_spans: Vec::with_capacity(statements),
            statement_spans: Vec::new(),
            slots: Vec::new(),
            variables: Names::new(Kind::Variable),
            labels: Names::new(Kind::Label),
            entry_points: Vec::new(),
            directives: Vec::new(),
            constants: Vec::new(),
            returns: Vec::new(),
            tests: Vec::new(),
            callees: Vec::new(),
            exits: Vec::new(),
            string_uses: Vec::new(),
            constant_strings: Vec::new(),
            strings: HashMap::default(),
            references: Vec::new(),
            string_operands: HashMap::default(),
        };
        let mut tools =
            Tools { macros: Macros::new(&structure.macros, findings), typing, findings };
        for (block, run) in &structure.runs {
            if *block == Block::Data {
                layout.variables.reserve(run.len());
                layout.slots.reserve(run.len());
            } else {
                layout.labels.reserve(
                    run.iter()
                        .filter(|statement| matches!(statement.kind, StatementKind::Label(_)))
                        .count(),
                );
            }
            layout.add_all(*block, run, &Frame::default(), &mut tools);
        }
        layout
    }

    fn add_all(
        &mut self,
        block: Block,
        statements: &'a [Statement<'a>],
        frame: &Frame<'a>,
        tools: &mut Tools<'a, '_, '_>,
    ) {
        let mut bodies = Vec::new();
        for statement @ Statement { kind, span } in statements {
            let expand = |this: &mut Self, call, tools: &mut Tools<'a, '_, '_>| {
                let (body, frame) = tools.macros.enter((call, *span), frame)?;
                this.add_all(block, body, &frame, tools);
                Ok(())
            };
            if matches!(kind, StatementKind::Short(_) | StatementKind::Flow(_, Some(_))) {
                self.statement_spans.push((self.address(), *span));
            }
            let added = match kind {
                _ if tools.findings.is_over_limit() => return,
                StatementKind::MacroCall(call) => expand(self, call, tools),
                StatementKind::Short(short) => match &**short {
                    // A variable called `new` wins, so these are two statements.
                    Short { target: Some(target), value: Expression::New(call) }
                        if tools.typing.is_declared("new") =>
                    {
                        let copy = tools.typing.copy_of_new(target, frame);
                        self.short(copy, *span, tools.findings).and(expand(self, call, tools))
                    }
                    _ => self.short(tools.typing.statement(short, frame), *span, tools.findings),
                },
                StatementKind::Flow(flow, Some(test)) => {
                    let start = self.address();
                    let tested = self.test(test, frame, *span, tools);
                    bodies.push(Body { opener: *flow, span: *span, start, exit: self.address() });
                    self.instruction(Opcode::JumpIfFalse, 0, *span).and(tested)
                }
                StatementKind::Flow(flow, None) => self.close(&mut bodies, *flow, *span),
                _ => self.add(block, statement, frame, tools.findings),
            };
            added.unwrap_or_else(|error| tools.findings.add(error));
        }
        bodies.iter().for_each(|body| tools.findings.add(body.unclosed()));
    }

    fn short(
        &mut self,
        lowered: Checked<Lowered<'a>>,
        span: Span,
        findings: &mut Findings,
    ) -> Resolved<()> {
        let Lowered { pushes, callee } = match lowered {
            Ok(lowered) => lowered,
            // It takes room, so that the labels around it don't seem to share an address.
            Err(error) => return self.emit(&[0; 4], span).and(error.map_or(Ok(()), Err)),
        };
        for (pushed, at) in pushes {
            self.push(pushed, at, findings)?;
        }
        let Some((signature, at)) = callee else {
            return self.instruction(Opcode::Copy, 0, span);
        };
        let slot = self.slot_of_string(signature.encode_utf16().collect(), at)?;
        self.string_uses.push((self.code.len() + 4, slot));
        self.callees.push((signature, at));
        self.instruction(Opcode::Extern, slot.0, span)
    }

    fn push(&mut self, pushed: Pushed<'a>, span: Span, findings: &mut Findings) -> Resolved<()> {
        let (at, mut word) = (self.code.len() + 4, 0);
        match pushed {
            Pushed::Variable(operand) => word = self.operand(Opcode::Push, operand, findings)?,
            Pushed::Constant(operand, ty) => match string_in(operand.literal) {
                Some(spelling) if &*ty.udon == "SystemString" => {
                    let slot = self.string_slot(spelling, operand.span, findings)?;
                    self.string_uses.push((at, slot));
                }
                _ => self.constants.push((at, operand, Some(ty))),
            },
            Pushed::Test => self.tests.push((at, span)),
        }
        self.instruction(Opcode::Push, word, span)
    }

    /// Leaves a test's Boolean on the stack.
    fn test(
        &mut self,
        test: &'a Expression<'a>,
        frame: &Frame<'a>,
        span: Span,
        Tools { typing, findings, .. }: &mut Tools<'a, '_, '_>,
    ) -> Resolved<()> {
        let (call, result) = match typing.test(test, frame, span) {
            Ok(lowered) => lowered,
            Err(error) => return self.short(Err(error), span, findings),
        };
        if let Some(call) = call {
            self.short(Ok(call), span, findings)?;
        }
        self.push(result, span, findings)
    }

    fn close(&mut self, bodies: &mut Vec<Body>, flow: Flow, span: Span) -> Resolved<()> {
        let body = bodies.pop().ok_or_else(|| unopened(flow, span))?;
        if flow == Flow::Else {
            bodies.push(Body { opener: flow, span, exit: self.address(), ..body });
        }
        if flow != Flow::IfEnd {
            self.instruction(Opcode::Jump, body.start.0, span)?;
        }
        let end = self.address();
        self.code[body.exit.0 as usize + 4..][..4].copy_from_slice(&end.0.to_be_bytes());
        self.exits.push((body.exit, end, span));
        body.check_end(flow, span)
    }

    fn instruction(&mut self, opcode: Opcode, operand: u32, span: Span) -> Resolved<()> {
        let words = u64::from(opcode as u32) << 32 | u64::from(operand);
        self.emit(&words.to_be_bytes()[..if opcode.operand().is_some() { 8 } else { 4 }], span)
    }

    fn add(
        &mut self,
        block: Block,
        statement: &'a Statement<'a>,
        frame: &Frame<'a>,
        findings: &mut Findings,
    ) -> Resolved<()> {
        let span = frame.built_in_call.unwrap_or(statement.span);
        match &statement.kind {
            StatementKind::Variable(variable) => {
                self.declare(&variable.name, SlotSource::Variable(variable), span)
            }
            // A name that is declared properly elsewhere isn't a second mistake.
            StatementKind::BrokenVariable(name) => {
                self.declare(name, SlotSource::Broken(name), span).or(Ok(()))
            }
            StatementKind::Label(name) => self.label(name, frame.scope),
            StatementKind::Instruction(opcode, None) => self.instruction(*opcode, 0, span),
            StatementKind::Instruction(opcode, Some(operand)) => {
                let word = frame
                    .substitute(operand)
                    .and_then(|operand| self.operand(*opcode, operand, findings));
                self.instruction(*opcode, *word.as_ref().unwrap_or(&0), span).and(word.map(drop))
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
            | StatementKind::MacroCall(_)
            | StatementKind::Short(_)
            | StatementKind::Flow(..) => Ok(()),
        }
    }

    /// Where the slots go that the text doesn't declare: after its variables, and before the
    /// strings that follow those, so that a disassembly can show the strings in place.
    pub fn first_implied(&self) -> usize {
        let is_declared = |slot: &(SlotSource, Span)| !matches!(slot.0, SlotSource::String(_));
        self.slots.iter().rposition(is_declared).map_or(0, |last| last + 1)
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

    /// The operand of the instruction that comes next, or 0 if it names something still to come.
    fn operand(
        &mut self,
        opcode: Opcode,
        Operand { literal, scope, span }: Operand<'a>,
        findings: &mut Findings,
    ) -> Resolved<u32> {
        let (at, is_jump) = (self.code.len() + 4, opcode.operand() == Some(OperandKind::Address));
        let mut string = |spelling| {
            let index = self.string_slot(spelling, span, findings)?;
            self.string_uses.push((at, index));
            Ok(index)
        };
        let name = match &literal.kind {
            LiteralKind::Name(name) => name,
            LiteralKind::String(spelling) => return string(spelling).map(|index| index.0),
            LiteralKind::Constant(_) if is_jump => {
                return Err(expected("a label or an address, without `=`", span));
            }
            LiteralKind::Constant(constant) => {
                match string_in(constant).map(string).transpose()? {
                    Some(index) => self.constant_strings.push(index),
                    None => {
                        self.constants.push((at, Operand { literal: constant, scope, span }, None))
                    }
                }
                return Ok(0);
            }
            LiteralKind::Number(spelling)
                if matches!(opcode, Opcode::Push | Opcode::JumpIndirect) =>
            {
                return slot_number(literal, spelling, findings);
            }
            _ => return integer(literal),
        };
        // Labels always wait, since a macro's own may still come and hide an earlier one.
        let known = (!is_jump).then(|| self.variables.get(name, Scope::default())).flatten();
        if known.is_none() {
            self.references.push(Reference { at, is_jump, name, scope, span });
        }
        Ok(known.map_or(0, |index| index.0))
    }

    fn string_slot(
        &mut self,
        spelling: &'a str,
        span: Span,
        findings: &mut Findings,
    ) -> Resolved<HeapIndex> {
        if let Some(index) = self.string_operands.get(spelling) {
            return Ok(*index);
        }
        let index = self.slot_of_string(string(spelling, span, findings), span)?;
        self.string_operands.insert(spelling, index);
        Ok(index)
    }

    fn slot_of_string(&mut self, units: Vec<u16>, span: Span) -> Resolved<HeapIndex> {
        if let Some(index) = self.strings.get(&units) {
            return Ok(*index);
        }
        let index = self.next_slot(span)?;
        self.strings.insert(units.clone(), index);
        self.slots.push((SlotSource::String(units), span));
        Ok(index)
    }

    /// The jumps whose local label is followed, at the same address, by an entry point.
    pub fn jumps_past_end(&self) -> impl Iterator<Item = Address> {
        let local = self.references.iter().filter(|it| it.is_jump && it.name.starts_with('@'));
        let local = local.filter_map(|reference| {
            let (target, label) = self.labels.definition(reference.name, reference.scope)?;
            Some((Address(reference.at as u32 - 4), target, label))
        });
        local.chain(self.exits.iter().copied()).filter_map(|(jump, target, label)| {
            let at =
                self.entry_points.binary_search_by_key(&target, |(_, address)| *address).ok()?;
            let is_before = label < self.entry_points[at].0.span;
            (is_before && jump < target).then_some(jump)
        })
    }

    pub fn resolve_operands(&mut self, findings: &mut Findings) {
        for reference in std::mem::take(&mut self.references) {
            match self.resolve(&reference) {
                Err(_)
                    if !reference.is_jump
                        && reference.scope != Scope::default()
                        && reference.name == RETURN_ADDRESS =>
                {
                    self.returns.push((reference.at, reference.span));
                }
                Ok(word) => self.code[reference.at..][..4].copy_from_slice(&word.to_be_bytes()),
                Err(error) => findings.add(error),
            }
        }
    }

    fn resolve(&self, &Reference { is_jump, name, scope, span, .. }: &Reference) -> Resolved<u32> {
        let variable = || self.variables.get(name, Scope::default()).map(|index| index.0);
        let label = || self.labels.get(name, scope).map(|address| address.0);
        if is_jump {
            let help = || {
                variable().map(|_| format!("`{name}` is a variable; `JUMP_INDIRECT` jumps to the address that one holds"))
            };
            label().ok_or_else(|| self.labels.undefined(name, span).maybe_help(help()))
        } else {
            let help = || label().map(|_| format!("`{name}` is a label; `={name}` is its address"));
            variable().ok_or_else(|| self.variables.undefined(name, span).maybe_help(help()))
        }
    }
}

/// A string constant takes the slot of the same string without `=`.
fn string_in<'a>(constant: &'a Literal<'a>) -> Option<&'a str> {
    match &constant.kind {
        LiteralKind::String(spelling) => Some(spelling),
        LiteralKind::Typed(typed) if typed.0.spelling == "SystemString" => string_in(&typed.1),
        _ => None,
    }
}

/// The SDK takes a slot's number only in hex or with `u`, so any other number is meant as a value.
fn slot_number(literal: &Literal, spelling: &str, findings: &mut Findings) -> Resolved<u32> {
    let as_constant = |finding: Diagnostic| {
        let constant = format!("={spelling}");
        finding.fix(format!("Write `{constant}`"), literal.span, constant)
    };
    let slot = integer(literal)
        .map_err(|error| as_constant(error.help(format!("the value is written `={spelling}`"))))?;
    if !Number::read(spelling).is_unsigned() {
        let message = format!("this is heap slot {slot}, and not the number {slot}");
        let help = format!("write `={slot}` for the number, or `{slot}u` if the slot is meant");
        let warning = Diagnostic::warning(Code::BareNumber, literal.span, message).help(help);
        findings.add(as_constant(warning));
    }
    Ok(slot)
}
