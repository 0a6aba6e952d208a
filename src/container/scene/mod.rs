//! Scenes and prefabs: their objects, with each prefab instance expanded and its overrides applied.
//!
//! A file is read as a stream. Of each object only its place in the hierarchy is kept, and of a
//! script only the fields that bear on Udon, unless all are asked for.

mod documents;
mod error;
mod hierarchy;
mod instances;
mod node;
mod objects;
mod yaml;

pub use documents::first_object;
pub use error::{Allowance, SceneError};
pub use hierarchy::{Heading, Hierarchy, Object};
pub use instances::{Prefab, read};
pub use node::{Node, Patch, Reference};
pub use objects::{Detail, field};
