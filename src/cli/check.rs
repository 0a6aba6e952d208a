//! `udonasm check`

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;
use udonasm::Report;
use udonasm::report::FileFindings;

use super::batch::{self, Outcome};
use super::context::Context;
use super::failure::{Failure, Status, shown};
use super::inputs::{Scenes, Source, Sources};

#[derive(clap::Args)]
pub struct Arguments {
    /// Assembly text, compiled programs, scenes, prefabs, packages or folders; `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Make an error of everything that VRChat's own assembler would refuse
    #[arg(long)]
    sdk: bool,

    /// Text goes to standard error; JSON, one array of findings, to standard output
    #[arg(long, default_value = "text", value_parser = ["text", "json"])]
    format: String,

    #[command(flatten)]
    scenes: Scenes,

    #[command(flatten)]
    policy: Policy,
}

// Which warnings count.
#[derive(clap::Args)]
pub struct Policy {
    /// Fail if there is any warning
    #[arg(long)]
    deny_warnings: bool,

    /// Drop the warnings with this code; may be repeated
    #[arg(long, value_name = "CODE", value_delimiter = ',', hide_possible_values = true,
          value_parser = PossibleValuesParser::new(Report::all_codes().iter().copied()))]
    allow: Vec<String>,
}

impl Policy {
    /// Drops the allowed warnings, and says whether what is left passes.
    pub fn apply(&self, report: &mut Report) -> bool {
        self.allow.iter().for_each(|code| report.allow(code));
        report.errors() == 0 && !(self.deny_warnings && report.warnings() > 0)
    }
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let sources = Sources::find(&arguments.paths, |role| arguments.scenes.takes(role));
    let api = context.api()?;
    let mut json = (arguments.format == "json").then(Vec::new);
    let work = |source: &Source| {
        Ok(FileFindings::of(&source.project, &source.inside, api, arguments.sdk)?)
    };
    let (mut prefabs, mut lacking) = (BTreeSet::new(), Vec::new());
    let status = batch::run(&sources, &context.console, work, |source, found| {
        let Some(FileFindings { mut report, caveats, missing_prefabs, name, .. }) = found else {
            return Ok(Outcome::yes("of VRChat's own passed over"));
        };
        caveats.iter().for_each(|caveat| context.console.warn(&source.path, caveat));
        let is_whole = caveats.is_empty() && missing_prefabs.is_empty();
        lacking.extend((!missing_prefabs.is_empty()).then(|| source.path.clone()));
        prefabs.extend(missing_prefabs);
        let passes = arguments.policy.apply(&mut report);
        match &mut json {
            Some(findings) => findings.extend(report.to_json(&shown(&source.path))),
            None => context.console.say(&report.render(&name, context.console.stderr_color)),
        }
        if json.is_none() {
            context.mention_api_after(&report);
        }
        let word = match (report.errors(), report.warnings()) {
            (0, 0) if is_whole => "clean",
            (0, 0) => "checked in part",
            (0, _) => "with warnings",
            _ => "with errors",
        };
        let failing = if report.is_over_limit() { Status::Trouble } else { Status::No };
        Ok(Outcome { status: if passes { Status::Yes } else { failing }, word })
    });
    if let (Some(path), Some(guid)) = (lacking.first(), prefabs.first()) {
        context.console.warn(path, lack_of_prefabs(guid, prefabs.len(), lacking.len()));
    }
    match json {
        Some(findings) if findings.is_empty() => context.console.print("[]\n")?,
        Some(findings) => context.console.print(format!("[\n{}\n]\n", findings.join(",\n")))?,
        None => {}
    }
    Ok(status)
}

/// One line for all files, since they tend to lack the same models and packages.
fn lack_of_prefabs(guid: &str, prefabs: usize, files: usize) -> String {
    let others = if prefabs > 1 { format!(" and {} more", prefabs - 1) } else { String::new() };
    let places = if files > 1 { format!(", in {files} files in all") } else { String::new() };
    format!(
        "the prefab {guid}{others} can't be found{places}; of an instance, only the overrides are known"
    )
}
