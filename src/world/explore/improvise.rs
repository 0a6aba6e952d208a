//! Makes one run up as it goes, from what each player can do at that moment.

use std::collections::BTreeSet;

use super::examine::Split;
use super::guide::{Guide, Lesson, Taken};
use super::moves::{Deed, Move, SETTLING, Script, least_pause};
use super::offers::Offer;
use super::play::Play;
use super::symptom::Symptom;
use super::table::{Cast, Manner, Table};
use crate::world::network::Lag;
use crate::world::part::PartId;
use crate::world::random::Random;

/// The most moves that a run adds to its opening.
const MOST_MOVES: i32 = 10;
/// In tenths of a second. A crowd often acts at once.
const SOLO_PAUSES: [u32; 5] = [2, 2, 10, 10, 50];
const CROWD_PAUSES: [u32; 7] = [0, 0, 0, 1, 2, 10, 50];

struct Improviser<'i, 'a> {
    play: &'i mut Play<'a>,
    guide: &'i Guide,
    cast: &'i Cast,
    unreached: Vec<f32>,
    random: Random,
    /// Who makes all the moves, if one player does.
    soloist: Option<String>,
    /// The time since the last move that was made.
    waited: u32,
    /// The last offer that was taken, and the behaviours that the moves on that theme have run.
    last: Option<Offer>,
    theme: BTreeSet<PartId>,
    taken: Vec<(Offer, Taken)>,
    /// How many instructions were new, and after how many moves.
    news: (usize, usize),
}

impl Table<'_> {
    /// The same seed and guide give the same run.
    pub fn improvise(&mut self, guide: &Guide, seed: u64, lag: f32) -> Option<Lesson> {
        let (cast, before) = (self.cast.clone(), self.work);
        let (lag, mut random) =
            (Lag { seconds: lag, seed: (seed >> 32) as u32 % 1000 }, Random::new(seed as i32));
        let players = cast.first.len();
        // The last of the cast only watches a soloist.
        let soloist =
            random.chance(0.4).then(|| random.pick(&cast.first[..players - 1]).cloned()).flatten();
        let (mut lesson, splits) = self.play(players, lag, Manner::default(), |play| {
            let (waited, last, theme, taken, news) = Default::default();
            let unreached = guide.unreached();
            let mut improviser = Improviser {
                play,
                guide,
                cast: &cast,
                unreached,
                random,
                soloist,
                waited,
                last,
                theme,
                taken,
                news,
            };
            let has_ended = improviser.act().is_some();
            let (Improviser { play, taken, news, .. }, mut symptoms) = (improviser, Vec::new());
            let script = Script { players, lag, moves: play.made.clone() };
            let splits =
                has_ended.then(|| conclude(play, &script, guide, &cast, &mut symptoms)).flatten();
            let cut_short = splits.is_none().then(|| {
                play.failure
                    .as_ref()
                    .map_or("the world has too much to do".to_owned(), ToString::to_string)
            });
            let halted = play.incidents().halted.clone().into_iter();
            let ledger = &mut play.world.ledger;
            let lesson = Lesson {
                script,
                work: 0,
                reached: std::mem::take(&mut ledger.reached),
                opening: news.1,
                taken,
                symptoms,
                personal: Vec::new(),
                given_up: halted.filter_map(|(id, row)| Some((id, row?))).collect(),
                traffic: std::mem::take(&mut ledger.traffic),
                worst_cost: ledger.worst.cost,
                cut_short,
            };
            Some((lesson, splits.unwrap_or_default()))
        })?;
        let (races, personal) =
            self.races(&lesson.script, splits, Manner::default()).unwrap_or_default();
        lesson.symptoms.extend(races);
        // One who has joined may lack what the others agree on.
        lesson.personal = if lesson.script.has_joins() { Vec::new() } else { personal };
        Some(Lesson { work: self.work - before, ..lesson })
    }
}

/// Adds the run's symptoms, and gives the differences that may be races.
fn conclude(
    play: &mut Play,
    script: &Script,
    guide: &Guide,
    cast: &Cast,
    symptoms: &mut Vec<Symptom>,
) -> Option<Vec<Split>> {
    symptoms.clone_from(&play.incidents().symptoms);
    let splits = play.splits(&guide.personal, Manner::default())?;
    symptoms.extend(play.desyncs(&splits));
    let splits = play.as_races(splits);
    if script.is_solo() {
        symptoms.extend(play.unshown(Manner::default())?);
        symptoms.extend(play.lacks(&cast.latecomer, &guide.personal, Manner::default())?);
    }
    Some(splits)
}

