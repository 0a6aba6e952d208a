//! What the name of a variable says about its place in the source.

use super::class::describes_class;
use super::counters::after_leading_counter;
use super::cyan_trigger;
use super::interface::{is_interface, method_of_result};
use super::purposes::is_compiler_made;
use crate::program::Program;

/// The variable through which any program answers VRChat, as in `OnOwnershipRequest`.
const EVENT_RESULT: &str = "__returnValue";

/// What Katsudon calls its own slots. Any other numbered name is a private field there.
const KATSUDON_SLOTS: [&str; 9] =
    ["tmp", "loc", "const", "null", "extern", "this", "transform", "gameObject", "returnAddress"];

/// With the name that the author gave, where the program still holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose<'a> {
    Field(&'a str),
    Local(&'a str),
    Parameter(&'a str),
    /// With the name of the method.
    Result(Option<&'a str>),
    /// A parameter or the result of a static method: UdonSharp 1.x names both alike.
    Handover,
    /// An intermediate value or a constant.
    Temporary,
}

/// The rules by which one program's variables are named.
#[derive(Clone, Copy, Default)]
pub struct Naming {
    is_katsudon: bool,
    pub is_cyan_trigger: bool,
    pub is_udonsharp: bool,
}

impl Naming {
    pub fn of(program: &Program) -> Self {
        Self {
            is_katsudon: program.variables.find("__typeID").is_some(),
            is_cyan_trigger: cyan_trigger::made(program),
            is_udonsharp: program.class_name().is_some(),
        }
    }

    pub fn purpose(self, name: &str) -> Purpose<'_> {
        match after_leading_counter(name) {
            _ if name == EVENT_RESULT => Purpose::Result(None),
            _ if describes_class(name) => Purpose::Temporary,
            // A name of UdonSharp's is then another behaviour's, spelt in a string.
            _ if self.is_cyan_trigger && !is_interface(name) => {
                if cyan_trigger::is_own_slot(name) {
                    Purpose::Temporary
                } else {
                    Purpose::Field(name)
                }
            }
            Some(rest) if self.is_katsudon && !KATSUDON_SLOTS.contains(&rest) => {
                Purpose::Field(rest)
            }
            None if self.is_katsudon => katsudon_purpose(name),
            Some(rest) if !self.is_katsudon => method_of_result(name)
                .map_or(numbered_purpose(rest), |it| Purpose::Result(Some(it))),
            _ if !is_compiler_made(name) => Purpose::Field(name),
            _ => (name
                .strip_prefix("__lcl_")
                .and_then(|rest| without_type(rest.rsplit_once('_')?.0)))
            .map_or(Purpose::Temporary, Purpose::Local),
        }
    }

    /// UdonSharp 0.x numbers locals in front, and its first versions did the same to parameters.
    pub fn may_be_parameter(self, local: &str) -> bool {
        self.is_udonsharp && after_leading_counter(local).is_some()
    }
}

/// UdonSharp's `__0_rest`.
fn numbered_purpose(rest: &str) -> Purpose<'_> {
    if let Some(name) = rest.strip_suffix("__param") {
        return Purpose::Parameter(name);
    }
    match without_type(rest) {
        _ if rest == "_intnlparam" => Purpose::Handover,
        _ if rest.starts_with("intnl_returnValSymbol_") => Purpose::Result(None),
        Some(name) if name.starts_with("bf_intnl_") => Purpose::Field(&name["bf_intnl_".len()..]),
        Some(name) if !name.contains("intnl") && !name.contains("jump_return") => {
            name.strip_prefix("mp_").map_or(Purpose::Local(name), Purpose::Parameter)
        }
        _ => Purpose::Temporary,
    }
}

fn katsudon_purpose(name: &str) -> Purpose<'_> {
    if let Some(at) = name.rfind("__parameter_") {
        return Purpose::Parameter(&name[at + 2..]);
    }
    name.strip_suffix("__return").map_or(Purpose::Field(name), |it| Purpose::Result(Some(it)))
}

/// `text` for `text_String`, and for `text_TMProTMP_Text`.
fn without_type(name: &str) -> Option<&str> {
    let (stem, _) = name.rsplit_once('_')?;
    let is_split_type = stem.ends_with("TMP") || stem.ends_with("VRC");
    Some(stem.rsplit_once('_').filter(|_| is_split_type).map_or(stem, |(stem, _)| stem))
}

/// UdonSharp 0.x lays out a method's parameters from the last to the first.
pub fn is_laid_out_backwards(parameter: &str) -> bool {
    after_leading_counter(parameter)
        .is_some_and(|rest| rest.starts_with("mp_") && !rest.ends_with("__param"))
}

/// UdonSharp 1.x numbers the entry point of each method that has parameters.
pub fn says_it_has_parameters(entry_point: &str) -> bool {
    after_leading_counter(entry_point).is_some()
}

/// A parameter that UdonSharp 1.x named is never that of an entry point without a number.
pub fn may_belong_to(parameter: &str, entry_point: &str) -> bool {
    says_it_has_parameters(entry_point) || !parameter.ends_with("__param")
}

/// The property whose value C# keeps in the field of this name.
pub fn property_of_backing_field(name: &str) -> Option<&str> {
    name.strip_prefix('_')?.strip_suffix("_k__BackingField")
}

#[cfg(test)]
mod tests {
    use super::{Naming, Purpose};

    #[test]
    fn the_authors_names_are_found_inside_the_compilers() {
        let purpose = |name| Naming { is_udonsharp: true, ..Naming::default() }.purpose(name);
        assert_eq!(purpose("__lcl_row_2_SystemInt32_0"), Purpose::Local("row_2"));
        assert_eq!(purpose("__lcl_label_TMProTMP_Text_1"), Purpose::Local("label"));
        assert_eq!(purpose("__3_player_VRCPlayerApi"), Purpose::Local("player"));
        assert_eq!(purpose("__0_text__param"), Purpose::Parameter("text"));
        assert_eq!(purpose("__0_mp_floor_Int32"), Purpose::Parameter("floor"));
        assert_eq!(purpose("__0___1_Sum__ret"), Purpose::Result(Some("__1_Sum")));
        assert_eq!(purpose("__7_intnl_SystemBoolean"), Purpose::Temporary);
        assert_eq!(purpose("__instance_1A"), Purpose::Temporary);
        assert_eq!(
            Naming { is_katsudon: true, ..Naming::default() }.purpose("__0_item"),
            Purpose::Field("item")
        );
        assert_eq!(
            Naming { is_katsudon: true, ..Naming::default() }.purpose("__0_tmp"),
            Purpose::Temporary
        );
    }
}
