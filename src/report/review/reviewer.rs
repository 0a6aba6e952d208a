//! Reviews two versions of a project, on all cores.

use std::io::BufRead;
use std::path::{Path, PathBuf};

use foldhash::HashSet;
use rayon::prelude::*;

use super::compare::{Comparer, View};
use super::model::{NotCompared, Review};
use super::pairing::{self, Pair};
use super::plan::{Plan, latest};
use super::{callers, helpers, scenes};
use crate::base::printable::shown;
use crate::catalog::Api;
use crate::container::{FileKind, Format};
use crate::project::input::Content;
use crate::project::names::is_users_script;
use crate::project::{FileError, Parts, Project, Role};

/// Makes a [`Review`].
///
/// ```
/// use udonasm::project::{Memory, Project};
/// use udonasm::report::Reviewer;
///
/// let [old, new] = ["NOP", "NOP NOP"].map(|code| {
///     let text = format!(".code_start  _start: {code}  .code_end");
///     Project::new("World", Memory::from_iter([("idle.uasm", text)]))
/// });
/// let review = Reviewer::new(&old, &new).folders();
/// assert_eq!(review.closing_count().unwrap(), "1 program changed, 0 unchanged");
/// ```
#[derive(Clone, Copy)]
pub struct Reviewer<'a> {
    comparer: Comparer<'a>,
    has_scenes: bool,
    progress: &'a (dyn Fn(usize) + Sync),
}

impl<'a> Reviewer<'a> {
    /// Each project may be narrowed to one place.
    pub fn new(old: &'a Project, new: &'a Project) -> Self {
        let comparer = Comparer { projects: [old, new], view: View::default(), api: None };
        Self { comparer, has_scenes: true, progress: &|_| {} }
    }

    /// Chooses how code is shown.
    pub fn view(self, view: View) -> Self {
        Self { comparer: Comparer { view, ..self.comparer }, ..self }
    }

    /// With an API list, enum members have their names.
    pub fn api(self, api: Option<&'a Api>) -> Self {
        Self { comparer: Comparer { api, ..self.comparer }, ..self }
    }

    /// Says whether the scenes and prefabs that are found are compared too, as they are by default.
    pub fn scenes(self, has_scenes: bool) -> Self {
        Self { has_scenes, ..self }
    }

    /// Calls `step` each time a program or a scene is done, with the number of all.
    pub fn progress(self, step: &'a (dyn Fn(usize) + Sync)) -> Self {
        Self { progress: step, ..self }
    }

    /// Compares two files, whatever they are called.
    pub fn files(self, paths: [&Path; 2]) -> Review {
        let versions = [0, 1].map(|side| shown(&self.comparer.projects[side].name_of(paths[side])));
        Review { versions, ..self.compare_files(paths) }
    }

    fn compare_files(self, paths: [&Path; 2]) -> Review {
        let projects = self.comparer.projects;
        if [0, 1].iter().all(|&side| projects[side].is_scene(paths[side])) {
            return scenes::compare(projects, &paths.map(|it| Some(it.into())))
                .unwrap_or_else(Review::from);
        }
        let parts = [0, 1].map(|side| {
            let (project, path) = (projects[side], paths[side]);
            let head = project.has(path).then(|| project.head(path).ok()).flatten();
            let is_source =
                matches!(head.as_deref().map(FileKind::of), Some(FileKind::Source { .. }));
            let whole = is_source.then(|| project.parts(path)).flatten();
            whole.or_else(|| Some(Parts { program: Some(path.into()), ..Parts::default() }))
        });
        self.comparer.program(&parts).unwrap_or_else(Review::from)
    }

    /// Compares all that is in the two folders.
    pub fn folders(self) -> Review {
        let projects = self.comparer.projects;
        let versions = projects.map(|project| {
            Vec::from_iter(project.places().map(|it| shown(&project.name_of(it)))).join(", ")
        });
        let mut review =
            Review { versions, unchanged_words: Some("unchanged"), ..Review::default() };
        let files = projects.map(|project| {
            let found = project.places().flat_map(|place| project.list(place));
            let found = found.filter_map(|file| file.map_err(|it| review.append(it.into())).ok());
            found.filter(|path| self.bears_on_udon(path)).collect()
        });
        let mut plan = Plan::of(projects, pairing::of_files(projects, files));
        // A prefab's change shows once, and not in each scene that uses it.
        for pairs in [&mut plan.scenes, &mut plan.archives] {
            *pairs = pairs.par_drain(..).filter(|pair| !are_equal(projects, pair)).collect();
        }
        review.append(self.carry_out(plan, |_| true));
        review
    }

