//! One thread's started worlds, of which each run gets a copy.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::rc::Rc;

use super::offers::Offers;
use super::play::Play;
use super::symptom::Incidents;
use crate::world::clock::Slowing;
use crate::world::error::Error;
use crate::world::ledger::Ledger;
use crate::world::network::Lag;
use crate::world::setup::Setup;
use crate::world::state::World;

/// The most instructions of one event, which VRChat needs seconds for.
const MOST_STEPS: u64 = 20_000_000;
/// The work at which one run is cut short: a second or so.
const MOST_WORK: u64 = 600_000_000;
const SKETCHY: Slowing = Slowing { thirds: 4, longest_frame: 120 };

const FIRST_NAMES: [&str; 3] = ["host", "guest", "third"];
const LATER_NAMES: [&str; 3] = ["visitor", "wanderer", "latecomer"];

/// The players' names.
#[derive(Clone)]
pub struct Cast {
    /// Those who can be there from the start. The first is the master.
    pub first: Vec<String>,
    /// Those who can join during a run, and the one who joins when all has settled.
    pub visitors: Vec<String>,
    pub latecomer: String,
}

/// How a run is played.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Manner {
    /// Just as a saved scenario runs. A sketch has far fewer frames.
    pub is_exact: bool,
    /// Which of the sets of made-up values it has.
    pub guess: usize,
}

pub struct Table<'a> {
    setup: Setup<'a>,
    pub cast: Cast,
    /// By the number of players and the set of made-up values.
    starts: BTreeMap<(usize, usize), Start<'a>>,
    /// What the runs have cost so far. Starts aren't counted, since each thread needs its own.
    pub work: u64,
}

/// A world in which all have arrived.
pub struct Start<'a> {
    pub world: World<'a>,
    pub offers: Rc<Offers>,
    pub incidents: Incidents,
    pub ledger: Ledger,
}

impl Cast {
    fn new(setup: &Setup) -> Self {
        let unused = |wish: &str| {
            let mut name = wish.to_owned();
            while setup.players.contains(&name) || setup.things.contains_key(&name) {
                name.push('2');
            }
            name
        };
        let added = FIRST_NAMES.iter().skip(setup.players.len()).map(|it| unused(it));
        let [visitors @ .., latecomer] = LATER_NAMES.map(unused);
        Self {
            first: setup.players.iter().cloned().chain(added).collect(),
            visitors: visitors.into(),
            latecomer,
        }
    }
}

impl<'a> Table<'a> {
    pub fn new(mut setup: Setup<'a>) -> Self {
        setup.lenient().max_steps(MOST_STEPS);
        Self { cast: Cast::new(&setup), setup, starts: BTreeMap::new(), work: 0 }
    }

    pub fn start(&mut self, players: usize, guess: usize) -> Result<&mut Start<'a>, Error> {
        let vacancy = match self.starts.entry((players, guess)) {
            Entry::Occupied(start) => return Ok(start.into_mut()),
            Entry::Vacant(vacancy) => vacancy,
        };
        self.setup.players = self.cast.first[..players].to_vec();
        let mut world = World::unfurnished(&self.setup)?;
        world.guess = guess;
        world.start()?;
        let (offers, incidents) = (Offers::new(&world).into(), world.incidents());
        world.clients.iter_mut().for_each(|client| client.writes.properties.clear());
        let ledger = std::mem::take(&mut world.ledger);
        // The first copy shares the variables out, which later ones needn't.
        world.copy()?;
        Ok(vacancy.insert(Start { world, offers, incidents, ledger }))
    }

    /// Does a job with a fresh run. `None` where the set-up needs more players.
    pub fn play<T>(
        &mut self,
        players: usize,
        lag: Lag,
        manner: Manner,
        job: impl FnOnce(&mut Play<'a>) -> Option<T>,
    ) -> Option<T> {
        let start = self.start(players, manner.guess).ok()?;
        let before = start.world.ledger.work();
        let mut world = start.world.copy().ok()?;
        world.pace.slowing = if manner.is_exact { Slowing::LENIENT } else { SKETCHY };
        world.ledger.deadline = Some(before + MOST_WORK * if manner.is_exact { 3 } else { 1 });
        world.server.lag = Some(lag);
        let mut play = Play::new(world, start.offers.clone(), start.incidents.clone());
        let outcome = job(&mut play);
        self.work += play.world.ledger.work().wrapping_sub(before) + play.overhead();
        outcome
    }
}
