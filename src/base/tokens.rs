//! Text that keeps what each of its pieces is, so that nothing has to read it again.

use std::fmt;
use std::ops::Deref;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// Punctuation and spaces.
    Plain,
    Keyword,
    Type,
    String,
    Number,
    Comment,
    /// A local or a parameter.
    Local,
    /// A variable or a property of the program's own.
    Field,
    /// A method or a label of the program's own.
    Function,
    /// A variable or a property of something else.
    Member,
    /// A method of something else.
    Method,
}

/// Where each token of a text ends, and what it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Kinds(Vec<(usize, TokenKind)>);

impl Kinds {
    pub fn over<'a>(&self, text: &'a str) -> impl Iterator<Item = (TokenKind, &'a str)> {
        let mut start = 0;
        self.0.iter().filter_map(move |&(end, kind)| {
            Some((kind, text.get(std::mem::replace(&mut start, end)..end)?))
        })
    }
}

/// It derefs to its text. No token is empty, and no two plain ones are neighbours.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    text: String,
    kinds: Kinds,
}

impl TokenKind {
    pub fn of(self, text: impl Into<String>) -> Tokens {
        let text = text.into();
        let kinds = Kinds(Vec::from_iter((!text.is_empty()).then_some((text.len(), self))));
        Tokens { text, kinds }
    }
}

impl Tokens {
    pub fn with_room(bytes: usize) -> Self {
        Self { text: String::with_capacity(bytes), kinds: Kinds(Vec::with_capacity(bytes / 4)) }
    }

    pub fn push(&mut self, kind: TokenKind, text: &str) {
        self.text.push_str(text);
        match self.kinds.0.last_mut() {
            _ if text.is_empty() => {}
            Some((end, TokenKind::Plain)) if kind == TokenKind::Plain => *end = self.text.len(),
            _ => self.kinds.0.push((self.text.len(), kind)),
        }
    }

    pub fn append(&mut self, other: &Self) {
        for (kind, text) in other.iter() {
            self.push(kind, text);
        }
    }

    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>, separator: &str) -> Self {
        let mut all = Self::default();
        for (index, part) in parts.into_iter().enumerate() {
            all.push(TokenKind::Plain, if index > 0 { separator } else { "" });
            all.append(part);
        }
        all
    }

    pub fn iter(&self) -> impl Iterator<Item = (TokenKind, &str)> {
        self.kinds.over(&self.text)
    }

    pub fn into_parts(self) -> (String, Kinds) {
        (self.text, self.kinds)
    }
}

impl Deref for Tokens {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Tokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
