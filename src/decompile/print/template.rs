//! Puts tokens together by a pattern, as `format!` does with strings.

use super::text::Text;
use crate::base::tokens::{TokenKind, Tokens};
use crate::catalog::TYPE_KEYWORDS;
use crate::decompile::names::identifiers::is_keyword;

/// The tokens of a pattern, with an argument in the place of each `{}`.
macro_rules! cs {
    ($pattern:expr $(, $argument:expr)* $(,)?) => {
        super::template::fill($pattern, &[$(super::template::Piece::tokens(&$argument)),*])
    };
}

pub(super) use cs;

pub trait Piece {
    fn tokens(&self) -> &Tokens;
}

impl Piece for Tokens {
    fn tokens(&self) -> &Tokens {
        self
    }
}

impl Piece for Text {
    fn tokens(&self) -> &Tokens {
        &self.text
    }
}

impl<T: Piece> Piece for &T {
    fn tokens(&self) -> &Tokens {
        T::tokens(self)
    }
}

/// A pattern has only punctuation, C#'s keywords, and members that the printer itself knows.
pub fn fill(mut pattern: &'static str, arguments: &[&Tokens]) -> Tokens {
    let length = arguments.iter().map(|argument| argument.len()).sum::<usize>();
    let (mut tokens, mut arguments) = (Tokens::with_room(pattern.len() + length), arguments.iter());
    while !pattern.is_empty() {
        let letters = pattern.bytes().take_while(u8::is_ascii_alphanumeric).count();
        let (piece, rest) =
            pattern.split_at(if pattern.starts_with("{}") { 2 } else { letters.max(1) });
        match piece {
            "{}" => arguments.next().into_iter().for_each(|argument| tokens.append(argument)),
            _ if letters == 0 => tokens.push(TokenKind::Plain, piece),
            _ => tokens.push(kind_of(piece, rest), piece),
        }
        pattern = rest;
    }
    tokens
}

fn kind_of(word: &str, rest: &str) -> TokenKind {
    match word {
        "get" | "set" | "nameof" | "global" => TokenKind::Keyword,
        _ if word == "void" || TYPE_KEYWORDS.iter().any(|it| it.0 == word) => TokenKind::Type,
        _ if is_keyword(word) => TokenKind::Keyword,
        _ if rest.starts_with('(') => TokenKind::Method,
        _ => TokenKind::Member,
    }
}

/// An identifier, with an `@` if it is a keyword too.
pub fn named(kind: TokenKind, name: &str) -> Tokens {
    if is_keyword(name) { fill("@{}", &[&kind.of(name)]) } else { kind.of(name) }
}

/// With commas.
pub fn list(items: &[Tokens]) -> Tokens {
    Tokens::joined(items, ", ")
}
