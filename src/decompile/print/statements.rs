//! Writes statements.

use super::printer::Printer;
use super::template::{cs, list};
use super::text::{Text, string};
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::tree::{
    Arm, COMPONENTS, Expr, Form, Head, INT32, If, Label, Loop, Node, Section, Shape, Statement,
    Switch, Ty, is_enum,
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
                let (ty, own) = (self.class.type_of(source), &self.class[*item].ty);
                let components = self.class.types.get(COMPONENTS);
                let is_unrelated = |it: &Ty| !self.class.fits(it, own) && !self.class.fits(own, it);
                let source = match ty.element().is_some_and(is_unrelated)
                    && self.class.is_stored_as(&ty, &components)
                {
                    true => self.exactly(source, &components),
                    false => self.expression(source),
                };
                cs!("foreach ({} in {})", self.declaration(*item), source)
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
        // To UdonSharp, the cast of a number to an enum is no constant.
        let mut labels =
            sections.iter().flat_map(|it| &it.values).filter_map(|it| self.class.integer(it));
        let has_cast = is_enum(&ty) && labels.any(|it| self.member_name(it as i64, &ty).is_none());
        let (ty, subject) = if ty.is_object() || has_cast {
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

    /// Whether C# surely takes an expression for a statement.
    pub fn stands_alone(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Extern(callee, _) => {
                callee.form == Form::Set || callee.form == Form::Method && callee.result.is_none()
            }
            Node::Call(method, _) => {
                !self.members.accessors.contains_key(method) || self.class[*method].result.is_none()
            }
            other => matches!(
                other,
                Node::Assign(..) | Node::Remote(..) | Node::Update(..) | Node::Step(..)
            ),
        }
    }

    /// A statement that is one expression, without its semicolon.
    pub fn simple(&mut self, statement: &Expr) -> Tokens {
        self.addresses.extend(statement.at);
        match &statement.node {
            Node::Return(_) => {
                return self.returned(statement).map_or(cs!("return"), |it| cs!("return {}", it));
            }
            Node::OutOfRange => {
                // UdonSharp has no `throw`. The loop tells C# that nothing follows.
                let remark = TokenKind::Comment.of("/* halts: no case has this value */");
                let zero = Text::number(0);
                return cs!("while (true) {} (new int[{}])[{}]++", remark, zero, zero);
            }
            Node::Gap(reason) => {
                self.gap(statement.at, reason);
                let exception = self.qualified("System", "NotSupportedException");
                return cs!("throw new {}({})", exception, string(&format!("udonasm: {reason}")));
            }
            _ => {}
        }
        let text = self.expression(statement);
        // Some methods are written as casts or operators, which can't stand alone.
        let is_call = || {
            statement.as_extern().is_some_and(|(it, _)| it.form == Form::Method)
                && text.text.ends_with(')')
                && !text.text.starts_with(['(', '$'])
        };
        if self.stands_alone(statement) || is_call() {
            return text.text;
        }
        // UdonSharp has no discard.
        let names = (self.unused.len() + 1..)
            .map(|it| format!("unused{}", if it > 1 { it.to_string() } else { String::new() }));
        let is_free = |it: &String| {
            !self.locals.contains(&**it) && !self.members.names.has(it) && !self.unused.contains(it)
        };
        let name = names.into_iter().find(is_free).unwrap_or_default();
        let text = cs!(
            "{} {} = {}",
            self.type_name(&self.class.type_of(statement)),
            TokenKind::Local.of(&name),
            text
        );
        self.unused.insert(name);
        text
    }
}
