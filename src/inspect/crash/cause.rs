//! Says in a sentence what most likely made an extern throw.

use super::arguments::Argument;
use super::log::Report;
use crate::catalog::Type;

/// `None` where the log's own message says all that is known.
pub fn cause(report: &Report, arguments: &[Argument]) -> Option<String> {
    let said = format!("{} {}", report.exception, report.message).to_lowercase();
    let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    let instance = arguments.first().filter(|it| it.role == "this");
    let parameters = &arguments[instance.iter().count()..];
    let of_type = |ty: &str| parameters.iter().filter(|it| it.ty == ty).collect::<Vec<_>>();
    if says(&["has been destroyed", "missingreference"]) {
        return Some(format!("`{}` has been destroyed", arguments.first()?.name));
    }
    if says(&["object reference not set", "nullreference", "not been assigned", "there is no '"]) {
        return null(instance, parameters).or_else(|| gone(arguments));
    }
    if says(&["cannot be null", "argumentnull"]) {
        return null(None, parameters);
    }
    if says(&["divide by zero", "dividebyzero"]) {
        return Some(format!("`{}` is zero", parameters.last()?.name));
    }
    if says(&["outside the bounds", "out of range", "outofrange", "within the string"]) {
        let indices = of_type("SystemInt32");
        // An array's second number is the value that it is given.
        let count =
            if instance.is_some_and(|it| it.ty.ends_with("Array")) { 1 } else { usize::MAX };
        let indices = any_of(indices.into_iter().take(count))?;
        let within = instance.map_or(String::new(), |it| format!(" for `{}`", it.name));
        return Some(format!("{indices} is out of range{within}"));
    }
    if says(&["correct format", "formatexception"]) {
        return Some(format!(
            "{} isn't in the form that is expected",
            any_of(of_type("SystemString"))?
        ));
    }
    if says(&["too large or too small", "overflow"]) {
        return Some(format!("{} is too large or too small", any_of(parameters)?));
    }
    if says(&["cannot retrieve heap variable", "invalidcast", "cast is not valid"]) {
        let variables = arguments.iter().filter(|it| !it.is_constant);
        return Some(format!("{} holds a value of another type", any_of(variables)?));
    }
    says(&["max vm time"]).then(|| "a loop here doesn't end, or takes too long".to_owned())
}

fn null(instance: Option<&Argument>, parameters: &[Argument]) -> Option<String> {
    // Unity dumps an object that has been destroyed or never set as `null` too.
    let may_be_null = |it: &&Argument| match &it.value {
        Some(value) => value == "null",
        None => {
            !it.is_constant && !Type::builtin(&it.ty).is_some_and(|ty| ty.shape.is_value_type())
        }
    };
    let suspects: Vec<_> = match instance.filter(may_be_null) {
        Some(instance) => vec![instance],
        None => parameters.iter().filter(may_be_null).collect(),
    };
    let names: Vec<_> = suspects.iter().map(|it| format!("`{}`", it.name)).collect();
    let hint = match suspects[..] {
        [] => return None,
        [only] if only.is_public => "; is it set in the Inspector?",
        _ => "",
    };
    Some(format!("{} is null{hint}", names.join(" or ")))
}

/// A player who has left is still an object, but throws as null does.
fn gone(arguments: &[Argument]) -> Option<String> {
    let player = arguments.iter().find(|it| it.ty == "VRCSDKBaseVRCPlayerApi")?;
    Some(format!("`{}` is a player who has left", player.name))
}

/// Such as "`i` (7) or `count`".
fn any_of<'a>(arguments: impl IntoIterator<Item = &'a Argument>) -> Option<String> {
    let shown = |it: &Argument| match it.value.as_ref().filter(|_| !it.is_constant) {
        Some(value) if it.ty == "SystemString" => format!("`{}` (\"{value}\")", it.name),
        Some(value) => format!("`{}` ({value})", it.name),
        None => format!("`{}`", it.name),
    };
    let all: Vec<_> = arguments.into_iter().map(shown).collect();
    (!all.is_empty()).then(|| all.join(" or "))
}
