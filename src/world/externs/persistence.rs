//! `PlayerData`, and player objects.

use super::call::{Call, Row, function, give, method};
use super::networking::{NETWORKING, player_in};
use crate::vm::inside::{Content, Fallible, GAME_OBJECT, Loader, name_to_find};
use crate::vm::{Array, Cause, Text, Type, Value};
use crate::world::network::{INFO, copy_of};
use crate::world::part::PlayerId;
use crate::world::setup::PLAYER;
use crate::world::state::World;

const DATA: &str = "VRCSDK3PersistencePlayerData";

pub const ROWS: &[Row] = &[
    function(DATA, "Set*", |world, call| {
        let ty = Type::known(call.signature.parameters.last().unwrap_or(&""));
        let value = Loader::or_default(call.value(1)?, &ty)?;
        value.check(&ty)?;
        give(world.save(call.player, key(call, 0)?, &value))
    }),
    function(DATA, "HasKey", |world, call| give(saved(world, call)?.is_some())),
    function(DATA, "IsType", |world, call| {
        give(saved(world, call)?.map(type_of) == Some(call.get(2)?))
    }),
    function(DATA, "GetKeys", |_, call| Err(call.unanswered())),
    function(DATA, "GetType", |world, call| give(saved(world, call)?.map(type_of))),
    function(DATA, "TryGetType", |world, call| {
        let ty = saved(world, call)?.map(type_of);
        call.give_out(world, 2, give(ty.clone())?).and(give(ty.is_some()))
    }),
    function(DATA, "Get*", |world, call| {
        give(saved_as(world, call, call.signature.result.unwrap_or_default())?.0)
    }),
    function(DATA, "TryGet*", |world, call| {
        let ty = call.signature.parameters.last().unwrap_or(&"").trim_end_matches("Ref");
        let (value, is_there) = saved_as(world, call, ty)?;
        call.give_out(world, 2, value).and(give(is_there))
    }),
    method(INFO, "get_Key get_State", |_, call| match call.this()?.content() {
        Content::Fields(fields) if let [key, state] = &fields[..] => {
            Ok(if call.signature.method == "get_Key" { key } else { state }.clone())
        }
        _ => Err(call.unanswered()),
    }),
    function(NETWORKING, "GetPlayerObjects", player_objects),
    method(PLAYER, "GetPlayerObjects", player_objects),
    function(NETWORKING, "FindComponentInPlayerObjects", in_player_objects),
    method(PLAYER, "FindComponentInPlayerObjects", in_player_objects),
];

fn key(call: &Call, position: usize) -> Fallible<String> {
    let key = name_to_find(&call.get::<Option<Text>>(position)?.unwrap_or_default())?;
    let blank = || Cause::exception("ArgumentException", "the key is empty");
    Some(key).filter(|key| !key.trim().is_empty()).ok_or_else(blank)
}

/// The player who is the instance, or else the first argument.
fn subject(call: &Call) -> Fallible<PlayerId> {
    let player = call.instance.as_ref().map_or_else(|| call.value(0), Ok)?;
    player_in(player)?.ok_or_else(|| player.mismatch(PLAYER))
}

/// Only a string can be saved as null.
fn type_of(value: Value) -> Type {
    value.type_of().unwrap_or_else(|| Type::known("SystemString"))
}

fn saved(world: &World, call: &Call) -> Fallible<Option<Value>> {
    let (data, key) = (world.client(call.player).player_data.get(&subject(call)?), key(call, 1)?);
    data.and_then(|data| data.get(&key)).map(copy_of).transpose()
}

/// What was saved, if it is of this type, or else the type's default.
fn saved_as(world: &World, call: &Call, ty: &str) -> Fallible<(Value, bool)> {
    match saved(world, call)?.filter(|value| type_of(value.clone()).udon_name() == ty) {
        Some(value) => Ok((value, true)),
        None => Ok((Loader::default_of(&Type::known(ty))?, false)),
    }
}

/// Only a scene says which there are.
fn player_objects(world: &mut World, call: &Call) -> Fallible<Value> {
    world.plan.setup.stage.ok_or_else(|| call.unanswered())?;
    let (client, roots) = (world.client(call.player), world.player_objects(subject(call)?));
    let roots = roots.into_iter().filter(|&id| client.knows(id)).map(|id| client.handle(id).into());
    give(Array::new(Type::known(GAME_OBJECT).array()?, roots.collect())?)
}

/// A player's copy of a component of a player object, which is given in the scene's or in anyone's.
fn in_player_objects(world: &mut World, call: &Call) -> Fallible<Value> {
    world.plan.setup.stage.ok_or_else(|| call.unanswered())?;
    let (client, parts) = (world.client(call.player), world.player_parts(subject(call)?));
    let given = call.arguments.last().and_then(|it| client.id_in_hierarchy(it));
    let is_its_copy =
        |original: usize| given.is_some_and(|it| client.part(it).linked(original) == it);
    let outside = || Cause::exception("ArgumentException", "the component is on no player object");
    let (_, copy) =
        parts.into_iter().find(|(original, _)| is_its_copy(original.0)).ok_or_else(outside)?;
    give(client.knows(copy).then(|| Value::from(client.handle(copy))))
}
