//! The members of the enums that scripts declare. A source asset names only the enum itself.

use std::collections::BTreeMap;

use super::names::is_users_script;
use super::script::Script;
use super::set::Project;
use crate::program::Enumeration;

impl Project {
    pub(super) fn find_members(&self, enums: &mut BTreeMap<String, Enumeration>) {
        if enums.is_empty() {
            return;
        }
        for path in self.all_paths().iter().filter(|path| is_users_script(path)) {
            let has_enum = |bytes: &Vec<u8>| memchr::memmem::find(bytes, b"enum").is_some();
            let Some(script) = self.read(path).ok().filter(has_enum).map(Script::new) else {
                continue;
            };
            let (types, tokens) = (script.types(), Vec::from_iter(script.tokens()));
            for (name, enumeration) in enums.iter_mut() {
                // A script's list of types has a nested one beside the class that it is in.
                let outer = name.split('+').next().unwrap_or_default();
                if enumeration.members.is_empty() && types.iter().any(|it| it == outer) {
                    let short = name.rsplit(['.', '+']).next().unwrap_or_default();
                    enumeration.members = members(&tokens, short).unwrap_or_default();
                }
            }
        }
    }
}

/// Those whose values take no more than a number or a shift to tell.
fn members(tokens: &[&[u8]], name: &str) -> Option<Vec<(String, i64)>> {
    let start = tokens.windows(2).position(|it| it == [b"enum", name.as_bytes()])?;
    let body = tokens[start..].split(|it| matches!(*it, b"{" | b"}")).nth(1)?;
    // Conditional members would shift the others.
    (!body.contains(&&b"#"[..])).then_some(())?;
    let mut depth = 0_i32;
    let outside_attributes = body.iter().copied().filter(|it| {
        depth += i32::from(*it == b"[") - i32::from(*it == b"]");
        depth == 0 && *it != b"]"
    });
    let (mut members, mut next) = (Vec::<(String, i64)>::new(), Some(0));
    for member in Vec::from_iter(outside_attributes).split(|it| *it == b",") {
        let [name, rest @ ..] = member else { continue };
        let value = match rest {
            [] => next,
            [b"=", digits] => number(digits),
            [b"=", b"-", digits] => number(digits).map(|it| -it),
            [b"=", digits, b"<", b"<", shift] => (number(digits).zip(number(shift)))
                .and_then(|(number, shift)| number.checked_shl(shift.try_into().ok()?)),
            _ => None,
        };
        members.extend(str::from_utf8(name).ok().map(str::to_owned).zip(value));
        next = value.and_then(|it| it.checked_add(1));
    }
    Some(members)
}

fn number(digits: &[u8]) -> Option<i64> {
    let digits = str::from_utf8(digits).ok()?;
    digits.strip_prefix("0x").map_or(digits.parse(), |hex| i64::from_str_radix(hex, 16)).ok()
}

#[cfg(test)]
mod tests {
    use super::{Script, members};

    #[test]
    fn a_member_after_an_unknown_value_is_unknown() {
        let text =
            "enum E : byte { A, [Name(\"a, b\")] B = 0x10, C, D = 1 << 2, F = A | B, G, H = -1, }";
        let script = Script::new(text.into());
        let expected = [("A", 0), ("B", 16), ("C", 17), ("D", 4), ("H", -1)];
        assert_eq!(
            members(&Vec::from_iter(script.tokens()), "E").unwrap(),
            expected.map(|(name, value)| (name.to_owned(), value))
        );
    }
}
