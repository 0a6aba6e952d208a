//! Which of the SDK's types derive from which.

use std::borrow::Cow;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::effects::fits_any;
use super::names::{BEHAVIOUR, EVENT_RECEIVER};
use super::table::sdk_accepts;
use super::types::{Shape, Type};

/// The interfaces that externs name, each with the class that a program meets behind it.
const INTERFACES: [(&str, &str); 4] = [
    ("VRCUdonCommonInterfacesIUdonBehaviour", BEHAVIOUR),
    (EVENT_RECEIVER, BEHAVIOUR),
    ("VRCEconomyIProduct", "VRCEconomyUdonProduct"),
    ("SystemIFormatProvider", "SystemGlobalizationCultureInfo"),
];

/// The other interfaces. Any class may be behind one.
const OPEN_INTERFACES: &str = "SystemCollectionsI* SystemCollectionsGenericI* SystemIFormatProvider \
    CinemachineICinemachineTargetGroup UnityEngineILogger UnityEngineUIIClippable";

static BASES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let (mut bases, mut base) = (HashMap::default(), String::new());
    let lines = include_str!("bases.txt").lines().filter(|line| !line.starts_with('#'));
    for name in lines.flat_map(str::split_whitespace).map(|word| word.replace('.', "UnityEngine")) {
        match name.strip_suffix(':') {
            Some(name) => base = name.to_owned(),
            None => bases.extend([(name, base.clone())]),
        }
    }
    bases
});

/// Whether every value of the first Udon type is also one of the second.
pub fn derives_from(ty: &str, base: &str) -> bool {
    if ty == base || base == "SystemObject" || INTERFACES.contains(&(base, ty)) {
        return true;
    }
    if let Some(element) = ty.strip_suffix("Array").filter(|_| ty != "SystemArray") {
        let is_class =
            || Type::builtin(element).is_none_or(|element| !element.shape.is_value_type());
        return base == "SystemArray"
            || base.strip_suffix("Array").is_some_and(|base| derives_from(element, base))
                && is_class();
    }
    std::iter::successors(BASES.get(ty), |ty| BASES.get(*ty)).any(|known| known == base)
}

/// Externs name an interface where they mean a behaviour.
pub fn as_class(udon: &str) -> Cow<'_, str> {
    udon.strip_prefix(EVENT_RECEIVER).map_or(udon.into(), |rest| [BEHAVIOUR, rest].concat().into())
}

fn is_enum(udon: &str) -> bool {
    Type::builtin(udon).is_some_and(|ty| matches!(ty.shape, Shape::Enum))
}

/// Whether C# takes a value of the first Udon type for the second as it is.
pub fn fits(ty: &str, wanted: &str) -> bool {
    derives_from(&as_class(ty), &as_class(wanted)) || wanted == "SystemEnum" && is_enum(ty)
}

/// A type and all that it derives from, the nearest first.
pub fn lineage(udon: &str) -> Vec<String> {
    let classes = |ty: &str| -> Vec<_> {
        std::iter::successors(Some(ty.to_owned()), |ty| BASES.get(ty).cloned()).collect()
    };
    let mut all = classes(udon);
    if let Some(element) = udon.strip_suffix("Array") {
        let arrays = classes(element).into_iter().skip(1).map(|base| base + "Array");
        all.extend(arrays.chain(["SystemObjectArray", "SystemArray"].map(str::to_owned)));
    }
    all.extend(["SystemEnum", "SystemObject"].map(str::to_owned));
    all.retain(|base| fits(udon, base));
    all
}

/// Whether one value can be of both Udon types. Of a type that the SDK lacks, that isn't known.
pub fn may_be_both(first: &str, second: &str) -> bool {
    if let (Some(first), Some(second)) = (first.strip_suffix("Array"), second.strip_suffix("Array"))
        && may_be_both(first, second)
    {
        return true;
    }
    let shape = |udon| Type::builtin(udon).map(|ty| ty.shape);
    let is_within = |ty, base| {
        derives_from(ty, base)
            || INTERFACES.iter().any(|it| it.0 == ty && derives_from(it.1, base))
            || base == "SystemEnum" && matches!(shape(ty), Some(Shape::Enum))
            || fits_any(OPEN_INTERFACES, base) && !matches!(shape(ty), Some(Shape::Scalar(_)))
            || !sdk_accepts(base)
    };
    is_within(first, second) || is_within(second, first)
}

#[cfg(test)]
mod tests {
    use super::{EVENT_RECEIVER, derives_from, may_be_both};

    #[test]
    fn a_value_has_two_types_only_along_one_line_of_descent() {
        assert!(may_be_both("UnityEngineComponent", "UnityEngineUIText"));
        assert!(may_be_both("UnityEngineComponent", EVENT_RECEIVER));
        assert!(may_be_both(
            "SystemStringArray",
            "SystemCollectionsGenericIEnumerableSystemString"
        ));
        assert!(may_be_both("UnityEngineKeyCode", "SystemEnum"));
        assert!(!may_be_both("UnityEngineTransform", "UnityEngineGameObject"));
        assert!(!may_be_both("SystemInt32Array", "SystemSingleArray"));
    }

    #[test]
    fn classes_and_their_arrays_derive_but_arrays_of_values_do_not() {
        assert!(derives_from("UnityEngineUIText", "UnityEngineComponent"));
        assert!(!derives_from("UnityEngineComponent", "UnityEngineUIText"));
        assert!(derives_from("UnityEngineUITextArray", "UnityEngineComponentArray"));
        assert!(derives_from("SystemInt32Array", "SystemArray"));
        assert!(!derives_from("SystemInt32Array", "SystemObjectArray"));
    }
}
