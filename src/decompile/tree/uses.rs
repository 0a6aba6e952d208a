//! How often each variable is read and written. A pass counts for itself, and stores nothing.

use super::class::{Class, Storage};
use super::expr::{Access, Expr, Var};
use super::statement::visit_heads;

/// The reads and the writes of each variable.
#[derive(Default)]
pub struct Uses(Vec<[u32; 2]>);

impl Uses {
    pub fn of(class: &Class) -> Self {
        let mut uses = Self(vec![[0; 2]; class.variables.len()]);
        for method in &class.methods {
            method.statements().for_each(|statement| uses.add(statement));
            visit_heads(method.body.as_deref().unwrap_or_default(), &mut |head| uses.add(head));
        }
        uses
    }

    pub fn add(&mut self, expr: &Expr) {
        expr.accesses(&mut |var, access| {
            if self.0.len() <= var.0 {
                self.0.resize(var.0 + 1, [0; 2]);
            }
            self.0[var.0][access as usize] += 1;
        });
    }

    pub fn remove(&mut self, expr: &Expr) {
        expr.accesses(&mut |var, access| self.0[var.0][access as usize] -= 1);
    }

    pub fn reads(&self, var: Var) -> u32 {
        self.0.get(var.0).map_or(0, |counts| counts[Access::Read as usize])
    }

    pub fn writes(&self, var: Var) -> u32 {
        self.0.get(var.0).map_or(0, |counts| counts[Access::Write as usize])
    }

    pub fn total(&self, var: Var) -> u32 {
        self.reads(var) + self.writes(var)
    }

    /// Whether it is a temporary with this many reads and writes.
    pub fn is_temporary(&self, class: &Class, var: Var, reads: u32, writes: u32) -> bool {
        (class[var].storage, self.reads(var), self.writes(var))
            == (Storage::Temporary, reads, writes)
    }
}
