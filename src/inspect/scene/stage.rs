//! A scene as VRChat loads it, with all that its objects store: what a world starts from.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexSet;

use super::around::Around;
use super::components::class_of;
use super::datum::Datum;
use super::links::Links;
use super::model::Behaviour;
use super::{controls, proxy, read};
use crate::base::printable::counted;
use crate::catalog::refusals;
use crate::container::Error;
use crate::container::scene::{self, Allowance, Detail, Hierarchy, Node, Object, Reference, field};
use crate::program::Program;
use crate::project::{FileError, Project};

const GAME_OBJECT: &str = "GameObject";

/// The objects of a scene or a prefab, with their components' values and their programs.
///
/// It never changes, so worlds on any number of threads can share one.
#[derive(Debug, Default)]
pub struct Stage {
    pub(crate) pieces: Vec<Piece>,
    /// The GameObjects at the top of the scene, and those of the prefabs that it refers to.
    pub(crate) roots: Vec<usize>,
    pub(crate) prefabs: Vec<usize>,
    pub(crate) programs: Vec<Arc<Program>>,
    /// What each of those is called.
    pub(crate) titles: Vec<String>,
    warnings: Vec<String>,
}

/// A GameObject, a component, or an asset that is stored in the scene.
#[derive(Debug, Default)]
pub struct Piece {
    /// Such as `GameObject` or `Slider`. Empty if it isn't known.
    pub class: String,
    pub name: Option<String>,
    pub children: Vec<usize>,
    /// The Transform comes first.
    pub components: Vec<usize>,
    pub fields: Vec<(String, Datum)>,
    /// Each UnityEvent with its calls.
    pub events: Vec<(String, Vec<Datum>)>,
    /// Active, or enabled.
    pub is_on: bool,
    /// It is in a prefab that can't be read, so only its overrides are known.
    pub is_partial: bool,
    /// Nor is it known where in that prefab it stands.
    pub is_adrift: bool,
    pub behaviour: Option<Box<Behaviour>>,
    /// Its values are UdonSharp's, which leaves an empty field empty.
    pub has_proxy: bool,
}

impl Project {
    /// Reads a scene or a prefab whole, with its programs and the prefabs that it refers to.
    pub fn stage(&self, path: &Path) -> Result<Stage, FileError> {
        let around = Around::new(self, path, Detail::All);
        Stage::read(&mut self.open(path)?, &around).map_err(self.blame(path))
    }
}

