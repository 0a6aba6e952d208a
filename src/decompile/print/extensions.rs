//! Writes each call of another behaviour's method as an extension method, and then those methods.

use std::collections::BTreeMap;

use super::printer::Printer;
use super::template::{cs, list, named};
use super::text::{Text, string};
use crate::base::tokens::{TokenKind, Tokens};
use crate::catalog::Event;
use crate::compilers::{Purpose, method_name};
use crate::decompile::names::identifiers::{Taken, escaped, identifier, lower_camel, upper_camel};
use crate::decompile::tree::{
    BEHAVIOUR, Class, Expr, Node, OBJECT, Precedence, Remote, Ty, visit_heads,
};

/// How the names of a behaviour's own methods start, which C# would prefer to an extension.
const INHERITED: [&str; 20] = [
    "BroadcastMessage",
    "CancelInvoke",
    "CompareTag",
    "Equals",
    "GetComponent",
    "GetHashCode",
    "GetInstanceID",
    "GetProgramVariable",
    "GetType",
    "Invoke",
    "IsInvoking",
    "RequestSerialization",
    "RunEvent",
    "RunProgram",
    "SendCustom",
    "SendMessage",
    "SetProgramVariable",
    "ToString",
    "TryGet",
    "Instantiate",
];

const SETTER: &str = "With";
const SENDER: &str = "Send";

struct Extension {
    name: String,
    /// The one type that each parameter is given, if there is one.
    types: Vec<Option<Ty>>,
}

pub struct Extensions(BTreeMap<Remote, Extension>);

impl Extensions {
    pub fn of(class: &Class) -> Self {
        let mut all = BTreeMap::new();
        let mut note = |it: &Expr| {
            let Node::Remote(remote, operands) = &it.node else { return };
            let new =
                || Extension { name: String::new(), types: vec![None; remote.parameters.len()] };
            let extension = all.entry(Remote::clone(remote)).or_insert_with(new);
            for (known, argument) in
                extension.types.iter_mut().zip(&operands[1..]).filter(|(_, it)| !class.is_null(it))
            {
                let ty = class.type_of(argument);
                *known = Some(if known.as_ref().is_none_or(|known| known.udon == ty.udon) {
                    ty
                } else {
                    class.types.get(OBJECT)
                });
            }
        };
        for body in class.methods.iter().filter_map(|method| method.body.as_ref()) {
            visit_heads(body, &mut |head| head.visit(&mut note));
        }
        let mut names = Taken::default();
        [SETTER, SENDER].into_iter().for_each(|name| names.add(name));
        for (remote, extension) in &mut all {
            let name = method_name(&remote.event);
            let accessor = name
                .trim_start_matches('_')
                .split_once('_')
                .filter(|(verb, _)| matches!(*verb, "get" | "set"));
            let name =
                identifier(&accessor.map_or(name.to_owned(), |(verb, rest)| {
                    upper_camel(verb) + &upper_camel(rest)
                }));
            let is_inherited = INHERITED.iter().any(|start| name.starts_with(start))
                || Event::find(&format!("_{}", lower_camel(&name))).is_some();
            extension.name = names.claim(&if is_inherited { name + "_" } else { name }, |_| true);
        }
        Self(all)
    }
}

impl Printer<'_, '_> {
    pub fn remote_call(&mut self, remote: &Remote, operands: &[Expr]) -> Text {
        let (Some(extension), [target, operands @ ..]) = (self.extensions.0.get(remote), operands)
        else {
            return Text::primary(cs!(""));
        };
        let behaviour = self.class.types.get(BEHAVIOUR);
        let target = if self.class.is_null(target) {
            self.exactly(target, &behaviour)
        } else {
            self.coerced(target, &behaviour)
        };
        let mut arguments = Vec::new();
        for (operand, ty) in operands.iter().zip(&extension.types) {
            // A null must stay one, and not become a value type's default.
            let ty = ty
                .clone()
                .filter(|_| !self.class.is_null(operand))
                .unwrap_or_else(|| self.class.types.get(OBJECT));
            arguments.push(self.assigned(operand, &ty).text);
        }
        let name = self.counted(named(TokenKind::Method, &extension.name));
        Text::primary(cs!(
            "{}.{}({})",
            target.at_least(Precedence::Primary),
            name,
            list(&arguments)
        ))
    }