    /// Compares two revisions, given the old and the new path of each file that differs in them. It
    /// leaves out what has no file that `is_wanted`.
    pub fn changes(
        self,
        files: &[[Option<PathBuf>; 2]],
        is_wanted: impl Fn(&Path) -> bool,
    ) -> Review {
        let projects = self.comparer.projects;
        let mut files = [files, &self.includers(files)].concat();
        files.retain(|pair| pair.iter().flatten().any(|path| self.bears_on_udon(path)));
        let changed: HashSet<_> = files.iter().flatten().flatten().cloned().collect();
        let is_rebuilt =
            |it: &Parts| it.source.iter().chain(&it.program).any(|it| changed.contains(it));
        let mut plan = Plan::of(projects, files);
        plan.programs.retain(|pair| pair.iter().flatten().flat_map(Parts::paths).any(&is_wanted));
        for pairs in [&mut plan.scenes, &mut plan.archives, &mut plan.scripts] {
            pairs.retain(|pair| pair.iter().flatten().any(|path| is_wanted(path)));
        }
        Review {
            unchanged_words: Some("rebuilt without change"),
            ..self.carry_out(plan, is_rebuilt)
        }
    }

    fn bears_on_udon(&self, path: &Path) -> bool {
        match Role::of(path) {
            Role::Scene => self.has_scenes,
            Role::Script => !path.iter().any(|folder| folder == "Editor"),
            role => matches!(role, Role::Program(_) | Role::Archive),
        }
    }

    /// The texts that are the same, and include a file that isn't.
    fn includers(&self, changed: &[Pair<PathBuf>]) -> Vec<Pair<PathBuf>> {
        let changed: HashSet<_> = changed.iter().flatten().flatten().collect();
        let differs = |path: &&PathBuf| {
            let [old, new] =
                self.comparer.projects.map(|project| match project.input(path).ok()?.content {
                    Content::Text(text) => Some(text.sources.all().replace('\r', "")),
                    Content::Compiled(_) => None,
                });
            old != new
        };
        let texts = self.comparer.projects[1].all_paths().iter();
        let texts =
            texts.filter(|it| Role::of(it) == Role::Program(Format::Text) && !changed.contains(it));
        texts.filter(differs).map(|path| [Some(path.clone()), Some(path.clone())]).collect()
    }

    /// `counts` says whether a program that is the same is worth counting.
    fn carry_out(&self, mut plan: Plan, counts: impl Fn(&Parts) -> bool) -> Review {
        let projects = self.comparer.projects;
        let count = plan.programs.len() + plan.scenes.len();
        let done = |outcome: Result<Review, FileError>| {
            (self.progress)(count);
            outcome.unwrap_or_else(Review::from)
        };
        let programs = plan.programs.par_iter().with_max_len(1);
        let mut programs: Vec<_> = programs.map(|it| done(self.comparer.program(it))).collect();
        for (pair, review) in plan.programs.iter().zip(&mut programs) {
            review.unchanged *= usize::from(pair.iter().flatten().any(&counts));
        }
        let scenes = plan.scenes.par_iter().with_max_len(1);
        let scenes: Vec<_> = scenes.map(|pair| done(scenes::compare(projects, pair))).collect();
        let in_review =
            plan.programs.iter().zip(&programs).filter(|(_, review)| !review.is_empty());
        let seen = in_review.filter_map(|([_, new], _)| new.as_ref()?.script.as_deref()).collect();
        plan.scripts.retain(|pair| latest(pair).is_some_and(|path| is_users_script(path)));
        let helpers = helpers::compare(projects, &plan.scripts, &seen);
        let archives = plan.archives.iter().map(|pair| {
            let side = usize::from(pair[1].is_some());
            let path = shown(&projects[side].name_of(latest(pair).map_or(Path::new(""), |it| it)));
            NotCompared::new(path, "an archive is only read when it is named").into()
        });
        let mut review = Review::default();
        for part in programs.into_iter().chain(scenes).chain([helpers]).chain(archives) {
            review.append(part);
        }
        callers::find(&mut review, projects[1], self.comparer.api);
        review
    }
}

/// Whether both versions are there, and have the same bytes.
fn are_equal(projects: [&Project; 2], pair: &Pair<PathBuf>) -> bool {
    let compare = || {
        let [old, new] = [0, 1].map(|side| projects[side].open(pair[side].as_ref()?).ok());
        let (mut old, mut new) = (old?, new?);
        loop {
            let (a, b) = (old.fill_buf().ok()?, new.fill_buf().ok()?);
            let length = a.len().min(b.len());
            if length == 0 || a[..length] != b[..length] {
                return Some(a.is_empty() && b.is_empty());
            }
            old.consume(length);
            new.consume(length);
        }
    };
    compare() == Some(true)
}
