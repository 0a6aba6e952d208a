//! Gives each endless loop the form that its first and last statements allow: `while`, `do`, `for`
//! or `foreach`.

use crate::decompile::tree::{
    Access, Arm, Class, Effects, Expr, Footprint, Head, If, Label, Loop, Node, Shape, Statement,
    Uses, Var, has_goto, not, rewrite_bodies, visit_heads,
};

/// A `for` has at most this many steps.
const MOST_STEPS: usize = 4;

pub fn shape(class: &Class, uses: &Uses, body: &mut Vec<Statement>) {
    rewrite_bodies(body, &mut |body| {
        if !body.iter().any(Statement::is_loop) {
            return;
        }
        for mut statement in std::mem::take(body) {
            if let Shape::Loop(it) = &mut statement.shape {
                test_first(it).or_else(|| test_last(it));
                if steps(class, body, it).is_some() && foreach(class, uses, body, it).is_none() {
                    initialiser(class, body, it);
                }
            }
            body.push(statement);
        }
    });
}

/// When the loop goes on, if this is `if (…) goto follow;`.
fn staying_condition(statement: &Statement, follow: Option<Label>) -> Option<Expr> {
    let Shape::If(If { arms, otherwise, .. }) = &statement.shape else { return None };
    let ([Arm { condition, body }], []) = (&arms[..], &otherwise[..]) else { return None };
    let [only] = &body[..] else { return None };
    (only.as_goto()? == follow?).then(|| not(condition.clone()))
}

fn test_first(it: &mut Loop) -> Option<()> {
    it.head = Head::While(staying_condition(it.body.first()?, it.follow)?);
    it.body.remove(0);
    Some(())
}

fn test_last(it: &mut Loop) -> Option<()> {
    let condition = staying_condition(it.body.last()?, it.follow)?;
    if has_goto(&it.body, it.again?) {
        return None;
    }
    it.head = Head::DoWhile(condition);
    it.body.pop();
    it.again = pop_label(&mut it.body);
    Some(())
}

fn pop_label(body: &mut Vec<Statement>) -> Option<Label> {
    body.pop_if(|last| last.as_label().is_some())?.as_label()
}

/// The steps of a `for` are what the body jumps to at its end, or else a last statement that
/// advances a counter which was set just before the loop.
fn steps(class: &Class, before: &[Statement], it: &mut Loop) -> Option<()> {
    let Loop { head, body, again, .. } = it;
    let condition = match head {
        _ if has_goto(body, (*again)?) => return None,
        Head::Forever => &mut Node::Truth(true).into(),
        Head::While(condition) => condition,
        _ => return None,
    };
    let is_step = |statement: &&Statement| statement.as_simple().is_some_and(|it| !it.is_end());
    let mut count = body.iter().rev().take(MOST_STEPS).take_while(is_step).count();
    let label = body.iter().rev().nth(count).and_then(Statement::as_label);
    // Without a test in its head, a `for` is only worth it if it saves a `goto`.
    let is_tested = !matches!(condition.node, Node::Truth(_));
    if count == 0 || !label.is_some_and(|label| is_tested || has_goto(body, label)) {
        let (counter, value) = body.last()?.as_assignment()?;
        let is_set = |it: &Statement| it.as_assignment().is_some_and(|(var, _)| var == counter);
        let is_counter =
            class[counter].is_local() && value.mentions(counter) && condition.mentions(counter);
        if !is_counter || !before.iter().rev().take(2).any(is_set) {
            return None;
        }
        count = 1;
    }
    let steps = body.drain(body.len() - count..).filter_map(Statement::into_simple).collect();
    *head = Head::For { first: None, condition: condition.take(), steps };
    *again = pop_label(body);
    Some(())
}

fn initialiser(class: &Class, before: &mut Vec<Statement>, it: &mut Loop) {
    let Head::For { first: initialiser, steps, .. } = &mut it.head else { return };
    let is_counter = |var: Var| steps.iter().any(|step| step.writes(var));
    let sets_counter = |it: &mut Statement| it.as_assignment().is_some_and(|it| is_counter(it.0));
    // UdonSharp 0.x reads an array's length after it sets the counter.
    if let [.., first, second] = &mut before[..]
        && sets_counter(first)
        && let Some((counter, value)) = first.as_assignment()
        && class[counter].is_local()
        && value.as_constant().is_some()
        && !sets_counter(second)
        && second.as_simple().is_some_and(|it| !it.mentions(counter))
    {
        std::mem::swap(first, second);
    }
    *initialiser = before.pop_if(sets_counter).and_then(Statement::into_simple);
}

/// `n = a.Length; i = 0; for (; i < n; i++) { x = a[i]; … }` becomes `foreach (x in a) { … }`.
fn foreach(class: &Class, uses: &Uses, before: &mut Vec<Statement>, it: &mut Loop) -> Option<()> {
    let Head::For { condition, steps, .. } = &it.head else { return None };
    let ([step], (index, length)) = (&steps[..], condition.as_operation("<")?) else { return None };
    let index = index.as_read().filter(|&it| uses.is_temporary(class, it, 3, 2))?;
    let length = length.as_read().filter(|&it| uses.is_temporary(class, it, 1, 1))?;
    let (_, sum) = step.as_assignment().filter(|(var, _)| *var == index)?;
    sum.as_operation("+")
        .filter(|(left, right)| left.as_read() == Some(index) && class.integer(right) == Some(1))?;

    let (first, rest) = it.body.split_first()?;
    let (item, element) = first.as_assignment()?;
    let ((getter, _), (array, at)) = (element.as_extern()?, element.as_element()?);
    let collection = array.as_read().filter(|_| at.as_read() == Some(index))?;

    let start = before.len().checked_sub(2)?;
    let value_of = |var, statements: &'_ [Statement]| {
        let mut assignments = statements.iter().filter_map(Statement::as_assignment);
        assignments.find(|(target, _)| *target == var).map(|(_, value)| value.clone())
    };
    let size = value_of(length, &before[start..])?;
    let is_length = size.as_extern().is_some_and(|(it, operands)| {
        it.member == "Length" && operands.first().and_then(Expr::as_read) == Some(collection)
    });
    if !is_length || class.integer(&value_of(index, &before[start..])?) != Some(0) {
        return None;
    }

    let (mut reads, mut is_changed) = (0, false);
    visit_heads(rest, &mut |head| {
        head.accesses(&mut |var, access| reads += u32::from((var, access) == (item, Access::Read)));
        is_changed |= head.writes(collection)
            || !class[collection].is_local()
                && Footprint::of(class, head).effects.has_any(Effects::WRITES_VARIABLES);
    });
    let is_own = class[item].is_local()
        && (uses.reads(item), uses.writes(item)) == (reads, 1)
        && !class[item].is_parameter;
    if !is_own || is_changed {
        return None;
    }

    let ty = class.array_type(array, &getter.owner);
    let source = value_of(collection, &before[start.saturating_sub(1)..start])
        .filter(|_| uses.is_temporary(class, collection, 2, 1));
    before.truncate(start - usize::from(source.is_some()));
    let mut source = source.unwrap_or_else(|| array.clone());
    if class.type_of(&source).udon != ty.udon {
        source = Node::Cast(ty, source.into()).into();
    }
    let addresses = [size.at, condition.at, step.at, element.at].into_iter().flatten().collect();
    it.head = Head::Foreach { item, source, addresses };
    it.body.remove(0);
    Some(())
}
