//! How behaviours and objects come to be, are switched on and off, and go.

use std::rc::Rc;

use foldhash::HashMap;

use super::client::Client;
use super::part::{Label, Origin, Part, PartId, Place, SyncMethod};
use super::state::{Script, Status, World};
use crate::base::limits::Limit;
use crate::catalog::{type_of_this, udon_name};
use crate::container::scene::field;
use crate::inspect::Datum;
use crate::vm::inside::{BEHAVIOUR, Copier, Fallible, GAME_OBJECT, START_EVENTS, TRANSFORM, meter};
use crate::vm::{Array, Object, Type, Value};

/// The position of `_update` among the phases. Behaviours start in its pass.
pub const UPDATE: usize = 1;

/// The work of copying one part.
const COPYING_WORK: usize = 2000;

impl Client<'_> {
    /// What `this` is to a behaviour, as a GameObject, a Transform or an UdonBehaviour.
    fn this(&self, behaviour: PartId, ty: &str) -> Option<Object> {
        match ty {
            GAME_OBJECT => Some(self.handle(self.part(behaviour).holder)),
            TRANSFORM => self.transform(behaviour),
            BEHAVIOUR => Some(self.handle(behaviour)),
            _ => None,
        }
    }
}

impl<'a> World<'a> {
    /// Gives a behaviour its variables, with the Inspector's values in them.
    pub(super) fn add_script(&mut self, at: Place) -> Fallible<()> {
        let (plan, client) = (self.plan.clone(), self.client(at.player));
        let (Some(role), piece) = (client.part(at.part).role, client.part(at.part).piece) else {
            return Ok(());
        };
        let (code, mut copier) = (&plan.codes[role.code], Copier::default());
        let mut machine = code.machine.borrow_mut();
        for own in machine.loader.own_objects() {
            client
                .this(at.part, own.ty().udon_name())
                .into_iter()
                .for_each(|it| copier.replace(own, it));
        }
        let mut memory = code.first_memory.borrow_mut().copy(&mut copier)?;
        let mut unread = Vec::new();
        if let Some((piece, behaviour)) = piece.and_then(|it| Some((it, it.behaviour.as_ref()?))) {
            machine.with_memory(&mut memory, |machine| {
                // Unity has no null for a list or a text, even in a field that the scene doesn't have yet.
                for name in code.program.variables.exports.iter().filter(|_| piece.has_proxy) {
                    let ty = machine
                        .type_of_variable(name)
                        .filter(|_| machine.get(name).is_ok_and(Value::is_null));
                    ty.and_then(|ty| empty(&ty)).map(|empty| machine.set(name, empty));
                }
                for setting in &behaviour.values {
                    let Some(ty) = machine.type_of_variable(&setting.name) else {
                        unread
                            .extend(setting.name.starts_with(field::ODIN).then_some(&setting.name));
                        continue;
                    };
                    let own = setting.ty.as_deref().filter(|_| ty.facts().is_object());
                    let value = match &setting.value {
                        Datum::Null
                            if !piece.has_proxy
                                && let Some(this) = client.this(at.part, ty.udon_name()) =>
                        {
                            Some(this.into())
                        }
                        datum => client.read(at.part, datum, &own.map_or(ty, Type::known)),
                    };
                    match value {
                        Some(value) => drop(machine.set(&setting.name, value)),
                        None => unread.push(&setting.name),
                    }
                }
            });
        }
        drop(machine);
        for name in unread {
            self.note(at, &format!("the scene's value of `{name}` can't be read, and is left out"));
            self.doubt(at, |_| format!("has a value in the scene that can't be read: `{name}`"));
        }
        let is_continuous =
            self.sync_method(at) == SyncMethod::Continuous && !code.synced.is_empty();
        let status =
            Status { code: role.code, is_continuous, is_halted: !role.runs, ..Status::default() };
        self.scripts[at.player.0].insert(at.part, Script { memory, status });
        if self.is_lenient() {
            self.doubt_unknown_fields(at);
        }
        Ok(())
    }

    /// An empty GameObject, Transform or UdonBehaviour in the Inspector is the behaviour's own.
    /// UdonSharp takes such a field out of the Inspector's table, so that it stays null.
    pub(super) fn fill_empty_fields(&mut self, at: Place) {
        let Some(program) = self.code(at).map(|code| code.program) else { return };
        for name in &program.variables.exports {
            let declared = program.variables.find(name).and_then(|symbol| symbol.ty.as_deref());
            let ty = declared.filter(|&ty| type_of_this(ty).is_some()).map(udon_name);
            if let Some(this) = ty.and_then(|ty| self.client(at.player).this(at.part, &ty))
                && self.inspect(at, |machine| machine.get(name).is_ok_and(Value::is_null))
                    == Some(true)
                && program.class_name().is_none()
            {
                self.alter(at, |machine| machine.set(name, this));
            }
        }
    }

    pub(super) fn start_script(&mut self, at: Place) {
        if self.status_mut(at).is_some_and(|it| !std::mem::replace(&mut it.has_started, true)) {
            START_EVENTS.iter().for_each(|event| self.run_event(at, event));
            if self.is_lenient() && self.status(at).is_some_and(|it| it.has_missed_values) {
                let outcome = self.tell_of_values(at, self.frame);
                self.or_fail(outcome);
            }
        }
    }

    pub(super) fn follow_activity_below(&mut self, at: Place) {
        for id in self.client(at.player).below(at.part) {
            self.follow_activity(at.player.at(id));
        }
    }

