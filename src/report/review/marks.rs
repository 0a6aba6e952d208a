//! Marks the words that changed between a removed line and an added one.

use imara_diff::{Algorithm, Diff, InternedInput, Interner};

use crate::base::tokens::TokenKind;
use crate::diff::Line;

/// A line with more words is too costly to compare.
const MOST_WORDS: usize = 1000;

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

/// Marks the words that tell two lines apart, unless the lines have too little in common.
pub fn mark_changes([old, new]: [&mut [Word]; 2]) -> bool {
    if old.len() + new.len() > MOST_WORDS {
        return false;
    }
    let mut input =
        InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old.len()) };
    input.update_before(old.iter().map(|word| word.text));
    input.update_after(new.iter().map(|word| word.text));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let is_solid = |word: &Word| word.text.contains(char::is_alphanumeric);
    let kept =
        (0..).zip(&*old).filter(|(index, word)| is_solid(word) && !diff.is_removed(*index)).count();
    let count = |words: &[Word]| words.iter().filter(|word| is_solid(word)).count();
    let is_similar = 3 * kept >= count(old).min(count(new)).max(1);
    (0..).zip(old).for_each(|(index, word)| word.is_changed = is_similar && diff.is_removed(index));
    (0..).zip(new).for_each(|(index, word)| word.is_changed = is_similar && diff.is_added(index));
    is_similar
}
