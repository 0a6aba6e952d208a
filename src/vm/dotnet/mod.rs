//! .NET's rules, in the invariant culture, as Mono has them. Nothing here knows about externs.

pub mod collation;
pub mod compare;
pub mod convert;
mod custom_format;
mod digits;
pub mod display;
pub mod number_format;
pub mod number_parse;
pub mod ranges;
pub mod time;
pub mod unicode;
