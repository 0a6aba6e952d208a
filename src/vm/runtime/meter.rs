//! Counts the memory that values hold and the work that externs do.
//!
//! Values never leave their thread and may outlive their machine, so the counts are the thread's.

use std::cell::Cell;

use super::Fallible;
use crate::base::limits::Limit;

/// What the allocator and the reference counts add to each value.
const OVERHEAD_BYTES: usize = 96;
/// The work of one allocation, and how many of its bytes cost one unit more.
const ALLOCATION_WORK: usize = 16;
const BYTES_PER_WORK: usize = 8;

thread_local! {
    static LIVE_BYTES: Cell<usize> = const { Cell::new(0) };
    static WORK_LEFT: Cell<u64> = const { Cell::new(u64::MAX) };
    static SPENT: Cell<u64> = const { Cell::new(0) };
}

/// Books work, at about one unit for each element visited. Without it, an endless loop over a
/// large array would take hours to reach the step limit.
pub fn spend(work: usize) -> Fallible<()> {
    let left = WORK_LEFT.get().checked_sub(work as u64).ok_or(Limit::EXTERN_WORK)?;
    WORK_LEFT.set(left);
    SPENT.set(SPENT.get().wrapping_add(work as u64));
    Ok(())
}

/// A clock that counts work. The same job advances it alike on any thread.
pub fn spent() -> u64 {
    SPENT.get()
}

/// Stops that clock for a job whose result the thread keeps.
pub fn caching<T>(job: impl FnOnce() -> T) -> T {
    let before = SPENT.get();
    let outcome = job();
    SPENT.set(before);
    outcome
}

/// Runs `job`, and takes what it spends out of `budget`.
pub fn with_budget<T>(budget: &mut u64, job: impl FnOnce() -> T) -> T {
    let outer = WORK_LEFT.replace(*budget);
    let outcome = job();
    *budget = WORK_LEFT.replace(outer);
    outcome
}

/// The memory of one value, which counts against the limit until this is dropped.
#[derive(Debug)]
pub struct Charge(usize);

impl Charge {
    /// Books memory before it is allocated.
    pub fn new(bytes: usize) -> Fallible<Self> {
        let mut charge = Self::unchecked(0);
        charge.grow(bytes)?;
        Ok(charge)
    }

    /// Books memory whose size the program doesn't choose.
    pub fn unchecked(bytes: usize) -> Self {
        LIVE_BYTES.set(LIVE_BYTES.get() + OVERHEAD_BYTES + bytes);
        Self(OVERHEAD_BYTES + bytes)
    }

    pub fn grow(&mut self, bytes: usize) -> Fallible<()> {
        let live = LIVE_BYTES.get().saturating_add(bytes);
        Limit::RUN_MEMORY.check(live)?;
        spend(ALLOCATION_WORK + bytes / BYTES_PER_WORK)?;
        LIVE_BYTES.set(live);
        self.0 += bytes;
        Ok(())
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        LIVE_BYTES.set(LIVE_BYTES.get() - self.0);
    }
}

/// A collection that a program fills, with the memory of its greatest size booked.
pub struct Booked<T> {
    pub items: T,
    room: usize,
    charge: Charge,
}

impl<T: Default> Default for Booked<T> {
    fn default() -> Self {
        Self { items: T::default(), room: 0, charge: Charge::unchecked(0) }
    }
}

impl<T> Booked<T> {
    /// What one entry may take, with the slack of a collection that doubles.
    const ENTRY_BYTES: usize = 64;

    /// The collection, once there is room for `count` entries in all.
    pub fn with_room(&mut self, count: usize) -> Fallible<&mut T> {
        self.charge.grow(count.saturating_sub(self.room) * Self::ENTRY_BYTES)?;
        self.room = self.room.max(count);
        Ok(&mut self.items)
    }
}
