//! Spells types, and collects the `using` lines that make the short spellings right.

use super::printer::Printer;
use super::template::{cs, list, named};
use crate::base::tokens::{TokenKind, Tokens};
use crate::catalog::{Shape, TYPE_KEYWORDS, Type};
use crate::decompile::names::identifiers::{escaped, identifier};
use crate::decompile::tree::is_script;

/// The names that two namespaces have, with the one that gets the short name, by an alias.
const SHARED_NAMES: [(&str, &str); 3] =
    [("Object", "UnityEngine"), ("Random", "UnityEngine"), ("VRCStation", "VRC.SDK3.Components")];

/// Namespaces that would bring a second `Debug` or `IEnumerator` with them.
const NEVER_IMPORTED: [&str; 2] = ["System.Diagnostics", "System.Collections"];

impl Printer<'_, '_> {
    pub fn type_name(&mut self, ty: &Type) -> Tokens {
        if let Some(element) = ty.element() {
            return cs!("{}[]", self.type_name(element));
        }
        let (path, arguments) = ty.full_name().split_once('`').unwrap_or((ty.full_name(), ""));
        let keyword = TYPE_KEYWORDS.iter().find(|(_, udon)| **udon == *ty.udon);
        if let Some((keyword, _)) = keyword.filter(|_| path.starts_with("System.")) {
            return TokenKind::Type.of(*keyword);
        }
        let (outermost, nested) = path.split_once('+').unwrap_or((path, ""));
        let (namespace, name) = outermost.rsplit_once('.').unwrap_or(("", outermost));
        let dotted = |names: &str, separator| {
            let names = names.split(separator).filter(|it| !it.is_empty());
            names.map(|it| escaped(&identifier(it)).into_owned()).collect::<Vec<_>>().join(".")
        };
        let (namespace, name) = (dotted(namespace, '.'), escaped(&identifier(name)).into_owned());
        let mut text = match is_script(ty) {
            true => self.script_name(&namespace, &name),
            false => self.qualified(&namespace, &name),
        };
        if is_script(ty) && matches!(ty.shape, Shape::Enum) {
            self.enums.insert(path.to_owned());
        }
        if !nested.is_empty() {
            text = cs!("{}.{}", text, TokenKind::Type.of(dotted(nested, '+')));
        }
        // The SDK's generic types have plain arguments.
        let arguments = arguments.split('[').skip(2).filter_map(|it| Some(it.split_once(", ")?.0));
        let arguments: Vec<_> = arguments
            .take(8)
            .map(|it| self.type_name(&self.class.types.get(&it.replace('`', ""))))
            .collect();
        if arguments.is_empty() { text } else { cs!("{}<{}>", text, list(&arguments)) }
    }

    /// How many of the project's types have this name.
    fn namesakes(&self, name: &str) -> usize {
        let peers = self.class.program.origin.peers.as_ref();
        peers.and_then(|it| it.short_names.get(name)).copied().unwrap_or(0)
    }

    /// No `using` line is added for a type of the project's, since it might bring a second `Button`.
    fn script_name(&mut self, namespace: &str, name: &str) -> Tokens {
        let is_member = |name| self.members.names.has(name) || self.locals.contains(name);
        let path: Vec<_> = namespace.split('.').filter(|it| !it.is_empty()).collect();
        let is_around = self.namespace.iter().take(path.len()).eq(&path);
        let is_inner = |name| self.namespace.iter().skip(1).any(|it| it == name);
        let own = TokenKind::Type.of(name);
        let text = match path.first() {
            _ if is_around && !is_member(name) && self.namesakes(name) <= 1 => own,
            None => cs!("global::{}", own),
            Some(root) if is_member(root) || is_inner(root) || self.namesakes(root) > 0 => {
                cs!("global::{}.{}", dotted_name(namespace), own)
            }
            Some(_) => cs!("{}.{}", dotted_name(namespace), own),
        };
        self.counted(text)
    }

    /// The shortest spelling of a type's name that nothing here hides.
    pub fn qualified(&mut self, namespace: &str, name: &str) -> Tokens {
        let is_hidden = |name| {
            self.members.names.has(name)
                || self.locals.contains(name)
                || self.outer_names.contains(name)
                || self.namesakes(name) > 0
        };
        let shared = SHARED_NAMES.iter().find(|(shared, _)| *shared == name);
        let is_short = !is_hidden(name)
            && !NEVER_IMPORTED.contains(&namespace)
            && shared.is_none_or(|(_, owner)| *owner == namespace);
        let (own, outer) = (TokenKind::Type.of(name), || dotted_name(namespace));
        let text = match namespace.split('.').next().filter(|it| !it.is_empty()) {
            None if is_short => own,
            None => cs!("global::{}", own),
            Some(_) if is_short => {
                let using = if shared.is_some() {
                    &format!("{name} = {namespace}.{name}")
                } else {
                    namespace
                };
                if !self.usings.contains(using) {
                    self.usings.insert(using.to_owned());
                }
                own
            }
            Some(root) if is_hidden(root) => cs!("global::{}.{}", outer(), own),
            Some(_) => cs!("{}.{}", outer(), own),
        };
        self.counted(text)
    }
}

pub fn dotted_name(path: &str) -> Tokens {
    Tokens::joined(&Vec::from_iter(path.split('.').map(|it| named(TokenKind::Type, it))), ".")
}
