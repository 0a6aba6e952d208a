//! What the checks on code share.

use foldhash::{HashMap, HashSet};

use super::slot_types::SlotTypes;
use crate::analysis::{Analysis, BlockId, Reached, Reaching, Signatures};
use crate::base::diagnostic::Span;
use crate::catalog::{Api, Extern};
use crate::compilers::{is_compiler_made, names_constant};
use crate::program::{HeapIndex, Opcode, SourceMap, Symbol, SyncRow};

/// How many copies are followed back to a constant.
const LONGEST_CHAIN: usize = 16;

pub struct Subject<'a> {
    pub analysis: &'a Analysis<'a>,
    pub map: &'a SourceMap,
    pub api: Option<&'a Api>,
    pub symbols: Vec<Option<&'a Symbol<HeapIndex>>>,
    pub types: SlotTypes<'a>,
    pub is_udonsharp: bool,
    /// Each sync row that has a variable.
    pub synced: Vec<(HeapIndex, &'a SyncRow)>,
    /// The slots that the network, or another behaviour, is expected to set.
    received: HashSet<HeapIndex>,
    pub reaching: Reaching<'a>,
}

impl<'a> Subject<'a> {
    pub fn new(
        analysis: &'a Analysis<'a>,
        signatures: &Signatures<'a>,
        map: &'a SourceMap,
        api: Option<&'a Api>,
    ) -> Self {
        let program = analysis.code.program;
        let symbols = program.variables.symbols.iter();
        let slots: HashMap<_, _> = symbols.clone().map(|it| (&it.name, it.address)).collect();
        let rows = program.sync.iter();
        let synced: Vec<_> =
            rows.filter_map(|row| Some((*slots.get(&row.variable)?, row))).collect();
        let parameters = program.network.iter().flat_map(|entry| &entry.parameters);
        // An UdonSharp field may be public and yet not exported.
        let is_udonsharp = program.class_name().is_some();
        let fields = symbols.filter(|symbol| is_udonsharp && !is_compiler_made(&symbol.name));
        let received = (synced.iter().map(|(slot, _)| *slot))
            .chain(parameters.filter_map(|parameter| slots.get(&parameter.name).copied()))
            .chain(fields.map(|symbol| symbol.address))
            .collect();
        let (symbols, types) = (program.symbols_by_slot(), SlotTypes::of(analysis, signatures));
        Self {
            analysis,
            map,
            api,
            symbols,
            types,
            is_udonsharp,
            synced,
            received,
            reaching: analysis.reaching(),
        }
    }

    fn is_set_from_outside(&self, slot: HeapIndex) -> bool {
        self.analysis.writes.has_unseen_writes(slot) || self.received.contains(&slot)
    }

    /// Whether a slot always holds its first value.
    pub fn is_fixed(&self, slot: HeapIndex) -> bool {
        !self.analysis.writes.is_variable(slot) && !self.is_set_from_outside(slot)
    }

    /// The fixed slot whose value `slot` surely holds when the graph's step at `step` runs.
    pub fn origin(&self, slot: HeapIndex, step: usize) -> Option<HeapIndex> {
        self.origin_of(slot, self.reaching.at_step(slot, step))
    }

    /// The same, after the last step of a block.
    pub fn origin_at_exit(&self, slot: HeapIndex, block: BlockId) -> Option<HeapIndex> {
        self.origin_of(slot, self.reaching.at_exit(slot, block))
    }

    fn origin_of(&self, mut slot: HeapIndex, mut reached: Reached<'a>) -> Option<HeapIndex> {
        for _ in 0..LONGEST_CHAIN {
            let ([write], false) = (&reached.writes[..], reached.is_open) else {
                let source = self.reaching.only_source(slot)?;
                return (!self.is_set_from_outside(slot) && self.is_fixed(source))
                    .then_some(source);
            };
            slot = write.copied()?;
            reached = self.reaching.at_step(slot, write.step);
        }
        None
    }

    /// The type of what a slot holds at a step, if that surely isn't one that `suits`.
    pub fn other_type(
        &self,
        slot: HeapIndex,
        step: usize,
        suits: impl Fn(&str) -> bool,
    ) -> Option<&str> {
        let slot = self.origin(slot, step).unwrap_or(slot);
        (!self.types.may_hold(slot, suits)).then(|| self.types.declared(slot))
    }

    pub fn span(&self, position: usize) -> Span {
        self.map.instruction(self.analysis.code.address(position))
    }

    /// What the API list says of the extern that is called at `position`.
    pub fn listed_extern(&self, position: usize) -> Option<&Extern> {
        let code = &self.analysis.code;
        let is_call = code.opcode(position) == Some(Opcode::Extern);
        self.api?.find_extern(code.extern_name(position).filter(|_| is_call)?)
    }

    /// A slot as a message names it.
    pub fn describe(&self, slot: HeapIndex) -> String {
        match self.symbols.get(slot.index()) {
            Some(Some(symbol)) if names_constant(&symbol.name) => "a constant".to_owned(),
            Some(Some(symbol)) => format!("`{}`", symbol.name),
            _ => format!("heap slot {}", slot.0),
        }
    }
}