    /// If a behaviour has just been switched, tells it and the update lists.
    pub(super) fn follow_activity(&mut self, at: Place) {
        let client = &mut self.clients[at.player.0];
        let Some(Script { status, .. }) = self.scripts[at.player.0].get_mut(&at.part) else {
            return;
        };
        let part = client.part(at.part);
        let is_active = client.has_loaded
            && part.is_on
            && part.role.is_some_and(|role| role.runs)
            && client.is_active_in_hierarchy(at.part);
        if std::mem::replace(&mut status.is_active, is_active) == is_active {
            return;
        }
        let code = &self.plan.codes[status.code];
        for (phase, list) in client.updates.iter_mut().enumerate() {
            if code.phases[phase] || (phase == UPDATE && is_active && !status.has_started) {
                list.changes.push(((code.program.update_order(), at.part), is_active));
            }
        }
        self.run_event(at, if is_active { "_onEnable" } else { "_onDisable" });
    }

    /// Gives a player copies of some parts, of which the first is the root. The copies get the ids from
    /// `first` on, and refer to each other as the originals do.
    pub(super) fn add_copies(
        &mut self,
        first: Place,
        originals: Vec<(PartId, Part<'a>)>,
        origin: Origin,
        label: Label,
    ) -> Fallible<()> {
        let client = &mut self.clients[first.player.0];
        meter::spend(COPYING_WORK * originals.len())?;
        let ids = (first.part.0..first.part.0 + originals.len()).map(PartId);
        let copies: HashMap<_, _> = originals.iter().map(|(id, _)| *id).zip(ids.clone()).collect();
        let copy_of = |id: PartId| copies.get(&id).copied().unwrap_or(id);
        let inherited =
            originals.iter().flat_map(|(_, part)| &part.links).take(1).flat_map(|it| it.iter());
        let links = inherited.map(|(&first, &id)| (first, copy_of(id))).chain(copies.clone());
        let links = Rc::new(links.collect::<HashMap<_, _>>());
        for ((_, mut part), id) in originals.into_iter().zip(ids.clone()) {
            let relatives =
                part.children.iter_mut().chain(&mut part.components).chain(&mut part.parent);
            relatives.chain([&mut part.holder]).for_each(|id| *id = copy_of(*id));
            (part.origin, part.links, part.label.above) =
                (origin, Some(links.clone()), part.parent);
            if id == first.part {
                part.name = label.name.as_deref().map(Into::into);
                (part.parent, part.label) = (label.above, label.clone());
            }
            client.parts.insert(id, Rc::new(part));
        }
        label.above.into_iter().for_each(|above| client.part_mut(above).children.push(first.part));
        let mut places = ids.map(|id| first.player.at(id));
        places.clone().try_for_each(|at| self.add_script(at))?;
        places.try_for_each(|at| self.mark_as_synced(at))?;
        self.follow_activity_below(first);
        // A GameObject with its components counts as about one copy.
        Ok(Limit::WORLD_SIZE.check(self.client(first.player).parts.len() / 4)?)
    }

    /// A copy of a GameObject and of all under it, as they are now. Its behaviours get the Inspector's values.
    pub(super) fn instantiate(&mut self, original: Place) -> Fallible<Object> {
        let client = self.client_mut(original.player);
        let ids = client.below(original.part);
        let originals: Vec<_> = ids.into_iter().map(|id| (id, client.part(id).clone())).collect();
        let first = original.player.at(client.new_ids(originals.len()));
        let name = client.part(original.part).name.clone().unwrap_or_default();
        let name = Rc::<str>::from(format!("{name}(Clone)"));
        let count = client.clones.entry(name.clone()).or_default();
        let twin = Some(std::mem::replace(count, *count + 1));
        self.add_copies(
            first,
            originals,
            Origin::Local,
            Label { name: Some(name), twin, above: None },
        )?;
        Ok(self.client(first.player).handle(first.part))
    }

    /// A GameObject takes its components and its children with it.
    pub(super) fn destroy(&mut self, at: Place) {
        let client = self.client(at.player);
        if !client.knows(at.part) || client.handle(at.part).is_gone() {
            return;
        }
        let places: Vec<_> = client.below(at.part).into_iter().map(|id| at.player.at(id)).collect();
        for &at in &places {
            if self.status(at).is_some() {
                self.client_mut(at.player).part_mut(at.part).is_on = false;
                self.follow_activity(at);
                self.run_event(at, "_onDestroy");
                self.status_mut(at).into_iter().for_each(|status| status.is_halted = true);
            }
        }
        let client = &mut self.clients[at.player.0];
        let (holder, parent) = (client.part(at.part).holder, client.part(at.part).parent);
        if let Some(above) = parent.or(Some(holder).filter(|&it| it != at.part && client.knows(it)))
        {
            let above = client.part_mut(above);
            above.children.retain(|&it| it != at.part);
            above.components.retain(|&it| it != at.part);
        }
        // An event that is running still needs its behaviour.
        let is_needed = !self.turn.waiting.is_empty();
        for Place { player, part } in places {
            client.remove(part);
            if !client.knows(part) && !is_needed {
                self.scripts[player.0].shift_remove(&part);
            }
        }
    }
}

fn empty(ty: &Type) -> Option<Value> {
    match ty.udon_name() {
        "SystemString" => Some("".into()),
        "SystemObjectArray" => None,
        _ => Array::new(ty.clone(), Vec::new()).ok().map(Value::from),
    }
}
