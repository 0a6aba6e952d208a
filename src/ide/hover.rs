//! Describes the name under the cursor.

use super::document::{Document, Kind, Place, Position};
use super::index::Key;
use crate::assemble::LIBRARY_TEXT;
use crate::base::printable::shortened;
use crate::catalog::{Direction, Match, Signature, Type, events};

/// How much of a definition is quoted.
const LONGEST_QUOTED: usize = 1000;

impl Document<'_> {
    /// The name at a position, and some lines about it: a variable's declaration, what to push
    /// for an extern, what an event fills, or a macro's body.
    pub fn hover(&self, at: Position) -> Option<(Place, String)> {
        let found = self.occurrence(at)?;
        let mut about = self.describe(&found.key)?;
        if found.key.kind == Kind::Extern && !found.is_quoted {
            about = format!("\"{}\"\n{about}", found.key.name);
        }
        Some((self.place(found.span), about))
    }

    fn describe(&self, key: &Key) -> Option<String> {
        let name = key.name.as_str();
        let defined = self.index.definition(key).and_then(|it| it.defines);
        let quoted = defined.map(|span| shortened(self.source(span), LONGEST_QUOTED).to_string());
        match self.kind_of(key) {
            Kind::Extern => self.describe_extern(name),
            Kind::Type => {
                quoted.or_else(|| Some(format!("%{name}  # {}", Type::builtin(name)?.name)))
            }
            Kind::Macro => quoted.or_else(|| built_in_macro(name).map(str::to_owned)),
            Kind::Event => Some(match events(self.api).get(name) {
                Some(variables) => {
                    let lines =
                        variables.iter().map(|(name, ty)| format!("\n#   fills {name}: %{ty}"));
                    format!("{name}:  # an event that VRChat runs{}", lines.collect::<String>())
                }
                None => format!("{name}:  # an event"),
            }),
            _ => quoted,
        }
    }

    fn describe_extern(&self, name: &str) -> Option<String> {
        let (parameters, caveat) = match self.api.map(|api| api.find_extern(name)) {
            Some(Some(listed)) => (listed.parameters.clone(), ""),
            Some(None) => return Some("# the API list has no such extern".to_owned()),
            None => {
                let signature = Signature::parse(name)?;
                let takes_instance = signature.takes_instance(name, None);
                let instance =
                    (takes_instance == Some(true)).then_some(("instance", signature.owner));
                let inputs = (instance.into_iter())
                    .chain(signature.parameters.iter().map(|ty| ("argument", *ty)))
                    .chain(signature.takes_type().then_some(("type", "SystemType")))
                    .map(|(name, ty)| match ty.strip_suffix("Ref") {
                        Some(ty) => (name, ty, Direction::InOut),
                        None => (name, ty, Direction::In),
                    });
                let all = inputs.chain(signature.result.map(|ty| ("result", ty, Direction::Out)));
                let caveat = "\n# an instance may come first; `udonasm api install` gets the list that tells";
                let all =
                    all.map(|(name, ty, direction)| (name.into(), ty.into(), direction).into());
                (all.collect(), if takes_instance.is_none() { caveat } else { "" })
            }
        };
        Some(usage(&Match { name, is_event: false, parameters }) + caveat)
    }
}

pub fn usage(found: &Match) -> String {
    let lines: Vec<_> = found.usage().map(|line| format!("# {line}")).collect();
    if lines.is_empty() { "# nothing to push".to_owned() } else { lines.join("\n") }
}

/// With its comment.
pub fn built_in_macro(name: &str) -> Option<&'static str> {
    let header = format!(".macro_start {name}(");
    let mut definitions = LIBRARY_TEXT.split_inclusive(".macro_end");
    definitions.find(|definition| definition.contains(&header)).map(str::trim)
}
