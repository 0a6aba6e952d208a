//! The fields of one object, from Unity's YAML.
//!
//! serde_yaml can't give a scalar of unknown type as it was written, and a scene is mostly fields
//! that nobody asks for. So the blocks are followed here, by their indentation, and serde_yaml gets
//! each value that is quoted or in brackets.

use super::error::SceneError;
use super::node::{Fields, Node, Reference};
use crate::base::limits::Limit;
use crate::container::Error;
use crate::container::asset::yaml_guard;
use crate::container::encoding::line_after;

/// The fields in `text` that `is_wanted` takes, given the key and the text of each.
pub fn fields(
    text: &str,
    first_line: usize,
    is_wanted: &dyn Fn(&str, &str) -> bool,
) -> Result<Node, Error> {
    let mut parser = Parser { text, first_line, at: 0, line_start: 0 };
    let Some(column) = parser.next_column() else { return Ok(Node::Unknown) };
    let fields = parser.map(column, 0, is_wanted)?;
    match parser.next_column() {
        Some(_) => Err(parser.error("this line's indentation suits no field above it")),
        None => Ok(fields),
    }
}

struct Parser<'a> {
    text: &'a str,
    first_line: usize,
    at: usize,
    line_start: usize,
}

impl<'a> Parser<'a> {
    fn error(&self, problem: impl ToString) -> Error {
        SceneError::at(self.first_line + line_after(&self.text.as_bytes()[..self.at]) - 1, problem)
    }

    fn rest_of_line(&self) -> &'a str {
        let rest = &self.text[self.at..];
        rest[..memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len())].trim_ascii_end()
    }

    /// Moves to the next thing that is written.
    fn next_column(&mut self) -> Option<usize> {
        let rest = &self.text[self.at..];
        let blank = &rest[..rest.len() - rest.trim_ascii_start().len()];
        self.line_start = blank.rfind('\n').map_or(self.line_start, |end| self.at + end + 1);
        self.at += blank.len();
        (self.at < self.text.len()).then_some(self.at - self.line_start)
    }

    fn is_at_element(&self) -> bool {
        matches!(self.text.as_bytes()[self.at..], [b'-'] | [b'-', b' ' | b'\r' | b'\n', ..])
    }

    fn key(&self) -> Option<&'a str> {
        let line = Some(self.rest_of_line()).filter(|line| !line.starts_with(OPENERS))?;
        line.split_once(": ").map(|(key, _)| key).or_else(|| line.strip_suffix(':'))
    }

    /// The rest of the line, and the lines that belong to it.
    fn extent(&self, column: usize, takes_elements: bool) -> &'a str {
        let rest = &self.text[self.at..];
        let ends = |line: &str| {
            let content = line.trim_start_matches(' ');
            let indentation = line.len() - content.len();
            // Unity doesn't indent the closing quote of a text that ends in a line break.
            let belongs = content.starts_with(['\r', '\n', '\''])
                || (takes_elements && indentation == column && content.starts_with('-'));
            indentation <= column && !belongs
        };
        let mut line_ends = memchr::memchr_iter(b'\n', rest.as_bytes());
        &rest[..line_ends.find(|&end| ends(&rest[end + 1..])).unwrap_or(rest.len())]
    }

    fn map(
        &mut self,
        column: usize,
        depth: usize,
        is_wanted: &dyn Fn(&str, &str) -> bool,
    ) -> Result<Node, Error> {
        let mut fields = Fields::default();
        while self.next_column() == Some(column) {
            let key = self.key().ok_or_else(|| self.error("expected `field: value`"))?;
            self.at += key.len() + 1;
            let extent = self.extent(column, true);
            if !is_wanted(key, extent) {
                self.at += extent.len();
            } else {
                fields.insert(key.to_owned(), self.value(column, depth + 1)?);
            }
        }
        fields.shrink_to_fit();
        Ok(Node::Map(Box::new(fields)))
    }

    /// What follows a key that stands in `column`.
    fn value(&mut self, column: usize, depth: usize) -> Result<Node, Error> {
        Limit::YAML_NESTING.check(depth)?;
        if !self.rest_of_line().is_empty() {
            return self.leaf(column);
        }
        match self.next_column() {
            Some(inner) if inner >= column && self.is_at_element() => self.list(inner, depth),
            Some(inner) if inner > column => self.block(column, inner, depth),
            _ => Ok(Node::Text(String::new())),
        }
    }

    fn block(&mut self, outer: usize, column: usize, depth: usize) -> Result<Node, Error> {
        match self.key() {
            _ if self.is_at_element() => self.list(column, depth + 1),
            Some(_) => self.map(column, depth, &|_, _| true),
            None => self.leaf(outer),
        }
    }

    fn list(&mut self, column: usize, depth: usize) -> Result<Node, Error> {
        Limit::YAML_NESTING.check(depth)?;
        let mut elements = Vec::new();
        while self.next_column() == Some(column) && self.is_at_element() {
            self.at += 1;
            elements.push(match self.next_column() {
                Some(inner) if inner > column => self.block(column, inner, depth)?,
                _ => Node::Text(String::new()),
            });
        }
        Ok(Node::List(elements))
    }

    fn leaf(&mut self, column: usize) -> Result<Node, Error> {
        let extent = self.extent(column, false);
        let node = leaf(extent.trim_ascii()).map_err(|problem| self.error(problem))?;
        self.at += extent.len();
        Ok(node)
    }
}

