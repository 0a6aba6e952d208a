//! Looks for each kind of symptom at the end of a run.

use std::collections::BTreeSet;

use super::compare::Row;
use super::findings::Kind;
use super::moves::{Deed, Move, SETTLING, Script};
use super::play::Play;
use super::symptom::Symptom;
use super::table::{Manner, Table};
use crate::world::part::PlayerId;
use crate::world::sight::Spot;
use crate::world::watch::Watch;

/// What players have otherwise even on a perfect network, or with no move at all.
#[derive(Clone, Default)]
pub struct Personal {
    pub by_moves: BTreeSet<Spot>,
    pub always: BTreeSet<Spot>,
}

/// The differences that last, and that aren't known to be meant.
pub struct Splits {
    pub unsynced: Vec<Row>,
    pub visible: Vec<Row>,
}

impl Play<'_> {
    /// Call it once all has settled.
    pub fn splits(&mut self, personal: &Personal, manner: Manner) -> Option<Splits> {
        let mut rows = self.world.visible_rows();
        rows.retain(|row| row.is_split() && !personal.by_moves.contains(&row.spot));
        rows.extend(self.world.unsynced_rows(false));
        rows.retain(|row| !personal.always.contains(&row.spot));
        let (visible, unsynced) =
            self.enduring(rows, manner)?.into_iter().partition(|it| it.ty.is_some());
        Some(Splits { unsynced, visible })
    }

    pub fn desyncs(&mut self, splits: &Splits) -> Vec<Symptom> {
        let mut rows: Vec<_> = splits.unsynced.iter().collect();
        rows.retain(|row| {
            !self.incidents().has_refused(row.spot.part) && !self.world.is_overtaken(row)
        });
        rows.into_iter().map(|row| self.world.symptom(Kind::Desync, row)).collect()
    }

    /// Lets one more player join a world that has settled, and gives what they lack.
    pub fn lacks(
        &mut self,
        name: &str,
        personal: &Personal,
        manner: Manner,
    ) -> Option<Vec<Symptom>> {
        let (mut before, joiner) = (self.world.visible_rows(), PlayerId(self.world.clients.len()));
        before.retain(|row| !personal.always.contains(&row.spot));
        self.make(Move {
            pause: (10.0 * SETTLING) as u32,
            player: name.to_owned(),
            deed: Deed::Join,
        })?;
        self.wait(SETTLING)?;
        let rows = before.iter().map(|it| self.world.row(&it.spot, it.ty.as_ref()));
        let rows = rows.filter(|row| row.is_lacked_by(joiner)).collect();
        let rows = self.enduring(rows, manner)?;
        Some(rows.iter().map(|row| self.world.symptom(Kind::LateJoiner, row)).collect())
    }
}

/// A difference, with its symptom in case it is a race.
pub type Split = (Row, Symptom);

impl Table<'_> {
    /// Parts the differences of a run into races, and those that a perfect network has too.
    pub fn races(
        &mut self,
        script: &Script,
        splits: Vec<Split>,
        manner: Manner,
    ) -> Option<(Vec<Symptom>, Vec<Spot>)> {
        if splits.is_empty() {
            return Some(Default::default());
        }
        self.play(script.players, script.with_lag(0.0).lag, manner, |play| {
            play.replay(&script.moves)?;
            play.wait(SETTLING)?;
            let (mut races, mut personal) = (Vec::new(), Vec::new());
            for (lagging, symptom) in splits {
                let row = play.world.row(&lagging.spot, lagging.ty.as_ref());
                let is_seen = |(player, _): &(_, _)| row.views.iter().any(|it| it.0 == *player);
                if row.is_split() {
                    personal.push(row.spot);
                } else if lagging.views.iter().all(is_seen) {
                    races.push(symptom);
                }
            }
            Some((races, personal))
        })
    }

    /// Plays a script again, for the symptoms of one kind. `look` sees the run at its end.
    pub fn examine<T>(
        &mut self,
        script: &Script,
        wanted: &Symptom,
        personal: &Personal,
        manner: Manner,
        look: impl FnOnce(&mut Play) -> T,
    ) -> Option<(Vec<Symptom>, T)> {
        let latecomer = self.cast.latecomer.clone();
        let (symptoms, splits, seen) = self.play(script.players, script.lag, manner, |play| {
            if manner.is_exact && wanted.kind == Kind::Desync && wanted.causes.is_empty() {
                play.world.watch = Some(Watch { variable: wanted.spot.clone(), frozen: None });
            }
            play.replay(&script.moves)?;
            play.wait(SETTLING)?;
            let (mut symptoms, mut splits) = (Vec::new(), Vec::new());
            match wanted.kind {
                Kind::Halt | Kind::Dropped => symptoms.clone_from(&play.incidents().symptoms),
                Kind::LateJoiner if script.is_solo() => {
                    symptoms = play.lacks(&latecomer, personal, manner)?
                }
                Kind::LateJoiner => {}
                Kind::Desync if !wanted.causes.is_empty() => {
                    symptoms = play.unshown(manner).filter(|_| script.is_solo())?;
                }
                Kind::Desync => {
                    let found = play.splits(personal, manner)?;
                    symptoms = play.desyncs(&found);
                }
                Kind::Race => {
                    let found = play.splits(personal, manner)?;
                    found.visible.iter().find(|it| it.spot == wanted.spot)?;
                    splits = play.as_races(found);
                }
            }
            Some((symptoms, splits, look(play)))
        })?;
        let mut symptoms = [symptoms, self.races(script, splits, manner)?.0].concat();
        symptoms.retain(|it| it.kind == wanted.kind);
        Some((symptoms, seen))
    }
}

impl Play<'_> {
    pub fn as_races(&self, splits: Splits) -> Vec<Split> {
        let with_symptom = |row| {
            let symptom = self.world.symptom(Kind::Race, &row);
            (row, symptom)
        };
        splits.visible.into_iter().map(with_symptom).collect()
    }
}
