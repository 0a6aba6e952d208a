//! Literals to primitives and strings, with a warning wherever the SDK's rules change a value.

use super::arguments::{expected, integer, text};
use super::assembly::Resolved;
use super::names::{Names, Scope};
use crate::base::diagnostic::{Code, Diagnostic, Findings, Span, did_you_mean};
use crate::base::scalar::{Scalar, ScalarKind};
use crate::catalog::{Api, Type};
use crate::program::{Address, Value};
use crate::syntax::ast::{Literal, LiteralKind};
use crate::syntax::number::{self, DOUBLE_NAN, Number, Position, SINGLE_NAN};
use crate::syntax::spelling::read_string;

pub fn string(spelling: &str, span: Span, findings: &mut Findings) -> Vec<u16> {
    if spelling.starts_with('"') && spelling.contains('\r') {
        let message =
            "this string holds a carriage return, so its value depends on the file's line ends";
        let help =
            r#"write it on one line with `\n`, or as e"…\r\n…" if the carriage return is meant"#;
        findings.add(Diagnostic::warning(Code::CarriageReturn, span, message).help(help));
    }
    read_string(spelling)
}

pub struct Scalars<'a, 'r> {
    pub labels: &'r Names<'a, Address>,
    /// Where the value being read was written, which decides what its local labels are.
    pub scope: Scope,
    pub has_read_label: bool,
    pub api: Option<&'r Api>,
    pub warnings: Findings,
}

impl Scalars<'_, '_> {
    /// A primitive that is an entry of its own. Only a packed Boolean may be other than 0 or 1.
    pub fn single_scalar(
        &mut self,
        literal: &Literal,
        kind: ScalarKind,
        position: Position,
    ) -> Resolved<Value> {
        match self.scalar(literal, kind, position)? {
            scalar if kind == ScalarKind::Bool && scalar.bits() > 1 => {
                Err(expected("`true` or `false`", literal.span))
            }
            scalar => Ok(Value::Scalar(scalar)),
        }
    }

    pub fn scalar(
        &mut self,
        literal: &Literal,
        kind: ScalarKind,
        position: Position,
    ) -> Resolved<Scalar> {
        use ScalarKind::{Bool, Char, F32, F64, Guid, U32};
        let span = literal.span;
        let bits = match (&literal.kind, kind) {
            (LiteralKind::Null, _) => 0,
            (LiteralKind::Bool(value), Bool) => u128::from(*value),
            (LiteralKind::Char(spelling), Char) => {
                read_string(spelling).first().map_or(0, |&unit| unit.into())
            }
            (LiteralKind::String(_), Guid) => {
                return number::read_guid(&text(literal)?)
                    .ok_or_else(|| expected("a guid of 32 hex digits", span));
            }
            (LiteralKind::Name(name), U32) => {
                self.has_read_label = true;
                self.labels.resolve(name, self.scope, span)?.0.into()
            }
            (LiteralKind::Name(name) | LiteralKind::Number(name), F32) if name == "NaN" => {
                SINGLE_NAN.into()
            }
            (LiteralKind::Name(name) | LiteralKind::Number(name), F64) if name == "NaN" => {
                DOUBLE_NAN.into()
            }
            (LiteralKind::Name(spelling), F32 | F64) if spelling == "Infinity" => {
                return self.number(spelling, kind, position, span);
            }
            (LiteralKind::Number(spelling), _) if !matches!(kind, Bool | Guid) => {
                return self.number(spelling, kind, position, span);
            }
            (LiteralKind::Call(call), _) if call.function.spelling == "bits" => {
                return from_bits(call.sole_argument(), kind, span);
            }
            _ => return Err(mismatch(kind.udon_name(), example(kind), span)),
        };
        Ok(Scalar::from_bits(kind, bits))
    }

    fn number(
        &mut self,
        spelling: &str,
        kind: ScalarKind,
        position: Position,
        span: Span,
    ) -> Resolved<Scalar> {
        let number = Number::read(spelling);
        let is_float = matches!(kind, ScalarKind::F32 | ScalarKind::F64);
        let is_numeric = number.hex || number.digits.starts_with(|c: char| c.is_ascii_digit());
        if !(number.is_integer()
            || (is_float && number.digits == "Infinity")
            || (is_numeric && (is_float || kind == ScalarKind::Decimal)))
        {
            return Err(mismatch(kind.udon_name(), example(kind), span));
        }
        let scalar = match kind {
            _ if is_float => self.float(number, kind, position, span),
            ScalarKind::Decimal => number.to_decimal(),
            _ => number.to_integer(kind),
        };
        scalar.ok_or_else(|| {
            Diagnostic::error(
                Code::InvalidValue,
                span,
                format!("a `{}` can't hold this number", kind.udon_name()),
            )
        })
    }

