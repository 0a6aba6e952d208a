//! Assembles text, or takes a compiled program, and reports all that is doubtful in it.

use crate::assemble::{Assembly, Options, Text, assemble_text, assemble_with};
use crate::base::diagnostic::{Code, Findings, Report, Site, Span};
use crate::base::overlap::overlapped;
use crate::catalog::Api;
use crate::container::{Error, Format};
use crate::decompile::Decompiled;
use crate::facade::decompile::decompile;
use crate::facade::file::save;
use crate::facade::size::check_listing_size;
use crate::program::{Program, SourceMap};
use crate::project::input::{Content, Input, Note};
use crate::{disassemble, lint};

/// The warnings that rest on an address, a sent name or the class name, which a compiler's text lacks.
const NEED_CONSTANTS: [Code; 4] =
    [Code::UnsetJump, Code::MisspeltEvent, Code::EventParameter, Code::FallsThrough];

/// From this many bytes of code, checking a program takes longer than starting a thread.
const LARGE_CODE: usize = 16 << 10;

/// Assembles and checks programs.
///
/// ```
/// let checked = udonasm::Checker::new().text(".code_start  .export _start  _start: POP  .code_end");
/// assert!(checked.program.is_some());
/// assert_eq!(checked.report.codes().collect::<Vec<_>>(), ["stack-underflow"]);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Checker<'a> {
    options: Options<'a>,
}

/// What a [`Checker`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checked {
    /// The program, unless there are errors.
    pub program: Option<Program>,
    /// The errors and the warnings.
    pub report: Report,
}

/// What [`Checker::compile`] gives.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The program and the findings.
    pub checked: Checked,
    /// The file, unless there are errors.
    pub bytes: Option<Vec<u8>>,
}

impl Checked {
    fn of(program: Program, text: &Text, findings: Findings) -> Self {
        Self {
            program: (!findings.has_errors()).then_some(program),
            report: Report::in_files(&text.sources, findings),
        }
    }
}

impl<'a> Checker<'a> {
    /// A checker that knows no API list, and takes the whole language.
    pub fn new() -> Self {
        Self::default()
    }

    /// Checks externs and events against an API list, and takes enum members by name.
    pub fn api(self, api: Option<&'a Api>) -> Self {
        Self { options: Options { api, ..self.options } }
    }

    /// Makes an error of all that VRChat's own assembler would refuse.
    pub fn sdk(self, sdk_only: bool) -> Self {
        Self { options: Options { sdk_only, ..self.options } }
    }

    /// Assembles and checks text.
    pub fn text(self, source: &str) -> Checked {
        self.files(&Text::alone(source))
    }

    fn files(self, text: &Text) -> Checked {
        let Assembly { program, map, mut findings, is_whole, .. } =
            assemble_text(text, self.options);
        lint::check(&program, &map, self.options.api, is_whole, &mut findings);
        Checked::of(program, text, findings)
    }

    /// Checks a file as [`Checker::input`] does, and meanwhile [saves](save) its program, so that
    /// neither waits for the other. In the file, a program with no name has `name`.
    pub fn compile(self, input: Input, format: Format, name: &str) -> Result<Compiled, Error> {
        let (Content::Text(text), None) = (&input.content, input.caveat()) else {
            let checked = self.input(input)?;
            let bytes = checked.program.clone().map(|mut program| {
                program.container.name.get_or_insert_with(|| name.to_owned());
                check_listing_size(&program).and_then(|()| save(&program, format))
            });
            return Ok(Compiled { bytes: bytes.transpose()?, checked });
        };
        let Assembly { mut program, map, mut findings, is_whole, .. } =
            assemble_text(text, self.options);
        let own_name = program.container.name.clone();
        program.container.name.get_or_insert_with(|| name.to_owned());
        let (saved, fits) = overlapped(
            program.code.len() >= LARGE_CODE,
            || is_whole.then(|| save(&program, format)),
            || {
                lint::check(&program, &map, self.options.api, is_whole, &mut findings);
                if is_whole { check_listing_size(&program) } else { Ok(()) }
            },
        );
        program.container.name = own_name;
        let bytes = saved.filter(|_| !findings.has_errors()).map(|saved| fits.and(saved));
        Ok(Compiled { bytes: bytes.transpose()?, checked: Checked::of(program, text, findings) })
    }

    /// Checks a file of any kind. For a compiled one, see [`Checker::program`].
    pub fn input(self, input: Input) -> Result<Checked, Error> {
        self.titled(input, &title)
    }

    /// `title` says what to call a compiled program.
    pub(crate) fn titled(
        self,
        input: Input,
        title: &dyn Fn(&Program) -> String,
    ) -> Result<Checked, Error> {
        let lacks_constants = input.notes().contains(&Note::UnknownConstants);
        match input.content {
            Content::Text(text) => {
                let mut checked = self.files(&text);
                if lacks_constants {
                    NEED_CONSTANTS.iter().for_each(|code| checked.report.allow(code.name()));
                }
                Ok(checked)
            }
            Content::Compiled(program) => self.compiled(*program, title),
        }
    }

    /// Checks a program. The findings point into its disassembly, and unless it is handwritten,
    /// they are shown at their C# statements.
    pub fn program(self, program: Program) -> Result<Checked, Error> {
        self.compiled(program, &title)
    }

    fn compiled(
        self,
        program: Program,
        title: &dyn Fn(&Program) -> String,
    ) -> Result<Checked, Error> {
        let (text, map) = disassemble::listing(&program, false)?;
        let mut findings = Findings::default();
        lint::check(&program, &map, self.options.api, true, &mut findings);
        if self.options.sdk_only {
            findings.append(assemble_with(&text, self.options).findings);
        }
        let mut report = Report::new(&text, findings);
        // What the SDK's assembler would refuse is a matter of the text.
        if report.codes().next().is_some() && !self.options.sdk_only && !program.is_handwritten() {
            let class = decompile(&program, self.options.api).unwrap_or_default();
            let csharp = class.to_string();
            let lines: Vec<_> = csharp.lines().collect();
            report.place_in(title(&program), |span| site(span, &map, &class, &lines));
        }
        Ok(Checked { program: (report.errors() == 0).then_some(program), report })
    }
}

fn title(program: &Program) -> String {
    program.class_name().unwrap_or_else(|| program.name().unwrap_or("program").to_owned())
}

/// `None` for what is in no method, such as a declaration.
fn site(span: Span, map: &SourceMap, class: &Decompiled, lines: &[&str]) -> Option<Site> {
    let (address, _) = map.instructions.iter().find(|(_, at)| at.end > span.start)?;
    let is_label = map.entry_points.values().any(|&label| label == span);
    if map.instruction(*address) != span && !is_label {
        return None;
    }
    let method = class.method_holding(*address)?;
    // The plumbing at a method's end has no line, and would get the next method's first.
    let line =
        class.line(*address).filter(|&line| !is_label && class.method_at(line) == Some(method));
    let statement = line.and_then(|line| lines.get(line - 1)).map(|it| it.trim().to_owned());
    Some(Site { method: method.to_owned(), statement })
}
