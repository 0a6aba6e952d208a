//! The instruction loop.

use super::bundle::{BUNDLED_PUSHES, Bundle, Idiom, WORD};
use super::linker::{Linked, Linker};
use super::report::Fault;
use super::state::{Machine, Request};
use crate::base::limits::Limit;
use crate::program::{Address, HeapIndex, Instruction, Opcode, Operation};
use crate::vm::call::Call;
use crate::vm::runtime::{Cause, ExternId, Fallible, Heap, Value, meter};

const HALT: Address = Address(u32::MAX);

/// Runs a bundle's usual case, and returns where to go on. On `None` nothing has changed.
#[inline(always)]
fn run_idiom(
    bundle: &Bundle,
    address: Address,
    heap: &mut Heap,
    linker: &Linker,
) -> Option<Address> {
    let after =
        |pushes: u32, last: Opcode| Address(address.0 + pushes * Opcode::Push.size() + last.size());
    let [first, second, _] = bundle.pushes;
    match bundle.idiom {
        Idiom::Operator(slot) => {
            let &Value::Extern(id) = heap.peek(slot)? else { return None };
            linker.shortcut(id)?(heap, &bundle.pushes).map(|()| after(3, Opcode::Extern))
        }
        Idiom::Branch(target) => match heap.peek(first)? {
            Value::Boolean(true) => Some(after(1, Opcode::JumpIfFalse)),
            Value::Boolean(false) => Some(target),
            _ => None,
        },
        Idiom::Copy => heap.copy(first, second).ok().map(|()| after(2, Opcode::Copy)),
        Idiom::None => None,
    }
}

