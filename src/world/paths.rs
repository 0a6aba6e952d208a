//! What a path such as `door.open`, `Hall/Lamp.activeSelf` or `door.lights[2].enabled` names.

use foldhash::HashMap;

use super::error::Error;
use super::given::Given;
use super::names::split_index;
use super::part::{PartId, Place, PlayerId};
use super::plan::Plan;
use super::properties::{Access, GIVEN_PROPERTIES};
use super::setup::PLAYER;
use super::state::World;
use super::stored::stored;
use crate::base::limits::Limit;
use crate::catalog::{Event, Signature, derives_from};
use crate::compilers::{method_name, parameter_name};
use crate::vm::inside::{BEHAVIOUR, TRANSFORM};
use crate::vm::{Object, Type, Value};

pub enum Target {
    Variable(Place, String),
    Property(Object, String, Type),
    Owner(Place),
    Element(Box<Target>, usize),
    /// Something of an object that isn't there, or not yet.
    Missing,
}

/// A target, and the type of its value.
type Found = Result<(Target, Type), Error>;

/// The first word of a path, and the rest from its dot or bracket on. A key may hold either.
fn first_word(path: &str) -> (&str, &str) {
    let end = path.find(['.', '[', '(']).filter(|&at| !path[at..].starts_with('('));
    path.split_at(end.unwrap_or(path.len()))
}

impl<'a> World<'a> {
    /// Reads what follows a name and a dot. The name may have dots of its own.
    pub(super) fn after_name<T>(
        &mut self,
        player: PlayerId,
        path: &str,
        what: &'static str,
        read: impl Fn(&mut Self, &Object, &str, &str) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut failure = None;
        for (dot, _) in path.match_indices('.') {
            let (name, rest) = (&path[..dot], &path[dot + 1..]);
            match self.subject(player, name).transpose().map(|it| read(self, &it?, name, rest)) {
                Some(Ok(found)) => return Ok(found),
                Some(Err(error)) => failure = Some(error),
                None => {}
            }
        }
        Err(failure.unwrap_or_else(|| {
            let last = path.rfind('/').unwrap_or(0);
            match path[last..].find('.').map(|dot| &path[..last + dot]) {
                Some(name) => self.unknown_name(player, what, name),
                None => Error::refused(path, "needs a name and a dot before it, as in `door.open`"),
            }
        }))
    }

    /// The listed thing, the player or the GameObject of this name.
    pub(super) fn subject(&self, viewer: PlayerId, name: &str) -> Result<Option<Object>, Error> {
        let client = self.client(viewer);
        match self.clients.iter().rposition(|client| client.name == name) {
            Some(player) => Ok(Some(client.players[player].clone())),
            None => Ok(client.find(name)?.map(|id| client.handle(id))),
        }
    }

    pub(super) fn unknown_name(&self, viewer: PlayerId, what: &'static str, name: &str) -> Error {
        let names = self.client(viewer).names_like(name).into_iter();
        Error::unknown(what, name, names.chain(self.players().map(str::to_owned)))
    }

