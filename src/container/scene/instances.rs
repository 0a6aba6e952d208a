//! Links a file's objects, and puts a copy of its prefab in the place of each instance.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::io::BufRead;
use std::rc::Rc;

use foldhash::HashMap;

use super::error::{Allowance, SceneError};
use super::hierarchy::{Hierarchy, Object};
use super::node::{Node, Reference};
use super::objects::{Detail, File, Instance, field};
use crate::base::limits::Limit;
use crate::container::Error;

/// A prefab that the project has.
pub struct Prefab {
    /// As it should be shown.
    pub path: String,
    /// `None` for a model.
    pub content: Result<Option<Vec<u8>>, Error>,
}

pub fn read(
    reader: &mut dyn BufRead,
    prefabs: &dyn Fn(u128) -> Option<Prefab>,
    detail: Detail,
    room: &Allowance,
) -> Result<Hierarchy, Error> {
    let (done, missing, open) = Default::default();
    let mut expander = Expander { prefabs, detail, room, done, missing, open };
    let file = File::read(reader, detail, room)?;
    let prefabs = file.instances.iter().map(|it| (it.heading.id, it.prefab)).collect();
    let mut linked = expander.expand(file)?;
    let first_asset = linked.objects.len();
    if detail == Detail::All {
        expander.add_assets(&mut linked)?;
    }
    Ok(Hierarchy {
        objects: linked.objects,
        missing_prefabs: expander.missing,
        prefabs,
        first_asset,
    })
}

#[derive(Default)]
struct Linked {
    objects: Vec<Object>,
    /// The position of each id by which other files name these objects.
    positions: HashMap<i64, usize>,
}

/// Where an instance's objects stand among those of its file.
struct Placed {
    start: usize,
    end: usize,
    /// `None` if it can't be read. One object then stands for the whole of it.
    prefab: Option<Rc<Linked>>,
    /// Those of its objects that the file names and the prefab doesn't show, by their ids there.
    unseen: HashMap<i64, usize>,
}

struct Expander<'a> {
    prefabs: &'a dyn Fn(u128) -> Option<Prefab>,
    detail: Detail,
    room: &'a Allowance,
    done: HashMap<u128, Option<Rc<Linked>>>,
    missing: Vec<u128>,
    /// The prefabs that are being expanded, outermost first.
    open: Vec<u128>,
}

/// Unity's own rule for the id of an object in an instance.
fn id_in(instance: i64, source: i64) -> i64 {
    (instance ^ source) & i64::MAX
}

impl Expander<'_> {
    fn prefab(&mut self, instance: &Instance) -> Result<Option<Rc<Linked>>, Error> {
        let guid = instance.prefab;
        if let Some(done) = self.done.get(&guid) {
            return Ok(done.clone());
        }
        if self.open.contains(&guid) {
            let problem = "this is an instance of a prefab that holds it";
            return Err(SceneError::at(instance.heading.line, problem));
        }
        self.open.push(guid);
        Limit::PREFAB_NESTING.check(self.open.len())?;
        let Prefab { path, content } = (self.prefabs)(guid).unwrap_or_else(|| {
            self.missing.push(guid);
            Prefab { path: String::new(), content: Ok(None) }
        });
        let linked = content.and_then(|bytes| {
            let file = bytes.map(|bytes| File::read(&mut &bytes[..], self.detail, self.room));
            file.map(|file| self.expand(file?).map(Rc::new)).transpose()
        });
        let linked = linked.map_err(|cause| match cause {
            Error::Damaged(_) | Error::Read(_) => SceneError::InPrefab { path, cause }.into(),
            cause => cause,
        })?;
        self.open.pop();
        self.done.insert(guid, linked.clone());
        Ok(linked)
    }

    fn expand(&mut self, file: File) -> Result<Linked, Error> {
        let own_count = file.objects.len();
        let (objects, links) = (file.objects, file.links);
        let positions = objects.iter().enumerate().map(|(at, object)| (object.id, at)).collect();
        let mut linked = Linked { objects, positions };
        let mut places = HashMap::default();
        for instance in &file.instances {
            places.insert(instance.heading.id, self.place(instance, &mut linked)?);
        }
        for stand_in in file.stand_ins {
            let Some(place) = places.get_mut(&stand_in.instance) else { continue };
            let Some(at) = linked.find(place, stand_in.source) else { continue };
            linked.positions.insert(stand_in.id, at);
            if place.prefab.is_none() {
                linked.objects[at].class = stand_in.class;
                linked.objects[at].fields.set(field::SCRIPT, stand_in.script, self.room)?;
            }
        }
        for (at, [game_object, father]) in links.into_iter().enumerate() {
            let [game_object, father] = [game_object, father].map(|id| linked.position(id));
            linked.objects[at].parent = game_object.or(linked.objects[at].parent);
            if let (Some(game_object), Some(_)) = (game_object, father) {
                linked.objects[game_object].parent = father;
            }
        }
        for object in &mut linked.objects[..own_count] {
            object.fields.relink(&|reference| link(&linked.positions, reference));
        }
        for instance in file.instances {
            if let Some(place) = places.get_mut(&instance.heading.id) {
                linked.modify(instance, place, self.detail, self.room)?;
            }
        }
        Ok(linked)
    }

    /// Adds each prefab that a field refers to, and those that theirs do.
    fn add_assets(&mut self, linked: &mut Linked) -> Result<(), Error> {
        let (mut places, mut next) = (HashMap::default(), 0);
        while let Some(Object { fields, heading, .. }) = linked.objects.get_mut(next) {
            // Each UdonSharp script names the prefab that it is in.
            if *fields.get(field::ODIN) != Node::Unknown {
                fields.set("serializationData.Prefab", Node::Unknown, self.room)?;
            }
            let (heading, guids) = (*heading, RefCell::new(Vec::new()));
            fields.relink(&|reference| {
                guids.borrow_mut().extend(reference.guid());
                reference
            });
            for prefab in guids.take() {
                if let Entry::Vacant(entry) = places.entry(prefab) {
                    let found =
                        (self.prefabs)(prefab).filter(|it| matches!(it.content, Ok(Some(_))));
                    let (parent, overrides, removed) = Default::default();
                    let instance = Instance { heading, prefab, parent, overrides, removed };
                    entry.insert(found.map(|_| self.place(&instance, linked)).transpose()?);
                }
            }
            linked.objects[next].fields.relink(&|reference| match reference {
                Reference::Asset { guid, id }
                    if let Some(Some(Placed { start, prefab: Some(prefab), .. })) =
                        places.get(&guid) =>
                {
                    prefab.positions.get(&id).map_or(reference, |at| Reference::Object(start + at))
                }
                other => other,
            });
            next += 1;
        }
        Ok(())
    }

    fn place(&mut self, instance: &Instance, linked: &mut Linked) -> Result<Placed, Error> {
        let (start, heading) = (linked.objects.len(), instance.heading);
        let prefab = self.prefab(instance)?;
        let shift = |reference| match reference {
            Reference::Object(at) => Reference::Object(start + at),
            other => other,
        };
        for source in prefab.iter().flat_map(|prefab| &prefab.objects) {
            let (id, parent) = (id_in(heading.id, source.id), source.parent.map(|at| start + at));
            let mut object = Object { id, heading, parent, ..source.clone() };
            self.room.spend(2 * size_of::<Object>() + object.fields.relink(&shift))?;
            linked.objects.push(object);
        }
        for (&id, &at) in prefab.iter().flat_map(|prefab| &prefab.positions) {
            self.room.spend(2 * size_of::<(i64, usize)>())?;
            linked.positions.entry(id_in(heading.id, id)).or_insert(start + at);
        }
        let mut unseen = HashMap::default();
        if prefab.is_none() {
            // Every instance overrides the name of its root.
            let root =
                instance.overrides.iter().rfind(|it| it.path == "m_Name").map(|it| it.target);
            let id = root.map_or(heading.id, |root| id_in(heading.id, root));
            unseen.extend(root.map(|root| (root, start)));
            linked.positions.entry(id).or_insert(start);
            linked.objects.push(Object {
                id,
                heading,
                class: "GameObject".into(),
                name: Some(format!("{:032x}", instance.prefab).into()),
                parent: None,
                fields: Node::Unknown,
                is_partial: true,
                is_removed: false,
                is_active: true,
            });
        }
        Ok(Placed { start, end: linked.objects.len(), prefab, unseen })
    }
}

