//! A synced variable that arrives, and that nothing shows: only the player who changed it sees what
//! hangs on it.

use super::compare::Row;
use super::findings::Kind;
use super::moves::{SETTLING, Script};
use super::play::Play;
use super::symptom::{Origin, Symptom};
use super::table::{Manner, Table};
use crate::catalog::CHANGE_PREFIX;
use crate::vm::Type;
use crate::world::network::copy_of;
use crate::world::part::PartId;
use crate::world::sight::Spot;
use crate::world::state::World;
use crate::world::watch::Watch;

/// How many of a behaviour's variables are tried.
const MOST_VARIABLES: usize = 8;

impl World<'_> {
    /// The variables that a behaviour has sent since a frame, and whose arrival runs no event.
    fn unheeded(&self, behaviour: PartId, since: u64) -> Vec<Spot> {
        let is_sent = self.server.packets.get(&behaviour).is_some_and(|it| it.sent_in >= since);
        let code = self
            .code(self.master_id().at(behaviour))
            .filter(|it| is_sent && !it.has("_onDeserialization"));
        let names = code.into_iter().flat_map(|code| {
            code.synced.iter().filter(|(name, _)| !code.has(&format!("{CHANGE_PREFIX}{name}")))
        });
        names
            .take(MOST_VARIABLES)
            .map(|(name, _)| Spot { part: behaviour, via: None, name: name.as_str().into() })
            .collect()
    }

    /// Those that a difference may hang on, if one player alone has written it.
    fn unheeded_behind(&self, row: &Row, since: u64) -> Vec<Spot> {
        let mut writes = row
            .views
            .iter()
            .filter_map(|(player, _)| self.client(*player).writes.properties.get(&row.spot));
        match (writes.next(), writes.next()) {
            (Some(only), None) => {
                only.callers.iter().flat_map(|&it| self.unheeded(it, since)).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl Play<'_> {
    /// Call it once one player's moves have settled, and all agree on the synced variables.
    pub fn unshown(&mut self, manner: Manner) -> Option<Vec<Symptom>> {
        let mut rows = self.world.visible_rows();
        rows.retain(|row| {
            row.is_split() && !self.world.unheeded_behind(row, self.began).is_empty()
        });
        let rows = self.enduring(rows, manner)?;
        let symptom = |row: &Row| {
            let causes = self.world.unheeded_behind(row, self.began);
            let first = causes.first()?;
            let code = self.world.status(self.world.master_id().at(first.part))?.code;
            let origin = Origin::Name(code, first.name.clone());
            Some(Symptom { origin, causes, ..self.world.symptom(Kind::Desync, row) })
        };
        Some(rows.iter().filter_map(symptom).collect())
    }
}

impl Table<'_> {
    /// The variable without whose change the players would see something else.
    pub fn cause_of<'s>(
        &mut self,
        script: &Script,
        symptom: &'s Symptom,
        ty: &Type,
    ) -> Option<&'s Spot> {
        let mut sight = |frozen: Option<&Spot>| {
            self.play(script.players, script.lag, Manner::default(), |play| {
                if let Some(variable) = frozen {
                    let at = play.world.master_id().at(variable.part);
                    let value =
                        play.world.inspect(at, |it| copy_of(it.get(&variable.name).ok()?).ok())?;
                    play.world.watch = Some(Watch { variable: variable.clone(), frozen: value });
                }
                play.replay(&script.moves)?;
                play.wait(SETTLING)?;
                Some(play.world.row(&symptom.spot, Some(ty)))
            })
        };
        let usual = sight(None)?;
        symptom.causes.iter().find(|it| sight(Some(it)).is_some_and(|row| !row.is_like(&usual)))
    }
}
