//! What a project knows of a program, beyond what the program holds.

use super::script::ScriptMethod;

/// Empty for a program that stands alone. No format stores it, and it never changes what runs.
#[derive(Clone, Debug, Default)]
#[cfg_attr(test, derive(PartialEq))]
pub struct Origin {
    /// The name of its source, for a program that has no class.
    pub name: Option<String>,
    /// Those of the scripts that it is compiled from.
    pub(crate) methods: Vec<ScriptMethod>,
    /// What its UdonSharp source asset says.
    pub declared: Option<super::Declarations>,
    /// The classes of its project, itself among them.
    pub peers: Option<std::sync::Arc<super::Peers>>,
    /// Another build stands for its class among those.
    pub is_spare: bool,
    /// It is one side of a review, where an edit must change no other line: so no type is guessed
    /// from names, and no member moves to a base class.
    pub is_compared: bool,
}
