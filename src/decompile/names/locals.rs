//! Names a method's parameters and locals. Those of scopes side by side may share a name.

use foldhash::{HashMap, HashSet};

use super::hints::{for_type, for_value, held_name};
use super::identifiers::{Taken, identifier, is_keyword, lower_camel};
use crate::compilers::Purpose;
use crate::decompile::tree::{
    Class, Expr, Head, MethodId, Statement, Storage, Var, visit_statements,
};

/// Short names for the counters of nested loops.
const COUNTERS: [&str; 3] = ["i", "j", "k"];

struct Namer<'a, 'p> {
    class: &'a mut Class<'p>,
    members: &'a Taken,
    visible: Taken,
    /// The names that the author gave, which a made-up one leaves free.
    held: HashSet<String>,
    wishes: HashMap<Var, String>,
}

pub fn name(class: &mut Class, method: MethodId, members: &Taken, is_setter: bool) {
    let Some(body) = class[method].body.take() else { return };
    let parameters: Vec<_> = class[method].parameters.iter().map(|(var, _)| *var).collect();
    let (mut held, mut wishes) = (HashSet::default(), HashMap::default());
    visit_statements(&body, &mut |statement| {
        let named = statement.declares.iter().filter(|&&var| class[var].storage == Storage::Named);
        held.extend(named.filter_map(|&var| held_name(class, var)).map(identifier));
        let (first, is_counter) = match statement.as_head() {
            Some(Head::For { first, .. }) => (first.as_ref(), true),
            _ => (statement.as_simple(), false),
        };
        let Some((var, value)) = first.and_then(Expr::as_assignment) else { return };
        if class[var].storage == Storage::Temporary && !wishes.contains_key(&var) {
            wishes.extend(
                (if is_counter { Some(COUNTERS[0].to_owned()) } else { for_value(class, value) })
                    .map(|it| (var, it)),
            );
        }
    });
    let is_built_in = class[method].built_in().is_some();
    let mut namer = Namer { class, members, visible: Taken::default(), held, wishes };
    for var in parameters {
        let name = match held_name(namer.class, var) {
            _ if is_setter => namer.visible.claim_exactly("value"),
            Some(name) if is_built_in => namer.visible.claim_exactly(&event_parameter(name)),
            Some(name) => namer.visible.claim_exactly(&identifier(name)),
            None => namer.claim(var).1,
        };
        namer.class[var].name = name;
    }
    namer.name_scope(&body);
    class[method].body = Some(body);
}

fn event_parameter(name: &str) -> String {
    identifier(&if name.starts_with("IVRC") { "download".to_owned() } else { lower_camel(name) })
}

impl Namer<'_, '_> {
    /// The wish, and the name that came of it.
    fn claim(&mut self, var: Var) -> (String, String) {
        let variable = &self.class[var];
        let held = held_name(self.class, var).map(identifier);
        if let Some(held) = held.clone().filter(|_| variable.storage == Storage::Named) {
            let name = self.visible.claim(&held, |name| name == held || !self.held.contains(name));
            return (held, name);
        }
        let is_usable = |name: &str| {
            !self.held.contains(name)
                && !self.members.has(name)
                && !is_keyword(name)
                && !matches!(name, "gameObject" | "transform")
        };
        let is_result = matches!(variable.purpose, Purpose::Result(_));
        let mut wish = held.or_else(|| self.wishes.remove(&var)).unwrap_or_else(|| {
            if is_result { "result".to_owned() } else { for_type(&variable.ty) }
        });
        if wish == COUNTERS[0] {
            let free = COUNTERS.into_iter().find(|it| is_usable(it) && !self.visible.has(it));
            wish = free.unwrap_or(COUNTERS[0]).to_owned();
        }
        let name = self.visible.claim(&wish, is_usable);
        (wish, name)
    }

    fn name_all<'s>(
        &mut self,
        variables: impl Iterator<Item = &'s Var>,
        inside: impl FnOnce(&mut Self),
    ) {
        let claims: Vec<_> = variables.map(|&var| (var, self.claim(var))).collect();
        inside(self);
        for (var, (wish, name)) in claims {
            self.visible.release(&wish, &name);
            self.class[var].name = name;
        }
    }

    /// A name is taken in all of its list, even before its declaration.
    fn name_scope(&mut self, body: &[Statement]) {
        let own = body.iter().filter(|statement| !statement.is_loop()).flat_map(|it| &it.declares);
        self.name_all(own, |namer| {
            for statement in body {
                let own = statement.declares.iter().filter(|_| statement.is_loop());
                namer.name_all(own, |namer| statement.bodies().for_each(|it| namer.name_scope(it)));
            }
        });
    }
}
