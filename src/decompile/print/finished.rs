//! The class as a whole.

use std::collections::BTreeSet;

use super::extensions::Extensions;
use super::printer::Printer;
use super::source::Decompiled;
use crate::base::limits::Limit;
use crate::decompile::classes::interface::Base;
use crate::decompile::classes::numbering::{Layout, plan};
use crate::decompile::names::identifiers::identifier;
use crate::decompile::names::members::Members;
use crate::decompile::tree::{Class, Var};

/// For a program that has neither a class nor a name.
const NAMELESS: &str = "Behaviour";

/// A class with all of its names, which can be written whole or in part.
pub struct Finished<'p> {
    pub(super) class: Class<'p>,
    pub(super) members: Members,
    extensions: Extensions,
    /// From the outermost on.
    pub(super) bases: Vec<Base>,
    pub(super) layout: Layout,
    namespace: Vec<String>,
    name: String,
}

impl<'p> Finished<'p> {
    pub fn new(class: Class<'p>, members: Members, bases: Vec<Base>) -> Self {
        let (namespace, mut name) = match &class.program.class_name() {
            Some(name) => split(name),
            None => {
                let source = class.program.origin.name.as_deref();
                (Vec::new(), identifier(source.or(class.program.name()).unwrap_or(NAMELESS)))
            }
        };
        while members.names.has(&name) || name == "UdonSharpBehaviour" {
            name.push('_');
        }
        let (extensions, layout) = (Extensions::of(&class), plan(&class, &members, &bases));
        Self { class, members, extensions, bases, layout, namespace, name }
    }

    pub(super) fn printer(&self) -> Printer<'_, 'p> {
        Printer::new(&self.class, &self.members, &self.extensions, (&self.namespace, &self.name))
    }

    pub fn write(&self) -> Result<Decompiled, Limit> {
        let (mut printer, full_name) = (self.printer(), self.class.program.class_name());
        printer.open_namespace();
        printer.class_attributes();
        printer.open_class("public class {} : {}", &self.name, self.bases.last());
        printer.nested_enums(full_name.as_deref().unwrap_or_default());
        let is_own = |var: &&Var| self.bases.iter().all(|it| !it.fields.contains(var));
        printer.fields(&Vec::from_iter(self.members.fields.iter().filter(is_own).copied()));
        printer.overrides.extend(self.bases.iter().flat_map(|it| &it.methods));
        printer.methods(&self.layout.parts[self.bases.len()], false);
        printer.callback_properties();
        printer.close();
        printer.extension_class(&self.name);
        printer.close_namespace();
        let mut enums = std::mem::take(&mut printer.enums);
        let mut companions = Vec::new();
        for index in 0..self.bases.len() {
            companions.push(self.base(index, &mut enums)?);
        }
        let is_in_class = |name: &&String| {
            let outer = name.split('+').next().unwrap_or_default();
            self.class.peers.is_some_and(|it| it.classes.contains_key(outer))
        };
        for name in enums.iter().filter(|it| !is_in_class(it)) {
            companions
                .push(self.companion(name, |printer, short| printer.enumeration(name, short))?);
        }
        let caveats = self.caveats(printer.has_enum_number);
        let class = printer.finish(self.name.clone(), &caveats)?;
        let full_name = full_name.unwrap_or_else(|| self.name.clone());
        Ok(Decompiled {
            full_name,
            is_spare: self.class.program.origin.is_spare,
            companions,
            ..class
        })
    }

    fn base(&self, index: usize, enums: &mut BTreeSet<String>) -> Result<Decompiled, Limit> {
        let base = &self.bases[index];
        self.companion(&base.name, |printer, short| {
            printer.open_class(
                "public abstract class {} : {}",
                &identifier(short),
                self.bases[..index].last(),
            );
            printer.nested_enums(&base.name);
            printer.fields(&base.fields);
            printer.methods(&self.layout.parts[index], true);
            printer.close();
            enums.append(&mut printer.enums);
        })
    }

    /// The file of another type. `write` is given that type's name, without its namespace.
    fn companion<'a>(
        &'a self,
        full_name: &str,
        write: impl FnOnce(&mut Printer<'a, 'p>, &str),
    ) -> Result<Decompiled, Limit> {
        let (namespace, name) = split(full_name);
        let mut printer =
            Printer::new(&self.class, &self.members, &self.extensions, (&namespace, &name));
        printer.open_namespace();
        write(&mut printer, full_name.rsplit('.').next().unwrap_or_default());
        printer.close_namespace();
        Ok(Decompiled { full_name: full_name.to_owned(), ..printer.finish(name, &[])? })
    }
}

/// The namespace and the name of a type.
fn split(full_name: &str) -> (Vec<String>, String) {
    let mut namespace: Vec<_> = full_name.split('.').take(64).map(identifier).collect();
    let name = namespace.pop().unwrap_or_default();
    (namespace, name)
}
