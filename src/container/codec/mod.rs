//! A [`crate::Program`] to and from its Odin blob.

mod decode;
mod decode_value;
mod encode;
mod expect;
mod frame;
mod variables;

pub use decode::decode;
pub use encode::encode;
pub use variables::{VariableTable, decode_fields, decode_variables};
