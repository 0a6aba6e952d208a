//! `udonasm git diff`

use std::cell::LazyCell;
use std::collections::HashMap;
use std::path::Path;

use super::changes::{self, Change};
use super::repository::Repository;
use crate::cli::batch::in_order;
use crate::cli::context::Context;
use crate::cli::diff::exit_status;
use crate::cli::failure::{Failure, Status};
use crate::cli::review::{Comparison, Review, Style};

#[derive(clap::Args)]
pub struct Arguments {
    /// The old revision, or a range such as `main...HEAD` [default: HEAD]
    #[arg(value_name = "REV")]
    old: Option<String>,

    /// The new revision [default: the work tree, with its untracked files]
    #[arg(value_name = "REV")]
    new: Option<String>,

    #[command(flatten)]
    style: Style,
}

pub fn run(
    arguments: &Arguments,
    repository: &Repository,
    context: &Context,
) -> Result<Status, Failure> {
    let old = match &arguments.old {
        Some(old) => old.clone(),
        // Before the first commit, everything is new.
        None => repository
            .line(&["rev-parse", "--verify", "HEAD"])
            .or_else(|_| repository.line(&["hash-object", "-t", "tree", "--stdin"]))?,
    };
    let options: Vec<_> = ["--find-renames", "--end-of-options", &old]
        .into_iter()
        .chain(arguments.new.as_deref())
        .collect();
    let mut changes = changes::changed(repository, &options)?;
    let range = old
        .split_once("...")
        .or_else(|| old.split_once(".."))
        .map(|ends| <[&str; 2]>::from(ends).map(|end| if end.is_empty() { "HEAD" } else { end }));
    let revisions =
        range.map_or([Some(old.as_str()), arguments.new.as_deref()], |ends| ends.map(Some));
    if revisions[1].is_none() {
        changes.extend(changes::untracked(repository)?);
    }
    let sources = LazyCell::new(|| {
        revisions
            .into_iter()
            .flat_map(|revision| files_by_guid(repository, revision))
            .collect::<HashMap<_, _>>()
    });
    let (mut review, mut failures) = (Review::with_count("rebuilt without change"), Vec::new());
    in_order(
        &changes,
        |change| compare(change, repository, context),
        |change, compared| {
            // Unity names a compiled asset after its source's guid.
            let guid = change
                .iter()
                .flatten()
                .last()
                .and_then(|stored| Path::new(&stored.path).file_stem()?.to_str());
            for mut comparison in
                compared.map_err(|failure| failures.push(failure)).unwrap_or_default()
            {
                if let Comparison::Differs(entry) = &mut comparison {
                    entry.source = guid
                        .and_then(|guid| sources.get(guid))
                        .map(|path| udonasm::printable(path).into_owned());
                }
                review.add(comparison);
            }
        },
    );
    for failure in &failures {
        context.console.fail(failure);
    }
    review.print(&arguments.style, &context.console)?;
    Ok(exit_status(&review, &failures))
}

fn compare(
    change: &Change,
    repository: &Repository,
    context: &Context,
) -> Result<Vec<Comparison>, Failure> {
    let path = change.iter().flatten().last().map_or("", |stored| &stored.path);
    let compared = match changes::load(change, repository, context)? {
        // All programs look alike to git, so it may take two classes for one renamed file.
        [Some(old), Some(new)]
            if old.path != new.path && old.program.class_name() != new.program.class_name() =>
        {
            vec![Comparison::of(Some(old), None), Comparison::of(None, Some(new))]
        }
        [old, new] => vec![Comparison::of(old, new)],
    };
    compared.into_iter().collect::<Result<_, _>>().map_err(Failure::input(Path::new(path)))
}

/// The file that each guid belongs to, by the `.meta` files of a revision or of the work tree.
fn files_by_guid(repository: &Repository, revision: Option<&str>) -> Vec<(String, String)> {
    let options = [
        "grep",
        "-z",
        "-E",
        "--no-color",
        "--no-line-number",
        "--no-column",
        "--full-name",
        "-e",
        "^guid: ",
    ];
    let arguments = [
        &options[..],
        &[revision.unwrap_or("--untracked"), "--", "*.asset.meta", "*.uasm.meta", "*.cs.meta"],
    ]
    .concat();
    // `git grep` fails when it finds nothing. Then programs are headed by their class or path.
    let found = repository.line(&arguments).unwrap_or_default();
    let file = |line: &str| {
        let (path, guid) = line.split_once("\0guid: ")?;
        let path = revision.map_or(Some(path), |revision| path.get(revision.len() + 1..))?;
        Some((guid.trim().to_owned(), path.strip_suffix(".meta")?.to_owned()))
    };
    found.lines().filter_map(file).collect()
}
