//! What a project knows of a program, beyond what the program holds.

use std::sync::Arc;

/// Empty for a program that stands alone. No format stores it, and it never changes what runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The name of its source, for a program that has no class.
    pub name: Option<String>,
    /// The content of its UdonSharp script.
    pub script: Option<Arc<[u8]>>,
}
