//! What is kept of each object in one file.

use std::io::BufRead;
use std::rc::Rc;

use foldhash::HashSet;

use super::documents::{self, Document};
use super::error::{Allowance, SceneError};
use super::hierarchy::{Heading, Object};
use super::node::{Node, Reference};
use super::yaml;
use crate::base::limits::Limit;
use crate::container::Error;

/// The names of the fields that bear on Udon.
pub mod field {
    pub const SCRIPT: &str = "m_Script";
    pub const ENABLED: &str = "m_Enabled";
    pub const ACTIVE: &str = "m_IsActive";
    pub const SOURCE: &str = "programSource";
    pub const COMPILED: &str = "serializedProgramAsset";
    pub const SYNC: &str = "_syncMethod";
    /// What early SDKs have in the place of [`SYNC`].
    pub const RELIABLE: &str = "Reliable";
    /// What early SDKs have in the place of a VRC Object Sync.
    pub const POSITION_SYNC: &str = "SynchronizePosition";
    pub const INTERACT_TEXT: &str = "interactText";
    pub const PROXIMITY: &str = "proximity";
    pub const TABLE: &str = "serializedPublicVariablesBytesString";
    pub const TABLE_OBJECTS: &str = "publicVariablesUnityEngineObjects";
    /// On the script that holds an UdonSharp behaviour's values.
    pub const BACKING: &str = "_udonSharpBackingUdonBehaviour";
    /// On the same: the values that Unity can't store itself.
    pub const ODIN: &str = "serializationData";
    /// In each UnityEvent.
    pub const CALLS: &str = "m_PersistentCalls";

    pub(super) const OF_BEHAVIOUR: [&str; 9] = [
        SOURCE,
        COMPILED,
        SYNC,
        RELIABLE,
        POSITION_SYNC,
        INTERACT_TEXT,
        PROXIMITY,
        TABLE,
        TABLE_OBJECTS,
    ];

    /// The guid of the SDK's `UdonBehaviour` script.
    pub const BEHAVIOUR_SCRIPT: u128 = 0x4511_5577_ef41_a5b4_ca74_1ed3_0269_3907;

    /// Whether every script has this field. People start their own with `m_` too.
    pub fn is_unitys(key: &str) -> bool {
        let all = "ObjectHideFlags CorrespondingSourceObject PrefabInstance PrefabAsset GameObject \
                   Enabled EditorHideFlags Script Name EditorClassIdentifier";
        key.strip_prefix("m_").is_some_and(|key| all.split(' ').any(|known| known == key))
    }
}

const GAME_OBJECT: u32 = 1;
const TRANSFORMS: [u32; 2] = [4, 224];
const SCRIPT: u32 = 114;
const INSTANCE: u32 = 1001;
/// Materials, textures, meshes, clips, particle systems and baked light, which can be most of a file.
const BULKY: [u32; 8] = [21, 28, 43, 74, 89, 198, 258, 1120];

/// Which fields are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// Those of scripts that bear on Udon.
    Udon,
    /// Those of every object, and the prefabs that they refer to.
    All,
}

/// One file, whose references are still ids.
#[derive(Default)]
pub struct File {
    pub objects: Vec<Object>,
    /// For each object, its GameObject and, if it is a Transform, the one above it.
    pub links: Vec<[Option<i64>; 2]>,
    pub stand_ins: Vec<StandIn>,
    pub instances: Vec<Instance>,
    classes: HashSet<Rc<str>>,
}

/// The id by which a file names an object of one of its instances.
pub struct StandIn {
    pub id: i64,
    pub class: Rc<str>,
    pub instance: i64,
    pub source: i64,
    pub script: Node,
}

pub struct Instance {
    pub heading: Heading,
    pub prefab: u128,
    pub parent: Option<i64>,
    pub overrides: Vec<Override>,
    pub removed: Vec<i64>,
}

pub struct Override {
    /// An id in the prefab.
    pub target: i64,
    pub path: String,
    pub value: Node,
}

impl File {
    pub fn read(reader: &mut dyn BufRead, detail: Detail, room: &Allowance) -> Result<Self, Error> {
        let mut file = Self::default();
        let is_read_whole: fn(u32) -> bool = match detail {
            Detail::Udon => |class| {
                [GAME_OBJECT, SCRIPT, INSTANCE].contains(&class) || TRANSFORMS.contains(&class)
            },
            Detail::All => |class| !BULKY.contains(&class),
        };
        documents::each(reader, is_read_whole, &mut |document| {
            Limit::NAME_LENGTH.check(document.class.len())?;
            let size = match document.heading.class {
                _ if document.is_stripped => file.add_stand_in(&document)?,
                INSTANCE => file.add_instance(&document)?,
                _ => file.add_object(&document, detail)?,
            };
            Ok(room.spend(2 * size_of::<Object>() + size)?)
        })?;
        Ok(file)
    }

    fn class(&mut self, name: &str) -> Rc<str> {
        self.classes.get(name).cloned().unwrap_or_else(|| {
            let class = Rc::<str>::from(name);
            self.classes.insert(class.clone());
            class
        })
    }

