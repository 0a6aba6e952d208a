//! Names the members, the parameters and the locals.

pub mod hints;
pub mod identifiers;
pub mod locals;
pub mod members;
