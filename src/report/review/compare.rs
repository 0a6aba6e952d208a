//! Compares the two versions of one program, by whichever of its parts tell.

use std::path::Path;

use super::model::{Entry, NotCompared, Review};
use super::pairing::Pair;
use super::plan::latest;
use super::side::{Side, Version};
use super::sources::Sources;
use super::typed::typed;
use crate::base::limits::Limit;
use crate::base::printable::shown;
use crate::catalog::Api;
use crate::container::{Error, codec};
use crate::diff::{self, Change, ChangeKind, Diff, Subject};
use crate::inspect::Audit;
use crate::program::Program;
use crate::project::{FileError, Parts, Project};

const OTHER_EXTRAS: &str =
    "fields, comments or documents that aren't part of the program differ, and aren't shown";

/// How changed code is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    /// As it was written: as C#, except for a handwritten program.
    #[default]
    AsWritten,
    /// As C# statements.
    CSharp,
    /// As instructions.
    Instructions,
}

#[derive(Clone, Copy)]
pub struct Comparer<'a> {
    pub projects: [&'a Project; 2],
    pub view: View,
    pub api: Option<&'a Api>,
}

type Sides<'a> = [Option<&'a Side<'a>>; 2];

impl Comparer<'_> {
    pub fn program(&self, parts: &Pair<Parts>) -> Result<Review, FileError> {
        let read = |side: usize| {
            let read = parts[side].as_ref().map(|it| Side::read(self.projects[side], it, self.api));
            read.transpose().map(Option::flatten)
        };
        let (old, new) = (read(0)?, read(1)?);
        match [old.as_ref(), new.as_ref()] {
            [None, None] => Ok(Review::default()),
            [Some(old), Some(new)] if are_strangers(old, new) => {
                let mut review = self.sides([Some(old), None])?;
                review.append(self.sides([None, Some(new)])?);
                Ok(review)
            }
            sides => self.sides(sides),
        }
    }

    fn sides(&self, sides: Sides) -> Result<Review, FileError> {
        let (sources, mut review) = (Sources::read(sides)?, Review::default());
        let path = latest(&sides).map(|side| side.path()).unwrap_or_default();
        let built = sides.map(|side| side?.built.as_ref());
        if let [Some(old), Some(new)] = built.map(|it| it.map(|it| &it.extras))
            && old != new
        {
            review
                .warnings
                .extend(latest(&built).map(|it| (it.path.clone().into(), OTHER_EXTRAS.into())));
        }
        let (mut entry, missed) = self.judge(sides, &sources)?;
        if let Some(change) = sources.sync_method() {
            let entry = entry.get_or_insert_with(|| entry_of(sides, built, Diff::default()));
            entry.diff.changes.insert(0, change);
        }
        let is_program = sides.iter().flatten().any(|it| it.built.is_some() || it.source.is_some());
        review.unchanged += usize::from(is_program && entry.is_none() && missed.is_none());
        review.entries.extend(entry);
        review.not_compared.extend(missed.map(|reason| NotCompared::new(path, &reason)));
        Ok(review)
    }

    /// What differs, and why more may.
    fn judge(
        &self,
        sides: Sides,
        sources: &Sources,
    ) -> Result<(Option<Entry>, Option<String>), FileError> {
        let present = || sides.iter().flatten();
        let built = sides.map(|side| side?.built.as_ref());
        if present().all(|side| side.is_handwritten()) {
            let entry = self.texts(sides)?;
            if entry.is_some() || built.iter().any(Option::is_none) {
                return Ok((entry, None));
            }
        }
        let lacks = sides.map(|side| {
            side.is_some_and(|it| !it.built.as_ref().is_some_and(|it| it.has_constants()))
        });
        let is_lopsided = lacks[0] != lacks[1] && present().count() == 2;
        let reason = match lacks {
            [false, false] => {
                let entry = self.between(sides, built)?;
                if entry.is_some() || !sources.are_edited() || is_rebuilt(built) {
                    return Ok((entry, None));
                }
                "it changed, and its program wasn't rebuilt".to_owned()
            }
            // A compiled asset that holds nothing, and has no source, is no program.
            _ if present().all(|side| side.source.is_none() && side.built.is_none()) => {
                return Ok((None, None));
            }
            _ if is_lopsided || present().any(|side| side.source.is_none()) => lack(sides, lacks),
            _ if sources.are_edited() => lack(sides, lacks),
            _ => return Ok((None, None)),
        };
        // Where there is a script, its own diff says more than a text without constants.
        let has_sources = present().all(|side| side.source.is_some() && side.script.is_none());
        let entry =
            if has_sources && sources.are_edited() { self.unbuilt(sides, sources)? } else { None };
        // A graph's text and its values are all that there is to it.
        let is_whole = entry.is_some() && sources.is_graph() && !is_lopsided && lacks != [false; 2];
        Ok((entry, (!is_whole).then_some(reason)))
    }

    /// What the sources alone show.
    fn unbuilt(&self, sides: Sides, sources: &Sources) -> Result<Option<Entry>, FileError> {
        let (entry, values) = (self.texts(sides)?, sources.graph_values());
        let mut entry =
            entry.or((!values.is_empty()).then(|| entry_of(sides, [None; 2], Diff::default())));
        if let Some(entry) = &mut entry {
            entry.diff.changes.extend(values);
        }
        Ok(entry)
    }

    /// How the texts of the sources differ, if each has one.
    fn texts(&self, sides: Sides) -> Result<Option<Entry>, FileError> {
        let text = |side: Option<&Side>| side.map_or(Ok(None), |side| side.text(self.api));
        let texts = [text(sides[0])?, text(sides[1])?];
        match sides.iter().zip(&texts).all(|(side, text)| side.is_some() == text.is_some()) {
            true => self.between(sides, texts.each_ref().map(Option::as_ref)),
            false => Ok(None),
        }
    }

    /// `None` if they are the same.
    fn between(&self, sides: Sides, versions: Pair<&Version>) -> Result<Option<Entry>, FileError> {
        let path = latest(&versions).map(|version| version.path.clone()).unwrap_or_default();
        let diff =
            self.diff(sides, versions).map_err(|cause| FileError { path: path.into(), cause })?;
        let is_same = diff.is_empty() && versions.iter().all(Option::is_some);
        Ok((!is_same).then(|| entry_of(sides, versions, diff)))
    }

    fn diff(&self, sides: Sides, versions: Pair<&Version>) -> Result<Diff, Error> {
        let empty = Program::default();
        let [old, new] = versions.map(|version| version.map_or(&empty, |it| &it.program));
        let is_handwritten = || {
            let versions = versions.iter().flatten();
            versions.clone().all(|it| it.is_own_text)
                || versions.clone().all(|it| it.program.is_handwritten())
        };
        let is_too_large =
            Limit::CSHARP_REVIEW_SIZE.check(old.heap.len().max(new.heap.len())).is_err();
        let mut diff = match self.view {
            View::Instructions => diff::diff(old, new)?,
            View::AsWritten if is_too_large || is_handwritten() => diff::diff(old, new)?,
            _ => match typed(sides, [old, new]) {
                Some([old, new]) => diff::diff_csharp(&old, &new, self.api)?,
                None => diff::diff_csharp(old, new, self.api)?,
            },
        };
        // An audit costs more than the diff, and an ability comes with a new extern or event.
        let is_new = |it: &Change| {
            it.kind == ChangeKind::Added && matches!(it.subject, Subject::Extern | Subject::Event)
        };
        if diff.changes.iter().any(is_new) {
            diff.changes.extend(self.new_abilities(old, new));
        }
        Ok(diff)
    }

    fn new_abilities(&self, old: &Program, new: &Program) -> Vec<Change> {
        let [had, has] = [old, new].map(|program| Audit::of(program, self.api).abilities);
        let gained = has.iter().filter(|ability| had.iter().all(|it| it.id != ability.id));
        gained.map(|it| Change::new(Subject::Ability, ChangeKind::Added, it.title)).collect()
    }
}

