//! The members of `System.String` that compare and search.

use std::ops::Range;

use super::marshal::{Char, Culture, SplitOptions, StringComparison, units_of};
use super::table::Receiver::{Instance, Static};
use super::table::{Overload, Table};
use crate::vm::dotnet::collation::Comparison;
use crate::vm::dotnet::ranges::{backward_span, count, index_or_minus_one, span};
use crate::vm::dotnet::unicode::is_white_space;
use crate::vm::runtime::{Cause, Fallible, Text, Units, meter};

const CASE_AND_CULTURE: &str = "Boolean GlobalizationCultureInfo";

pub fn list(table: &mut Table) {
    comparing(table);
    searching(table);
    let replaced = format!("String String [StringComparison] | String String {CASE_AND_CULTURE}");
    table.overloads(Instance, "Replace", &replaced, |call| {
        let (this, old, new): (Text, Text, Option<Text>) =
            (call.take()?, call.take()?, call.take()?);
        replace(
            &this,
            &old,
            new.as_deref().unwrap_or_default(),
            comparison(call, Comparison::ORDINAL)?,
        )
    });
    let separated = ["CharArray [Int32] [StringSplitOptions]".to_owned()].into_iter().chain(
        ["Char", "String", "StringArray"]
            .map(|first| format!("{first} [Int32] StringSplitOptions")),
    );
    table.overloads(Instance, "Split", &separated.collect::<Vec<_>>().join("|"), split);
}

/// Takes the parameters that say how to compare, where the overload has any.
fn comparison(call: &mut Overload, usual: Comparison) -> Fallible<Comparison> {
    if let Some(StringComparison(number)) = call.optional()? {
        return Comparison::numbered(number);
    }
    let ignore_case = call.optional()?;
    call.optional::<Option<Culture>>()?;
    Ok(ignore_case.map_or(usual, |ignore_case| Comparison { ignore_case, ..Comparison::CULTURE }))
}

fn comparing(table: &mut Table) {
    for (name, same) in [("op_Equality", true), ("op_Inequality", false)] {
        table.function(name, move |a: Option<Text>, b: Option<Text>| {
            Ok((compare(a.as_deref(), b.as_deref(), Comparison::ORDINAL)? == 0) == same)
        });
    }
    table.overloads(Static, "Equals", "String String [StringComparison]", |call| {
        compare_whole(call, Comparison::ORDINAL).map(|order| order == 0)
    });
    table.method("Equals", |this: Text, other: Option<Text>, StringComparison(number)| {
        Ok(compare(Some(&this), other.as_deref(), Comparison::numbered(number)?)? == 0)
    });
    let (whole, parts) = ("String String", "String Int32 String Int32 Int32");
    let with_options =
        |first| format!("{first} [Boolean [GlobalizationCultureInfo]] | {first} StringComparison");
    table.overloads(Static, "Compare", &with_options(whole), |call| {
        compare_whole(call, Comparison::CULTURE)
    });
    table.overloads(Static, "Compare", &with_options(parts), |call| {
        compare_parts(call, Comparison::CULTURE)
    });
    table.overloads(Static, "CompareOrdinal", whole, |call| {
        compare_whole(call, Comparison::ORDINAL)
    });
    table.overloads(Static, "CompareOrdinal", parts, |call| {
        compare_parts(call, Comparison::ORDINAL)
    });
}

/// Null sorts first.
fn compare(left: Option<&[u16]>, right: Option<&[u16]>, how: Comparison) -> Fallible<i32> {
    match (left, right) {
        (Some(left), Some(right)) => how.compare(left, right),
        _ => Ok(left.is_some().cmp(&right.is_some()) as i32),
    }
}

fn compare_whole(call: &mut Overload, usual: Comparison) -> Fallible<i32> {
    let (left, right): (Option<Text>, Option<Text>) = (call.take()?, call.take()?);
    compare(left.as_deref(), right.as_deref(), comparison(call, usual)?)
}

fn compare_parts(call: &mut Overload, usual: Comparison) -> Fallible<i32> {
    let (left, left_start): (Option<Text>, i32) = (call.take()?, call.take()?);
    let (right, right_start): (Option<Text>, i32) = (call.take()?, call.take()?);
    let (length, how) = (call.take::<i32>()?, comparison(call, usual)?);
    let (Some(left), Some(right)) = (&left, &right) else {
        return compare(left.as_deref(), right.as_deref(), how);
    };
    let part = |text: &Text, start| -> Fallible<Range<usize>> {
        let rest = span(text.len(), start, None)?;
        Ok(rest.start..rest.end.min(rest.start + count(length)?))
    };
    how.compare(&left[part(left, left_start)?], &right[part(right, right_start)?])
}

/// Takes a character or a string.
fn wanted(call: &mut Overload) -> Fallible<Vec<u16>> {
    match call.optional()? {
        Some(Char(unit)) => Ok(vec![unit]),
        None => {
            let text: Text = call.take()?;
            meter::spend(text.len() / 8).map(|()| text.to_vec())
        }
    }
}

