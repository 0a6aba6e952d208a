//! Expressions, and the few statements that a block can hold.

use std::rc::Rc;
use std::slice;

use super::callee::{Callee, Form, Passing};
use super::types::Ty;
use crate::program::{Address, HeapIndex};

/// No expression grows deeper than this, so every walk over one has a bounded stack.
pub const DEEPEST_EXPRESSION: usize = 48;

/// A field, a parameter or a local. The first ones are the heap's slots, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MethodId(pub usize);

#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    /// The instruction that does this.
    pub at: Option<Address>,
}

/// Operands stand in the order in which they are worked out. A node's own effect comes after them.
#[derive(Clone, Debug)]
pub enum Node {
    Read(Var),
    /// A variable that the call around it writes.
    Place(Var, Passing),
    Assign(Var, Box<Expr>),
    /// The value that a slot starts with.
    Constant(HeapIndex),
    Number(i64),
    Default(Ty),
    Truth(bool),
    IsNull(Box<Expr>),
    Extern(Rc<Callee>, Vec<Expr>),
    Call(MethodId, Vec<Expr>),
    /// A call of another behaviour's method, with that behaviour and then the arguments.
    Remote(Box<Remote>, Vec<Expr>),
    Cast(Ty, Box<Expr>),
    Not(Box<Expr>),
    Logical(Connective, Box<[Expr; 2]>),
    /// `condition ? first : second`
    Choice(Box<[Expr; 3]>),
    /// A new array of this type, with its length.
    NewArray(Ty, Box<Expr>),
    /// A new array of this type, with its elements.
    Array(Ty, Vec<Expr>),
    /// `property += value`, by this operator, with the getter and the value.
    Update(Rc<Callee>, Box<[Expr; 2]>),
    /// `variable++`, by this operator.
    Step(Rc<Callee>, Var),
    /// What C# can't say, and why.
    Gap(&'static str),
    /// Ends a block with two successors. The first follows if the condition holds.
    Branch(Box<Expr>),
    /// Ends a block with one successor for each of these values, and a last one for all others.
    Switch(Vec<i64>, Box<Expr>),
    Return(Option<Box<Expr>>),
    /// Ends a block that an index outside a jump table leads to.
    OutOfRange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
}

/// The names by which another behaviour's method is called.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Remote {
    pub event: String,
    pub parameters: Vec<String>,
    pub result: Option<String>,
    /// The Udon type that the result is taken for, and whether `Convert` makes it one.
    pub result_type: Option<(Rc<str>, bool)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Access {
    Read,
    Write,
}

impl From<Node> for Expr {
    fn from(node: Node) -> Self {
        node.at(None)
    }
}

impl Node {
    pub fn at(self, at: Option<Address>) -> Expr {
        Expr { node: self, at }
    }
}

impl Expr {
    pub fn read(var: Var) -> Self {
        Node::Read(var).into()
    }

    pub fn assign(var: Var, value: Self) -> Self {
        let at = value.at;
        Node::Assign(var, value.into()).at(at)
    }

    pub fn logical(connective: Connective, left: Self, right: Self) -> Self {
        Node::Logical(connective, [left, right].into()).into()
    }

    pub fn at(self, at: Option<Address>) -> Self {
        Self { at, ..self }
    }

    /// Moves the expression out, for a rewrite that puts another in its place.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Node::Truth(true).into())
    }

    /// For the walks that treat all nodes alike.
    pub fn operands(&self) -> &[Self] {
        use Node::*;
        match &self.node {
            Assign(_, it)
            | IsNull(it)
            | Cast(_, it)
            | Not(it)
            | NewArray(_, it)
            | Branch(it)
            | Switch(_, it)
            | Return(Some(it)) => slice::from_ref(it),
            Extern(_, all) | Call(_, all) | Remote(_, all) | Array(_, all) => all,
            Logical(_, both) | Update(_, both) => &both[..],
            Choice(all) => &all[..],
            Read(_) | Place(..) | Constant(_) | Number(_) | Default(_) | Truth(_) | Step(..)
            | Gap(_) | Return(None) | OutOfRange => &[],
        }
    }

    pub fn operands_mut(&mut self) -> &mut [Self] {
        use Node::*;
        match &mut self.node {
            Assign(_, it)
            | IsNull(it)
            | Cast(_, it)
            | Not(it)
            | NewArray(_, it)
            | Branch(it)
            | Switch(_, it)
            | Return(Some(it)) => slice::from_mut(it),
            Extern(_, all) | Call(_, all) | Remote(_, all) | Array(_, all) => all,
            Logical(_, both) | Update(_, both) => &mut both[..],
            Choice(all) => &mut all[..],
            Read(_) | Place(..) | Constant(_) | Number(_) | Default(_) | Truth(_) | Step(..)
            | Gap(_) | Return(None) | OutOfRange => &mut [],
        }
    }

