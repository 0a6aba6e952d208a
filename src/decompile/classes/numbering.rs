//! Lays the methods out so that UdonSharp numbers them as they were.
//!
//! It counts each name of a method with parameters, and each name of a parameter, through the base
//! classes and then the class, private methods included. So a private method that would take the
//! number of a public one goes to the end, and a filler takes a number that nothing else does.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::interface::Base;
use crate::compilers::{counter_of, numbered, parameter_stem};
use crate::decompile::names::members::Members;
use crate::decompile::tree::{Class, MethodId};

/// No real class skips more numbers of one name.
const MOST_FILLERS: usize = 32;

#[derive(Clone)]
pub enum Step {
    /// A method, or the property that has this accessor.
    Member(MethodId),
    /// An overload of the method of this name, and how many of them came before it.
    Overload(String, usize),
    /// A method with parameters of these names, and how many such fillers came before it.
    Parameters(Vec<String>, usize),
}

#[derive(Default)]
pub struct Layout {
    /// For each base class from the outermost on, and then for the class.
    pub parts: Vec<Vec<Step>>,
    /// The names that would be lost all the same.
    pub lost: Vec<String>,
}

/// A name that UdonSharp counts, and what the program has for it.
struct Counted<'p> {
    stem: String,
    /// For a parameter.
    name: Option<String>,
    symbol: Option<&'p str>,
}

struct Planner<'a, 'p> {
    class: &'a Class<'p>,
    members: &'a Members,
    counts: HashMap<String, usize>,
    /// The numbers that public methods still need.
    needed: HashMap<String, VecDeque<usize>>,
    fillers: usize,
    lost: Vec<String>,
}

pub fn plan(class: &Class, members: &Members, inherited: &[Base]) -> Layout {
    let (counts, needed, lost) = Default::default();
    let mut planner = Planner { class, members, counts, needed, fillers: 0, lost };
    let shown = class.method_ids().filter(|&id| class[id].body.is_some());
    let own: Vec<_> = shown.filter(|&id| planner.unit(id)[0] == id).collect();
    let is_inherited = |id: &MethodId| inherited.iter().any(|it| it.methods.contains(id));
    let of_base =
        |base: &Base| Vec::from_iter(own.iter().copied().filter(|it| base.methods.contains(it)));
    let bases: Vec<_> = inherited.iter().map(of_base).collect();
    for &id in bases.iter().flatten().chain(own.iter().filter(|it| !is_inherited(it))) {
        for counted in planner.counted(id) {
            planner.needed.entry(counted.stem.clone()).or_default().extend(counted.number());
        }
    }
    let mut parts: Vec<_> = bases.iter().map(|it| planner.part(it, |_| false)).collect();
    parts.push(planner.part(&own, is_inherited));
    planner.note_lost_events();
    Layout { parts, lost: planner.lost }
}

impl Counted<'_> {
    fn number(&self) -> Option<usize> {
        counter_of(self.symbol?, &self.stem)
    }
}

impl<'p> Planner<'_, 'p> {
    /// A method alone, or the accessors that are written together with it.
    fn unit(&self, id: MethodId) -> Vec<MethodId> {
        let property = self.members.accessors.get(&id).map(|&at| &self.members.properties[at]);
        property.map_or(vec![id], |it| it.getter.into_iter().chain(it.setter).collect())
    }

    fn is_callable(&self, id: MethodId) -> bool {
        self.class.program.network.iter().any(|row| Some(&*row.name) == self.class[id].event)
    }

    fn counted(&self, id: MethodId) -> Vec<Counted<'p>> {
        let mut all = Vec::new();
        for id in self.unit(id).into_iter().filter(|&id| self.class[id].built_in().is_none()) {
            let method = &self.class[id];
            if !method.parameters.is_empty() && !self.is_callable(id) {
                all.push(Counted { stem: method.name.clone(), name: None, symbol: method.event });
            }
            all.extend(method.parameters.iter().map(|&(var, _)| {
                let variable = &self.class[var];
                let symbol = variable.symbol.filter(|_| method.event.is_some());
                Counted {
                    stem: parameter_stem(&variable.name),
                    name: Some(variable.name.clone()),
                    symbol,
                }
            }));
        }
        all
    }

    fn count(&self, stem: &str) -> usize {
        self.counts.get(stem).copied().unwrap_or(0)
    }

    fn take(&mut self, stem: &str) -> usize {
        *self.counts.entry(stem.to_owned()).or_default() += 1;
        self.count(stem) - 1
    }

    /// An override has the numbers of the method that it overrides.
    fn part(&mut self, ids: &[MethodId], overrides: impl Fn(&MethodId) -> bool) -> Vec<Step> {
        let (mut steps, mut last) = (Vec::new(), Vec::new());
        for &id in ids {
            let counted = if overrides(&id) { Vec::new() } else { self.counted(id) };
            let is_in_the_way = |it: &Counted| {
                self.needed.get(&it.stem).and_then(VecDeque::front) == Some(&self.count(&it.stem))
            };
            let is_private = self.unit(id).iter().all(|&it| self.class[it].event.is_none());
            if is_private && counted.iter().any(is_in_the_way) {
                last.push(Step::Member(id));
                continue;
            }
            self.fill(&counted, &mut steps);
            for it in &counted {
                let number = self.take(&it.stem);
                if it.number().is_some() {
                    self.needed.get_mut(&it.stem).and_then(VecDeque::pop_front);
                }
                self.lost.extend(
                    it.symbol.filter(|old| *old != numbered(number, &it.stem)).map(str::to_owned),
                );
            }
            steps.push(Step::Member(id));
        }
        steps.extend(last);
        steps
    }

    fn fill(&mut self, counted: &[Counted], steps: &mut Vec<Step>) {
        for _ in 0..MOST_FILLERS {
            let (mut parameters, known) = (Vec::new(), steps.len());
            for it in counted {
                if it.number().is_some_and(|number| number > self.count(&it.stem)) {
                    let earlier = self.take(&it.stem);
                    match &it.name {
                        Some(name) => parameters.push(name.clone()),
                        None => steps.push(Step::Overload(it.stem.clone(), earlier)),
                    }
                }
            }
            if !parameters.is_empty() {
                steps.push(Step::Parameters(parameters, self.fillers));
                self.fillers += 1;
            }
            if steps.len() == known {
                return;
            }
        }
    }

    /// Those whose names have no number, and that C# can't spell.
    fn note_lost_events(&mut self) {
        for id in self.class.method_ids().filter(|&id| self.class[id].body.is_some()) {
            let method = &self.class[id];
            let is_plain = method.parameters.is_empty() || self.is_callable(id);
            let name = method.built_in().map(|it| it.method).or(method.event);
            if (is_plain || method.built_in().is_some()) && name.is_some_and(|it| it != method.name)
            {
                self.lost.extend(method.event.map(str::to_owned));
            }
        }
    }
}
