//! `Networking`, and who a `VRCPlayerApi` is.

use super::call::{Call, Row, function, give, method};
use crate::vm::inside::{Fallible, GAME_OBJECT, Loader};
use crate::vm::{Array, Cause, Type, Value};
use crate::world::clock::FRAMES_A_SECOND;
use crate::world::part::{Place, PlayerId};
use crate::world::setup::PLAYER;
use crate::world::state::World;

pub const NETWORKING: &str = "VRCSDKBaseNetworking";
/// The first player opened the instance, which stays theirs.
const INSTANCE_OWNER: PlayerId = PlayerId(0);
/// The server's clock when the world starts. Its milliseconds wrap around, and so are often negative.
const FIRST_SECOND: f64 = 3600.0;
const FIRST_MILLISECOND: i32 = -1_000_000_000;

pub const ROWS: &[Row] = &[
    function(NETWORKING, "get_LocalPlayer", |world, call| {
        give(world.player_object(call.player, call.player))
    }),
    function(NETWORKING, "get_Master", |world, call| {
        give(world.player_object(call.player, world.master_id()))
    }),
    function(NETWORKING, "get_IsMaster", |world, call| give(world.master_id() == call.player)),
    function(NETWORKING, "get_IsInstanceOwner", |world, call| {
        give(owns_instance(world, call.player))
    }),
    function(NETWORKING, "get_InstanceOwner", |world, call| {
        listed(world, call, |player| owns_instance(world, player))
    }),
    function(NETWORKING, "get_IsClogged", |_, _| give(false)),
    function(NETWORKING, "get_IsNetworkSettled IsObjectReady", |_, _| give(true)),
    function(NETWORKING, "GetOwner", |world, call| {
        let object = owned(world, call)?;
        give(world.player_object(call.player, world.owner(object)))
    }),
    function(NETWORKING, "IsOwner", |world, call| {
        let player =
            if call.arguments.len() > 1 { player_in(call.value(0)?)? } else { Some(call.player) };
        let object = owned(world, call)?;
        give(Some(world.owner(object)) == player)
    }),
    function(NETWORKING, "SetOwner", |world, call| match player_in(call.value(0)?)? {
        Some(player) if world.server.present.contains(&player) => {
            let object = owned(world, call)?;
            give(world.set_owner(object, player))
        }
        _ => give(()),
    }),
    function(NETWORKING, "GetServerTimeInSeconds", |world, _| {
        give(FIRST_SECOND + world.frame as f64 / FRAMES_A_SECOND)
    }),
    function(NETWORKING, "GetServerTimeInMilliseconds", |world, _| {
        give(FIRST_MILLISECOND.wrapping_add((world.frame * 1000 / FRAMES_A_SECOND as u64) as i32))
    }),
    function(NETWORKING, "GetUniqueName", |world, call| {
        let object = owned(world, call)?;
        give(world.client(call.player).path_of(object.part))
    }),
    function(NETWORKING, "CalculateServerDeltaTime", |_, call| {
        give(call.get::<f64>(0)? - call.get::<f64>(1)?)
    }),
    function(NETWORKING, "SimulationTime", |world, call| {
        give(world.seconds_for(call.player, world.frame) as f32)
    }),
    method(PLAYER, "IsValid", |_, call| give(call.this().is_ok())),
    method(PLAYER, "get_displayName", |world, call| give(world.client(this(call)?).name.as_str())),
    method(PLAYER, "get_playerId", |_, call| give(number(this(call)?))),
    method(PLAYER, "get_isLocal", |_, call| give(this(call)? == call.player)),
    method(PLAYER, "get_isMaster", |world, call| give(this(call)? == world.master_id())),
    method(PLAYER, "get_isInstanceOwner", |world, call| give(owns_instance(world, this(call)?))),
    method(PLAYER, "get_isSuspended", |_, _| give(false)),
    method(PLAYER, "IsOwner", |world, call| {
        let object = owned(world, call)?;
        give(this(call)? == world.owner(object))
    }),
    method(PLAYER, "ClearPlayerTags", |world, call| {
        let client = world.client_mut(call.player);
        let player = client.adopt(call.this()?);
        client.part_mut(player).properties.retain(|name, _| !name.starts_with("playerTag("));
        give(())
    }),
    function(PLAYER, "GetPlayerId", |_, call| give(player_in(call.value(0)?)?.map_or(-1, number))),
    function(PLAYER, "GetPlayerCount", |world, _| give(world.listed_players().len() as i32)),
    function(PLAYER, "GetPlayerById", |world, call| {
        let wanted: i32 = call.get(0)?;
        listed(world, call, |player| number(player) == wanted)
    }),
    function(PLAYER, "GetPlayers", |world, call| {
        let players = world.listed_players();
        let array: Array = match call.arguments.is_empty() {
            true => Loader::zeroed(Type::known(PLAYER).array()?, players.len())?,
            false => call.get(0)?,
        };
        for (index, player) in (0..).zip(players) {
            array.set(index, world.player_object(call.player, player))?;
        }
        give(array)
    }),
];

fn number(player: PlayerId) -> i32 {
    player.0 as i32 + 1
}

/// By name, so that it holds again for one who comes back.
fn owns_instance(world: &World, player: PlayerId) -> bool {
    world.client(player).name == world.client(INSTANCE_OWNER).name
}

/// The first player in the instance who is wanted, or null.
fn listed(world: &World, call: &Call, is_wanted: impl Fn(PlayerId) -> bool) -> Fallible<Value> {
    let found = world.listed_players().into_iter().find(|&player| is_wanted(player));
    give(found.map(|player| world.player_object(call.player, player)))
}

pub fn player_in(value: &Value) -> Fallible<Option<PlayerId>> {
    match value {
        Value::Null => Ok(None),
        Value::Object(object) if object.ty().udon_name() == PLAYER => {
            let outsider = || Cause::NeedsEngine("a player who is not one of the world's".into());
            object.data().copied().map(Some).ok_or_else(outsider)
        }
        other => Err(other.mismatch(PLAYER)),
    }
}

fn this(call: &Call) -> Fallible<PlayerId> {
    call.instance.as_ref().map_or(Ok(None), player_in)?.ok_or_else(|| call.unanswered())
}

/// The GameObject that is the last argument.
fn owned(world: &mut World, call: &Call) -> Fallible<Place> {
    let object = call.arguments.last().ok_or_else(|| call.unanswered())?;
    object.check(&Type::known(GAME_OBJECT))?;
    let thing = match object {
        Value::Object(object) if world.is_lenient() => {
            Some(world.client_mut(call.player).adopt(object))
        }
        _ => world.client(call.player).id_in_hierarchy(object),
    };
    let outsider = || {
        Cause::NeedsEngine(
            "the owner of null, or of an object that is not one of the world's,".into(),
        )
    };
    Ok(call.player.at(thing.ok_or_else(outsider)?))
}
