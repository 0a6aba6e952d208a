//! Gathers the classes of a Unity project, so that each can be printed in the types of the others.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::classes::id_of;
use super::names::{Role, is_in_program_folder, project_path, unity_project};
use super::parts::Parts;
use super::set::Project;
use super::source::declarations;
use crate::catalog::{Type, udon_name};
use crate::container::Format;
use crate::program::{Declarations, Peer, Peers, Program};

/// The programs of one Unity project.
#[derive(Default)]
pub struct Gathering {
    peers: Arc<Peers>,
    /// The builds of a class other than the one that stands for it.
    spares: HashSet<PathBuf>,
    /// A name for each program without a class, which no other has.
    graphs: HashMap<PathBuf, String>,
}

impl Project {
    /// Adds to the program of the file at `path` what its source asset declares, and the other
    /// classes of its project, so that its C# speaks in their types. The first call reads all of the
    /// project's programs, except for a file that was named and is in no Unity project.
    pub fn introduce(&self, path: &Path, program: &mut Program) {
        let parts = self.parts(path).unwrap_or_default();
        program.origin.declared = self.declarations(&parts, program);
        if let Some(gathering) = self.gathering(path) {
            let file = parts.program.as_deref().unwrap_or(path);
            program.origin.peers = Some(gathering.peers.clone());
            program.origin.is_spare = gathering.spares.contains(file);
            program.origin.name =
                gathering.graphs.get(file).cloned().or(program.origin.name.take());
        }
    }

    pub(crate) fn declarations(&self, parts: &Parts, program: &Program) -> Option<Declarations> {
        let source = parts.source.as_ref().filter(|_| program.class_name().is_some())?;
        declarations(&self.read(source).ok()?)
    }

    pub(crate) fn peers(&self, path: &Path) -> Option<Arc<Peers>> {
        Some(self.gathering(path)?.peers.clone())
    }

    fn gathering(&self, path: &Path) -> Option<Arc<Gathering>> {
        let is_in_project = project_path(path).contains('/') || is_in_program_folder(path);
        (is_in_project || !self.is_named(path)).then_some(())?;
        let mut all = self.gatherings.lock().ok()?;
        Some(
            all.entry(unity_project(path))
                .or_insert_with_key(|top| self.gather(top).into())
                .clone(),
        )
    }

    fn gather(&self, top: &Path) -> Gathering {
        let mut builds = self.builds(top);
        // The build that a source points at is the one that Unity runs.
        builds.sort_by_key(|(_, has_source, _)| !has_source);
        let (mut gathering, mut peers) = (Gathering::default(), Peers::default());
        let mut graphs = Vec::new();
        for (path, _, program) in builds {
            let class = program.class_name();
            if class.as_ref().is_some_and(|it| peers.classes.contains_key(it)) {
                gathering.spares.insert(path);
                continue;
            }
            note_names(&mut peers, class.as_ref(), &program);
            match class {
                Some(class) => {
                    let peer = Peer { program: Some(program), ..Peer::default() };
                    peers.classes.insert(class, peer);
                }
                None => graphs.push((self.title(&path, &program), path)),
            }
        }
        peers.ids = peers.classes.keys().map(|name| (id_of(name), name.clone())).collect();
        self.add_bases(&mut peers);
        add_enums(&mut peers);
        self.find_members(&mut peers.enums);
        for name in peers.classes.keys().chain(peers.enums.keys()) {
            let short = name.rsplit(['.', '+']).next().unwrap_or_default();
            *peers.short_names.entry(short.to_owned()).or_default() += 1;
        }
        let mut taken: HashSet<_> = peers.short_names.keys().map(|it| spelling(it)).collect();
        for (title, path) in graphs {
            let numbered = (2..).map(|number| format!("{title}{number}"));
            let name =
                [title.clone()].into_iter().chain(numbered).find(|it| taken.insert(spelling(it)));
            peers.short_names.extend(name.clone().map(|it| (it, 1)));
            gathering.graphs.extend(name.map(|it| (path, it)));
        }
        Gathering { peers: peers.into(), ..gathering }
    }

