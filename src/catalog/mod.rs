//! What is known about .NET types and externs: built-in facts, and the optional API list.

mod api;
mod bases;
mod effects;
mod events;
mod externs;
mod layouts;
mod loading;
mod members;
mod names;
mod network;
mod operators;
mod signature;
mod table;
mod types;

pub use api::{Api, ApiError, Direction, Extern, Match, Parameter, best_externs, events, search};
pub use bases::{as_class, derives_from, fits, may_be_both};
pub use effects::{ByName, Effects, Part, fits_any};
pub use events::{CHANGE_PREFIX, Event, OLD_VALUE_PREFIX};
pub use loading::{Refusal, refusals, type_of_this};
pub use members::{Input, Overload, short_type_names, types_named};
pub use names::{BEHAVIOUR, EVENT_RECEIVER, TYPE_KEYWORDS, udon_name};
pub use network::{network_type, network_type_name, network_type_number, sync_modes_of};
pub use operators::{built_in_operators, has_built_in_operators, operator_names, operator_of};
pub use signature::Signature;
pub use table::{Kind, sdk_accepts, sdk_type_names};
pub use types::{Layout, Shape, Type, Types, default_value};
