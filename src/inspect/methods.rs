//! Names the method that a piece of code is in, and the events that lead there.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;
use std::fmt;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use crate::analysis::{Analysis, FunctionId};
use crate::catalog::Api;
use crate::compilers::method_name;
use crate::decompile::{self, Decompiled, Finished};

/// The search for the events above a method looks at no more calls than this.
const MOST_CALLS_SEARCHED: usize = 4096;

/// A method of a program.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[non_exhaustive]
pub struct Method {
    /// Its name in C#.
    pub name: String,
    /// Whether it is an event itself.
    pub is_event: bool,
    /// If it isn't, the nearest events that are known to lead to it.
    pub called_from: Vec<String>,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.name;
        match &self.called_from[..] {
            _ if self.is_event => f.write_str(name),
            [] => write!(f, "{name} (no known caller)"),
            [first, second, _, _, ..] => {
                write!(f, "{name} (from {first}, {second} and {} more)", self.called_from.len() - 2)
            }
            events => write!(f, "{name} (from {})", events.join(", ")),
        }
    }
}

pub struct Methods<'a> {
    analysis: &'a Analysis<'a>,
    api: Option<&'a Api>,
    class: OnceCell<Finished<'a>>,
    source: OnceCell<Option<Decompiled>>,
    /// The name of the entry point that leads to each position.
    names: HashMap<usize, String>,
    events: HashSet<usize>,
    known: RefCell<HashMap<FunctionId, Method>>,
}

impl<'a> Methods<'a> {
    pub fn new(analysis: &'a Analysis<'a>, api: Option<&'a Api>) -> Self {
        let Analysis { code, graph, .. } = analysis;
        let mut events: HashSet<_> = code.events().into_iter().map(|(_, start)| start).collect();
        let mut names: HashMap<_, _> = (code.program.entry_points.symbols.iter())
            .filter_map(|it| Some((code.position(it.address)?, method_name(&it.name).to_owned())))
            .collect();
        for (id, function) in graph.functions() {
            let Some(body) = graph.body_of(id).map(|body| graph[body].start) else { continue };
            if let Some(name) = names.get(&function.start).cloned() {
                names.insert(body, name);
            }
            if events.contains(&function.start) {
                events.insert(body);
            }
        }
        Self {
            analysis,
            api,
            class: OnceCell::new(),
            source: OnceCell::new(),
            names,
            events,
            known: RefCell::default(),
        }
    }

    pub fn class(&self) -> &Finished<'a> {
        self.class.get_or_init(|| decompile::finish(self.analysis, self.api))
    }

    /// The program in C#, unless that is over a limit.
    pub fn source(&self) -> Option<&Decompiled> {
        self.source.get_or_init(|| self.class().write().ok()).as_ref()
    }

    /// A private method has the name that `decompile` gives it.
    fn name(&self, function: FunctionId) -> String {
        let Analysis { code, graph, .. } = self.analysis;
        let start = graph[function].start;
        let in_source = || {
            let source = self.source()?;
            source.method_at(source.line(code.address(start))?).map(str::to_owned)
        };
        let name = self.names.get(&start).cloned().or_else(in_source);
        name.unwrap_or_else(|| format!("the method at {}", code.address(start)))
    }

    pub fn of(&self, function: FunctionId) -> Method {
        let describe = || {
            let start = self.analysis.graph[function].start;
            let is_event = self.events.contains(&start);
            let called_from = if is_event { Vec::new() } else { self.events_above(function) };
            Method { name: self.name(function), is_event, called_from }
        };
        self.known.borrow_mut().entry(function).or_insert_with(describe).clone()
    }

    /// Those of some steps, each once.
    pub fn of_steps(&self, steps: impl IntoIterator<Item = usize>) -> Vec<Method> {
        let graph = &self.analysis.graph;
        let function = |step: usize| graph[graph.steps[step].block].function;
        self.of_all(steps.into_iter().map(function))
    }

    /// Events first, and each once.
    pub fn of_all(&self, functions: impl IntoIterator<Item = FunctionId>) -> Vec<Method> {
        let functions = BTreeSet::from_iter(functions);
        let mut methods: Vec<_> = functions.into_iter().map(|it| self.of(it)).collect();
        methods.sort_by_cached_key(|it| (!it.is_event, it.name.clone()));
        methods.dedup_by(|a, b| a.name == b.name);
        methods
    }

    fn events_above(&self, function: FunctionId) -> Vec<String> {
        let graph = &self.analysis.graph;
        let (mut events, mut seen) = (BTreeSet::new(), HashSet::default());
        let (mut open, mut left) = (vec![function], MOST_CALLS_SEARCHED);
        while let Some(next) = open.pop() {
            if self.events.contains(&graph[next].start) {
                events.insert(self.name(next));
                continue;
            }
            let callers = graph[next].callers.iter().take(left);
            left -= callers.len();
            open.extend(callers.map(|&it| graph[it].function).filter(|&it| seen.insert(it)));
        }
        events.into_iter().collect()
    }
}
