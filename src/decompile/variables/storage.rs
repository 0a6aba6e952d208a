//! Decides which slots are fields, and how the others pass in and out of methods.
//!
//! Every slot outlives a call, so a field is always right. A slot can be less than that if each
//! read, followed backwards, meets a write first. A parameter may be followed out through the entry
//! to each caller, and a result into the call that writes it. Any other way out, and any other call
//! or nested event that may write it, makes it a field.

use foldhash::HashSet;

use super::known::Known;
use super::mentions::{self, Mention, split};
use super::paths::{self, Paths};
use crate::analysis::{Analysis, Found, Search, Writer};
use crate::compilers::{Purpose, says_it_has_parameters};
use crate::decompile::tree::{Calls, Class, MethodId, Node, Place, Storage, Uses, Var};

/// After this many steps for each mention, the searches stop and what is left is a field.
const WORK_PER_MENTION: usize = 256;

/// A value that enters or leaves a method through a variable.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Traffic {
    In(MethodId, Var),
    Out(MethodId, Var),
}

struct Judge<'a, 'p> {
    class: &'a Class<'p>,
    calls: &'a Calls,
    known: &'a Known,
    returns: Vec<Vec<Place>>,
    work_left: usize,
}

/// Marks the fields, and gives each other variable's ways in and out.
pub fn decide(
    class: &mut Class,
    calls: &Calls,
    known: &Known,
    analysis: &Analysis,
) -> Vec<Traffic> {
    for variable in class.variables.iter_mut().filter(|it| matches!(it.purpose, Purpose::Field(_)))
    {
        variable.storage = Storage::Field;
    }
    let mentions = mentions::undecided(class);
    let mut returns = vec![Vec::new(); class.methods.len()];
    for (place, _) in class.places().filter(|(_, it)| matches!(it.node, Node::Return(_))) {
        returns[place.method.0].push(place);
    }
    let transfers = paths::transfers(class, calls, analysis);
    let all = Paths::all(class, &transfers);
    let feasible = std::cell::LazyCell::new(|| Paths::feasible(class, &transfers));
    let work_left = WORK_PER_MENTION * mentions.len() + (1 << 16);
    let mut judge = Judge { class, calls, known, returns, work_left };
    let (mut traffic, mut fields, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
    for mentions in mentions.chunk_by(|a, b| a.var == b.var) {
        let var = mentions[0].var;
        let is_tested =
            || mentions.iter().any(|it| matches!(class.statement(it.place).node, Node::Branch(_)));
        match judge.follow(mentions, &all, None) {
            Some(found) if found.is_empty() => {
                let giver =
                    giver(class, calls, &known.uses, mentions).filter(|&it| !known.is_fixed(it));
                traffic.extend(
                    giver.and_then(|_| judge.follow(mentions, &all, giver)).into_iter().flatten(),
                );
            }
            Some(found) => traffic.extend(found),
            None if !is_tested()
                && judge.follow(mentions, &feasible, None).is_some_and(|it| it.is_empty()) =>
            {
                doubtful.push(var);
            }
            None => fields.push(var),
        }
    }
    drop(feasible);
    fields.into_iter().for_each(|var| class[var].storage = Storage::Field);
    doubtful.into_iter().for_each(|var| class[var].needs_default = true);
    traffic
}

impl Judge<'_, '_> {
    /// `None` if the variable has to be a field. Whoever calls `giver` reads it afterwards.
    fn follow(
        &mut self,
        mentions: &[Mention],
        paths: &Paths,
        giver: Option<MethodId>,
    ) -> Option<Vec<Traffic>> {
        let (class, var) = (self.class, mentions[0].var);
        let (reads, writes) = split(mentions);
        let stores = paths.stores(writes);
        let (mut search, mut traffic) = (paths.search(&stores, self.work_left), HashSet::default());
        let entries = self.known.takers(var).map(|method| Place { method, label: 0, index: 0 });
        for place in reads.iter().map(|read| read.place).chain(entries) {
            search.add(paths.point(place));
        }
        let leave = |method: MethodId, traffic: &mut HashSet<_>, search: &mut Search| {
            if traffic.insert(Traffic::Out(method, var)) {
                self.returns[method.0].iter().for_each(|&end| search.add(paths.point(end)));
            }
        };
        if matches!(class[var].purpose, Purpose::Result(_)) {
            writes.iter().for_each(|write| leave(write.place.method, &mut traffic, &mut search));
        }
        giver.into_iter().for_each(|giver| leave(giver, &mut traffic, &mut search));
        let mut owners = HashSet::default();
        while let Some(found) = search.next() {
            self.work_left = search.work_left;
            match found {
                Found::Transfer(at, writer) => {
                    let place = paths.place(at);
                    match writer {
                        _ if class.saved.contains(&(class.statement(place).value().at, var)) => {
                            search.add(at);
                        }
                        Writer::Outsiders if owners.contains(&place.method) => search.add(at),
                        Writer::Outsiders if self.is_own(writes, place.method) => {
                            search.work_left = search.work_left.saturating_sub(writes.len());
                            owners.insert(place.method);
                            search.add(at);
                        }
                        Writer::Call(callee)
                            if self.may_leave(var, writes, place.method, MethodId(callee)) =>
                        {
                            leave(MethodId(callee), &mut traffic, &mut search);
                        }
                        _ => return None,
                    }
                }
                Found::Entry(method) if self.known.may_take(class, MethodId(method), var) => {
                    traffic.insert(Traffic::In(MethodId(method), var));
                    let calls = self.calls.of[method].iter();
                    for &call in calls.filter(|&&call| stand_in(class, call, var).is_none()) {
                        search.add(paths.point(call));
                    }
                }
                Found::Entry(_) | Found::TooFar => return None,
                Found::Write(_) | Found::Joined(_) => {}
            }
        }
        self.work_left = search.work_left;
        Some(traffic.into_iter().collect())
    }

    /// Whether outsiders would have to enter a method a second time to change the variable. Events
    /// of a graph that share nodes each have a copy of those.
    fn is_own(&self, writes: &[Mention], method: MethodId) -> bool {
        let address = |write: &Mention| self.class.statement(write.place).at;
        let (own, others): (Vec<_>, Vec<_>) =
            writes.iter().partition(|it| it.place.method == method);
        let own: HashSet<_> = own.into_iter().filter_map(address).collect();
        others.into_iter().all(|write| {
            !matches!(self.class[write.var].purpose, Purpose::Temporary | Purpose::Local(_))
                || address(write).is_some_and(|address| own.contains(&address))
        })
    }

    /// Whether the variable may be a result or an `out` parameter of `callee`.
    fn may_leave(&self, var: Var, writes: &[Mention], caller: MethodId, callee: MethodId) -> bool {
        let writes_itself =
            writes.binary_search_by_key(&callee, |write| write.place.method).is_ok();
        let is_recursive = self.calls.rank[caller.0] == self.calls.rank[callee.0];
        match self.class[var].purpose {
            Purpose::Result(_) => writes_itself,
            Purpose::Handover => writes_itself,
            Purpose::Parameter(_) => writes_itself && !is_recursive && !self.known.is_fixed(callee),
            _ => false,
        }
    }
}

/// The exported method whose `out` parameter this is, though only other behaviours call it: no
/// other method uses the variable, and it isn't just set for a call.
fn giver(class: &Class, calls: &Calls, uses: &Uses, mentions: &[Mention]) -> Option<MethodId> {
    let (var, method) = (mentions[0].var, mentions[0].place.method);
    let is_last =
        |place: Place| calls.before(place.index, Place { index: usize::MAX, ..place }).is_empty();
    let is_own = matches!(class[var].purpose, Purpose::Parameter(_))
        && class[method].event.is_some_and(says_it_has_parameters)
        && mentions.iter().all(|mention| mention.place.method == method)
        && (uses.reads(var) > 0 || mentions.iter().any(|mention| is_last(mention.place)));
    is_own.then_some(method)
}

/// What a recursive call passes for a parameter that its caller has saved.
pub fn stand_in(class: &Class, call: Place, parameter: Var) -> Option<Var> {
    let mut operands =
        class.statement(call).value().operands().iter().filter_map(|it| it.as_read());
    operands.find(|&it| {
        it != parameter && class[it].slot.is_some() && class[it].slot == class[parameter].slot
    })
}
