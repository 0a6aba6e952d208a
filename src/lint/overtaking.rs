//! Finds a network event that reads a synced variable which its sender has just set. VRChat promises
//! no order between events and synced values, so the other players may read the old one.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::guards::guarded;
use super::local_calls::{LocalCalls, Turn};
use super::names::{Kind, Mention, mention_at};
use super::subject::Subject;
use crate::analysis::{
    Arguments, BlockId, Exit, Found, FunctionId, Operand, Point, Reach, Signatures, Source, Step,
    Stores, Write,
};
use crate::base::diagnostic::{Code, Diagnostic, Findings};
use crate::catalog::{CHANGE_PREFIX, fits_any};
use crate::program::{HeapIndex, Opcode, Value};

/// The members `All` and `Others` of `NetworkEventTarget`. Only the owner's values are sent, so for
/// them `Owner` is as good as `Self`.
const BROADCASTS: [i64; 2] = [0, 2];

/// What the search from one condition counts as.
const BRANCH_WORK: usize = 256;

const RECEIVED: &str = "_onDeserialization";
const SENT: &str = "_onPostSerialization";

/// A step that sends one of this behaviour's events to other players.
struct Broadcast<'a> {
    step: usize,
    name: &'a str,
    event: FunctionId,
    arguments: &'a [Operand],
    /// The functions that the event runs.
    runs: OnceCell<HashSet<FunctionId>>,
    /// The starts of the blocks among them that perhaps only the sender enters.
    guarded: OnceCell<Vec<Point>>,
}

/// Where a variable surely gets a new value, or new elements.
struct Sets {
    stops: Stores,
    functions: HashSet<FunctionId>,
}

struct Check<'a> {
    subject: &'a Subject<'a>,
    signatures: &'a Signatures<'a>,
    mentions: &'a [Mention<'a>],
    events: &'a HashMap<&'a str, FunctionId>,
    calls: LocalCalls<'a>,
    /// The functions in which a write may be news to the other players.
    senders: HashSet<FunctionId>,
}

pub fn check(
    subject: &Subject,
    signatures: &Signatures,
    mentions: &[Mention],
    findings: &mut Findings,
) {
    let is_networked = |it: &Mention| matches!(it.kind, Kind::NetworkEvent(_));
    if subject.synced.is_empty() || !mentions.iter().any(is_networked) {
        return;
    }
    let graph = &subject.analysis.graph;
    let events = &graph.events(&subject.analysis.code);
    let mut broadcasts: Vec<_> =
        mentions.iter().filter_map(|it| broadcast(subject, events, it)).collect();
    if broadcasts.is_empty() {
        return;
    }
    let calls = LocalCalls::new(subject, mentions);
    let senders = senders(&calls, events, &broadcasts);
    let check = Check { subject, signatures, mentions, events, calls, senders };
    let reads = check.reads();
    for &(slot, row) in &subject.synced {
        let Some(reads) = reads.get(&slot).filter(|it| !check.is_awaited(&row.variable, it)) else {
            continue;
        };
        let sets = check.sets(slot);
        // One variable shows that the send is too early.
        broadcasts.retain(|send| {
            let is_set = check.is_set_before(send, &sets);
            let Some(read) = is_set.then(|| check.stale_read(send, slot, reads)).flatten() else {
                return true;
            };
            let (event, variable) = (send.name, &row.variable);
            let message = format!(
                "`{event}` reads the synced `{variable}`, which was just set, but the event may arrive before the value"
            );
            let span = subject.span(graph.steps[send.step].position);
            findings.add(
                Diagnostic::warning(Code::EventOvertakesSync, span, message)
                    .related(subject.span(read), "the other players may read the old value here")
                    .help("pass the value as a parameter of the event, or act on it in `OnDeserialization`"),
            );
            false
        });
        if !check.calls.spend(broadcasts.len()) {
            break;
        }
    }
}

fn broadcast<'a>(
    subject: &Subject,
    events: &HashMap<&str, FunctionId>,
    &Mention { step, ref name, kind, .. }: &'a Mention,
) -> Option<Broadcast<'a>> {
    let Kind::NetworkEvent(arguments) = kind else { return None };
    let (graph, program) = (&subject.analysis.graph, subject.analysis.code.program);
    let target = subject.origin(graph.operands(&graph.steps[step]).get(1)?.slot()?, step)?;
    let target = match program.slot(target)?.value {
        Value::Scalar(number) => number.enum_number(),
        Value::Null => 0,
        _ => return None,
    };
    let is_sent = !name.starts_with('_') || program.network.iter().any(|row| row.name == *name);
    let (event, runs, guarded) = (*events.get(&**name)?, OnceCell::new(), OnceCell::new());
    (is_sent && BROADCASTS.contains(&target)).then_some(Broadcast {
        step,
        name,
        event,
        arguments,
        runs,
        guarded,
    })
}

