//! Folds a call of another behaviour's method into one expression.
//!
//! `o.SetProgramVariable("__0_x__param", x); o.SendCustomEvent("__0_F");
//! t = o.GetProgramVariable("__0___0_F__ret")` becomes `t = o.F(x)`.

use super::draft::Fold;
use crate::compilers::Purpose;
use crate::decompile::tree::{BEHAVIOUR, Class, Expr, Footprint, Node, Remote};

/// The behaviour, the name and the other operands of a call such as `o.SendCustomEvent("F")`.
fn by_name<'a>(
    class: &Class,
    expr: &'a Expr,
    member: &str,
) -> Option<(&'a Expr, String, &'a [Expr])> {
    let (_, [target, name, rest @ ..]) =
        expr.as_extern().filter(|(it, _)| it.is(BEHAVIOUR, member) && it.has_instance)?
    else {
        return None;
    };
    (!class.is_this(target)).then_some((target, class.string(name)?, rest))
}

pub fn call(class: &Class, block: &[Expr]) -> Option<Fold> {
    let (last, before) = block.split_last()?;
    let (target, event, []) = by_name(class, last, "SendCustomEvent")? else { return None };
    let (mut parameters, mut operands) = (Vec::new(), Vec::new());
    for earlier in before.iter().rev() {
        let Some((same, name, [value])) = by_name(class, earlier, "SetProgramVariable") else {
            break;
        };
        if !same.is_same(target) || !matches!(class.naming.purpose(&name), Purpose::Parameter(_)) {
            break;
        }
        parameters.push(name);
        operands.push(value.clone());
        // The arguments are worked out before any is set, which only the first may notice.
        if !Footprint::of(class, value).is_inert() {
            break;
        }
    }
    let start = before.len() - Some(parameters.len()).filter(|&count| count > 0)?;
    operands.push(target.clone());
    operands.reverse();
    parameters.reverse();
    let remote = Remote { event, parameters, result: None, result_type: None };
    Fold::from(start, Node::Remote(remote.into(), operands).at(last.at))
}

pub fn result(class: &Class, block: &[Expr]) -> Option<Fold> {
    let [.., call, last] = block else { return None };
    let (target, name, []) = by_name(class, last.value(), "GetProgramVariable")? else {
        return None;
    };
    let is_result = matches!(class.naming.purpose(&name), Purpose::Result(_));
    if !is_result || !call.operands().first()?.is_same(target) {
        return None;
    }
    let (mut remote, operands) = match &call.node {
        Node::Remote(remote, operands) if remote.result.is_none() => {
            (remote.clone(), operands.clone())
        }
        _ => {
            let (target, event, []) = by_name(class, call, "SendCustomEvent")? else { return None };
            let remote = Remote { event, parameters: Vec::new(), result: None, result_type: None };
            (remote.into(), vec![target.clone()])
        }
    };
    remote.result = Some(name);
    let mut last = last.clone();
    *last.value_mut() = Node::Remote(remote, operands).at(call.at);
    Fold::from(block.len() - 2, last)
}

/// The result has the type of the variable that it is copied to, or that it is converted to.
pub fn result_type(class: &Class, block: &[Expr]) -> Option<Fold> {
    let last = block.last()?;
    let (var, value) = last.as_assignment()?;
    let (call, ty, is_converted) = match value.as_extern() {
        Some((callee, [inner])) if callee.is_cast_name() => (inner, callee.result.as_ref()?, true),
        _ => (value, &class[var].ty, false),
    };
    let Node::Remote(remote, operands) = &call.node else { return None };
    if remote.result_type.is_some() || ty.is_object() {
        return None;
    }
    let remote = Remote { result_type: Some((ty.udon.clone(), is_converted)), ..*remote.clone() };
    let call = Node::Remote(remote.into(), operands.clone()).at(call.at);
    Fold::from(block.len() - 1, Expr::assign(var, call).at(last.at))
}
