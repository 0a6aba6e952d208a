//! Finds the class of each variable and result that holds behaviours.
//!
//! A source asset settles a field. Anything else takes the class of what it is given, or failing
//! that of where it is put, or the one class that has all the names that it is asked for.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::interface::Interfaces;
use crate::compilers::{describes_class, is_compiler_made, says_it_has_parameters};
use crate::decompile::names::members::Members;
use crate::decompile::tree::{
    BEHAVIOUR, COMPONENTS, Class, Expr, Head, MethodId, Node, Passing, Storage, Ty, Var, is,
    is_enum, is_script, visit_heads, visit_statements,
};

/// A class is passed on by one assignment in each round.
const MOST_ROUNDS: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Holder {
    Variable(Var),
    Result(MethodId),
}

/// What one round finds out about a holder, or about its elements if it is an array.
#[derive(Default)]
struct Evidence {
    given: Vec<Ty>,
    is_given_unknown: bool,
    /// It is given an array of components that may be anything.
    is_foreign: bool,
    put_in: Vec<Ty>,
    names: BTreeSet<String>,
}

struct Solver<'a, 'p> {
    class: &'a mut Class<'p>,
    interfaces: Option<Interfaces<'a>>,
    /// C# needs one type for a property's accessors and its field. Each leads to the first of them.
    ties: HashMap<Holder, Holder>,
    open: HashSet<Holder>,
    /// What other classes can see.
    public: HashSet<Holder>,
}

/// Settles the fields and the public methods, and whatever follows from them.
pub fn outline(class: &mut Class, members: &Members) {
    let mut solver = Solver::new(class, members, None);
    solver.declare_fields();
    solver.solve();
}

/// Settles what the other classes' members tell of the rest.
pub fn complete(class: &mut Class, members: &Members, interfaces: Interfaces) {
    let mut solver = Solver::new(class, members, Some(interfaces));
    solver.open.retain(|it| !solver.public.contains(it));
    solver.solve();
}

/// The one class, or else the nearest base of all classes, that has all of these members.
pub fn owner<'a>(class: &Class, names: impl Iterator<Item = &'a String>) -> Option<Ty> {
    let peers = class.peers.filter(|_| !class.program.origin.is_compared)?;
    let mut owners = names.map(|name| peers.owners.get(name).cloned().unwrap_or_default());
    let first = owners.next()?;
    let owners = owners.fold(first, |all, next| &all & &next).into_iter();
    let types: Option<Vec<_>> = owners.map(|name| Some(class.script_type(&name?))).collect();
    class.common_script(&types?).filter(|it| is_script(it))
}

/// The behaviour and the name in `behaviour.SendCustomEvent("name")` and its like.
pub fn by_name<'e>(class: &Class, expr: &'e Expr) -> Option<(&'e Expr, String)> {
    match &expr.node {
        Node::Remote(remote, operands) => Some((operands.first()?, remote.event.clone())),
        Node::Extern(callee, operands) if callee.has_instance && is(&callee.owner, BEHAVIOUR) => {
            let members = ["GetProgramVariable", "SetProgramVariable", "SendCustomEvent"];
            let name = operands
                .get(1)
                .filter(|_| members.contains(&&*callee.member) && !callee.takes_type)?;
            Some((&operands[0], class.string(name)?))
        }
        _ => None,
    }
}

