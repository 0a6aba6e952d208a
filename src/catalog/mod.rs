//! What is known about .NET types and externs: built-in facts, and the optional API list.

mod api;
mod layouts;
mod names;
mod network;
mod signature;
mod types;

pub use api::{Api, ApiError, Direction, Extern, Parameter};
pub use layouts::{Layout, default_value};
pub use names::udon_name;
pub use network::{network_type_number, sync_modes_of};
pub use signature::Signature;
pub use types::{Kind, Shape, Type, Types, sdk_accepts, sdk_type_names};
