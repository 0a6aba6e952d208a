//! `.include`: gathers the files that a text names, and puts their statements in its place.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::assembly::Resolved;
use crate::base::diagnostic::{Code, Diagnostic, Findings, Sources, Span, beside};
use crate::base::limits::Limit;
use crate::container::{BYTE_ORDER_MARK, Encoding};
use crate::syntax::ast::{Directive, LiteralKind, Marker, Statement, StatementKind};
use crate::syntax::spelling::read_string;
use crate::syntax::{self, Tree};

/// What `.include` calls the built-in macros.
pub const LIBRARY: &str = "std";

/// Gives the content of a file, by its path from the folder of the first, or says why it can't.
pub type Reader<'r> = &'r dyn Fn(&str) -> Result<Vec<u8>, String>;

/// A text with all that it includes.
#[derive(Clone, Debug, Default)]
pub struct Text<'a> {
    pub sources: Sources<'a>,
    /// The file that each `.include` leads to.
    links: HashMap<Span, Resolved<usize>>,
}

impl<'a> Text<'a> {
    /// A text that is in no folder, and so can include nothing but the built-in macros.
    pub fn alone(text: impl Into<Cow<'a, str>>) -> Self {
        Self { sources: Sources::new(text), links: HashMap::default() }
    }

    pub fn first(&self) -> &str {
        self.sources.file(0).text
    }

    pub fn gather(&mut self, read: Reader) {
        Gatherer { text: self, read, files: HashMap::default(), open: Vec::new() }.visit(0);
    }

    /// The file that the `.include` statement at `span` leads to.
    pub fn link(&self, span: Span) -> Option<usize> {
        self.links.get(&span)?.as_ref().ok().copied()
    }

    fn parse_file(&self, index: usize, findings: &mut Findings) -> Tree<'_> {
        let file = self.sources.file(index);
        syntax::parse_from(
            &self.sources.all()[..file.start + file.text.len()],
            file.start,
            findings,
        )
    }

    /// The statements of all the files, in place. It isn't whole if a file is missing.
    pub fn parse(&self, findings: &mut Findings) -> Tree<'_> {
        let mut tree = self.parse_file(0, findings);
        if tree.statements.iter().any(|statement| path_in(statement).is_some()) {
            let own = std::mem::take(&mut tree.statements);
            let included = self.sources.files().skip(1);
            let trees: Vec<_> = included.map(|it| self.parse_file(it.index, findings)).collect();
            tree.is_whole &= trees.iter().all(|tree| tree.is_whole);
            let mut splicer = Splicer {
                text: self,
                trees: &trees,
                tree: &mut tree,
                findings,
                seen: HashSet::default(),
                is_in_block: false,
                size: 0,
            };
            splicer.add(&own, 0);
        }
        tree
    }
}

pub fn includes_library(statement: &Statement) -> bool {
    matches!(&statement.kind, StatementKind::Directive(Directive::Include, arguments)
        if matches!(&arguments[..], [only] if matches!(&only.kind, LiteralKind::Name(name) if name == LIBRARY)))
}

/// The path that a statement includes, if it is an `.include` of anything but the built-in macros.
fn path_in(statement: &Statement) -> Option<Resolved<String>> {
    let StatementKind::Directive(Directive::Include, arguments) = &statement.kind else {
        return None;
    };
    let path = match arguments.as_slice() {
        _ if includes_library(statement) => return None,
        // The `\n` of `"lib\new.uasm"` is no line end.
        [only] => match &only.kind {
            LiteralKind::String(it) if it.starts_with('"') => Some(it.trim_matches('"').to_owned()),
            LiteralKind::String(it) => Some(String::from_utf16_lossy(&read_string(it))),
            _ => None,
        },
        _ => None,
    };
    let is_absolute = |path: &str| path.starts_with(['/', '\\']) || path.contains(':');
    Some(match path {
        Some(path) if is_absolute(&path) => Err(refusal(statement.span, "this path is absolute")
            .help("give the path from the folder of this file, so that it holds in every copy")),
        Some(path) if !path.is_empty() => Ok(path),
        _ => Err(Diagnostic::error(
            Code::InvalidDirective,
            statement.span,
            "wrong arguments for `.include`",
        )
        .help("it is written like `.include \"lib/doors.uasm\"`, or `.include std`")),
    })
}

fn refusal(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Include, span, message)
}

