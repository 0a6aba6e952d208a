//! What an expression may do, and so whether two may change places.

use super::Effects;
use super::callee::Callee;
use super::class::{Class, Storage};
use super::expr::{Access, Expr, Node, Var};
use super::types::fits;

/// The effects of an expression, and the variables that it names.
#[derive(Default)]
pub struct Footprint {
    pub effects: Effects,
    /// Its accesses of fields, as a caller would see them.
    pub on_fields: Effects,
    accesses: Vec<(Var, Access)>,
}

impl Footprint {
    pub fn of(class: &Class, expr: &Expr) -> Self {
        let mut footprint = Self::default();
        expr.visit(&mut |node| {
            footprint.effects = footprint.effects
                | match &node.node {
                    Node::Extern(callee, operands) if is_mistyped(class, callee, operands) => {
                        callee.effects | Effects::FAULTS
                    }
                    Node::Extern(callee, _) => callee.effects,
                    Node::Call(method, _) => class[*method].effects,
                    Node::Remote(..) | Node::Update(..) | Node::Gap(_) => Effects::ALL,
                    Node::Cast(..) | Node::NewArray(..) => Effects::LOOKS,
                    _ => Effects::NONE,
                };
        });
        expr.accesses(&mut |var, access| {
            let effect = match access {
                Access::Read => Effects::READS_VARIABLES,
                Access::Write => Effects::WRITES_VARIABLES,
            };
            if !class[var].is_local() {
                footprint.on_fields = footprint.on_fields | effect;
            }
            if class[var].storage == Storage::Reference {
                footprint.effects = footprint.effects | effect;
            }
            footprint.accesses.push((var, access));
        });
        footprint.accesses.sort_unstable();
        footprint
    }

    /// Whether leaving it out changes nothing, unless it would have thrown.
    pub fn only_reads(&self) -> bool {
        !self.effects.has_any(Effects::WRITES | Effects::WRITES_VARIABLES)
            && self.accesses.iter().all(|(_, access)| *access == Access::Read)
    }

    /// Whether it can't even throw.
    pub fn is_inert(&self) -> bool {
        self.only_reads() && !self.effects.has_any(Effects::LOOKS)
    }

    pub fn commutes_with(&self, other: &Self) -> bool {
        !self.disturbs(other) && !other.disturbs(self)
    }

    fn disturbs(&self, other: &Self) -> bool {
        let names = |var| other.accesses.binary_search_by_key(&var, |(var, _)| *var).is_ok();
        // Two expressions that name their fields only clash if they name the same.
        self.effects.disturbs(other.effects | other.on_fields)
            || self.on_fields.disturbs(other.effects)
            || self.accesses.iter().any(|&(var, access)| access == Access::Write && names(var))
    }
}

/// Even a sum faults if it is given a value of another type.
fn is_mistyped(class: &Class, callee: &Callee, operands: &[Expr]) -> bool {
    let instance = callee.has_instance.then_some(&callee.owner);
    let mut pairs =
        instance.into_iter().chain(callee.parameters.iter().map(|it| &it.0)).zip(operands);
    !callee.effects.has_any(Effects::FAULTS)
        && pairs.any(|(ty, it)| !fits(&class.type_of(it), ty) && !class.is_null(it))
}
