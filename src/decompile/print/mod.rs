//! Writes the class as tokens that know their kinds.

mod caveats;
mod coercion;
mod constants;
mod declarations;
mod expressions;
mod extensions;
mod externs;
mod fields;
mod finished;
mod literals;
mod methods;
mod operands;
mod operators;
mod printer;
mod source;
mod statements;
mod template;
mod text;
mod type_names;
mod values;

pub(crate) use finished::Finished;
pub use source::{Decompiled, Gap};
pub(crate) use source::{Line, Member};
