//! `udonasm explain`

use std::path::PathBuf;
use std::sync::Arc;

use udonasm::Error;
use udonasm::project::Role;
use udonasm::report::{Exception, Explanation};

use super::batch::{self, Outcome};
use super::console::Format;
use super::context::Context;
use super::disk::read_file;
use super::failure::{Failure, Status, shown};
use super::inputs::{Source, Sources, is_program};

#[derive(clap::Args)]
pub struct Arguments {
    /// A log of VRChat or Unity, or a piece of one; `-` for standard input
    log: PathBuf,

    /// Where to look for the programs and the scripts: files, packages or folders
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// How to show the answers
    #[arg(long, default_value = "text")]
    format: Format,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let (log, console) = (&arguments.log, &context.console);
    let mut explanation = Explanation::of(&read_file(log)?).map_err(Failure::input(log))?;
    let mut sources = Sources::find(&arguments.paths, |it| is_program(it) || it == Role::Script);
    for project in sources.files.chunk_by(|a, b| Arc::ptr_eq(&a.project, &b.project)) {
        explanation.read_scripts(&project[0].project);
    }
    sources.files.retain(|source| Role::of(&source.inside) != Role::Script);
    // Scripts alone may answer.
    sources.failures.retain(|it| !matches!(it.cause, Error::OnlySources { .. }));
    let (api, mut searches) = (context.api()?, Vec::new());
    let search = |it: &Source| Ok(explanation.search(&it.project, &it.inside, api)?);
    let status = batch::run(&sources, console, search, |_, search| {
        searches.push(search);
        Ok(Outcome::yes("searched"))
    });
    searches.drain(..).for_each(|search| explanation.add(search));
    if explanation.lacks_fits() {
        // What can't be read has been reported, and a pipe can't be read again.
        sources.files.retain(|it| it.project.has(&it.inside));
        let search = |it: &Source| explanation.search_nearby(&it.project, &it.inside, api);
        batch::in_order(&sources.files, search, |_, search| searches.extend(search));
        searches.into_iter().for_each(|search| explanation.add(search));
    }
    console.print(match arguments.format {
        Format::Text => explanation.text(&shown(log)),
        Format::Json => explanation.json(),
    })?;
    let is_placed = explanation.exceptions().iter().all(Exception::is_placed);
    Ok(status.max(if is_placed { Status::Yes } else { Status::No }))
}
