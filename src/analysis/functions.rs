//! Splits code into functions, and says what each position that is jumped to is for.

use super::addresses::Addresses;
use super::code::Code;
use crate::program::Opcode;

/// Dead code this short is a spare return or jump that a compiler left, not a function.
const LONGEST_LEFTOVER: usize = 3;

/// In order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    None,
    /// Where a jump within a function goes.
    Target,
    /// Where a call comes back to.
    Return,
    /// The inner entry of a method, just after the push of its halting address.
    Body,
    Function,
}

/// The role of each position, the end of the code included.
pub fn roles(code: &Code, addresses: &Addresses) -> Vec<Role> {
    let mut roles = vec![Role::None; code.end() + 1];
    let mut raise = |position: usize, role: Role| roles[position] = role.max(roles[position]);
    let mut is_return = vec![false; code.end() + 1];
    for (position, in_table) in addresses.all(code) {
        is_return[position] |= !in_table
            && position > 0
            && code.instructions[position - 1].opcode() == Some(Opcode::Jump);
        raise(position, if is_return[position] { Role::Return } else { Role::Target });
    }
    // How many jumps within a function begin or end at each position, so as to see what they span.
    let mut spans = vec![0_i32; code.end() + 2];
    for (position, target) in
        (0..code.end()).filter_map(|position| Some((position, code.target(position)?)))
    {
        let is_call = is_return[position + 1] && target < code.end();
        if is_body(code, target) && is_call {
            raise(target - 1, Role::Function);
            raise(target, Role::Body);
        } else if is_call && code.follows_terminator(target) {
            raise(target, Role::Function);
        } else {
            raise(target, Role::Target);
            if !is_call && target < code.end() && !code.is_entry_point(target) {
                spans[position.min(target) + 1] += 1;
                spans[position.max(target) + 1] -= 1;
            }
        }
    }
    (0..=code.end())
        .filter(|&position| code.is_entry_point(position))
        .for_each(|position| raise(position, Role::Function));
    let mut spanning = 0;
    for position in 0..code.end() {
        spanning += spans[position];
        if position == 0 || (spanning == 0 && is_uncalled_function(code, &roles, position)) {
            roles[position] = Role::Function;
        }
    }
    roles
}

/// UdonSharp starts every method, public or not, with a push of the address that halts.
fn is_body(code: &Code, position: usize) -> bool {
    let Some(outer) = position.checked_sub(1) else { return false };
    let pushed = code
        .pushed_before(position)
        .next()
        .and_then(|slot| code.program.slot(slot)?.value.as_u32());
    pushed.is_some_and(|word| word > code.program.code_end().0)
        && (code.is_entry_point(outer) || code.follows_terminator(outer))
}

fn is_uncalled_function(code: &Code, roles: &[Role], position: usize) -> bool {
    let goes_on = |at: usize| {
        at + 1 < code.end()
            && !code.instructions[at].is_terminator()
            && roles[at + 1] != Role::Function
    };
    roles[position] == Role::None
        && code.instructions[position - 1].is_terminator()
        && (position..position + LONGEST_LEFTOVER).all(goes_on)
}
