//! Writes statements.

use super::printer::Printer;
use super::text::string;
use crate::decompile::tree::{
    Arm, Expr, Form, Head, INT32, If, Label, Loop, Node, Section, Shape, Statement, Switch,
};

impl Printer<'_, '_> {
    pub fn block(&mut self, head: String, body: &[Statement]) {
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
    fn label(&mut self, label: Label) -> String {
        let count = self.labels.len();
        format!("label{}", self.labels.entry(label).or_insert(count + 1))
    }

    fn statement(&mut self, statement: &Statement, is_last: bool) {
        match &statement.shape {
            Shape::If(it) => self.branches(it),
            Shape::Switch(it) => self.switch(it),
            Shape::Loop(it) => self.repeat(it),
            Shape::Label(label) => {
                let text = format!("{}:{}", self.label(*label), if is_last { " ;" } else { "" });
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
            Head::Forever => "while (true)".to_owned(),
            Head::While(condition) => format!("while ({})", self.condition(condition)),
            Head::DoWhile(condition) => {
                self.block("do".to_owned(), body);
                let tail = format!("while ({});", self.condition(condition));
                return self.line(tail);
            }
            Head::For { first, condition, steps } => {
                let first: String = first.iter().map(|it| self.simple(it)).collect();
                let condition = self.condition(condition);
                let steps: Vec<_> = steps.iter().map(|step| self.simple(step)).collect();
                format!("for ({first}; {condition}; {})", steps.join(", "))
            }
            Head::Foreach { item, source, addresses } => {
                self.addresses.extend(addresses);
                format!("foreach ({} in {})", self.declaration(*item), self.expression(source))
            }
        };
        self.block(head, body);
    }

    fn one_liner(&mut self, statement: &Statement) -> String {
        match (&statement.shape, &statement.declares[..]) {
            (Shape::Goto(label), _) => format!("goto {};", self.label(*label)),
            (Shape::Break, _) => "break;".to_owned(),
            (Shape::Continue, _) => "continue;".to_owned(),
            (Shape::Declaration, &[var]) if self.class[var].needs_default => {
                format!("{} = {};", self.declaration(var), self.default(&self.class[var].ty))
            }
            (Shape::Declaration, &[var]) => self.declaration(var) + ";",
            _ => statement.as_simple().map(|it| self.simple(it) + ";").unwrap_or_default(),
        }
    }

    fn branches(&mut self, If { arms, otherwise, .. }: &If) {
        for (index, Arm { condition, body }) in arms.iter().enumerate() {
            let head = format!(
                "{}if ({})",
                if index > 0 { "else " } else { "" },
                self.condition(condition)
            );
            let is_alone = arms.len() == 1 && otherwise.is_empty();
            match &body[..] {
                [only]
                    if is_alone
                        && only.bodies().next().is_none()
                        && only.declares.is_empty()
                        && only.is_jump() =>
                {
                    let text = format!("{head} {}", self.one_liner(only));
                    self.line(text);
                }
                _ => self.block(head, body),
            }
        }
        if !otherwise.is_empty() {
            self.block("else".to_owned(), otherwise);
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
        self.open(format!("switch ({subject})"));
        for Section { values, body } in sections {
            for value in values {
                self.addresses.extend(value.at);
                let text = match self.class.integer(value) {
                    Some(number) => self.integer(number, &ty),
                    None => self.expression(value),
                };
                self.line(format!("case {text}:"));
            }
            if values.is_empty() {
                self.line("default:");
            }
            // Without braces, all sections would share one scope.
            let has_scope = body.iter().any(|it| !it.declares.is_empty() && !it.is_loop());
            if has_scope {
                self.line("{");
            }
            self.depth += 1;
            self.statements(body);
            self.depth -= 1;
            if has_scope {
                self.line("}");
            }
        }
        self.close();
    }

    /// A statement that is one expression, without its semicolon.
    pub fn simple(&mut self, statement: &Expr) -> String {
        self.addresses.extend(statement.at);
        let is_statement = match &statement.node {
            Node::Return(value) => {
                let result = self.method.and_then(|method| self.class[method].result.as_ref());
                let value = value.as_ref().zip(result);
                return value.map_or_else(
                    || "return".to_owned(),
                    |(value, ty)| format!("return {}", self.assigned(value, ty)),
                );
            }
            Node::OutOfRange => {
                return format!(
                    "throw new {}()",
                    self.qualified("System", "IndexOutOfRangeException")
                );
            }
            Node::Gap(reason) => {
                self.gap(statement.at, reason);
                let exception = self.qualified("System", "NotSupportedException");
                return format!("throw new {exception}({})", string(&format!("udonasm: {reason}")));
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
        if is_statement || is_call() { text.text } else { format!("_ = {text}") }
    }
}
