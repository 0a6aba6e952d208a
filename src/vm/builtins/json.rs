//! `VRC.SDK3.Data.VRCJson`: it takes and refuses the texts that the SDK's does, which isn't strict.

use super::containers::listed_entries;
use super::marshal::JsonExportType;
use super::table::Receiver::Static;
use super::table::{Overload, Table};
use crate::base::limits::Limit;
use crate::vm::dotnet::display;
use crate::vm::runtime::data::TOKEN;
use crate::vm::runtime::{Cause, Fallible, Text, Token, Units, Value, meter};

pub fn list(table: &mut Table) {
    table.overloads(Static, "TryDeserializeFromJson", &format!("String {TOKEN}Ref"), |call| {
        let text = call.take::<Option<Text>>()?.unwrap_or_default();
        meter::spend(4 * text.len())?;
        let text = text.to_string();
        let text = text.trim_start_matches('\u{FEFF}');
        let token = match text.trim_start().chars().next() {
            Some('[' | '{') | None => container(text, 1)?
                .unwrap_or_else(|| Token::error("UnableToParse", Some("this is not JSON"))),
            _ => Token::error("TypeUnsupported", Some("the root is no object and no array")),
        };
        give(call, token)
    });
    let parameters = format!("{TOKEN} VRCSDK3DataJsonExportType {TOKEN}Ref");
    table.overloads(Static, "TrySerializeToJson", &parameters, |call| {
        let (root, JsonExportType(style)): (Token, _) = (call.take()?, call.take()?);
        let mut writer = Writer { out: Units::new(), is_beautified: style == 0 };
        let written = if is_container(&root) { writer.token(&root, 0) } else { Err(UNSUPPORTED) };
        let token = match written {
            Ok(()) => Token::of(Text::of(writer.out).into()),
            Err(Unwritten::Refused(error)) => Token::error(error, None),
            Err(Unwritten::Failed(cause)) => return Err(cause),
        };
        give(call, token)
    });
}

fn is_container(token: &Token) -> bool {
    matches!(token.kind, Token::LIST | Token::DICTIONARY)
}

fn give(call: &mut Overload, token: Token) -> Fallible<bool> {
    let has_succeeded = token.kind != Token::ERROR;
    call.give(token).map(|()| has_succeeded)
}

/// The array or the object that `text` starts with. `None` if its own level is wrong.
fn container(text: &str, depth: usize) -> Fallible<Option<Token>> {
    Limit::DATA_NESTING.check(depth)?;
    meter::spend(text.len())?;
    let value = match text.split_at_checked(1) {
        Some(("[", rest)) if let Some(items) = items(rest) => {
            Value::list(items.iter().map(|it| parsed(it, depth)).collect::<Fallible<_>>()?)?
        }
        Some(("{", rest)) if let Some(members) = members(rest) => {
            let entry =
                |(key, value): &(&str, &str)| Ok((parsed(key, depth)?, parsed(value, depth)?));
            let value = Value::dictionary(members.iter().map(entry).collect::<Fallible<_>>()?)?;
            if value.dictionary_entries().is_some_and(|it| it.len() < members.len()) {
                return Ok(None);
            }
            value
        }
        _ => return Ok(None),
    };
    Ok(Some(Token::of(value)))
}

/// The text of each item. Spare commas, and what stands between an item and its comma, are passed over.
fn items(mut rest: &str) -> Option<Vec<&str>> {
    let mut items = Vec::new();
    loop {
        rest = rest.trim_start_matches(|it: char| it == ',' || it.is_whitespace());
        if rest.is_empty() || rest.starts_with(']') {
            return Some(items);
        }
        let item = take_value(&mut rest)?;
        let end = rest.find([',', ']']);
        rest = &rest[end.or((!item.starts_with(['"', '[', '{'])).then_some(rest.len()))?..];
        items.push(item);
    }
}

/// The text of each key and its value. A comma may follow the last.
fn members(mut rest: &str) -> Option<Vec<(&str, &str)>> {
    let mut members = Vec::new();
    while !rest.trim_start().starts_with('}') {
        let key = take_value(&mut rest).filter(|key| key.starts_with('"'))?;
        rest = rest.trim_start().strip_prefix(':')?;
        members.push((key, take_value(&mut rest)?));
        rest = rest.trim_start();
        rest = rest.strip_prefix(',').or(rest.starts_with('}').then_some(rest))?;
    }
    Some(members)
}

/// A value's first character tells its kind, and so where it ends.
fn take_value<'t>(rest: &mut &'t str) -> Option<&'t str> {
    let text = rest.trim_start();
    let run = |belongs: fn(char) -> bool| text.len() - text.trim_start_matches(belongs).len();
    let length = match text.bytes().next()? {
        b'"' => enclosed(text, [0, 0])?,
        b'[' => enclosed(text, *b"[]")?,
        b'{' => enclosed(text, *b"{}")?,
        b'-' | b'0'..=b'9' => run(|it| "0123456789+-.eE \t\r\n".contains(it)),
        b't' | b'f' | b'n' | b'T' | b'F' | b'N' => run(|it| it.is_ascii_alphabetic()),
        _ => return None,
    };
    *rest = &text[length..];
    Some(text[..length].trim_end())
}

