//! Leaves out of a script all that its symptom doesn't need.

use super::moves::{Move, Script};
use super::table::Cast;
use crate::world::network::Lag;

/// How many other seeds a smaller script gets, since its messages take other times.
const OTHER_SEEDS: u32 = 3;

struct Shrinker<'s> {
    best: Script,
    shows: &'s mut dyn FnMut(&Script) -> bool,
}

/// `shows` tells whether a script still has the symptom.
pub fn shrink(script: Script, cast: &Cast, shows: &mut dyn FnMut(&Script) -> bool) -> Script {
    let mut shrinker = Shrinker { best: script, shows };
    shrinker.try_one(shrinker.best.with_lag(0.0));
    shrinker.drop_moves();
    shrinker.drop_players(cast);
    shrinker.drop_moves();
    if shrinker.best.lag.seconds > 0.0 {
        shrinker.try_one(shrinker.best.with_lag(0.0));
    }
    shrinker.drop_pauses();
    shrinker.best
}

impl Shrinker<'_> {
    fn try_one(&mut self, script: Script) -> bool {
        let is_better = (self.shows)(&script);
        if is_better {
            self.best = script;
        }
        is_better
    }

    /// Runs of moves first, and then single ones, from the end.
    fn drop_moves(&mut self) {
        let mut length = self.best.moves.len().div_ceil(2);
        while length > 0 {
            let (mut end, count) = (self.best.moves.len(), self.best.moves.len());
            while end > 0 {
                let (start, mut moves) = (end.saturating_sub(length), self.best.moves.clone());
                let pause: u32 = moves.drain(start..end).map(|it| it.pause).sum();
                moves.get_mut(start).into_iter().for_each(|next| next.pause += pause);
                self.try_one(self.best.with_moves(moves));
                end = start;
            }
            // One move may have been needed only for another that is gone now.
            let has_shrunk = self.best.moves.len() < count;
            length = if length == 1 { has_shrunk.into() } else { length.div_ceil(2) };
        }
    }

    fn drop_players(&mut self, cast: &Cast) {
        // One who joins only to act may as well be there from the start, or be somebody else.
        for gone in cast.visitors.iter().chain(cast.first[1..self.best.players].iter().rev()) {
            let heirs = cast.first[..self.best.players].iter().take_while(|it| *it != gone);
            for heir in heirs.collect::<Vec<_>>().into_iter().rev() {
                if !self.best.moves.iter().any(|it| it.player == *gone) {
                    break;
                }
                let is_kept = |it: &&Move| {
                    it.player != *gone || it.deed.object().is_some() || cast.first.contains(gone)
                };
                let renamed = self.best.moves.iter().filter(is_kept).cloned().map(|it| {
                    match it.player == *gone {
                        true => Move { player: heir.clone(), ..it },
                        false => it,
                    }
                });
                self.try_seeds(self.best.with_moves(renamed));
            }
            self.drop_if_idle(cast, gone);
        }
    }

    /// Does without the last of the cast, if that is this player and they have no move.
    fn drop_if_idle(&mut self, cast: &Cast, gone: &str) {
        let Some((last, others)) = cast.first[..self.best.players].split_last() else { return };
        let is_idle = |name: &&String| self.best.moves.iter().all(|it| it.player != **name);
        if last == gone && is_idle(&last) {
            self.try_seeds(Script { players: others.len(), ..self.best.clone() });
        }
    }

    fn try_seeds(&mut self, script: Script) {
        let others = if script.lag.seconds > 0.0 { OTHER_SEEDS } else { 0 };
        for seed in (0..=others).map(|step| script.lag.seed + step) {
            if self.try_one(Script { lag: Lag { seed, ..script.lag }, ..script.clone() }) {
                return;
            }
        }
    }

    fn drop_pauses(&mut self) {
        for position in 0..self.best.moves.len() {
            for pause in [0, 10] {
                let mut moves = self.best.moves.clone();
                moves[position].pause = pause;
                let shorter = self.best.with_moves(moves);
                if shorter.moves[position].pause < self.best.moves[position].pause {
                    self.try_one(shorter);
                }
            }
        }
    }
}
