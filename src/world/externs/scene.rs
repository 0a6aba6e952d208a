//! Finding, making and destroying the objects of the scene.

use super::call::{Call, Row, function, give, method};
use crate::catalog::derives_from;
use crate::inspect::known_classes;
use crate::vm::inside::{Fallible, GAME_OBJECT, TRANSFORM, UNITY_OBJECT, meter, name_to_find};
use crate::vm::{Array, Cause, Type, Value};
use crate::world::body::PICKUP;
use crate::world::client::{Client, Delayed};
use crate::world::clock::Delay;
use crate::world::part::{COMPONENT, Part, PartId};
use crate::world::plan::type_of_class;
use crate::world::state::World;

const POOL: &str = "VRCSDK3ComponentsVRCObjectPool";

/// The methods that need a stub where the world doesn't know all that there is.
pub const SEARCHES: &str = "Find GetComponent* GetChild Instantiate";

pub const ROWS: &[Row] = &[
    method("", "GetComponent GetComponentIn*", |world, call| {
        let found = components(world, call)?.0.first().copied();
        give(found.map(|id| Value::from(world.client(call.player).handle(id))))
    }),
    method("", "GetComponents*", |world, call| {
        let (found, ty) = components(world, call)?;
        let element = if call.signature.takes_type() { ty } else { Type::known(COMPONENT) };
        let found = found.into_iter().map(|id| world.client(call.player).handle(id).into());
        give(Array::new(element.array()?, found.collect())?)
    }),
    function(GAME_OBJECT, "Find", find_anywhere),
    method(TRANSFORM, "Find", |world, call| {
        let (client, path) = (world.client(call.player), name_to_find(&call.get(0)?)?);
        let start = client.part(call.part(world)?).holder;
        let (found, is_sure) = descend(client, vec![start], &path, false)?;
        let found = found.and_then(|id| client.transform(id)).map(Value::from);
        if found.is_some() || is_sure { give(found) } else { Err(call.unanswered()) }
    }),
    method(TRANSFORM, "GetChild", |world, call| {
        let (client, index) = (world.client(call.player), call.get::<i32>(0)?);
        let parent = Some(client.holder(call.part(world)?)).filter(|it| it.is_whole());
        let children = &parent.ok_or_else(|| call.unanswered())?.children;
        let outside = || Cause::IndexOutOfRange { index: index.into(), length: children.len() };
        give(client.transform(*children.get(index as usize).ok_or_else(outside)?).map(Value::from))
    }),
    function("VRCInstantiate", "Instantiate", |world, call| {
        let (client, original) = (world.client(call.player), call.value(0)?);
        if !original.is_valid() {
            return Err(Cause::exception("ArgumentException", "the object to instantiate is null"));
        }
        let id = client.id_in_hierarchy(original).filter(|&id| client.part(id).piece.is_some());
        let id = client.part(id.ok_or_else(|| call.unanswered())?).holder;
        give(Value::from(world.instantiate(call.player.at(id))?))
    }),
    function(UNITY_OBJECT, "Destroy DestroyImmediate", destroy),
    function("VRCSDKBaseNetworking", "Destroy", destroy),
    method(POOL, "TryToSpawn", |world, call| {
        let client = world.client(call.player);
        let free = members(world, call)?.into_iter().find(|&id| !client.part(id).is_on);
        switch_member(world, call, free, true)
    }),
    method(POOL, "Return", |world, call| {
        let member = world.client(call.player).id_in_hierarchy(call.value(0)?);
        let members = members(world, call)?;
        switch_member(world, call, member.filter(|id| members.contains(id)), false)
    }),
    method(POOL, "Shuffle", |world, call| {
        let (mut order, client) = (members(world, call)?, world.client_mut(call.player));
        client.random.shuffle(&mut order);
        let order = order.into_iter().map(|id| client.handle(id).into()).collect();
        let order = Array::new(Type::known(GAME_OBJECT).array()?, order)?;
        world.write_property(call.player, call.this()?, SPAWN_ORDER, order.into());
        give(())
    }),
    method(PICKUP, "Drop", |world, call| {
        let client = world.client(call.player);
        if let Some(id) = client.id_of(call.this()?) {
            world.let_go(call.player.at(client.part(id).holder));
        }
        give(())
    }),
    function("UnityEngineAnimator", "StringToHash", id_of_name),
    function("VRCSDKBaseVRCShader", "PropertyToID", id_of_name),
];

