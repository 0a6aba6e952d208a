//! Prints one side alone, for a line-by-line diff such as git's.
//!
//! Nothing can be paired here, and one new `flag` would turn each later `flag2` into `flag3`. So
//! where made-up names are numbered, each gets a tag of what it names in the place of its number.
//! Methods keep the names that every command shows.

use foldhash::HashMap;

use super::naming::{self, Renames, without_number};
use super::parts::{Kind, Part, Word};
use crate::diff::checksum::checksum;

pub fn text(parts: &[Part]) -> String {
    let mut uses = first_uses(parts.iter(), |word| match word {
        Word::Part(index) => Some(parts[index].name),
        _ => None,
    });
    let made_up = parts.iter().filter(|part| part.is_made_up && part.kind == Kind::Field);
    let made_up = made_up.map(|part| (part.name, uses.remove(part.name).unwrap_or_default()));
    let (renames, mut text) = (tagged(made_up.collect()), String::new());
    // The order of the fields is that of the slots, which is no part of what the program does.
    let mut sorted: Vec<_> = parts.iter().collect();
    let name = |part: &Part| naming::shown(part.name, &renames).to_owned();
    sorted.sort_by_cached_key(|it| (it.kind as u8, (it.kind == Kind::Field).then(|| name(it))));
    for part in sorted {
        let locals = tagged(first_uses([part].into_iter(), Word::local).into_iter().collect());
        text.push_str(if part.kind == Kind::Method { "\n" } else { "" });
        naming::text(part, parts, &renames, &locals)
            .iter()
            .for_each(|line| text.extend([&**line, "\n"]));
    }
    text
}

/// How many lines may tell a name from its namesakes.
const MOST_LINES: usize = 8;

/// The keys of the first lines that each name stands in.
fn first_uses<'a>(
    parts: impl Iterator<Item = &'a Part<'a>>,
    name: impl Fn(Word<'a>) -> Option<&'a str>,
) -> HashMap<&'a str, Vec<&'a str>> {
    let mut uses: HashMap<_, Vec<_>> = HashMap::default();
    for line in parts.flat_map(|part| &part.lines) {
        for name in line.words.iter().copied().filter_map(&name) {
            let keys = uses.entry(name).or_default();
            keys.extend((keys.len() < MOST_LINES).then_some(&*line.key));
        }
    }
    uses
}

/// A tag depends on no more of a name's lines than tell it apart, so that few edits change it.
fn tagged<'a>(mut names: Vec<(&'a str, Vec<&str>)>) -> Renames<'a> {
    names.sort_unstable_by_key(|(name, _)| (without_number(name), name.len(), *name));
    let (mut renames, mut taken) = (Renames::default(), HashMap::default());
    for family in
        names.chunk_by(|a, b| without_number(a.0) == without_number(b.0)).filter(|it| it.len() > 1)
    {
        let mut counts: HashMap<_, usize> = HashMap::default();
        family
            .iter()
            .flat_map(|(_, lines)| starts(lines))
            .for_each(|start| *counts.entry(start).or_default() += 1);
        for (name, lines) in family {
            let own =
                starts(lines).find(|start| counts[start] == 1).or_else(|| starts(lines).last());
            let tag = checksum(&own.unwrap_or_default().join("\n")) & 0xFFF;
            let stem = format!("{}_{tag:03x}", without_number(name));
            // Names whose lines are all alike are numbered after all.
            let count: &mut usize = taken.entry(stem.clone()).or_default();
            *count += 1;
            renames.insert(name, if *count == 1 { stem } else { format!("{stem}_{count}") });
        }
    }
    renames
}

/// The first line may be only a declaration, so at least two count.
fn starts<'l>(lines: &'l [&'l str]) -> impl Iterator<Item = &'l [&'l str]> {
    (lines.len().min(2)..=lines.len().min(MOST_LINES)).map(|length| &lines[..length])
}
