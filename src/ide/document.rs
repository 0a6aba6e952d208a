//! A text that has been read once, for any number of questions.

use std::ops::Range;
use std::path::Path;

use super::index::Index;
use crate::assemble::{Assembly, Options, Text, assemble_tree};
use crate::base::diagnostic::{Findings, Span, beside};
use crate::catalog::Api;
use crate::lint;
use crate::project::files::{Files, included};

/// A text with the files that it includes. It may be as broken as text is while it is typed.
#[derive(Debug)]
pub struct Document<'a> {
    name: String,
    pub(super) text: Text<'static>,
    pub(super) api: Option<&'a Api>,
    pub(super) index: Index,
    pub(super) findings: Findings,
}

/// A place between two characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Which of the document's [files](Document::files).
    pub file: usize,
    /// In bytes.
    pub offset: usize,
}

/// A stretch of one file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// Which of the document's [files](Document::files).
    pub file: usize,
    /// Its bytes in that file.
    pub bytes: Range<usize>,
}

/// A replacement.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// What goes.
    pub place: Place,
    /// What comes in its place.
    pub text: String,
}

/// What a name stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the names say it")]
pub enum Kind {
    Variable,
    Label,
    Event,
    Macro,
    MacroParameter,
    Extern,
    Type,
    EnumMember,
    Keyword,
    Property,
}

impl<'a> Document<'a> {
    /// `name` is the text's path among `files`, where the files that it includes are looked for.
    pub fn new(name: &str, text: &str, api: Option<&'a Api>, files: &dyn Files) -> Self {
        let mut text = Text::alone(text.to_owned());
        text.gather(&|path| included(files, Path::new(&beside(name, path))));
        let mut findings = Findings::default();
        let tree = text.parse(&mut findings);
        let (mut own_names, mut externs) = (Vec::new(), Vec::new());
        if tree.is_whole {
            let options = Options { api, sdk_only: false };
            let Assembly { program, map, findings: mut found, is_whole, callees, .. } =
                assemble_tree(&tree.statements, options, findings);
            own_names = lint::check(&program, &map, api, is_whole, &mut found);
            (findings, externs) = (found, callees);
        }
        let index = Index::of(&tree.statements, &own_names, externs);
        drop(tree);
        Self { name: name.to_owned(), text, api, index, findings }
    }

    /// The name and the text of each file: the document's own, and then those that it includes.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        self.text.sources.files().map(|file| (file.path(&self.name), file.text))
    }

    pub(super) fn place(&self, span: Span) -> Place {
        let file = self.text.sources.file_of(span);
        Place { file: file.index, bytes: file.range(span) }
    }

    /// An offset in all the files together. One past its file's end counts as that end.
    pub(super) fn offset(&self, at: Position) -> Option<usize> {
        let file = self.text.sources.files().nth(at.file)?;
        Some(file.start + file.text.floor_char_boundary(at.offset))
    }

    pub(super) fn source(&self, span: Span) -> &str {
        &self.text.sources.all()[span.range()]
    }

    pub(super) fn edit(&self, span: Span, text: impl Into<String>) -> Edit {
        Edit { place: self.place(span), text: text.into() }
    }
}
