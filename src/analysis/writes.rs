//! Which steps write which slots, and where the written value comes from.

use foldhash::{HashMap, HashSet};

use super::code::{Code, Signatures};
use super::graph::{FunctionId, Graph};
use super::operands::Arguments;
use super::stack::Operand;
use crate::catalog::{ByName, CHANGE_PREFIX, Effects, OLD_VALUE_PREFIX, Part, Signature};
use crate::compilers::is_compiler_made;
use crate::program::{HeapIndex, Opcode, Value};

/// How many calls are searched for the slots that one passed operand stands for.
const MOST_CALLS_SEARCHED: usize = 256;

/// An array counts as one place with its elements.
#[derive(Clone, Copy, Debug)]
pub enum Source {
    /// What the operand holds when the step runs.
    Copy(Operand),
    /// Whatever this may hold at any time, as the elements of an array or a variable read by name.
    Within(Operand),
    Sum(Operand, Operand),
    /// Anything else that an extern gives.
    Computed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// The slot gets a new value.
    Surely,
    /// It may, as when it is one of several that a caller passes.
    Maybe,
    /// It keeps its array or its struct, whose parts may change.
    Elements,
}

#[derive(Clone, Copy)]
pub struct Write {
    pub target: HeapIndex,
    /// The position of the step in the graph.
    pub step: usize,
    pub source: Source,
    pub reach: Reach,
}

impl Write {
    /// The slot whose value this surely gives its target.
    pub fn copied(&self) -> Option<HeapIndex> {
        match (self.source, self.reach) {
            (Source::Copy(source), Reach::Surely) => source.slot(),
            _ => None,
        }
    }
}

pub struct Writes {
    /// Sorted by target, then step.
    all: Vec<Write>,
    /// Where in `all` each slot's writes start, and then where those outside the heap do.
    starts: Vec<u32>,
    is_exported: Vec<bool>,
    /// The slots that a step may write whose target, or whose name for it, can't be told.
    exposed: HashSet<HeapIndex>,
}

struct Collector<'a> {
    code: &'a Code<'a>,
    graph: &'a Graph,
    writes: Writes,
    has_unknown_target: bool,
    /// The steps that get or set a variable by name, with the instance, the name and the value.
    by_name: Vec<(usize, bool, [Operand; 3])>,
}

impl Writes {
    pub fn of(code: &Code, signatures: &Signatures, graph: &Graph) -> Self {
        let variables = &code.program.variables;
        let exports: HashSet<_> = variables.exports.iter().collect();
        let mut is_exported = vec![false; code.program.heap.len()];
        for symbol in variables.symbols.iter().filter(|symbol| exports.contains(&symbol.name)) {
            is_exported.get_mut(symbol.address.index()).into_iter().for_each(|flag| *flag = true);
        }
        let writes = Self {
            all: Vec::with_capacity(graph.steps.len()),
            starts: Vec::new(),
            is_exported,
            exposed: HashSet::default(),
        };
        let mut collector =
            Collector { code, graph, writes, has_unknown_target: false, by_name: Vec::new() };
        for (index, step) in graph.steps.iter().enumerate() {
            match (step.callee(code), graph.operands(step)) {
                (Some(name), operands) => collector.call(index, &signatures[&name], operands),
                (None, &[source, target]) => collector.copy(index, source, target),
                (None, _) => {
                    let is_unknown_extern = code.opcode(step.position) == Some(Opcode::Extern);
                    collector.has_unknown_target |=
                        is_unknown_extern && graph[graph[step.block].function].is_live;
                }
            }
        }
        collector.writes.sort();
        collector.resolve_names();
        if collector.has_unknown_target {
            // Compilers write their own slots in the open.
            let chosen = variables.symbols.iter().filter(|symbol| !is_compiler_made(&symbol.name));
            collector.writes.exposed = chosen.map(|symbol| symbol.address).collect();
        }
        if code.program.lacks_constants {
            let slots = variables.symbols.iter().map(|symbol| symbol.address);
            let unknown: Vec<_> =
                slots.filter(|&slot| collector.writes.to(slot).is_empty()).collect();
            collector.writes.exposed.extend(unknown);
        }
        collector.writes
    }

