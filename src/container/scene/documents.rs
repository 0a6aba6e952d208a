//! Splits a scene into its objects, holding one at a time.

use std::io::{BufRead, Read};

use super::error::SceneError;
use super::hierarchy::Heading;
use super::node::Node;
use super::yaml;
use crate::base::limits::Limit;
use crate::container::encoding::{Encoding, line_after};
use crate::container::error::{Cause, Error};
use crate::container::{FileKind, open};

/// Of an object that isn't read whole, this much holds the fields that every component has.
const HEAD_SIZE: usize = 1024;

pub struct Document<'a> {
    pub heading: Heading,
    /// It only stands for an object of a prefab instance.
    pub is_stripped: bool,
    /// Such as `GameObject`.
    pub class: &'a str,
    /// What follows the colon after the class, on the line below the heading.
    pub body: &'a str,
}

/// Visits each object. One whose class number `is_read_whole` refuses may be cut short: a mesh can
/// be most of a scene.
pub fn each(
    reader: &mut dyn BufRead,
    is_read_whole: fn(u32) -> bool,
    visit: &mut dyn FnMut(Document) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut head = Vec::new();
    reader.take(FileKind::HEAD_SIZE as u64).read_to_end(&mut head).map_err(SceneError::Io)?;
    let encoding = Encoding::of(&head);
    if encoding != Encoding::Utf8 {
        let rest = Limit::INPUT_SIZE.maximum() as u64;
        reader.take(rest).read_to_end(&mut head).map_err(SceneError::Io)?;
        Limit::INPUT_SIZE.check(head.len())?;
        return split(&mut encoding.decode(&head)?.as_bytes(), is_read_whole, visit);
    }
    if memchr::memmem::find(&head, HEADING.as_bytes()).is_none() {
        // It may be a pointer of Git LFS, or binary, and those have better messages.
        let known = open(&head).err().filter(|error| matches!(error, Error::Damaged(_)));
        let is_cut_yaml = head.starts_with(b"%YAML");
        return Err(known.filter(|_| !is_cut_yaml).unwrap_or(SceneError::NoObjects.into()));
    }
    split(&mut head.chain(reader), is_read_whole, visit)
}

/// Some fields of an asset that is one object, such as a program source.
pub fn first_object(mut bytes: &[u8], keys: &[&str]) -> Result<Node, Error> {
    let mut first = Node::Unknown;
    each(&mut bytes, |_| true, &mut |Document { heading, body, .. }| {
        if first == Node::Unknown {
            first = yaml::fields(body, heading.line + 1, &|key, _| keys.contains(&key))?;
        }
        Ok(())
    })?;
    Ok(first)
}

const HEADING: &str = "--- !u!";

fn split(
    reader: &mut dyn BufRead,
    is_read_whole: fn(u32) -> bool,
    visit: &mut dyn FnMut(Document) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut current, mut text) = (None, Vec::new());
    let (mut is_whole, mut is_cut) = (false, false);
    for number in 1.. {
        let start = text.len();
        let room = if is_whole { Limit::SCENE_OBJECT_SIZE.maximum() + 1 } else { HEAD_SIZE };
        let length = reader.take(room as u64).read_until(b'\n', &mut text);
        let length = length.map_err(SceneError::Io)?;
        let line = &text[start..];
        let line = line.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(line);
        if line.starts_with(b"<<<<<<<") {
            return Err(SceneError::at(number, "merge conflict markers; finish the merge first"));
        }
        if length == 0 || line.starts_with(HEADING.as_bytes()) {
            if let Some((heading, is_stripped)) = current {
                visit(document(heading, is_stripped, &text[..start])?)?;
            }
            if length == 0 {
                break;
            }
            let expected = || SceneError::at(number, "expected `--- !u!CLASS &ID`");
            let next = heading(line, number).ok_or_else(expected)?;
            (current, is_whole, is_cut) = (Some(next), is_read_whole(next.0.class), false);
            text.clear();
        } else if is_whole {
            Limit::SCENE_OBJECT_SIZE.check(text.len())?;
        } else {
            if !line.ends_with(b"\n") {
                reader.skip_until(b'\n').map_err(SceneError::Io)?;
            }
            is_cut |= text.len() >= HEAD_SIZE;
            text.truncate(if is_cut { start } else { text.len() });
        }
    }
    current.map(drop).ok_or(SceneError::NoObjects.into())
}

fn heading(line: &[u8], number: usize) -> Option<(Heading, bool)> {
    let mut words = str::from_utf8(line).ok()?.strip_prefix(HEADING)?.split_ascii_whitespace();
    let (class, id) = (words.next()?.parse().ok()?, words.next()?.strip_prefix('&')?.parse().ok()?);
    Some((Heading { line: number, class, id }, words.next() == Some("stripped")))
}

fn document(heading: Heading, is_stripped: bool, text: &[u8]) -> Result<Document<'_>, Error> {
    let text = str::from_utf8(text).map_err(|error| Cause::Encoding {
        encoding: "UTF-8",
        line: heading.line + line_after(&text[..error.valid_up_to()]),
    })?;
    let cut_short = || SceneError::at(heading.line, "this object is empty: the file is truncated");
    let (class, body) = text.split_once(':').ok_or_else(cut_short)?;
    Ok(Document { heading, is_stripped, class: class.trim_ascii(), body })
}
