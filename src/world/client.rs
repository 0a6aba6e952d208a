//! What runs on one player's computer: the plan's parts as this player has changed them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::part::{Origin, Part, PartId, Place, PlayerId};
use super::plan::{Plan, below};
use super::random::Random;
use super::sight::Writes;
use super::stored::{Reader, stored};
use crate::inspect::{Datum, Link};
use crate::vm::inside::{Content, Copier, Fallible, UNITY_OBJECT};
use crate::vm::{Object, Text, Type, Value};

/// The ids from here on are each player's own.
const FIRST_LOCAL: usize = 1 << 31;

/// One player's `PlayerData`.
pub type Saved = Rc<IndexMap<String, Value>>;

impl PartId {
    /// Whether it means the same part to all players.
    pub fn is_shared(self) -> bool {
        self.0 < FIRST_LOCAL
    }
}

#[derive(Clone)]
pub struct Client<'a> {
    pub plan: Rc<Plan<'a>>,
    pub name: String,
    pub joined_in: u64,
    pub frame_count: i32,
    /// Whether its first values are set, so that switching an object now has effects.
    pub has_loaded: bool,
    /// Those that aren't as the plan has them.
    pub parts: HashMap<PartId, Rc<Part<'a>>>,
    handles: RefCell<Handles>,
    local_parts: usize,
    /// How many clones of each name there have been.
    pub clones: HashMap<Rc<str>, usize>,
    /// Its `VRCPlayerApi` for each [`PlayerId`].
    pub players: Vec<Object>,
    /// Who it takes for the owner of each GameObject that isn't the master's.
    pub owners: HashMap<PartId, PlayerId>,
    /// The GameObjects that this player has asked for, whoever owns them now.
    pub claims: HashSet<PartId>,
    /// Who stands in which trigger, as far as its events have run here.
    pub noticed: Vec<Place>,
    pub player_data: HashMap<PlayerId, Saved>,
    pub static_properties: HashMap<String, Value>,
    /// The stubs' results that have been asked for, so that an object stays the same object.
    pub stub_results: HashMap<(String, usize), Value>,
    /// For each phase of a frame.
    pub updates: [UpdateList; 4],
    /// By `EventTiming`.
    pub delayed: [BTreeMap<Due, Delayed>; 4],
    pub scheduled_so_far: u64,
    /// The sender of the network event that is running.
    pub caller: Option<PlayerId>,
    pub random: Random,
    pub logs: Vec<Text>,
    pub writes: Writes,
}

/// The objects by which programs know parts and assets. Each is made when it is first needed.
#[derive(Clone, Default)]
struct Handles {
    objects: HashMap<PartId, Object>,
    /// By the identities of those objects.
    parts: HashMap<usize, PartId>,
    assets: HashMap<(u128, i64), Object>,
}

/// Behaviours by their update order.
#[derive(Clone, Default)]
pub struct UpdateList {
    pub members: BTreeSet<(i32, PartId)>,
    /// Who comes and who goes once the next pass is over.
    pub changes: Vec<((i32, PartId), bool)>,
}

/// In the order in which delayed events run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Due {
    pub frame: u64,
    pub is_by_frames: bool,
    pub microsecond: u64,
    pub serial: u64,
}

#[derive(Clone)]
pub enum Delayed {
    Event(PartId, Text),
    Destroy(PartId),
}

impl<'a> Client<'a> {
    pub fn new(plan: Rc<Plan<'a>>, name: &str, random: Random) -> Self {
        Self {
            plan,
            name: name.to_owned(),
            joined_in: 0,
            frame_count: 0,
            noticed: Vec::new(),
            claims: HashSet::default(),
            has_loaded: false,
            parts: HashMap::default(),
            handles: RefCell::default(),
            local_parts: 0,
            clones: HashMap::default(),
            players: Vec::new(),
            owners: HashMap::default(),
            player_data: HashMap::default(),
            static_properties: HashMap::default(),
            stub_results: HashMap::default(),
            updates: Default::default(),
            delayed: Default::default(),
            scheduled_so_far: 0,
            caller: None,
            random,
            logs: Vec::new(),
            writes: Writes::default(),
        }
    }

    /// A client that shares with this one nothing that can change.
    pub fn copy(&self, copier: &mut Copier) -> Fallible<Self> {
        let mut copy = self.clone();
        let Handles { objects, parts, assets } = copy.handles.get_mut();
        for object in objects.values_mut().chain(assets.values_mut()).chain(&mut copy.players) {
            *object = copier.object(object)?;
        }
        *parts = objects.iter().map(|(id, object)| (object.identity(), *id)).collect();
        let parts =
            copy.parts.values_mut().filter(|it| it.properties.values().any(Value::can_change));
        let properties = parts.flat_map(|part| Rc::make_mut(part).properties.values_mut());
        let others = copy.static_properties.values_mut().chain(copy.stub_results.values_mut());
        for value in properties.chain(others) {
            *value = copier.value(value)?;
        }
        Ok(copy)
    }

