//! Every read and write of a variable.

use crate::decompile::tree::{Access, Class, Place, Storage, Var};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub var: Var,
    pub access: Access,
    pub place: Place,
}

/// The mentions of the variables whose storage is undecided, in order.
pub fn undecided(class: &Class) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for (place, statement) in class.places() {
        statement.accesses(&mut |var, access| {
            if class[var].storage == Storage::Undecided {
                mentions.push(Mention { var, access, place });
            }
        });
    }
    // They come in the order of their places, which a stable sort keeps.
    mentions.sort_by_key(|mention| (mention.var, mention.access));
    mentions
}

/// The reads and the writes among the mentions of one variable.
pub fn split(mentions: &[Mention]) -> (&[Mention], &[Mention]) {
    mentions.split_at(mentions.partition_point(|mention| mention.access == Access::Read))
}
