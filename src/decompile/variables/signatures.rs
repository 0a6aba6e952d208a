//! Gives methods their parameters and results, and calls their arguments.
//!
//! `p = x; F(); y = r` becomes `p = x; r = F(p); y = r`, and `F` ends in `return r`.

use std::collections::{BTreeMap, BTreeSet};

use super::known::Known;
use super::storage::{Traffic, stand_in};
use crate::compilers::{Purpose, is_laid_out_backwards, says_it_has_parameters};
use crate::decompile::tree::{
    Access, BOOLEAN, Calls, Class, Expr, MethodId, Node, OWNERSHIP_REQUEST, Passing, Place,
    Storage, Uses, Var, Variable,
};

#[derive(Clone, Copy, Default)]
struct Ways {
    enters: bool,
    leaves: bool,
}

pub fn write(class: &mut Class, calls: &Calls, known: &Known, traffic: Vec<Traffic>) {
    let mut ways = vec![BTreeMap::<Var, Ways>::new(); class.methods.len()];
    for traffic in traffic {
        match traffic {
            Traffic::In(method, var) => ways[method.0].entry(var).or_default().enters = true,
            Traffic::Out(method, var) => ways[method.0].entry(var).or_default().leaves = true,
        }
    }
    // What had to be a field is still a parameter or a result to other behaviours.
    for (Place { method, .. }, statement) in
        class.places().filter(|(it, _)| class[it.method].event.is_some())
    {
        statement.accesses(&mut |var, access| match (class[var].purpose, access) {
            _ if class[var].storage != Storage::Field => {}
            (Purpose::Parameter(_), Access::Read) if known.may_take(class, method, var) => {
                ways[method.0].entry(var).or_default().enters = true;
            }
            (Purpose::Result(_), Access::Write) => {
                ways[method.0].entry(var).or_default().leaves = true
            }
            _ => {}
        });
    }
    claim_unused_parameters(class, known, &mut ways);
    let mut signatures = Vec::new();
    for (id, mut ways) in class.method_ids().zip(ways) {
        let is_result = |(var, way): &(&Var, &Ways)| {
            !way.enters && matches!(class[**var].purpose, Purpose::Result(_) | Purpose::Handover)
        };
        let may_answer = class[id].result.is_none()
            && (class[id].built_in().is_none() || class[id].event == Some(OWNERSHIP_REQUEST));
        let result = ways.iter().find(is_result).map(|(var, _)| *var).filter(|_| may_answer);
        ways.retain(|var, _| Some(*var) != result);
        let parameters: Vec<_> = match known.fixed(id) {
            Some(list) => list.iter().map(|&var| (var, Passing::Value)).collect(),
            None => in_order(class, &ways),
        };
        for &call in &calls.of[id.0] {
            write_call(class, &known.uses, call, id, &parameters, result);
        }
        signatures.push((id, parameters, result));
    }
    // This adds statements, after which the places of the calls no longer hold.
    for (id, parameters, result) in signatures {
        write_method(class, id, parameters, result);
    }
}

/// An entry point's name may say that it has parameters, though it reads none. Slots are laid out
/// in the order of the code, so the first spare one after those of the earlier methods is its own.
fn claim_unused_parameters(class: &Class, known: &Known, ways: &mut [BTreeMap<Var, Ways>]) {
    let is_spare = |&var: &Var| {
        matches!(class[var].purpose, Purpose::Parameter(_))
            && known.uses.total(var) == 0
            && !known.is_taken(var)
    };
    let mut spare: BTreeSet<_> = class.slots().filter(is_spare).collect();
    claim_those_of_callers(class, &mut spare, ways);
    let mut floor = Var(0);
    for (id, ways) in class.method_ids().zip(ways) {
        let mut own = ways.keys().copied().filter(|it| class[*it].purpose != Purpose::Handover);
        let (first, last) = (own.next(), own.next_back());
        let between =
            first.zip(last).into_iter().flat_map(|(first, last)| spare.range(first..last));
        let mut claimed: Vec<_> = between.copied().collect();
        let lacks = class[id].event.is_some_and(says_it_has_parameters)
            && claimed.is_empty()
            && !known.is_fixed(id)
            && !ways.keys().any(|it| matches!(class[*it].purpose, Purpose::Parameter(_)));
        if lacks {
            claimed.extend(spare.range(first.unwrap_or(floor)..).next().or(spare.last()));
        }
        for var in claimed {
            spare.remove(&var);
            ways.entry(var).or_default().enters = true;
            floor = floor.max(var);
        }
        for statement in class[id].statements().filter(|_| !spare.is_empty()) {
            statement.visit(&mut |node| {
                floor = floor.max(Var(node.as_constant().map_or(0, |it| it.index())))
            });
        }
    }
}

