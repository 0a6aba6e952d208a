//! The type of each expression, and the values of constants.

use super::BEHAVIOUR;
use super::class::Class;
use super::expr::{Expr, Node};
use super::types::{BOOLEAN, INT32, OBJECT, STRING, Ty, is, is_enum};
use crate::base::scalar::ScalarKind;
use crate::program::{HeapIndex, Value};

impl Class<'_> {
    pub fn is_this(&self, expr: &Expr) -> bool {
        expr.as_constant().is_some_and(|slot| self.starts_as_this(slot))
    }

    pub fn is_null(&self, expr: &Expr) -> bool {
        expr.as_constant().is_some_and(|slot| {
            *self.first_value(slot) == Value::Null && !self.type_of(expr).shape.is_value_type()
        })
    }

    pub fn string(&self, expr: &Expr) -> Option<String> {
        String::from_utf16(self.program.string_at(expr.as_constant()?)?).ok()
    }

    /// The value of a constant integer, character, enum or Boolean.
    pub fn integer(&self, expr: &Expr) -> Option<i128> {
        use ScalarKind::{Bool, Char};
        let slot = match expr.node {
            Node::Number(number) => return Some(number.into()),
            _ => expr.as_constant()?,
        };
        let Value::Scalar(scalar) = *self.first_value(slot) else { return None };
        match scalar.kind() {
            _ if is_enum(&self.type_of(expr)) => Some(scalar.enum_number().into()),
            kind if kind.is_signed() => Some(scalar.signed()),
            kind => {
                (kind.is_integer() || matches!(kind, Bool | Char)).then(|| scalar.bits() as i128)
            }
        }
    }

    /// The type that a constant `typeof(…)` names.
    pub fn named_type(&self, expr: &Expr) -> Option<Ty> {
        match self.first_value(expr.as_constant()?) {
            Value::Type(name) => self.types.in_sdk(name),
            _ => None,
        }
    }

    /// The type that C# gives the expression as it is printed.
    pub fn type_of(&self, expr: &Expr) -> Ty {
        let object = || self.types.get(OBJECT);
        match &expr.node {
            Node::Read(var) | Node::Place(var, _) | Node::Assign(var, _) | Node::Step(_, var) => {
                self[*var].ty.clone()
            }
            Node::Constant(slot) => self.constant_type(*slot),
            Node::Number(_) => self.types.get(INT32),
            Node::Truth(_) | Node::IsNull(_) | Node::Not(_) | Node::Logical(..) => {
                self.types.get(BOOLEAN)
            }
            Node::Default(ty) | Node::Cast(ty, _) | Node::NewArray(ty, _) | Node::Array(ty, _) => {
                ty.clone()
            }
            Node::Update(_, parts) => {
                let [place, _] = &**parts;
                self.type_of(place)
            }
            Node::Call(method, _) => self[*method].result.clone().unwrap_or_else(object),
            Node::Remote(remote, _) => {
                remote.result_type.as_ref().map_or_else(object, |(ty, _)| self.types.get(ty))
            }
            Node::Choice(parts) => {
                let [_, first, second] = &**parts;
                match (self.type_of(first), self.type_of(second)) {
                    (ty, _) if self.is_null(second) && !ty.shape.is_value_type() => ty,
                    (_, ty) if self.is_null(first) && !ty.shape.is_value_type() => ty,
                    (first, second) if self.fits(&second, &first) => first,
                    (first, second) if self.fits(&first, &second) => second,
                    _ => object(),
                }
            }
            Node::Extern(callee, operands) if callee.takes_type => {
                let named = operands.last().and_then(|last| self.named_type(last));
                let ty = named.unwrap_or_else(|| self.types.get("UnityEngineComponent"));
                let is_array = callee.result.as_ref().is_some_and(|it| it.element().is_some());
                if is_array { self.types.array_of(&ty) } else { ty }
            }
            Node::Extern(callee, _) => match expr.as_element() {
                Some((array, _)) => {
                    let array = self.array_type(array, &callee.owner);
                    array.element().map_or_else(object, |element| self.types.get(&element.name))
                }
                None => callee.result.clone().unwrap_or_else(object),
            },
            Node::Gap(_)
            | Node::Branch(_)
            | Node::Switch(..)
            | Node::Return(_)
            | Node::OutOfRange => object(),
        }
    }

    /// Compilers reach into an array of any class through the externs of `object[]`.
    pub fn array_type(&self, array: &Expr, owner: &Ty) -> Ty {
        Some(self.type_of(array)).filter(|ty| self.fits(ty, owner)).unwrap_or_else(|| owner.clone())
    }

    /// A slot of type `object` may hold a value that says more.
    fn constant_type(&self, slot: HeapIndex) -> Ty {
        let declared = &self.variables[slot.index()].ty;
        let actual = match self.first_value(slot) {
            _ if self.starts_as_this(slot)
                && !is(declared, "UnityEngineGameObject")
                && !is(declared, "UnityEngineTransform") =>
            {
                return self.own_type.clone().unwrap_or_else(|| self.types.get(BEHAVIOUR));
            }
            _ if !is(declared, OBJECT) => None,
            Value::String(_) => Some(STRING),
            Value::Scalar(scalar) => Some(scalar.kind().udon_name()),
            Value::Type(_) => Some("SystemType"),
            Value::Object(id) => self.program.object(*id).ty.as_deref(),
            _ => None,
        };
        actual.map_or_else(|| declared.clone(), |name| self.types.get(name))
    }
}
