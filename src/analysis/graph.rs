//! The control flow as data: functions, their blocks, and what each instruction takes off the stack.
//!
//! A block is a run of instructions in one function with one known stack. Code that is reached
//! with two stacks, or from two functions, so stands in two blocks, and nothing is ever merged.

use std::ops::{Index, Range};

use foldhash::HashMap;
use smallvec::{SmallVec, smallvec};

use super::chart::Point;
use super::code::Code;
use super::stack::{Bottom, Operand, Stack};
use crate::program::{Address, HeapIndex};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FunctionId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(pub usize);

#[derive(Default)]
pub struct Graph {
    pub functions: Vec<Function>,
    pub blocks: Vec<Block>,
    pub steps: Vec<Step>,
    pub(super) operands: Vec<Operand>,
    pub underflows: Vec<Underflow>,
    /// The code was too tangled to be followed to its end.
    pub is_incomplete: bool,
}

/// Where a caller puts the address to come back to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Link {
    /// On the stack, under this many arguments.
    Stack(u32),
    Variable(HeapIndex),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Event,
    Called(Link),
    /// Code that nothing is known to reach.
    Unreached,
}

pub struct Function {
    pub start: usize,
    pub origin: Origin,
    /// Whether an event can lead here.
    pub is_live: bool,
    /// The entry comes first.
    pub blocks: Vec<BlockId>,
    /// The blocks that end in a call of it.
    pub callers: Vec<BlockId>,
    /// Each stack that it can return with.
    pub outcomes: Vec<Stack>,
    /// How many entries it surely takes off its caller's stack, on some path.
    pub takes: u32,
}

pub struct Block {
    pub function: FunctionId,
    /// Empty in a block that only stands for a call or a halt.
    pub code: Range<usize>,
    /// The position of the instruction that leads to the exit.
    pub last: usize,
    pub steps: Range<usize>,
    pub exit: Exit,
}

pub enum Exit {
    Next(BlockId),
    /// The condition is the operand of the block's last step.
    Branch {
        then: BlockId,
        otherwise: BlockId,
    },
    /// A jump through a slot, with each address that the slot is known to hold.
    Indirect(Vec<(Address, BlockId)>),
    Call(Box<Call>),
    /// With the position of its stack among the function's outcomes.
    Return(usize),
    Halt(Stack),
    /// Unreached code leads into code that another function has.
    Rejoin,
    /// What comes next is no instruction, or wasn't followed.
    Unknown,
}

pub struct Call {
    pub callee: FunctionId,
    pub stack: Stack,
    /// `None` where an event gives its own body an address that halts.
    pub returns_to: Option<usize>,
    /// Where the caller goes on after each of the callee's outcomes.
    pub resumes: SmallVec<[BlockId; 2]>,
}

/// An instruction that takes something off the stack.
pub struct Step {
    pub position: usize,
    pub block: BlockId,
    /// For an `EXTERN`: `None` if it isn't known which one, and else whether it takes an instance.
    pub has_instance: Option<bool>,
    pub(super) operands: Range<usize>,
    /// How many of the entries under its operands are recorded, just before those.
    pub(super) waiting: u8,
}

impl Step {
    /// The slot that names the extern, if this calls one whose signature is known.
    pub fn callee(&self, code: &Code) -> Option<HeapIndex> {
        self.has_instance.and(code.instructions[self.position].slot())
    }
}

/// An instruction or a call that surely takes more than the stack holds, on some path.
pub struct Underflow {
    pub position: usize,
    pub takes: usize,
    pub holds: usize,
}

impl Underflow {
    pub(super) fn of(position: usize, takes: usize, stack: &Stack) -> Option<Self> {
        let holds = stack.entries.len();
        let is_sure = stack.bottom == Bottom::Empty && !stack.doubt.may_hold_more;
        (is_sure && holds < takes).then_some(Self { position, takes, holds })
    }
}

impl Graph {
    /// With about the room that compiled code needs.
    pub(super) fn with_room_for(code: &Code) -> Self {
        Self {
            blocks: Vec::with_capacity(code.end() / 4),
            steps: Vec::with_capacity(code.end() / 3),
            operands: Vec::with_capacity(code.end()),
            ..Self::default()
        }
    }

