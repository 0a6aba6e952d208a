//! How the behaviours of two versions of a scene differ.

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::controls::Control;
use super::datum::Datum;
use super::model::{Behaviour, Place, Setting};
use super::pairs::Pairs;

const PREFAB_INSTANCE: u32 = 1001;

/// A behaviour that was added, removed or changed. Without a program, it may also be a control that
/// is wired otherwise, or a GameObject that was switched on or off with behaviours under it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct BehaviourChange {
    /// `added`, `removed` or `changed`.
    pub status: &'static str,
    /// The path of its GameObject.
    pub object: String,
    /// What its program is called.
    pub program: Option<String>,
    /// Whether another program has the same path, so that the path alone doesn't tell which it is.
    #[serde(skip)]
    pub shares_path: bool,
    /// Whether it is part of an instance, so that the change may be its prefab's.
    #[serde(skip)]
    pub is_in_instance: bool,
    /// What changed in it. For one that was added, its values.
    pub values: Vec<ValueChange>,
}

/// One value that differs.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ValueChange {
    /// A variable, an element such as `urls[2]`, or a setting such as `sync method`.
    pub name: String,
    /// The old value as it is shown, or `None` if there was none.
    pub old: Option<String>,
    /// The same for the new value.
    pub new: Option<String>,
}

/// One version of a scene.
#[derive(Clone, Copy)]
pub struct Version<'a> {
    /// Sorted by path.
    pub behaviours: &'a [Behaviour],
    pub controls: &'a [Control],
    /// Whether the object with each id is active itself.
    pub ids: &'a HashMap<i64, bool>,
}

pub fn between(versions: [Version; 2]) -> Vec<BehaviourChange> {
    let mut changes = of_behaviours(versions);
    changes.extend(of_controls(versions));
    changes.sort_by(|a, b| a.object.cmp(&b.object));
    changes
}

fn of_object(object: &str, place: Place, values: Vec<ValueChange>) -> BehaviourChange {
    let (object, is_in_instance) = (object.to_owned(), place.heading.class == PREFAB_INSTANCE);
    BehaviourChange {
        status: "changed",
        object,
        program: None,
        shares_path: false,
        is_in_instance,
        values,
    }
}

fn of_behaviours(versions: [Version; 2]) -> Vec<BehaviourChange> {
    let [old, new] = versions.map(|it| it.behaviours);
    let mut pairs = Pairs::of(old, new);
    pairs.by(|it| (it.place.id, it.guid));
    // Ids change when a prefab is unpacked, or made again.
    pairs.by(|it| (&it.object, it.guid));
    pairs.by(|it| it.place.id);
    pairs.by(|it| it.script);
    let neighbours = new.windows(2).filter(|it| it[0].object == it[1].object);
    let shared: HashSet<_> =
        neighbours.filter(|it| it[0].guid != it[1].guid).map(|it| &it[0].object).collect();
    let change = |status, it: &Behaviour, values| {
        let (shares_path, program) = (shared.contains(&it.object), it.program.clone());
        BehaviourChange { status, shares_path, program, ..of_object(&it.object, it.place, values) }
    };
    let (mut changes, mut switched) = (Vec::new(), HashSet::default());
    for pair in pairs.all() {
        let mut comparer = Comparer::new(versions);
        match pair {
            [Some(old), Some(new)] => {
                // One line at the object that was switched stands for all the behaviours under it.
                let switches = switches([old, new], versions);
                if switches.is_empty() {
                    comparer.setting("active", [old, new].map(|it| Some(it.is_active)));
                }
                for (_, path, is_active) in switches.into_iter().filter(|it| switched.insert(it.0))
                {
                    let mut switch = Comparer::new(versions);
                    switch.setting("active", [Some(!is_active), Some(is_active)]);
                    changes.push(of_object(path, new.place, switch.changes));
                }
                comparer.settings(old, new);
                comparer.values(&old.values, &new.values);
                if !comparer.changes.is_empty() {
                    changes.push(change("changed", new, comparer.changes));
                }
            }
            [_, Some(new)] => {
                comparer.values(&[], &new.values);
                changes.push(change("added", new, comparer.changes));
            }
            [old, None] => changes.extend(old.map(|old| change("removed", old, Vec::new()))),
        }
    }
    changes
}

/// The GameObjects at or above a behaviour that were switched: id, path, and whether active now.
fn switches<'a>(pair: [&'a Behaviour; 2], versions: [Version; 2]) -> Vec<(i64, &'a str, bool)> {
    let mut switches = Vec::new();
    for (behaviour, other, is_active) in
        [(pair[0], versions[1], true), (pair[1], versions[0], false)]
    {
        let switched = behaviour.inactive.iter().filter(|(id, _)| other.ids.get(id) == Some(&true));
        switches.extend(switched.map(|(id, path)| (*id, &**path, is_active)));
    }
    switches
}

fn of_controls(versions: [Version; 2]) -> Vec<BehaviourChange> {
    let mut pairs = Pairs::of(versions[0].controls, versions[1].controls);
    pairs.by(|it| it.place.id);
    // A row of buttons often has one name.
    pairs.by(|it| (&it.object, it.calls().map(Datum::to_string).collect::<String>()));
    pairs.by(|it| &it.object);
    // It was made again, under another parent.
    pairs.by(|it| (it.object.rsplit('/').next(), it.methods()));
    let mut changes = Vec::new();
    for pair in pairs.all() {
        let [old, new] = pair.map(|it| it.map_or(&[][..], |it| &it.events));
        let (mut events, mut comparer) = (Pairs::of(old, new), Comparer::new(versions));
        events.by(|(name, _)| name);
        for event in events.all() {
            let name = event[0].or(event[1]).map_or("", |(name, _)| name);
            let [old, new] = event.map(|it| it.map_or(&[][..], |(_, calls)| calls));
            comparer.list(name, old, new);
        }
        if let (Some(control), false) = (pair[1].or(pair[0]), comparer.changes.is_empty()) {
            changes.push(of_object(&control.object, control.place, comparer.changes));
        }
    }
    changes
}

