//! What an exploration tells.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::moves::{Deed, Move, SETTLING};
use crate::world::load::{Load, Position};
use crate::world::network::Lag;
use crate::world::scenario::{Scenario, quoted, spelt};

/// What thousands of runs of one world have shown.
#[derive(Debug)]
#[non_exhaustive]
pub struct Exploration {
    /// How many runs there were, besides those that shrank and confirmed the findings.
    pub runs: usize,
    /// How many behaviours the world has.
    pub behaviours: usize,
    /// By their kinds.
    pub bugs: Vec<Bug>,
    /// The behaviours that had to be given up, from the start or in some runs.
    pub unexplored: Vec<Unexplored>,
    /// One for each program that a behaviour runs.
    pub reach: Vec<Reach>,
    /// Where the frame goes.
    pub load: Load,
    /// How many suspects there was no time to confirm or to clear.
    pub untried: usize,
    /// How many runs couldn't go on, and why the first couldn't.
    pub cut_short: Option<(usize, String)>,
}

/// What can go wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// A behaviour faults.
    Halt,
    /// A network event or a serialization is refused.
    Dropped,
    /// Players disagree on a synced variable, or on what hangs on one whose arrival runs no event.
    Desync,
    /// Players agree on something visible with a perfect network, and not with lag.
    Race,
    /// One who joins lacks what one player's steps have changed for the others.
    LateJoiner,
}

/// One mistake, with the fewest steps and players that were found to show it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bug {
    /// What goes wrong.
    pub kind: Kind,
    /// The behaviour, the event, the variable or the property, as a scenario names it.
    pub subject: String,
    /// Why it halts or is refused, or which variable it hangs on.
    pub reason: Option<String>,
    /// Who is there from the start. The first is the master.
    pub players: Vec<String>,
    /// The network that it takes.
    pub lag: Lag,
    /// What the players do. Then all settles.
    pub moves: Vec<Move>,
    /// Who has what in the end, or for whom it halts or is refused.
    pub views: Vec<View>,
    /// The other subjects that show it.
    pub others: BTreeSet<String>,
    /// What it rests on that only the engine, or a missing file, could tell.
    pub rests_on: Vec<String>,
}

/// One player's part in a finding.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct View {
    /// Their name.
    pub player: String,
    /// What they have, as a scenario spells it. `None` for a halt or a refusal.
    pub value: Option<String>,
    /// The instruction that wrote it last, or that failed.
    pub writer: Option<Position>,
    /// Whether they own the synced variable.
    pub is_owner: bool,
}

/// A behaviour that couldn't go on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unexplored {
    /// Its name.
    pub behaviour: String,
    /// Why.
    pub reason: String,
    /// Where it stopped, if it ran at all.
    pub position: Option<Position>,
}

/// How much of one program has run.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reach {
    /// Its position, as in [`Position::program`].
    pub program: usize,
    /// How many of its instructions have run.
    pub reached: usize,
    /// How many it has.
    pub instructions: usize,
}

impl Kind {
    /// As the reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Halt => "halt",
            Self::Dropped => "dropped",
            Self::Desync => "desync",
            Self::Race => "race",
            Self::LateJoiner => "late-joiner",
        }
    }
}

impl Bug {
    /// What holds once it is mended.
    fn promise(&self) -> String {
        let subject = &self.subject;
        match self.kind {
            Kind::Halt => format!("{subject} keeps running"),
            Kind::Dropped => format!("{subject} is sent"),
            Kind::Desync | Kind::Race => format!("all agree on {subject}"),
            Kind::LateJoiner => format!("a late joiner gets {subject}"),
        }
    }

    /// A scenario that fails until the mistake is mended. `relocate` gives each file's new path.
    pub(crate) fn scenario(&self, setup: &Scenario, relocate: &dyn Fn(&str) -> String) -> String {
        let list =
            |names: Vec<&String>| Vec::from_iter(names.into_iter().map(|it| quoted(it))).join(", ");
        let mut text = setup.setup_text(relocate);
        let _ = writeln!(text, "players: [{}]\nlenient: true", list(self.players.iter().collect()));
        let _ = writeln!(text, "network: {{ lag: {}, seed: {} }}", self.lag.seconds, self.lag.seed);
        let _ = writeln!(text, "tests:\n  {}:", quoted(&self.promise()));
        let mut step = |step: String| text += &format!("    - {step}\n");
        for next in &self.moves {
            if next.pause > 0 {
                step(format!("wait: {}", next.seconds()));
            }
            let player = quoted(&next.player);
            step(match &next.deed {
                Deed::Click(object, None) => {
                    format!("{{ click: {}, by: {player} }}", quoted(object))
                }
                Deed::Click(object, Some((key, value))) => {
                    format!(
                        "{{ click: {}, with: {{ {key}: {} }}, by: {player} }}",
                        quoted(object),
                        spelt(value)
                    )
                }
                Deed::Gesture(gesture, object) => {
                    format!("{{ {}: {}, by: {player} }}", gesture.key(), quoted(object))
                }
                Deed::Join => format!("join: {player}"),
                Deed::Leave => format!("leave: {player}"),
            });
        }
        step(format!("wait: {SETTLING}"));
        let subject = quoted(&self.subject);
        step(match self.kind {
            Kind::Halt => format!("{{ halted: [], of: {subject} }}"),
            Kind::Dropped => format!("{{ refused: [], of: {subject} }}"),
            _ => format!(
                "{{ agree: {subject}, for: [{}] }}",
                list(self.views.iter().map(|it| &it.player).collect())
            ),
        });
        text
    }
}
