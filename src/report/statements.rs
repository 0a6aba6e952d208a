//! The C# statement that an instruction of a world belongs to.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt;
use std::rc::Rc;

use serde::Serialize;

use crate::base::printable::shortened;
use crate::decompile::Decompiled;
use crate::facade::decompile::decompile;
use crate::facade::listing::{LineMap, Listing};
use crate::facade::scenario::LoadedScenario;
use crate::vm::Address;
use crate::world::Position;

const LONGEST_STATEMENT: usize = 160;

/// Where something happens in a program. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[non_exhaustive]
pub struct Statement {
    /// The class, or else the source or the file.
    pub program: String,
    /// The method.
    pub method: String,
    /// Its line in the text of a handwritten program.
    pub line: Option<usize>,
    /// As C#. Empty for what only enters and leaves a method.
    pub text: String,
}

/// One program, with its class.
pub struct Reading {
    pub title: String,
    pub listing: Listing,
    class: Decompiled,
    lines: Option<LineMap>,
}

/// Decompiles each of a scenario's programs once, when it is first asked for.
pub struct Readings<'l> {
    loaded: &'l LoadedScenario,
    read: RefCell<HashMap<usize, Option<Rc<Reading>>>>,
}

impl<'l> Readings<'l> {
    pub fn new(loaded: &'l LoadedScenario) -> Self {
        Self { loaded, read: RefCell::default() }
    }

    pub fn of(&self, program: usize) -> Option<Rc<Reading>> {
        let read = || {
            let (title, listing) =
                (self.loaded.title(program)?, self.loaded.listing(program)?.into_owned());
            let class = decompile(listing.program(), None).unwrap_or_default();
            let lines = (!listing.is_compiled()).then(|| listing.line_map().ok()).flatten();
            Some(Rc::new(Reading { title, listing, class, lines }))
        };
        self.read.borrow_mut().entry(program).or_insert_with(read).clone()
    }

    pub fn statement(&self, position: &Position) -> Option<Statement> {
        Some(self.of(position.program)?.statement(position.address))
    }
}

impl Reading {
    pub fn method(&self, address: Address) -> &str {
        self.class.method_holding(address).unwrap_or("(outside any method)")
    }

    /// Its line in the class, and its text.
    pub fn quote(&self, address: Address) -> Option<(usize, &str)> {
        self.class.statement_at(address)
    }

    pub fn statement(&self, address: Address) -> Statement {
        Statement {
            program: self.title.clone(),
            method: self.method(address).to_owned(),
            line: self.lines.as_ref().and_then(|lines| lines.line(address)),
            text: shortened(self.quote(address).map_or("", |(_, text)| text), LONGEST_STATEMENT),
        }
    }
}

impl fmt::Display for Statement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { program, method, line, text } = self;
        match line {
            Some(line) => write!(f, "{program}:{line}, in {method}")?,
            None => write!(f, "{program}.{method}")?,
        }
        if text.is_empty() { Ok(()) } else { write!(f, ": {text}") }
    }
}
