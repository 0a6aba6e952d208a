//! Writes what a class does to another by name as the use of its members.
//!
//! `(int)door.GetProgramVariable("state")` becomes `door.state`.

use std::iter::zip;

use super::inference::{by_name, owner};
use super::interface::Interfaces;
use crate::decompile::tree::{
    BEHAVIOUR, Callee, Class, Effects, Expr, Form, Node, Passing, Remote, Ty, is, is_enum,
    is_integer, is_script, rewrite_heads,
};
use crate::program::PeerMethod;

/// A member, as it is used in one place.
struct Use {
    name: String,
    form: Form,
    parameters: Vec<Ty>,
    result: Option<Ty>,
    is_overloaded: bool,
}

pub fn rewrite(class: &mut Class, interfaces: Interfaces) {
    for id in class.method_ids() {
        let Some(mut body) = class[id].body.take() else { continue };
        rewrite_heads(&mut body, &mut |expr| {
            if let Some(callee) = member(class, interfaces, expr) {
                let is_named = expr.as_extern().is_some();
                let mut operands: Vec<_> = expr.operands_mut().iter_mut().map(Expr::take).collect();
                if is_named {
                    operands.remove(1);
                }
                expr.node = Node::Extern(callee.into(), operands);
            } else if is_idle_cast(class, expr) {
                *expr = expr.operands_mut()[0].take();
            }
        });
        class[id].body = Some(body);
    }
}

/// A cast or a conversion of what has that type by now.
fn is_idle_cast(class: &Class, expr: &Expr) -> bool {
    let is_member = |it: &Expr| it.as_extern().is_some_and(|(callee, _)| is_script(&callee.owner));
    match (&expr.node, expr.operands()) {
        (Node::Cast(ty, _), [inner]) => {
            let own = class.type_of(inner);
            (is_member(inner) || own.element().is_some()) && class.fits(&own, ty)
        }
        (Node::Extern(callee, _), [inner]) if callee.is_cast_name() => {
            is_member(inner) && class.type_of(inner).udon == class.type_of(expr).udon
        }
        _ => false,
    }
}

fn member(class: &Class, interfaces: Interfaces, expr: &Expr) -> Option<Callee> {
    // On `this`, UdonSharp would jump to the method, or use the slot, in place of the extern.
    let (target, name) = by_name(class, expr).filter(|(target, _)| !class.is_this(target))?;
    let of = |owner: Ty| {
        let owner = Some(owner).filter(|it| is_script(it))?;
        Some((usage(class, (interfaces, owner.full_name()), expr, &name)?, owner))
    };
    let ty = class.type_of(target);
    let is_compiled_call = matches!(expr.node, Node::Remote(..));
    let cast = || owner(class, [&name].into_iter().filter(|_| is_compiled_call));
    let (usage, owner) =
        of(ty.clone()).or_else(|| of(class.behind(&ty)?)).or_else(|| of(cast()?))?;
    Some(Callee {
        owner,
        member: usage.name,
        form: usage.form,
        has_instance: true,
        parameters: usage.parameters.into_iter().map(|ty| (ty, Passing::Value)).collect(),
        result: usage.result,
        takes_type: false,
        generic: None,
        is_overloaded: usage.is_overloaded,
        effects: Effects::ALL,
    })
}

fn usage(
    class: &Class,
    (interfaces, owner): (Interfaces, &str),
    expr: &Expr,
    name: &str,
) -> Option<Use> {
    let (callee, operands) = match &expr.node {
        Node::Remote(remote, operands) => {
            let method =
                interfaces.method(owner, name).filter(|it| is_called_by(class, it, remote))?;
            return call(class, method, &operands[1..]);
        }
        _ => expr.as_extern()?,
    };
    if callee.member == "SendCustomEvent" {
        return call(class, interfaces.method(owner, name).filter(|it| !it.is_accessor)?, &[]);
    }
    let field = interfaces.of(owner)?.fields.get(name)?;
    let (ty, name) = (class.types.get(&field.ty), field.name.clone());
    let (form, parameters, result) = match &operands[2..] {
        [] => (Form::Get, Vec::new(), Some(ty)),
        // UdonSharp refuses to assign another behaviour's field if that has a callback.
        [value] if !field.has_callback && takes(class, &ty, value) => (Form::Set, vec![ty], None),
        _ => return None,
    };
    Some(Use { name, form, parameters, result, is_overloaded: false })
}

fn is_called_by(class: &Class, method: &PeerMethod, remote: &Remote) -> bool {
    let result = method.result.as_ref().map(|it| class.types.get(it));
    let is_read_as = |ty: &Ty| match &remote.result_type {
        Some((udon, true)) => is(ty, udon) || is_enum(ty),
        _ => true,
    };
    method.parameters.iter().map(|it| &it.symbol).eq(&remote.parameters)
        && (remote.result.is_none() || result.as_ref().is_some_and(is_read_as))
}

fn call(class: &Class, method: &PeerMethod, arguments: &[Expr]) -> Option<Use> {
    let parameters: Vec<_> = method.parameters.iter().map(|it| class.types.get(&it.ty)).collect();
    let fits = parameters.len() == arguments.len()
        && method.parameters.iter().all(|it| it.is_by_value)
        && zip(&parameters, arguments).all(|(ty, value)| takes(class, ty, value));
    let form = match (method.is_accessor, arguments) {
        (false, _) => Form::Method,
        (true, []) => Form::Get,
        (true, _) => Form::Set,
    };
    fits.then(|| Use {
        name: method.name.clone(),
        form,
        parameters,
        result: method.result.as_ref().map(|it| class.types.get(it)),
        is_overloaded: method.is_overloaded,
    })
}

/// Whether a value becomes one of this type without being converted.
fn takes(class: &Class, ty: &Ty, value: &Expr) -> bool {
    let own = class.type_of(value);
    let is_behaviour = |ty: &Ty| is(ty, BEHAVIOUR) || class.is_script_behaviour(ty);
    let are_behaviours = |first: &Ty, second: &Ty| is_behaviour(first) && is_behaviour(second);
    let is_number = |ty: &Ty| is_script(ty) && is_enum(ty) || is_integer(ty);
    match class.is_null(value) {
        true => !ty.shape.is_value_type(),
        false => {
            class.fits(&own, ty)
                || class.fits(ty, &own) && !ty.shape.is_value_type()
                || is(ty, "SystemEnum") && is_integer(&own)
                || are_behaviours(&own, ty)
                || own.element().zip(ty.element()).is_some_and(|(own, ty)| are_behaviours(own, ty))
                || is_number(&own) && is_number(ty) && (is_enum(&own) || is_enum(ty))
        }
    }
}
