//! Prints both sides in one side's made-up names: the new members, which every other command
//! shows too, and the old locals.

use foldhash::{HashMap, HashSet};

use super::pairing::{Partners, facing, ranked};
use super::parts::{Kind, Line, Part, Word};
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::MADE_UP;

/// What each made-up name is shown as, if not as itself.
pub type Renames<'a> = HashMap<&'a str, String>;

pub fn without_number(name: &str) -> &str {
    name.trim_end_matches(|character: char| character.is_ascii_digit())
}

/// What a name is in any program, whatever namesakes it has there.
pub fn stem(name: &str) -> &str {
    let suffix = name.strip_prefix(MADE_UP).and_then(|rest| rest.find('_'));
    without_number(suffix.map_or(name, |at| &name[..MADE_UP.len() + at]))
}

/// For the old side.
pub fn of_parts<'a>([old, new]: [&[Part<'a>]; 2], partners: &Partners) -> Renames<'a> {
    let made_up = |parts: &[Part<'a>]| -> Vec<_> {
        parts.iter().filter(|it| it.is_made_up).map(|it| it.name).collect()
    };
    let pairs = new.iter().zip(&partners[1]).filter_map(|(part, partner)| {
        let partner = &old[(*partner)?];
        (part.is_made_up && partner.is_made_up).then_some([part.name, partner.name])
    });
    let others = old.iter().flat_map(Part::words).filter_map(|word| word.name().or(word.local()));
    lend([&made_up(new), &made_up(old)], pairs, others.collect())
}

pub fn of_locals<'a>(parts: [&Part<'a>; 2]) -> Renames<'a> {
    let locals = parts.map(|part| part.words().filter_map(Word::local).collect::<Vec<_>>());
    if locals[0] == locals[1] {
        return Renames::default();
    }
    let votes =
        facing(parts).into_iter().filter_map(|(old, new)| Some([old.local()?, new.local()?]));
    let namesakes = locals[0].iter().map(|&name| [name, name]);
    let pairs = ranked(votes).into_iter().chain(namesakes);
    lend([&locals[0], &locals[1]], pairs, parts[1].words().filter_map(Word::name).collect())
}

/// Goes through `pairs` of a lender's and a borrower's name, the likeliest first. No two of the
/// borrower's names end up as one, and none as one of the `others` that it uses, so its text means
/// what it meant.
fn lend<'a>(
    [lender, borrower]: [&[&'a str]; 2],
    pairs: impl Iterator<Item = [&'a str; 2]>,
    others: HashSet<&str>,
) -> Renames<'a> {
    let (mut renames, mut lent) = (Renames::default(), HashSet::default());
    let own: HashSet<_> = borrower.iter().copied().collect();
    for [lender, borrower] in pairs {
        let is_free = own.contains(borrower)
            && !renames.contains_key(borrower)
            && (lender == borrower || !others.contains(lender));
        if is_free && lent.insert(lender) {
            renames.insert(borrower, lender.to_owned());
        }
    }
    let lender: HashSet<_> = lender.iter().copied().collect();
    let mut numbers: HashMap<_, usize> = HashMap::default();
    for name in borrower.iter().copied().filter(|name| lender.contains(name)) {
        renames.entry(name).or_insert_with(|| {
            let stem = without_number(name);
            let number = numbers.entry(stem).or_insert(1);
            loop {
                *number += 1;
                let fresh = format!("{stem}{number}");
                if ![&lender, &own, &others].iter().any(|names| names.contains(&*fresh)) {
                    return fresh;
                }
            }
        });
    }
    renames
}

pub fn text(part: &Part, class: &[Part], parts: &Renames, locals: &Renames) -> Vec<Tokens> {
    let line = |line: &Line| {
        let mut tokens = Tokens::with_room(4 * line.depth + line.key.len());
        for _ in 0..if line.words.is_empty() { 0 } else { line.depth } {
            tokens.push(TokenKind::Plain, "    ");
        }
        for word in &line.words {
            match *word {
                Word::Kept(kind, text) => tokens.push(kind, text),
                Word::Local(name) => tokens.push(TokenKind::Local, shown(name, locals)),
                Word::Part(index) => {
                    let is_method = class[index].kind == Kind::Method;
                    let kind = if is_method { TokenKind::Function } else { TokenKind::Field };
                    tokens.push(kind, shown(class[index].name, parts));
                }
            }
        }
        tokens
    };
    part.lines.iter().map(line).collect()
}

pub fn shown<'a>(name: &'a str, renames: &'a Renames) -> &'a str {
    renames.get(name).map_or(name, String::as_str)
}
