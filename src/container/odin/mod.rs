//! OdinSerializer's binary format, entry by entry. Knows nothing of Udon.

mod ids;
mod read;
pub mod tag;
mod write;

pub use ids::IdTable;
pub use read::{Entry, OdinError, Problem, Reader, Text, Token};
pub use write::Writer;
