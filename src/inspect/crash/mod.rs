//! Places the exceptions of a log in programs.

mod arguments;
mod cause;
mod log;
mod matching;
mod repeats;
mod report;
mod script;
mod site;

use std::cell::LazyCell;

pub use self::arguments::Argument;
pub use self::log::crashes;
use self::matching::Constants;
pub use self::report::{Crash, ScriptPlace};
pub use self::script::Excerpt;
pub use self::site::{Caller, Site, SourceLine};
use super::flow::Flow;
use super::methods::Methods;
use crate::analysis::Analysis;
use crate::catalog::Api;
use crate::program::Program;
use crate::project::classes::id_of;
use crate::project::script::Script;

/// How a program bears on a crash.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fit {
    /// All that the log says holds for it.
    Sure(Site),
    /// So does all but the value of a private variable that it never writes. Another behaviour may
    /// have set that.
    Likely(Site),
    /// The dump names its class, but the code is different.
    OtherBuild,
}

/// The crashes that bear on `program`, each by its position among `crashes`.
pub fn locate(crashes: &[Crash], program: &Program, api: Option<&Api>) -> Vec<(usize, Fit)> {
    // Most programs are ruled out by one instruction, before their code is followed.
    let analysis = LazyCell::new(|| Analysis::of(program, api));
    let flow = LazyCell::new(|| Flow::new(&analysis));
    let constants = LazyCell::new(|| Constants::of(&flow));
    let describer =
        LazyCell::new(|| site::Describer::new(&flow, Methods::new(&analysis, api), api));
    let class = program.class_name();
    let fit = |crash: &Crash| {
        let report = &crash.report;
        let is_possible = matching::has_instruction(program, report);
        let places = if is_possible { matching::places(&flow, report) } else { Vec::new() };
        match (!places.is_empty()).then(|| constants.agree_with(report)).flatten() {
            Some(is_sure) => {
                let fit = if is_sure { Fit::Sure } else { Fit::Likely };
                places.into_iter().filter_map(|it| describer.site(report, it)).map(fit).collect()
            }
            None if class.is_some() && crash.class() == class.as_deref() => vec![Fit::OtherBuild],
            None => Vec::new(),
        }
    };
    let fits = crashes.iter().map(fit).enumerate();
    fits.flat_map(|(index, fits)| fits.into_iter().map(move |fit| (index, fit))).collect()
}

/// The statement of another build that is most like the one that threw.
#[derive(Debug)]
pub(crate) struct Nearby {
    pub site: Site,
    /// The lower, the likelier: how many words of the script's line it lacks, and how far its slots
    /// and its address are from the log's.
    pub distance: (usize, u64),
    /// How many statements of the program can have thrown this.
    pub among: usize,
}

/// For each crash, with the line that its script has if that is known.
pub(crate) fn nearby(
    crashes: &[(&Crash, Option<&str>)],
    program: &Program,
    api: Option<&Api>,
) -> Vec<Option<Nearby>> {
    let analysis = LazyCell::new(|| Analysis::of(program, api));
    let flow = LazyCell::new(|| Flow::new(&analysis));
    let describer =
        LazyCell::new(|| site::Describer::new(&flow, Methods::new(&analysis, api), api));
    let nearest = |&(crash, line): &(&Crash, Option<&str>)| {
        if !matching::has_extern(program, &crash.report) {
            return None;
        }
        // The log's slots and dumps are those of the other build.
        let (slots, stack, rows) = Default::default();
        let bare = report::Report { slots, stack, rows, ..crash.report.clone() };
        let line = Script::new(line.unwrap_or_default().into());
        let calls = matching::calls_by_distance(&flow, &crash.report).into_iter();
        let sites = calls.filter_map(|(distance, place)| {
            let site = describer.site(&bare, place)?;
            let own = site.lines.iter().find(|it| it.is_fault).map_or("", |it| &it.text);
            let own = Script::new(own.into());
            let lacks = line.tokens().filter(|word| own.tokens().all(|it| it != *word)).count();
            Some(((lacks, distance), site))
        });
        let sites: Vec<_> = sites.collect();
        let among = sites.len();
        let (distance, site) = sites.into_iter().min_by_key(|(distance, _)| *distance)?;
        Some(Nearby { site, distance, among })
    };
    crashes.iter().map(nearest).collect()
}

/// Whether a program says that its class derives from the one that a script is named after.
pub(crate) fn derives_from(program: &Program, script: &ScriptPlace) -> bool {
    let class = program.class_name().unwrap_or_default();
    let namespaces = class.match_indices('.').map(|(at, _)| &class[..=at]).chain([""]);
    let bases = program.base_class_ids();
    namespaces.map(|it| id_of(&[it, script.class()].concat())).any(|id| bases.contains(&id))
}
