//! Text to program: names become heap indices and byte addresses.
//!
//! One pass lays out the slots and the code in source order, as VRChat's assembler does. Operands,
//! values and tables are resolved after it, so anything may be used before it is declared.

mod arguments;
mod assembly;
mod blocks;
mod constants;
mod flow;
mod include;
mod layout;
mod macros;
mod names;
mod scalars;
mod sdk;
mod settings;
mod short;
mod store;
mod tables;
mod types;
mod values;

pub use assembly::Assembly;
pub use include::{Text, includes_library};
pub use macros::{LIBRARY_TEXT, library};

use self::constants::Constants;
use self::layout::{Layout, SlotSource};
use self::short::Typing;
use self::store::Values;
use self::types::TypeScope;
use crate::base::diagnostic::{Diagnostic, Findings, Report, Span};
use crate::catalog::{Api, Type};
use crate::container::Error;
use crate::program::{HeapIndex, Node, Program, STRING, Slot, Symbol, TypeName, Value};
use crate::syntax::ast::Statement;
use crate::syntax::number::Position;
use crate::syntax::{self, spelling};

#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'a> {
    /// Lets members be written by name.
    pub api: Option<&'a Api>,
    /// Makes every extension of the SDK's language an error.
    pub sdk_only: bool,
}

/// Assembles text. To see warnings as well, use a [`Checker`](crate::Checker).
///
/// ```
/// let error = udonasm::assemble(".code_start  PUSH, missing  .code_end").unwrap_err();
/// assert!(error.to_string().contains("undefined variable `missing`"));
/// ```
pub fn assemble(source: &str) -> Result<Program, Error> {
    let Assembly { program, findings, .. } = assemble_with(source, Options::default());
    if findings.has_errors() { Err(Report::new(source, findings).into()) } else { Ok(program) }
}

pub fn assemble_with(source: &str, options: Options) -> Assembly {
    assemble_text(&Text::alone(source), options)
}

pub fn assemble_text(text: &Text, options: Options) -> Assembly {
    let mut findings = Findings::default();
    match text.parse(&mut findings) {
        tree if tree.is_whole => assemble_tree(&tree.statements, options, findings),
        _ => Assembly { findings, ..Assembly::default() },
    }
}

/// `findings` holds the syntax errors, if the statements were parsed from text.
pub fn assemble_tree(statements: &[Statement], options: Options, findings: Findings) -> Assembly {
    let mut assembly = Assembly { findings, ..Assembly::default() };
    let mut structure = blocks::read(statements, &mut assembly.findings);
    if statements.iter().any(include::includes_library) {
        blocks::add_library(&mut structure);
    }
    let mut types = TypeScope::declared_in(&structure, &mut assembly.findings);
    let typing = Typing::new(&structure, &mut types, options.api);
    let mut layout = Layout::of(&structure, typing, &mut assembly.findings);
    if assembly.findings.is_over_limit() {
        return assembly;
    }
    assembly.callees = std::mem::take(&mut layout.callees);
    assembly.map.jumps_past_end = layout.jumps_past_end().collect();
    layout.resolve_operands(&mut assembly.findings);
    assembly.program.code = std::mem::take(&mut layout.code);
    assembly.map.instructions = std::mem::take(&mut layout.instruction_spans);
    assembly.map.statements = std::mem::take(&mut layout.statement_spans);
    assembly.fill_heap(&layout, &mut types, options.api);
    assembly.fill_tables(&layout, &mut types);
    assembly.apply_settings(&layout.directives);
    assembly.is_whole = !assembly.findings.has_errors();
    if assembly.is_whole && !assembly.constants.is_empty() {
        assembly.refuse_writes_to_constants(options.api);
    }
    if options.sdk_only {
        sdk::report_extensions(statements, &mut assembly);
    }
    assembly
}

/// Reads one literal as a value of `ty`. Its object ids count from 0 in the list beside it.
pub fn read_value(
    source: &str,
    ty: &Type,
    api: Option<&Api>,
) -> Result<(Value, Vec<Node>), Report> {
    let mut findings = Findings::default();
    let literal = syntax::parse_literal(source, &mut findings);
    let (labels, mut types) = (names::Names::new(names::Kind::Label), TypeScope::default());
    let mut values = Values::new(&labels, &mut types, api);
    let value = literal.as_ref().and_then(|literal| {
        values.value(literal, ty, Position::Nested).map_err(|error| findings.add(error)).ok()
    });
    let objects = values.finish(&mut findings);
    let value = value.filter(|_| !findings.has_errors());
    value.map(|value| (value, objects)).ok_or_else(|| Report::new(source, findings))
}

impl Assembly {
    fn add_slot(
        &mut self,
        slot: Slot,
        symbol: Option<(String, Option<TypeName>)>,
        span: Span,
        is_label: bool,
    ) {
        let address = HeapIndex(self.program.heap.len() as u32);
        let symbol = symbol.map(|(name, ty)| Symbol { name, ty, address });
        self.program.variables.symbols.extend(symbol);
        self.program.heap.push(slot);
        self.map.slots.push(span);
        self.map.labelled.extend(is_label.then_some(address));
    }

    fn fill_heap<'a>(&mut self, layout: &Layout<'a>, types: &mut TypeScope<'a>, api: Option<&Api>) {
        let mut values = Values::new(&layout.labels, types, api);
        self.program.heap.reserve(layout.slots.len());
        self.program.variables.symbols.reserve(layout.slots.len());
        let string_type = TypeName::from(STRING);
        let string = |value| Slot { ty: string_type.clone(), value };
        let add =
            |this: &mut Self, values: &mut Values<'a, '_>, slots: &[(SlotSource<'a>, Span)]| {
                for (source, span) in slots {
                    let (mut slot, mut declared, mut is_label) = (string(Value::Null), None, false);
                    let name = match source {
                        SlotSource::String(units) => {
                            slot.value = Value::String(units.as_slice().into());
                            None
                        }
                        SlotSource::Variable(variable) => {
                            match values.variable(variable) {
                                Ok((filled, ty)) => (slot, declared) = (filled, Some(ty)),
                                Err(error) => this.findings.add(error),
                            }
                            is_label = values.scalars.has_read_label;
                            Some(&variable.name)
                        }
                        SlotSource::Broken(name) => Some(*name),
                    };
                    let name = name.map(|name| spelling::read_name(&name.spelling));
                    let symbol = name.filter(|(_, is_local)| !is_local);
                    this.add_slot(
                        slot,
                        symbol.map(|it| (it.0.into_owned(), declared)),
                        *span,
                        is_label,
                    );
                }
            };
        let (before, after) = layout.slots.split_at(layout.first_implied());
        add(self, &mut values, before);
        for it in Constants::place(layout, &mut values, self) {
            self.add_slot(it.slot, Some((it.name, Some(it.declared))), it.span, it.is_label);
        }
        add(self, &mut values, after);
        self.program.objects = values.finish(&mut self.findings);
        if let Err(limit) = self.program.check_stored_text() {
            self.findings.add(Diagnostic::over_limit(limit, Span::default()));
        }
        if let Err((index, limit)) = self.program.check_nesting() {
            self.findings.add(Diagnostic::over_limit(limit, self.map.slot(index)));
        }
    }
}
