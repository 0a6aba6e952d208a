//! Writes the call of an extern as the method, property, element or constructor that it is.

use super::printer::Printer;
use super::template::{cs, list, named};
use super::text::{Text, interpolated};
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::names::identifiers::identifier;
use crate::decompile::tree::{
    BEHAVIOUR, Callee, Expr, Form, Node, OBJECT, Precedence, STRING, Ty, is, is_enum, is_script,
};

/// Members that do the same with an object as any other overload does with its own type.
const TAKE_ANY: [&str; 6] = ["Format", "Concat", "Append", "AppendFormat", "IndexOf", "SetValue"];

/// How the members start that an `UdonBehaviour` has and an `UdonSharpBehaviour` lacks.
const NOT_OF_SCRIPTS: [&str; 6] = [
    "GetProgramVariableType",
    "TryGetProgramVariable",
    "Run",
    "IsInteractive",
    "IsNetworking",
    "SyncMethod",
];

impl Printer<'_, '_> {
    pub fn extern_call(&mut self, callee: &Callee, expr: &Expr) -> Text {
        let (instance, rest) = expr.operands().split_at(callee.has_instance.into());
        let (arguments, type_operand) = rest.split_at(callee.parameters.len());
        match (callee.form, instance.first()) {
            (Form::Binary(..) | Form::Unary(_) | Form::Conversion { .. }, _) => {
                self.operation(callee, expr)
            }
            (Form::New, _) => {
                let ty = self.type_name(callee.result.as_ref().unwrap_or(&callee.owner));
                Text::primary(cs!("new {}({})", ty, list(&self.arguments(callee, arguments))))
            }
            (Form::Get, instance) => Text::primary(self.property_of(callee, instance, arguments)),
            (Form::Set, instance) => {
                let (indices, value) = arguments.split_at(arguments.len() - 1);
                let place = self.property_of(callee, instance, indices);
                let array = instance
                    .filter(|_| callee.is_element(Form::Set))
                    .map(|it| self.class.array_type(it, &callee.owner));
                let element =
                    array.and_then(|array| Some(self.class.types.get(&array.element()?.name)));
                let ty = element.unwrap_or_else(|| callee.parameters[indices.len()].0.clone());
                Text::new(
                    Precedence::Assignment,
                    cs!("{} = {}", place, self.assigned(&value[0], &ty)),
                )
            }
            (Form::Method, instance) => {
                if let Some(text) = self
                    .number_cast(callee, expr)
                    .or_else(|| self.interpolation(callee, arguments))
                    .or_else(|| self.enum_comparison(callee, expr.operands(), "=="))
                {
                    return text;
                }
                let member = self.member_of(callee, instance);
                let constant = type_operand.first().and_then(|it| self.class.named_type(it));
                let generic = (constant.as_ref().or(callee.generic.as_ref()))
                    .map(|ty| cs!("<{}>", self.type_name(ty)))
                    .unwrap_or_default();
                // A type that isn't constant goes to the overload that takes one.
                let system_type = self.class.types.get("SystemType");
                let mut texts: Vec<_> = type_operand
                    .iter()
                    .filter(|_| constant.is_none())
                    .map(|it| self.coerced(it, &system_type).text)
                    .collect();
                texts.extend(self.arguments(callee, arguments));
                Text::primary(cs!("{}{}({})", member, generic, list(&texts)))
            }
        }
    }

    fn property_of(
        &mut self,
        callee: &Callee,
        instance: Option<&Expr>,
        indices: &[Expr],
    ) -> Tokens {
        let Some(instance) = instance.filter(|_| !indices.is_empty()) else {
            return self.member_of(callee, instance);
        };
        // `new int[3][0]` would be a jagged array.
        let receiver = self.receiver(callee, instance);
        let receiver = if matches!(instance.node, Node::NewArray(..)) {
            cs!("({})", receiver)
        } else {
            receiver
        };
        cs!("{}[{}]", receiver, list(&self.arguments(callee, indices)))
    }

    fn member_of(&mut self, callee: &Callee, instance: Option<&Expr>) -> Tokens {
        let name = identifier(&callee.member);
        let (own, other) = match callee.form {
            Form::Method => (TokenKind::Function, TokenKind::Method),
            _ => (TokenKind::Field, TokenKind::Member),
        };
        let is_behaviour = |it: &Expr| {
            self.class.is_this(it) && self.class.is_script_behaviour(&self.class.type_of(it))
        };
        let owner = match instance {
            Some(instance)
                if is_behaviour(instance)
                    && self.has_member(callee, &self.class.type_of(instance)) =>
            {
                self.addresses.extend(instance.at);
                return self.inherited(own, &name);
            }
            Some(instance) => self.receiver(callee, instance),
            None if is(&callee.owner, "VRCInstantiate") => {
                return self.inherited(own, "VRCInstantiate");
            }
            None if callee.is("UnityEngineObject", "Destroy") && !self.members.names.has(&name) => {
                return own.of(name);
            }
            None => self.type_name(&callee.owner),
        };
        cs!("{}.{}", owner, named(other, &name))
    }

