//! The members of `System.String` that build strings.

use unicode_normalization::UnicodeNormalization;

use super::marshal::{
    ArrayOf, Char, Culture, NormalizationForm, Outcome, Provider, chars_of, units_of,
};
use super::scalars;
use super::table::Receiver::{Instance, Static};
use super::table::{Overload, Table};
use crate::vm::dotnet::display;
use crate::vm::dotnet::ranges::{count, span};
use crate::vm::dotnet::unicode::{self, is_white_space};
use crate::vm::runtime::{Cause, Fallible, Text, Units, Value, meter};

pub const FORMAT: &str =
    "[IFormatProvider] String Object [Object [Object]] | [IFormatProvider] String ObjectArray";

pub fn list(table: &mut Table) {
    scalars::comparable::<Text>(table);
    scalars::formattable::<Text>(table, "IFormatProvider");
    table.constant("Empty", Text::default());
    table.method("get_Length", |this: Text| this.len() as i32);
    table.method("Clone", |this: Text| Value::from(this));
    table.function("Copy", |text: Text| Text::copy_of(&text));
    table.function("IsNullOrEmpty", |text: Option<Text>| text.is_none_or(|text| text.is_empty()));
    table.function("IsNullOrWhiteSpace", |text: Option<Text>| {
        let text = text.as_deref().unwrap_or_default();
        let rest = unicode::trim_start(text, is_white_space);
        meter::spend(text.len() - rest.len()).map(|()| rest.is_empty())
    });
    characters(table);
    joining(table);
    editing(table);
    mapping(table);
}

fn characters(table: &mut Table) {
    table.function("ctor", |characters: Option<Vec<Char>>| {
        Text::copy_of(&units_of(characters.unwrap_or_default()))
    });
    table.function("ctor", |characters: ArrayOf<Char>, start: i32, length: i32| {
        Text::copy_of(&units_of(characters.part(start, Some(length))?))
    });
    table.function("ctor", |Char(unit), times: i32| {
        let mut repeated = Units::new();
        repeated.repeat(unit, count(times)?).map(|()| repeated)
    });
    table.overloads(Instance, "ToCharArray", "[Int32 Int32]", |call| {
        let this: Text = call.take()?;
        Ok(chars_of(
            &this[span(this.len(), call.optional()?.unwrap_or(0), call.optional::<i32>()?)?],
        ))
    });
    table.method(
        "CopyTo",
        |this: Text, start: i32, target: ArrayOf<Char>, at: i32, length: i32| {
            target.store(at, this[span(this.len(), start, Some(length))?].iter().copied().map(Char))
        },
    );
}

fn joining(table: &mut Table) {
    table.function("op_Addition", |a: Option<Text>, b: Option<Text>| {
        Units::joined(&[a.as_deref().unwrap_or_default(), b.as_deref().unwrap_or_default()])
    });
    let parts =
        "Object [Object [Object]] | String String [String [String]] | ObjectArray | StringArray";
    table.overloads(Static, "Concat", parts, |call| display::join(&[], &call.params()?));
    table.overloads(Static, "Format", FORMAT, format);
    let lists = "Char ObjectArray | Char StringArray | String ObjectArray | String StringArray";
    table.overloads(Static, "Join", lists, join);
    table.overloads(
        Static,
        "Join",
        "Char StringArray Int32 Int32 | String StringArray Int32 Int32",
        |call| {
            let (separator, texts): (_, ArrayOf<Option<Text>>) = (separator(call)?, call.take()?);
            let texts = texts.part(call.take()?, Some(call.take()?))?.into_iter();
            display::join(
                &separator,
                &texts.map(Outcome::into_value).collect::<Fallible<Vec<_>>>()?,
            )
        },
    );
}

/// Takes the parameters in [`FORMAT`].
pub fn format(call: &mut Overload) -> Fallible<Units> {
    call.optional::<Provider>()?;
    display::format(&call.take::<Text>()?, &call.params()?)
}

/// Takes a separator and an array.
pub fn join(call: &mut Overload) -> Fallible<Units> {
    display::join(&separator(call)?, &call.params()?)
}

