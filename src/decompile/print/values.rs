//! Spells the value that a slot starts with. `None` means that C# can't.

use std::iter::successors;

use super::printer::Printer;
use super::template::{cs, list};
use super::text::{Text, quoted, string};
use crate::base::scalar::Scalar;
use crate::base::tokens::{TokenKind, Tokens};
use crate::catalog::{Shape, Type, default_value};
use crate::decompile::tree::{OBJECT, Ty, is};
use crate::program::{Field, Node, Value};

const TOKEN: &str = "VRCSDK3DataDataToken";

/// How deeply arrays and collections may nest.
const DEEPEST_VALUE: usize = 32;

/// Unity's names for common values, by the arguments of their constructors.
const WELL_KNOWN: [(&str, &str, &str); 13] = [
    ("Vector2", "0f, 0f", "zero"),
    ("Vector2", "1f, 1f", "one"),
    ("Vector3", "0f, 0f, 0f", "zero"),
    ("Vector3", "1f, 1f, 1f", "one"),
    ("Vector3", "0f, 1f, 0f", "up"),
    ("Vector3", "0f, -1f, 0f", "down"),
    ("Vector3", "1f, 0f, 0f", "right"),
    ("Vector3", "0f, 0f, 1f", "forward"),
    ("Vector4", "0f, 0f, 0f, 0f", "zero"),
    ("Quaternion", "0f, 0f, 0f, 1f", "identity"),
    ("Color", "1f, 1f, 1f, 1f", "white"),
    ("Color", "0f, 0f, 0f, 1f", "black"),
    ("Color", "0f, 0f, 0f, 0f", "clear"),
];

/// The types with a constructor that takes their stored fields in order.
const CONSTRUCTED: [&str; 14] = [
    "SystemTimeSpan",
    "UnityEngineBounds",
    "UnityEngineColor",
    "UnityEngineColor32",
    "UnityEngineGradientAlphaKey",
    "UnityEngineGradientColorKey",
    "UnityEngineQuaternion",
    "UnityEngineRect",
    "UnityEngineVector2",
    "UnityEngineVector2Int",
    "UnityEngineVector3",
    "UnityEngineVector3Int",
    "UnityEngineVector4",
    "VRCSDKBaseVRCUrl",
];

/// An array or a collection: what comes before the braces, and what stands in them.
pub struct Collection {
    pub head: Tokens,
    pub items: Vec<Tokens>,
    pub tail: &'static str,
}

impl Collection {
    pub fn on_one_line(self) -> Text {
        Text::primary(if self.items.is_empty() {
            self.head
        } else {
            cs!("{} { {} }{}", self.head, list(&self.items), cs!(self.tail))
        })
    }
}

pub fn is_default(value: &Value, ty: &Type) -> bool {
    *value == Value::Null
        || *value == default_value(ty)
        || matches!(value, Value::Struct(node) if node.fields.is_empty())
}

impl Printer<'_, '_> {
    pub fn value(&mut self, value: &Value, ty: &Ty, depth: usize) -> Option<Text> {
        (depth < DEEPEST_VALUE && self.spend(4)).then_some(())?;
        match value {
            Value::Null if ty.shape.is_value_type() => Some(self.default(ty)),
            Value::Null => Some(Text::primary(cs!("null"))),
            Value::Scalar(scalar) if matches!(ty.shape, Shape::Enum) => {
                Some(self.enum_member(scalar.enum_number(), ty))
            }
            Value::Scalar(scalar) => self.scalar(*scalar),
            Value::String(units) => {
                self.spend(units.len()).then(|| Text::primary(quoted(units, '"')))
            }
            Value::Type(name) => Some(Text::primary(match self.class.types.in_sdk(name) {
                Some(ty) => cs!("typeof({})", self.type_name(&ty)),
                // The assembly of any other type may not be at hand.
                None => cs!(
                    "{}.GetType({})",
                    self.qualified("System", "Type"),
                    self.counted(string(name))
                ),
            })),
            Value::Struct(node) => self.node(node, ty, depth),
            Value::Object(id) => match self.collection(value, ty, depth) {
                Some(collection) => Some(collection.on_one_line()),
                None => self.node(self.class.program.object(*id), ty, depth),
            },
            _ => None,
        }
    }

