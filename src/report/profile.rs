//! The instructions and externs that each method spent, over all the tests of a file, and
//! where their frames went.

use std::collections::{BTreeMap, HashSet};
use std::fmt::Write;

use super::frames::Budget;
use super::page::Page;
use super::statements::Readings;
use crate::base::printable::printable;
use crate::facade::ir::{Address, Opcode, Operation};
use crate::facade::scenario::LoadedScenario;
use crate::world::{Counts, Load, Outcome};

/// What some tests have spent.
#[derive(Debug, Default)]
pub struct Profile {
    /// For each program, and each behaviour that runs it, how often each instruction ran.
    counts: BTreeMap<usize, BTreeMap<String, BTreeMap<Address, u64>>>,
    load: Load,
}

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
    pub fn add(&mut self, test: Outcome) {
        self.load.merge(test.load);
        for Counts { behaviour, program, counts, .. } in test.profile {
            let totals = self.counts.entry(program).or_default().entry(behaviour).or_default();
            counts.into_iter().for_each(|(at, count)| *totals.entry(at).or_default() += count);
        }
    }

    /// The costliest method comes first.
    pub fn costs(&self, loaded: &LoadedScenario) -> Vec<Cost> {
        let mut methods = BTreeMap::<String, [u64; 2]>::new();
        for (&program, behaviours) in &self.counts {
            let Some(reading) = Readings::new(loaded).of(program) else { continue };
            let externs = reading.listing.program().instructions();
            let externs =
                externs.filter(|it| matches!(it.operation, Operation::Known(Opcode::Extern, _)));
            let externs: HashSet<_> = externs.map(|instruction| instruction.address).collect();
            let counts =
                behaviours.iter().flat_map(|(name, all)| all.iter().map(move |it| (name, it)));
            for (behaviour, (address, &count)) in counts {
                let method = reading.method(*address);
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

    /// The costliest idle frame at the end of a test, the worst frame of any, and the traffic.
    pub fn budget(&self, loaded: &LoadedScenario) -> Budget {
        Budget::new(&self.load, &Readings::new(loaded))
    }

    /// The [costs](Self::costs) and the [budget](Self::budget), for people.
    pub fn table(&self, loaded: &LoadedScenario) -> String {
        let mut table = format!("{:>12} {:>10}  method\n", "instructions", "externs");
        for Cost { method, instructions, externs } in self.costs(loaded) {
            let _ = writeln!(table, "{instructions:>12} {externs:>10}  {}", printable(&method));
        }
        let mut page = Page(table);
        self.budget(loaded).write(&mut page);
        page.0
    }
}
