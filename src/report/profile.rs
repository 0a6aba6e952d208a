//! The instructions and externs that each method spent, over all the tests of a file.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use crate::base::printable::printable;
use crate::facade::decompile::decompile;
use crate::facade::ir::{Address, Opcode, Operation};
use crate::facade::scenario::LoadedScenario;
use crate::world::Counts;

/// For each program, and each behaviour that runs it, how often each instruction ran.
#[derive(Debug, Default)]
pub struct Profile(BTreeMap<usize, BTreeMap<String, BTreeMap<Address, u64>>>);

/// What one method spent.
#[derive(Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The behaviour and the method, with a dot between.
    pub method: String,
    /// How many instructions it ran.
    pub instructions: u64,
    /// How many of them were externs.
    pub externs: u64,
}

impl Profile {
    /// Takes in the counts of one test.
    pub fn add(&mut self, test: Vec<Counts>) {
        for Counts { behaviour, program, counts } in test {
            let totals = self.0.entry(program).or_default().entry(behaviour).or_default();
            counts.into_iter().for_each(|(at, count)| *totals.entry(at).or_default() += count);
        }
    }

    /// The costliest method comes first.
    pub fn costs(&self, loaded: &LoadedScenario) -> Vec<Cost> {
        let mut methods = BTreeMap::<String, [u64; 2]>::new();
        for (&program, behaviours) in &self.0 {
            let Some(listing) = loaded.listing(program) else { continue };
            let class = decompile(listing.program(), None).unwrap_or_default();
            let externs = listing.program().instructions();
            let externs =
                externs.filter(|it| matches!(it.operation, Operation::Known(Opcode::Extern, _)));
            let externs: HashSet<_> = externs.map(|instruction| instruction.address).collect();
            let counts =
                behaviours.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
            for (behaviour, (address, &count)) in counts {
                let method = class.method_holding(*address).unwrap_or("(outside any method)");
                let [instructions, calls] =
                    methods.entry(format!("{behaviour}.{method}")).or_default();
                *instructions += count;
                *calls += if externs.contains(address) { count } else { 0 };
            }
        }
        let mut rows: Vec<_> = methods.into_iter().collect();
        rows.sort_by_key(|(_, spent)| std::cmp::Reverse(*spent));
        let cost =
            |(method, [instructions, externs]): (_, [_; 2])| Cost { method, instructions, externs };
        rows.into_iter().map(cost).collect()
    }

    /// The [costs](Self::costs), for people.
    pub fn table(&self, loaded: &LoadedScenario) -> String {
        let mut table = format!("{:>12} {:>10}  method\n", "instructions", "externs");
        for Cost { method, instructions, externs } in self.costs(loaded) {
            let _ = writeln!(table, "{instructions:>12} {externs:>10}  {}", printable(&method));
        }
        table
    }
}
