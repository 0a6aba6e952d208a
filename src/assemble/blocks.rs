//! Checks that each statement stands in a block that takes it, and sets macro bodies aside.

use foldhash::HashSet;

use super::macros::{Macro, library};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span};
use crate::syntax::ast::{Block, Directive, Marker, Statement, StatementKind};
use crate::syntax::spelling::read_name;

#[derive(Default)]
pub struct Structure<'a> {
    /// Runs of statements outside macros, each with the block it counts as standing in.
    pub runs: Vec<(Block, &'a [Statement<'a>])>,
    pub macros: Vec<Macro<'a>>,
}

pub fn read<'a>(statements: &'a [Statement<'a>], findings: &mut Findings) -> Structure<'a> {
    let mut structure = Structure::default();
    let mut open: Option<(Block, &Statement)> = None;
    let is_marker = |statement: &Statement| {
        matches!(statement.kind, StatementKind::Marker(_) | StatementKind::MacroStart(_))
    };
    for run in statements.chunk_by(|a, b| !is_marker(a) && !is_marker(b)) {
        let first = &run[0];
        let marker = match &first.kind {
            StatementKind::Marker(marker) => *marker,
            StatementKind::MacroStart(header) => {
                structure.macros.push(Macro { header, body: &[], is_built_in: false });
                Marker::Start(Block::Macro)
            }
            _ => {
                structure.add_run(open.map(|(block, _)| block), run, findings);
                continue;
            }
        };
        match (open, marker) {
            (Some((block, _)), Marker::End(ended)) if block == ended => {}
            (Some((block, start)), _) => findings.add(unclosed(block, start.span, first.span)),
            (None, Marker::End(block)) => {
                let message = format!("`.{0}_end` has no `.{0}_start` before it", block.word());
                findings.add(Diagnostic::error(Code::Misplaced, first.span, message));
            }
            (None, Marker::Start(_)) => {}
        }
        open = if let Marker::Start(block) = marker { Some((block, first)) } else { None };
    }
    if let (Some((block, start)), Some(last)) = (open, statements.last()) {
        findings.add(unclosed(
            block,
            start.span,
            Span { start: last.span.end, end: last.span.end },
        ));
    }
    structure
}

/// Adds the built-in macros, but for those whose names the text uses itself.
pub fn add_library(structure: &mut Structure) {
    let own: HashSet<_> = structure.macros.iter().map(|it| &it.header.name.spelling).collect();
    let mut library = read(library(), &mut Findings::default()).macros;
    library.retain(|definition| !own.contains(&definition.header.name.spelling));
    structure.macros.extend(library.into_iter().map(|it| Macro { is_built_in: true, ..it }));
}

fn unclosed(block: Block, start: Span, noticed: Span) -> Diagnostic {
    Diagnostic::error(Code::Misplaced, noticed, format!("expected `.{}_end`", block.word()))
        .related(start, "the block starts here")
}

impl<'a> Structure<'a> {
    fn add_run(&mut self, block: Option<Block>, run: &'a [Statement<'a>], findings: &mut Findings) {
        let is_placed = |statement: &Statement| {
            block.is_some_and(|block| homes(statement).is_none_or(|homes| homes.contains(&block)))
        };
        let mut misplaced = run
            .iter()
            .filter(|statement| !is_placed(statement))
            .filter_map(|statement| Some((statement, homes(statement)?[0])));
        // Outside any block, one error says it all.
        let first = misplaced.next();
        for (statement, home) in first.into_iter().chain(misplaced.filter(|_| block.is_some())) {
            let message = format!("this belongs between `.{0}_start` and `.{0}_end`", home.word());
            let help = (block == Some(Block::Macro))
                .then(|| "a macro holds instructions, macro calls and `@local` labels".to_owned());
            findings
                .add(Diagnostic::error(Code::Misplaced, statement.span, message).maybe_help(help));
        }
        match (block, self.macros.last_mut()) {
            (Some(Block::Macro), Some(definition)) => definition.body = run,
            _ => {
                self.runs.push((block.or(first.map(|(_, home)| home)).unwrap_or(Block::Code), run))
            }
        }
    }
}

/// The blocks that take a statement. `None` if any does, or if it has been reported already.
fn homes(statement: &Statement) -> Option<&'static [Block]> {
    Some(match &statement.kind {
        StatementKind::Directive(Directive::Include, _) => return None,
        StatementKind::Directive(directive, _) => directive.blocks(),
        StatementKind::Variable(_) => &[Block::Data],
        StatementKind::Label(name) if !read_name(&name.spelling).1 => &[Block::Code],
        StatementKind::Label(_)
        | StatementKind::Instruction(..)
        | StatementKind::MacroCall(_)
        | StatementKind::Short(_)
        | StatementKind::Flow(..) => &[Block::Code, Block::Macro],
        _ => return None,
    })
}
