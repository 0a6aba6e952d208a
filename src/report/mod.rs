//! What the commands report, as data, with the renderers: reviews, the facts about programs and
//! scenes, crashes, faults, explorations and profiles. Text from a program stays text in every format.

mod check;
mod colours;
mod explain;
mod explored;
mod failure;
mod faults;
mod frames;
mod info;
mod page;
mod profile;
mod review;
mod statements;

pub use self::check::FileFindings;
pub use self::colours::Coloured;
pub use self::explain::{Candidate, Exception, Explanation, Nearest, Quotation, Search};
pub use self::explored::{Case, CaseStep, Coverage, Explored, GivenUp, Sighting};
pub use self::failure::failure_text;
pub use self::faults::{fault_details, needs_value};
pub use self::frames::{BehaviourCost, Budget, FrameCost, MethodCost, Sending, StatementCost};
pub use self::info::{Facts, Found, ProgramFacts, SceneFacts, Unread};
pub use self::page::backticks;
pub use self::profile::{Cost, Profile};
pub use self::review::{
    Entry, NotCompared, Review, Reviewer, SceneEntry, Status, StillNamed, View,
};
pub use self::statements::Statement;
