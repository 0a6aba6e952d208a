//! The rules that relate .NET type names to each other and to Udon's.

pub const BEHAVIOUR: &str = "VRCUdonUdonBehaviour";
/// What externs call a behaviour.
pub const EVENT_RECEIVER: &str = "VRCUdonCommonInterfacesIUdonEventReceiver";
pub const NETWORK_CALLING: &str = "VRCSDK3UdonNetworkCallingNetworkCalling";

/// C#'s keywords for the types that have one.
pub const TYPE_KEYWORDS: [(&str, &str); 15] = [
    ("bool", "SystemBoolean"),
    ("byte", "SystemByte"),
    ("char", "SystemChar"),
    ("decimal", "SystemDecimal"),
    ("double", "SystemDouble"),
    ("float", "SystemSingle"),
    ("int", "SystemInt32"),
    ("long", "SystemInt64"),
    ("object", "SystemObject"),
    ("sbyte", "SystemSByte"),
    ("short", "SystemInt16"),
    ("string", "SystemString"),
    ("uint", "SystemUInt32"),
    ("ulong", "SystemUInt64"),
    ("ushort", "SystemUInt16"),
];

/// The Udon name of a .NET type: no assemblies, dots or `+`; generic arguments appended; `Array`
/// for `[]`.
pub fn udon_name(dotnet: &str) -> String {
    let mut name = String::new();
    let mut characters = dotnet.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '[' if characters.next_if_eq(&']').is_some() => name.push_str("Array"),
            '`' => while characters.next_if(char::is_ascii_digit).is_some() {},
            ',' if characters.peek() == Some(&' ') => {
                while characters.next_if(|&c| c != ']').is_some() {}
            }
            _ if character.is_alphanumeric() || character == '_' => name.push(character),
            _ => {}
        }
    }
    name
}

/// Splits before the comma that introduces the assembly.
pub fn split_assembly(dotnet: &str) -> (&str, &str) {
    let after_arguments = dotnet.rfind(']').unwrap_or(0);
    let comma = dotnet[after_arguments..].find(',').map_or(dotnet.len(), |at| after_arguments + at);
    dotnet.split_at(comma)
}

pub fn array_of(dotnet: &str) -> String {
    let (name, assembly) = split_assembly(dotnet);
    [name, "[]", assembly].concat()
}

/// The inverse of [`array_of`].
pub fn element_of(dotnet: &str) -> Option<String> {
    let (name, assembly) = split_assembly(dotnet);
    Some([name.strip_suffix("[]")?, assembly].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn generic_arguments_and_arrays_are_appended() {
        let list = "System.Collections.Generic.List`1[[A.B+C[], Asm]], mscorlib";
        assert_eq!(udon_name(list), "SystemCollectionsGenericListABCArray");
        assert_eq!(array_of(list), "System.Collections.Generic.List`1[[A.B+C[], Asm]][], mscorlib");
        assert_eq!(element_of(&array_of(list)).as_deref(), Some(list));
        assert_eq!(element_of(list), None);
    }
}
