//! Says what a class would lose if it were compiled in the place of its script.

use super::finished::Finished;
use crate::catalog::udon_name;
use crate::decompile::classes::interface::Base;
use crate::decompile::names::identifiers::identifier;
use crate::decompile::tree::{BEHAVIOUR, COMPONENTS, Var, Variable, is};

/// A longer list ends in a count.
const MOST_NAMES: usize = 6;

impl Finished<'_> {
    pub(super) fn caveats(&self, has_enum_number: bool) -> Vec<String> {
        let (class, program) = (&self.class, self.class.program);
        let fields = |test: &dyn Fn(&Variable) -> bool| -> Vec<_> {
            let found = self.members.fields.iter().filter(|&&var: &&Var| test(&class[var]));
            found.filter_map(|&var| class[var].symbol).collect()
        };
        let mut lost = fields(&|it| it.is_known_by_name && it.symbol != Some(&it.name));
        lost.extend(self.layout.lost.iter().map(String::as_str));
        let untyped =
            fields(&|it| it.is_exported && class.naming.is_udonsharp && self.is_untyped(it));
        let is_old = class.naming.is_udonsharp && !program.has_class_id();
        let is_made_up = |base: &&Base| {
            class.peers.is_some_and(|it| it.classes.get(&base.name).is_some_and(|it| it.is_made_up))
        };
        let made_up: Vec<_> = self
            .bases
            .iter()
            .filter(is_made_up)
            .filter_map(|it| it.name.rsplit('.').next())
            .collect();
        let fixed = [
            (
                has_enum_number && class.api.is_none(),
                "UdonSharp gets some casts of a number to an enum wrong; after `udonasm api install` they are names",
            ),
            (
                program.origin.is_spare,
                "the project has another build of this class, and its other classes are typed against that one",
            ),
            (
                is_old,
                "UdonSharp 0.x made this; 1.x names type ids, parameters and results otherwise, so compile its callers again too",
            ),
            (
                program.base_ids().len() > self.bases.len(),
                "a base class is written into this one, so a search for that class won't find it",
            ),
        ];
        let mut caveats =
            Vec::from_iter(fixed.into_iter().filter(|it| it.0).map(|it| it.1.to_owned()));
        caveats.extend(listed(&made_up).map(|it| format!("these bases have made-up names and so new type ids, which only classes that are compiled again will find: {it}")));
        caveats
            .extend(listed(&lost).map(|it| format!("compiled again, it loses these names: {it}")));
        caveats.extend(listed(&untyped).map(|it| {
            format!("prefabs may lose what these hold, since their classes aren't known: {it}")
        }));
        caveats
    }

    /// Whether a field may have had a class of the project's, and has none here.
    fn is_untyped(&self, field: &Variable) -> bool {
        let declared = field.symbol.and_then(|it| self.class.declared(it));
        (is(&field.ty, BEHAVIOUR) || is(&field.ty, COMPONENTS))
            && declared.is_none_or(|it| !is(&field.ty, &udon_name(&it.ty)))
    }
}

fn listed(names: &[&str]) -> Option<String> {
    let shown = Vec::from_iter(names.iter().take(MOST_NAMES).map(|it| identifier(it))).join(", ");
    match names.len() {
        0 => None,
        1..=MOST_NAMES => Some(shown),
        count => Some(format!("{shown} and {} more", count - MOST_NAMES)),
    }
}
