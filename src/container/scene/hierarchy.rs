//! The objects of a scene, and where each stands.

use std::fmt;
use std::rc::Rc;

use super::node::Node;

/// A path is cut off above this many objects, which also ends a loop of parents.
const DEEPEST: usize = 512;

/// The line that starts an object in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Heading {
    pub line: usize,
    pub class: u32,
    pub id: i64,
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--- !u!{} &{}", self.class, self.id)
    }
}

#[derive(Clone, Debug)]
pub struct Object {
    /// Stays the same when the scene is edited.
    pub id: i64,
    /// Its own heading, or that of the prefab instance that it came with.
    pub heading: Heading,
    /// Empty if it isn't known.
    pub class: Rc<str>,
    /// Only a GameObject has one.
    pub name: Option<Rc<str>>,
    /// A component's GameObject, or the Transform above a GameObject.
    pub parent: Option<usize>,
    /// As many as the [`Detail`](super::Detail) says.
    pub fields: Node,
    /// It is in a prefab that can't be read, so only its overrides are known.
    pub is_partial: bool,
    pub is_removed: bool,
    /// Only a GameObject can be inactive.
    pub is_active: bool,
}

#[derive(Default)]
pub struct Hierarchy {
    pub objects: Vec<Object>,
    /// The guids of the prefabs that have instances but weren't found.
    pub missing_prefabs: Vec<u128>,
    /// The guid of each instance's prefab, by the instance's id.
    pub prefabs: foldhash::HashMap<i64, u128>,
    /// The objects from here on are those of the prefabs that fields refer to.
    pub first_asset: usize,
}

impl Hierarchy {
    /// The positions of an object and of those above it.
    fn ancestors(&self, position: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(position), |&at| self.objects[at].parent).take(DEEPEST)
    }

    /// The inactive GameObjects that an object is, or is under.
    pub fn inactive_above(&self, position: usize) -> impl Iterator<Item = usize> {
        self.ancestors(position).filter(|&at| !self.objects[at].is_active)
    }

    /// The path of a GameObject, or of the one that a component is on.
    pub fn path(&self, position: usize) -> String {
        let mut names: Vec<_> =
            self.ancestors(position).filter_map(|at| self.objects[at].name.as_deref()).collect();
        names.reverse();
        names.join("/")
    }

    /// Whether an instance has removed it, or something above it.
    pub fn is_removed(&self, position: usize) -> bool {
        self.ancestors(position).any(|at| self.objects[at].is_removed)
    }
}
