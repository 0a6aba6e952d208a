//! What a world is made of, before anything runs.

use foldhash::HashMap;
use indexmap::IndexMap;

use super::error::Error;
use super::given::{Form, Given};
use super::part::SyncMethod;
use crate::base::diagnostic::did_you_mean;
use crate::base::limits::Limit;
use crate::catalog::{Api, Signature, sdk_type_names};
use crate::inspect::Stage;
use crate::program::Program;
use crate::vm::inside::data::{DICTIONARY, LIST};
use crate::vm::inside::{BEHAVIOUR, is_built_in};
use crate::vm::{Machine, Type};

pub const PLAYER: &str = "VRCSDKBaseVRCPlayerApi";
pub const URL: &str = "VRCSDKBaseVRCUrl";

/// A behaviour or an object, of which each player has a copy.
#[derive(Clone)]
pub struct Thing {
    pub ty: Type,
    /// Its position among the setup's programs.
    pub program: Option<usize>,
    pub sync: SyncMethod,
}

#[derive(Clone)]
pub struct Stub {
    /// The object or the player that it is for. `None` for all others.
    pub subject: Option<String>,
    pub result: Given,
}

/// The players, behaviours, objects and stubs of a [`World`](super::World). All share one set of names.
#[derive(Clone, Default)]
pub struct Setup<'a> {
    pub(super) players: Vec<String>,
    pub(super) stage: Option<&'a Stage>,
    pub(super) only: Vec<String>,
    pub(super) things: IndexMap<String, Thing>,
    /// Each once, in the order in which they were given.
    pub(super) programs: Vec<&'a Program>,
    pub(super) program_positions: HashMap<*const Program, usize>,
    pub(super) settings: Vec<(String, Given)>,
    pub(super) stubs: IndexMap<String, Vec<Stub>>,
    pub(super) api: Option<&'a Api>,
    pub(super) is_profiled: bool,
    pub(super) is_lenient: bool,
    /// It is a prefab or one program, whose empty fields a scene may fill.
    pub(super) is_fragment: bool,
    max_steps: Option<u64>,
}

impl<'a> Setup<'a> {
    /// With an API list, enum members may be given by name, and an extern that it lacks is a fault.
    pub fn new(api: Option<&'a Api>) -> Self {
        Self { api, ..Self::default() }
    }

    /// Adds a player who is there from the start. The first is the master.
    pub fn player(&mut self, name: &str) -> Result<&mut Self, Error> {
        self.check_unused(name)?;
        self.players.push(name.to_owned());
        Ok(self)
    }

    /// Starts from a scene, which [`Project::stage`](crate::project::Project::stage) reads.
    pub fn scene(&mut self, stage: &'a Stage) -> &mut Self {
        for program in &stage.programs {
            self.position_of(program);
        }
        self.stage = Some(stage);
        self
    }

    /// Lets the behaviours at or under this object of the scene run. From then on, no others do.
    pub fn only(&mut self, object: &str) -> &mut Self {
        self.only.push(object.to_owned());
        self
    }

    /// Adds a behaviour, on a GameObject of its own.
    pub fn behaviour(
        &mut self,
        name: &str,
        program: &'a Program,
        sync: SyncMethod,
    ) -> Result<&mut Self, Error> {
        let program = Some(self.position_of(program));
        self.add(name, Thing { ty: Type::known(BEHAVIOUR), program, sync })
    }

    /// Adds an object of an engine class, such as `UnityEngineUIText`, which remembers what is set on it.
    pub fn object(&mut self, name: &str, udon_type: &str) -> Result<&mut Self, Error> {
        let ty = Type::named(udon_type).ok_or_else(|| {
            // People write `GameObject`, or the name with its dots.
            let ending = udon_type.replace('.', "");
            let longer =
                sdk_type_names().filter(|name| name.ends_with(&ending)).min_by_key(String::len);
            let help = longer.map(|name| format!("did you mean `{name}`?"));
            let help = help.or_else(|| did_you_mean(udon_type, sdk_type_names()));
            Error::Unknown { what: "type", name: udon_type.to_owned(), help }
        })?;
        if !ty.facts().is_engine_class() || is_built_in_class(udon_type) {
            return Err(Error::refused(
                udon_type,
                "is not a class of engine objects; give it as a value",
            ));
        }
        self.add(name, Thing { ty, program: None, sync: SyncMethod::None })
    }