    /// By counting, which gives `starts` on the way.
    fn sort(&mut self) {
        let outside = self.is_exported.len();
        let group = |write: &Write| write.target.index().min(outside);
        // Each group's end, which moves down to its start as the group is filled.
        self.starts = vec![0; outside + 1];
        for write in &self.all {
            self.starts[group(write)] += 1;
        }
        for slot in 1..=outside {
            self.starts[slot] += self.starts[slot - 1];
        }
        for write in self.all.clone().into_iter().rev() {
            let start = &mut self.starts[group(&write)];
            *start -= 1;
            self.all[*start as usize] = write;
        }
        for writes in self.all.chunk_by_mut(|a, b| group(a) == group(b)) {
            writes.sort_by_key(|write| (write.target, write.step));
        }
    }

    /// In the order of their steps.
    pub fn to(&self, slot: HeapIndex) -> &[Write] {
        if let Some(&[start, end]) = self.starts.get(slot.index()..).and_then(<[_]>::first_chunk) {
            return &self.all[start as usize..end as usize];
        }
        let from = &self.all[self.all.partition_point(|write| write.target < slot)..];
        &from[..from.partition_point(|write| write.target == slot)]
    }

    /// Those of the graph's step at `step`.
    pub fn by_step(&self, slot: HeapIndex, step: usize) -> &[Write] {
        let all = self.to(slot);
        let from = &all[all.partition_point(|write| write.step < step)..];
        &from[..from.iter().take_while(|write| write.step == step).count()]
    }

    pub fn is_exported(&self, slot: HeapIndex) -> bool {
        self.is_exported.get(slot.index()) == Some(&true)
    }

    /// Whether the slot may be written other than by the steps that [`Writes::to`] gives.
    pub fn has_unseen_writes(&self, slot: HeapIndex) -> bool {
        self.is_exported(slot) || self.exposed.contains(&slot)
    }

    /// Whether the code or the Inspector may give the slot another value.
    pub fn is_variable(&self, slot: HeapIndex) -> bool {
        self.is_exported(slot) || self.to(slot).iter().any(|write| write.reach != Reach::Elements)
    }
}

