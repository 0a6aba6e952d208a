//! What a running program works on: values, their types, the heap, and the ways a step can fail.

mod array;
mod cause;
mod heap;
mod literal;
mod load;
pub mod meter;
mod object;
mod text;
mod types;
mod value;

pub use array::Array;
pub use cause::{Cause, Fallible};
pub use heap::Heap;
pub use load::Loader;
pub use object::{Content, Encoding, Object};
pub use text::{Text, Units};
pub use types::{BEHAVIOUR, EVENT_RECEIVER, Kind, Type};
pub use value::{Decimal, Enum, ExternId, Value};
