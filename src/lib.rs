//! An assembler, disassembler, diff and virtual machine for Udon, the VM that runs VRChat worlds.
//!
//! The library works on bytes and text. It never touches files or the terminal. [`ir`] reads and
//! builds programs as data, [`vm`] runs one, and [`world`] runs several, with players and a clock.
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
mod base;
mod catalog;
mod compilers;
mod container;
mod decompile;
mod diff;
mod disassemble;
mod facade;
pub mod ide;
pub mod inspect;
mod lint;
mod program;
pub mod project;
#[cfg(test)]
mod properties;
pub mod report;
mod syntax;
pub mod vm;
pub mod world;

pub use assemble::assemble;
pub use base::diagnostic::{Finding, Location, Report, Severity};
pub use base::limits::Limit;
pub use base::printable::{printable, shown};
pub use catalog::{Api, ApiError, Direction, Extern, Parameter};
pub use container::asset::program_source_asset;
pub use container::{Damage, Error, FileKind, Format};
pub use decompile::{Decompiled, Gap};
pub use diff::{
    Change, ChangeKind, Diff, Hunk, Line, LineKind, Subject, diff, diff_csharp, review_csharp,
    review_text,
};
pub use facade::check::{Checked, Checker, Compiled};
pub use facade::decompile::decompile;
pub use facade::disassemble::{Disassembler, disassemble};
pub use facade::file::{asset_name, format, load, save};
pub use facade::ir;
pub use facade::listing::{LineMap, Listing};
pub use facade::scenario::{LoadError, LoadedScenario};
pub use facade::size::check_listing_size;
pub use facade::verify::{Mismatch, Verdict, verify};
pub use program::Program;
pub use project::input::{Input, Note};
