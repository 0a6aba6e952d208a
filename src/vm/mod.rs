//! Runs Udon programs without Unity.
//!
//! A [`Machine`] holds one behaviour: its heap, its stack and its externs. The externs of .NET's
//! basic types are built in, and [`Externs`] adds your own.
//!
//! ```
//! use udonasm::vm::{Machine, Value};
//!
//! let program = udonasm::assemble(
//!     r#"
//!     .data_start
//!         count: %SystemInt32, 0
//!     .data_end
//!     .code_start
//!         .export Double
//!         Double:
//!             PUSH, count
//!             PUSH, count
//!             PUSH, count
//!             EXTERN, "SystemInt32.__op_Addition__SystemInt32_SystemInt32__SystemInt32"
//!     .code_end
//!     "#,
//! )?;
//! let mut machine = Machine::new(&program)?;
//! machine.set("count", 21)?;
//! machine.run_event("Double")?;
//! assert!(matches!(machine.get("count")?, Value::Int32(42)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Each of these uses only those listed above it.
mod runtime;

mod dotnet;

mod behaviour;

mod call;

mod builtins;

mod machine;

pub use crate::program::{Address, HeapIndex};
pub use builtins::Builtins;
pub use call::{Call, Extern, Externs, Level};
pub use machine::{Error, Fault, Machine, Operand, Step};
pub use runtime::{Array, Cause, Decimal, Enum, ExternId, Object, Text, Type, Value};

/// What `world` builds on.
pub(crate) mod inside {
    pub use super::behaviour::Behaviour;
    pub use super::builtins::{
        AXES, Argument, Color, IDENTITY, Outcome, Quaternion, Vector, assemble, from_hsv,
        name_to_find, seeded_random,
    };
    pub use super::dotnet::compare::equals;
    pub use super::dotnet::display::to_text;
    pub use super::dotnet::time::{Date, Span, TICKS_A_SECOND};
    pub use super::machine::{Host, Memory, Request, START_EVENTS, is_built_in};
    pub use super::runtime::{
        BEHAVIOUR, Content, Copier, EVENT_RECEIVER, Fallible, GAME_OBJECT, Loader, TRANSFORM,
        Token, UNITY_OBJECT, data, meter,
    };
}