    /// Each compiled program that can be read, with its file and whether it has a source.
    fn builds(&self, top: &Path) -> Vec<(PathBuf, bool, Program)> {
        let is_compiled =
            |path: &Path| Role::of(path).format().is_some_and(|it| it != Format::Text);
        let paths =
            self.all_paths().iter().filter(|it| is_compiled(it) && unity_project(it) == top);
        let build = |path: &PathBuf| {
            let input = self.own(path).ok()?.into_input().ok().filter(|it| it.text().is_none())?;
            let (mut program, parts) = (input.into_program(None).ok()?, self.parts(path)?);
            program.origin.declared = self.declarations(&parts, &program);
            Some((path.clone(), parts.source.is_some(), program))
        };
        paths.filter_map(build).collect()
    }

    fn add_bases(&self, peers: &mut Peers) {
        let programs =
            || peers.classes.iter().filter_map(|(name, it)| Some((name, it.program.as_ref()?)));
        let declared = programs().filter_map(|(_, it)| it.origin.declared.as_ref());
        let types = declared.flat_map(|it| it.fields.values()).map(|it| it.element().0);
        let declared: HashMap<_, _> = types.map(|name| (id_of(name), name.to_owned())).collect();
        let mut lines: Vec<_> =
            programs().map(|(name, it)| (name.clone(), it.base_ids())).collect();
        let bases: HashSet<_> = lines.iter().flat_map(|(_, ids)| ids).copied().collect();
        // A class comes before its heirs.
        lines.sort_by_key(|(_, ids)| ids.len());
        let mut written = HashMap::default();
        for (heir, ids) in lines {
            let own = Some(id_of(&heir)).filter(|id| bases.contains(id));
            let mut above = Vec::new();
            for id in ids.into_iter().rev().chain(own) {
                let known = || declared.get(&id).map(String::as_str).or_else(|| self.class(id));
                let name =
                    written.entry(id).or_insert_with(|| add_base(peers, id, known, &heir, &above));
                if !above.contains(name) {
                    peers.classes.entry(name.clone()).or_default().heirs.push(heir.clone());
                    above.insert(0, name.clone());
                }
            }
            peers.classes.entry(heir).or_default().bases = above;
        }
    }
}

/// Adds the abstract class that a type id stands for, and gives its name.
fn add_base<'a>(
    peers: &mut Peers,
    id: i64,
    known: impl FnOnce() -> Option<&'a str>,
    heir: &str,
    above: &[String],
) -> String {
    let concrete = peers.ids.get(&id).cloned();
    let known = if concrete.is_some() { None } else { known() };
    let mut name =
        known.map_or_else(|| format!("{}Base", concrete.as_deref().unwrap_or(heir)), str::to_owned);
    while peers.classes.contains_key(&name) {
        name.push('_');
    }
    if let Some(concrete) = concrete.and_then(|it| peers.classes.get_mut(&it)) {
        concrete.stand_in = Some(name.clone());
    }
    let base = Peer { bases: above.to_vec(), is_made_up: known.is_none(), ..Peer::default() };
    peers.classes.insert(name.clone(), base);
    peers.ids.insert(id, name.clone());
    name
}

fn note_names(peers: &mut Peers, class: Option<&String>, program: &Program) {
    let variables = program.variables.symbols.iter().map(|it| &it.name);
    for name in variables.filter(|it| !it.starts_with("__")).chain(&program.entry_points.exports) {
        peers.owners.entry(name.clone()).or_default().insert(class.cloned());
    }
    for (event, parameters) in program.remote_calls() {
        peers.calls.entry(event).or_default().insert(parameters);
    }
    let constants = program.variables.symbols.iter().filter(|it| it.name.starts_with("__"));
    let strings = constants.filter_map(|it| program.string_at(it.address));
    peers.spelt.extend(strings.map(String::from_utf16_lossy));
}

/// UdonSharp keeps an enum of the project's in an integer.
fn add_enums(peers: &mut Peers) {
    for program in peers.classes.values().filter_map(|it| it.program.as_ref()) {
        for (symbol, field) in program.origin.declared.iter().flat_map(|it| &it.fields) {
            let (name, 0) = field.element() else { continue };
            if name.is_empty() || Type::builtin(&udon_name(name)).is_some() {
                continue;
            }
            let slot = program.variables.find(symbol).and_then(|it| it.ty.as_ref());
            let ty = slot.and_then(|it| Type::builtin(&udon_name(it)));
            if let Some(ty) = ty.filter(|it| it.primitive().is_some_and(|it| it.is_integer())) {
                peers.enums.entry(name.to_owned()).or_default().udon = ty.udon.to_string();
            }
        }
    }
}

/// What is left of a name as that of a class, in a file system that ignores case.
fn spelling(name: &str) -> String {
    name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "_")
}
