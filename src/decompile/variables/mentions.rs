//! Every read and write of a variable, and the edges along which a search runs back from a read.

use crate::decompile::tree::{Access, Block, Class, Label, Place, Storage, Var, predecessors};

/// How many tests of one temporary in a row are seen through.
const LONGEST_CONDITION: usize = 64;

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

/// The position of the last write before `place` in its block.
pub fn last_write(writes: &[Mention], place: Place) -> Option<usize> {
    let last = writes.partition_point(|write| write.place < place).checked_sub(1)?;
    (Place { index: place.index, ..writes[last].place } == place).then_some(last)
}

pub struct Edges(Vec<Vec<Vec<Label>>>);

impl Edges {
    pub fn all(class: &Class) -> Self {
        Self(class.methods.iter().map(|method| predecessors(&method.blocks)).collect())
    }

    /// UdonSharp compiles `if (a && b)` as `t = a; if (t) t = b; if (t)`. Here the first test leads
    /// to where the second one then surely goes.
    pub fn feasible(class: &Class) -> Self {
        let tested = |block: &Block| block.condition()?.as_read();
        let of = |blocks: &[Block]| {
            let mut predecessors = vec![Vec::new(); blocks.len()];
            for (label, block) in blocks.iter().enumerate() {
                for (side, &next) in block.next.iter().enumerate() {
                    let again = |&at: &Label| {
                        let is_same = blocks[at].statements.len() == 1
                            && tested(&blocks[at])? == tested(block)?;
                        is_same.then(|| blocks[at].next[side])
                    };
                    let last =
                        std::iter::successors(Some(next), again).take(LONGEST_CONDITION).last();
                    predecessors[last.unwrap_or(next)].push(label);
                }
            }
            predecessors
        };
        Self(class.methods.iter().map(|method| of(&method.blocks)).collect())
    }

    /// The end of each block that leads to the one of `place`.
    pub fn before(&self, place: Place) -> impl Iterator<Item = Place> + '_ {
        self.0[place.method.0][place.label].iter().map(move |&label| Place {
            label,
            index: usize::MAX,
            ..place
        })
    }
}
