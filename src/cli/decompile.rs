//! `udonasm decompile`

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use udonasm::Decompiled;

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
    let (has_many, mut companions) = (!matches!(destination, Destination::File(_)), HashSet::new());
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
        source.project.introduce(&source.inside, &mut program);
        Ok((udonasm::decompile(&program, api).map_err(Failure::input(&source.path))?, notes))
    };
    Ok(batch::run(&sources, &context.console, work, |source, (class, notes)| {
        notes.iter().for_each(|note| context.console.note(&source.path, note));
        class.gaps().iter().for_each(|gap| context.console.warn(&source.path, gap));
        for companion in class.companions().iter().filter(|_| has_many && !class.is_spare()) {
            if companions.insert((
                source.path.parent().map(Path::to_owned),
                companion.full_name().to_owned(),
            )) {
                let path =
                    outputs.claim_as(source, companion.class_name(), namespace(companion))?;
                outputs.write(&path, companion.to_string().into_bytes(), &context.console)?;
            }
        }
        // Only one build of a class can be compiled, and only in the file of its name.
        let (suffix, text) = match class.is_spare() && has_many {
            true => (".other", set_aside(&class)),
            false => ("", class.to_string()),
        };
        let path = outputs.claim_as(
            source,
            &format!("{}{suffix}", class.class_name()),
            namespace(&class),
        )?;
        outputs.write(&path, text.into_bytes(), &context.console)
    }))
}

/// Tells a class from another of its name, whose file must have that name too.
fn namespace(class: &Decompiled) -> Option<&str> {
    Some(class.full_name().rsplit_once('.')?.0)
        .filter(|it| !class.is_spare() && !it.ends_with('.') && !it.is_empty())
}

fn set_aside(class: &Decompiled) -> String {
    let guarded = format!("{}\n#if OTHER_BUILDS", Decompiled::HEADER);
    class.to_string().replacen(Decompiled::HEADER, &guarded, 1) + "#endif\n"
}
