//! The text that tells why a test failed.

use std::fmt::Write;

use indexmap::IndexMap;

use super::faults::{fault_details, needs_value};
use crate::base::printable::{printable, shortened};
use crate::facade::scenario::LoadedScenario;
use crate::world::{Error, Failure, Mismatch, Reason, Stop};

/// How many of a player's last log lines are shown, and how many bytes of one value.
const SHOWN_LOGS: usize = 10;
const LONGEST_VALUE: usize = 2000;

/// Why a test of the scenario `file` failed.
pub fn failure_text(failure: &Failure, file: &str, loaded: &LoadedScenario) -> String {
    let (mut text, place) = (String::new(), format!("{file}:{}", failure.line));
    match &failure.reason {
        Reason::Mismatches(mismatches) => {
            let mut players = IndexMap::<_, Vec<_>>::new();
            for Mismatch { player, subject, expected, got, .. } in mismatches {
                players.entry((subject, expected, got)).or_default().push(printable(player));
            }
            for ((subject, expected, got), players) in players {
                let got = got.as_deref().unwrap_or("nothing, since it was never set");
                let _ =
                    writeln!(text, "{place}: {} for {}", printable(subject), players.join(", "));
                let _ = writeln!(text, "  expected: {}\n       got: {}", cut(expected), cut(got));
            }
        }
        Reason::Stopped(error) => {
            let _ = writeln!(text, "{place}: {error}");
            if let Error::Stopped(stop) = error {
                text += &fault(stop, loaded);
            }
        }
    }
    for note in &failure.notes {
        let _ = writeln!(text, "note: {note}");
    }
    for (player, lines) in &failure.logs {
        let _ = writeln!(text, "last logged for {}:", printable(player));
        for line in &lines[lines.len().saturating_sub(SHOWN_LOGS)..] {
            let _ = writeln!(text, "    {}", cut(&printable(line)));
        }
    }
    text
}

fn cut(value: &str) -> String {
    shortened(value, LONGEST_VALUE)
}

fn fault(stop: &Stop, loaded: &LoadedScenario) -> String {
    let listing = loaded.listing(stop.program);
    let mut text = listing.map(|it| fault_details(&stop.fault, &it)).unwrap_or_default();
    for (sender, address) in &stop.senders {
        let _ = writeln!(text, "in an event sent from `{}` at {address}", printable(sender));
    }
    if let Some(signature) = stop.missing_stub() {
        let value = match signature.rsplit("__").next().filter(|_| needs_value(signature)) {
            Some(ty) => format!("VALUE  # a {ty}"),
            None => "null".to_owned(),
        };
        let _ = writeln!(text, "help: add this to the scenario:\nstubs:\n  {signature}: {value}");
    }
    text
}
