//! Findings about source text: what they hold, how they are collected and how they are shown.

mod code;
mod finding;
mod report;
mod sources;
mod suggest;

pub use code::Code;
pub use finding::{Finding, Location};
pub use report::{Report, Site};
pub use sources::{Sources, beside};
pub use suggest::{Suggester, did_you_mean, nearest, suggested};

use crate::base::limits::Limit;

/// Past this many findings of one code, the rest are only counted.
const KEPT_PER_CODE: usize = 100;

/// A range of bytes in source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    /// The input-size limit keeps every offset within 32 bits.
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// How serious a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The text gives no program.
    Error,
    /// The text gives a program, which may not do what is meant.
    Warning,
}

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub span: Span,
    pub message: String,
    /// A second place, and what it has to do with the first.
    pub related: Option<Box<(Span, String)>>,
    pub help: Option<String>,
    pub fix: Option<Box<Fix>>,
}

/// An edit that cures a finding, for an editor to offer.
#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn error(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code,
            span,
            message: message.into(),
            related: None,
            help: None,
            fix: None,
        }
    }

    pub fn warning(code: Code, span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, span, message) }
    }

    pub fn over_limit(limit: Limit, span: Span) -> Self {
        Self::error(Code::OverLimit, span, limit.to_string())
    }

    pub fn related(self, span: Span, message: impl Into<String>) -> Self {
        Self { related: Some(Box::new((span, message.into()))), ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn fix(self, title: impl Into<String>, span: Span, text: impl Into<String>) -> Self {
        Self { fix: Some(Box::new(Fix { title: title.into(), span, text: text.into() })), ..self }
    }

    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self { help: help.or(self.help), ..self }
    }
}

/// Collects findings, and keeps a hopeless file from costing unbounded time or memory.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    kept: Vec<Diagnostic>,
    /// For each code and severity met, how many there were, kept or not.
    counts: Vec<(Code, Severity, usize)>,
}

impl Findings {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let (code, severity) = (diagnostic.code, diagnostic.severity);
        if *self.count_of(code, severity) < KEPT_PER_CODE {
            // A macro's body would otherwise be reported once for each call.
            if self
                .kept
                .iter()
                .any(|kept| kept.span == diagnostic.span && kept.message == diagnostic.message)
            {
                return;
            }
            self.kept.push(diagnostic);
        }
        *self.count_of(code, severity) += 1;
    }

    pub fn append(&mut self, other: Self) {
        for (code, severity, count) in other.counts {
            let kept =
                other.kept.iter().filter(|kept| (kept.code, kept.severity) == (code, severity));
            let omitted = count - kept.clone().count();
            kept.for_each(|kept| self.add(kept.clone()));
            *self.count_of(code, severity) += omitted;
        }
    }

    fn count_of(&mut self, code: Code, severity: Severity) -> &mut usize {
        let known = self.counts.iter().position(|count| (count.0, count.1) == (code, severity));
        let at = known.unwrap_or_else(|| {
            self.counts.push((code, severity, 0));
            self.counts.len() - 1
        });
        &mut self.counts[at].2
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.counts.iter().filter(|count| count.1 == severity).map(|count| count.2).sum()
    }

    pub fn kept(&self) -> &[Diagnostic] {
        &self.kept
    }

    pub fn has_errors(&self) -> bool {
        self.count(Severity::Error) > 0
    }

    pub fn is_over_limit(&self) -> bool {
        self.counts.iter().any(|count| count.0 == Code::OverLimit)
    }
}
