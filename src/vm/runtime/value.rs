//! The values that heap slots hold while a program runs, and the arrays and objects that hold them.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::fmt;
use std::rc::Rc;

use indexmap::IndexMap;

use super::meter::{Booked, Charge};
use super::{Cause, ExternId, Fallible, Text, Type, Units};
use crate::base::scalar::ScalarKind;
use crate::catalog::Shape;

/// A value in a running program. Cloning copies a value type and shares an object, as COPY does.
///
/// `Display` writes it as a literal of the assembly language.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each of these variants is the .NET type of its name")]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Char(u16),
    SByte(i8),
    Byte(u8),
    Int16(i16),
    UInt16(u16),
    Int32(i32),
    UInt32(u32),
    Int64(i64),
    UInt64(u64),
    Single(f32),
    Double(f64),
    Vector2([f32; 2]),
    Vector3([f32; 3]),
    /// What an EXTERN leaves in its slot in place of the signature.
    Extern(ExternId),
    Decimal(Decimal),
    Enum(Enum),
    String(Text),
    Type(Type),
    Array(Array),
    /// An instance of any other class or struct.
    Object(Object),
}

/// A `System.Decimal`.
#[derive(Clone, Debug)]
pub struct Decimal(pub(crate) Rc<rust_decimal::Decimal>);

/// A value of an enum type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Enum(Rc<(Type, i64)>);

impl Enum {
    /// The member of `ty` with this number.
    pub fn new(ty: Type, number: i64) -> Self {
        Self(Rc::new((ty, number)))
    }

    /// The enum type.
    pub fn ty(&self) -> &Type {
        &self.0.0
    }

    /// The member's number.
    pub fn number(&self) -> i64 {
        self.0.1
    }
}

