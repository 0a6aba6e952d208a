//! Follows the code from each event, and builds the [`Graph`].
//!
//! Udon has no call instruction. A jump is taken for a call if the address after it is on the
//! stack or has just been put in a variable, and an indirect jump for a return if its slot holds
//! that address. Every other jump is followed as it stands, which is always right, only longer.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use foldhash::{HashMap, HashSet};
use smallvec::{Array, SmallVec, smallvec};

use super::chart::Point;
use super::code::{Code, Signatures};
use super::graph::{
    Block, BlockId, Call, Exit, Function, FunctionId, Graph, Link, Origin, Step, Underflow,
};
use super::operands::{Arguments, Instances, taken_by};
use super::prologue::prologue;
use super::stack::{Bottom, DEEPEST_LINK, Operand, Stack};
use crate::catalog::Api;
use crate::program::{Address, HeapIndex, Opcode};

/// With more stacks than this at one place, the stack there counts as unknown.
const MOST_STACKS: usize = 16;
/// How many variables a path remembers addresses in.
const MOST_HOLDERS: usize = 8;
/// How many of the entries under its operands a step records.
const MOST_WAITING: usize = 8;
/// The walk gives up after this much work for each instruction.
const WORK_PER_INSTRUCTION: usize = 6;

/// What a walk can't see by itself, and learns from the one before.
#[derive(Default)]
pub struct Hints {
    /// The addresses that each indirect jump can go to.
    pub targets: HashMap<usize, BTreeSet<Address>>,
    /// Slots that were taken for constants, but are written.
    pub variables: HashSet<HeapIndex>,
    /// What looked like a call at this position with this link, but never returns.
    pub false_calls: HashSet<(usize, Link)>,
    /// The extern or the call at this position runs code that may write this slot.
    pub overwritten: HashSet<(usize, HeapIndex)>,
}

/// What a walk found, and what it rests on.
#[derive(Default)]
pub struct Walk {
    pub graph: Graph,
    /// The slots that were taken to keep their first value.
    pub constants: Vec<HeapIndex>,
    /// The constants that are pushed as return addresses, whether or not the call returns.
    pub links: Vec<HeapIndex>,
    pub kept: Vec<Kept>,
}

/// A variable that was taken to keep an address while an extern or a callee runs.
pub struct Kept {
    pub slot: HeapIndex,
    /// The address is the one that the function returns to.
    pub is_link: bool,
    pub position: usize,
    pub point: Point,
}

#[derive(Clone, Default)]
struct State {
    stack: Stack,
    /// The variables that hold the function's return address.
    holders: SmallVec<[HeapIndex; 2]>,
    /// The variables that were given a constant in this block, each with that constant.
    copies: SmallVec<[(HeapIndex, HeapIndex); 1]>,
}

struct Walker<'a> {
    code: &'a Code<'a>,
    signatures: &'a Signatures<'a>,
    hints: &'a Hints,
    instances: Instances<'a>,
    walk: Walk,
    /// The positions that a direct jump goes to.
    is_target: Vec<bool>,
    is_visited: Vec<bool>,
    /// The state in which each block starts.
    states: Vec<State>,
    blocks_at: HashMap<(FunctionId, usize), SmallVec<[BlockId; 1]>>,
    functions_at: HashMap<(usize, Origin), FunctionId>,
    /// Callees come before their callers and earlier code before later, so that a block has
    /// usually been reached by all of its paths when its turn comes.
    pending: BinaryHeap<(FunctionId, Reverse<usize>, BlockId)>,
    is_live: bool,
    work_left: usize,
}

pub fn walk(code: &Code, signatures: &Signatures, api: Option<&Api>, hints: &Hints) -> Walk {
    let mut is_target = vec![false; code.end() + 1];
    (0..code.end()).filter_map(|at| code.target(at)).for_each(|target| is_target[target] = true);
    let mut walker = Walker {
        code,
        signatures,
        hints,
        instances: Instances::new(code, signatures, api),
        walk: Walk { graph: Graph::with_room_for(code), ..Walk::default() },
        is_target,
        is_visited: vec![false; code.end() + 1],
        states: Vec::with_capacity(code.end() / 4),
        blocks_at: HashMap::with_capacity_and_hasher(code.end() / 6, Default::default()),
        functions_at: HashMap::default(),
        pending: BinaryHeap::new(),
        is_live: true,
        work_left: WORK_PER_INSTRUCTION * code.end() + (1 << 16),
    };
    for (_, start) in code.events() {
        walker.function(start, Origin::Event);
        walker.drain();
    }
    walker.is_live = false;
    for start in 0..code.end() {
        if !walker.is_visited[start] && walker.work_left > 0 {
            walker.function(start, Origin::Unreached);
            walker.drain();
        }
    }
    let graph = &mut walker.walk.graph;
    let short_calls: Vec<_> = graph.blocks().filter_map(|(id, _)| graph.short_call(id)).collect();
    graph.underflows.extend(short_calls);
    graph.is_incomplete = walker.work_left == 0;
    walker.walk
}

