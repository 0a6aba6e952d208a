//! Tries a suspect. One false alarm costs more than one missed bug, so any doubt acquits.

use std::collections::BTreeSet;

use super::compare::Row;
use super::examine::Personal;
use super::findings::{Bug, Kind, Unexplored};
use super::moves::{Move, SETTLING, Script};
use super::play::Play;
use super::shrink::shrink;
use super::symptom::{Origin, Symptom};
use super::table::{Manner, Table};
use crate::vm::Type;
use crate::world::externs::GUESSES;
use crate::world::part::PartId;
use crate::world::sight::Spot;
use crate::world::values::is_same;

const SKETCH: Manner = Manner { is_exact: false, guess: 0 };
const EXACT: Manner = Manner { is_exact: true, guess: 0 };

/// A difference that is about order has the same outcome with this many times the lag.
const MORE_LAG: f32 = 3.0;

/// Where an object stands is no finding if that comes from tracking or physics.
const TRANSFORM_SPOTS: [&str; 2] = ["localPosition", "localRotation"];

/// What no suspect is blamed for.
#[derive(Clone, Default)]
pub struct Excuses {
    pub personal: Personal,
    /// The behaviours that halt though nobody does anything.
    pub halted: BTreeSet<PartId>,
}

pub enum Verdict {
    /// With the origins of all the symptoms that it has.
    Guilty(Box<Bug>, Vec<Origin>),
    /// A halt that rests on a made-up value.
    Unexplored(PartId, Unexplored),
    Acquitted,
}

/// What the exact run shows besides its symptoms.
struct Circumstances {
    moves: Vec<Move>,
    halted: Vec<PartId>,
    has_desync: bool,
    /// The externs with made-up results, and the doubts, of the behaviours involved.
    guesses: BTreeSet<String>,
    has_guesses: bool,
    doubts: BTreeSet<String>,
    /// The type of what is visible.
    ty: Option<Type>,
    /// For each player, whether the events of a serialization wrote the variable last.
    is_written_in_sync: Vec<bool>,
}

