//! Splits a line of assembly or of C# into words, to colour them and to mark those that changed.

use imara_diff::{Algorithm, Diff, InternedInput, Interner};
use logos::Logos;

/// A line with more words is too costly to compare.
const MOST_WORDS: usize = 1000;

#[derive(Logos, Clone, Copy, PartialEq)]
enum Token {
    #[regex(r"(#|//)[^\n]*", allow_greedy = true)]
    Comment,
    #[regex(r#"e?"([^"\\]|\\.)*"|'([^'\\]|\\[^' ]+|\\')'"#)]
    Text,
    #[regex(r"[0-9][0-9A-Za-z.]*")]
    Number,
    #[regex(r"[%@.]?[A-Za-z_][0-9A-Za-z_]*'?")]
    Name,
}

const KEYWORDS: &str = "NOP PUSH POP JUMP JUMP_IF_FALSE JUMP_INDIRECT EXTERN COPY ANNOTATION as base \
    break case class const continue default do else false for foreach goto if in is new null out \
    override private public ref return static switch this throw true typeof using var while";
const TYPES: &str =
    "bool byte char decimal double float int long object sbyte short string uint ulong ushort void";

pub struct Word<'a> {
    pub text: &'a str,
    /// In the style sheet.
    pub class: Option<&'static str>,
    pub is_changed: bool,
}

pub fn words(line: &str) -> Vec<Word<'_>> {
    let (mut words, mut done) = (Vec::new(), 0);
    let word = |text, class| Word { text, class, is_changed: false };
    for (token, span) in Token::lexer(line).spanned() {
        let Some(text) = line.get(span.clone()).filter(|_| token.is_ok()) else { continue };
        words.extend(line[done..span.start].split_inclusive(|_| true).map(|text| word(text, None)));
        done = span.end;
        let is_in = |list: &str| list.split(' ').any(|known| known == text);
        let class = match token {
            Ok(Token::Comment) => Some("comment"),
            Ok(Token::Text) => Some("string"),
            Ok(Token::Number) => Some("number"),
            _ if text.starts_with('%') || is_in(TYPES) => Some("type"),
            _ if is_in(KEYWORDS) || (span.start == 0 && text.starts_with('.')) => Some("keyword"),
            _ if text.starts_with('@') || line[done..].starts_with('(') || &line[done..] == ":" => {
                Some("label")
            }
            _ => None,
        };
        // An extern's signature and a sentence are compared word by word too.
        let is_text = matches!(token, Ok(Token::Comment | Token::Text));
        let pieces = text.split_inclusive(|it: char| is_text && !it.is_alphanumeric());
        words.extend(
            pieces.flat_map(|piece| last_apart(piece, is_text)).map(|text| word(text, class)),
        );
    }
    words.extend(line[done..].split_inclusive(|_| true).map(|text| word(text, None)));
    words
}

/// A word, and the punctuation that ends it.
fn last_apart(piece: &str, applies: bool) -> impl Iterator<Item = &str> {
    let (word, end) =
        piece.split_at(piece.trim_end_matches(|it: char| applies && !it.is_alphanumeric()).len());
    [word, end].into_iter().filter(|part| !part.is_empty())
}

/// Marks the words that tell two lines apart, unless the lines have too little in common.
pub fn mark_changes([old, new]: [&mut [Word]; 2]) -> bool {
    if old.len() + new.len() > MOST_WORDS {
        return false;
    }
    let mut input =
        InternedInput { before: Vec::new(), after: Vec::new(), interner: Interner::new(old.len()) };
    input.update_before(old.iter().map(|word| word.text.to_owned()));
    input.update_after(new.iter().map(|word| word.text.to_owned()));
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
