//! `udonasm git merge`, the merge driver. A compiled program can only be taken whole.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use udonasm::{FileKind, Input};

use super::repository::Repository;
use crate::cli::console::Console;
use crate::cli::disk::read_file;
use crate::cli::failure::{Failure, Status};
use crate::cli::staging;

const CONFLICT: &str = "both sides changed this program, and ours is kept for now; merge its \
                        source, rebuild it, and `git add` the result";

#[derive(clap::Args)]
pub struct Arguments {
    /// The common ancestor's version
    base: PathBuf,
    /// Our version, which becomes the result
    ours: PathBuf,
    /// Their version
    theirs: PathBuf,
    /// The file's path in the repository
    path: PathBuf,
}

pub fn run(
    files: &Arguments,
    repository: &Repository,
    console: &Console,
) -> Result<Status, Failure> {
    let [base, ours, theirs] = [&files.base, &files.ours, &files.theirs]
        .map(|file| program(file, &files.path, repository));
    let (base, ours, theirs) = (base?, ours?, theirs?);
    if ours.is_none() && theirs.is_none() {
        return merge_as_text(files);
    }
    // Programs that are too large to compare are left to the user.
    let is_rebuild = |new: &Option<Input>, old: &Option<Input>| match (new, old) {
        (Some(new), Some(old)) => new.is_rebuild_of(old).unwrap_or(false),
        _ => false,
    };
    if is_rebuild(&theirs, &base) || is_rebuild(&theirs, &ours) {
        Ok(Status::Yes)
    } else if is_rebuild(&ours, &base) {
        staging::write(&files.ours, &read_file(&files.theirs)?).map(|_| Status::Yes)
    } else {
        console.warn(&files.path, CONFLICT);
        Ok(Status::No)
    }
}

/// `None` for anything but a compiled program.
fn program(file: &Path, path: &Path, repository: &Repository) -> Result<Option<Input>, Failure> {
    let mut bytes = read_file(file)?;
    // A driver is given the files as they are stored.
    if FileKind::of(&bytes) == FileKind::LfsPointer {
        let options = ["hash-object", "--no-filters", "--"].map(OsStr::new);
        let blob = repository.line(&[&options[..], &[file.as_os_str()]].concat())?;
        bytes = repository.checked_out(path, &blob)?;
    }
    Ok(Input::read_as(path, bytes).ok().filter(|input| input.text().is_none()))
}

fn merge_as_text(files: &Arguments) -> Result<Status, Failure> {
    let mut command = Repository::default().command();
    command.args(["merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--"]);
    let status = command.args([&files.ours, &files.base, &files.theirs]).status();
    Ok(if status.map_err(Failure::GitMissing)?.success() { Status::Yes } else { Status::No })
}
