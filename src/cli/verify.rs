//! `udonasm verify`

use std::path::PathBuf;

use udonasm::{Format, Verdict};

use super::batch::{self, Outcome};
use super::context::Context;
use super::failure::{Failure, Status, shown};
use super::inputs::{self, Source, Sources, recognise};

#[derive(clap::Args)]
pub struct Arguments {
    /// Compiled programs, assembly text, or folders; `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let sources = Sources::find(&arguments.paths, inputs::COMPILED);
    let console = &context.console;
    Ok(batch::run(
        &sources,
        console,
        |source| verdict(source, context),
        |source, verdict| {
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
fn verdict(source: &Source, context: &Context) -> Result<Verdict, Failure> {
    let failure = Failure::input(&source.path);
    let bytes = source.bytes()?;
    let verdict = match udonasm::verify(&bytes) {
        Err(udonasm::Error::NotCompiled) => {
            let listing =
                context.listing(&source.path, recognise(&source.path, bytes).map_err(&failure)?)?;
            udonasm::save(listing.program(), Format::Asset)
                .and_then(|asset| udonasm::verify(&asset))
        }
        verdict => verdict,
    };
    verdict.map_err(failure)
}
