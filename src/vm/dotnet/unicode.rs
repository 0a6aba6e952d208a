//! What .NET says about single UTF-16 code units.

use unicode_general_category::{GeneralCategory, get_general_category};

/// The members of `UnicodeCategory`, in the order of their numbers.
const CATEGORIES: [GeneralCategory; 30] = {
    use GeneralCategory::*;
    [
        UppercaseLetter,
        LowercaseLetter,
        TitlecaseLetter,
        ModifierLetter,
        OtherLetter,
        NonspacingMark,
        SpacingMark,
        EnclosingMark,
        DecimalNumber,
        LetterNumber,
        OtherNumber,
        SpaceSeparator,
        LineSeparator,
        ParagraphSeparator,
        Control,
        Format,
        Surrogate,
        PrivateUse,
        ConnectorPunctuation,
        DashPunctuation,
        OpenPunctuation,
        ClosePunctuation,
        InitialPunctuation,
        FinalPunctuation,
        OtherPunctuation,
        MathSymbol,
        CurrencySymbol,
        ModifierSymbol,
        OtherSymbol,
        Unassigned,
    ]
};

/// The number in `UnicodeCategory` of a code point or a surrogate.
pub fn category(code: u32) -> i32 {
    let category = match char::from_u32(code) {
        // `Char` keeps an older Unicode's categories for Latin-1.
        Some('§' | '¶') => GeneralCategory::OtherSymbol,
        Some('ª' | 'º') => GeneralCategory::LowercaseLetter,
        Some('\u{AD}') => GeneralCategory::DashPunctuation,
        Some(character) => get_general_category(character),
        None => GeneralCategory::Surrogate,
    };
    CATEGORIES.iter().position(|&listed| listed == category).unwrap_or(29) as i32
}

pub fn is_white_space(unit: u16) -> bool {
    char::from_u32(unit.into()).is_some_and(char::is_whitespace)
}

pub fn trim(text: &[u16]) -> &[u16] {
    trim_end(trim_start(text, is_white_space), is_white_space)
}

pub fn trim_start(text: &[u16], is_trimmed: impl Fn(u16) -> bool) -> &[u16] {
    &text[text.iter().take_while(|&&unit| is_trimmed(unit)).count()..]
}

pub fn trim_end(text: &[u16], is_trimmed: impl Fn(u16) -> bool) -> &[u16] {
    &text[..text.len() - text.iter().rev().take_while(|&&unit| is_trimmed(unit)).count()]
}

pub fn to_upper(unit: u16) -> u16 {
    match unit {
        // The invariant culture leaves the micro sign, the dotless i and the long s alone.
        0xB5 | 0x131 | 0x17F => unit,
        _ => map_case(unit, char::to_uppercase),
    }
}

pub fn to_lower(unit: u16) -> u16 {
    map_case(unit, char::to_lowercase)
}

/// .NET maps one unit to one unit, so `ß` has no upper case.
fn map_case<I: ExactSizeIterator<Item = char>>(unit: u16, map: impl Fn(char) -> I) -> u16 {
    let mapped = char::from_u32(unit.into()).map(map).filter(|mapped| mapped.len() == 1);
    mapped.and_then(|mut mapped| u16::try_from(mapped.next()?).ok()).unwrap_or(unit)
}

/// The code point of a surrogate pair.
pub fn pair(high: u16, low: u16) -> Option<u32> {
    let decoded = char::decode_utf16([high, low]).next()?.ok()?;
    (decoded.len_utf16() == 2).then_some(decoded.into())
}
