//! What a program offers to others, what it holds, and what it can do. Facts, and no verdict.

mod abilities;
mod groups;
mod names;
mod timers;
mod urls;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

pub use self::abilities::Ability;
pub use self::names::ComparedName;
pub use self::urls::Url;
use super::flow::Flow;
use super::methods::Methods;
use crate::analysis::Analysis;
use crate::catalog::{Api, Event, udon_name};
use crate::compilers::{compiler_of, method_name};
use crate::program::{Program, SYNC_MODES};

/// The facts about one program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// The UdonSharp class.
    pub class: Option<String>,
    /// The compiler, as far as its names for variables tell.
    pub compiler: Option<&'static str>,
    /// The exported entry points.
    pub events: Vec<EventFacts>,
    /// The variables that are public or synced.
    pub variables: Vec<VariableFacts>,
    /// The web addresses among its first values.
    pub urls: Vec<Url>,
    /// What it compares players' names with.
    pub player_names: Vec<ComparedName>,
    /// What it can do.
    pub abilities: Vec<Ability>,
    /// False if the code was too tangled to follow, so that names and methods may be missing.
    pub is_complete: bool,
}

/// An exported entry point.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EventFacts {
    /// The name by which it is sent.
    pub name: String,
    /// Its name in C#.
    pub method: String,
    /// Whether VRChat runs it by itself.
    pub is_built_in: bool,
    /// Whether any player can send it.
    pub is_network_callable: bool,
    /// The Udon types of the arguments that it takes over the network.
    pub network_parameters: Vec<String>,
    /// How many calls a second the program lets through, if it says.
    pub network_rate: Option<i32>,
}

/// A variable that is public or synced.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct VariableFacts {
    /// Its name.
    pub name: String,
    /// The Udon name of its type.
    #[serde(rename = "type")]
    pub ty: String,
    /// Whether the Inspector sets it.
    pub is_public: bool,
    /// If it is synced, its interpolation: `none`, `linear` or `smooth`.
    pub sync: Option<&'static str>,
}

impl Audit {
    /// With an API list, each extern's arguments are certain. Without, they are inferred.
    pub fn of(program: &Program, api: Option<&Api>) -> Self {
        let analysis = Analysis::of(program, api);
        let (flow, methods) = (Flow::new(&analysis), Methods::new(&analysis, api));
        let types = types_of(program);
        Self {
            class: program.class_name(),
            compiler: compiler_of(program),
            events: events(program, &types),
            variables: variables(program, &types),
            urls: urls::find(&flow, &methods),
            player_names: names::find(&flow, &methods),
            abilities: abilities::find(&flow, &methods),
            is_complete: !analysis.graph.is_incomplete && !flow.is_exhausted(),
        }
    }
}

/// The .NET type of each variable.
pub(super) fn types_of(program: &Program) -> HashMap<&str, &str> {
    let symbols = program.variables.symbols.iter();
    symbols.filter_map(|it| Some((it.name.as_str(), it.ty.as_deref()?))).collect()
}

fn events(program: &Program, types: &HashMap<&str, &str>) -> Vec<EventFacts> {
    let rows: HashMap<_, _> = program.network.iter().map(|row| (&row.name, row)).collect();
    let mut seen = HashSet::default();
    let facts = |name: &String| {
        let row = rows.get(name);
        let parameters = row.into_iter().flat_map(|row| &row.parameters);
        EventFacts {
            name: name.clone(),
            method: method_name(name).to_owned(),
            is_built_in: Event::find(name).is_some(),
            is_network_callable: row.is_some() || !name.starts_with('_'),
            network_parameters: parameters
                .map(|it| udon_name(types.get(it.name.as_str()).unwrap_or(&"")))
                .collect(),
            network_rate: row.map(|row| row.rate),
        }
    };
    program.entry_points.exports.iter().filter(|name| seen.insert(*name)).map(facts).collect()
}

fn variables(program: &Program, types: &HashMap<&str, &str>) -> Vec<VariableFacts> {
    let exports = &program.variables.exports;
    let public: HashSet<_> = exports.iter().collect();
    let modes: HashMap<_, _> = (program.sync.iter())
        .map(|row| (&row.variable, row.properties.first().map_or(0, |it| it.mode)))
        .collect();
    let facts = |name: &String| VariableFacts {
        name: name.clone(),
        ty: udon_name(types.get(name.as_str()).unwrap_or(&"")),
        is_public: public.contains(name),
        sync: modes.get(name).map(|&mode| *SYNC_MODES.get(mode as usize).unwrap_or(&"none")),
    };
    let mut seen = HashSet::default();
    let names = exports.iter().chain(program.sync.iter().map(|row| &row.variable));
    names.filter(|name| seen.insert(*name)).map(facts).collect()
}
