//! The tables beside the code and the heap: symbols, sync rows and network entry points.

use super::TypeName;

/// Names for addresses of one kind: heap indices for variables, code addresses for entry points.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SymbolTable<A> {
    pub symbols: Vec<Symbol<A>>,
    /// In source order.
    pub exports: Vec<String>,
}

impl<A> Default for SymbolTable<A> {
    fn default() -> Self {
        Self { symbols: Vec::new(), exports: Vec::new() }
    }
}

impl<A> SymbolTable<A> {
    pub fn find(&self, name: &str) -> Option<&Symbol<A>> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol<A> {
    pub name: String,
    /// `None` for entry points.
    pub ty: Option<TypeName>,
    pub address: A,
}

/// How the rows of a symbol table are sorted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowOrder {
    /// As Unity does today.
    Hash,
    /// As in early programs.
    Address,
}

impl RowOrder {
    pub fn sort<A: Ord + Copy>(self, symbols: &mut [Symbol<A>]) {
        symbols.sort_by_cached_key(|symbol| self.key(symbol));
        // Only rows that share an address can still tie.
        for tied in
            symbols.chunk_by_mut(|a, b| a.address == b.address && self.key(a) == self.key(b))
        {
            tied.sort_by(|a, b| a.name.cmp(&b.name));
        }
    }

    pub fn holds_for<A: Ord + Copy>(self, symbols: &[Symbol<A>]) -> bool {
        symbols.iter().map(|symbol| (self.key(symbol), &symbol.name)).is_sorted()
    }

    fn key<A: Copy>(self, symbol: &Symbol<A>) -> (i32, A) {
        (
            if self == Self::Hash { string_hash(symbol.name.encode_utf16()) } else { 0 },
            symbol.address,
        )
    }
}

/// Unity's `String.GetHashCode`, by which it also orders the rows of a symbol table.
pub fn string_hash(mut units: impl Iterator<Item = u16>) -> i32 {
    let mix = |lane: i32, unit: u16| lane.wrapping_mul(33) ^ i32::from(unit);
    let (mut even, mut odd) = (5381, 5381);
    while let Some(unit) = units.next() {
        even = mix(even, unit);
        let Some(unit) = units.next() else { break };
        odd = mix(odd, unit);
    }
    even.wrapping_add(odd.wrapping_mul(1_566_083_941))
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyncRow {
    pub variable: String,
    pub properties: Vec<SyncProperty>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SyncProperty {
    pub name: String,
    /// An index into [`SYNC_MODES`], in every real program.
    pub mode: u64,
}

/// The interpolation modes, by number.
pub const SYNC_MODES: [&str; 3] = ["none", "linear", "smooth"];

/// The property that stands for the whole variable.
pub const WHOLE_VARIABLE: &str = "this";

/// An event that other players may call with parameters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NetworkEntry {
    /// The name of its entry point.
    pub name: String,
    /// How many calls a second are let through.
    pub rate: i32,
    /// In the order of the arguments.
    pub parameters: Vec<NetworkParameter>,
}

/// A parameter of a [`NetworkEntry`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NetworkParameter {
    /// The variable that receives it.
    pub name: String,
    /// The SDK's number for its type.
    pub type_number: i32,
}

/// A reference to a Unity object in another file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnityObject {
    pub file_id: i64,
    /// The guid and type of the file. A null reference has none.
    pub file: Option<(String, i32)>,
}

#[cfg(test)]
mod tests {
    use super::string_hash;

    #[test]
    fn the_hash_treats_even_and_odd_units_apart() {
        let lanes = |even: u32, odd: u32| even.wrapping_add(odd.wrapping_mul(1_566_083_941)) as i32;
        assert_eq!(string_hash("a".encode_utf16()), lanes((5381 * 33) ^ 97, 5381));
        assert_eq!(string_hash("ab".encode_utf16()), lanes((5381 * 33) ^ 97, (5381 * 33) ^ 98));
    }
}