impl Stage {
    /// What is missing from it.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn read(file: &mut dyn std::io::BufRead, project: &Around) -> Result<Self, Error> {
        let room = Allowance::default();
        let mut hierarchy = scene::read(file, &|guid| project.prefab(guid), Detail::All, &room)?;
        for object in &mut hierarchy.objects {
            // A build leaves these out.
            object.is_removed |= object.fields.get("m_TagString").text() == Some("EditorOnly");
        }
        let (links, mut behaviours) = read::behaviours(&hierarchy, project, &room)?;
        for behaviour in &mut behaviours {
            behaviour.sync = behaviour.built_sync();
        }
        let pieces = hierarchy.objects.iter().enumerate().map(|(at, it)| piece(at, it, &links));
        let mut stage = Self { pieces: pieces.collect::<Result<_, _>>()?, ..Self::default() };
        for control in controls::controls(&links)? {
            stage.pieces[control.place.position].events = control.events;
        }
        stage.warnings = project.warnings(&hierarchy.missing_prefabs);
        stage.cast(behaviours, hierarchy.first_asset);
        stage.arrange(&links);
        stage.drop_unreachable();
        Ok(stage)
    }

    fn cast(&mut self, behaviours: Vec<Behaviour>, first_asset: usize) {
        let (mut loads, mut absent, mut idle) = (HashMap::default(), IndexSet::new(), 0);
        for mut behaviour in behaviours {
            let name = behaviour.program.clone();
            behaviour.code.take_if(|code| {
                !*loads.entry(Arc::as_ptr(code)).or_insert_with(|| {
                    let refusal = refusals(code).next().map(|it| it.to_string());
                    let name = name.as_deref().unwrap_or_default();
                    match &refusal {
                        Some(it) => self.warnings.push(format!("VRChat can't load {name}: {it}")),
                        None => {
                            self.programs.push(code.clone());
                            self.titles.push(name.to_owned());
                        }
                    }
                    refusal.is_none()
                })
            });
            let at = behaviour.place.position;
            if let (None, Some(name), true) = (&behaviour.code, name, at < first_asset) {
                idle += 1;
                absent.insert(name);
            }
            let piece = &mut self.pieces[at];
            piece.class = "UdonBehaviour".to_owned();
            piece.has_proxy = behaviour.script != behaviour.place.id;
            piece.behaviour = Some(Box::new(behaviour));
        }
        if idle > 0 {
            let (count, names) = (counted(idle, "behaviour"), Vec::from_iter(absent).join(", "));
            self.warnings.push(format!("{count} can't run without a compiled program: {names}"));
        }
    }

    /// Gives each GameObject its components and its children, in Unity's order.
    fn arrange(&mut self, links: &Links) {
        let Hierarchy { objects, first_asset, .. } = links.hierarchy;
        let is_proxy = |at| links.behaviours.get(&at).is_some_and(|it| it.0 != at);
        let present =
            (0..objects.len()).filter(|&it| !links.hierarchy.is_removed(it) && !is_proxy(it));
        let (mut things, mut components): (Vec<_>, Vec<_>) =
            present.partition(|&at| self.pieces[at].class == GAME_OBJECT);
        let ranks = ranks(objects);
        // Of the Transforms in a missing prefab, the root's is the one that the instance places.
        components.sort_by_key(|&at| {
            let placed = ["m_RootOrder", "m_LocalEulerAnglesHint", "m_LocalRotation"];
            let unplaced = placed.iter().filter(|key| !has(&objects[at], key)).count();
            let rank = ranks.get(&at).copied().unwrap_or(usize::MAX);
            (!self.pieces[at].is_transform(), rank, unplaced)
        });
        let mut holders: HashMap<_, _> = things.iter().map(|&at| (at, at)).collect();
        let mut adrift = Vec::new();
        for at in components {
            let Some(mut holder) = objects[at].parent.filter(|it| holders.get(it) == Some(it))
            else {
                continue;
            };
            let is_roots =
                self.pieces[at].is_transform() && self.pieces[holder].components.is_empty();
            if objects[at].is_partial && !is_roots {
                let nameless = self.add_unknown(GAME_OBJECT);
                adrift.push((std::mem::replace(&mut holder, nameless), nameless));
            }
            holders.insert(at, holder);
            self.pieces[holder].components.push(at);
        }
        for at in things.iter().copied().chain(adrift.iter().map(|it| it.1)) {
            if !self.pieces[at].components.first().is_some_and(|&it| self.pieces[it].is_transform())
            {
                let transform = self.add_unknown("Transform");
                self.pieces[at].components.insert(0, transform);
            }
        }
        things.sort_by_cached_key(|&at| {
            let transform = self.pieces[at].components[0];
            let order = objects.get(transform).and_then(|it| it.fields.get("m_RootOrder").text());
            let rank = ranks.get(&transform).copied().unwrap_or(usize::MAX);
            (rank, order.and_then(|it| it.parse().ok()).unwrap_or(usize::MAX))
        });
        for at in things {
            match objects[at].parent.and_then(|it| holders.get(&it)) {
                Some(&parent) => self.pieces[parent].children.push(at),
                None if at < *first_asset => self.roots.push(at),
                None => self.prefabs.push(at),
            }
        }
        adrift.into_iter().for_each(|(root, at)| self.pieces[root].children.push(at));
    }

    /// What was removed, or stands in a ring of parents, is in no hierarchy.
    fn drop_unreachable(&mut self) {
        let (mut is_reached, mut waiting) = (vec![false; self.pieces.len()], self.roots.clone());
        waiting.extend(&self.prefabs);
        while let Some(at) = waiting.pop() {
            is_reached[at] = true;
            waiting.extend(&self.pieces[at].children);
        }
        for (piece, is_reached) in self.pieces.iter_mut().zip(is_reached) {
            if !is_reached {
                (piece.name, piece.children) = (None, Vec::new());
            }
        }
    }

    fn add_unknown(&mut self, class: &str) -> usize {
        let (class, [is_on, is_partial, is_adrift]) = (class.to_owned(), [true; 3]);
        self.pieces.push(Piece { class, is_on, is_partial, is_adrift, ..Piece::default() });
        self.pieces.len() - 1
    }
}

