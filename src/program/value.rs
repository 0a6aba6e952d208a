//! Heap values. They mirror Odin's entries, so a value of any type is kept whole.

use std::sync::Arc;

use crate::base::scalar::Scalar;

/// An assembly-qualified .NET type name, such as `System.Int32, mscorlib`.
pub type TypeName = Arc<str>;

pub const STRING: &str = "System.String, mscorlib";
pub const OBJECT: &str = "System.Object, mscorlib";
pub const UINT32: &str = "System.UInt32, mscorlib";

/// The type of every object that stands for a `System.Type`.
pub const RUNTIME_TYPE: &str = "System.RuntimeType, mscorlib";

/// The type of the value `this`, which the VM resolves when the program loads.
pub const THIS_REFERENCE: &str =
    "VRC.Udon.Common.UdonGameObjectComponentHeapReference, VRC.Udon.Common";

/// The position of an object in [`super::Program::objects`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectId(pub u32);

impl ObjectId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Null,
    /// A primitive. Enums are `U64`.
    Scalar(Scalar),
    /// UTF-16 code units, which may hold unpaired surrogates.
    String(Box<[u16]>),
    /// A `System.Type`.
    Type(TypeName),
    /// An object with identity: several values may name the same one.
    Object(ObjectId),
    Struct(Box<Node>),
    /// The elements inside an array object. `length` is below the entry count in `ISerializable`s.
    Array {
        length: u32,
        entries: Box<[Field]>,
    },
    /// The elements inside an array object of primitives, `size` bytes each.
    Packed {
        size: u32,
        bytes: Box<[u8]>,
    },
    /// A Unity object, by its position in [`super::Program::unity_objects`].
    UnityObject(i32),
    ExternalGuid(Scalar),
    ExternalName(Box<[u16]>),
}

impl Value {
    pub fn string(text: &str) -> Self {
        Self::String(text.encode_utf16().collect())
    }

    pub fn as_u32(&self) -> Option<u32> {
        match self {
            Self::Scalar(scalar) => scalar.as_u32(),
            _ => None,
        }
    }

    /// The entries directly inside a struct or an array.
    pub fn fields(&self) -> &[Field] {
        match self {
            Self::Struct(node) => &node.fields,
            Self::Array { entries, .. } => entries,
            _ => &[],
        }
    }
}

/// The text of a string, unless it has an unpaired surrogate. Most are ASCII, which is told and
/// narrowed many units at a time.
pub fn text_of(units: &[u16]) -> Option<String> {
    match units.iter().fold(0, |all, unit| all | unit) {
        0..0x80 => String::from_utf8(units.iter().map(|&unit| unit as u8).collect()).ok(),
        _ => String::from_utf16(units).ok(),
    }
}

/// One entry of an object, a struct or an array.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: Option<Arc<str>>,
    pub value: Value,
}

impl From<Value> for Field {
    fn from(value: Value) -> Self {
        Self { name: None, value }
    }
}

/// The content of an object or a struct.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub ty: Option<TypeName>,
    pub fields: Vec<Field>,
}

impl Node {
    /// A node around one unnamed entry, as arrays, boxes and `this` are.
    pub fn around(ty: TypeName, value: Value) -> Self {
        Self { ty: Some(ty), fields: vec![value.into()] }
    }

    /// The inverse of [`Node::around`].
    pub fn sole_entry(&self) -> Option<&Value> {
        match self.fields.as_slice() {
            [Field { name: None, value }] => Some(value),
            _ => None,
        }
    }
}

/// One heap slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub ty: TypeName,
    pub value: Value,
}
