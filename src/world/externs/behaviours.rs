//! What one behaviour does to another, or to itself.

use super::call::{Call, Row, function, give, method};
use super::recorder;
use crate::vm::inside::{BEHAVIOUR, EVENT_RECEIVER, Fallible, name_to_find};
use crate::vm::{Type, Value};
use crate::world::client::Delayed;
use crate::world::clock::Delay;
use crate::world::part::Place;
use crate::world::state::World;

const CALLING: &str = "VRCSDK3UdonNetworkCallingNetworkCalling";

pub const ROWS: &[Row] = &[
    method(EVENT_RECEIVER, "SendCustomEvent", |world, call| {
        on_instance(world, call, |world, call, at| {
            call.event(0)?.inspect(|name| world.send_custom_event(at, name));
            give(())
        })
    }),
    method(EVENT_RECEIVER, "GetProgramVariable GetProgramVariableType", |world, call| {
        on_instance(world, call, |world, call, at| {
            let name = name_to_find(&call.get(0)?)?;
            let value = world.inspect(at, |machine| match call.signature.method {
                "GetProgramVariable" => machine.behaviour().get_variable(&name),
                _ => give(machine.behaviour().variable_type(&name)),
            });
            value.ok_or_else(|| call.unanswered())?
        })
    }),
    method(EVENT_RECEIVER, "SetProgramVariable", |world, call| {
        on_instance(world, call, |world, call, at| {
            give(world.set_variable(at, &name_to_find(&call.get(0)?)?, call.get(1)?))
        })
    }),
    method(EVENT_RECEIVER, "SendCustomEventDelayedSeconds", |world, call| {
        on_instance(world, call, |world, call, at| {
            delay(world, call, at, Delay::Seconds(call.get(1)?))
        })
    }),
    method(EVENT_RECEIVER, "SendCustomEventDelayedFrames", |world, call| {
        on_instance(world, call, |world, call, at| {
            delay(world, call, at, Delay::Frames(call.get(1)?))
        })
    }),
    method(EVENT_RECEIVER, "RequestSerialization", |world, call| {
        on_instance(world, call, |world, _, at| {
            world.request_serialization(at);
            give(())
        })
    }),
    method(EVENT_RECEIVER, "SendCustomNetworkEvent", |world, call| {
        on_instance(world, call, |world, call, at| send_over_network(world, call, at, 0))
    }),
    function(CALLING, "SendCustomNetworkEvent", |world, call| {
        match place_of(world, call, call.value(0)?)? {
            Some(at) => send_over_network(world, call, at, 1),
            None => give(()),
        }
    }),
    function(CALLING, "get_CallingPlayer", |world, call| {
        give(
            world.client(call.player).caller.map(|caller| world.player_object(call.player, caller)),
        )
    }),
    function(CALLING, "get_InNetworkCall", |world, call| {
        give(world.client(call.player).caller.is_some())
    }),
    // No rate is limited, so nothing ever has to queue.
    function(CALLING, "GetQueuedEvents GetAllQueuedEvents", |_, _| give(0)),
];

/// `None` for a behaviour whose program the world doesn't have.
fn place_of(world: &mut World, call: &Call, value: &Value) -> Fallible<Option<Place>> {
    value.check(&Type::known(BEHAVIOUR))?;
    let Value::Object(object) = value else { return Err(value.mismatch(BEHAVIOUR)) };
    let Some(at) = world.client(call.player).id_of(object).map(|id| call.player.at(id)) else {
        return Ok(None);
    };
    // A prefab's behaviours are loaded only once they are used.
    if world.status(at).is_none() {
        world.add_script(at)?;
    }
    if world.status(at).is_none() && world.part(at).piece.is_some() {
        world.note(
            at,
            &format!("`{}` did nothing, since its program is missing", call.signature.method),
        );
    }
    Ok(world.status(at).map(|_| at))
}

/// A behaviour without a program is a recorder like any other object.
fn on_instance(
    world: &mut World,
    call: &Call,
    act: fn(&mut World, &Call, Place) -> Fallible<Value>,
) -> Fallible<Value> {
    match place_of(world, call, call.instance.as_ref().ok_or_else(|| call.unanswered())?)? {
        Some(at) => {
            match call.signature.result {
                Some(_) => world.pass_doubt(at, call.caller),
                None => world.pass_doubt(call.caller, at),
            }
            act(world, call, at)
        }
        // What was destroyed ignores its events, as the SDK's has no program by then.
        None if call.this().is_err() && call.signature.result.is_none() => give(()),
        None => {
            world.doubt(call.caller, |_| "uses a behaviour whose program is missing".to_owned());
            recorder::answer(world, call)
        }
    }
}

fn delay(world: &mut World, call: &Call, at: Place, delay: Delay) -> Fallible<Value> {
    let Some(name) = call.get(0)? else { return give(()) };
    give(world.schedule(at.player, delay, call.member(2)? as usize, Delayed::Event(at.part, name)))
}

/// The target is the argument at `first`, and the event's name and arguments follow it.
fn send_over_network(world: &mut World, call: &Call, at: Place, first: usize) -> Fallible<Value> {
    let Some(name) = call.event(first + 1)? else { return give(()) };
    give(world.send_network_event(at, call.member(first)?, &name, &call.arguments[first + 2..]))
}
