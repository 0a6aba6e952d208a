//! Plays a world thousands of times, and hands back the few steps that break it.
//!
//! Runs are made up in rounds, each from the seed and from what the rounds before have taught, so
//! neither the number of threads nor their speed has a say. They are sketches, with few frames. What
//! looks wrong in one is shrunk, and then confirmed in a run that is just the saved scenario's.

// Each of these uses only those listed above it.
mod moves;

mod findings;
mod offers;

mod symptom;

mod play;

mod table;

mod compare;
mod crew;
mod shrink;

mod unshown;

mod examine;

mod guide;
mod verdict;

mod improvise;

mod search;

pub use findings::{Bug, Exploration, Kind, Reach, Unexplored, View};
pub use moves::{Deed, Move};
pub use search::{Progress, Search, explore};
