//! What a method still shows of the text that it was compiled from.

use super::hints::held_name;
use crate::base::scalar::ScalarKind;
use crate::compilers::{is_compiler_made, method_name, property_of_backing_field};
use crate::decompile::tree::{Class, Expr, Form, Method, MethodId, Node, is, visit_heads};
use crate::program::{ScriptWord, Value};

#[derive(Default)]
pub struct Evidence {
    /// The names of its variables, its strings, and what it uses of other behaviours, in order.
    pub written: Vec<ScriptWord>,
    /// Members of the engine, numbers and truth values. The compiler adds some of its own.
    pub implied: Vec<ScriptWord>,
    pub calls: Vec<MethodId>,
}

impl Evidence {
    pub fn of(class: &Class, method: &Method) -> Self {
        let mut evidence = Self::default();
        let parameters = method.parameters.iter().filter_map(|(var, _)| held_name(class, *var));
        evidence.written.extend(parameters.map(name));
        visit_heads(method.body.as_deref().unwrap_or_default(), &mut |head| {
            head.visit(&mut |it| evidence.add(class, it));
        });
        evidence
    }

    fn add(&mut self, class: &Class, expr: &Expr) {
        let variable = expr.variable().and_then(|var| held_name(class, var));
        self.written.extend(variable.map(|it| name(property_of_backing_field(it).unwrap_or(it))));
        match &expr.node {
            Node::Call(callee, _) => self.calls.push(*callee),
            Node::Remote(remote, _) => self.written.push(name(spoken(method_name(&remote.event)))),
            Node::Extern(callee, _)
                if matches!(callee.form, Form::Get | Form::Set | Form::Method)
                    && !callee.is_element(callee.form) =>
            {
                self.implied.push(name(&callee.member));
            }
            Node::Truth(truth) => self.implied.push(name(&truth.to_string())),
            Node::Constant(_) if class.is_this(expr) => {
                let ty = class.type_of(expr);
                self.implied.extend(is(&ty, "UnityEngineGameObject").then(|| name("gameObject")));
            }
            Node::Constant(slot) => match *class.first_value(*slot) {
                Value::Scalar(it) => self.implied.push(match it.kind() {
                    ScalarKind::Bool => name(&(it.bits() != 0).to_string()),
                    ScalarKind::F32 => ScriptWord::number(f32::from_bits(it.bits() as u32).into()),
                    ScalarKind::F64 => ScriptWord::number(f64::from_bits(it.bits() as u64)),
                    _ => ScriptWord::number(class.integer(expr).unwrap_or_default() as f64),
                }),
                _ => {
                    let Some(text) = class.string(expr) else { return };
                    let text = if is_compiler_made(&text) { method_name(&text) } else { &text };
                    if !is_compiler_made(text) {
                        self.written.push(ScriptWord::text(spoken(text)));
                    }
                }
            },
            _ => {}
        }
    }
}

fn name(name: &str) -> ScriptWord {
    ScriptWord::Name(name.to_owned())
}

/// A script calls an accessor by its property's name.
pub fn spoken(method: &str) -> &str {
    method.strip_prefix("get_").or(method.strip_prefix("set_")).unwrap_or(method)
}
