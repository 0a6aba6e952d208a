//! `udonasm fmt`

use std::path::PathBuf;

use super::batch::{self, Outcome};
use super::context::Context;
use super::disk::is_standard_stream;
use super::failure::{Failure, Status, shown};
use super::inputs::{self, Source, Sources};
use super::staging;

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly text, or folders of .uasm files; `-` formats standard input to standard output
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Change nothing: list the files that aren't formatted, and exit with 1 if there are any
    #[arg(long)]
    check: bool,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let sources = Sources::find(&arguments.paths, inputs::is_text);
    let console = &context.console;
    let work = |source: &Source| {
        let bytes = source.bytes()?;
        let formatted = udonasm::format(&bytes).map_err(Failure::input(&source.path))?;
        let formatted = formatted
            .ok_or_else(|| Failure::refused(&source.path, "only assembly text can be formatted"))?;
        Ok((formatted != bytes, formatted))
    };
    Ok(batch::run(&sources, console, work, |source, (differs, formatted)| {
        match (arguments.check, differs) {
            (true, true) => {
                console.print(shown(&source.path) + "\n").map(|()| Outcome::no("not formatted"))
            }
            (false, _) if is_standard_stream(&source.path) => {
                console.print(formatted).map(|()| Outcome::yes("formatted"))
            }
            (false, true) if source.is_packed => {
                Err(Failure::refused(&source.path, "nothing is written into a package"))
            }
            (false, true) => {
                staging::write(&source.path, &formatted).map(|_| Outcome::yes("formatted"))
            }
            (_, false) => Ok(Outcome::yes("unchanged")),
        }
    }))
}
