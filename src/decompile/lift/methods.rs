//! Turns the functions of the analysis into methods whose statements name their operands.
//!
//! `PUSH a; PUSH b; PUSH c; EXTERN op_Addition` becomes `c = a + b`.
//!
//! A subroutine that can end in several ways, with different stacks or by halting the event,
//! returns a number that says how, and its callers switch on that.

use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::outline::Outline;
use crate::analysis::{
    Analysis, Arguments, BlockId, Call, Exit, FunctionId, Operand, Origin, Signatures, Step,
};
use crate::compilers::Purpose;
use crate::decompile::tree::{
    BOOLEAN, Block, Callee, Class, Expr, Form, INT32, Label, Method, MethodId, Node, OBJECT,
    Passing, Storage, Var, Variable,
};
use crate::program::{Address, HeapIndex, Opcode};

/// A longer jump table is switched on by its addresses, not by its indices.
const LONGEST_TABLE: usize = 4096;

/// What a method takes from its caller's stack, and what each call has there.
#[derive(Default)]
pub struct Passed<'a> {
    pub variables: HashMap<(MethodId, u32), Var>,
    pub calls: HashMap<(MethodId, Label), &'a Call>,
    /// The function of the analysis that each method was made of.
    pub functions: Vec<FunctionId>,
}

struct Lifter<'a, 'p> {
    class: &'a mut Class<'p>,
    analysis: &'a Analysis<'p>,
    signatures: Signatures<'a>,
    callees: HashMap<(HeapIndex, bool), Rc<Callee>>,
    methods: HashMap<FunctionId, MethodId>,
    outline: &'a Outline,
    passed: HashMap<(MethodId, u32), Var>,
    function: FunctionId,
}

