//! The parameters that are known without following any value.

use foldhash::{HashMap, HashSet};

use crate::compilers::{Purpose, may_belong_to};
use crate::decompile::tree::{Calls, Class, MethodId, Place, Storage, Uses, Var, Variable};

/// Early UdonSharp names a parameter as it names a local. No method that reads it writes it, though.
pub fn find_unmarked_parameters(class: &mut Class) {
    let mut ways: HashMap<_, [bool; 2]> = HashMap::default();
    for (Place { method, .. }, statement) in class.places() {
        statement.accesses(&mut |var, access| {
            if class[var].symbol.is_some_and(|it| class.naming.may_be_parameter(it)) {
                ways.entry((var, method)).or_default()[access as usize] = true;
            }
        });
    }
    let with = |way| ways.iter().filter(move |it| *it.1 == way).map(|((var, _), _)| *var);
    let locals: HashSet<_> = with([true, true]).collect();
    for var in with([true, false]).filter(|var| !locals.contains(var)) {
        if let Purpose::Local(name) = class[var].purpose {
            class[var].purpose = Purpose::Parameter(name);
        }
    }
}

#[derive(Default)]
pub struct Known {
    /// As they were before any method had parameters.
    pub uses: Uses,
    /// The whole list, for an event, a network entry point or a change callback.
    fixed: HashMap<MethodId, Vec<Var>>,
    /// Who takes each variable, whether or not they read it.
    takers: HashMap<Var, Vec<MethodId>>,
    /// The variables that only VRChat fills.
    of_events: HashSet<Var>,
}

impl Known {
    pub fn of(class: &mut Class, calls: &Calls) -> Self {
        let mut known = Self { uses: Uses::of(class), ..Self::default() };
        let slots: HashMap<_, _> =
            class.slots().filter_map(|it| Some((class[it].symbol?, it))).collect();
        let rows: HashMap<_, _> =
            class.program.network.iter().map(|row| (&*row.name, row)).collect();
        for id in class.method_ids() {
            let row = class[id].event.and_then(|event| rows.get(event));
            let mut list: Vec<(Var, &str)> = Vec::new();
            if let Some(event) = class[id].built_in() {
                for parameter in &event.parameters {
                    let unused = Variable::of(class.types.get(parameter.ty));
                    let var = slots
                        .get(&*parameter.variable)
                        .copied()
                        .unwrap_or_else(|| class.add(unused));
                    list.push((var, parameter.name));
                }
                // UdonSharp has this one with and without its parameter.
                list.retain(|(var, _)| {
                    event.method != "OnDeserialization" || known.uses.reads(*var) > 0
                });
            } else if let Some(row) = row {
                list.extend(
                    row.parameters
                        .iter()
                        .filter_map(|it| Some((*slots.get(&*it.name)?, &*it.name))),
                );
            } else if let Some((_, value)) = class[id].callback {
                list.push((value, "value"));
            } else {
                continue;
            }
            let mut listed = HashSet::default();
            list.retain(|(var, _)| listed.insert(*var));
            for &(var, name) in &list {
                if !matches!(class[var].purpose, Purpose::Parameter(_))
                    && !class[var].is_known_by_name
                {
                    (class[var].purpose, class[var].storage) =
                        (Purpose::Parameter(name), Storage::Undecided);
                    known.of_events.insert(var);
                }
                known.takers.entry(var).or_default().push(id);
            }
            known.fixed.insert(id, list.into_iter().map(|(var, _)| var).collect());
        }
        known.add_unread(class, calls);
        known
    }

    /// A parameter that nothing reads belongs to the method that is called after each write of it.
    fn add_unread(&mut self, class: &Class, calls: &Calls) {
        let mut callees = HashMap::default();
        for (place, statement) in class.places() {
            let Some((var, _)) = statement.as_assignment() else { continue };
            if self.uses.reads(var) == 0 && matches!(class[var].purpose, Purpose::Parameter(_)) {
                let later = calls.before(place.index, Place { index: usize::MAX, ..place });
                let callee =
                    later.first().map(|(_, callee)| *callee).filter(|it| !self.is_fixed(*it));
                callees
                    .entry(var)
                    .and_modify(|known| *known = callee.filter(|_| *known == callee))
                    .or_insert(callee);
            }
        }
        for (var, callee) in callees {
            self.takers.entry(var).or_insert_with(|| Vec::from_iter(callee));
        }
    }

    pub fn takers(&self, var: Var) -> impl Iterator<Item = MethodId> + '_ {
        self.takers.get(&var).into_iter().flatten().copied()
    }

    pub fn is_taken(&self, var: Var) -> bool {
        self.takers.contains_key(&var)
    }

    pub fn fixed(&self, method: MethodId) -> Option<&Vec<Var>> {
        self.fixed.get(&method)
    }

    pub fn is_fixed(&self, method: MethodId) -> bool {
        self.fixed.contains_key(&method)
    }

    pub fn may_take(&self, class: &Class, method: MethodId, var: Var) -> bool {
        let event = class[method].event;
        match (self.fixed.get(&method), class[var].purpose) {
            (Some(list), _) => list.contains(&var),
            (None, Purpose::Parameter(_)) => event.is_none_or(|event| {
                !self.of_events.contains(&var)
                    && class[var].symbol.is_none_or(|it| may_belong_to(it, event))
            }),
            (None, purpose) => purpose == Purpose::Handover && event.is_none(),
        }
    }
}