impl<'a, 'p> Solver<'a, 'p> {
    fn new(
        class: &'a mut Class<'p>,
        members: &Members,
        interfaces: Option<Interfaces<'a>>,
    ) -> Self {
        let mut ties = HashMap::default();
        for property in &members.properties {
            let setter = property.setter.map(|id| &class[id]);
            let variables = [
                property.backing,
                setter.and_then(|it| Some(it.callback?.0)),
                setter.and_then(|it| Some(it.parameters.first()?.0)),
            ];
            let variables = variables.into_iter().flatten().map(Holder::Variable);
            let group: Vec<_> = variables.chain(property.getter.map(Holder::Result)).collect();
            ties.extend(group.iter().map(|&it| (it, group[0])));
        }
        let (open, public) = Default::default();
        let mut solver = Self { class, interfaces, ties, open, public };
        let variables = (0..solver.class.variables.len()).map(|it| Holder::Variable(Var(it)));
        let all = variables.chain(solver.class.method_ids().map(Holder::Result));
        let is_erased = |ty: &Ty| is(ty, BEHAVIOUR) || is(ty, COMPONENTS);
        solver.open = all
            .filter(|it| solver.type_of(*it).is_some_and(is_erased))
            .map(|it| solver.tied(it))
            .collect();
        for holder in solver.references() {
            solver.open.remove(&holder);
        }
        let mut public: Vec<_> = members.fields.iter().map(|&it| Holder::Variable(it)).collect();
        for id in solver.class.method_ids().filter(|&id| solver.class[id].event.is_some()) {
            public.extend(solver.class[id].parameters.iter().map(|it| Holder::Variable(it.0)));
            public.push(Holder::Result(id));
        }
        solver.public = public.into_iter().map(|it| solver.tied(it)).collect();
        solver
    }

    fn tied(&self, holder: Holder) -> Holder {
        self.ties.get(&holder).copied().unwrap_or(holder)
    }

    fn type_of(&self, holder: Holder) -> Option<&Ty> {
        match holder {
            Holder::Variable(var) => Some(&self.class[var].ty),
            Holder::Result(id) => self.class[id].result.as_ref(),
        }
    }

    /// What is passed with `ref` or `out`, or stepped, and so can't take a cast.
    fn references(&self) -> HashSet<Holder> {
        let mut variables = Vec::new();
        for method in &self.class.methods {
            variables.extend(
                method.parameters.iter().filter(|it| it.1 != Passing::Value).map(|it| it.0),
            );
            visit_heads(method.body.as_deref().unwrap_or_default(), &mut |head| {
                head.visit(&mut |it| {
                    if let Node::Place(var, _) | Node::Step(_, var) = it.node {
                        variables.push(var);
                    }
                });
            });
        }
        variables.into_iter().map(|it| self.tied(Holder::Variable(it))).collect()
    }

    fn settle(&mut self, holder: Holder, ty: &Ty) {
        self.open.remove(&holder);
        let tied = self.ties.iter().filter(|(_, first)| **first == holder).map(|(it, _)| *it);
        for holder in tied.chain([holder]) {
            match holder {
                Holder::Variable(var) => self.class[var].ty = ty.clone(),
                Holder::Result(id) => self.class[id].result = Some(ty.clone()),
            }
        }
    }

    fn declare_fields(&mut self) {
        let references = self.references();
        for var in self.class.slots() {
            let (variable, holder) = (&self.class[var], self.tied(Holder::Variable(var)));
            let declared = variable.symbol.and_then(|it| self.class.declared(it));
            let is_free = variable.storage == Storage::Field && !references.contains(&holder);
            let ty = declared
                .filter(|_| is_free)
                .and_then(|it| self.class.declared_type(it, &variable.ty));
            if let Some(ty) = ty {
                self.settle(holder, &ty);
            }
        }
    }

    fn solve(&mut self) {
        for _ in 0..MOST_ROUNDS {
            let evidence = self.evidence();
            let verdicts = |judge: fn(&Self, Holder, &Evidence) -> Option<Ty>| -> Vec<_> {
                let open = evidence
                    .iter()
                    .filter(|(it, found)| self.open.contains(it) && !found.is_foreign);
                open.filter_map(|(&it, found)| Some((it, judge(self, it, found)?))).collect()
            };
            let sure = verdicts(Self::certain);
            let found = if sure.is_empty() { verdicts(Self::likely) } else { sure };
            if found.is_empty() {
                return;
            }
            for (holder, ty) in found {
                let is_array = self.type_of(holder).is_some_and(|it| it.element().is_some());
                match (is_array, is(&ty, BEHAVIOUR)) {
                    (true, true) => _ = self.open.remove(&holder),
                    (true, false) => self.settle(holder, &self.class.types.array_of(&ty)),
                    (false, _) => self.settle(holder, &ty),
                }
            }
        }
    }

