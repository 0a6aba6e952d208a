//! Writes statements.

use super::printer::Printer;
use super::template::{cs, list};
use super::text::string;
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::tree::{
    Arm, Expr, Form, Head, INT32, If, Label, Loop, Node, Section, Shape, Statement, Switch,
};

impl Printer<'_, '_> {
    pub fn block(&mut self, head: Tokens, body: &[Statement]) {
        self.open(head);
        self.statements(body);
        self.close();
    }

    fn statements(&mut self, body: &[Statement]) {
        for (index, statement) in body.iter().enumerate() {
            self.undeclared.clone_from(&statement.declares);
            self.statement(statement, index + 1 == body.len());
        }
    }

    /// Labels are numbered within their method, in the order in which they come up.
    fn label(&mut self, label: Label) -> Tokens {
        let count = self.labels.len();
        TokenKind::Function.of(format!("label{}", self.labels.entry(label).or_insert(count + 1)))
    }

    fn statement(&mut self, statement: &Statement, is_last: bool) {
        match &statement.shape {
            Shape::If(it) => self.branches(it),
            Shape::Switch(it) => self.switch(it),
            Shape::Loop(it) => self.repeat(it),
            Shape::Label(label) => {
                let text = cs!(if is_last { "{}: ;" } else { "{}:" }, self.label(*label));
                self.line(text);
            }
            _ => {
                let text = self.one_liner(statement);
                self.line(text);
            }
        }
    }

    fn repeat(&mut self, Loop { head, body, .. }: &Loop) {
        let head = match head {
            Head::Forever => cs!("while (true)"),
            Head::While(condition) => cs!("while ({})", self.condition(condition)),
            Head::DoWhile(condition) => {
                self.block(cs!("do"), body);
                let tail = cs!("while ({});", self.condition(condition));
                return self.line(tail);
            }
            Head::For { first, condition, steps } => {
                let first = first.as_ref().map(|it| self.simple(it)).unwrap_or_default();
                let condition = self.condition(condition);
                let steps: Vec<_> = steps.iter().map(|step| self.simple(step)).collect();
                cs!("for ({}; {}; {})", first, condition, list(&steps))
            }
            Head::Foreach { item, source, addresses } => {
                self.addresses.extend(addresses);
                cs!("foreach ({} in {})", self.declaration(*item), self.expression(source))
            }
        };
        self.block(head, body);
    }

    fn one_liner(&mut self, statement: &Statement) -> Tokens {
        match (&statement.shape, &statement.declares[..]) {
            (Shape::Goto(label), _) => cs!("goto {};", self.label(*label)),
            (Shape::Break, _) => cs!("break;"),
            (Shape::Continue, _) => cs!("continue;"),
            (Shape::Declaration, &[var]) if self.class[var].needs_default => {
                cs!("{} = {};", self.declaration(var), self.default(&self.class[var].ty))
            }
            (Shape::Declaration, &[var]) => cs!("{};", self.declaration(var)),
            _ => statement.as_simple().map(|it| cs!("{};", self.simple(it))).unwrap_or_default(),
        }
    }

    fn branches(&mut self, If { arms, otherwise, .. }: &If) {
        for (index, Arm { condition, body }) in arms.iter().enumerate() {
            let head =
                cs!(if index > 0 { "else if ({})" } else { "if ({})" }, self.condition(condition));
            let is_alone = arms.len() == 1 && otherwise.is_empty();
            match &body[..] {
                [only]
                    if is_alone
                        && only.bodies().next().is_none()
                        && only.declares.is_empty()
                        && only.is_jump() =>
                {
                    let text = cs!("{} {}", head, self.one_liner(only));
                    self.line(text);
                }
                _ => self.block(head, body),
            }
        }
        if !otherwise.is_empty() {
            self.block(cs!("else"), otherwise);
        }
    }

    fn switch(&mut self, Switch { subject, sections, .. }: &Switch) {
        let ty = self.class.type_of(subject);
        let (ty, subject) = if ty.is_object() {
            let number = self.class.types.get(INT32);
            (number.clone(), self.coerced(subject, &number))
        } else {
            (ty, self.expression(subject))
        };
        self.open(cs!("switch ({})", subject));
        for Section { values, body } in sections {
            for value in values {
                self.addresses.extend(value.at);
                let text = match self.class.integer(value) {
                    Some(number) => self.integer(number, &ty),
                    None => self.expression(value),
                };
                self.line(cs!("case {}:", text));
            }
            if values.is_empty() {
                self.line(cs!("default:"));
            }
            // Without braces, all sections would share one scope.
            let has_scope = body.iter().any(|it| !it.declares.is_empty() && !it.is_loop());
            if has_scope {
                self.line(cs!("{"));
            }
            self.depth += 1;
            self.statements(body);
            self.depth -= 1;
            if has_scope {
                self.line(cs!("}"));
            }
        }
        self.close();
    }

    /// The value of `return value`.
    pub fn returned(&mut self, statement: &Expr) -> Option<Tokens> {
        let ty = self.class[self.method?].result.as_ref()?;
        let value = statement.as_returned()?;
        self.addresses.extend(statement.at);
        Some(self.assigned(value, ty).text)
    }

    /// A statement that is one expression, without its semicolon.
    pub fn simple(&mut self, statement: &Expr) -> Tokens {
        self.addresses.extend(statement.at);
        let is_statement = match &statement.node {
            Node::Return(_) => {
                return self.returned(statement).map_or(cs!("return"), |it| cs!("return {}", it));
            }
            Node::OutOfRange => {
                return cs!("throw new {}()", self.qualified("System", "IndexOutOfRangeException"));
            }
            Node::Gap(reason) => {
                self.gap(statement.at, reason);
                let exception = self.qualified("System", "NotSupportedException");
                return cs!("throw new {}({})", exception, string(&format!("udonasm: {reason}")));
            }
            Node::Extern(callee, _) => {
                matches!(callee.form, Form::Set)
                    || callee.form == Form::Method && callee.result.is_none()
            }
            Node::Call(method, _) => {
                !self.members.accessors.contains_key(method) || self.class[*method].result.is_none()
            }
            other => {
                matches!(
                    other,
                    Node::Assign(..) | Node::Remote(..) | Node::Update(..) | Node::Step(..)
                )
            }
        };
        let text = self.expression(statement);
        // Some methods are written as casts or operators, which can't stand alone.
        let is_call = || {
            statement.as_extern().is_some_and(|(it, _)| it.form == Form::Method)
                && text.text.ends_with(')')
                && !text.text.starts_with(['(', '$'])
                && !text.text.starts_with("unchecked(")
        };
        if is_statement || is_call() { text.text } else { cs!("_ = {}", text) }
    }
}
