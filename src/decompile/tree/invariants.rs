//! What holds of a class after every pass. Builds with debug assertions check it.

use foldhash::HashMap;

use super::blocks::Block;
use super::class::{Class, Method, Storage};
use super::expr::{DEEPEST_EXPRESSION, Expr, Node};
use super::statement::{Head, Shape, Statement, ends_in_jump, visit_heads};

type Check = Result<(), &'static str>;

/// A condition, its negation and a statement may stand around the deepest value.
const DEEPEST_STATEMENT: usize = 2 * DEEPEST_EXPRESSION + 4;

pub fn broken_invariant(class: &Class) -> Option<&'static str> {
    let mut owners = HashMap::default();
    let mut is_decided = true;
    let mut calls_fit = true;
    for (id, method) in class.method_ids().zip(&class.methods) {
        let mut all: Vec<_> = method.statements().collect();
        visit_heads(method.body.as_deref().unwrap_or_default(), &mut |head| all.push(head));
        let mut is_shared = false;
        for statement in &all {
            statement.accesses(&mut |var, _| {
                is_decided &= class[var].storage != Storage::Undecided;
                is_shared |= class[var].is_local() && *owners.entry(var).or_insert(id) != id;
            });
            calls_fit &= !statement.any(&|it| {
                matches!(&it.node, Node::Call(id, all) if all.len() != class[*id].parameters.len())
            });
        }
        let check = require(!is_shared, "two methods share a local")
            .and_then(|()| all.iter().try_for_each(|it| statement(class, it)))
            .and_then(|()| method.blocks.iter().try_for_each(|it| block(method, it)))
            .and_then(|()| list(method.body.as_deref().unwrap_or_default(), Scope::default()));
        if check.is_err() {
            return check.err();
        }
    }
    // Until the variables are settled, so are the parameters.
    require(calls_fit || !is_decided, "a call doesn't fit its method").err()
}

fn require(holds: bool, otherwise: &'static str) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}

fn block(method: &Method, block: &Block) -> Check {
    let successors = |statement: &Expr| match &statement.node {
        Node::Branch(_) => Some(2),
        Node::Switch(keys, _) => Some(keys.len() + 1),
        Node::Return(_) | Node::OutOfRange => Some(0),
        _ => None,
    };
    require(method.body.is_none(), "a method has both blocks and a body")?;
    require(block.next.iter().all(|&it| it < method.blocks.len()), "an edge leads nowhere")?;
    let mut backwards = block.statements.iter().rev();
    let fits = match backwards.next() {
        Some(Expr { node: Node::Gap(_), .. }) => block.next.len() <= 1,
        last => block.next.len() == last.and_then(successors).unwrap_or(1),
    };
    require(fits, "a block's last statement doesn't fit its successors")?;
    require(backwards.all(|it| successors(it).is_none()), "a block goes on after its end")
}

fn statement(class: &Class, statement: &Expr) -> Check {
    require(statement.depth() <= DEEPEST_STATEMENT, "an expression is too deep")?;
    require(!matches!(statement.node, Node::Place(..)), "a place stands alone")?;
    expression(class, statement)
}

fn expression(class: &Class, expr: &Expr) -> Check {
    let is_whole = match &expr.node {
        Node::Extern(callee, operands) => {
            let others = usize::from(callee.has_instance) + usize::from(callee.takes_type);
            operands.len() == callee.parameters.len() + others
        }
        Node::Remote(remote, operands) => operands.len() == 1 + remote.parameters.len(),
        Node::Call(id, _) => !class[*id].blocks.is_empty() || class[*id].body.is_some(),
        _ => true,
    };
    require(is_whole, "a call lacks an operand, or its method")?;
    for operand in expr.operands() {
        let may_stand_here = match operand.node {
            Node::Place(..) => matches!(expr.node, Node::Extern(..) | Node::Call(..)),
            Node::Assign(..) | Node::Branch(_) | Node::Switch(..) => false,
            _ => !operand.is_end(),
        };
        require(may_stand_here, "a statement or a place is used as a value")?;
        expression(class, operand)?;
    }
    Ok(())
}

#[derive(Clone, Copy, Default)]
struct Scope {
    may_break: bool,
    may_continue: bool,
}

fn list(body: &[Statement], scope: Scope) -> Check {
    for statement in body {
        let mut inner = scope;
        match &statement.shape {
            Shape::Simple(it) => require(
                !matches!(it.node, Node::Branch(_) | Node::Switch(..)),
                "a block's end is left among statements",
            )?,
            Shape::Break => require(scope.may_break, "a `break` has nothing to leave")?,
            Shape::Continue => require(scope.may_continue, "a `continue` has no loop")?,
            Shape::If(it) => require(!it.arms.is_empty(), "an `if` has no condition")?,
            Shape::Switch(it) => {
                let defaults = it.sections.iter().filter(|it| it.values.is_empty());
                require(defaults.count() <= 1, "a `switch` has two defaults")?;
                let is_closed = it.sections.iter().all(|it| ends_in_jump(&it.body));
                require(is_closed, "control falls out of a case")?;
                inner.may_break = true;
            }
            Shape::Loop(it) => {
                let is_idle = matches!(&it.head, Head::For { steps, .. } if steps.is_empty());
                require(!is_idle, "a `for` has no step")?;
                inner = Scope { may_break: true, may_continue: true };
            }
            Shape::Declaration | Shape::Label(_) | Shape::Goto(_) => {}
        }
        statement.bodies().try_for_each(|body| list(body, inner))?;
    }
    Ok(())
}
