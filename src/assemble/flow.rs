//! Matches the words of branches and loops.

use super::assembly::Resolved;
use crate::base::diagnostic::{Code, Diagnostic, Span};
use crate::program::Address;
use crate::syntax::ast::Flow;

/// A body whose end is still to come.
pub struct Body {
    pub opener: Flow,
    pub span: Span,
    /// Where its test begins.
    pub start: Address,
    /// The jump that leaves it, or passes it by.
    pub exit: Address,
}

impl Body {
    fn closer(&self) -> Flow {
        if self.opener == Flow::While { Flow::WhileEnd } else { Flow::IfEnd }
    }

    pub fn unclosed(&self) -> Diagnostic {
        let (opener, closer) = (self.opener.spelling(), self.closer().spelling());
        Diagnostic::error(Code::Misplaced, self.span, format!("this `{opener}` has no `{closer}`"))
    }

    /// Whether `flow` may end this body.
    pub fn check_end(&self, flow: Flow, span: Span) -> Resolved<()> {
        if flow == self.closer() || (self.opener, flow) == (Flow::If, Flow::Else) {
            return Ok(());
        }
        let message =
            format!("expected `{}`, found `{}`", self.closer().spelling(), flow.spelling());
        Err(Diagnostic::error(Code::Misplaced, span, message)
            .related(self.span, "this is still open"))
    }
}

pub fn unopened(flow: Flow, span: Span) -> Diagnostic {
    let opener = if flow == Flow::WhileEnd { Flow::While } else { Flow::If };
    let message = format!("`{}` has no `{}` before it", flow.spelling(), opener.spelling());
    Diagnostic::error(Code::Misplaced, span, message)
}