/// The length of the string, or of the brackets, that `text` starts with.
fn enclosed(text: &str, [opening, closing]: [u8; 2]) -> Option<usize> {
    let (mut depth, mut is_quoted, mut bytes) = (0, false, text.bytes().enumerate());
    loop {
        let (at, byte) = bytes.next()?;
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => drop(bytes.next()),
            _ if !is_quoted => depth += i32::from(byte == opening) - i32::from(byte == closing),
            _ => {}
        }
        if depth == 0 && !is_quoted {
            return Some(at + 1);
        }
    }
}

/// The SDK reads a value only once it is asked for, so a wrong one spoils nothing but itself.
fn parsed(text: &str, depth: usize) -> Fallible<Value> {
    let token = match text.as_bytes()[0].to_ascii_lowercase() {
        b'[' | b'{' => container(text, depth + 1)?,
        b'"' => Some(Token::of(Text::of(unescaped(&text[1..text.len() - 1])?).into())),
        b'n' => Some(Token::default()),
        b't' | b'f' => text.to_lowercase().parse::<bool>().ok().map(|it| Token::of(it.into())),
        _ => text.parse::<f64>().ok().filter(|it| it.is_finite()).map(|it| Token::of(it.into())),
    };
    token.unwrap_or_else(|| Token::error("UnableToParse", None)).boxed()
}

/// The characters that are written with a backslash, each with its letter. The last three are only read so.
const ESCAPES: [(u8, u8); 8] = [
    (b'"', b'"'),
    (b'\\', b'\\'),
    (b'\n', b'n'),
    (b'\r', b'r'),
    (b'\t', b't'),
    (b'/', b'/'),
    (0x08, b'b'),
    (0x0C, b'f'),
];

fn unescaped(mut text: &str) -> Fallible<Units> {
    let mut out = Units::new();
    while let Some((before, rest)) = text.split_once('\\') {
        let named = ESCAPES.iter().find(|(_, letter)| rest.as_bytes().first() == Some(letter));
        let number = || u16::from_str_radix(rest.strip_prefix('u')?.get(..4)?, 16).ok();
        let (unit, length) = match named {
            Some(&(byte, _)) => (byte.into(), 1),
            None => number().map_or((b'\\'.into(), 0), |unit| (unit, 5)),
        };
        out.push_str(before).and_then(|()| out.push(&[unit]))?;
        text = &rest[length..];
    }
    out.push_str(text).map(|()| out)
}

enum Unwritten {
    /// JSON can't hold the value, and the program gets this `DataError`.
    Refused(&'static str),
    Failed(Cause),
}

const UNSUPPORTED: Unwritten = Unwritten::Refused("TypeUnsupported");

impl From<Cause> for Unwritten {
    fn from(cause: Cause) -> Self {
        Self::Failed(cause)
    }
}

struct Writer {
    out: Units,
    is_beautified: bool,
}

impl Writer {
    fn token(&mut self, token: &Token, depth: usize) -> Result<(), Unwritten> {
        Limit::DATA_NESTING.check(depth).map_err(Cause::from)?;
        Ok(match &token.value {
            _ if token.is_unparsed() => Ok(()),
            _ if token.kind >= Token::REFERENCE => return Err(UNSUPPORTED),
            Value::Null => self.out.push_str("null"),
            Value::Boolean(truth) => self.out.push_str(&truth.to_string()),
            Value::String(text) => self.string(text),
            Value::Single(number) if !number.is_finite() => {
                return Err(Unwritten::Refused("ValueUnsupported"));
            }
            Value::Double(number) if !number.is_finite() => {
                return Err(Unwritten::Refused("ValueUnsupported"));
            }
            value if let Some(items) = value.list_items() => {
                return self.entries(["[", "]"], items.into_iter().map(|item| (None, item)), depth);
            }
            value if let Some(entries) = listed_entries(value) => {
                let entries =
                    entries.into_iter().filter(|it| !it.1.token().is_some_and(Token::is_unparsed));
                let entries = entries.map(|(key, value)| (Some(key), value));
                return self.entries(["{", "}"], entries, depth);
            }
            number => display::write(&mut self.out, number, &[]),
        }?)
    }

    fn string(&mut self, text: &[u16]) -> Fallible<()> {
        self.out.push_str("\"")?;
        for &unit in text {
            match ESCAPES[..5].iter().find(|(byte, _)| unit == u16::from(*byte)) {
                Some(&(_, letter)) => self.out.push(&[b'\\', letter].map(u16::from))?,
                None => self.out.push(&[unit])?,
            }
        }
        self.out.push_str("\"")
    }

    fn entries(
        &mut self,
        [opening, closing]: [&str; 2],
        entries: impl Iterator<Item = (Option<Value>, Value)>,
        depth: usize,
    ) -> Result<(), Unwritten> {
        self.out.push_str(opening)?;
        self.new_line(depth + 1)?;
        for (position, (key, value)) in entries.enumerate() {
            if position > 0 {
                self.out.push_str(",").and_then(|()| self.new_line(depth + 1))?;
            }
            if let Some(key) = key {
                self.token(
                    key.token().filter(|key| key.kind == Token::STRING).ok_or(UNSUPPORTED)?,
                    0,
                )?;
                self.out.push_str(if self.is_beautified { ": " } else { ":" })?;
            }
            self.token(value.token().ok_or(UNSUPPORTED)?, depth + 1)?;
        }
        self.new_line(depth)?;
        Ok(self.out.push_str(closing)?)
    }

    fn new_line(&mut self, depth: usize) -> Fallible<()> {
        match self.is_beautified {
            true => self.out.push_str("\n").and_then(|()| self.out.repeat(b'\t'.into(), depth)),
            false => Ok(()),
        }
    }
}
