//! Definitions, references, renaming and the outline.

use super::document::{Document, Edit, Kind, Place, Position};
use super::index::{Key, Occurrence};
use crate::base::diagnostic::Span;
use crate::catalog::{CHANGE_PREFIX, OLD_VALUE_PREFIX};
use crate::syntax::spelling::{is_plain_name, read_name, spell_name, spell_string};

/// What VRChat ties to a variable by its name.
const TIED_NAMES: [(Kind, &str); 2] =
    [(Kind::Label, CHANGE_PREFIX), (Kind::Variable, OLD_VALUE_PREFIX)];

/// A definition, for an outline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Symbol {
    /// As it is spelt.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Where its name stands.
    pub place: Place,
}

/// Why a name can't be changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenameError {
    /// The cursor is on nothing that the text defines.
    #[error("only a name that this text defines can be renamed")]
    Undefined,
    /// The new name couldn't be read back.
    #[error("`{0}` is not a name: one starts with a letter or `_`, and is no keyword")]
    Invalid(String),
    /// The new name is in use.
    #[error("`{0}` is defined already")]
    Taken(String),
}

impl Document<'_> {
    pub(super) fn occurrence(&self, at: Position) -> Option<&Occurrence> {
        self.index.at(self.offset(at)?)
    }

    /// Where the name at a position is defined. For an `.include`, that is the start of its file.
    pub fn definition(&self, at: Position) -> Option<Place> {
        let offset = self.offset(at)?;
        match self.index.includes.iter().find(|span| span.range().contains(&offset)) {
            Some(include) => Some(Place { file: self.text.link(*include)?, bytes: 0..0 }),
            None => Some(self.place(self.index.definition(&self.index.at(offset)?.key)?.span)),
        }
    }

    /// Every place that has the name at a position, its definition included.
    pub fn references(&self, at: Position) -> Vec<Place> {
        let all = self.occurrence(at).into_iter().flat_map(|found| self.index.all(&found.key));
        all.map(|occurrence| self.place(occurrence.span)).collect()
    }

    /// Gives the name at a position another, in every place. Strings that the behaviour sends to
    /// itself follow, and so do a variable's change event and its `_old_` variable.
    pub fn rename(&self, at: Position, new: &str) -> Result<Vec<Edit>, RenameError> {
        let found = self.occurrence(at).and_then(|it| self.index.definition(&it.key));
        let key = &found.ok_or(RenameError::Undefined)?.key;
        let bare = new.trim_start_matches(['$', '%']);
        let plain = bare.strip_prefix('@').filter(|_| key.name.starts_with('@')).unwrap_or(bare);
        if !is_plain_name(plain) {
            return Err(RenameError::Invalid(new.to_owned()));
        }
        // A local name stays one.
        let new = if key.name.starts_with('@') { format!("@{plain}") } else { plain.to_owned() };
        let mut renames = vec![(key.clone(), new)];
        if let (Kind::Variable, (old, false)) = (key.kind, read_name(&key.name)) {
            renames.extend(TIED_NAMES.map(|(kind, prefix)| {
                (Key::new(kind, &spell_name(&[prefix, &old].concat())), [prefix, plain].concat())
            }));
        }
        let mut edits = Vec::new();
        for (key, name) in renames.iter().filter(|(key, _)| self.index.definition(key).is_some()) {
            let renamed = Key { name: name.clone(), ..key.clone() };
            if renamed != *key && self.index.definition(&renamed).is_some() {
                return Err(RenameError::Taken(name.clone()));
            }
            edits.extend(self.respell(key, name));
        }
        Ok(edits)
    }

    pub(super) fn respell(&self, key: &Key, name: &str) -> Vec<Edit> {
        let quoted = spell_string(&name.encode_utf16().collect::<Vec<_>>());
        let edit = |it: &Occurrence| self.edit(it.span, if it.is_quoted { &quoted } else { name });
        self.index.all(key).map(edit).collect()
    }

    /// The variables, labels, events, macros and types that the document defines, in order.
    pub fn symbols(&self) -> Vec<Symbol> {
        let outer = self.index.definitions().filter(|it| it.key.scope.is_none());
        let symbol = |Occurrence { key, span, .. }: &Occurrence| Symbol {
            name: key.name.clone(),
            kind: self.kind_of(key),
            place: self.place(*span),
        };
        outer.map(symbol).collect()
    }

    /// An exported label is an event.
    pub(super) fn kind_of(&self, key: &Key) -> Kind {
        let is_event = key.kind == Kind::Label && self.index.events.contains(&key.name);
        if is_event { Kind::Event } else { key.kind }
    }

    pub(super) fn within(&self, span: Span) -> impl Iterator<Item = &Occurrence> {
        let all = &self.index.occurrences;
        let from = &all[all.partition_point(|it| it.span.start < span.start)..];
        from.iter().take_while(move |it| it.span.end <= span.end)
    }
}
