//! Every limit on input, in one place. `docs/commands.md` lists the same table.

use std::fmt;

const MIB: usize = 1 << 20;

/// A bound on the size or depth of input, set far above real use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limit {
    name: &'static str,
    maximum: usize,
    unit: &'static str,
}

macro_rules! limits {
    ($($(#[$doc:meta])* $visibility:vis $id:ident = $name:literal, $maximum:expr, $unit:literal;)*) => {
        impl Limit {
            $($(#[$doc])* $visibility const $id: Limit = Limit { name: $name, maximum: $maximum, unit: $unit };)*
            #[cfg(test)]
            const ALL: &[Limit] = &[$(Limit::$id),*];
        }
    };
}

limits! {
    /// The size of one input file.
    pub INPUT_SIZE = "input size", 256 * MIB, "bytes";
    pub(crate) INFLATED_SIZE = "inflated size", 256 * MIB, "bytes";
    pub(crate) LISTING_SIZE = "listing size", 128 * MIB, "bytes";
    pub(crate) CSHARP_REVIEW_SIZE = "C# review size", 1 << 16, "slots";
    pub(crate) CODE_SIZE = "code size", 8 * MIB, "bytes";
    pub(crate) HEAP_SLOTS = "heap size", 0x10_0000, "slots";
    pub(crate) VALUE_ENTRIES = "value entries", 4 * MIB, "entries";
    pub(crate) STORED_TEXT = "stored text", 16 * MIB, "characters";
    pub(crate) NAME_LENGTH = "name length", 4096, "characters";
    pub(crate) ODIN_NESTING = "Odin nesting", 128, "levels";
    pub(crate) YAML_SIZE = "YAML size", 4 * MIB, "bytes";
    pub(crate) YAML_NESTING = "YAML nesting", 64, "levels";
    pub(crate) ARCHIVE_ENTRIES = "archive entries", 262_144, "entries";
    pub(crate) ARCHIVE_SIZE = "archive size", 4000 * MIB, "bytes";
    pub(crate) ARCHIVE_MEMORY = "archive memory", 512 * MIB, "bytes";
    pub(crate) SCENE_OBJECT_SIZE = "scene object size", 64 * MIB, "bytes";
    pub(crate) SCENE_MEMORY = "scene memory", 1024 * MIB, "bytes";
    pub(crate) PREFAB_NESTING = "prefab nesting", 64, "levels";
    pub(crate) LOG_EXCEPTIONS = "log exceptions", 262_144, "different exceptions";
    pub(crate) TEXT_TOKENS = "text length", 8 * MIB, "tokens";
    pub(crate) TEXT_NESTING = "text nesting", 256, "levels";
    pub(crate) REPEAT_COUNT = "array repeat count", 64 * MIB, "elements";
    pub(crate) MACRO_NESTING = "macro nesting", 64, "levels";
    pub(crate) MACRO_EXPANSION = "macro expansion", MIB, "statements";
    pub(crate) INCLUDE_NESTING = "include nesting", 32, "levels";
    pub(crate) INCLUDED_FILES = "include count", 4096, "includes";
    pub(crate) INCLUDED_TEXT = "included text", 16 * MIB, "bytes";
    pub(crate) RUN_MEMORY = "run memory", 512 * MIB, "bytes";
    pub(crate) STRING_LENGTH = "string length", 32 * MIB, "characters";
    pub(crate) STACK_SIZE = "stack size", 4 * MIB, "entries";
    pub(crate) EVENT_NESTING = "event nesting", 999, "levels";
    pub(crate) DATA_NESTING = "data nesting", 128, "levels";
    pub(crate) ARRAY_TYPE_NESTING = "array type nesting", 32, "levels";
    pub(crate) NUMBER_FORMAT_LENGTH = "number format length", 4096, "characters";
    pub(crate) SCENARIO_SIZE = "scenario size", MIB, "bytes";
    pub(crate) SCENARIO_VALUES = "scenario values", MIB, "values";
    pub(crate) WORLD_SIZE = "world size", 65_536, "copies";
    pub(crate) WAIT_LENGTH = "wait length", 24 * 60 * 60 * 60, "frames";
    pub(crate) PENDING_EVENTS = "pending events", 100_000, "events";
    pub(crate) EXTERN_WORK = "extern work", 2_000_000_000, "units";
}

impl Limit {
    /// The name that messages and the manual use for this limit.
    pub const fn name(self) -> &'static str {
        self.name
    }

    /// The largest amount that is accepted.
    pub const fn maximum(self) -> usize {
        self.maximum
    }

    /// Fails with this limit when `amount` is above it.
    pub(crate) fn check(self, amount: usize) -> Result<(), Limit> {
        if amount > self.maximum { Err(self) } else { Ok(()) }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "over the {} limit of ", self.name)?;
        match self.unit {
            "bytes" => write!(f, "{} MiB", self.maximum / MIB),
            unit => write!(f, "{} {unit}", self.maximum),
        }
    }
}

impl std::error::Error for Limit {}

#[cfg(test)]
mod tests {
    use super::Limit;

    #[test]
    fn the_manual_lists_every_limit() {
        let manual = include_str!("../../docs/commands.md");
        for limit in Limit::ALL {
            let message = limit.to_string();
            let (_, amount) = message.split_once("limit of ").unwrap();
            let row = format!("| {} | {amount} |", limit.name());
            assert!(manual.contains(&row), "missing: {row}");
        }
    }
}