/// Leaves out what runs once the values have travelled, and what the other players run too.
fn senders(
    calls: &LocalCalls,
    events: &HashMap<&str, FunctionId>,
    broadcasts: &[Broadcast],
) -> HashSet<FunctionId> {
    let after_sync = [RECEIVED, SENT].into_iter().filter_map(|name| events.get(name).copied());
    let shared = calls.run_by(after_sync.chain(broadcasts.iter().map(|it| it.event)));
    let others = events.iter().filter(|(name, _)| !name.starts_with(CHANGE_PREFIX));
    &calls.run_by(others.map(|(_, event)| *event)) - &shared
}

impl Check<'_> {
    /// Where each synced variable is read, with the position of the instruction.
    fn reads(&self) -> HashMap<HeapIndex, Vec<(Point, usize)>> {
        let (graph, writes) = (&self.subject.analysis.graph, &self.subject.analysis.writes);
        let synced = || self.subject.synced.iter();
        let slots: HashSet<_> = synced().map(|(slot, _)| *slot).collect();
        let mut reads: HashMap<_, Vec<_>> = HashMap::default();
        let mut add = |operand: Operand, at, step: &Step| {
            if let Some(slot) = operand.slot().filter(|slot| slots.contains(slot)) {
                reads.entry(slot).or_default().push((at, step.position));
            }
        };
        for (index, step) in graph.steps.iter().enumerate() {
            for operand in self.inputs(step) {
                let Operand::Passed(depth) = operand else {
                    add(operand, graph.point(index), step);
                    continue;
                };
                let passed = graph.passed(graph[step.block].function, depth);
                for (caller, operand) in passed.take_while(|_| self.calls.spend(1)) {
                    add(operand, graph.exit_point(caller), step);
                }
            }
        }
        let by_name: HashMap<_, _> = synced().map(|(slot, row)| (&row.variable, *slot)).collect();
        for Mention { step, name, kind, .. } in self.mentions {
            if let (Kind::Variable, Some(&slot)) = (kind, by_name.get(name))
                && writes.by_step(slot, *step).iter().all(|it| it.reach == Reach::Elements)
            {
                add(Operand::Slot(slot), graph.point(*step), &graph.steps[*step]);
            }
        }
        reads
    }

    /// The operands whose values a step looks at.
    fn inputs(&self, step: &Step) -> Vec<Operand> {
        let code = &self.subject.analysis.code;
        let operands = self.subject.analysis.graph.operands(step);
        let Some(signature) = step.callee(code).map(|name| &self.signatures[&name]) else {
            let is_read = code.opcode(step.position) != Some(Opcode::Pop);
            return Vec::from_iter(operands.first().copied().filter(|_| is_read));
        };
        let Arguments { instance, parameters, .. } = Arguments::of(signature, operands);
        // A synced array seldom changes its length.
        let ignores_elements = signature.owner.ends_with("Array")
            && fits_any("Set SetValue get_Length", signature.method);
        let parameters = parameters.iter().zip(&signature.parameters);
        let by_value = parameters.filter(|(_, ty)| !ty.ends_with("Ref")).map(|(it, _)| it);
        instance.filter(|_| !ignores_elements).into_iter().chain(by_value).copied().collect()
    }

    /// Whether the program looks at a variable when it arrives, and so can make up for an early event.
    fn is_awaited(&self, variable: &str, reads: &[(Point, usize)]) -> bool {
        let on_arrival = self.calls.run_by(self.events.get(RECEIVED).copied());
        self.events.contains_key(&*[CHANGE_PREFIX, variable].concat())
            || reads.iter().any(|(at, _)| on_arrival.contains(&self.calls.function_at(*at)))
    }

    fn writes(&self, slot: HeapIndex, counts: impl Fn(&Write) -> bool) -> Vec<Point> {
        let (graph, all) = (&self.subject.analysis.graph, self.subject.analysis.writes.to(slot));
        self.calls.spend(all.len());
        let is_alias =
            |it: &Write| matches!((it.reach, it.source), (Reach::Elements, Source::Within(_)));
        all.iter().filter(|it| !is_alias(it) && counts(it)).map(|it| graph.point(it.step)).collect()
    }

    fn sets(&self, slot: HeapIndex) -> Sets {
        let is_sure =
            |it: &Write| it.reach != Reach::Maybe || mention_at(self.mentions, it.step).is_some();
        let points = self.writes(slot, is_sure);
        Sets { stops: self.calls.stops(&points), functions: self.calls.leading_to(&points) }
    }

    fn is_set_before(&self, send: &Broadcast, sets: &Sets) -> bool {
        let (calls, graph) = (&self.calls, &self.subject.analysis.graph);
        let is_setter = |it: Option<FunctionId>| it.is_some_and(|it| sets.functions.contains(&it));
        let judge = |found: &Found| match *found {
            Found::Transfer(at, _) if is_setter(self.event_sent_at(at)) => Turn::Stop,
            Found::Transfer(at, _) if !is_setter(calls.callee_at(at)) => Turn::GoOn,
            Found::Write(at) | Found::Transfer(at, _) => {
                if self.senders.contains(&calls.function_at(at)) {
                    Turn::Arrive
                } else {
                    Turn::Stop
                }
            }
            _ => Turn::GoOn,
        };
        !sets.functions.is_empty() && calls.arrives(graph.point(send.step), &sets.stops, judge)
    }

    /// The network event that is sent here. One sender's events keep their order.
    fn event_sent_at(&self, at: Point) -> Option<FunctionId> {
        let is_step = self.subject.analysis.graph[BlockId(at.block)].steps.contains(&at.index);
        let mention = mention_at(self.mentions, at.index)
            .filter(|it| is_step && matches!(it.kind, Kind::NetworkEvent(_)))?;
        self.events.get(&*mention.name).copied()
    }

    /// The position of a read by which the other players see the value that they had before the event.
    fn stale_read(
        &self,
        send: &Broadcast,
        slot: HeapIndex,
        reads: &[(Point, usize)],
    ) -> Option<usize> {
        let calls = &self.calls;
        let runs = send.runs.get_or_init(|| calls.run_by([send.event]));
        calls.spend(reads.len() + self.mentions.len()).then_some(())?;
        let mut reads =
            reads.iter().filter(|it| runs.contains(&calls.function_at(it.0))).peekable();
        if reads.peek().is_none() || self.is_passed(send, slot) || self.tries_again(runs) {
            return None;
        }
        let writes = self.writes(slot, |_| true);
        let writers = calls.leading_to(&writes);
        let guarded = send.guarded.get_or_init(|| self.guarded(send, runs));
        let stops = calls.stops(&[&writes[..], guarded].concat());
        let judge = |found: &Found| match *found {
            Found::Entry(function) if function == send.event.0 => Turn::Arrive,
            Found::Entry(function) if runs.contains(&FunctionId(function)) => Turn::GoOn,
            Found::Transfer(at, _)
                if calls.callee_at(at).is_none_or(|it| !writers.contains(&it)) =>
            {
                Turn::GoOn
            }
            _ => Turn::Stop,
        };
        reads.find(|(at, _)| calls.arrives(*at, &stops, judge)).map(|(_, position)| *position)
    }

    /// Whether the variable travels with the event, as an argument or as its parameter.
    fn is_passed(&self, send: &Broadcast, slot: HeapIndex) -> bool {
        let program = self.subject.analysis.code.program;
        let name = self.subject.symbols.get(slot.index()).copied().flatten().map(|it| &it.name);
        let rows = program.network.iter().filter(|row| row.name == send.name);
        send.arguments.contains(&Operand::Slot(slot))
            || rows.flat_map(|row| &row.parameters).any(|it| Some(&it.name) == name)
    }

    /// Whether one of these functions has one of them run later, as code does that waits for a value.
    fn tries_again(&self, functions: &HashSet<FunctionId>) -> bool {
        let graph = &self.subject.analysis.graph;
        let body = |event| graph.body_of(event).unwrap_or(event);
        self.mentions.iter().any(|Mention { step, name, kind, .. }| {
            let at = graph.point(*step);
            matches!(kind, Kind::Event)
                && self.calls.callee_at(at).is_none()
                && functions.contains(&self.calls.function_at(at))
                && self.events.get(&**name).is_some_and(|&it| functions.contains(&body(it)))
        })
    }

    fn guarded(&self, send: &Broadcast, runs: &HashSet<FunctionId>) -> Vec<Point> {
        let graph = &self.subject.analysis.graph;
        let is_senders = |slot| self.is_set_before(send, &self.sets(slot));
        let blocks = runs.iter().flat_map(|&function| &graph[function].blocks);
        (blocks.filter(|&&block| matches!(graph[block].exit, Exit::Branch { .. })))
            .take_while(|_| self.calls.spend(BRANCH_WORK))
            .flat_map(|&block| guarded(self.subject, self.signatures, block, &is_senders))
            .map(|block| Point { block: block.0, index: 0 })
            .collect()
    }
}