impl Collector<'_> {
    fn write(&mut self, step: usize, target: Operand, source: Source, reach: Reach) {
        if let Operand::Slot(target) = target {
            return self.writes.all.push(Write { target, step, source, reach });
        }
        let function = self.graph[self.graph.steps[step].block].function;
        let reach = if reach == Reach::Surely { Reach::Maybe } else { reach };
        let slots = passed_slots(self.graph, function, target);
        self.has_unknown_target |= slots.is_none() && self.graph[function].is_live;
        let writes =
            slots.into_iter().flatten().map(|target| Write { target, step, source, reach });
        self.writes.all.extend(writes);
    }

    /// Whether the operand's type lets it be an array with addresses in it.
    fn may_be_table(&self, operand: Operand) -> bool {
        let types = ["System.UInt32[]", "System.Object", "System.Array"];
        let slot = operand.slot().and_then(|slot| self.code.program.slot(slot));
        slot.is_some_and(|slot| types.iter().any(|ty| slot.ty.starts_with(ty)))
    }

    fn copy(&mut self, step: usize, source: Operand, target: Operand) {
        self.write(step, target, Source::Copy(source), Reach::Surely);
        self.share(step, source, target);
    }

    /// What is later put into an array through `other` shows through `first` too.
    fn share(&mut self, step: usize, first: Operand, other: Operand) {
        if self.may_be_table(first) {
            self.write(step, first, Source::Within(other), Reach::Elements);
        }
    }

    fn call(&mut self, step: usize, signature: &Signature, operands: &[Operand]) {
        let is_array = signature.owner.ends_with("Array");
        match (signature.method, operands) {
            ("Get" | "GetValue", &[array, _, result]) if is_array => {
                self.write(step, result, Source::Within(array), Reach::Surely);
                self.share(step, result, array);
                if self.may_be_table(result) {
                    self.share(step, array, result);
                }
            }
            ("Set", &[array, _, value]) | ("SetValue", &[array, value, _]) if is_array => {
                self.write(step, array, Source::Copy(value), Reach::Elements);
                self.share(step, value, array);
            }
            // A new array holds nothing but what is set in it later.
            ("ctor", &[_, array]) if is_array => {
                self.write(step, array, Source::Within(array), Reach::Surely);
            }
            ("op_Addition", &[left, right, sum]) => {
                self.write(step, sum, Source::Sum(left, right), Reach::Surely);
            }
            ("ToUInt32", &[value, result])
                if matches!(signature.parameters[..], ["SystemObject" | "SystemUInt32"]) =>
            {
                self.write(step, result, Source::Copy(value), Reach::Surely);
            }
            _ => {
                let arguments = Arguments::of(signature, operands);
                for (&target, _) in arguments.written(signature) {
                    self.write(step, target, Source::Computed, Reach::Surely);
                }
                if let Some(ByName { behaviour, name, part }) = signature.by_name(operands)
                    && let Part::Set(value) | Part::Get(value) = part
                {
                    let sets = matches!(part, Part::Set(_));
                    self.by_name.push((step, sets, [*behaviour, *name, *value]));
                }
                let is_struct = |it: &&Operand| {
                    let slot = it.slot().and_then(|slot| self.code.program.slot(slot));
                    slot.is_some_and(|slot| matches!(slot.value, Value::Struct(_)))
                };
                if let Some(&changed) =
                    arguments.instance.filter(is_struct).filter(|_| signature.result.is_none())
                {
                    self.write(step, changed, Source::Computed, Reach::Elements);
                }
                for &table in arguments.instance.into_iter().chain(arguments.parameters) {
                    if is_array
                        && self.may_be_table(table)
                        && signature.effects().has_any(Effects::WRITES)
                    {
                        self.write(step, table, Source::Computed, Reach::Elements);
                    }
                }
            }
        }
    }

    /// Any behaviour may be this one, so a constant name always counts.
    fn resolve_names(&mut self) {
        let program = self.code.program;
        let mut variables = HashMap::default();
        let (mut named, mut saved) = (Vec::new(), Vec::new());
        let mut watched = HashSet::default();
        for &(step, sets, [instance, name, value]) in &self.by_name {
            if variables.is_empty() {
                variables.extend(program.variables.symbols.iter().map(|it| (&it.name, it.address)));
                let events = program.entry_points.exports.iter();
                watched.extend(events.filter_map(|event| event.strip_prefix(CHANGE_PREFIX)));
            }
            let instance = instance.slot().and_then(|slot| program.slot(slot));
            let is_this = instance.is_some_and(|slot| program.this_type(slot).is_some());
            let name = name.slot().filter(|&slot| !self.writes.is_variable(slot));
            let Some(name) = name.and_then(|slot| program.string_at(slot)) else {
                self.has_unknown_target |= sets && is_this;
                continue;
            };
            let name = String::from_utf16_lossy(name);
            let Some(&variable) = variables.get(&name) else { continue };
            named.push((step, sets, Operand::Slot(variable), value));
            if sets && watched.contains(&*name) {
                let old = variables.get(&[OLD_VALUE_PREFIX, &name].concat());
                saved.extend(old.map(|&old| (step, Operand::Slot(old), Operand::Slot(variable))));
            }
        }
        if named.is_empty() {
            return;
        }
        for (step, sets, variable, value) in named {
            if sets {
                self.write(step, variable, Source::Copy(value), Reach::Maybe);
            } else {
                self.write(step, value, Source::Within(variable), Reach::Maybe);
            }
            self.share(step, variable, value);
        }
        for (step, old, variable) in saved {
            self.write(step, old, Source::Within(variable), Reach::Maybe);
        }
        self.writes.sort();
    }
}

/// Every slot that an operand of `function` stands for. `None` if they can't all be told.
pub fn passed_slots(
    graph: &Graph,
    function: FunctionId,
    operand: Operand,
) -> Option<Vec<HeapIndex>> {
    let (mut slots, mut seen, mut open) =
        (Vec::new(), HashSet::default(), vec![(function, operand)]);
    for _ in 0..MOST_CALLS_SEARCHED {
        match open.pop() {
            None => return Some(slots),
            Some((_, Operand::Unknown)) => return None,
            Some((_, Operand::Slot(slot))) => slots.push(slot),
            Some((function, Operand::Passed(depth))) if seen.insert((function, depth)) => {
                open.extend(
                    graph
                        .passed(function, depth)
                        .take(MOST_CALLS_SEARCHED)
                        .map(|(caller, operand)| (graph[caller].function, operand)),
                );
            }
            Some(_) => {}
        }
    }
    None
}

/// The slots that start out with one and the same object, by that object.
pub fn sharers<'a>(code: &Code<'a>) -> HashMap<&'a Value, Vec<HeapIndex>> {
    let mut sharers: HashMap<_, Vec<_>> = HashMap::default();
    for (index, slot) in code.program.slots() {
        if matches!(slot.value, Value::Object(_)) {
            sharers.entry(&slot.value).or_default().push(index);
        }
    }
    sharers
}
