//! A review as people read it: each program with the hunks that are its own, and then, once, each
//! change that several programs share, or the copies of a helper in one.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::iter::zip;

use indexmap::IndexMap;

use super::model::{Entry, Review, Status, StillNamed};
use super::wording::summary;
use crate::base::printable::counted;
use crate::diff::{self, Change, Hunk};

pub struct Section<'a> {
    pub subject: Subject<'a>,
    /// The program that the hunks are taken from.
    pub entry: &'a Entry,
    pub hunks: Vec<&'a Hunk>,
}

pub enum Subject<'a> {
    /// With the numbers of the shared changes that it has.
    Program { shared: Vec<usize> },
    /// With each program that has it, and the functions where.
    Shared { number: usize, places: Vec<(&'a Entry, Vec<String>)> },
}

/// The hunks of one program that are part of one shared change: how often each function has each shape.
type Places<'a> = BTreeMap<&'a str, HashMap<&'a str, usize>>;

pub fn sections(review: &Review, stat: bool) -> Vec<Section<'_>> {
    let shapes: Vec<_> = review.entries.iter().map(|entry| shapes(entry, stat)).collect();
    let holders = holders(&review.entries, &shapes);
    let (mut programs, mut changes) = (Vec::new(), Vec::<Section>::new());
    let (mut numbers, mut shown) = (HashMap::new(), HashSet::new());
    for (entry, shapes) in zip(&review.entries, &shapes) {
        let (mut own, mut shared) = (Vec::new(), BTreeMap::<_, Places>::new());
        for (hunk, shape) in zip(&entry.diff.hunks, shapes) {
            let Some((shape, holders)) = shape.as_deref().and_then(|it| holders.get_key_value(it))
            else {
                own.push(hunk);
                continue;
            };
            // What the same programs share is one change.
            let number = *numbers.entry(holders).or_insert_with(|| {
                let subject = Subject::Shared { number: changes.len() + 1, places: Vec::new() };
                changes.push(Section { subject, entry, hunks: Vec::new() });
                changes.len()
            });
            changes[number - 1].hunks.extend(shown.insert(shape).then_some(hunk));
            let counts = shared.entry(number).or_default().entry(&hunk.function).or_default();
            *counts.entry(shape).or_default() += 1;
        }
        let subject = Subject::Program { shared: shared.keys().copied().collect() };
        // One that has nothing of its own is only named, in the changes that it shares.
        if !own.is_empty() || shared.is_empty() || has_more_than_hunks(entry) {
            programs.push(Section { subject, entry, hunks: own });
        }
        for (number, functions) in shared {
            if let Subject::Shared { places, .. } = &mut changes[number - 1].subject {
                places.push((entry, functions.into_iter().map(place).collect()));
            }
        }
    }
    programs.into_iter().chain(changes).collect()
}

fn has_more_than_hunks(entry: &Entry) -> bool {
    use diff::Subject::{Event, Extern, Function, PublicVariable};
    let is_in_hunks =
        |it: &Change| matches!(it.subject, Event | Function | PublicVariable | Extern);
    !entry.has_constants
        || !entry.still_named.is_empty()
        || !entry.diff.changes.iter().all(is_in_hunks)
}

/// For each hunk that is shown. `None` for one that can't be shared: a program that is new or gone
/// is shown whole.
fn shapes(entry: &Entry, stat: bool) -> Vec<Option<String>> {
    let hunks = entry.diff.hunks.iter().filter(|_| !stat);
    hunks.map(|hunk| (entry.status() == Status::Changed).then(|| entry.diff.shape(hunk))).collect()
}

/// The programs that have each shape, for the shapes that are shown once.
fn holders<'a>(
    entries: &[Entry],
    shapes: &'a [Vec<Option<String>>],
) -> HashMap<&'a str, BTreeSet<usize>> {
    let mut found: HashMap<&str, Vec<_>> = HashMap::new();
    for (program, (entry, shapes)) in zip(entries, shapes).enumerate() {
        for (hunk, shape) in zip(&entry.diff.hunks, shapes) {
            if let Some(shape) = shape {
                found.entry(shape).or_default().push((program, hunk));
            }
        }
    }
    let is_shared = |hunks: &[(usize, &Hunk)]| {
        hunks.iter().any(|(program, _)| *program != hunks[0].0) || are_in_copies(hunks)
    };
    let shared = found.into_iter().filter(|(_, hunks)| is_shared(hunks));
    shared.map(|(shape, hunks)| (shape, hunks.iter().map(|it| it.0).collect())).collect()
}

