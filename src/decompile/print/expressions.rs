//! Writes expressions.

use super::fields::UNSPELT;
use super::literals::truth;
use super::methods::keyword;
use super::printer::Printer;
use super::template::{cs, list, named};
use super::text::Text;
use super::values::Collection;
use crate::base::tokens::{TokenKind, Tokens};
use crate::decompile::tree::{
    Callee, Connective, Expr, INT32, MethodId, Node, Precedence, STRING, Ty, Var,
    compound_operator, is, is_integer,
};
use crate::program::HeapIndex;

impl Printer<'_, '_> {
    pub fn expression(&mut self, expr: &Expr) -> Text {
        self.addresses.extend(expr.at);

        match &expr.node {
            Node::Read(var) | Node::Place(var, _) => Text::primary(self.variable(*var)),
            Node::Assign(var, value) => self.assignment(*var, value),
            Node::Constant(slot) => self.constant(*slot, &self.class.type_of(expr)),
            Node::Number(number) => Text::number(number),
            Node::Default(ty) => self.default(ty),
            Node::Truth(holds) => truth(*holds),
            Node::IsNull(inner) => {
                Text::new(Precedence::Equality, cs!("{} == null", self.expression(inner)))
            }
            Node::Extern(callee, _) => self.extern_call(callee, expr),
            Node::Call(method, operands) => self.call(*method, operands),
            Node::Remote(remote, operands) => self.remote_call(remote, operands),
            Node::Cast(ty, inner) => match self.class.type_of(inner) {
                own if self.class.is_script_behaviour(&own) => self.coerced(inner, ty),
                _ => self.expression(inner).cast(&self.type_name(ty)),
            },
            Node::Not(inner) => match inner
                .as_extern()
                .and_then(|(it, sides)| self.enum_comparison(it, sides, "!="))
            {
                Some(comparison) => {
                    self.addresses.extend(inner.at);
                    comparison
                }
                None => {
                    Text::new(Precedence::Unary, cs!("!{}", self.condition(inner).after_prefix()))
                }
            },
            Node::Logical(connective, sides) => self.logical(*connective, sides),
            Node::Choice(parts) => self.choice(parts, &self.class.type_of(expr)),
            Node::NewArray(ty, _) | Node::Array(ty, _) => self.array_creation(expr, ty),
            Node::Update(operator, parts) => {
                let [place, value] = &**parts;
                let place = self.expression(place).text;
                self.update(&place, operator, value)
            }
            Node::Step(operator, var) => {
                let sign = cs!(operator.sign().unwrap_or_default());
                Text::primary(cs!("{}{}{}", self.variable(*var), sign, sign))
            }
            Node::Gap(_)
            | Node::Branch(_)
            | Node::Switch(..)
            | Node::Return(_)
            | Node::OutOfRange => Text::primary(cs!("default")),
        }
    }

    /// A new array, with its length or with its elements.
    pub fn array_creation(&mut self, expr: &Expr, ty: &Ty) -> Text {
        let Node::NewArray(_, inner) = &expr.node else {
            let element =
                ty.element().map_or_else(|| ty.clone(), |it| self.class.types.get(&it.name));
            let items =
                expr.operands().iter().map(|item| self.assigned(item, &element).text).collect();
            return Collection { head: cs!("new {}", self.type_name(ty)), items, tail: "" }
                .on_one_line();
        };
        let length = self.assigned(inner, &self.class.types.get(INT32)).text;
        // C# refuses a constant below zero, where Udon throws.
        let is_negative = self.class.integer(inner).is_some_and(|it| it < 0);
        let length = if is_negative { cs!("(int)(object)({})", length) } else { length };
        Text::primary(self.new_array(ty, &length))
    }

    fn variable(&mut self, var: Var) -> Tokens {
        let variable = &self.class[var];
        if variable.is_local() || variable.is_parameter {
            return self.counted(named(TokenKind::Local, &variable.name));
        }
        self.own_member(TokenKind::Field, &variable.name)
    }

    pub fn declaration(&mut self, var: Var) -> Tokens {
        cs!("{} {}", self.type_name(&self.class[var].ty), self.variable(var))
    }

    /// A variable that is written, with its type if this is where it is declared.
    fn target(&mut self, var: Var) -> Tokens {
        match self.undeclared.iter().position(|it| *it == var) {
            Some(at) => {
                self.undeclared.swap_remove(at);
                self.declaration(var)
            }
            None => self.variable(var),
        }
    }

    /// An argument with `out` or `ref`. `None` for one that is passed by value.
    pub fn place(&mut self, expr: &Expr) -> Option<Tokens> {
        let Node::Place(var, passing) = expr.node else { return None };
        Some(cs!("{}{}", keyword(passing), self.target(var)))
    }

