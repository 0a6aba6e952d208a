//! Makes parameters of what a subroutine takes from its caller's stack.
//!
//! The stack holds slots, not values. So a parameter is `ref`, unless the subroutine only reads it,
//! and does so before anything can have changed the slot.

use std::collections::BTreeMap;

use super::methods::{Passed, UNKNOWN_OPERAND, gap, stack_parameter};
use crate::analysis::Operand;
use crate::decompile::tree::{
    Class, Effects, Expr, Label, Method, MethodId, Node, OBJECT, Passing, Storage, Uses, Var,
    callee_of,
};

/// An argument is handed on through at most this many subroutines.
const MOST_HANDOVERS: usize = 16;
/// A subroutine that takes more from the stack than this is marked as a gap where it is called.
const MOST_PARAMETERS: usize = 64;

struct Site {
    caller: MethodId,
    label: Label,
    callee: MethodId,
}

pub fn pass(class: &mut Class, passed: Passed) {
    let uses = Uses::of(class);
    let mut parameters = vec![BTreeMap::new(); class.methods.len()];
    for (&(method, depth), &var) in &passed.variables {
        if uses.total(var) > 0 {
            parameters[method.0].insert(depth, var);
        }
    }
    let mut sites: Vec<_> = (passed.calls.keys())
        .filter_map(|&(caller, label)| {
            let mut statements = class[caller].blocks[label].statements.iter();
            Some(Site { caller, label, callee: statements.find_map(callee_of)? })
        })
        .collect();
    sites.sort_by_key(|site| (site.caller, site.label));
    let operand = |site: &Site, depth: u32| {
        passed.calls[&(site.caller, site.label)].stack.peek(depth as usize)
    };
    for _ in 0..MOST_HANDOVERS {
        for site in &sites {
            for depth in
                Vec::from_iter(parameters[site.callee.0].keys().copied().take(MOST_PARAMETERS))
            {
                if let Some(Operand::Passed(own)) = operand(site, depth) {
                    parameters[site.caller.0].entry(own).or_insert_with(|| stack_parameter(class));
                }
            }
        }
    }
    // For each site, the variable that each parameter stands for, first pushed first.
    let arguments: Vec<Option<Vec<(Var, Var)>>> = (sites.iter())
        .map(|site| {
            let own =
                Some(&parameters[site.callee.0]).filter(|own| own.len() <= MOST_PARAMETERS)?;
            let argument = |depth| match operand(site, depth)? {
                Operand::Slot(slot) => class.program.slot(slot).map(|_| Var(slot.index())),
                Operand::Passed(depth) => parameters[site.caller.0].get(&depth).copied(),
                Operand::Unknown => None,
            };
            own.iter()
                .rev()
                .map(|(&depth, &parameter)| Some((parameter, argument(depth)?)))
                .collect()
        })
        .collect();
    let mut given: BTreeMap<Var, Vec<Var>> = BTreeMap::new();
    for &(parameter, argument) in arguments.iter().flatten().flatten() {
        given.entry(parameter).or_default().push(argument);
    }
    for (id, own) in class.method_ids().zip(&parameters) {
        for &var in own.values().rev() {
            let given = given.get(&var).map_or(&[][..], Vec::as_slice);
            let is_handed_on = || given_on(&sites, &arguments, id, var);
            let is_value = own.len() > MOST_PARAMETERS
                || given
                    .iter()
                    .all(|it| class[*it].slot.is_some() && is_constant(class, &uses, *it))
                    && uses.writes(var) == 0
                    && !is_handed_on()
                || uses.writes(var) == 0
                    && is_read_at_once(class, &class[id], var, given)
                    && !is_handed_on();
            class[id].parameters.push((var, if is_value { Passing::Value } else { Passing::Ref }));
            class[var].storage = if is_value { Storage::Named } else { Storage::Reference };
        }
    }
    settle_types(class, &given);
    for (site, arguments) in sites.iter().zip(arguments) {
        let operands = arguments.map(|arguments| {
            let operand = |(parameter, argument): (Var, Var)| match class[parameter].storage {
                Storage::Reference => Node::Place(argument, Passing::Ref).into(),
                _ => Node::Read(argument).into(),
            };
            arguments.into_iter().map(operand).collect()
        });
        let statements = &mut class[site.caller].blocks[site.label].statements;
        for call in statements.iter_mut().filter(|it| callee_of(it).is_some()) {
            match &operands {
                Some(operands) => {
                    call.value_mut().node = Node::Call(site.callee, Vec::clone(operands))
                }
                None => *call = gap(UNKNOWN_OPERAND).at(call.at),
            }
        }
    }
}

fn given_on(
    sites: &[Site],
    arguments: &[Option<Vec<(Var, Var)>>],
    method: MethodId,
    var: Var,
) -> bool {
    let from = sites.partition_point(|site| site.caller < method);
    let own =
        sites[from..].iter().zip(&arguments[from..]).take_while(|(site, _)| site.caller == method);
    own.flat_map(|(_, arguments)| arguments.iter().flatten()).any(|&(_, argument)| argument == var)
}

fn is_constant(class: &Class, uses: &Uses, var: Var) -> bool {
    uses.writes(var) == 0 && class[var].purpose == crate::compilers::Purpose::Temporary
}

/// Whether the parameter is only read before what could write one of the `given` slots.
fn is_read_at_once(class: &Class, method: &Method, parameter: Var, given: &[Var]) -> bool {
    let disturbs = |statement: &Expr| {
        statement.any(&|it| match &it.node {
            Node::Assign(var, _) | Node::Place(var, _) => {
                class[*var].slot.is_none()
                    || given.iter().any(|it| it == var || class[*it].slot.is_none())
            }
            Node::Extern(callee, _) => callee.effects.has_any(Effects::WRITES_VARIABLES),
            other => matches!(other, Node::Call(..)),
        })
    };
    let is_entered_again = method.blocks.iter().any(|block| block.next.contains(&0));
    let first = method.blocks[0].statements.iter().position(disturbs).filter(|_| !is_entered_again);
    let safe = first
        .map_or(if is_entered_again { 0 } else { method.blocks[0].statements.len() }, |at| at + 1);
    !method.statements().any(disturbs)
        || !method.statements().skip(safe).any(|it| it.mentions(parameter))
}

/// A parameter has the type of its arguments. Where they differ it is an object, and so is each
/// variable that it refers to, since `ref` converts nothing.
fn settle_types(class: &mut Class, given: &BTreeMap<Var, Vec<Var>>) {
    let object = class.types.get(OBJECT);
    for _ in 0..MOST_HANDOVERS {
        for (&parameter, arguments) in given {
            let mut types = arguments.iter().map(|it| class[*it].ty.clone());
            let first = types.next().unwrap_or_else(|| object.clone());
            class[parameter].ty =
                if types.all(|ty| ty.udon == first.udon) { first } else { object.clone() };
        }
    }
    for _ in 0..MOST_HANDOVERS {
        for (&parameter, arguments) in given {
            let all = || arguments.iter().chain([&parameter]);
            if class[parameter].storage == Storage::Reference
                && all().any(|it| class[*it].ty.is_object())
            {
                all().for_each(|it| class[*it].ty = object.clone());
            }
        }
    }
}
