//! Makes a field that starts as the behaviour's own object do so in C#.
//!
//! An initialiser can't name `this`, and a behaviour has no constructor. So every event first calls
//! a method that fills such fields, once, unless the Inspector has.

use crate::compilers::Purpose;
use crate::decompile::tree::{
    BOOLEAN, Class, Expr, Method, MethodId, Node, Statement, Storage, Var, Variable,
};

pub fn resolve(class: &mut Class) {
    let is_own = |&var: &Var| {
        class[var].storage == Storage::Field
            && class[var].slot.is_some_and(|it| class.starts_as_this(it))
    };
    let fields: Vec<_> = class.slots().filter(is_own).collect();
    if fields.is_empty() {
        return;
    }
    let flag = Variable {
        storage: Storage::Field,
        purpose: Purpose::Local("isResolved"),
        ..Variable::of(class.types.get(BOOLEAN))
    };
    let is_done = class.add(flag);
    let mut body = vec![
        Statement::when(Expr::read(is_done), Expr::from(Node::Return(None))),
        Expr::assign(is_done, Node::Truth(true).into()).into(),
    ];
    for (field, slot) in fields.into_iter().filter_map(|field| Some((field, class[field].slot?))) {
        let is_unset = Node::IsNull(Expr::read(field).into()).into();
        body.push(Statement::when(is_unset, Expr::assign(field, Node::Constant(slot).into())));
    }
    let resolver = MethodId(class.methods.len());
    let events = class.methods.iter_mut().filter(|method| method.event.is_some());
    events
        .filter_map(|it| it.body.as_mut())
        .for_each(|it| it.insert(0, Expr::from(Node::Call(resolver, Vec::new())).into()));
    class.methods.push(Method {
        label: Some("ResolveSelf"),
        body: Some(body),
        ..Method::default()
    });
}
