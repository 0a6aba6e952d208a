//! A program together with text in which to point at its instructions.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;

use codespan_reporting::files::line_starts;

use crate::base::diagnostic::Sources;
use crate::base::printable::{defuse, printable, shortened};
use crate::catalog::Api;
use crate::container::Error;
use crate::disassemble;
use crate::program::{Address, Program};
use crate::project::Project;
use crate::project::input::{Assembled, Input};

/// How much of one line an excerpt shows.
const LONGEST_LINE: usize = 200;

/// A program with its source text, or with its disassembly if it came compiled.
#[derive(Clone, Debug)]
pub struct Listing {
    program: Program,
    source: Option<Assembled>,
}

impl Listing {
    /// Assembles the input if it is text. With an API list, enum members may be written by name.
    pub fn new(input: Input, api: Option<&Api>) -> Result<Self, Error> {
        let (program, source) = input.assemble(api)?;
        Ok(Self { program, source })
    }

    /// Has the project [inform](Project::inform) the program, which is that of the file at `path`.
    pub fn informed(mut self, project: &Project, path: &Path) -> Self {
        project.inform(path, &mut self.program);
        self
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Whether the program came compiled, so that its text is a disassembly.
    pub fn is_compiled(&self) -> bool {
        self.source.is_none()
    }

    /// The program, without its text.
    pub fn into_program(self) -> Program {
        self.program
    }

    /// The line of the instruction at a code address, marked, with `context` numbered lines on
    /// each side.
    pub fn excerpt(&self, address: u32, context: usize) -> Result<String, Error> {
        let (sources, map) = &*self.text_and_map()?;
        let span = map.instruction(Address(address));
        let file = sources.file_of(span);
        let (text, start) = (file.text, file.range(span).start);
        let marked = text[..start].matches('\n').count();
        let mut excerpt =
            file.name.map(|it| format!("  in {}:\n", printable(it))).unwrap_or_default();
        let lines = text.lines().enumerate().take(marked.saturating_add(context).saturating_add(1));
        for (index, line) in lines.skip(marked.saturating_sub(context)) {
            let line = defuse(&line[..line.floor_char_boundary(LONGEST_LINE)]);
            let _ = writeln!(
                excerpt,
                "{} {:>5} │ {line}",
                if index == marked { '>' } else { ' ' },
                index + 1
            );
        }
        Ok(excerpt)
    }

    /// Each one-line statement and each test with its place, as in `line 3: n = n - 1`, by the
    /// address of its first instruction.
    pub fn statements(&self) -> BTreeMap<Address, String> {
        let Some((sources, map)) = &self.source else { return BTreeMap::new() };
        let starts: Vec<Vec<_>> =
            sources.files().map(|it| line_starts(it.text).collect()).collect();
        let describe = |&(address, span)| {
            let file = sources.file_of(span);
            let range = file.range(span);
            let line = starts[file.index].partition_point(|&start| start <= range.start);
            let name = file.name.map(|name| format!(" of {name}")).unwrap_or_default();
            let text = format!("line {line}{name}: {}", shortened(&file.text[range], LONGEST_LINE));
            (address, printable(&text).into_owned())
        };
        map.statements.iter().map(describe).collect()
    }

    /// Which line each instruction stands on. For an included one, that is the `.include`.
    pub fn line_map(&self) -> Result<LineMap, Error> {
        let (sources, map) = &*self.text_and_map()?;
        let starts: Vec<_> = line_starts(sources.file(0).text).collect();
        let lines = map.instructions.iter().map(|(address, span)| {
            let span = sources.in_first_file(*span);
            (*address, starts.partition_point(|&start| start <= span.start as usize))
        });
        Ok(LineMap { lines: lines.collect(), end: self.program.code_end() })
    }

    fn text_and_map(&self) -> Result<Cow<'_, Assembled>, Error> {
        Ok(match &self.source {
            Some(source) => Cow::Borrowed(source),
            None => {
                let (text, map) = disassemble::listing(&self.program, true)?;
                Cow::Owned((Sources::new(text), map))
            }
        })
    }
}

impl From<Program> for Listing {
    fn from(program: Program) -> Self {
        Self { program, source: None }
    }
}

/// Code addresses and the lines of a [`Listing`], which count from 1.
///
/// ```
/// use udonasm::ir::Address;
/// use udonasm::{Input, Listing};
///
/// let text = ".code_start\n  NOP\n  JUMP, 0\n.code_end";
/// let lines = Listing::new(Input::read(text)?, None)?.line_map()?;
/// assert_eq!(lines.line(Address(4)), Some(3));
/// assert!(lines.addresses(3).eq([Address(4)]));
/// # Ok::<(), udonasm::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct LineMap {
    /// In address order.
    lines: Vec<(Address, usize)>,
    end: Address,
}

impl LineMap {
    /// The line of the instruction that holds the byte at `address`. `None` past the code.
    pub fn line(&self, address: Address) -> Option<usize> {
        let after = self.lines.partition_point(|(start, _)| *start <= address);
        self.lines[..after].last().filter(|_| address < self.end).map(|(_, line)| *line)
    }

    /// The instructions of a line. A line in a macro has one for each call.
    pub fn addresses(&self, line: usize) -> impl Iterator<Item = Address> + '_ {
        self.lines.iter().filter(move |(_, found)| *found == line).map(|(address, _)| *address)
    }
}
