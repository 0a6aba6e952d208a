//! The result of a comparison.

use std::fmt::Write;
use std::ops::Range;

use foldhash::HashMap;
use serde::Serialize;

use crate::base::tokens::{Kinds, TokenKind, Tokens};

/// How two programs differ.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// What changed, in a reviewer's terms.
    pub changes: Vec<Change>,
    /// The changed lines, with some context.
    pub hunks: Vec<Hunk>,
    /// The events, public variables, parameters and results that only the old side has. Another
    /// program may still know them by name.
    #[serde(skip)]
    pub dropped: Vec<String>,
    /// The names in the hunks that no person chose, each with what it says apart from its number.
    #[serde(skip)]
    pub(super) made_up: HashMap<String, String>,
}

impl Diff {
    /// Whether the programs are the same.
    pub fn is_empty(&self) -> bool {
        self.hunks.is_empty() && self.changes.is_empty()
    }

    /// How many lines of the hunks are of this kind.
    pub fn count(&self, kind: LineKind) -> usize {
        self.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.kind == kind).count()
    }

    /// What one of this diff's hunks changes, and in which function, as a key. Two hunks have the
    /// same if they differ only in their outer context and in how made-up names are numbered.
    pub fn shape(&self, hunk: &Hunk) -> String {
        let is_changed = |line: &Line| line.kind != LineKind::Context;
        let first = hunk.lines.iter().position(is_changed).unwrap_or(0);
        let end = hunk.lines.iter().rposition(is_changed).map_or(0, |last| last + 1);
        // Only made-up names tell a compiler's helpers apart, so any such function is like another.
        let own = self.made_up.get(&hunk.function);
        let mut shape = own.map_or_else(|| hunk.function.clone(), |_| String::new());
        let mut numbers = HashMap::default();
        for line in &hunk.lines[first..end] {
            let _ = write!(shape, "\n{}", line.kind as u8);
            for (kind, text) in line.tokens() {
                use TokenKind::{Comment, Field, Function, Local, Plain};
                let may_be_made_up = matches!(kind, Local | Field | Function | Comment);
                let Some(stem) = self.made_up.get(text).filter(|_| may_be_made_up) else {
                    shape.push_str(if kind == Plain { text.trim_start() } else { text });
                    continue;
                };
                let stem = own.and_then(|own| stem.strip_prefix(own)).unwrap_or(stem);
                let next = numbers.len();
                let _ = write!(shape, "{stem}\0{}\0", numbers.entry(text).or_insert(next));
            }
        }
        shape
    }
}

/// One item of the summary.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What sort of thing changed.
    pub subject: Subject,
    /// How it changed.
    pub kind: ChangeKind,
    /// Its name.
    pub name: String,
    /// What C# calls it, if it is a method that has another name there.
    pub method: Option<String>,
    /// What it was, where that can be said briefly.
    pub old: Option<String>,
    /// What it is now.
    pub new: Option<String>,
}

impl Change {
    pub(crate) fn new(subject: Subject, kind: ChangeKind, name: &str) -> Self {
        Self { subject, kind, name: name.to_owned(), method: None, old: None, new: None }
    }
}

/// What sort of thing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum Subject {
    /// The name of the UdonSharp class.
    Class,
    /// An exported entry point.
    Event,
    /// Any other method.
    Function,
    /// A variable that the Inspector sets.
    PublicVariable,
    /// What a variable starts with.
    DefaultValue,
    /// Whether a variable is synced, and its interpolation.
    SyncMode,
    /// How a whole class is synced, which only its source says.
    SyncMethod,
    /// An event's rate and parameters.
    NetworkEntryPoint,
    /// An extern that is called for the first time.
    Extern,
    /// A kind of thing that the program can do, and couldn't before.
    Ability,
    /// A value in a node of a graph whose program wasn't built.
    GraphValue,
    /// A renumbered parameter or result, whose names are `old` and `new`. It is in no hunk.
    InterfaceName,
    /// A method or a declaration that differs where its C# doesn't. With no name, it is the whole
    /// program, and the hunks show the instructions.
    OnlyInstructions,
}

impl From<Subject> for &str {
    fn from(subject: Subject) -> Self {
        match subject {
            Subject::Class => "class",
            Subject::Event => "event",
            Subject::Function => "function",
            Subject::PublicVariable => "public variable",
            Subject::DefaultValue => "default value",
            Subject::SyncMode => "sync mode",
            Subject::SyncMethod => "sync method",
            Subject::NetworkEntryPoint => "network entry point",
            Subject::Extern => "extern",
            Subject::Ability => "ability",
            Subject::GraphValue => "graph value",
            Subject::InterfaceName => "interface name",
            Subject::OnlyInstructions => "only instructions",
        }
    }
}

/// Whether something is new, gone or different.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// Only the new side has it.
    Added,
    /// Only the old side has it.
    Removed,
    /// Both have it, in different forms.
    Changed,
}

impl ChangeKind {
    pub(crate) fn between<T>(old: Option<T>, new: Option<T>) -> Self {
        match (old, new) {
            (None, _) => Self::Added,
            (_, None) => Self::Removed,
            _ => Self::Changed,
        }
    }
}

/// A run of changed lines and their context. Lines are numbered from 1 on each side.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hunk {
    /// The function that the lines are in, or for the declarations `data`, and in C# `fields` or `class`.
    pub function: String,
    /// Whether the lines are C#, and not assembly.
    pub is_csharp: bool,
    /// The number of the first line on the old side.
    pub old_start: usize,
    /// The number of the first line on the new side.
    pub new_start: usize,
    /// The lines, in order.
    pub lines: Vec<Line>,
    /// It only says where a function stands.
    #[serde(skip)]
    pub(super) is_move: bool,
}

impl Hunk {
    /// Each run of changed lines, by its lines on each side, which are counted from 0.
    pub(super) fn runs(&self) -> Vec<[Range<usize>; 2]> {
        let (mut runs, mut next) = (Vec::new(), [self.old_start - 1, self.new_start - 1]);
        let is_context = |line: &Line| line.kind == LineKind::Context;
        for lines in self.lines.chunk_by(|a, b| is_context(a) == is_context(b)) {
            let start = next;
            for (next, absent) in next.iter_mut().zip([LineKind::Added, LineKind::Removed]) {
                *next += lines.iter().filter(|line| line.kind != absent).count();
            }
            if !is_context(&lines[0]) {
                runs.push([start[0]..next[0], start[1]..next[1]]);
            }
        }
        runs
    }
}

/// One statement in a hunk.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// Which sides have it.
    pub kind: LineKind,
    /// The statement, indented. It holds no control characters.
    pub text: String,
    #[serde(skip)]
    kinds: Kinds,
}

impl Line {
    pub(super) fn new(kind: LineKind, tokens: Tokens) -> Self {
        let (text, kinds) = tokens.into_parts();
        Self { kind, text, kinds }
    }

    pub(crate) fn tokens(&self) -> impl Iterator<Item = (TokenKind, &str)> {
        self.kinds.over(&self.text)
    }
}

/// Which sides have a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LineKind {
    /// Both.
    Context,
    /// The old one.
    Removed,
    /// The new one.
    Added,
}
