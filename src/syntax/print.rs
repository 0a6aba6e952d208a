//! The one printer, behind both `disasm` and `fmt`. It takes one statement at a time.

use super::ast::{
    Directive, Expression, Item, Literal, LiteralKind, MacroCall, Marker, StatementKind,
};
use super::number::{Position, spell_scalar};
use crate::base::diagnostic::Span;
use crate::base::scalar::{Scalar, ScalarKind};

const INDENT: &str = "    ";
const COMMENT_COLUMN: usize = 48;

/// Branches and loops within more than this many others aren't indented further.
const DEEPEST_BODY: usize = 32;

/// A run of equal elements is written as `value; count` from this length on.
const SHORTEST_RUN: usize = 4;

pub struct Printer {
    text: String,
    line_start: usize,
    is_crlf: bool,
    in_block: bool,
    /// How many branches and loops are open.
    bodies: usize,
    blank_line_due: bool,
}

impl Printer {
    pub fn new(newline: &'static str) -> Self {
        Self {
            text: String::new(),
            line_start: 0,
            is_crlf: newline == "\r\n",
            in_block: false,
            bodies: 0,
            blank_line_due: false,
        }
    }

    /// Makes room for text to come, which saves moving what is there as it grows.
    pub fn reserve(&mut self, bytes: usize) {
        self.text.reserve(bytes);
    }

    pub fn size(&self) -> usize {
        self.text.len()
    }

    pub fn finish(mut self) -> String {
        if !self.text.is_empty() {
            self.end_line();
        }
        self.text
    }

    /// Leaves one blank line before whatever comes next, however often it is called.
    pub fn blank_line(&mut self) {
        self.blank_line_due = true;
    }

    /// How deep a statement is indented where the printer stands.
    pub fn depth_of(&self, statement: &StatementKind) -> usize {
        match statement {
            StatementKind::Marker(_) | StatementKind::MacroStart(_) => 0,
            _ if !self.in_block => 0,
            StatementKind::Flow(flow, _) if flow.closes() => {
                2 + self.bodies.saturating_sub(1).min(DEEPEST_BODY)
            }
            StatementKind::Instruction(..)
            | StatementKind::MacroCall(_)
            | StatementKind::Short(_)
            | StatementKind::Flow(..)
            | StatementKind::Directive(Directive::RawWord | Directive::RawByte, _) => {
                2 + self.bodies.min(DEEPEST_BODY)
            }
            _ => 1 + self.bodies.min(DEEPEST_BODY),
        }
    }

    /// Prints a statement on a line of its own, and returns where it stands.
    #[inline]
    pub fn statement(&mut self, statement: &StatementKind) -> Span {
        self.begin_statement(statement);
        let start = self.text.len();
        write_statement(&mut self.text, statement);
        Span::new(start, self.text.len())
    }

    /// Prints `text` in the place of `statement`.
    pub fn verbatim(&mut self, statement: &StatementKind, text: &str) {
        self.begin_statement(statement);
        self.text.push_str(text);
    }

    pub fn directive<'a>(
        &mut self,
        directive: Directive,
        arguments: impl Into<Vec<Literal<'a>>>,
    ) -> Span {
        self.statement(&StatementKind::Directive(directive, arguments.into()))
    }

    pub fn marker(&mut self, marker: Marker) {
        self.statement(&StatementKind::Marker(marker));
    }

    /// `comment` includes its `#`.
    pub fn comment_line(&mut self, depth: usize, comment: &str) {
        self.begin_line(depth);
        self.text.push_str(comment);
    }

    /// Adds a comment, which includes its `#`, to the last line.
    pub fn trailing_comment(&mut self, comment: &str) {
        const SPACES: &str = "                                                ";
        let line = &self.text[self.line_start..];
        let width = if line.is_ascii() { line.len() } else { line.chars().count() };
        self.text.push_str(&SPACES[..COMMENT_COLUMN.saturating_sub(width).max(2)]);
        self.text.push_str(comment);
    }

    fn begin_statement(&mut self, statement: &StatementKind) {
        self.begin_line(self.depth_of(statement));
        match statement {
            StatementKind::Marker(Marker::Start(_)) | StatementKind::MacroStart(_) => {
                self.in_block = true
            }
            StatementKind::Marker(Marker::End(_)) => (self.in_block, self.bodies) = (false, 0),
            StatementKind::Flow(flow, _) => {
                self.bodies =
                    self.bodies.saturating_sub(flow.closes().into()) + usize::from(flow.opens());
            }
            _ => {}
        }
    }

    fn end_line(&mut self) {
        if self.is_crlf {
            self.text.push('\r');
        }
        self.text.push('\n');
    }

    fn begin_line(&mut self, depth: usize) {
        if !self.text.is_empty() {
            self.end_line();
            if self.blank_line_due {
                self.end_line();
            }
        }
        self.blank_line_due = false;
        self.line_start = self.text.len();
        for _ in 0..depth {
            self.text.push_str(INDENT);
        }
    }
}

