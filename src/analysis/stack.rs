//! What is known of the stack at one place in a function.

use smallvec::SmallVec;

use crate::program::HeapIndex;

/// How far down the stack a return address is looked for.
pub const DEEPEST_LINK: usize = 256;

/// One entry of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Slot(HeapIndex),
    /// What the caller left this far below the top.
    Passed(u32),
    Unknown,
}

impl Operand {
    pub fn slot(self) -> Option<HeapIndex> {
        match self {
            Self::Slot(slot) => Some(slot),
            _ => None,
        }
    }
}

/// What lies under the entries that a function has pushed itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Bottom {
    /// Nothing, as in an event.
    Empty,
    /// The caller's stack, less this many entries.
    Passed(u32),
    #[default]
    Unknown,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Stack {
    pub bottom: Bottom,
    /// Last pushed last.
    pub entries: SmallVec<[Operand; 4]>,
    pub doubt: Doubt,
}

/// How the real stack may differ, where an extern's instance or a path had to be inferred. It
/// tells no two stacks apart.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Doubt {
    pub may_hold_more: bool,
    pub may_hold_less: bool,
}

impl PartialEq for Doubt {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Clone for Stack {
    /// `SmallVec`'s own goes element by element.
    fn clone(&self) -> Self {
        Self { entries: SmallVec::from_slice(&self.entries), ..*self }
    }
}

impl Stack {
    pub fn on(bottom: Bottom) -> Self {
        Self { bottom, ..Self::default() }
    }

    /// The entry this far below the top. `None` if the stack isn't that deep.
    pub fn peek(&self, depth: usize) -> Option<Operand> {
        let Some(below) = depth.checked_sub(self.entries.len()) else {
            return Some(self.entries[self.entries.len() - 1 - depth]);
        };
        match self.bottom {
            Bottom::Empty => None,
            Bottom::Passed(taken) => Some(Operand::Passed(taken.saturating_add(below as u32))),
            Bottom::Unknown => Some(Operand::Unknown),
        }
    }

    pub fn drop_top(&mut self, count: usize) {
        let below = count.saturating_sub(self.entries.len());
        self.entries.truncate(self.entries.len().saturating_sub(count));
        self.bottom = match self.bottom {
            Bottom::Empty if below > 0 => Bottom::Unknown,
            Bottom::Passed(taken) => Bottom::Passed(taken.saturating_add(below as u32)),
            bottom => bottom,
        };
    }

    /// How many entries of the caller's stack are surely gone.
    pub fn taken(&self) -> u32 {
        match self.bottom {
            Bottom::Passed(taken) if !self.doubt.may_hold_more => taken,
            _ => 0,
        }
    }

    /// This stack after a call that returns with `outcome`.
    pub fn after_call(&self, outcome: &Self) -> Self {
        let mut stack = self.clone();
        match outcome.bottom {
            Bottom::Passed(taken) => stack.drop_top(taken as usize),
            Bottom::Empty | Bottom::Unknown => stack = Self::default(),
        }
        stack.entries.extend(outcome.entries.iter().map(|&entry| match entry {
            Operand::Passed(depth) => self.peek(depth as usize).unwrap_or(Operand::Unknown),
            entry => entry,
        }));
        stack.doubt.may_hold_more |= outcome.doubt.may_hold_more;
        stack.doubt.may_hold_less |= outcome.doubt.may_hold_less;
        stack
    }
}