struct Comparer<'a> {
    new_ids: &'a HashMap<i64, bool>,
    changes: Vec<ValueChange>,
}

impl<'a> Comparer<'a> {
    fn new([_, new]: [Version<'a>; 2]) -> Self {
        Self { new_ids: new.ids, changes: Vec::new() }
    }

    fn setting(&mut self, name: &str, sides: [Option<impl ToString>; 2]) {
        let sides = sides.map(|it| Some(it?.to_string()));
        if sides[0] != sides[1] {
            self.add(name, sides);
        }
    }

    fn add(&mut self, name: &str, [old, new]: [Option<String>; 2]) {
        self.changes.push(ValueChange { name: name.to_owned(), old, new });
    }

    fn settings(&mut self, old: &Behaviour, new: &Behaviour) {
        if old.guid != new.guid {
            let is_namesake = old.program == new.program;
            let name = |it: &Behaviour| match it.guid.filter(|_| is_namesake) {
                Some(guid) => Some(format!("{guid:032x}")),
                None => it.program.clone(),
            };
            self.add("program", [old, new].map(name));
        }
        let pair = [old, new];
        self.setting("sync method", pair.map(|it| it.sync));
        self.setting("position sync", pair.map(|it| Some(it.syncs_position)));
        self.setting("enabled", pair.map(|it| Some(it.is_enabled)));
        self.setting("interaction text", pair.map(|it| it.interact_text.clone().map(Datum::Text)));
        self.setting("proximity", pair.map(|it| it.proximity.as_ref()));
    }

    fn values(&mut self, old: &[Setting], new: &[Setting]) {
        // A bad merge can leave a name there twice.
        let mut pairs = Pairs::of(old, new);
        pairs.by(|it| &it.name);
        // One side may lack the program, which is what tells `1` from `true`.
        let untyped = |it: &'_ Setting| it.untyped.as_ref().unwrap_or(&it.value).clone();
        for pair in pairs.all() {
            match pair {
                [Some(old), Some(new)] if self.are_same(&untyped(old), &untyped(new)) => {}
                [old, new] => {
                    let name = old.or(new).map_or("", |it| &it.name);
                    self.value(name, old.map(|it| &it.value), new.map(|it| &it.value));
                }
            }
        }
    }

    fn value(&mut self, name: &str, old: Option<&Datum>, new: Option<&Datum>) {
        match (old, new) {
            (Some(old), Some(new)) if self.are_same(old, new) => {}
            (Some(Datum::List(old)), Some(Datum::List(new))) => self.list(name, old, new),
            // Two objects can have one name.
            (Some(Datum::Object(old)), Some(Datum::Object(new))) if old.name == new.name => {
                self.add(name, [old, new].map(|it| Some(format!("{} &{}", it.name, it.id))));
            }
            (Some(Datum::Call(a)), Some(Datum::Call(b)))
                if old.map(Datum::to_string) == new.map(Datum::to_string) =>
            {
                self.value(&format!("{name} target"), Some(&a.target), Some(&b.target));
                self.list(&format!("{name} argument"), &a.arguments, &b.arguments);
            }
            _ => self.add(name, [old, new].map(|it| it.map(Datum::to_string))),
        }
    }

    /// An element that is put in or taken out shows alone, and not as a change of all after it.
    fn list(&mut self, name: &str, old: &[Datum], new: &[Datum]) {
        let ends = old.iter().rev().zip(new.iter().rev());
        let start = old.iter().zip(new).take_while(|(a, b)| self.are_same(a, b)).count();
        let end = ends.take_while(|(a, b)| self.are_same(a, b)).count();
        let end = end.min(old.len().min(new.len()) - start);
        let (old, new) = (&old[..old.len() - end], &new[..new.len() - end]);
        for index in start..old.len().max(new.len()) {
            self.value(&format!("{name}[{index}]"), old.get(index), new.get(index));
        }
    }

    fn are_all_same(&self, old: &[Datum], new: &[Datum]) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(a, b)| self.are_same(a, b))
    }

    /// A renamed object is still the same, and so is a namesake that took the place of one.
    fn are_same(&self, old: &Datum, new: &Datum) -> bool {
        match (old, new) {
            (Datum::Object(old), Datum::Object(new)) => {
                let is_gone = old.asset.is_none() && !self.new_ids.contains_key(&old.id);
                (old.asset, old.id, old.is_missing) == (new.asset, new.id, new.is_missing)
                    || (is_gone && old.name == new.name)
            }
            (Datum::List(old), Datum::List(new)) => self.are_all_same(old, new),
            (Datum::Call(old), Datum::Call(new)) => {
                (&old.method, old.is_off) == (&new.method, new.is_off)
                    && self.are_same(&old.target, &new.target)
                    && self.are_all_same(&old.arguments, &new.arguments)
            }
            (Datum::Record(old), Datum::Record(new)) => {
                old.len() == new.len()
                    && old.iter().zip(new).all(|(a, b)| a.0 == b.0 && self.are_same(&a.1, &b.1))
            }
            _ => old == new,
        }
    }
}