macro_rules! conversions {
    ($($rust:ty => $variant:ident,)*) => {$(
        impl From<$rust> for Value {
            #[inline]
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

conversions! {
    bool => Boolean, i8 => SByte, u8 => Byte, i16 => Int16, u16 => UInt16, i32 => Int32,
    u32 => UInt32, i64 => Int64, u64 => UInt64, f32 => Single, f64 => Double, &str => String,
    Text => String, Type => Type, Array => Array, Object => Object, Enum => Enum,
}

impl Value {
    /// The value's own type, which null doesn't have.
    pub fn type_of(&self) -> Option<Type> {
        Some(match self {
            Self::Null => return None,
            Self::Vector2(_) => Type::known("UnityEngineVector2"),
            Self::Vector3(_) => Type::known("UnityEngineVector3"),
            Self::Extern(_) => Type::known("CachedExtern"),
            Self::String(_) => Type::known("SystemString"),
            Self::Type(_) => Type::known("SystemType"),
            Self::Enum(member) => member.ty().clone(),
            Self::Array(array) => array.ty().clone(),
            Self::Object(object) => object.ty().clone(),
            scalar => Type::known(scalar.scalar_kind()?.udon_name()),
        })
    }

    pub(crate) fn decimal(value: rust_decimal::Decimal) -> Self {
        Self::Decimal(Decimal(Rc::new(value)))
    }

    pub(crate) fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Neither null, nor destroyed, nor a player who has left.
    pub(crate) fn is_valid(&self) -> bool {
        !self.is_null() && !matches!(self, Self::Object(object) if object.is_gone())
    }

    pub(crate) fn content(&self) -> Option<&Content> {
        if let Self::Object(object) = self { Some(object.content()) } else { None }
    }

    /// The fault for finding this where a value of the type `expected` is needed.
    #[cold]
    pub(crate) fn mismatch(&self, expected: &str) -> Cause {
        match self.type_of() {
            Some(found) => Cause::WrongType { expected: expected.into(), found: found.to_string() },
            None => Cause::Null(expected.into()),
        }
    }

    #[inline]
    pub(crate) fn scalar_kind(&self) -> Option<ScalarKind> {
        Some(match self {
            Self::Boolean(_) => ScalarKind::Bool,
            Self::Char(_) => ScalarKind::Char,
            Self::SByte(_) => ScalarKind::I8,
            Self::Byte(_) => ScalarKind::U8,
            Self::Int16(_) => ScalarKind::I16,
            Self::UInt16(_) => ScalarKind::U16,
            Self::Int32(_) => ScalarKind::I32,
            Self::UInt32(_) => ScalarKind::U32,
            Self::Int64(_) => ScalarKind::I64,
            Self::UInt64(_) => ScalarKind::U64,
            Self::Single(_) => ScalarKind::F32,
            Self::Double(_) => ScalarKind::F64,
            Self::Decimal(_) => ScalarKind::Decimal,
            _ => return None,
        })
    }

    /// Fails unless a variable of the type `ty` can hold this.
    pub(crate) fn check(&self, ty: &Type) -> Fallible<()> {
        let suits = match (ty.shape(), self.scalar_kind()) {
            (Shape::Scalar(kind), Some(found)) => *kind == found,
            _ if ty.facts().is_object() => true,
            (shape, _) => match self.type_of() {
                Some(found) => ty.is_assignable_from(&found).unwrap_or(true) || self.may_be(ty),
                None => !shape.is_value_type(),
            },
        };
        if suits { Ok(()) } else { Err(self.mismatch(ty.udon_name())) }
    }

    /// Of an asset, only the type of the variable that holds it is known.
    fn may_be(&self, ty: &Type) -> bool {
        matches!(self, Self::Object(object) if matches!(object.content(), Content::Opaque)
            && object.ty().facts().is_engine_class()
            && object.ty().is_assignable_from(ty) == Some(true))
    }
}

pub(super) struct Elements {
    pub ty: Type,
    pub element: Type,
    pub values: RefCell<Vec<Value>>,
    pub _charge: Charge,
}

/// An array. Clones share their elements.
#[derive(Clone)]
pub struct Array(pub(super) Rc<Elements>);

impl Array {
    /// The type of the array itself.
    pub fn ty(&self) -> &Type {
        &self.0.ty
    }
}

impl Drop for Elements {
    fn drop(&mut self) {
        dismantle(std::mem::take(self.values.get_mut()));
    }
}

/// A program can chain arrays and containers to any depth, so they are taken apart in a loop.
fn dismantle(mut current: Vec<Value>) {
    let mut waiting = Vec::new();
    loop {
        waiting.extend(current.into_iter().filter_map(|value| match value {
            Value::Array(Array(array)) => Some(Rc::into_inner(array)?.values.take()),
            Value::Object(Object(object)) => Some(Rc::into_inner(object)?.content.take_values()),
            _ => None,
        }));
        let Some(next) = waiting.pop() else { return };
        current = next;
    }
}

impl fmt::Debug for Array {
    /// Leaves out the elements, which may hold the array itself.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.ty(), self.0.values.borrow().len())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Ascii,
    Utf8,
    Utf16,
    Utf16BigEndian,
    Utf32,
}

pub enum Content {
    /// Nothing but an identity, such as an asset or `new object()`.
    Opaque,
    /// The running behaviour, its GameObject or its Transform.
    This,
    /// The fields of an engine type. A struct that changes is made anew.
    Fields(Vec<Value>),
    Guid(u128),
    Builder(RefCell<Units>),
    Encoding(Encoding),
    InvariantCulture,
    Token(Token),
    /// Each element, key and value is a `DataToken`.
    List(RefCell<Booked<Vec<Value>>>),
    Dictionary(Box<RefCell<Booked<Entries>>>),
    Host(Rc<dyn Any>),
}

impl Content {
    fn take_values(&mut self) -> Vec<Value> {
        match self {
            Self::Token(token) => vec![std::mem::take(&mut token.value)],
            Self::List(list) => std::mem::take(&mut list.get_mut().items),
            Self::Dictionary(entries) => {
                let Entries { rows, lists, .. } = std::mem::take(&mut entries.get_mut().items);
                let tokens = rows.into_iter().flat_map(|(Key(key), (_, value))| [key, value]);
                tokens.chain(lists.into_iter().flatten()).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// What a `DataToken` holds.
#[derive(Clone, Default)]
pub struct Token {
    /// The number of its `TokenType`.
    pub kind: u8,
    /// The number of its `DataError`. The value of an error is its message, or null.
    pub error: u8,
    pub value: Value,
}

/// A value that hashes and compares as .NET has it.
#[derive(Clone)]
pub struct Key(pub Value);

/// What a `DataDictionary` holds.
#[derive(Default)]
pub struct Entries {
    /// Each value has its place in the order. As in .NET, a new one takes the place that was freed last.
    pub rows: IndexMap<Key, (usize, Value)>,
    pub free_places: Vec<usize>,
    /// The lists of keys and of values. Each is handed out again until what it lists has changed.
    pub lists: [Option<Value>; 2],
}

struct Instance {
    ty: Type,
    content: Content,
    /// The object was destroyed, or the player has left.
    is_gone: Cell<bool>,
    /// `UnityEngine.Object.name`, where a world knows it.
    name: RefCell<Option<Text>>,
    _charge: Charge,
}

impl Drop for Instance {
    fn drop(&mut self) {
        dismantle(self.content.take_values());
    }
}

/// An instance of a class or a struct. Clones are the same instance.
#[derive(Clone)]
pub struct Object(Rc<Instance>);

impl Object {
    /// An object that carries `data`, for externs of your own to pass to each other.
    pub fn new(ty: Type, data: impl Any) -> Self {
        Self::unchecked(ty, Content::Host(Rc::new(data)))
    }

    /// What [`Object::new`] was given, if that is a `T`.
    pub fn data<T: Any>(&self) -> Option<&T> {
        match self.content() {
            Content::Host(data) => data.downcast_ref(),
            _ => None,
        }
    }

    /// The object's type.
    pub fn ty(&self) -> &Type {
        &self.0.ty
    }

    /// For an object that the program asks for, which must fit in the memory limit.
    pub(crate) fn allocate(ty: Type, content: Content) -> Fallible<Self> {
        Ok(Self::charged(ty, content, Charge::new(size_of::<Instance>())?))
    }

    pub(crate) fn unchecked(ty: Type, content: Content) -> Self {
        Self::charged(ty, content, Charge::unchecked(size_of::<Instance>()))
    }

    fn charged(ty: Type, content: Content, _charge: Charge) -> Self {
        Self(Rc::new(Instance { ty, content, is_gone: false.into(), name: None.into(), _charge }))
    }

    /// Marks an object as destroyed, or a player as having left.
    pub(crate) fn invalidate(&self) {
        self.0.is_gone.set(true);
    }

    pub(crate) fn name(&self) -> Option<Text> {
        self.0.name.borrow().clone()
    }

    pub(crate) fn set_name(&self, name: Text) {
        self.0.name.replace(Some(name));
    }

    pub(crate) fn is_gone(&self) -> bool {
        self.0.is_gone.get()
    }

    pub(crate) fn guid(bits: u128) -> Self {
        Self::unchecked(Type::known("SystemGuid"), Content::Guid(bits))
    }

    pub(crate) fn content(&self) -> &Content {
        &self.0.content
    }

    pub(crate) fn identity(&self) -> usize {
        Rc::as_ptr(&self.0).addr()
    }
}

impl fmt::Debug for Object {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an instance of {}", self.ty())
    }
}
