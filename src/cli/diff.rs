//! `udonasm diff`

use std::path::PathBuf;

use super::context::Context;
use super::disk::is_standard_stream;
use super::failure::{Failure, Status};
use super::places::Place;
use super::review::{self, Options};

#[derive(clap::Args)]
pub struct Arguments {
    /// A compiled program, assembly text, a scene, a prefab, a package or a folder; `-` for standard input
    old: PathBuf,

    /// The same, to compare it with
    new: PathBuf,

    #[command(flatten)]
    options: Options,
}

pub fn run(
    Arguments { old, new, options }: &Arguments,
    context: &Context,
) -> Result<Status, Failure> {
    if is_standard_stream(old) && is_standard_stream(new) {
        return Err(Failure::Usage("only one side can be standard input"));
    }
    let (old, new) = (Place::open(old)?, Place::open(new)?);
    if old.is_folder != new.is_folder {
        return Err(Failure::Usage("`diff` compares two files, or two folders or packages"));
    }
    let review = options.review([&old.project, &new.project], context, |reviewer| {
        if new.is_folder { reviewer.folders() } else { reviewer.files([&old.inside, &new.inside]) }
    })?;
    if !review.is_empty() || options.file().is_some() {
        options.write(&review, context)?;
    } else if let Some(count) = review.closing_count() {
        context.console.say(&(count + "\n"));
    }
    Ok(review::status(&review))
}
