//! Tells the names that compilers number from those that people choose.

/// Stands for a counter in a masked name.
pub const COUNTER: char = '#';

/// `name` with its counters masked, or `None` if it has none. What a person chose, such as the `i`
/// in `__lcl_i_SystemInt32_4`, stays.
pub fn mask(name: &str) -> Option<String> {
    if name.contains(COUNTER) {
        return None;
    }
    if let Some(rest) = after_leading_counter(name) {
        // A method's result carries the method's own counter too: `__0___1_Method__ret`.
        return Some(match after_leading_counter(rest) {
            Some(rest) => format!("__{COUNTER}___{COUNTER}_{rest}"),
            None => format!("__{COUNTER}_{rest}"),
        });
    }
    let (stem, counter) = name.strip_prefix("__")?.rsplit_once('_')?;
    // Udon Graph counts in hex.
    let is_hex =
        counter.len() <= 3 && counter.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'));
    (is_number(counter) || (is_hex && !counter.is_empty())).then(|| format!("__{stem}_{COUNTER}"))
}

/// The rest of a name such as `__3_rest`.
pub(super) fn after_leading_counter(name: &str) -> Option<&str> {
    let counted = name.strip_prefix("__")?;
    let rest = counted.trim_start_matches(|c: char| c.is_ascii_digit());
    rest.strip_prefix('_').filter(|_| rest.len() < counted.len())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::mask;

    #[test]
    fn only_counters_are_masked() {
        assert_eq!(mask("__intnl_SystemInt32_12").unwrap(), "__intnl_SystemInt32_#");
        assert_eq!(mask("__lcl_row_2_SystemInt32_0").unwrap(), "__lcl_row_2_SystemInt32_#");
        assert_eq!(mask("__3_player_1").unwrap(), "__#_player_1");
        assert_eq!(mask("__0___1_Sum__ret").unwrap(), "__#___#_Sum__ret");
        assert_eq!(mask("__instance_1A").unwrap(), "__instance_#");
        for chosen in ["door_1", "_door_1", "__returnValue", "__refl_typeid"] {
            assert_eq!(mask(chosen), None);
        }
    }
}
