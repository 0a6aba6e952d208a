//! The static methods of `System.Char`.

use std::ops::RangeInclusive;

use super::marshal::{Char, Culture, UnicodeCategory};
use super::table::Receiver::Static;
use super::table::{Overload, Table};
use crate::vm::dotnet::ranges::position;
use crate::vm::dotnet::unicode::{self, category, pair};
use crate::vm::runtime::{Cause, Fallible, Text, Units};

const HIGH_SURROGATES: RangeInclusive<u32> = 0xD800..=0xDBFF;
const LOW_SURROGATES: RangeInclusive<u32> = 0xDC00..=0xDFFF;

/// The tests that ask for a range of `UnicodeCategory`.
const CLASSES: [(&str, RangeInclusive<i32>); 9] = [
    ("IsUpper", 0..=0),
    ("IsLower", 1..=1),
    ("IsLetter", 0..=4),
    ("IsDigit", 8..=8),
    ("IsNumber", 8..=10),
    ("IsSeparator", 11..=13),
    ("IsControl", 14..=14),
    ("IsPunctuation", 18..=24),
    ("IsSymbol", 25..=28),
];

/// Takes a character, or a string and an index. The second unit is the one that follows.
fn units(call: &mut Overload) -> Fallible<(u16, Option<u16>)> {
    if let Some(Char(unit)) = call.optional()? {
        return Ok((unit, call.optional()?.map(|Char(next)| next)));
    }
    let text: Text = call.take()?;
    let at = position(text.len(), call.take()?)?;
    Ok((text[at], text.get(at + 1).copied()))
}

/// In a string, a surrogate pair counts as its code point.
fn code_point(call: &mut Overload) -> Fallible<u32> {
    let (unit, next) = units(call)?;
    Ok(next.and_then(|next| pair(unit, next)).unwrap_or(unit.into()))
}

pub fn list(table: &mut Table) {
    let (one, two) = ("Char | String Int32", "Char Char | String Int32");
    for (name, categories) in CLASSES {
        table.overloads(Static, name, one, move |call| {
            Ok(categories.contains(&category(code_point(call)?)))
        });
    }
    table.overloads(Static, "IsLetterOrDigit", one, |call| {
        Ok(matches!(category(code_point(call)?), 0..=4 | 8))
    });
    table
        .overloads(Static, "IsWhiteSpace", one, |call| Ok(unicode::is_white_space(units(call)?.0)));
    table.overloads(Static, "GetUnicodeCategory", one, |call| {
        Ok(UnicodeCategory(category(code_point(call)?)))
    });
    table.overloads(Static, "GetNumericValue", one, |call| numeric_value(code_point(call)?));
    let any = *HIGH_SURROGATES.start()..=*LOW_SURROGATES.end();
    for (name, range) in [
        ("IsHighSurrogate", HIGH_SURROGATES),
        ("IsLowSurrogate", LOW_SURROGATES),
        ("IsSurrogate", any),
    ] {
        table.overloads(Static, name, one, move |call| Ok(range.contains(&units(call)?.0.into())));
    }
    table.overloads(Static, "IsSurrogatePair", two, |call| Ok(code_point(call)? > 0xFFFF));
    table.overloads(Static, "ConvertToUtf32", two, |call| {
        let least = if call.next_is::<Char>() { '\u{10000}' } else { '\0' };
        let character = char::from_u32(code_point(call)?).filter(|&character| character >= least);
        character
            .map(|character| character as i32)
            .ok_or_else(|| Cause::argument("this is not a surrogate pair"))
    });
    table.function("ConvertFromUtf32", |code: i32| {
        let character = char::from_u32(code.cast_unsigned()).map(String::from);
        character.ok_or_else(|| Cause::out_of_range("this is not a Unicode scalar value"))
    });
    table.function("ToString", |Char(unit)| Units::joined(&[&[unit]]));
    for (name, map) in
        [("ToUpper", unicode::to_upper as fn(u16) -> u16), ("ToLower", unicode::to_lower)]
    {
        table.function(name, move |Char(unit)| Char(map(unit)));
        table.function(name, move |Char(unit), _: Culture| Char(map(unit)));
        table.function(&format!("{name}Invariant"), move |Char(unit)| Char(map(unit)));
    }
}

/// Unicode keeps the decimal digits of each script in runs of ten, from zero up.
fn numeric_value(code: u32) -> Fallible<f64> {
    match category(code) {
        8 => Ok(((0..code).rev().take_while(|&before| category(before) == 8).count() % 10) as f64),
        9 | 10 => Err(Cause::NeedsEngine("the value of a numeral that is not a digit".into())),
        _ => Ok(-1.0),
    }
}
