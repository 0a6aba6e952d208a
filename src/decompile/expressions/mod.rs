//! From one operation a statement to the expressions that the author wrote.

pub mod conditions;
mod draft;
mod idioms;
pub mod inline;
mod remote;
