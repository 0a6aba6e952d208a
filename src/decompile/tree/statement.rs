//! The statements that a method's blocks become.

use super::blocks::Label;
use super::expr::{Expr, Var};
use crate::program::Address;

#[derive(Debug)]
pub struct Statement {
    pub shape: Shape,
    /// The variables that its head declares.
    pub declares: Vec<Var>,
}

#[derive(Debug)]
pub enum Shape {
    Simple(Expr),
    /// Only declares.
    Declaration,
    If(If),
    Switch(Box<Switch>),
    Loop(Box<Loop>),
    Label(Label),
    Goto(Label),
    Break,
    Continue,
}

#[derive(Debug, Default)]
pub struct If {
    /// The `if`, and each `else if`.
    pub arms: Vec<Arm>,
    /// Empty if there is no `else`.
    pub otherwise: Vec<Statement>,
    /// Where control goes after it.
    pub follow: Option<Label>,
}

#[derive(Debug)]
pub struct Arm {
    pub condition: Expr,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Switch {
    pub subject: Expr,
    pub sections: Vec<Section>,
    /// Where `break` goes.
    pub follow: Option<Label>,
}

#[derive(Debug, Default)]
pub struct Section {
    /// The default has none.
    pub values: Vec<Expr>,
    pub body: Vec<Statement>,
}

#[derive(Debug)]
pub struct Loop {
    pub head: Head,
    pub body: Vec<Statement>,
    /// Where `break` goes.
    pub follow: Option<Label>,
    /// Where `continue` goes.
    pub again: Option<Label>,
}

#[derive(Debug)]
pub enum Head {
    Forever,
    While(Expr),
    DoWhile(Expr),
    For {
        first: Option<Expr>,
        condition: Expr,
        steps: Vec<Expr>,
    },
    /// With the instructions that count and fetch, which no expression stands for.
    Foreach {
        item: Var,
        source: Expr,
        addresses: Vec<Address>,
    },
}

impl From<Shape> for Statement {
    fn from(shape: Shape) -> Self {
        Self { shape, declares: Vec::new() }
    }
}

impl From<Expr> for Statement {
    fn from(expr: Expr) -> Self {
        Shape::Simple(expr).into()
    }
}

impl Statement {
    /// `if (condition) then;`
    pub fn when(condition: Expr, then: impl Into<Self>) -> Self {
        let arms = vec![Arm { condition, body: vec![then.into()] }];
        Shape::If(If { arms, ..If::default() }).into()
    }

    pub fn as_simple(&self) -> Option<&Expr> {
        match &self.shape {
            Shape::Simple(expr) => Some(expr),
            _ => None,
        }
    }

    pub fn into_simple(self) -> Option<Expr> {
        match self.shape {
            Shape::Simple(expr) => Some(expr),
            _ => None,
        }
    }

    pub fn as_assignment(&self) -> Option<(Var, &Expr)> {
        self.as_simple()?.as_assignment()
    }

    pub fn as_label(&self) -> Option<Label> {
        match self.shape {
            Shape::Label(label) => Some(label),
            _ => None,
        }
    }

    pub fn as_goto(&self) -> Option<Label> {
        match self.shape {
            Shape::Goto(label) => Some(label),
            _ => None,
        }
    }

    pub fn as_head(&self) -> Option<&Head> {
        match &self.shape {
            Shape::Loop(it) => Some(&it.head),
            _ => None,
        }
    }

    pub fn is_loop(&self) -> bool {
        self.as_head().is_some()
    }

    /// Whether control never goes on to the statement after this one.
    pub fn is_jump(&self) -> bool {
        match &self.shape {
            Shape::Goto(_) | Shape::Break | Shape::Continue => true,
            Shape::Simple(expr) => expr.is_end(),
            Shape::If(it) => {
                ends_in_jump(&it.otherwise) && it.arms.iter().all(|arm| ends_in_jump(&arm.body))
            }
            _ => false,
        }
    }

