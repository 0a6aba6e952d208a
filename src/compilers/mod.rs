//! What the names that each compiler makes mean: UdonSharp 0.x and 1.x, Udon Graph, CyanTrigger and
//! Katsudon. No other module spells one of them.

mod class;
mod counters;
mod cyan_trigger;
mod identity;
mod interface;
mod methods;
mod purposes;
mod variables;

pub use class::{describes_class, holds_class_id, holds_class_name};
pub use counters::{COUNTER, mask};
pub use identity::{compiler_of, is_bookkeeping};
pub use interface::{
    counter_of, is_interface, method_of_result, numbered, parameter_name, parameter_stem,
};
pub use methods::method_name;
pub use purposes::{holds_addresses, is_compiler_made, names_constant};
pub use variables::{
    Naming, Purpose, is_laid_out_backwards, may_belong_to, property_of_backing_field,
    says_it_has_parameters,
};
