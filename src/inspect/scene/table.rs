//! The values in an UdonBehaviour's own table, where Udon Graph and UdonSharp 0.x keep theirs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::datum::Datum;
use super::links::Links;
use super::model::Setting;
use crate::base::limits::Limit;
use crate::base::scalar::{Scalar, ScalarKind};
use crate::catalog::{Shape, Type, udon_name};
use crate::compilers::is_bookkeeping;
use crate::container::Error;
use crate::container::codec::{VariableTable, decode_variables};
use crate::container::scene::{Node, Object, SceneError, field};
use crate::program::{self, ObjectId, Value};
use crate::syntax::literal_text;
use crate::syntax::number::{Position, spell_guid, spell_scalar};

pub fn settings(behaviour: &Object, links: &Links) -> Result<Vec<Setting>, Error> {
    let damaged = |cause: &dyn std::fmt::Display| {
        let problem = format!("this UdonBehaviour's `{}` is damaged: {cause}", field::TABLE);
        SceneError::at(behaviour.heading.line, problem)
    };
    let text = behaviour.fields.get(field::TABLE).text().unwrap_or_default().replace(' ', "");
    let blob = BASE64_STANDARD.decode(text).map_err(|error| damaged(&error))?;
    let table = decode_variables(&blob).map_err(|error| damaged(&error))?;
    Ok(rows(table, behaviour.fields.get(field::TABLE_OBJECTS), links)?)
}

pub fn rows(
    table: VariableTable,
    unity_objects: &Node,
    links: &Links,
) -> Result<Vec<Setting>, Limit> {
    let mut reader = Reader { objects: &table.objects, unity_objects, links, open: Vec::new() };
    let rows = table.rows.into_iter().filter(|row| !is_bookkeeping(&row.name));
    rows.map(|row| {
        links.room.spend(size_of::<Setting>() + row.name.len())?;
        let value = reader.value(&row.value, row.ty.as_deref(), 0)?;
        Ok(Setting { name: row.name, ty: row.ty.as_deref().map(udon_name), value, untyped: None })
    })
    .collect()
}

pub fn scalar(scalar: Scalar) -> Datum {
    match scalar.kind() {
        ScalarKind::Bool => Datum::Bool(scalar.bits() != 0),
        ScalarKind::Char => Datum::Text(String::from_utf16_lossy(&[scalar.bits() as u16])),
        ScalarKind::Guid => Datum::Text(spell_guid(scalar)),
        ScalarKind::U32 => Datum::Number(scalar.bits().to_string()),
        _ => {
            let digits = literal_text(&spell_scalar(scalar, Position::Nested));
            Datum::Number(digits.strip_suffix(".0").unwrap_or(&digits).to_owned())
        }
    }
}

/// The elements of an array of primitives.
pub fn packed(kind: ScalarKind, bytes: &[u8], links: &Links) -> Result<Vec<Datum>, Limit> {
    links.room.spend(bytes.len() / kind.size() * size_of::<Datum>())?;
    Ok(bytes.chunks(kind.size()).map(|bytes| scalar(Scalar::from_bytes(kind, bytes))).collect())
}

struct Reader<'a> {
    objects: &'a [program::Node],
    unity_objects: &'a Node,
    links: &'a Links<'a>,
    /// The objects that are being read, one inside the other.
    open: Vec<ObjectId>,
}

impl Reader<'_> {
    /// `ty` is the .NET type of the value, or of the array that it is the inside of.
    fn value(&mut self, value: &Value, ty: Option<&str>, depth: usize) -> Result<Datum, Limit> {
        Limit::ODIN_NESTING.check(depth)?;
        self.links.room.spend(size_of::<Datum>())?;
        Ok(match value {
            Value::Null => Datum::Null,
            Value::Scalar(it) if it.kind() == ScalarKind::U64 && !is_unsigned_long(ty) => {
                Datum::Number(it.enum_number().to_string())
            }
            Value::Scalar(it) | Value::ExternalGuid(it) => scalar(*it),
            Value::String(units) | Value::ExternalName(units) => {
                self.links.room.spend(units.len())?;
                Datum::Text(String::from_utf16_lossy(units))
            }
            Value::Type(name) => Datum::Text(udon_name(name)),
            Value::UnityObject(index) => match self.unity_objects.element(*index as usize) {
                Some(Node::Reference(reference)) => self.links.datum(*reference)?,
                None if !matches!(self.unity_objects, Node::List(_)) => Datum::Unknown,
                _ => Datum::Null,
            },
            Value::Object(id) if self.open.contains(id) => Datum::Unknown,
            Value::Object(id) => {
                self.open.push(*id);
                let datum = self.node(&self.objects[id.index()], depth);
                self.open.pop();
                self.links.typed(self.objects[id.index()].ty.as_deref(), datum?)
            }
            Value::Struct(node) => self.links.typed(node.ty.as_deref(), self.node(node, depth)?),
            Value::Array { entries, .. } => {
                let elements = entries.iter().map(|it| self.value(&it.value, None, depth + 1));
                Datum::List(elements.collect::<Result<_, _>>()?)
            }
            Value::Packed { size, bytes } => {
                let kind = ty.and_then(Type::from_dotnet).and_then(|ty| ty.element()?.primitive());
                let kind = kind.filter(|kind| kind.size() == *size as usize);
                Datum::List(packed(kind.unwrap_or(ScalarKind::U8), bytes, self.links)?)
            }
        })
    }

    fn node(&mut self, node: &program::Node, depth: usize) -> Result<Datum, Limit> {
        if let Some(content) = node.sole_entry() {
            return self.value(content, node.ty.as_deref(), depth + 1);
        }
        let ty = node.ty.as_deref().and_then(Type::from_dotnet);
        let labels = match ty.as_ref().map(|ty| &ty.shape) {
            Some(Shape::Struct(Some(layout)) | Shape::Class(Some(layout))) => &layout.fields[..],
            _ => &[],
        };
        let fields = node.fields.iter().enumerate().map(|(index, field)| {
            let name = field.name.as_deref().or(labels.get(index).map(|it| it.label));
            let name = name.map_or(index.to_string(), str::to_owned);
            self.links.room.spend(name.len())?;
            Ok((name, self.value(&field.value, None, depth + 1)?))
        });
        fields.collect::<Result<_, _>>().map(Datum::record)
    }
}

/// Odin stores an enum's member as it does a UInt64.
fn is_unsigned_long(ty: Option<&str>) -> bool {
    ty.is_some_and(|ty| ty.starts_with("System.UInt64"))
}
