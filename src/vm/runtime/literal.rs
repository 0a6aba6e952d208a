//! Writes running values as literals of the assembly language.

use std::fmt::{self, Write};

use foldhash::{HashMap, HashSet};

use super::{Array, Content, Object, Token, Type, Value};
use crate::base::limits::Limit;
use crate::base::scalar::{Scalar, ScalarKind};
use crate::catalog::Shape;
use crate::syntax::literal_text;
use crate::syntax::number::{Position, spell_scalar};
use crate::syntax::spelling::spell_string;

/// How much of a value a trace or a fault shows.
const BRIEF_UNITS: usize = 80;
const BRIEF_ELEMENTS: usize = 16;
/// Arrays that are nested deeper are left out, as the assembler would refuse them.
const DEEPEST: usize = Limit::ODIN_NESTING.maximum();

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut writer =
            Writer::new(f, Limit::REPEAT_COUNT.maximum(), Limit::LISTING_SIZE.maximum());
        writer.shared = shared_arrays(self);
        writer.value(self, 0)
    }
}

impl Value {
    /// The literal, with `…` for the rest of a long string or array.
    pub(crate) fn brief(&self) -> String {
        let mut text = String::new();
        // Writing to a string can't fail.
        let _ = Writer::new(&mut text, BRIEF_ELEMENTS, BRIEF_UNITS).value(self, 0);
        text
    }
}

/// The arrays that `root` reaches more than once, which need a name.
fn shared_arrays(root: &Value) -> HashSet<usize> {
    let (mut seen, mut shared) = (HashSet::default(), HashSet::default());
    let as_array =
        |value: &Value| if let Value::Array(array) = value { Some(array.clone()) } else { None };
    let mut waiting: Vec<_> = as_array(root).into_iter().collect();
    while let Some(array) = waiting.pop() {
        if seen.insert(array.identity()) {
            waiting.extend(array.values().iter().filter_map(as_array));
        } else {
            shared.insert(array.identity());
        }
    }
    shared
}

struct Writer<W> {
    out: W,
    elements_left: usize,
    units_left: usize,
    shared: HashSet<usize>,
    names: HashMap<usize, usize>,
}

impl<W: Write> Writer<W> {
    fn new(out: W, elements_left: usize, units_left: usize) -> Self {
        Self {
            out,
            elements_left,
            units_left,
            shared: HashSet::default(),
            names: HashMap::default(),
        }
    }

    fn value(&mut self, value: &Value, depth: usize) -> fmt::Result {
        match value {
            Value::UInt32(number) => write!(self.out, "{number}"),
            Value::Enum(member) => write!(self.out, "{}", member.number()),
            Value::Type(ty) => write!(self.out, "typeof(%{ty})"),
            Value::Vector2(parts) => self.tuple(&parts.map(Value::Single), depth),
            Value::Vector3(parts) => self.tuple(&parts.map(Value::Single), depth),
            Value::String(text) => self.string(text),
            Value::Array(array) => self.array(array, "", depth),
            Value::Object(object) => self.object(object, depth),
            Value::Extern(_) => self.out.write_str("<cached extern>"),
            _ => match value.to_scalar() {
                Some(scalar) => self.scalar(scalar),
                None => self.out.write_str("null"),
            },
        }
    }

    fn scalar(&mut self, scalar: Scalar) -> fmt::Result {
        self.out.write_str(&literal_text(&spell_scalar(scalar, Position::Nested)))
    }

    fn string(&mut self, units: &[u16]) -> fmt::Result {
        let shown = units.len().min(self.units_left);
        self.units_left -= shown;
        self.out.write_str(&spell_string(&units[..shown]))?;
        self.out.write_str(if shown < units.len() { "…" } else { "" })
    }

    fn tuple(&mut self, parts: &[Value], depth: usize) -> fmt::Result {
        self.out.write_char('(')?;
        self.list(parts, None, depth)?;
        self.out.write_char(')')
    }

