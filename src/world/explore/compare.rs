//! Holds the players' copies against each other, once all has settled.

use std::collections::BTreeMap;

use super::findings::{Kind, View};
use super::play::Play;
use super::symptom::{Origin, Symptom};
use super::table::Manner;
use crate::vm::Type;
use crate::world::part::{Place, PlayerId, SyncMethod};
use crate::world::sight::{Seen, Spot};
use crate::world::state::World;
use crate::world::values::is_same;

/// The seconds between two looks at what should stay as it is.
const BETWEEN_LOOKS: f32 = 2.9;

/// How long a difference must last: for a look in a sketch, and for two minutes in a finding.
const SKETCHY_LOOKS: usize = 1;
const EXACT_LOOKS: usize = 40;
/// The longest frame in those minutes, in sixtieths of a second.
const LONGEST_FRAME: u64 = 60;

/// A synced variable or something visible, as each player has it who can see it.
#[derive(Clone)]
pub struct Row {
    pub spot: Spot,
    /// `None` for a variable.
    pub ty: Option<Type>,
    pub views: Vec<(PlayerId, Seen)>,
}

impl Row {
    pub fn is_split(&self) -> bool {
        self.views.iter().any(|(_, seen)| !seen.is_like(&self.views[0].1))
    }

    /// Whether the last player has it unlike all others, of whom two or more agree.
    pub fn is_lacked_by(&self, joiner: PlayerId) -> bool {
        let Some(((last, own), others)) = self.views.split_last() else { return false };
        let is_shared = |seen: &Seen| others.iter().filter(|it| it.1.is_like(seen)).count() > 1;
        *last == joiner
            && others.iter().all(|(_, seen)| !seen.is_like(own))
            && others.iter().any(|(_, seen)| is_shared(seen))
    }

    pub fn is_like(&self, other: &Self) -> bool {
        let is_like = |(a, b): (&(_, Seen), &(_, Seen))| a.0 == b.0 && a.1.is_like(&b.1);
        self.views.len() == other.views.len() && self.views.iter().zip(&other.views).all(is_like)
    }
}

impl World<'_> {
    pub(super) fn row(&mut self, spot: &Spot, ty: Option<&Type>) -> Row {
        let mut views = Vec::new();
        for player in self.listed_players() {
            let seen = match ty {
                Some(ty) => self.look(player, spot, ty),
                None => self.variable_seen(player.at(spot.part), &spot.name),
            };
            views.extend(seen.map(|seen| (player, seen)));
        }
        Row { spot: spot.clone(), ty: ty.cloned(), views }
    }

    fn variable_seen(&mut self, at: Place, name: &str) -> Option<Seen> {
        let value = self.inspect(at, |machine| machine.behaviour().get_variable(name).ok())??;
        Some(self.seen(at.player, Some(&value)))
    }

    /// All that anyone's programs or controls have changed since the start.
    pub(super) fn visible_rows(&mut self) -> Vec<Row> {
        let writes = self.server.present.iter().flat_map(|&it| &self.client(it).writes.properties);
        let spots: BTreeMap<_, _> =
            writes.map(|(spot, write)| (spot.clone(), write.ty.clone())).collect();
        spots.iter().map(|(spot, ty)| self.row(spot, Some(ty))).collect()
    }

    /// The synced variables that somebody has otherwise than their owner: all, or those of the
    /// behaviours that have run since the start.
    pub(super) fn unsynced_rows(&mut self, takes_all: bool) -> Vec<Row> {
        let (plan, players, mut rows) = (self.plan.clone(), self.listed_players(), Vec::new());
        for at in self.behaviours(self.master_id()) {
            let copies = || players.iter().filter_map(|it| self.scripts[it.0].get(&at.part));
            let Some(status) = self.status(at).filter(|_| self.sync_method(at) != SyncMethod::None)
            else {
                continue;
            };
            let names: Vec<_> = plan.codes[status.code].sent(status.is_continuous).collect();
            if names.is_empty()
                || !(takes_all || copies().any(|it| it.memory.is_open()))
                || copies().any(|it| it.status.is_halted)
            {
                continue;
            }
            let values: Vec<_> =
                players.iter().filter_map(|it| self.synced_values(it.at(at.part)).ok()).collect();
            for (position, (name, _)) in names.into_iter().enumerate() {
                let column: Vec<_> = values.iter().filter_map(|it| it.get(position)).collect();
                if column.iter().any(|value| !is_same(value, column[0], 1)) {
                    rows.push(
                        self.row(
                            &Spot { part: at.part, via: None, name: name.as_str().into() },
                            None,
                        ),
                    );
                }
            }
        }
        rows.retain(Row::is_split);
        rows
    }

    /// Whether those agree on a variable whom no change of owner has overtaken.
    pub(super) fn is_overtaken(&self, row: &Row) -> bool {
        let mut rest = row.clone();
        rest.views.retain(|(player, _)| !self.is_displaced(player.at(row.spot.part)));
        !rest.is_split()
    }

    pub(super) fn symptom(&self, kind: Kind, row: &Row) -> Symptom {
        let (Row { spot, ty, .. }, mut sites) = (row, Vec::new());
        let mut view = |(player, seen): &(PlayerId, Seen)| {
            let writes = &self.client(*player).writes;
            let write =
                if ty.is_some() { writes.properties.get(spot) } else { writes.variable.as_ref() };
            let site = write.and_then(|it| it.site);
            sites.extend(site);
            let view = View {
                player: self.client(*player).name.clone(),
                value: Some(seen.to_string()),
                writer: site.map(|it| self.position(it)),
                is_owner: ty.is_none() && self.true_owner(spot.part) == *player,
            };
            (view, seen.clone())
        };
        let views = row.views.iter().map(&mut view).collect();
        let own = self.status(self.master_id().at(spot.part)).filter(|_| ty.is_none());
        let origin = match (own, sites.iter().map(|it| (it.code, it.address)).min()) {
            (Some(status), _) => Origin::Name(status.code, spot.name.clone()),
            (None, Some((code, address))) => Origin::Instruction(code, address),
            (None, None) => Origin::Spot(spot.clone()),
        };
        let involved = sites.iter().map(|it| it.at.part).chain([spot.part]).collect();
        let path = self.path_to(self.master_id(), spot);
        Symptom {
            kind,
            spot: spot.clone(),
            origin,
            path,
            reason: None,
            views,
            involved,
            causes: Vec::new(),
        }
    }
}

impl Play<'_> {
    /// Those of the rows that stay as they are.
    pub fn enduring(&mut self, mut rows: Vec<Row>, manner: Manner) -> Option<Vec<Row>> {
        if manner.is_exact {
            self.world.pace.slowing.longest_frame = LONGEST_FRAME;
        }
        for _ in 0..if manner.is_exact { EXACT_LOOKS } else { SKETCHY_LOOKS } {
            if rows.is_empty() {
                break;
            }
            self.wait(BETWEEN_LOOKS)?;
            rows.retain(|row| self.world.row(&row.spot, row.ty.as_ref()).is_like(row));
        }
        Some(rows)
    }
}
