//! Bytes to and from a [`crate::Program`]: Odin, the envelopes around it, and telling them apart.

mod archive;
pub mod asset;
pub mod codec;
mod encoding;
mod error;
mod format;
pub mod odin;
mod open;
pub mod scene;
mod sniff;

pub use archive::{Archive, Keep};
pub use encoding::Encoding;
pub use error::{Damage, Error};
pub use format::Format;
pub use open::{Opened, open, refuse_conflict};
pub use sniff::{BYTE_ORDER_MARK, FileKind, HALTED, VM_ERROR};