pub fn lift<'a, 'p>(class: &mut Class<'p>, analysis: &'a Analysis<'p>) -> Passed<'a> {
    let Analysis { code, graph, .. } = analysis;
    let outline = Outline::of(graph);
    let functions = &outline.functions;
    let mut lifter = Lifter {
        class,
        analysis,
        signatures: code.signatures(),
        callees: HashMap::default(),
        methods: functions.iter().copied().zip((0..).map(MethodId)).collect(),
        outline: &outline,
        passed: HashMap::default(),
        function: FunctionId(0),
    };
    let symbols = code.program.entry_points.symbols.iter();
    let labels: HashMap<_, _> = symbols.map(|symbol| (symbol.address, &*symbol.name)).collect();
    let mut calls = HashMap::default();
    for (id, &function) in (0..).map(MethodId).zip(functions) {
        let start = code.address(graph[function].start);
        let blocks = graph[function].blocks.iter().enumerate();
        calls.extend(blocks.filter_map(|(label, &block)| Some(((id, label), graph.call(block)?))));
        lifter.function = function;
        let method = Method {
            start: Some(start),
            label: labels.get(&start).copied(),
            result: (outline.endings[&function] > 1).then(|| lifter.class.types.get(INT32)),
            blocks: lifter.blocks(),
            ..Method::default()
        };
        lifter.class.methods.push(method);
    }
    let Lifter { methods, passed, .. } = lifter;
    let events = graph.functions().filter(|(_, function)| function.origin == Origin::Event);
    let events: HashMap<_, _> =
        events.map(|(id, function)| (function.start, methods[&id])).collect();
    for (name, start) in code.events() {
        let method = events[&start];
        if class[method].event.is_none() {
            class[method].event = Some(name);
        } else {
            let statements = vec![Node::Call(method, Vec::new()).into(), Node::Return(None).into()];
            let blocks = vec![Block { statements, ..Block::default() }];
            class.methods.push(Method { event: Some(name), blocks, ..Method::default() });
        }
    }
    Passed { variables: passed, calls, functions: outline.functions }
}

impl Lifter<'_, '_> {
    /// `None` halts.
    fn ending(&self, outcome: Option<usize>) -> Expr {
        let number = outcome.unwrap_or(self.analysis.graph[self.function].outcomes.len());
        let result = (self.outline.endings[&self.function] > 1).then_some(number as i64);
        Node::Return(result.map(|it| Box::new(Node::Number(it).into()))).into()
    }

    fn blocks(&mut self) -> Vec<Block> {
        let Analysis { code, graph, .. } = self.analysis;
        let ids = &graph[self.function].blocks;
        let mut firsts = HashMap::default();
        ids.iter().rev().for_each(|&id| _ = firsts.insert(graph[id].code.clone(), id));
        // Blocks that only end the method stand after those of the analysis.
        let mut extra = Vec::new();
        let mut blocks = Vec::with_capacity(ids.len());
        for &id in ids {
            let steps = &graph.steps[graph[id].steps.clone()];
            let mut statements: Vec<_> =
                steps.iter().filter_map(|step| self.statement(step)).collect();
            // Nothing runs after a gap, so the code that follows needn't be shown once more.
            let has_gap = statements.iter().any(|it| matches!(it.node, Node::Gap(_)));
            let shown = |it: BlockId| {
                if has_gap && !graph[it].code.is_empty() { firsts[&graph[it].code] } else { it }
            };
            let labels = &self.outline.labels;
            let mut next: Vec<_> =
                graph[id].exit.successors().into_iter().map(|it| labels[&shown(it)]).collect();
            let mut end_with = |last: Expr| {
                extra.push(Block {
                    statements: vec![last],
                    next: Vec::new(),
                    position: graph[id].last,
                });
                ids.len() + extra.len() - 1
            };
            let at = Some(code.address(graph[id].last));
            match &graph[id].exit {
                Exit::Next(_) => {}
                Exit::Branch { .. } => {
                    if !matches!(statements.last(), Some(Expr { node: Node::Branch(_), .. })) {
                        let unknown = Node::Default(self.class.types.get(BOOLEAN));
                        statements.push(Node::Branch(Box::new(unknown.into())).into());
                    }
                }
                Exit::Return(outcome) => statements.push(self.ending(Some(*outcome)).at(at)),
                Exit::Halt(_) => statements.push(self.ending(None).at(at)),
                Exit::Rejoin | Exit::Unknown => {
                    statements.push(gap("the code that comes next can't be followed").at(at));
                }
                Exit::Call(call) => {
                    let halts = self.outline.halting.contains(&call.callee);
                    if call.returns_to.is_none() {
                        next.clear();
                    } else if !halts && self.outline.endings[&call.callee] <= 1 {
                        next.truncate(1);
                    }
                    if next.is_empty() || halts {
                        next.push(end_with(self.ending(None)));
                    }
                    let value = Node::Call(self.methods[&call.callee], Vec::new()).at(at);
                    if next.len() == 1 {
                        statements.push(value);
                    } else {
                        let how = self.class.add_temporary(self.class.types.get(INT32));
                        let keys = (0..).take(next.len() - 1).collect();
                        statements.push(Expr::assign(how, value));
                        statements.push(Node::Switch(keys, Expr::read(how).into()).into());
                    }
                }
                Exit::Indirect(cases) => {
                    let cases = cases.iter().map(|(address, block)| (*address, labels[block]));
                    next = self.indirect(id, &cases.collect(), &mut statements, &mut end_with);
                }
            }
            let position = graph[id].code.start;
            blocks.push(Block { statements, next, position });
        }
        blocks.extend(extra);
        blocks
    }

    /// Ends a block that jumps through a slot, and gives its successors.
    fn indirect(
        &self,
        id: BlockId,
        cases: &BTreeMap<Address, Label>,
        statements: &mut Vec<Expr>,
        end_with: &mut impl FnMut(Expr) -> Label,
    ) -> Vec<Label> {
        let Analysis { code, graph, addresses, .. } = self.analysis;
        let (last, at) = (graph[id].last, Some(code.address(graph[id].last)));
        let slot = code.instructions[last].slot().filter(|slot| code.program.slot(*slot).is_some());
        let var = slot.map(|slot| Var(slot.index()));
        if let Some((index, mut next)) =
            statements.last().and_then(|it| self.table(it, var?, cases))
        {
            statements.push(Node::Switch((0..).take(next.len()).collect(), index.into()).at(at));
            next.push(end_with(Node::OutOfRange.into()));
            return next;
        }
        let mut next: Vec<_> = cases.values().copied().collect();
        if !graph[self.function].is_live && next.is_empty() {
            next.push(end_with(self.ending(None)));
        } else if addresses.is_untold(last) || next.is_empty() {
            next.push(end_with(gap("the address of this jump can't be told").at(at)));
        }
        if let Some(var) = var.filter(|_| next.len() > 1) {
            let keys = cases.keys().take(next.len() - 1).map(|address| address.0.into()).collect();
            statements.push(Node::Switch(keys, Expr::read(var).into()).at(at));
        } else {
            next.truncate(1);
        }
        next
    }

    /// The index and the targets of `address = table[index]`, where the table never changes.
    fn table(
        &self,
        lookup: &Expr,
        address: Var,
        cases: &BTreeMap<Address, Label>,
    ) -> Option<(Expr, Vec<Label>)> {
        let (_, value) = lookup.as_assignment().filter(|(var, _)| *var == address)?;
        let (table, index) = value.as_element()?;
        let table = &self.class[table.as_read()?];
        let slot = table.slot.filter(|_| table.purpose == Purpose::Temporary)?;
        if !self.analysis.writes.to(slot).is_empty() || index.mentions(address) {
            return None;
        }
        let words = self.class.program.words_at(slot)?.take(LONGEST_TABLE + 1);
        let targets: Vec<_> =
            words.map(|word| cases.get(&Address(word)).copied()).collect::<Option<_>>()?;
        (1..=LONGEST_TABLE).contains(&targets.len()).then(|| (index.clone(), targets))
    }

    fn statement(&mut self, step: &Step) -> Option<Expr> {
        let instruction = self.analysis.code.instructions[step.position];
        let (opcode, at) = (instruction.opcode()?, Some(instruction.address));
        if opcode == Opcode::Pop {
            return None;
        }
        let operands = self.analysis.graph.operands(step).iter();
        let operands: Option<Vec<_>> = operands.map(|&operand| self.variable(operand)).collect();
        let statement =
            match (opcode, operands.as_deref(), instruction.slot().zip(step.has_instance)) {
                (Opcode::Copy, Some(&[source, target]), _) => {
                    Expr::assign(target, Expr::read(source).at(at))
                }
                (Opcode::JumpIfFalse, Some(&[condition]), _) => {
                    Node::Branch(self.condition(condition).into()).into()
                }
                (_, Some(operands), Some(name)) => self.call(name, operands, at),
                (_, None, _) => gap(UNKNOWN_OPERAND),
                _ => gap("the extern that is called here can't be told"),
            };
        Some(statement.at(at))
    }

    /// A value of another type faults, even where it is constant or both ways lead to one place.
    fn condition(&self, var: Var) -> Expr {
        let (ty, types) = (&self.class[var].ty, &self.class.types);
        let is_text =
            self.class[var].slot.and_then(|it| self.class.program.string_at(it)).is_some();
        if &*ty.udon == BOOLEAN || !ty.shape.is_value_type() && !is_text {
            return Expr::read(var);
        }
        let object = Node::Cast(types.get(OBJECT), Expr::read(var).into());
        Node::Cast(types.get(BOOLEAN), Box::new(object.into())).into()
    }

    fn variable(&mut self, operand: Operand) -> Option<Var> {
        match operand {
            Operand::Slot(slot) => self.class.program.slot(slot).map(|_| Var(slot.index())),
            Operand::Passed(depth) => {
                let key = (self.methods[&self.function], depth);
                Some(*self.passed.entry(key).or_insert_with(|| stack_parameter(self.class)))
            }
            Operand::Unknown => None,
        }
    }

    fn call(&mut self, name: (HeapIndex, bool), operands: &[Var], at: Option<Address>) -> Expr {
        let signature = &self.signatures[&name.0];
        let make = || Rc::new(Callee::of(signature, name.1, &self.class.types));
        let callee = self.callees.entry(name).or_insert_with(make).clone();
        let result = Arguments::of(signature, operands).result.copied();
        let instance = if callee.changes_instance() { Passing::Ref } else { Passing::Value };
        let passings = (callee.has_instance.then_some(instance).into_iter())
            .chain(callee.parameters.iter().map(|(_, passing)| *passing))
            .chain(callee.takes_type.then_some(Passing::Value));
        let operands = operands.iter().zip(passings).map(|(&var, passing)| match passing {
            Passing::Value => Node::Read(var).into(),
            _ => Node::Place(var, passing).into(),
        });
        let operands: Vec<Expr> = operands.collect();
        let call = match (callee.form, &operands[..]) {
            (Form::Unary("!"), [only]) => Node::Not(only.clone().into()),
            (Form::New, [length]) if callee.owner.element().is_some() => {
                Node::NewArray(callee.owner.clone(), length.clone().into())
            }
            _ => Node::Extern(callee, operands),
        }
        .at(at);
        match result {
            Some(result) => Expr::assign(result, call),
            None => call,
        }
    }
}

pub const UNKNOWN_OPERAND: &str = "what is on the stack here can't be told";

pub fn gap(reason: &'static str) -> Expr {
    Node::Gap(reason).into()
}

/// Its callers will say what type it has.
pub fn stack_parameter(class: &mut Class) -> Var {
    class.add(Variable {
        storage: Storage::Named,
        is_parameter: true,
        ..Variable::of(class.types.get(OBJECT))
    })
}
