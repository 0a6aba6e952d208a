//! What a running program works on: values, their types, the heap, and the ways a step can fail.

mod array;
mod cause;
mod copy;
pub mod data;
mod heap;
mod literal;
mod load;
pub mod meter;
mod scalars;
mod signatures;
mod text;
mod types;
mod value;

pub use cause::{Cause, Fallible};
pub use copy::{Copier, KeptHeap};
pub use heap::Heap;
pub use load::Loader;
pub use signatures::ExternId;
pub use text::{Text, Units};
pub use types::{GAME_OBJECT, TRANSFORM, Type, UNITY_OBJECT};

pub use crate::catalog::{BEHAVIOUR, EVENT_RECEIVER};
pub use value::{Array, Content, Decimal, Encoding, Entries, Enum, Key, Object, Token, Value};
