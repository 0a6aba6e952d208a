//! What a log says of one exception.

use std::path::Path;

use serde::Serialize;

use crate::program::{Address, HeapIndex};

/// One Udon exception, with those that repeat it exactly.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Crash {
    /// The line of the log on which it first starts.
    pub line: usize,
    /// The time on that line, if it has one.
    pub time: Option<String>,
    /// How often it stands in the log.
    pub count: usize,
    pub(super) report: Report,
}

/// The `Script.cs(line,column)` that UdonSharp gives.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct ScriptPlace {
    /// In the project that was played.
    pub path: String,
    /// From 1.
    pub line: usize,
    /// As it is logged.
    pub column: usize,
}

impl ScriptPlace {
    /// `Door` for `Door.cs`, and for its part `Door.Sync.cs`.
    pub(super) fn class(&self) -> &str {
        Path::new(&self.path).file_prefix().and_then(|it| it.to_str()).unwrap_or_default()
    }

    /// Unity names a script after its class.
    pub(crate) fn is_of(&self, full_name: &str) -> bool {
        full_name.rsplit('.').next() == Some(self.class())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Report {
    pub message: String,
    /// The .NET type of the innermost exception.
    pub exception: String,
    pub script: Option<ScriptPlace>,
    pub counter: Option<Address>,
    pub name: Option<String>,
    pub slots: Vec<HeapIndex>,
    /// From the bottom up.
    pub stack: Vec<HeapIndex>,
    /// The first line of each value, one after the other.
    pub values: String,
    /// Each dumped slot in rising order, with where its value ends.
    pub rows: Vec<(HeapIndex, u32)>,
}

impl Crash {
    /// What the exception says.
    pub fn message(&self) -> &str {
        &self.report.message
    }

    /// The program counter.
    pub fn counter(&self) -> Option<Address> {
        self.report.counter
    }

    /// The extern that threw.
    pub fn extern_name(&self) -> Option<&str> {
        self.report.name.as_deref()
    }

    /// The heap slots that it was called on.
    pub fn slots(&self) -> &[HeapIndex] {
        &self.report.slots
    }

    /// Where UdonSharp says that it happened.
    pub fn script(&self) -> Option<&ScriptPlace> {
        self.report.script.as_ref()
    }

    /// Whether the log has the heap's values.
    pub fn has_dump(&self) -> bool {
        !self.report.rows.is_empty()
    }

    /// The UdonSharp class that the heap dump names.
    pub fn class(&self) -> Option<&str> {
        let id = self.report.value(HeapIndex(0))?;
        id.parse::<i64>().ok().filter(|id| i32::try_from(*id).is_err())?;
        self.report.value(HeapIndex(1))
    }
}

impl Report {
    /// The extern, without the underscores that Markdown may have taken, and its slots.
    pub fn call(&self) -> (Option<String>, Vec<HeapIndex>) {
        (self.name.as_ref().map(|name| name.replace('_', "")), self.slots.clone())
    }

    pub fn owner_and_member(&self) -> Option<(&str, &str)> {
        let (owner, rest) = self.name.as_ref()?.split_once(".__")?;
        Some((owner, rest.split_once("__")?.0))
    }

    /// Whether this is the extern that threw. A bug report's Markdown takes its `__` for bold type.
    pub fn names_extern(&self, name: impl Iterator<Item = u16>) -> bool {
        let is_kept = |unit: &u16| *unit != u16::from(b'_');
        let logged = self.name.as_ref().map(|name| name.encode_utf16().filter(is_kept));
        logged.is_some_and(|logged| logged.eq(name.filter(is_kept)))
    }

    pub fn value(&self, slot: HeapIndex) -> Option<&str> {
        let row = self.rows.binary_search_by_key(&slot, |row| row.0).ok()?;
        let start = row.checked_sub(1).map_or(0, |before| self.rows[before].1);
        Some(&self.values[start as usize..self.rows[row].1 as usize])
    }

    pub fn last_slot(&self) -> Option<HeapIndex> {
        self.rows.iter().rev().map(|row| row.0).find(|&slot| self.value(slot) != Some("null"))
    }
}
