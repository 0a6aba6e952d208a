//! What `explore` answers, and what a timeline needs besides.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Value, json};
use udonasm::project::Role;
use udonasm::report::Explored;
use udonasm::world::{Bug, Deed, ScenarioError, Search, View};
use udonasm::{Api, Error, LoadError, LoadedScenario, printable};

use crate::failure::{Answer, Failure};
use crate::host;
use crate::opened::Item;

/// As they were typed, since a seed may be too large for a number of JavaScript.
#[derive(Deserialize)]
pub struct Options {
    seed: String,
    runs: Option<String>,
}

pub fn explore(item: &Item, options: &Options, api: Option<&Api>) -> Answer {
    let runs = options.runs.as_deref().map(|it| number::<NonZeroU32>("runs", it)).transpose()?;
    let search =
        Search { seed: number("seed", &options.seed)?, runs: runs.map(|it| it.get() as usize) };
    let loaded = load(item, api)?;
    let exploration = loaded.explore(api, search, &mut |it| {
        host::stage(it.share, &format!("runs: {}, suspects: {}", it.runs, it.suspects));
    });
    let exploration =
        exploration.map_err(|ScenarioError { line, message, .. }| at_line(item, line, message))?;
    let report = Explored::new(&exploration, &loaded);
    let refusal =
        report.refusal().map(|reason| Failure::plain(format!("{}: {reason}", item.key)).0);
    Ok(json!({
        "text": report.text(), "json": report.json(), "summary": report.summary(),
        "refusal": refusal, "stem": item.stem(),
        "details": Vec::from_iter(exploration.bugs.iter().map(|bug| details(bug, &loaded))),
        "stops": Vec::from_iter(
            exploration.unexplored.iter().map(|it| Some(it.position.as_ref()?.address.0))
        ),
    }))
}

fn number<T: FromStr<Err: Display>>(option: &str, text: &str) -> Result<T, Failure> {
    text.parse().map_err(|cause| {
        Failure::plain(format!("invalid value '{text}' for '--{option} <N>': {cause}"))
    })
}

fn load(item: &Item, api: Option<&Api>) -> Result<LoadedScenario, Failure> {
    item.project.setup(&item.path, api).map_err(|error| match error {
        LoadError::Scenario(ScenarioError { line, message, .. }) => at_line(item, line, message),
        LoadError::File { cause, .. } if Role::of(&item.path) != Role::Scenario => cause.into(),
        LoadError::File { line, name, cause } if matches!(cause.cause, Error::Source(_)) => {
            let blame = format!("the program of `{}` has errors", printable(&name));
            Failure(Failure::of(&cause).0 + &at_line(item, line, blame).0)
        }
        LoadError::File { line, cause, .. } => at_line(item, line, cause),
    })
}

fn at_line(item: &Item, line: usize, message: impl Display) -> Failure {
    Failure::plain(format!("{}:{line}: {message}", item.key))
}

/// Its lists are in the order of the report's steps and sightings.
fn details(bug: &Bug, loaded: &LoadedScenario) -> Value {
    let deeds = bug.moves.iter().map(|it| match it.deed {
        Deed::Join => "join",
        Deed::Leave => "leave",
        _ => "act",
    });
    let norm = norm(&bug.views);
    let ends = bug.views.iter().map(|view| {
        let differs_from = norm.filter(|it| it.value != view.value).map(|it| &it.player);
        json!({ "differsFrom": differs_from, "address": view.writer.as_ref().map(|it| it.address.0) })
    });
    json!({
        "deeds": Vec::from_iter(deeds), "ends": Vec::from_iter(ends),
        "scenario": loaded.scenario_of(bug, &str::to_owned),
    })
}

/// Whom the others are held against: the owner, or else the first of the most who agree.
fn norm(views: &[View]) -> Option<&View> {
    let support = |view: &View| views.iter().filter(|it| it.value == view.value).count();
    views.iter().rev().max_by_key(|it| (it.is_owner, support(it)))
}
