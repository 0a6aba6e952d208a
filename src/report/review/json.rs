//! A review as one JSON object, which `docs/review.md` describes.

use serde::Serialize;

use super::model::{Entry, NotCompared, Review, Status, StillNamed};
use super::scenes::SceneEntry;
use crate::diff::{Change, Hunk, LineKind};

#[derive(Serialize)]
struct Document<'a> {
    programs: Vec<Program<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    scenes: &'a [SceneEntry],
    uncompared: Vec<Uncompared<'a>>,
    changed: usize,
    added: usize,
    removed: usize,
    unchanged: usize,
    not_compared: usize,
}

#[derive(Serialize)]
struct Uncompared<'a> {
    status: &'static str,
    path: &'a str,
    reason: &'a str,
    is_unreadable: bool,
}

#[derive(Serialize)]
struct Program<'a> {
    status: Status,
    old_path: Option<&'a str>,
    new_path: Option<&'a str>,
    class: Option<&'a str>,
    source: Option<&'a str>,
    has_constants: bool,
    lines_added: usize,
    lines_removed: usize,
    changes: &'a [Change],
    still_named: &'a [StillNamed],
    hunks: &'a [Hunk],
}

pub fn render<'a>(review: &'a Review, stat: bool) -> String {
    let program = |entry: &'a Entry| Program {
        status: entry.status(),
        old_path: entry.paths[0].as_deref(),
        new_path: entry.paths[1].as_deref(),
        class: entry.class.as_deref(),
        source: entry.source.as_deref(),
        has_constants: entry.has_constants,
        lines_added: entry.diff.count(LineKind::Added),
        lines_removed: entry.diff.count(LineKind::Removed),
        changes: &entry.diff.changes,
        still_named: &entry.still_named,
        hunks: if stat { &[] } else { &entry.diff.hunks },
    };
    let uncompared = |NotCompared { path, reason, error }: &'a NotCompared| Uncompared {
        status: "not compared",
        path,
        reason,
        is_unreadable: error.is_some(),
    };
    let document = Document {
        programs: review.entries.iter().map(program).collect(),
        scenes: &review.scenes,
        uncompared: review.not_compared.iter().map(uncompared).collect(),
        changed: review.count(Status::Changed),
        added: review.count(Status::Added),
        removed: review.count(Status::Removed),
        unchanged: review.unchanged,
        not_compared: review.not_compared.len(),
    };
    crate::report::page::json(&document)
}
