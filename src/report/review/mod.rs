//! How two versions of a project differ.
//!
//! [`pairing`] finds each file's other version, and [`plan`] sorts the pairs into programs, scenes
//! and the rest. [`compare`] judges one program by all its parts. Whatever changed and couldn't be
//! seen is "not compared", which is a result like any other.

mod callers;
mod compare;
mod helpers;
mod html;
mod json;
mod markdown;
mod marks;
mod model;
mod pairing;
mod plan;
mod reviewer;
mod scene_lines;
mod scenes;
mod sections;
mod side;
mod sources;
mod text;
mod typed;
mod wording;

pub use self::compare::View;
pub use self::model::{Entry, NotCompared, Review, Status, StillNamed};
pub use self::reviewer::Reviewer;
pub use self::scenes::SceneEntry;

/// With `stat`, each format has the summaries alone.
impl Review {
    /// Whether a file starts as a review does, in any format.
    pub fn is_start_of_one(head: &[u8]) -> bool {
        let starts = [
            "Program added: ",
            "Program changed: ",
            "Program removed: ",
            "Scene added: ",
            "Scene changed: ",
            "Scene removed: ",
            "Prefab added: ",
            "Prefab changed: ",
            "Prefab removed: ",
            "Shared change 1, ",
            "Not compared: ",
            "0 programs changed, ",
            "* **Not compared:** ",
            "* **Warning:** in `",
            "<details><summary><code>",
            "<details><summary>Scene ",
            "<details><summary>Prefab ",
            "<details><summary>Shared change ",
            "{\n  \"programs\": [",
            html::HEAD.split("<style>").next().unwrap_or_default(),
        ];
        starts.iter().any(|start| head.starts_with(start.as_bytes()))
    }

    /// A unified diff, with a summary above each program.
    pub fn text(&self, stat: bool, color: bool) -> String {
        text::render(self, stat, color)
    }

    /// One object, for scripts.
    pub fn json(&self, stat: bool) -> String {
        json::render(self, stat)
    }

    /// A comment for a pull request.
    pub fn markdown(&self, stat: bool) -> String {
        markdown::render(self, stat)
    }

    /// One page, with no scripts and no outside resources.
    pub fn html(&self, stat: bool) -> String {
        html::render(self, stat)
    }
}
