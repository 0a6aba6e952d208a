//! Finds the lines that two texts of C# both have, at whatever depth.

use std::hash::Hash;
use std::ops::Deref;

use foldhash::HashMap;

use super::parts::is_telling;
use crate::diff::align::common;

/// An index into each side.
type Pair = [usize; 2];

/// Statements are matched first, then opening braces between them, then the braces that close those.
pub fn kept(texts: [&[impl Deref<Target = str>]; 2]) -> Vec<Pair> {
    let ends = texts.map(<[_]>::len);
    let line = |which: usize, index: usize| Some(texts[which][index].trim_start());
    let kept = refined(&[], ends, |which, index| line(which, index).filter(|it| is_telling(it)));
    let kept = refined(&kept, ends, |which, index| line(which, index).filter(|it| *it != "}"));
    let partners: HashMap<_, _> = kept.iter().map(|&[old, new]| (old, new)).collect();
    let openers = texts.map(openers);
    refined(&kept, ends, |which, index| {
        let opener = openers[which].get(&index)?;
        if which == 0 { partners.get(opener) } else { Some(opener) }
    })
}

/// `kept`, and between its pairs, the lines that have a key and the same one.
fn refined<K: Hash + Eq>(
    kept: &[Pair],
    ends: Pair,
    key: impl Fn(usize, usize) -> Option<K>,
) -> Vec<Pair> {
    let (mut pairs, mut start) = (Vec::new(), [0, 0]);
    for &end in kept.iter().chain([&ends]) {
        let [(old_places, old), (new_places, new)]: [(Vec<_>, Vec<_>); 2] = [0, 1].map(|which| {
            (start[which]..end[which]).filter_map(|index| Some((index, key(which, index)?))).unzip()
        });
        pairs.extend(common(&old, &new).into_iter().map(|[a, b]| [old_places[a], new_places[b]]));
        pairs.extend((end != ends).then_some(end));
        start = end.map(|index| index + 1);
    }
    pairs
}

/// From the line of each closing brace to that of its opening one, which has the same indent.
fn openers(text: &[impl Deref<Target = str>]) -> HashMap<usize, usize> {
    let (mut open, mut openers) = (HashMap::default(), HashMap::default());
    for (index, line) in text.iter().enumerate() {
        match line.trim_start() {
            "{" => _ = open.insert(line.len(), index),
            "}" => openers.extend(open.get(&line.len()).map(|&opener| (index, opener))),
            _ => {}
        }
    }
    openers
}

#[cfg(test)]
mod tests {
    use super::kept;

    /// The indices of the old lines that aren't kept. A `|` ends each line.
    fn removed(old: &str, new: &str) -> Vec<usize> {
        let [old, new] = [old, new].map(|it| Vec::from_iter(it.split('|').map(str::to_owned)));
        let kept = kept([&old, &new]);
        (0..old.len()).filter(|index| kept.iter().all(|pair| pair[0] != *index)).collect()
    }

    #[test]
    fn a_block_goes_with_its_own_braces() {
        let old = "for|{| if a| {|  if b|  {|   c|  }| }|}";
        assert_eq!(removed(old, "for|{| if b| {|  c| }|}"), [2, 3, 8]);
    }

    #[test]
    fn a_statement_that_left_its_block_shows_by_the_brace() {
        assert_eq!(removed("if a|{| b| c|}", "if a|{| b|}|c"), [4]);
    }
}
