//! Why a command, or its work on one file, didn't succeed, and the exit status that says so.

use std::io;
use std::path::{Path, PathBuf};

use udonasm::project::FileError;
pub use udonasm::shown;
use udonasm::{ApiError, Error, vm};

/// In order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Yes = 0,
    No = 1,
    Trouble = 2,
}

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{}: can't be written: {cause}", shown(.path))]
    Write { path: PathBuf, cause: io::Error },
    #[error("standard output can't be written: {0}")]
    Stdout(io::Error),
    #[error(transparent)]
    Input(#[from] FileError),
    #[error("{}: {cause}", shown(.path))]
    Api { path: PathBuf, cause: ApiError },
    #[error("{}: {cause}; `udonasm api install` replaces it", shown(.path))]
    InstalledApi { path: PathBuf, cause: ApiError },
    #[error(
        "{url}: can't be downloaded: {cause}\nget the file in another way, and run `udonasm api install FILE`"
    )]
    Download { url: String, cause: Box<ureq::Error> },
    #[error("{}: not installed: its SHA-256 is {found}, and should be {wanted}", shown(.path))]
    Checksum { path: PathBuf, found: String, wanted: String },
    #[error("{}: {cause}", shown(.path))]
    Run { path: PathBuf, cause: Box<vm::Error> },
    #[error("{}:{line}: {message}", shown(.path))]
    Scenario { path: PathBuf, line: usize, message: String },
    /// A file that is fine, but can't be used as asked.
    #[error("{}: {reason}", shown(.path))]
    Refused { path: PathBuf, reason: &'static str },
    #[error("{}: can't be written: {what} is there; `--force` replaces it", shown(.path))]
    InTheWay { path: PathBuf, what: &'static str },
    #[error("git can't be run: {0}")]
    GitMissing(io::Error),
    #[error("`git {command}` failed: {message}")]
    Git { command: String, message: String },
    #[error("{0}")]
    Usage(&'static str),
}

impl Failure {
    pub fn input(path: &Path) -> impl Fn(Error) -> Self {
        |cause| FileError { path: path.to_owned(), cause }.into()
    }

    pub fn read(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::input(path)(Error::Read(cause))
    }

    pub fn write(path: &Path) -> impl Fn(io::Error) -> Self {
        |cause| Self::Write { path: path.to_owned(), cause }
    }

    pub fn refused(path: &Path, reason: &'static str) -> Self {
        Self::Refused { path: path.to_owned(), reason }
    }

    pub fn in_the_way(path: &Path, what: &'static str) -> Self {
        Self::InTheWay { path: path.to_owned(), what }
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Input(FileError { cause: Error::Source(report), .. })
                if !report.is_over_limit() =>
            {
                Status::No
            }
            Self::Input(FileError { cause: Error::Inexpressible(_), .. }) => Status::No,
            Self::Run { cause, .. }
                if matches!(**cause, vm::Error::Fault(_) | vm::Error::Unloadable(_)) =>
            {
                Status::No
            }
            _ => Status::Trouble,
        }
    }
}
