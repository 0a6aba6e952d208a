//! What an editor asks about a text, answered in plain data. Nothing here knows a protocol.
//!
//! ```
//! use udonasm::ide::{Document, Position};
//! use udonasm::project::Memory;
//!
//! let text = ".data_start  count: %SystemInt32, 0  .data_end  .code_start  PUSH, count  .code_end";
//! let document = Document::new("door.uasm", text, None, &Memory::default());
//! let at = Position { file: 0, offset: text.rfind("count").unwrap() };
//! assert_eq!(document.definition(at).unwrap().bytes, 13..18);
//! assert_eq!(document.rename(at, "total").unwrap().len(), 2);
//! ```

mod complete;
mod document;
mod hover;
mod index;
mod members;
mod navigate;
mod problems;

pub use self::complete::{Completion, Completions};
pub use self::document::{Document, Edit, Kind, Place, Position};
pub use self::members::{Call, Form};
pub use self::navigate::{RenameError, Symbol};
pub use self::problems::{Fix, Problem};
pub use crate::catalog::{Match, search};
