//! What an UdonSharp source asset says of a class, and its program doesn't.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Declarations {
    /// A member of `BehaviourSyncMode`, unless that is `Any`.
    pub sync_mode: Option<&'static str>,
    /// By their symbols.
    pub fields: BTreeMap<String, DeclaredField>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct DeclaredField {
    /// The .NET name of its type in C#, as opposed to its type in Udon.
    pub ty: String,
    pub attributes: Vec<Attribute>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    pub namespace: &'static str,
    /// Without `Attribute` at its end.
    pub name: &'static str,
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Argument {
    Text(String),
    Integer(i32),
    Real(f32),
    Truth(bool),
}

impl DeclaredField {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|it| it.name == attribute)
    }

    /// The full name of its type, or of the innermost elements, and how many arrays are around them.
    pub fn element(&self) -> (&str, usize) {
        let name = self.ty.split(',').next().unwrap_or_default();
        let element = name.trim_end_matches("[]");
        (element, (name.len() - element.len()) / 2)
    }
}
