//! Puts the value of a temporary where it is read, if nothing on the way could tell.
//!
//! `t = a.x; u = t + 1; F(u)` becomes `F(a.x + 1)`.

use super::draft::{Draft, WINDOW, rewrite_methods};
use super::idioms;
use crate::decompile::tree::{
    Access, Class, DEEPEST_EXPRESSION, Expr, Footprint, Label, Node, Storage, Uses, Var, fits,
};

pub fn simplify(class: &mut Class) {
    rewrite_methods(class, |draft| {
        let labels = 0..draft.blocks().len();

        for label in labels.clone().rev() {
            // A cast stays for now, since it may say what type a result has.
            draft.drop_where(label, |class, uses, statement| {
                dead_value(class, uses, statement).is_some_and(|value| {
                    Footprint::of(class, value).is_inert()
                        && fits(&class.type_of(value), &class.type_of(statement))
                })
            });
        }
        for label in labels {
            draft.transfer(label, label, absorb);
        }
    });
}

/// Lets a block's last statement take in what it can of those before it.
pub fn absorb(draft: &mut Draft, label: Label) {
    loop {
        take_in_values(draft, label);
        match idioms::fold(draft.class, draft.uses(), draft.statements(label)) {
            Some(fold) => draft.apply(label, fold),
            None => break,
        }
    }
    let last = draft.statements(label).last();
    let Some(value) = last.and_then(|it| dead_value(draft.class, draft.uses(), it)) else { return };
    let is_needed = !Footprint::of(draft.class, value).is_inert();
    if let Some(statement) = draft.pop(label).filter(|_| is_needed) {
        draft.push(label, statement.into_value());
    }
}

fn dead_value<'a>(class: &Class, uses: &Uses, statement: &'a Expr) -> Option<&'a Expr> {
    let (var, value) = statement.as_assignment()?;
    (class[var].storage == Storage::Temporary && uses.reads(var) == 0).then_some(value)
}

fn take_in_values(draft: &mut Draft, label: Label) {
    let mut wanted = Vec::new();
    let want = |draft: &Draft, expr: &Expr, wanted: &mut Vec<Var>| {
        expr.accesses(&mut |var, access| {
            let is_once = draft.uses().is_temporary(draft.class, var, 1, 1);
            if access == Access::Read && is_once && wanted.len() < WINDOW {
                wanted.push(var);
            }
        });
    };
    let Some((last, before)) = draft.statements(label).split_last() else { return };
    want(draft, last, &mut wanted);
    for at in (0..before.len()).rev().take(WINDOW) {
        if wanted.is_empty() {
            return;
        }
        let [source, between @ .., last] = &draft.statements(label)[at..] else { return };
        let Some((var, value)) = source.as_assignment() else { continue };
        let Some(position) = wanted.iter().position(|it| *it == var) else { continue };
        wanted.swap_remove(position);
        let Some(path) = path_to(last, var) else { continue };
        if path.len() + value.depth() <= DEEPEST_EXPRESSION
            && may_move(draft.class, value, between, last, &path)
        {
            want(draft, value, &mut wanted);
            let (index, value) = (at + between.len(), draft.remove(label, at).into_value());
            draft.edit(label, index, |last| {
                *path.iter().rev().fold(last, |it, &index| &mut it.operands_mut()[index]) = value;
            });
        }
    }
}

/// The positions of the operands that lead to the read of `var`, the innermost first.
fn path_to(expr: &Expr, var: Var) -> Option<Vec<usize>> {
    if expr.as_read() == Some(var) {
        return Some(Vec::new());
    }
    expr.operands().iter().enumerate().find_map(|(index, operand)| {
        let mut path = path_to(operand, var)?;
        path.push(index);
        Some(path)
    })
}

/// Whether `value` may be worked out after the statements in `between`, and after all that
/// `statement` works out before it comes to the end of `path`.
fn may_move(
    class: &Class,
    value: &Expr,
    between: &[Expr],
    statement: &Expr,
    path: &[usize],
) -> bool {
    let footprint = std::cell::LazyCell::new(|| Footprint::of(class, value));
    let may_pass = |other: &Expr| {
        other.as_constant().is_some() || footprint.commutes_with(&Footprint::of(class, other))
    };
    let mut outer = statement;
    for &index in path.iter().rev() {
        let may_be_skipped = index > 0 && matches!(outer.node, Node::Logical(..) | Node::Choice(_));
        // A place is only named here, and used by the call itself.
        let mut earlier =
            outer.operands()[..index].iter().filter(|it| !matches!(it.node, Node::Place(..)));
        if may_be_skipped && !footprint.is_inert() || !earlier.all(may_pass) {
            return false;
        }
        outer = &outer.operands()[index];
    }
    between.iter().all(may_pass)
}
