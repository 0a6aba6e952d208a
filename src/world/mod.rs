//! Runs several behaviours together, with players, a clock and a network, and without Unity.
//!
//! A [`Setup`] lists what there is, and a [`World`] runs it. A [`Scenario`] is the same in a file.
//!
//! ```
//! use udonasm::vm::Value;
//! use udonasm::world::{Setup, SyncMethod, World};
//!
//! let toggle = udonasm::assemble(include_str!("../../examples/toggle.uasm"))?;
//! let mut setup = Setup::new(None);
//! setup.player("host")?.player("guest")?.object("lamp", "UnityEngineGameObject")?;
//! setup.behaviour("switch", &toggle, SyncMethod::Manual)?.set("switch.target", "$lamp");
//!
//! let mut world = World::new(&setup)?;
//! world.send("guest", "switch._interact")?;
//! world.join("late")?;
//! assert!(matches!(world.get("late", "lamp.activeSelf")?, Value::Boolean(false)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// What a world holds.
mod client;
mod error;
mod given;
mod names;
mod part;
mod plan;
mod random;
mod setup;
mod state;
mod stored;
mod weights;

// What it does. An event's externs start other events, so these call each other.
mod body;
mod clock;
mod controls;
mod execute;
mod externs;
mod ledger;
mod lifecycle;
mod network;
mod paths;
mod players;
mod pose;
mod properties;
mod record;
mod sight;
mod values;
mod watch;

mod drive;
mod load;

mod scenario;

mod explore;

pub use body::Gesture;
pub use error::{Error, Stop};
pub(crate) use explore::explore;
pub use explore::{Bug, Deed, Exploration, Kind, Move, Progress, Reach, Search, Unexplored, View};
pub use externs::needs_stub;
pub use given::Given;
pub use load::{Counts, Frames, Load, Position, Traffic};
pub use network::Lag;
pub use part::SyncMethod;
pub use scenario::{Failure, Mismatch, Outcome, Reason, Scenario, ScenarioError, Suite};
pub use setup::Setup;
pub use state::World;
pub(crate) use weights::Weights;
