//! Keeps invented names apart.

use foldhash::HashMap;

/// An invented name borrows at most this much of a real one.
const LONGEST_STEM: usize = 96;

/// Comes before the number that tells look-alikes apart. A bare number would read as a label's.
pub const SEPARATOR: &str = "_no";

#[derive(Default)]
pub struct UniqueNames {
    /// Each name given out, and the last number that was tried after it.
    taken: HashMap<String, u32>,
}

impl UniqueNames {
    pub fn with_capacity(names: usize) -> Self {
        Self { taken: HashMap::with_capacity_and_hasher(names, Default::default()) }
    }

    /// `wanted`, or the first of `wanted_no2`, `wanted_no3`… that is free and that `is_usable`.
    pub fn claim_if(&mut self, wanted: &str, is_usable: impl Fn(&str) -> bool) -> String {
        let mut name = wanted.to_owned();
        while self.taken.contains_key(&name) || !is_usable(&name) {
            let number = self.taken.entry(wanted.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{wanted}{SEPARATOR}{number}");
        }
        self.taken.insert(name.clone(), 1);
        name
    }

    pub fn claim(&mut self, wanted: &str) -> String {
        self.claim_if(wanted, |_| true)
    }
}

pub fn stem(name: &str) -> &str {
    &name[..name.floor_char_boundary(LONGEST_STEM)]
}
