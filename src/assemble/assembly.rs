//! What assembling gives.

use std::collections::BTreeSet;

use crate::base::diagnostic::{Diagnostic, Findings, Span};
use crate::program::{HeapIndex, Program, SourceMap};

/// The first mistake in a statement ends the work on that statement alone.
pub type Resolved<T> = Result<T, Diagnostic>;

#[derive(Default)]
pub struct Assembly {
    /// False if errors have left gaps in the program.
    pub is_whole: bool,
    pub program: Program,
    pub map: SourceMap,
    pub findings: Findings,
    /// The slots of the constants in place.
    pub constants: BTreeSet<HeapIndex>,
    /// The extern that each member and operator stands for.
    pub callees: Vec<(String, Span)>,
}
