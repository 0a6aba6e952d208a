//! Network events: who gets one, and which arguments it may carry.

use std::rc::Rc;

use super::wire::{Letters, bytes_of, copy_of};
use crate::catalog::network_type;
use crate::vm::inside::{Fallible, Loader};
use crate::vm::{Cause, Type, Value};
use crate::world::part::{Place, PlayerId};
use crate::world::state::{Message, World};

/// The most bytes of arguments that VRChat's documentation allows.
const MOST_IN_EVENT: usize = 16 << 10;

/// The members of `NetworkEventTarget`.
const ALL: i64 = 0;
const OWNER: i64 = 1;
const OTHERS: i64 = 2;
const SELF: i64 = 3;

impl World<'_> {
    /// `SendCustomNetworkEvent`, called by the player at `at`.
    pub(in crate::world) fn send_network_event(
        &mut self,
        at: Place,
        target: i64,
        name: &str,
        values: &[Value],
    ) -> Fallible<()> {
        let (program, sender) = (self.code(at).map(|code| code.program), at.player);
        let row = program.and_then(|program| program.network.iter().find(|row| row.name == name));
        if self.part(at).role.is_some_and(|role| !role.runs) {
            self.note(
                at,
                &format!("the network event `{name}` was not sent: `only` leaves it out"),
            );
            return Ok(());
        }
        let refusal = match row {
            _ if let Some(reason) = self.isolation(at) => Some(reason),
            None if name.starts_with('_') => {
                Some("its name starts with `_`, and it isn't network callable")
            }
            None if values.is_empty()
                && !name.is_empty()
                && self.code(at).is_some_and(|it| !it.has(name)) =>
            {
                Some("the behaviour has no such event")
            }
            _ => None,
        };
        if let Some(reason) = refusal {
            self.refuse(at, name, reason);
            return Ok(());
        }
        let parameters = row.map_or(&[][..], |row| &row.parameters);
        if parameters.len() != values.len() {
            let (wanted, found) = (parameters.len(), values.len());
            return Err(bad_call(format!(
                "the network event `{name}` takes {wanted} arguments, not {found}"
            )));
        }
        let mut arguments = Vec::new();
        for (parameter, value) in parameters.iter().zip(values) {
            let ty = network_type(parameter.type_number).map(|name| Type::known(&name));
            let (variable, found) = (parameter.name.clone(), value.type_of());
            let Some(ty) = ty.filter(|ty| found.as_ref().is_none_or(|found| found == ty)) else {
                let found = found.map_or("null".to_owned(), |ty| ty.to_string());
                return Err(bad_call(format!("`{variable}` of `{name}` can't take a {found}")));
            };
            arguments.push((variable, Loader::or_default(value, &ty)?));
        }
        let bytes: usize = values.iter().map(|value| bytes_of(value, Letters::Narrow)).sum();
        if bytes > MOST_IN_EVENT {
            return Err(bad_call(format!(
                "the arguments of `{name}` are over {MOST_IN_EVENT} bytes"
            )));
        }
        let owner = self.owner(at);
        let receives = |player: PlayerId| match target {
            ALL => true,
            OWNER => player == owner,
            OTHERS => player != sender,
            other => other == SELF && player == sender,
        };
        let copies = arguments.iter().map(|(name, value)| Ok((name.clone(), copy_of(value)?)));
        let (arguments, name) = (copies.collect::<Fallible<Rc<[_]>>>()?, Rc::<str>::from(name));
        let mut others = self.server.present.clone();
        others.retain(|&it| it != sender && receives(it));
        if !others.is_empty() {
            self.book_bytes(at.part, name.len() + bytes);
        }
        for player in others {
            let (name, arguments) = (name.clone(), arguments.clone());
            let to = (target != OWNER).then_some(player);
            self.post(Message::Event { from: sender, behaviour: at.part, to, name, arguments })?;
        }
        if receives(sender) { self.run_call(sender, at, &name, &arguments) } else { Ok(()) }
    }

    /// Unlike VRChat's own events, this runs before a behaviour's start too.
    pub(super) fn run_call(
        &mut self,
        caller: PlayerId,
        at: Place,
        name: &str,
        arguments: &[(String, Value)],
    ) -> Fallible<()> {
        let copies = arguments.iter().map(|(name, value)| Ok((name.as_str(), copy_of(value)?)));
        let copies = copies.collect::<Fallible<Vec<_>>>()?;
        let outer = self.client_mut(at.player).caller.replace(caller);
        self.run_with(at, name, copies);
        self.client_mut(at.player).caller = outer;
        Ok(())
    }
}

fn bad_call(message: String) -> Cause {
    Cause::exception("ArgumentException", message)
}
