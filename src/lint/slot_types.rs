//! The types that each slot may come to hold. A slot takes the type of whatever is written to it.

use foldhash::HashMap;

use crate::analysis::{Analysis, Arguments, Operand, Signatures};
use crate::catalog::udon_name;
use crate::program::HeapIndex;

const OBJECT: &str = "SystemObject";

pub struct SlotTypes<'a> {
    names: Vec<String>,
    /// The declared type of each slot, as an index into `names`.
    declared: Vec<usize>,
    /// The other type that is written to a slot; `SystemObject` if there are several.
    retyped: HashMap<HeapIndex, Written<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Written<'a> {
    Named(&'a str),
    LikeSlot(HeapIndex),
}

impl<'a> SlotTypes<'a> {
    pub fn of(analysis: &Analysis, signatures: &Signatures<'a>) -> Self {
        let Analysis { code, graph, .. } = analysis;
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
        let mut types = Self { names, declared, retyped: HashMap::default() };
        for step in &graph.steps {
            match (step.callee(code).map(|name| &signatures[&name]), graph.operands(step)) {
                (Some(signature), operands) => {
                    for (target, ty) in Arguments::of(signature, operands).written(signature) {
                        let ty = if signature.is_generic() { OBJECT } else { ty };
                        target
                            .slot()
                            .into_iter()
                            .for_each(|it| types.write(it, Written::Named(ty)));
                    }
                }
                // What a caller passes is taken to be of the type of the variable that it goes to.
                (None, &[Operand::Slot(source), Operand::Slot(target)]) => {
                    types.write(target, Written::LikeSlot(source));
                }
                (None, _) => {}
            }
        }
        types
    }

    fn write(&mut self, slot: HeapIndex, written: Written<'a>) {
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

    /// Whether the slot may ever hold a type that `suits`.
    pub fn may_hold(&self, slot: HeapIndex, suits: impl Fn(&str) -> bool) -> bool {
        let may_suit = |name: &str| name == OBJECT || suits(name);
        may_suit(self.declared(slot))
            || self.retyped.get(&slot).is_some_and(|&written| {
                may_suit(self.name(written)) || matches!(written, Written::LikeSlot(source) if self.retyped.contains_key(&source))
            })
    }
}
