//! From one operation a statement to the expressions that the author wrote.

pub mod conditions;
pub mod copies;
mod draft;
mod idioms;
pub mod inline;
mod remote;
