//! What every stage works on: a class, whose methods are first blocks and later statements.

mod blocks;
mod callee;
mod calls;
mod class;
mod dump;
mod expr;
mod footprint;
mod invariants;
mod logic;
mod scripts;
mod statement;
mod types;
mod typing;
mod uses;

pub use blocks::{Block, Label, graph_of, predecessors, tidy};
pub use callee::{Callee, Form, Passing, Precedence};
pub use calls::{Calls, Place, callee_of};
pub use class::{Class, Method, OWNERSHIP_REQUEST, Storage, Variable};
pub use expr::{Access, Connective, DEEPEST_EXPRESSION, Expr, MethodId, Node, Remote, Var};
pub use footprint::Footprint;
pub use invariants::broken_invariant;
pub use logic::{case_subject, compound_operator, not, without_conversion};
pub use statement::{
    Arm, Head, If, Loop, Section, Shape, Statement, Switch, ends_in_jump, has_goto, rewrite_bodies,
    rewrite_heads, visit_heads, visit_statements,
};
pub use types::{
    BASE_CLASS, BOOLEAN, COMPONENTS, INT32, OBJECT, SCRIPTS, STRING, Ty, fits, is, is_enum,
    is_integer, is_real, is_script, widens,
};
pub use uses::Uses;

pub use crate::catalog::{BEHAVIOUR, Effects};
