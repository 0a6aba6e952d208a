//! The time and the peak memory of a process.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

use crate::Result;

/// A pair is run in turns for this long, and at least [`FEWEST_RUNS`] times.
const TIME_PER_PAIR: Duration = Duration::from_secs(5);
const FEWEST_RUNS: usize = 5;

/// Asks a new copy of the benchmark to run a job and print its peak memory. A child's peak starts
/// at its parent's size, and this process has grown large by then.
const MEMORY_FLAG: &str = "--peak-memory-of";

pub struct Job {
    program: String,
    arguments: Vec<OsString>,
}

impl Job {
    pub fn new(program: &str, line: &str) -> Self {
        Self { program: program.to_owned(), arguments: line.split(' ').map(Into::into).collect() }
    }

    pub fn with(mut self, paths: impl IntoIterator<Item = PathBuf>) -> Self {
        self.arguments.extend(paths.into_iter().map(Into::into));
        self
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).stdout(Stdio::null()).stderr(Stdio::null());
        // Cargo's library path would slow the start of every process.
        command.env("RAYON_NUM_THREADS", "2").env("UDONASM_API", "").env_remove("LD_LIBRARY_PATH");
        command
    }

    /// Only `diff` may answer no.
    fn check(&self, status: ExitStatus) -> Result<()> {
        let expected = i32::from(self.arguments.iter().take(2).any(|word| word == "diff"));
        if status.code() == Some(expected) {
            Ok(())
        } else {
            Err(format!("{:?} ended with {status}", self.arguments).into())
        }
    }

    /// In bytes.
    pub fn peak_memory(&self, folder: &Path) -> Result<f64> {
        let mut helper = Command::new(std::env::current_exe()?);
        let output = helper
            .arg(MEMORY_FLAG)
            .arg(&self.program)
            .args(&self.arguments)
            .current_dir(folder)
            .output()?;
        Ok(String::from_utf8(output.stdout)?.trim().parse()?)
    }
}

/// Does the work of [`MEMORY_FLAG`], if that is what the arguments ask for.
pub fn serve(arguments: &[String]) -> Option<Result<()>> {
    let (program, arguments) = arguments.strip_prefix(&[MEMORY_FLAG.to_owned()])?.split_first()?;
    let job = Job::new(program, &arguments.join(" "));
    let used = job.command().spawn().and_then(|child| child.wait4()).map_err(Into::into);
    Some(used.and_then(|used| job.check(used.status).map(|()| println!("{}", used.rusage.maxrss))))
}

/// The best time of each, in seconds. Whatever else the machine does only ever adds time, and the
/// two take turns so that both get its quiet moments.
pub fn best_times(jobs: [&Job; 2], folder: &Path) -> Result<[f64; 2]> {
    let (began, mut best, mut runs) = (Instant::now(), [Duration::MAX; 2], 0);
    while began.elapsed() < TIME_PER_PAIR || runs < FEWEST_RUNS {
        for (job, best) in jobs.iter().zip(&mut best) {
            let mut command = job.command();
            let start = Instant::now();
            job.check(command.current_dir(folder).status()?)?;
            *best = start.elapsed().min(*best);
        }
        runs += 1;
    }
    Ok(best.map(|time| time.as_secs_f64()))
}