    /// Gives a variable or a property, such as `door.speed`, its first value for every player.
    pub fn set(&mut self, path: &str, value: impl Into<Given>) -> &mut Self {
        self.settings.push((path.to_owned(), value.into()));
        self
    }

    /// Makes an extern give `result` and do nothing else. One with no result takes `None::<bool>`.
    pub fn stub(&mut self, signature: &str, result: impl Into<Given>) -> Result<&mut Self, Error> {
        self.add_stub(signature, Stub { subject: None, result: result.into() })
    }

    /// The same only for calls on one object or player. For a static extern: for calls by that object.
    pub fn stub_for(
        &mut self,
        subject: &str,
        signature: &str,
        result: impl Into<Given>,
    ) -> Result<&mut Self, Error> {
        if is_built_in(signature) {
            return Err(Error::refused(signature, "is built in, so a stub replaces it everywhere"));
        }
        self.add_stub(signature, Stub { subject: Some(subject.to_owned()), result: result.into() })
    }

    fn add_stub(&mut self, signature: &str, stub: Stub) -> Result<&mut Self, Error> {
        let refused = |reason| Error::refused(signature, reason);
        let parsed = Signature::parse(signature)
            .ok_or_else(|| refused("is not the signature of an extern"))?;
        if parsed.result.is_none() && !matches!(stub.result.form, Form::Null) {
            return Err(refused("has no result, so its value must be `null`"));
        }
        if let Some(api) = self.api.filter(|api| api.find_extern(signature).is_none()) {
            return Err(Error::unknown("extern", signature, api.nearest_externs(signature)));
        }
        let stubs = self.stubs.entry(signature.to_owned()).or_default();
        stubs.retain(|it| it.subject != stub.subject);
        stubs.insert(if stub.subject.is_some() { 0 } else { stubs.len() }, stub);
        Ok(self)
    }

    /// Counts the instructions that run, for [`World::profile`](super::World::profile).
    pub fn profile(&mut self) -> &mut Self {
        self.is_profiled = true;
        self
    }

    /// Runs by the rules of an [exploration](super::Exploration): players arrive one by one, what only
    /// the engine knows is neutral, and a halt fails no call.
    pub fn lenient(&mut self) -> &mut Self {
        self.is_lenient = true;
        self
    }

    /// Limits the instructions of each outermost event, with all that it sends. The default is
    /// [`Machine::DEFAULT_MAX_STEPS`].
    pub fn max_steps(&mut self, steps: u64) -> &mut Self {
        self.max_steps = Some(steps);
        self
    }

    pub(super) fn step_limit(&self) -> u64 {
        self.max_steps.unwrap_or(Machine::DEFAULT_MAX_STEPS)
    }

    fn position_of(&mut self, program: &'a Program) -> usize {
        *self.program_positions.entry(program).or_insert_with(|| {
            self.programs.push(program);
            self.programs.len() - 1
        })
    }

    fn add(&mut self, name: &str, thing: Thing) -> Result<&mut Self, Error> {
        self.check_unused(name)?;
        if name.contains('.') {
            return Err(Error::refused(name, "has a dot, which would end the name in a path"));
        }
        self.things.insert(name.to_owned(), thing);
        Ok(self)
    }

    fn check_unused(&self, name: &str) -> Result<(), Error> {
        Limit::WORLD_SIZE.check(self.players.len() * (self.players.len() + self.things.len()))?;
        match self.things.contains_key(name) || self.players.iter().any(|known| known == name) {
            true => Err(Error::refused(
                name,
                "names two things; players, behaviours and objects need a name each",
            )),
            false => Ok(()),
        }
    }
}

/// Classes whose instances are values of the VM's or the world's own making.
fn is_built_in_class(udon: &str) -> bool {
    matches!(udon, LIST | DICTIONARY | PLAYER | URL)
}