struct Gatherer<'t, 'a> {
    text: &'t mut Text<'a>,
    read: Reader<'t>,
    files: HashMap<String, usize>,
    /// The files whose includes are being followed.
    open: Vec<usize>,
}

impl Gatherer<'_, '_> {
    fn visit(&mut self, index: usize) {
        let file = self.text.sources.file(index);
        if memmem::find(file.text.as_bytes(), Directive::Include.spelling().as_bytes()).is_none() {
            return;
        }
        let statements = self.text.parse_file(index, &mut Findings::default()).statements;
        let paths = statements.iter().filter_map(|statement| {
            let path = path_in(statement)?.ok()?;
            Some((statement.span, beside(file.name.unwrap_or_default(), &path)))
        });
        let paths: Vec<_> = paths.collect();
        self.open.push(index);
        for (span, path) in paths {
            let link = self.follow(span, path);
            let is_over_limit = link.as_ref().is_err_and(|error| error.code == Code::OverLimit);
            self.text.links.insert(span, link);
            if is_over_limit {
                break;
            }
        }
        self.open.pop();
    }

    fn follow(&mut self, span: Span, path: String) -> Resolved<usize> {
        let over_limit = |limit| Diagnostic::over_limit(limit, span);
        let cycle = |path: &str| {
            refusal(span, format!("`{path}` is included within itself"))
                .help("move what both files need into a third")
        };
        if let Some(known) = self.files.get(&path) {
            return if self.open.contains(known) { Err(cycle(&path)) } else { Ok(*known) };
        }
        Limit::INCLUDE_NESTING.check(self.open.len()).map_err(over_limit)?;
        Limit::INCLUDED_FILES.check(self.text.links.len() + 1).map_err(over_limit)?;
        let unreadable = |cause: String| {
            let help = (path == LIBRARY).then(|| {
                "the built-in macros are included without quotes: `.include std`".to_owned()
            });
            refusal(span, format!("`{path}` can't be included: {cause}")).maybe_help(help)
        };
        let bytes = (self.read)(&path).map_err(unreadable)?;
        let text = Encoding::of(&bytes).decode(&bytes).map_err(|it| unreadable(it.to_string()))?;
        let text = text.trim_start_matches(BYTE_ORDER_MARK);
        // The first file's own name isn't known, but its content is.
        if text == self.text.first() {
            return Err(cycle(&path));
        }
        let included = self.text.sources.all().len() - self.text.first().len();
        Limit::INCLUDED_TEXT.check(included + text.len()).map_err(over_limit)?;
        let index = self.text.sources.add(path.clone(), text, span);
        self.files.insert(path, index);
        self.visit(index);
        Ok(index)
    }
}

struct Splicer<'s, 'a> {
    text: &'a Text<'a>,
    /// Of each file but the first.
    trees: &'s [Tree<'a>],
    tree: &'s mut Tree<'a>,
    findings: &'s mut Findings,
    seen: HashSet<usize>,
    is_in_block: bool,
    size: usize,
}

impl<'a> Splicer<'_, 'a> {
    fn add(&mut self, statements: &[Statement<'a>], depth: usize) {
        for statement in statements {
            match statement.kind {
                _ if self.findings.is_over_limit() => return,
                StatementKind::Marker(Marker::End(_)) => self.is_in_block = false,
                StatementKind::Marker(_) | StatementKind::MacroStart(_) => self.is_in_block = true,
                _ => {}
            }
            self.tree.statements.push(statement.clone());
            let Some(path) = path_in(statement) else { continue };
            if let Err(error) = path.and_then(|path| self.include(statement.span, &path, depth + 1))
            {
                self.tree.is_whole = false;
                self.findings.add(error);
            }
        }
    }

    fn include(&mut self, span: Span, path: &str, depth: usize) -> Resolved<()> {
        let alone = || {
            let message =
                format!("`{path}` can't be included: this text is read without its folder");
            Err(refusal(span, message))
        };
        let index = self.text.links.get(&span).cloned().unwrap_or_else(alone)?;
        // Whole blocks can only be declared once, but lines within a block may well be repeated.
        if !self.is_in_block && !self.seen.insert(index) {
            return Ok(());
        }
        self.size += self.text.sources.file(index).text.len();
        let within = Limit::INCLUDE_NESTING.check(depth).and(Limit::INCLUDED_TEXT.check(self.size));
        within.map_err(|limit| Diagnostic::over_limit(limit, span))?;
        self.add(&self.trees[index - 1].statements, depth);
        Ok(())
    }
}
