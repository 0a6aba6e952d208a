//! A machine inside a world: it pauses at each extern that its host answers, so that the host is
//! free to run any machine meanwhile, this one too. One machine serves all the behaviours that run
//! its program: each brings its own [`Memory`].

use super::report::Fault;
use super::state::{Machine, Request};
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
    /// How often the instruction at each word of the code has run, if that is counted.
    counts: Option<Vec<u64>>,
}

impl Memory {
    pub fn copy(&mut self, copier: &mut Copier) -> Fallible<Self> {
        let heap = self.heap.copy(copier)?;
        Ok(Self { heap, stack: self.stack.clone(), counts: self.counts.clone() })
    }

    pub fn instruction_counts(&self) -> impl Iterator<Item = (Address, u64)> {
        let addresses = (0..).step_by(super::bundle::WORD as usize).map(Address);
        addresses.zip(self.counts.iter().flatten().copied()).filter(|(_, count)| *count > 0)
    }
}

impl Machine<'_> {
    /// Gives up the heap that was loaded, as the pattern for each behaviour's.
    pub(crate) fn take_memory(&mut self, is_counted: bool) -> Memory {
        let heap = KeptHeap::Own(std::mem::take(&mut self.behaviour.heap));
        Memory { heap, stack: Vec::new(), counts: is_counted.then(|| vec![0; self.bundles.len()]) }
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
            std::mem::swap(&mut machine.counts, &mut memory.counts);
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
