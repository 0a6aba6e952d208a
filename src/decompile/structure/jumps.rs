//! Turns each `goto` into `break`, `continue` or `return` where one of those goes to the same place.

use foldhash::HashSet;

use super::layout::Layout;
use super::switches;
use crate::decompile::tree::{
    Class, Head, If, Label, Node, Section, Shape, Statement, Switch, ends_in_jump, has_goto,
    rewrite_bodies, visit_statements,
};

/// What `break` and `continue` mean at some place.
#[derive(Clone, Copy, Default)]
struct Targets {
    follow: Option<Label>,
    again: Option<Label>,
    /// The end of this list is the end of the loop's body.
    ends_round: bool,
}

pub fn resolve(class: &Class, body: &mut Vec<Statement>, layout: &Layout) {
    resolve_in(class, body, layout, Targets::default());
    body.pop_if(|last| last.as_simple().is_some_and(|it| matches!(it.node, Node::Return(None))));
}

fn resolve_in(class: &Class, body: &mut Vec<Statement>, layout: &Layout, targets: Targets) {
    leave_after_switch(body, layout, targets);
    let count = body.len();
    for (index, statement) in body.iter_mut().enumerate() {
        as_switch(class, statement, layout, targets);
        match &mut statement.shape {
            Shape::Goto(label) if Some(*label) == targets.follow => statement.shape = Shape::Break,
            Shape::Goto(label) if Some(*label) == targets.again => {
                statement.shape = Shape::Continue
            }
            Shape::Goto(label) if layout.is_exit(*label) => {
                statement.shape = Shape::Simple(Node::Return(None).into());
            }
            Shape::Switch(it) => {
                let inner = Targets { follow: it.follow, ends_round: false, ..targets };
                for Section { body, .. } in &mut it.sections {
                    close(body, Shape::Break);
                    resolve_in(class, body, layout, inner);
                }
            }
            Shape::Loop(it) => {
                let inner = Targets { follow: it.follow, again: it.again, ends_round: true };
                resolve_in(class, &mut it.body, layout, inner);
                // `continue` can't come from an inner loop, so the step or the test keeps its label.
                let is_at_end = matches!(it.head, Head::For { .. } | Head::DoWhile(_));
                let label = it.again.filter(|&again| is_at_end && has_goto(&it.body, again));
                it.body.extend(label.map(|label| Shape::Label(label).into()));
            }
            _ => {
                let ends_round = targets.ends_round && index + 1 == count;
                for body in statement.bodies_mut() {
                    resolve_in(class, body, layout, Targets { ends_round, ..targets });
                }
            }
        }
    }
}

fn close(section: &mut Vec<Statement>, jump: Shape) {
    if !ends_in_jump(section) {
        section.push(jump.into());
    }
}

fn as_switch(class: &Class, statement: &mut Statement, layout: &Layout, targets: Targets) {
    let Shape::If(If { follow, .. }) = statement.shape else { return };
    let breaks_to = |label: Option<Label>| {
        let label = label.filter(|&it| Some(it) != targets.again && !layout.is_exit(it));
        follow != targets.follow
            && label.is_some_and(|label| statement.bodies().any(|it| has_goto(it, label)))
    };
    // Inside a switch, `break` would no longer leave the loop.
    if breaks_to(targets.follow) {
        return;
    }
    let is_needed = breaks_to(follow);
    if let Shape::If(chain) = &mut statement.shape
        && let Some(switch) = switches::from_chain(class, chain, is_needed)
    {
        statement.shape = Shape::Switch(switch.into());
    }
}

/// A `break` leaves only the switch, so a last `switch` whose cases leave the loop around it gets
/// a jump after it. The cases that stay in the loop say `continue`.
fn leave_after_switch(body: &mut Vec<Statement>, layout: &Layout, targets: Targets) {
    let Some(Statement { shape: Shape::Switch(switch), .. }) = body.last_mut() else { return };
    let Some(outside) = targets.follow.filter(|&it| !layout.is_exit(it)) else { return };
    let Switch { sections, follow, .. } = &mut **switch;
    let goes_to = |label| sections.iter().any(|it| has_goto(&it.body, label));
    if *follow == Some(outside) || !goes_to(outside) {
        return;
    }
    let has_default = sections.iter().any(|it| it.values.is_empty());
    if !has_default
        || !sections.iter().all(|it| ends_in_jump(&it.body))
        || follow.is_some_and(goes_to)
    {
        if !targets.ends_round {
            return;
        }
        if !has_default {
            sections.push(Section::default());
        }
        for section in sections {
            close(&mut section.body, Shape::Continue);
        }
    }
    *follow = Some(outside);
    body.push(Shape::Goto(outside).into());
}

pub fn drop_unused_labels(body: &mut Vec<Statement>) {
    let mut used = HashSet::default();
    visit_statements(body, &mut |statement| used.extend(statement.as_goto()));
    rewrite_bodies(body, &mut |body| {
        body.retain(|it| it.as_label().is_none_or(|label| used.contains(&label)));
    });
}

/// Whether the label of each `goto` stands in a list around it, and in only one.
pub fn are_in_scope(body: &[Statement]) -> bool {
    fn check(body: &[Statement], visible: &mut HashSet<Label>) -> bool {
        let mut labels = body.iter().filter_map(Statement::as_label);
        let holds = labels.clone().all(|label| visible.insert(label))
            && body.iter().all(|statement| {
                statement.as_goto().is_none_or(|label| visible.contains(&label))
                    && statement.bodies().all(|inner| check(inner, visible))
            });
        holds && labels.all(|label| visible.remove(&label))
    }
    check(body, &mut HashSet::default())
}

#[cfg(test)]
mod tests {
    use super::{Node, Shape, Statement, are_in_scope};

    #[test]
    fn a_goto_may_leave_braces_but_not_enter_them() {
        let braced = |shape| Statement::when(Node::Truth(true).into(), shape);
        assert!(are_in_scope(&[braced(Shape::Goto(1)), Shape::Label(1).into()]));
        assert!(!are_in_scope(&[braced(Shape::Label(1)), Shape::Goto(1).into()]));
        assert!(!are_in_scope(&[braced(Shape::Label(1)), Shape::Label(1).into()]));
    }
}
