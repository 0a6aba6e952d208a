//! Gives both versions of a program the same knowledge of their project, so that what differs in
//! their C# is what differs in the programs.

use super::plan::latest;
use super::side::Side;
use crate::catalog::{Type, udon_name};
use crate::program::{Declarations, DeclaredField, Program};

/// `None` where the project has nothing to add, which saves reading its other programs.
pub fn typed(sides: [Option<&Side>; 2], programs: [&Program; 2]) -> Option<[Program; 2]> {
    let [old, new] = programs;
    (old.code != new.code || old.heap != new.heap).then_some(())?;
    // The new version's word counts, and the old one's for the fields that are gone.
    let declared =
        (0..2).filter_map(|it| sides[it]?.project.declarations(sides[it]?.parts, programs[it]));
    let fields = declared.flat_map(|it| it.fields);
    let fields = fields.map(|(name, it)| (name, DeclaredField { attributes: Vec::new(), ..it }));
    let declared = Declarations { sync_mode: None, fields: fields.collect() };
    let is_own_type = |it: &DeclaredField| Type::builtin(&udon_name(it.element().0)).is_none();
    (declared.fields.values().any(is_own_type) || programs.iter().any(|it| it.seeks_classes()))
        .then_some(())?;
    let side = latest(&sides)?;
    let peers = side.project.peers(side.parts.program.as_ref()?)?;
    Some(programs.map(|program| {
        let mut program = program.clone();
        program.origin.declared = Some(declared.clone());
        (program.origin.peers, program.origin.is_compared) = (Some(peers.clone()), true);
        program
    }))
}