    /// In the order of their pushes.
    pub fn operands(&self, step: &Step) -> &[Operand] {
        &self.operands[step.operands.clone()]
    }

    /// The topmost of the function's own entries that stay on the stack while a step runs.
    pub fn waiting(&self, step: &Step) -> &[Operand] {
        &self.operands[step.operands.start - usize::from(step.waiting)..step.operands.start]
    }

    pub fn blocks(&self) -> impl Iterator<Item = (BlockId, &Block)> {
        (0..).map(BlockId).zip(&self.blocks)
    }

    pub fn functions(&self) -> impl Iterator<Item = (FunctionId, &Function)> {
        (0..).map(FunctionId).zip(&self.functions)
    }

    /// The function of each event, by its name.
    pub fn events<'p>(&self, code: &Code<'p>) -> HashMap<&'p str, FunctionId> {
        let events = self.functions().filter(|(_, function)| function.origin == Origin::Event);
        let starts: HashMap<_, _> = events.map(|(id, function)| (function.start, id)).collect();
        code.events().into_iter().filter_map(|(name, at)| Some((name, *starts.get(&at)?))).collect()
    }

    /// Just before the step at this position.
    pub fn point(&self, step: usize) -> Point {
        Point { block: self.steps[step].block.0, index: step }
    }

    /// After the last step of a block, and before a call that ends it.
    pub fn exit_point(&self, block: BlockId) -> Point {
        Point { block: block.0, index: self[block].steps.end }
    }

    pub fn call(&self, block: BlockId) -> Option<&Call> {
        match &self[block].exit {
            Exit::Call(call) => Some(call),
            _ => None,
        }
    }

    /// The underflow of a call whose callee takes more than it is given.
    pub(super) fn short_call(&self, block: BlockId) -> Option<Underflow> {
        let call = self.call(block)?;
        Underflow::of(self[block].last, self[call.callee].takes as usize, &call.stack)
    }

    /// What each caller of `function` has this far below the top of its stack.
    pub fn passed(
        &self,
        function: FunctionId,
        depth: u32,
    ) -> impl Iterator<Item = (BlockId, Operand)> {
        self[function].callers.iter().map(move |&caller| {
            let operand = self.call(caller).and_then(|call| call.stack.peek(depth as usize));
            (caller, operand.unwrap_or(Operand::Unknown))
        })
    }

    /// The link through which every event ends, if none can end in another way.
    pub(super) fn link_of_all_events(&self) -> Option<Link> {
        let events = self.functions().filter(|(_, function)| function.origin == Origin::Event);
        let mut bodies = events.map(|(id, _)| Some(self[self.body_of(id)?].origin));
        let first = bodies.next()??;
        let Origin::Called(link) = first else { return None };
        let halts = |block: &Block| {
            matches!(block.exit, Exit::Halt(_))
                && matches!(self[block.function].origin, Origin::Called(_))
        };
        (bodies.all(|other| other == Some(first)) && !self.blocks.iter().any(halts)).then_some(link)
    }

    /// The function that does the work, if this one only gives it an address that halts.
    pub fn body_of(&self, function: FunctionId) -> Option<FunctionId> {
        let call = self.call(self[function].blocks[0])?;
        call.returns_to.is_none().then_some(call.callee)
    }
}

impl Exit {
    /// The blocks of the same function that can come next.
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match self {
            Self::Next(next) => smallvec![*next],
            Self::Branch { then, otherwise } => smallvec![*then, *otherwise],
            Self::Indirect(cases) => cases.iter().map(|(_, block)| *block).collect(),
            Self::Call(call) => call.resumes.clone(),
            Self::Return(_) | Self::Halt(_) | Self::Rejoin | Self::Unknown => SmallVec::new(),
        }
    }
}

impl Index<BlockId> for Graph {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.blocks[id.0]
    }
}

impl Index<FunctionId> for Graph {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        &self.functions[id.0]
    }
}
