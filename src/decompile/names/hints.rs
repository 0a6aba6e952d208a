//! Makes up names from type and use. A name depends only on what it names, so that an edit
//! elsewhere leaves it alone.

use super::identifiers::{identifier, lower_camel, upper_camel};
use crate::compilers::{Purpose, holds_class_id, holds_class_name, method_name};
use crate::decompile::tree::{
    BEHAVIOUR, BOOLEAN, Class, Expr, Form, Method, Node, Ty, Var, is, is_integer, is_real,
    visit_heads,
};

/// The name that the author gave a variable.
pub fn held_name<'p>(class: &Class<'p>, var: Var) -> Option<&'p str> {
    match class[var].purpose {
        Purpose::Field(name) | Purpose::Local(name) | Purpose::Parameter(name) => Some(name),
        _ => None,
    }
}

pub fn for_type(ty: &Ty) -> String {
    if let Some(element) = ty.element() {
        let one = for_type(element);
        return if element.element().is_some() { one } else { one + "s" };
    }
    let name = match &*ty.udon {
        BOOLEAN => "flag",
        BEHAVIOUR => "behaviour",
        "SystemString" => "text",
        "SystemChar" => "character",
        "SystemObject" => "value",
        "UnityEngineGameObject" | "UnityEngineObject" => "obj",
        "UnityEngineTransform" => "node",
        "UnityEngineQuaternion" => "rotation",
        "VRCSDKBaseVRCPlayerApi" => "player",
        name if name.starts_with("UnityEngineVector") => "vector",
        _ if is_integer(ty) || is_real(ty) => "number",
        _ => ty.full_name().rsplit(['.', '+']).next().unwrap_or_default(),
    };
    identifier(&lower_camel(name.strip_prefix("VRC").unwrap_or(name)))
}

/// A name for a variable that holds this value.
pub fn for_value(class: &Class, value: &Expr) -> Option<String> {
    let noun = |method: &str| {
        let rest =
            ["get_", "Get", "_get_", "_Get"].iter().find_map(|verb| method.strip_prefix(verb));
        rest.filter(|it| !it.is_empty() && !it.starts_with("Component")).map(lower_camel)
    };
    match &value.node {
        Node::Read(var) => held_name(class, *var).map(lower_camel),
        Node::Cast(_, inner) => for_value(class, inner),
        Node::Extern(callee, _) if callee.form == Form::Get && callee.parameters.is_empty() => {
            Some(lower_camel(&callee.member))
        }
        Node::Extern(callee, operands) if callee.is(BEHAVIOUR, "GetProgramVariable") => {
            let name = class.string(operands.get(1)?)?;
            match class.naming.purpose(&name) {
                Purpose::Field(name) | Purpose::Parameter(name) => Some(lower_camel(name)),
                _ => None,
            }
        }
        Node::Extern(callee, _) => noun(&callee.member),
        Node::Call(method, _) => noun(method_name(class[*method].event.or(class[*method].label)?)),
        Node::Remote(remote, _) => noun(method_name(&remote.event)),
        _ => None,
    }
    .map(|name| identifier(&name))
}

