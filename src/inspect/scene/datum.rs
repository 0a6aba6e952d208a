//! An Inspector value, in one form for Udon Graph and UdonSharp.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::syntax::spelling::spell_string;

/// An Inspector value.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum {
    /// No object.
    Null,
    /// It is stored in a prefab that is missing.
    Unknown,
    /// A Boolean.
    Bool(bool),
    /// A number or an enum's member, in its shortest exact digits.
    Number(String),
    /// A string or a URL.
    Text(String),
    /// An object of the scene, or an asset.
    Object(Link),
    /// An array.
    List(Vec<Datum>),
    /// A struct or a class, by its fields.
    Record(Vec<(String, Datum)>),
    /// A row of a UnityEvent, such as a button's On Click.
    Call(Box<Call>),
    /// A value with the name of its type, which only a [`Stage`](super::Stage) keeps.
    Typed(String, Box<Datum>),
}

/// What a control does.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// Whose method it calls.
    pub target: Datum,
    /// Such as `SendCustomEvent`.
    pub method: String,
    /// One that the control gives by itself is unknown.
    pub arguments: Vec<Datum>,
    /// Whether the row is switched off.
    pub is_off: bool,
}

/// A reference to a Unity object.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// Its path in the scene, with its class if it is a component. For an asset, the file's path.
    pub name: String,
    pub(crate) id: i64,
    /// The scene has no object with that id.
    pub(crate) is_missing: bool,
    /// The guid of the asset.
    pub(crate) asset: Option<u128>,
    /// The behaviour that it is, by its position in the hierarchy.
    pub(super) behaviour: Option<usize>,
    /// The position of that behaviour, or else its own.
    pub(crate) position: Option<usize>,
}

impl Datum {
    /// Itself and all that it holds, in order.
    pub(super) fn parts(&self) -> Vec<&Self> {
        let inside: Vec<_> = match self {
            Self::List(elements) => elements.iter().flat_map(Self::parts).collect(),
            Self::Record(fields) => fields.iter().flat_map(|(_, it)| it.parts()).collect(),
            _ => Vec::new(),
        };
        [vec![self], inside].concat()
    }

    /// The field of a record.
    pub(crate) fn field(&self, name: &str) -> Option<&Self> {
        let Self::Record(fields) = self else { return None };
        fields.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// The object that it refers to, by its position.
    pub(crate) fn position(&self) -> Option<usize> {
        if let Self::Object(link) = self { link.position } else { None }
    }

    /// A `VRCUrl` is its address.
    pub(super) fn record(mut fields: Vec<(String, Self)>) -> Self {
        match &fields[..] {
            [(name, Self::Text(_))] if name == "url" => fields.remove(0).1,
            _ => Self::Record(fields),
        }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Unknown => f.write_str("?"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(digits) => f.write_str(digits),
            Self::Text(text) => {
                f.write_str(&spell_string(&text.encode_utf16().collect::<Vec<_>>()))
            }
            Self::Typed(_, value) => value.fmt(f),
            Self::Object(link) => f.write_str(&link.name),
            Self::List(elements) => {
                let elements: Vec<_> = elements.iter().map(Self::to_string).collect();
                write!(f, "[{}]", elements.join(", "))
            }
            Self::Record(fields) => {
                let fields: Vec<_> =
                    fields.iter().map(|(name, it)| format!("{name}: {it}")).collect();
                write!(f, "({})", fields.join(", "))
            }
            Self::Call(call) => {
                let arguments: Vec<_> = call.arguments.iter().map(Self::to_string).collect();
                let state = if call.is_off { " (off)" } else { "" };
                write!(f, "{}.{}({}){state}", call.target, call.method, arguments.join(", "))
            }
        }
    }
}

impl Serialize for Datum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Unknown => serializer.collect_map([("unknown", true)]),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(digits) => match digits.parse::<serde_json::Number>() {
                Ok(number) => number.serialize(serializer),
                Err(_) => serializer.serialize_str(digits),
            },
            Self::Text(text) => serializer.serialize_str(text),
            Self::Object(link) => serializer.collect_map([("object", &link.name)]),
            Self::Typed(_, value) => value.serialize(serializer),
            Self::Call(_) => serializer.collect_str(self),
            Self::List(elements) => serializer.collect_seq(elements),
            Self::Record(fields) => serializer.collect_map(fields.iter().map(|it| (&it.0, &it.1))),
        }
    }
}
