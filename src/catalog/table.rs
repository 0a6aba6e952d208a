//! The types of the SDK, in the sorted table that `build.rs` makes of `types.txt`.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Class,
    Struct,
    Enum,
}

impl Kind {
    pub const ALL: [Self; 3] = [Self::Class, Self::Struct, Self::Enum];

    pub const fn keyword(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Struct => "struct",
            Self::Enum => "enum",
        }
    }
}

pub struct Row {
    /// Where in `NAMES` the Udon name starts, the .NET name starts, and the .NET name ends.
    bounds: [u32; 3],
    pub kind: Kind,
    accepted: bool,
    array_accepted: bool,
}

include!(concat!(env!("OUT_DIR"), "/types.rs"));

impl Row {
    pub fn find(udon: &str) -> Option<&'static Self> {
        ROWS.binary_search_by(|row| row.udon().cmp(udon)).ok().map(|at| &ROWS[at])
    }

    pub fn all() -> impl Iterator<Item = &'static Self> {
        ROWS.iter()
    }

    pub fn udon(&self) -> &'static str {
        &NAMES[self.bounds[0] as usize..self.bounds[1] as usize]
    }

    pub fn dotnet(&self) -> &'static str {
        &NAMES[self.bounds[1] as usize..self.bounds[2] as usize]
    }
}

/// Whether VRChat's assembler knows this type name.
pub fn sdk_accepts(udon: &str) -> bool {
    let element = || Row::find(udon.strip_suffix("Array")?);
    Row::find(udon).is_some_and(|row| row.accepted)
        || element().is_some_and(|row| row.array_accepted)
}

/// Every type name that VRChat's assembler knows.
pub fn sdk_type_names() -> impl Iterator<Item = String> {
    ROWS.iter().flat_map(|row| {
        let array = row.array_accepted.then(|| format!("{}Array", row.udon()));
        row.accepted.then(|| row.udon().to_owned()).into_iter().chain(array)
    })
}
