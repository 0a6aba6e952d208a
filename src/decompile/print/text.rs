//! A piece of C#, and the spelling of strings.

use std::fmt::Write;

use super::template::cs;
use crate::base::printable::is_unprintable;
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::tree::Precedence;

pub struct Text {
    pub text: Tokens,
    pub precedence: Precedence,
}

impl Text {
    pub fn new(precedence: Precedence, text: Tokens) -> Self {
        Self { text, precedence }
    }

    pub fn primary(text: Tokens) -> Self {
        Self::new(Precedence::Primary, text)
    }

    /// A number, which holds together less if it has a sign.
    pub fn number(number: impl ToString) -> Self {
        let text = TokenKind::Number.of(number.to_string());
        Self::new(if text.starts_with('-') { Precedence::Unary } else { Precedence::Primary }, text)
    }

    /// In brackets, unless it holds together as tightly as this.
    pub fn at_least(self, precedence: Precedence) -> Tokens {
        if self.precedence < precedence { cs!("({})", self) } else { self.text }
    }

    /// As the operand of a prefix. `- -x` and `(T)-x` would read as something else.
    pub fn after_prefix(self) -> Tokens {
        let has_sign = self.text.starts_with(['-', '+']);
        self.at_least(if has_sign { Precedence::Primary } else { Precedence::Unary })
    }

    pub fn cast(self, ty: &Tokens) -> Self {
        Self::new(Precedence::Unary, cs!("({}){}", ty, self.after_prefix()))
    }
}

pub fn quoted(units: &[u16], quote: char) -> Tokens {
    let mut text = String::from(quote);
    for character in char::decode_utf16(units.iter().copied()) {
        let _ = match character {
            Ok('\n') => text.write_str("\\n"),
            Ok('\r') => text.write_str("\\r"),
            Ok('\t') => text.write_str("\\t"),
            Ok(it) if it == quote || it == '\\' => write!(text, "\\{it}"),
            Ok(it) if is_unprintable(it) || it > '\u{FFFC}' && it.len_utf16() == 1 => it
                .encode_utf16(&mut [0; 2])
                .iter()
                .try_for_each(|unit| write!(text, "\\u{unit:04X}")),
            Ok(it) => text.write_char(it),
            Err(error) => write!(text, "\\u{:04X}", error.unpaired_surrogate()),
        };
    }
    text.push(quote);
    TokenKind::String.of(text)
}

pub fn string(text: &str) -> Tokens {
    quoted(&Vec::from_iter(text.encode_utf16()), '"')
}

/// `$"a {x:F2}"` for the quoted format `"a {0:F2}"`, if that takes each argument once, in order.
pub fn interpolated(format: &str, arguments: &[Tokens]) -> Option<Tokens> {
    // C# 7 can't hold every expression between braces, and a quote there reads badly.
    if arguments.iter().any(|it| it.contains(['"', '\'', '\\', '{', '}']) || it.contains("::")) {
        return None;
    }
    let (mut tokens, mut text, mut rest, mut used) =
        (Tokens::default(), String::from("$"), format, 0);
    while let Some(at) = rest.find(['{', '}']) {
        let (plain, braced) = rest.split_at(at);
        text += plain;
        if let Some(doubled) = ["{{", "}}"].into_iter().find(|it| braced.starts_with(it)) {
            text += doubled;
            rest = &braced[2..];
            continue;
        }
        let (hole, after) = braced.strip_prefix('{')?.split_once('}')?;
        let options = hole.strip_prefix(&used.to_string())?;
        let (width, style) = options.split_at(options.find(':').unwrap_or(options.len()));
        let is_width = width.is_empty()
            || width
                .strip_prefix(',')
                .is_some_and(|it| it.parse::<i16>().is_ok() && !it.starts_with('+'));
        let is_style = style.len() != 1
            && !style.ends_with(' ')
            && !style.contains(['{', '\\'])
            && (style.is_empty() || !after.starts_with('}'));
        (is_width && is_style).then_some(())?;
        tokens.push(TokenKind::String, &(text + "{"));
        tokens.append(arguments.get(used)?);
        text = format!("{options}}}");
        (rest, used) = (after, used + 1);
    }
    tokens.push(TokenKind::String, &(text + rest));
    (used == arguments.len()).then_some(tokens)
}

#[cfg(test)]
mod tests {
    use super::{TokenKind, interpolated, quoted};

    #[test]
    fn a_string_stays_on_its_line_and_inside_its_quotes() {
        let units: Vec<_> = "a\"\\\n\u{2028}\u{202E}é".encode_utf16().chain([0xD800]).collect();
        assert_eq!(&*quoted(&units, '"'), r#""a\"\\\n\u2028\u202Eé\uD800""#);
    }

    #[test]
    fn only_a_format_that_takes_its_arguments_in_order_is_interpolated() {
        let with = |format| interpolated(format, &["x", "y"].map(|it| TokenKind::Local.of(it)));
        assert_eq!(&*with(r#""{{{0,-3}: {1:F2}""#).unwrap(), r#"$"{{{x,-3}: {y:F2}""#);
        for format in ["{1}{0}", "{0}{0}{1}", "{0}", "{0}{1", "{0}}{1}", "{0}{10}", "{0}{1:F}}}"] {
            assert_eq!(with(format), None, "{format}");
        }
    }
}
