//! The methods of `Transform`. What one can't work out becomes unknown, and then needs a stub.

use super::call::{Call, Row, give, method};
use crate::vm::inside::{
    AXES, Argument, Fallible, IDENTITY, Outcome, Quaternion, TRANSFORM, Vector,
};
use crate::vm::{Type, Value};
use crate::world::part::{Part, Place};
use crate::world::plan::RECT_TRANSFORM;
use crate::world::pose::{Meaning, Vector3, known, value_of};
use crate::world::state::World;

pub const ROWS: &[Row] = &[
    method(TRANSFORM, "Transform* InverseTransform*", |world, call| {
        let (client, name) = (world.client(call.player), call.signature.method);
        let meaning = match name.trim_start_matches("Inverse") {
            "TransformPoint" => Meaning::Point,
            "TransformVector" => Meaning::Vector,
            _ => Meaning::Direction,
        };
        let (this, vector) = (Some(call.part(world)?), vector(call)?.0);
        let result = match name.starts_with("Inverse") {
            true => client.to_local(this, vector, meaning),
            false => client.to_world(this, vector, meaning),
        };
        give(result.ok_or_else(|| call.unanswered())?)
    }),
    method(TRANSFORM, "Translate", |world, call| {
        let (by, next) = vector(call)?;
        let turn = match call.arguments.get(next) {
            Some(Value::Object(other)) => get(world, call, &other.clone().into(), "rotation"),
            Some(Value::Null) if call.signature.parameters[next] == TRANSFORM => Some(IDENTITY),
            _ if is_in_world(call) => Some(IDENTITY),
            _ => own(world, call, "rotation"),
        };
        let position = own::<Vector3>(world, call, "position").zip(turn);
        set(world, call, "position", position.map(|(position, turn)| position + turn.turn(by)))
    }),
    method(TRANSFORM, "Rotate", |world, call| {
        let (vector, next) = vector(call)?;
        let turn = match call.signature.parameters.get(next) {
            Some(&"SystemSingle") => Quaternion::around(call.get(next)?, vector),
            _ => Quaternion::euler(vector),
        };
        let local = own::<Quaternion>(world, call, "localRotation").filter(|_| !is_in_world(call));
        if let Some(local) = local {
            return set(world, call, "localRotation", Some(local.after(turn).normalized()));
        }
        let turned =
            |it: Quaternion| if is_in_world(call) { turn.after(it) } else { it.after(turn) };
        let rotation = own(world, call, "rotation").map(turned);
        set(world, call, "rotation", rotation.map(Quaternion::normalized))
    }),
    method(TRANSFORM, "RotateAround", |world, call| {
        let (centre, turn): (Vector3, _) =
            (call.get(0)?, Quaternion::around(call.get(2)?, call.get(1)?));
        let position =
            own(world, call, "position").map(|it: Vector3| centre + turn.turn(it - centre));
        let rotation = own(world, call, "rotation").map(|it| turn.after(it).normalized());
        set(world, call, "position", position).and(set(world, call, "rotation", rotation))
    }),
    method(TRANSFORM, "LookAt", |world, call| {
        let target: Option<Vector3> = match call.value(0)? {
            Value::Null if call.signature.parameters[0] == TRANSFORM => return give(()),
            target @ Value::Object(_) => get(world, call, target, "position"),
            _ => Some(call.get(0)?),
        };
        let up = if call.arguments.len() > 1 { call.get(1)? } else { AXES[1] };
        match target.zip(own(world, call, "position")).map(|(target, position)| target - position) {
            Some(Vector([0.0, 0.0, 0.0])) => give(()),
            way => {
                set(world, call, "rotation", way.and_then(|way| Quaternion::looking(way, up).ok()))
            }
        }
    }),
    method(TRANSFORM, "GetPositionAndRotation GetLocalPositionAndRotation", |world, call| {
        let is_local = call.signature.method.contains("Local");
        let [position, rotation] =
            if is_local { ["localPosition", "localRotation"] } else { ["position", "rotation"] };
        let pose =
            own::<Vector3>(world, call, position).zip(own::<Quaternion>(world, call, rotation));
        let (position, rotation) = pose.ok_or_else(|| call.unanswered())?;
        call.give_out(world, 0, give(position)?).and(call.give_out(world, 1, give(rotation)?))?;
        give(())
    }),
    method(
        RECT_TRANSFORM,
        "SetSizeWithCurrentAnchors SetInsetAndSizeFromParentEdge",
        |world, call| set(world, call, "offsetMin", None::<Vector<2>>),
    ),
    method("VRCSDK3ComponentsVRCObjectSync", "Respawn", |world, call| {
        let Some(at) = place(world, call)?.filter(|&at| world.owner(at) == at.player) else {
            return give(());
        };
        let holder = world.client(at.player).holder(at.part);
        let first = world.plan.parts.get(holder.holder.0).map(|it| it.pose).unwrap_or_default();
        let transform = at.player.at(holder.components[0]);
        world.write_spatial(transform, "localPosition", value_of(first.position));
        world.write_spatial(transform, "localRotation", value_of(first.rotation));
        give(())
    }),
    method(TRANSFORM, "SetParent", |world, call| {
        let stays_in_place = !matches!(call.arguments.get(1), Some(Value::Boolean(false)));
        match place(world, call)? {
            Some(at) => world.set_parent(at, call.value(0)?, stays_in_place),
            None => world.write_property(call.player, call.this()?, "parent", call.get(0)?),
        }
        give(())
    }),
    method(TRANSFORM, "SetAsFirstSibling SetAsLastSibling", |world, call| {
        let index = if call.signature.method.contains("First") { 0 } else { i32::MAX };
        place(world, call)?.into_iter().for_each(|at| world.set_sibling_index(at, index));
        give(())
    }),
    method(TRANSFORM, "DetachChildren", |world, call| {
        let client = world.client(call.player);
        let children =
            place(world, call)?.into_iter().flat_map(|at| &client.holder(at.part).children);
        for transform in
            children.flat_map(|&it| client.part(it).components.first().copied()).collect::<Vec<_>>()
        {
            world.set_parent(call.player.at(transform), &Value::Null, true);
        }
        give(())
    }),
    method(TRANSFORM, "IsChildOf", |world, call| {
        let client = world.client(call.player);
        let other =
            client.holder(client.id_in_hierarchy(call.value(0)?).ok_or_else(|| call.unanswered())?);
        let is_end = |it: &&Part| it.holder == other.holder || !it.is_placed();
        match client.lineage(call.part(world)?).find(is_end) {
            Some(unplaced) if unplaced.holder != other.holder => Err(call.unanswered()),
            found => give(found.is_some()),
        }
    }),
];