impl Machine<'_> {
    /// Runs an event and those that it nests, and reports the first fault among them.
    pub(super) fn run_from(&mut self, entry: Address) -> Result<(), Box<Fault>> {
        let mut work_left = self.work_left;
        meter::with_budget(&mut work_left, || {
            let mut next = Some(entry);
            while let Some(address) = next {
                if let Err(fault) = self.run_to_halt(address) {
                    // As in VRChat, the senders of a faulty event run to their end.
                    if !fault.cause.is_udons() {
                        self.waiting_events.clear();
                    }
                    self.first_fault.get_or_insert(fault);
                }
                next = self.waiting_events.pop();
            }
        });
        self.work_left = work_left;
        self.first_fault.take().map_or(Ok(()), |fault| {
            self.stack.clear();
            Err(fault)
        })
    }

    /// Runs until the counter leaves the code. An instruction that fails has popped its arguments.
    pub(super) fn run_to_halt(&mut self, mut counter: Address) -> Result<(), Box<Fault>> {
        self.run_instructions(&mut counter).map_err(|cause| self.stop_at(counter, cause))
    }

    pub(super) fn stop_at(&mut self, address: Address, cause: Cause) -> Box<Fault> {
        let fault = self.fault(address, cause);
        self.stack.truncate(fault.stack_depth);
        Box::new(fault)
    }

    /// On failure, `counter` is the faulty instruction's.
    fn run_instructions(&mut self, counter: &mut Address) -> Fallible<()> {
        *counter = self.jump(*counter)?;
        if self.tracer.is_none() {
            self.run_bundles(counter)?;
        }
        while let Some(instruction) = self.program.instruction_at(*counter) {
            *counter = self.single_step(instruction)?;
        }
        Ok(())
    }

    /// The fast path. It leaves the last few steps to `single_step`, so that the limit is exact.
    fn run_bundles(&mut self, counter: &mut Address) -> Fallible<()> {
        let (mut address, mut steps_left) = (*counter, self.max_steps - self.steps);
        let end = self.program.code_end();
        let outcome = loop {
            let bundle = match self.bundles.get((address.0 / WORD) as usize) {
                Some(bundle) if address < end && steps_left > BUNDLED_PUSHES as u64 => bundle,
                _ => break Ok(()),
            };
            steps_left -= u64::from(bundle.push_count) + 1;
            if let Some(tally) = &mut self.tally {
                (0..=bundle.push_count)
                    .for_each(|it| tally.count(Address(address.0 + it * Opcode::Push.size())));
            }
            if self.stack.len() <= Limit::STACK_SIZE.maximum()
                && let Some(next) =
                    run_idiom(bundle, address, &mut self.behaviour.heap, &self.linker)
            {
                address = next;
                continue;
            }
            // A copy of fixed size is much faster than one of the right size.
            let depth = self.stack.len() + bundle.push_count as usize;
            self.stack.extend_from_slice(&bundle.pushes);
            self.stack.truncate(depth);
            address.0 += bundle.push_count * Opcode::Push.size();
            match self.execute(bundle.operation, address) {
                Ok(next) => address = next,
                Err(cause) => break Err(cause),
            }
        };
        (*counter, self.steps) = (address, self.max_steps - steps_left);
        outcome
    }

    pub(super) fn single_step(&mut self, instruction: Instruction) -> Fallible<Address> {
        if self.steps >= self.max_steps {
            return Err(Cause::StepLimit(self.max_steps));
        }
        self.steps += 1;
        let Instruction { address, operation } = instruction;
        if let Some(tally) = &mut self.tally {
            tally.count(address);
        }
        if let Operation::Known(Opcode::Extern, slot) = operation {
            // The trace needs to know the arguments before the call.
            self.extern_in(HeapIndex(slot))?;
        }
        let step = self.tracer.is_some().then(|| self.step_before(instruction));
        let next = self.execute(operation, address)?;
        if let Some(step) = step.map(|step| self.step_after(step, next))
            && let Some(tracer) = &mut self.tracer
        {
            tracer(&step)?;
        }
        Ok(next)
    }

    /// Returns where to go on. On failure the stack is as it was, for the fault to show.
    #[inline(always)]
    fn execute(&mut self, operation: Operation, address: Address) -> Fallible<Address> {
        let (opcode, operand) = match operation {
            Operation::Known(opcode, operand) => (opcode, operand),
            // Reached only by a jump to an operand word.
            Operation::Word(word) if Opcode::from_word(word).is_none() => {
                return Err(Cause::UnknownOpcode(word));
            }
            Operation::Word(_) | Operation::Byte(_) => return Err(Cause::TruncatedInstruction),
        };
        let following = || Address(address.0 + opcode.size());
        match opcode {
            Opcode::Nop | Opcode::Annotation => Ok(following()),
            Opcode::Push => {
                self.stack.push(HeapIndex(operand));
                Ok(following())
            }
            Opcode::Pop => {
                self.top::<1>()?;
                self.stack.pop();
                Ok(following())
            }
            Opcode::Copy => {
                let [source, target] = self.top()?;
                self.behaviour.heap.copy(source, target)?;
                self.stack.truncate(self.stack.len() - 2);
                Ok(following())
            }
            Opcode::Jump => self.jump(Address(operand)),
            Opcode::JumpIfFalse => {
                let [condition] = self.top()?;
                let next = match self.behaviour.heap.get(condition)? {
                    Value::Boolean(true) => following(),
                    Value::Boolean(false) | Value::Null => self.jump(Address(operand))?,
                    other => return Err(other.mismatch("SystemBoolean")),
                };
                self.stack.pop();
                Ok(next)
            }
            Opcode::JumpIndirect => match self.behaviour.heap.get(HeapIndex(operand))? {
                &Value::UInt32(target) => self.jump(Address(target)),
                Value::Null => self.jump(Address(0)),
                other => Err(other.mismatch("SystemUInt32")),
            },
            Opcode::Extern => self.call_extern(HeapIndex(operand), following()),
        }
    }

    #[inline(always)]
    fn top<const COUNT: usize>(&self) -> Fallible<[HeapIndex; COUNT]> {
        match self.stack.last_chunk() {
            Some(&entries) => Ok(entries),
            None => Err(Cause::StackUnderflow { needed: COUNT, found: self.stack.len() }),
        }
    }

    /// A target past the code halts. Only a loop can fill the stack, so its size is checked here.
    #[inline(always)]
    fn jump(&self, target: Address) -> Fallible<Address> {
        Limit::STACK_SIZE.check(self.stack.len())?;
        if !target.0.is_multiple_of(WORD) && target != HALT {
            return Err(Cause::UnalignedJump(target));
        }
        Ok(target)
    }

    #[inline(always)]
    fn call_extern(&mut self, slot: HeapIndex, following: Address) -> Fallible<Address> {
        let id = self.extern_in(slot)?;
        let Some(Linked { function, is_hosted, boxes_result }) = self.linker.linked(id) else {
            return Err(Cause::UnknownExtern(id.signature().to_string()));
        };
        let (needed, found) = (function.arguments(), self.stack.len());
        let Some(first) = found.checked_sub(needed) else {
            return Err(Cause::StackUnderflow { needed, found });
        };
        if *is_hosted {
            let address = Address(following.0 - Opcode::Extern.size());
            self.request = Some(Request { id, address, arguments: self.stack.split_off(first) });
            return Ok(HALT);
        }
        let (behaviour, logger) = (&mut self.behaviour, &mut *self.logger);
        let arguments = &self.stack[first..];
        function.call(&mut Call { behaviour, arguments, logger })?;
        if let (true, Some(&result)) = (boxes_result, arguments.last()) {
            let heap = &mut self.behaviour.heap;
            heap.set_boxed(result, heap.get(result)?.clone())?;
        }
        let next = match self.behaviour.nested_event {
            Some(event) => self.nest(event, following)?,
            None => following,
        };
        self.stack.truncate(first);
        Ok(next)
    }

    /// A behaviour that has faulted starts no event, and one that is nested too deeply is a fault
    /// of the event itself, so its sender goes on.
    #[cold]
    fn nest(&mut self, event: Address, resumed: Address) -> Fallible<Address> {
        self.behaviour.nested_event = None;
        if self.first_fault.is_some() {
            return Ok(resumed);
        }
        if let Err(limit) = Limit::EVENT_NESTING.check(self.waiting_events.len() + 2) {
            let address = Address(resumed.0 - Opcode::Extern.size());
            self.first_fault = Some(Box::new(self.fault(address, limit.into())));
            return Ok(resumed);
        }
        let entry = self.jump(event)?;
        self.waiting_events.push(resumed);
        Ok(entry)
    }

    #[inline(always)]
    fn extern_in(&mut self, slot: HeapIndex) -> Fallible<ExternId> {
        match self.behaviour.heap.get(slot)? {
            &Value::Extern(id) if self.linker.linked(id).is_some() => Ok(id),
            _ => self.link(slot),
        }
    }

    /// Resolves the signature in a slot, and caches the extern in its place.
    #[cold]
    fn link(&mut self, slot: HeapIndex) -> Fallible<ExternId> {
        let heap = &mut self.behaviour.heap;
        let signature = match heap.get(slot)? {
            Value::String(signature) => {
                Limit::NAME_LENGTH.check(signature.len())?;
                meter::spend(4 * signature.len())?;
                signature.to_string().into()
            }
            Value::Extern(id) => id.signature(),
            other => return Err(other.mismatch("SystemString")),
        };
        let id = meter::caching(|| self.linker.link(&signature, &self.stack, heap))?;
        heap.set(slot, Value::Extern(id))?;
        Ok(id)
    }
}
