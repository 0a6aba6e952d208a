//! Writes what single instructions are given, as their statements show it.

use std::slice;

use super::finished::Finished;
use crate::decompile::tree::{Expr, Head, Node, visit_heads, visit_statements};
use crate::program::{Address, HeapIndex};

impl Finished<'_> {
    /// The first operands of the extern at `address`, as far as an expression stands for them.
    pub fn operands(&self, address: Address) -> Vec<String> {
        for id in self.class.method_ids() {
            let (body, mut found) = (self.class[id].body.as_deref().unwrap_or_default(), None);
            visit_heads(body, &mut |head| {
                head.visit(&mut |expr| {
                    found = found.or_else(|| operands(expr).filter(|_| expr.at == Some(address)));
                });
            });
            visit_statements(body, &mut |statement| {
                if let Some(Head::Foreach { source, addresses, .. }) = statement.as_head()
                    && addresses.contains(&address)
                {
                    found = found.or(Some(slice::from_ref(source)));
                }
            });
            if let Some(found) = found {
                let mut printer = self.printer();
                printer.enter(id);
                return found.iter().map(|it| printer.expression(it).text.to_string()).collect();
            }
        }
        Vec::new()
    }

    /// The value that a slot starts with.
    pub fn constant(&self, slot: HeapIndex) -> String {
        self.printer().expression(&Node::Constant(slot).into()).text.to_string()
    }
}

fn operands(expr: &Expr) -> Option<&[Expr]> {
    match &expr.node {
        Node::Extern(..) | Node::Not(_) | Node::NewArray(..) => Some(expr.operands()),
        Node::Remote(_, operands) => operands.get(..1),
        Node::Update(_, parts) => Some(parts[0].operands()),
        _ => None,
    }
}
