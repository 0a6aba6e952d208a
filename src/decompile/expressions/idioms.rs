//! Folds the runs of statements that a compiler makes of one construct. Each fold looks at the end
//! of a block, and says what could stand there instead.

use super::draft::{Fold, WINDOW};
use super::remote;
use crate::decompile::tree::{
    Class, DEEPEST_EXPRESSION, Effects, Expr, Footprint, Form, Node, Passing, Storage, Uses, Var,
    compound_operator, is_integer,
};

pub fn fold(class: &Class, uses: &Uses, block: &[Expr]) -> Option<Fold> {
    [remote::call, remote::result, remote::result_type, array, update, step]
        .into_iter()
        .find_map(|fold| fold(class, block))
        .or_else(|| written_argument(class, uses, block))
}

/// `a = new T[2]; a[0] = x; a[1] = y` becomes `a = new T[] { x, y }`.
fn array(class: &Class, block: &[Expr]) -> Option<Fold> {
    fn store<'a>(class: &Class, expr: &'a Expr) -> Option<(Var, usize, &'a Expr)> {
        let (array, index, item) = expr.as_element_store()?;
        Some((array.as_read()?, usize::try_from(class.integer(index)?).ok()?, item))
    }
    let last = block.last()?;
    let (var, highest, _) = store(class, last)?;
    let start = block.len().checked_sub(highest.checked_add(2)?)?;
    let (_, new) = block[start].as_assignment().filter(|(target, _)| *target == var)?;
    let Node::NewArray(ty, length) = &new.node else { return None };
    class.integer(length).filter(|&length| length == highest as i128 + 1)?;
    let fields = Effects::READS_VARIABLES | Effects::WRITES_VARIABLES;
    let mut items = Vec::new();
    for statement in &block[start + 1..] {
        let (array, index, item) = store(class, statement)?;
        let is_unseen =
            class[var].is_local() || !Footprint::of(class, item).effects.has_any(fields);
        let is_item = !item.mentions(var) && statement.depth() < DEEPEST_EXPRESSION && is_unseen;
        if (array, index) != (var, items.len()) || !is_item {
            return None;
        }
        items.push(item.clone());
    }
    Fold::from(start, Expr::assign(var, Node::Array(ty.clone(), items).at(last.at)))
}

/// `t.x = t.x + y` becomes `t.x += y`, which reads `t` once.
fn update(class: &Class, block: &[Expr]) -> Option<Fold> {
    let last = block.last()?;
    let (setter, [place @ .., value]) = last.as_extern().filter(|(it, _)| it.form == Form::Set)?
    else {
        return None;
    };
    let (operator, old, change) = compound_operator(class, value)?;
    let (getter, same_place) = old.as_extern().filter(|(it, _)| it.form == Form::Get)?;
    let is_same_member = (getter.member == setter.member
        || getter.is_element(Form::Get) && setter.is_element(Form::Set))
        && (getter.owner.udon == setter.owner.udon || setter.has_instance);
    let is_same_place =
        place.len() == same_place.len() && place.iter().zip(same_place).all(|(a, b)| a.is_same(b));
    if !is_same_member || !is_same_place {
        return None;
    }
    let parts = [Node::Extern(getter.clone(), place.to_vec()).at(old.at), change.clone()];
    Fold::from(block.len() - 1, Node::Update(operator.clone(), parts.into()).at(last.at))
}

/// `t = x; x = x + 1` becomes `t = x++`.
fn step(class: &Class, block: &[Expr]) -> Option<Fold> {
    let [.., copy, last] = block else { return None };
    let ((old, var), (target, value)) = (copy.as_copy()?, last.as_assignment()?);
    let (operator, source, change) = compound_operator(class, value)?;
    let is_step = matches!(operator.sign(), Some("+" | "-"))
        && source.as_read().is_some_and(|it| it == var || it == old)
        && class.integer(change) == Some(1)
        && is_integer(&class[var].ty);
    if !is_step || target != var || old == var || class[old].storage != Storage::Temporary {
        return None;
    }
    Fold::from(block.len() - 2, Expr::assign(old, Node::Step(operator.clone(), var).at(last.at)))
}

/// `t = x; F(ref t); x = t` becomes `F(ref x)`, and likewise for `out`.
fn written_argument(class: &Class, uses: &Uses, block: &[Expr]) -> Option<Fold> {
    let [earlier @ .., statement, copy] = block else { return None };
    let ((var, temporary), call) = (copy.as_copy()?, statement.value());
    let (index, passing) =
        call.operands().iter().enumerate().find_map(|(index, it)| match it.node {
            Node::Place(place, passing) if place == temporary => Some((index, passing)),
            _ => None,
        })?;
    let count = 1 + u32::from(passing == Passing::Ref);
    let is_unseen = class[var].is_local()
        || call.as_extern().is_some_and(|(it, _)| !it.effects.has_any(Effects::WRITES_VARIABLES))
            && passing == Passing::Out;
    let is_stand_in = uses.is_temporary(class, temporary, count, count)
        && class[var].ty.udon == class[temporary].ty.udon;
    if !is_stand_in || !is_unseen || statement.mentions(var) {
        return None;
    }
    let mut fold = Fold { start: earlier.len(), statements: Vec::new() };
    if passing == Passing::Ref {
        fold.start -= 1 + earlier.iter().rev().take(WINDOW).position(|it| it.mentions(var))?;
        earlier[fold.start].as_copy().filter(|&copy| copy == (temporary, var))?;
        fold.statements = earlier[fold.start + 1..].to_vec();
    }
    let mut statement = statement.clone();
    statement.value_mut().operands_mut()[index].node = Node::Place(var, passing);
    fold.statements.push(statement);
    Some(fold)
}
