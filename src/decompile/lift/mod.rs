//! From stack code to methods of blocks, without what only served the machine.

pub mod constants;
pub mod entries;
pub mod methods;
mod outline;
pub mod plumbing;
pub mod recursion;
pub mod stack_arguments;
