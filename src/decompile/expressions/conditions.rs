//! Folds the branches that stand for `&&`, `||` and `?:`, and the bounds checks before a jump table.

use std::ops::Range;

use super::draft::{Draft, rewrite_methods};
use super::inline::absorb;
use crate::decompile::tree::{
    Block, Class, Connective, DEEPEST_EXPRESSION, Effects, Expr, Footprint, Label, Node, Storage,
    Var, case_subject, not, predecessors, without_conversion,
};

/// What joins a condition with one that is only tested if it holds, and if it doesn't.
const CONNECTIVES: [Connective; 2] = [Connective::And, Connective::Or];

struct Folder<'a, 'd, 'p> {
    draft: &'a mut Draft<'d, 'p>,
    /// How many edges lead to each block.
    incoming: Vec<usize>,
}

pub fn fold(class: &mut Class) {
    rewrite_methods(class, |draft| {
        let incoming = predecessors(draft.blocks()).iter().map(Vec::len).collect();
        let mut is_seen = vec![false; draft.blocks().len()];
        let mut folder = Folder { draft, incoming };
        // The arms of a branch are folded before the branch itself.
        let mut open: Vec<_> = (0..is_seen.len()).rev().collect();
        while let Some(&label) = open.last() {
            is_seen[label] = true;
            let mut arms = folder.block(label).as_branch().into_iter().flat_map(|(_, arms)| arms);
            match arms.find(|&arm| folder.incoming[arm] == 1 && !is_seen[arm]) {
                Some(arm) => open.push(arm),
                None if folder.fold(label).is_some() => {}
                None => _ = open.pop(),
            }
        }
        for label in 0..is_seen.len() {
            folder.return_early(label);
        }
    });
}

