//! Where each exception of a log happened, among all the programs that it may be from.

mod suspect;
mod text;

use std::collections::{HashMap, HashSet};
use std::hash::Hash;
use std::path::Path;

use serde::Serialize;

use self::suspect::{Kinship, Suspect};
use super::page;
use crate::base::printable::shown;
use crate::catalog::Api;
use crate::container::Error;
use crate::inspect::{self, Crash, Excerpt, Fit, Nearby, ScriptPlace, Site};
use crate::project::{FileError, Project};

/// The exceptions of a log, and the places that fit each.
#[derive(Debug)]
pub struct Explanation {
    crashes: Vec<Crash>,
    /// One for each crash.
    exceptions: Vec<Exception>,
    has_programs: bool,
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
    /// The slots that it was called on.
    pub slots: Vec<u32>,
    /// Where UdonSharp says that it happened.
    pub script: Option<ScriptPlace>,
    /// That script, if it was found.
    pub source: Option<Quotation>,
    /// Whether the log has the heap.
    pub has_dump: bool,
    /// The class that the heap names.
    pub dumped_class: Option<String>,
    /// The places that fit best.
    pub fits: Vec<Candidate>,
    /// The programs that have the dumped class, and other code.
    pub other_builds: Vec<String>,
    /// If nothing fits, the statement of another build that is most like the one that threw.
    pub nearest: Option<Nearest>,
}

/// A piece of a script.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Quotation {
    /// The script's file.
    pub path: String,
    /// The piece.
    #[serde(flatten)]
    pub excerpt: Excerpt,
}

/// A statement that may stand for one of the build that crashed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Nearest {
    /// The statement.
    #[serde(flatten)]
    pub place: Candidate,
    /// How many statements it was chosen from.
    pub among: usize,
    /// Whether the log names its class or its script.
    pub is_named: bool,
    #[serde(skip)]
    distance: (usize, u64),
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
    nearby: Vec<(usize, Kinship, Nearby)>,
}

impl Explanation {
    /// Reads a log. As yet, nothing fits.
    pub fn of(log: &[u8]) -> Result<Self, Error> {
        let crashes = inspect::crashes(log)?;
        let exceptions = crashes.iter().map(Exception::of).collect();
        Ok(Self { exceptions, crashes, has_programs: false })
    }

    /// Quotes the scripts that the log names, as far as a project has them. This comes first, since
    /// a search goes by them.
    pub fn read_scripts(&mut self, project: &Project) {
        let mut quotations = HashMap::new();
        for (crash, exception) in self.crashes.iter().zip(&mut self.exceptions) {
            let quote = || {
                let path = project.script_like(crash.script()?.path.as_ref())?;
                let excerpt = Excerpt::of(crash, &project.read(path).ok()?)?;
                Some(Quotation { path: shown(&project.name_of(path)), excerpt })
            };
            if exception.source.is_none() {
                let quotation = quotations.entry(exception.as_logged()).or_insert_with(quote);
                exception.source.clone_from(quotation);
            }
        }
    }

    /// Looks in one program. Several searches can run at once.
    pub fn search(
        &self,
        project: &Project,
        path: &Path,
        api: Option<&Api>,
    ) -> Result<Search, FileError> {
        let suspect = Suspect::read(project, path, api)?;
        let mut fits = inspect::locate(&self.crashes, &suspect.program, api);
        fits.retain(|&(index, _)| {
            let kinship = self.kinship(index, &suspect);
            self.crashes[index].has_dump() || matches!(kinship, Kinship::Named | Kinship::Unknown)
        });
        let name = if fits.is_empty() { String::new() } else { suspect.title() };
        Ok(Search { path: shown(&project.name_of(path)), name, fits, nearby: Vec::new() })
    }

    /// Whether [`search_nearby`](Self::search_nearby) has anything to look for.
    pub fn lacks_fits(&self) -> bool {
        self.exceptions.iter().any(|it| it.fits.is_empty() && it.name.is_some())
    }

    /// Looks in one program, as another build, for the exceptions that no search has placed.
    pub fn search_nearby(
        &self,
        project: &Project,
        path: &Path,
        api: Option<&Api>,
    ) -> Result<Search, FileError> {
        let (suspect, mut seen) = (Suspect::read(project, path, api)?, HashSet::new());
        let open = (0..self.crashes.len()).filter(|&it| self.exceptions[it].fits.is_empty());
        let open = open.filter(|&it| seen.insert(self.exceptions[it].as_logged()));
        let open = open.map(|it| (it, self.kinship(it, &suspect)));
        let open: Vec<_> = open.filter(|(_, kinship)| *kinship != Kinship::Other).collect();
        let crash = |&(it, _): &(usize, _)| (&self.crashes[it], self.exceptions[it].logged_line());
        let found = inspect::nearby(&Vec::from_iter(open.iter().map(crash)), &suspect.program, api);
        let nearby = open.into_iter().zip(found).filter_map(|((index, kinship), found)| {
            // Another class is only worth naming if it has the very slots.
            let found = found.filter(|it| kinship != Kinship::Doubtful || it.distance.1 == 0)?;
            Some((index, kinship, found))
        });
        let (name, path) = (suspect.title(), shown(&project.name_of(path)));
        Ok(Search { path, name, fits: Vec::new(), nearby: nearby.collect() })
    }

    fn kinship(&self, index: usize, suspect: &Suspect) -> Kinship {
        let found = self.exceptions[index].source.as_ref().map(|it| &it.path);
        suspect.kinship(&self.crashes[index], found)
    }

    /// A program whose every value agrees with the dump rules out those that only nearly do.
    pub fn add(&mut self, Search { path, name, fits, nearby }: Search) {
        self.has_programs = true;
        for (index, kinship, Nearby { site, distance, among }) in nearby {
            let Some(exception) = self.exceptions.get_mut(index) else { continue };
            let place = Candidate { path: path.clone(), name: name.clone(), is_sure: false, site };
            exception.offer(Nearest {
                place,
                among,
                is_named: kinship == Kinship::Named,
                distance,
            });
        }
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
        text::render(log, &self.exceptions(), self.has_programs)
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
            slots: crash.slots().iter().map(|slot| slot.0).collect(),
            script: crash.script().cloned(),
            source: None,
            nearest: None,
        }
    }

    /// Whether it has exactly one place, in a program or in a script.
    pub fn is_placed(&self) -> bool {
        self.fits.len() == 1 || self.logged_line().is_some()
    }

    /// All that the log says of it, but for the dumps.
    fn as_logged(&self) -> impl Hash + Eq + use<> {
        let said = (self.message.clone(), self.name.clone(), self.dumped_class.clone());
        (said, self.counter, self.slots.clone(), self.script.clone())
    }

    /// The line that the log names, unless the script has changed there.
    fn logged_line(&self) -> Option<&str> {
        let excerpt = &self.source.as_ref().filter(|it| !it.excerpt.has_moved)?.excerpt;
        Some(&excerpt.lines.iter().find(|it| it.is_fault)?.text)
    }

    fn offer(&mut self, mut offer: Nearest) {
        if let Some(best) = self.nearest.take().filter(|it| it.is_named >= offer.is_named) {
            let among = best.among + if best.is_named == offer.is_named { offer.among } else { 0 };
            if (!best.is_named, best.distance) <= (!offer.is_named, offer.distance) {
                offer = best;
            }
            offer.among = among;
        }
        self.nearest = Some(offer);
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
        match *positions.entry((answer.as_logged(), places)).or_insert(kept.len()) {
            position if position < kept.len() => kept[position].count += answer.count,
            _ => kept.push(answer),
        }
    }
    kept
}
