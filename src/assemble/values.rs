//! Literals to heap values, guided by the type that is expected.

use super::arguments::{expected, integer, keyword};
use super::assembly::Resolved;
use super::scalars::mismatch;
use super::store::{Values, reject_names};
use crate::base::diagnostic::{Span, did_you_mean};
use crate::base::scalar::ScalarKind;
use crate::catalog::{Layout, Shape, Type, default_value};
use crate::program::{Field, Node, OBJECT, RUNTIME_TYPE, Slot, THIS_REFERENCE, TypeName, Value};
use crate::syntax::ast::{Call, Item, Literal, LiteralKind, Variable};
use crate::syntax::number::{Number, Position};
use crate::syntax::spelling::read_string;

impl<'a> Values<'a, '_> {
    pub fn variable(&mut self, variable: &'a Variable<'a>) -> Resolved<(Slot, TypeName)> {
        self.slot(&variable.ty.spelling, variable.ty.span, &variable.value, Position::Top)
    }

    /// Returns the slot and the declared type, which differ for `this`.
    pub fn slot(
        &mut self,
        ty: &'a str,
        type_span: Span,
        literal: &'a Literal<'a>,
        position: Position,
    ) -> Resolved<(Slot, TypeName)> {
        let ty = self.types.resolve(ty, type_span)?;
        self.slot_of(ty, literal, position)
    }

    pub fn slot_of(
        &mut self,
        ty: Type,
        literal: &'a Literal<'a>,
        position: Position,
    ) -> Resolved<(Slot, TypeName)> {
        self.scalars.has_read_label = false;
        let slot = if matches!(literal.kind, LiteralKind::This) {
            let reference = TypeName::from(THIS_REFERENCE);
            let value =
                self.object(|_| Ok(Node::around(reference.clone(), Value::Type(ty.name.clone()))))?;
            Slot { ty: reference, value }
        } else {
            Slot { ty: ty.name.clone(), value: self.value(literal, &ty, position)? }
        };
        Ok((slot, ty.name))
    }

    pub fn value(
        &mut self,
        literal: &'a Literal<'a>,
        ty: &Type,
        position: Position,
    ) -> Resolved<Value> {
        use LiteralKind as Spelt;
        let span = literal.span;
        let holds_objects = matches!(ty.shape, Shape::Class(_) | Shape::Array(_));
        match (&literal.kind, &ty.shape) {
            (Spelt::Null, _) => {
                let default = default_value(ty);
                self.charge(default.fields().len(), 0, span).map(|()| default)
            }
            (Spelt::Call(call), shape) if takes_raw_form(shape, &call.function.spelling) => {
                self.raw_value(literal)
            }
            (Spelt::Anchored(anchored), _) => {
                self.anchor(&anchored.0, |this| this.value(&anchored.1, ty, position))
            }
            (Spelt::Alias(name), _) if holds_objects => Ok(self.alias(name, span)),
            (Spelt::Typed(typed), _) => {
                let actual = self.types.resolve(&typed.0.spelling, typed.0.span)?;
                match actual.name == ty.name {
                    true => self.value(&typed.1, ty, Position::Nested),
                    false if holds_objects => self.boxed(&typed.1, &actual),
                    false => Err(expected(&format!("a value of type `{}`", ty.udon), span)),
                }
            }
            (_, Shape::Scalar(kind)) => self.scalars.single_scalar(literal, *kind, position),
            (_, Shape::Enum) => self.scalars.enum_member(literal, ty).map(Value::Scalar),
            (Spelt::String(spelling), Shape::String) => self.string(spelling, span),
            (Spelt::Tuple(items), Shape::Struct(Some(layout))) => {
                Ok(Value::Struct(Box::new(self.node(items, ty, layout, span)?)))
            }
            (Spelt::Tuple(items), Shape::Class(Some(layout))) => {
                self.object(|this| this.node(items, ty, layout, span))
            }
            (Spelt::List(items), Shape::Array(element)) => self
                .object(|this| Ok(Node::around(ty.name.clone(), this.elements(items, element)?))),
            (spelt, shape) => {
                match natural_type(spelt).filter(|_| &*ty.name == OBJECT).and_then(Type::builtin) {
                    Some(actual) => self.boxed(literal, &actual),
                    None => Err(mismatch(&ty.udon, &example(shape), span)),
                }
            }
        }
    }

    /// A value of type `actual`, stored where any object may be.
    fn boxed(&mut self, literal: &'a Literal<'a>, actual: &Type) -> Resolved<Value> {
        let is_string =
            matches!((&actual.shape, &literal.kind), (Shape::String, LiteralKind::String(_)));
        if !actual.shape.is_value_type() && !is_string {
            return self.value(literal, actual, Position::Nested);
        }
        self.charge(1, 0, literal.span)?;
        self.object(|this| match this.value(literal, actual, Position::Nested)? {
            Value::Struct(node) => Ok(*node),
            value => Ok(Node::around(actual.name.clone(), value)),
        })
    }

    fn node(
        &mut self,
        items: &'a [Item<'a>],
        ty: &Type,
        layout: &Layout,
        span: Span,
    ) -> Resolved<Node> {
        let labels =
            || layout.fields.iter().map(|field| field.label).collect::<Vec<_>>().join(", ");
        let by_name = items.iter().all(|item| item.name.is_some());
        if !by_name && items.len() != layout.fields.len() {
            return Err(expected(&format!("one value for each of ({})", labels()), span));
        }
        let mut given = vec![None; layout.fields.len()];
        for (position, item) in items.iter().enumerate() {
            let at = match &item.name {
                None => Some(position),
                Some(name) => layout.fields.iter().position(|field| field.label == name.spelling),
            };
            let at = at.filter(|&at| given[at].is_none() && (by_name || at == position));
            let span = item.name.as_ref().map_or(item.value.span, |name| name.span);
            given[at.ok_or_else(|| {
                expected(&format!("each of ({}) at most once", labels()), span)
            })?] = Some(&item.value);
        }
        self.charge(layout.fields.len(), 0, span)?;
        let fields = layout.fields.iter().zip(given).map(|(field, literal)| match literal {
            Some(literal) => {
                self.value(literal, &field.ty, Position::Nested).map(|value| field.holding(value))
            }
            None => Ok(field.holding(field.default.clone())),
        });
        Ok(Node { ty: Some(ty.name.clone()), fields: fields.collect::<Resolved<_>>()? })
    }

    fn elements(&mut self, items: &'a [Item<'a>], element: &Type) -> Resolved<Value> {
        if let Shape::Scalar(kind) = element.shape {
            return Ok(Value::Packed {
                size: kind.size() as u32,
                bytes: self.packed(items, kind)?.into(),
            });
        }
        reject_names(items)?;
        let entries =
            self.entries(items, |this, literal| this.value(literal, element, Position::Nested))?;
        Ok(Value::Array { length: entries.len() as u32, entries: entries.into() })
    }
}

