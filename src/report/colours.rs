//! Which colour each piece of code has, in a review's HTML and in the web page.

use std::ops::Range;

use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::Decompiled;
use crate::syntax::classified;

/// Code, with its colours.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Coloured {
    /// The code.
    pub text: String,
    /// In order, the bytes of each `keyword`, `type`, `string`, `number`, `comment` and `label`.
    pub spans: Vec<(Range<usize>, &'static str)>,
}

impl Coloured {
    /// Assembly text, which may have errors.
    pub fn assembly(text: &str) -> Self {
        let mut code = Self::default();
        for line in text.split_inclusive('\n') {
            let content = line.trim_end();
            code.append(&classified(content));
            code.text.push_str(&line[content.len()..]);
        }
        code
    }

    /// A decompiled class.
    pub fn csharp(class: &Decompiled) -> Self {
        let mut code = Self::default();
        for line in &class.lines {
            code.text.extend(line.indent());
            code.append(&line.text);
            code.text.push('\n');
        }
        code
    }

    fn append(&mut self, tokens: &Tokens) {
        for (kind, text) in tokens.iter() {
            let start = self.text.len();
            self.text.push_str(text);
            self.spans.extend(colour(kind).map(|colour| (start..self.text.len(), colour)));
        }
    }
}

/// Its class in the style sheet.
pub(super) fn colour(kind: TokenKind) -> Option<&'static str> {
    match kind {
        TokenKind::Keyword => Some("keyword"),
        TokenKind::Type => Some("type"),
        TokenKind::String => Some("string"),
        TokenKind::Number => Some("number"),
        TokenKind::Comment => Some("comment"),
        TokenKind::Function | TokenKind::Method => Some("label"),
        TokenKind::Plain | TokenKind::Local | TokenKind::Field | TokenKind::Member => None,
    }
}
