//! The events that VRChat runs by itself, and the variables in which their parameters arrive.

use std::sync::LazyLock;

use foldhash::HashMap;

/// With a variable's name after it, this is the event that a change of the variable runs.
pub const CHANGE_PREFIX: &str = "_onVarChange_";
/// The same for the variable in which that event finds the value from before.
pub const OLD_VALUE_PREFIX: &str = "_old_";

pub struct Event {
    /// As C# spells it: `OnPlayerJoined`.
    pub method: &'static str,
    /// Unity's own messages are private methods in C#, and VRChat's events are overrides.
    pub is_unitys: bool,
    pub parameters: Vec<EventParameter>,
}

pub struct EventParameter {
    /// `Player`
    pub name: &'static str,
    /// `onPlayerJoinedPlayer`
    pub variable: String,
    /// The Udon name of its type.
    pub ty: &'static str,
}

static EVENTS: LazyLock<HashMap<String, Event>> = LazyLock::new(|| {
    let text = include_str!("events.txt");
    let line_ends = text.match_indices('\n').map(|(at, _)| at + 1);
    let (mut events, mut start, mut is_unitys) = (HashMap::default(), 0, false);
    for end in line_ends.filter(|&end| !text[end..].starts_with(' ')) {
        let row = &text[std::mem::replace(&mut start, end)..end];
        if row.starts_with('[') {
            is_unitys = row.starts_with("[Unity]");
        }
        let Some((methods, parameters)) = row.split_once(':') else { continue };
        for method in methods.split_whitespace() {
            let stem = method[..1].to_lowercase() + &method[1..];
            let parameters = parameters.split(',').filter_map(|it| it.trim().split_once(' '));
            let parameters = parameters
                .map(|(name, ty)| EventParameter { name, variable: format!("{stem}{name}"), ty })
                .collect();
            events.insert(format!("_{stem}"), Event { method, is_unitys, parameters });
        }
    }
    events
});

impl Event {
    /// The event that runs the entry point of this name, such as `_onPlayerJoined`.
    pub fn find(entry_point: &str) -> Option<&'static Self> {
        EVENTS.get(entry_point)
    }

    /// Each with its entry point, in no order.
    pub fn all() -> impl Iterator<Item = (&'static str, &'static Self)> {
        EVENTS.iter().map(|(name, event)| (name.as_str(), event))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::sdk_accepts;

    #[test]
    fn parameters_arrive_in_variables_of_the_sdks_types() {
        let jump = Event::find("_inputJump").unwrap();
        let variables: Vec<_> = jump.parameters.iter().map(|it| it.variable.as_str()).collect();
        assert_eq!(variables, ["inputJumpBoolValue", "inputJumpArgs"]);
        assert!(!jump.is_unitys && Event::find("_start").unwrap().is_unitys);
        assert_eq!(EVENTS.len(), 124);
        assert!(EVENTS.values().flat_map(|event| &event.parameters).all(|it| sdk_accepts(it.ty)));
    }
}
