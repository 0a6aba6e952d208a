//! Findings together with their text, shown for people or as JSON.

use std::fmt::{self, Write};

use codespan_reporting::diagnostic::{self as codespan, Label, LabelStyle};
use codespan_reporting::files::{Files, SimpleFile, SimpleFiles};
use codespan_reporting::term::termcolor::Buffer;
use codespan_reporting::term::{self, Config, DisplayStyle};
use foldhash::HashMap;
use serde_json::{Value, json};

use super::{Code, Diagnostic, Finding, Findings, Location, Severity, Sources, Span, beside};
use crate::base::printable::{defuse, printable, shortened};

/// A line longer than this is not quoted, since it would bury the message.
const LONGEST_QUOTED_LINE: usize = 1000;

/// The errors and warnings found in one text.
#[derive(Clone, Debug, Default)]
pub struct Report {
    sources: Sources<'static>,
    findings: Findings,
    /// If the text is the disassembly of a compiler's program.
    class: Option<Box<Class>>,
}

#[derive(Clone, Debug)]
struct Class {
    name: String,
    sites: HashMap<Span, Site>,
}

/// An instruction, as its author knows it.
#[derive(Clone, Debug)]
pub struct Site {
    pub method: String,
    pub statement: Option<String>,
}

impl Report {
    pub(crate) fn new(source: &str, findings: Findings) -> Self {
        Self::in_files(&Sources::new(source), findings)
    }

    pub(crate) fn in_files(sources: &Sources, mut findings: Findings) -> Self {
        findings.kept.sort_by_key(|diagnostic| diagnostic.span.start);
        let sources =
            if findings.kept.is_empty() { Sources::default() } else { sources.to_owned() };
        Self { sources, findings, class: None }
    }

    pub(crate) fn place_in(&mut self, name: String, site: impl Fn(Span) -> Option<Site>) {
        let kept = self.findings.kept.iter();
        let spans = kept.flat_map(|it| it.related.iter().map(|other| other.0).chain([it.span]));
        let sites = spans.filter_map(|span| Some((span, site(span)?))).collect();
        self.class = Some(Box::new(Class { name, sites }));
    }

    /// What the program is called, if a compiler made it and there are findings.
    pub fn class(&self) -> Option<&str> {
        Some(&self.class.as_ref()?.name)
    }

    fn site(&self, span: Span) -> Option<&Site> {
        self.class.as_ref()?.sites.get(&span)
    }

    /// The lines that stand for a finding's places, where nobody has seen the text.
    fn notes_in(&self, class: &str, file_name: &str, diagnostic: &Diagnostic) -> Vec<String> {
        let note = |before: &str, span: Span, after: &str| {
            let site = self.site(span);
            let method = site.map(|site| format!(".{}", site.method)).unwrap_or_default();
            let written = self.source()[span.range()].lines().next().unwrap_or_default();
            let code = site.and_then(|site| site.statement.as_deref()).unwrap_or(written);
            let place = format!("{before}in {class}{method}{after}");
            format!(
                "{}:\n    {}",
                printable(&place),
                printable(&shortened(code, LONGEST_QUOTED_LINE))
            )
        };
        let related = diagnostic.related.iter().filter(|other| self.site(other.0).is_some());
        let related = related.map(|other| note(&format!("{}, ", other.1), other.0, ""));
        [note("", diagnostic.span, &format!(" ({file_name})"))].into_iter().chain(related).collect()
    }

