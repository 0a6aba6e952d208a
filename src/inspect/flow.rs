//! Follows an extern's operand back to where its value can come from.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::ptr;

use foldhash::HashSet;

use crate::analysis::{
    Analysis, Arguments, Operand, Reach, Reaching, Signatures, Source, Write, passed_slots,
};
use crate::catalog::{Signature, fits_any};
use crate::compilers::{
    Naming, Purpose, is_compiler_made, is_interface, property_of_backing_field,
};
use crate::program::{HeapIndex, Program, Symbol, Value};

/// How many writes are followed in one program.
const MOST_WORK: usize = 20_000_000;

/// What the search from one read counts as.
const SEARCH_WORK: usize = 16;

/// One place in the code where an extern is called.
pub struct ExternCall<'a> {
    pub step: usize,
    pub signature: &'a Signature<'a>,
    pub arguments: Arguments<'a, Operand>,
}

impl ExternCall<'_> {
    /// The instance and the parameters.
    pub fn inputs(&self) -> impl Iterator<Item = Operand> {
        self.arguments.instance.into_iter().chain(self.arguments.parameters).copied()
    }
}

/// What an operand may hold. An array counts as one place with its elements.
#[derive(Default)]
pub struct Origins {
    /// The slots whose first value, or value from outside, it may be.
    pub slots: BTreeSet<HeapIndex>,
    /// The steps whose extern may have given it.
    pub results: BTreeSet<usize>,
    /// It may be something else too.
    pub is_open: bool,
}

pub struct Flow<'a> {
    pub analysis: &'a Analysis<'a>,
    pub program: &'a Program,
    pub reaching: Reaching<'a>,
    signatures: Signatures<'a>,
    symbols: Vec<Option<&'a Symbol<HeapIndex>>>,
    pub naming: Naming,
    work: Cell<usize>,
}

impl<'a> Flow<'a> {
    pub fn new(analysis: &'a Analysis<'a>) -> Self {
        let (program, signatures) = (analysis.code.program, analysis.code.signatures());
        Self {
            analysis,
            program,
            reaching: analysis.reaching(),
            signatures,
            symbols: program.symbols_by_slot(),
            naming: Naming::of(program),
            work: Cell::new(0),
        }
    }

    pub fn name(&self, slot: HeapIndex) -> Option<&'a str> {
        Some(&(*self.symbols.get(slot.index())?)?.name)
    }

    /// What the author called a variable, if the program still says.
    pub fn source_name(&self, slot: HeapIndex) -> Option<&'a str> {
        match self.naming.purpose(self.name(slot)?) {
            Purpose::Field(name) => Some(property_of_backing_field(name).unwrap_or(name)),
            Purpose::Local(name) | Purpose::Parameter(name) => Some(name),
            _ => None,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.work.get() > MOST_WORK
    }

    /// Counts work, and says whether to go on.
    pub fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get() + work);
        !self.is_exhausted()
    }

    pub fn call(&self, step: usize) -> Option<ExternCall<'_>> {
        let Analysis { code, graph, .. } = self.analysis;
        let at = &graph.steps[step];
        let signature = self.signatures.get(&at.callee(code)?)?;
        Some(ExternCall {
            step,
            signature,
            arguments: Arguments::of(signature, graph.operands(at)),
        })
    }

    pub fn calls(&self) -> impl Iterator<Item = ExternCall<'_>> {
        (0..self.analysis.graph.steps.len()).filter_map(|step| self.call(step))
    }

    /// The one write whose value `slot` holds at `step`.
    pub fn last_write(&self, step: usize, slot: HeapIndex) -> Option<&'a Write> {
        let reached = self.reaching.at_step(slot, step);
        let mut writes = reached.writes.into_iter().filter(|write| !self.is_far_fetched(write));
        writes.next().filter(|_| !reached.is_open && writes.next().is_none())
    }

    /// The result of an extern that `passes_on` takes counts as its first input, or as all that it joins.
    pub fn origins(
        &self,
        step: usize,
        operand: Operand,
        passes_on: fn(&Signature) -> bool,
    ) -> Origins {
        let Analysis { graph, writes, .. } = self.analysis;
        let (mut origins, mut seen) = (Origins::default(), HashSet::default());
        let mut opened = HashSet::default();
        let mut open = vec![(step, operand)];
        while let Some((step, operand)) = open.pop() {
            let slots = passed_slots(graph, graph[graph.steps[step].block].function, operand);
            origins.is_open |= slots.is_none();
            for slot in slots.into_iter().flatten() {
                let reached = self.reaching.at_step(slot, step);
                let mut reaching = reached.writes;
                if reached.is_open && opened.insert(slot) {
                    reaching.extend(writes.to(slot));
                    origins.slots.extend((!self.is_temporary(slot)).then_some(slot));
                }
                if !self.spend(SEARCH_WORK + reaching.len()) {
                    return Origins { is_open: true, ..origins };
                }
                reaching.retain(|it| !self.is_far_fetched(it) && seen.insert(ptr::from_ref(*it)));
                for write in reaching {
                    match (write.source, self.call(write.step)) {
                        (Source::Copy(from) | Source::Within(from), _) => {
                            open.push((write.step, from))
                        }
                        (_, Some(call)) if passes_on(call.signature) => {
                            let joins = fits_any("Concat Format Join", call.signature.method);
                            let inputs = call.inputs().take(if joins { usize::MAX } else { 1 });
                            open.extend(inputs.map(|input| (write.step, input)));
                        }
                        _ => drop(origins.results.insert(write.step)),
                    }
                }
            }
        }
        origins
    }

    /// To be safe, the model takes any behaviour for this one, and any object for a shared table.
    pub fn is_far_fetched(&self, write: &Write) -> bool {
        let is_this = |it: &Operand| {
            it.slot().and_then(|it| self.program.this_type(self.program.slot(it)?)).is_some()
        };
        let is_of_another = |call: ExternCall| !call.arguments.instance.is_some_and(is_this);
        match (write.reach, write.source) {
            (Reach::Elements, Source::Within(_)) => true,
            (Reach::Maybe, Source::Copy(_) | Source::Within(_)) => {
                self.call(write.step).is_some_and(is_of_another)
            }
            _ => false,
        }
    }

    /// Whether the code writes the slot before it reads it, so that its first value means nothing.
    pub fn is_temporary(&self, slot: HeapIndex) -> bool {
        let writes = &self.analysis.writes;
        let is_private = |name| is_compiler_made(name) && !is_interface(name);
        self.name(slot).is_none_or(is_private)
            && writes.is_variable(slot)
            && !writes.is_exported(slot)
    }

    /// The strings that a slot starts out with, however deep in its value, each with the type of
    /// the object that holds it.
    pub fn strings(&self, slot: HeapIndex) -> Vec<(String, &'a str)> {
        let (mut strings, mut seen) = (Vec::new(), HashSet::default());
        let mut open: Vec<_> =
            self.program.slot(slot).map(|it| (&it.value, "")).into_iter().collect();
        while let Some((value, holder)) = open.pop().filter(|_| self.spend(1)) {
            match value {
                Value::String(units) if self.spend(units.len() / 16) => {
                    strings.push((String::from_utf16_lossy(units), holder));
                }
                Value::Object(id) if seen.insert(*id) => {
                    let node = self.program.object(*id);
                    let ty = node.ty.as_deref().unwrap_or_default();
                    open.extend(node.fields.iter().rev().map(|field| (&field.value, ty)));
                }
                _ => open.extend(value.fields().iter().rev().map(|field| (&field.value, holder))),
            }
        }
        strings
    }
}
