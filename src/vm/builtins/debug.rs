//! `UnityEngine.Debug`.

use super::marshal::{LogOption, LogType, UnityObject};
use super::table::Receiver::Static;
use super::table::{Overload, Table};
use crate::vm::call::Level;
use crate::vm::dotnet::display;
use crate::vm::runtime::{Fallible, Text, Value};

const LEVELS: [(&str, Level); 4] = [
    ("Log", Level::Info),
    ("LogWarning", Level::Warning),
    ("LogError", Level::Error),
    ("LogAssertion", Level::Error),
];

const FORMAT: &str = "[UnityEngineObject] String ObjectArray";

pub fn list(table: &mut Table) {
    for (name, level) in LEVELS {
        table.overloads(Static, name, "Object [UnityEngineObject]", move |call| log(call, level));
        table.overloads(Static, &format!("{name}Format"), FORMAT, move |call| {
            log_format(call, level)
        });
    }
    let with_type = "UnityEngineLogType UnityEngineLogOption UnityEngineObject String ObjectArray";
    table.overloads(Static, "LogFormat", with_type, |call| {
        let (LogType(number), LogOption(_)) = (call.take()?, call.take()?);
        let level = match number {
            3 => Level::Info,
            2 => Level::Warning,
            _ => Level::Error,
        };
        log_format(call, level)
    });
    let asserted = "Boolean [Object] [UnityEngineObject] | Boolean String [UnityEngineObject]";
    table.overloads(Static, "Assert", asserted, |call| match call.take()? {
        true => Ok(()),
        false if call.next_is::<Value>() || call.next_is::<Text>() => log(call, Level::Error),
        false => call.call.log(Level::Error, "Assertion failed"),
    });
    table.overloads(Static, "AssertFormat", &format!("Boolean {FORMAT}"), |call| {
        if call.take()? { Ok(()) } else { log_format(call, Level::Error) }
    });
    // These show only in the editor's scene view, and do nothing in a world.
    let line = "UnityEngineVector3 UnityEngineVector3 [UnityEngineColor [Single [Boolean]]]";
    for name in ["DrawLine", "DrawRay"] {
        table.overloads(Static, name, line, |_| Ok(()));
    }
}

fn log(call: &mut Overload, level: Level) -> Fallible<()> {
    let message = match call.declared()? {
        Value::Null => "Null".to_owned(),
        message => display::to_text(&message, &[])?.to_string(),
    };
    call.optional::<UnityObject>()?;
    call.call.log(level, &message)
}

fn log_format(call: &mut Overload, level: Level) -> Fallible<()> {
    call.optional::<UnityObject>()?;
    let message = display::format(&call.take::<Text>()?, &call.params()?)?;
    call.call.log(level, &String::from_utf16_lossy(&message))
}
