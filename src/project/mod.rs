//! A Unity project, or any other set of files that belong together.
//!
//! A [`Project`] stands on [`Files`]: a folder, a revision, an archive, or [`Memory`]. It reads only
//! what a question needs, so one file still costs one file's work.
//!
//! ```
//! use udonasm::project::{Memory, Project};
//!
//! let files = Memory::from_iter([
//!     ("door.uasm", ".code_start  .include \"body.uasm\"  .code_end"),
//!     ("body.uasm", "_start: NOP"),
//! ]);
//! let project = Project::new("World", files);
//! let program = project.input("door.uasm".as_ref())?.into_program(None)?;
//! assert_eq!(program.instructions().count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod classes;
mod directives;
mod enums;
mod family;
pub(crate) mod files;
mod guids;
pub(crate) mod input;
mod memory;
pub(crate) mod names;
mod origin;
mod outline;
mod parts;
mod peers;
pub(crate) mod samples;
pub(crate) mod script;
mod set;
mod source;
mod stored;
mod unpacked;

pub use self::files::{FileError, Files};
pub use self::guids::guid_in_meta;
pub use self::memory::Memory;
pub use self::names::{
    PROGRAM_FOLDER, Role, is_ignored, is_in_program_folder, joined, may_be_program,
};
pub use self::parts::Parts;
pub use self::set::Project;
pub use self::stored::{Stored, is_log};
pub use self::unpacked::Unpacked;
