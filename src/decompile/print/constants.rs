//! C# works out constants as it compiles, and refuses an overflow that Udon would let pass.
//! UdonSharp has no `unchecked`, so there a cast through `object` hides one operand.

use super::printer::Printer;
use super::template::cs;
use super::text::Text;
use crate::base::scalar::ScalarKind;
use crate::decompile::tree::{Callee, Expr, Form, Node, Precedence, is_integer};

impl Printer<'_, '_> {
    pub fn is_constant(&self, expr: &Expr) -> bool {
        !expr.any(&|it| match &it.node {
            Node::Extern(callee, _) => {
                callee.form == Form::Method && !callee.is_cast_name() && callee.member != "Truncate"
                    || callee.has_instance
            }
            other => !matches!(
                other,
                Node::Constant(_)
                    | Node::Choice(_)
                    | Node::Not(_)
                    | Node::Logical(..)
                    | Node::Cast(..)
            ),
        })
    }

    /// The integer that arithmetic on constants gives, if it stays within its types.
    pub fn value_of(&self, expr: &Expr) -> Option<i128> {
        let Some((callee, operands)) = expr.as_extern() else { return self.class.integer(expr) };
        let value = match (callee.form, operands) {
            (Form::Binary(sign, _), [left, right]) => {
                let (left, right) = (self.value_of(left)?, self.value_of(right)?);
                match sign {
                    "+" => left + right,
                    "-" => left - right,
                    "*" => left.checked_mul(right)?,
                    "/" => left.checked_div(right)?,
                    "%" => left.checked_rem(right)?,
                    "&" => left & right,
                    "|" => left | right,
                    "^" => left ^ right,
                    "<<" if (0..32).contains(&right) => left << right,
                    ">>" if (0..32).contains(&right) => left >> right,
                    _ => return None,
                }
            }
            (Form::Unary("-"), [inner]) => -self.value_of(inner)?,
            (_, [inner]) if callee.is_cast_name() => self.value_of(inner)?,
            _ => return None,
        };
        let kind = self
            .class
            .type_of(expr)
            .primitive()
            .filter(|it| it.is_integer() || *it == ScalarKind::Char)?;
        let count = 1_i128 << (8 * kind.size());
        let least = if kind.is_signed() { -count / 2 } else { 0 };
        (least..least + count).contains(&value).then_some(value)
    }

    pub fn may_overflow(&self, expr: &Expr) -> bool {
        is_integer(&self.class.type_of(expr))
            && self.is_constant(expr)
            && self.value_of(expr).is_none()
    }

    /// The same value, which C# no longer takes for a constant.
    pub fn hidden(&mut self, expr: &Expr) -> Text {
        self.expression(expr).cast(&cs!("object")).cast(&self.type_name(&self.class.type_of(expr)))
    }

    /// An operator on constants that may overflow, unless one inside it is hidden already.
    pub fn overflowing(&mut self, callee: &Callee, expr: &Expr) -> Option<Text> {
        let (first, rest) = expr.operands().split_first()?;
        let is_hidden = expr.operands().iter().any(|it| self.may_overflow(it));
        (self.may_overflow(expr) && !is_hidden).then_some(())?;
        Some(match (callee.form, rest) {
            (Form::Binary(sign @ ("+" | "-" | "*" | "/" | "%"), precedence), [second]) => {
                let second = self.right_operand(callee, second).at_least(Precedence::Unary);
                Text::new(precedence, cs!("{} {} {}", self.hidden(first), cs!(sign), second))
            }
            (Form::Unary(sign), _) => {
                Text::new(Precedence::Unary, cs!("{}{}", cs!(sign), self.hidden(first)))
            }
            (Form::Conversion { .. }, _) => {
                self.hidden(first).cast(&self.type_name(&self.class.type_of(expr)))
            }
            _ => return None,
        })
    }
}
