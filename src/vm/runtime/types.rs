//! `System.Type`: a type of the catalog as a value that a program can hold.

use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;

use foldhash::HashMap;

use super::cause::Fallible;
use crate::base::limits::Limit;
use crate::catalog::{self, Kind, Shape};

pub const GAME_OBJECT: &str = "UnityEngineGameObject";
pub const TRANSFORM: &str = "UnityEngineTransform";
pub const UNITY_OBJECT: &str = "UnityEngineObject";

/// A `System.Type`. `Display` writes its Udon name.
#[derive(Clone)]
pub struct Type(Rc<catalog::Type>);

thread_local! {
    static KNOWN: RefCell<HashMap<String, Type>> = RefCell::default();
}

impl Type {
    /// The type that VRChat's assembler knows by this name, or an array of one.
    pub fn named(udon: &str) -> Option<Self> {
        catalog::Type::builtin(udon).map(Self::of)
    }

    /// A type that the VM's own code names.
    pub(crate) fn known(udon: &str) -> Self {
        KNOWN.with_borrow_mut(|types| {
            types.get(udon).cloned().unwrap_or_else(|| {
                let class = || Self::of(catalog::Type::opaque(udon.into(), Kind::Class));
                let ty = Self::named(udon).unwrap_or_else(class);
                types.entry(udon.to_owned()).or_insert(ty).clone()
            })
        })
    }

    pub(crate) fn of(facts: catalog::Type) -> Self {
        Self(Rc::new(facts))
    }

    pub(crate) fn facts(&self) -> &catalog::Type {
        &self.0
    }

    pub(crate) fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The name that assembly text uses, such as `SystemInt32Array`.
    pub fn udon_name(&self) -> &str {
        &self.0.udon
    }

    /// The .NET name without its assembly, such as `System.Int32[]`.
    pub fn full_name(&self) -> &str {
        self.0.full_name()
    }

    pub(crate) fn element(&self) -> Option<Self> {
        self.0.element().cloned().map(Self)
    }

    /// The type of arrays of this type.
    pub(crate) fn array(&self) -> Fallible<Self> {
        let depth = std::iter::successors(Some(&self.0), |ty| ty.element()).count();
        Limit::ARRAY_TYPE_NESTING.check(depth)?;
        Ok(Self::of(self.facts().clone().array()))
    }

    pub(crate) fn is_assignable_from(&self, source: &Self) -> Option<bool> {
        self.0.is_assignable_from(&source.0)
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.0, &other.0) || self.0.name == other.0.name
    }
}

impl Eq for Type {}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.udon_name())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
