//! One run: its moves are made as a scenario would make them.

use std::rc::Rc;

use super::moves::{Deed, Move};
use super::offers::Offers;
use super::symptom::Incidents;
use crate::world::error::Error;
use crate::world::state::World;

/// The work of what the meter doesn't see: of a move, for each part of the scene, and of a run, for
/// each copy of a behaviour.
const MOVE_WORK: u64 = 40;
const COPY_WORK: u64 = 2000;
const RUN_WORK: u64 = 50_000;

pub struct Play<'a> {
    pub world: World<'a>,
    pub offers: Rc<Offers>,
    pub made: Vec<Move>,
    /// The frame in which it began.
    pub began: u64,
    incidents: Incidents,
    /// Why the world can't go on.
    pub failure: Option<Error>,
}

impl<'a> Play<'a> {
    pub fn new(world: World<'a>, offers: Rc<Offers>, incidents: Incidents) -> Self {
        Self { began: world.frame, world, offers, made: Vec::new(), incidents, failure: None }
    }

    pub fn overhead(&self) -> u64 {
        let copies: usize = self.world.scripts.iter().map(|it| it.len()).sum();
        let searched = self.made.len() * self.world.plan.parts.len();
        RUN_WORK + COPY_WORK * copies as u64 + MOVE_WORK * searched as u64
    }

    fn check(&mut self, outcome: Result<(), Error>) -> Option<()> {
        self.failure = self.failure.take().or(outcome.err());
        let is_in_time = self.world.ledger.deadline.is_none_or(|it| self.world.ledger.work() < it);
        (self.failure.is_none() && is_in_time).then_some(())
    }

    /// `None`, here and below, if the run has been cut short.
    pub fn wait(&mut self, seconds: f32) -> Option<()> {
        let outcome = self.world.wait(seconds);
        self.check(outcome)
    }

    /// Whether a player could make this move now.
    pub fn is_possible(&self, player: &str, deed: &Deed) -> bool {
        let (world, present) = (&self.world, self.world.player_named(player).ok());
        let (object, gesture) = match deed {
            Deed::Join => return world.clients.iter().all(|it| it.name != player),
            Deed::Leave => return present.is_some() && world.server.present.len() > 1,
            Deed::Click(object, _) => (object, None),
            Deed::Gesture(gesture, object) => (object, Some(*gesture)),
        };
        let found = present.and_then(|it| Some(it.at(world.client(it).find(object).ok()??)));
        found.is_some_and(|at| {
            self.offers.allows(world, at.player.at(world.part(at).holder), gesture)
        })
    }

    /// Makes a move whose pause is over.
    pub fn make(&mut self, next: Move) -> Option<()> {
        let (world, player) = (&mut self.world, &*next.player);
        let outcome = match &next.deed {
            Deed::Click(object, value) => world.click(player, object, value.as_slice()),
            Deed::Gesture(gesture, object) => world.gesture(player, *gesture, object),
            Deed::Join => world.join(player),
            Deed::Leave => world.leave(player),
        };
        self.made.push(next);
        self.check(outcome)
    }

    /// Makes all of these moves. `None` too if one of them isn't possible.
    pub fn replay(&mut self, moves: &[Move]) -> Option<()> {
        for next in moves {
            self.wait(next.seconds())?;
            self.is_possible(&next.player, &next.deed).then_some(())?;
            self.make(next.clone())?;
        }
        Some(())
    }

    /// The halts and refusals since the world began to load.
    pub fn incidents(&mut self) -> &Incidents {
        let latest = self.world.incidents();
        self.incidents.extend(latest);
        &self.incidents
    }
}
