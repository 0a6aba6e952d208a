//! Answers about programs and scenes, as plain data: what a program does, where a crash in a log
//! happened, and what a scene's behaviours hold.
//!
//! All text is as the files have it. [`printable`](crate::printable) makes it safe to show.
//!
//! ```
//! let program = udonasm::assemble(".code_start  .export Open  Open: JUMP, 0xFFFFFFFC  .code_end")?;
//! let audit = udonasm::inspect::Audit::of(&program, None);
//! assert!(audit.events[0].is_network_callable);
//! # Ok::<(), udonasm::Error>(())
//! ```

mod audit;
mod crash;
mod flow;
mod methods;
mod scene;

pub use audit::{Ability, Audit, ComparedName, EventFacts, Url, VariableFacts};
pub use crash::{
    Argument, Caller, Crash, Excerpt, Fit, ScriptPlace, Site, SourceLine, crashes, locate,
};
pub(crate) use crash::{Nearby, derives_from, nearby};
pub use methods::Method;
pub use scene::{
    Behaviour, BehaviourChange, Call, Datum, Link, Scene, Sender, Setting, Stage, ValueChange,
    Wire, WireKind,
};
pub(crate) use scene::{Piece, known_classes};
