//! Declares each local as late and as deep as all of its uses allow.

use std::collections::BTreeMap;

use crate::decompile::tree::{
    Class, Expr, Head, Node, Passing, Shape, Statement, Var, visit_statements,
};

/// A statement, by its position and its body's in each list that leads to it.
type Path = Vec<(usize, usize)>;

/// The first and the last statement that use a variable, in the deepest list that holds all uses.
struct Extent {
    list: Path,
    first: usize,
    last: usize,
}

pub fn declare(class: &mut Class, body: &mut Vec<Statement>) {
    let mut has_labels = false;
    visit_statements(body, &mut |it| has_labels |= it.as_label().is_some());
    let mut extents = BTreeMap::new();
    find_extents(class, body, &mut Vec::new(), &mut extents);
    let mut by_list: BTreeMap<Path, Vec<(usize, usize, Var)>> = BTreeMap::new();
    for (var, Extent { list, first, last }) in extents {
        by_list.entry(list).or_default().push((first, last, var));
    }
    // The deeper and later lists come first, while the paths to them still hold.
    for (path, mut variables) in by_list.into_iter().rev() {
        let Some(list) =
            path.iter().try_fold(&mut *body, |list, &(at, inner)| list[at].bodies_mut().nth(inner))
        else {
            continue;
        };
        if has_labels {
            give_defaults(class, list, &mut variables);
        }
        variables.sort_unstable();
        let mut variables = variables.into_iter().peekable();
        for (index, mut statement) in std::mem::take(list).into_iter().enumerate() {
            while let Some((_, last, var)) = variables.next_if(|(at, ..)| *at == index) {
                if !class[var].needs_default && may_declare(&statement, var, last == index) {
                    statement.declares.push(var);
                } else {
                    list.push(Statement { shape: Shape::Declaration, declares: vec![var] });
                }
            }
            list.push(statement);
        }
    }
}

/// Mono loses track of what is assigned across a `goto`, so such a variable gets a default. That
/// stands above the list's labels, where no jump can skip it or come back to it.
fn give_defaults(class: &mut Class, list: &[Statement], variables: &mut [(usize, usize, Var)]) {
    let labels: Vec<_> = (0..list.len()).filter(|&at| list[at].as_label().is_some()).collect();
    let labels_before = |index| labels.partition_point(|&at| at < index);
    for (first, last, var) in variables {
        class[*var].needs_default |= labels_before(*first) != labels_before(*last)
            || !may_declare(&list[*first], *var, first == last);
        if class[*var].needs_default && !labels.is_empty() {
            *first = 0;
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
