//! Heap values to literals: the friendly spelling where it gives the value back exactly, and
//! otherwise the raw one, for that value alone.

use std::rc::Rc;

use foldhash::HashMap;

use super::type_names::{NamedType, TypeNames};
use super::unique::{UniqueNames, stem};
use crate::base::limits::Limit;
use crate::base::scalar::{Scalar, ScalarKind};
use crate::catalog::{Kind, Layout, Shape, Type, default_value};
use crate::program::{Field, Node, OBJECT, ObjectId, Program, Slot, TypeName, Value};
use crate::syntax::ast::{Call, Item, Literal, LiteralKind, Name};
use crate::syntax::number::{Position, spell_enum, spell_scalar};
use crate::syntax::spelling::{read_name, spell_name};
use crate::syntax::{repeated, runs};

/// Gives the label that a number in a slot stands for.
pub type LabelOf<'a> = &'a dyn Fn(u32) -> Option<String>;

pub struct Speller<'p> {
    program: &'p Program,
    types: TypeNames,
    references: Vec<u32>,
    /// The name of each shared object that has been printed.
    anchors: HashMap<ObjectId, String>,
    anchor_names: UniqueNames,
    /// The variable being printed, which shared objects are named after.
    holder: String,
    /// The bytes spent on names that the blob holds only once.
    spent: usize,
}

impl<'p> Speller<'p> {
    pub fn new(program: &'p Program) -> Self {
        let mut types = TypeNames::default();
        // A value shows what kind an unknown type is, which a null array of it wouldn't.
        for slot in program.heap.iter().filter(|slot| kind_of(&slot.value) != Kind::Class) {
            types.of(&slot.ty, kind_of(&slot.value));
        }
        let (anchors, anchor_names, holder) = Default::default();
        Self {
            program,
            types,
            references: program.reference_counts(),
            anchors,
            anchor_names,
            holder,
            spent: 0,
        }
    }

    /// The type and the value of a declaration.
    pub fn slot(
        &mut self,
        slot: &'p Slot,
        name: &str,
        label_of: Option<LabelOf>,
        position: Position,
    ) -> Result<(Name<'p>, Literal<'p>), Limit> {
        if let Some(declared) =
            self.program.this_type(slot).filter(|_| !is_shared(&slot.value, &self.references))
        {
            return Ok((self.type_name(declared, Kind::Class).0, LiteralKind::This.into()));
        }
        if matches!(slot.value, Value::Object(_) | Value::Struct(_)) {
            self.holder = stem(&read_name(name).0).to_owned();
        }
        let (spelling, named) = self.type_name(&slot.ty, self.element_kind(&slot.value));
        if self.program.lacks_constants && self.is_default(slot) {
            return Ok((spelling, LiteralKind::Null.into()));
        }
        let labelled = label_of.and_then(|label_of| self.addresses(slot, &named.ty, label_of));
        let literal = labelled.unwrap_or_else(|| self.value(&slot.value, &named.ty, position));
        Limit::LISTING_SIZE.check(self.spent).map(|()| (spelling, literal))
    }

    pub fn is_default(&mut self, slot: &Slot) -> bool {
        slot.value == default_value(&self.types.of(&slot.ty, Kind::Class).ty)
    }

