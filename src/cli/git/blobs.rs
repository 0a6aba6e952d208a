//! Reads blobs through one `git cat-file`, since a process for each is slow.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::{Mutex, PoisonError};

use super::repository::Repository;
use crate::cli::failure::Failure;

/// Each scene asks for its programs and their `.meta` files again, and the revisions share most of
/// those. So small blobs are kept, until they take this much.
const LARGEST_KEPT: u64 = 256 << 10;
const MOST_KEPT: usize = 64 << 20;

pub struct Blobs(Mutex<Batch>);

struct Batch {
    child: Child,
    answers: BufReader<ChildStdout>,
    kept: HashMap<String, Vec<u8>>,
    room: usize,
}

impl Blobs {
    pub fn of(repository: &Repository) -> Result<Self, Failure> {
        let mut command = repository.command();
        command.args(["cat-file", "--batch"]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.spawn().map_err(Failure::GitMissing)?;
        let stdout =
            child.stdout.take().ok_or(Failure::GitMissing(io::ErrorKind::BrokenPipe.into()))?;
        let answers = BufReader::new(stdout);
        Ok(Self(Mutex::new(Batch { child, answers, kept: HashMap::new(), room: MOST_KEPT })))
    }

    /// At most the first `length` bytes of a blob.
    pub fn read(&self, id: &str, length: usize) -> io::Result<Vec<u8>> {
        let Batch { child, answers, kept, room } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(whole) = kept.get(id) {
            return Ok(whole[..length.min(whole.len())].to_vec());
        }
        let questions = child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?;
        questions.write_all(format!("{id}\n").as_bytes())?;
        let mut header = String::new();
        answers.read_line(&mut header)?;
        let size = header.split_whitespace().nth(2).and_then(|size| size.parse().ok());
        let size = size.ok_or_else(|| io::Error::other(format!("git lacks the object {id}")))?;
        let (mut blob, mut bytes) = (answers.by_ref().take(size), Vec::new());
        blob.by_ref().take(length as u64).read_to_end(&mut bytes)?;
        io::copy(&mut blob, &mut io::sink())?;
        answers.read_exact(&mut [0])?;
        if bytes.len() as u64 == size && size <= LARGEST_KEPT && bytes.len() <= *room {
            *room -= bytes.len();
            kept.insert(id.to_owned(), bytes.clone());
        }
        Ok(bytes)
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        // This closes git's input first, which ends it.
        let _ = self.child.wait();
    }
}
