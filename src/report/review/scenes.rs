//! The part of a review that is about scenes and prefabs.

use std::path::PathBuf;

use serde::Serialize;

use super::model::{Review, Status};
use super::pairing::Pair;
use crate::base::printable::{printable, shown};
use crate::inspect::{BehaviourChange, Scene, ValueChange};
use crate::project::{FileError, Project};

/// A scene or a prefab whose behaviours differ.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct SceneEntry {
    /// Which versions have it.
    pub status: Status,
    /// The old file.
    pub old_path: Option<String>,
    /// The new file.
    pub new_path: Option<String>,
    /// What differs.
    pub behaviours: Vec<BehaviourChange>,
}

pub fn compare(projects: [&Project; 2], paths: &Pair<PathBuf>) -> Result<Review, FileError> {
    let read = |side: usize| {
        paths[side].as_ref().map_or(Ok(Scene::default()), |it| projects[side].scene(it))
    };
    let (old, new) = (read(0)?, read(1)?);
    let (behaviours, mut review) = (new.changes_since(&old), Review::default());
    let names = [0, 1].map(|side| Some(projects[side].name_of(paths[side].as_ref()?)));
    let name = names.iter().flatten().last().cloned().unwrap_or_default();
    // What both versions lack alike hides no change, but may explain one.
    if !behaviours.is_empty() || old.warnings != new.warnings {
        review
            .warnings
            .extend(new.warnings.into_iter().chain(old.warnings).map(|it| (name.clone(), it)));
        review.warnings.dedup();
    }
    if !behaviours.is_empty() {
        let [old_path, new_path] = names.map(|name| Some(shown(&name?)));
        review.scenes.push(SceneEntry {
            status: Status::of(paths),
            old_path,
            new_path,
            behaviours,
        });
    }
    Ok(review)
}

impl SceneEntry {
    /// `quote` sets text from the files apart.
    pub(super) fn heading(&self, quote: impl Fn(&str) -> String) -> String {
        let path = self.new_path.as_ref().or(self.old_path.as_ref()).map_or("", String::as_str);
        let kind = if path.to_lowercase().ends_with(".prefab") { "Prefab" } else { "Scene" };
        format!("{kind} {}: {}", self.status, quote(path))
    }

    /// Such as `Player/UI: brightness 0.9 → 0.35`. All of each is text from the files.
    pub(super) fn lines(&self) -> impl Iterator<Item = String> {
        self.behaviours.iter().flat_map(
            |BehaviourChange { status, object, program, shares_path, values, .. }| {
                let program = program.as_deref().unwrap_or("with no known program");
                let whole = (*status != "changed").then(|| format!("behaviour {program} {status}"));
                let values =
                    values.iter().map(|ValueChange { name, old, new, .. }| match (old, new) {
                        (Some(old), Some(new)) => format!("{name} {old} → {new}"),
                        (Some(old), None) => format!("{name} {old} removed"),
                        (None, new) => format!("{name} = {}", new.as_deref().unwrap_or_default()),
                    });
                let which = if *shares_path { format!(" (in {program})") } else { String::new() };
                whole
                    .into_iter()
                    .chain(values.map(move |value| value + &which))
                    .map(move |line| printable(&format!("{object}: {line}")).into_owned())
            },
        )
    }
}
