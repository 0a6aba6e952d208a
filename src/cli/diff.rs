//! `udonasm diff`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use udonasm::{Error, Input};

use super::batch::in_order;
use super::context::Context;
use super::failure::{Failure, Status, shown};
use super::inputs::{self, Source, Sources, is_standard_stream};
use super::review::{Comparison, Review, Style, Version};

#[derive(clap::Args)]
pub struct Arguments {
    /// A compiled program, assembly text, or a folder; `-` for standard input
    old: PathBuf,

    /// The same, to compare it with
    new: PathBuf,

    #[command(flatten)]
    style: Style,
}

type Pair = [Option<Source>; 2];

pub fn run(
    Arguments { old, new, style }: &Arguments,
    context: &Context,
) -> Result<Status, Failure> {
    let console = &context.console;
    let mut failures = Vec::new();
    let (pairs, mut review) = match (old.is_dir(), new.is_dir()) {
        (true, true) => (pairs_in([old, new], &mut failures), Review::with_count("unchanged")),
        _ if is_standard_stream(old) && is_standard_stream(new) => {
            return Err(Failure::Usage("only one side can be standard input"));
        }
        (false, false) => {
            (vec![[old, new].map(|path| Some(Source::named(path)))], Review::default())
        }
        _ => return Err(Failure::Usage("`diff` compares two files or two folders")),
    };
    in_order(
        &pairs,
        |pair| compare(pair, context),
        |_, compared| match compared {
            Ok(comparison) => review.add(comparison),
            Err(failure) => failures.push(failure),
        },
    );
    for failure in &failures {
        console.fail(failure);
    }
    if review.has_differences() {
        review.print(style, console)?;
    } else if let Some(count) = review.closing_count() {
        console.say(&(count + "\n"));
    }
    Ok(exit_status(&review, &failures))
}

pub fn exit_status(review: &Review, failures: &[Failure]) -> Status {
    match (failures.is_empty(), review.has_differences()) {
        (false, _) => Status::Trouble,
        (true, true) => Status::No,
        (true, false) => Status::Yes,
    }
}

fn pairs_in(folders: [&PathBuf; 2], failures: &mut Vec<Failure>) -> Vec<Pair> {
    let mut pairs: BTreeMap<_, Pair> = BTreeMap::new();
    for (which, folder) in folders.into_iter().enumerate() {
        let sources = Sources::find(std::slice::from_ref(folder), inputs::ANY);
        failures.extend(sources.failures);
        for source in sources.files {
            let pair = pairs.entry(source.relative.clone()).or_default();
            pair[which] = Some(source);
        }
    }
    pairs.into_values().collect()
}

fn compare(pair: &Pair, context: &Context) -> Result<Comparison, Failure> {
    let load = |source: &Option<Source>| match source {
        Some(source) => version(&source.path, source.read(), source.is_found, context),
        None => Ok(None),
    };
    let path = pair.iter().flatten().next().map_or(Path::new(""), |source| &source.path);
    Comparison::of(load(&pair[0])?, load(&pair[1])?).map_err(Failure::input(path))
}

/// An asset with no program counts as absent, and so does any other asset that the user didn't name.
pub fn version(
    path: &Path,
    input: Result<Input, Failure>,
    is_found: bool,
    context: &Context,
) -> Result<Option<Version>, Failure> {
    match input {
        Err(Failure::Input { cause: Error::NoProgram, .. }) => Ok(None),
        Err(Failure::Input { cause: Error::NotAProgram, .. }) if is_found => Ok(None),
        input => Ok(Some(Version {
            path: shown(path),
            program: context.listing(path, input?)?.into_program(),
        })),
    }
}
