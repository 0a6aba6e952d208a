//! The classes of one project, as each sees the others.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};

use super::Program;

#[derive(Debug, Default)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Peers {
    /// By their full names.
    pub classes: BTreeMap<String, Peer>,
    /// The class that each type id names.
    pub ids: HashMap<i64, String>,
    /// By their full names in .NET.
    pub enums: BTreeMap<String, Enumeration>,
    /// The classes that have a variable or an event of each name. `None` stands for any graph.
    pub owners: HashMap<String, BTreeSet<Option<String>>>,
    /// The strings of all programs, among which are the names that they reach each other by.
    pub spelt: HashSet<String>,
    /// The parameters that calls of each numbered event set.
    pub calls: HashMap<String, BTreeSet<Vec<String>>>,
    /// How many classes, enums and graphs have each name, without their namespaces.
    pub short_names: HashMap<String, usize>,
}

#[derive(Debug, Default)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Peer {
    /// A base class may have none.
    pub program: Option<Program>,
    /// Its base classes, the nearest first. None of them has a program.
    pub bases: Vec<String>,
    /// An heir's program holds all of its base's members over again, so it can't derive from a class
    /// that has them too. Both derive from this abstract one.
    pub stand_in: Option<String>,
    /// Whether this is such a base, or one whose name is unknown. Its type id is then a new one.
    pub is_made_up: bool,
    /// The classes with a program that derive from it.
    pub heirs: Vec<String>,
    /// The decompiler fills this when a class first needs it.
    pub interface: OnceLock<Interface>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Enumeration {
    /// The Udon type of its values.
    pub udon: String,
    /// As far as a script tells them.
    pub members: Vec<(String, i64)>,
}

/// The members that other classes can reach. Types have their .NET names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interface {
    /// By their symbols.
    pub fields: BTreeMap<String, PeerField>,
    /// In the order of their code.
    pub methods: Vec<PeerMethod>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PeerField {
    pub name: String,
    pub ty: String,
    pub has_callback: bool,
    /// All else that its declaration says, to tell whether two classes can share one.
    pub details: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PeerMethod {
    pub event: String,
    /// For an accessor, that of its property.
    pub name: String,
    pub is_accessor: bool,
    pub is_overloaded: bool,
    /// Whether a base class could declare it.
    pub may_override: bool,
    pub parameters: Vec<PeerParameter>,
    pub result: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PeerParameter {
    pub symbol: String,
    pub ty: String,
    pub is_by_value: bool,
}