    /// A member that the behaviour inherits.
    pub fn inherited(&mut self, kind: TokenKind, name: &str) -> Tokens {
        if self.members.names.has(name) && !self.members.helpers.contains(name) {
            return cs!("base.{}", named(TokenKind::Member, name));
        }
        self.own_member(kind, name)
    }

    fn own_member(&mut self, kind: TokenKind, name: &str) -> Tokens {
        let token = self.counted(named(kind, name));
        if self.locals.contains(name) { cs!("this.{}", token) } else { token }
    }

    fn assignment(&mut self, var: Var, value: &Expr) -> Text {
        let target = self.target(var);
        let operator =
            compound_operator(self.class, value).filter(|(_, old, _)| old.as_read() == Some(var));
        match operator {
            Some((operator, old, change)) => {
                self.addresses.extend(value.at.into_iter().chain(old.at));
                self.update(&target, operator, change)
            }
            None => Text::new(
                Precedence::Assignment,
                cs!("{} = {}", target, self.assigned(value, &self.class[var].ty)),
            ),
        }
    }

    fn update(&mut self, place: &Tokens, operator: &Callee, value: &Expr) -> Text {
        let sign = cs!(operator.sign().unwrap_or_default());
        let is_step = matches!(&*sign, "+" | "-")
            && is_integer(&operator.owner)
            && self.class.integer(value) == Some(1);
        let value = if is(&operator.owner, STRING) {
            self.as_text(value)
        } else {
            self.right_operand(operator, value)
        };
        Text::new(
            Precedence::Assignment,
            if is_step {
                cs!("{}{}{}", place, sign, sign)
            } else {
                cs!("{} {}= {}", place, sign, value)
            },
        )
    }

    fn constant(&mut self, slot: HeapIndex, ty: &Ty) -> Text {
        if self.class.starts_as_this(slot) {
            return Text::primary(match &*ty.udon {
                "UnityEngineGameObject" => self.inherited(TokenKind::Field, "gameObject"),
                "UnityEngineTransform" => self.inherited(TokenKind::Field, "transform"),
                _ => cs!("this"),
            });
        }
        self.value(self.class.first_value(slot), ty, 0).unwrap_or_else(|| {
            self.gap(None, "a constant can't be written in C#");
            Text::primary(cs!(
                "default({}) {}",
                self.type_name(ty),
                TokenKind::Comment.of(format!("/* udonasm: {UNSPELT} */"))
            ))
        })
    }

    fn logical(&mut self, connective: Connective, [left, right]: &[Expr; 2]) -> Text {
        let (sign, precedence) = match connective {
            Connective::And => ("&&", Precedence::And),
            Connective::Or => ("||", Precedence::Or),
        };
        let mut side = |operand| {
            let text = self.condition(operand);
            // `a || (b && c)` reads better with the brackets that it doesn't need.
            let is_same = text.precedence == precedence;
            text.at_least(if is_same { precedence } else { Precedence::BitOr })
        };
        Text::new(precedence, cs!("{} {} {}", side(left), cs!(sign), side(right)))
    }

    fn choice(&mut self, [condition, first, second]: &[Expr; 3], ty: &Ty) -> Text {
        let condition = self.condition(condition).at_least(Precedence::Or);
        let is_typed =
            |it: &Expr| !self.class.is_null(it) && self.class.type_of(it).udon == ty.udon;
        let first = if is_typed(first) || is_typed(second) {
            self.coerced(first, ty)
        } else {
            self.exactly(first, ty)
        };
        let second = self.coerced(second, ty).at_least(Precedence::Choice);
        Text::new(
            Precedence::Choice,
            cs!("{} ? {} : {}", condition, first.at_least(Precedence::Or), second),
        )
    }

    fn call(&mut self, id: MethodId, operands: &[Expr]) -> Text {
        let method = &self.class[id];
        let is_overloaded = self.overloads[&*method.name] > 1;
        let mut arguments = Vec::new();
        for (operand, (parameter, _)) in operands.iter().zip(&method.parameters) {
            let ty = &self.class[*parameter].ty;
            let by_value = |printer: &mut Self| {
                if is_overloaded {
                    printer.exactly(operand, ty)
                } else {
                    printer.assigned(operand, ty)
                }
            };
            arguments.push(self.place(operand).unwrap_or_else(|| by_value(self).text));
        }
        let property = self.members.accessors.get(&id).map(|&at| &self.members.properties[at].name);
        let name = match property {
            Some(name) => self.own_member(TokenKind::Field, name),
            None => self.own_member(TokenKind::Function, &method.name),
        };
        match (property, &arguments[..]) {
            (Some(_), [value]) => Text::new(Precedence::Assignment, cs!("{} = {}", name, value)),
            (Some(_), _) => Text::primary(name),
            (None, _) => Text::primary(cs!("{}({})", name, list(&arguments))),
        }
    }
}
