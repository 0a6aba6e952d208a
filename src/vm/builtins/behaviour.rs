//! What a behaviour can do to itself: run its events, and read and write its variables by name.

use super::table::Receiver::Instance;
use super::table::{Overload, Table};
use crate::program::HeapIndex;
use crate::vm::call::Behaviour;
use crate::vm::dotnet::compare::equals;
use crate::vm::runtime::{BEHAVIOUR, Cause, Content, Fallible, Text, Value, meter};

const LOOKUP_WORK: usize = 30;

pub fn list(table: &mut Table) {
    table.overloads(Instance, "SendCustomEvent", "String", |call| {
        let name = name_in_this(call)?;
        let behaviour = &mut *call.call.behaviour;
        behaviour.nested_event = behaviour.events.get(&name).copied();
        Ok(())
    });
    table.overloads(Instance, "GetProgramVariable", "String", |call| match variable(call)? {
        Some(index) => call.call.behaviour.heap.get(index).cloned(),
        None => Ok(Value::Null),
    });
    table.overloads(Instance, "GetProgramVariableType", "String", |call| {
        variable(call)?.map(|index| call.call.behaviour.heap.type_at(index)).transpose()
    });
    table.overloads(Instance, "SetProgramVariable", "String Object", |call| {
        let (name, value) = (name_in_this(call)?, call.take()?);
        set_variable(call.call.behaviour, &name, value)
    });
}

/// Takes the instance, which must be the running behaviour, and the name that follows it.
fn name_in_this(call: &mut Overload) -> Fallible<String> {
    match call.take()? {
        Value::Object(object)
            if matches!(object.content(), Content::This)
                && object.ty().udon_name() == BEHAVIOUR =>
        {
            let name: Text = call.take()?;
            meter::spend(LOOKUP_WORK + 2 * name.len())?;
            Ok(name.to_string())
        }
        Value::Object(object)
            if matches!(object.ty().udon_name(), BEHAVIOUR | "UnityEngineObject") =>
        {
            Err(Cause::NeedsEngine("a behaviour other than `this`".into()))
        }
        other => Err(other.mismatch(BEHAVIOUR)),
    }
}

fn variable(call: &mut Overload) -> Fallible<Option<HeapIndex>> {
    let name = name_in_this(call)?;
    Ok(call.call.behaviour.variables.get(&name).copied())
}

fn set_variable(behaviour: &mut Behaviour, name: &str, value: Value) -> Fallible<()> {
    let Some(&index) = behaviour.variables.get(name) else { return Ok(()) };
    let old = behaviour.heap.get(index)?.clone();
    if !equals(&old, &value)? {
        if let Some(&keeper) = behaviour.variables.get(&format!("_old_{name}")) {
            behaviour.heap.set(keeper, old)?;
        }
        behaviour.nested_event =
            behaviour.entry_points.get(&format!("_onVarChange_{name}")).copied();
    }
    behaviour.heap.set(index, value)
}
