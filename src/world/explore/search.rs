//! The course of an exploration: an idle run, rounds of runs, and the trial of each suspect.

use std::collections::BTreeSet;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::crew::{Crew, MOST_AT_ONCE};
use super::examine::Personal;
use super::findings::{Bug, Exploration, Kind, Reach, Unexplored};
use super::guide::Guide;
use super::moves::{Deed, Move, SETTLING, Script};
use super::table::{Manner, Table};
use super::verdict::{Excuses, Verdict};
use crate::vm::inside::BEHAVIOUR;
use crate::world::error::Error;
use crate::world::load::Load;
use crate::world::network::Lag;
use crate::world::part::{Origin, PartId};
use crate::world::random::Random;
use crate::world::setup::Setup;
use crate::world::state::World;

/// Unless a number of runs is given, the search ends after this many, or after this much work, and
/// the trials after as much again.
const USUAL_RUNS: usize = 4000;
const USUAL_WORK: u64 = 2_400_000_000;
const FEWEST_ROUNDS: u64 = 12;
const USUAL_LAG: f32 = 0.3;
/// How many suspects are tried at once. One finding often covers the next ones.
const TRIALS_AT_ONCE: usize = 4;

/// How a world is explored.
#[derive(Clone, Copy, Debug)]
pub struct Search {
    /// The same seed gives the same exploration.
    pub seed: u64,
    /// `None` for as many as fit into about ten seconds, by a count of the work and not by a clock.
    pub runs: Option<usize>,
}

impl Default for Search {
    fn default() -> Self {
        Self { seed: 1, runs: None }
    }
}

/// How far an exploration is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// From 0 to 1.
    pub share: f32,
    /// The runs so far.
    pub runs: usize,
    /// How many suspects are still to be tried.
    pub suspects: usize,
}

struct Explorer<'s, 'a, 'p> {
    crew: Crew<'s, 'a>,
    guide: Arc<Guide>,
    search: Search,
    /// The script with no moves.
    idle: Script,
    progress: &'p mut dyn FnMut(Progress),
}

/// Each thread calls `setup`, which must give the same every time.
pub fn explore<'a>(
    setup: &(dyn Fn() -> Option<Setup<'a>> + Sync),
    own: Setup<'a>,
    lag: Option<Lag>,
    search: Search,
    progress: &mut dyn FnMut(Progress),
) -> Result<Exploration, Error> {
    let seconds = lag.map(|it| it.seconds).filter(|it| *it > 0.0).unwrap_or(USUAL_LAG);
    let own = Table::new(own);
    let idle =
        Script { players: own.cast.first.len(), lag: Lag { seconds, seed: 1 }, moves: Vec::new() };
    let players = idle.players;
    let table = || {
        let mut table = Table::new(setup()?);
        table.start(players, 0).ok()?;
        Some(table)
    };
    std::thread::scope(|scope| {
        let crew = Crew::new(scope, own, &table);
        let mut explorer = Explorer { crew, guide: Arc::default(), search, idle, progress };
        let halted = explorer.watch_idly()?;
        explorer.play_rounds();
        let (bugs, untried) = explorer.try_suspects(halted);
        explorer.sum_up(bugs, untried)
    })
}

impl Guide {
    /// Costly runs come in small rounds, so that there are some to learn from.
    fn round_size(&self) -> usize {
        let affordable =
            (USUAL_WORK / FEWEST_ROUNDS * self.runs as u64 / self.work.max(1)) as usize;
        (affordable - affordable % 2).clamp(2, MOST_AT_ONCE)
    }
}

