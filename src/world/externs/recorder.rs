//! Every extern that no table lists: a property gives what the world knows of it, and a method with no
//! result is accepted.

use super::call::{Call, give};
use crate::catalog::{Shape, Signature};
use crate::vm::inside::{Content, Fallible, Loader, equals, is_built_in, meter, to_text};
use crate::vm::{Object, Type, Value};
use crate::world::properties::Access;
use crate::world::state::World;

/// The work of a property, and of one with a key, of which a program could make any number.
const PROPERTY_WORK: usize = 400;
const KEYED_WORK: usize = 2000;

/// Whether the type's instances are recorders. Those that compute aren't: ignoring a call would
/// make their later results wrong.
pub fn records(signature: &Signature) -> bool {
    let owner = signature.owner;
    let computes = matches!(Type::known(owner).shape(), Shape::Struct(Some(_)) | Shape::Array(_));
    !computes
        && signature.has_real_owner()
        && !owner.starts_with("System")
        && !owner.starts_with("VRCSDK3Data")
}

/// Whether a call gives the program nothing but, at most, a new recorder.
pub fn accepts(signature: &Signature) -> bool {
    let is_class = || !Type::known(signature.owner).shape().is_value_type();
    (signature.result.is_none() || (signature.method == "ctor" && is_class()))
        && !signature.parameters.iter().any(|ty| ty.ends_with("Ref"))
}

/// A stub answers for a property only until something sets that.
pub fn answer(world: &mut World, call: &Call) -> Fallible<Value> {
    meter::spend(PROPERTY_WORK)?;
    let is_stubbed = call.stub.is_some();
    if !call.is_recorded || (is_stubbed && is_built_in(call.name)) {
        return world.stubbed(call);
    }
    if let (false, Some(this)) = (is_stubbed, &call.instance) {
        match (call.signature.method, &call.arguments[..]) {
            ("ToString", []) => return give(to_text(this, &[])),
            ("GetType", []) => return give(this.type_of()),
            ("Equals", [other]) if !Type::known(call.signature.owner).shape().is_value_type() => {
                return give(equals(this, other));
            }
            _ => {}
        }
    }
    let this = call.instance.as_ref().map(|_| call.this()).transpose()?;
    for access in Access::all_of(&call.signature) {
        let (name, ty) = (key(world, call, &access)?, Type::known(access.ty));
        let Some(position) = access.written else {
            let client = world.client(call.player);
            let recorded = match this {
                Some(this) => client.recorded(this, &name),
                None => client.static_properties.get(&name).cloned(),
            };
            let known = match this {
                Some(this) if !is_stubbed || recorded.is_some() => {
                    world.property(call.player, this, &name, &ty)
                }
                _ => recorded.filter(|value| value.check(&ty).is_ok()),
            };
            match known {
                Some(value) => return Ok(value),
                None => break,
            }
        };
        let value = Loader::or_default(call.value(position)?, &ty)?;
        if ty.shape().is_value_type() || matches!(ty.shape(), Shape::String) {
            value.check(&ty)?;
        }
        match this {
            _ if is_stubbed => {}
            Some(this) if call.signature.method.ends_with("WithoutNotify") => {
                world.write_property(call.player, this, &name, value);
            }
            Some(this) => world.change_property(call.player, this, &name, value),
            None => drop(world.client_mut(call.player).static_properties.insert(name, value)),
        }
    }
    match call.signature.result {
        _ if is_stubbed || !accepts(&call.signature) => world.stubbed(call),
        Some(_) => Ok(Object::allocate(Type::known(call.signature.owner), Content::Opaque)?.into()),
        None => Ok(Value::Null),
    }
}

/// The name under which the value is kept: `text`, or `bool(open)`.
fn key(world: &World, call: &Call, access: &Access) -> Fallible<String> {
    let owner = if call.instance.is_some() { "" } else { call.signature.owner };
    let key = match access.is_keyed.then(|| call.value(0)).transpose()? {
        None => return Ok(format!("{owner}{}", access.name)),
        Some(Value::String(text)) => text.to_string(),
        Some(Value::Int32(id)) if let Some(name) = world.hashed_names.get(id) => name.clone(),
        Some(other) => other.brief(),
    };
    meter::spend(KEYED_WORK + 16 * key.len())?;
    Ok(format!("{owner}{}({key})", access.name))
}
