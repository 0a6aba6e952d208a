//! Says what each token of a printed line is, for a review.

use super::lexer::{self, Token};
use crate::base::tokens::{TokenKind, Tokens};
use crate::program::Opcode;

/// A prime after a name, which is how a diff tells two namesakes apart, is part of that name.
pub fn classified(line: &str) -> Tokens {
    let (mut tokens, mut lexer) = (Tokens::with_room(line.len()), lexer::Tokens::new(line));
    let mut expected = TokenKind::Field;
    while let Some((start, token, mut end)) = lexer.next() {
        tokens.push(TokenKind::Plain, &line[tokens.len()..start]);
        let kind = match token {
            Token::Name(_) => {
                if line[end..].starts_with('\'') {
                    end += 1;
                    lexer = lexer::Tokens::from_offset(line, end);
                }
                if &line[end..] == ":" { TokenKind::Function } else { expected }
            }
            // What follows the sign may be a slot's name.
            Token::Comment => {
                let sign = if line[start..].starts_with("# ") { 2 } else { 1 };
                tokens.push(TokenKind::Comment, &line[start..start + sign]);
                TokenKind::Comment
            }
            Token::Percent => TokenKind::Type,
            Token::Number(_) => TokenKind::Number,
            Token::String(_) | Token::Char(_) => TokenKind::String,
            Token::BareOpcode(_) | Token::OpcodeWithOperand(_) | Token::Directive(_) => {
                TokenKind::Keyword
            }
            Token::True | Token::False | Token::Null | Token::This => TokenKind::Keyword,
            Token::Test(_) | Token::Flow(_) | Token::New => TokenKind::Keyword,
            _ => TokenKind::Plain,
        };
        tokens.push(kind, &line[tokens.len()..end]);
        expected = match token {
            Token::Percent => TokenKind::Type,
            Token::OpcodeWithOperand(Opcode::Jump | Opcode::JumpIfFalse) => TokenKind::Function,
            Token::Comma => expected,
            _ => TokenKind::Field,
        };
    }
    tokens.push(TokenKind::Plain, &line[tokens.len()..]);
    tokens
}

#[test]
fn primes_are_no_quotes_and_the_text_stays_whole() {
    use TokenKind::{Comment, Field, Function, Keyword, String, Type};
    let solid = |line| {
        let tokens = classified(line);
        assert_eq!(&*tokens, line);
        let solid = tokens.iter().filter(|(kind, _)| *kind != TokenKind::Plain);
        solid.map(|(kind, text)| (kind, text.to_owned())).collect::<Vec<_>>()
    };
    let owned =
        |all: &[(TokenKind, &str)]| Vec::from_iter(all.iter().map(|it| (it.0, it.1.to_owned())));
    assert_eq!(
        solid("t: %T, { @a', @b', 'c' }  # d'"),
        owned(&[
            (Field, "t"),
            (Type, "%"),
            (Type, "T"),
            (Field, "@a'"),
            (Field, "@b'"),
            (String, "'c'"),
            (Comment, "# "),
            (Comment, "d'")
        ])
    );
    assert_eq!(solid("  JUMP, @f'"), owned(&[(Keyword, "JUMP"), (Function, "@f'")]));
}
