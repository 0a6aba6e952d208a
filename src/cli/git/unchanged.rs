//! `udonasm git unchanged`. Its list goes to `git restore`, so a file in doubt is left out.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use udonasm::project::{FileError, Project, Role};
use udonasm::{Error, FileKind, Format, Input};

use super::changes::{self, ALL_FILES, Change};
use super::churn;
use super::paths::{self, is_wildcard, quoted};
use super::repository::Repository;
use super::revision::{Place, Revision, Store};
use crate::cli::batch::in_order;
use crate::cli::context::Context;
use crate::cli::disk::read_head;
use crate::cli::failure::{Failure, Status};
use crate::cli::inputs;

/// Compares with the index, since that is what `git restore` puts back.
pub fn run(nul: bool, repository: &Repository, context: &Context) -> Result<Status, Failure> {
    let unmerged = changes::unmerged(repository)?;
    let mut modified =
        changes::changed(repository, &["--no-renames", "--diff-filter=M"], &ALL_FILES)?;
    let differing: HashSet<_> = modified.iter().map(|change| change.path().to_owned()).collect();
    modified.retain(|change| {
        let keeps_mode =
            matches!(&change.0, [Some(old), Some(new)] if old.is_file() && old.mode == new.mode);
        keeps_mode && !unmerged.contains(change.path())
    });
    let is_compiled = |change: &&Change| inputs::is_compiled(Role::of(change.path()));
    let store = Store::of(repository)?;
    let index = Project::new("", Revision::new(&store, &Place::Index)?);
    let work_tree = Project::new("", Revision::new(&store, &Place::WorkTree)?);
    let (mut list, mut status) = (BTreeSet::new(), Status::Yes);
    in_order(
        &modified.iter().filter(is_compiled).collect::<Vec<_>>(),
        |change| loses_nothing(change.path(), [&index, &work_tree]),
        |change, answer| match answer {
            Ok(true) => drop(list.insert(change.path().to_owned())),
            Ok(false) => {}
            Err(failure) => status = status.max(context.console.fail(&failure)),
        },
    );
    let is_same_program = |path: &Path| {
        let kind = || read_head(&repository.on_disk(path)).map(|head| FileKind::of(&head));
        let is_untouched = !differing.contains(path) && !unmerged.contains(path);
        list.contains(path)
            || (is_untouched && matches!(kind(), Ok(FileKind::Program(Format::Asset))))
    };
    match churn::restorable(&modified, is_same_program, repository) {
        Ok(paths) => list.extend(paths),
        Err(failure) => status = status.max(context.console.fail(&failure)),
    }
    let list: Vec<_> = list.iter().flat_map(|path| pathspec(path, repository, nul)).collect();
    context.console.print(list).map(|()| status)
}

fn loses_nothing(path: &Path, [index, work_tree]: [&Project; 2]) -> Result<bool, Failure> {
    let Some(new) = input(path, work_tree)? else { return Ok(false) };
    let Some(old) = input(path, index)? else { return Ok(false) };
    new.is_rebuild_of(&old).map_err(Failure::input(path))
}

fn input(path: &Path, project: &Project) -> Result<Option<Input>, FileError> {
    use Error::{NoCompiledAsset, NoProgram, NotAProgram};
    match project.own(path).and_then(|stored| stored.into_input()) {
        Err(FileError { cause: NoProgram | NotAProgram | NoCompiledAsset, .. }) => Ok(None),
        input => input.map(Some),
    }
}

/// A path as `git restore` reads it in the current folder, such that it matches no other file.
fn pathspec(path: &Path, repository: &Repository, nul: bool) -> Vec<u8> {
    let path = paths::to_bytes(path);
    let mut path = path
        .strip_prefix(&repository.from_root[..])
        .map_or_else(|| [&repository.to_root, path].concat(), <[u8]>::to_vec);
    if path.iter().any(is_wildcard) || matches!(path[..], [b':' | b'-', ..]) {
        path.splice(..0, *b":(literal)");
    }
    let is_plain = str::from_utf8(&path)
        .is_ok_and(|path| !path.contains(char::is_control) && !path.starts_with('"'));
    match nul {
        true => [&path[..], b"\0"].concat(),
        false if is_plain => [&path[..], b"\n"].concat(),
        false => (quoted(&path) + "\n").into_bytes(),
    }
}
