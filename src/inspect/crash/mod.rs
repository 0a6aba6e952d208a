//! Places the exceptions of a log in programs.

mod arguments;
mod cause;
mod log;
mod matching;
mod site;

use std::cell::LazyCell;

pub use self::arguments::Argument;
pub use self::log::{Crash, crashes};
use self::matching::Constants;
pub use self::site::{Caller, Site, SourceLine};
use super::flow::Flow;
use super::methods::Methods;
use crate::analysis::Analysis;
use crate::catalog::Api;
use crate::program::Program;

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
                places.into_iter().map(|place| fit(describer.site(report, place))).collect()
            }
            None if class.is_some() && crash.class() == class.as_deref() => vec![Fit::OtherBuild],
            None => Vec::new(),
        }
    };
    let fits = crashes.iter().map(fit).enumerate();
    fits.flat_map(|(index, fits)| fits.into_iter().map(move |fit| (index, fit))).collect()
}
