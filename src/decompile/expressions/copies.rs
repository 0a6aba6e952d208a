//! Replaces a temporary that only copies a constant, or a local that never changes, everywhere.

use foldhash::HashMap;

use super::draft::{Draft, rewrite_methods};
use crate::decompile::tree::{Class, Expr, Label, Node, Uses, Var, fits};

pub fn replace(class: &mut Class) {
    rewrite_methods(class, |draft| {
        let mut values: HashMap<Var, Node> = HashMap::default();
        for label in 0..draft.blocks().len() {
            for index in 0..draft.statements(label).len() {
                substitute(draft, label, index, &values);
                let Some((var, value)) = draft.statements(label)[index].as_assignment() else {
                    continue;
                };
                values.extend(alias(draft.class, draft.uses(), var, value).map(|it| (var, it)));
            }
            if let Some((condition, [then, otherwise])) = draft.blocks()[label].as_branch()
                && let Node::Truth(holds) = condition.node
            {
                draft.pop(label);
                *draft.next_mut(label) = vec![if holds { then } else { otherwise }];
            }
        }
    });
}

fn substitute(draft: &mut Draft, label: Label, index: usize, values: &HashMap<Var, Node>) {
    let value_of = |it: &Expr| values.get(&it.as_read()?);
    if draft.statements(label)[index].any(&|it| value_of(it).is_some()) {
        draft.edit(label, index, |statement| {
            statement.visit_mut(&mut |it| {
                if let Some(value) = value_of(it) {
                    it.node = value.clone();
                }
            });
        });
    }
}

/// What may stand for `var` wherever it is read, given that it is assigned `value`.
fn alias(class: &Class, uses: &Uses, var: Var, value: &Expr) -> Option<Node> {
    if !uses.is_temporary(class, var, uses.reads(var), 1) || class[var].needs_default {
        return None;
    }
    let is_fixed = |source: Var| {
        class[source].is_local()
            && uses.writes(source) == u32::from(!class[source].is_parameter)
            && !class[source].needs_default
            && fits(&class[source].ty, &class[var].ty)
    };
    if value.as_constant().is_some() || uses.reads(var) > 1 && value.as_read().is_some_and(is_fixed)
    {
        return Some(value.node.clone());
    }
    // CyanTrigger asks which way a `for` counts, even if its step is a constant.
    let (step, zero) = value.as_operation(">=").filter(|_| class.naming.is_cyan_trigger)?;
    class.integer(zero).filter(|&it| it == 0)?;
    Some(Node::Truth(class.integer(step)? >= 0))
}