impl Explorer<'_, '_, '_> {
    /// Learns what happens though nobody does anything but join, and gives who halts then.
    fn watch_idly(&mut self) -> Result<BTreeSet<PartId>, Error> {
        let (table, idle, guide) = (&mut self.crew.own, &self.idle, Arc::make_mut(&mut self.guide));
        let start = table.start(idle.players, 0)?;
        guide.sizes =
            start.world.plan.codes.iter().map(|it| it.program.instructions().count()).collect();
        guide.reached = vec![FixedBitSet::new(); guide.sizes.len()];
        guide.reach(&start.ledger.reached);
        guide.traffic.clone_from(&start.ledger.traffic);
        start.incidents.symptoms.iter().for_each(|it| guide.suspect(idle, it.clone()));
        let mut halted = start.incidents.halted.clone();
        let joining = Move { pause: 0, player: table.cast.latecomer.clone(), deed: Deed::Join };
        table.play(idle.players, idle.lag, Manner::default(), |play| {
            // VRChat gives each joiner the owner's values, whenever in the first seconds those were set.
            let unsynced = play.world.unsynced_rows(true);
            guide.personal.always.extend(unsynced.into_iter().map(|row| row.spot));
            play.wait(SETTLING)?;
            play.make(joining)?;
            play.wait(SETTLING)?;
            halted.clone_from(&play.incidents().halted);
            let splits = play.splits(&Personal::default(), Manner::default())?;
            guide.personal.always.extend(splits.visible.into_iter().map(|row| row.spot));
            Some(())
        });
        guide.given_up.extend(halted.iter().filter_map(|(id, row)| Some((*id, row.clone()?))));
        Ok(halted.into_keys().collect())
    }

    fn play_rounds(&mut self) {
        let (Search { seed, runs }, lag) = (self.search, self.idle.lag.seconds);
        let (most_runs, most_work) = runs.map_or((USUAL_RUNS, USUAL_WORK), |runs| (runs, u64::MAX));
        let most_runs = if self.guide.sizes.is_empty() { 0 } else { most_runs };
        let mut played = 0;
        while played < most_runs && self.guide.work < most_work {
            let count = self.guide.round_size().min(most_runs - played);
            let guide = self.guide.clone();
            let lessons = self.crew.map(count, move |table, number| {
                table.improvise(&guide, Random::mixed([seed, (played + number) as u64]), lag)
            });
            played += count;
            let guide = Arc::make_mut(&mut self.guide);
            lessons.into_iter().flatten().for_each(|lesson| guide.learn(lesson));
            let share =
                (played as f32 / most_runs as f32).max(guide.work as f32 / most_work as f32);
            (self.progress)(Progress {
                share: 0.7 * share.min(1.0),
                runs: guide.runs,
                suspects: guide.suspects.len(),
            });
        }
    }

    /// Also gives how many are left untried.
    fn try_suspects(&mut self, halted: BTreeSet<PartId>) -> (Vec<Bug>, usize) {
        let guide = Arc::make_mut(&mut self.guide);
        let (suspects, runs) = (Arc::new(std::mem::take(&mut guide.suspects)), guide.runs);
        let excuses = Arc::new(Excuses { personal: guide.personal.clone(), halted });
        let most_work = if self.search.runs.is_some() { u64::MAX } else { USUAL_WORK };
        let at_once = if guide.round_size() < MOST_AT_ONCE { 2 } else { TRIALS_AT_ONCE };
        // Each origin has its first trial before any has its second.
        let trials = suspects
            .iter()
            .flat_map(|(key, it)| (0..it.runs.len()).map(|turn| (turn, key.clone())));
        let (mut waiting, mut bugs, mut work) = (BTreeSet::from_iter(trials), Vec::<Bug>::new(), 0);
        let (mut settled, count) = (BTreeSet::new(), waiting.len());
        while !waiting.is_empty() && work < most_work {
            let round: Vec<_> = std::iter::from_fn(|| waiting.pop_first()).take(at_once).collect();
            let (trials, all, excuses) = (round.clone(), suspects.clone(), excuses.clone());
            let verdicts = self.crew.map(round.len(), move |table, number| {
                let ((turn, key), before) = (&trials[number], table.work);
                let (script, symptom) = &all[key].runs[*turn];
                let verdict =
                    table.try_suspect(script, symptom, &excuses, most_work / FEWEST_ROUNDS);
                (verdict, table.work - before)
            });
            for ((_, key), (verdict, spent)) in round.into_iter().zip(verdicts) {
                work += spent;
                match verdict {
                    _ if settled.contains(&key) => {}
                    Verdict::Guilty(mut bug, origins) => {
                        let keys: Vec<_> = origins
                            .into_iter()
                            .map(|it| (key.0, it))
                            .chain([key.clone()])
                            .collect();
                        bug.others.extend(
                            keys.iter()
                                .filter_map(|it| suspects.get(it))
                                .flat_map(|it| it.paths.clone()),
                        );
                        settled.extend(keys);
                        add(&mut bugs, *bug);
                    }
                    Verdict::Unexplored(behaviour, row) => {
                        guide.given_up.entry(behaviour).or_insert(row);
                        settled.insert(key);
                    }
                    Verdict::Acquitted => {}
                }
            }
            waiting.retain(|(_, key)| !settled.contains(key));
            let share =
                (1.0 - waiting.len() as f32 / count as f32).max(work as f32 / most_work as f32);
            (self.progress)(Progress {
                share: 0.7 + 0.3 * share.min(1.0),
                runs,
                suspects: waiting.len(),
            });
        }
        bugs.sort_by_key(|bug| bug.kind);
        (bugs, waiting.iter().filter(|(turn, _)| *turn == 0).count())
    }

    fn sum_up(mut self, bugs: Vec<Bug>, untried: usize) -> Result<Exploration, Error> {
        let mut load = self.worst_load().unwrap_or_default();
        let (guide, world) = (&self.guide, &mut self.crew.own.start(self.idle.players, 0)?.world);
        world.ledger.traffic.clone_from(&guide.traffic);
        load.merge(world.load());
        let (behaviours, mut unexplored) = world.census();
        let mut names = BTreeSet::new();
        unexplored
            .extend(guide.given_up.values().filter(|it| names.insert(&it.behaviour)).cloned());
        let is_used = |code: &usize| {
            let mut roles = world.plan.parts.iter().filter_map(|it| it.role);
            roles.any(|role| role.runs && role.code == *code)
        };
        let reach = (0..guide.sizes.len()).filter(is_used).map(|program| Reach {
            program,
            reached: guide.reached[program].count_ones(..).min(guide.sizes[program]),
            instructions: guide.sizes[program],
        });
        let (runs, cut_short) = (guide.runs, guide.cut_short.clone());
        Ok(Exploration {
            runs,
            behaviours,
            bugs,
            unexplored,
            reach: reach.collect(),
            load,
            untried,
            cut_short,
        })
    }

    /// Plays the run with the costliest frame again, with every instruction listed.
    fn worst_load(&mut self) -> Option<Load> {
        let (_, script) = self.guide.worst.as_ref()?;
        let (table, manner) = (&mut self.crew.own, Manner { is_exact: true, guess: 0 });
        let latecomer = table.cast.latecomer.clone();
        table.play(script.players, script.lag, manner, |play| {
            play.world.ledger.is_itemised = true;
            let has_settled =
                play.replay(&script.moves).and_then(|()| play.wait(SETTLING)).is_some();
            if has_settled && script.is_solo() {
                play.lacks(&latecomer, &Personal::default(), Manner::default());
            }
            Some(play.world.load_so_far())
        })
    }
}

