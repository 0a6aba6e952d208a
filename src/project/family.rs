//! The scripts that UdonSharp compiles into one program: its class, with its other parts, its base
//! classes, and the static methods that those call.

use std::iter::zip;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::names::{depth_of_top, is_users_script, unity_project};
use super::outline::{Outline, outlines};
use super::set::Project;
use crate::program::{Program, ScriptMethod, ScriptWord};

/// A constant's value may name another, this many times over.
const DEEPEST_CONSTANT: usize = 4;
const LONGEST_CONSTANT: usize = 16;

/// Every class in the user's scripts.
#[derive(Default)]
pub struct Scripts {
    classes: Vec<(PathBuf, Outline)>,
    by_name: HashMap<String, Vec<usize>>,
    /// The class and the position of each static method.
    statics: HashMap<String, Vec<(usize, usize)>>,
    constants: HashMap<String, Vec<(usize, usize)>>,
}

/// What the project's scripts hold of one program.
#[derive(Default)]
pub struct Family<'a> {
    pub scripts: HashSet<&'a Path>,
    pub methods: Vec<ScriptMethod>,
}

impl Project {
    /// `path` is the file of `program`.
    pub(crate) fn family(&self, path: &Path, program: &Program) -> Family<'_> {
        let Some(class) = program.class_name() else { return Family::default() };
        let (namespace, name) = class.rsplit_once('.').unwrap_or(("", &class));
        // The folder of a loose file may be the user's home.
        let script = self.parts(path).and_then(|it| it.script);
        let is_loose = depth_of_top(path).is_none() && script.is_none();
        if is_loose && !self.has(&path.with_file_name(format!("{name}.cs"))) {
            return Family::default();
        }
        let scripts = self.scripts.get_or_init(|| Scripts::of(self));
        // A class may have been renamed since, with its script, or moved to another namespace.
        let by_source = script.and_then(|script| {
            let all = scripts.named(script.file_stem()?.to_str()?, &script);
            all.into_iter().find(|&it| scripts.classes[it].0 == script)
        });
        let own = by_source.or_else(|| scripts.find(name, namespace, path));
        own.map(|own| scripts.family(own)).unwrap_or_default()
    }

    /// The script at a path that a log gives, or else the only one of that name. The author's
    /// project may be laid out otherwise than the player's.
    pub(crate) fn script_like(&self, logged: &Path) -> Option<&Path> {
        let shared = |path: &Path| {
            let pairs = zip(path.iter().rev(), logged.iter().rev());
            pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        };
        let paths = self.all_paths().iter().map(PathBuf::as_path).filter(|it| shared(it) > 0);
        let mut ranked: Vec<_> = paths.map(|it| ((shared(it), self.covers(it)), it)).collect();
        ranked.sort_unstable();
        match ranked[..] {
            [.., (second, _), (best, _)] if second == best => None,
            _ => Some(ranked.last()?.1),
        }
    }
}

impl Scripts {
    fn of(project: &Project) -> Self {
        let mut scripts = Self::default();
        for path in project.all_paths().iter().filter(|path| is_users_script(path)) {
            for class in outlines(&project.read(path).unwrap_or_default()) {
                let index = scripts.classes.len();
                scripts.by_name.entry(class.name.clone()).or_default().push(index);
                for (at, method) in class.methods.iter().enumerate().filter(|it| it.1.is_static) {
                    let name = method.name.strip_prefix("get_").unwrap_or(&method.name);
                    scripts.statics.entry(name.to_owned()).or_default().push((index, at));
                }
                for (at, (name, _)) in class.constants.iter().enumerate() {
                    scripts.constants.entry(name.clone()).or_default().push((index, at));
                }
                scripts.classes.push((path.clone(), class));
            }
        }
        scripts
    }

    /// Those in the Unity project of the file `near`.
    fn named(&self, name: &str, near: &Path) -> Vec<usize> {
        let all = self.by_name.get(name).into_iter().flatten().copied();
        all.filter(|&it| unity_project(&self.classes[it].0) == unity_project(near)).collect()
    }

