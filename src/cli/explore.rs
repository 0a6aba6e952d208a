//! `udonasm explore`

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use udonasm::project::{Role, joined};
use udonasm::report::Explored;
use udonasm::world::{Bug, Scenario, Search};
use udonasm::{LoadError, LoadedScenario};

use super::console::Format;
use super::context::Context;
use super::failure::{Failure, Status, shown};
use super::outputs::names::way_from;
use super::outputs::{Overwrite, Product};
use super::places::Place;
use super::staging;
use super::test::files;

/// How many characters of a finding's subject go into its file's name.
const LONGEST_NAME: usize = 48;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene, a prefab, a scenario or one program
    file: PathBuf,

    /// The same seed gives the same runs
    #[arg(long, value_name = "N", default_value_t = Search::default().seed)]
    seed: u64,

    /// How many runs to play [default: up to 4,000, and fewer in a costly scene]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,

    /// Write each finding into this folder, as a scenario that fails until it is mended
    #[arg(long, value_name = "DIR")]
    save: Option<PathBuf>,

    /// How to show the findings
    #[arg(long, default_value = "text")]
    format: Format,

    #[command(flatten)]
    overwrite: Overwrite,
}

pub fn run(arguments: &Arguments, context: &Context) -> Result<Status, Failure> {
    let (file, loaded) = (&arguments.file, load(&arguments.file, context)?);
    let style =
        ProgressStyle::with_template("{bar:30} {msg}").unwrap_or(ProgressStyle::default_bar());
    let bar = ProgressBar::new(100).with_style(style).with_message("starting the world");
    bar.tick();
    let search = Search { seed: arguments.seed, runs: arguments.runs.map(|it| it as usize) };
    let exploration = loaded.explore(context.api()?, search, &mut |progress| {
        bar.set_position((100.0 * progress.share) as u64);
        bar.set_message(format!("runs: {}, suspects: {}", progress.runs, progress.suspects));
    });
    bar.finish_and_clear();
    let exploration = exploration.map_err(files::wrong(file))?;
    let mut report = Explored::new(&exploration, &loaded);
    let mut status = if report.findings.is_empty() { Status::Yes } else { Status::No };
    if let Some(folder) = &arguments.save {
        let mut names = HashSet::new();
        for (bug, case) in exploration.bugs.iter().zip(&mut report.findings) {
            let path = folder.join(file_name(bug, &mut names));
            match save(bug, &loaded, &path, arguments) {
                Ok(()) => case.saved = Some(shown(&path)),
                Err(failure) => status = status.max(context.console.fail(&failure)),
            }
        }
    }
    context.console.print(match arguments.format {
        Format::Text => report.text(),
        Format::Json => report.json(),
    })?;
    report.refusal().map_or(Ok(status), |reason| Err(Failure::refused(file, reason)))
}

fn load(file: &Path, context: &Context) -> Result<LoadedScenario, Failure> {
    if matches!(file.extension().and_then(|it| it.to_str()), Some("yaml" | "yml"))
        || Role::of(file) == Role::Scenario
    {
        return files::load(file, Scenario::read_setup, context);
    }
    let place = Place::open(file)?;
    if place.is_folder {
        return Err(Failure::refused(
            file,
            "is a folder or a package; name one of its scenes or prefabs",
        ));
    }
    place.project.setup(&place.inside, context.api()?).map_err(|error| match error {
        LoadError::File { cause, .. } => cause.into(),
        LoadError::Scenario(error) => files::wrong(file)(error),
    })
}

/// The kind, and the end of the subject.
fn file_name(bug: &Bug, taken: &mut HashSet<String>) -> String {
    let words: Vec<_> =
        bug.subject.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let subject: Vec<_> = words.join("-").to_lowercase().chars().collect();
    let subject = String::from_iter(&subject[subject.len().saturating_sub(LONGEST_NAME)..]);
    let stem = format!("{}-{}", bug.kind.name(), subject.trim_start_matches('-'));
    let (mut name, mut number) = (stem.clone(), 1);
    while !taken.insert(name.clone()) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name + ".udontest.yaml"
}

fn save(
    bug: &Bug,
    loaded: &LoadedScenario,
    path: &Path,
    arguments: &Arguments,
) -> Result<(), Failure> {
    let folder_of = |file: &Path| Path::new(".").join(file).with_file_name("");
    fs::create_dir_all(folder_of(path)).map_err(Failure::write(path))?;
    let folder = folder_of(path).canonicalize().map_err(Failure::write(path))?;
    let home = folder_of(&arguments.file);
    // A folder within a package isn't on the disk.
    let on_disk = home
        .ancestors()
        .find_map(|it| Some(it.canonicalize().ok()?.join(home.strip_prefix(it).ok()?)));
    let home = on_disk.unwrap_or(home);
    let text = loaded.scenario_of(bug, &|file| {
        way_from(&folder, &joined(&home, file.replace('\\', "/").as_ref()))
    });
    let bytes = arguments.overwrite.sealed(path, Product::Scenario, text.into_bytes())?;
    staging::write(path, &bytes).map(drop)
}
