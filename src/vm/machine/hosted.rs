//! A machine inside a world: it pauses at each extern that its host answers, so that the host is
//! free to run any machine meanwhile, this one too. One machine serves all the behaviours that run
//! its program: each brings its own [`Memory`].

use super::bundle::WORD;
use super::report::Fault;
use super::state::{Machine, Request, Tally};
use crate::program::{Address, HeapIndex, Opcode};
use crate::vm::behaviour::Behaviour;
use crate::vm::runtime::{Cause, Copier, Fallible, KeptHeap, Value};

impl Request {
    /// Where the event goes on.
    pub fn following(&self) -> Address {
        Address(self.address.0 + Opcode::Extern.size())
    }
}

/// All that is one behaviour's own.
pub struct Memory {
    heap: KeptHeap,
    stack: Vec<HeapIndex>,
}

impl Memory {
    pub fn copy(&mut self, copier: &mut Copier) -> Fallible<Self> {
        let heap = self.heap.copy(copier)?;
        Ok(Self { heap, stack: self.stack.clone() })
    }

    /// Whether it has been used since it was copied.
    pub fn is_open(&self) -> bool {
        matches!(self.heap, KeptHeap::Own(_))
    }
}

impl Machine<'_> {
    /// Gives up the heap that was loaded, as the pattern for each behaviour's.
    pub(crate) fn take_memory(&mut self) -> Memory {
        let heap = KeptHeap::Own(std::mem::take(&mut self.behaviour.heap));
        Memory { heap, stack: Vec::new() }
    }

    pub(crate) fn count_instructions(&mut self) {
        self.tally = Some(Tally { counts: vec![0; self.bundles.len()], ran: Vec::new() });
    }

    /// Each instruction that has run since the last call, and how often.
    pub(crate) fn take_counts(&mut self, mut take: impl FnMut(Address, u64)) {
        let Some(Tally { counts, ran }) = &mut self.tally else { return };
        for address in ran.drain(..) {
            take(address, std::mem::take(&mut counts[(address.0 / WORD) as usize]));
        }
    }

    /// Does a job as the behaviour whose memory this is.
    pub(crate) fn with_memory<T>(
        &mut self,
        memory: &mut Memory,
        job: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let mut swap = |machine: &mut Self| {
            std::mem::swap(&mut machine.behaviour.heap, memory.heap.open());
            std::mem::swap(&mut machine.stack, &mut memory.stack);
        };
        swap(self);
        let outcome = job(self);
        swap(self);
        outcome
    }

    /// Runs until the event ends or the host is needed, and takes the steps out of `steps_left`.
    pub(crate) fn resume(
        &mut self,
        from: Address,
        steps_left: &mut u64,
    ) -> Result<Option<Request>, Box<Fault>> {
        self.max_steps = self.steps.saturating_add(*steps_left);
        let outcome = self.run_to_halt(from);
        *steps_left = self.max_steps - self.steps;
        outcome.map(|()| self.request.take())
    }

    /// The same, showing the behaviour to `watch` after each instruction.
    pub(crate) fn resume_watched(
        &mut self,
        mut next: Address,
        steps_left: &mut u64,
        mut watch: impl FnMut(&mut Behaviour, Address),
    ) -> Result<Option<Request>, Box<Fault>> {
        self.max_steps = self.steps.saturating_add(*steps_left);
        while let Some(instruction) = self.program.instruction_at(next) {
            next = self.single_step(instruction).map_err(|cause| self.stop_at(next, cause))?;
            *steps_left = self.max_steps - self.steps;
            watch(&mut self.behaviour, instruction.address);
        }
        Ok(self.request.take())
    }

    /// A built-in extern that has failed, as a request for the host.
    pub(crate) fn request_of(&self, fault: &Fault) -> Option<Request> {
        let slot = self.program.instruction_at(fault.address)?.slot()?;
        let &Value::Extern(id) = self.behaviour.heap.peek(slot)? else { return None };
        let arguments = fault.arguments.iter().map(|operand| operand.index).collect();
        Some(Request { id, address: fault.address, arguments })
    }

    /// Gives a paused extern its result, which is its last argument.
    pub(crate) fn answer(&mut self, request: &Request, result: Value) -> Fallible<()> {
        let is_boxed = self.linker.linked(request.id).is_some_and(|linked| linked.boxes_result);
        match request.arguments.last() {
            Some(&slot) if is_boxed => self.behaviour.heap.set_boxed(slot, result),
            Some(&slot) => self.behaviour.heap.set(slot, result),
            None => Ok(()),
        }
    }

    /// Writes one of a paused extern's `out` parameters.
    pub(crate) fn set_value_at(&mut self, index: HeapIndex, value: Value) -> Fallible<()> {
        self.behaviour.heap.set(index, value)
    }

    /// The fault of a paused extern that has failed.
    pub(crate) fn refuse(&mut self, request: &Request, cause: Cause) -> Box<Fault> {
        let depth = self.stack.len();
        self.stack.extend_from_slice(&request.arguments);
        let fault = self.fault(request.address, cause);
        self.stack.truncate(depth);
        Box::new(fault)
    }

    pub(crate) fn value_at(&self, index: HeapIndex) -> Fallible<Value> {
        self.behaviour.heap.get(index).cloned()
    }

    pub(crate) fn behaviour(&mut self) -> &mut Behaviour {
        &mut self.behaviour
    }
}
