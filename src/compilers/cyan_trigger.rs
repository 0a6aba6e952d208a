//! CyanTrigger's names. They look like those of UdonSharp 0.x, but none is an author's.

use super::counters::after_leading_counter;
use crate::program::Program;

/// Every program has a slot to return through and one that halts. Early versions spell them out.
const RETURN_SLOTS: [[&str; 2]; 2] = [
    ["__0_ra_SystemUInt32", "__1_ea_SystemUInt32"],
    ["uint_return_address", "uint_int_end_address"],
];

/// How the names of a custom action's slots start, and those of the other slots without a counter.
const OWN_STARTS: [&str; 4] = ["__ag_", "__agi_", "__CyanTrigger_", "__timer_queue"];

pub fn made(program: &Program) -> bool {
    RETURN_SLOTS.iter().any(|pair| pair.iter().all(|name| program.variables.find(name).is_some()))
}

/// Whether CyanTrigger made this slot. An author's variable may start with two underscores too.
pub fn is_own_slot(name: &str) -> bool {
    name == "__null"
        || after_leading_counter(name).is_some()
        || OWN_STARTS.iter().any(|start| name.starts_with(start))
}
