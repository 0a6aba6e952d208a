//! The class as a whole.

use super::extensions::Extensions;
use super::printer::Printer;
use super::source::Decompiled;
use super::template::{cs, named};
use super::text::Text;
use super::type_names::dotted_name;
use crate::base::limits::Limit;
use crate::base::tokens::TokenKind;
use crate::decompile::names::identifiers::identifier;
use crate::decompile::names::members::Members;
use crate::decompile::tree::{Class, Uses};

/// For a program that has neither a class nor a name.
const NAMELESS: &str = "Behaviour";

/// A class with all of its names, which can be written whole or in part.
pub struct Finished<'p> {
    pub(super) class: Class<'p>,
    uses: Uses,
    members: Members,
    extensions: Extensions,
    namespace: Vec<String>,
    name: String,
}

impl<'p> Finished<'p> {
    pub fn new(class: Class<'p>, uses: Uses, members: Members) -> Self {
        let mut namespace: Vec<_> = match &class.program.class_name() {
            Some(name) => name.split('.').take(64).map(identifier).collect(),
            None => {
                let source = class.program.origin.name.as_deref();
                vec![identifier(source.or(class.program.name()).unwrap_or(NAMELESS))]
            }
        };
        let mut name = namespace.pop().unwrap_or_default();
        while members.names.has(&name) || name == "UdonSharpBehaviour" {
            name.push('_');
        }
        Self { extensions: Extensions::of(&class), class, uses, members, namespace, name }
    }

    pub(super) fn printer(&self) -> Printer<'_, 'p> {
        let outer_names = self.namespace.iter().chain([&self.name]).cloned().collect();
        Printer::new(&self.class, &self.uses, &self.members, &self.extensions, outer_names)
    }

    pub fn write(&self) -> Result<Decompiled, Limit> {
        let mut printer = self.printer();
        if !self.namespace.is_empty() {
            printer.open(cs!("namespace {}", dotted_name(&self.namespace.join("."))));
        }
        let order = self.class.program.update_order();
        if order != 0 {
            let attribute = printer.qualified("UnityEngine", "DefaultExecutionOrder");
            printer.line(cs!("[{}({})]", attribute, Text::number(order)));
        }
        let base = printer.qualified("UdonSharp", "UdonSharpBehaviour");
        printer.open(cs!("public class {} : {}", named(TokenKind::Type, &self.name), base));
        printer.fields();
        printer.methods();
        printer.close();
        printer.extension_class(&self.name);
        if !self.namespace.is_empty() {
            printer.close();
        }
        printer.finish(self.name.clone())
    }
}
