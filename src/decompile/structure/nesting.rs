//! Turns a method's blocks into `if`, `switch` and endless loops. Each jump that isn't to the next
//! statement is still a `goto`.

use std::collections::BTreeMap;

use super::layout::{DEEPEST_NESTING, Layout};
use super::switches::FEWEST_CASES;
use crate::decompile::tree::{
    Arm, Block, Class, Expr, Head, If, Label, Loop, Node, Section, Shape, Statement, Switch,
    case_subject, not, without_conversion,
};

struct Builder<'a, 'p> {
    class: &'a Class<'p>,
    blocks: &'a [Block],
    layout: &'a Layout,
    depth: usize,
    /// How often each block has been placed.
    placed: Vec<u32>,
}

/// A list of statements that is being written.
struct Sequence {
    statements: Vec<Statement>,
    /// The blocks that still have to be placed in it, the next one last.
    pending: Vec<Label>,
    /// Where control goes at its end.
    end: Option<Label>,
}

impl Sequence {
    fn next(&self) -> Option<Label> {
        self.pending.last().copied().or(self.end)
    }

    fn jump(&mut self, target: Label) {
        if Some(target) != self.next() {
            self.statements.push(Shape::Goto(target).into());
        }
    }
}

/// `None` if a block was left out, or placed twice.
pub fn statements(class: &Class, blocks: &[Block], layout: &Layout) -> Option<Vec<Statement>> {
    let mut builder = Builder { class, blocks, layout, depth: 0, placed: vec![0; blocks.len()] };
    let body = builder.sequence(0, layout.end, false);
    let is_right = |(label, &count)| count == u32::from(!layout.is_exit(label));
    builder.placed.iter().enumerate().all(is_right).then_some(body)
}

impl Builder<'_, '_> {
    /// `is_loop_body` if the loop that starts at `first` is already around this.
    fn sequence(&mut self, first: Label, end: Option<Label>, is_loop_body: bool) -> Vec<Statement> {
        self.depth += 1;
        let mut out = Sequence { statements: Vec::new(), pending: vec![first], end };
        while let Some(label) = out.pending.pop() {
            let position = &self.layout.positions[label];
            if !is_loop_body || label != first {
                out.statements.push(Shape::Label(label).into());
                if let Some(found) = &position.head_of {
                    out.pending.extend(found.followers.iter().rev());
                    if self.may_nest() {
                        let body = self.sequence(label, Some(label), true);
                        let it = Loop {
                            head: Head::Forever,
                            body,
                            follow: found.follow,
                            again: Some(label),
                        };
                        out.statements.push(Shape::Loop(it.into()).into());
                        found.follow.into_iter().for_each(|follow| out.jump(follow));
                        continue;
                    }
                }
            }
            out.pending.extend(position.merges.iter().rev());
            self.block(label, &mut out);
        }
        self.depth -= 1;
        out.statements
    }

    fn may_nest(&self) -> bool {
        self.depth < DEEPEST_NESTING
    }

    fn owns(&self, label: Label, target: Label) -> bool {
        self.layout.positions[target].owner == Some(label)
    }

    fn block(&mut self, label: Label, out: &mut Sequence) {
        let Block { statements, next, .. } = &self.blocks[label];
        self.placed[label] += 1;
        for statement in statements {
            match &statement.node {
                Node::Branch(_) => return self.branches(label, out),
                Node::Switch(keys, subject) => {
                    let subject = without_conversion(self.class, subject).clone().at(statement.at);
                    return self.switch(label, subject, keys, out);
                }
                _ => out.statements.push(statement.clone().into()),
            }
        }
        if let [next] = next[..] {
            self.go_on(label, next, out);
        }
    }

    fn go_on(&self, label: Label, target: Label, out: &mut Sequence) {
        if self.owns(label, target) { out.pending.push(target) } else { out.jump(target) }
    }

