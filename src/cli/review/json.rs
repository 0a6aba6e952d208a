//! A review as one JSON object, which `docs/review.md` describes.

use serde_json::json;

use super::{Entry, LineKind, Review};

pub fn render(review: &Review, stat: bool) -> String {
    let program = |entry: &Entry| {
        json!({
            "status": entry.status(),
            "old_path": entry.paths[0],
            "new_path": entry.paths[1],
            "class": entry.class,
            "source": entry.source,
            "lines_added": entry.diff.count(LineKind::Added),
            "lines_removed": entry.diff.count(LineKind::Removed),
            "changes": entry.diff.changes,
            "hunks": if stat { &[] } else { entry.diff.hunks.as_slice() },
        })
    };
    let review = json!({
        "programs": review.entries.iter().map(program).collect::<Vec<_>>(),
        "changed": review.count("changed"),
        "added": review.count("added"),
        "removed": review.count("removed"),
        "unchanged": review.unchanged,
    });
    format!("{review:#}\n")
}