pub fn statement_text(statement: &StatementKind) -> String {
    let mut text = String::new();
    write_statement(&mut text, statement);
    text
}

pub fn literal_text(literal: &Literal) -> String {
    let mut text = String::new();
    write_literal(&mut text, literal);
    text
}

fn write_statement(text: &mut String, statement: &StatementKind) {
    match statement {
        StatementKind::Marker(Marker::Start(block)) => text.extend([".", block.word(), "_start"]),
        StatementKind::Marker(Marker::End(block)) => text.extend([".", block.word(), "_end"]),
        StatementKind::Directive(directive, arguments) => {
            text.extend([directive.spelling(), " "]);
            write_separated(text, arguments, write_literal);
        }
        StatementKind::Variable(variable) => {
            text.extend([&variable.name.spelling, ": %", &variable.ty.spelling, ", "]);
            write_literal(text, &variable.value);
        }
        StatementKind::Label(name) | StatementKind::BrokenVariable(name) => {
            text.extend([&name.spelling, ":"])
        }
        StatementKind::Instruction(opcode, operand) => {
            text.push_str(opcode.mnemonic());
            if let Some(operand) = operand {
                text.push_str(", ");
                write_literal(text, operand);
            }
        }
        StatementKind::MacroStart(header) => {
            text.push_str(".macro_start ");
            write_macro_call(text, header);
        }
        StatementKind::MacroCall(call) => write_macro_call(text, call),
        StatementKind::Short(short) => {
            if let Some(target) = &short.target {
                write_literal(text, target);
                text.push_str(" = ");
            }
            write_expression(text, &short.value);
        }
        StatementKind::Flow(flow, test) => {
            text.push_str(flow.spelling());
            if let Some(test) = test {
                text.push(' ');
                write_expression(text, test);
            }
        }
        StatementKind::UnknownInstruction(name) => text.push_str(&name.spelling),
    }
}

fn write_expression(text: &mut String, expression: &Expression) {
    match expression {
        Expression::Term(term) => write_literal(text, term),
        Expression::Operation(operator, operands) => {
            let Some((last, first)) = operands.split_last() else { return };
            match first {
                [left] => {
                    write_literal(text, left);
                    text.extend([" ", &operator.spelling, " "]);
                }
                // Together, these would be `!=`.
                _ if matches!(last.kind, LiteralKind::Constant(_)) => text.push_str("! "),
                _ => text.push_str(&operator.spelling),
            }
            write_literal(text, last);
        }
        Expression::Call(callee, arguments) => {
            write_literal(text, callee);
            write_arguments(text, arguments);
        }
        Expression::New(call) => {
            text.push_str("new ");
            write_macro_call(text, call);
        }
    }
}

fn write_macro_call(text: &mut String, call: &MacroCall) {
    text.push_str(&call.name.spelling);
    write_arguments(text, &call.arguments);
}

fn write_arguments(text: &mut String, arguments: &[Literal]) {
    text.push('(');
    write_separated(text, arguments, write_literal);
    text.push(')');
}

fn write_separated<T>(
    text: &mut String,
    items: impl IntoIterator<Item = T>,
    write: impl Fn(&mut String, T),
) {
    for (index, item) in items.into_iter().enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        write(text, item);
    }
}

