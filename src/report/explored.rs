//! What `explore` reports.

use serde::Serialize;

use super::frames::Budget;
use super::page::{self, Page};
use super::statements::{Readings, Statement};
use crate::base::printable::{counted, shortened};
use crate::facade::scenario::LoadedScenario;
use crate::world::{Bug, Exploration, Kind, Reach, Unexplored};

const LONGEST_VALUE: usize = 200;
/// How many names the text lists before it only counts them.
const SHOWN_NAMES: usize = 3;

/// An exploration in the programs' own names and statements.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Explored {
    /// How many runs there were.
    pub runs: usize,
    /// How many behaviours the world has.
    pub behaviours: usize,
    /// In the order of the exploration's bugs.
    pub findings: Vec<Case>,
    /// The behaviours that had to be given up.
    pub not_explored: Vec<GivenUp>,
    /// How much of each program has run, the least first.
    pub programs: Vec<Coverage>,
    /// Where the frame goes.
    pub profile: Budget,
    /// What is missing from the scene, or from the search.
    pub notes: Vec<String>,
}

/// One finding.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Case {
    /// `halt`, `dropped`, `desync`, `race` or `late-joiner`.
    pub kind: &'static str,
    /// The behaviour, the event, the variable or the property, as a scenario names it.
    pub subject: String,
    /// What goes wrong, as a sentence.
    pub summary: String,
    /// Who is there from the start. The first is the master.
    pub players: Vec<String>,
    /// The longest that a message takes, in seconds.
    pub lag: f32,
    /// What they do.
    pub steps: Vec<CaseStep>,
    /// Who has what, once all has settled.
    pub seen: Vec<Sighting>,
    /// The other subjects that show it.
    pub also: Vec<String>,
    /// What it rests on that only the engine, or a missing file, could tell.
    pub rests_on: Vec<String>,
    /// Where its scenario is, if that has been saved.
    pub saved: Option<String>,
}

/// What one player does.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct CaseStep {
    /// In seconds from the start.
    pub time: f32,
    /// Their name.
    pub player: String,
    /// Such as `clicks Hall/Door`.
    pub action: String,
}

/// What one player has in the end.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Sighting {
    /// Their name.
    pub player: String,
    /// `None` for a halt or a refusal.
    pub value: Option<String>,
    /// Whether they own the synced variable.
    pub is_owner: bool,
    /// The one that last wrote it, or that failed.
    pub statement: Option<Statement>,
}

/// A behaviour that couldn't go on.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct GivenUp {
    /// Its name.
    pub behaviour: String,
    /// Why.
    pub reason: String,
    /// Where it stopped, if it ran at all.
    pub statement: Option<Statement>,
}

/// How much of one program has run.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// The class, or else the source or the file.
    pub program: String,
    /// How many of its instructions have run.
    pub reached: usize,
    /// How many it has.
    pub instructions: usize,
}

impl Explored {
    /// `loaded` is what was explored.
    pub fn new(exploration: &Exploration, loaded: &LoadedScenario) -> Self {
        let readings = Readings::new(loaded);
        let given_up = |Unexplored { behaviour, reason, position }: &Unexplored| GivenUp {
            behaviour: behaviour.clone(),
            reason: reason.clone(),
            statement: position.as_ref().and_then(|it| readings.statement(it)),
        };
        let coverage = |&Reach { program, reached, instructions }: &Reach| {
            Some(Coverage { program: loaded.title(program)?, reached, instructions })
        };
        let mut programs: Vec<_> = exploration.reach.iter().filter_map(coverage).collect();
        programs.sort_by_key(|it| percent(it.reached, it.instructions));
        let mut notes = loaded.warnings().to_vec();
        if let Some((count, reason)) = &exploration.cut_short {
            notes.push(format!("{} couldn't go on to the end: {reason}", counted(*count, "run")));
        }
        if exploration.untried > 0 {
            let suspects = counted(exploration.untried, "suspect");
            notes.push(format!(
                "there was no time to try {suspects}; with a number of runs given, all are tried"
            ));
        }
        Self {
            runs: exploration.runs,
            behaviours: exploration.behaviours,
            findings: exploration.bugs.iter().map(|bug| Case::new(bug, &readings)).collect(),
            not_explored: exploration.unexplored.iter().map(given_up).collect(),
            programs,
            profile: Budget::new(&exploration.load, &readings),
            notes,
        }
    }