    fn float(
        &mut self,
        number: Number,
        kind: ScalarKind,
        position: Position,
        span: Span,
    ) -> Option<Scalar> {
        let written = number.to_double()?;
        let by_sdk_rule =
            kind == ScalarKind::F64 && position == Position::Top && number.is_plain_fraction();
        let is_single = kind == ScalarKind::F32 || by_sdk_rule || number.suffix == Some('f');
        let value = if is_single { number.to_single()?.into() } else { written };
        let has_nonzero_digit = || {
            number
                .digits
                .split(['e', 'E'])
                .next()
                .is_some_and(|digits| digits.contains(|c| ('1'..='9').contains(&c)))
        };
        if by_sdk_rule && value != written {
            let message =
                format!("the SDK reads a fraction as a Single, so this Double is {value:?}");
            let (sign, digits) = (if number.negative { "-" } else { "" }, number.digits);
            let help = format!(
                "write `{sign}{digits}d` for full precision, or `{sign}{digits}f` if this is meant"
            );
            let exact = format!("{sign}{digits}d");
            let warning = Diagnostic::warning(Code::RoundedDouble, span, message).help(help);
            self.warnings.add(warning.fix(format!("Write `{exact}`"), span, exact));
        } else if number.magnitude().is_some_and(|exact| exact != value.abs() as u128)
            || (value == 0.0 && has_nonzero_digit())
        {
            let message = format!(
                "a `{}` can't hold this number exactly, so it is {value:?}",
                kind.udon_name()
            );
            self.warnings.add(Diagnostic::warning(Code::RoundedNumber, span, message));
        }
        Some(match kind {
            ScalarKind::F32 => Scalar::from_bits(kind, (value as f32).to_bits().into()),
            _ => Scalar::from_bits(kind, value.to_bits().into()),
        })
    }

    pub fn enum_member(&self, literal: &Literal, ty: &Type) -> Resolved<Scalar> {
        let error = |message: String| Diagnostic::error(Code::InvalidValue, literal.span, message);
        let name = match &literal.kind {
            LiteralKind::Name(name) => Some(name),
            LiteralKind::Member(member) => Some(&member.name.spelling),
            _ => None,
        };
        let value = match (&literal.kind, name) {
            (LiteralKind::Number(_), _) => integer(literal)?,
            (_, Some(name)) => {
                let udon = &ty.udon;
                let Some(api) = self.api else {
                    let help =
                        "get the list with `udonasm api install`, or write the member's number";
                    return Err(error(format!(
                        "the member `{name}` can't be looked up without the API list"
                    ))
                    .help(help));
                };
                let members = api.enum_members(udon);
                let help = || did_you_mean(name, members?.keys());
                let member = members.and_then(|members| members.get(&**name));
                (*member.ok_or_else(|| {
                    error(format!("`{udon}` has no member `{name}`")).maybe_help(help())
                })?)
                .into()
            }
            _ => return Err(mismatch(&ty.udon, "1", literal.span)),
        };
        number::enum_from_integer(value)
            .ok_or_else(|| error("an enum can't hold this number".to_owned()))
    }
}

fn from_bits(argument: Option<&Literal>, kind: ScalarKind, span: Span) -> Resolved<Scalar> {
    let bits = match argument.map(|argument| &argument.kind) {
        Some(LiteralKind::Number(spelling)) if !spelling.starts_with('-') => {
            Number::read(spelling).magnitude()
        }
        _ => None,
    };
    let scalar =
        bits.map(|bits| Scalar::from_bits(kind, bits)).filter(|scalar| Some(scalar.bits()) == bits);
    scalar.ok_or_else(|| {
        expected(&format!("a number of at most {} bits, as in `bits(0x7F)`", 8 * kind.size()), span)
    })
}

pub fn mismatch(udon: &str, example: &str, span: Span) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, span, format!("this is not a value of type `{udon}`"))
        .help(format!("one is written like `{example}`"))
}

fn example(kind: ScalarKind) -> &'static str {
    match kind {
        ScalarKind::Bool => "true",
        ScalarKind::Char => "'a'",
        ScalarKind::Guid => "\"00112233-4455-6677-8899-aabbccddeeff\"",
        ScalarKind::F32 | ScalarKind::F64 | ScalarKind::Decimal => "1.5",
        _ => "42",
    }
}
