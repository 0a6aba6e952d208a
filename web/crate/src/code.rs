//! Places in a text, which the library counts in bytes and a browser in UTF-16 units.

use std::ops::Range;

use serde_json::{Value, json};
use udonasm::report::Coloured;

/// The bytes and the units up to the end of each character that isn't ASCII.
pub struct Offsets(Vec<[usize; 2]>);

impl Offsets {
    pub fn of(text: &str) -> Self {
        let (mut ends, mut units) = (vec![[0, 0]], 0);
        for (at, character) in text.char_indices() {
            units += character.len_utf16();
            if !character.is_ascii() {
                ends.push([at + character.len_utf8(), units]);
            }
        }
        Self(ends)
    }

    pub fn units(&self, bytes: &Range<usize>) -> [usize; 2] {
        [bytes.start, bytes.end].map(|offset| self.convert(offset, 0))
    }

    pub fn byte(&self, unit: usize) -> usize {
        self.convert(unit, 1)
    }

    fn convert(&self, offset: usize, from: usize) -> usize {
        let last = self.0[self.0.partition_point(|end| end[from] <= offset) - 1];
        last[1 - from] + offset - last[from]
    }
}

pub fn spans(code: &Coloured) -> Value {
    let offsets = Offsets::of(&code.text);
    let span = |(bytes, colour): &(_, &str)| {
        let [from, to] = offsets.units(bytes);
        json!([from, to, colour])
    };
    code.spans.iter().map(span).collect()
}
