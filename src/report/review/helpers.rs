//! UdonSharp compiles base classes and static helpers into the programs that use them. Such a script
//! has no program of its own, so its change is seen only if one of those changed.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::model::{NotCompared, Review};
use super::pairing::Pair;
use crate::base::printable::shown;
use crate::project::names::is_users_script;
use crate::project::script::Script;
use crate::project::{FileError, Project};

/// `seen` are the new side's scripts whose programs are in the review.
pub fn compare(
    projects: [&Project; 2],
    scripts: &[Pair<PathBuf>],
    seen: &HashSet<&Path>,
) -> Review {
    let (mut review, project) = (Review::default(), projects[1]);
    let all = std::cell::LazyCell::new(|| Mentions::of_all(project));
    for [old, new] in scripts {
        // The users of a script that is gone have changed too.
        let Some(path) = new else { continue };
        let script = match edited(projects, old.as_deref(), path) {
            Ok(Some(script)) => script,
            Ok(None) => continue,
            Err(error) => {
                review.append(error.into());
                continue;
            }
        };
        let users = users(&script, &all);
        let reason = if users.iter().any(|user| seen.contains(user)) {
            continue;
        } else if users.iter().any(|user| project.parts(user).is_some()) {
            "it changed, and no program that uses it did; they may not have been rebuilt"
        } else if script.is_concrete_behaviour() {
            "it changed, and has no program source"
        } else {
            continue;
        };
        review.not_compared.push(NotCompared::new(shown(&project.name_of(path)), reason));
    }
    review
}

/// The new version, unless its code is the old one's.
fn edited(
    projects: [&Project; 2],
    old: Option<&Path>,
    new: &Path,
) -> Result<Option<Script>, FileError> {
    let old = old.map(|path| projects[0].read(path)).transpose()?.map(Script::new);
    let new = Script::new(projects[1].read(new)?);
    Ok(old.is_none_or(|old| old.code(&[]) != new.code(&[])).then_some(new))
}

struct Mentions<'a> {
    path: &'a Path,
    words: HashSet<Vec<u8>>,
    offers: Vec<Vec<u8>>,
}

impl<'a> Mentions<'a> {
    fn of_all(project: &'a Project) -> Vec<Self> {
        let read = |path: &'a PathBuf| {
            let script = Script::new(project.read(path).ok()?);
            let words: HashSet<_> = script.tokens().collect();
            Some(Self {
                path,
                words: words.into_iter().map(Vec::from).collect(),
                offers: script.offers(),
            })
        };
        project.all_paths().iter().filter(|path| is_users_script(path)).filter_map(read).collect()
    }
}

/// The scripts that mention what `script` offers, or what one of those does, and so on.
fn users<'a>(script: &Script, all: &[Mentions<'a>]) -> Vec<&'a Path> {
    let (mut offers, mut others, mut users) = (script.offers(), Vec::from_iter(all), Vec::new());
    while let Some(word) = offers.pop() {
        for user in others.extract_if(.., |other| other.words.contains(&word)) {
            users.push(user.path);
            offers.extend(user.offers.iter().cloned());
        }
    }
    users
}
