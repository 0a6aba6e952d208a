//! What the printers of a listing's three blocks share.

use super::comments::Commenter;
use super::named::Named;
use super::values::Speller;
use crate::base::limits::Limit;
use crate::base::printable::printable;
use crate::program::{Program, SourceMap};
use crate::syntax::Printer;

pub fn print_class(printer: &mut Printer, program: &Program) {
    if let Some(class) = program.class_name() {
        printer.comment_line(0, &format!("# class {}", printable(&class)));
        printer.blank_line();
    }
    if program.lacks_constants {
        printer
            .comment_line(0, "# The constants are unknown, since the compiled asset is missing.");
        printer.blank_line();
    }
}

/// How the code is listed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// Plain, with the place of each instruction in the map, which is its largest part.
    Mapped,
    /// Calls and copies are one line each.
    Folded,
}

pub struct Lister<'p> {
    pub program: &'p Program,
    pub named: &'p Named<'p>,
    pub speller: Speller<'p>,
    pub printer: Printer,
    pub map: SourceMap,
    pub form: Form,
    pub commenter: Commenter<'p>,
}

impl Lister<'_> {
    pub fn check_size(&self) -> Result<(), Limit> {
        Limit::LISTING_SIZE.check(self.printer.size() - self.commenter.size)
    }
}
