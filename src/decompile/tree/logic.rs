//! Turns conditions round, and sees what they test.

use std::rc::Rc;

use super::callee::{Callee, Form};
use super::class::Class;
use super::expr::{Connective, Expr, Node};
use super::types::{STRING, is, is_enum, is_integer, is_real, widens};

/// The opposite of a condition, with as few `!` as say it.
pub fn not(condition: Expr) -> Expr {
    let is_plain =
        |operand: &Expr| matches!(operand.node, Node::Not(_)) || opposite(operand).is_some();
    match (opposite(&condition), condition.node) {
        (Some(opposite), Node::Extern(_, sides)) => {
            Node::Extern(Rc::new(opposite), sides).at(condition.at)
        }
        (_, Node::Not(inner)) => *inner,
        (_, Node::Logical(connective, sides)) if sides.iter().any(is_plain) => {
            let [left, right] = sides.map(not);
            let other =
                if connective == Connective::And { Connective::Or } else { Connective::And };
            Expr::logical(other, left, right)
        }
        (_, node) => Node::Not(node.at(condition.at).into()).into(),
    }
}

/// With NaN, `a < b` and `a >= b` are both false, so only integers are turned round.
fn opposite(comparison: &Expr) -> Option<Callee> {
    let (callee, _) = comparison.as_extern()?;
    let Form::Binary(sign, precedence) = callee.form else { return None };
    let is_ordered = is_integer(&callee.owner);
    let has_both = is_ordered
        || is_real(&callee.owner)
        || !callee.owner.shape.is_value_type()
        || callee.owner.primitive().is_some()
        || callee.owner.udon.starts_with("UnityEngineVector");
    let sign = match sign {
        "==" if has_both => "!=",
        "!=" if has_both => "==",
        "<" if is_ordered => ">=",
        ">=" if is_ordered => "<",
        ">" if is_ordered => "<=",
        "<=" if is_ordered => ">",
        _ => return None,
    };
    Some(Callee { form: Form::Binary(sign, precedence), ..Callee::clone(callee) })
}

/// The enum or the smaller integer inside `Convert.ToInt32(…)`.
pub fn without_conversion<'a>(class: &Class, expr: &'a Expr) -> &'a Expr {
    let inner = expr.as_extern().filter(|(callee, _)| callee.is_cast_name());
    let Some((callee, [inner])) = inner else { return expr };
    let ty = class.type_of(inner);
    let keeps_value = callee.result.as_ref().is_some_and(|result| {
        is_integer(result) && widens(&ty, result) || is_enum(&ty) && is(result, "SystemInt32")
    });
    if keeps_value { inner } else { expr }
}

/// The variable of `x == 1` or `x == 1 || x == 2`, where a `case` could say the same.
pub fn case_subject<'a>(class: &Class, condition: &'a Expr) -> Option<&'a Expr> {
    if let Node::Logical(Connective::Or, sides) = &condition.node {
        let [left, right] = &**sides;
        let (first, second) = (case_subject(class, left)?, case_subject(class, right)?);
        return first.is_same(second).then_some(first);
    }
    let (subject, value) = condition.as_operation("==")?;
    let (ty, operator) = (class.type_of(value), condition.as_extern()?.0);
    let is_label = is_integer(&ty) && class.integer(value).is_some()
        || is(&ty, STRING) && class.string(value).is_some();
    let is_typed = operator.owner.udon == ty.udon && class.type_of(subject).udon == ty.udon;
    let subject = without_conversion(class, subject);
    (is_label && is_typed && subject.as_read().is_some()).then_some(subject)
}

/// The operator and the two sides of `x + y`, if `x += y` needs no cast.
pub fn compound_operator<'a>(
    class: &Class,
    value: &'a Expr,
) -> Option<(&'a Rc<Callee>, &'a Expr, &'a Expr)> {
    let (operator, [left, right]) = value.as_extern()? else { return None };
    let is_arithmetic = !matches!(operator.sign()?, "==" | "!=" | "<" | "<=" | ">" | ">=");
    (is_arithmetic && class.type_of(left).udon == operator.result.as_ref()?.udon)
        .then_some((operator, left, right))
}