fn entry_of(sides: Sides, versions: Pair<&Version>, diff: Diff) -> Entry {
    let path =
        |side: usize| versions[side].map(|it| it.path.clone()).or(sides[side].map(Side::path));
    let source = sides.iter().rev().flatten().find_map(|side| side.source_path());
    Entry {
        paths: [0, 1].map(path),
        class: versions.iter().rev().flatten().find_map(|version| version.class()),
        source: source.map(shown),
        diff,
        has_constants: versions.iter().flatten().all(|version| version.has_constants()),
        still_named: Vec::new(),
    }
}

/// All programs look alike to git, so it may take two classes for one renamed file.
fn are_strangers(old: &Side, new: &Side) -> bool {
    let [old_file, new_file] = [old, new].map(|side| side.parts.program.as_deref());
    let is_named = old_file.is_some_and(|path| old.project.is_named(path));
    let classes = [old, new].map(|side| side.built.as_ref().map(Version::class));
    let is_same_source = || {
        let guids = [old, new].map(|side| side.project.guid_of(side.parts.source.as_ref()?));
        guids[0].is_some() && guids[0] == guids[1]
    };
    !is_named
        && old_file.and_then(Path::file_name) != new_file.and_then(Path::file_name)
        && matches!(&classes, [Some(old), Some(new)] if old != new)
        && !is_same_source()
}

/// A new signature is no sign that the compiler ran.
fn is_rebuilt(versions: Pair<&Version>) -> bool {
    let [old, new] = versions.map(|version| codec::encode(&version?.program).ok());
    old != new
}

/// Says which versions lack their compiled program.
fn lack(sides: Sides, lacks: [bool; 2]) -> String {
    let is_empty =
        sides.iter().zip(lacks).all(|(side, lacks)| !lacks || side.is_some_and(|it| it.is_empty));
    let state = if is_empty { "empty" } else { "missing" };
    match (sides, lacks) {
        ([None, _], _) => format!("it is new, and its compiled asset is {state}"),
        ([_, None], _) => format!("it is gone, and its compiled asset was {state}"),
        (_, [true, true]) => format!("it changed, and its compiled asset is {state}"),
        (_, [true, _]) => format!("the old version's compiled asset is {state}"),
        _ => format!("the new version's compiled asset is {state}"),
    }
}
