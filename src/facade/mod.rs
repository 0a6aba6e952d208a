//! The public entry points that combine the other modules.

pub mod check;
pub mod decompile;
pub mod disassemble;
pub mod file;
pub mod ir;
pub mod listing;
mod literals;
pub mod scenario;
pub mod size;
pub mod verify;
