//! The in-memory form of a compiled program, which every other module reads or builds.

mod code;
mod container;
mod declarations;
mod origin;
mod peers;
mod script;
mod source_map;
mod tables;
mod value;

pub(crate) use self::script::{ScriptMethod, ScriptWord};
pub use code::{Address, HeapIndex, Instruction, Opcode, OperandKind, Operation};
pub use container::{Container, Generation};
pub use declarations::{Argument, Attribute, Declarations, DeclaredField};
pub use origin::Origin;
pub use peers::{Enumeration, Interface, Peer, PeerField, PeerMethod, PeerParameter, Peers};
pub use source_map::SourceMap;
pub use tables::{
    NetworkEntry, NetworkParameter, RowOrder, SYNC_MODES, Symbol, SymbolTable, SyncProperty,
    SyncRow, UnityObject, WHOLE_VARIABLE, string_hash,
};
pub use value::{
    Field, Node, OBJECT, ObjectId, RUNTIME_TYPE, STRING, Slot, THIS_REFERENCE, TypeName, UINT32,
    Value, text_of,
};

use crate::base::limits::Limit;

/// The heap capacity that VRChat's assembler gives every program.
pub const SDK_HEAP_CAPACITY: u32 = 512;

/// The capacity of a heap whose text doesn't give one: the SDK's, or as much as the slots need.
pub fn default_heap_capacity(slots: usize) -> u32 {
    SDK_HEAP_CAPACITY.max(slots as u32)
}

/// A compiled Udon program, with all that is needed to write its file again byte for byte.
#[derive(Clone, Debug, Default)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Program {
    pub(crate) code: Vec<u8>,
    pub(crate) heap: Vec<Slot>,
    /// What each [`ObjectId`] in the heap stands for. May hold cycles.
    pub(crate) objects: Vec<Node>,
    pub(crate) heap_capacity: u32,
    pub(crate) entry_points: SymbolTable<Address>,
    pub(crate) variables: SymbolTable<HeapIndex>,
    pub(crate) sync: Vec<SyncRow>,
    /// `None` in early programs, which have no such field.
    pub(crate) update_order: Option<i32>,
    pub(crate) network: Vec<NetworkEntry>,
    pub(crate) unity_objects: Vec<UnityObject>,
    pub(crate) container: Container,
    /// It is a compiler's text, in which null stands for a first value that is unknown.
    pub(crate) lacks_constants: bool,
    pub(crate) origin: Origin,
}

impl Program {
    /// The asset's name (`m_Name`), if it has been given one.
    pub fn name(&self) -> Option<&str> {
        self.container.name.as_deref()
    }

    /// Sets the asset's name.
    pub fn set_name(&mut self, name: impl Into<String>) {
        self.container.name = Some(name.into());
    }

    /// Whether any event is marked as callable over the network.
    pub fn has_network_entry_points(&self) -> bool {
        !self.network.is_empty()
    }

    /// The events that other players may call with parameters.
    pub fn network_entry_points(&self) -> &[NetworkEntry] {
        &self.network
    }

    /// Where the program's update events run among those of others. Lower is earlier.
    pub fn update_order(&self) -> i32 {
        self.update_order.unwrap_or(0)
    }

