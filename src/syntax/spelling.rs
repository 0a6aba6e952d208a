//! How names, strings and characters are written, in both directions.

use std::borrow::Cow;
use std::fmt::Write;

use unicode_general_category::{GeneralCategory as Category, get_general_category};

use crate::base::printable::is_unprintable;
use crate::program::{Opcode, text_of};

pub fn starts_name(character: char) -> bool {
    if character.is_ascii() {
        return character.is_ascii_alphabetic() || character == '_';
    }
    // The SDK tests UTF-16 units one by one, so it finds no letter beyond the first plane.
    character.len_utf16() == 1
        && matches!(
            get_general_category(character),
            Category::UppercaseLetter
                | Category::LowercaseLetter
                | Category::TitlecaseLetter
                | Category::ModifierLetter
                | Category::OtherLetter
        )
}

fn continues_ascii_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() | matches!(byte, b'_' | b'[' | b']' | b'<' | b'>')
}

#[inline]
pub fn continues_name(character: char) -> bool {
    if character.is_ascii() {
        return continues_ascii_name(character as u8);
    }
    starts_name(character)
        || (character.len_utf16() == 1
            && get_general_category(character) == Category::DecimalNumber)
}

/// Whether `text` can be written as a name without backticks, as the SDK needs.
pub fn is_plain_name(text: &str) -> bool {
    text.starts_with(starts_name)
        && (text.bytes().fold(true, |all, byte| all & continues_ascii_name(byte))
            || text.chars().all(continues_name))
        && !matches!(text, "true" | "false" | "this" | "null")
        && Opcode::from_mnemonic(text).is_none()
}

pub fn spell_name(text: &str) -> Cow<'_, str> {
    if is_plain_name(text) { text.into() } else { escaped("", '`', text.encode_utf16()).into() }
}

pub fn spell_local_name(text: &str) -> String {
    ["@", &spell_name(text)].concat()
}

/// A name's spelling with its backticks removed, and whether it is local.
pub fn read_name(spelling: &str) -> (Cow<'_, str>, bool) {
    let (name, local) = spelling.strip_prefix('@').map_or((spelling, false), |name| (name, true));
    match name.strip_prefix('`').and_then(|name| name.strip_suffix('`')) {
        // The lexer has refused bad escapes and unpaired surrogates.
        Some(quoted) => {
            (String::from_utf16_lossy(&unescape(quoted).unwrap_or_default()).into(), local)
        }
        None => (name.into(), local),
    }
}

/// The SDK's spelling where that is exact and shows every character, and `e"…"` otherwise.
pub fn spell_string(units: &[u16]) -> String {
    let visible = |text: &String| !text.contains(is_unprintable);
    spell_plain_string(units)
        .filter(visible)
        .unwrap_or_else(|| escaped("e", '"', units.iter().copied()))
}

/// The SDK's spelling, if it has one.
pub fn spell_plain_string(units: &[u16]) -> Option<String> {
    let text = text_of(units)?;
    let spellable = !text.contains('"') && !text.contains("\\n");
    spellable.then(|| ["\"", &text.replace('\n', "\\n"), "\""].concat())
}

pub fn spell_char(unit: u16) -> String {
    escaped("", '\'', [unit])
}

/// The value of a string or character token.
pub fn read_string(spelling: &str) -> Vec<u16> {
    let quoted = spelling.strip_prefix('e').unwrap_or(spelling);
    let inside = quoted.get(1..quoted.len().saturating_sub(1)).unwrap_or_default();
    if spelling.starts_with('"') {
        match inside.contains('\\') {
            false if inside.is_ascii() => inside.bytes().map(u16::from).collect(),
            _ => inside.replace("\\n", "\n").encode_utf16().collect(),
        }
    } else {
        // The lexer has refused bad escapes.
        unescape(inside).unwrap_or_default()
    }
}

fn escaped(prefix: &str, quote: char, units: impl IntoIterator<Item = u16>) -> String {
    let mut text = format!("{prefix}{quote}");
    for decoded in char::decode_utf16(units) {
        let _ = match decoded {
            Ok('\n') => write!(text, "\\n"),
            Ok('\r') => write!(text, "\\r"),
            Ok('\t') => write!(text, "\\t"),
            Ok('\0') => write!(text, "\\0"),
            Ok(character) if character == quote || character == '\\' => {
                write!(text, "\\{character}")
            }
            Ok(character) if is_unprintable(character) => {
                write!(text, "\\u{{{:X}}}", u32::from(character))
            }
            Ok(character) => text.write_char(character),
            Err(surrogate) => write!(text, "\\u{{{:X}}}", surrogate.unpaired_surrogate()),
        };
    }
    text.push(quote);
    text
}

/// `None` if an escape is unknown or malformed.
pub fn unescape(text: &str) -> Option<Vec<u16>> {
    let mut units = Vec::new();
    let mut rest = text;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let (letter, after) = escape.split_at_checked(1)?;
        rest = after;
        let code = match letter {
            "n" => 0x0A,
            "r" => 0x0D,
            "t" => 0x09,
            "0" => 0,
            "\\" | "\"" | "'" | "`" => letter.as_bytes()[0].into(),
            "u" => {
                let digits;
                (digits, rest) = match after.strip_prefix('{') {
                    Some(braced) => braced.split_once('}')?,
                    None => after.split_at_checked(4)?,
                };
                u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?
            }
            _ => return None,
        };
        match u16::try_from(code) {
            Ok(unit) => units.push(unit),
            Err(_) => units.extend_from_slice(char::from_u32(code)?.encode_utf16(&mut [0; 2])),
        }
    }
    units.extend(rest.encode_utf16());
    Some(units)
}
