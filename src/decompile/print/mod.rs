//! Writes the class as text.

mod coercion;
mod expressions;
mod extensions;
mod externs;
mod fields;
mod literals;
mod methods;
mod operators;
mod printer;
mod source;
mod statements;
mod text;
mod type_names;
mod values;

pub use source::{Decompiled, Gap};
pub(crate) use source::{Line, Member};

use self::extensions::Extensions;
use self::printer::Printer;
use crate::base::limits::Limit;
use crate::decompile::names::identifiers::{escaped, identifier};
use crate::decompile::names::members::Members;
use crate::decompile::tree::{Class, Uses};

/// For a program that has neither a class nor a name.
const NAMELESS: &str = "Behaviour";

pub fn class(class: &Class, uses: &Uses, members: &Members) -> Result<Decompiled, Limit> {
    let held = class.program.class_name();
    let mut path: Vec<_> = match &held {
        Some(name) => name.split('.').take(64).map(identifier).collect(),
        None => vec![identifier(class.program.name().unwrap_or(NAMELESS))],
    };
    let mut name = path.pop().unwrap_or_default();
    while members.names.has(&name) || name == "UdonSharpBehaviour" {
        name.push('_');
    }
    let extensions = Extensions::of(class);
    let mut printer = Printer::new(
        class,
        uses,
        members,
        &extensions,
        path.iter().chain([&name]).cloned().collect(),
    );
    if !path.is_empty() {
        printer.open(format!(
            "namespace {}",
            path.iter().map(|it| escaped(it)).collect::<Vec<_>>().join(".")
        ));
    }
    let order = class.program.update_order();
    if order != 0 {
        let attribute = printer.qualified("UnityEngine", "DefaultExecutionOrder");
        printer.line(format!("[{attribute}({order})]"));
    }
    let base = printer.qualified("UdonSharp", "UdonSharpBehaviour");
    printer.open(format!("public class {} : {base}", escaped(&name)));
    printer.fields();
    printer.methods();
    printer.close();
    printer.extension_class(&name);
    if !path.is_empty() {
        printer.close();
    }
    printer.finish(name)
}
