//! Drops the copies that only move return addresses about, and others that nothing ever looks at.
//!
//! `saved = link; link = 0x40; F(); link = saved` becomes `F()`.

use foldhash::{HashMap, HashSet};

use super::methods::Passed;
use crate::analysis::{Analysis, Operand, passed_slots};
use crate::catalog::OLD_VALUE_PREFIX;
use crate::compilers::Purpose;
use crate::decompile::tree::{Access, Class, Expr, Form, Var, is};
use crate::program::Opcode;

pub fn remove(class: &mut Class, analysis: &Analysis, passed: &Passed) {
    let mut sources = vec![Vec::new(); class.variables.len()];
    let mut is_needed = vec![false; class.variables.len()];
    for var in address_holders(class, analysis) {
        class[var].purpose = Purpose::Temporary;
    }
    let mut open: Vec<_> =
        class.slots().filter(|&it| class[it].purpose != Purpose::Temporary).collect();
    for statement in class.statements() {
        let target = moved_to(class, statement);
        statement.accesses(&mut |var, access| match (target, access) {
            (Some(target), Access::Read) => sources[target.0].push(var),
            (None, Access::Read) => open.push(var),
            (_, Access::Write) => {}
        });
    }
    let depths: HashMap<_, _> = passed.variables.iter().map(|(&key, &var)| (var, key)).collect();
    let on_stacks = passed.calls.values().flat_map(|call| &call.stack.entries);
    let mut on_stacks = on_stacks.filter_map(|operand| operand.slot());
    while let Some(var) = open.pop() {
        if !std::mem::replace(&mut is_needed[var.0], true) {
            open.append(&mut sources[var.0]);
            // What a subroutine takes from the stack is no argument yet, and so no read.
            let Some(&(method, depth)) = depths.get(&var) else { continue };
            let given =
                passed_slots(&analysis.graph, passed.functions[method.0], Operand::Passed(depth));
            let given = given.unwrap_or_else(|| on_stacks.by_ref().collect());
            open.extend(
                given
                    .into_iter()
                    .filter(|&it| class.program.slot(it).is_some())
                    .map(|it| Var(it.index())),
            );
        }
    }
    let mut methods = std::mem::take(&mut class.methods);
    for block in methods.iter_mut().flat_map(|method| &mut method.blocks) {
        block.statements.retain(|it| moved_to(class, it).is_none_or(|target| is_needed[target.0]));
    }
    class.methods = methods;
}

/// The slot that a statement fills, if it is a copy or a look into a jump table.
fn moved_to(class: &Class, statement: &Expr) -> Option<Var> {
    let (target, value) = statement.as_assignment()?;
    let is_lookup = value.as_extern().is_some_and(|(callee, operands)| {
        let table = operands.first().and_then(Expr::as_read);
        callee.is_element(Form::Get)
            && is(&callee.owner, "SystemUInt32Array")
            && table.is_some_and(|table| class[table].purpose == Purpose::Temporary)
    });
    // A narrowing copy says what type a result has.
    let is_copy = value.as_read().is_some_and(|source| {
        class[source].slot.is_none()
            || !class[source].ty.is_object()
            || class[target].ty.is_object()
    });
    (class[target].slot.is_some() && (is_copy || is_lookup)).then_some(target)
}

/// The slots that are jumped through, those that start as an address, and all that they are copied
/// to or from. Whatever their names, they are no part of the class.
fn address_holders(class: &Class, analysis: &Analysis) -> Vec<Var> {
    let jumps = analysis.code.instructions.iter().enumerate();
    let jumps = jumps.filter(|(_, it)| it.opcode() == Some(Opcode::JumpIndirect));
    // What sets the slot of such a jump may be out of sight, as a computed name is.
    let untold = jumps.clone().filter(|(position, _)| analysis.addresses.is_untold(*position));
    let untold: HashSet<_> = untold.filter_map(|(_, jump)| jump.slot()).collect();
    let may_hold = |var: &Var| {
        let Some(variable) = class.variables.get(var.0) else { return false };
        variable.ty.udon.starts_with("SystemUInt32")
            && !variable.is_known_by_name
            && variable.symbol.is_none_or(|name| !name.starts_with(OLD_VALUE_PREFIX))
            && variable.slot.is_none_or(|slot| !untold.contains(&slot))
            && matches!(
                variable.purpose,
                Purpose::Field(_) | Purpose::Local(_) | Purpose::Temporary
            )
    };
    let mut partners = vec![Vec::new(); class.variables.len()];
    for (target, source) in class.statements().filter_map(Expr::as_copy) {
        if may_hold(&target) && may_hold(&source) {
            partners[target.0].push(source);
            partners[source.0].push(target);
        }
    }
    let first_values = class
        .program
        .slots()
        .map(|(slot, _)| slot)
        .filter(|&slot| analysis.addresses.holds_addresses(slot));
    let slots = jumps.filter_map(|(_, jump)| jump.slot()).chain(first_values);
    let mut holders: Vec<_> = slots.map(|slot| Var(slot.index())).filter(may_hold).collect();
    let mut done = 0;
    while let Some(&holder) = holders.get(done) {
        holders.append(&mut partners[holder.0]);
        done += 1;
    }
    holders
}