fn place(world: &World, call: &Call) -> Fallible<Option<Place>> {
    let this = call.this()?.clone().into();
    Ok(world.client(call.player).id_in_hierarchy(&this).map(|id| call.player.at(id)))
}

/// The vector that the arguments start with, whole or as three numbers, and the position after it.
fn vector(call: &Call) -> Fallible<(Vector3, usize)> {
    match call.signature.parameters.first() {
        Some(&"SystemSingle") => Ok((Vector([call.get(0)?, call.get(1)?, call.get(2)?]), 3)),
        _ => Ok((call.get(0)?, 1)),
    }
}

/// Whether the last argument is `Space.World`.
fn is_in_world(call: &Call) -> bool {
    let parameters = &call.signature.parameters;
    parameters.last() == Some(&"UnityEngineSpace")
        && call.member(parameters.len() - 1).is_ok_and(|it| it == 0)
}

fn get<T: Argument>(world: &mut World, call: &Call, transform: &Value, name: &str) -> Option<T> {
    let Value::Object(transform) = transform else { return None };
    known(&world.property(call.player, transform, name, &Type::known(T::NAME))?)
}

fn own<T: Argument>(world: &mut World, call: &Call, name: &str) -> Option<T> {
    get(world, call, call.instance.as_ref()?, name)
}

fn set(world: &mut World, call: &Call, name: &str, value: Option<impl Outcome>) -> Fallible<Value> {
    world.write_property(call.player, call.this()?, name, value_of(value));
    give(())
}
