//! Turns UdonSharp's search for a type id back into `GetComponent<Door>()`.

use std::rc::Rc;

use foldhash::HashMap;

use crate::compilers::{Purpose, holds_class_id};
use crate::decompile::tree::{
    BEHAVIOUR, Callee, Class, Expr, Form, MethodId, Node, Storage, Ty, is, rewrite_heads,
    visit_heads,
};

/// Beside operators, a search calls nothing else.
const STEPS: [&str; 6] =
    ["GetProgramVariable", "GetProgramVariableType", "ToInt64", "Length", "IndexOf", "ctor"];

/// What a method and its callee do.
#[derive(Default)]
struct Search {
    fetches: Vec<Rc<Callee>>,
    ids: Vec<i64>,
    callees: Vec<MethodId>,
    asks_id: bool,
    does_more: bool,
}

pub fn fold(class: &mut Class) {
    let mut helpers = Vec::new();
    let mut finders = HashMap::default();
    for id in class.method_ids() {
        if let Some((callee, callees)) = finder(class, id) {
            finders.insert(id, Rc::new(callee));
            helpers.extend(callees);
        }
    }
    // A review must show a change inside a search too.
    let is_dropped = !class.program.origin.is_compared;
    finders.keys().filter(|_| is_dropped).for_each(|&id| class[id].body = None);
    let (mut called, is_recent) = (Vec::new(), class.program.has_class_id());
    for body in class.methods.iter_mut().filter_map(|it| it.body.as_mut()) {
        rewrite_heads(body, &mut |expr| {
            if let Node::Extern(callee, operands) = &mut expr.node
                && is_recent
                && callee.takes_type
                && callee.has_instance
                && callee.member.starts_with("GetComponent")
            {
                skip_transform(&mut operands[0]);
            }
            let Node::Call(id, operands) = &mut expr.node else { return };
            let Some(callee) = finders.get(id) else { return called.push(*id) };
            skip_transform(&mut operands[0]);
            expr.node = Node::Extern(callee.clone(), std::mem::take(operands));
        });
    }
    helpers
        .into_iter()
        .filter(|id| is_dropped && !called.contains(id))
        .for_each(|id| class[id].body = None);
}

/// UdonSharp 1.x asks for a component by way of the transform, whatever it is given.
fn skip_transform(instance: &mut Expr) {
    if let Node::Extern(getter, inner) = &mut instance.node
        && let ("transform", [owner]) = (&*getter.member, &mut inner[..])
    {
        *instance = owner.take();
    }
}

fn finder(class: &Class, id: MethodId) -> Option<(Callee, Vec<MethodId>)> {
    let method = &class[id];
    let is_static = method.parameters.iter().all(|(it, _)| class[*it].purpose == Purpose::Handover);
    (is_static && method.event.is_none() && method.body.is_some()).then_some(())?;
    let (result, mut search) = (method.result.as_ref()?, Search::default());
    search.add(class, id);
    let callees = std::mem::take(&mut search.callees);
    (callees.len() <= 1).then_some(())?;
    callees.iter().for_each(|&callee| search.add(class, callee));
    let [fetch] = &search.fetches[..] else { return None };
    let is_whole = search.asks_id && !search.does_more && search.callees.is_empty();
    // The fetch takes a type where the method takes a component.
    (is_whole && fetch.parameters.len() == method.parameters.len()).then_some(())?;
    let found = wanted(class, &search.ids)?;
    let is_plural = result.element().is_some();
    let callee = Callee {
        member: if is_plural {
            fetch.member.clone()
        } else {
            fetch.member.replacen("nents", "nent", 1)
        },
        parameters: fetch.parameters[1..].to_vec(),
        result: Some(if is_plural { class.types.array_of(&found) } else { found.clone() }),
        generic: Some(found),
        ..Callee::clone(fetch)
    };
    Some((callee, callees))
}

fn wanted(class: &Class, ids: &[i64]) -> Option<Ty> {
    let peers = class.peers?;
    match ids {
        [] => Some(class.types.any_script()),
        [id] => peers.ids.get(id).map(|it| class.script_type(it)),
        _ => None,
    }
}

impl Search {
    fn add(&mut self, class: &Class, method: MethodId) {
        let is_behaviour = |it: &Expr| class.named_type(it).is_some_and(|ty| is(&ty, BEHAVIOUR));
        let mut note = |expr: &Expr| match &expr.node {
            Node::Extern(callee, operands) if callee.member.starts_with("GetComponents") => {
                self.does_more |= callee.takes_type || !operands.get(1).is_some_and(is_behaviour);
                self.fetches.push(callee.clone());
            }
            Node::Extern(callee, _) => {
                self.does_more |= !matches!(callee.form, Form::Binary(..) | Form::Unary(_))
                    && callee.owner.element().is_none()
                    && !STEPS.contains(&&*callee.member);
            }
            Node::Call(callee, _) => self.callees.push(*callee),
            Node::Remote(..) | Node::Gap(_) => self.does_more = true,
            Node::Constant(_) if let Some(text) = class.string(expr) => {
                self.asks_id = true;
                self.does_more |= !holds_class_id(&text);
            }
            Node::Constant(_) if is(&class.type_of(expr), "SystemInt64") => {
                self.ids.extend(class.integer(expr).map(|it| it as i64));
            }
            _ => {
                self.does_more |=
                    expr.variable().is_some_and(|it| class[it].storage == Storage::Field)
            }
        };
        let body = class[method].body.as_deref().unwrap_or_default();
        visit_heads(body, &mut |head| head.visit(&mut note));
    }
}
