//! The ways in which setting up or driving a world fails.

use std::fmt;

use crate::base::diagnostic::did_you_mean;
use crate::base::limits::Limit;
use crate::base::printable::printable;
use crate::catalog::Signature;
use crate::vm::{self, Address, Cause, Fault};

/// Why a world couldn't do what was asked. The message is safe to show on a terminal.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A program ran, and an instruction failed.
    #[error(transparent)]
    Stopped(Box<Stop>),
    /// Nothing in the world has this name.
    #[error("there is no {what} `{}`{}", printable(.name), Hint(.help))]
    Unknown {
        /// What it should have named.
        what: &'static str,
        /// The name that was asked for.
        name: String,
        /// A suggestion, if there is a similar name.
        help: Option<String>,
    },
    /// A name fits several things.
    #[error("`{}` could be {}", printable(.name), printable(.choices))]
    Ambiguous {
        /// The name that was asked for.
        name: String,
        /// Some of the names that tell them apart.
        choices: String,
    },
    /// A name can't be given or used so.
    #[error("`{}` {reason}", printable(.name))]
    Refused {
        /// The name.
        name: String,
        /// What is wrong, as the rest of a sentence.
        reason: &'static str,
    },
    /// A behaviour's program can't be loaded, or lacks an event.
    #[error("{}: {cause}", printable(.behaviour))]
    Program {
        /// The behaviour's name.
        behaviour: String,
        /// What its machine says.
        cause: Box<vm::Error>,
    },
    /// A value isn't one of the type that is needed.
    #[error("{}", printable(.0))]
    Value(String),
    /// A property was asked for that nothing has set.
    #[error("nothing has set `{}`", printable(.0))]
    Unset(String),
    /// The world is too large, a wait too long, or the network never comes to rest.
    #[error("the world is {0}")]
    Limit(#[from] Limit),
}

impl Error {
    pub(super) fn unknown<S: AsRef<str>>(
        what: &'static str,
        name: &str,
        known: impl IntoIterator<Item = S>,
    ) -> Self {
        Self::Unknown { what, name: name.to_owned(), help: did_you_mean(name, known) }
    }

    pub(super) fn ambiguous(name: &str, choices: impl ExactSizeIterator<Item = String>) -> Self {
        const SHOWN: usize = 4;
        let more = choices.len().saturating_sub(SHOWN);
        let shown = choices.take(SHOWN).map(|choice| format!("`{choice}`"));
        let all: Vec<_> = shown.chain((more > 0).then(|| format!("{more} more"))).collect();
        Self::Ambiguous { name: name.to_owned(), choices: all.join(" or ") }
    }

    pub(super) fn refused(name: &str, reason: &'static str) -> Self {
        Self::Refused { name: name.to_owned(), reason }
    }

    pub(super) fn in_program(behaviour: &str) -> impl Fn(vm::Error) -> Self {
        |cause| Self::Program { behaviour: behaviour.to_owned(), cause: Box::new(cause) }
    }
}

impl From<Cause> for Error {
    fn from(cause: Cause) -> Self {
        if let Cause::Limit(limit) = cause { limit.into() } else { Self::Value(cause.to_string()) }
    }
}

struct Hint<'a>(&'a Option<String>);

impl fmt::Display for Hint<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_ref().map_or(Ok(()), |help| write!(f, "; {}", printable(help)))
    }
}

/// A fault, and where in the world it happened.
#[derive(Debug, thiserror::Error)]
#[error("`{}` stopped for {}: {}", printable(.behaviour), printable(.player), self.reason())]
#[non_exhaustive]
pub struct Stop {
    /// Whose copy of the behaviour it was.
    pub player: String,
    /// The behaviour's name.
    pub behaviour: String,
    /// The position of its program among those that the setup was given, each counted once.
    pub program: usize,
    /// The instruction, and why it failed.
    pub fault: Fault,
    /// The nearest behaviours that were waiting for this event, and where, innermost first.
    pub senders: Vec<(String, Address)>,
}

impl Stop {
    /// The signature of the extern, if a stub for it would let the run go on.
    pub fn missing_stub(&self) -> Option<&str> {
        let signature = self.fault.instruction.strip_prefix("EXTERN, \"")?.strip_suffix('"')?;
        let lacks_answer =
            matches!(self.fault.cause, Cause::UnknownExtern(_) | Cause::NeedsEngine(_));
        (lacks_answer && Signature::parse(signature).is_some()).then_some(signature)
    }

    pub(super) fn reason(&self) -> String {
        match (&self.fault.cause, self.missing_stub()) {
            (Cause::UnknownExtern(_), Some(signature)) => {
                format!("nothing gives the result of {signature}")
            }
            (cause, _) => cause.to_string(),
        }
    }
}