    pub fn extension_class(&mut self, class_name: &str) {
        if self.extensions.0.is_empty() {
            return;
        }
        let behaviour = self.type_name(&self.class.types.get(BEHAVIOUR));
        self.blank_line();
        self.line(TokenKind::Comment.of(
            "// One behaviour calls another by setting its variables and sending it an event.",
        ));
        // In a namespace of their own, so that no other file sees them.
        let name = format!("{class_name}Calls");
        self.usings.insert(
            self.namespace
                .iter()
                .chain([&name])
                .map(|it| escaped(it))
                .collect::<Vec<_>>()
                .join("."),
        );
        self.open(cs!("namespace {}", TokenKind::Type.of(&name)));
        self.open(cs!("internal static class {}", TokenKind::Type.of("Extensions")));
        for (remote, extension) in &self.extensions.0 {
            self.write_member(&extension.name, None, |printer| {
                printer.extension(remote, extension, &behaviour)
            });
        }
        self.blank_line();
        self.open(cs!(
            "private static {} {}(this {} it, string name, object value)",
            behaviour,
            cs!(SETTER),
            behaviour
        ));
        self.line(cs!("it.SetProgramVariable(name, value);"));
        self.line(cs!("return it;"));
        self.close();
        self.blank_line();
        self.line(cs!(
            "private static void {}(this {} it, string name) => it.SendCustomEvent(name);",
            cs!(SENDER),
            behaviour
        ));
        self.close();
        self.close();
    }

    fn extension(&mut self, remote: &Remote, extension: &Extension, behaviour: &Tokens) {
        let mut names = Taken::default();
        let mut parameters =
            cs!("this {} {}", behaviour, TokenKind::Local.of(names.claim("it", |_| true)));
        let mut call = cs!("it");
        for (variable, ty) in remote.parameters.iter().zip(&extension.types) {
            let held = if let Purpose::Parameter(name) = self.class.naming.purpose(variable) {
                name
            } else {
                variable
            };
            let name = named(TokenKind::Local, &names.claim(&identifier(held), |_| true));
            let ty = ty.as_ref().map_or_else(|| cs!("object"), |ty| self.type_name(ty));
            parameters.append(&cs!(", {} {}", ty, name));
            call.append(&cs!(".{}({}, {})", cs!(SETTER), string(variable), name));
        }
        call.append(&cs!(".{}({})", cs!(SENDER), string(&remote.event)));
        let name = named(TokenKind::Method, &extension.name);
        let Some(variable) = &remote.result else {
            let text =
                self.counted(cs!("public static void {}({}) => {};", name, parameters, call));
            return self.line(text);
        };
        let mut fetch = cs!("it.GetProgramVariable({})", string(variable));
        let (ty, is_converted) =
            remote.result_type.as_ref().map_or((OBJECT, false), |(ty, it)| (&**ty, *it));
        let result = self.type_name(&self.class.types.get(ty));
        if is_converted {
            let convert = self.qualified("System", "Convert");
            fetch = cs!(
                "{}.{}({})",
                convert,
                TokenKind::Method.of(ty.replacen("System", "To", 1)),
                fetch
            );
        } else if ty != OBJECT {
            fetch = cs!("({}){}", result, fetch);
        }
        // The callee may call back and get here again. Only this makes UdonSharp keep `it` meanwhile.
        let attribute = self.attribute("UdonSharp", "RecursiveMethod");
        let text = self.counted(cs!(
            "[{}] public static {} {}({}) { {}; return {}; }",
            attribute,
            result,
            name,
            parameters,
            call,
            fetch
        ));
        self.line(text);
    }
}
