//! Sorts pairs of files into the things to compare. A program is one thing, however many of its
//! files changed.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use rayon::prelude::*;

use super::pairing::{Matcher, Pair};
use crate::project::{Parts, Project, Role};

#[derive(Default)]
pub struct Plan {
    pub programs: Vec<Pair<Parts>>,
    pub scenes: Vec<Pair<PathBuf>>,
    pub archives: Vec<Pair<PathBuf>>,
    /// The scripts that are no program's own: base classes, helpers, and C# that isn't Udon.
    pub scripts: Vec<Pair<PathBuf>>,
}

impl Plan {
    pub fn of(projects: [&Project; 2], mut pairs: Vec<Pair<PathBuf>>) -> Self {
        pairs.sort_by(|a, b| latest(a).cmp(&latest(b)));
        let parts_of =
            |pair: &Pair<PathBuf>| [0, 1].map(|side| projects[side].parts(pair[side].as_ref()?));
        let found: Vec<_> = pairs.par_iter().map(parts_of).collect();
        let (mut plan, mut programs) = (Self::default(), [BTreeSet::new(), BTreeSet::new()]);
        for (pair, [old, new]) in pairs.iter().zip(found) {
            match latest(pair).map(|path| Role::of(path)) {
                Some(Role::Scene) => plan.scenes.push(pair.clone()),
                Some(Role::Archive) => plan.archives.push(pair.clone()),
                Some(Role::Script) if old.is_none() && new.is_none() => {
                    plan.scripts.push(pair.clone())
                }
                _ => {}
            }
            programs[0].extend(old);
            programs[1].extend(new);
        }
        plan.programs = Partners::of(&pairs).programs(projects, programs);
        plan
    }
}

/// The new version, or else the old one.
pub fn latest<T>([old, new]: &Pair<T>) -> Option<&T> {
    new.as_ref().or(old.as_ref())
}

/// For each side's files, their paths on the other side.
struct Partners<'a>([HashMap<&'a Path, Option<&'a Path>>; 2]);

impl<'a> Partners<'a> {
    fn of(pairs: &'a [Pair<PathBuf>]) -> Self {
        Self([0, 1].map(|side| {
            let row = |pair: &'a Pair<_>| Some((pair[side].as_deref()?, pair[1 - side].as_deref()));
            pairs.iter().filter_map(row).collect()
        }))
    }

    /// A file that isn't among the pairs hasn't moved.
    fn other<'p>(&'p self, side: usize, path: &'p Path) -> Option<&'p Path> {
        self.0[side].get(path).copied().unwrap_or(Some(path))
    }

    fn programs(
        &self,
        projects: [&Project; 2],
        mut sides: [BTreeSet<Parts>; 2],
    ) -> Vec<Pair<Parts>> {
        // Where a part changed on one side alone, the other side has yet to be asked.
        for side in [0, 1] {
            let (here, there) = (projects[side], projects[1 - side]);
            let known: BTreeSet<_> = sides[1 - side].iter().flat_map(Parts::paths).collect();
            let counterpart = |parts: &Parts| {
                let source = parts.source.as_ref().or(parts.program.as_ref())?;
                let path = self.other(side, source).filter(|path| there.has(path));
                let path = path.or_else(|| there.asset(here.guid_of(source)?, source))?;
                if known.contains(path) { None } else { there.parts(path) }
            };
            let more: Vec<_> = sides[side].iter().filter_map(counterpart).collect();
            sides[1 - side].extend(more);
        }
        let on_new_side = |side, path: &Option<PathBuf>| match side {
            0 => self.other(0, path.as_ref()?).map(Path::to_owned),
            _ => path.clone(),
        };
        let guid = |side: usize, parts: &Parts| projects[side].guid_of(parts.source.as_ref()?);
        // Git takes any two sources, and any two compiled assets, for one that was renamed.
        let mut pairs = Matcher::new(sides.map(Vec::from_iter))
            .by(|side, parts| Some((guid(side, parts)?, on_new_side(side, &parts.source)?)))
            .by(guid)
            .by(|side, parts| on_new_side(side, &parts.source))
            .by(|side, parts| on_new_side(side, &parts.program))
            .pairs();
        pairs.sort_by(|a, b| latest(a).map(order).cmp(&latest(b).map(order)));
        pairs
    }
}

fn order(parts: &Parts) -> Option<&Path> {
    parts.paths().next()
}