    /// The code, read from its start.
    pub fn instructions(&self) -> impl Iterator<Item = Instruction> + '_ {
        let first = self.instruction_at(Address(0));
        std::iter::successors(first, |last| self.instruction_at(last.next()))
    }

    #[inline]
    pub(crate) fn instruction_at(&self, address: Address) -> Option<Instruction> {
        code::instruction_at(&self.code, address)
    }

    /// The address just past the code.
    pub(crate) fn code_end(&self) -> Address {
        Address(self.code.len() as u32)
    }

    pub(crate) fn slot(&self, index: HeapIndex) -> Option<&Slot> {
        self.heap.get(index.index())
    }

    pub(crate) fn slots(&self) -> impl Iterator<Item = (HeapIndex, &Slot)> {
        (0..).map(HeapIndex).zip(&self.heap)
    }

    pub(crate) fn object(&self, id: ObjectId) -> &Node {
        &self.objects[id.index()]
    }

    pub(crate) fn string_at(&self, index: HeapIndex) -> Option<&[u16]> {
        match &self.slot(index)?.value {
            Value::String(units) => Some(units),
            _ => None,
        }
    }

    /// The declared type, if `slot` holds `this`.
    pub(crate) fn this_type(&self, slot: &Slot) -> Option<&TypeName> {
        let Value::Object(id) = slot.value else { return None };
        let node = self.object(id);
        match node.sole_entry()? {
            Value::Type(declared)
                if &*slot.ty == THIS_REFERENCE && node.ty.as_deref() == Some(THIS_REFERENCE) =>
            {
                Some(declared)
            }
            _ => None,
        }
    }

    /// The elements of the `UInt32[]` in a slot, as jump tables are.
    pub(crate) fn words_at(&self, index: HeapIndex) -> Option<impl Iterator<Item = u32> + '_> {
        self.words_in(self.slot(index)?)
    }

    pub(crate) fn words_in<'a>(
        &'a self,
        slot: &Slot,
    ) -> Option<impl Iterator<Item = u32> + Clone + use<'a>> {
        let Value::Object(id) = slot.value else { return None };
        let node = self.object(id);
        let is_words =
            &*slot.ty == "System.UInt32[], mscorlib" && node.ty.as_ref() == Some(&slot.ty);
        match node.sole_entry()? {
            Value::Packed { size: 4, bytes } if is_words => {
                Some(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word)))
            }
            _ => None,
        }
    }

    /// The symbol of each heap slot. Among several, the choice doesn't depend on the table's order.
    pub(crate) fn symbols_by_slot(&self) -> Vec<Option<&Symbol<HeapIndex>>> {
        let mut by_slot: Vec<Option<&Symbol<_>>> = vec![None; self.heap.len()];
        for symbol in &self.variables.symbols {
            if let Some(chosen) = by_slot.get_mut(symbol.address.index()) {
                *chosen = chosen.filter(|chosen| chosen.name < symbol.name).or(Some(symbol));
            }
        }
        by_slot
    }

    /// How many values refer to each object.
    pub(crate) fn reference_counts(&self) -> Vec<u32> {
        let mut counts = vec![0_u32; self.objects.len()];
        self.visit_values(&mut |value| {
            if let Value::Object(id) = value {
                counts[id.index()] += 1;
            }
        });
        counts
    }

    /// Finds a slot whose value, written out in order, would nest too deeply to be read again.
    pub(crate) fn check_nesting(&self) -> Result<(), (HeapIndex, Limit)> {
        fn check(
            program: &Program,
            value: &Value,
            depth: usize,
            seen: &mut [bool],
        ) -> Result<(), Limit> {
            Limit::ODIN_NESTING.check(depth)?;
            let fields = match value {
                Value::Object(id) if !std::mem::replace(&mut seen[id.index()], true) => {
                    &program.object(*id).fields
                }
                _ => value.fields(),
            };
            fields.iter().try_for_each(|field| check(program, &field.value, depth + 1, seen))
        }
        let mut seen = vec![false; self.objects.len()];
        self.slots().try_for_each(|(index, slot)| {
            check(self, &slot.value, 0, &mut seen).map_err(|limit| (index, limit))
        })
    }

    /// Escaping can make a string eight times as long, so their total is bounded.
    pub(crate) fn check_stored_text(&self) -> Result<(), Limit> {
        let names = |fields: &[Field]| {
            fields.iter().filter_map(|field| field.name.as_deref()).map(str::len).sum::<usize>()
        };
        let mut total: usize = self.objects.iter().map(|node| names(&node.fields)).sum();
        self.visit_values(&mut |value| {
            total += match value {
                Value::String(units) | Value::ExternalName(units) => units.len(),
                _ => names(value.fields()),
            }
        });
        Limit::STORED_TEXT.check(total)
    }

    /// Calls `visit` once on every value in the heap and in its objects.
    pub(crate) fn visit_values<'a>(&'a self, visit: &mut impl FnMut(&'a Value)) {
        fn walk<'a>(value: &'a Value, visit: &mut impl FnMut(&'a Value)) {
            visit(value);
            value.fields().iter().for_each(|field| walk(&field.value, visit));
        }
        self.heap.iter().for_each(|slot| walk(&slot.value, visit));
        let fields = self.objects.iter().flat_map(|node| &node.fields);
        fields.for_each(|field| walk(&field.value, visit));
    }
}