/// The components that a call of the `GetComponent` family finds, and the type that it asks for.
fn components(world: &mut World, call: &Call) -> Fallible<(Vec<PartId>, Type)> {
    let (client, method) = (world.client(call.player), call.signature.method);
    let wanted = call.arguments.iter().find_map(|argument| match argument {
        Value::Type(ty) => Some((ty.clone(), ty.full_name().to_owned())),
        Value::String(name) => Some((Type::known(""), name.to_string())),
        _ => None,
    });
    let (ty, name) =
        wanted.filter(|_| call.signature.result.is_some()).ok_or_else(|| call.unanswered())?;
    let class = name.rsplit('.').next().unwrap_or_default();
    let start = client.holder(call.part(world)?);
    let mut searched: Vec<_> = match method {
        _ if method.ends_with("InParent") => client.lineage(start.holder).collect(),
        _ if method.ends_with("InChildren") => client
            .below(start.holder)
            .into_iter()
            .map(|id| client.part(id))
            .filter(|it| it.is_game_object())
            .collect(),
        _ => vec![start],
    };
    meter::spend(50 * searched.len())?;
    if !call.arguments.iter().any(|it| matches!(it, Value::Boolean(true))) {
        searched.retain(|it| it.holder == start.holder || client.is_active_in_hierarchy(it.holder));
    }
    let all = searched.iter().flat_map(|it| &it.components).map(|&id| (id, client.part(id)));
    let is_unknown = |part: &Part| part.class.is_empty() && part.piece.is_some();
    let is_wanted = |part: &Part| {
        let is_called_so = part.piece.is_some_and(|piece| piece.class == class);
        !is_unknown(part) && (is_called_so || part.is_a(ty.udon_name()))
    };
    let found: Vec<_> = all.clone().filter(|(_, part)| is_wanted(part)).map(|(id, _)| id).collect();
    let is_whole = searched.iter().all(|it| it.is_whole());
    let may_be_unknown =
        || all.clone().any(|(_, part)| is_unknown(part)) && !is_recognised(&ty, class);
    if found.is_empty() && (!is_whole || may_be_unknown()) {
        return Err(call.unanswered());
    }
    if method.starts_with("GetComponents") && start.piece.is_some() && !is_whole {
        world.note(
            call.caller,
            &format!("`{method}` saw only a part of a missing prefab or a model"),
        );
        world.doubt(call.caller, |_| "searches a missing prefab or a model".to_owned());
    }
    Ok((found, ty))
}

/// Whether every component of this type is known for what it is: the engine's own, or a listed script.
fn is_recognised(ty: &Type, class: &str) -> bool {
    let is_one =
        |known| known == class || derives_from(type_of_class(known).udon_name(), ty.udon_name());
    ty.facts().name.ends_with("Module") || known_classes().any(is_one)
}

/// Follows a path down from some GameObjects. Also says whether all their children were known.
fn descend(
    client: &Client,
    mut level: Vec<PartId>,
    path: &str,
    must_be_active: bool,
) -> Fallible<(Option<PartId>, bool)> {
    let mut is_sure = true;
    for step in path.split('/').filter(|step| !step.is_empty()) {
        is_sure &= level.iter().all(|&id| client.part(id).is_whole());
        let name: Vec<_> = step.encode_utf16().collect();
        let parts = level.iter().map(|&id| client.part(id));
        level = match step {
            ".." => parts.filter_map(|part| part.parent).collect(),
            _ => parts.flat_map(|part| &part.children).copied().collect(),
        };
        meter::spend(4 * level.len())?;
        level.retain(|&id| step == ".." || client.part(id).name.as_deref() == Some(&name));
    }
    Ok((
        level.into_iter().find(|&id| !must_be_active || client.is_active_in_hierarchy(id)),
        is_sure,
    ))
}