    pub fn part(&self, id: PartId) -> &Part<'a> {
        let changed = self.parts.get(&id).map(Rc::as_ref);
        changed.or_else(|| self.plan.parts.get(id.0)).unwrap_or(&self.plan.nothing)
    }

    pub fn part_mut(&mut self, id: PartId) -> &mut Part<'a> {
        let first = || Rc::new(self.plan.parts.get(id.0).unwrap_or(&self.plan.nothing).clone());
        Rc::make_mut(self.parts.entry(id).or_insert_with(first))
    }

    /// The GameObject that a part is, or is on.
    pub fn holder(&self, id: PartId) -> &Part<'a> {
        self.part(self.part(id).holder)
    }

    /// That GameObject, and those above it.
    pub fn lineage(&self, id: PartId) -> impl Iterator<Item = &Part<'a>> {
        std::iter::successors(Some(self.holder(id)), |part| Some(self.part(part.parent?)))
    }

    pub fn below(&self, id: PartId) -> Vec<PartId> {
        below(id, |id| self.part(id))
    }

    pub fn is_active_in_hierarchy(&self, id: PartId) -> bool {
        self.lineage(id).all(|part| part.is_on && part.origin != Origin::Prefab)
    }

    /// The first component of this class on a part's GameObject.
    pub fn component(&self, id: PartId, class: &str) -> Option<PartId> {
        self.holder(id).components.iter().copied().find(|&it| self.part(it).class == class)
    }

    pub fn transform(&self, id: PartId) -> Option<Object> {
        self.holder(id).components.first().map(|&transform| self.handle(transform))
    }

    /// The object by which programs know a part.
    pub fn handle(&self, id: PartId) -> Object {
        if let Some(object) = self.handles.borrow().objects.get(&id) {
            return object.clone();
        }
        let part = self.part(id);
        // One of an unknown class passes for whatever a variable says that it is.
        let object = match part.piece.is_some() && part.class.is_empty() {
            true => Object::unchecked(part.ty.clone(), Content::Opaque),
            false => Object::new(part.ty.clone(), ()),
        };
        self.holder(id).name.iter().for_each(|name| object.set_name(name.clone()));
        self.register(id, &object);
        object
    }

    fn register(&self, id: PartId, object: &Object) {
        let mut handles = self.handles.borrow_mut();
        handles.parts.insert(object.identity(), id);
        handles.objects.insert(id, object.clone());
    }

    pub fn id_of(&self, object: &Object) -> Option<PartId> {
        self.handles.borrow().parts.get(&object.identity()).copied()
    }

    /// The same for a value, if it is a part of the hierarchy.
    pub fn id_in_hierarchy(&self, value: &Value) -> Option<PartId> {
        let Value::Object(object) = value else { return None };
        self.id_of(object).filter(|&id| !self.holder(id).components.is_empty())
    }

    /// The part that an object is. An asset or a player becomes one, to remember what is set on it.
    pub fn adopt(&mut self, object: &Object) -> PartId {
        self.id_of(object).unwrap_or_else(|| {
            let id = self.new_ids(1);
            self.parts.insert(id, Rc::new(Part::new(object.ty().clone(), Origin::Local, id)));
            self.register(id, object);
            id
        })
    }

    /// The first of some ids in a row that no part has.
    pub fn new_ids(&mut self, count: usize) -> PartId {
        self.local_parts += count;
        PartId(FIRST_LOCAL + self.local_parts - count)
    }

    /// Marks a part as destroyed. One that was made at run time is forgotten.
    pub fn remove(&mut self, id: PartId) {
        let object = self.handle(id);
        object.invalidate();
        if id.0 >= self.plan.parts.len() {
            let handles = self.handles.get_mut();
            handles.parts.remove(&object.identity());
            handles.objects.remove(&id);
            self.parts.remove(&id);
        }
    }

    /// The guid of an asset's file, and its id in that.
    pub fn asset_id(&self, object: &Object) -> Option<(u128, i64)> {
        let handles = self.handles.borrow();
        handles.assets.iter().find(|(_, it)| it.identity() == object.identity()).map(|it| *it.0)
    }

    /// Whether a part is, or was, there at all.
    pub fn knows(&self, id: PartId) -> bool {
        id.0 < self.plan.parts.len() || self.parts.contains_key(&id)
    }

    /// What the scene stores for a property of a part.
    pub fn stored(&self, id: PartId, name: &str, ty: &Type) -> Option<Value> {
        self.read(id, stored(self.part(id).piece?, name)?, ty)
    }

    /// One of a part's stored values, as a `ty`.
    pub fn read(&self, id: PartId, datum: &Datum, ty: &Type) -> Option<Value> {
        let part = self.part(id);
        let object = |link: &Link, ty: &Type| match (link.position, link.asset) {
            (Some(position), _) if self.knows(part.linked(position)) => {
                self.handle(part.linked(position)).into()
            }
            (_, Some(guid)) => self.asset(guid, link, ty).into(),
            _ => Value::Null,
        };
        Reader { part, object: &object }.value(datum, ty)
    }

    /// Of an asset, only the type of the first variable that holds it is known, and its file's name.
    fn asset(&self, guid: u128, link: &Link, ty: &Type) -> Object {
        let create = || {
            let ty =
                if ty.facts().is_engine_class() { ty.clone() } else { Type::known(UNITY_OBJECT) };
            let object = Object::unchecked(ty, Content::Opaque);
            let file = link.name.rsplit('/').next().and_then(|file| file.rsplit_once('.'));
            // The other ids are those of the assets within a file.
            if let Some((stem, _)) = file.filter(|_| link.id % 100_000 == 0) {
                object.set_name(stem.into());
            }
            object
        };
        self.handles.borrow_mut().assets.entry((guid, link.id)).or_insert_with(create).clone()
    }
}
