//! Works on many files in parallel, and reports on them in a stable order.

use std::collections::BTreeMap;

use indicatif::ProgressBar;
use rayon::prelude::*;
use udonasm::Error;
use udonasm::project::FileError;

use super::console::Console;
use super::failure::{Failure, Status};
use super::inputs::{Source, Sources};

/// How many results wait in memory before they are reported.
const CHUNK: usize = 128;

/// How the work on one file ended.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub status: Status,
    /// What the closing count calls such files.
    pub word: &'static str,
}

impl Outcome {
    pub fn yes(word: &'static str) -> Self {
        Self { status: Status::Yes, word }
    }

    pub fn written(has_changed: bool) -> Self {
        Self::yes(if has_changed { "written" } else { "unchanged" })
    }

    pub fn no(word: &'static str) -> Self {
        Self { status: Status::No, word }
    }
}

/// Calls `work` on each item in parallel, and `report` on each result in the items' order.
pub fn in_order<I: Sync, T: Send>(
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    mut report: impl FnMut(&I, T),
) {
    // One file needs no threads, and git asks for one at a time.
    if let [item] = items {
        return report(item, work(item));
    }
    let progress = ProgressBar::new(items.len() as u64);
    for chunk in items.chunks(CHUNK) {
        let results: Vec<_> =
            chunk.par_iter().with_max_len(1).map(&work).inspect(|_| progress.inc(1)).collect();
        progress
            .suspend(|| chunk.iter().zip(results).for_each(|(item, result)| report(item, result)));
    }
    progress.finish_and_clear();
}

/// Runs a command over its files. One that fails doesn't stop the rest.
pub fn run<T: Send>(
    sources: &Sources,
    console: &Console,
    work: impl Fn(&Source) -> Result<T, Failure> + Sync,
    mut finish: impl FnMut(&Source, T) -> Result<Outcome, Failure>,
) -> Status {
    let failed = |failure: &Failure| Outcome { status: console.fail(failure), word: "failed" };
    let mut outcomes: Vec<_> = Vec::new();
    for error in &sources.failures {
        console.fail_on(error);
        outcomes.push(Outcome { status: Status::Trouble, word: "failed" });
    }
    in_order(&sources.files, work, |source, result| {
        match result.and_then(|done| finish(source, done)) {
            Ok(outcome) => outcomes.push(outcome),
            Err(Failure::Input(FileError { cause: Error::NotAProgram, .. }))
                if source.is_found() => {}
            Err(Failure::Input(FileError {
                cause: cause @ (Error::NoProgram | Error::NoCompiledAsset),
                ..
            })) if source.is_found() => {
                console.note(&source.path, format_args!("skipped: {cause}"));
                outcomes.push(Outcome::yes("skipped"));
            }
            Err(failure) => outcomes.push(failed(&failure)),
        }
    });
    if !sources.is_single && (!sources.files.is_empty() || sources.failures.is_empty()) {
        console.say(&closing_count(&outcomes));
    }
    outcomes.iter().map(|outcome| outcome.status).max().unwrap_or(Status::Yes)
}

fn closing_count(outcomes: &[Outcome]) -> String {
    let mut counts = BTreeMap::new();
    for outcome in outcomes {
        *counts
            .entry((outcome.status != Status::Yes, outcome.word == "skipped", outcome.word))
            .or_insert(0) += 1;
    }
    let parts: Vec<_> =
        counts.iter().map(|((_, _, word), count)| format!("{count} {word}")).collect();
    match outcomes.len() {
        0 => "no programs found\n".to_owned(),
        1 => format!("1 file: {}\n", parts.join(", ")),
        files => format!("{files} files: {}\n", parts.join(", ")),
    }
}
