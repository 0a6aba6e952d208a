//! Finds the program source that belongs to an input, or a place for a new one.

use std::fs;
use std::path::{Component, Path, PathBuf};

use udonasm::Format;
use udonasm::project::{PROGRAM_FOLDER, Project};

use super::meta::{derived_guid, guid_of};
use super::owners::Owners;
use crate::cli::disk::Disk;
use crate::cli::failure::Failure;

/// Where new program sources go, below `Assets`.
const SOURCE_FOLDER: &str = "UdonPrograms";

/// A program source, which need not exist yet.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub path: PathBuf,
    pub guid: u128,
}

pub struct Places {
    assets: PathBuf,
    /// As it was before this run. What the run adds is known to the owners.
    project: Project,
}

impl Places {
    pub fn of(project: &Path) -> Self {
        let files = Disk { root: project.to_owned(), is_loose: false };
        Self { assets: project.join("Assets"), project: Project::new(project, files) }
    }

    /// The editor deletes a compiled asset that isn't named after its source's guid.
    pub fn compiled_asset(&self, source_guid: u128) -> PathBuf {
        self.assets.join(PROGRAM_FOLDER).join(format!("{source_guid:032x}.asset"))
    }

    /// `input` is absolute, and `given` is the end of it that this run knows it by. There are several
    /// places if a release that kept no record was given the file in several ways.
    pub fn find(&self, input: &Path, given: &Path, owners: &Owners) -> Result<Vec<Place>, Failure> {
        let mut owned = Vec::new();
        for guid in owners.guids_of(input) {
            owned.push(Place {
                guid,
                path: match self.path_of(guid) {
                    Some(path) => path,
                    None => self.free_path(input, given, Some(guid))?,
                },
            });
        }
        if owned.is_empty() {
            owned = self.unrecorded(input, given, owners)?;
        }
        if owned.is_empty() {
            // The shortest name that is free gives the same guid however the file is named.
            let is_free = |guid: &u128| !owners.is_taken(*guid) && self.path_of(*guid).is_none();
            let guid = endings(input).map(|ending| guid_for(&ending)).find(is_free);
            let guid = guid.ok_or_else(|| no_place(input))?;
            owned.push(Place { path: self.free_path(input, given, None)?, guid });
        }
        Ok(owned)
    }

    /// The existing sources that no input owns, and that any way of naming this one leads to.
    fn unrecorded(
        &self,
        input: &Path,
        given: &Path,
        owners: &Owners,
    ) -> Result<Vec<Place>, Failure> {
        let mut places: Vec<Place> = Vec::new();
        for ending in [given.to_owned()].into_iter().chain(endings(input)) {
            // `src/main.uasm` has the better claim to `main.asset` than `src/a/main.uasm`.
            let mut others = input.ancestors().skip(1).map(|folder| folder.join(&ending));
            let has_rival = others.any(|other| other != input && other.is_file());
            let Some(place) = self.existing(&ending)?.filter(|place| !owners.is_taken(place.guid))
            else {
                continue;
            };
            let is_twin = |first: &Place| {
                self.blob(first).is_some_and(|blob| Some(blob) == self.blob(&place))
            };
            if !has_rival && !places.contains(&place) && places.first().is_none_or(is_twin) {
                places.push(place);
            }
        }
        Ok(places)
    }

    /// At its usual place, unless it has since been moved or renamed in the editor.
    fn existing(&self, ending: &Path) -> Result<Option<Place>, Failure> {
        let (usual, derived) = (self.usual_path(ending), guid_for(ending));
        Ok(match guid_of(&usual)? {
            Some(guid) => Some(Place { path: usual, guid }),
            None => self.path_of(derived).map(|path| Place { path, guid: derived }),
        })
    }

    /// The usual place, or with more of the input's folders in it, the first that no other source has.
    fn free_path(
        &self,
        input: &Path,
        given: &Path,
        guid: Option<u128>,
    ) -> Result<PathBuf, Failure> {
        for ending in endings(input).skip(given.iter().count().saturating_sub(1)) {
            let path = self.usual_path(&ending);
            if guid_of(&path)?.is_none_or(|found| Some(found) == guid) {
                return Ok(path);
            }
        }
        Err(no_place(input))
    }

    fn usual_path(&self, ending: &Path) -> PathBuf {
        self.assets.join(SOURCE_FOLDER).join(ending).with_extension("asset")
    }

    fn path_of(&self, guid: u128) -> Option<PathBuf> {
        Some(self.project.name_of(self.project.asset(guid, Path::new("Assets"))?))
    }

    fn blob(&self, place: &Place) -> Option<Vec<u8>> {
        let program = udonasm::load(&fs::read(self.compiled_asset(place.guid)).ok()?).ok()?;
        udonasm::save(&program, Format::Odin).ok()
    }
}

/// `main.uasm`, `a/main.uasm`, `src/a/main.uasm` and so on.
fn endings(input: &Path) -> impl Iterator<Item = PathBuf> {
    let parts: Vec<_> =
        input.components().filter(|part| matches!(part, Component::Normal(_))).collect();
    (0..parts.len()).rev().map(move |start| parts[start..].iter().collect())
}

fn guid_for(ending: &Path) -> u128 {
    let ending = ending.with_extension("asset");
    derived_guid(&ending.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}

fn no_place(input: &Path) -> Failure {
    Failure::refused(input, "other inputs have every program source that this one could have")
}
