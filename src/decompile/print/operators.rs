//! Writes operators and conversions.

use super::printer::Printer;
use super::template::cs;
use super::text::Text;
use crate::base::tokens::TokenKind;
use crate::decompile::tree::{
    BOOLEAN, Callee, Expr, Footprint, Form, OBJECT, Precedence, STRING, fits, is, is_enum,
    is_integer, is_real, without_conversion,
};

impl Printer<'_, '_> {
    pub fn operation(&mut self, callee: &Callee, expr: &Expr) -> Text {
        let [first, rest @ ..] = expr.operands() else { return Text::primary(cs!("")) };
        if let Some(text) = self.overflowing(callee, expr) {
            return text;
        }
        match (callee.form, rest) {
            (Form::Binary(sign, precedence), [second]) => {
                self.binary(callee, (sign, precedence), first, second)
            }
            (Form::Unary(sign), _) => Text::new(
                Precedence::Unary,
                cs!("{}{}", cs!(sign), self.coerced(first, &callee.parameters[0].0).after_prefix()),
            ),
            _ => {
                let from = &callee.parameters[0].0;
                let text = if self.class.is_null(first) || from.is_object() {
                    self.exactly(first, from)
                } else {
                    self.coerced(first, from)
                };
                text.cast(&self.type_name(&self.class.type_of(expr)))
            }
        }
    }