const FUNCTIONS: [&str; 8] =
    ["typeof", "object", "struct", "array", "packed", "unity", "external_guid", "external_name"];

/// Raw literals spell out Odin entries one by one, and so can give any value.
impl<'a> Values<'a, '_> {
    /// A raw literal where a whole value is expected.
    fn raw_value(&mut self, literal: &'a Literal<'a>) -> Resolved<Value> {
        let value = self.entry(literal)?;
        check_nameable(&value, literal.span).map(|()| value)
    }

    fn entry(&mut self, literal: &'a Literal<'a>) -> Resolved<Value> {
        let span = literal.span;
        match &literal.kind {
            LiteralKind::Null => Ok(Value::Null),
            LiteralKind::Bool(_) => {
                self.scalars.single_scalar(literal, ScalarKind::Bool, Position::Nested)
            }
            LiteralKind::Char(_) => {
                self.scalars.single_scalar(literal, ScalarKind::Char, Position::Nested)
            }
            LiteralKind::String(spelling) => self.string(spelling, span),
            LiteralKind::Anchored(anchored) => {
                self.anchor(&anchored.0, |this| this.entry(&anchored.1))
            }
            LiteralKind::Alias(name) => Ok(self.alias(name, span)),
            LiteralKind::Typed(typed) => {
                let ty = self.types.resolve(&typed.0.spelling, typed.0.span)?;
                self.value(&typed.1, &ty, Position::Nested)
            }
            LiteralKind::Call(call) => self.call(call, span),
            _ => Err(expected("an entry that says its own type, such as `i32(5)`", span)),
        }
    }

    fn call(&mut self, call: &'a Call<'a>, span: Span) -> Resolved<Value> {
        let function = &*call.function.spelling;
        if let Some(body) = &call.body {
            return match call.arguments.as_deref().unwrap_or_default() {
                [] => self.call_with_body(function, None, body, span),
                [Item { name: None, value }] => {
                    self.call_with_body(function, Some(value), body, span)
                }
                _ => Err(expected("at most one argument", span)),
            };
        }
        let argument = call.sole_argument().ok_or_else(|| expected("one argument", span))?;
        match (function, &argument.kind) {
            ("raw", _) => self.entry(argument),
            ("typeof", _) => self.type_argument(argument).map(Value::Type),
            ("unity", _) => integer(argument).map(Value::UnityObject),
            ("external_guid", _) => self
                .scalars
                .scalar(argument, ScalarKind::Guid, Position::Nested)
                .map(Value::ExternalGuid),
            ("external_name", LiteralKind::String(spelling)) => {
                Ok(Value::ExternalName(read_string(spelling).into()))
            }
            _ => match ScalarKind::ALL.into_iter().find(|kind| kind.keyword() == function) {
                Some(kind) => self.scalars.single_scalar(argument, kind, Position::Nested),
                None => {
                    let known =
                        FUNCTIONS.into_iter().chain(ScalarKind::ALL.map(ScalarKind::keyword));
                    Err(expected("an entry, such as `i32(5)` or `struct(%Type) { … }`", span)
                        .maybe_help(did_you_mean(function, known)))
                }
            },
        }
    }

    fn call_with_body(
        &mut self,
        function: &str,
        argument: Option<&'a Literal<'a>>,
        body: &'a [Item<'a>],
        span: Span,
    ) -> Resolved<Value> {
        match (function, argument) {
            ("object", _) => self.object(|this| match this.raw_node(argument, body, span)? {
                node if node.ty.as_deref() == Some(RUNTIME_TYPE) => {
                    Err(expected("`typeof(%Type)` for a type", span))
                }
                node => Ok(node),
            }),
            ("struct", _) => Ok(Value::Struct(Box::new(self.raw_node(argument, body, span)?))),
            ("array", _) => {
                let entries = self.raw_fields(body, span)?;
                match argument.map_or(Ok(entries.len() as u32), integer)? {
                    length if length as usize > entries.len() => {
                        Err(expected("no fewer entries than the array's length", span))
                    }
                    length => Ok(Value::Array { length, entries: entries.into() }),
                }
            }
            ("packed", Some(size @ Literal { kind: LiteralKind::Number(_), .. })) => {
                let (size, bytes) = (integer::<i32>(size)?, self.packed(body, ScalarKind::U8)?);
                match size > 0 && bytes.len().is_multiple_of(size as usize) {
                    true => Ok(Value::Packed { size: size.cast_unsigned(), bytes: bytes.into() }),
                    false => Err(expected("the bytes of a whole number of elements", span)),
                }
            }
            ("packed", Some(kind)) => {
                let kind =
                    ScalarKind::ALL[keyword(kind, &ScalarKind::ALL.map(ScalarKind::keyword))?];
                Ok(Value::Packed {
                    size: kind.size() as u32,
                    bytes: self.packed(body, kind)?.into(),
                })
            }
            _ => Err(expected(
                "`object(%Type)`, `struct(%Type)`, `array` or `packed(u8)` before the braces",
                span,
            )),
        }
    }

    fn raw_node(
        &mut self,
        ty: Option<&'a Literal<'a>>,
        body: &'a [Item<'a>],
        span: Span,
    ) -> Resolved<Node> {
        Ok(Node {
            ty: ty.map(|ty| self.type_argument(ty)).transpose()?,
            fields: self.raw_fields(body, span)?,
        })
    }

    fn raw_fields(&mut self, body: &'a [Item<'a>], span: Span) -> Resolved<Vec<Field>> {
        let fields = self.entries(body, Self::entry)?;
        fields
            .iter()
            .filter(|field| field.name.is_some())
            .try_for_each(|field| check_nameable(&field.value, span))?;
        Ok(fields)
    }

    fn type_argument(&mut self, argument: &'a Literal<'a>) -> Resolved<TypeName> {
        match &argument.kind {
            LiteralKind::Type(spelling) => Ok(self.types.resolve(spelling, argument.span)?.name),
            _ => Err(expected("a type, such as `%SystemInt32`", argument.span)),
        }
    }
}

