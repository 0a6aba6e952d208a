//! Puts a class among the others of its project, and keeps the names by which they reach it.
//!
//! Udon knows every behaviour as an `UdonBehaviour`, and a cast between classes does nothing there.
//! So a type only changes how the code reads, and a member is written as one only where UdonSharp
//! would make the very same strings of it.
//!
//! The types of a class's fields and public methods follow from the other classes' programs and
//! source assets alone. Its code is then typed against their [interfaces](interface), so no class
//! waits for another that waits for it.

pub mod access;
pub mod finders;
pub mod inference;
pub mod interface;
pub mod numbering;
