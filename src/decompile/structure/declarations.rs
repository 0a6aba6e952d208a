//! Declares each local as late and as deep as all of its uses allow.

use std::collections::BTreeMap;

use crate::decompile::tree::{Class, Expr, Head, Node, Passing, Shape, Statement, Var};

/// A statement, by its position and its body's in each list that leads to it.
type Path = Vec<(usize, usize)>;

/// The first and the last statement that use a variable, in the deepest list that holds all uses.
struct Extent {
    list: Path,
    first: usize,
    last: usize,
}

pub fn declare(class: &Class, body: &mut Vec<Statement>) {
    let mut extents = BTreeMap::new();
    find_extents(class, body, &mut Vec::new(), &mut extents);
    let mut by_list: BTreeMap<Path, Vec<(usize, bool, Var)>> = BTreeMap::new();
    for (var, Extent { list, first, last }) in extents {
        by_list.entry(list).or_default().push((first, first == last, var));
    }
    // The deeper and later lists come first, while the paths to them still hold.
    for (path, mut variables) in by_list.into_iter().rev() {
        let Some(list) =
            path.iter().try_fold(&mut *body, |list, &(at, inner)| list[at].bodies_mut().nth(inner))
        else {
            continue;
        };
        if list.iter().any(|it| it.as_label().is_some()) {
            // No `goto` may skip a default, nor come back to it.
            variables.iter_mut().filter(|it| class[it.2].needs_default).for_each(|it| it.0 = 0);
        }
        variables.sort_unstable();
        let mut variables = variables.into_iter().peekable();
        for (index, mut statement) in std::mem::take(list).into_iter().enumerate() {
            while let Some((_, is_only_here, var)) = variables.next_if(|(at, ..)| *at == index) {
                if !class[var].needs_default && may_declare(&statement, var, is_only_here) {
                    statement.declares.push(var);
                } else {
                    list.push(Statement { shape: Shape::Declaration, declares: vec![var] });
                }
            }
            list.push(statement);
        }
    }
}

fn find_extents(
    class: &Class,
    body: &[Statement],
    path: &mut Path,
    extents: &mut BTreeMap<Var, Extent>,
) {
    for (index, statement) in body.iter().enumerate() {
        let mut note = |var: Var| {
            let found = extents.entry(var).or_insert_with(|| Extent {
                list: path.clone(),
                first: index,
                last: index,
            });
            let shared = found.list.iter().zip(&*path).take_while(|(a, b)| a == b).count();
            found.first = found.list.get(shared).map_or(found.first, |(at, _)| *at);
            found.last = path.get(shared).map_or(index, |(at, _)| *at);
            found.list.truncate(shared);
        };
        if let Some(Head::Foreach { item, .. }) = statement.as_head() {
            note(*item);
        }
        statement.visit_heads(&mut |head| {
            head.accesses(&mut |var, _| {
                if class[var].is_local() && !class[var].is_parameter {
                    note(var);
                }
            });
        });
        for (inner, body) in statement.bodies().enumerate() {
            path.push((index, inner));
            find_extents(class, body, path, extents);
            path.pop();
        }
    }
}

/// Whether the statement's head can be `T var = …`, or can hold `out T var`.
fn may_declare(statement: &Statement, var: Var, is_only_here: bool) -> bool {
    let is_initialised = |head: &Expr| {
        head.as_assignment().is_some_and(|(target, value)| target == var && !value.mentions(var))
    };
    let is_out = |head: &Expr| {
        let mut mentions = Vec::new();
        head.visit(&mut |it| mentions.extend(it.variable().filter(|it| *it == var).map(|_| it)));
        let is_out = |it: &&Expr| matches!(it.node, Node::Place(_, Passing::Out));
        mentions.first().is_some_and(is_out)
            && mentions.iter().skip(1).all(|it| it.as_read().is_some())
    };
    match (&statement.shape, statement.as_head()) {
        (Shape::Simple(head), _) => is_initialised(head) || is_out(head),
        (Shape::If(it), _) => it.arms.first().is_some_and(|arm| is_out(&arm.condition)),
        (_, Some(Head::For { first: Some(first), .. })) => is_initialised(first) && is_only_here,
        (_, Some(Head::Foreach { item, .. })) => *item == var,
        _ => false,
    }
}