    /// The parts that an object stands for, and what remains of `rest`, which may start by picking one.
    fn parts_meant<'p>(
        &self,
        at: PlayerId,
        object: &Object,
        rest: &'p str,
    ) -> (Vec<PartId>, &'p str) {
        let client = self.client(at);
        let Some(id) = client.id_of(object) else { return (Vec::new(), rest) };
        match rest.split_once('.').and_then(|(word, rest)| Some((client.relative(id, word)?, rest)))
        {
            Some((picked, rest)) => (vec![picked], rest),
            None => (client.family(id), rest),
        }
    }

    /// The behaviours and the exported event that a path names. One of VRChat's reaches all on the object.
    pub(super) fn events_at(
        &mut self,
        player: PlayerId,
        path: &str,
    ) -> Result<Vec<(Place, &'a str)>, Error> {
        self.after_name(player, path, "behaviour", |world, object, head, rest| {
            let (parts, name) = world.parts_meant(player, object, rest);
            let places = parts.iter().map(|&id| player.at(id));
            let (mut found, mut failure) = (Vec::new(), None);
            for at in places.clone().filter(|&at| world.status(at).is_some()) {
                match world.event_of(at, head, name) {
                    Ok(event) => found.push((at, event)),
                    Err(error) => failure = failure.or(Some(error)),
                }
            }
            match &found[..] {
                [] if places.clone().any(|it| world.part(it).is_a(BEHAVIOUR)) => {
                    Err(failure.unwrap_or(Error::refused(head, "has no compiled program")))
                }
                [] => Err(world.unknown_name(player, "behaviour", head)),
                [(_, event), _, ..] if Event::find(event).is_none() => {
                    Err(world.ambiguous(path, found.iter().map(|it| it.0), name))
                }
                _ => Ok(found),
            }
        })
    }

    fn ambiguous(
        &self,
        path: &str,
        places: impl ExactSizeIterator<Item = Place>,
        rest: &str,
    ) -> Error {
        let name = |at: Place| format!("{}.{rest}", self.client(at.player).full_name(at.part));
        Error::ambiguous(path, places.map(name))
    }

    fn event_of(&self, at: Place, head: &str, name: &str) -> Result<&'a str, Error> {
        let code = self.code(at).ok_or_else(|| Error::refused(head, "has no compiled program"))?;
        let exports = code.program.entry_points.exports.iter();
        let mut in_csharp = exports.clone().filter(|export| method_name(export) == name);
        match (exports.clone().find(|export| *export == name), in_csharp.next(), in_csharp.next()) {
            (Some(export), ..) | (_, Some(export), None) => Ok(export),
            (_, Some(first), Some(second)) => {
                let help =
                    Some(format!("of its overloads, name one such as `{first}` or `{second}`"));
                Err(Error::Unknown { what: "single event", name: format!("{head}.{name}"), help })
            }
            _ => Err(match code.machine.borrow().check_event(name) {
                Err(refusal) => Error::in_program(head)(refusal),
                Ok(()) => Error::unknown("event", name, exports),
            }),
        }
    }

    /// Stores a value for an event: in a variable, in a parameter of that C# name, or at a path.
    pub(super) fn assign_argument(
        &mut self,
        at: Place,
        event: &str,
        key: &str,
        given: &Given,
    ) -> Result<(), Error> {
        let symbols = self.code(at).map_or(&[][..], |it| &it.program.variables.symbols);
        let parameters = Event::find(event).map_or(&[][..], |event| &event.parameters);
        let own = parameters.iter().find(|parameter| parameter.name.eq_ignore_ascii_case(key));
        // UdonSharp numbers the parameters of one name, and nothing says whose each is. All are set.
        let is_parameter = |name: &&str| {
            (*name != key && parameter_name(name) == key)
                || own.is_some_and(|it| it.variable == *name)
        };
        let names = symbols.iter().map(|symbol| symbol.name.as_str());
        // As in C#, a method's parameter hides a field. Any other event has no such parameter.
        let may_hide = event.starts_with("__") || !names.clone().any(|name| name == key);
        let variables = names.filter(|name| may_hide && is_parameter(name));
        let outcomes = variables.map(|variable| self.assign_within(at, variable, given));
        outcomes
            .reduce(|so_far, next| so_far.or(next))
            .unwrap_or_else(|| self.assign_within(at, key, given))
    }

    /// Stores a value at a path, or else in a variable or a property of this part.
    pub(super) fn assign_within(
        &mut self,
        at: Place,
        key: &str,
        given: &Given,
    ) -> Result<(), Error> {
        let client = self.client(at.player);
        let (object, name) = (client.handle(at.part), client.name_of(at.part));
        let within = |world: &mut Self| world.member(at.player, &object, &name, key);
        let found = match key.contains('.') {
            true => self.target(at.player, key).or_else(|error| within(self).or(Err(error))),
            false => within(self),
        };
        self.store(at.player, &format!("{name}.{key}"), found?, given)
    }

    /// What a path names for one player, and its type.
    pub(super) fn target(&mut self, player: PlayerId, path: &str) -> Found {
        self.after_name(player, path, "behaviour, object or player", |world, object, head, rest| {
            world.member(player, object, head, rest)
        })
    }

    /// Of the parts that `object` stands for, the one that has the variable or the property is meant.
    fn member(&mut self, player: PlayerId, object: &Object, head: &str, rest: &str) -> Found {
        let path = format!("{head}.{rest}");
        Limit::YAML_NESTING.check(path.matches(['.', '[']).count())?;
        let (parts, rest) = self.parts_meant(player, object, rest);
        for (name, tail) in [(rest, ""), first_word(rest)] {
            let places = parts.iter().map(|&id| player.at(id));
            let typed = places
                .filter_map(|at| Some((at, self.inspect(at, |it| it.type_of_variable(name))??)));
            match &typed.collect::<Vec<_>>()[..] {
                [] => {}
                [(at, ty), others @ ..] if others.is_empty() || at.part == parts[0] => {
                    let variable = Target::Variable(*at, name.to_owned());
                    return self.follow(player, (variable, ty.clone()), &path, tail);
                }
                several => return Err(self.ambiguous(&path, several.iter().map(|it| it.0), rest)),
            }
        }
        let (name, tail) = first_word(rest);
        let found = match parts.first().filter(|_| name == "owner") {
            Some(&id) => (Target::Owner(player.at(id)), Type::known(PLAYER)),
            None => self.property_among(player, object, &parts, head, name)?,
        };
        self.follow(player, found, &path, tail)
    }

    fn property_among(
        &self,
        player: PlayerId,
        object: &Object,
        parts: &[PartId],
        head: &str,
        name: &str,
    ) -> Found {
        let (client, known) = (self.client(player), self.plan.known_properties());
        let stem = name.split_once('(').map_or(name.to_owned(), |(name, _)| format!("{name}()"));
        let type_in = |owner: &Type, stem: &str| {
            let mut rows = known.get(stem)?.iter();
            rows.find(|(base, _)| derives_from(owner.udon_name(), base)).map(|(_, ty)| ty.clone())
        };
        let target =
            |object, ty: Type| Ok((Target::Property(object, name.to_owned(), ty.clone()), ty));
        let ranked = parts.iter().enumerate().filter_map(|(position, &id)| {
            let part = client.part(id);
            // A component of an unknown class has what its overrides set.
            let is_stored =
                part.class.is_empty() && part.piece.and_then(|it| stored(it, name)).is_some();
            let guessed = || Some(known.get(&stem).filter(|_| is_stored)?.first()?.1.clone());
            let is_first =
                [position == 0, part.is_game_object(), part.is_a(TRANSFORM), part.role.is_some()];
            Some((is_first.map(|it| !it), id, type_in(&part.ty, &stem).or_else(guessed)?))
        });
        let mut found: Vec<_> = ranked.collect();
        found.sort_by_key(|(rank, ..)| *rank);
        match found.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default() {
            [(_, id, ty)] => target(client.handle(*id), ty.clone()),
            [] if let Some(ty) = type_in(object.ty(), &stem).filter(|_| parts.is_empty()) => {
                target(object.clone(), ty)
            }
            [] => {
                let types: Vec<_> =
                    parts.iter().map(|&id| &client.part(id).ty).chain([object.ty()]).collect();
                let has = |name: &&String| types.iter().any(|ty| type_in(ty, name).is_some());
                let codes: Vec<_> =
                    parts.iter().filter_map(|&id| self.code(player.at(id))).collect();
                let variables = codes.iter().flat_map(|code| &code.program.variables.symbols);
                let mut names: Vec<_> =
                    known.keys().filter(has).chain(variables.map(|it| &it.name)).collect();
                names.sort_unstable();
                let what = match codes.is_empty() {
                    true => "property that a program uses as",
                    false => "variable or property",
                };
                let names = names.into_iter().map(|name| format!("{head}.{name}"));
                Err(Error::unknown(what, &format!("{head}.{name}"), names))
            }
            several => {
                let places = several.iter().map(|it| player.at(it.1));
                Err(self.ambiguous(&format!("{head}.{name}"), places, name))
            }
        }
    }

    /// Goes on from a value to its elements, and to what the object in it has.
    fn follow(
        &mut self,
        player: PlayerId,
        (target, ty): (Target, Type),
        path: &str,
        tail: &str,
    ) -> Found {
        let head = &path[..path.len() - tail.len()];
        if let Some(rest) = tail.strip_prefix('.') {
            return match self.value_of(player, &target) {
                _ if !ty.facts().is_engine_class() && !ty.facts().is_object() => {
                    Err(Error::refused(head, "is no engine object, so compare it whole"))
                }
                Some(Value::Object(object)) => self.member(player, &object, head, rest),
                _ => Ok((Target::Missing, Type::known("SystemObject"))),
            };
        }
        let (bracket, tail) = tail.split_at(tail.find(']').map_or(tail.len(), |end| end + 1));
        let any = (ty.facts().is_object() || ty.udon_name().starts_with("VRCSDK3Data"))
            .then(|| Type::known("SystemObject"));
        match (split_index(bracket), ty.element().or(any)) {
            _ if bracket.is_empty() => Ok((target, ty)),
            (Some(("", index)), Some(element)) => {
                self.follow(player, (Target::Element(Box::new(target), index), element), path, tail)
            }
            (_, None) => Err(Error::refused(head, "is no array")),
            _ => Err(Error::refused(path, "needs a number in its brackets")),
        }
    }

    /// `None` for a property that nothing has set, and for what isn't there.
    pub(super) fn value_of(&mut self, player: PlayerId, target: &Target) -> Option<Value> {
        match target {
            Target::Variable(at, name) => self.inspect(*at, |it| it.get(name).ok().cloned())?,
            Target::Property(object, ..) if object.is_gone() => None,
            Target::Property(object, name, ty) => self.property(player, object, name, ty),
            Target::Owner(at) => Some(self.player_object(player, self.owner(*at))),
            Target::Element(whole, index) => match self.value_of(player, whole)? {
                Value::Array(array) => array.values().get(*index).cloned(),
                other => {
                    other.token().map_or(&other, |it| &it.value).list_items()?.get(*index).cloned()
                }
            },
            Target::Missing => None,
        }
    }

    /// Stores a value. No change event runs, and no control calls what it is wired to.
    pub(super) fn assign(
        &mut self,
        player: PlayerId,
        path: &str,
        given: &Given,
    ) -> Result<(), Error> {
        let found = self.target(player, path)?;
        self.store(player, path, found, given)
    }

    fn store(
        &mut self,
        player: PlayerId,
        path: &str,
        found: (Target, Type),
        given: &Given,
    ) -> Result<(), Error> {
        let value = self.read(player, given, &found.1)?;
        match found.0 {
            Target::Variable(at, name) => {
                let outcome = self.alter(at, |machine| machine.set(&name, value));
                outcome.unwrap_or(Ok(())).map_err(Error::in_program(path))
            }
            Target::Property(object, name, _) => {
                self.write_property(player, &object, &name, value);
                Ok(())
            }
            Target::Owner(_) => {
                Err(Error::refused(path, "can be read, but only a program can change it"))
            }
            // Only a run shows what is there.
            _ if !self.runs_code => Ok(()),
            Target::Element(whole, index)
                if let Some(Value::Array(array)) = self.value_of(player, &whole) =>
            {
                Ok(array.set(index as i64, value)?)
            }
            _ => Err(Error::refused(path, "is in no array or object that is there")),
        }
    }
}