    /// Compilers name some members under any type that has them.
    fn has_member(&self, callee: &Callee, ty: &Ty) -> bool {
        let has_components = ["UnityEngineComponent", "UnityEngineGameObject"]
            .iter()
            .any(|it| self.class.fits(ty, &self.class.types.get(it)));
        let is_shared = is(&callee.owner, BEHAVIOUR)
            && !NOT_OF_SCRIPTS.iter().any(|it| callee.member.starts_with(it));
        self.class.fits(ty, &callee.owner)
            || is_shared && self.class.is_script_behaviour(ty)
            || has_components
                && (callee.member.starts_with("GetComponent")
                    || matches!(&*callee.member, "transform" | "name"))
            || ty.element().is_some() && callee.member == "Length"
    }

    fn receiver(&mut self, callee: &Callee, instance: &Expr) -> Tokens {
        let text = if self.class.is_null(instance) {
            self.exactly(instance, &callee.owner)
        } else if self.has_member(callee, &self.class.type_of(instance)) {
            self.expression(instance)
        } else {
            self.coerced(instance, &callee.owner)
        };
        let is_number = text.text.starts_with(|it: char| it.is_ascii_digit());
        if is_number { cs!("({})", text) } else { text.at_least(Precedence::Primary) }
    }

    fn arguments(&mut self, callee: &Callee, arguments: &[Expr]) -> Vec<Tokens> {
        let pairs = arguments.iter().zip(&callee.parameters);
        pairs
            .map(|(it, (ty, _))| {
                self.place(it).unwrap_or_else(|| self.argument(callee, it, ty).text)
            })
            .collect()
    }

    /// A cast is left out only where it can't be what chooses the overload.
    fn argument(&mut self, callee: &Callee, argument: &Expr, expected: &Ty) -> Text {
        let ty = self.class.type_of(argument);
        let is_generic_too = callee.is("SystemArray", "Sort") && is(expected, "SystemArray");
        if callee.is_overloaded || is_generic_too {
            return self.exactly(argument, expected);
        }
        let has_one_form = is(&callee.owner, BEHAVIOUR)
            || is_script(&callee.owner)
            || callee.owner.element().is_some() && callee.form != Form::Method;
        let takes_tokens = callee.owner.udon.starts_with("VRCSDK3Data")
            && !is(&callee.owner, "VRCSDK3DataDataToken");
        if has_one_form || takes_tokens && is(expected, "VRCSDK3DataDataToken") {
            return self.assigned(argument, expected);
        }
        let is_plain = ty.shape.is_value_type()
            || is(&ty, STRING)
            || ty.element().is_some()
            || callee.owner.udon.starts_with("VRCSDK3Data");
        let takes_any = TAKE_ANY.contains(&&*callee.member) && ty.element().is_none()
            || ["UnityEngineDebug", "SystemConvert", "SystemArray", "VRCSDKBaseUtilities"]
                .contains(&&*callee.owner.udon)
                && !callee.member.ends_with("Format")
            || callee.member == "Equals" && (is_enum(&ty) || ty.udon == callee.owner.udon);
        if self.class.is_null(argument) || is(expected, OBJECT) && is_plain && !takes_any {
            self.exactly(argument, expected)
        } else {
            self.coerced(argument, expected)
        }
    }

    /// `string.Format("a {0}", x)` is `$"a {x}"`.
    fn interpolation(&mut self, callee: &Callee, arguments: &[Expr]) -> Option<Text> {
        let (format, rest) = arguments.split_first().filter(|_| callee.is(STRING, "Format"))?;
        self.class.string(format)?;
        let values = match rest {
            [Expr { node: Node::Array(_, operands), .. }] => operands,
            _ if callee.parameters[1..].iter().all(|(ty, _)| ty.is_object()) => rest,
            _ => return None,
        };
        let has_text = |it: &Expr| {
            it.any(&|part| match &part.node {
                Node::Constant(_) => {
                    self.class.integer(part).is_none()
                        && !self.class.type_of(part).shape.is_value_type()
                        && !self.class.is_this(part)
                        && !self.class.is_null(part)
                }
                other => matches!(other, Node::Place(..) | Node::Step(..) | Node::Array(..)),
            })
        };
        // This also keeps nested formats from being written over and over.
        if values.iter().any(|it| {
            has_text(it) || self.class.is_null(it) || self.class.type_of(it).element().is_some()
        }) {
            return None;
        }
        let values: Vec<_> =
            values.iter().map(|it| self.as_text(it).at_least(Precedence::Or)).collect();
        interpolated(&self.expression(format).text, &values).map(Text::primary)
    }
}
