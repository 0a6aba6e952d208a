//! Scenario files: a setup, and tests that are lists of steps. `docs/scenarios.md` describes them.

mod error;
mod yaml;

mod file;

mod steps;
mod write;

mod suite;

pub use error::ScenarioError;
pub use file::Scenario;
pub use steps::Mismatch;
pub use suite::{Failure, Outcome, Reason, Suite};
pub(super) use write::{quoted, spelt};