    pub fn default(&mut self, ty: &Ty) -> Text {
        let zero = default_value(ty);
        let known = matches!(zero, Value::Scalar(_)) || CONSTRUCTED.contains(&&*ty.udon);
        let value = if known && zero != Value::Null { self.value(&zero, ty, 0) } else { None };
        value.unwrap_or_else(|| {
            Text::primary(if ty.shape.is_value_type() {
                cs!("default({})", self.type_name(ty))
            } else {
                cs!("null")
            })
        })
    }

    fn node(&mut self, node: &Node, declared: &Ty, depth: usize) -> Option<Text> {
        let ty =
            node.ty.as_ref().map_or_else(|| declared.clone(), |name| self.class.types.get(name));
        let layout = match &ty.shape {
            Shape::Scalar(_) | Shape::String | Shape::Enum => {
                return self.value(node.sole_entry()?, &ty, depth + 1);
            }
            Shape::Struct(_) if node.fields.is_empty() => return Some(self.default(&ty)),
            Shape::Struct(_) if is(&ty, TOKEN) => {
                let content = self.token(node, depth)?;
                return Some(content.cast(&self.type_name(&ty)));
            }
            Shape::Class(_) if node.fields.is_empty() && is(&ty, "SystemDiagnosticsStopwatch") => {
                return Some(Text::primary(cs!("new {}()", self.type_name(&ty))));
            }
            Shape::Struct(Some(layout)) | Shape::Class(Some(layout))
                if layout.fields.len() == node.fields.len() =>
            {
                layout
            }
            _ => return None,
        };
        if !CONSTRUCTED.contains(&&*ty.udon)
            && is_default(&Value::Struct(Box::new(node.clone())), &ty)
        {
            return Some(self.default(&ty));
        }
        let mut parts = Vec::new();
        for (field, expected) in node.fields.iter().zip(&layout.fields) {
            (field.name == expected.stored_name).then_some(())?;
            parts.push(
                self.value(&field.value, &self.class.types.get(&expected.ty.name), depth + 1)?.text,
            );
        }
        let (name, arguments) = (self.type_name(&ty), list(&parts));
        let short = ty.udon.strip_prefix("UnityEngine").unwrap_or_default();
        // In their first mode, a particle system's ranges are their last field alone.
        let is_constant = node.fields[0].value == Value::Scalar(Scalar::u64(0));
        let assigned = || {
            list(
                &layout
                    .fields
                    .iter()
                    .zip(&parts)
                    .map(|(field, part)| cs!("{} = {}", TokenKind::Member.of(field.label), part))
                    .collect::<Vec<_>>(),
            )
        };
        Some(Text::primary(match (short, &parts[..]) {
            _ if let Some((.., member)) =
                WELL_KNOWN.iter().find(|it| (it.0, it.1) == (short, &*arguments)) =>
            {
                cs!("{}.{}", name, cs!(member))
            }
            _ if CONSTRUCTED.contains(&&*ty.udon) => cs!("new {}({})", name, arguments),
            _ if is(&ty, "SystemDateTime") => cs!("{}.FromBinary({})", name, arguments),
            ("LayerMask", _) => return Some(Text::number(arguments).cast(&name)),
            ("Matrix4x4" | "JointSpring" | "UIColorBlock", _) => {
                cs!("new {} { {} }", name, assigned())
            }
            ("Keyframe", [_, time, value, before, after, _, mode, ..]) if &**mode == "0" => {
                cs!("new {}({}, {}, {}, {})", name, time, value, before, after)
            }
            ("ParticleSystemMinMaxGradient", [.., color]) if is_constant => {
                cs!("new {}({})", name, color)
            }
            ("ParticleSystemMinMaxCurve", [.., constant]) if is_constant => {
                cs!("new {}({})", name, constant)
            }
            ("AnimationCurve", [keys, before, after]) => {
                cs!("new {}({}) { preWrapMode = {}, postWrapMode = {} }", name, keys, before, after)
            }
            _ => return None,
        }))
    }

    /// What a `DataToken` holds, which C# converts to one by itself.
    fn token(&mut self, node: &Node, depth: usize) -> Option<Text> {
        let token = self.class.types.get(TOKEN);
        match &node.fields[..] {
            [Field { value: Value::Scalar(kind), .. }] if kind.bits() == 0 => {
                Some(self.default(&token))
            }
            [_, Field { name, value }]
                if !matches!(name.as_deref(), Some("_reference" | "_error"))
                    && *value != Value::Null =>
            {
                self.value(value, &self.class.types.get(OBJECT), depth + 1)
            }
            _ => None,
        }
    }

