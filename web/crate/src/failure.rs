//! Why a request wasn't answered, in the command line's words.

use std::fmt::Display;
use std::path::Path;

use udonasm::project::FileError;
use udonasm::{Error, printable, shown};

pub type Answer = Result<serde_json::Value, Failure>;

pub struct Failure(pub String);

impl Failure {
    pub fn plain(message: impl Display) -> Self {
        let message = message.to_string();
        Self(format!("error: {}\n", Vec::from_iter(message.lines().map(printable)).join("\n")))
    }

    pub fn of(error: &FileError) -> Self {
        match &error.cause {
            Error::Source(report) => Self(report.render(&shown(&error.path), false)),
            _ => Self::plain(error),
        }
    }

    pub fn at(path: &Path) -> impl Fn(Error) -> Self {
        |cause| FileError { path: path.to_owned(), cause }.into()
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::of(&error)
    }
}
