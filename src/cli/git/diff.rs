//! `udonasm git diff`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use udonasm::project::{Project, Role};

use super::changes::{self, ALL_FILES, Change, Entry};
use super::repository::Repository;
use super::revision::{Place, Revision, Store};
use crate::cli::console::Console;
use crate::cli::context::Context;
use crate::cli::failure::{Failure, Status};
use crate::cli::review::{self, Options};

#[derive(clap::Args)]
pub struct Arguments {
    /// The old revision, or a range such as `main...HEAD` [default: HEAD]
    #[arg(value_name = "REV")]
    old: Option<String>,

    /// The new revision [default: the work tree, with its untracked files]
    #[arg(value_name = "REV")]
    new: Option<String>,

    /// Compare with the index in place of the work tree: what would be committed
    #[arg(long, visible_alias = "staged")]
    cached: bool,

    /// Only the programs at these paths, or compiled from the sources there
    #[arg(last = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    #[command(flatten)]
    options: Options,
}

pub fn run(
    arguments: &Arguments,
    repository: &Repository,
    context: &Context,
) -> Result<Status, Failure> {
    let (console, options) = (&context.console, &arguments.options);
    let (places, store) = (resolve(arguments, repository)?, Store::of(repository)?);
    let named = named(&arguments.paths, &places, console)?;
    let files = changed_files(&places, repository)?;
    let [old, new] = places.each_ref().map(|place| Revision::new(&store, place));
    let (old, new) = (Project::new("", old?), Project::new("", new?));
    let is_named = |path: &Path| {
        // UdonSharp keeps a class's program source beside its script.
        named.as_ref().is_none_or(|it| it.contains(path) || it.contains(&path.with_extension("cs")))
    };
    let names_scene = arguments.paths.iter().any(|path| Role::of(path) == Role::Scene);
    let mut review = options.review([&old, &new], context, |reviewer| {
        reviewer.scenes(options.scenes.are_wanted() || names_scene).changes(&files, is_named)
    })?;
    for path in store
        .not_fetched()
        .iter()
        .filter(|it| files.iter().flatten().flatten().any(|path| path == *it))
    {
        review.miss(path, "not fetched from LFS: it is too large to be a likely program");
    }
    let options_for_git = with_sides(&["--no-renames", "--ignore-submodules=none"], &places);
    for change in changes::changed(&Repository::default(), &options_for_git, &arguments.paths)? {
        if change.entries().any(Entry::is_submodule) {
            review.miss(change.path(), "this submodule changed; run the command inside it");
        }
    }
    review.versions = places.each_ref().map(Place::name);
    options.write(&review, context)?;
    Ok(review::status(&review))
}

/// The old and the new path of each. Paths narrow them only afterwards, so that a rename is still seen
/// from either end.
fn changed_files(
    places: &[Place; 2],
    repository: &Repository,
) -> Result<Vec<[Option<PathBuf>; 2]>, Failure> {
    let mut changes =
        changes::changed(repository, &with_sides(&["--find-renames"], places), &ALL_FILES)?;
    let mut unmerged = HashSet::new();
    match places[1] {
        Place::WorkTree => changes::add_untracked(repository, &mut changes, &ALL_FILES)?,
        Place::Index => unmerged = changes::unmerged(repository)?,
        Place::Tree(_) => {}
    }
    let is_only_moved = |Change(sides): &Change| match sides {
        [Some(old), Some(new)] => old.blob == new.blob && Role::of(&new.path) == Role::Archive,
        _ => false,
    };
    changes.retain(|change| !is_only_moved(change));
    let paths = |change: Change| {
        let in_conflict = unmerged.get(change.path()).cloned();
        let [old, new] = change.0.map(|entry| Some(entry.filter(Entry::is_file)?.path));
        [old, new.or(in_conflict)]
    };
    Ok(changes.into_iter().map(paths).collect())
}

fn with_sides<'a>(options: &[&'a str], places: &'a [Place; 2]) -> Vec<&'a str> {
    options.iter().copied().chain(places.iter().filter_map(Place::argument)).collect()
}

/// The files at the user's paths, which start from the current folder. `None` for all.
fn named(
    paths: &[PathBuf],
    places: &[Place; 2],
    console: &Console,
) -> Result<Option<HashSet<PathBuf>>, Failure> {
    let here = Repository::default();
    let Some(first) = paths.first() else { return Ok(None) };
    let mut named = HashSet::new();
    for place in places {
        named.extend(place.files(&here, paths)?.into_iter().map(|file| file.path));
    }
    if named.is_empty() {
        console.warn(first, "neither side has a file here");
    }
    Ok(Some(named))
}

fn resolve(arguments: &Arguments, repository: &Repository) -> Result<[Place; 2], Failure> {
    let (old, new) = match arguments.old.as_deref() {
        Some(old) => resolve_ids(old, arguments.new.as_deref(), repository)
            .map(|(old, new)| (Place::Tree(old), new))?,
        None => (Place::head(repository)?, None),
    };
    match (new, arguments.cached) {
        (Some(_), true) => {
            Err(Failure::Usage("`--cached` takes at most one revision, the old one"))
        }
        (Some(new), false) => Ok([old, Place::Tree(new)]),
        (None, true) => Ok([old, Place::Index]),
        (None, false) => Ok([old, Place::WorkTree]),
    }
}

/// The ids of the old side and, if the revisions name one, of the new side.
fn resolve_ids(
    old: &str,
    new: Option<&str>,
    repository: &Repository,
) -> Result<(String, Option<String>), Failure> {
    let given: Vec<_> = [old].into_iter().chain(new).collect();
    if given.iter().any(|revision| revision.starts_with('-')) {
        return Err(Failure::Usage("a revision can't start with `-`"));
    }
    let answer = match repository.line(&[&["rev-parse"], &given[..], &["--"]].concat()) {
        Err(_) if given.iter().any(|word| Path::new(word).exists()) => {
            return Err(Failure::Usage(
                "a path goes after `--`, as in `udonasm git diff -- Assets`",
            ));
        }
        answer => answer?,
    };
    let ids = answer.lines().filter(|line| *line != "--");
    // A range comes as its ends, the new one first, and then as `^` and each commit that it starts after.
    let base = ids.clone().find_map(|id| id.strip_prefix('^'));
    let ends: Vec<_> = ids.filter(|id| !id.starts_with('^')).collect();
    match (base, ends.as_slice()) {
        (Some(old), [new]) => Ok((old.to_owned(), Some((*new).to_owned()))),
        (Some(old), [new, _]) if given.len() == 1 => Ok((old.to_owned(), Some((*new).to_owned()))),
        (None, [first]) if old.ends_with("^!") => {
            Ok((changes::empty_tree(repository)?, Some((*first).to_owned())))
        }
        (None, [_, _]) if old.contains("...") => Err(Failure::Usage(
            "the revisions have no merge base; in a shallow clone, fetch more history",
        )),
        (None, [old]) => Ok(((*old).to_owned(), None)),
        (None, [old, new]) => Ok(((*old).to_owned(), Some((*new).to_owned()))),
        _ => Err(Failure::Usage("`git diff` takes one or two revisions, or one range")),
    }
}
