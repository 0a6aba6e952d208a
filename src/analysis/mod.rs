//! What the bytecode doesn't say outright: which constants are code addresses, and where
//! functions start.

mod addresses;
mod code;
mod functions;
mod stack;
mod writes;

pub use addresses::Addresses;
pub use code::Code;
pub use functions::{Role, roles};
pub use stack::takes_instance;
