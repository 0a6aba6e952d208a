//! `udonasm explain`

use std::path::PathBuf;

use udonasm::report::Explanation;

use super::batch::{self, Outcome};
use super::console::Format;
use super::context::Context;
use super::disk::read_file;
use super::failure::{Failure, Status, shown};
use super::inputs::{self, Source, Sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// A log of VRChat or Unity, or a piece of one; `-` for standard input
    log: PathBuf,

    /// Where to look for the programs: files, packages or folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to show the answers
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let (log, console) = (&arguments.log, &context.console);
    let mut explanation = Explanation::of(&read_file(log)?).map_err(Failure::input(log))?;
    let (sources, mut searches) = (Sources::find(&arguments.paths, inputs::is_program), Vec::new());
    let search = |source: &Source| {
        Ok(explanation.search(&source.project, &source.inside, context.api()?)?)
    };
    let status = batch::run(&sources, console, search, |_, search| {
        searches.push(search);
        Ok(Outcome::yes("searched"))
    });
    searches.into_iter().for_each(|search| explanation.add(search));
    console.print(match arguments.format {
        Format::Text => explanation.text(&shown(log)),
        Format::Json => explanation.json(),
    })?;
    let is_placed = explanation.exceptions().iter().all(|it| it.fits.len() == 1);
    Ok(status.max(if is_placed { Status::Yes } else { Status::No }))
}
