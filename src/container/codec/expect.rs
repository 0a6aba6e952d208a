//! Reads entries whose name and kind are known in advance, and says what was expected otherwise.
//!
//! Inlined, the names are constants, and comparing one takes a few instructions.

use crate::base::scalar::{Scalar, ScalarKind};
use crate::container::odin::{Entry, OdinError, Problem, Reader, Text, Token, tag};

pub type Result<T> = std::result::Result<T, OdinError>;

#[cold]
pub fn unexpected(entry: &Entry, name: Option<&str>, what: &str) -> OdinError {
    let expected = match name {
        Some(name) => format!("{name:?}: {what}"),
        None => what.to_owned(),
    };
    Problem::Entry { expected, found: entry.to_string() }.at(entry.offset)
}

#[cold]
pub fn unexpected_next(reader: &mut Reader, name: Option<&str>, what: &str) -> OdinError {
    reader.entry().map_or_else(|damage| damage, |entry| unexpected(&entry, name, what))
}

#[inline(always)]
pub fn is_named(entry: &Entry, name: Option<&str>) -> bool {
    match (entry.name, name) {
        (Some(found), Some(name)) => found.is(name),
        (found, name) => found.is_none() && name.is_none(),
    }
}

/// Reads the next entry, which must have the tag `kind`, be called `name` and be one that `pick`
/// takes.
#[inline(always)]
pub fn entry<'a, T>(
    reader: &mut Reader<'a>,
    kind: u8,
    name: Option<&str>,
    what: &str,
    pick: impl FnOnce(&Token<'a>) -> Option<T>,
) -> Result<T> {
    let Some(entry) = reader.entry_of(kind, name.is_some())? else {
        return Err(unexpected_next(reader, name, what));
    };
    let picked = pick(&entry.token).filter(|_| is_named(&entry, name));
    picked.ok_or_else(move || unexpected(&entry, name, what))
}

#[inline(always)]
pub fn scalar(reader: &mut Reader, name: &str, kind: ScalarKind) -> Result<Scalar> {
    entry(reader, tag::scalar_tag(kind), Some(name), kind.keyword(), |token| match token {
        Token::Scalar(scalar) if scalar.kind() == kind => Some(*scalar),
        _ => None,
    })
}

#[inline(always)]
pub fn u32(reader: &mut Reader, name: &str) -> Result<u32> {
    Ok(scalar(reader, name, ScalarKind::U32)?.bits() as u32)
}

/// A string that holds a name.
pub fn name(reader: &mut Reader, name: Option<&str>) -> Result<String> {
    let offset = reader.offset();
    let text = entry(reader, tag::STRING, name, "a string", |token| match token {
        Token::String(text) => Some(*text),
        _ => None,
    })?;
    text.to_name().map_err(|problem| problem.at(offset))
}

/// A string that must be exactly `text`.
#[inline(always)]
pub fn constant<'a>(reader: &mut Reader<'a>, name: &str, text: &str) -> Result<Text<'a>> {
    entry(reader, tag::STRING, Some(name), text, |token| match token {
        Token::String(found) if found.is(text) => Some(*found),
        _ => None,
    })
}

/// Returns the declared length.
pub fn array(reader: &mut Reader) -> Result<i64> {
    entry(reader, tag::ARRAY, None, "an array", |token| match token {
        Token::Array { length } => Some(*length),
        _ => None,
    })
}

pub fn end_node(reader: &mut Reader) -> Result<()> {
    close(reader, tag::END_NODE, "the end of a node")
}

pub fn end_array(reader: &mut Reader) -> Result<()> {
    close(reader, tag::END_ARRAY, "the end of an array")
}

#[inline]
fn close(reader: &mut Reader, tag: u8, what: &str) -> Result<()> {
    if reader.skip(tag) { Ok(()) } else { Err(unexpected_next(reader, None, what)) }
}
