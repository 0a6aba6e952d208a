//! Names the members, the parameters and the locals.

mod evidence;
pub mod hints;
pub mod identifiers;
pub mod locals;
pub mod members;
mod private;
mod script;

pub use private::MADE_UP;
