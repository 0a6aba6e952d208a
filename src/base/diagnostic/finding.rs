//! A finding as callers of the library see it.

use std::ops::Range;

use codespan_reporting::files::{Files, SimpleFile};

use super::{Diagnostic, Severity, Sources, Span};

/// One error or warning. Its texts may quote the program: [`printable`](crate::printable) makes
/// them safe for a terminal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// Whether it is an error.
    pub severity: Severity,
    /// The stable name of its kind, such as `stack-underflow`.
    pub code: &'static str,
    /// What is wrong.
    pub message: String,
    /// Where it is.
    pub span: Location,
    /// The method that it is in, in a [compiler's program](crate::Report::class).
    pub method: Option<String>,
    /// What to do about it.
    pub help: Option<String>,
    /// Other places, each with what it has to do with the first.
    pub related: Vec<(Location, String)>,
}

/// A stretch of text. Lines and columns count from 1, and a column is one character.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The included file that it is in, by its path from the text's folder. `None` in the text itself.
    pub file: Option<String>,
    /// Its bytes in that file.
    pub bytes: Range<usize>,
    /// The line on which it starts.
    pub line: usize,
    /// The column of its first character.
    pub column: usize,
    /// The line on which it ends.
    pub end_line: usize,
    /// The column after its last character.
    pub end_column: usize,
}

impl Finding {
    /// `files` are those of `sources`.
    pub(super) fn of(
        diagnostic: &Diagnostic,
        sources: &Sources,
        files: &[SimpleFile<&str, &str>],
    ) -> Self {
        let locate = |span: Span| {
            let file = sources.file_of(span);
            let position = |offset: usize| {
                let location = files[file.index].location((), offset).ok();
                location.map_or((1, 1), |location| (location.line_number, location.column_number))
            };
            let bytes = file.range(span);
            let ((line, column), (end_line, end_column)) =
                (position(bytes.start), position(bytes.end));
            Location { file: file.name.map(Into::into), bytes, line, column, end_line, end_column }
        };
        let related = diagnostic.related.iter().map(|other| (locate(other.0), other.1.clone()));
        Self {
            severity: diagnostic.severity,
            code: diagnostic.code.name(),
            message: diagnostic.message.clone(),
            span: locate(diagnostic.span),
            method: None,
            help: diagnostic.help.clone(),
            related: related.collect(),
        }
    }
}
