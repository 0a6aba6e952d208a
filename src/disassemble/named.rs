//! A program with a name for each of its slots and each position that is jumped to.

use super::labels::Labels;
use super::slots::SlotNames;
use crate::analysis::{Analysis, Graph};
use crate::program::Program;

pub struct Named<'p> {
    pub analysis: Analysis<'p>,
    pub labels: Labels,
    pub slots: SlotNames<'p>,
}

impl<'p> Named<'p> {
    pub fn of(program: &'p Program) -> Self {
        let analysis = Analysis::of(program, None);
        let slots = SlotNames::of(&analysis.code);
        let labels = Labels::of(&analysis, &slots);
        Self { analysis, labels, slots }
    }

    /// Frees the largest part, which only folded lines and C# have a use for once all is named.
    pub fn forget_graph(&mut self) {
        self.analysis.graph = Graph::default();
    }
}
