//! Decides which slots are fields, and how the others pass in and out of methods.
//!
//! Every slot outlives a call, so a field is always right. A slot can be less than that if each
//! read, followed backwards, meets a write first. A parameter may be followed out through the entry
//! to each caller, and a result into the call that writes it. Any other way out, and any other call
//! that may write it, makes it a field.

use foldhash::HashSet;

use super::known::Known;
use super::mentions::{self, Edges, Mention, last_write, split};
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

struct Search<'a, 'p> {
    class: &'a Class<'p>,
    calls: &'a Calls,
    known: &'a Known,
    returns: Vec<Vec<Place>>,
    work_left: usize,
}

/// Marks the fields, and gives each other variable's ways in and out.
pub fn decide(class: &mut Class, calls: &Calls, known: &Known) -> Vec<Traffic> {
    for variable in class.variables.iter_mut().filter(|it| matches!(it.purpose, Purpose::Field(_)))
    {
        variable.storage = Storage::Field;
    }
    let mentions = mentions::undecided(class);
    let mut returns = vec![Vec::new(); class.methods.len()];
    for (place, _) in class.places().filter(|(_, it)| matches!(it.node, Node::Return(_))) {
        returns[place.method.0].push(place);
    }
    let (all, feasible) = (Edges::all(class), std::cell::LazyCell::new(|| Edges::feasible(class)));
    let work_left = WORK_PER_MENTION * mentions.len() + (1 << 16);
    let mut search = Search { class, calls, known, returns, work_left };
    let (mut traffic, mut fields, mut doubtful) = (Vec::new(), Vec::new(), Vec::new());
    for mentions in mentions.chunk_by(|a, b| a.var == b.var) {
        let var = mentions[0].var;
        let is_tested =
            || mentions.iter().any(|it| matches!(class.statement(it.place).node, Node::Branch(_)));
        match search.follow(mentions, &all, None) {
            Some(found) if found.is_empty() => {
                let giver =
                    giver(class, calls, &known.uses, mentions).filter(|&it| !known.is_fixed(it));
                traffic.extend(
                    giver.and_then(|_| search.follow(mentions, &all, giver)).into_iter().flatten(),
                );
            }
            Some(found) => traffic.extend(found),
            None if !is_tested()
                && search.follow(mentions, &feasible, None).is_some_and(|it| it.is_empty()) =>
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

impl Search<'_, '_> {
    /// `None` if the variable has to be a field. Whoever calls `giver` reads it afterwards.
    fn follow(
        &mut self,
        mentions: &[Mention],
        edges: &Edges,
        giver: Option<MethodId>,
    ) -> Option<Vec<Traffic>> {
        let (class, var) = (self.class, mentions[0].var);
        let (reads, writes) = split(mentions);
        let mut open: Vec<_> = reads.iter().map(|read| read.place).collect();
        open.extend(self.known.takers(var).map(|method| Place { method, label: 0, index: 0 }));
        let (mut seen, mut traffic, mut writers) = (HashSet::default(), HashSet::default(), None);
        let leave = |method: MethodId, traffic: &mut HashSet<_>, open: &mut Vec<_>| {
            if traffic.insert(Traffic::Out(method, var)) {
                open.extend(&self.returns[method.0]);
            }
        };
        if matches!(class[var].purpose, Purpose::Result(_)) {
            writes.iter().for_each(|write| leave(write.place.method, &mut traffic, &mut open));
        }
        giver.into_iter().for_each(|giver| leave(giver, &mut traffic, &mut open));
        'reads: while let Some(place) = open.pop() {
            let write = last_write(writes, place).map(|at| writes[at].place.index);
            for &(call, callee) in
                self.calls.before(write.map_or(0, |at| at + 1), place).iter().rev()
            {
                self.work_left = self.work_left.checked_sub(1)?;
                let may_write = writes.iter().take(1).any(|first| {
                    let is_alone =
                        writes.last().is_some_and(|it| it.place.method == first.place.method);
                    !is_alone || self.calls.rank[callee.0] >= self.calls.rank[first.place.method.0]
                }) && writers
                    .get_or_insert_with(|| writers_of(self.calls, writes, &mut self.work_left))
                    .contains(&callee);
                if may_write && !class.saved.contains(&(class.statement(call).value().at, var)) {
                    self.may_leave(var, writes, call.method, callee).then_some(())?;
                    leave(callee, &mut traffic, &mut open);
                    continue 'reads;
                }
            }
            if write.is_some() || !seen.insert((place.method, place.label)) {
                continue;
            }
            let known = open.len();
            open.extend(edges.before(place));
            if place.label == 0 {
                self.known.may_take(class, place.method, var).then_some(())?;
                traffic.insert(Traffic::In(place.method, var));
                let callers = self.calls.of[place.method.0].iter();
                open.extend(callers.filter(|&&call| stand_in(class, call, var).is_none()));
            }
            self.work_left = self.work_left.checked_sub(1 + open.len() - known)?;
        }
        Some(traffic.into_iter().collect())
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

/// The methods that write the variable, or call one that does.
fn writers_of(calls: &Calls, writes: &[Mention], work_left: &mut usize) -> HashSet<MethodId> {
    let (mut open, mut writers): (Vec<_>, _) =
        (writes.iter().map(|it| it.place.method).collect(), HashSet::default());
    while let Some(method) = open.pop() {
        if writers.insert(method) {
            *work_left = work_left.saturating_sub(calls.of[method.0].len());
            open.extend(calls.of[method.0].iter().map(|call| call.method));
        }
    }
    writers
}

/// What a recursive call passes for a parameter that its caller has saved.
pub fn stand_in(class: &Class, call: Place, parameter: Var) -> Option<Var> {
    let mut operands =
        class.statement(call).value().operands().iter().filter_map(|it| it.as_read());
    operands.find(|&it| {
        it != parameter && class[it].slot.is_some() && class[it].slot == class[parameter].slot
    })
}
