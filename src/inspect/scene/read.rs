//! Finds the behaviours among a scene's objects, each with its program and its values.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::around::Around;
use super::links::{Links, stem};
use super::model::{Behaviour, Place};
use super::{proxy, table};
use crate::container::Error;
use crate::container::scene::{Allowance, Hierarchy, Node, Object, Reference, field};
use crate::inspect::audit::types_of;
use crate::program::Program;

/// The script of the SDK's VRC Object Sync.
const OBJECT_SYNC: Reference =
    Reference::Asset { guid: 0x6610_92b4_961b_e714_5bfb_e56e_1e62_337b, id: -1_783_056_023 };

#[derive(Clone, Default)]
struct Found {
    name: Option<String>,
    source: Option<String>,
    compiled: Option<String>,
    code: Option<Arc<Program>>,
    forced_sync: Option<&'static str>,
}

fn find(project: &Around, [source, compiled]: [Option<u128>; 2]) -> Found {
    let (path, code) = project.program(source, compiled).unzip();
    let source_path = source.and_then(|guid| project.path(guid));
    let name = (code.as_ref().and_then(Program::class_name))
        .or_else(|| source_path.as_ref().or(path.as_ref()).map(|path| stem(path).to_owned()))
        .or_else(|| source.or(compiled).map(|guid| format!("{guid:032x}")));
    let forced_sync = source.and_then(|guid| project.forced_sync(guid));
    Found { name, source: source_path, compiled: path, code: code.map(Arc::new), forced_sync }
}

fn has(object: &Object, key: &str) -> bool {
    *object.fields.get(key) != Node::Unknown
}

/// In a prefab that is missing, an object is only known by its overrides.
fn is_behaviour(object: &Object) -> bool {
    let keys = [field::TABLE, field::TABLE_OBJECTS, field::SOURCE, field::COMPILED, field::SYNC];
    match object.fields.get(field::SCRIPT).reference().guid() {
        Some(script) => script == field::BEHAVIOUR_SCRIPT,
        None => keys.iter().any(|key| has(object, key)),
    }
}

/// Whether this is a script of a missing prefab, whose overrides may be an UdonSharp behaviour's.
fn may_be_proxy(object: &Object) -> bool {
    let is_own = |key: &String| !key.starts_with("m_") && key != field::ODIN;
    object.is_partial && has(object, field::ODIN) && object.fields.fields().any(|it| is_own(it.0))
}

fn guids(object: &Object) -> [Option<u128>; 2] {
    [field::SOURCE, field::COMPILED].map(|key| object.fields.get(key).reference().guid())
}

pub fn behaviours<'a>(
    hierarchy: &'a Hierarchy,
    project: &'a Around,
    room: &'a Allowance,
) -> Result<(Links<'a>, Vec<Behaviour>), Error> {
    let objects = &hierarchy.objects;
    let present: Vec<_> = (0..objects.len())
        .filter(|&at| is_behaviour(&objects[at]) || may_be_proxy(&objects[at]))
        .filter(|&at| !hierarchy.is_removed(at))
        .collect();
    let backing = |at: usize| objects[at].fields.get(field::BACKING).reference().object();
    let proxies: HashMap<_, _> =
        (0..objects.len()).filter_map(|at| Some((backing(at)?, at))).collect();
    let mut links = Links { hierarchy, assets: project, room, behaviours: HashMap::default() };
    let mut programs = HashMap::default();
    for &at in &present {
        let key = guids(&objects[at]);
        let found = programs.entry(key).or_insert_with(|| find(project, key));
        for &script in [&at].into_iter().chain(proxies.get(&at)) {
            links.behaviours.insert(script, (at, found.name.clone()));
        }
    }
    let types: HashMap<_, _> = (programs.iter())
        .map(|(key, found)| (key, found.code.as_deref().map(types_of).unwrap_or_default()))
        .collect();
    let is_object_sync = |&at: &usize| {
        let fields = &objects[at].fields;
        fields.get(field::SCRIPT).reference() == OBJECT_SYNC
            && fields.get(field::ENABLED).text() != Some("0")
            && !hierarchy.is_removed(at)
    };
    let synced: HashSet<_> =
        (0..objects.len()).filter(is_object_sync).filter_map(|at| objects[at].parent).collect();
    let mut behaviours = Vec::new();
    for at in present {
        let (object, key) = (&objects[at], guids(&objects[at]));
        let mut values = table::settings(object, &links)?;
        if let Some(&proxy) = proxies.get(&at).or((!is_behaviour(object)).then_some(&at)) {
            let own = proxy::settings(&objects[proxy].fields, &types[&key], &links)?;
            let names: HashSet<_> = own.iter().map(|setting| &setting.name).collect();
            values.retain(|setting| !names.contains(&setting.name));
            values.splice(..0, own);
        }
        let mut behaviour = settings_of(at, programs[&key].clone(), &links)?;
        behaviour.syncs_position |= object.parent.is_some_and(|holder| synced.contains(&holder));
        let script = objects[*proxies.get(&at).unwrap_or(&at)].id;
        behaviours.push(Behaviour { values, script, ..behaviour });
    }
    for (at, object) in objects.iter().enumerate() {
        let is_removed = || [at].into_iter().chain(backing(at)).any(|at| hierarchy.is_removed(at));
        if has(object, field::BACKING) && !links.behaviours.contains_key(&at) && !is_removed() {
            behaviours.push(unbacked(at, &links)?);
        }
    }
    behaviours.sort_by(|a, b| a.object.cmp(&b.object));
    Ok((links, behaviours))
}

