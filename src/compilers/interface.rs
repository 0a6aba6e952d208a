//! The numbered names through which one UdonSharp behaviour calls another.

use super::counters::after_leading_counter;
use crate::program::{Opcode, Program};

impl Program {
    /// Each numbered event that it names, with the parameters that it names just before.
    pub(crate) fn remote_calls(&self) -> Vec<(String, Vec<String>)> {
        let (mut calls, mut parameters) = (Vec::new(), Vec::new());
        let pushes = self.instructions().filter(|it| it.opcode() == Some(Opcode::Push));
        let strings = pushes.filter_map(|it| self.string_at(it.slot()?));
        for name in
            strings.filter(|it| it.first() == Some(&b'_'.into())).map(String::from_utf16_lossy)
        {
            if parameter_name(&name) != name {
                parameters.push(name);
            } else if after_leading_counter(&name).is_some() && !is_interface(&name) {
                calls.push((name, std::mem::take(&mut parameters)));
            }
        }
        calls
    }
}

/// Whether other programs may spell this variable's name in a string, to pass an argument or to
/// fetch a result. Its counter then matters: a caller that wasn't rebuilt breaks when it changes.
pub fn is_interface(name: &str) -> bool {
    let Some(rest) = after_leading_counter(name) else { return false };
    let in_version_1 = rest.ends_with("__param") || rest.ends_with("__ret");
    let in_version_0 = rest.starts_with("mp_") || rest.starts_with("intnl_returnValSymbol_");
    in_version_1 || in_version_0
}

/// The method whose result UdonSharp 1.x keeps in the variable of this name.
pub fn method_of_result(name: &str) -> Option<&str> {
    after_leading_counter(name)?.strip_suffix("__ret")
}

/// `text` for UdonSharp's `__0_text__param`. Any other name stays as it is.
pub fn parameter_name(name: &str) -> &str {
    after_leading_counter(name).and_then(|rest| rest.strip_suffix("__param")).unwrap_or(name)
}

/// What UdonSharp 1.x counts for a parameter of this name.
pub fn parameter_stem(name: &str) -> String {
    format!("{name}__param")
}

/// `__2_Say` for the third `Say`.
pub fn numbered(number: usize, stem: &str) -> String {
    format!("__{number}_{stem}")
}

/// The inverse of [`numbered`].
pub fn counter_of(name: &str, stem: &str) -> Option<usize> {
    name.strip_prefix("__")?.strip_suffix(stem)?.strip_suffix('_')?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::is_interface;

    #[test]
    fn parameters_and_results_are_told_from_temporaries() {
        let interface = [
            "__0_text__param",
            "__12_get_Count__ret",
            "__0___1_Say__ret",
            "__0_mp_floor_Int32",
            "__3_intnl_returnValSymbol_Boolean",
        ];
        let private =
            ["__0__intnlparam", "__0_intnl_SystemInt32", "__lcl_mp_SystemInt32_0", "text__param"];
        assert_eq!(interface.map(is_interface), [true; 5]);
        assert_eq!(private.map(is_interface), [false; 4]);
    }
}
