//! Follows one pushed UInt32 forward to the instruction that takes it off the stack.
//!
//! Without the API list, an extern's name leaves open whether it takes an instance. The types of
//! the pushed slots settle that well enough.

use foldhash::HashMap;

use super::code::Code;
use crate::catalog::Signature;
use crate::program::{HeapIndex, Opcode, UINT32};

/// The walk gives up under this many later pushes.
const DEEPEST_STACK: usize = 64;
/// All walks together may take this many steps for each instruction.
const STEPS_PER_INSTRUCTION: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    /// The `COPY` at this position stores it in this slot.
    Copied(usize, HeapIndex),
    /// A `COPY` overwrites it, or a `POP` drops it.
    Discarded,
    /// An extern or a branch takes it.
    Argument,
    Unknown,
}

pub struct Walker<'a> {
    code: &'a Code<'a>,
    signatures: &'a HashMap<HeapIndex, Signature<'a>>,
    /// The push whose walk last came by each position.
    visited: Vec<usize>,
    /// The fate of whatever is on top of the stack when a jump arrives at a position.
    known: HashMap<usize, Fate>,
    steps_left: usize,
}

impl<'a> Walker<'a> {
    pub fn new(code: &'a Code, signatures: &'a HashMap<HeapIndex, Signature>) -> Self {
        let steps_left = STEPS_PER_INSTRUCTION * (code.end() + 1024);
        Self {
            code,
            signatures,
            visited: vec![usize::MAX; code.end()],
            known: HashMap::default(),
            steps_left,
        }
    }

    pub fn fate(&mut self, push: usize) -> Fate {
        let mut paths = vec![(push + 1, Vec::new())];
        let mut arrivals = Vec::new();
        let mut fate = Fate::Unknown;
        while let (Fate::Unknown, Some((position, above))) = (fate, paths.pop()) {
            fate = self.follow(push, position, above, &mut paths, &mut arrivals);
        }
        self.known.extend(arrivals.into_iter().map(|position| (position, fate)));
        fate
    }

    /// Follows one path. `above` is what has been pushed since, and `paths` takes the branches not taken.
    fn follow(
        &mut self,
        push: usize,
        mut position: usize,
        mut above: Vec<HeapIndex>,
        paths: &mut Vec<(usize, Vec<HeapIndex>)>,
        arrivals: &mut Vec<usize>,
    ) -> Fate {
        while position < self.code.end()
            && self.visited[position] != push
            && self.steps_left > 0
            && above.len() < DEEPEST_STACK
        {
            self.visited[position] = push;
            self.steps_left -= 1;
            let instruction = self.code.instructions[position];
            let mut next = position + 1;
            match instruction.opcode() {
                None => break,
                Some(Opcode::Nop | Opcode::Annotation) => {}
                Some(Opcode::Push) => above.extend(instruction.slot()),
                Some(Opcode::Pop) if above.is_empty() => return Fate::Discarded,
                Some(Opcode::Pop) => above.truncate(above.len() - 1),
                Some(Opcode::Copy) => match (above.pop(), above.pop()) {
                    (None, _) => return Fate::Discarded,
                    (Some(target), None) => return Fate::Copied(position, target),
                    _ => {}
                },
                Some(Opcode::JumpIfFalse) if above.is_empty() => return Fate::Argument,
                Some(Opcode::JumpIfFalse) => {
                    above.pop();
                    paths.extend(self.code.target(position).map(|target| (target, above.clone())));
                }
                Some(Opcode::Extern) if self.call_takes_it(position, &mut above) => {
                    return Fate::Argument;
                }
                Some(Opcode::Extern) => {}
                Some(jump @ (Opcode::Jump | Opcode::JumpIndirect)) => {
                    let returns_here =
                        |slot: &HeapIndex| self.word_in(*slot) == Some(instruction.next().0);
                    match (above.iter().rposition(returns_here), self.code.target(position)) {
                        // Another call, which takes its own return address.
                        (Some(depth), _) => above.truncate(depth),
                        (None, Some(target)) if above.is_empty() => match self.known.get(&target) {
                            Some(Fate::Unknown) => break,
                            Some(fate) => return *fate,
                            None => {
                                arrivals.push(target);
                                next = target;
                            }
                        },
                        (None, Some(target)) => next = target,
                        // A switch's cases follow its jump.
                        (None, None)
                            if jump == Opcode::JumpIndirect && !self.code.is_entry_point(next) => {}
                        (None, None) => break,
                    }
                }
            }
            position = next;
        }
        Fate::Unknown
    }

    fn word_in(&self, slot: HeapIndex) -> Option<u32> {
        self.code.program.slot(slot)?.value.as_u32()
    }

    /// Pops the arguments of the extern at `position`, and says whether they go deeper than `above`.
    fn call_takes_it(&self, position: usize, above: &mut Vec<HeapIndex>) -> bool {
        let Some(signature) =
            self.code.instructions[position].slot().and_then(|slot| self.signatures.get(&slot))
        else {
            above.clear();
            return false;
        };
        let Some(left) = above.len().checked_sub(signature.visible_arguments()) else {
            return true;
        };
        let taken = signature.visible_arguments() + usize::from(signature.is_generic() && left > 0);
        above.truncate(above.len() - taken);
        let Some(&top) = above.last() else { return takes_instance(signature, UINT32) };
        let is_adjacent = self.code.pushed_before(position).nth(taken).is_some();
        if is_adjacent
            && self.code.program.slot(top).is_some_and(|slot| takes_instance(signature, &slot.ty))
        {
            above.pop();
        }
        false
    }
}

/// Whether a slot of type `dotnet`, pushed just before an extern's parameters, is its instance.
pub fn takes_instance(signature: &Signature, dotnet: &str) -> bool {
    let short_name =
        dotnet.strip_prefix("System.").and_then(|name| name.strip_suffix(", mscorlib"));
    let primitive = short_name
        .filter(|name| matches!(*name, "UInt32" | "Int32" | "Single" | "Boolean" | "String"));
    let is_common_method = signature.is_method_of_object()
        || matches!(signature.method, "ToString" | "CompareTo" | "GetTypeCode");
    match (primitive, signature.owner.strip_prefix("System")) {
        _ if signature.is_surely_static() => false,
        (None, _) | (Some("String"), Some("String")) => true,
        (Some(name), Some(owner)) => is_common_method && (owner == name || owner == "Object"),
        (Some(_), None) => false,
    }
}
