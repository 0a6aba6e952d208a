//! The Udon side of a scene or a prefab: its behaviours, how two versions differ, and its wiring.

mod around;
mod changes;
mod components;
mod controls;
mod datum;
mod links;
mod misses;
mod model;
mod pairs;
mod proxy;
mod read;
mod sends;
mod stage;
mod switches;
mod table;
mod wires;
mod wiring;

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use self::around::Around;
pub use self::changes::{BehaviourChange, ValueChange};
pub(crate) use self::components::known_classes;
pub use self::datum::{Call, Datum, Link};
pub use self::model::{Behaviour, Setting};
pub(crate) use self::stage::Piece;
pub use self::stage::Stage;
pub use self::wires::{Sender, Wire, WireKind};
use crate::base::diagnostic::Report;
use crate::base::printable::counted;
use crate::catalog::Api;
use crate::container::Error;
use crate::container::scene::{self, Allowance, Detail};
use crate::project::names::project_path;
use crate::project::samples::is_sample;
use crate::project::{FileError, Parts, Project, Role};

/// The behaviours of a scene or a prefab, with the overrides of prefab instances applied.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// Sorted by the paths of their GameObjects.
    pub behaviours: Vec<Behaviour>,
    /// The guids of the prefabs that have instances but weren't found. Of their behaviours only what
    /// is overridden is known.
    pub missing_prefabs: Vec<String>,
    /// What couldn't be known about it.
    pub warnings: Vec<String>,
    /// The same without the missing prefabs.
    pub(crate) caveats: Vec<String>,
    /// The id of every object, and whether it is active itself.
    ids: HashMap<i64, bool>,
    controls: Vec<controls::Control>,
    /// The guid of each instance's prefab, by the instance's id.
    prefabs: HashMap<i64, u128>,
}

impl Project {
    /// Reads a scene or a prefab as a stream, and keeps only what bears on Udon.
    pub fn scene(&self, path: &Path) -> Result<Scene, FileError> {
        self.scene_without(path, &[])
    }

    /// The same, as if the prefabs with these guids were missing.
    pub(crate) fn scene_without(
        &self,
        path: &Path,
        prefabs: &[String],
    ) -> Result<Scene, FileError> {
        let mut around = Around::new(self, path, Detail::Udon);
        around.hidden = prefabs;
        Scene::read(&mut self.open(path)?, &around).map_err(self.blame(path))
    }

    /// Like [`Scene::check`], without what a prefab is to blame for that is checked too, or is VRChat's.
    pub(crate) fn check_wiring(&self, scene: &Scene, path: &Path, api: Option<&Api>) -> Report {
        let read = |guid| {
            let prefab =
                self.file(guid, path).filter(|it| self.covers(it) || self.is_unasked_sample(it))?;
            self.scene(prefab).ok().map(|prefab| (prefab.behaviours, prefab.controls))
        };
        wiring::check((&scene.behaviours, &scene.controls), &scene.prefabs, &read, api)
    }

    /// Each behaviour that runs a program, with the scene or the prefab that it is in.
    pub fn uses(&self, program: &Parts) -> Result<Vec<(PathBuf, Behaviour)>, FileError> {
        let paths: Vec<_> = program.paths().map(project_path).collect();
        let runs_it =
            |it: &Behaviour| it.source.iter().chain(&it.compiled).any(|path| paths.contains(path));
        let mut uses = Vec::new();
        for path in self.all_paths().iter().filter(|path| Role::of(path) == Role::Scene) {
            let behaviours = self.scene(path)?.behaviours.into_iter().filter(runs_it);
            uses.extend(behaviours.map(|behaviour| (path.clone(), behaviour)));
        }
        Ok(uses)
    }
}

impl Scene {
    fn read(file: &mut dyn std::io::BufRead, project: &Around) -> Result<Self, Error> {
        let room = Allowance::default();
        let hierarchy = scene::read(file, &|guid| project.prefab(guid), Detail::Udon, &room)?;
        let (links, behaviours) = read::behaviours(&hierarchy, project, &room)?;
        let ids = hierarchy.objects.iter().map(|object| (object.id, object.is_active)).collect();
        let missing = hierarchy.missing_prefabs.iter().map(|guid| format!("{guid:032x}"));
        let controls = controls::controls(&links)?;
        let warnings = project.warnings(&hierarchy.missing_prefabs);
        let caveats = project.warnings(&[]);
        Ok(Self {
            behaviours,
            missing_prefabs: missing.collect(),
            warnings,
            caveats,
            ids,
            controls,
            prefabs: hierarchy.prefabs,
        })
    }

    /// The missing prefabs without the SDK's own, which hardly anyone commits, and which need no check.
    pub(crate) fn unchecked_prefabs(&self) -> Vec<String> {
        let is_own = |guid: &&String| !u128::from_str_radix(guid, 16).is_ok_and(is_sample);
        self.missing_prefabs.iter().filter(is_own).cloned().collect()
    }

    /// Says how many behaviours [`Scene::check`] can't check, if there are any.
    pub fn unchecked(&self) -> Option<String> {
        let lacks_program = |it: &&Behaviour| {
            it.program.is_some() && it.compiled.is_none() && !it.guid.is_some_and(is_sample)
        };
        let count = self.behaviours.iter().filter(lacks_program).count();
        let behaviours = counted(count, "behaviour");
        (count > 0).then(|| format!("{behaviours} not checked: the compiled program is missing"))
    }

    /// The behaviours and the controls that were added, removed or changed since `old`.
    pub fn changes_since(&self, old: &Self) -> Vec<BehaviourChange> {
        changes::between([old, self].map(|Self { behaviours, controls, ids, .. }| {
            changes::Version { behaviours, controls, ids }
        }))
    }

    /// Warns of each event that is sent to a behaviour that doesn't export it, and of what the sync
    /// method None stops. The findings have the lines of the file, but [`Report::source`] holds only
    /// those lines.
    pub fn check(&self, api: Option<&Api>) -> Report {
        wiring::check((&self.behaviours, &self.controls), &self.prefabs, &|_| None, api)
    }
}
