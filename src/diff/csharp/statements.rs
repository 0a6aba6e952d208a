//! Diffs two classes part by part.

use super::lines::kept;
use super::naming::{self, Renames};
use super::pairing;
use super::parts::{Kind, Part, Word};
use crate::base::tokens::Tokens;
use crate::diff::hunks;
use crate::diff::model::{ChangeKind, Hunk};

/// What a hunk of fields has in the place of a function.
const FIELDS: &str = "fields";

pub struct Statements<'a> {
    pub hunks: Vec<Hunk>,
    pub pairs: Vec<Pair<'a>>,
    /// The made-up names in the hunks.
    pub made_up: Vec<String>,
}

/// A part on both sides, or on one.
pub struct Pair<'a> {
    pub parts: [Option<&'a Part<'a>>; 2],
    pub kind: Kind,
    /// As it is shown.
    pub name: String,
    pub is_changed: bool,
    texts: [Vec<Tokens>; 2],
}

impl Pair<'_> {
    pub fn has_gap(&self) -> bool {
        self.parts.iter().flatten().any(|part| part.has_gap)
    }

    pub fn change_kind(&self) -> ChangeKind {
        ChangeKind::between(self.parts[0], self.parts[1])
    }
}

pub fn compare<'a>(sides: [&'a [Part<'a>]; 2]) -> Statements<'a> {
    let partners = pairing::of(sides);
    let renames = [naming::of_parts(sides, &partners), Renames::default()];
    let mut made_up: Vec<_> = renames[0].values().cloned().collect();
    made_up.extend(
        sides.into_iter().flatten().filter(|it| it.is_made_up).map(|it| it.name.to_owned()),
    );
    let mut pairs = Vec::new();
    for indices in in_order(&partners) {
        let parts = [0, 1].map(|which| indices[which].map(|index| &sides[which][index]));
        let locals = [
            Renames::default(),
            parts[0].zip(parts[1]).map(|it| naming::of_locals(it.into())).unwrap_or_default(),
        ];
        let texts = [0, 1].map(|which| {
            let text = |part| naming::text(part, sides[which], &renames[which], &locals[which]);
            parts[which].map(text).unwrap_or_default()
        });
        let is_changed = !texts[0].iter().map(|it| &**it).eq(texts[1].iter().map(|it| &**it));
        if is_changed {
            let words = parts.iter().flatten().flat_map(|part| part.words());
            made_up.extend(words.filter_map(Word::local).map(str::to_owned));
            made_up.extend(locals[1].values().cloned());
        }
        let which = usize::from(parts[1].is_some());
        let Some(part) = parts[which] else { continue };
        let name = naming::shown(part.name, &renames[which]).to_owned();
        pairs.push(Pair { parts, kind: part.kind, name, is_changed, texts });
    }
    Statements { hunks: hunks_of(&pairs), pairs, made_up }
}

/// In the old side's order. A new part follows the one that it follows on the new side.
fn in_order(partners: &pairing::Partners) -> Vec<[Option<usize>; 2]> {
    let mut pairs = Vec::new();
    for (old, partner) in partners[0].iter().enumerate() {
        pairs.push([Some(old), *partner]);
        let following = partner.map_or(0..0, |partner| partner + 1..partners[1].len());
        pairs.extend(
            following.take_while(|new| partners[1][*new].is_none()).map(|new| [None, Some(new)]),
        );
    }
    pairs
}

fn hunks_of(pairs: &[Pair]) -> Vec<Hunk> {
    let (mut hunks, mut ends) = (Vec::new(), [0, 0]);
    for run in pairs.chunk_by(|a, b| [a.kind, b.kind] == [Kind::Field; 2]) {
        let texts = [0, 1].map(|which| run.iter().flat_map(move |pair| &pair.texts[which]));
        let first = |which: usize| run.iter().find_map(|pair| pair.parts[which]);
        let starts = [0, 1].map(|which| first(which).map_or(ends[which], |part| part.position));
        ends = [0, 1].map(|which| starts[which] + texts[which].clone().count());
        if run.iter().any(|pair| pair.is_changed) {
            let [old, new]: [Vec<_>; 2] = texts.map(|lines| lines.cloned().collect());
            let name = if run[0].kind == Kind::Field { FIELDS } else { &run[0].name };
            hunks.extend(hunks::in_one_piece([&old, &new], kept([&old, &new]), starts, name));
        }
    }
    hunks.iter_mut().for_each(|hunk| hunk.is_csharp = true);
    hunks
}
