//! Writes what stands around the members: namespaces, the heads of classes, and enums.

use super::printer::Printer;
use super::template::{cs, named};
use super::text::Text;
use super::type_names::dotted_name;
use crate::base::tokens::TokenKind;
use crate::decompile::classes::interface::Base;
use crate::decompile::names::identifiers::identifier;
use crate::decompile::tree::{INT32, is};

impl Printer<'_, '_> {
    pub fn open_namespace(&mut self) {
        if !self.namespace.is_empty() {
            self.open(cs!("namespace {}", dotted_name(&self.namespace.join("."))));
        }
    }

    pub fn close_namespace(&mut self) {
        if !self.namespace.is_empty() {
            self.close();
        }
    }

    pub fn class_attributes(&mut self) {
        let program = self.class.program;
        if program.update_order() != 0 {
            let attribute = self.qualified("UnityEngine", "DefaultExecutionOrder");
            self.line(cs!("[{}({})]", attribute, Text::number(program.update_order())));
        }
        if let Some(mode) = program.origin.declared.as_ref().and_then(|it| it.sync_mode) {
            let attribute = self.attribute("UdonSharp", "UdonBehaviourSyncMode");
            let modes = self.qualified("UdonSharp", "BehaviourSyncMode");
            self.line(cs!("[{}({}.{})]", attribute, modes, TokenKind::Member.of(mode)));
        }
    }

    pub fn open_class(&mut self, pattern: &'static str, name: &str, base: Option<&Base>) {
        let base = base
            .map_or_else(|| self.class.types.any_script(), |it| self.class.script_type(&it.name));
        let base = self.type_name(&base);
        self.open(cs!(pattern, named(TokenKind::Type, name), base));
    }

    pub fn nested_enums(&mut self, class: &str) {
        for name in self.class.peers.into_iter().flat_map(|it| it.enums.keys()) {
            if let Some(inner) = name.strip_prefix(class).and_then(|it| it.strip_prefix('+')) {
                self.enumeration(name, inner);
                self.blank_line();
            }
        }
    }

    /// `path` is the part of its name that isn't open yet, in which `+` follows each class.
    pub fn enumeration(&mut self, full_name: &str, path: &str) {
        let Some(enumeration) = self.class.peers.and_then(|it| it.enums.get(full_name)) else {
            return;
        };
        let names: Vec<_> =
            path.split('+').take(64).map(|it| named(TokenKind::Type, &identifier(it))).collect();
        let Some((name, classes)) = names.split_last() else { return };
        classes.iter().for_each(|class| self.open(cs!("public static partial class {}", class)));
        let ty = self.class.types.get(&enumeration.udon);
        let stored = if is(&ty, INT32) { cs!("") } else { cs!(" : {}", self.type_name(&ty)) };
        self.open(cs!("public enum {}{}", name, stored));
        for (member, value) in &enumeration.members {
            let text = self.counted(cs!(
                "{} = {},",
                named(TokenKind::Member, &identifier(member)),
                Text::number(value)
            ));
            self.line(text);
        }
        names.iter().for_each(|_| self.close());
    }
}
