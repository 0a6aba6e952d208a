//! The words and signs that the formats share.

use super::model::NotCompared;
use crate::diff::{Change, ChangeKind, Hunk, LineKind, Subject};

pub const NOT_COMPARED: &str = "Not compared";

impl NotCompared {
    pub(super) fn line(&self, quote: impl Fn(&str) -> String) -> String {
        format!("{}: {}", quote(&self.path), quote(&self.reason))
    }
}

/// The lines of a summary. `quote` marks up, and makes safe, the text that comes from a program.
pub fn summary(changes: &[Change], quote: impl Fn(&str) -> String) -> impl Iterator<Item = String> {
    // One edit renumbers many names, or changes many copies of a helper, so they share a line.
    let shares_line = |it: &Change| {
        use Subject::{Ability, Event, Function, InterfaceName, OnlyInstructions, PublicVariable};
        matches!(
            it.subject,
            Ability | Event | Function | InterfaceName | OnlyInstructions | PublicVariable
        )
    };
    let lines =
        changes.chunk_by(move |a, b| shares_line(a) && (a.subject, a.kind) == (b.subject, b.kind));
    // Most new externs are additions and comparisons. Those that matter are new abilities.
    let lines = lines.filter(|changes| changes[0].subject != Subject::Extern);
    lines.map(move |changes| {
        let details: Vec<_> = changes.iter().map(|change| details(change, &quote)).collect();
        let separator = if changes[0].subject == Subject::PublicVariable { "; " } else { ", " };
        format!(
            "{} {}: {}",
            <&str>::from(changes[0].subject),
            verb(&changes[0]),
            details.join(separator)
        )
    })
}

fn verb(change: &Change) -> &'static str {
    match change.kind {
        ChangeKind::Added => "added",
        ChangeKind::Removed => "removed",
        ChangeKind::Changed => "changed",
    }
}

fn details(change: &Change, quote: impl Fn(&str) -> String) -> String {
    let name = match &change.method {
        None if change.subject == Subject::OnlyInstructions && change.name.is_empty() => {
            Some("the C# is the same".to_owned())
        }
        // Callers know a method by its number, so a new number is news.
        Some(method) if change.kind != ChangeKind::Changed && change.name.starts_with("__") => {
            Some(format!("{} ({})", quote(method), quote(&change.name)))
        }
        Some(method) => Some(quote(method)),
        None => Some(&change.name).filter(|name| !name.is_empty()).map(|name| quote(name)),
    };
    let states: Vec<_> =
        [&change.old, &change.new].into_iter().flatten().map(|state| quote(state)).collect();
    let details: Vec<_> =
        name.into_iter().chain((!states.is_empty()).then(|| states.join(" → "))).collect();
    details.join(", ")
}

pub fn hunk_header(hunk: &Hunk) -> String {
    let range = |start: usize, absent: LineKind| {
        let length = hunk.lines.iter().filter(|line| line.kind != absent).count();
        // An empty range is known by the line before it.
        format!("{},{length}", start - usize::from(length == 0))
    };
    format!(
        "@@ -{} +{} @@ {}",
        range(hunk.old_start, LineKind::Added),
        range(hunk.new_start, LineKind::Removed),
        hunk.function
    )
}

pub fn sign(kind: LineKind) -> char {
    match kind {
        LineKind::Added => '+',
        LineKind::Removed => '-',
        _ => ' ',
    }
}