    /// The stable code of every kind of finding.
    pub fn all_codes() -> &'static [&'static str] {
        Code::NAMES
    }

    /// The code of each finding that is shown, in the order of the text.
    pub fn codes(&self) -> impl Iterator<Item = &'static str> + '_ {
        self.findings.kept.iter().map(|diagnostic| diagnostic.code.name())
    }

    /// The findings, in the order of the text. Past 100 of one code, the rest are only counted.
    pub fn findings(&self) -> impl Iterator<Item = Finding> + '_ {
        let files: Vec<_> = self.sources.files().map(|it| SimpleFile::new("", it.text)).collect();
        self.findings.kept.iter().map(move |diagnostic| Finding {
            method: self.site(diagnostic.span).map(|site| site.method.clone()),
            ..Finding::of(diagnostic, &self.sources, &files)
        })
    }

    /// The text that the findings point into, without what it includes. Empty if there are none.
    pub fn source(&self) -> &str {
        self.sources.file(0).text
    }

    /// How many errors there are.
    pub fn errors(&self) -> usize {
        self.findings.count(Severity::Error)
    }

    /// How many warnings there are.
    pub fn warnings(&self) -> usize {
        self.findings.count(Severity::Warning)
    }

    /// Whether the text was refused for its size or depth, rather than for a mistake.
    pub fn is_over_limit(&self) -> bool {
        self.findings.is_over_limit()
    }

    /// Drops the warnings with this code. Errors stay.
    pub fn allow(&mut self, code: &str) {
        let stays = |found: Code, severity| severity == Severity::Error || found.name() != code;
        self.findings.kept.retain(|diagnostic| stays(diagnostic.code, diagnostic.severity));
        self.findings.counts.retain(|count| stays(count.0, count.1));
    }

    /// Shows each finding with its line and a caret. `color` adds ANSI escape codes.
    pub fn render(&self, file_name: &str, color: bool) -> String {
        let (file_name, mut files) = (printable(file_name), SimpleFiles::new());
        for file in self.sources.files() {
            files.add(printable(&file.path(&file_name)).into_owned(), defuse(file.text));
        }
        let mut buffer = if color { Buffer::ansi() } else { Buffer::no_color() };
        for diagnostic in &self.findings.kept {
            let mut longest = 0;
            // Only the first line of a long statement is quoted.
            let mut label = |style, span: Span| {
                let file = self.sources.file_of(span);
                let range = file.range(span);
                let line = files.line_index(file.index, range.start);
                let line = line.and_then(|it| files.line_range(file.index, it)).unwrap_or_default();
                let text = file.text.get(line.clone()).unwrap_or_default().trim_end();
                longest = longest.max(line.len());
                let end = range.end.min(line.start + text.len()).max(range.start);
                Label::new(style, file.index, range.start..end)
            };
            let mut labels = vec![label(LabelStyle::Primary, diagnostic.span)];
            if let Some((span, message)) = diagnostic.related.as_deref() {
                labels.push(label(LabelStyle::Secondary, *span).with_message(printable(message)));
            }
            let shown = match diagnostic.severity {
                Severity::Error => codespan::Diagnostic::error(),
                Severity::Warning => codespan::Diagnostic::warning(),
            };
            let help = diagnostic.help.iter().map(|help| format!("help: {}", printable(help)));
            let mut notes = Vec::new();
            if let Some(class) = self.class() {
                (labels, longest) = (Vec::new(), 0);
                notes = self.notes_in(class, &file_name, diagnostic);
            }
            let shown = shown
                .with_code(diagnostic.code.name())
                .with_message(printable(&diagnostic.message))
                .with_labels(labels)
                .with_notes(notes.into_iter().chain(help).collect());
            let display_style = if longest > LONGEST_QUOTED_LINE {
                DisplayStyle::Medium
            } else {
                DisplayStyle::Rich
            };
            let config = Config { display_style, ..Config::default() };
            if term::emit_to_write_style(&mut buffer, &config, &files, &shown).is_err() {
                let line = format!("{file_name}: {}\n", printable(&diagnostic.message));
                let _ = std::io::Write::write_all(&mut buffer, line.as_bytes());
            }
        }
        let mut text = String::from_utf8_lossy(buffer.as_slice()).into_owned();
        let omitted = self.errors() + self.warnings() - self.findings.kept.len();
        if omitted > 0 {
            let _ = writeln!(
                text,
                "{file_name}: {omitted} more findings of the same kinds are not shown"
            );
        }
        text
    }

    /// One JSON object for each finding, as `docs/diagnostics.md` describes.
    pub fn to_json(&self, file_name: &str) -> Vec<String> {
        let place = |span: &Location, message: &str| {
            let file = span.file.as_ref().map(|included| beside(file_name, included));
            json!({
                "file": file.as_deref().unwrap_or(file_name),
                "message": message, "line": span.line, "column": span.column,
                "end_line": span.end_line, "end_column": span.end_column,
            })
        };
        let object = |finding: Finding| {
            let mut object = place(&finding.span, &finding.message);
            let related = finding.related.iter().map(|(span, message)| place(span, message));
            object["severity"] =
                if finding.severity == Severity::Error { "error" } else { "warning" }.into();
            object["code"] = finding.code.into();
            object["related"] = Value::Array(related.collect());
            if let Some(class) = self.class() {
                (object["class"], object["method"]) = (class.into(), finding.method.into());
            }
            object["help"] = finding.help.into();
            crate::base::printable::safe_json(&object.to_string())
        };
        self.findings().map(object).collect()
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.render("<text>", false).trim_end())
    }
}
