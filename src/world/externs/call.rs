//! One call of an extern that the world answers, and the rows of its tables.

use crate::catalog::Signature;
use crate::vm::inside::{Argument, Fallible, Outcome, name_to_find};
use crate::vm::{Cause, HeapIndex, Object, Text, Value};
use crate::world::part::{PartId, Place, PlayerId};
use crate::world::state::World;

/// Gives the result, or null where there is none.
pub type Handler = fn(&mut World, &Call) -> Fallible<Value>;

/// All overloads of some methods, which spaces separate and a star may end, in a class and its heirs.
/// An empty owner stands for any.
pub struct Row {
    pub owner: &'static str,
    pub methods: &'static str,
    pub takes_instance: bool,
    pub handler: Handler,
}

pub const fn function(owner: &'static str, methods: &'static str, handler: Handler) -> Row {
    Row { owner, methods, takes_instance: false, handler }
}

pub const fn method(owner: &'static str, methods: &'static str, handler: Handler) -> Row {
    Row { owner, methods, takes_instance: true, handler }
}

pub fn give(result: impl Outcome) -> Fallible<Value> {
    result.into_value()
}

pub struct Call<'s> {
    /// On whose computer it runs.
    pub player: PlayerId,
    /// The behaviour that calls.
    pub caller: Place,
    pub name: &'s str,
    pub signature: Signature<'s>,
    pub instance: Option<Value>,
    /// The parameters, and a generic's type.
    pub arguments: Vec<Value>,
    /// Where those are.
    pub slots: &'s [HeapIndex],
    /// The position of the stub that is for this call, among those of its signature.
    pub stub: Option<usize>,
    /// Whether its owner's instances are recorders.
    pub is_recorded: bool,
}

impl Call<'_> {
    pub fn value(&self, position: usize) -> Fallible<&Value> {
        self.arguments.get(position).ok_or_else(|| self.unanswered())
    }

    pub fn get<T: Argument>(&self, position: usize) -> Fallible<T> {
        T::read(self.value(position)?)
    }

    /// The number of an enum argument.
    pub fn member(&self, position: usize) -> Fallible<i64> {
        let declared = self.signature.parameters.get(position).copied().unwrap_or_default();
        match self.value(position)? {
            Value::Enum(member) if member.ty().udon_name() == declared => Ok(member.number()),
            Value::Null => Ok(0),
            other => Err(other.mismatch(declared)),
        }
    }

    /// The name of an event, which may be null.
    pub fn event(&self, position: usize) -> Fallible<Option<String>> {
        self.get::<Option<Text>>(position)?.as_ref().map(name_to_find).transpose()
    }

    /// The instance, which must be an object that still exists.
    pub fn this(&self) -> Fallible<&Object> {
        match self.instance.as_ref().ok_or_else(|| self.unanswered())? {
            Value::Object(object) if object.is_gone() => Err(Cause::exception(
                "MissingReferenceException",
                "the object was destroyed, or the player has left",
            )),
            Value::Object(object) => Ok(object),
            other => Err(other.mismatch(self.signature.owner)),
        }
    }

    /// The instance, which must be a part of the world's hierarchy.
    pub fn part(&self, world: &World) -> Fallible<PartId> {
        let this = self.this()?.clone().into();
        world.client(self.player).id_in_hierarchy(&this).ok_or_else(|| self.unanswered())
    }

    /// Writes an `out` parameter.
    pub fn give_out(&self, world: &mut World, position: usize, value: Value) -> Fallible<()> {
        let slot = *self.slots.get(position).ok_or_else(|| self.unanswered())?;
        world.alter(self.caller, |machine| machine.set_value_at(slot, value)).unwrap_or(Ok(()))
    }

    pub fn unanswered(&self) -> Cause {
        Cause::UnknownExtern(self.name.to_owned())
    }
}