impl Table<'_> {
    /// Shrinking ends once it has taken `most_work`.
    pub fn try_suspect(
        &mut self,
        script: &Script,
        suspect: &Symptom,
        excuses: &Excuses,
        most_work: u64,
    ) -> Verdict {
        let (cast, end) = (self.cast.clone(), self.work.saturating_add(most_work));
        let mut shows = |script: &Script| {
            self.work < end && self.symptom_in(script, suspect, &excuses.personal, SKETCH).is_some()
        };
        let shrunk = shows(script).then(|| shrink(script.clone(), &cast, &mut shows));
        shrunk.and_then(|it| self.convict(it, suspect, excuses)).unwrap_or(Verdict::Acquitted)
    }

    fn convict(&mut self, script: Script, suspect: &Symptom, excuses: &Excuses) -> Option<Verdict> {
        let personal = &excuses.personal;
        let look = |play: &mut Play| Circumstances::of(play, suspect, personal);
        let (symptoms, facts) = self.examine(&script, suspect, personal, EXACT, look)?;
        let symptom = symptoms.iter().find(|it| it.is_of(suspect))?;
        let has_new_halts = || {
            facts
                .halted
                .iter()
                .any(|it| !excuses.halted.contains(it) || symptom.involved.contains(it))
        };
        let mut reason = symptom.reason.clone();
        let is_meant = match symptom.kind {
            Kind::Halt | Kind::Dropped => false,
            _ if has_new_halts() => true,
            Kind::Desync if symptom.causes.is_empty() => {
                is_buffer(symptom, &facts)
                    || (script.lag.seconds > 0.0 && self.is_timing(&script, symptom, personal))
            }
            // What follows from a desync is no finding of its own.
            Kind::Desync | Kind::Race if facts.has_desync => true,
            Kind::Desync => {
                let Spot { name, .. } = self.cause_of(&script, symptom, facts.ty.as_ref()?)?;
                reason = Some(format!(
                    "it hangs on the synced `{name}`, and nothing runs when that arrives"
                ));
                false
            }
            Kind::LateJoiner if self.is_placeholder(&script, symptom, facts.ty.as_ref()?) => true,
            Kind::LateJoiner => !self.is_untouched_for_joiner(&script, symptom, facts.ty.as_ref()?),
            Kind::Race => {
                self.is_timing(&script, symptom, personal)
                    || self.is_round_trip(&script, symptom) == Some(true)
                    || self.is_personal(&script, symptom, facts.ty.as_ref()?)
            }
        };
        if is_meant {
            return None;
        }
        let mut rests_on = Vec::from_iter(facts.doubts);
        if facts.has_guesses
            && !(1..GUESSES.len()).all(|guess| self.persists(&script, symptom, personal, guess))
        {
            let externs = Vec::from_iter(facts.guesses).join(", ");
            let which = if externs.is_empty() { externs } else { format!(": {externs}") };
            rests_on
                .push(format!("it needs the neutral value of what only the engine knows{which}"));
            if TRANSFORM_SPOTS.contains(&&*symptom.spot.name) {
                return None;
            } else if symptom.kind == Kind::Halt {
                let reason = format!("{}; {}", symptom.reason.as_ref()?, rests_on.last()?);
                let position = symptom.views.first()?.0.writer.clone();
                return Some(Verdict::Unexplored(
                    symptom.spot.part,
                    Unexplored { behaviour: symptom.path.clone(), reason, position },
                ));
            }
        }
        if symptom.views.iter().any(|(view, seen)| view.value.is_some() && !seen.is_set()) {
            rests_on.push("its first value is unknown, and is taken to be another".to_owned());
        }
        // Halts and refusals in one run have causes of their own.
        let is_one = |it: &&Symptom| it.reason.is_none() || it.is_of(symptom);
        let together: Vec<_> = symptoms.iter().filter(is_one).collect();
        let bug = Bug {
            kind: symptom.kind,
            subject: symptom.path.clone(),
            reason,
            players: self.cast.first[..script.players].to_vec(),
            lag: script.lag,
            moves: facts.moves,
            views: symptom.views.iter().map(|(view, _)| view.clone()).collect(),
            others: together.iter().map(|it| it.path.clone()).collect(),
            rests_on: if symptom.kind == Kind::Halt { Vec::new() } else { rests_on },
        };
        let origins = together.iter().map(|it| it.origin.clone());
        Some(Verdict::Guilty(bug.into(), origins.collect()))
    }

    fn symptom_in(
        &mut self,
        script: &Script,
        wanted: &Symptom,
        personal: &Personal,
        manner: Manner,
    ) -> Option<Symptom> {
        let (symptoms, ()) = self.examine(script, wanted, personal, manner, |_| ())?;
        symptoms.into_iter().find(|it| it.is_of(wanted))
    }

    /// Whether it shows with other made-up values too.
    fn persists(
        &mut self,
        script: &Script,
        symptom: &Symptom,
        personal: &Personal,
        guess: usize,
    ) -> bool {
        let has_fault = |play: &mut Play| play.incidents().faults.contains(&symptom.spot);
        let outcome =
            self.examine(script, symptom, personal, Manner { guess, ..SKETCH }, has_fault);
        outcome.is_some_and(|(symptoms, has_fault)| {
            has_fault || symptoms.iter().any(|it| it.is_of(symptom) && it.has_values_of(symptom))
        })
    }

    /// Whether the joiner sees what they would if nobody had done anything, and the others don't.
    /// Anything else was meant for them.
    fn is_untouched_for_joiner(&mut self, script: &Script, symptom: &Symptom, ty: &Type) -> bool {
        let idle = self.joined_after(&script.with_moves([]), &symptom.spot, ty);
        let Some((idle, (_, own))) = idle.zip(symptom.views.last()) else { return false };
        !idle.is_split() && idle.views.last().is_none_or(|(_, seen)| seen.is_like(own))
    }

    /// Whether the last move only undoes a change that a joiner does get. What they see in its place
    /// is then the scene's own way to show the first state.
    fn is_placeholder(&mut self, script: &Script, symptom: &Symptom, ty: &Type) -> bool {
        let (Some((_, earlier @ [_, ..])), Some((_, own))) =
            (script.moves.split_last(), symptom.views.last())
        else {
            return false;
        };
        let row = self.joined_after(&script.with_moves(earlier.to_vec()), &symptom.spot, ty);
        row.is_some_and(|row| {
            !row.is_split() && row.views.last().is_some_and(|(_, seen)| !seen.is_like(own))
        })
    }

    /// The same for a race: a synced state has come back to its first values, and somebody who has
    /// missed those in between still has the scene's own way to show it.
    fn is_round_trip(&mut self, script: &Script, symptom: &Symptom) -> Option<bool> {
        symptom.views.iter().find(|(view, _)| view.writer.is_none() && script.moves.len() > 1)?;
        self.play(script.players, script.lag, SKETCH, |play| {
            let master = play.world.master_id();
            let values = |id: &PartId| play.world.synced_values(master.at(*id)).ok();
            let first: Vec<_> = symptom.involved.iter().map(values).collect::<Option<_>>()?;
            play.replay(&script.moves)?;
            play.wait(SETTLING)?;
            Some(symptom.involved.iter().zip(first).any(|(id, first)| {
                let last = play.world.server.packets.get(id).filter(|it| it.sent_in >= play.began);
                last.is_some_and(|it| it.values.iter().zip(&*first).all(|(a, b)| is_same(a, b, 1)))
            }))
        })
    }

    /// What all see once the latecomer has joined.
    fn joined_after(&mut self, script: &Script, spot: &Spot, ty: &Type) -> Option<Row> {
        let latecomer = self.cast.latecomer.clone();
        self.play(script.players, script.lag, SKETCH, |play| {
            play.replay(&script.moves)?;
            play.wait(SETTLING)?;
            play.lacks(&latecomer, &Personal::default(), SKETCH)?;
            Some(play.world.row(spot, Some(ty)))
        })
    }

    /// Whether the values follow the lag, as a clock's or a moving object's do.
    fn is_timing(&mut self, script: &Script, symptom: &Symptom, personal: &Personal) -> bool {
        let slower = script.with_lag(MORE_LAG * script.lag.seconds);
        match self.symptom_in(&slower, symptom, personal, SKETCH) {
            Some(other) => !other.has_values_of(symptom),
            None => symptom.views.iter().all(|(_, seen)| seen.has_floats()),
        }
    }

    /// Whether one player's moves alone part the players, on a perfect network too.
    fn is_personal(&mut self, script: &Script, symptom: &Symptom, ty: &Type) -> bool {
        let actors: BTreeSet<_> = script.moves.iter().map(|it| &it.player).collect();
        script.moves.is_empty()
            || actors.into_iter().any(|actor| {
                let own = script
                    .with_moves(script.moves.iter().filter(|it| it.player == *actor).cloned());
                let is_split = self.play(own.players, own.with_lag(0.0).lag, SKETCH, |play| {
                    play.replay(&own.moves)?;
                    play.wait(SETTLING)?;
                    Some(play.world.row(&symptom.spot, Some(ty)).is_split())
                });
                is_split == Some(true)
            })
    }
}

