//! Writes the methods and the properties, in the order of their code.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::printer::Printer;
use super::template::{cs, list, named};
use super::text::Text;
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::names::hints::held_name;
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
                    let write = |printer: &mut Self| printer.property(property);
                    self.write_member(&property.name, None, write).is_made_up = property.is_made_up;
                }
                Some(_) => {}
                None => {
                    self.blank_line();
                    self.in_method(id, Self::method);
                }
            }
        }
    }

    /// Turns to a method, and gives its parameters and locals.
    pub fn enter(&mut self, id: MethodId) -> Vec<Var> {
        let (class, method) = (self.class, &self.class[id]);
        let mut variables: Vec<_> = method.parameters.iter().map(|(var, _)| *var).collect();
        let body = method.body.as_deref().unwrap_or_default();
        visit_statements(body, &mut |it| variables.extend(&it.declares));
        self.locals = variables.iter().map(|&var| &*class[var].name).collect();
        self.method = Some(id);
        variables
    }

    fn in_method(
        &mut self,
        id: MethodId,
        write: impl FnOnce(&mut Self, &'a Method, &'a [Statement]),
    ) {
        let (class, method) = (self.class, &self.class[id]);
        let (variables, body) = (self.enter(id), method.body.as_deref().unwrap_or_default());
        let member =
            self.write_member(&method.name, method.start, |printer| write(printer, method, body));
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
            self.line(TokenKind::Comment.of(format!("// udonasm: {reason}")));
        }
        if let Some(rate) = method.event.and_then(|event| self.rates.get(event)).copied() {
            let attribute = self.attribute("VRC.SDK3.UdonNetworkCalling", "NetworkCallable");
            self.line(if rate == USUAL_RATE {
                cs!("[{}]", attribute)
            } else {
                cs!("[{}({})]", attribute, Text::number(rate))
            });
        }
        if method.is_recursive {
            let attribute = self.attribute("UdonSharp", "RecursiveMethod");
            self.line(cs!("[{}]", attribute));
        }
        let mut parameters = Vec::new();
        for &(var, passing) in &method.parameters {
            parameters.push(cs!("{}{}", keyword(passing), self.declaration(var)));
        }
        let event = method.built_in().filter(|event| event.method == method.name);
        let has_its_types = event.is_some_and(|event| {
            let types = method.parameters.iter().map(|(var, _)| &*self.class[*var].ty.udon);
            let is_whole =
                method.parameters.is_empty() || types.eq(event.parameters.iter().map(|it| it.ty));
            is_whole && method.result.is_some() == (method.event == Some(OWNERSHIP_REQUEST))
        });
        let access = match event {
            Some(event) if event.is_unitys => cs!("private"),
            Some(_) if has_its_types => cs!("public override"),
            _ => access(method.event.is_some()),
        };
        let result = method.result.as_ref().map_or_else(|| cs!("void"), |ty| self.type_name(ty));
        self.block(
            cs!(
                "{} {} {}({})",
                access,
                result,
                named(TokenKind::Function, &method.name),
                list(&parameters)
            ),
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
        let head = cs!(
            "{} {} {}",
            access(is_public),
            self.type_name(ty),
            named(TokenKind::Field, &property.name)
        );
        let word = |verb, id: MethodId| {
            cs!(if is_public && class[id].event.is_none() { "private {}" } else { "{}" }, cs!(verb))
        };
        if let Some(field) = property.backing {
            let words: Vec<_> = accessors.iter().map(|&(verb, id)| word(verb, id)).collect();
            let words = Tokens::joined(&words, "; ");
            return self.with_first_value(field, cs!("{} { {}; }", head, words), "");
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

    fn accessor(&mut self, head: Tokens, body: &[Statement]) {
        let Some(only) = sole_expression(body) else { return self.block(head, body) };
        let text = self.returned(only).unwrap_or_else(|| self.simple(only));
        self.line(cs!("{} => {};", head, text));
    }
}

fn sole_expression(body: &[Statement]) -> Option<&Expr> {
    let [only] = body else { return None };
    only.as_simple().filter(|it| {
        only.declares.is_empty() && !matches!(it.node, Node::Gap(_) | Node::OutOfRange)
    })
}

pub fn access(is_public: bool) -> Tokens {
    cs!(if is_public { "public" } else { "private" })
}

pub fn keyword(passing: Passing) -> Tokens {
    cs!(match passing {
        Passing::Value => "",
        Passing::Out => "out ",
        Passing::Ref => "ref ",
    })
}
