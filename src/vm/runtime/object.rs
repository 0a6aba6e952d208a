//! Instances of the classes and structs that have no variant of their own in `Value`.

use std::any::Any;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use super::meter::Charge;
use super::{Fallible, Type, Units, Value};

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
    /// The stored fields of an engine type, which the VM carries and never changes.
    Fields(Vec<Value>),
    Guid(u128),
    Builder(RefCell<Units>),
    Encoding(Encoding),
    InvariantCulture,
    Host(Box<dyn Any>),
}

struct Instance {
    ty: Type,
    content: Content,
    _charge: Charge,
}

/// An instance of a class or a struct. Clones are the same instance.
#[derive(Clone)]
pub struct Object(Rc<Instance>);

impl Object {
    /// An object that carries `data`, for externs of your own to pass to each other.
    pub fn new(ty: Type, data: impl Any) -> Self {
        Self::unchecked(ty, Content::Host(Box::new(data)))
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
        Ok(Self(Rc::new(Instance { ty, content, _charge: Charge::new(size_of::<Instance>())? })))
    }

    pub(crate) fn unchecked(ty: Type, content: Content) -> Self {
        Self(Rc::new(Instance { ty, content, _charge: Charge::unchecked(size_of::<Instance>()) }))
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