    /// The class of all that a holder is given, unless other classes can give it more.
    fn certain(&self, holder: Holder, evidence: &Evidence) -> Option<Ty> {
        let is_fed = matches!(holder, Holder::Variable(var)
            if self.public.contains(&holder) && (self.class[var].is_parameter || self.class[var].is_exported));
        let ty = self.class.common_script(&evidence.given);
        let ty = ty.filter(|_| !is_fed && !evidence.is_given_unknown)?;
        // Only UdonSharp spells a numbered name, and only for a variable of that class.
        let was_cast =
            !is_script(&ty) && evidence.names.iter().any(|it| says_it_has_parameters(it));
        owner(self.class, evidence.names.iter()).filter(|_| was_cast).or(Some(ty))
    }

    fn likely(&self, holder: Holder, evidence: &Evidence) -> Option<Ty> {
        let is_public = self.public.contains(&holder);
        let place = || {
            let classes = evidence.put_in.iter().filter(|it| is_script(it));
            classes.clone().find(|it| classes.clone().all(|to| self.class.fits(it, to))).cloned()
        };
        let given = || {
            let ty = self.class.common_script(&evidence.given).filter(|it| !is(it, BEHAVIOUR))?;
            // What takes `this` among other things mostly takes any behaviour.
            let is_own = self.class.own_type.as_ref().is_some_and(|it| it.udon == ty.udon);
            Some(if is_own && evidence.names.is_empty() {
                self.class.types.any_script()
            } else {
                ty
            })
        };
        let any =
            || evidence.put_in.iter().find(|it| !is(it, BEHAVIOUR) && !is_script(it)).cloned();
        let named = || owner(self.class, evidence.names.iter());
        if is_public {
            place().or_else(named).or_else(any)
        } else {
            given().or_else(place).or_else(named).or_else(any)
        }
    }

    fn evidence(&self) -> BTreeMap<Holder, Evidence> {
        let mut all = BTreeMap::new();
        if self.open.is_empty() {
            return all;
        }
        for id in self.class.method_ids() {
            let body = self.class[id].body.as_deref().unwrap_or_default();
            visit_heads(body, &mut |head| head.visit(&mut |it| self.note(id, it, &mut all)));
            visit_statements(body, &mut |statement| {
                if let Some(Head::Foreach { item, source, .. }) = statement.as_head() {
                    self.flow(source, Holder::Variable(*item), &mut all);
                    let names = all.get(&Holder::Variable(*item)).map(|it| it.names.clone());
                    if let Some(array) = self.holder(source) {
                        all.entry(array).or_default().names.extend(names.into_iter().flatten());
                    }
                }
            });
        }
        all
    }

    fn note(&self, method: MethodId, expr: &Expr, all: &mut BTreeMap<Holder, Evidence>) {
        match &expr.node {
            Node::Assign(var, value) => self.flow(value, Holder::Variable(*var), all),
            Node::Return(Some(value)) => self.flow(value, Holder::Result(method), all),
            Node::Call(callee, operands) => {
                for (operand, (var, _)) in operands.iter().zip(&self.class[*callee].parameters) {
                    self.flow(operand, Holder::Variable(*var), all);
                }
            }
            _ if let Some((array, _, value)) = expr.as_element_store() => {
                self.holder(array).into_iter().for_each(|it| self.flow(value, it, all));
            }
            _ if let Some((target, name)) = by_name(self.class, expr) => {
                let is_member = !describes_class(&name)
                    && (!is_compiler_made(&name)
                        || self.class.peers.is_some_and(|it| it.owners.contains_key(&name)));
                if let Some(holder) = self.holder(target).filter(|_| is_member) {
                    all.entry(holder).or_default().names.insert(name);
                }
            }
            _ => {}
        }
    }