const OPENERS: [char; 4] = ['{', '[', '\'', '"'];

fn leaf(text: &str) -> Result<Node, Box<dyn std::error::Error>> {
    if let Some(inside) = text.strip_prefix("{fileID:") {
        let expected = "expected a reference such as `{fileID: 1, guid: …}`";
        return Ok(Node::Reference(reference(inside).ok_or(expected)?));
    }
    if !text.starts_with(OPENERS) {
        return Ok(Node::Text(unfolded(text)));
    }
    yaml_guard::check(text)?;
    Ok(match text.as_bytes()[0] {
        b'{' => {
            let fields: indexmap::IndexMap<String, String> = serde_yaml::from_str(text)?;
            Node::Map(Box::new(fields.into_iter().map(|(key, it)| (key, Node::Text(it))).collect()))
        }
        b'[' => {
            let elements: Vec<String> = serde_yaml::from_str(text)?;
            Node::List(elements.into_iter().map(Node::Text).collect())
        }
        b'"' => Node::Text(serde_yaml::from_str(&without_surrogates(text))?),
        _ => Node::Text(serde_yaml::from_str(text)?),
    })
}

/// Plain text, of which Unity keeps all: a ` #` starts no comment there.
fn unfolded(text: &str) -> String {
    let mut joined = String::with_capacity(text.len());
    for line in text.lines().map(str::trim_ascii) {
        if line.is_empty() {
            joined.push('\n');
        } else if !joined.is_empty() && !joined.ends_with('\n') {
            joined.push(' ');
        }
        joined.push_str(line);
    }
    joined
}

/// Unity escapes an emoji as two surrogates, which YAML doesn't allow. One alone becomes U+FFFD.
fn without_surrogates(quoted: &str) -> String {
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix("\\u")?.get(..4)?, 16).ok();
    let (mut joined, mut rest) = (String::with_capacity(quoted.len()), quoted);
    while let Some(at) = rest.find('\\') {
        joined += &rest[..at];
        rest = &rest[at..];
        let mut units = Vec::new();
        while let Some(surrogate @ 0xD800..=0xDFFF) = unit(rest) {
            units.push(surrogate);
            rest = &rest[r"\uD800".len()..];
        }
        if units.is_empty() {
            let (escape, after) = rest.split_at(rest.ceil_char_boundary(2));
            (joined, rest) = (joined + escape, after);
        }
        joined += &String::from_utf16_lossy(&units);
    }
    joined + rest
}

/// `inside` is what follows `{fileID:`.
fn reference(inside: &str) -> Option<Reference> {
    let mut parts = inside.strip_suffix('}')?.split(',').map(str::trim_ascii);
    let id = parts.next()?.parse().ok()?;
    Some(match parts.find_map(|part| part.strip_prefix("guid:")) {
        _ if id == 0 => Reference::Null,
        Some(guid) => Reference::Asset { guid: u128::from_str_radix(guid.trim(), 16).ok()?, id },
        None => Reference::Id(id),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Node {
        fields(text, 1, &|key, _| key != "skipped").unwrap()
    }

    #[test]
    fn scalars_stay_as_they_were_written() {
        let node =
            parse("  a: 0b000000\n  b: 1e000000\n  c: \n  d: null\n  e: {x: -0, y: 1e-05}\n");
        let texts = ["a", "b", "c", "d"].map(|key| node.get(key).text().unwrap());
        assert_eq!(texts, ["0b000000", "1e000000", "", "null"]);
        assert_eq!(node.get("e").get("y").text(), Some("1e-05"));
    }

    #[test]
    fn texts_may_be_folded_quoted_and_escaped() {
        let node = parse(
            "  a: one\n    two\n  skipped:\n  - x: 'y\n\n'\n  b: 'it''s: here\n\n'\n  c: \"\\u30C9\\uD83D\\uDE00\"\n",
        );
        let texts: Vec<_> = node.fields().map(|(_, it)| it.text().unwrap()).collect();
        assert_eq!(texts, ["one two", "it's: here\n", "ド😀"]);
    }

    #[test]
    fn nothing_in_plain_text_or_beside_an_emoji_is_lost() {
        for (written, text) in [
            ("tag it\n    with #World now", "tag it with #World now"),
            ("We are #1 in\r\n    #all\r\n\r\n    *of them", "We are #1 in #all\n*of them"),
            (r#""\uD83D\uDE00\_a\N\e\x41""#, "😀\u{A0}a\u{85}\u{1B}A"),
            ("\"\\uD83D\\uDE00 one\n    \\ two\\\n    three\"", "😀 one  twothree"),
            (r#""\\uD83D \uD83D! \u30C9""#, "\\uD83D \u{FFFD}! ド"),
        ] {
            assert_eq!(parse(&format!("  a: {written}\n  b: 1\n")).get("a").text(), Some(text));
        }
    }

    #[test]
    fn lists_hold_maps_references_and_empty_texts() {
        let node = parse(
            "  a:\n  - x: 1\n    y:\n    - \n    - b\n  - {fileID: 2, guid: 0f,\n    type: 3}\n",
        );
        let elements = node.get("a").elements();
        let inner: Vec<_> = elements[0].get("y").elements().iter().map(|it| it.text()).collect();
        assert_eq!(inner, [Some(""), Some("b")]);
        assert_eq!(elements[1].reference(), Reference::Asset { guid: 15, id: 2 });
    }
}