impl Piece {
    fn is_transform(&self) -> bool {
        self.class.ends_with("Transform")
    }
}

fn has(object: &Object, key: &str) -> bool {
    *object.fields.get(key) != Node::Unknown
}

/// The place of each component on its GameObject, and of each Transform among its siblings.
fn ranks(objects: &[Object]) -> HashMap<usize, usize> {
    let (mut ranks, mut instances) = (HashMap::default(), HashMap::default());
    for key in ["m_Component", "m_Children", "m_Roots"] {
        for (rank, node) in
            objects.iter().flat_map(|it| it.fields.get(key).elements().into_iter().enumerate())
        {
            match node.fields().next().map_or(node, |(_, component)| component).reference() {
                Reference::Object(at) if key != "m_Component" || rank > 0 => ranks.insert(at, rank),
                Reference::Id(instance) => instances.insert(instance, rank),
                _ => None,
            };
        }
    }
    // A scene lists an instance at its top by the instance's own id.
    for (at, object) in objects.iter().enumerate().filter(|(_, it)| has(it, "m_LocalRotation")) {
        if object.parent.is_some_and(|holder| objects[holder].parent.is_none()) {
            ranks.extend(instances.get(&object.heading.id).map(|&rank| (at, rank)));
        }
    }
    ranks
}

fn piece(at: usize, object: &Object, links: &Links) -> Result<Piece, Error> {
    let has_any = |keys: &str| keys.split(' ').any(|key| has(object, key));
    // In a missing prefab, only the names of its overrides tell what an object is.
    let class = match &*object.class {
        "MonoBehaviour" => class_of(object.fields.get(field::SCRIPT).reference()).unwrap_or(""),
        "" if has_any("m_Name m_IsActive m_Layer m_TagString m_StaticEditorFlags") => GAME_OBJECT,
        "" if has_any("m_AnchorMin m_AnchorMax m_AnchoredPosition m_SizeDelta") => "RectTransform",
        "" if has_any("m_LocalPosition m_LocalRotation m_LocalScale") => "Transform",
        class => class,
    };
    let unwanted = [field::SCRIPT, field::TABLE, field::TABLE_OBJECTS, "m_Component", "m_Children"];
    let is_proxy = links.behaviours.get(&at).is_some_and(|it| it.0 != at);
    let fields = object.fields.fields().filter(|it| !is_proxy && !unwanted.contains(&&**it.0));
    let fields = fields.map(|(key, node)| Ok((key.clone(), proxy::value(node, None, links)?)));
    let is_missing_root = object.is_partial && object.name.is_some();
    Ok(Piece {
        class: class.to_owned(),
        name: object.name.as_deref().or(object.fields.get("m_Name").text()).map(str::to_owned),
        fields: fields.collect::<Result<_, Error>>()?,
        is_on: object.is_active && object.fields.get(field::ENABLED).text() != Some("0"),
        is_partial: object.is_partial,
        is_adrift: object.is_partial && !is_missing_root,
        ..Piece::default()
    })
}
