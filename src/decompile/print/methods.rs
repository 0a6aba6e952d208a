//! Writes the methods and the properties, in the order of their code.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::printer::Printer;
use crate::decompile::names::hints::held_name;
use crate::decompile::names::identifiers::escaped;
use crate::decompile::names::members::Property;
use crate::decompile::tree::{
    Expr, Method, MethodId, Node, OWNERSHIP_REQUEST, Passing, Statement, Var, visit_statements,
};

/// How many calls a second `[NetworkCallable]` lets through if it doesn't say.
const USUAL_RATE: i32 = 5;

impl<'a> Printer<'a, '_> {
    pub fn methods(&mut self) {
        let (class, mut firsts) = (self.class, HashMap::default());
        let mut shown: Vec<_> = class.method_ids().filter(|&id| class[id].body.is_some()).collect();
        shown.iter().for_each(|&id| _ = firsts.entry(&class[id].name).or_insert(id));
        // Overloads stand together, after the fullest, which the others usually call.
        shown.sort_by_key(|&id| (firsts[&class[id].name], Reverse(class[id].parameters.len())));
        for id in shown {
            match self.members.accessors.get(&id).map(|&at| &self.members.properties[at]) {
                Some(property)
                    if property.getter.into_iter().chain(property.setter).min() == Some(id) =>
                {
                    self.blank_line();
                    self.write_member(&property.name, None, |printer| printer.property(property));
                }
                Some(_) => {}
                None => {
                    self.blank_line();
                    self.in_method(id, Self::method);
                }
            }
        }
    }

    fn in_method(
        &mut self,
        id: MethodId,
        write: impl FnOnce(&mut Self, &'a Method, &'a [Statement]),
    ) {
        let (class, method) = (self.class, &self.class[id]);
        let body = method.body.as_deref().unwrap_or_default();
        let mut variables: Vec<_> = method.parameters.iter().map(|(var, _)| *var).collect();
        visit_statements(body, &mut |it| variables.extend(&it.declares));
        self.locals = variables.iter().map(|&var| &*class[var].name).collect();
        self.method = Some(id);
        let member =
            self.write_member(&method.name, method.start, |printer| write(printer, method, body));
        let named = |&var: &Var| Some((class[var].slot?, class[var].name.clone()));
        member.slots = variables.iter().filter_map(named).collect();
        let made_up =
            variables.into_iter().filter(|&var| held_name(class, var) != Some(&class[var].name));
        member.made_up_locals = made_up.map(|var| class[var].name.clone()).collect();
        member.is_made_up = method.event.or(method.label).is_none();
        self.method = None;
        self.locals.clear();
        self.labels.clear();
    }

    fn method(&mut self, method: &Method, body: &[Statement]) {
        if let Some(reason) = method.gap {
            self.gap(method.start, reason);
            self.line(format!("// udonasm: {reason}"));
        }
        if let Some(rate) = method.event.and_then(|event| self.rates.get(event)).copied() {
            let attribute = self.attribute("VRC.SDK3.UdonNetworkCalling", "NetworkCallable");
            self.line(if rate == USUAL_RATE {
                format!("[{attribute}]")
            } else {
                format!("[{attribute}({rate})]")
            });
        }
        if method.is_recursive {
            let attribute = self.attribute("UdonSharp", "RecursiveMethod");
            self.line(format!("[{attribute}]"));
        }
        let mut parameters = Vec::new();
        for &(var, passing) in &method.parameters {
            parameters.push(format!("{}{}", keyword(passing), self.declaration(var)));
        }
        let event = method.built_in().filter(|event| event.method == method.name);
        let has_its_types = event.is_some_and(|event| {
            let types = method.parameters.iter().map(|(var, _)| &*self.class[*var].ty.udon);
            let is_whole =
                method.parameters.is_empty() || types.eq(event.parameters.iter().map(|it| it.ty));
            is_whole && method.result.is_some() == (method.event == Some(OWNERSHIP_REQUEST))
        });
        let access = match event {
            Some(event) if event.is_unitys => "private",
            Some(_) if has_its_types => "public override",
            _ => access(method),
        };
        let result =
            method.result.as_ref().map_or_else(|| "void".to_owned(), |ty| self.type_name(ty));
        self.block(
            format!("{access} {result} {}({})", escaped(&method.name), parameters.join(", ")),
            body,
        );
    }

    fn property(&mut self, property: &Property) {
        let class = self.class;
        let accessors = [("get", property.getter), ("set", property.setter)];
        let accessors: Vec<_> =
            accessors.into_iter().filter_map(|(verb, id)| Some((verb, id?))).collect();
        let first = &class[accessors[0].1];
        let Some(ty) =
            first.result.as_ref().or(first.parameters.first().map(|(var, _)| &class[*var].ty))
        else {
            return;
        };
        let is_public = accessors.iter().any(|(_, id)| class[*id].event.is_some());
        let head = format!(
            "{} {} {}",
            if is_public { "public" } else { "private" },
            self.type_name(ty),
            escaped(&property.name)
        );
        let word = |verb, id: MethodId| {
            format!(
                "{}{verb}",
                if is_public && class[id].event.is_none() { "private " } else { "" }
            )
        };
        if let Some(field) = property.backing {
            let words: String = accessors.iter().map(|&(verb, id)| word(verb, id) + "; ").collect();
            return self.with_first_value(field, format!("{head} {{ {words}}}"), "");
        }
        if let ([("get", id)], Some(_)) =
            (&accessors[..], first.body.as_deref().and_then(sole_expression))
        {
            return self.in_method(*id, |printer, _, body| printer.accessor(head, body));
        }
        self.open(head);
        for (verb, id) in accessors {
            self.in_method(id, |printer, _, body| printer.accessor(word(verb, id), body));
        }
        self.close();
    }

    fn accessor(&mut self, head: String, body: &[Statement]) {
        let Some(only) = sole_expression(body) else { return self.block(head, body) };
        let text = self.simple(only);
        self.line(format!("{head} => {};", text.strip_prefix("return ").unwrap_or(&text)));
    }
}

fn sole_expression(body: &[Statement]) -> Option<&Expr> {
    let [only] = body else { return None };
    only.as_simple().filter(|it| {
        only.declares.is_empty() && !matches!(it.node, Node::Gap(_) | Node::OutOfRange)
    })
}

fn access(method: &Method) -> &'static str {
    if method.event.is_some() { "public" } else { "private" }
}

pub fn keyword(passing: Passing) -> &'static str {
    match passing {
        Passing::Value => "",
        Passing::Out => "out ",
        Passing::Ref => "ref ",
    }
}
