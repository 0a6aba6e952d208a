//! Runs a program from its start, through the events that the user has chosen so far.

use std::cell::RefCell;
use std::path::Path;

use serde::Deserialize;
use serde_json::json;
use udonasm::report::{fault_details, needs_value};
use udonasm::vm::{Cause, Error, Level, Machine};
use udonasm::{Api, Listing, printable, shown};

use crate::failure::{Answer, Failure};

/// Of a longer log, the rest is only counted.
const MOST_LINES: usize = 5000;

#[derive(Deserialize)]
pub struct Plan {
    events: Vec<String>,
    /// Each extern that does nothing, with the literal that it gives.
    stubs: Vec<(String, String)>,
}

pub fn run(listing: &Listing, path: &Path, plan: &Plan, api: Option<&Api>) -> Answer {
    let refusal = |error: &Error| Failure::plain(format!("{}: {error}", shown(path)));
    let (program, log) = (listing.program(), RefCell::new((Vec::new(), 0)));
    let write = |kind: &str, text: &str| match &mut *log.borrow_mut() {
        (lines, _) if lines.len() < MOST_LINES => {
            lines.push(json!([kind, Vec::from_iter(text.lines().map(printable)).join("\n")]));
        }
        (_, omitted) => *omitted += 1,
    };
    let mut machine = Machine::new(program).map_err(|error| refusal(&error))?;
    machine.set_api(api);
    for (signature, result) in &plan.stubs {
        machine.stub(signature, result).map_err(|error| refusal(&error))?;
    }
    machine.on_log(|level, message| {
        let kind = match level {
            Level::Info => "info",
            Level::Warning => "warning",
            _ => "error",
        };
        write(kind, message);
        Ok(())
    });
    let outcome = machine.start().and_then(|()| {
        plan.events.iter().try_for_each(|event| {
            write("event", event);
            machine.run_event(event)
        })
    });
    let (mut fault, mut missing) = (String::new(), None);
    if let Err(error) = &outcome {
        fault = refusal(error).0;
    }
    if let Err(Error::Fault(details)) = &outcome {
        fault += &fault_details(details, listing);
        if let Cause::UnknownExtern(signature) = &details.cause {
            missing =
                Some(json!({ "signature": &**signature, "needsValue": needs_value(signature) }));
        }
    }
    let events = program.entry_points().into_iter().filter(|it| it.is_exported).map(|it| it.name);
    let variables = program.variables().map_err(Failure::at(path))?.into_iter();
    let variables = variables.filter_map(|it| {
        let name = it.name?;
        let value = machine.get(&name).ok()?.to_string();
        Some([name, value])
    });
    let (lines, omitted) = &*log.borrow();
    Ok(json!({
        "log": lines, "omitted": omitted, "fault": fault, "missing": missing, "steps": machine.steps(),
        "events": Vec::from_iter(events), "variables": Vec::from_iter(variables),
    }))
}
