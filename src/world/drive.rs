//! The public ways to drive a world and to look into it.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::client::Client;
use super::clock::frames_in;
use super::error::Error;
use super::externs::result_type;
use super::given::Given;
use super::part::Place;
use super::plan::Plan;
use super::random::Random;
use super::setup::{PLAYER, Setup};
use super::state::{Server, Turn, World};
use crate::base::limits::Limit;
use crate::catalog::Event;
use crate::vm::{Address, Type, Value};

/// The name of the one player of a setup that names none.
const ONLY_PLAYER: &str = "player";

/// How often each instruction of one behaviour ran, over all players.
#[derive(Debug)]
#[non_exhaustive]
pub struct Counts {
    /// The behaviour's name.
    pub behaviour: String,
    /// The position of its program, as in [`Stop::program`](super::Stop::program).
    pub program: usize,
    /// By the instructions' addresses.
    pub counts: BTreeMap<Address, u64>,
}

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
        let visitor = Client::new(plan.clone(), "", 0, Random::new(0));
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
        };
        let only = setup.players.is_empty().then_some(ONLY_PLAYER);
        for name in setup.players.iter().map(String::as_str).chain(only) {
            world.connect(name)?;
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
            Ok(players.iter().try_for_each(|&player| world.restore(player, &players))?)
        })
    }

    /// Does something, lets the network come to rest, and reports the first failure.
    fn act(&mut self, action: impl FnOnce(&mut Self) -> Result<(), Error>) -> Result<(), Error> {
        let runs_code = self.runs_code;
        let outcome = action(self);
        self.settle();
        self.runs_code = runs_code;
        self.turn.failure.take().map_or(outcome, Err)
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
        let events = self.events_at(self.player_named(player)?, event)?;
        self.act(|world| {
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
        let player = self.player_named(player)?;
        let client = self.client(player);
        let at = player
            .at(client.find(object)?.ok_or_else(|| self.unknown_name(player, "object", object))?);
        let interacts = |&it: &Place| self.code(it).is_some_and(|code| code.has("_interact"));
        let controls = client.controls(at.part);
        if controls.is_empty() && !self.behaviours_on(at).iter().any(interacts) {
            return Err(Error::refused(
                object,
                "is no control, and has no behaviour to interact with",
            ));
        }
        self.act(|world| {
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
        self.frames(frames_in(seconds))
    }

    /// Runs the update events and the delayed events of this many frames. A fault ends the wait.
    pub fn frames(&mut self, count: u64) -> Result<(), Error> {
        Limit::WAIT_LENGTH.check(usize::try_from(count).unwrap_or(usize::MAX))?;
        self.act(|world| {
            let end = world.frame + count;
            while world.frame < end && world.runs_code && world.turn.failure.is_none() {
                world.run_frame();
            }
            Ok(())
        })
    }

    /// Adds a player, who gets the synced values and the owners, and no past events.
    pub fn join(&mut self, player: &str) -> Result<(), Error> {
        self.act(|world| world.admit(player))
    }

    /// Removes a player. The master takes what they owned. After the master, the next player is it.
    pub fn leave(&mut self, player: &str) -> Result<(), Error> {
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

    /// After [`Setup::profile`], how often each instruction of a behaviour ran, over all players.
    pub fn profile(&self, behaviour: &str) -> BTreeMap<Address, u64> {
        let counts = self.counts().into_iter().find(|it| it.behaviour == behaviour);
        counts.map(|it| it.counts).unwrap_or_default()
    }

    /// The same for each behaviour that has run.
    pub fn counts(&self) -> Vec<Counts> {
        let mut all = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (client, scripts) in self.clients.iter().zip(&self.scripts) {
            for (&id, script) in
                scripts.iter().filter(|(_, it)| it.memory.instruction_counts().next().is_some())
            {
                let name =
                    if client.knows(id) { client.name_of(id) } else { "(destroyed)".to_owned() };
                let totals = all.entry((name, script.status.code)).or_default();
                for (address, count) in script.memory.instruction_counts() {
                    *totals.entry(address).or_default() += count;
                }
            }
        }
        all.into_iter()
            .map(|((behaviour, program), counts)| Counts { behaviour, program, counts })
            .collect()
    }
}
