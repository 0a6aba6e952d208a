//! The Udon side of a scene or a prefab: its behaviours, how two versions differ, and its wiring.

mod changes;
mod controls;
mod datum;
mod links;
mod model;
mod pairs;
mod proxy;
mod read;
mod sends;
mod table;
mod wiring;

use std::io::BufRead;

use foldhash::HashMap;

pub use self::changes::{BehaviourChange, ValueChange};
pub use self::datum::{Call, Datum, Link};
pub use self::model::{Behaviour, Setting};
pub use self::read::{ProgramFile, Project};
use crate::base::diagnostic::Report;
use crate::catalog::Api;
use crate::container::Error;
use crate::container::scene::{self, Allowance};

/// The behaviours of a scene or a prefab, with the overrides of prefab instances applied.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Scene {
    /// Sorted by the paths of their GameObjects.
    pub behaviours: Vec<Behaviour>,
    /// The guids of the prefabs that have instances but weren't found. Of their behaviours only what
    /// is overridden is known.
    pub missing_prefabs: Vec<String>,
    /// The id of every object, and whether it is active itself.
    ids: HashMap<i64, bool>,
    controls: Vec<controls::Control>,
}

impl Scene {
    /// Reads the file as a stream, and keeps only what bears on Udon.
    pub fn read(mut file: impl BufRead, project: &dyn Project) -> Result<Self, Error> {
        let room = Allowance::default();
        let hierarchy = scene::read(&mut file, project, &room)?;
        let (links, behaviours) = read::behaviours(&hierarchy, project, &room)?;
        let ids = hierarchy.objects.iter().map(|object| (object.id, object.is_active)).collect();
        let missing = hierarchy.missing_prefabs.iter().map(|guid| format!("{guid:032x}"));
        let controls = controls::controls(&links)?;
        Ok(Self { behaviours, missing_prefabs: missing.collect(), ids, controls })
    }

    /// The behaviours and the controls that were added, removed or changed since `old`.
    pub fn changes_since(&self, old: &Self) -> Vec<BehaviourChange> {
        changes::between([old, self].map(|Self { behaviours, controls, ids, .. }| {
            changes::Version { behaviours, controls, ids }
        }))
    }

    /// Warns of each event that is sent to a behaviour that doesn't export it. The findings have the
    /// lines of the file, but [`Report::source`] holds only those lines.
    pub fn check(&self, api: Option<&Api>) -> Report {
        wiring::check(&self.behaviours, &self.controls, api)
    }
}
