//! `udonasm info`

use std::path::PathBuf;

use udonasm::Error;
use udonasm::project::{FileError, Role};
use udonasm::report::{Facts, Found};

use super::batch::in_order;
use super::console::Format;
use super::context::Context;
use super::failure::{Failure, Status};
use super::inputs::{Scenes, Source, Sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// Programs, scenes, prefabs, packages or folders; `-` for a program on standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Show everything about each of several programs, in place of the table
    #[arg(long)]
    details: bool,

    #[command(flatten)]
    scenes: Scenes,

    /// How to show the facts
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let (console, api) = (&context.console, context.api()?);
    let (mut facts, mut status) = (Facts::default(), Status::Yes);
    let is_wanted =
        |role| arguments.scenes.takes(role) || matches!(role, Role::Script | Role::Archive);
    let sources = Sources::find(&arguments.paths, is_wanted);
    let mut miss = |facts: &mut Facts, error: FileError, is_found: bool| {
        let is_answer = match error.cause {
            Error::OnlySources { .. } => true,
            Error::NotAProgram | Error::NoProgram | Error::NoCompiledAsset => is_found,
            _ => false,
        };
        if is_found || !sources.is_single {
            facts.add_error(&error);
        }
        if !is_answer {
            status = status.max(console.fail(&error.into()));
        }
    };
    let read = |source: &Source| Found::at(&source.project, &source.inside, api);
    in_order(&sources.files, read, |source, found| match found {
        Ok(found) => {
            found.warnings.iter().for_each(|warning| console.warn(&source.path, warning));
            facts.add(found);
        }
        Err(error) => miss(&mut facts, error, source.is_found()),
    });
    for error in sources.failures {
        miss(&mut facts, error, false);
    }
    console.print(match arguments.format {
        Format::Text => facts.text(arguments.details),
        Format::Json => facts.json(),
    })?;
    if facts.is_empty() && status == Status::Yes {
        console.say("no programs found\n");
    }
    Ok(status)
}
