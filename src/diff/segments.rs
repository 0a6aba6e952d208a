//! Cuts both sides at the functions that they share, so that each piece is compared on its own.

use std::hash::Hash;
use std::ops::Range;

use foldhash::HashMap;

use super::align::longest_increasing;
use super::pairing::Token;
use super::side::Side;
use crate::disassemble::SEPARATOR;

/// A function out of order that has no name of its own must be this long, or the same as it was, to count as moved.
const SHORTEST_MOVED: usize = 12;

/// The lines of both sides, from one shared function up to the next.
pub struct Segment {
    pub lines: [Range<usize>; 2],
    /// It stands elsewhere among the others on the new side.
    pub is_moved: bool,
}

/// In the order of the old side.
pub fn of(sides: &[Side; 2]) -> Vec<Segment> {
    let ends = [sides[0].lines.len(), sides[1].lines.len()];
    let mut anchors =
        if ends[0] == ends[1] && have_same_shape(sides) { Vec::new() } else { anchors(sides) };
    // Whatever comes before the first shared function.
    anchors.insert(0, ([0, 0], false));
    let mut new_starts: Vec<_> =
        anchors.iter().map(|(starts, _)| starts[1]).chain([ends[1]]).collect();
    new_starts.sort_unstable();
    let segment = |(index, &(starts, is_moved)): (usize, &([usize; 2], bool))| {
        let old_end = anchors.get(index + 1).map_or(ends[0], |(next, _)| next[0]);
        let next =
            if index == 0 { 1 } else { new_starts.partition_point(|&start| start <= starts[1]) };
        Segment { lines: [starts[0]..old_end, starts[1]..new_starts[next]], is_moved }
    };
    anchors.iter().enumerate().map(segment).collect()
}

fn have_same_shape([old, new]: &[Side; 2]) -> bool {
    (0..old.lines.len()).all(|line| token(old, line) == token(new, line))
}

fn token(side: &Side, line: usize) -> Token {
    side.token(line, |entity| side.entities[entity].key.0)
}

struct Function<'a> {
    side: &'a Side<'a>,
    name: &'a str,
    lines: Range<usize>,
}

impl<'a> Function<'a> {
    fn all_of(side: &'a Side) -> Vec<Self> {
        let ends = side.functions.iter().skip(1).map(|(start, _)| *start).chain([side.lines.len()]);
        let function = |(&(start, label), end): (&(usize, usize), usize)| Self {
            side,
            name: &side.entities[label].name,
            lines: start..end,
        };
        side.functions.iter().zip(ends).map(function).filter(|it| !it.lines.is_empty()).collect()
    }

    /// An invented label comes from the function's outline, so look-alikes are told apart only by a
    /// number, which identifies nothing.
    fn stem(&self) -> &'a str {
        let numbered = self.name.rsplit_once(SEPARATOR).filter(|(_, number)| {
            self.name.starts_with('@') && number.bytes().all(|byte| byte.is_ascii_digit())
        });
        numbered.map_or(self.name, |(stem, _)| stem)
    }

    fn content(&self) -> Vec<Token> {
        self.lines.clone().map(|line| token(self.side, line)).collect()
    }
}

/// The first lines of each function that both sides have, and whether it is out of order.
fn anchors(sides: &[Side; 2]) -> Vec<([usize; 2], bool)> {
    let mut functions = sides.each_ref().map(Function::all_of);
    let mut shared = take_shared(&mut functions, Function::stem);
    shared.extend(take_shared(&mut functions, |it| (it.stem(), it.content())));
    shared.sort_unstable_by_key(|[old, _]| old.lines.start);
    let in_order =
        longest_increasing(&Vec::from_iter(shared.iter().map(|[_, new]| new.lines.start)));
    let kept = shared.into_iter().zip(in_order).filter(|([old, new], in_order)| {
        *in_order
            || !old.name.starts_with('@')
            || old.lines.len() >= SHORTEST_MOVED
            || old.content() == new.content()
    });
    kept.map(|(both, in_order)| (both.map(|it| it.lines.start), !in_order)).collect()
}

/// Takes out the functions whose key each side has once.
fn take_shared<'a, K: Hash + Eq>(
    sides: &mut [Vec<Function<'a>>; 2],
    key: impl Fn(&Function<'a>) -> K,
) -> Vec<[Function<'a>; 2]> {
    let mut holders: HashMap<K, [Vec<_>; 2]> = HashMap::default();
    for (which, functions) in sides.iter_mut().enumerate() {
        for function in functions.drain(..) {
            holders.entry(key(&function)).or_default()[which].push(function);
        }
    }
    let mut shared = Vec::new();
    for [mut old, mut new] in holders.into_values() {
        if (old.len(), new.len()) == (1, 1) {
            shared.push([old.remove(0), new.remove(0)]);
        }
        sides[0].append(&mut old);
        sides[1].append(&mut new);
    }
    shared
}
