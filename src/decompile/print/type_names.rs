//! Spells types, and collects the `using` lines that make the short spellings right.

use super::printer::Printer;
use crate::catalog::Type;
use crate::decompile::names::identifiers::{escaped, identifier};

const KEYWORDS: [(&str, &str); 15] = [
    ("Boolean", "bool"),
    ("Byte", "byte"),
    ("SByte", "sbyte"),
    ("Char", "char"),
    ("Decimal", "decimal"),
    ("Double", "double"),
    ("Single", "float"),
    ("Int16", "short"),
    ("UInt16", "ushort"),
    ("Int32", "int"),
    ("UInt32", "uint"),
    ("Int64", "long"),
    ("UInt64", "ulong"),
    ("Object", "object"),
    ("String", "string"),
];

/// The names that two namespaces have, with the one that gets the short name, by an alias.
const SHARED_NAMES: [(&str, &str); 3] =
    [("Object", "UnityEngine"), ("Random", "UnityEngine"), ("VRCStation", "VRC.SDK3.Components")];

/// Namespaces that would bring a second `Debug` or `IEnumerator` with them.
const NEVER_IMPORTED: [&str; 2] = ["System.Diagnostics", "System.Collections"];

impl Printer<'_, '_> {
    pub fn type_name(&mut self, ty: &Type) -> String {
        if let Some(element) = ty.element() {
            return self.type_name(element) + "[]";
        }
        let (path, arguments) = ty.full_name().split_once('`').unwrap_or((ty.full_name(), ""));
        let keyword = path
            .strip_prefix("System.")
            .and_then(|name| KEYWORDS.iter().find(|(it, _)| *it == name));
        if let Some((_, keyword)) = keyword {
            return (*keyword).to_owned();
        }
        let (outermost, nested) = path.split_once('+').unwrap_or((path, ""));
        let (namespace, name) = outermost.rsplit_once('.').unwrap_or(("", outermost));
        let dotted = |names: &str, separator| {
            let names = names.split(separator).filter(|it| !it.is_empty());
            names.map(|it| escaped(&identifier(it)).into_owned()).collect::<Vec<_>>().join(".")
        };
        let mut text = self.qualified(&dotted(namespace, '.'), &escaped(&identifier(name)));
        if !nested.is_empty() {
            text = format!("{text}.{}", dotted(nested, '+'));
        }
        // The SDK's generic types have plain arguments.
        let arguments = arguments.split('[').skip(2).filter_map(|it| Some(it.split_once(", ")?.0));
        let arguments: Vec<_> = arguments
            .take(8)
            .map(|it| self.type_name(&self.class.types.get(&it.replace('`', ""))))
            .collect();
        if arguments.is_empty() { text } else { format!("{text}<{}>", arguments.join(", ")) }
    }

    /// The shortest spelling of a type's name that nothing here hides.
    pub fn qualified(&mut self, namespace: &str, name: &str) -> String {
        let is_hidden = |name| {
            self.members.names.has(name)
                || self.locals.contains(name)
                || self.outer_names.contains(name)
        };
        let shared = SHARED_NAMES.iter().find(|(shared, _)| *shared == name);
        let is_short = !is_hidden(name)
            && !NEVER_IMPORTED.contains(&namespace)
            && shared.is_none_or(|(_, owner)| *owner == namespace);
        let text = match namespace.split('.').next().filter(|it| !it.is_empty()) {
            None if is_short => name.to_owned(),
            None => format!("global::{name}"),
            Some(_) if is_short => {
                let using = if shared.is_some() {
                    &format!("{name} = {namespace}.{name}")
                } else {
                    namespace
                };
                if !self.usings.contains(using) {
                    self.usings.insert(using.to_owned());
                }
                name.to_owned()
            }
            Some(root) if is_hidden(root) => format!("global::{namespace}.{name}"),
            Some(_) => format!("{namespace}.{name}"),
        };
        self.counted(&text)
    }
}