    /// Visits the expressions that stand outside its braces, as they are written.
    pub fn visit_heads<'a>(&'a self, visit: &mut impl FnMut(&'a Expr)) {
        match &self.shape {
            Shape::Simple(expr) => visit(expr),
            Shape::If(it) => it.arms.iter().for_each(|arm| visit(&arm.condition)),
            Shape::Switch(it) => {
                visit(&it.subject);
                it.sections.iter().flat_map(|section| &section.values).for_each(visit);
            }
            Shape::Loop(it) => match &it.head {
                Head::Forever => {}
                Head::While(it) | Head::DoWhile(it) | Head::Foreach { source: it, .. } => visit(it),
                Head::For { first, condition, steps } => {
                    first.iter().chain([condition]).chain(steps).for_each(visit);
                }
            },
            _ => {}
        }
    }

    /// The lists of statements in its braces.
    pub fn bodies(&self) -> impl Iterator<Item = &Vec<Self>> {
        let (arms, sections, last): (&[Arm], &[Section], _) = match &self.shape {
            Shape::If(it) => (&it.arms, &[], Some(&it.otherwise)),
            Shape::Switch(it) => (&[], &it.sections, None),
            Shape::Loop(it) => (&[], &[], Some(&it.body)),
            _ => (&[], &[], None),
        };
        arms.iter().map(|it| &it.body).chain(sections.iter().map(|it| &it.body)).chain(last)
    }

    pub fn bodies_mut(&mut self) -> impl Iterator<Item = &mut Vec<Self>> {
        let (arms, sections, last): (&mut [Arm], &mut [Section], _) = match &mut self.shape {
            Shape::If(it) => (&mut it.arms, &mut [], Some(&mut it.otherwise)),
            Shape::Switch(it) => (&mut [], &mut it.sections, None),
            Shape::Loop(it) => (&mut [], &mut [], Some(&mut it.body)),
            _ => (&mut [], &mut [], None),
        };
        let sections = sections.iter_mut().map(|it| &mut it.body);
        arms.iter_mut().map(|it| &mut it.body).chain(sections).chain(last)
    }
}

pub fn ends_in_jump(body: &[Statement]) -> bool {
    body.last().is_some_and(Statement::is_jump)
}

pub fn has_goto(body: &[Statement], label: Label) -> bool {
    body.iter().any(|it| it.as_goto() == Some(label) || it.bodies().any(|it| has_goto(it, label)))
}

/// Visits each statement before those inside it.
pub fn visit_statements<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Statement)) {
    for statement in body {
        visit(statement);
        for inner in statement.bodies() {
            visit_statements(inner, visit);
        }
    }
}

/// Visits every expression that stands by itself.
pub fn visit_heads<'a>(body: &'a [Statement], visit: &mut impl FnMut(&'a Expr)) {
    visit_statements(body, &mut |statement| statement.visit_heads(visit));
}

/// Rewrites each list of statements after those inside it.
pub fn rewrite_bodies(body: &mut Vec<Statement>, rewrite: &mut impl FnMut(&mut Vec<Statement>)) {
    for inner in body.iter_mut().flat_map(Statement::bodies_mut) {
        rewrite_bodies(inner, rewrite);
    }
    rewrite(body);
}

/// Rewrites each part of every expression, after its operands.
pub fn rewrite_heads(body: &mut Vec<Statement>, rewrite: &mut impl FnMut(&mut Expr)) {
    rewrite_bodies(body, &mut |list| {
        for statement in list {
            let heads: Vec<&mut Expr> = match &mut statement.shape {
                Shape::Simple(expr) => vec![expr],
                Shape::If(it) => it.arms.iter_mut().map(|arm| &mut arm.condition).collect(),
                Shape::Switch(it) => vec![&mut it.subject],
                Shape::Loop(it) => match &mut it.head {
                    Head::Forever => continue,
                    Head::While(it) | Head::DoWhile(it) | Head::Foreach { source: it, .. } => {
                        vec![it]
                    }
                    Head::For { first, condition, steps } => {
                        first.iter_mut().chain([condition]).chain(steps).collect()
                    }
                },
                _ => continue,
            };
            heads.into_iter().for_each(|head| head.visit_mut(rewrite));
        }
    });
}
