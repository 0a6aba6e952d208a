//! What is wrong with a scenario file, and where.

use std::fmt::Display;

use crate::base::printable::printable;

/// A mistake in a scenario file. The message is safe to show on a terminal.
#[derive(Debug, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct ScenarioError {
    /// Counts from 1.
    pub line: usize,
    /// What is wrong.
    pub message: String,
}

impl ScenarioError {
    pub(crate) fn new(line: usize, message: impl Display) -> Self {
        Self { line: line.max(1), message: printable(&message.to_string()).into_owned() }
    }

    pub(super) fn at<E: Display>(line: usize) -> impl Fn(E) -> Self {
        move |cause| Self::new(line, cause)
    }
}
