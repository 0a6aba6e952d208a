//! Spells types, and collects the `using` lines that make the short spellings right.

use super::printer::Printer;
use super::template::{cs, list, named};
use crate::base::tokens::{TokenKind, Tokens};
use crate::catalog::{TYPE_KEYWORDS, Type};
use crate::decompile::names::identifiers::{escaped, identifier};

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
        let mut text = self.qualified(&dotted(namespace, '.'), &escaped(&identifier(name)));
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

    /// The shortest spelling of a type's name that nothing here hides.
    pub fn qualified(&mut self, namespace: &str, name: &str) -> Tokens {
        let is_hidden = |name| {
            self.members.names.has(name)
                || self.locals.contains(name)
                || self.outer_names.contains(name)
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
