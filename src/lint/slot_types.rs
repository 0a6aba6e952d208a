//! The types that each slot may come to hold. A slot takes the type of whatever is written to it.

use foldhash::{HashMap, HashSet};

use crate::analysis::Code;
use crate::catalog::{Api, Signature, udon_name};
use crate::program::{HeapIndex, Opcode};

const OBJECT: &str = "SystemObject";

pub struct SlotTypes<'a> {
    names: Vec<String>,
    /// The declared type of each slot, as an index into `names`.
    declared: Vec<usize>,
    /// The other type that is written to a slot; `SystemObject` if there are several.
    retyped: HashMap<HeapIndex, Written<'a>>,
    written: Vec<bool>,
}

#[derive(Clone, Copy, PartialEq)]
enum Written<'a> {
    Named(&'a str),
    LikeSlot(HeapIndex),
}

impl<'a> SlotTypes<'a> {
    pub fn of(code: &Code, signatures: &HashMap<HeapIndex, Signature<'a>>) -> Self {
        let program = code.program;
        let (mut names, mut numbers) = (Vec::new(), HashMap::default());
        let declared = program.heap.iter().map(|slot| {
            let dotnet = program.this_type(slot).unwrap_or(&slot.ty);
            *numbers.entry(dotnet).or_insert_with(|| {
                names.push(udon_name(dotnet));
                names.len() - 1
            })
        });
        let declared = declared.collect();
        let mut types = Self {
            names,
            declared,
            retyped: HashMap::default(),
            written: vec![false; program.heap.len()],
        };
        for (position, instruction) in code.instructions.iter().enumerate() {
            match (instruction.opcode(), instruction.slot()) {
                (Some(Opcode::Copy), _) => {
                    let mut pushed = code.pushed_before(position);
                    let (target, source) = (pushed.next(), pushed.next());
                    // What is popped into a variable is taken to be of its type.
                    target.into_iter().for_each(|target| {
                        types.write(target, Written::LikeSlot(source.unwrap_or(target)))
                    });
                }
                (Some(Opcode::Extern), Some(slot)) => {
                    let Some(signature) = signatures.get(&slot) else { continue };
                    for (slot, ty) in code.outputs(position, signature) {
                        types.write(
                            slot,
                            Written::Named(if signature.is_generic() { OBJECT } else { ty }),
                        );
                    }
                }
                _ => {}
            }
        }
        let exports: HashSet<_> = program.variables.exports.iter().collect();
        for symbol in
            program.variables.symbols.iter().filter(|symbol| exports.contains(&symbol.name))
        {
            types.write(symbol.address, Written::LikeSlot(symbol.address));
        }
        types
    }

    fn write(&mut self, slot: HeapIndex, written: Written<'a>) {
        let Some(is_written) = self.written.get_mut(slot.index()) else { return };
        *is_written = true;
        if matches!(written, Written::LikeSlot(source) if self.declared.get(source.index()) == self.declared.get(slot.index()))
        {
            return;
        }
        let name = self.name(written);
        if name != self.declared(slot) {
            let is_another =
                self.retyped.get(&slot).is_some_and(|before| self.name(*before) != name);
            self.retyped.insert(slot, if is_another { Written::Named(OBJECT) } else { written });
        }
    }

    fn name(&self, written: Written<'a>) -> &str {
        match written {
            Written::Named(name) => name,
            Written::LikeSlot(slot) => self.declared(slot),
        }
    }

    /// The Udon name of a slot's declared type. Outside the heap, it could be anything.
    pub fn declared(&self, slot: HeapIndex) -> &str {
        self.declared.get(slot.index()).map_or(OBJECT, |&number| &self.names[number])
    }

    /// Whether the code or the Inspector may change the slot.
    pub fn is_written(&self, slot: HeapIndex) -> bool {
        self.written.get(slot.index()).is_none_or(|&written| written)
    }

    /// Whether the slot may ever hold a type that `suits`.
    pub fn may_hold(&self, slot: HeapIndex, suits: impl Fn(&str) -> bool) -> bool {
        let may_suit = |name: &str| name == OBJECT || suits(name);
        may_suit(self.declared(slot))
            || self.retyped.get(&slot).is_some_and(|&written| {
                may_suit(self.name(written)) || matches!(written, Written::LikeSlot(source) if self.retyped.contains_key(&source))
            })
    }
}

/// Whether a variable declared as one type can hold a value of the other, as far as the list knows.
pub fn are_related(api: &Api, first: &str, second: &str) -> bool {
    if first == second || first == OBJECT || second == OBJECT {
        return true;
    }
    // Arrays of classes convert as their elements do.
    if let (Some(first), Some(second)) = (first.strip_suffix("Array"), second.strip_suffix("Array"))
        && are_related(api, first, second)
    {
        return true;
    }
    api.may_be_both(first, second)
}
