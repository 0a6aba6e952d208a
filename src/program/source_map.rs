//! Where in a text each part of a program stands, whether it was assembled from it or printed as it.

use foldhash::{HashMap, HashSet};

use super::code::{Address, HeapIndex};
use crate::base::diagnostic::Span;

#[derive(Clone, Debug, Default)]
pub struct SourceMap {
    /// In address order.
    pub instructions: Vec<(Address, Span)>,
    /// Where each one-line statement and each test starts, in address order.
    pub statements: Vec<(Address, Span)>,
    /// By heap index: the declaration, or the first use of an inline string.
    pub slots: Vec<Span>,
    /// The slots whose value is written as a label. A disassembly marks none.
    pub labelled: HashSet<HeapIndex>,
    /// The jumps to a local label that stands just before an entry point, and so ends other code.
    pub jumps_past_end: HashSet<Address>,
    pub entry_points: HashMap<String, Span>,
    /// The `.raw_symbol` or `.raw_export` line of a name.
    pub raw_rows: HashMap<String, Span>,
    /// By variable and property.
    pub sync: HashMap<(String, String), Span>,
    /// In the order of the program's network entry points.
    pub network: Vec<Span>,
}

impl SourceMap {
    /// The statement that holds the byte at `address`, or the last one.
    pub fn instruction(&self, address: Address) -> Span {
        let after = self.instructions.partition_point(|(start, _)| *start <= address);
        self.instructions.get(after.saturating_sub(1)).map_or_else(Span::default, |found| found.1)
    }

    pub fn slot(&self, index: HeapIndex) -> Span {
        self.slots.get(index.index()).copied().unwrap_or_default()
    }
}
