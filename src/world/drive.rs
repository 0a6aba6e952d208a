//! The public ways to drive a world and to look into it.

use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::body::Gesture;
use super::client::Client;
use super::clock::{Pace, Slowing, frames_in};
use super::error::Error;
use super::externs::result_type;
use super::given::Given;
use super::ledger::Ledger;
use super::network::Lag;
use super::part::{Place, PlayerId};
use super::plan::Plan;
use super::random::Random;
use super::record::Record;
use super::setup::{PLAYER, Setup};
use super::state::{Server, Turn, World};
use crate::base::limits::Limit;
use crate::catalog::Event;
use crate::vm::{Type, Value};

/// The name of the one player of a setup that names none.
const ONLY_PLAYER: &str = "player";

/// How long each player of a lenient world is there before the next arrives, or the first step.
const ARRIVAL_SECONDS: f32 = 5.0;

impl<'a> World<'a> {
    /// A world in which all players have joined, and the first frame is over.
    pub fn new(setup: &Setup<'a>) -> Result<Self, Error> {
        let mut world = Self::unfurnished(setup)?;
        for (signature, stubs) in &setup.stubs {
            stubs.iter().try_for_each(|it| {
                world.check_stub(it.subject.as_deref(), signature, &it.result)
            })?;
        }
        world.start().map(|()| world)
    }

    /// Every player has a copy of everything, but nothing is set and nothing has run.
    pub(super) fn unfurnished(setup: &Setup<'a>) -> Result<Self, Error> {
        let mut plan = Rc::new(Plan::new(setup)?);
        let visitor = Client::new(plan.clone(), "", Random::new(0));
        let find = |name: &String| {
            visitor
                .find(name)?
                .ok_or_else(|| Error::unknown("object", name, visitor.names_like(name)))
        };
        let only = setup.only.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        drop(visitor);
        if let Some(plan) = Rc::get_mut(&mut plan).filter(|_| !only.is_empty()) {
            plan.run_only(&only);
        }
        let mut world = Self {
            plan,
            clients: Vec::new(),
            scripts: Vec::new(),
            server: Server::default(),
            frame: 0,
            runs_code: true,
            notes: IndexSet::new(),
            hashed_names: HashMap::default(),
            known_externs: Rc::default(),
            turn: Turn::default(),
            pace: Pace::new(if setup.is_lenient { Slowing::LENIENT } else { Slowing::NONE }),
            record: Record::default(),
            ledger: Ledger::new(setup.is_profiled),
            watch: None,
            guess: 0,
        };
        let only = setup.players.is_empty().then_some(ONLY_PLAYER);
        for name in setup.players.iter().map(String::as_str).chain(only) {
            let player = world.connect(name)?;
            if player == PlayerId(0) || !setup.is_lenient {
                world.seat(player)?;
            }
        }
        Ok(world)
    }

    pub(super) fn check_stub(
        &self,
        subject: Option<&str>,
        signature: &str,
        result: &Given,
    ) -> Result<(), Error> {
        subject
            .map(|name| self.named(self.master_id(), name, &Type::known("SystemObject")))
            .transpose()?;
        self.read(self.master_id(), result, &result_type(signature)).map(drop)
    }

    pub(super) fn start(&mut self) -> Result<(), Error> {
        self.act(|world| {
            let players = world.server.present.clone();
            players.iter().try_for_each(|&player| world.furnish(player))?;
            players.iter().for_each(|&player| world.start_client(player));
            world.announce(players[0], "_onMasterTransferred", &players[..1]);
            players.iter().try_for_each(|&player| world.restore(player, &players))?;
            players.iter().for_each(|&player| world.ledger.close(player, true));
            Ok(())
        })?;
        if self.is_lenient() {
            for player in (1..self.clients.len()).map(PlayerId) {
                self.wait(ARRIVAL_SECONDS)?;
                self.act(|world| world.arrive(player))?;
            }
            self.wait(ARRIVAL_SECONDS)?;
        }
        Ok(())
    }

    /// Does something, lets the network come to rest, and reports the first failure.
    fn act(&mut self, action: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let runs_code = self.runs_code;
        let outcome = action(self);
        self.turn.actor = None;
        self.settle();
        self.close_frame();
        self.runs_code = runs_code;
        self.turn.failure.take().map_or(outcome, Err)
    }

