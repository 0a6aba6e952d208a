//! An assembler, disassembler, diff and virtual machine for Udon, the VM that runs VRChat worlds.
//!
//! The library works on bytes and text. It never touches files or the terminal.
//!
//! ```
//! use udonasm::Format;
//!
//! let source = r#"
//!     .data_start
//!         message: %SystemString, "Hello"
//!     .data_end
//!     .code_start
//!         .export _start
//!         _start:
//!             PUSH, message
//!             EXTERN, "UnityEngineDebug.__Log__SystemObject__SystemVoid"
//!             JUMP, 0xFFFFFFFC
//!     .code_end
//! "#;
//! let asset = udonasm::save(&udonasm::assemble(source)?, Format::Asset)?;
//! let text = udonasm::disassemble(&udonasm::load(&asset)?)?;
//! assert_eq!(udonasm::save(&udonasm::assemble(&text)?, Format::Asset)?, asset);
//! # Ok::<(), udonasm::Error>(())
//! ```

mod analysis;
mod assemble;
mod asset;
mod catalog;
mod check;
mod codec;
mod diagnostic;
mod diff;
mod disassemble;
mod error;
mod file;
mod limits;
mod lint;
mod listing;
mod odin;
mod printable;
mod program;
#[cfg(test)]
mod properties;
mod scalar;
mod source_map;
mod syntax;
mod verify;
pub mod vm;

pub use assemble::assemble;
pub use asset::program_source_asset;
pub use catalog::{Api, ApiError, Direction, Extern, Parameter};
pub use check::{Checked, Checker};
pub use diagnostic::Report;
pub use diff::{Change, ChangeKind, Diff, Hunk, Line, LineKind, diff, review_text};
pub use disassemble::{Disassembler, disassemble};
pub use error::{Damage, Error};
pub use file::{Format, Input, Note, asset_name, format, load, save};
pub use limits::Limit;
pub use listing::Listing;
pub use printable::printable;
pub use program::Program;
pub use verify::{Mismatch, Verdict, verify};
