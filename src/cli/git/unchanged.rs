//! `udonasm git unchanged`

use std::path::Path;

use super::changes::{self, Change};
use super::repository::{Repository, quoted};
use crate::cli::batch::in_order;
use crate::cli::context::Context;
use crate::cli::failure::{Failure, Status};
use crate::cli::review::Comparison;

/// Compares with the index, since that is what `git restore` puts back.
pub fn run(nul: bool, repository: &Repository, context: &Context) -> Result<Status, Failure> {
    let changes = changes::changed(repository, &["--no-renames", "--diff-filter=M"])?;
    let path_of = |change: &Change| {
        change.iter().flatten().last().map_or(String::new(), |stored| stored.path.clone())
    };
    let compare = |change: &Change| {
        let [old, new] = changes::load(change, repository, context)?;
        Comparison::of(old, new).map_err(Failure::input(Path::new(&path_of(change))))
    };
    let (mut list, mut status) = (String::new(), Status::Yes);
    in_order(&changes, compare, |change, compared| match compared {
        Ok(Comparison::Same) => list.push_str(&pathspec(&path_of(change), repository, nul)),
        Ok(_) => {}
        Err(failure) => status = status.max(context.console.fail(&failure)),
    });
    context.console.print(list).map(|()| status)
}

/// A path as `git restore` reads it in the current folder, such that it matches no other file.
fn pathspec(path: &str, repository: &Repository, nul: bool) -> String {
    let mut path = path
        .strip_prefix(&repository.from_root)
        .map_or_else(|| repository.to_root.clone() + path, str::to_owned);
    if path.contains(['*', '?', '[', '\\']) || path.starts_with([':', '-']) {
        path.insert_str(0, ":(literal)");
    }
    match nul {
        true => path + "\0",
        false if path.contains(char::is_control) || path.starts_with('"') => quoted(&path) + "\n",
        false => path + "\n",
    }
}
