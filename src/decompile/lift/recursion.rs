//! Removes the stack on which UdonSharp saves a recursive method's variables around a call.
//!
//! `push n; n = m; F(); pop n` becomes `n2 = m; F(n2)`, and the call is known to leave `n` alone.

use crate::compilers::Purpose;
use crate::decompile::tree::{Access, Block, Class, Expr, Node, Var, Variable, tidy};

/// How many statements may stand between a push and its pop.
const LONGEST_CALL: usize = 1024;

#[derive(Clone, Copy)]
struct Stack {
    array: Var,
    top: Var,
}

pub fn remove_stack(class: &mut Class) {
    let pairs =
        class.methods.iter().flat_map(|it| &it.blocks).flat_map(|it| it.statements.windows(2));
    let Some(stack) = pairs.into_iter().find_map(|pair| Stack::pushed_by(class, pair)) else {
        return;
    };
    let known = (class.variables.len(), class.saved.clone());
    let mut rewritten = Vec::new();
    for id in class.method_ids() {
        let mut blocks = class[id].blocks.clone();
        if !class[id].statements().any(|it| stack.is_in(it)) {
            continue;
        }
        (0..blocks.len()).for_each(|label| stack.skip_growth(&mut blocks, label));
        tidy(&mut blocks);
        if !blocks.iter_mut().all(|block| stack.remove_from(class, block).is_some()) {
            class.variables.truncate(known.0);
            class.saved = known.1;
            return;
        }
        rewritten.push((id, blocks));
    }
    for (id, blocks) in rewritten {
        (class[id].blocks, class[id].is_recursive) = (blocks, true);
    }
}

impl Stack {
    fn pushed_by(class: &Class, pair: &[Expr]) -> Option<Self> {
        let [store, step] = pair else { return None };
        let (array, top, _) = store.as_element_store()?;
        let (array, top) = (array.as_read()?, top.as_read()?);
        let stack = Self { array, top };
        let is_made = |var: Var| class[var].purpose == Purpose::Temporary;
        let starts_filled = class[array]
            .slot
            .is_some_and(|it| *class.first_value(it) != crate::program::Value::Null);
        (is_made(array) && is_made(top) && starts_filled && stack.moves(class, step, "+"))
            .then_some(stack)
    }

    fn is(self, array: &Expr, top: &Expr) -> bool {
        (array.as_read(), top.as_read()) == (Some(self.array), Some(self.top))
    }

    fn is_in(self, statement: &Expr) -> bool {
        statement.mentions(self.array) || statement.mentions(self.top)
    }

    /// `top = top + 1`, or with a minus.
    fn moves(self, class: &Class, statement: &Expr, sign: &str) -> bool {
        let sum = statement.as_assignment().filter(|(var, _)| *var == self.top);
        sum.and_then(|(_, value)| value.as_operation(sign)).is_some_and(|(left, right)| {
            left.as_read() == Some(self.top) && class.integer(right) == Some(1)
        })
    }

    /// Drops `if (top + n >= array.Length) array = aLongerOne;`.
    fn skip_growth(self, blocks: &mut [Block], label: usize) {
        let &[grow, after] = &blocks[label].next[..] else { return };
        let grows = blocks[grow].statements.last().is_some_and(|last| last.writes(self.array));
        let length = blocks[label].statements.iter().rposition(|it| {
            let getter = it.value().as_extern().filter(|(callee, _)| callee.member == "Length");
            getter.is_some_and(|_| it.mentions(self.array))
        });
        // The length, the sum, the comparison and the branch.
        let length = length.filter(|at| at + 4 == blocks[label].statements.len());
        if let Some(length) = length.filter(|_| grows && blocks[grow].next == [after]) {
            blocks[label].statements.truncate(length);
            blocks[label].next = vec![after];
        }
    }

    /// `None` if the stack is used in any other way than for a pop to undo a push.
    fn remove_from(self, class: &mut Class, block: &mut Block) -> Option<()> {
        let mut rest = std::mem::take(&mut block.statements).into_iter();
        let (kept, mut pushes) = (&mut block.statements, Vec::new());
        while let Some(statement) = rest.next() {
            if !self.is_in(&statement) {
                kept.push(statement);
            } else if self.moves(class, &statement, "-") {
                let pop = rest.next()?;
                let ((var, value), (pushed, from)) = (pop.as_assignment()?, pushes.pop()?);
                let (array, top) = value.as_element()?;
                let is_undone = self.is(array, top) && var == pushed;
                (is_undone && kept.len() - from <= LONGEST_CALL).then_some(())?;
                if matches!(class[var].purpose, Purpose::Field(_)) {
                    // UdonSharp saves a field that it has just read, which undoes any change.
                    let saved = class.add_temporary(class[var].ty.clone());
                    kept.insert(from, Expr::assign(saved, Node::Read(var).into()));
                    kept.push(Expr::assign(var, Node::Read(saved).into()).at(pop.at));
                } else {
                    keep_across(class, var, &mut kept[from..]);
                }
            } else {
                let (array, top, value) = statement.as_element_store()?;
                (self.is(array, top) && self.moves(class, &rest.next()?, "+")).then_some(())?;
                pushes.push((value.as_read()?, kept.len()));
            }
        }
        pushes.is_empty().then_some(())
    }
}

/// What these statements write to `var` goes to a stand-in, which their calls take instead.
fn keep_across(class: &mut Class, var: Var, statements: &mut [Expr]) {
    let mut stand_in = None;
    for statement in statements {
        if let Some(stand_in) = stand_in {
            statement.rename(Access::Read, var, stand_in);
        }
        if statement.writes(var) {
            let copy = Variable { purpose: Purpose::Temporary, ..class[var].clone() };
            statement.rename(Access::Write, var, *stand_in.get_or_insert_with(|| class.add(copy)));
        }
        let call = statement.value_mut();
        if let Node::Call(_, arguments) = &mut call.node {
            arguments.extend(stand_in.map(Expr::read));
        }
        class.saved.insert((call.at, var));
    }
}