/// An UdonSharp script whose UdonBehaviour isn't in the file. Nothing runs until Unity adds one, which
/// then gets these values.
fn unbacked(at: usize, links: &Links) -> Result<Behaviour, Error> {
    let object = &links.hierarchy.objects[at];
    let guid = object.fields.get(field::SCRIPT).reference().guid();
    let name = links.script_name(object).or_else(|| guid.map(|guid| format!("{guid:032x}")));
    Ok(Behaviour {
        program: Some(format!("{} (no UdonBehaviour)", name.as_deref().unwrap_or("a script"))),
        sync: None,
        interact_text: None,
        proximity: None,
        values: proxy::settings(&object.fields, &HashMap::default(), links)?,
        guid,
        ..settings_of(at, Found::default(), links)?
    })
}

/// A behaviour without its values.
fn settings_of(at: usize, found: Found, links: &Links) -> Result<Behaviour, Error> {
    let (object, path) = (&links.hierarchy.objects[at], links.hierarchy.path(at));
    let inactive = links.hierarchy.inactive_above(at);
    let inactive = inactive.map(|at| (links.hierarchy.objects[at].id, links.hierarchy.path(at)));
    let inactive: Vec<_> = inactive.collect();
    links.room.spend(size_of::<Behaviour>() + path.len() * (1 + inactive.len()))?;
    let text = |key| object.fields.get(key).text();
    let is_embedded = object.fields.get(field::SOURCE).reference().object().is_some();
    let proximity = Some(object.fields.get(field::PROXIMITY)).filter(|it| it.text().is_some());
    Ok(Behaviour {
        object: path,
        program: found.name.or(is_embedded.then(|| "embedded in this file".to_owned())),
        source: found.source,
        compiled: found.compiled,
        sync: match (text(field::SYNC), text(field::RELIABLE)) {
            (Some("1"), _) => Some("none"),
            (Some("2"), _) => Some("continuous"),
            (Some("3"), _) | (_, Some("1")) => Some("manual"),
            _ => (!object.is_partial).then_some("continuous"),
        },
        is_enabled: text(field::ENABLED) != Some("0"),
        is_active: inactive.is_empty(),
        syncs_position: text(field::POSITION_SYNC) == Some("1"),
        interact_text: text(field::INTERACT_TEXT).map(str::to_owned),
        proximity: proximity.map(|it| proxy::value(it, None, links)).transpose()?,
        values: Vec::new(),
        place: Place { position: at, id: object.id, heading: object.heading },
        script: object.id,
        inactive,
        guid: guids(object).into_iter().flatten().next(),
        forced_sync: found.forced_sync,
        code: found.code,
    })
}
