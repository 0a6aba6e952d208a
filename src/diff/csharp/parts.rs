//! A decompiled class, cut into the parts that are compared one by one.

use foldhash::{HashMap, HashSet};

use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::{self, Decompiled, Member};
use crate::program::{Address, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// The head of the class.
    Class,
    Field,
    /// Or a property with its accessors.
    Method,
}

#[derive(Clone, Copy)]
pub enum Word<'a> {
    /// Anything that isn't made up.
    Kept(TokenKind, &'a str),
    /// A made-up name of a local or a parameter.
    Local(&'a str),
    /// The index of a part whose name is made up.
    Part(usize),
}

impl<'a> Word<'a> {
    /// A name that stands alone, and that a made-up one therefore mustn't hide.
    pub fn name(self) -> Option<&'a str> {
        use TokenKind::{Field, Function, Local, Type};
        if let Self::Kept(Local | Field | Function | Type, name) = self { Some(name) } else { None }
    }

    pub fn local(self) -> Option<&'a str> {
        if let Self::Local(name) = self { Some(name) } else { None }
    }
}

pub struct Line<'a> {
    /// Counted from the class's members.
    pub depth: usize,
    pub words: Vec<Word<'a>>,
    /// The text with a mark in the place of each made-up name.
    pub key: String,
}

pub struct Part<'a> {
    pub kind: Kind,
    pub name: &'a str,
    /// The program doesn't hold its name, so a new one is no change to the program.
    pub is_made_up: bool,
    pub is_named_by_script: bool,
    /// Something in it can't be said in C#.
    pub has_gap: bool,
    pub starts: Vec<Address>,
    /// How many lines of the class come before it.
    pub position: usize,
    pub lines: Vec<Line<'a>>,
}

/// The `using` lines and the helper class at the end follow from the rest, and are left out.
pub fn of<'a>(class: &'a Decompiled, program: &Program) -> Vec<Part<'a>> {
    let mut groups: Vec<Vec<&Member>> = Vec::new();
    for member in &class.members {
        match groups.last_mut().filter(|group| member.lines.start < group[0].lines.end) {
            Some(group) => group.push(member),
            None => groups.push(vec![member]),
        }
    }
    let numbered = (1..).zip(&groups).filter(|(_, group)| group[0].is_made_up);
    let made_up: HashMap<_, _> = numbered.map(|(index, group)| (&*group[0].name, index)).collect();
    let gaps: HashSet<_> = class.gaps.iter().map(|gap| &gap.member).collect();
    // Overloads are told apart by their order, which may have changed.
    let mut written = HashMap::<_, usize>::default();
    for method in &program.origin.methods {
        *written.entry(&*method.name).or_default() += 1;
    }
    let part = |group: &Vec<&'a Member>| {
        let locals =
            group.iter().flat_map(|member| &member.made_up_locals).map(|it| &**it).collect();
        let starts: Vec<_> = group.iter().filter_map(|member| member.start).collect();
        let lines = &class.lines[group[0].lines.clone()];
        let line = |it: &'a decompile::Line| {
            Line::of(it.depth.saturating_sub(lines[0].depth), &it.text, &locals, &made_up)
        };
        Part {
            kind: if starts.is_empty() { Kind::Field } else { Kind::Method },
            name: &group[0].name,
            is_made_up: group[0].is_made_up,
            is_named_by_script: written.get(&*group[0].name) == Some(&1),
            has_gap: group.iter().any(|member| gaps.contains(&member.name)),
            starts,
            position: group[0].lines.start,
            lines: lines.iter().map(line).collect(),
        }
    };
    [head(class, program)].into_iter().chain(groups.iter().map(part)).collect()
}

fn head<'a>(class: &'a Decompiled, program: &Program) -> Part<'a> {
    let end = class.members.first().map_or(class.lines.len(), |member| member.lines.start);
    // A class with no name of its own is called after its file, which is no part of the program.
    let has_name = program.class_name().is_some();
    let is_shown = |text: &str| {
        text.starts_with('[')
            || has_name && ["namespace ", "public class "].iter().any(|it| text.starts_with(it))
    };
    let lines = class.lines[..end].iter().enumerate().filter(|(_, line)| is_shown(&line.text));
    let line = |text| Line::of(0, text, &HashSet::default(), &HashMap::default());
    Part {
        kind: Kind::Class,
        name: "class",
        is_made_up: false,
        is_named_by_script: false,
        has_gap: false,
        starts: Vec::new(),
        position: lines.clone().next().map_or(0, |(position, _)| position),
        lines: lines.map(|(_, it)| line(&it.text)).collect(),
    }
}

impl<'a> Line<'a> {
    fn of(
        depth: usize,
        tokens: &'a Tokens,
        locals: &HashSet<&str>,
        parts: &HashMap<&str, usize>,
    ) -> Self {
        let word = |(kind, text)| match kind {
            TokenKind::Local if locals.contains(text) => Word::Local(text),
            TokenKind::Field | TokenKind::Function if let Some(&part) = parts.get(text) => {
                Word::Part(part)
            }
            _ => Word::Kept(kind, text),
        };
        let words: Vec<_> = tokens.iter().map(word).collect();
        let key = words.iter().map(|word| match word {
            Word::Kept(_, text) => text,
            Word::Local(_) => "\u{1}",
            Word::Part(_) => "\u{2}",
        });
        Self { depth, key: key.collect(), words }
    }
}

/// Braces are everywhere, so they say nothing of which lines belong together.
pub fn is_telling(line: &str) -> bool {
    !matches!(line, "" | "{" | "}")
}

impl<'a> Part<'a> {
    pub fn words(&self) -> impl Iterator<Item = Word<'a>> {
        self.lines.iter().flat_map(|line| &line.words).copied()
    }

    /// The first line that is no attribute.
    pub fn signature(&self) -> Option<&str> {
        self.lines.iter().map(|line| &*line.key).find(|key| !key.starts_with('['))
    }

    pub fn keys(&self) -> Vec<&str> {
        self.lines.iter().filter(|line| is_telling(&line.key)).map(|line| &*line.key).collect()
    }
}