    fn flow(&self, value: &Expr, target: Holder, all: &mut BTreeMap<Holder, Evidence>) {
        let (target, source) = (self.tied(target), self.holder(value));
        match &value.node {
            Node::Choice(parts) => {
                return parts[1..].iter().for_each(|it| self.flow(it, target, all));
            }
            Node::Array(_, items) => return items.iter().for_each(|it| self.flow(it, target, all)),
            Node::NewArray(..) | Node::Default(_) => return,
            _ if self.class.is_null(value) || source == Some(target) => return,
            _ => {}
        }
        if !self.open.contains(&target) {
            let ty = self.type_of(target).and_then(|it| self.behaviour_in(it));
            let source = source.filter(|it| self.open.contains(it));
            return source
                .into_iter()
                .for_each(|it| all.entry(it).or_default().put_in.extend(ty.clone()));
        }
        let is_array = self.type_of(target).is_some_and(|it| it.element().is_some());
        let evidence = all.entry(target).or_default();
        match self.held(value).filter(|_| source.is_none_or(|it| !self.open.contains(&it))) {
            Some(ty) => evidence.given.push(ty),
            None => {
                let is_fetch =
                    value.as_extern().is_some_and(|it| it.0.member.starts_with("GetComponents"));
                evidence.is_foreign |= is_array && is_fetch;
                evidence.is_given_unknown = true;
            }
        }
    }

    /// What holds a value, or the array that it is an element of.
    fn holder(&self, expr: &Expr) -> Option<Holder> {
        match &expr.node {
            Node::Read(var) => Some(self.tied(Holder::Variable(*var))),
            Node::Call(id, _) => Some(self.tied(Holder::Result(*id))),
            Node::Cast(_, inner) => self.holder(inner),
            _ => self.holder(expr.as_element()?.0),
        }
    }

    /// The type itself or that of its elements, if those are behaviours.
    fn behaviour_in(&self, ty: &Ty) -> Option<Ty> {
        let innermost = std::iter::successors(Some(ty), |it| it.element()).last()?;
        let ty = self.class.types.get(&innermost.name);
        (is(&ty, BEHAVIOUR) || self.class.is_script_behaviour(&ty)).then_some(ty)
    }

    /// The class of a value, or of its elements.
    fn held(&self, expr: &Expr) -> Option<Ty> {
        if let Some((target, name)) = by_name(self.class, expr) {
            let owner = self.held(target).filter(|it| is_script(it) && !is_enum(it))?;
            return self.behaviour_in(&self.member_type(&owner, &name, expr)?);
        }
        match (&expr.node, expr.as_element()) {
            (Node::Cast(_, inner), _) => self.held(inner),
            (_, Some((array, _))) => self.held(array),
            _ => self.behaviour_in(&self.class.type_of(expr)),
        }
    }

    fn member_type(&self, owner: &Ty, name: &str, expr: &Expr) -> Option<Ty> {
        let (class, peers) = (&*self.class, self.class.peers?);
        if let Some(interfaces) = self.interfaces {
            let of = |owner: &Ty| {
                let owner = owner.full_name();
                Some(class.types.get(match expr.node {
                    Node::Remote(..) => interfaces.method(owner, name)?.result.as_ref()?,
                    _ => &interfaces.of(owner)?.fields.get(name)?.ty,
                }))
            };
            return of(owner).or_else(|| of(&class.behind(owner)?));
        }
        let peer = peers.classes.get(owner.full_name())?;
        let program = peer
            .program
            .as_ref()
            .or_else(|| peers.classes.get(peer.heirs.first()?)?.program.as_ref())?;
        let field = program.origin.declared.as_ref()?.fields.get(name)?;
        let erased = if field.element().1 == 0 { BEHAVIOUR } else { COMPONENTS };
        class.declared_type(field, &class.types.get(erased))
    }
}