impl Folder<'_, '_, '_> {
    fn fold(&mut self, label: Label) -> Option<()> {
        let folds = [
            Self::join,
            Self::straighten,
            Self::short_circuit,
            Self::choice,
            Self::bounds,
            Self::chain,
        ];
        folds.into_iter().find_map(|fold| fold(self, label))
    }

    fn block(&self, label: Label) -> &Block {
        &self.draft.blocks()[label]
    }

    /// Ends a block anew.
    fn finish(&mut self, label: Label, last: Expr, next: Vec<Label>) -> Option<()> {
        self.draft.push(label, last);
        absorb(self.draft, label);
        self.lead(label, next);
        Some(())
    }

    fn lead(&mut self, label: Label, next: Vec<Label>) {
        next.iter().for_each(|&new| self.incoming[new] += 1);
        let old = std::mem::replace(self.draft.next_mut(label), next);
        old.into_iter().for_each(|old| self.incoming[old] -= 1);
    }

    /// Drops a block's last statement, and gives what that assigns or tests.
    fn take_value(&mut self, label: Label) -> Option<Expr> {
        self.draft.pop(label).map(Expr::into_value)
    }

    /// Drops a block of one statement, and gives what that assigns or tests.
    fn dissolve(&mut self, label: Label) -> Option<Expr> {
        self.lead(label, Vec::new());
        self.take_value(label)
    }

    /// The one statement of a block that only one edge leads to.
    fn sole_statement(&self, label: Label) -> Option<&Expr> {
        let [statement] = self.draft.statements(label) else { return None };
        (self.incoming[label] == 1 && statement.depth() < DEEPEST_EXPRESSION).then_some(statement)
    }

    fn branch(&self, label: Label) -> Option<(&Expr, [Label; 2])> {
        self.block(label).as_branch().filter(|(it, _)| it.depth() < DEEPEST_EXPRESSION)
    }

    /// The variable and the value of an arm that is one assignment, and the block after it.
    fn assignment(&self, arm: Label) -> Option<(Var, &Expr, Label)> {
        let (var, value) = self.sole_statement(arm)?.as_assignment()?;
        Some((var, value, *self.block(arm).next.first()?))
    }

    fn join(&mut self, label: Label) -> Option<()> {
        let [next] = self.block(label).next[..] else { return None };
        if self.incoming[next] != 1 || next == label {
            return None;
        }
        self.lead(label, self.block(next).next.clone());
        self.lead(next, Vec::new());
        self.draft.transfer(next, label, absorb);
        Some(())
    }

    /// `if (!a) X else Y` becomes `if (a) Y else X`, and `if (a) X else X` becomes `a; X`.
    fn straighten(&mut self, label: Label) -> Option<()> {
        let block = self.block(label);
        let &[first, ref others @ ..] = &block.next[..] else { return None };
        if !others.is_empty() && others.iter().all(|other| *other == first) {
            let test = self.take_value(label)?;
            let unused = self.draft.class.add_temporary(self.draft.class.type_of(&test));
            return self.finish(label, Expr::assign(unused, test), vec![first]);
        }
        let Node::Not(inner) = &block.condition()?.node else { return None };
        let branch = Node::Branch(inner.clone());
        self.draft.edit(label, block.statements.len() - 1, |last| last.node = branch);
        self.draft.next_mut(label).reverse();
        Some(())
    }

    /// `t = a; if (t) t = b;` becomes `t = a && b`.
    fn short_circuit(&mut self, label: Label) -> Option<()> {
        let (class, (condition, next)) = (&*self.draft.class, self.branch(label)?);
        let [.., first, _] = self.draft.statements(label) else { return None };
        let (var, left) =
            first.as_assignment().filter(|(var, _)| condition.as_read() == Some(*var))?;
        let side = (0..2).find(|&side| {
            self.assignment(next[side]).is_some_and(|it| (it.0, it.2) == (var, next[1 - side]))
        })?;
        let (_, value, after) = self.assignment(next[side])?;
        // UdonSharp 0.x goes on with `t = t & b`.
        let both =
            value.as_operation(["&", "|"][side]).filter(|(left, _)| left.as_read() == Some(var));
        let right = both.map_or(value, |(_, right)| right);
        let fields = Effects::READS_VARIABLES | Effects::WRITES_VARIABLES;
        let is_unseen =
            class[var].is_local() || !Footprint::of(class, right).effects.has_any(fields);
        if !is_unseen || right.mentions(var) || left.depth() >= DEEPEST_EXPRESSION {
            return None;
        }
        let right = right.clone();
        self.dissolve(next[side]);
        self.draft.pop(label);
        let both = Expr::logical(CONNECTIVES[side], self.take_value(label)?, right);
        self.finish(label, Expr::assign(var, both), vec![after])
    }

    /// `if (c) t = a; else t = b;` becomes `t = c ? a : b`.
    fn choice(&mut self, label: Label) -> Option<()> {
        let (_, [then, otherwise]) = self.branch(label)?;
        let ((var, first, after), (other, second, same)) =
            (self.assignment(then)?, self.assignment(otherwise)?);
        // A chain of `else if` reads better than one of `?:`.
        let is_else_if = self.sole_statement(label).is_some()
            || [first, second].iter().any(|it| matches!(it.node, Node::Choice(_)));
        let is_temporary = self.draft.class[var].storage == Storage::Temporary;
        if (var, after) != (other, same) || is_else_if && !is_temporary {
            return None;
        }
        let condition = self.take_value(label)?;
        let arms = [self.dissolve(then)?, self.dissolve(otherwise)?];
        // Udon reads null as a value type's default, but an arm of `?:` would stay null.
        let (class, ty) = (&*self.draft.class, &self.draft.class[var].ty);
        let [first, second] = arms.map(|it| {
            let is_default = class.is_null(&it) && ty.shape.is_value_type();
            if is_default { Node::Default(ty.clone()).at(it.at) } else { it }
        });
        let parts = if self.block(otherwise).position < self.block(then).position {
            [not(condition), second, first]
        } else {
            [condition, first, second]
        };
        self.finish(label, Expr::assign(var, Node::Choice(parts.into()).into()), vec![after])
    }

    /// `if (x >= 0 && x <= 3) switch (x) {…} else D` becomes a switch whose default is `D`.
    fn bounds(&mut self, label: Label) -> Option<()> {
        let (class, (condition, [inside, outside])) = (&*self.draft.class, self.branch(label)?);
        let switch = self.sole_statement(inside)?;
        let Node::Switch(keys, index) = &switch.node else { return None };
        let admitted = admitted(class, condition, without_conversion(class, index))?;
        let (&default, cases) = self.block(inside).next.split_last()?;
        // An index that passes the check and misses the table has to halt the program still.
        let is_table =
            matches!(self.draft.statements(default), [Expr { node: Node::OutOfRange, .. }]);
        let is_covered = default == outside || is_table && admitted == (0..keys.len() as i128);
        if !is_covered || !keys.iter().all(|&key| admitted.contains(&key.into())) {
            return None;
        }
        let (switch, next) = (switch.clone(), [cases, &[outside]].concat());
        self.draft.pop(label);
        self.dissolve(inside);
        self.finish(label, switch, next)
    }

    /// `if (a) { if (b) X else Y } else Y` becomes `if (a && b) X else Y`, and likewise for `||`.
    fn chain(&mut self, label: Label) -> Option<()> {
        let (class, (first, next)) = (&*self.draft.class, self.branch(label)?);
        let (side, second, inner) = (0..2).find_map(|side| {
            self.sole_statement(next[side])?;
            let (second, inner) = self.branch(next[side])?;
            inner.contains(&next[1 - side]).then_some((side, second, inner))
        })?;
        // UdonSharp works these operators out as values, so its author nested two statements.
        let subjects = case_subject(class, first).zip(case_subject(class, second));
        let is_switch = subjects.is_some_and(|(a, b)| a.is_same(b))
            || matches!(self.draft.statements(inner[0]), [Expr { node: Node::Switch(_, index), .. }]
   if admitted(class, first, without_conversion(class, index)).is_some());
        if class.naming.is_udonsharp && !is_switch {
            return None;
        }
        let (first, second) = (self.take_value(label)?, self.dissolve(next[side])?);
        let [then, otherwise] = inner;
        let (second, next) = if inner[1 - side] == next[1 - side] {
            (second, vec![then, otherwise])
        } else {
            (not(second), vec![otherwise, then])
        };
        let both = Expr::logical(CONNECTIVES[side], first, second);
        self.finish(label, Node::Branch(both.into()).into(), next)
    }

    /// `t = x; goto End; … End: return t` becomes `return x`.
    fn return_early(&mut self, label: Label) -> Option<()> {
        let [end] = self.block(label).next[..] else { return None };
        let [last] = self.draft.statements(end) else { return None };
        let var = last.as_returned()?.as_read()?;
        let (target, _) = self.draft.statements(label).last()?.as_assignment()?;
        if target != var || self.draft.class[var].storage != Storage::Temporary {
            return None;
        }
        let last = self.draft.pop(label)?;
        let at = last.at;
        self.draft.push(label, Node::Return(Some(last.into_value().into())).at(at));
        self.lead(label, Vec::new());
        Some(())
    }
}

/// The values of `index` for which a condition holds, if that only compares it with constants.
fn admitted(class: &Class, condition: &Expr, index: &Expr) -> Option<Range<i128>> {
    if let Node::Logical(Connective::And, sides) = &condition.node {
        let [left, right] = &**sides;
        let (left, right) = (admitted(class, left, index)?, admitted(class, right, index)?);
        return Some(left.start.max(right.start)..left.end.min(right.end));
    }
    let (callee, [subject, bound]) = condition.as_extern()? else { return None };
    let bound =
        class.integer(bound).filter(|_| without_conversion(class, subject).is_same(index))?;
    let is_unsigned = class.type_of(index).primitive().is_some_and(|kind| !kind.is_signed());
    let lowest = if is_unsigned { 0 } else { i128::MIN };
    match callee.sign()? {
        ">=" => Some(bound..i128::MAX),
        "<=" => Some(lowest..bound + 1),
        "<" => Some(lowest..bound),
        _ => None,
    }
}
