//! Gives each export to the method that does its work.
//!
//! An exported method is a short entry that calls a body, and the two become one. A change callback
//! is an entry that calls a property's setter.

use crate::analysis::Code;
use crate::catalog::{CHANGE_PREFIX, OLD_VALUE_PREFIX};
use crate::compilers::Purpose;
use crate::decompile::tree::{Calls, Class, Expr, Method, MethodId, Node, Uses, Var, callee_of};
use crate::program::Instruction;

/// How many instructions may work out the arguments of one call.
const LONGEST_CALL: usize = 1024;

/// A base class's empty virtual methods have lost their names, so a call of one says nothing.
pub fn drop_empty(class: &mut Class, code: &Code) {
    let is_empty = |method: &Method| {
        let mut statements = method.statements();
        let only_returns = statements.all(|it| matches!(it.node, Node::Return(None)));
        only_returns
            && method.blocks.len() == 1
            && method.parameters.is_empty()
            && method.event.or(method.label).is_none()
            && method.callback.is_none()
    };
    let empty: Vec<_> = class.methods.iter().map(is_empty).collect();
    let mut arguments = Vec::new();
    for block in class.methods.iter().flat_map(|method| &method.blocks) {
        let mut start = 0;
        for (index, call) in block.statements.iter().enumerate() {
            let Some(callee) = callee_of(call) else { continue };
            if empty[callee.0] {
                arguments.extend(set_for(call, &block.statements[start..index], code));
            }
            start = index;
        }
    }
    // Left as they are, they would pass for the caller's own `out` parameters.
    let uses = if arguments.is_empty() { Uses::default() } else { Uses::of(class) };
    for var in arguments {
        if uses.reads(var) == 0 && matches!(class[var].purpose, Purpose::Parameter(_)) {
            class[var].purpose = Purpose::Temporary;
        }
    }
    for (method, &is_empty) in class.methods.iter_mut().zip(&empty) {
        method.blocks.retain(|_| !is_empty);
        for block in &mut method.blocks {
            block.statements.retain(|statement| callee_of(statement).is_none_or(|it| !empty[it.0]));
        }
    }
}

/// The variables that are set between the push of a call's return address and its jump.
fn set_for(call: &Expr, before: &[Expr], code: &Code) -> Vec<Var> {
    let Some(jump) = call.at.and_then(|at| code.position(at)) else { return Vec::new() };
    let is_link = |it: &&Instruction| {
        it.slot().and_then(|slot| code.word_in(slot)) == Some(code.address(jump + 1))
    };
    let link = code.instructions[..jump].iter().rev().take(LONGEST_CALL).find(is_link);
    let later = before.iter().filter(|it| link.is_some_and(|link| it.at > Some(link.address)));
    later.filter_map(|it| Some(it.as_assignment()?.0)).collect()
}

pub fn join(class: &mut Class) {
    let uses = Uses::of(class);
    let calls = Calls::in_class(class);
    for entry in class.method_ids().filter(|&id| calls.of[id.0].is_empty()) {
        if let Some((field, value, old)) = callback(class, &uses, &class[entry]) {
            class[entry].blocks[0].statements.drain(..2);
            (class[entry].event, class[entry].label) = (None, None);
            class[entry].callback = Some((field, value));
            class[old].purpose = Purpose::Temporary;
        }
        let Method { event, callback, start, .. } = class[entry];
        let is_free = |body: &Method| {
            body.parameters.is_empty()
                && body.result.is_none()
                && (event.is_none() || body.event.is_none())
                && (callback.is_none() || body.callback.is_none() && body.built_in().is_none())
        };
        if let Some(body) = only_callee(&class[entry]).filter(|&body| is_free(&class[body])) {
            class[entry] = Method::default();
            let body = &mut class[body];
            body.start = if event.is_some() { start.or(body.start) } else { body.start };
            (body.event, body.callback) = (event.or(body.event), callback.or(body.callback));
        }
    }
}

/// The method that an entry hands over to for good, as opposed to one that it merely calls.
fn only_callee(entry: &Method) -> Option<MethodId> {
    let [block] = &entry.blocks[..] else { return None };
    let [call, end] = &block.statements[..] else { return None };
    // No instruction stands for the return after a handover.
    callee_of(call).filter(|_| {
        matches!(end.node, Node::Return(_)) && end.at.is_none() && call.operands().is_empty()
    })
}

/// `value = field; field = _old_field;` leaves it to a setter to make the change.
fn callback(class: &Class, uses: &Uses, entry: &Method) -> Option<(Var, Var, Var)> {
    let name = entry.event?.strip_prefix(CHANGE_PREFIX)?;
    let [first, second, ..] = &entry.blocks.first()?.statements[..] else { return None };
    let ((value, field), (restored, old)) = (Expr::as_copy(first)?, Expr::as_copy(second)?);
    let is_named = class[field].symbol == Some(name)
        && class[old].symbol?.strip_prefix(OLD_VALUE_PREFIX) == Some(name);
    let is_private = uses.total(old) == 1 && !class[old].is_known_by_name;
    let is_parameter = matches!(class[value].purpose, Purpose::Parameter(_));
    (is_named && is_private && is_parameter && restored == field).then_some((field, value, old))
}
