//! Tests of the virtual machine.

mod behaviour;
#[cfg(feature = "cli")]
mod command;
mod data;
mod dice;
mod faults;
mod hosting;
mod limits;
mod opcodes;
mod random;
mod scene;
mod support;
mod unity;
mod values;
mod world;
