//! Turns `if (x == 1) … else if (x == 2 || x == 3) … else …` into a `switch`.

use foldhash::HashSet;

use crate::decompile::tree::{Arm, Class, Expr, If, Section, Shape, Switch, case_subject};

/// This many tests of one variable in a row read better as a `switch`.
pub const FEWEST_CASES: usize = 3;

/// Takes the arms out of `chain`. A short one stays as it is, unless an arm `is_needed` to `break`.
pub fn from_chain(class: &Class, chain: &mut If, is_needed: bool) -> Option<Switch> {
    let subject = case_subject(class, &chain.arms.first()?.condition)?.clone();
    let is_case =
        |arm: &&Arm| case_subject(class, &arm.condition).is_some_and(|it| it.is_same(&subject));
    let cases = chain.arms.iter().take_while(is_case);
    let values: Vec<_> = cases.map(|arm| values(&arm.condition)).collect();
    let mut seen = HashSet::default();
    let is_new = |value| seen.insert((class.integer(value), class.string(value)));
    if values.len() < FEWEST_CASES && !is_needed || !values.iter().flatten().all(is_new) {
        return None;
    }
    let arms = chain.arms.drain(..values.len());
    let mut sections: Vec<_> =
        arms.zip(values).map(|(arm, values)| Section { values, body: arm.body }).collect();
    // Other tests go on in the default.
    let If { arms, otherwise, follow } = std::mem::take(chain);
    let body = if arms.is_empty() {
        otherwise
    } else {
        vec![Shape::If(If { arms, otherwise, follow: None }).into()]
    };
    if !body.is_empty() {
        sections.push(Section { values: Vec::new(), body });
    }
    Some(Switch { subject, sections, follow })
}

fn values(condition: &Expr) -> Vec<Expr> {
    match condition.as_operation("==") {
        Some((_, value)) => vec![value.clone().at(condition.at)],
        None => condition.operands().iter().flat_map(values).collect(),
    }
}
