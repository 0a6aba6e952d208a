//! Findings, and the edits that cure them.

use super::document::{Document, Edit, Kind, Place};
use crate::base::diagnostic::{Code, Diagnostic, Severity, Span, suggested};
use crate::syntax::spelling::{continues_name, read_name};

/// An error or a warning.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it is an error.
    pub severity: Severity,
    /// The stable name of its kind.
    pub code: &'static str,
    /// What is wrong, and on a second line what to do about it.
    pub message: String,
    /// Where it is.
    pub place: Place,
    /// Another place, and what it has to do with the first.
    pub related: Option<(Place, String)>,
    /// The likeliest comes first.
    pub fixes: Vec<Fix>,
}

/// One way to cure a problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fix {
    /// What a menu calls it.
    pub title: String,
    /// They don't overlap.
    pub edits: Vec<Edit>,
}

impl Document<'_> {
    /// What `check` reports. The first problem in an included file also shows at its `.include`.
    pub fn problems(&self) -> Vec<Problem> {
        let (mut problems, mut includes) = (Vec::new(), Vec::new());
        for found in self.findings.kept() {
            let help = found.help.as_ref().map(|help| format!("\nhelp: {help}"));
            let problem = Problem {
                severity: found.severity,
                code: found.code.name(),
                message: found.message.clone() + &help.unwrap_or_default(),
                place: self.place(found.span),
                related: found.related.as_deref().map(|it| (self.place(it.0), it.1.clone())),
                fixes: self.fixes(found),
            };
            let include = self.text.sources.in_first_file(found.span);
            if include != found.span && !includes.contains(&include) {
                includes.push(include);
                problems.push(Problem {
                    message: format!("in an included file: {}", found.message),
                    place: self.place(include),
                    related: Some((problem.place.clone(), "here".to_owned())),
                    fixes: Vec::new(),
                    ..problem
                });
            }
            problems.push(problem);
        }
        problems
    }

    fn fixes(&self, found: &Diagnostic) -> Vec<Fix> {
        let given = found.fix.iter().map(|fix| Fix {
            title: fix.title.clone(),
            edits: vec![self.edit(fix.span, &fix.text)],
        });
        let respelt = suggested(found.help.as_deref().unwrap_or_default()).filter_map(|meant| {
            Some(Fix { title: format!("Change to `{meant}`"), edits: self.replace(found, meant)? })
        });
        given.chain(respelt).collect()
    }

    /// The edits that put `meant` in the place of the word that a finding is about.
    fn replace(&self, found: &Diagnostic, meant: &str) -> Option<Vec<Edit>> {
        let is_about_name = matches!(found.code, Code::UnknownEvent | Code::UnknownVariable);
        let span = found.related.as_deref().filter(|_| is_about_name).map_or(found.span, |it| it.0);
        let quoted = || vec![self.edit(self.string_in(span), format!("\"{meant}\""))];
        match found.code {
            Code::UnknownEvent | Code::UnknownVariable => {
                self.source(span).ends_with('"').then(quoted)
            }
            Code::UnknownExtern | Code::MalformedExtern => {
                let variable = self.within(span).find(|it| it.key.kind == Kind::Variable);
                let declared = variable.and_then(|it| self.index.definition(&it.key)?.defines);
                let string = self.string_in(declared.unwrap_or(span));
                self.source(string)
                    .starts_with('"')
                    .then(|| vec![self.edit(string, format!("\"{meant}\""))])
            }
            // The definition itself is misspelt, and its uses follow.
            Code::MisspeltEvent | Code::ChangeEvent | Code::EventParameter => {
                Some(self.respell(&self.within(span).next()?.key, meant))
            }
            _ => {
                let distance =
                    |span: &Span| strsim::osa_distance(&read_name(self.source(*span)).0, meant);
                let is_word =
                    |text: &str| text.chars().all(|c| continues_name(c) || "@.".contains(c));
                let nearest = self.within(span).map(|it| it.span).min_by_key(distance);
                let word = nearest.or(Some(span).filter(|span| is_word(self.source(*span))))?;
                Some(vec![self.edit(word, meant)])
            }
        }
    }

    /// The first string in a statement.
    fn string_in(&self, span: Span) -> Span {
        let mut quotes = self.source(span).match_indices('"').map(|it| span.start + it.0 as u32);
        let start = quotes.next().unwrap_or(span.start);
        Span { start, end: quotes.next().map_or(span.end, |last| last + 1) }
    }
}