/// Two findings about one variable or property are one, with the shorter steps.
fn add(bugs: &mut Vec<Bug>, mut bug: Bug) {
    let has = |own: &Bug, subject: &String| own.subject == *subject || own.others.contains(subject);
    let is_twin = |it: &mut Bug| {
        it.kind == bug.kind
            && it.kind != Kind::Halt
            && (has(it, &bug.subject) || has(&bug, &it.subject))
    };
    let twins: Vec<_> = bugs.extract_if(.., is_twin).collect();
    for mut twin in twins {
        if twin.moves.len() <= bug.moves.len() {
            std::mem::swap(&mut twin, &mut bug);
        }
        bug.others.extend(twin.others.into_iter().chain([twin.subject]));
    }
    bug.others.remove(&bug.subject);
    bugs.push(bug);
}

impl World<'_> {
    /// How many behaviours the scene and the set-up have, and those that lack their programs.
    fn census(&self) -> (usize, Vec<Unexplored>) {
        let client = self.client(self.master_id());
        let is_there = |&id: &PartId| {
            let holder = client.holder(id);
            client.part(id).is_a(BEHAVIOUR)
                && holder.origin != Origin::Prefab
                && !holder.components.is_empty()
        };
        let (mut count, mut lacking) = (0, Vec::new());
        for id in (0..self.plan.parts.len()).map(PartId).filter(is_there) {
            let behaviour = client.part(id).piece.and_then(|it| it.behaviour.as_ref());
            match (client.part(id).role, behaviour) {
                (Some(role), _) => count += usize::from(role.runs),
                (None, Some(behaviour)) if self.plan.setup.only.is_empty() => {
                    count += 1;
                    lacking.extend(behaviour.program.as_ref().map(|_| Unexplored {
                        behaviour: client.name_of(id),
                        reason: "its compiled program is missing".to_owned(),
                        position: None,
                    }));
                }
                (None, _) => {}
            }
        }
        (count, lacking)
    }
}