fn link(positions: &HashMap<i64, usize>, reference: Reference) -> Reference {
    match reference {
        Reference::Id(id) => positions.get(&id).map_or(reference, |&at| Reference::Object(at)),
        other => other,
    }
}

/// Most overrides say where a thing stands. Without the prefab, only their names tell them from a
/// script's.
fn is_placement(path: &str) -> bool {
    let fields = "m_LocalPosition m_LocalRotation m_LocalScale m_LocalEulerAnglesHint m_RootOrder \
                  m_AnchorMin m_AnchorMax m_AnchoredPosition m_SizeDelta m_Pivot";
    fields.split(' ').any(|field| path.split('.').next() == Some(field))
}

impl Linked {
    fn position(&self, id: Option<i64>) -> Option<usize> {
        self.positions.get(&id?).copied()
    }

    /// The object of an instance that has the id `source` in the prefab. Unity keeps the overrides
    /// of objects that are gone, so there may be none.
    fn find(&mut self, place: &mut Placed, source: i64) -> Option<usize> {
        if let Some(prefab) = &place.prefab {
            return prefab.positions.get(&source).map(|at| place.start + at);
        }
        Some(*place.unseen.entry(source).or_insert_with(|| {
            let (root, at) = (&self.objects[place.start], self.objects.len());
            let (id, parent) = (id_in(root.heading.id, source), Some(place.start));
            self.objects.push(Object {
                id,
                parent,
                fields: Node::Unknown,
                class: "".into(),
                name: None,
                is_active: true,
                ..root.clone()
            });
            self.positions.entry(id).or_insert(at);
            at
        }))
    }

    fn modify(
        &mut self,
        instance: Instance,
        place: &mut Placed,
        detail: Detail,
        room: &Allowance,
    ) -> Result<(), Limit> {
        let parent = self.position(instance.parent);
        for object in &mut self.objects[place.start..place.end] {
            object.parent = object.parent.or(parent);
        }
        for source in instance.removed {
            if let Some(at) = self.find(place, source) {
                self.objects[at].is_removed = true;
            }
        }
        for mut change in instance.overrides {
            if detail == Detail::Udon && place.prefab.is_none() && is_placement(&change.path) {
                continue;
            }
            let Some(at) = self.find(place, change.target) else { continue };
            let object = &mut self.objects[at];
            if change.path == "m_Name" {
                object.name = object.name.as_ref().and(change.value.text()).map(Rc::from);
            } else if change.path == field::ACTIVE {
                object.is_active = change.value.text() != Some("0");
            }
            let is_of_script = matches!(&*object.class, "MonoBehaviour" | "")
                && !matches!(&*change.path, "m_Name" | field::ACTIVE);
            if is_of_script || detail == Detail::All {
                change.value.relink(&|reference| link(&self.positions, reference));
                self.objects[at].fields.set(&change.path, change.value, room)?;
            }
        }
        Ok(())
    }
}
