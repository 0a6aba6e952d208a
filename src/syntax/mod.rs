//! Text to a spanned syntax tree and back, and the spelling of names, strings and numbers.

pub mod ast;
mod classify;
mod format;
mod lexer;
pub mod number;
mod parse;
mod print;
pub mod spelling;

pub use classify::classified;
pub use format::format;
pub use lexer::dotted_words;
pub use parse::{Tree, is_fragment, parse, parse_from, parse_literal};
pub use print::{Printer, literal_text, repeated, runs, statement_text};

lalrpop_util::lalrpop_mod!(
    // Generated code.
    #[allow(clippy::all)]
    grammar,
    "/uasm.rs"
);
