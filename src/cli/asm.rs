//! `udonasm asm`

use std::io::{IsTerminal, stdout};
use std::path::{Path, PathBuf};

use udonasm::project::Role;
use udonasm::{Checked, Checker, FileKind, Format, Input, Program, Report};

use super::check::Policy;
use super::context::Context;
use super::disk::{is_standard_stream, read_file};
use super::failure::{Failure, Status};
use super::inputs::{self, Source, Sources};
use super::outputs::{Destination, Outputs, Overwrite};
use super::{batch, unity};

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly text, source assets, or folders of .uasm files; `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// A file, a folder that mirrors the inputs, or `-` [default: beside each input]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// What to write [default: by OUT's extension, or else asset]
    #[arg(long, value_name = "FORMAT", value_parser = ["asset", "odin", "hex", "udonjson"])]
    to: Option<String>,

    /// Write each program into this Unity project, with a program source and .meta files
    #[arg(long, value_name = "DIR", conflicts_with_all = ["output", "to"])]
    unity_project: Option<PathBuf>,

    #[command(flatten)]
    overwrite: Overwrite,

    #[command(flatten)]
    policy: Policy,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let sources = Sources::find(&arguments.paths, inputs::is_text);
    let checker = Checker::new().api(context.api()?);
    let console = &context.console;
    let print = |source: &Source, report: &Report| {
        console.findings(&source.path, report);
        context.mention_api_after(report);
    };
    if let Some(project) = &arguments.unity_project {
        let mut project = unity::Project::open(project, arguments.overwrite)?;
        let work = |source: &Source| {
            let failure = Failure::input(&source.path);
            let checked = checker.input(read(source)?).map_err(&failure)?;
            let (program, report) = accept(checked, source, &arguments.policy)?;
            udonasm::check_listing_size(&program).map_err(failure)?;
            Ok((program, report))
        };
        return Ok(batch::run(&sources, console, work, |source, (program, report)| {
            print(source, &report);
            project.install(source, program, console)
        }));
    }
    let destination = Destination::new(arguments.output.as_deref(), &sources)?;
    let format = output_format(arguments, &destination)?;
    let mut outputs = Outputs::new(destination.clone(), format, arguments.overwrite, &sources);
    let work = |source: &Source| {
        let (input, name) =
            (read(source)?, name_for(&destination.path_for(source, format), source));
        let compiled =
            checker.compile(input, format, &name).map_err(Failure::input(&source.path))?;
        let (program, report) = accept(compiled.checked, source, &arguments.policy)?;
        Ok((compiled.bytes.unwrap_or_default(), report, format.drops(&program).join("`, `")))
    };
    Ok(batch::run(&sources, console, work, |source, (bytes, report, dropped)| {
        print(source, &report);
        if !dropped.is_empty() {
            let warning = format!("this format has no place for `{dropped}`; an asset has");
            console.warn(&source.path, &warning);
        }
        let path = outputs.claim(source)?;
        outputs.write(&path, bytes, console)
    }))
}

fn read(source: &Source) -> Result<Input, Failure> {
    let stored = source.project.stored(&source.inside)?;
    let is_followed = stored.is_followed;
    let input = stored.into_input()?;
    if input.text().is_none() && !is_followed {
        let reason = "this is already compiled; `udonasm disasm` gives its text";
        return Err(Failure::refused(&source.path, reason));
    }
    source.refuse_unknown_constants(&input)?;
    Ok(input)
}

fn accept(
    checked: Checked,
    source: &Source,
    policy: &Policy,
) -> Result<(Program, Report), Failure> {
    let Checked { program, mut report, .. } = checked;
    let passes = policy.apply(&mut report);
    match program.filter(|_| passes) {
        Some(program) => Ok((program, report)),
        None => Err(Failure::input(&source.path)(report.into())),
    }
}

fn output_format(arguments: &Arguments, destination: &Destination) -> Result<Format, Failure> {
    let file = if let Destination::File(path) = destination { Some(path.as_path()) } else { None };
    let asked = arguments.to.as_deref().and_then(Format::from_extension);
    match asked.or_else(|| Role::of(file?).format()).unwrap_or(Format::Asset) {
        Format::Text => {
            Err(Failure::Usage("`asm` writes .asset, .odin, .hex or .udonjson, not .uasm"))
        }
        Format::Odin if file.is_some_and(is_standard_stream) && stdout().is_terminal() => {
            Err(Failure::Usage(
                "a blob is binary, and isn't written to a terminal; name a file with `-o`",
            ))
        }
        format => Ok(format),
    }
}

/// Unity knows a compiled asset by its name, so one that is replaced keeps it.
fn name_for(output: &Path, source: &Source) -> String {
    let existing = (output.is_file().then(|| read_file(output).ok()).flatten())
        .filter(|bytes| matches!(FileKind::of(bytes), FileKind::Program(_)))
        .and_then(|bytes| udonasm::asset_name(&bytes));
    let named = [output, &source.path].into_iter().find(|path| !is_standard_stream(path));
    existing
        .or_else(|| Some(named?.file_stem()?.to_string_lossy().into_owned()))
        .unwrap_or_else(|| "program".to_owned())
}
