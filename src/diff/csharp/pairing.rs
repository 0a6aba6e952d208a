//! Pairs the parts of two classes, one to one: by their names, their content and their uses.

use std::cmp::Reverse;
use std::hash::Hash;
use std::iter::zip;

use foldhash::{HashMap, HashSet};

use super::parts::{Kind, Part, Word, is_telling};
use crate::diff::align::common;

/// A line that more methods have says little about any of them, and would make the search quadratic.
const MOST_HOLDERS: usize = 32;

/// For each side, the partner of each part.
pub type Partners = [Vec<Option<usize>>; 2];

/// What becomes of several parts that have one key.
#[derive(PartialEq)]
enum Ties {
    InOrder,
    /// For a later step to pair.
    Left,
}

struct Pairing<'a> {
    sides: [&'a [Part<'a>]; 2],
    partners: Partners,
    /// The pairs whose uses of other parts haven't been looked at.
    unread: Vec<[usize; 2]>,
}

pub fn of<'a>(sides: [&'a [Part<'a>]; 2]) -> Partners {
    let partners = sides.map(|parts| vec![None; parts.len()]);
    let mut pairing = Pairing { sides, partners, unread: Vec::new() };
    let chosen = |part: &'a Part| (!part.is_made_up).then_some((part.kind, part.name));
    let content = |part: &'a Part| Some(part.keys());
    let in_script = |part: &'a Part| part.is_named_by_script.then_some(part.name);
    // Overloads go by their signatures first.
    pairing.pair_by(|part| chosen(part).zip(part.signature()), Ties::InOrder);
    pairing.pair_by(chosen, Ties::InOrder);
    pairing.pair_by(in_script, Ties::Left);
    pairing.pair_by(content, Ties::Left);
    pairing.follow_uses();
    pairing.pair_by(content, Ties::InOrder);
    pairing.pair_similar();
    pairing.follow_uses();
    pairing.pair_by(|part| Some((part.kind, part.name)), Ties::InOrder);
    pairing.partners
}

/// The words that stand in the same place in lines that are equal but for made-up names.
pub fn facing<'a>(parts: [&Part<'a>; 2]) -> Vec<(Word<'a>, Word<'a>)> {
    let [old, new] = parts
        .map(|part| part.lines.iter().filter(|line| is_telling(&line.key)).collect::<Vec<_>>());
    let aligned = common(&parts[0].keys(), &parts[1].keys()).into_iter();
    let words =
        aligned.flat_map(|[a, b]| zip(old[a].words.iter().copied(), new[b].words.iter().copied()));
    words.filter(|(word, _)| matches!(word, Word::Local(_) | Word::Part(_))).collect()
}

/// Each distinct vote, the most frequent first.
pub fn ranked<T: Copy + Hash + Ord>(votes: impl Iterator<Item = T>) -> Vec<T> {
    let mut counts: HashMap<T, usize> = HashMap::default();
    votes.for_each(|vote| *counts.entry(vote).or_default() += 1);
    let mut ranked: Vec<_> = counts.into_iter().collect();
    ranked.sort_unstable_by_key(|&(vote, count)| (Reverse(count), vote));
    ranked.into_iter().map(|(vote, _)| vote).collect()
}

impl<'a> Pairing<'a> {
    fn pair(&mut self, [old, new]: [usize; 2]) {
        let is_free = self.partners[0][old].is_none() && self.partners[1][new].is_none();
        if is_free && self.sides[0][old].kind == self.sides[1][new].kind {
            (self.partners[0][old], self.partners[1][new]) = (Some(new), Some(old));
            self.unread.push([old, new]);
        }
    }

    fn unpaired(&self, which: usize) -> impl Iterator<Item = (usize, &'a Part<'a>)> {
        self.sides[which]
            .iter()
            .enumerate()
            .filter(move |(index, _)| self.partners[which][*index].is_none())
    }

    fn pair_by<K: Hash + Eq>(&mut self, key: impl Fn(&'a Part<'a>) -> Option<K>, ties: Ties) {
        let mut holders: HashMap<K, [Vec<usize>; 2]> = HashMap::default();
        for which in [0, 1] {
            for (index, part) in self.unpaired(which) {
                if let Some(key) = key(part) {
                    holders.entry(key).or_default()[which].push(index);
                }
            }
        }
        for [old, new] in holders.into_values() {
            if ties == Ties::InOrder || (old.len(), new.len()) == (1, 1) {
                zip(old, new).for_each(|pair| self.pair(pair.into()));
            }
        }
    }

    /// What two paired methods use in the same place is the same thing.
    fn follow_uses(&mut self) {
        while !self.unread.is_empty() {
            let pairs = std::mem::take(&mut self.unread).into_iter();
            let words =
                pairs.flat_map(|[old, new]| facing([&self.sides[0][old], &self.sides[1][new]]));
            let votes = words.filter_map(|words| match words {
                (Word::Part(old), Word::Part(new)) => Some([old, new]),
                _ => None,
            });
            ranked(votes).into_iter().for_each(|pair| self.pair(pair));
        }
    }

    /// Methods that were renamed, or whose callers changed too, if they share half of their lines.
    fn pair_similar(&mut self) {
        let [old, new] = [0, 1].map(|which| {
            let methods = self.unpaired(which).filter(|(_, part)| part.kind == Kind::Method);
            methods
                .map(|(index, part)| (index, HashSet::from_iter(part.keys())))
                .collect::<HashMap<_, _>>()
        });
        let mut holders: HashMap<_, Vec<_>> = HashMap::default();
        for (index, keys) in &old {
            keys.iter().for_each(|key| holders.entry(key).or_default().push(*index));
        }
        let mut shared: HashMap<_, usize> = HashMap::default();
        for (index, keys) in &new {
            let holders = keys
                .iter()
                .filter_map(|key| holders.get(key))
                .filter(|it| it.len() <= MOST_HOLDERS);
            holders.flatten().for_each(|holder| *shared.entry([*holder, *index]).or_default() += 1);
        }
        let is_similar = |([a, b], count): &([usize; 2], usize)| {
            2 * count >= old[a].len().min(new[b].len()).max(3)
        };
        let mut candidates: Vec<_> = shared.into_iter().filter(is_similar).collect();
        candidates.sort_unstable_by_key(|&([a, b], count)| {
            (Reverse(count), old[&a].len() + new[&b].len(), a, b)
        });
        candidates.into_iter().for_each(|(pair, _)| self.pair(pair));
    }
}