/// Whether the variable only carries a message, and is emptied once that is sent or read.
fn is_buffer(symptom: &Symptom, facts: &Circumstances) -> bool {
    let mut views = symptom.views.iter().zip(&facts.is_written_in_sync);
    views.any(|((view, seen), &is_in_sync)| {
        let value = view.value.as_deref();
        is_in_sync
            && view.writer.is_some()
            && (seen.is_blank() || value == Some("-1"))
            && value != Some("false")
    })
}

impl Circumstances {
    fn of(play: &mut Play, suspect: &Symptom, personal: &Personal) -> Self {
        let has_desync =
            play.world.unsynced_rows(false).iter().any(|it| !personal.always.contains(&it.spot));
        let halted = play.incidents().halted.keys().copied().collect();
        let (world, involved) = (&play.world, suspect.involved.iter().copied());
        let writes = || world.listed_players().into_iter().map(|it| &world.client(it).writes);
        Self {
            moves: play.made.clone(),
            halted,
            has_desync,
            guesses: world.record.guesses_of(involved.clone()),
            has_guesses: !world.record.guesses.is_empty(),
            doubts: involved
                .filter_map(|it| Some(world.record.doubts.get(&it)?.to_string()))
                .collect(),
            ty: writes().find_map(|it| Some(it.properties.get(&suspect.spot)?.ty.clone())),
            is_written_in_sync: writes()
                .map(|it| it.variable.as_ref().is_some_and(|it| it.is_in_sync))
                .collect(),
        }
    }
}
