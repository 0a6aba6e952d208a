//! Constants in place, such as `PUSH, =1`: one slot for each value, which nothing may write.

use foldhash::HashMap;

use super::assembly::{Assembly, Resolved};
use super::layout::Layout;
use super::macros::{Operand, RETURN_ADDRESS};
use super::names::Scope;
use super::short::CONDITION;
use super::store::Values;
use super::values::natural_type;
use crate::analysis::{Analysis, Reach, Source};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span};
use crate::base::limits::Limit;
use crate::catalog::{Api, Type, default_value, udon_name};
use crate::program::{HeapIndex, Node, Slot, TypeName, Value};
use crate::syntax::ast::{Literal, LiteralKind};
use crate::syntax::literal_text;
use crate::syntax::number::Position;

/// A slot that the text uses without declaring it.
pub struct Implied {
    pub name: String,
    pub slot: Slot,
    pub declared: TypeName,
    pub span: Span,
    pub is_label: bool,
}

/// The constants of a text. They get symbols, since `this` resolves in no slot without one.
#[derive(Default)]
pub struct Constants {
    pub slots: Vec<Implied>,
    by_spelling: HashMap<(String, Scope, Option<TypeName>), usize>,
    /// An address is kept apart from an equal number, since only one of them follows an edit.
    by_value: HashMap<(TypeName, Node, bool), usize>,
    counters: HashMap<TypeName, usize>,
}

impl Constants {
    /// Makes the constants' slots, and fills in the operands that use them.
    pub fn place<'a>(
        layout: &Layout<'a>,
        values: &mut Values<'a, '_>,
        assembly: &mut Assembly,
    ) -> Vec<Implied> {
        let mut constants = Self::default();
        let first = layout.first_implied();
        let mut patch = |at: usize, index: usize| {
            assembly.program.code[at..][..4].copy_from_slice(&(index as u32).to_be_bytes());
        };
        let mut variable = |uses: &[(usize, Span)], udon, name: &dyn Fn() -> String| {
            let (Some(&(_, span)), Some(ty)) = (uses.first(), Type::builtin(udon)) else { return };
            uses.iter().for_each(|&(at, _)| patch(at, first + constants.slots.len()));
            let slot = Slot { ty: ty.name.clone(), value: default_value(&ty) };
            constants.slots.push(Implied {
                name: name(),
                slot,
                declared: ty.name,
                span,
                is_label: false,
            });
        };
        variable(&layout.returns, "SystemUInt32", &|| RETURN_ADDRESS.to_owned());
        variable(&layout.tests, "SystemBoolean", &|| {
            let mut name = CONDITION.to_owned();
            while layout.variables.get(&name, Scope::default()).is_some() {
                name.push('_');
            }
            name
        });
        for &(at, operand, ref ty) in &layout.constants {
            match constants.find(operand, ty.as_ref(), layout, values) {
                _ if assembly.findings.is_over_limit() => break,
                Ok(index) => {
                    patch(at, first + index);
                    assembly.constants.insert(HeapIndex((first + index) as u32));
                }
                Err(error) => assembly.findings.add(error),
            }
        }
        let moved = |index: HeapIndex| match index.index() {
            index if index >= first => index + constants.slots.len(),
            index => index,
        };
        layout.string_uses.iter().for_each(|&(at, index)| patch(at, moved(index)));
        let strings = layout.constant_strings.iter().map(|&it| HeapIndex(moved(it) as u32));
        assembly.constants.extend(strings);
        constants.slots
    }

    fn find<'a>(
        &mut self,
        Operand { literal: constant, scope, span }: Operand<'a>,
        ty: Option<&Type>,
        layout: &Layout,
        values: &mut Values<'a, '_>,
    ) -> Resolved<usize> {
        let spelling = literal_text(constant);
        let scope = if spelling.contains('@') { scope } else { Scope::default() };
        let spelling = (spelling, scope, ty.map(|ty| ty.name.clone()));
        if let Some(&index) = self.by_spelling.get(&spelling) {
            return Ok(index);
        }
        values.scalars.scope = scope;
        let read = match (ty, &constant.kind) {
            (None, _) | (_, LiteralKind::Typed(_)) => values.constant(constant, layout),
            (Some(ty), _) => values.slot_of(ty.clone(), constant, Position::Nested),
        };
        values.scalars.scope = Scope::default();
        let (slot, declared) = read?;
        let is_label = values.scalars.has_read_label;
        let key = (declared.clone(), values.content(&slot.value), is_label);
        let index = *self.by_value.entry(key).or_insert(self.slots.len());
        if index == self.slots.len() {
            let within = Limit::HEAP_SLOTS.check(layout.slots.len() + index + 1);
            within.map_err(|limit| Diagnostic::over_limit(limit, span))?;
            let name = self.free_name(&declared, layout);
            self.slots.push(Implied { name, slot, declared, span, is_label });
        }
        self.by_spelling.insert(spelling, index);
        Ok(index)
    }

    /// Named as UdonSharp names its constants, so that all that reads programs takes it for one.
    fn free_name(&mut self, ty: &TypeName, layout: &Layout) -> String {
        let counter = self.counters.entry(ty.clone()).or_default();
        loop {
            let name = format!("__const_{}_{counter}", udon_name(ty));
            *counter += 1;
            if layout.variables.get(&name, Scope::default()).is_none() {
                return name;
            }
        }
    }
}