    /// Why the report says nothing, if no code could run at all.
    pub fn refusal(&self) -> Option<&'static str> {
        self.programs.is_empty().then_some(match self.behaviours {
            0 => "nothing was explored, since it has no behaviour",
            _ => "nothing was explored, since no behaviour has its compiled program",
        })
    }

    /// For scripts.
    pub fn json(&self) -> String {
        page::json(self)
    }

    /// For people. The findings come last, where a terminal shows them.
    pub fn text(&self) -> String {
        let mut page = Page::default();
        self.notes.iter().for_each(|note| page.line(0, format!("note: {note}")));
        page.gap();
        page.line(0, "Instructions reached:");
        for Coverage { program, reached, instructions } in &self.programs {
            page.line(
                0,
                format!(
                    "{:>8}%  {program} ({reached} of {instructions})",
                    percent(*reached, *instructions)
                ),
            );
        }
        self.profile.write(&mut page);
        self.write_not_explored(&mut page);
        self.findings.iter().for_each(|case| case.write(&mut page));
        page.gap();
        page.line(0, self.summary());
        page.0
    }

    /// The last line of the text.
    pub fn summary(&self) -> String {
        let (reached, instructions) = self
            .programs
            .iter()
            .fold((0, 0), |sum, it| (sum.0 + it.reached, sum.1 + it.instructions));
        format!(
            "{} in {} of {}; {} not explored; {}% of the instructions reached",
            counted(self.findings.len(), "finding"),
            counted(self.runs, "run"),
            counted(self.behaviours, "behaviour"),
            self.not_explored.len(),
            percent(reached, instructions),
        )
    }

    fn write_not_explored(&self, page: &mut Page) {
        let mut groups = indexmap::IndexMap::<_, Vec<_>>::new();
        for row in &self.not_explored {
            groups.entry(row.statement.as_ref().ok_or(&row.reason)).or_default().push(row);
        }
        for (position, rows) in groups.values().enumerate() {
            if position == 0 {
                page.gap();
                page.line(0, "Not explored:");
            }
            page.line(1, some_of(rows.iter().map(|it| &it.behaviour)));
            page.line(2, &rows[0].reason);
            rows[0].statement.iter().for_each(|it| page.line(2, it.to_string()));
        }
    }
}

impl Case {
    fn new(bug: &Bug, readings: &Readings) -> Self {
        let (subject, reason) = (&bug.subject, bug.reason.as_deref().unwrap_or_default());
        let summary = match bug.kind {
            Kind::Halt => format!("{subject} halts: {reason}"),
            Kind::Dropped => format!("{subject} is refused, since {reason}"),
            Kind::Desync if bug.reason.is_some() => {
                format!("players disagree on {subject}: {reason}")
            }
            Kind::Desync => format!("players disagree on {subject}"),
            Kind::Race => format!("with lag, players disagree on {subject}"),
            Kind::LateJoiner => format!("a late joiner lacks the change of {subject}"),
        };
        let steps = bug.moves.iter().scan(0, |tenths, next| {
            *tenths += next.pause;
            Some(CaseStep {
                time: *tenths as f32 / 10.0,
                player: next.player.clone(),
                action: next.deed.to_string(),
            })
        });
        let seen = bug.views.iter().map(|view| Sighting {
            player: view.player.clone(),
            value: view.value.as_deref().map(|it| shortened(it, LONGEST_VALUE)),
            is_owner: view.is_owner,
            statement: view.writer.as_ref().and_then(|it| readings.statement(it)),
        });
        Self {
            kind: bug.kind.name(),
            subject: subject.clone(),
            summary,
            players: bug.players.clone(),
            lag: bug.lag.seconds,
            steps: steps.collect(),
            seen: seen.collect(),
            also: bug.others.iter().cloned().collect(),
            rests_on: bug.rests_on.clone(),
            saved: None,
        }
    }

    fn write(&self, page: &mut Page) {
        page.gap();
        page.line(0, format!("{}: {}", self.kind, self.summary));
        let network = if self.lag > 0.0 {
            format!(", and up to {} s of lag", self.lag)
        } else {
            String::new()
        };
        let idle = if self.steps.is_empty() { ", though nobody does anything" } else { "" };
        page.line(1, format!("with {}{network}{idle}:", self.players.join(", ")));
        for CaseStep { time, player, action } in &self.steps {
            page.line(2, format!("{time:>4.1} s  {player} {action}"));
        }
        for Sighting { player, value, is_owner, statement } in &self.seen {
            let role = if *is_owner { ", the owner," } else { "" };
            match (value, statement) {
                (Some(value), Some(_)) => {
                    page.line(1, format!("{player}{role} has {value}, last written by"))
                }
                (Some(value), None) => page.line(1, format!("{player}{role} has {value}")),
                (None, Some(_)) => page.line(1, format!("for {player}, at")),
                (None, None) => page.line(1, format!("for {player}")),
            }
            statement.iter().for_each(|it| page.line(2, it.to_string()));
        }
        if !self.also.is_empty() {
            page.line(1, format!("also: {}", some_of(self.also.iter())));
        }
        self.rests_on.iter().for_each(|it| page.line(1, format!("may differ in VRChat: {it}")));
        self.saved.iter().for_each(|path| page.line(1, format!("saved as {path}")));
    }
}

fn some_of<'n>(names: impl ExactSizeIterator<Item = &'n String>) -> String {
    let more = names.len().checked_sub(SHOWN_NAMES).filter(|more| *more > 0);
    let shown: Vec<_> = names.take(SHOWN_NAMES).map(String::as_str).collect();
    shown.join(", ") + &more.map(|more| format!(" and {more} more")).unwrap_or_default()
}

fn percent(part: usize, whole: usize) -> usize {
    (100 * part).checked_div(whole).unwrap_or(0)
}