fn separator(call: &mut Overload) -> Fallible<Text> {
    match call.optional()? {
        Some(Char(unit)) => Text::copy_of(&[unit]),
        None => Ok(call.take::<Option<Text>>()?.unwrap_or_default()),
    }
}

fn editing(table: &mut Table) {
    table.overloads(Instance, "Substring", "Int32 [Int32]", |call| {
        let this: Text = call.take()?;
        Text::copy_of(&this[span(this.len(), call.take::<i32>()?, call.optional()?)?])
    });
    table.overloads(Instance, "Remove", "Int32 [Int32]", |call| {
        let (this, start, length): (Text, i32, _) = (call.take()?, call.take()?, call.optional()?);
        // Without a count, at least one character must go.
        span(this.len(), start, length.or(Some(1)))?;
        let removed = span(this.len(), start, length)?;
        Units::joined(&[&this[..removed.start], &this[removed.end..]])
    });
    table.method("Insert", |this: Text, at: i32, inserted: Text| {
        let (before, after) = this.split_at(span(this.len(), at, None)?.start);
        Units::joined(&[before, &inserted, after])
    });
    for (name, on_the_left) in [("PadLeft", true), ("PadRight", false)] {
        table.overloads(Instance, name, "Int32 [Char]", move |call| {
            let (this, width): (Text, i32) = (call.take()?, call.take()?);
            let (mut padded, padding) =
                (Units::joined(&[&this])?, count(width)?.saturating_sub(this.len()));
            padded.repeat(call.optional()?.map_or(b' '.into(), |Char(unit)| unit), padding)?;
            padded.rotate_right(if on_the_left { padding } else { 0 });
            Ok(padded)
        });
    }
    for (name, start, end) in
        [("Trim", true, true), ("TrimStart", true, false), ("TrimEnd", false, true)]
    {
        table.overloads(Instance, name, "[Char] | CharArray", move |call| {
            let this: Text = call.take()?;
            let set = call
                .optional::<Option<Vec<Char>>>()?
                .flatten()
                .or(call.optional()?.map(|one| vec![one]));
            let set = units_of(set.unwrap_or_default());
            meter::spend(this.len() * (1 + set.len() / 16))?;
            let is_trimmed =
                |unit| if set.is_empty() { is_white_space(unit) } else { set.contains(&unit) };
            let rest = unicode::trim_start(&this, |unit| start && is_trimmed(unit));
            Text::copy_of(unicode::trim_end(rest, |unit| end && is_trimmed(unit)))
        });
    }
}

fn mapping(table: &mut Table) {
    for (name, map) in
        [("ToUpper", unicode::to_upper as fn(u16) -> u16), ("ToLower", unicode::to_lower)]
    {
        let mapped = move |this: Text| Units::collect(this.iter().copied().map(map));
        table.method(name, mapped);
        table.method(name, move |this: Text, _: Culture| mapped(this));
        table.method(&format!("{name}Invariant"), mapped);
    }
    table.method("Replace", |this: Text, Char(old), Char(new)| {
        Units::collect(this.iter().map(|&unit| if unit == old { new } else { unit }))
    });
    table.overloads(Instance, "Normalize", "[TextNormalizationForm]", |call| {
        normalized(&call.take()?, call)
    });
    table.overloads(Instance, "IsNormalized", "[TextNormalizationForm]", |call| {
        let this: Text = call.take()?;
        Ok(*normalized(&this, call)? == *this)
    });
}

fn normalized(text: &Text, call: &mut Overload) -> Fallible<Units> {
    meter::spend(20 * text.len())?;
    let text = String::from_utf16(text)
        .or(Err(Cause::argument("the string holds an unpaired surrogate")))?;
    let mut characters: Box<dyn Iterator<Item = char>> = match call.optional()? {
        None | Some(NormalizationForm(1)) => Box::new(text.nfc()),
        Some(NormalizationForm(2)) => Box::new(text.nfd()),
        Some(NormalizationForm(5)) => Box::new(text.nfkc()),
        Some(NormalizationForm(6)) => Box::new(text.nfkd()),
        Some(_) => return Err(Cause::argument("the NormalizationForm is not one of its members")),
    };
    let mut units = Units::new();
    characters.try_for_each(|character| units.push(character.encode_utf16(&mut [0; 2])))?;
    Ok(units)
}
