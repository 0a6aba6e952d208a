//! Gives each method its own locals, and each separate use of a temporary slot its own variable.
//!
//! `t = a; F(t); t = b; G(t)` becomes `t1 = a; F(t1); t2 = b; G(t2)`.

use foldhash::HashMap;
use petgraph::unionfind::UnionFind;

use super::mentions::{self, Mention, split};
use super::paths::Paths;
use crate::analysis::Found;
use crate::compilers::Purpose;
use crate::decompile::tree::{Class, Expr, Node, Passing, Storage, Var, Variable};

pub fn separate(class: &mut Class) {
    let (mut mentions, paths) = (mentions::undecided(class), Paths::all(class, &[]));
    mentions.sort_by_key(|mention| (mention.var, mention.place.method));
    for mentions in mentions.chunk_by(|a, b| (a.var, a.place.method) == (b.var, b.place.method)) {
        let Mention { var, place, .. } = mentions[0];
        let mut parameters = class[place.method].parameters.iter().map(|(parameter, _)| *parameter);
        let is_slot = class[var].slot.is_some_and(|slot| slot.index() == var.0);
        let parameter = parameters.find(|&it| is_slot && class[it].slot == class[var].slot);
        let is_named = matches!(class[var].purpose, Purpose::Local(_));
        let is_one = parameter.is_some() || is_named || split(mentions).1.len() <= 1;
        let webs = (!is_one).then(|| webs(class, mentions, &paths));
        let storage = if is_named { Storage::Named } else { Storage::Temporary };
        let mut variables: HashMap<usize, Var> = HashMap::default();
        let mut first = parameter;
        for (index, mention) in mentions.iter().enumerate() {
            // The first web keeps the variable, which spares most of them a renaming.
            let mut make = || match class[var].storage {
                Storage::Undecided => {
                    class[var].storage = storage;
                    var
                }
                _ => class.add(Variable { storage, ..class[var].clone() }),
            };
            let own = match &webs {
                Some(webs) => *variables.entry(webs.find(index)).or_insert_with(make),
                None => *first.get_or_insert_with(&mut make),
            };
            if own != var {
                class.statement_mut(mention.place).rename(mention.access, var, own);
            }
        }
    }
}

/// Joins each read with the writes that reach it. Mentions are known by their positions.
fn webs(class: &Class, mentions: &[Mention], paths: &Paths) -> UnionFind<usize> {
    let (reads, writes) = split(mentions);
    let mut webs = UnionFind::new(mentions.len());
    let stores = paths.stores(writes);
    let mut search = paths.search(&stores, usize::MAX);
    for (index, read) in reads.iter().enumerate() {
        let is_changed =
            |it: &Expr| matches!(it.node, Node::Place(var, Passing::Ref) if var == read.var);
        let first_write = writes.partition_point(|write| write.place < read.place);
        let changes = writes[first_write..].iter().take_while(|write| write.place == read.place);
        for at in (first_write..)
            .take(changes.count())
            .filter(|_| class.statement(read.place).any(&is_changed))
        {
            webs.union(index, reads.len() + at);
        }
        search.add_read(paths.point(read.place), index);
        for found in &mut search {
            let other = match found {
                Found::Write(at) => {
                    reads.len() + writes.partition_point(|write| paths.point(write.place) < at)
                }
                Found::Joined(read) => read,
                Found::Entry(_) | Found::Transfer(..) | Found::TooFar => continue,
            };
            webs.union(index, other);
        }
    }
    // Renaming goes by statement, so the writes of one statement stay together.
    for at in (1..writes.len()).filter(|&at| writes[at].place == writes[at - 1].place) {
        webs.union(reads.len() + at, reads.len() + at - 1);
    }
    webs
}
