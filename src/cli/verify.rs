//! `udonasm verify`

use std::path::PathBuf;

use udonasm::{Error, Format, Note, Verdict};

use super::batch::{self, Outcome};
use super::context::Context;
use super::failure::{Failure, Status, shown};
use super::inputs::{self, Source, Sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// Compiled programs, assembly text, or folders; `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let sources = Sources::find(&arguments.paths, inputs::is_compiled);
    let console = &context.console;
    Ok(batch::run(
        &sources,
        console,
        |source| verdict(source, context),
        |source, (verdict, caveat)| {
            caveat.iter().for_each(|caveat| console.warn(&source.path, caveat));
            let name = shown(&source.path);
            let outcome = match verdict {
                Verdict::Different(mismatch) => {
                    return console
                        .print(format!("{name}: {mismatch}\n"))
                        .map(|()| Outcome::no("different"));
                }
                Verdict::Equivalent(note) => {
                    console.note(&source.path, note);
                    Outcome::yes("equivalent")
                }
                _ => Outcome::yes("identical"),
            };
            if sources.is_single {
                console.print(format!("{name}: {}\n", outcome.word))?;
            }
            Ok(outcome)
        },
    ))
}

/// Text is compiled first, and the round trip starts from there.
fn verdict(source: &Source, context: &Context) -> Result<(Verdict, Option<Note>), Failure> {
    let (stored, failure) = (source.project.stored(&source.inside)?, Failure::input(&source.path));
    match udonasm::verify(&stored.bytes) {
        Err(Error::NotCompiled | Error::NotAProgram) => {}
        verdict => return Ok((verdict.map_err(|cause| stored.blame(cause))?, None)),
    }
    let input = stored.into_input()?;
    let caveat = input.caveat();
    let asset = udonasm::save(context.listing(&source.path, input)?.program(), Format::Asset);
    Ok((asset.and_then(|asset| udonasm::verify(&asset)).map_err(failure)?, caveat))
}