    /// `None` also for any other kind of value.
    pub fn collection(&mut self, value: &Value, declared: &Ty, depth: usize) -> Option<Collection> {
        let Value::Object(id) = value else { return None };
        let node = self.class.program.object(*id);
        let (ty, content) = (self.class.types.get(node.ty.as_ref()?), node.sole_entry()?);
        let ty = if self.class.is_stored_as(declared, &ty) { declared.clone() } else { ty };
        matches!(content, Value::Array { .. } | Value::Packed { .. }).then_some(())?;
        let is_empty = matches!(content, Value::Packed { bytes, .. } if bytes.is_empty())
            || matches!(content, Value::Array { length: 0, .. });
        (self.objects.insert(*id) || is_empty && ty.element().is_some() || self.method.is_some())
            .then_some(())?;
        let name = self.type_name(&ty);
        let token = |printer: &mut Self, field: &Field| match &field.value {
            Value::Struct(node) => printer.token(node, depth).map(|it| it.text),
            _ => None,
        };
        let entries = content.fields().iter();
        let items: Option<Vec<_>> = match (ty.element(), &*ty.udon) {
            (Some(element), _) => {
                return self.array(content, (&ty, &self.class.types.get(&element.name)), depth);
            }
            (_, "VRCSDK3DataDataList") => entries.map(|entry| token(self, entry)).collect(),
            (_, "VRCSDK3DataDataDictionary") => entries
                .map(|pair| {
                    let [key, value] = pair.value.fields() else { return None };
                    Some(cs!("[{}] = {}", token(self, key)?, token(self, value)?))
                })
                .collect(),
            _ => None,
        };
        let items = items?;
        Some(if is(&ty, "VRCSDK3DataDataList") && !items.is_empty() {
            let token = self.type_name(&self.class.types.get(TOKEN));
            Collection { head: cs!("new {}(new {}[]", name, token), items, tail: ")" }
        } else {
            Collection { head: cs!("new {}()", name), items, tail: "" }
        })
    }

    fn array(
        &mut self,
        content: &Value,
        (ty, element): (&Ty, &Ty),
        depth: usize,
    ) -> Option<Collection> {
        let (length, is_blank) = match (content, &element.shape) {
            (Value::Packed { size, bytes }, Shape::Scalar(kind))
                if *size as usize == kind.size() =>
            {
                (bytes.len() / kind.size(), bytes.iter().all(|byte| *byte == 0))
            }
            (Value::Array { length, entries }, _) if *length as usize == entries.len() => {
                (entries.len(), entries.iter().all(|entry| is_default(&entry.value, element)))
            }
            _ => return None,
        };
        if is_blank {
            return Some(Collection {
                head: self.new_array(ty, &Text::number(length).text),
                items: Vec::new(),
                tail: "",
            });
        }
        let items: Option<Vec<_>> = match (content, &element.shape) {
            (Value::Packed { bytes, .. }, &Shape::Scalar(kind)) => (bytes
                .chunks_exact(kind.size()))
            .map(|bytes| {
                let scalar = Scalar::from_bytes(kind, bytes);
                let number = if kind.is_signed() { scalar.signed() } else { scalar.bits() as i128 };
                self.spend(4 * kind.size()).then_some(())?;
                if kind.is_integer() && kind.size() < 4 {
                    Some(Text::number(number).text)
                } else {
                    Some(self.scalar(scalar)?.text)
                }
            })
            .collect(),
            _ => content
                .fields()
                .iter()
                .map(|it| Some(self.value(&it.value, element, depth + 1)?.text))
                .collect(),
        };
        Some(Collection { items: items?, head: cs!("new {}", self.type_name(ty)), tail: "" })
    }

    /// `new int[3][]` for the type `int[][]`.
    pub fn new_array(&mut self, ty: &Type, length: &Tokens) -> Tokens {
        let levels: Vec<_> = successors(ty.element(), |it| it.element()).collect();
        let mut text = cs!("new {}[{}]", self.type_name(levels.last().map_or(ty, |it| it)), length);
        text.push(TokenKind::Plain, &"[]".repeat(levels.len().saturating_sub(1)));
        text
    }
}