impl Walker<'_> {
    fn drain(&mut self) {
        while let Some((_, _, block)) = self.pending.pop().filter(|_| self.work_left > 0) {
            self.walk.graph.blocks[block.0].exit = self.follow(block);
            self.resume_calls(block);
        }
    }

    fn function(&mut self, start: usize, origin: Origin) -> FunctionId {
        let functions = &mut self.walk.graph.functions;
        let id = *self.functions_at.entry((start, origin)).or_insert(FunctionId(functions.len()));
        if id.0 == functions.len() {
            let (blocks, callers, outcomes) = Default::default();
            let is_live = self.is_live;
            functions.push(Function {
                start,
                origin,
                is_live,
                blocks,
                callers,
                outcomes,
                takes: 0,
            });
            let bottom = if origin == Origin::Event { Bottom::Empty } else { Bottom::Passed(0) };
            let mut state = State { stack: Stack::on(bottom), ..State::default() };
            if let Origin::Called(Link::Variable(slot)) = origin {
                state.holders.push(slot);
            }
            self.arrive(id, start, state);
        }
        id
    }

    fn add_block(&mut self, function: FunctionId, at: usize, state: State, exit: Exit) -> BlockId {
        let graph = &mut self.walk.graph;
        let id = BlockId(graph.blocks.len());
        self.work_left = self.work_left.saturating_sub(1 + state.stack.entries.len() / 8);
        graph.blocks.push(Block { function, code: at..at, last: at, steps: 0..0, exit });
        graph.functions[function.0].blocks.push(id);
        self.states.push(state);
        id
    }

    /// The block that starts at `position` in this state.
    fn arrive(&mut self, function: FunctionId, position: usize, mut state: State) -> BlockId {
        state.copies.clear();
        let known = self.blocks_at.get(&(function, position)).map_or(&[][..], SmallVec::as_slice);
        if known.len() >= MOST_STACKS {
            state = State::default();
        }
        for &block in known {
            let other = &mut self.states[block.0];
            let within =
                |few: &State, all: &State| few.holders.iter().all(|it| all.holders.contains(it));
            if other.stack != state.stack {
                continue;
            }
            // Forgetting a holder is safe, as long as nothing has been concluded from it.
            if self.walk.graph[block].code.is_empty() && within(&state, other) {
                other.holders.clone_from(&state.holders);
            }
            if within(other, &state) {
                return block;
            }
        }
        let block = self.add_block(function, position, state, Exit::Unknown);
        self.blocks_at.entry((function, position)).or_default().push(block);
        self.pending.push((function, Reverse(position), block));
        block
    }

    fn follow(&mut self, block: BlockId) -> Exit {
        let Block { function, last: start, .. } = self.walk.graph[block];
        let origin = self.walk.graph[function].origin;
        let is_entry = self.walk.graph[function].blocks[0] == block;
        if origin == Origin::Unreached && self.is_visited[start] {
            return Exit::Rejoin;
        }
        let mut body = None;
        let mut state = self.states[block.0].clone();
        let first_step = self.walk.graph.steps.len();
        let mut position = start;
        let exit = loop {
            // A change callback sets a parameter first, and then runs on into a setter.
            let may_be_prologue = (is_entry && position == start)
                || origin == Origin::Event
                    && (self.code.is_entry_point(position)
                        || self.is_target.get(position + 1) == Some(&true))
                    && state.stack.entries.is_empty();
            if body.is_none() && may_be_prologue && !matches!(origin, Origin::Called(_)) {
                body = prologue(self.code, &self.is_target, position)
                    .filter(|(_, link)| !self.hints.false_calls.contains(&(start, *link)));
            }
            if let Some((body, link)) = body.filter(|(body, _)| *body == position) {
                break self.call(body, link, None, state.stack);
            }
            let last = position.max(start + 1) - 1;
            let Some(&instruction) = self.code.instructions.get(position) else {
                break Exit::Halt(state.stack);
            };
            let is_leader = self.is_target[position] || self.code.is_entry_point(position);
            if position > start && is_leader && body.is_none() {
                break Exit::Next(self.enter(function, last, instruction.address, state));
            }
            self.is_visited[position] = true;
            position += 1;
            match (instruction.opcode(), instruction.slot(), instruction.target()) {
                (Some(Opcode::Push), Some(slot), _) => {
                    state.stack.entries.push(Operand::Slot(slot))
                }
                (Some(Opcode::Nop | Opcode::Annotation), ..) => {}
                (Some(Opcode::Jump), _, Some(target)) => {
                    break Exit::Next(self.jump(function, position - 1, target, state));
                }
                (Some(Opcode::JumpIndirect), Some(slot), _) => {
                    break self.jump_indirect(function, position - 1, slot, state);
                }
                (Some(opcode), _, target) => {
                    self.step(block, position - 1, opcode, &mut state);
                    let Some(target) = target else { continue };
                    let then =
                        self.enter(function, position - 1, instruction.next(), state.clone());
                    let otherwise = self.enter(function, position - 1, target, state);
                    break Exit::Branch { then, otherwise };
                }
                (None, ..) => break Exit::Unknown,
            }
        };
        self.work_left = self.work_left.saturating_sub(position - start);
        let (steps, done) = (self.walk.graph.steps.len(), &mut self.walk.graph.blocks[block.0]);
        (done.code, done.steps) = (start..position, first_step..steps);
        done.last = position.saturating_sub(1).max(start.min(self.code.end().saturating_sub(1)));
        exit
    }

    /// Takes an instruction's operands off the stack.
    fn step(&mut self, block: BlockId, position: usize, opcode: Opcode, state: &mut State) {
        let function = self.walk.graph[block].function;
        let name = self.code.instructions[position].slot().filter(|_| opcode == Opcode::Extern);
        let callee = name.and_then(|name| {
            self.walk.constants.push(name);
            Some((name, self.signatures.get(&name).filter(|_| self.is_constant(name))?))
        });
        let mut count = taken_by(opcode);
        let has_instance = callee.map(|callee| {
            count = callee.1.arguments_without_instance();
            let below = state.stack.peek(count).and_then(|it| self.some_slot(function, it));
            self.instances.decide(callee, below, &mut state.stack)
        });
        count += usize::from(has_instance == Some(true));

        self.walk.graph.underflows.extend(Underflow::of(position, count, &state.stack));
        let graph = &mut self.walk.graph;
        let waiting = state.stack.entries.len().saturating_sub(count).min(MOST_WAITING);
        let first = graph.operands.len() + waiting;
        let peek = |depth| state.stack.peek(depth).unwrap_or(Operand::Unknown);
        graph.operands.extend((0..count + waiting).rev().map(peek));
        let (operands, waiting) = (first..first + count, waiting as u8);
        graph.steps.push(Step { position, block, has_instance, operands, waiting });
        state.stack.drop_top(count);
        let takes = &mut graph.functions[function.0].takes;
        *takes = state.stack.taken().max(*takes);

        match (callee, &self.walk.graph.operands[first..]) {
            (Some((_, signature)), operands) => Arguments::of(signature, operands)
                .written(signature)
                .filter_map(|(operand, _)| operand.slot())
                .for_each(|slot| state.forget(slot)),
            (None, &[source, Operand::Slot(target)]) => self.copy(function, source, target, state),
            (None, _) if name.is_some() => state.stack = Stack::default(),
            (None, _) => {}
        }
        if name.is_some() {
            let point = self.walk.graph.point(self.walk.graph.steps.len() - 1);
            self.keep_across(position, point, state);
        }
    }

    /// Other code may run here. What it is known to overwrite is forgotten, and the rest is noted.
    fn keep_across(&mut self, position: usize, point: Point, state: &mut State) {
        let is_kept = |slot: HeapIndex| !self.hints.overwritten.contains(&(position, slot));
        state.holders.retain(|slot| is_kept(*slot));
        state.copies.retain(|(slot, _)| is_kept(*slot));
        let links = state.holders.iter().map(|&slot| (slot, true));
        for (slot, is_link) in links.chain(state.copies.iter().map(|&(slot, _)| (slot, false))) {
            self.walk.kept.push(Kept { slot, is_link, position, point });
        }
    }

    /// A slot that the operand stands for in some call.
    fn some_slot(&self, mut function: FunctionId, mut operand: Operand) -> Option<HeapIndex> {
        let graph = &self.walk.graph;
        for _ in 0..MOST_STACKS {
            let Operand::Passed(depth) = operand else { break };
            let caller = *graph[function].callers.first()?;
            operand = graph.call(caller)?.stack.peek(depth as usize)?;
            function = graph[caller].function;
        }
        operand.slot()
    }

    fn copy(&self, function: FunctionId, source: Operand, target: HeapIndex, state: &mut State) {
        let is_link = match (source, self.walk.graph[function].origin) {
            (Operand::Slot(slot), _) => state.holders.contains(&slot),
            (Operand::Passed(depth), Origin::Called(link)) => link == Link::Stack(depth),
            (Operand::Passed(depth), _) => depth == 0,
            (Operand::Unknown, _) => false,
        };
        let constant = source.slot().and_then(|slot| self.constant_in(state, slot));
        state.forget(target);
        if is_link {
            remember(&mut state.holders, target);
        } else if let Some(constant) = constant {
            remember(&mut state.copies, (target, constant));
        }
    }

    fn is_constant(&self, slot: HeapIndex) -> bool {
        !self.hints.variables.contains(&slot)
    }

    /// The UInt32 constant whose value the slot has now.
    fn constant_in(&self, state: &State, slot: HeapIndex) -> Option<HeapIndex> {
        let copied = state.copied_to(slot);
        copied.or_else(|| self.code.word_in(slot).filter(|_| self.is_constant(slot)).map(|_| slot))
    }

    /// The block that a jump leads to, if it is no call.
    fn enter(&mut self, function: FunctionId, at: usize, target: Address, state: State) -> BlockId {
        match self.code.position(target).filter(|&position| position < self.code.end()) {
            Some(position) => self.arrive(function, position, state),
            None if target < self.code.program.code_end() => {
                self.add_block(function, at, State::default(), Exit::Unknown)
            }
            None => self.add_block(function, at, State::default(), Exit::Halt(state.stack)),
        }
    }

    fn jump(&mut self, function: FunctionId, at: usize, target: Address, state: State) -> BlockId {
        let start = self.code.position(target).filter(|&start| start < self.code.end());
        let links = start.map(|_| self.links(at, &state)).unwrap_or_default();
        let call = links.iter().find(|(link, ..)| !self.hints.false_calls.contains(&(at, *link)));
        if let Some(&(link, constant, _)) = call.or(links.last()) {
            self.walk.constants.push(constant);
            self.walk.links.extend(matches!(link, Link::Stack(_)).then_some(constant));
        }
        let Some((start, &(link, _, back))) = start.zip(call) else {
            return self.enter(function, at, target, state);
        };
        let exit = self.call(start, link, Some(back), state.stack.clone());
        let block = self.add_block(function, at, state, exit);
        self.resume_calls(block);
        block
    }

    /// Each place where the address after the jump at `at` waits, with its constant and position.
    fn links(&self, at: usize, state: &State) -> SmallVec<[(Link, HeapIndex, usize); 2]> {
        let after = at + 1..=self.code.after_padding(at + 1);
        let found = |link, constant| {
            let position = self.code.position(self.code.word_in(constant)?)?;
            after.contains(&position).then_some((link, constant, position))
        };
        let pushed = (0..).zip(state.stack.entries.iter().rev().take(DEEPEST_LINK));
        let copied = state.copies.iter().rev();
        pushed
            .filter_map(|(depth, it)| {
                found(Link::Stack(depth), self.constant_in(state, it.slot()?)?)
            })
            .chain(copied.filter_map(|&(slot, constant)| found(Link::Variable(slot), constant)))
            .collect()
    }

    fn call(&mut self, start: usize, link: Link, returns_to: Option<usize>, stack: Stack) -> Exit {
        let callee = self.function(start, Origin::Called(link));
        Exit::Call(Box::new(Call { callee, stack, returns_to, resumes: SmallVec::new() }))
    }

    fn jump_indirect(
        &mut self,
        function: FunctionId,
        at: usize,
        slot: HeapIndex,
        mut state: State,
    ) -> Exit {
        if state.holders.contains(&slot) {
            let outcomes = &mut self.walk.graph.functions[function.0].outcomes;
            let stack = if outcomes.len() < MOST_STACKS { state.stack } else { Stack::default() };
            let known = outcomes.iter().position(|outcome| *outcome == stack);
            return Exit::Return(known.unwrap_or_else(|| {
                outcomes.push(stack);
                outcomes.len() - 1
            }));
        }
        if let Some((constant, target)) =
            state.copied_to(slot).and_then(|it| Some((it, self.code.word_in(it)?)))
        {
            self.walk.constants.push(constant);
            return Exit::Next(self.jump(function, at, target, state));
        }
        let targets = self.hints.targets.get(&at).cloned().unwrap_or_else(|| self.table(at, slot));
        // Unless the address is fresh from a table, it may be tied to the path that led here.
        if targets.len() > 1 && self.code.opcode(at.wrapping_sub(1)) != Some(Opcode::Extern) {
            (state.stack.doubt.may_hold_more, state.stack.doubt.may_hold_less) = (true, true);
        }
        let mut cases = Vec::new();
        for target in targets {
            let Some(work_left) = self.work_left.checked_sub(1) else { return Exit::Unknown };
            self.work_left = work_left;
            cases.push((target, self.jump(function, at, target, state.clone())));
        }
        Exit::Indirect(cases)
    }

    /// The addresses in the table that `slot` was read from just before the jump at `at`, as in a
    /// `switch`. Knowing them now saves a second walk.
    fn table(&mut self, at: usize, slot: HeapIndex) -> BTreeSet<Address> {
        let graph = &self.walk.graph;
        let read = graph.steps.last().filter(|step| step.position + 1 == at).filter(|step| {
            step.callee(self.code).is_some_and(|name| self.signatures[&name].method == "Get")
        });
        let words = match read.map(|step| graph.operands(step)) {
            Some(&[Operand::Slot(table), _, result]) if result == Operand::Slot(slot) => {
                self.code.program.words_at(table).into_iter().flatten().collect()
            }
            _ => Vec::new(),
        };
        self.work_left = self.work_left.saturating_sub(words.len() / 8);
        // Only the trace can tell whether a 0 is an address.
        words.into_iter().filter(|&word| word != 0).map(Address).collect()
    }

    /// Lets callers go on: a new one after each known outcome, and all of them after a new outcome.
    fn resume_calls(&mut self, block: BlockId) {
        let graph = &mut self.walk.graph;
        let function = graph[block].function;
        let callers: SmallVec<[_; 2]> = match &graph[block].exit {
            Exit::Call(call) => {
                let callee = call.callee;
                graph.functions[callee.0].callers.push(block);
                smallvec![block]
            }
            Exit::Return(outcome) => {
                let callers = &graph[function].callers;
                let is_new =
                    |first| graph.call(first).is_some_and(|it| it.resumes.len() <= *outcome);
                if callers.first().copied().is_some_and(is_new) {
                    SmallVec::from_slice(callers)
                } else {
                    return;
                }
            }
            _ => return,
        };
        callers.into_iter().for_each(|caller| while self.resume(caller).is_some() {});
    }

    /// Continues a call after the next of its callee's outcomes.
    fn resume(&mut self, caller: BlockId) -> Option<()> {
        let graph = &self.walk.graph;
        let (Block { function, last, .. }, call) = (&graph[caller], graph.call(caller)?);
        let outcome = graph[call.callee].outcomes.get(call.resumes.len())?;
        let mut state = self.states[caller.0].clone();
        state.stack = call.stack.after_call(outcome);
        let (function, last, returns_to) = (*function, *last, call.returns_to);
        state.copies.clear();
        self.keep_across(last, graph.exit_point(caller), &mut state);
        let takes = &mut self.walk.graph.functions[function.0].takes;
        *takes = state.stack.taken().max(*takes);
        let target = returns_to.map_or(Address(u32::MAX), |back| self.code.address(back));
        (last + 1..returns_to.unwrap_or(0)).for_each(|padding| self.is_visited[padding] = true);
        let next = self.enter(function, last, target, state);
        let Exit::Call(call) = &mut self.walk.graph.blocks[caller.0].exit else { return None };
        call.resumes.push(next);
        Some(())
    }
}

impl State {
    fn forget(&mut self, slot: HeapIndex) {
        self.holders.retain(|holder| *holder != slot);
        self.copies.retain(|(holder, _)| *holder != slot);
    }

    fn copied_to(&self, slot: HeapIndex) -> Option<HeapIndex> {
        Some(self.copies.iter().find(|(holder, _)| *holder == slot)?.1)
    }
}

fn remember<A: Array>(items: &mut SmallVec<A>, item: A::Item) {
    if items.len() == MOST_HOLDERS {
        items.remove(0);
    }
    items.push(item);
}