/// A generic helper is compiled once for each type: `GetComponents`, `GetComponents2` and so on. Those
/// differ in little but numbers, so one stands for all, context included.
fn are_in_copies(hunks: &[(usize, &Hunk)]) -> bool {
    let outline = |hunk: &Hunk| {
        let texts = hunk.lines.iter().map(|line| &line.text).chain([&hunk.function]);
        texts
            .map(|it| it.replace(|it: char| it.is_ascii_digit() || it == '-', ""))
            .collect::<Vec<_>>()
    };
    let [(_, first), others @ ..] = hunks else { return false };
    first.is_csharp
        && others.iter().any(|(_, other)| other.function != first.function)
        && others.iter().all(|(_, other)| outline(other) == outline(first))
}

/// A function that has one hunk several times says so, since that is shown once.
fn place((function, counts): (&str, HashMap<&str, usize>)) -> String {
    match counts.into_values().max() {
        Some(count @ 2..) => format!("{function} ({count} times)"),
        _ => function.to_owned(),
    }
}

/// Each `quote` marks up, and makes safe, the text that comes from a program.
impl Section<'_> {
    pub fn heading(&self, quote: impl Fn(&str) -> String) -> String {
        match &self.subject {
            Subject::Program { .. } => {
                format!("{} {}", quote(&self.entry.title()), self.entry.status())
            }
            Subject::Shared { number, places } => {
                let holders = match &places[..] {
                    [(_, methods)] => counted(methods.len(), "method"),
                    programs => counted(programs.len(), "program"),
                };
                format!("Shared change {number}, in {holders}")
            }
        }
    }

    /// How much changed, and where to find it.
    pub fn extent(&self, quote: impl Fn(&str) -> String, link: impl Fn(usize) -> String) -> String {
        match &self.subject {
            Subject::Program { shared } if shared.is_empty() => self.entry.line_counts(),
            Subject::Program { shared } => {
                let numbers: Vec<_> = shared.iter().copied().map(link).collect();
                format!(
                    "{}, {} in shared change{} {}",
                    self.entry.line_counts(),
                    if self.hunks.is_empty() { "all" } else { "some" },
                    if shared.len() > 1 { "s" } else { "" },
                    numbers.join(", ")
                )
            }
            Subject::Shared { .. } => format!("shown as it is in {}", quote(&self.entry.title())),
        }
    }

    pub fn summary(&self, quote: impl Fn(&str) -> String) -> Vec<String> {
        match &self.subject {
            Subject::Program { .. } => {
                use diff::Subject::{Ability, GraphValue};
                // Of a program that is shown whole, only what its lines don't say is news.
                let is_shown_whole =
                    self.entry.status() != Status::Changed && !self.hunks.is_empty();
                let mut changes = self.entry.diff.changes.clone();
                changes.retain(|it| !is_shown_whole || matches!(it.subject, Ability | GraphValue));
                summary(&changes, quote).collect()
            }
            Subject::Shared { places, .. } => {
                let mut holders = IndexMap::<_, Vec<_>>::new();
                for (entry, functions) in places {
                    let name = entry.class.clone().unwrap_or_else(|| entry.title());
                    holders.entry(functions).or_default().push(name);
                }
                let line = |(functions, names): (&Vec<_>, Vec<_>)| {
                    format!("{}: {}", list(&names, &quote), list(functions, &quote))
                };
                holders.into_iter().map(line).collect()
            }
        }
    }

    pub fn warnings(&self, quote: impl Fn(&str) -> String) -> Vec<String> {
        let Subject::Program { .. } = self.subject else { return Vec::new() };
        let mut warnings = Vec::new();
        if !self.entry.has_constants {
            warnings.push("it isn't built, so the constants in its code are unknown".to_owned());
        }
        for StillNamed { name, by } in &self.entry.still_named {
            warnings.push(format!(
                "{} is gone, but is still named by {}",
                quote(name),
                list(by, &quote)
            ));
        }
        warnings
    }
}

fn list(items: &[impl AsRef<str>], quote: impl Fn(&str) -> String) -> String {
    items.iter().map(|item| quote(item.as_ref())).collect::<Vec<_>>().join(", ")
}
