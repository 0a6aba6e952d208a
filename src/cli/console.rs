//! Standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anstream::AutoStream;
use anstyle::{AnsiColor, Style};
use clap::ColorChoice;
use udonasm::project::FileError;
use udonasm::{Error, Report, printable};

use super::failure::{Failure, Status, shown};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// For scripts
    Json,
}

pub struct Console {
    pub stdout_color: bool,
    pub stderr_color: bool,
}

impl Console {
    pub fn new(choice: ColorChoice) -> Self {
        let decide = |detected: &dyn Fn() -> anstream::ColorChoice| match choice {
            ColorChoice::Auto => detected() != anstream::ColorChoice::Never,
            choice => choice == ColorChoice::Always,
        };
        Self {
            stdout_color: decide(&|| AutoStream::choice(&io::stdout())),
            stderr_color: decide(&|| AutoStream::choice(&io::stderr())),
        }
    }

    /// Writes a result. A reader that has gone away, as `head` does, is no failure.
    pub fn print(&self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        let mut stdout = io::stdout().lock();
        let written = match self.stdout_color && stdout.is_terminal() {
            // This turns on escape codes in a Windows console.
            true => write_and_flush(&mut AutoStream::always(stdout), bytes.as_ref()),
            false => write_and_flush(&mut stdout, bytes.as_ref()),
        };
        written.or_else(|cause| {
            if cause.kind() == io::ErrorKind::BrokenPipe {
                Ok(())
            } else {
                Err(Failure::Stdout(cause))
            }
        })
    }

    /// Writes a message. If that fails, there is nowhere left to say so.
    pub fn say(&self, text: &str) {
        let _ = match self.stderr_color {
            true => AutoStream::always(io::stderr()).write_all(text.as_bytes()),
            false => io::stderr().write_all(text.as_bytes()),
        };
    }

    pub fn note(&self, path: &Path, message: impl std::fmt::Display) {
        self.labelled("note", AnsiColor::Green, &format!("{}: {message}", shown(path)));
    }

    pub fn warn(&self, path: &Path, message: impl std::fmt::Display) {
        self.labelled("warning", AnsiColor::Yellow, &format!("{}: {message}", shown(path)));
    }

    pub fn findings(&self, path: &Path, report: &Report) {
        self.say(&report.render(&shown(path), self.stderr_color));
    }

    /// Reports a failure, and returns the status that it calls for.
    pub fn fail(&self, failure: &Failure) -> Status {
        match failure {
            Failure::Input(error) => self.fail_on(error),
            _ => self.labelled("error", AnsiColor::Red, &failure.to_string()),
        }
        failure.status()
    }

    pub fn fail_on(&self, error: &FileError) {
        match &error.cause {
            Error::Source(report) => self.findings(&error.path, report),
            _ => self.labelled("error", AnsiColor::Red, &error.to_string()),
        }
    }

    fn labelled(&self, label: &str, color: AnsiColor, message: &str) {
        let message = message.lines().map(printable).collect::<Vec<_>>().join("\n");
        let style = if self.stderr_color { color.on_default().bold() } else { Style::new() };
        self.say(&format!("{style}{label}{style:#}: {message}\n"));
    }
}

fn write_and_flush(stream: &mut impl Write, bytes: &[u8]) -> io::Result<()> {
    stream.write_all(bytes)?;
    stream.flush()
}