    /// The same for what one player does.
    fn act_as(
        &mut self,
        player: PlayerId,
        action: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<(), Error> {
        (self.turn.actor, self.pace.last_step) = (Some(player), self.frame);
        self.act(action)
    }

    /// A player's copy of the GameObject or the listed thing of this name.
    fn place_named(&self, player: &str, object: &str) -> Result<Place, Error> {
        let player = self.player_named(player)?;
        let found = self.client(player).find(object)?;
        Ok(player.at(found.ok_or_else(|| self.unknown_name(player, "object", object))?))
    }

    /// From now on messages take time. Those that are on their way arrive first.
    pub fn set_lag(&mut self, lag: Lag) -> Result<(), Error> {
        self.act(|world| {
            world.hasten(|_| true);
            world.server.lag = Some(lag);
            Ok(())
        })
    }

    /// A player picks an object up, uses or drops it, or walks into its trigger or out of it.
    pub fn gesture(&mut self, player: &str, gesture: Gesture, object: &str) -> Result<(), Error> {
        let at = self.place_named(player, object)?;
        self.act_as(
            at.player,
            |world| Ok(world.make(gesture, at.player.at(world.part(at).holder))?),
        )
    }

    /// The names of those who are in the instance. The first is the master.
    pub fn players(&self) -> impl Iterator<Item = &str> {
        self.server.present.iter().map(|&player| self.client(player).name.as_str())
    }

    /// Runs an exported event, such as `door._interact`, on one player's copy of the behaviour.
    /// It goes by its C# name too, as `door.Interact` or `list.Add` for `list.__0_Add`.
    pub fn send(&mut self, player: &str, event: &str) -> Result<(), Error> {
        self.send_with(player, event, &[])
    }

    /// Like [`World::send`], after setting some of the behaviour's variables, or other paths.
    ///
    /// A parameter goes by its C# name too. In one of VRChat's events, a parameter that is a player
    /// and isn't given is the player who sends.
    pub fn send_with(
        &mut self,
        player: &str,
        event: &str,
        values: &[(&str, Given)],
    ) -> Result<(), Error> {
        let player = self.player_named(player)?;
        let events = self.events_at(player, event)?;
        self.act_as(player, |world| {
            // Several behaviours get the event, and a value need only suit one of them.
            let assign = |world: &mut Self, (key, value): &(&str, Given)| {
                let outcomes =
                    events.iter().map(|&(at, name)| world.assign_argument(at, name, key, value));
                outcomes.reduce(|so_far, next| so_far.or(next)).unwrap_or(Ok(()))
            };
            events.iter().for_each(|&(at, name)| world.name_sender(at, name));
            values.iter().try_for_each(|value| assign(world, value))?;
            for &(at, name) in &events {
                match world.status(at).is_some_and(|status| status.has_started) {
                    _ if Event::find(name).is_none() => world.send_custom_event(at, name),
                    true => world.run_event(at, name),
                    false => world.note(
                        at,
                        &format!("`{name}` didn't run, since the behaviour hasn't started"),
                    ),
                }
            }
            Ok(())
        })
    }

    fn name_sender(&mut self, at: Place, event: &str) {
        let parameters = Event::find(event).map_or(&[][..], |event| &event.parameters);
        let sender = self.player_object(at.player, at.player);
        for parameter in parameters.iter().filter(|parameter| parameter.ty == PLAYER) {
            // A program that doesn't use the parameter may lack its variable.
            self.alter(at, |machine| {
                machine
                    .type_of_variable(&parameter.variable)
                    .map(|_| machine.set(&parameter.variable, sender.clone()))
            });
        }
    }

    /// Does what a player's click on a control of the scene does, or on an object that they can interact
    /// with. The values are set first: a slider's `value`, an input field's `text`, or other paths.
    pub fn click(
        &mut self,
        player: &str,
        object: &str,
        values: &[(&str, Given)],
    ) -> Result<(), Error> {
        let at = self.place_named(player, object)?;
        let (player, client) = (at.player, self.client(at.player));
        let interacts = |&it: &Place| self.code(it).is_some_and(|code| code.has("_interact"));
        let controls = client.controls(at.part);
        if controls.is_empty() && !self.behaviours_on(at).iter().any(interacts) {
            return Err(Error::refused(
                object,
                "is no control, and has no behaviour to interact with",
            ));
        }
        self.act_as(player, |world| {
            for (key, value) in values {
                let client = world.client(player);
                let has_it = |&&id: &&_| client.control_value(id).is_some_and(|it| it.0 == *key);
                match controls.iter().find(has_it).map(|&id| client.full_name(id)) {
                    Some(control) => world.assign(player, &format!("{control}.{key}"), value)?,
                    None => world.assign_within(at, key, value)?,
                }
            }
            world.click_on(at);
            Ok(())
        })
    }

    /// Runs frames, at 60 a second, until at least this much time has passed.
    pub fn wait(&mut self, seconds: f32) -> Result<(), Error> {
        self.advance(frames_in(seconds), self.pace.slowing)
    }

    /// Runs the update events and the delayed events of this many frames. A fault ends the wait.
    pub fn frames(&mut self, count: u64) -> Result<(), Error> {
        self.advance(count, Slowing::NONE)
    }

    fn advance(&mut self, length: u64, slowing: Slowing) -> Result<(), Error> {
        Limit::WAIT_LENGTH.check(usize::try_from(length).unwrap_or(usize::MAX))?;
        self.act(|world| {
            world.pass_time(length, slowing);
            Ok(())
        })
    }

    /// Adds a player, who gets the synced values and the owners, and no past events.
    pub fn join(&mut self, player: &str) -> Result<(), Error> {
        self.pace.last_step = self.frame;
        self.act(|world| world.admit(player))
    }

    /// Removes a player. The master takes what they owned. After the master the next player is it, or with lag any.
    pub fn leave(&mut self, player: &str) -> Result<(), Error> {
        self.pace.last_step = self.frame;
        self.act(|world| world.dismiss(player))
    }

    /// One player's value of a variable or a property: `door.open`, `panel.activeSelf`, `door.owner`.
    pub fn get(&mut self, player: &str, path: &str) -> Result<Value, Error> {
        let player = self.player_named(player)?;
        let (target, _) = self.target(player, path)?;
        self.value_of(player, &target).ok_or_else(|| Error::Unset(path.to_owned()))
    }

    /// Changes a variable or a property for one player. No change event runs.
    pub fn set(&mut self, player: &str, path: &str, value: impl Into<Given>) -> Result<(), Error> {
        let player = self.player_named(player)?;
        self.act(|world| world.assign(player, path, &value.into()))
    }

    /// What a player's behaviours have logged since the last call, warnings and errors too.
    pub fn take_logs(&mut self, player: &str) -> Result<Vec<String>, Error> {
        let player = self.player_named(player)?;
        let logs = std::mem::take(&mut self.client_mut(player).logs);
        Ok(logs.iter().map(ToString::to_string).collect())
    }

    /// What VRChat would have passed over in silence, such as a network event that it refuses.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }
}
