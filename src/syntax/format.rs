//! Lays text out anew: one statement a line, indented, with its comments and blank lines kept.

use super::ast::{Block, Marker, Statement, StatementKind};
use super::parse::parse;
use super::print::Printer;
use crate::base::diagnostic::{Findings, Span};

/// Fails with the syntax errors, if there are any.
pub fn format(source: &str) -> Result<String, Findings> {
    let mut findings = Findings::default();
    let tree = parse(source, true, &mut findings);
    if findings.has_errors() {
        return Err(findings);
    }
    // Judged by the gaps between statements, since a line end inside a string is part of its value.
    let starts = tree.statements.iter().map(|statement| statement.span.start as usize);
    let ends = tree.statements.iter().map(|statement| statement.span.end as usize);
    let mut gaps = [0].into_iter().chain(ends).zip(starts.chain([source.len()]));
    let is_crlf = gaps
        .find_map(|(from, to)| source[from..to].split_once('\n'))
        .is_some_and(|line| line.0.ends_with('\r'));
    let mut formatter = Formatter {
        source,
        printer: Printer::new(if is_crlf { "\r\n" } else { "\n" }),
        done: 0,
        after_block: false,
    };
    let mut comments = tree.comments.into_iter().peekable();
    for statement in &tree.statements {
        let depth = match statement.kind {
            StatementKind::Marker(Marker::End(Block::Code | Block::Macro)) => 2,
            StatementKind::Marker(Marker::End(_)) => 1,
            StatementKind::Flow(flow, _) if flow.closes() => {
                formatter.printer.depth_of(&statement.kind) + 1
            }
            _ => formatter.printer.depth_of(&statement.kind),
        };
        while let Some(comment) = comments.next_if(|comment| comment.start < statement.span.start) {
            formatter.comment(comment, depth);
        }
        let inner_comments =
            std::iter::from_fn(|| comments.next_if(|comment| comment.start < statement.span.end));
        formatter.statement(statement, inner_comments.count() > 0);
    }
    comments.for_each(|comment| formatter.comment(comment, 0));
    Ok(formatter.printer.finish())
}

struct Formatter<'a> {
    source: &'a str,
    printer: Printer,
    /// The offset up to which the source is printed.
    done: usize,
    after_block: bool,
}

impl Formatter<'_> {
    /// Moves past `span`, and returns how many line ends came before it.
    fn advance(&mut self, span: Span) -> usize {
        let gap = &self.source[self.done..span.start as usize];
        self.done = span.end as usize;
        gap.matches('\n').count().max(gap.matches('\r').count())
    }

    fn keep_blank_line(&mut self, line_ends: usize) {
        if std::mem::take(&mut self.after_block) || line_ends > 1 {
            self.printer.blank_line();
        }
    }

    fn comment(&mut self, span: Span, depth: usize) {
        let comment = self.source[span.range()].trim_end();
        let line_ends = self.advance(span);
        if line_ends == 0 && self.printer.size() > 0 {
            return self.printer.trailing_comment(comment);
        }
        self.keep_blank_line(line_ends);
        self.printer.comment_line(depth, comment);
    }

    fn statement(&mut self, statement: &Statement, holds_comments: bool) {
        let line_ends = self.advance(statement.span);
        self.keep_blank_line(line_ends);
        let text = &self.source[statement.span.range()];
        // A table that its author broke into lines stays as it is.
        let is_table = text.ends_with(['}', ')']) && text.contains('\n');
        if holds_comments || is_table {
            self.printer.verbatim(&statement.kind, text);
        } else {
            self.printer.statement(&statement.kind);
        }
        self.after_block = matches!(statement.kind, StatementKind::Marker(Marker::End(_)));
    }
}