/// Odin has no named form of its two array entries.
fn check_nameable(value: &Value, span: Span) -> Resolved<()> {
    match value {
        Value::Array { .. } | Value::Packed { .. } => Err(expected(
            "`array` and `packed` to stand unnamed inside an object or a struct",
            span,
        )),
        _ => Ok(()),
    }
}

/// The raw forms that need no `raw(…)` around them, since they suit the type.
fn takes_raw_form(shape: &Shape, function: &str) -> bool {
    matches!(
        (function, shape),
        ("raw", _)
            | ("typeof", Shape::SystemType | Shape::Class(_))
            | ("object" | "unity", Shape::Class(_) | Shape::Array(_))
            | ("struct", Shape::Struct(_))
    )
}

/// The type of a literal that stands where any object may.
pub fn natural_type(literal: &LiteralKind) -> Option<&'static str> {
    let kind = match literal {
        LiteralKind::String(_) => return Some("SystemString"),
        LiteralKind::Bool(_) => ScalarKind::Bool,
        LiteralKind::Char(_) => ScalarKind::Char,
        LiteralKind::Number(spelling) => match Number::read(spelling) {
            number if number.is_unsigned() => ScalarKind::U32,
            number if number.is_integer() => ScalarKind::I32,
            Number { suffix: Some('d'), .. } => ScalarKind::F64,
            Number { suffix: Some('m'), .. } => ScalarKind::Decimal,
            _ => ScalarKind::F32,
        },
        _ => return None,
    };
    Some(kind.udon_name())
}

fn example(shape: &Shape) -> String {
    match shape {
        Shape::String => "\"text\"".to_owned(),
        Shape::SystemType => "typeof(%SystemInt32)".to_owned(),
        Shape::Array(_) => "{ first, second }".to_owned(),
        Shape::Struct(Some(layout)) | Shape::Class(Some(layout)) => {
            format!(
                "({})",
                layout.fields.iter().map(|field| field.label).collect::<Vec<_>>().join(", ")
            )
        }
        _ => "null".to_owned(),
    }
}