fn write_literal(text: &mut String, literal: &Literal) {
    match &literal.kind {
        LiteralKind::Null => text.push_str("null"),
        LiteralKind::This => text.push_str("this"),
        LiteralKind::Bool(value) => text.push_str(if *value { "true" } else { "false" }),
        LiteralKind::Number(spelling)
        | LiteralKind::String(spelling)
        | LiteralKind::Char(spelling)
        | LiteralKind::Name(spelling) => text.push_str(spelling),
        LiteralKind::Parameter(name) => text.extend(["$", name]),
        LiteralKind::Constant(value) => {
            text.push('=');
            write_literal(text, value);
        }
        LiteralKind::Type(name) => text.extend(["%", name]),
        LiteralKind::Alias(name) => text.extend(["*", name]),
        LiteralKind::Anchored(anchored) => {
            text.extend(["&", &anchored.0.spelling, " "]);
            write_literal(text, &anchored.1);
        }
        LiteralKind::Typed(typed) => {
            text.extend(["%", &typed.0.spelling, " "]);
            write_literal(text, &typed.1);
        }
        LiteralKind::Property(names) => text.extend([&names.0.spelling, "->", &names.1.spelling]),
        LiteralKind::Member(member) => {
            write_literal(text, &member.owner);
            text.extend([".", &member.name.spelling]);
        }
        LiteralKind::Repeat(repeat) => {
            write_literal(text, &repeat.0);
            text.push_str("; ");
            write_literal(text, &repeat.1);
        }
        LiteralKind::Tuple(items) => write_parenthesised(text, items),
        LiteralKind::List(items) => write_braced(text, items.iter(), write_item),
        LiteralKind::Call(call) => {
            text.push_str(&call.function.spelling);
            call.arguments.iter().for_each(|arguments| write_parenthesised(text, arguments));
            if let Some(body) = &call.body {
                text.push(' ');
                match &**body {
                    [
                        Item {
                            value: packed @ Literal { kind: LiteralKind::Packed(..), .. }, ..
                        },
                    ] => write_literal(text, packed),
                    items => write_braced(text, items.iter(), write_item),
                }
            }
        }
        LiteralKind::Packed(kind, bytes) => write_packed(text, *kind, bytes),
    }
}

fn write_item(text: &mut String, item: &Item) {
    if let Some(name) = &item.name {
        text.extend([&name.spelling, ": "]);
    }
    write_literal(text, &item.value);
}

fn write_parenthesised(text: &mut String, items: &[Item]) {
    text.push('(');
    write_separated(text, items, write_item);
    text.push(')');
}

fn write_braced<T>(
    text: &mut String,
    items: impl Iterator<Item = T>,
    write: impl Fn(&mut String, T),
) {
    let mut items = items.peekable();
    if items.peek().is_none() {
        return text.push_str("{}");
    }
    text.push_str("{ ");
    write_separated(text, items, write);
    text.push_str(" }");
}

fn write_packed(text: &mut String, kind: ScalarKind, bytes: &[u8]) {
    // Stops early past the limit, which the caller then reports.
    let limit = crate::base::limits::Limit::LISTING_SIZE.maximum();
    let too_long = std::cell::Cell::new(false);
    let elements = runs(bytes.chunks_exact(kind.size())).take_while(|_| !too_long.get());
    write_braced(text, elements, |text, (element, count)| {
        write_literal(
            text,
            &repeated(spell_scalar(Scalar::from_bytes(kind, element), Position::Nested), count),
        );
        too_long.set(text.len() > limit);
    });
}

/// Each element with how often to repeat it: 1, unless it starts a run that is worth a count.
pub fn runs<T: PartialEq>(
    mut rest: impl Iterator<Item = T> + Clone,
) -> impl Iterator<Item = (T, usize)> {
    std::iter::from_fn(move || {
        let element = rest.next()?;
        let count = 1 + rest.clone().take_while(|next| *next == element).count();
        if count < SHORTEST_RUN {
            return Some((element, 1));
        }
        rest.nth(count - 2);
        Some((element, count))
    })
}

pub fn repeated(value: Literal, count: usize) -> Literal {
    if count == 1 {
        value
    } else {
        LiteralKind::Repeat(Box::new((value, Literal::number(count)))).into()
    }
}
