//! Writes the methods and the properties, in the order that keeps their numbers.

use super::printer::Printer;
use super::template::{cs, list, named};
use super::text::Text;
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::classes::numbering::Step;
use crate::decompile::names::hints::held_name;
use crate::decompile::names::members::Property;
use crate::decompile::tree::{
    Expr, Method, MethodId, Node, OWNERSHIP_REQUEST, Passing, Statement, Var, visit_statements,
};

/// How many calls a second `[NetworkCallable]` lets through if it doesn't say.
const USUAL_RATE: i32 = 5;

impl<'a> Printer<'a, '_> {
    pub fn methods(&mut self, steps: &'a [Step], is_abstract: bool) {
        for step in steps {
            if let Step::Overload(name, _) = step {
                *self.overloads.entry(name).or_default() += 1;
            }
        }
        for step in steps {
            self.blank_line();
            let &Step::Member(id) = step else {
                self.filler(step);
                continue;
            };
            match self.members.accessors.get(&id).map(|&at| &self.members.properties[at]) {
                property if is_abstract => self.abstract_member(id, property),
                Some(property) => {
                    let write = |printer: &mut Self| printer.property(property);
                    self.write_member(&property.name, None, write).is_made_up = property.is_made_up;
                }
                None => {
                    self.in_method(id, |printer, method, body| printer.method(id, method, body))
                }
            }
        }
    }

    /// UdonSharp takes only a property for a change callback, so a method gets one that calls it.
    pub fn callback_properties(&mut self) {
        let (class, members) = (self.class, self.members);
        for id in class.method_ids().filter(|id| !members.accessors.contains_key(id)) {
            let Some((field, _)) = class[id].callback else { continue };
            let (name, ty) = (self.callback_name(field), &class[field].ty);
            let value = |&(var, _): &(Var, Passing)| {
                self.converted(Text::primary(cs!("value")), ty, &class[var].ty).text
            };
            let arguments: Vec<_> = class[id].parameters.iter().map(value).collect();
            let call = cs!("{}({})", named(TokenKind::Function, &class[id].name), list(&arguments));
            let text = cs!(
                "private {} {} { set => {}; }",
                self.type_name(ty),
                TokenKind::Field.of(&name),
                call
            );
            self.blank_line();
            self.write_member(&name, None, |printer| printer.line(text));
        }
    }

    pub fn callback_name(&self, field: Var) -> String {
        let mut name = format!("{}Callback", self.class[field].name);
        while self.members.names.has(&name) {
            name.push('_');
        }
        name
    }

    fn filler(&mut self, step: &Step) {
        let (name, parameters): (_, Vec<_>) = match step {
            Step::Member(_) => return,
            // No real overload has parameters of this type.
            Step::Overload(name, earlier) => {
                let parameter =
                    |it| cs!("sbyte[][] {}", TokenKind::Local.of(format!("unused{it}")));
                (name.clone(), (0..=*earlier).map(parameter).collect())
            }
            Step::Parameters(names, earlier) => {
                let parameter = |it: &String| cs!("int {}", named(TokenKind::Local, it));
                (format!("KeepNumbers{}", earlier + 1), names.iter().map(parameter).collect())
            }
        };
        let remark = TokenKind::Comment.of("// Keeps the numbered names that callers use.");
        let text = cs!(
            "private void {}({}) { } {}",
            named(TokenKind::Function, &name),
            list(&parameters),
            remark
        );
        let text = self.counted(text);
        self.line(text);
    }

    fn abstract_member(&mut self, id: MethodId, property: Option<&Property>) {
        let text = match property {
            None => cs!("{};", self.signature(&self.class[id])),
            Some(it) => {
                let verbs = [it.getter.map(|_| cs!("get; ")), it.setter.map(|_| cs!("set; "))];
                let [get, set] = verbs.map(Option::unwrap_or_default);
                cs!("{} { {}{}}", self.property_head(it, id), get, set)
            }
        };
        self.line(cs!("public abstract {}", text));
    }

    fn signature(&mut self, method: &Method) -> Tokens {
        let parameter =
            |&(var, passing): &(Var, Passing)| cs!("{}{}", keyword(passing), self.declaration(var));
        let parameters: Vec<_> = method.parameters.iter().map(parameter).collect();
        let result = method.result.as_ref().map_or_else(|| cs!("void"), |ty| self.type_name(ty));
        cs!("{} {}({})", result, named(TokenKind::Function, &method.name), list(&parameters))
    }

    fn property_head(&mut self, property: &Property, accessor: MethodId) -> Tokens {
        let (class, accessor) = (self.class, &self.class[accessor]);
        let ty = accessor
            .result
            .as_ref()
            .or(accessor.parameters.first().map(|(var, _)| &class[*var].ty));
        let ty = ty.map(|it| self.type_name(it)).unwrap_or_default();
        cs!("{} {}", ty, named(TokenKind::Field, &property.name))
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
        let mut unused = Vec::new();
        let member = self.write_member(&method.name, method.start, |printer| {
            write(printer, method, body);
            unused.extend(printer.unused.drain());
        });
        let made_up =
            variables.into_iter().filter(|&var| held_name(class, var) != Some(&class[var].name));
        member.made_up_locals = made_up.map(|var| class[var].name.clone()).chain(unused).collect();
        member.is_made_up = method.event.or(method.label).is_none();
        self.method = None;
        self.locals.clear();
        self.labels.clear();
    }

    fn method(&mut self, id: MethodId, method: &Method, body: &[Statement]) {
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
        let event = method.built_in().filter(|event| event.method == method.name);
        let has_its_types = event.is_some_and(|event| {
            let types = method.parameters.iter().map(|(var, _)| &*self.class[*var].ty.udon);
            let is_whole =
                method.parameters.is_empty() || types.eq(event.parameters.iter().map(|it| it.ty));
            is_whole && method.result.is_some() == (method.event == Some(OWNERSHIP_REQUEST))
        });
        let access = match event {
            Some(event) if event.is_unitys => cs!("private"),
            _ if has_its_types || self.overrides.contains(&id) => cs!("public override"),
            _ => access(method.event.is_some()),
        };
        let head = cs!("{} {}", access, self.signature(method));
        self.block(head, body);
    }

    fn property(&mut self, property: &Property) {
        let class = self.class;
        let accessors = [("get", property.getter), ("set", property.setter)];
        let accessors: Vec<_> =
            accessors.into_iter().filter_map(|(verb, id)| Some((verb, id?))).collect();
        let first = &class[accessors[0].1];
        let is_public = accessors.iter().any(|(_, id)| class[*id].event.is_some());
        let is_override = self.overrides.contains(&accessors[0].1);
        let access = if is_override { cs!("public override") } else { access(is_public) };
        let head = cs!("{} {}", access, self.property_head(property, accessors[0].1));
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
        let is_short = |it: &&Expr| it.as_returned().is_some() || self.stands_alone(it);
        let Some(only) = sole_expression(body).filter(is_short) else {
            return self.block(head, body);
        };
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
