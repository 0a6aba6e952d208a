//! Keeps text from a program from acting on a terminal, or hiding from a reader.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

use unicode_general_category::{GeneralCategory, get_general_category};

/// Control characters, and those that are invisible or reorder their neighbours.
pub fn is_unprintable(character: char) -> bool {
    use GeneralCategory::{Control, Format, LineSeparator, ParagraphSeparator};
    if character.is_ascii() {
        return character.is_ascii_control();
    }
    matches!(get_general_category(character), Control | Format | LineSeparator | ParagraphSeparator)
}

/// `text` with each control or invisible character written as `\u{…}`, so that it is safe to show.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    let mut safe = String::new();
    for character in text.chars() {
        if is_unprintable(character) {
            safe.extend(character.escape_unicode());
        } else {
            safe.push(character);
        }
    }
    safe.into()
}

/// Source text that is safe to quote, with every byte offset where it was.
pub fn defuse(source: &str) -> String {
    let replace = |character: char| match (character, character.len_utf8()) {
        ('\n' | '\t', _) => character,
        ('\r', _) => ' ',
        _ if !is_unprintable(character) => character,
        (_, 1) => '?',
        (_, 2) => '¿',
        (_, 3) => '\u{FFFD}',
        _ => '🯄',
    };
    source.chars().map(replace).collect()
}

/// A path as messages show it.
pub fn shown(path: &Path) -> String {
    if path == Path::new("-") {
        "<stdin>".to_owned()
    } else {
        printable(&path.to_string_lossy()).into_owned()
    }
}

/// JSON, with the unprintable characters that serde_json lets through escaped too.
pub fn safe_json(json: &str) -> String {
    let mut safe = String::with_capacity(json.len());
    for character in json.chars() {
        if character != '\n' && is_unprintable(character) {
            for unit in character.encode_utf16(&mut [0; 2]) {
                let _ = write!(safe, "\\u{unit:04x}");
            }
        } else {
            safe.push(character);
        }
    }
    safe
}

/// "1 value", "2 values".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// At most the first `length` bytes of `text`, with an ellipsis if that isn't all of it.
pub fn shortened(text: &str, length: usize) -> String {
    let start = &text[..text.floor_char_boundary(length)];
    [start, if start.len() < text.len() { "…" } else { "" }].concat()
}
