//! Turns what a scene stores into the values that programs run on.

use super::part::Part;
use crate::assemble::read_value;
use crate::catalog::{self, Shape};
use crate::inspect::{Datum, Link, Piece};
use crate::vm::inside::{Content, Loader, assemble};
use crate::vm::{Array, Enum, Object, Type, Value};

/// The properties whose fields have other names than their own.
const FIELD_NAMES: [(&str, &str); 9] = [
    ("tag", "TagString"),
    ("InteractionText", "interactText"),
    ("clip", "audioClip"),
    ("color", "fontColor"),
    ("sharedMesh", "Mesh"),
    ("sharedMaterials", "Materials"),
    ("runtimeAnimatorController", "Controller"),
    ("fieldOfView", "field of view"),
    ("url", "Text"),
];

/// The field behind a property: `m_IsOn` for `isOn`. A Text keeps some in a field of their own.
pub fn stored<'p>(piece: &'p Piece, property: &str) -> Option<&'p Datum> {
    let among = |fields: &'p [(String, Datum)], name: &str| {
        let is_it = |key: &str| key.strip_prefix("m_").unwrap_or(key).eq_ignore_ascii_case(name);
        fields.iter().find(|(key, _)| is_it(key)).map(|(_, value)| value)
    };
    let renamed = FIELD_NAMES.iter().find(|(name, _)| *name == property);
    let found = renamed.and_then(|(_, field)| among(&piece.fields, field));
    found.or_else(|| among(&piece.fields, property)).or_else(|| {
        match (property, among(&piece.fields, "Materials"), among(&piece.fields, "FontData")) {
            ("sharedMaterial", Some(Datum::List(materials)), _) => materials.first(),
            (_, _, Some(Datum::Record(font))) => among(font, property),
            _ => None,
        }
    })
}

/// The first `N` of x, y, z and w, if all are there.
pub fn floats<const N: usize>(datum: &Datum) -> Option<[f32; N]> {
    let mut floats = [0.0; N];
    for (float, name) in floats.iter_mut().zip(["x", "y", "z", "w"]) {
        *float = digits(datum.field(name)?)?.parse().ok()?;
    }
    Some(floats)
}

fn digits(datum: &Datum) -> Option<&str> {
    if let Datum::Number(text) | Datum::Text(text) = datum { Some(text) } else { None }
}

/// Reads the values of one part.
pub struct Reader<'r> {
    pub part: &'r Part<'r>,
    /// Gives the object that a link leads to, or null.
    pub object: &'r dyn Fn(&Link, &Type) -> Value,
}

impl Reader<'_> {
    /// `None` where the scene doesn't tell, or holds something else than a `ty`.
    pub fn value(&self, datum: &Datum, ty: &Type) -> Option<Value> {
        let name = ty.udon_name();
        Some(match (datum, ty.shape()) {
            (Datum::Typed(own, value), _) => {
                let own = catalog::Type::from_dotnet(own).map(Type::of);
                self.value(
                    value,
                    &own.filter(|it| ty.is_assignable_from(it) == Some(true)).unwrap_or(ty.clone()),
                )?
            }
            // An instance stores only those parts of a new element that aren't 0.
            (Datum::Unknown, _) if !self.part.is_whole() => return None,
            (Datum::Null | Datum::Unknown, _) => Loader::default_of(ty).ok()?,
            (Datum::Object(link), _) => {
                Some((self.object)(link, ty)).filter(|it| it.check(ty).is_ok()).unwrap_or_default()
            }
            (Datum::List(items), Shape::Array(_)) => {
                let element = ty.element()?;
                let items = items.iter().map(|item| self.value(item, &element));
                Array::new(ty.clone(), items.collect::<Option<_>>()?).ok()?.into()
            }
            // Unity writes an array of enums as its bytes.
            (Datum::Text(hex) | Datum::Number(hex), Shape::Array(_)) => {
                let bytes = const_hex::decode(hex).ok()?;
                let numbers = bytes.as_chunks().0.iter().map(|it| i32::from_le_bytes(*it));
                self.value(
                    &Datum::List(numbers.map(|it| Datum::Number(it.to_string())).collect()),
                    ty,
                )?
            }
            (&Datum::Bool(truth), _) => {
                Some(Value::from(truth)).filter(|it| it.check(ty).is_ok())?
            }
            (Datum::Number(text) | Datum::Text(text), _) => scalar(text, ty)?,
            (Datum::Record(_), _)
                if let Some(bits) = datum.field("m_Bits").or(datum.field("rgba")) =>
            {
                let bits = digits(bits)?.parse::<i64>().ok()? as u32;
                let fields = match name {
                    "UnityEngineLayerMask" => vec![bits.cast_signed().into()],
                    "UnityEngineColor32" => bits.to_le_bytes().map(Value::from).into(),
                    "UnityEngineColor" => {
                        bits.to_le_bytes().map(|it| (f32::from(it) / 255.0).into()).into()
                    }
                    _ => return None,
                };
                assemble(name, fields).ok()?
            }
            (Datum::Record(fields), Shape::Struct(Some(layout))) => {
                let known = |label: &&str| fields.iter().any(|(key, _)| key == label);
                layout.fields.iter().map(|field| field.label).find(known)?;
                let fields = layout.fields.iter().map(|field| {
                    let value = datum.field(field.label).unwrap_or(&Datum::Unknown);
                    self.value(value, &Type::of(field.ty.clone()))
                });
                match (name, fields.collect::<Option<Vec<_>>>()?) {
                    ("UnityEngineVector2" | "UnityEngineVector3", fields) => vector(&fields)?,
                    (_, fields) => assemble(name, fields).ok()?,
                }
            }
            // A curve or a gradient is there, but only the engine can work with it.
            (Datum::Record(_), Shape::Class(_)) if !name.starts_with("VRCSDK3Data") => {
                Object::allocate(ty.clone(), Content::Opaque).ok()?.into()
            }
            _ => return None,
        })
    }
}

fn vector(fields: &[Value]) -> Option<Value> {
    match *fields {
        [Value::Single(x), Value::Single(y)] => Some(Value::Vector2([x, y])),
        [Value::Single(x), Value::Single(y), Value::Single(z)] => Some(Value::Vector3([x, y, z])),
        _ => None,
    }
}

fn scalar(text: &str, ty: &Type) -> Option<Value> {
    Some(match (ty.udon_name(), ty.shape()) {
        ("SystemString", _) => text.into(),
        ("SystemBoolean", _) => (text.parse::<u8>().ok()? != 0).into(),
        ("SystemSingle", _) => text.parse::<f32>().ok()?.into(),
        ("SystemDouble", _) => text.parse::<f64>().ok()?.into(),
        ("SystemChar", _) => Value::Char(text.encode_utf16().next()?),
        ("SystemType", _) => Type::named(text)?.into(),
        (name @ "VRCSDKBaseVRCUrl", _) => assemble(name, vec![text.into()]).ok()?,
        (name @ "UnityEngineLayerMask", _) => {
            assemble(name, vec![text.parse::<i32>().ok()?.into()]).ok()?
        }
        (_, Shape::Enum) => Enum::new(ty.clone(), text.parse().ok()?).into(),
        (_, Shape::Scalar(_)) => {
            let (value, nodes) = read_value(text, ty.facts(), None).ok()?;
            Loader::default().value(&value, &nodes, ty).ok()?
        }
        ("SystemObject", _) => text.into(),
        _ if text.is_empty() => Value::Null,
        _ => return None,
    })
}
