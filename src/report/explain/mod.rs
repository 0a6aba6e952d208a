//! Where each exception of a log happened, among all the programs that it may be from.

mod text;

use std::collections::HashMap;
use std::path::Path;

use serde::Serialize;

use super::page;
use crate::base::printable::shown;
use crate::catalog::Api;
use crate::container::Error;
use crate::inspect::{self, Crash, Fit, Site};
use crate::project::{FileError, Project};

/// The exceptions of a log, and the places that fit each.
#[derive(Debug)]
pub struct Explanation {
    crashes: Vec<Crash>,
    /// One for each crash.
    exceptions: Vec<Exception>,
}

/// One exception, with its repeats.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Exception {
    /// The line of the log on which it starts.
    pub line: usize,
    /// When it first happened, if the log says.
    pub time: Option<String>,
    /// How often it happened.
    pub count: usize,
    /// What .NET said.
    pub message: String,
    /// The program counter.
    pub counter: Option<u32>,
    /// The extern that threw.
    #[serde(rename = "extern")]
    pub name: Option<String>,
    /// Whether the log has the heap.
    pub has_dump: bool,
    /// The class that the heap names.
    pub dumped_class: Option<String>,
    /// The places that fit best.
    pub fits: Vec<Candidate>,
    /// The programs that have the dumped class, and other code.
    pub other_builds: Vec<String>,
}

/// A place that fits an exception.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Candidate {
    /// The program's file.
    pub path: String,
    /// What the program is called.
    pub name: String,
    /// Whether its every value agrees with the dump.
    pub is_sure: bool,
    /// The place.
    #[serde(flatten)]
    pub site: Site,
}

/// How one program bears on the exceptions.
#[derive(Debug)]
pub struct Search {
    path: String,
    name: String,
    fits: Vec<(usize, Fit)>,
}

impl Explanation {
    /// Reads a log. As yet, nothing fits.
    pub fn of(log: &[u8]) -> Result<Self, Error> {
        let crashes = inspect::crashes(log)?;
        Ok(Self { exceptions: crashes.iter().map(Exception::of).collect(), crashes })
    }

    /// Looks in one program. Several searches can run at once.
    pub fn search(
        &self,
        project: &Project,
        path: &Path,
        api: Option<&Api>,
    ) -> Result<Search, FileError> {
        let program = project.input(path)?.into_program(api).map_err(project.blame(path))?;
        let fits = inspect::locate(&self.crashes, &program, api);
        let name = if fits.is_empty() { String::new() } else { project.title(path, &program) };
        Ok(Search { path: shown(&project.name_of(path)), name, fits })
    }

    /// A program whose every value agrees with the dump rules out those that only nearly do.
    pub fn add(&mut self, Search { path, name, fits }: Search) {
        for (index, fit) in fits {
            let Some(exception) = self.exceptions.get_mut(index) else { continue };
            let (path, is_sure) = (path.clone(), matches!(fit, Fit::Sure(_)));
            let (Fit::Sure(site) | Fit::Likely(site)) = fit else {
                exception.other_builds.push(path);
                continue;
            };
            exception.fits.retain(|it| it.is_sure >= is_sure);
            if exception.fits.iter().all(|it| it.is_sure == is_sure) {
                exception.fits.push(Candidate { path, name: name.clone(), is_sure, site });
            }
        }
    }

    /// Each once, in the order of the log.
    pub fn exceptions(&self) -> Vec<Exception> {
        without_repeats(self.exceptions.clone())
    }

    /// For people. `log` is what to call the log.
    pub fn text(&self, log: &str) -> String {
        text::render(log, &self.exceptions())
    }

    /// For scripts.
    pub fn json(&self) -> String {
        page::json(&HashMap::from([("exceptions", self.exceptions())]))
    }
}

impl Exception {
    fn of(crash: &Crash) -> Self {
        Self {
            line: crash.line,
            time: crash.time.clone(),
            count: crash.count,
            message: crash.message().to_owned(),
            counter: crash.counter().map(|address| address.0),
            name: crash.extern_name().map(str::to_owned),
            has_dump: crash.has_dump(),
            dumped_class: crash.class().map(str::to_owned),
            fits: Vec::new(),
            other_builds: Vec::new(),
        }
    }
}

/// Two dumps of one fault differ in values that have no bearing on it.
fn without_repeats(answers: Vec<Exception>) -> Vec<Exception> {
    let (mut kept, mut positions) = (Vec::<Exception>::new(), HashMap::new());
    for answer in answers {
        let place = |it: &Candidate| {
            (it.path.clone(), it.site.address, it.site.callers.clone(), it.site.cause.clone())
        };
        let places: Vec<_> = answer.fits.iter().map(place).collect();
        let said = (answer.message.clone(), answer.name.clone(), answer.dumped_class.clone());
        match *positions.entry((said, answer.counter, places)).or_insert(kept.len()) {
            position if position < kept.len() => kept[position].count += answer.count,
            _ => kept.push(answer),
        }
    }
    kept
}
