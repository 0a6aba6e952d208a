//! Decides how each heap slot is referred to: by its name, by an invented one, or as a string.

use std::borrow::Cow;

use foldhash::HashSet;

use super::unique::{UniqueNames, stem};
use super::values::is_shared;
use crate::analysis::Code;
use crate::catalog::udon_name;
use crate::program::{HeapIndex, STRING, Symbol};
use crate::syntax::ast::LiteralKind;
use crate::syntax::spelling::{spell_local_name, spell_name, spell_string};

pub struct SlotNames<'p> {
    spellings: Vec<Cow<'p, str>>,
    /// The symbol that each slot's declaration stands for.
    symbols: Vec<Option<&'p Symbol<HeapIndex>>>,
    /// The slots from here on need no declaration: they are strings, in the order of first use.
    declared: usize,
}

impl<'p> SlotNames<'p> {
    pub fn of(code: &Code<'p>) -> Self {
        let program = code.program;
        let mut symbols = program.symbols_by_slot();
        let declared = first_inline_string(code, &symbols);
        let references = program.reference_counts();
        let mut invented = UniqueNames::default();
        let mut spellings = Vec::with_capacity(symbols.len());
        for ((index, slot), symbol) in program.slots().zip(&mut symbols) {
            let ty = program
                .this_type(slot)
                .filter(|_| !is_shared(&slot.value, &references))
                .unwrap_or(&slot.ty);
            *symbol = symbol.filter(|symbol| symbol.ty.as_ref() == Some(ty));
            spellings.push(match (*symbol, program.string_at(index)) {
                (Some(symbol), _) => spell_name(&symbol.name),
                (None, Some(units)) if index.index() >= declared => spell_string(units).into(),
                (None, _) => {
                    spell_local_name(&invented.claim(&format!("unnamed_{}", udon_name(stem(ty)))))
                        .into()
                }
            });
        }
        Self { spellings, symbols, declared }
    }

    /// How many slots, counted from the first, have a declaration.
    pub fn declared(&self) -> usize {
        self.declared
    }

    /// `None` outside the heap.
    pub fn spelling(&self, index: HeapIndex) -> Option<&str> {
        self.spellings.get(index.index()).map(|spelling| &**spelling)
    }

    pub fn operand(&self, index: HeapIndex) -> Option<LiteralKind<'_>> {
        let spelling = self.spelling(index)?.into();
        Some(if index.index() < self.declared {
            LiteralKind::Name(spelling)
        } else {
            LiteralKind::String(spelling)
        })
    }

    pub fn symbol(&self, index: HeapIndex) -> Option<&'p Symbol<HeapIndex>> {
        *self.symbols.get(index.index())?
    }

    /// Whether the declaration of a slot gives this row of the symbol table.
    pub fn declares(&self, symbol: &Symbol<HeapIndex>) -> bool {
        self.symbol(symbol.address).is_some_and(|declared| std::ptr::eq(declared, symbol))
    }
}

/// The assembler gives each new string operand the next slot. This finds how far back from the
/// end of the heap that rule reproduces the slots.
fn first_inline_string(code: &Code, symbols: &[Option<&Symbol<HeapIndex>>]) -> usize {
    let mut first_uses = vec![usize::MAX; symbols.len()];
    for (position, instruction) in code.instructions.iter().enumerate().rev() {
        if let Some(first_use) =
            instruction.slot().and_then(|slot| first_uses.get_mut(slot.index()))
        {
            *first_use = position;
        }
    }
    let (mut next_use, mut strings) = (usize::MAX, HashSet::default());
    let is_inline = |&index: &usize| {
        let string = code
            .program
            .string_at(HeapIndex(index as u32))
            .filter(|_| &*code.program.heap[index].ty == STRING);
        symbols[index].is_none()
            && first_uses[index] < std::mem::replace(&mut next_use, first_uses[index])
            && string.is_some_and(|string| strings.insert(string))
    };
    (0..symbols.len()).rev().take_while(is_inline).last().unwrap_or(symbols.len())
}
