//! Behaviours call each other by names in strings, which no compiler checks. This finds the
//! programs that still hold a name that another has dropped.

use rayon::prelude::*;

use super::model::{Entry, Review, Status, StillNamed};
use super::side::Version;
use crate::base::printable::printable;
use crate::catalog::Api;
use crate::diff::called_names;
use crate::project::Project;

/// Searches all of the new side, changed or not. Whatever is wrong with a file that didn't change is
/// passed over, since it isn't under review.
pub fn find(review: &mut Review, project: &Project, api: Option<&Api>) {
    let drops_names = |it: &Entry| it.status() == Status::Changed && !it.diff.dropped.is_empty();
    if !review.entries.iter().any(drops_names) {
        return;
    }
    let programs = project.programs();
    let callers = programs.par_iter().filter_map(|parts| {
        let version =
            Version::read(project, parts.program.as_ref().or(parts.source.as_ref())?, api);
        let version = version.ok()??;
        Some((called_names(&version.program), version.class(), version.path))
    });
    let callers: Vec<_> = callers.collect();
    for entry in review.entries.iter_mut().filter(|entry| drops_names(entry)) {
        for name in &entry.diff.dropped {
            let others = callers
                .iter()
                .filter(|(names, _, path)| names.contains(name) && path != entry.path());
            let by: Vec<_> =
                others.map(|(_, class, path)| class.as_ref().unwrap_or(path).clone()).collect();
            if !by.is_empty() {
                entry.still_named.push(StillNamed { name: printable(name).into_owned(), by });
            }
        }
    }
}
