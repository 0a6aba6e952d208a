//! `udonasm decompile`

use std::path::{Path, PathBuf};

use super::batch;
use super::context::Context;
use super::disk::is_standard_stream;
use super::failure::{Failure, Status};
use super::inputs::{self, Source, Sources};
use super::outputs::{Destination, Outputs, Overwrite, Product};

#[derive(clap::Args)]
pub struct Arguments {
    /// Compiled programs, assembly text, or folders; `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A file, or a folder that mirrors the inputs, with files named by class [default: standard
    /// output for one input, beside each of several]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let api = context.api()?;
    let sources = Sources::find(&arguments.paths, inputs::is_compiled);
    let output = arguments.output.as_deref().or(sources.is_single.then_some(Path::new("-")));
    let destination = Destination::new(output, &sources)?;
    let mut outputs = Outputs::new(destination, Product::CSharp, arguments.overwrite, &sources);
    let work = |source: &Source| {
        let input = source.read()?;
        let notes = input.notes().to_vec();
        let mut program = context.listing(&source.path, input)?.into_program();
        // A program without a class is named after its file, which may be its source.
        if let Some(stem) =
            source.relative.file_stem().filter(|_| !is_standard_stream(&source.path))
        {
            program.set_name(stem.to_string_lossy());
        }
        source.project.inform(&source.inside, &mut program);
        Ok((udonasm::decompile(&program, api).map_err(Failure::input(&source.path))?, notes))
    };
    Ok(batch::run(&sources, &context.console, work, |source, (class, notes)| {
        notes.iter().for_each(|note| context.console.note(&source.path, note));
        class.gaps().iter().for_each(|gap| context.console.warn(&source.path, gap));
        let path = outputs.claim_as(source, class.class_name())?;
        outputs.write(&path, class.to_string().into_bytes(), &context.console)
    }))
}
