//! What makes VRChat refuse to load a whole program.

use foldhash::{HashMap, HashSet};

use super::names::BEHAVIOUR;
use super::names::udon_name;
use super::types::Type;
use crate::program::{Address, HeapIndex, Opcode, Operation, Program, SymbolTable, THIS_REFERENCE};

#[derive(Debug, thiserror::Error)]
pub enum Refusal<'p> {
    #[error("0x{1:08X} at {0} is no opcode")]
    Opcode(Address, u32),
    #[error("the code ends in a part of a word, at {0}")]
    PartialWord(Address),
    #[error("the SDK has no type `{1}`")]
    Type(HeapIndex, &'p str),
    #[error("`this` can't be a {}, as `{name}` declares", udon_name(.declared))]
    This { slot: HeapIndex, name: &'p str, declared: &'p str },
    #[error("`{0}` is exported, but has no symbol")]
    Export(&'p str),
    #[error("`{0}` and `{1}` name one heap slot")]
    SharedSlot(&'p str, &'p str),
    #[error("`{0}` names a heap slot that doesn't exist")]
    MissingSlot(&'p str),
}

/// The Udon type that `this` gives in a variable of this .NET type, if it resolves there.
pub fn type_of_this(declared: &str) -> Option<&'static str> {
    match udon_name(declared).as_str() {
        "UnityEngineGameObject" => Some("UnityEngineGameObject"),
        "UnityEngineTransform" => Some("UnityEngineTransform"),
        BEHAVIOUR | "VRCUdonCommonInterfacesIUdonBehaviour" | "UnityEngineObject" => {
            Some(BEHAVIOUR)
        }
        _ => None,
    }
}

pub fn refusals(program: &Program) -> impl Iterator<Item = Refusal<'_>> {
    let opcodes = program.instructions().filter_map(|instruction| match instruction.operation {
        Operation::Word(word) if Opcode::from_word(word).is_none() => {
            Some(Refusal::Opcode(instruction.address, word))
        }
        Operation::Byte(_) if instruction.address.0.is_multiple_of(4) => {
            Some(Refusal::PartialWord(instruction.address))
        }
        _ => None,
    });
    let mut names = HashMap::default();
    let symbols = program.variables.symbols.iter().filter_map(move |symbol| {
        let (slot, name) = (symbol.address, symbol.name.as_str());
        let Some(found) = program.slot(slot) else { return Some(Refusal::MissingSlot(name)) };
        match (names.insert(slot, name), program.this_type(found)) {
            (Some(other), _) => Some(Refusal::SharedSlot(other, name)),
            (_, Some(declared)) if type_of_this(declared).is_none() => {
                Some(Refusal::This { slot, name, declared })
            }
            _ => None,
        }
    });
    opcodes
        .chain(unknown_types(program))
        .chain(symbols)
        .chain(exports_without_symbol(&program.variables))
        .chain(exports_without_symbol(&program.entry_points))
}

/// Real programs name other types as values, with `typeof`, so only those of slots count.
fn unknown_types(program: &Program) -> impl Iterator<Item = Refusal<'_>> {
    let symbols = program.variables.symbols.iter();
    let declared = symbols.filter_map(|symbol| Some((symbol.address, symbol.ty.as_ref()?)));
    let mut seen = HashSet::default();
    // VRChat's own assemblies gain types with each SDK, which the built-in table can't know.
    let is_vrchats = |name: &str| name.rsplit(", ").next().is_some_and(|it| it.starts_with("VRC"));
    (program.slots().map(|(index, slot)| (index, &slot.ty)).chain(declared))
        .filter(move |(_, name)| &***name != THIS_REFERENCE && seen.insert(*name))
        .filter(move |(_, name)| Type::from_dotnet(name).is_none() && !is_vrchats(name))
        .map(|(slot, name)| Refusal::Type(slot, name))
}

fn exports_without_symbol<A>(table: &SymbolTable<A>) -> impl Iterator<Item = Refusal<'_>> {
    let symbols = table.symbols.iter().filter(|_| !table.exports.is_empty());
    let names: HashSet<_> = symbols.map(|symbol| &symbol.name).collect();
    table.exports.iter().filter(move |name| !names.contains(name)).map(|name| Refusal::Export(name))
}