/// `GameObject.Find`, whose path starts at any active object, or with a slash at the top.
fn find_anywhere(world: &mut World, call: &Call) -> Fallible<Value> {
    let (client, path) = (world.client(call.player), name_to_find(&call.get(0)?)?);
    let unanchored = path.trim_start_matches('/');
    let (first, rest) = unanchored.split_once('/').unwrap_or((unanchored, ""));
    let first: Vec<_> = first.encode_utf16().collect();
    meter::spend(4 * client.parts.len())?;
    let renamed = client.parts.iter().filter(|(_, part)| part.name.as_deref() == Some(&first));
    let all = client
        .plan
        .named
        .get(&first)
        .into_iter()
        .flatten()
        .chain(renamed.map(|(id, _)| id))
        .copied();
    let mut starts: Vec<_> =
        all.filter(|&id| client.part(id).name.as_deref() == Some(&first)).collect();
    let is_named = !starts.is_empty();
    starts.retain(|&id| client.part(id).is_game_object() && !client.handle(id).is_gone());
    starts.retain(|&id| path.len() == unanchored.len() || client.part(id).parent.is_none());
    starts.sort_unstable();
    match (descend(client, starts, rest, true)?.0, world.plan.setup.stage) {
        (Some(found), _) => return give(Value::from(client.handle(found))),
        (None, None) if !is_named => return Err(call.unanswered()),
        (None, Some(stage)) if !is_named && stage.pieces.iter().any(|it| it.is_partial) => {
            world.note(
                call.caller,
                &format!("`Find` gave null for `{path}`, which a missing prefab may hold"),
            );
            world.doubt(call.caller, |_| {
                format!("looks for `{path}`, which a missing prefab may hold")
            });
        }
        _ => {}
    }
    give(())
}

fn destroy(world: &mut World, call: &Call) -> Fallible<Value> {
    let Some(Value::Object(object)) = Some(call.value(0)?).filter(|it| it.is_valid()) else {
        return give(());
    };
    let at = call.player.at(world.client_mut(call.player).adopt(object));
    match (call.signature.method, call.arguments.get(1)) {
        _ if world.part(at).is_a(TRANSFORM) => world.note(at, "a Transform can't be destroyed"),
        ("DestroyImmediate", _) => world.destroy(at),
        (_, Some(&Value::Single(seconds))) if seconds > 0.0 => {
            world.schedule(call.player, Delay::Seconds(seconds), 0, Delayed::Destroy(at.part))?;
        }
        _ => world.turn.doomed.push_back(at),
    }
    give(())
}

/// Where a pool that was shuffled keeps its order.
const SPAWN_ORDER: &str = "spawnOrder";

fn members(world: &World, call: &Call) -> Fallible<Vec<PartId>> {
    let (client, ty) = (world.client(call.player), Type::known(GAME_OBJECT).array()?);
    let pool = client.id_of(call.this()?).ok_or_else(|| call.unanswered())?;
    match client.held(pool, SPAWN_ORDER, &ty).or_else(|| client.held(pool, "Pool", &ty)) {
        Some(Value::Array(members)) => {
            meter::spend(50 * members.len())?;
            Ok(members.values().iter().filter_map(|it| client.id_in_hierarchy(it)).collect())
        }
        _ => Err(call.unanswered()),
    }
}

/// Spawns or returns a member for everyone, which only the pool's owner can. Gives the member.
fn switch_member(
    world: &mut World,
    call: &Call,
    member: Option<PartId>,
    is_active: bool,
) -> Fallible<Value> {
    let pool = call.player.at(call.part(world)?);
    if world.owner(pool) != call.player {
        let method = call.signature.method;
        world.note(pool, &format!("`{method}` did nothing, since this player isn't the owner"));
        return give(());
    }
    let Some(member) = member.map(|id| call.player.at(id)) else { return give(()) };
    let object = world.client(call.player).handle(member.part);
    world.share(member, "activeSelf", is_active.into());
    world.write_property(call.player, &object, "activeSelf", is_active.into());
    for at in world.behaviours_on(member).into_iter().filter(|_| is_active) {
        world.run_event(at, "_onSpawn");
    }
    give(Value::from(object))
}

/// An id that stands for its name in a recorder's keys. An animator's is the CRC-32 in Unity too.
fn id_of_name(world: &mut World, call: &Call) -> Fallible<Value> {
    let (name, mut crc) = (name_to_find(&call.get(0)?)?, flate2::Crc::new());
    meter::spend(16 * name.len())?;
    crc.update(name.as_bytes());
    world.hashed_names.insert(crc.sum().cast_signed(), name);
    give(crc.sum().cast_signed())
}
