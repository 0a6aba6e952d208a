//! A program's instructions by position, and the extern that each call names.

use foldhash::HashMap;

use crate::catalog::Signature;
use crate::program::{Address, HeapIndex, Instruction, Opcode, Program, text_of};

/// Positions count instructions. The end of the code is one too, since a label may stand there.
pub struct Code<'p> {
    pub program: &'p Program,
    pub instructions: Vec<Instruction>,
    /// The position that starts at each word, or [`INSIDE`].
    positions: Vec<u32>,
    entry_points: Vec<bool>,
    extern_names: HashMap<HeapIndex, String>,
}

impl<'p> Code<'p> {
    pub fn of(program: &'p Program) -> Self {
        let mut instructions = Vec::with_capacity(program.code.len() / 4);
        instructions.extend(program.instructions());
        let mut positions = vec![INSIDE; program.code.len().div_ceil(4)];
        let mut extern_names = HashMap::default();
        for (position, instruction) in (0..).zip(&instructions) {
            let first = &mut positions[instruction.address.0 as usize / 4];
            *first = position.min(*first);
            if let (Some(Opcode::Extern), Some(slot)) = (instruction.opcode(), instruction.slot())
                && let Some(units) = program.string_at(slot)
            {
                let name = || text_of(units).unwrap_or_else(|| String::from_utf16_lossy(units));
                extern_names.entry(slot).or_insert_with(name);
            }
        }
        let mut code = Self {
            program,
            entry_points: vec![false; instructions.len() + 1],
            instructions,
            positions,
            extern_names,
        };
        for symbol in &program.entry_points.symbols {
            if let Some(position) = code.position(symbol.address) {
                code.entry_points[position] = true;
            }
        }
        code
    }

    /// The position of the end of the code.
    pub fn end(&self) -> usize {
        self.instructions.len()
    }

    /// `None` inside an instruction, and beyond the end.
    pub fn position(&self, address: Address) -> Option<usize> {
        if address == self.program.code_end() {
            return Some(self.end());
        }
        let position =
            self.positions.get(address.0 as usize / 4).filter(|_| address.0.is_multiple_of(4))?;
        (*position != INSIDE).then_some(*position as usize)
    }

    pub fn address(&self, position: usize) -> Address {
        self.instructions.get(position).map_or(self.program.code_end(), |found| found.address)
    }

    pub fn opcode(&self, position: usize) -> Option<Opcode> {
        self.instructions.get(position)?.opcode()
    }

    pub fn is_entry_point(&self, position: usize) -> bool {
        self.entry_points[position]
    }

    /// The name and the position of each exported entry point, in the order of the exports.
    pub fn events(&self) -> Vec<(&'p str, usize)> {
        let table = &self.program.entry_points;
        let mut addresses: HashMap<_, _> =
            table.symbols.iter().map(|symbol| (&symbol.name, symbol.address)).collect();
        let position = |name: &'p String| Some((&**name, self.position(addresses.remove(name)?)?));
        table.exports.iter().filter_map(position).collect()
    }

    /// Whether control can't fall into `position` from the instruction before it.
    pub fn follows_terminator(&self, position: usize) -> bool {
        let mut before = self.instructions[..position].iter().rev().take(LONGEST_PADDING);
        before
            .find(|instruction| instruction.opcode() != Some(Opcode::Nop))
            .is_none_or(|instruction| instruction.is_terminator())
    }

    /// The first position from `position` on that isn't padding.
    pub fn after_padding(&self, position: usize) -> usize {
        let is_padding = |&at: &usize| self.opcode(at) == Some(Opcode::Nop);
        position + (position..).take(LONGEST_PADDING).take_while(is_padding).count()
    }

    /// The position that a direct jump goes to.
    pub fn target(&self, position: usize) -> Option<usize> {
        self.position(self.instructions[position].target()?)
    }

    /// The first value of a slot, as an address.
    pub fn word_in(&self, slot: HeapIndex) -> Option<Address> {
        self.program.slot(slot)?.value.as_u32().map(Address)
    }

    /// Each slot that an `EXTERN` names, with the string in it.
    pub fn extern_names(&self) -> impl Iterator<Item = (HeapIndex, &str)> {
        self.extern_names.iter().map(|(slot, name)| (*slot, name.as_str()))
    }

    pub fn extern_name(&self, position: usize) -> Option<&str> {
        self.extern_names.get(&self.instructions[position].slot()?).map(String::as_str)
    }

    pub fn signatures(&self) -> Signatures<'_> {
        self.extern_names()
            .filter_map(|(slot, name)| Some((slot, Signature::parse(name)?)))
            .collect()
    }
}

/// The signature in each slot that an `EXTERN` names.
pub type Signatures<'a> = HashMap<HeapIndex, Signature<'a>>;

/// A word that is an operand. An `Option` would double the table.
const INSIDE: u32 = u32::MAX;

/// How many `NOP`s in a row are looked through.
const LONGEST_PADDING: usize = 64;