    /// Like the next two, returns about how much memory it took.
    fn add_stand_in(&mut self, document: &Document) -> Result<usize, Error> {
        let keys = ["m_PrefabInstance", "m_CorrespondingSourceObject", field::SCRIPT];
        let fields = only(document, &keys)?;
        if let [Some(instance), Some(source)] = [keys[0], keys[1]].map(|key| id_of(fields.get(key)))
        {
            let (id, class) = (document.heading.id, self.class(document.class));
            let script = fields.get(field::SCRIPT).clone();
            self.stand_ins.push(StandIn { id, class, instance, source, script });
        }
        Ok(document.class.len())
    }

    fn add_instance(&mut self, document: &Document) -> Result<usize, Error> {
        let fields = only(document, &["m_Modification", "m_SourcePrefab"])?;
        // Before Unity 2018.3, a prefab's own file has such an object too.
        let Some(prefab) = fields.get("m_SourcePrefab").reference().guid() else { return Ok(0) };
        let changes = fields.get("m_Modification");
        let list = |key| changes.get(key).elements().into_iter();
        let mut overrides: Vec<_> = list("m_Modifications").filter_map(override_in).collect();
        overrides.sort_by_key(|it| match it.path.ends_with(".Array.size") {
            true => it.path.len(),
            false => usize::MAX,
        });
        let size = overrides.iter_mut().map(|it| it.path.len() + it.value.relink(&|it| it)).sum();
        let removed = list("m_RemovedComponents").chain(list("m_RemovedGameObjects"));
        self.instances.push(Instance {
            heading: document.heading,
            prefab,
            parent: id_of(changes.get("m_TransformParent")),
            overrides,
            removed: removed.filter_map(id_of).collect(),
        });
        Ok(size)
    }

    fn add_object(&mut self, document: &Document, detail: Detail) -> Result<usize, Error> {
        let (heading, class) = (document.heading, self.class(document.class));
        let (place, mut fields) = match heading.class {
            GAME_OBJECT => (only(document, &["m_Name", field::ACTIVE])?, Node::Unknown),
            SCRIPT => (only(document, &["m_GameObject"])?, script_fields(document)?),
            _ => (only(document, &["m_GameObject", "m_Father"])?, Node::Unknown),
        };
        if detail == Detail::All && !BULKY.contains(&heading.class) {
            let is_wanted = |key: &str, _: &str| {
                !field::is_unitys(key) || key == field::SCRIPT || key == field::ENABLED
            };
            // What can't be read of a component stays unknown, and stops only a test that asks for it.
            fields = yaml::fields(document.body, heading.line + 1, &is_wanted).unwrap_or(fields);
        }
        let name = place.get("m_Name").text().map(Rc::<str>::from);
        let size = fields.relink(&|it| it) + name.as_deref().map_or(0, str::len);
        let id = heading.id;
        let (parent, is_partial, is_removed) = Default::default();
        self.objects.push(Object {
            id,
            heading,
            class,
            name,
            parent,
            fields,
            is_partial,
            is_removed,
            is_active: place.get(field::ACTIVE).text() != Some("0"),
        });
        self.links.push(["m_GameObject", "m_Father"].map(|key| id_of(place.get(key))));
        Ok(size)
    }
}

fn only(document: &Document, keys: &[&str]) -> Result<Node, Error> {
    yaml::fields(document.body, document.heading.line + 1, &|key, _| keys.contains(&key))
}

fn script_fields(document: &Document) -> Result<Node, Error> {
    let line = document.heading.line;
    let script = only(document, &[field::SCRIPT, field::BACKING])?;
    let is_behaviour =
        script.get(field::SCRIPT).reference().guid() == Some(field::BEHAVIOUR_SCRIPT);
    let is_proxy = *script.get(field::BACKING) != Node::Unknown;
    let fields = yaml::fields(document.body, line + 1, &|key, text| {
        key == field::SCRIPT
            || (key == field::ENABLED && text.trim_ascii() == "0")
            || (is_behaviour && field::OF_BEHAVIOUR.contains(&key))
            || (is_proxy && !field::is_unitys(key))
            || text.contains("m_MethodName")
    })?;
    if is_behaviour && *fields.get(field::TABLE) == Node::Unknown && !document.body.ends_with('\n')
    {
        return Err(SceneError::at(line, "this UdonBehaviour is cut short: the file is truncated"));
    }
    Ok(fields)
}

fn override_in(row: &Node) -> Option<Override> {
    let path = row.get("propertyPath").text()?;
    let value = match row.get("objectReference").reference() {
        Reference::Null => row.get("value").clone(),
        reference => Node::Reference(reference),
    };
    let target = id_of(row.get("target"))?;
    Some(Override { target, path: path.to_owned(), value })
}

fn id_of(node: &Node) -> Option<i64> {
    match node.reference() {
        Reference::Id(id) | Reference::Asset { id, .. } => Some(id),
        _ => None,
    }
}
