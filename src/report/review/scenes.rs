//! The part of a review that is about scenes and prefabs.

use std::path::PathBuf;

use serde::Serialize;

use super::model::{Review, Status};
use super::pairing::Pair;
use super::plan::latest;
use crate::base::printable::{counted, shown};
use crate::inspect::{BehaviourChange, Scene};
use crate::project::{FileError, Project, Role};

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
    let read = |side: usize, hidden: &[String]| {
        paths[side]
            .as_ref()
            .map_or(Ok(Scene::default()), |it| projects[side].scene_without(it, hidden))
    };
    let (mut old, mut new, mut review) = (read(0, &[])?, read(1, &[])?, Review::default());
    let names = [0, 1].map(|side| Some(projects[side].name_of(paths[side].as_ref()?)));
    let name = latest(&names).cloned().unwrap_or_default();
    if [0, 1].iter().any(|&side| paths[side].as_ref().is_some_and(|it| projects[side].is_named(it)))
    {
        let warnings = new.warnings.iter().chain(&old.warnings);
        review.warnings.extend(warnings.map(|it| (name.clone(), it.clone())));
        review.warnings.dedup();
    }
    // All that is in a prefab which only one version can see would pass for added or removed.
    let mut lopsided = Vec::new();
    for (scene, other) in [(&old, 1), (&new, 0)] {
        let has = |guid: &&String| {
            let place = u128::from_str_radix(guid, 16).ok().zip(paths[other].as_ref());
            place
                .and_then(|(guid, near)| projects[other].file(guid, near))
                .is_some_and(|it| Role::of(it) == Role::Scene)
        };
        lopsided.extend(scene.missing_prefabs.iter().filter(has).cloned());
    }
    if !lopsided.is_empty() {
        (old, new) = (read(0, &lopsided)?, read(1, &lopsided)?);
        let prefabs = counted(lopsided.len(), "prefab");
        review.miss(&name, &format!("one version lacks {prefabs} that it has instances of"));
    }
    let behaviours = new.changes_since(&old);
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
