//! Writes the casts that C# needs where Udon checks types only as it runs.

use super::printer::Printer;
use super::template::cs;
use super::text::Text;
use crate::decompile::tree::{
    BOOLEAN, Expr, Form, Node, Ty, is_enum, is_integer, is_script, widens,
};

impl Printer<'_, '_> {
    /// A value of type `from`, where one of type `to` is needed.
    pub fn converted(&mut self, text: Text, from: &Ty, to: &Ty) -> Text {
        let is_number = |ty| is_enum(ty) || is_integer(ty);
        if self.class.fits(from, to) {
            text
        } else if self.class.fits(to, from)
            || is_number(from) && is_number(to) && (is_enum(from) || is_enum(to))
        {
            text.cast(&self.type_name(to))
        } else {
            // To C#, a script is no UdonBehaviour, though it becomes one.
            let component = self.class.types.get("UnityEngineComponent");
            let is_script =
                self.class.is_script_behaviour(from) || self.class.is_script_behaviour(to);
            let is_component = is_script && self.class.fits(from, &component);
            let between = if is_component { self.type_name(&component) } else { cs!("object") };
            text.cast(&between).cast(&self.type_name(to))
        }
    }

    /// With a number for an enum of the project's, whose name UdonSharp might put in a string.
    pub fn as_text(&mut self, expr: &Expr) -> Text {
        let ty = self.class.type_of(expr);
        let stored = self.class.peers.and_then(|it| it.enums.get(ty.full_name()));
        match stored.filter(|_| is_script(&ty)) {
            Some(it) => self.coerced(expr, &self.class.types.get(&it.udon)),
            None => self.expression(expr),
        }
    }

    /// With the type that is expected, or one that derives from it.
    pub fn coerced(&mut self, expr: &Expr, expected: &Ty) -> Text {
        if self.class.is_null(expr) {
            // Udon reads null as a value type's default.
            self.addresses.extend(expr.at);
            return self.default(expected);
        }
        if let Some(number) = self.class.integer(expr).filter(|_| is_enum(expected)) {
            self.addresses.extend(expr.at);
            return self.integer(number, expected);
        }
        if self.is_new_array_for(expr, expected) {
            self.addresses.extend(expr.at);
            return self.array_creation(expr, expected);
        }
        let text = self.expression(expr);
        self.converted(text, &self.class.type_of(expr), expected)
    }

    /// UdonSharp makes an array of behaviours as one of components, and a jagged one as one of objects.
    fn is_new_array_for(&self, expr: &Expr, expected: &Ty) -> bool {
        let (Node::NewArray(ty, _) | Node::Array(ty, _)) = &expr.node else { return false };
        self.class.is_stored_as(expected, ty)
    }

    /// With exactly the type that is expected, so that no other overload can be meant.
    pub fn exactly(&mut self, expr: &Expr, expected: &Ty) -> Text {
        let (text, ty) = (self.coerced(expr, expected), self.class.type_of(expr));
        let is_untyped = self.class.is_null(expr) && !expected.shape.is_value_type();
        if is_untyped || self.class.fits(&ty, expected) && ty.udon != expected.udon {
            text.cast(&self.type_name(expected))
        } else {
            text
        }
    }

    /// Where only this type can be meant, so that C# makes an implicit conversion by itself.
    pub fn assigned(&mut self, expr: &Expr, expected: &Ty) -> Text {
        let ty = self.class.type_of(expr);
        if ty.udon != expected.udon {
            return self.coerced(expr, expected);
        }
        if let Some((inner, from)) = self.implicit_conversion(expr) {
            self.addresses.extend(expr.at);
            return if self.class.is_null(inner) {
                self.exactly(inner, &from)
            } else {
                self.coerced(inner, &from)
            };
        }
        let is_small = ty.primitive().is_some_and(|kind| kind.is_integer() && kind.size() < 4);
        match self.class.integer(expr).filter(|_| is_small) {
            Some(number) => {
                self.addresses.extend(expr.at);
                self.integer(number, &ty)
            }
            None => self.expression(expr),
        }
    }

    /// The operand of a conversion that C# would make unasked, and the type that it has to have.
    pub fn implicit_conversion<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, Ty)> {
        let (callee, [inner]) = expr.as_extern()? else { return None };
        let (from, _) = callee.parameters.first()?;
        let own = self.class.type_of(inner);
        if callee.is_cast_name() && widens(&own, callee.result.as_ref()?) {
            return Some((inner, own));
        }
        (callee.form == Form::Conversion { is_implicit: true }).then(|| (inner, from.clone()))
    }

    pub fn condition(&mut self, expr: &Expr) -> Text {
        let boolean = self.class.types.get(BOOLEAN);
        let is_plain = matches!(expr.node, Node::Not(_) | Node::Logical(..));
        if is_plain { self.expression(expr) } else { self.assigned(expr, &boolean) }
    }
}
