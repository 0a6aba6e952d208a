//! `udonasm disasm`

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use udonasm::{Disassembler, Format};

use super::batch;
use super::context::Context;
use super::disk::is_standard_stream;
use super::failure::{Failure, Status};
use super::inputs::{self, Source, Sources};
use super::outputs::{Destination, Outputs, Overwrite};

#[derive(clap::Args)]
pub struct Arguments {
    /// Compiled programs, assembly text, or folders; `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A file, or a folder that mirrors the inputs [default: standard output for one input,
    /// beside each of several]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// Add each instruction's address and each slot's number as a comment, to match VRChat's log
    #[arg(long)]
    addresses: bool,

    /// Put each statement of the program's C# as a comment above its instructions
    #[arg(long)]
    csharp: bool,

    /// Keep to the language of VRChat's own assembler, and list what it can't express
    #[arg(long)]
    sdk: bool,

    /// Print each call and copy on one line
    #[arg(long, conflicts_with = "sdk")]
    fold: bool,

    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let sources = Sources::find(&arguments.paths, inputs::is_compiled);
    let output = arguments.output.as_deref().or(sources.is_single.then_some(Path::new("-")));
    let mut outputs = Outputs::new(
        Destination::new(output, &sources)?,
        Format::Text,
        arguments.overwrite,
        &sources,
    );
    let disassembler =
        Disassembler::new().addresses(arguments.addresses).sdk(arguments.sdk).fold(arguments.fold);
    let work = |source: &Source| {
        let input = source.read()?;
        let notes = input.notes().to_vec();
        let mut listing = context.listing(&source.path, input)?;
        let text = if arguments.csharp {
            listing = listing.informed(&source.project, &source.inside);
            disassembler.run_with_csharp(listing.program(), context.api()?)
        } else {
            disassembler.run(listing.program())
        };
        let text = text.map_err(Failure::input(&source.path))?;
        Ok((text, notes))
    };
    Ok(batch::run(&sources, &context.console, work, |source, (text, notes)| {
        notes.iter().for_each(|note| context.console.note(&source.path, note));
        let path = outputs.claim(source)?;
        // The SDK's strings have no escapes, so control characters stand in them as they are.
        let is_control = |character: char| character.is_control() && !character.is_whitespace();
        if arguments.sdk
            && is_standard_stream(&path)
            && stdout().is_terminal()
            && text.contains(is_control)
        {
            return Err(Failure::refused(
                &source.path,
                "the text holds control characters; write it to a file with `-o`",
            ));
        }
        outputs.write(&path, text.into_bytes(), &context.console)
    }))
}