    pub fn type_argument(&mut self, ty: &TypeName) -> Literal<'p> {
        LiteralKind::Type(self.type_name(ty, Kind::Class).0.spelling).into()
    }

    /// The arguments of a `.type` line for each type met that isn't built in.
    pub fn declarations(&self) -> Vec<[Literal<'static>; 3]> {
        self.types.declarations()
    }

    fn type_name(&mut self, ty: &TypeName, kind: Kind) -> (Name<'p>, Rc<NamedType>) {
        let named = self.types.of(ty, kind);
        self.spent += named.udon.len();
        // Past the limit the text is refused, so it needn't be built.
        let spelling = if Limit::LISTING_SIZE.check(self.spent).is_ok() {
            named.udon.clone()
        } else {
            String::new()
        };
        (Name::spelt(spelling), named)
    }

    fn element_kind(&self, value: &Value) -> Kind {
        let Value::Object(id) = value else { return kind_of(value) };
        let first = self.program.object(*id).sole_entry().and_then(|entry| entry.fields().first());
        first.map_or(Kind::Class, |first| kind_of(&first.value))
    }

    fn addresses(&mut self, slot: &'p Slot, ty: &Type, label_of: LabelOf) -> Option<Literal<'p>> {
        let label = |word, spent: &mut usize| {
            // Past the limit the text is refused, so it needn't be built.
            let label = Limit::LISTING_SIZE.check(*spent).ok().and_then(|()| label_of(word))?;
            *spent += label.len();
            Some(Literal::from(LiteralKind::Name(label.into())))
        };
        match (&slot.value, &ty.shape) {
            (Value::Scalar(word), Shape::Scalar(ScalarKind::U32)) => {
                label(word.as_u32()?, &mut self.spent)
            }
            (Value::Object(id), _) => {
                let words = self.program.words_in(slot)?;
                let number = |word| spell_scalar(Scalar::u32(word), Position::Nested);
                Some(self.shared(*id, |this| {
                    let spell = |(word, count)| {
                        let label = label(word, &mut this.spent);
                        repeated(label.unwrap_or_else(|| number(word)), count).into()
                    };
                    LiteralKind::List(runs(words).map(spell).collect()).into()
                }))
            }
            _ => None,
        }
    }

    fn value(&mut self, value: &'p Value, ty: &Type, position: Position) -> Literal<'p> {
        use ScalarKind::{F32, F64, I32, U32, U64};
        let holds_objects = matches!(ty.shape, Shape::Class(_) | Shape::Array(_));
        // The SDK has numbers for four types. For the others, `null` is its only way to say zero.
        let prefers_null = match ty.shape {
            Shape::Scalar(I32 | U32 | F32 | F64) => false,
            Shape::Scalar(_) | Shape::Enum | Shape::Struct(Some(_)) => position == Position::Top,
            _ => true,
        };
        match (value, &ty.shape) {
            _ if prefers_null && *value == default_value(ty) => LiteralKind::Null.into(),
            (Value::Scalar(scalar), Shape::Scalar(kind)) if scalar.kind() == *kind => {
                spell_scalar(*scalar, position)
            }
            (Value::Scalar(scalar), Shape::Enum) if scalar.kind() == U64 => {
                spell_enum(scalar.bits() as u64)
            }
            (Value::String(units), Shape::String) => Literal::string(units),
            (Value::Struct(node), Shape::Struct(_)) => {
                self.friendly_node(node, ty).unwrap_or_else(|| self.raw_node("struct", node))
            }
            (Value::Object(id), _) if holds_objects => {
                self.shared(*id, |this| this.object(this.program.object(*id), ty))
            }
            (Value::Type(_), Shape::SystemType | Shape::Class(_)) => self.entry(value),
            (Value::UnityObject(_), _) if holds_objects => self.entry(value),
            _ => Literal::call("raw", self.entry(value)),
        }
    }

    /// An object where one of type `expected` belongs. It may be of another type, or a box.
    fn object(&mut self, node: &'p Node, expected: &Type) -> Literal<'p> {
        let friendly = match &node.ty {
            Some(ty) if *ty == expected.name => self.friendly_node(node, expected),
            Some(ty) => self.boxed(node, ty, &*expected.name == OBJECT),
            None => None,
        };
        friendly.unwrap_or_else(|| self.raw_node("object", node))
    }

    fn boxed(&mut self, node: &'p Node, ty: &TypeName, may_omit_type: bool) -> Option<Literal<'p>> {
        let content = node.sole_entry();
        let kind = content
            .map(|content| content.fields().first().map_or(content, |first| &first.value))
            .map_or(Kind::Class, kind_of);
        let (spelling, named) = self.type_name(ty, kind);
        let (literal, is_natural) = match (content, &named.ty.shape) {
            (Some(Value::String(units)), Shape::String) => (Literal::string(units), true),
            (Some(Value::Scalar(scalar)), Shape::Scalar(kind)) if scalar.kind() == *kind => (
                spell_scalar(*scalar, Position::Nested),
                matches!(kind, ScalarKind::I32 | ScalarKind::Bool | ScalarKind::Char),
            ),
            (Some(Value::Scalar(scalar)), Shape::Enum) if scalar.kind() == ScalarKind::U64 => {
                (spell_enum(scalar.bits() as u64), false)
            }
            _ => (self.friendly_node(node, &named.ty)?, false),
        };
        Some(if is_natural && may_omit_type { literal } else { typed(spelling, literal) })
    }

    /// The tuple or the list that gives `node` as a value of `ty`.
    fn friendly_node(&mut self, node: &'p Node, ty: &Type) -> Option<Literal<'p>> {
        match &ty.shape {
            _ if node.ty.as_ref() != Some(&ty.name) => None,
            Shape::Struct(Some(layout)) | Shape::Class(Some(layout)) => self.tuple(node, layout),
            Shape::Array(element) => self.list(node.sole_entry()?, element),
            _ => None,
        }
    }

    fn tuple(&mut self, node: &'p Node, layout: &Layout) -> Option<Literal<'p>> {
        let pairs = node.fields.iter().zip(&layout.fields);
        let suits = pairs.clone().all(|(field, expected)| {
            field.name == expected.stored_name && !is_array_entry(&field.value)
        });
        (suits && node.fields.len() == layout.fields.len()).then(|| {
            Literal::tuple(pairs.map(|(field, expected)| {
                let value = self.value(&field.value, &expected.ty, Position::Nested);
                if field.name.is_some() && node.fields.len() > 1 {
                    Item::named(expected.label, value)
                } else {
                    value.into()
                }
            }))
        })
    }

    fn list(&mut self, content: &'p Value, element: &Type) -> Option<Literal<'p>> {
        match (content, &element.shape) {
            (Value::Packed { size, bytes }, Shape::Scalar(kind))
                if *size as usize == kind.size() =>
            {
                Some(LiteralKind::Packed(*kind, bytes).into())
            }
            (_, Shape::Scalar(_)) => None,
            (Value::Array { length, entries }, _)
                if *length as usize == entries.len()
                    && entries
                        .iter()
                        .all(|entry| entry.name.is_none() && !is_array_entry(&entry.value)) =>
            {
                Some(
                    LiteralKind::List(self.items(entries, |this, value| {
                        this.value(value, element, Position::Nested)
                    }))
                    .into(),
                )
            }
            _ => None,
        }
    }

    fn items(
        &mut self,
        fields: &'p [Field],
        spell: impl Fn(&mut Self, &'p Value) -> Literal<'p>,
    ) -> Box<[Item<'p>]> {
        let mut items = Vec::new();
        for (field, count) in runs(fields.iter()) {
            // A repeat count makes new objects, where these are one and the same.
            let (copies, count) = if holds_object(&field.value) { (count, 1) } else { (1, count) };
            for _ in 0..copies {
                let name = field.name.as_deref().map(|name| Box::new(Name::of(name)));
                items.push(Item { name, value: repeated(spell(self, &field.value), count) });
            }
        }
        items.into()
    }

    /// Spells an object that several values refer to in full the first time, and by name after.
    fn shared(
        &mut self,
        id: ObjectId,
        spell: impl FnOnce(&mut Self) -> Literal<'p>,
    ) -> Literal<'p> {
        if self.references[id.index()] < 2 {
            return spell(self);
        }
        if let Some(name) = self.anchors.get(&id) {
            return LiteralKind::Alias(name.clone().into()).into();
        }
        let name = spell_name(&self.anchor_names.claim(&self.holder)).into_owned();
        self.anchors.insert(id, name.clone());
        LiteralKind::Anchored(Box::new((Name::spelt(name), spell(self)))).into()
    }

    /// A value where no type is expected.
    fn entry(&mut self, value: &'p Value) -> Literal<'p> {
        let nested = |scalar| spell_scalar(scalar, Position::Nested);
        match value {
            Value::Null => LiteralKind::Null.into(),
            Value::Scalar(scalar)
                if matches!(scalar.kind(), ScalarKind::Bool | ScalarKind::Char) =>
            {
                nested(*scalar)
            }
            Value::Scalar(scalar) => Literal::call(scalar.kind().keyword(), nested(*scalar)),
            Value::String(units) => Literal::string(units),
            Value::Type(ty) => Literal::call("typeof", self.type_argument(ty)),
            Value::Object(id) => {
                self.shared(*id, |this| this.node_entry(this.program.object(*id), false))
            }
            Value::Struct(node) => self.node_entry(node, true),
            Value::Array { length, entries } => {
                let length = (*length as usize != entries.len()).then(|| Literal::number(length));
                with_body("array", length, self.items(entries, Self::entry))
            }
            Value::Packed { size, bytes } => packed(*size, bytes),
            Value::UnityObject(index) => Literal::call("unity", Literal::number(index)),
            Value::ExternalGuid(guid) => Literal::call("external_guid", nested(*guid)),
            Value::ExternalName(units) => Literal::call("external_name", Literal::string(units)),
        }
    }

    fn node_entry(&mut self, node: &'p Node, is_struct: bool) -> Literal<'p> {
        let (keyword, kind) =
            if is_struct { ("struct", Kind::Struct) } else { ("object", Kind::Class) };
        let friendly = node.ty.as_ref().and_then(|ty| {
            let (spelling, named) = self.type_name(ty, kind);
            let suits = matches!(named.ty.shape, Shape::Struct(_)) == is_struct;
            Some(typed(spelling, suits.then(|| self.friendly_node(node, &named.ty))??))
        });
        friendly.unwrap_or_else(|| self.raw_node(keyword, node))
    }

    fn raw_node(&mut self, keyword: &'static str, node: &'p Node) -> Literal<'p> {
        let ty = node.ty.as_ref().map(|ty| self.type_argument(ty));
        with_body(keyword, ty, self.items(&node.fields, Self::entry))
    }
}

pub fn is_shared(value: &Value, references: &[u32]) -> bool {
    matches!(value, Value::Object(id) if references[id.index()] > 1)
}

fn kind_of(value: &Value) -> Kind {
    match value {
        Value::Struct(_) => Kind::Struct,
        Value::Scalar(scalar) if scalar.kind() == ScalarKind::U64 => Kind::Enum,
        _ => Kind::Class,
    }
}

fn is_array_entry(value: &Value) -> bool {
    matches!(value, Value::Array { .. } | Value::Packed { .. })
}

fn holds_object(value: &Value) -> bool {
    matches!(value, Value::Object(_))
        || value.fields().iter().any(|field| holds_object(&field.value))
}

fn typed<'p>(ty: Name<'p>, literal: Literal<'p>) -> Literal<'p> {
    LiteralKind::Typed(Box::new((ty, literal))).into()
}

fn with_body<'p>(
    function: &'static str,
    argument: Option<Literal<'p>>,
    body: Box<[Item<'p>]>,
) -> Literal<'p> {
    let arguments = argument.map(|argument| [argument.into()].into());
    LiteralKind::Call(Box::new(Call {
        function: Name::spelt(function),
        arguments,
        body: Some(body),
    }))
    .into()
}

fn packed(size: u32, bytes: &[u8]) -> Literal<'_> {
    let unsigned = [ScalarKind::U8, ScalarKind::U16, ScalarKind::U32, ScalarKind::U64];
    let (argument, kind) = match unsigned.into_iter().find(|kind| kind.size() == size as usize) {
        Some(kind) => (Literal::name(kind.keyword()), kind),
        None => (Literal::number(size), ScalarKind::U8),
    };
    with_body(
        "packed",
        Some(argument),
        [Literal::from(LiteralKind::Packed(kind, bytes)).into()].into(),
    )
}
