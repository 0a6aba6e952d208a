//! How strings are ordered and searched under each `StringComparison`.

use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::unicode::{to_lower, to_upper};
use crate::vm::runtime::{Cause, Fallible, meter};

/// The ASCII characters that sort before the digits and letters, in the invariant culture's order.
const SYMBOLS: &str = " \t\n\u{B}\u{C}\r!\"#$%&()*,./:;?@[\\]^_`{|}~+<=>";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Comparison {
    pub ordinal: bool,
    pub ignore_case: bool,
}

impl Comparison {
    pub const ORDINAL: Self = Self { ordinal: true, ignore_case: false };
    pub const CULTURE: Self = Self { ordinal: false, ignore_case: false };

    /// From the number of a `StringComparison`.
    pub fn numbered(number: i32) -> Fallible<Self> {
        match number {
            0..=5 => Ok(Self { ordinal: number >= 4, ignore_case: number % 2 == 1 }),
            _ => Err(Cause::argument("the StringComparison is not one of its members")),
        }
    }

    fn fold(self, unit: u16) -> u16 {
        if self.ignore_case { to_upper(unit) } else { unit }
    }

    /// Below, at or above zero. An ordinal comparison gives the difference, as .NET's does.
    pub fn compare(self, left: &[u16], right: &[u16]) -> Fallible<i32> {
        if !self.ordinal {
            meter::spend(60 + 20 * (left.len() + right.len()))?;
            return Ok(self.sort_key(left).cmp(&self.sort_key(right)) as i32);
        }
        let common = self.common_prefix(left, right)?;
        Ok(match (left.get(common), right.get(common)) {
            (Some(&left), Some(&right)) => i32::from(self.fold(left)) - i32::from(self.fold(right)),
            _ => left.len() as i32 - right.len() as i32,
        })
    }

    fn common_prefix(self, left: &[u16], right: &[u16]) -> Fallible<usize> {
        let same =
            |(left, right): &(&u16, &u16)| left == right || self.fold(**left) == self.fold(**right);
        let common = left.iter().zip(right).take_while(same).count();
        meter::spend((1 + common) * if self.ignore_case { 8 } else { 1 })?;
        Ok(common)
    }

    /// Matches unit by unit in every culture.
    pub fn starts_with(self, text: &[u16], prefix: &[u16]) -> Fallible<bool> {
        Ok(self.common_prefix(text, prefix)? == prefix.len())
    }

    /// The first of `starts` at which `text` goes on with `wanted`.
    pub fn find(
        self,
        text: &[u16],
        wanted: &[u16],
        starts: impl Iterator<Item = usize>,
    ) -> Fallible<Option<usize>> {
        for start in starts {
            if self.starts_with(&text[start..], wanted)? {
                return Ok(Some(start));
            }
        }
        Ok(None)
    }

    fn sort_key(self, text: &[u16]) -> SortKey {
        let mut key = SortKey::default();
        for &unit in text {
            match char::from_u32(unit.into()) {
                Some(character) => decompose_canonical(character, |part| key.add(part)),
                None => key.add_letter(unit.into(), false),
            }
        }
        if self.ignore_case {
            key.upper_case.clear();
        }
        key
    }
}

/// Each field only breaks a tie in those above it.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey {
    letters: Vec<u32>,
    accents: Vec<u32>,
    upper_case: Vec<bool>,
    /// Hyphens, apostrophes and controls, with how many letters precede each. Later sorts first.
    minor: Vec<(usize, u8)>,
}

impl SortKey {
    fn add(&mut self, character: char) {
        match (character, SYMBOLS.find(character)) {
            ('\0', _) => {}
            (_, Some(rank)) => self.add_weight(rank as u32, false),
            ('\'' | '-', _) => self.minor.push((self.letters.len(), 0x80 + character as u8)),
            _ if character.is_ascii_control() => {
                self.minor.push((self.letters.len(), character as u8))
            }
            _ if is_combining_mark(character)
                && let Some(accent) = self.accents.last_mut() =>
            {
                *accent = accent.wrapping_add(character.into());
            }
            _ => {
                let lower =
                    u16::try_from(character).map_or(character.into(), |unit| to_lower(unit).into());
                self.add_letter(lower, lower != u32::from(character));
            }
        }
    }

    fn add_letter(&mut self, code: u32, is_upper: bool) {
        self.add_weight(SYMBOLS.len() as u32 + code, is_upper);
    }

    fn add_weight(&mut self, weight: u32, is_upper: bool) {
        self.letters.push(weight);
        self.accents.push(0);
        self.upper_case.push(is_upper);
    }
}
