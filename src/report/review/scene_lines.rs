//! The scenes of a review as people read them: each change once, however many objects have it.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::model::Status;
use super::scenes::SceneEntry;
use crate::base::printable::{counted, printable};
use crate::inspect::{BehaviourChange, ValueChange};

/// Of more objects than this with one change, the rest are only counted.
const MOST_NAMED: usize = 3;

pub struct SceneSection<'a> {
    scene: &'a SceneEntry,
    /// Such as `Player/UI: brightness 0.9 → 0.35`. All of each is text from the files.
    pub lines: Vec<String>,
}

/// A change without the paths in it, which differ between a prefab and its instances.
type Essence<'a> = (&'a str, Option<&'a str>, Option<[Option<&'a str>; 3]>);

pub fn scene_sections(scenes: &[SceneEntry]) -> Vec<SceneSection<'_>> {
    let mut owners = HashMap::default();
    for (index, prefab) in scenes.iter().enumerate().filter(|(_, it)| it.is_prefab()) {
        let own = prefab.behaviours.iter().filter(|it| !it.is_in_instance);
        owners.extend(own.flat_map(essences).map(|essence| (essence, index)));
    }
    let section = |(index, scene)| {
        let is_a_prefabs = |essence: Essence| owners.get(&essence).is_some_and(|it| *it != index);
        SceneSection { scene, lines: lines(scene, is_a_prefabs) }
    };
    scenes.iter().enumerate().map(section).collect()
}

fn essences(it: &BehaviourChange) -> impl Iterator<Item = Essence<'_>> {
    let whole = (it.status != "changed").then_some(None);
    let values = it.values.iter().map(|value| Some(essence(value)));
    whole.into_iter().chain(values).map(|value| (it.status, it.program.as_deref(), value))
}

fn essence(ValueChange { name, old, new }: &ValueChange) -> [Option<&str>; 3] {
    let [old, new] = [old, new].map(|value| match value.as_deref()? {
        text if text.contains('"') && !text.ends_with(')') => Some(text),
        reference => reference.rsplit('/').next(),
    });
    [Some(name), old, new]
}

fn lines(scene: &SceneEntry, is_a_prefabs: impl Fn(Essence) -> bool) -> Vec<String> {
    if scene.status == Status::Removed {
        let gone = scene.behaviours.iter().filter(|it| it.status == "removed").count();
        return vec![format!("with its {}", counted(gone, "behaviour"))];
    }
    let (mut objects, mut inherited) = (IndexMap::<_, Vec<&str>>::new(), 0);
    for it in &scene.behaviours {
        let program = it.program.as_deref();
        let is_inherited = |value| it.is_in_instance && is_a_prefabs((it.status, program, value));
        let values: Vec<_> =
            it.values.iter().filter(|value| !is_inherited(Some(essence(value)))).collect();
        if values.is_empty() && (it.status == "changed" || is_inherited(None)) {
            inherited += 1;
            continue;
        }
        for change in changes(it, &values) {
            objects.entry(change).or_default().push(&it.object);
        }
    }
    let mut lines = Vec::new();
    for (change, objects) in objects {
        let (named, others) = objects.split_at(objects.len().min(MOST_NAMED));
        let others =
            if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
        lines.push(printable(&format!("{}{others}: {change}", named.join(", "))).into_owned());
    }
    if inherited > 0 {
        lines.push(format!(
            "{} in instances changed as a prefab of this review did",
            counted(inherited, "object")
        ));
    }
    lines
}

/// A value that became another has a line of its own. Those that are new share one, as do those that
/// are gone.
fn changes(it: &BehaviourChange, values: &[&ValueChange]) -> Vec<String> {
    let (mut changes, mut added, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    for ValueChange { name, old, new } in values {
        match (old, new) {
            (Some(old), Some(new)) => changes.push(format!("{name} {old} → {new}")),
            (Some(old), None) => removed.push(format!("{name} {old} removed")),
            (None, new) => added.push(format!("{name} = {}", new.as_deref().unwrap_or_default())),
        }
    }
    let program = it.program.as_deref().unwrap_or("with no known program");
    if it.status != "changed" {
        added.insert(0, format!("behaviour {program} {}", it.status));
    }
    changes.extend([added, removed].iter().filter(|it| !it.is_empty()).map(|it| it.join("; ")));
    let which = if it.shares_path && it.status == "changed" {
        format!(" (in {program})")
    } else {
        String::new()
    };
    changes.into_iter().map(|change| change + &which).collect()
}

impl SceneSection<'_> {
    /// `quote` sets text from the files apart.
    pub fn heading(&self, quote: impl Fn(&str) -> String) -> String {
        let kind = if self.scene.is_prefab() { "Prefab" } else { "Scene" };
        format!("{kind} {}: {}", self.scene.status, quote(self.scene.path()))
    }
}

impl SceneEntry {
    fn path(&self) -> &str {
        self.new_path.as_ref().or(self.old_path.as_ref()).map_or("", String::as_str)
    }

    fn is_prefab(&self) -> bool {
        self.path().to_lowercase().ends_with(".prefab")
    }
}
