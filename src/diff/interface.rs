//! The events, parameters and results that other programs know by name.

use std::collections::BTreeSet;

use super::model::{Change, ChangeKind, Subject};
use super::side::Side;
use crate::compilers::{describes_class, is_interface};
use crate::program::Program;
use crate::syntax::spelling::read_name;

impl Side<'_> {
    pub fn is_interface(&self, slot: usize) -> bool {
        is_interface(&read_name(&self.entities[slot].name).0)
    }
}

/// Paired slots are shown under one name, so no hunk tells that theirs differ.
pub fn renames([old, new]: &[Side; 2], partners: &[Option<usize>]) -> Vec<Change> {
    let mut names: Vec<_> = (0..old.slots.len())
        .filter_map(|slot| Some((slot, partners[slot]?)))
        .filter(|&(slot, partner)| old.is_interface(slot) || new.is_interface(partner))
        .map(|(slot, partner)| (&old.entities[slot].name, &new.entities[partner].name))
        .filter(|(old, new)| old != new)
        .collect();
    names.sort_unstable();
    let change = |(old, new): (&String, &String)| Change {
        old: Some(old.clone()),
        new: Some(new.clone()),
        ..Change::new(Subject::InterfaceName, ChangeKind::Changed, "")
    };
    names.into_iter().map(change).collect()
}

pub fn dropped(old: &Program, new: &Program) -> Vec<String> {
    let events: BTreeSet<_> = new.entry_points.exports.iter().collect();
    let mut variables: BTreeSet<_> = old.variables.exports.iter().collect();
    let names = old.variables.symbols.iter().map(|symbol| &symbol.name);
    variables.extend(names.filter(|name| is_interface(name)));
    new.variables.symbols.iter().for_each(|symbol| _ = variables.remove(&symbol.name));
    variables.extend(old.entry_points.exports.iter().filter(|name| !events.contains(name)));
    variables.into_iter().cloned().collect()
}

/// The strings by which a program may call another's events, or reach its variables. Those that
/// name one of its own events are taken to be for itself.
pub fn called_names(program: &Program) -> BTreeSet<String> {
    let symbols = program.variables.symbols.iter();
    let about_class: BTreeSet<_> = symbols
        .filter(|symbol| describes_class(&symbol.name))
        .map(|symbol| symbol.address)
        .collect();
    let slots = program.slots().filter(|(slot, _)| !about_class.contains(slot));
    let mut names: BTreeSet<_> = slots
        .filter_map(|(slot, _)| program.string_at(slot))
        .map(String::from_utf16_lossy)
        .collect();
    program.entry_points.exports.iter().for_each(|own| _ = names.remove(own));
    names
}
