//! Checks where control goes: by a jump, or by running on.

use foldhash::HashMap;

use super::subject::Subject;
use crate::analysis::{Block, BlockId, Exit};
use crate::base::diagnostic::{Code, Diagnostic, Findings};
use crate::catalog::CHANGE_PREFIX;
use crate::program::{Address, HeapIndex, Opcode, Value};

pub fn check(subject: &Subject, findings: &mut Findings) {
    let (code, graph) = (&subject.analysis.code, &subject.analysis.graph);
    for (position, instruction) in code.instructions.iter().enumerate() {
        let finding = match (instruction.opcode(), instruction.slot(), instruction.target()) {
            (_, _, Some(target)) => fault(subject, target).map(|fault| {
                let message = format!("{target} {fault}");
                Diagnostic::warning(Code::MisalignedJump, subject.span(position), message)
                    .help("jump to a label, or to `0xFFFFFFFC` to end the event")
            }),
            (Some(Opcode::JumpIndirect), Some(slot), _) if subject.is_fixed(slot) => {
                through_constant(subject, position, slot)
            }
            _ => None,
        };
        finding.into_iter().for_each(|finding| findings.add(finding));
    }
    let events: HashMap<_, _> = code.events().into_iter().map(|(name, at)| (at, name)).collect();
    for (id, block) in graph.blocks().filter(|(_, block)| graph[block.function].is_live) {
        let found = runs_on(subject, block, &events).or_else(|| through_variable(subject, id));
        found.into_iter().for_each(|finding| findings.add(finding));
    }
}

/// What is wrong with jumping to an address.
fn fault(subject: &Subject, target: Address) -> Option<&'static str> {
    let code = &subject.analysis.code;
    match target < code.program.code_end() {
        true => code.position(target).is_none().then_some("is in the middle of an instruction"),
        false => (!target.0.is_multiple_of(4) && target.0 != u32::MAX)
            .then_some("is no multiple of 4, so the VM faults rather than halts"),
    }
}

fn through_constant(subject: &Subject, position: usize, slot: HeapIndex) -> Option<Diagnostic> {
    let target = subject.analysis.code.word_in(slot)?;
    let message =
        format!("{} holds {target}, which {}", subject.describe(slot), fault(subject, target)?);
    let warning = Diagnostic::warning(Code::MisalignedJump, subject.span(position), message);
    Some(warning.help("give it a label as its value"))
}

/// Checks the one value that an indirect jump can find in its slot, if there is only one.
fn through_variable(subject: &Subject, id: BlockId) -> Option<Diagnostic> {
    let (code, block) = (&subject.analysis.code, &subject.analysis.graph[id]);
    let last = code.instructions[block.code.clone()].last()?;
    let slot = last.slot().filter(|_| last.opcode() == Some(Opcode::JumpIndirect))?;
    let origin = subject.origin_at_exit(slot, id)?;
    let is_zero =
        code.word_in(origin) == Some(Address(0)) || code.program.slot(origin)?.value == Value::Null;
    if !is_zero || subject.map.labelled.contains(&origin) {
        return through_constant(subject, block.last, origin);
    }
    // Another type is reported as that.
    subject.types.may_hold(origin, |ty| ty == "SystemUInt32").then(|| {
        let name = subject.describe(origin);
        let message = format!("nothing sets {name}, so this jumps to the start of the code");
        Diagnostic::warning(Code::UnsetJump, subject.span(block.last), message)
            .related(subject.map.slot(origin), "it is declared here")
            .help("copy an address into it first, or give it a label as its value")
    })
}

fn runs_on(subject: &Subject, block: &Block, events: &HashMap<usize, &str>) -> Option<Diagnostic> {
    let (code, graph) = (&subject.analysis.code, &subject.analysis.graph);
    let goes_on =
        || code.instructions[block.code.clone()].last().is_some_and(|it| !it.is_terminator());
    let is_past_end = subject.map.jumps_past_end.contains(&code.address(block.last));
    let next = match &block.exit {
        // What follows a call is a block of its own.
        Exit::Next(next) if graph.call(*next).is_some() => return None,
        Exit::Next(_) | Exit::Branch { .. } if is_past_end && !block.code.is_empty() => {
            code.target(block.last)?
        }
        Exit::Call(call) => call.returns_to.filter(|_| !call.resumes.is_empty())?,
        Exit::Next(_) | Exit::Branch { .. } if goes_on() => block.code.end,
        _ => return None,
    };
    // `NOP`s alone are how one piece of code is given two names.
    let is_alias = code.after_padding(graph[block.function].start) >= next
        && graph[block.function].start < next;
    let event = events.get(&next).filter(|_| !is_alias && next < code.end())?;
    // UdonSharp means a change event to run on into its property's setter.
    let from = events.get(&graph[block.function].start);
    if from.is_some_and(|name| name.starts_with(CHANGE_PREFIX)) && subject.is_udonsharp {
        return None;
    }
    let message = format!("the code runs on into the event `{event}`");
    let label = subject.map.entry_points.get(*event).copied().unwrap_or_default();
    Some(
        Diagnostic::warning(Code::FallsThrough, subject.span(block.last), message)
            .related(label, "it starts here")
            .help(format!(
                "end with `halt()` or `JUMP, 0xFFFFFFFC`, or with `JUMP, {event}` if this is meant"
            )),
    )
}
