//! How `run` and `test` show a fault.

use std::fmt::Write;

use crate::facade::decompile::decompile;
use crate::facade::listing::Listing;
use crate::vm::{Address, Fault, Operand};

const EXCERPT_CONTEXT: usize = 4;

/// What follows the first line of a fault.
pub fn fault_details(fault: &Fault, listing: &Listing) -> String {
    let excerpt = || listing.excerpt(fault.address.0, EXCERPT_CONTEXT).unwrap_or_default();
    let mut text = statement(fault.address, listing).unwrap_or_else(excerpt);
    let _ = writeln!(text, "instruction: {}", fault.instruction);
    let mut list = |title: &str, operands: &[Operand]| {
        let _ = writeln!(text, "{title}");
        for Operand { name, type_name, value, .. } in operands {
            let _ = writeln!(text, "    {name}: %{type_name}, {value}");
        }
    };
    if !fault.arguments.is_empty() {
        list("arguments:", &fault.arguments);
    }
    let below = if fault.arguments.is_empty() { "" } else { " below them" };
    match fault.stack_depth {
        0 => list(&format!("stack{below}: empty"), &[]),
        depth => list(&format!("stack{below}, {depth} deep, top first:"), &fault.stack),
    }
    for caller in &fault.callers {
        let _ = writeln!(text, "in an event sent from {caller}");
    }
    text
}

/// The C# of a compiled program's instruction, and its method.
fn statement(address: Address, listing: &Listing) -> Option<String> {
    let class = listing.is_compiled().then(|| decompile(listing.program(), None))?.ok()?;
    let ((line, statement), method) =
        (class.statement_at(address)?, class.method_holding(address)?);
    Some(format!("in {}.{method}:\n> {line:>5} │ {statement}\n", class.class_name()))
}

/// Whether a stub of this extern needs a value.
pub fn needs_value(signature: &str) -> bool {
    !signature.ends_with("__SystemVoid") && !signature.contains(".__set_")
}