    /// The code for the edge from `label` to `target`. Control goes to `end` after it.
    fn arm(
        &mut self,
        label: Label,
        target: Label,
        end: Option<Label>,
        out: &mut Sequence,
    ) -> Vec<Statement> {
        if self.owns(label, target) && self.may_nest() {
            return self.sequence(target, end, false);
        }
        out.pending.extend(self.owns(label, target).then_some(target));
        Vec::from_iter((Some(target) != end).then(|| Shape::Goto(target).into()))
    }

    /// The block that `label` leads to if its condition is false, if that is only another test.
    fn else_if(&self, label: Label, target: Label) -> Option<&Expr> {
        let position = &self.layout.positions[target];
        let is_bare = self.blocks[target].statements.len() == 1
            && position.merges.is_empty()
            && position.head_of.is_none();
        self.blocks[target].condition().filter(|_| is_bare && self.owns(label, target))
    }

    /// How many tests of one variable against constants start at `label`.
    fn cases(&self, label: Label) -> usize {
        let subject = self.blocks[label].condition().and_then(|it| case_subject(self.class, it));
        let next_case = |&at: &Label| {
            let (_, [_, next]) = self.blocks[at].as_branch()?;
            case_subject(self.class, self.else_if(at, next)?)?.is_same(subject?).then_some(next)
        };
        std::iter::successors(subject.map(|_| label), next_case).count()
    }

    fn branches(&mut self, mut label: Label, out: &mut Sequence) {
        let end = out.next().filter(|_| self.may_nest());
        let cases = self.may_nest().then(|| self.cases(label));
        let mut cases_left = cases.filter(|&it| it >= FEWEST_CASES).unwrap_or(0);
        let mut chain = If::default();
        // As long as no arm reaches the end, what is left needs no `else`.
        let mut is_guard = true;
        while let Some((condition, [mut then, mut otherwise])) = self.blocks[label].as_branch() {
            let reaches_end = |target| {
                end.is_some_and(|end| {
                    target == end || self.owns(label, target) && self.layout.leads_to(target, end)
                })
            };
            // The lower one comes first: a jump, then what never reaches the end, then earlier code.
            let rank = |target| {
                (
                    Some(target) == end,
                    self.owns(label, target),
                    is_guard && reaches_end(target),
                    self.blocks[target].position,
                )
            };
            let at = condition.at.or(self.blocks[label].statements.last().and_then(|it| it.at));
            let mut condition = condition.clone().at(at);
            if cases_left == 0 && rank(otherwise) < rank(then) {
                (condition, then, otherwise) = (not(condition), otherwise, then);
            }
            is_guard &= !reaches_end(then);
            cases_left = cases_left.saturating_sub(1);
            let body = self.arm(label, then, end.filter(|_| !is_guard), out);
            chain.arms.push(Arm { condition, body });
            if self.else_if(label, otherwise).is_some() && (cases_left > 0 || !is_guard) {
                label = otherwise;
                self.placed[label] += 1;
            } else if is_guard {
                out.statements.push(Shape::If(chain).into());
                return self.go_on(label, otherwise, out);
            } else {
                let otherwise = self.arm(label, otherwise, end, out);
                return out
                    .statements
                    .push(Shape::If(If { otherwise, follow: end, ..chain }).into());
            }
        }
    }

    fn switch(&mut self, label: Label, subject: Expr, keys: &[i64], out: &mut Sequence) {
        let Some((&default, targets)) = self.blocks[label].next.split_last() else { return };
        let end = out.next().filter(|_| self.may_nest());
        let mut cases: BTreeMap<_, Vec<Expr>> = BTreeMap::new();
        for (&key, &target) in keys.iter().zip(targets).filter(|(_, target)| **target != default) {
            let values = cases.entry((self.blocks[target].position, target)).or_default();
            values.push(Node::Number(key).into());
        }
        let default = (Some(default) != end).then(|| ((0, default), Vec::new()));
        let mut sections = Vec::new();
        for ((_, target), values) in cases.into_iter().chain(default) {
            sections.push(Section { values, body: self.arm(label, target, end, out) });
        }
        out.statements.push(Shape::Switch(Switch { subject, sections, follow: end }.into()).into());
    }
}
