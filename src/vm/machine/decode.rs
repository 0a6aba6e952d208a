//! Decodes the bytecode ahead of the run, from every word.

use crate::program::{Address, HeapIndex, Opcode};

pub const WORD: u32 = 4;
/// As many as a binary operator has.
pub const BUNDLED_PUSHES: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Action {
    /// The operand is 0 for an opcode that has none.
    Known(Opcode, u32),
    Unknown(u32),
    Truncated,
}

/// An instruction with the pushes before it. Most instructions are pushes, so taking them along
/// saves most of the dispatches.
#[derive(Clone, Copy, Debug)]
pub struct Bundle {
    pub pushes: [HeapIndex; BUNDLED_PUSHES],
    pub push_count: u32,
    pub action: Action,
    pub idiom: Idiom,
}

/// A bundle whose instruction takes just its own pushes, and so can do without the stack.
#[derive(Clone, Copy, Debug)]
pub enum Idiom {
    None,
    /// Three pushes and the extern in this slot, which may turn out to be an operator.
    Operator(HeapIndex),
    /// One push and JUMP_IF_FALSE, to an address that is a multiple of 4.
    Branch(Address),
    Copy,
}

impl Idiom {
    fn of(push_count: usize, action: Action) -> Self {
        match (push_count, action) {
            (3, Action::Known(Opcode::Extern, slot)) => Self::Operator(HeapIndex(slot)),
            (1, Action::Known(Opcode::JumpIfFalse, target)) if target.is_multiple_of(WORD) => {
                Self::Branch(Address(target))
            }
            (2, Action::Known(Opcode::Copy, _)) => Self::Copy,
            _ => Self::None,
        }
    }
}

/// The instruction at a byte offset inside the code.
pub fn action_at(code: &[u8], offset: usize) -> Action {
    let word_at = |at: usize| Some(u32::from_be_bytes(*code.get(at..)?.first_chunk()?));
    let Some(word) = word_at(offset) else { return Action::Truncated };
    match (Opcode::from_word(word), word_at(offset + WORD as usize)) {
        (None, _) => Action::Unknown(word),
        (Some(opcode), _) if opcode.operand().is_none() => Action::Known(opcode, 0),
        (Some(opcode), Some(operand)) => Action::Known(opcode, operand),
        (Some(_), None) => Action::Truncated,
    }
}

pub fn bundles(code: &[u8]) -> Vec<Bundle> {
    let bundle_at = |mut offset: usize| {
        let (mut pushes, mut count) = ([HeapIndex(0); BUNDLED_PUSHES], 0);
        let push_size = Opcode::Push.size() as usize;
        while let Action::Known(Opcode::Push, index) = action_at(code, offset)
            && count < BUNDLED_PUSHES
            && offset + push_size < code.len()
        {
            pushes[count] = HeapIndex(index);
            (count, offset) = (count + 1, offset + push_size);
        }
        let action = action_at(code, offset);
        Bundle { pushes, push_count: count as u32, action, idiom: Idiom::of(count, action) }
    };
    (0..code.len()).step_by(WORD as usize).map(bundle_at).collect()
}
