//! Says in a sentence what most likely made an extern throw.

use super::arguments::Argument;
use super::report::Report;
use crate::catalog::{EVENT_RECEIVER, Effects, Signature, Type};

/// What an exception's type or its message says.
#[derive(Clone, Copy, PartialEq)]
pub enum Failure {
    Destroyed,
    NullReference,
    NullArgument,
    DivisionByZero,
    OutOfRange,
    Format,
    Overflow,
    WrongType,
    Timeout,
}

const PHRASES: [(Failure, &[&str]); 9] = [
    (Failure::Destroyed, &["has been destroyed", "missingreference"]),
    (
        Failure::NullReference,
        &["object reference not set", "nullreference", "not been assigned", "there is no '"],
    ),
    (Failure::NullArgument, &["cannot be null", "argumentnull"]),
    (Failure::DivisionByZero, &["divide by zero", "dividebyzero"]),
    (
        Failure::OutOfRange,
        &["outside the bounds", "out of range", "outofrange", "within the string"],
    ),
    (Failure::Format, &["correct format", "formatexception"]),
    (Failure::Overflow, &["too large or too small", "overflow"]),
    (Failure::WrongType, &["cannot retrieve heap variable", "invalidcast", "cast is not valid"]),
    (Failure::Timeout, &["max vm time"]),
];

impl Failure {
    pub fn of(report: &Report) -> Option<Self> {
        let said = format!("{} {}", report.exception, report.message).to_lowercase();
        let says = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
        PHRASES.iter().find(|(_, phrases)| says(phrases)).map(|(failure, _)| *failure)
    }
}

fn instance_and_parameters(arguments: &[Argument]) -> (Option<&Argument>, &[Argument]) {
    let instance = arguments.first().filter(|it| it.role == "this");
    (instance, &arguments[instance.iter().count()..])
}

/// Whether an instruction can fail as the log says. `call` is `None` if it is no extern.
pub fn can_throw(report: &Report, call: Option<&Signature>, arguments: &[Argument]) -> bool {
    let (instance, parameters) = instance_and_parameters(arguments);
    match (Failure::of(report), call) {
        (None | Some(Failure::WrongType | Failure::Timeout), _) => true,
        (_, None) => false,
        // A log that names the extern knows better than the table.
        (_, Some(call)) if report.name.is_none() && !call.effects().has_any(Effects::FAULTS) => {
            false
        }
        (Some(Failure::NullReference | Failure::Destroyed), Some(call)) => match instance {
            Some(instance) if instance.is_constant => {
                call.owner != EVENT_RECEIVER && parameters.iter().any(can_be_null)
            }
            _ => true,
        },
        (Some(Failure::NullArgument), _) => arguments.iter().any(can_be_null),
        (Some(Failure::DivisionByZero), _) => {
            parameters.last().is_some_and(|it| !it.is_constant || it.is_zero)
        }
        _ => true,
    }
}

/// `None` where the log's own message says all that is known.
pub fn cause(report: &Report, arguments: &[Argument]) -> Option<String> {
    let (instance, parameters) = instance_and_parameters(arguments);
    let of_type = |ty: &'static str| parameters.iter().filter(move |it| it.ty == ty);
    Some(match Failure::of(report)? {
        Failure::Destroyed => {
            format!("`{}` has been destroyed", arguments.iter().find(|it| can_be_null(it))?.name)
        }
        Failure::NullReference => null(instance, parameters).or_else(|| gone(arguments))?,
        Failure::NullArgument => null(None, parameters)?,
        Failure::DivisionByZero => format!("`{}` is zero", parameters.last()?.name),
        Failure::OutOfRange => {
            // An array's second number is the value that it is given.
            let count =
                if instance.is_some_and(|it| it.ty.ends_with("Array")) { 1 } else { usize::MAX };
            let within = instance.map_or(String::new(), |it| format!(" for `{}`", it.name));
            format!("{} is out of range{within}", any_of(of_type("SystemInt32").take(count))?)
        }
        Failure::Format => {
            format!("{} isn't in the form that is expected", any_of(of_type("SystemString"))?)
        }
        Failure::Overflow => format!("{} is too large or too small", any_of(parameters)?),
        Failure::WrongType => {
            let variables = arguments.iter().filter(|it| !it.is_constant);
            format!("{} holds a value of another type", any_of(variables)?)
        }
        Failure::Timeout => "a loop here doesn't end, or takes too long".to_owned(),
    })
}

fn can_be_null(argument: &Argument) -> bool {
    !argument.is_constant && !Type::builtin(&argument.ty).is_some_and(|ty| ty.shape.is_value_type())
}

fn null(instance: Option<&Argument>, parameters: &[Argument]) -> Option<String> {
    // Unity dumps an object that has been destroyed or never set as `null` too.
    let may_be_null = |it: &&Argument| match &it.value {
        Some(value) => value == "null",
        None => can_be_null(it),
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
