//! Warnings about a program that assembles, but won't do what its author meant.
//!
//! A warning is only given where it is sure: anything that a real compiler does must stay silent.

mod calls;
mod declarations;
mod events;
mod guards;
mod instructions;
mod jumps;
mod loading;
mod local_calls;
mod names;
mod overtaking;
mod saved_address;
mod slot_types;
mod stack;
mod subject;
mod synced;

pub use self::names::OwnName;

use self::subject::Subject;
use crate::analysis::Analysis;
use crate::base::diagnostic::Findings;
use crate::catalog::Api;
use crate::program::{Program, SourceMap};

/// Also gives the strings that name the program's own parts, which a rename must follow.
pub fn check(
    program: &Program,
    map: &SourceMap,
    api: Option<&Api>,
    is_whole: bool,
    findings: &mut Findings,
) -> Vec<OwnName> {
    declarations::check(program, map, findings);
    loading::check(program, map, is_whole, findings);
    events::check(program, map, api, findings);
    // Code with errors in it has gaps, and following it would only report those again.
    if !is_whole {
        return Vec::new();
    }
    let analysis = &Analysis::of(program, api);
    let signatures = analysis.code.signatures();
    let subject = Subject::new(analysis, &signatures, map, api);
    let mentions = names::mentions(&subject, &signatures);
    instructions::check(&subject, findings);
    jumps::check(&subject, findings);
    calls::check(&subject, &signatures, findings);
    stack::check(&subject, findings);
    saved_address::check(&subject, findings);
    names::check(&subject, &mentions, findings);
    events::check_exports(&subject, findings);
    synced::check(&subject, &signatures, &mentions, findings);
    overtaking::check(&subject, &signatures, &mentions, findings);
    names::own_names(&subject, mentions)
}