    /// `label` is the type to write before the braces, if any.
    fn array(&mut self, array: &Array, label: &str, depth: usize) -> fmt::Result {
        if let Some(name) = self.names.get(&array.identity()) {
            return write!(self.out, "*array{name}");
        }
        if self.shared.contains(&array.identity()) {
            self.names.insert(array.identity(), self.names.len() + 1);
            write!(self.out, "&array{} ", self.names.len())?;
        }
        self.out.write_str(label)?;
        if array.len() == 0 {
            return self.out.write_str("{}");
        }
        self.out.write_str("{ ")?;
        self.list(&array.values(), Some(array.element_type()), depth)?;
        self.out.write_str(" }")
    }

    fn list(&mut self, values: &[Value], declared: Option<&Type>, depth: usize) -> fmt::Result {
        for (position, value) in values.iter().enumerate() {
            self.out.write_str(if position == 0 { "" } else { ", " })?;
            if self.elements_left == 0 || depth >= DEEPEST {
                return self.out.write_char('…');
            }
            self.elements_left -= 1;
            let label = declared.and_then(|declared| self.unclear_type(value, declared));
            let label = label.map(|ty| format!("%{ty} ")).unwrap_or_default();
            match value {
                Value::Array(array) => self.array(array, &label, depth + 1)?,
                _ => self.out.write_str(&label).and_then(|()| self.value(value, depth + 1))?,
            }
        }
        Ok(())
    }

    /// The value's type, if neither its literal nor the array around it tells it.
    fn unclear_type(&self, value: &Value, declared: &Type) -> Option<Type> {
        match value {
            Value::Boolean(_) | Value::Char(_) | Value::Int32(_) => None,
            Value::String(_) | Value::Type(_) => None,

            _ => value.type_of().filter(|ty| ty != declared),
        }
    }

    fn object(&mut self, object: &Object, depth: usize) -> fmt::Result {
        let ty = object.ty();
        let is_spellable = |field: &Value| match field {
            Value::Object(object) => object.ty().shape().is_value_type(),
            _ => true,
        };
        match object.content() {
            Content::This => self.out.write_str("this"),
            &Content::Guid(bits) => self.scalar(Scalar::from_bits(ScalarKind::Guid, bits)),
            Content::Fields(fields)
                if fields.is_empty() && matches!(ty.shape(), Shape::Struct(_)) =>
            {
                self.out.write_str("null")
            }
            Content::Fields(fields) if !fields.is_empty() && fields.iter().all(is_spellable) => {
                self.tuple(fields, depth)
            }
            Content::Token(token) if token.kind == Token::ERROR => {
                write!(self.out, "<{}>", token.error_name())
            }
            Content::Token(token) => self.list(std::slice::from_ref(&token.value), None, depth),
            Content::List(list) => {
                self.out.write_char('[')?;
                self.list(&list.borrow().items, None, depth)?;
                self.out.write_char(']')
            }
            Content::Dictionary(entries) => {
                self.out.write_char('{')?;
                for (position, (key, value)) in entries.borrow().items.in_order().iter().enumerate()
                {
                    self.out.write_str(if position == 0 { "" } else { ", " })?;
                    if self.elements_left == 0 || depth >= DEEPEST {
                        return self.out.write_str("…}");
                    }
                    self.value(key, depth + 1)?;
                    self.out.write_str(": ")?;
                    self.value(value, depth + 1)?;
                }
                self.out.write_char('}')
            }
            Content::Builder(units) => {
                write!(self.out, "<{ty} ")?;
                self.string(&units.borrow())?;
                self.out.write_char('>')
            }
            _ if let Some(name) = object.name() => {
                write!(self.out, "<{ty} ")?;
                self.string(&name)?;
                self.out.write_char('>')
            }
            _ => write!(self.out, "<{ty}>"),
        }
    }
}