    /// The class that a name means in a namespace and a file. Of copies, that is the nearest.
    fn find(&self, name: &str, namespace: &str, near: &Path) -> Option<usize> {
        let rank = |&it: &usize| {
            let (path, class) = &self.classes[it];
            let in_scope = namespace.starts_with(&class.namespace).then_some(class.namespace.len());
            (in_scope, zip(path, near).take_while(|(a, b)| a == b).count())
        };
        let all = self.named(name, near);
        let best = all.iter().copied().max_by_key(rank)?;
        all.iter().all(|it| rank(it) < rank(&best) || self.are_parts(best, *it)).then_some(best)
    }

    fn are_parts(&self, first: usize, second: usize) -> bool {
        let [a, b] = [first, second].map(|it| &self.classes[it].1);
        first == second || a.is_partial && b.is_partial && a.namespace == b.namespace
    }

    /// A class and its base classes, each with all its parts.
    fn lineage(&self, own: usize) -> Vec<usize> {
        let (mut lineage, mut next) = (Vec::new(), Some(own));
        while let Some(index) = next.filter(|it| !lineage.contains(it)) {
            let (path, class) = &self.classes[index];
            let mut parts = self.named(&class.name, path);
            parts.retain(|&it| self.are_parts(index, it));
            let base = parts.iter().find_map(|&it| self.classes[it].1.base.as_deref());
            next = base.and_then(|base| self.find(base, &class.namespace, path));
            lineage.extend(parts);
        }
        lineage
    }

    fn family(&self, own: usize) -> Family<'_> {
        let lineage = self.lineage(own);
        let methods_of = |&class: &usize| {
            (0..self.classes[class].1.methods.len()).map(move |method| (class, method))
        };
        let mut members: Vec<_> = lineage.iter().flat_map(methods_of).collect();
        let mut seen: HashSet<_> = members.iter().copied().collect();
        let mut family = Family::default();
        family.scripts.extend(lineage.iter().map(|&it| &*self.classes[it].0));
        while let Some(&(class, method)) = members.get(family.methods.len()) {
            let (path, outline) = &self.classes[class];
            let method = &outline.methods[method];
            let names: HashSet<_> = method.words.iter().filter_map(ScriptWord::name).collect();
            let is_in_reach = |other: usize| {
                other == class
                    || lineage.contains(&other)
                    || outline.imports.contains(&self.classes[other].1.name)
                    || names.contains(&*self.classes[other].1.name)
            };
            for name in method.words.iter().filter_map(ScriptWord::name) {
                let called = self.statics.get(name).into_iter().flatten().copied();
                members.extend(called.filter(|&(other, at)| {
                    let (place, owner) = &self.classes[other];
                    (is_in_reach(other) || owner.methods[at].is_extension)
                        && unity_project(place) == unity_project(path)
                        && seen.insert((other, at))
                }));
            }
            let words = self.with_values(&method.words, &is_in_reach, DEEPEST_CONSTANT);
            let owner = if lineage.contains(&class) { "" } else { &outline.name }.to_owned();
            family.methods.push(ScriptMethod { owner, words, ..method.clone() });
            family.scripts.insert(path);
        }
        family
    }

    /// With the value of each constant in the place of its name.
    fn with_values(
        &self,
        words: &[ScriptWord],
        is_in_reach: &dyn Fn(usize) -> bool,
        depth: usize,
    ) -> Vec<ScriptWord> {
        let mut all = Vec::new();
        for word in words {
            let declared = word.name().and_then(|name| self.constants.get(name));
            match declared.into_iter().flatten().find(|(class, _)| is_in_reach(*class)) {
                Some(&(class, at)) if depth > 0 => {
                    let value = &self.classes[class].1.constants[at].1;
                    let value = &value[..value.len().min(LONGEST_CONSTANT)];
                    let value = self.with_values(value, &|it| it == class, depth - 1);
                    all.extend(value.into_iter().take(LONGEST_CONSTANT));
                }
                _ => all.push(word.clone()),
            }
        }
        all
    }
}
