//! The finished C#, with what each line stands for.

use std::fmt;
use std::ops::Range;

use crate::base::tokens::Tokens;
use crate::program::Address;

/// A program as one UdonSharp class. It displays as the text of a `.cs` file.
#[derive(Clone, Debug, Default)]
pub struct Decompiled {
    pub(crate) class_name: String,
    pub(crate) full_name: String,
    pub(crate) is_spare: bool,
    pub(crate) companions: Vec<Self>,
    pub(crate) lines: Vec<Line>,
    /// In the order of their lines.
    pub(crate) members: Vec<Member>,
    pub(crate) gaps: Vec<Gap>,
    /// Each instruction that a line stands for, with that line's position, in order.
    pub(crate) addresses: Vec<(Address, usize)>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub depth: usize,
    pub text: Tokens,
}

/// A field, a property, a method or an accessor. An accessor's lines lie within its property's.
#[derive(Clone, Debug, Default)]
pub(crate) struct Member {
    /// An accessor has its name in .NET, such as `get_Count`.
    pub name: String,
    /// Where the code of a method or an accessor starts.
    pub start: Option<Address>,
    /// With its attributes.
    pub lines: Range<usize>,
    /// The program doesn't hold its name.
    pub is_made_up: bool,
    /// The same for its parameters and locals.
    pub made_up_locals: Vec<String>,
}

/// Something in a program that C# can't say. It is marked in the text too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    pub(crate) member: String,
    pub(crate) address: Option<Address>,
    pub(crate) reason: &'static str,
}

impl Decompiled {
    /// The first line of every text, which tells it from a handwritten file.
    pub const HEADER: &str = "// Decompiled by udonasm.";

    /// The name of the class, without its namespace. It is a C# identifier.
    pub fn class_name(&self) -> &str {
        &self.class_name
    }

    /// The same with its namespace.
    pub fn full_name(&self) -> &str {
        &self.full_name
    }

    /// Whether the project has another build of this class, which the other classes are typed against.
    pub fn is_spare(&self) -> bool {
        self.is_spare
    }

    /// The base classes and the enums that it needs and that have no program, each as a file of its
    /// own. Other classes of the project may have the same.
    pub fn companions(&self) -> &[Self] {
        &self.companions
    }

    /// What the text can't say. Without any, it does all that the program does.
    pub fn gaps(&self) -> &[Gap] {
        &self.gaps
    }

    /// The line, counted from 1, of the statement that the instruction at an address belongs to.
    pub fn line(&self, address: Address) -> Option<usize> {
        // A push belongs to the instruction that takes it.
        let next = self.addresses.partition_point(|(known, _)| *known < address);
        self.addresses.get(next).map(|(_, line)| line + 1)
    }

    /// The same with its text. `None` for the plumbing at a method's end, which has no line.
    pub(crate) fn statement_at(&self, address: Address) -> Option<(usize, &str)> {
        let line = self.line(address)?;
        let is_own = self.method_at(line)? == self.method_holding(address)?;
        is_own.then(|| (line, &*self.lines[line - 1].text))
    }

    /// Whether a line stands for the instruction at an address itself.
    pub(crate) fn shows(&self, address: Address) -> bool {
        self.addresses.binary_search_by_key(&address, |(known, _)| *known).is_ok()
    }

    /// The name of the method or the accessor whose code holds an address.
    pub fn method_holding(&self, address: Address) -> Option<&str> {
        let earlier =
            self.members.iter().filter(|it| it.start.is_some_and(|start| start <= address));
        earlier.max_by_key(|method| method.start).map(|method| &*method.name)
    }

    /// Each line, at the first of each run of instructions that stands for it.
    pub(crate) fn statements(&self) -> Vec<(Address, &str)> {
        let runs = self.addresses.chunk_by(|(_, first), (_, second)| first == second);
        runs.map(|run| (run[0].0, &*self.lines[run[0].1].text)).collect()
    }

    /// The name of the method or the accessor that a line, counted from 1, belongs to.
    pub fn method_at(&self, line: usize) -> Option<&str> {
        let mut methods = self.members.iter().filter(|member| member.start.is_some());
        methods.find(|method| method.lines.contains(&line.wrapping_sub(1))).map(|it| &*it.name)
    }
}

impl Line {
    pub fn indent(&self) -> impl Iterator<Item = &'static str> {
        std::iter::repeat_n("    ", if self.text.is_empty() { 0 } else { self.depth })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.indent().try_for_each(|step| f.write_str(step))?;
        f.write_str(&self.text)
    }
}

impl fmt::Display for Decompiled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.member)?;
        self.address.map_or(Ok(()), |address| write!(f, " at {address}"))?;
        write!(f, ": {}", self.reason)
    }
}