impl Improviser<'_, '_> {
    /// `None`, here and below, if the run has been cut short.
    fn act(&mut self) -> Option<()> {
        let opening = self.random.pick(&self.guide.openings).filter(|_| self.random.chance(0.5));
        for next in opening.into_iter().flatten() {
            let player = self.soloist.clone().unwrap_or_else(|| next.player.clone());
            self.pause(next.pause, &player, matches!(next.deed, Deed::Leave))?;
            if self.play.is_possible(&player, &next.deed)
                && (self.soloist.is_none() || next.deed.object().is_some())
            {
                self.make(player, next.deed.clone(), None)?;
            }
        }
        for _ in 0..=self.random.integer(0, MOST_MOVES) {
            self.next_move()?;
        }
        self.play.wait(SETTLING)?;
        self.note_news();
        Some(())
    }

    fn next_move(&mut self) -> Option<()> {
        let present: Vec<_> = self.play.world.players().map(str::to_owned).collect();
        let pauses: &[u32] = if self.soloist.is_some() { &SOLO_PAUSES } else { &CROWD_PAUSES };
        let pause = *self.random.pick(pauses)?;
        let anyone = self.random.pick(&present)?.clone();
        let visitor = self.cast.visitors.iter().find(|it| self.play.is_possible(it, &Deed::Join));
        match (self.soloist.clone(), self.random.value()) {
            (Some(soloist), _) => self.take_an_offer(soloist, pause),
            (None, ..0.1) if let Some(visitor) = visitor => {
                self.pause(pause, visitor, false)?;
                self.make(visitor.clone(), Deed::Join, None)
            }
            (None, 0.1..0.22) if present.len() > 1 => {
                // Most is at stake with the one who has just acted.
                let latest = self
                    .play
                    .made
                    .last()
                    .map(|it| it.player.clone())
                    .filter(|it| present.contains(it));
                let leaver = latest.filter(|_| self.random.chance(0.5)).unwrap_or(anyone);
                self.pause(pause, &leaver, true)?;
                self.make(leaver, Deed::Leave, None)
            }
            _ => self.take_an_offer(anyone, pause),
        }
    }

    fn take_an_offer(&mut self, player: String, pause: u32) -> Option<()> {
        self.pause(pause, &player, false)?;
        let id = self.play.world.player_named(&player).ok()?;
        let mut offers = self.play.offers.open_to(&self.play.world, id);
        let is_same = |offer: &Offer| self.last.is_some_and(|last| last.0 == offer.0);
        let is_related = |offer: &Offer| is_same(offer) || self.guide.bears_on(offer, &self.theme);
        match self.random.value() {
            ..0.25 if offers.iter().any(is_same) => offers.retain(is_same),
            ..0.6 if offers.iter().any(is_related) => offers.retain(is_related),
            _ => self.theme.clear(),
        }
        let draws: Vec<_> =
            offers.iter().map(|it| self.guide.draw_of(it, &self.unreached)).collect();
        let mut lot = self.random.value() * draws.iter().sum::<f32>();
        let chosen = offers.iter().zip(draws).find(|(_, draw)| {
            lot -= draw;
            lot <= 0.0
        });
        let Some(&offer) = chosen.map(|it| it.0).or(offers.last()) else { return Some(()) };
        let deed = self.play.world.deed_for(id, offer, &mut self.random);
        match self.play.is_possible(&player, &deed) {
            true => self.make(player, deed, Some(offer)),
            false => Some(()),
        }
    }

    fn pause(&mut self, wish: u32, player: &str, is_leaving: bool) -> Option<()> {
        let least = least_pause(&self.play.made, player, is_leaving).saturating_sub(self.waited);
        let pause = wish.max(least);
        self.waited += pause;
        self.play.wait(pause as f32 / 10.0)
    }

    fn make(&mut self, player: String, deed: Deed, offer: Option<Offer>) -> Option<()> {
        self.note_news();
        let id = self.play.world.player_named(&player).ok();
        let sent = self.play.world.server.messages.len();
        self.play.world.ledger.ran.clear();
        self.play.make(Move { pause: std::mem::take(&mut self.waited), player, deed })?;
        let world = &self.play.world;
        let behaviours: BTreeSet<_> = world.ledger.ran.iter().copied().collect();
        let codes: BTreeSet<_> =
            behaviours.iter().filter_map(|&it| Some(world.status(id?.at(it))?.code)).collect();
        let is_networked = world.server.messages.len() > sent
            || codes.iter().any(|&it| !world.plan.codes[it].synced.is_empty());
        self.theme.extend(&behaviours);
        self.last = offer.or(self.last);
        self.taken
            .extend(offer.map(|it| (it, Taken { times: 1, behaviours, codes, is_networked })));
        Some(())
    }

    fn note_news(&mut self) {
        let count = self.guide.count_new(&self.play.world.ledger.reached);
        if count > self.news.0 {
            self.news = (count, self.play.made.len());
        }
    }
}
