//! Reads blobs through one `git cat-file`, since a process for each is slow.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use super::repository::Repository;
use crate::cli::failure::Failure;

pub struct Blobs(Mutex<Batch>);

struct Batch {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Blobs {
    pub fn of(repository: &Repository) -> Result<Self, Failure> {
        let mut command = repository.command();
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(Failure::GitMissing)?;
        let stdout =
            child.stdout.take().ok_or(Failure::GitMissing(io::ErrorKind::BrokenPipe.into()))?;
        Ok(Self(Mutex::new(Batch { child, answers: BufReader::new(stdout) })))
    }

    /// At most the first `length` bytes of a blob.
    pub fn read(&self, id: &str, length: usize) -> io::Result<Vec<u8>> {
        let Batch { child, answers } = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let questions = child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
        let size = size.ok_or_else(|| io::Error::other(format!("git lacks the object {id}")))?;
        let (mut blob, mut bytes) = (answers.by_ref().take(size), Vec::new());
        blob.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        io::copy(&mut blob, &mut io::sink())?;
        answers.read_exact(&mut [0]).map(|()| bytes)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // This closes git's input first, which ends it.
        let _ = self.child.wait();
    }
}
