//! Marks the words that changed between a removed line and an added one.

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

use crate::base::tokens::TokenKind;
use crate::diff::Line;

/// A line with more words is too costly to compare.
const MOST_WORDS: usize = 1000;

/// A longer run is paired in pieces, since each line is weighed against each other one.
const MOST_LINES: usize = 200;

pub struct Word<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub is_changed: bool,
}

/// Its tokens. Punctuation, an extern's signature and a sentence are compared in smaller pieces.
pub fn words(line: &Line) -> Vec<Word<'_>> {
    let mut words = Vec::new();
    for (kind, mut rest) in line.tokens() {
        let is_prose = matches!(kind, TokenKind::Plain | TokenKind::String | TokenKind::Comment);
        while let Some(first) = rest.chars().next() {
            let end = rest.find(|it: char| is_prose && !it.is_alphanumeric()).unwrap_or(rest.len());
            let text;
            (text, rest) = rest.split_at(end.max(first.len_utf8()));
            words.push(Word { text, kind, is_changed: false });
        }
    }
    words
}

/// Pairs the removed lines of a run with the added ones, and marks what tells each pair apart.
pub fn mark_run([old, new]: &mut [Vec<Vec<Word>>; 2]) {
    for (old, new) in old.chunks_mut(MOST_LINES).zip(new.chunks_mut(MOST_LINES)) {
        for (before, after) in pairs(old, new) {
            mark_changes([&mut old[before], &mut new[after]]);
        }
    }
}

/// Of all the pairings that keep the order, the one whose lines are most alike in sum.
fn pairs(old: &[Vec<Word>], new: &[Vec<Word>]) -> Vec<(usize, usize)> {
    let [old, new] = [old, new].map(|lines| Vec::from_iter(lines.iter().map(|it| sorted(it))));
    // The best sum for the lines from each two on.
    let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
    for before in (0..old.len()).rev() {
        for after in (0..new.len()).rev() {
            let paired = likeness(&old[before], &new[after]) + best[before + 1][after + 1];
            best[before][after] = paired.max(best[before + 1][after]).max(best[before][after + 1]);
        }
    }
    let (mut pairs, mut before, mut after) = (Vec::new(), 0, 0);
    while before < old.len() && after < new.len() {
        let alike = likeness(&old[before], &new[after]);
        if alike > 0 && best[before][after] == alike + best[before + 1][after + 1] {
            pairs.push((before, after));
            (before, after) = (before + 1, after + 1);
        } else if best[before][after] == best[before + 1][after] {
            before += 1;
        } else {
            after += 1;
        }
    }
    pairs
}

fn is_solid(word: &Word) -> bool {
    word.text.contains(char::is_alphanumeric)
}

fn sorted<'a>(line: &[Word<'a>]) -> Vec<&'a str> {
    let solid = line.iter().take(MOST_WORDS).filter(|word| is_solid(word));
    let mut words: Vec<_> = solid.map(|word| word.text).collect();
    words.sort_unstable();
    words
}

/// Cubed, so that one close pair outweighs several loose ones.
fn likeness(old: &[&str], new: &[&str]) -> usize {
    let (mut rest, mut shared) = (new.iter().peekable(), 0);
    for word in old {
        while rest.next_if(|it| *it < word).is_some() {}
        shared += usize::from(rest.next_if_eq(&word).is_some());
    }
    (200 * shared / (old.len() + new.len()).max(1)).pow(3)
}

/// Marks nothing if the lines have too little in common.
fn mark_changes([old, new]: [&mut [Word]; 2]) {
    if old.len() + new.len() > MOST_WORDS {
        return;
    }
    let mut input =
        InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old.len()) };
    input.update_before(old.iter().map(|word| word.text));
    input.update_after(new.iter().map(|word| word.text));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept =
        (0..).zip(&*old).filter(|(index, word)| is_solid(word) && !diff.is_removed(*index)).count();
    let count = |words: &[Word]| words.iter().filter(|word| is_solid(word)).count();
    let is_similar = 3 * kept >= count(old).min(count(new)).max(1);
    (0..).zip(old).for_each(|(index, word)| word.is_changed = is_similar && diff.is_removed(index));
    (0..).zip(new).for_each(|(index, word)| word.is_changed = is_similar && diff.is_added(index));
}

#[test]
fn a_line_is_paired_with_the_closest_and_not_the_first_that_resembles_it() {
    let word = |text| Word { text, kind: TokenKind::Plain, is_changed: false };
    let side = |lines: &[&'static str]| {
        Vec::from_iter(lines.iter().map(|line| Vec::from_iter(line.split(' ').map(word))))
    };
    let mut sides = [
        side(&["door SetActive open", "lamp SetActive lit"]),
        side(&["wall SetActive gone", "roof SetActive gone", "door SetActive shut"]),
    ];
    mark_run(&mut sides);
    let marked = sides.iter().flatten().flatten().filter(|it| it.is_changed).map(|it| it.text);
    assert_eq!(Vec::from_iter(marked), ["open", "shut"]);
}