    pub fn as_read(&self) -> Option<Var> {
        match self.node {
            Node::Read(var) => Some(var),
            _ => None,
        }
    }

    pub fn as_constant(&self) -> Option<HeapIndex> {
        match self.node {
            Node::Constant(slot) => Some(slot),
            _ => None,
        }
    }

    pub fn as_assignment(&self) -> Option<(Var, &Self)> {
        match &self.node {
            Node::Assign(var, value) => Some((*var, value)),
            _ => None,
        }
    }

    /// The target and the source of `target = source`.
    pub fn as_copy(&self) -> Option<(Var, Var)> {
        let (target, value) = self.as_assignment()?;
        Some((target, value.as_read()?))
    }

    pub fn as_extern(&self) -> Option<(&Rc<Callee>, &[Self])> {
        match &self.node {
            Node::Extern(callee, operands) => Some((callee, operands)),
            _ => None,
        }
    }

    /// The operands of a binary operator with this sign.
    pub fn as_operation(&self, sign: &str) -> Option<(&Self, &Self)> {
        match self.as_extern()? {
            (callee, [left, right]) if callee.sign() == Some(sign) => Some((left, right)),
            _ => None,
        }
    }

    /// The array and the index of `array[index]`.
    pub fn as_element(&self) -> Option<(&Self, &Self)> {
        match self.as_extern()? {
            (callee, [array, index]) if callee.is_element(Form::Get) => Some((array, index)),
            _ => None,
        }
    }

    /// The three parts of `array[index] = value`.
    pub fn as_element_store(&self) -> Option<(&Self, &Self, &Self)> {
        match self.as_extern()? {
            (it, [array, index, value]) if it.is_element(Form::Set) => Some((array, index, value)),
            _ => None,
        }
    }

    /// The value of `return value`.
    pub fn as_returned(&self) -> Option<&Self> {
        match &self.node {
            Node::Return(value) => value.as_deref(),
            _ => None,
        }
    }

    /// Whether control leaves the method here.
    pub fn is_end(&self) -> bool {
        matches!(self.node, Node::Return(_) | Node::OutOfRange | Node::Gap(_))
    }

    /// Whether both are the same variable or the same constant.
    pub fn is_same(&self, other: &Self) -> bool {
        match (&self.node, &other.node) {
            (Node::Read(a) | Node::Place(a, _), Node::Read(b) | Node::Place(b, _)) => a == b,
            (Node::Constant(a), Node::Constant(b)) => a == b,
            _ => false,
        }
    }

    /// What a statement assigns or tests, or else the statement itself.
    pub fn into_value(self) -> Self {
        match self.node {
            Node::Assign(_, value) | Node::Branch(value) | Node::Switch(_, value) => *value,
            _ => self,
        }
    }

    /// What a statement works out, whether or not it assigns that.
    pub fn value(&self) -> &Self {
        self.as_assignment().map_or(self, |(_, value)| value)
    }

    pub fn value_mut(&mut self) -> &mut Self {
        match self {
            Self { node: Node::Assign(_, value), .. } => value,
            _ => self,
        }
    }

    /// Visits each node after its operands.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        for operand in self.operands() {
            operand.visit(visit);
        }
        visit(self);
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        for operand in self.operands_mut() {
            operand.visit_mut(visit);
        }
        visit(self);
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|operand| operand.any(test))
    }

    pub fn accesses(&self, visit: &mut impl FnMut(Var, Access)) {
        self.visit(&mut |it| match it.node {
            Node::Read(var) => visit(var, Access::Read),
            Node::Place(var, Passing::Ref) | Node::Step(_, var) => {
                visit(var, Access::Read);
                visit(var, Access::Write);
            }
            Node::Assign(var, _) | Node::Place(var, _) => visit(var, Access::Write),
            _ => {}
        });
    }

    /// The variable that this node itself reads or writes.
    pub fn variable(&self) -> Option<Var> {
        match self.node {
            Node::Read(var) | Node::Place(var, _) | Node::Assign(var, _) | Node::Step(_, var) => {
                Some(var)
            }
            _ => None,
        }
    }

    pub fn mentions(&self, var: Var) -> bool {
        self.any(&|it| it.variable() == Some(var))
    }

    pub fn writes(&self, var: Var) -> bool {
        self.any(&|it| it.variable() == Some(var) && it.as_read().is_none())
    }

    /// Renames the reads or the writes of a variable.
    pub fn rename(&mut self, access: Access, old: Var, new: Var) {
        self.visit_mut(&mut |it| match (&mut it.node, access) {
            (Node::Read(var), Access::Read)
            | (Node::Assign(var, _) | Node::Place(var, _), Access::Write)
                if *var == old =>
            {
                *var = new;
            }
            _ => {}
        });
    }

    pub fn depth(&self) -> usize {
        1 + self.operands().iter().map(Self::depth).max().unwrap_or(0)
    }
}