fn searching(table: &mut Table) {
    let affix = format!("Char | String [StringComparison] | String {CASE_AND_CULTURE}");
    table.overloads(Instance, "StartsWith", &affix, |call| {
        let (this, prefix): (Text, _) = (call.take()?, wanted(call)?);
        comparison(call, Comparison::CULTURE)?.starts_with(&this, &prefix)
    });
    table.overloads(Instance, "EndsWith", &affix, |call| {
        let (this, suffix): (Text, _) = (call.take()?, wanted(call)?);
        comparison(call, Comparison::CULTURE)?
            .starts_with(&this[this.len().saturating_sub(suffix.len())..], &suffix)
    });
    table.overloads(
        Instance,
        "Contains",
        "Char [StringComparison] | String [StringComparison]",
        |call| index_of(call).map(|index| index >= 0),
    );
    let located = "Char [Int32 [Int32]] | String [Int32 [Int32]] [StringComparison]";
    table.overloads(Instance, "IndexOf", &format!("{located} | Char StringComparison"), index_of);
    table.overloads(Instance, "LastIndexOf", located, last_index_of);
    table.overloads(Instance, "IndexOfAny", "CharArray [Int32 [Int32]]", |call| {
        let (this, set): (Text, _) = (call.take()?, units_of(call.take()?));
        find_any(
            &this,
            &set,
            span(this.len(), call.optional()?.unwrap_or(0), call.optional::<i32>()?)?,
        )
    });
    table.overloads(Instance, "LastIndexOfAny", "CharArray [Int32 [Int32]]", |call| {
        let (this, set): (Text, _) = (call.take()?, units_of(call.take()?));
        if this.is_empty() {
            return Ok(-1);
        }
        find_any(&this, &set, backward_span(this.len(), call.optional()?, call.optional()?)?.rev())
    });
}

fn index_of(call: &mut Overload) -> Fallible<i32> {
    let (this, wanted): (Text, _) = (call.take()?, wanted(call)?);
    let range = span(this.len(), call.optional()?.unwrap_or(0), call.optional::<i32>()?)?;
    let how = comparison(call, Comparison::CULTURE)?;
    how.find(&this[..range.end], &wanted, range.start..=range.end).map(index_or_minus_one)
}

fn last_index_of(call: &mut Overload) -> Fallible<i32> {
    let this: Text = call.take()?;
    let (seeks_string, wanted) = (call.next_is::<Text>(), wanted(call)?);
    let (mut last, mut length): (Option<i32>, Option<i32>) = (call.optional()?, call.optional()?);
    let how = comparison(call, Comparison::CULTURE)?;
    if this.is_empty() && (!seeks_string || matches!(last, None | Some(-1 | 0))) {
        return Ok(if wanted.is_empty() { 0 } else { -1 });
    }
    // The search for a string may start just past the end.
    if seeks_string && last == Some(this.len() as i32) {
        (last, length) = (None, length.map(|length| length - i32::from(length > 0)));
    }
    let range = backward_span(this.len(), last, length)?;
    if wanted.is_empty() {
        return Ok(range.end as i32 - 1);
    }
    how.find(&this[..range.end], &wanted, range.rev()).map(index_or_minus_one)
}

fn find_any(text: &[u16], set: &[u16], positions: impl Iterator<Item = usize>) -> Fallible<i32> {
    for position in positions {
        meter::spend(1 + set.len() / 8)?;
        if set.contains(&text[position]) {
            return Ok(position as i32);
        }
    }
    Ok(-1)
}

pub fn replace(mut text: &[u16], old: &[u16], new: &[u16], how: Comparison) -> Fallible<Units> {
    if old.is_empty() {
        return Err(Cause::argument("the string to replace is empty"));
    }
    let mut replaced = Units::new();
    while let Some(at) = how.find(text, old, 0..text.len())? {
        replaced.push(&text[..at])?;
        replaced.push(new)?;
        text = &text[at + old.len()..];
    }
    replaced.push(text).map(|()| replaced)
}

/// Takes the separators. `None` stands for white space, which an empty array asks for.
fn separators(call: &mut Overload) -> Fallible<Option<Vec<Text>>> {
    let listed: Vec<Option<Text>> = if let Some(texts) = call.optional::<Option<Vec<_>>>()? {
        texts.unwrap_or_default()
    } else if let Some(text) = call.optional()? {
        vec![text]
    } else {
        let characters = call
            .optional::<Option<Vec<Char>>>()?
            .flatten()
            .or(call.optional()?.map(|one| vec![one]));
        let texts =
            characters.into_iter().flatten().map(|Char(unit)| Text::copy_of(&[unit]).map(Some));
        texts.collect::<Fallible<_>>()?
    };
    let is_given = !listed.is_empty();
    Ok(is_given.then(|| listed.into_iter().flatten().filter(|text| !text.is_empty()).collect()))
}

fn split(call: &mut Overload) -> Fallible<Vec<Text>> {
    let (this, separators): (Text, _) = (call.take()?, separators(call)?);
    let most = count(call.optional()?.unwrap_or(i32::MAX))?;
    let keeps_empty = match call.optional()? {
        None | Some(SplitOptions(0)) => true,
        Some(SplitOptions(1)) => false,
        Some(_) => return Err(Cause::argument("the StringSplitOptions is not one of its members")),
    };
    let separator_at = |at: usize| -> Fallible<Option<usize>> {
        let Some(separators) = &separators else {
            return meter::spend(2).map(|()| is_white_space(this[at]).then_some(1));
        };
        for separator in separators {
            if Comparison::ORDINAL.starts_with(&this[at..], separator)? {
                return Ok(Some(separator.len()));
            }
        }
        meter::spend(1).map(|()| None)
    };
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    while at < this.len() && most > 1 {
        let Some(length) = separator_at(at)? else {
            at += 1;
            continue;
        };
        if keeps_empty || at > start {
            if parts.len() + 1 == most {
                break;
            }
            parts.push(Text::copy_of(&this[start..at])?);
        }
        at += length;
        start = at;
    }
    if most > 0 && (keeps_empty || start < this.len()) {
        parts.push(Text::copy_of(&this[start..])?);
    }
    Ok(parts)
}
