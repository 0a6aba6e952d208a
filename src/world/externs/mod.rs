//! The externs that a world answers: its own from tables, then the recorders' by rule.

mod behaviours;
mod call;
mod networking;
mod neutral;
mod persistence;
mod recorder;
mod scene;
mod time;
mod transform;

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use self::call::{Call, Handler, Row};
pub use self::neutral::GUESSES;
use super::part::{Place, PlayerId};
use super::properties::Access;
use super::setup::Setup;
use super::state::World;
use crate::catalog::{Signature, derives_from, fits_any};
use crate::vm::inside::{Fallible, Host, Request, is_built_in, meter};
use crate::vm::{Cause, Type, Value};

/// The work of one call, besides what it does.
const CALL_WORK: usize = 200;

const TABLES: [&[Row]; 6] = [
    behaviours::ROWS,
    networking::ROWS,
    persistence::ROWS,
    scene::ROWS,
    time::ROWS,
    transform::ROWS,
];

/// For each extern that has been called, by its id's index: what the tables have for it, and whether
/// its owner's instances are recorders.
pub type Known = Rc<RefCell<HashMap<usize, (Option<Handler>, bool)>>>;

/// Whether the world's own extern takes an instance, and what it does.
fn find(signature: &Signature) -> Option<(bool, Handler)> {
    if signature.is_method_of_object() {
        return None;
    }
    let mut rows = TABLES.into_iter().flatten();
    let row = rows.find(|row| {
        fits_any(row.methods, signature.method)
            && (row.owner.is_empty() || derives_from(signature.owner, row.owner))
    })?;
    Some((row.takes_instance, row.handler))
}

/// Whether a call of this extern always stops a world that has no stub for it.
///
/// A recorder's property needs none, if something sets it before it is read. Those that search the
/// scene, such as `GetComponent`, count as needing one, since they answer only what the world holds.
pub fn needs_stub(signature: &str) -> bool {
    let Some(parsed) = Signature::parse(signature) else { return true };
    let is_own = find(&parsed).is_some() && !fits_any(scene::SEARCHES, parsed.method);
    let is_property = parsed.method.starts_with("get_") && Access::of(&parsed).is_some();
    let is_recorded = is_property || recorder::accepts(&parsed);
    !(is_built_in(signature) || is_own || (is_recorded && recorder::records(&parsed)))
}

impl Host for Setup<'_> {
    fn replaces(&self, name: &str, signature: &Signature) -> bool {
        self.stubs.contains_key(name) || find(signature).is_some()
    }

    fn takes_instance(&self, signature: &Signature) -> Option<bool> {
        find(signature).map(|(takes_instance, _)| takes_instance)
    }
}

impl World<'_> {
    /// Returns the result, if the extern has one.
    pub(super) fn call_extern(&mut self, at: Place, request: &Request) -> Fallible<Option<Value>> {
        meter::spend(CALL_WORK)?;
        let name = request.id.signature();
        let unknown = || Cause::UnknownExtern(name.to_string());
        let signature = Signature::parse(&name).ok_or_else(unknown)?;
        let (handler, is_recorded) = self.handler(request, &name, &signature)?;
        let has_result = signature.result.is_some();
        let inputs =
            &request.arguments[..request.arguments.len().saturating_sub(has_result.into())];
        let values = self.inspect(at, |it| inputs.iter().map(|&slot| it.value_at(slot)).collect());
        let values: Fallible<Vec<_>> = values.ok_or_else(unknown)?;
        let has_instance = request.arguments.len() > signature.arguments_without_instance();
        let (mut arguments, slots) = (values?, &inputs[has_instance.into()..]);
        let instance = has_instance.then(|| arguments.remove(0));
        let owner = Type::known(signature.owner);
        if instance.as_ref().is_some_and(|it| it.is_null() && !owner.shape().is_value_type()) {
            return Err(Cause::Null(owner.to_string()));
        }
        let stub = self.stub_for(at, &name, instance.as_ref());
        let call = Call {
            player: at.player,
            caller: at,
            name: &name,
            signature,
            instance,
            arguments,
            slots,
            stub,
            is_recorded,
        };
        let result = match handler {
            Some(handler) if stub.is_none() => handler(self, &call),
            Some(_) => self.stubbed(&call),
            None => recorder::answer(self, &call),
        };
        let result = match result {
            Err(cause) if self.is_lenient() && neutral::is_open(&cause, &call) => {
                neutral::answer(self, &call, request.id)
            }
            result => result,
        };
        result.map(|result| has_result.then_some(result))
    }

    fn handler(
        &self,
        request: &Request,
        name: &str,
        signature: &Signature,
    ) -> Fallible<(Option<Handler>, bool)> {
        if let Some(&handler) = self.known_externs.borrow().get(&request.id.index()) {
            return Ok(handler);
        }
        if self.plan.setup.api.is_some_and(|api| api.find_extern(name).is_none()) {
            return Err(Cause::exception(
                "NotSupportedException",
                "the API list has no such extern",
            ));
        }
        let handler = (find(signature).map(|(_, handler)| handler), recorder::records(signature));
        Ok(*self.known_externs.borrow_mut().entry(request.id.index()).or_insert(handler))
    }

    /// The first of a signature's stubs that is for this instance, or without one for this caller.
    fn stub_for(&self, caller: Place, signature: &str, instance: Option<&Value>) -> Option<usize> {
        let client = self.client(caller.player);
        let is_for = |name: &str| match instance {
            Some(Value::Object(object)) => match object.data() {
                Some(&PlayerId(player)) => self.clients[player].name == name,
                None => client.id_of(object).and_then(|id| client.is_called(id, name)).is_some(),
            },
            _ => client.is_called(caller.part, name).is_some(),
        };
        self.plan
            .setup
            .stubs
            .get(signature)?
            .iter()
            .position(|it| it.subject.as_deref().is_none_or(is_for))
    }

    /// What the stub gives. Without one, the run stops here.
    fn stubbed(&mut self, call: &Call) -> Fallible<Value> {
        let (plan, stub) = (self.plan.clone(), call.stub.ok_or_else(|| call.unanswered())?);
        let (given, key) =
            (&plan.setup.stubs[call.name][stub].result, (call.name.to_owned(), stub));
        // The same stub of `GetComponent` gives whichever part of an object is asked for.
        if let (Some(Value::Type(ty)), true) = (call.arguments.last(), call.signature.takes_type())
        {
            let ty = if call.signature.result == Some("T") { ty.clone() } else { ty.array()? };
            if let Ok(result) = self.read(call.player, given, &ty) {
                return Ok(result);
            }
        }
        if let Some(result) = self.client(call.player).stub_results.get(&key) {
            return Ok(result.clone());
        }
        let result = self.read(call.player, given, &result_type(call.name));
        let result =
            result.map_err(|error| Cause::exception("the stub is wrong", error.to_string()))?;
        self.client_mut(call.player).stub_results.insert(key, result.clone());
        Ok(result)
    }
}

/// The type as which a stub's value is read.
pub fn result_type(signature: &str) -> Type {
    let result = Signature::parse(signature).and_then(|signature| Type::named(signature.result?));
    result.unwrap_or_else(|| Type::known("SystemObject"))
}