impl Plan<'_> {
    /// The externs of the programs and of the API list tell which properties there are.
    fn known_properties(&self) -> &HashMap<String, Vec<(String, Type)>> {
        self.properties.get_or_init(|| {
            let strings = self.setup.programs.iter().flat_map(|program| {
                program.slots().filter_map(|(index, _)| program.string_at(index))
            });
            let strings = strings.filter(|units| units.len() <= Limit::NAME_LENGTH.maximum());
            let strings: Vec<_> = strings.map(String::from_utf16_lossy).collect();
            let in_api = self.setup.api.into_iter().flat_map(|api| api.externs().map(|it| it.0));
            let mut known = HashMap::<_, Vec<_>>::default();
            let mut add = |name: String, owner: &str, ty| {
                known.entry(name).or_default().push((owner.to_owned(), Type::known(ty)));
            };
            for (owner, names, ty) in GIVEN_PROPERTIES {
                names.split(' ').for_each(|name| add(name.to_owned(), owner, ty));
            }
            for signature in
                strings.iter().map(String::as_str).chain(in_api).filter_map(Signature::parse)
            {
                for Access { name, is_keyed, ty, .. } in Access::all_of(&signature) {
                    add(name + if is_keyed { "()" } else { "" }, signature.owner, ty);
                }
            }
            known
        })
    }
}