/// The name of one of the methods that UdonSharp itself adds to a class.
pub fn for_helper(class: &Class, method: &Method) -> Option<String> {
    let body = method
        .body
        .as_ref()
        .filter(|_| method.event.is_none() && method.label.is_none() && method.result.is_some())?;
    let is_static =
        method.parameters.iter().all(|(var, _)| class[*var].purpose == Purpose::Handover);
    let (mut externs, mut strings, mut calls) = (Vec::new(), Vec::new(), Vec::new());
    visit_heads(body, &mut |head| {
        head.visit(&mut |it| match &it.node {
            Node::Extern(callee, _) if callee.form == Form::Method => externs.push(it),
            Node::Call(callee, _) => calls.push(*callee),
            _ => strings.extend(class.string(it)),
        });
    });
    let member =
        |node: &&Expr| node.as_extern().map_or("", |(callee, _)| &callee.member).to_owned();
    let members: Vec<_> = externs.iter().map(member).collect();
    let finds_behaviours = |node: &Expr| {
        node.operands().iter().any(|it| class.named_type(it).is_some_and(|ty| is(&ty, BEHAVIOUR)))
    };
    let only_asks_id = strings.iter().all(|it| holds_class_id(it));
    let returns = |name| method.result.as_ref().is_some_and(|ty| is(ty, name));
    let places = |member: &String| matches!(&**member, "SetParent" | "SetPositionAndRotation");
    let name = match (&members[..], &strings[..]) {
        _ if !is_static || method.parameters.is_empty() => return None,
        ([only], [name])
            if only == "GetProgramVariable" && holds_class_name(name) && calls.is_empty() =>
        {
            "GetUdonTypeName"
        }
        ([first, ..], _)
            if first.starts_with("GetComponent")
                && finds_behaviours(externs[0])
                && only_asks_id =>
        {
            // To find one behaviour of a class, it has to look through all.
            let finds_all = method.result.as_ref().is_some_and(|ty| ty.element().is_some());
            return Some(if finds_all {
                first.clone()
            } else {
                first.replacen("nents", "nent", 1)
            });
        }
        (_, [_]) if only_asks_id && returns("SystemInt64") => "GetUdonTypeID",
        (_, [_, ..]) if only_asks_id && returns("UnityEngineComponentArray") => {
            "GetComponentsOfType"
        }
        (_, [_, ..]) if only_asks_id && returns("UnityEngineComponent") => "GetUdonSharpComponent",
        ([only], []) if only == "Instantiate" && calls.is_empty() => only,
        ([_, ..], [])
            if members.iter().all(places)
                && calls.len() == 1
                && returns("UnityEngineGameObject") =>
        {
            "Instantiate"
        }
        _ => return None,
    };
    Some(name.to_owned())
}

/// A name for a method, from what it returns, or from the first thing that it does beyond logging.
pub fn for_method(class: &Class, method: &Method) -> String {
    let (mut deed, mut log, mut returned, mut subject) = (None, None, None, None);
    visit_heads(method.body.as_deref().unwrap_or_default(), &mut |head| {
        let found = for_deed(class, head);
        let first = if found.as_ref().is_some_and(|it| it.starts_with("Log")) {
            &mut log
        } else {
            &mut deed
        };
        *first = first.take().or(found);
        if let Some(value) = head.as_returned() {
            returned = for_value(class, value).or(returned.take());
        }
        head.accesses(&mut |var, _| subject = subject.or(held_name(class, var)));
    });
    let subject = subject.map(upper_camel).unwrap_or_default();
    identifier(&match &method.result {
        Some(result) if is(result, BOOLEAN) => format!("Check{subject}"),
        Some(result) => {
            format!("Get{}", upper_camel(&returned.unwrap_or_else(|| for_type(result))))
        }
        None => deed.or(log).unwrap_or_else(|| format!("Handle{subject}")),
    })
}

fn for_deed(class: &Class, statement: &Expr) -> Option<String> {
    let receiver =
        |expr: &Expr| for_value(class, expr.operands().first()?).map(|it| upper_camel(&it));
    Some(match &statement.node {
        Node::Assign(var, _) if !class[*var].is_local() => {
            format!("Update{}", upper_camel(held_name(class, *var)?))
        }
        Node::Extern(callee, _) if callee.form == Form::Set => {
            format!("Update{}", receiver(statement).unwrap_or_else(|| upper_camel(&callee.member)))
        }
        Node::Extern(callee, _) if callee.member.starts_with("SendCustom") => {
            let event = statement.operands().iter().find_map(|it| class.string(it));
            format!("Send{}", upper_camel(method_name(event.as_deref().unwrap_or("Event"))))
        }
        Node::Extern(callee, _) if callee.member.starts_with("Log") => callee.member.clone(),
        Node::Extern(callee, _) if callee.form == Form::Method && callee.result.is_none() => {
            format!("Do{}", upper_camel(&callee.member))
        }
        Node::Remote(remote, _) => format!("Send{}", upper_camel(method_name(&remote.event))),
        Node::Call(method, _) => format!(
            "Do{}",
            upper_camel(method_name(class[*method].event.or(class[*method].label)?))
        ),
        _ => return None,
    })
}
