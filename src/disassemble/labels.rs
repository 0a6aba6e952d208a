//! Names each function and each position that is jumped to. A name holds no address, and depends
//! only on its own function.

use std::collections::BTreeMap;
use std::fmt::Write as _;

use foldhash::HashMap;

use super::slots::SlotNames;
use super::unique::{UniqueNames, stem};
use crate::analysis::{Analysis, Code, Role, Write};
use crate::compilers::method_of_result;
use crate::program::{Address, Opcode, Symbol};
use crate::syntax::spelling::{spell_local_name, spell_name};

pub struct Labels {
    roles: Vec<Role>,
    spellings: HashMap<usize, String>,
}

impl Labels {
    pub fn of(analysis: &Analysis, slots: &SlotNames) -> Self {
        let (code, roles) = (&analysis.code, analysis.roles());
        let results = result_writes(analysis, slots);
        let mut entry_points = HashMap::default();
        for symbol in code.program.entry_points.symbols.iter().filter(|symbol| symbol.ty.is_none())
        {
            if let Some(position) = code.position(symbol.address) {
                let name = entry_points.entry(position).or_insert(&symbol.name);
                *name = (*name).min(&symbol.name);
            }
        }
        let count = roles.iter().filter(|role| **role != Role::None).count();
        let mut spellings = HashMap::with_capacity_and_hasher(count, Default::default());
        let mut invented = UniqueNames::with_capacity(count);
        let mut operand_hashes = vec![None; code.program.heap.len()];
        let (mut function, mut targets, mut returns) = (String::new(), 0, 0);
        let mut wanted = String::new();
        for (position, &role) in roles.iter().enumerate().filter(|(_, role)| **role != Role::None) {
            wanted.clone_from(&function);
            let _ = match (role, entry_points.get(&position)) {
                (_, Some(name)) => {
                    (function, targets, returns) = (stem(name).to_owned(), 0, 0);
                    spellings.insert(position, spell_name(name).into_owned());
                    continue;
                }
                _ if position == code.end() => {
                    wanted.clear();
                    wanted.write_str("end")
                }
                (Role::Function, _) => {
                    let length = roles[position + 1..]
                        .iter()
                        .take_while(|role| **role != Role::Function)
                        .count();
                    let end = code.end().min(position + 1 + length);
                    let result = results.range(position..end).next();
                    let wanted = result.map_or_else(
                        || content_name(code, slots, position..end, &mut operand_hashes),
                        |(_, method)| stem(method).to_owned(),
                    );
                    (function, targets, returns) = (invented.claim(&wanted), 0, 0);
                    spellings.insert(position, spell_local_name(&function));
                    continue;
                }
                (Role::Body, _) => wanted.write_str("_body"),
                (Role::Return, _) => {
                    returns += 1;
                    write!(wanted, "_return{returns}")
                }
                _ => {
                    targets += 1;
                    write!(wanted, "_{targets}")
                }
            };
            spellings.insert(position, spell_local_name(&invented.claim(&wanted)));
        }
        Self { roles, spellings }
    }

    pub fn count(&self) -> usize {
        self.spellings.len()
    }

    pub fn role(&self, position: usize) -> Role {
        self.roles[position]
    }

    #[inline(always)]
    pub fn spelling(&self, position: usize) -> Option<&str> {
        (self.roles[position] != Role::None).then(|| self.spellings[&position].as_str())
    }

    /// Whether a label gives this row of the entry-point table.
    pub fn declares(&self, code: &Code, symbol: &Symbol<Address>) -> bool {
        let label = code.position(symbol.address).and_then(|position| self.spelling(position));
        label.is_some_and(|label| label == spell_name(&symbol.name))
    }
}

const FNV_START: u32 = 0x811C_9DC5;

/// One step of FNV-1a, which gives the same on every platform.
fn mix(hash: u32, part: u32) -> u32 {
    (hash ^ part).wrapping_mul(0x0100_0193)
}

/// UdonSharp names a method's result after the method. These are the positions that set one.
fn result_writes<'p>(analysis: &Analysis, slots: &SlotNames<'p>) -> BTreeMap<usize, &'p str> {
    let results = analysis.code.program.slots().filter_map(|(slot, _)| {
        let method = method_of_result(&slots.symbol(slot)?.name)?;
        Some((analysis.writes.to(slot), method))
    });
    let position = |write: &Write| analysis.graph.steps[write.step].position;
    results.flat_map(|(writes, name)| writes.iter().map(move |it| (position(it), name))).collect()
}

/// Any other function is named by its content.
fn content_name(
    code: &Code,
    slots: &SlotNames,
    body: std::ops::Range<usize>,
    operand_hashes: &mut [Option<u32>],
) -> String {
    let mut hash = FNV_START;
    for instruction in code.instructions[body]
        .iter()
        .filter(|instruction| instruction.opcode() != Some(Opcode::Nop))
    {
        let operand = instruction.slot().and_then(|slot| {
            let operand_hash = operand_hashes.get_mut(slot.index())?;
            // Counters in names are left out, so that renumbering changes nothing.
            let bytes = stem(slots.spelling(slot)?).bytes().filter(|byte| !byte.is_ascii_digit());
            Some(*operand_hash.get_or_insert_with(|| bytes.map(u32::from).fold(FNV_START, mix)))
        });
        hash = operand
            .into_iter()
            .chain(instruction.opcode().map(|opcode| opcode as u32))
            .fold(hash, mix);
    }
    let letters = (0..4).map(|place| char::from(b'a' + (hash / 26_u32.pow(place) % 26) as u8));
    "function_".chars().chain(letters).collect()
}
