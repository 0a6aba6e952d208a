//! Program to text that assembles to the same file, and that can be edited.

mod code;
mod comments;
mod data;
mod fold;
mod labels;
mod lister;
mod named;
mod sdk;
mod settings;
mod slots;
mod tables;
mod type_names;
mod unique;
mod values;

pub(crate) use code::statement;
pub(crate) use comments::Remarks;
pub(crate) use lister::Form;
pub(crate) use named::Named;
pub(crate) use sdk::listing as sdk_listing;
pub(crate) use settings::{network_arguments, object_arguments};
pub(crate) use tables::{raw_sync_arguments, sync_arguments};
pub(crate) use unique::SEPARATOR;
pub(crate) use values::Speller;

use self::comments::Commenter;
use self::lister::{Lister, print_class};
use crate::base::limits::Limit;
use crate::program::Program;
use crate::program::SourceMap;
use crate::syntax::Printer;

/// A little above the mean of real programs.
const USUAL_LINE_LENGTH: usize = 64;

/// The text of a program, and where in it each part stands.
pub(crate) fn listing(
    program: &Program,
    with_addresses: bool,
) -> Result<(String, SourceMap), Limit> {
    list(&Named::of(program), Remarks { with_addresses, statements: &[] }, Form::Mapped)
}

pub(crate) fn list(
    named: &Named,
    remarks: Remarks,
    form: Form,
) -> Result<(String, SourceMap), Limit> {
    let program = named.analysis.code.program;
    let mut lister = Lister {
        program,
        named,
        speller: Speller::new(program),
        printer: Printer::new("\n"),
        map: SourceMap::default(),
        form,
        commenter: Commenter::new(named, remarks),
    };
    lister.printer.reserve(USUAL_LINE_LENGTH * (program.heap.len() + named.analysis.code.end()));
    print_class(&mut lister.printer, program);
    lister.asset_block();
    lister.data_block()?;
    lister.code_block()?;
    Ok((lister.printer.finish(), lister.map))
}
