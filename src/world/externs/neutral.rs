//! What a lenient world gives where only the engine knows: the same for all players.

use super::call::Call;
use crate::catalog::Shape;
use crate::vm::inside::{Content, Fallible, IDENTITY, Loader, Outcome};
use crate::vm::{Array, Cause, Enum, ExternId, Object, Type, Value};
use crate::world::properties::Access;
use crate::world::setup::PLAYER;
use crate::world::state::World;

/// The number that each set of values is made of. What happens with all of them rests on none.
pub const GUESSES: [i16; 4] = [0, 1, 7, 100];

/// Whether a call failed only because nothing here tells its result.
pub fn is_open(cause: &Cause, call: &Call) -> bool {
    matches!(cause, Cause::UnknownExtern(_) | Cause::NeedsEngine(_))
        && (call.is_recorded || !cause.is_udons())
}

pub fn answer(world: &mut World, call: &Call, id: ExternId) -> Fallible<Value> {
    let asked = world.record.guesses.entry(call.caller.part).or_default();
    if !asked.contains(&id) {
        asked.push(id);
    }
    for (position, ty) in call.signature.parameters.iter().enumerate() {
        if let Some(ty) = ty.strip_suffix("Ref") {
            let value = guess(world, call, &Type::known(ty))?;
            call.give_out(world, position, value)?;
        }
    }
    let ty = match (call.signature.result, call.arguments.last()) {
        (None, _) => return Ok(Value::Null),
        (Some("T"), Some(Value::Type(ty))) => ty.clone(),
        (Some("TArray"), Some(Value::Type(ty))) => ty.array()?,
        (Some("UnityEngineComponent"), _) if let Some(Value::Type(ty)) = call.arguments.first() => {
            ty.clone()
        }
        (Some(ty), _) => Type::known(ty),
    };
    let Some(this) = call
        .this()
        .ok()
        .filter(|it| it.ty().facts().is_engine_class() && ty.facts().is_engine_class())
    else {
        return guess(world, call, &ty);
    };
    // An object stays the same object.
    let access = Access::of(&call.signature).filter(|it| !it.is_keyed);
    let key = access.map_or_else(|| format!("{}({ty})", call.signature.method), |it| it.name);
    let known = world.client(call.player).recorded(this, &key).filter(|it| it.is_valid());
    let value = known.map_or_else(|| guess(world, call, &ty), Ok)?;
    let client = world.client_mut(call.player);
    let holder = client.adopt(this);
    if !value.is_null() {
        client.part_mut(holder).properties.insert(key, value.clone());
    }
    Ok(value)
}

fn guess(world: &mut World, call: &Call, ty: &Type) -> Fallible<Value> {
    let (number, method) = (GUESSES[world.guess], call.signature.method);
    let size = f32::from(if method.ends_with("Scale") { number + 1 } else { number });
    Ok(match (ty.udon_name(), ty.shape()) {
        // The last two sets differ in each answer, and mix both.
        ("SystemBoolean", _) if world.guess > 1 => {
            (world.guess + method.len()).is_multiple_of(2).into()
        }
        ("SystemBoolean", _) => (number > 0).into(),
        ("SystemInt32", _) => i32::from(number).into(),
        ("SystemInt64", _) => i64::from(number).into(),
        ("SystemSingle", _) => size.into(),
        ("SystemDouble", _) => f64::from(number).into(),
        ("SystemString", _) if number == 0 => "".into(),
        ("SystemString", _) => number.to_string().as_str().into(),
        ("UnityEngineVector2", _) => Value::Vector2([size; 2]),
        ("UnityEngineVector3", _) => Value::Vector3([size; 3]),
        ("UnityEngineQuaternion", _) => IDENTITY.into_value()?,
        (_, Shape::Enum) => Enum::new(ty.clone(), number.min(1).into()).into(),
        (_, shape) if shape.is_value_type() => Loader::default_of(ty)?,
        _ if let Some(element) = ty.element() => {
            let elements = vec![guess(world, call, &element)?; number.unsigned_abs().into()];
            Array::collect(ty.clone(), elements.into_iter())?.into()
        }
        (name, _) => {
            world.doubt(call.caller, |_| {
                format!("needs the result of {}.{method}", call.signature.owner)
            });
            match ty.facts().is_engine_class() && name != PLAYER && method != "get_parent" {
                true => Object::allocate(ty.clone(), Content::Opaque)?.into(),
                false => Value::Null,
            }
        }
    })
}