    fn binary(
        &mut self,
        callee: &Callee,
        (sign, precedence): (&'static str, Precedence),
        left: &Expr,
        right: &Expr,
    ) -> Text {
        let class = self.class;
        let is_string = |it| is(&class.type_of(it), STRING) && !class.is_null(it);
        let is_inert = || Footprint::of(class, right).is_inert();
        let compared = without_conversion(class, left);
        let (sign, precedence, left, right) = match sign {
            "+" if is(&callee.owner, STRING) => {
                let (first, second) = (self.as_text(left), self.as_text(right));
                let first = if is_string(left) || is_string(right) {
                    first
                } else {
                    Text::new(
                        precedence,
                        cs!(
                            "{} + {}",
                            TokenKind::String.of("\"\""),
                            first.at_least(Precedence::Product)
                        ),
                    )
                };
                (sign, precedence, first, second)
            }
            "&" if is(&callee.owner, BOOLEAN) && is_inert() => {
                ("&&", Precedence::And, self.condition(left), self.condition(right))
            }
            "|" if is(&callee.owner, BOOLEAN) && is_inert() => {
                ("||", Precedence::Or, self.condition(left), self.condition(right))
            }
            "==" | "!=" if is(&callee.owner, OBJECT) => {
                (sign, precedence, self.reference(left, right), self.expression(right))
            }
            "==" | "!="
                if is_enum(&class.type_of(compared)) && self.is_same_enum(compared, right) =>
            {
                self.addresses.extend(left.at.into_iter().chain(right.at));
                (
                    sign,
                    precedence,
                    self.expression(compared),
                    self.coerced(without_conversion(class, right), &class.type_of(compared)),
                )
            }
            _ => {
                // One operand is enough to choose the operator.
                let is_typed = callee.owner.primitive().is_some()
                    && self.implicit_conversion(right).is_none()
                    && precedence != Precedence::Shift
                    && class.type_of(right).udon == callee.owner.udon;
                let (first, _) = &callee.parameters[0];
                if is_typed {
                    (
                        sign,
                        precedence,
                        self.assigned(left, first),
                        self.divisor(callee, right, false),
                    )
                } else {
                    (sign, precedence, self.coerced(left, first), self.right_operand(callee, right))
                }
            }
        };
        // Shifts and bit operators get brackets that they don't need, as people write them.
        let is_unusual = matches!(
            precedence,
            Precedence::Shift | Precedence::BitAnd | Precedence::BitXor | Precedence::BitOr
        );
        let floor = if is_unusual { Precedence::Product } else { precedence };
        let left = if left.precedence == precedence && precedence != Precedence::Equality {
            left.text
        } else {
            left.at_least(floor.max(tighter(precedence)))
        };
        Text::new(
            precedence,
            cs!("{} {} {}", left, cs!(sign), right.at_least(floor.max(tighter(precedence)))),
        )
    }

    /// Udon has no `==` for enums, so compilers call `Equals`.
    pub fn enum_comparison(
        &mut self,
        callee: &Callee,
        sides: &[Expr],
        sign: &'static str,
    ) -> Option<Text> {
        let [left, right] = sides else { return None };
        let ty = (callee.member == "Equals").then(|| self.class.type_of(left)).filter(is_enum)?;
        (self.class.type_of(right).udon == ty.udon).then_some(())?;
        let [left, right] = [left, right].map(|it| self.expression(it).at_least(Precedence::Shift));
        Some(Text::new(Precedence::Equality, cs!("{} {} {}", left, cs!(sign), right)))
    }

    fn is_same_enum(&self, compared: &Expr, other: &Expr) -> bool {
        self.class.integer(other).is_some()
            || self.class.type_of(without_conversion(self.class, other)).udon
                == self.class.type_of(compared).udon
    }

    pub fn right_operand(&mut self, callee: &Callee, operand: &Expr) -> Text {
        self.divisor(callee, operand, callee.owner.primitive().is_some())
    }

    /// C# refuses to divide by a constant zero, where Udon throws.
    fn divisor(&mut self, callee: &Callee, operand: &Expr, may_convert: bool) -> Text {
        let (ty, _) = &callee.parameters[1];
        let text = if may_convert { self.assigned(operand, ty) } else { self.coerced(operand, ty) };
        let divides = matches!(callee.sign(), Some("/" | "%")) && is_integer(ty);
        let may_be_zero =
            || self.is_constant(operand) && self.value_of(operand).is_none_or(|it| it == 0);
        if divides && may_be_zero() {
            self.exactly(operand, ty).cast(&cs!("object")).cast(&self.type_name(ty))
        } else {
            text
        }
    }

    /// The left side of a comparison of references, which no overloaded `==` may take over.
    fn reference(&mut self, left: &Expr, right: &Expr) -> Text {
        let (ty, object) = (self.class.type_of(left), self.class.types.get(OBJECT));
        let has_operator = ty.shape.is_value_type()
            || self.class.fits(&ty, &self.class.types.get("UnityEngineObject"));
        if self.class.is_null(right) && !has_operator {
            self.expression(left)
        } else {
            self.exactly(left, &object)
        }
    }

    /// UdonSharp compiles a cast between numbers to a call of `Convert`.
    pub fn number_cast(&mut self, callee: &Callee, expr: &Expr) -> Option<Text> {
        let (mut inner, to) =
            (expr.operands().first().filter(|_| callee.is_cast_name())?, callee.result.as_ref()?);
        let mut skipped = Vec::new();
        let from = self.class.type_of(inner);
        let is_typed = fits(&from, &callee.parameters[0].0);
        if let Some((_, [real])) = inner
            .as_extern()
            .filter(|(it, _)| it.is("SystemMath", "Truncate") && is_real(&from) && is_integer(to))
        {
            let single = self.implicit_conversion(real).filter(|(_, ty)| is_real(ty));
            is_real(&self.class.type_of(real)).then_some(())?;
            skipped.extend([inner.at, real.at]);
            inner = single.map_or(real, |(single, _)| single);
        } else if !(is_typed
            && (is_integer(&from) || is_enum(&from) || is_real(&from) && is_real(to))
            && (is_integer(to) || is_real(to)))
        {
            return None;
        }
        self.addresses.extend(skipped.into_iter().flatten());
        let text =
            if self.may_overflow(expr) { self.hidden(inner) } else { self.expression(inner) };
        Some(text.cast(&self.type_name(to)))
    }
}

fn tighter(precedence: Precedence) -> Precedence {
    use Precedence::{And, BitOr, Equality, Or, Product, Relation, Shift, Sum, Unary};
    match precedence {
        Or | And => BitOr,
        Equality | Relation => Shift,
        Sum => Product,
        Product => Unary,
        _ => Sum,
    }
}
