//! What a project knows of a program, beyond what the program holds.

use super::script::ScriptMethod;

/// Empty for a program that stands alone. No format stores it, and it never changes what runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The name of its source, for a program that has no class.
    pub name: Option<String>,
    /// Those of the scripts that it is compiled from.
    pub(crate) methods: Vec<ScriptMethod>,
}
