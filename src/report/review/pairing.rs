//! Finds the other version of each file.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::project::{Project, Role};

/// The old and the new version. What was added or removed has only one.
pub type Pair<T> = [Option<T>; 2];

/// The things of two sides that are still alone, and the pairs that have been made of the others.
pub struct Matcher<T> {
    alone: [Vec<T>; 2],
    pairs: Vec<Pair<T>>,
}

impl<T> Matcher<T> {
    pub fn new(sides: [Vec<T>; 2]) -> Self {
        Self { alone: sides, pairs: Vec::new() }
    }

    /// Pairs those that have a key, given their side, which no other on that side has.
    pub fn by<K: Hash + Eq>(mut self, key: impl Fn(usize, &T) -> Option<K>) -> Self {
        if self.alone.iter().any(Vec::is_empty) {
            return self;
        }
        let mut holders = HashMap::<_, [Vec<T>; 2]>::default();
        for (side, items) in std::mem::take(&mut self.alone).into_iter().enumerate() {
            for item in items {
                holders.entry(key(side, &item)).or_default()[side].push(item);
            }
        }
        for (key, [mut old, mut new]) in holders {
            if key.is_some() && (old.len(), new.len()) == (1, 1) {
                self.pairs.push([old.pop(), new.pop()]);
            }
            self.alone[0].append(&mut old);
            self.alone[1].append(&mut new);
        }
        self
    }

    /// In no order.
    pub fn pairs(self) -> Vec<Pair<T>> {
        let Self { alone: [old, new], mut pairs } = self;
        pairs.extend(old.into_iter().map(|old| [Some(old), None]));
        pairs.extend(new.into_iter().map(|new| [None, Some(new)]));
        pairs
    }
}

/// Each side's files are below its one place.
pub fn of_files(projects: [&Project; 2], files: [Vec<PathBuf>; 2]) -> Vec<Pair<PathBuf>> {
    let places = projects.map(|project| project.places().next().unwrap_or(Path::new("")));
    let below =
        |side: usize, path: &PathBuf| Some(path.strip_prefix(places[side]).ok()?.to_owned());
    let tops = [0, 1].map(|side| {
        let is_zip = Role::of(&projects[side].name_of(places[side])) == Role::Archive;
        only_folder(&files[side]).filter(|_| is_zip).unwrap_or(places[side].to_owned())
    });
    let matcher = Matcher::new(files).by(below);
    // A zip often has all its files in one folder, or in a package, that is named after the version.
    let is_unrelated = matcher.pairs.is_empty();
    matcher
        .by(|side, path| {
            Some(path.strip_prefix(&tops[side]).ok().filter(|_| is_unrelated)?.to_owned())
        })
        .by(|_, path| inside_package(path))
        .by(|side, path| projects[side].guid_of(path))
        .pairs()
}

fn only_folder(files: &[PathBuf]) -> Option<PathBuf> {
    let top = Path::new(files.first()?.parent()?.iter().next()?);
    let is_unitys = top == "Assets" || top == "Packages";
    (!is_unitys && files.iter().all(|path| path.starts_with(top))).then(|| top.to_owned())
}

fn inside_package(path: &Path) -> Option<PathBuf> {
    let package = path.ancestors().skip(1).find(|folder| Role::of(folder) == Role::Archive);
    Some(path.strip_prefix(package.unwrap_or(Path::new(""))).ok()?.into())
}