impl<'a> Values<'a, '_> {
    fn constant(
        &mut self,
        literal: &'a Literal<'a>,
        layout: &Layout,
    ) -> Resolved<(Slot, TypeName)> {
        let is_label = |name| layout.labels.get(name, self.scalars.scope).is_some();
        let (ty, span, value) = match &literal.kind {
            LiteralKind::Typed(typed) => (&*typed.0.spelling, typed.0.span, &typed.1),
            kind => {
                let ty = match kind {
                    LiteralKind::This => Some(crate::catalog::BEHAVIOUR),
                    LiteralKind::Null => Some("SystemObject"),
                    LiteralKind::Name(name) if is_label(name) => Some("SystemUInt32"),
                    LiteralKind::Name(name) if name == "NaN" || name == "Infinity" => {
                        Some("SystemSingle")
                    }
                    LiteralKind::Name(name) => {
                        let is_variable = layout.variables.get(name, Scope::default()).is_some();
                        let help = is_variable
                            .then(|| format!("`{name}` is a variable, which needs no `=`"));
                        return Err(layout.labels.undefined(name, literal.span).maybe_help(help));
                    }
                    LiteralKind::Call(call) if call.function.spelling == "typeof" => {
                        Some("SystemType")
                    }
                    kind => natural_type(kind),
                };
                let untyped = || {
                    Diagnostic::error(Code::InvalidValue, literal.span, "this value needs a type")
                        .help("name it first, as in `=%UnityEngineVector3 (0, 1, 0)`")
                };
                (ty.ok_or_else(untyped)?, literal.span, literal)
            }
        };
        self.slot(ty, span, value, Position::Nested)
    }
}

impl Assembly {
    /// A constant is shared, so a write would change it for every other use.
    pub(super) fn refuse_writes_to_constants(&mut self, api: Option<&Api>) {
        let Analysis { code, graph, writes, .. } = &Analysis::of(&self.program, api);
        let mut findings = Findings::default();
        let mut refuse = |position: usize, slot: HeapIndex| {
            let span = self.map.instruction(code.address(position));
            findings.add(
                Diagnostic::error(Code::ConstantWritten, span, "this writes to a constant")
                    .related(self.map.slot(slot), "the constant is first used here")
                    .help("push a variable for what is written; a result is pushed last"),
            );
        };
        for &slot in &self.constants {
            for write in writes.to(slot) {
                if write.reach != Reach::Elements || matches!(write.source, Source::Copy(_)) {
                    refuse(graph.steps[write.step].position, slot);
                }
            }
        }
        // A struct's own method that gives no result, such as a setter, changes the struct.
        let signatures = code.signatures();
        for step in graph.steps.iter().filter(|step| step.has_instance == Some(true)) {
            let name = code.instructions[step.position].slot();
            let is_void = name.is_some_and(|name| {
                let signature = &signatures[&name];
                signature.result.is_none()
                    && !signature.parameters.iter().any(|ty| ty.ends_with("Ref"))
            });
            if let Some(slot) = graph.operands(step)[0].slot()
                && is_void
                && self.constants.contains(&slot)
                && matches!(self.program.heap[slot.index()].value, Value::Struct(_))
            {
                refuse(step.position, slot);
            }
        }
        self.findings.append(findings);
    }
}