/// Another class of the project sets all of a method's parameters, whose slots lie side by side.
fn claim_those_of_callers(
    class: &Class,
    spare: &mut BTreeSet<Var>,
    ways: &mut [BTreeMap<Var, Ways>],
) {
    let Some(peers) = class.peers.filter(|_| !spare.is_empty()) else { return };
    let slots: BTreeMap<_, _> =
        class.slots().filter_map(|it| Some((class[it].symbol?, it))).collect();
    for (method, ways) in class.methods.iter().zip(ways) {
        let lists = method.event.and_then(|it| peers.calls.get(it)).into_iter().flatten();
        let lists = lists.filter_map(|list| {
            list.iter().map(|it| slots.get(&**it).copied()).collect::<Option<Vec<_>>>()
        });
        let is_parameter = |var: &&Var| matches!(class[**var].purpose, Purpose::Parameter(_));
        let fits = |list: &Vec<Var>| {
            list.is_sorted_by(|first, second| first.0 + 1 == second.0)
                && list.iter().all(|it| spare.contains(it) || ways.contains_key(it))
                && ways.keys().filter(is_parameter).all(|it| list.contains(it))
        };
        for var in lists.filter(fits).max_by_key(Vec::len).unwrap_or_default() {
            if spare.remove(&var) {
                ways.entry(var).or_default().enters = true;
            }
        }
    }
}

fn in_order(class: &Class, ways: &BTreeMap<Var, Ways>) -> Vec<(Var, Passing)> {
    let passing = |way: &Ways| match (way.enters, way.leaves) {
        (true, true) => Passing::Ref,
        (false, true) => Passing::Out,
        (_, false) => Passing::Value,
    };
    let passed =
        ways.iter().filter(|(var, way)| way.enters || class[**var].storage != Storage::Field);
    let mut parameters: Vec<_> = passed.map(|(var, way)| (*var, passing(way))).collect();
    if parameters.iter().any(|(var, _)| class[*var].symbol.is_some_and(is_laid_out_backwards)) {
        parameters.reverse();
    }
    parameters
}

fn write_call(
    class: &mut Class,
    uses: &Uses,
    place: Place,
    callee: MethodId,
    parameters: &[(Var, Passing)],
    result: Option<Var>,
) {
    let argument = |&(var, passing): &(Var, Passing)| {
        let var = stand_in(class, place, var).unwrap_or(var);
        match (passing, class[var].slot) {
            (Passing::Value, Some(slot)) if uses.total(var) == 0 && var.0 == slot.index() => {
                Node::Constant(slot)
            }
            (Passing::Value, None) => Node::Default(class[var].ty.clone()),
            (Passing::Value, _) => Node::Read(var),
            _ => Node::Place(var, passing),
        }
    };
    let arguments: Vec<Expr> = parameters.iter().map(|it| argument(it).into()).collect();
    let from_stack = class[callee].parameters.len();
    let result = result.filter(|&var| class[var].storage != Storage::Field);
    let statement = class.statement_mut(place);
    if let Node::Call(_, operands) = &mut statement.value_mut().node {
        operands.truncate(from_stack);
        operands.extend(arguments);
    }
    if let Some(result) = result {
        *statement = Expr::assign(result, statement.take());
    }
}

fn write_method(
    class: &mut Class,
    id: MethodId,
    parameters: Vec<(Var, Passing)>,
    result: Option<Var>,
) {
    for (var, passing) in parameters {
        let own = class.add(Variable {
            storage: Storage::Named,
            is_parameter: true,
            is_exported: false,
            is_known_by_name: false,
            ..class[var].clone()
        });
        class[id].parameters.push((own, passing));
        if class[var].storage == Storage::Field {
            class[id].blocks[0].statements.insert(0, Expr::assign(var, Node::Read(own).into()));
        }
    }
    let Some(result) = result else { return };
    let is_request = class[id].event == Some(OWNERSHIP_REQUEST);
    class[id].result =
        Some(if is_request { class.types.get(BOOLEAN) } else { class[result].ty.clone() });
    if let Purpose::Result(Some(name)) = class[result].purpose {
        class[id].label = class[id].label.or(Some(name));
    }
    for end in class[id].statements_mut().filter(|it| matches!(it.node, Node::Return(_))) {
        end.node = Node::Return(Some(Expr::read(result).into()));
    }
}
