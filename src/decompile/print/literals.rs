//! Spells numbers, characters and enums.

use super::printer::Printer;
use super::template::{cs, named};
use super::text::{Text, quoted, string};
use crate::base::scalar::{Scalar, ScalarKind};
use crate::base::tokens::TokenKind;
use crate::catalog::{Shape, Type};
use crate::decompile::names::identifiers::identifier;
use crate::decompile::tree::is_script;
use crate::syntax::ast::LiteralKind;
use crate::syntax::number::{Position, spell_guid, spell_scalar};

impl<'p> Printer<'_, 'p> {
    /// An integer as a value of `ty`, where C# takes any constant that fits.
    pub fn integer(&mut self, number: i128, ty: &Type) -> Text {
        match ty.shape {
            Shape::Enum => self.enum_member(number as i64, ty),
            Shape::Scalar(ScalarKind::Char) if u16::try_from(number).is_ok() => {
                Text::primary(quoted(&[number as u16], '\''))
            }
            _ => Text::number(number),
        }
    }

    pub fn member_name(&self, number: i64, ty: &Type) -> Option<&'p String> {
        let listed =
            self.class.api.and_then(|api| api.enum_members(&ty.udon)).into_iter().flatten();
        let own = self.class.peers.and_then(|it| it.enums.get(ty.full_name()));
        let own = own.into_iter().flat_map(|it| &it.members).map(|(name, value)| (name, value));
        listed.chain(own).find(|(_, value)| **value == number).map(|(name, _)| name)
    }

    pub fn enum_member(&mut self, number: i64, ty: &Type) -> Text {
        let member = self.member_name(number, ty);
        self.has_enum_number |= member.is_none() && !is_script(ty);
        let name = self.type_name(ty);
        match member {
            Some(member) => {
                Text::primary(cs!("{}.{}", name, named(TokenKind::Member, &identifier(member))))
            }
            None => Text::number(number).cast(&name),
        }
    }

    /// With exactly its own type. `None` if C# has no such value.
    pub fn scalar(&mut self, scalar: Scalar) -> Option<Text> {
        let (bits, signed) = (scalar.bits(), scalar.signed());
        // Masks and hash constants were written in hex.
        let unsigned = |suffix| {
            if bits >= 1 << 24 { format!("0x{bits:X}{suffix}") } else { format!("{bits}{suffix}") }
        };
        Some(match scalar.kind() {
            ScalarKind::Bool => truth(bits != 0),
            ScalarKind::Char => Text::primary(quoted(&[bits as u16], '\'')),
            ScalarKind::I8 => Text::number(signed).cast(&cs!("sbyte")),
            ScalarKind::U8 => Text::number(bits).cast(&cs!("byte")),
            ScalarKind::I16 => Text::number(signed).cast(&cs!("short")),
            ScalarKind::U16 => Text::number(bits).cast(&cs!("ushort")),
            ScalarKind::I32 if signed == i32::MAX.into() => Text::primary(cs!("int.MaxValue")),
            ScalarKind::I32 if signed == i32::MIN.into() => Text::primary(cs!("int.MinValue")),
            ScalarKind::I32 => Text::number(signed),
            ScalarKind::U32 => Text::number(unsigned("u")),
            ScalarKind::I64 if signed == i64::MIN.into() => Text::primary(cs!("long.MinValue")),
            ScalarKind::I64 => Text::number(format!("{signed}L")),
            ScalarKind::U64 => Text::number(unsigned("UL")),
            ScalarKind::F32 => {
                let value = f32::from_bits(bits as u32);
                let digits = || format!("{value:?}").trim_end_matches(".0").to_owned() + "f";
                real("float", value.into(), f32::MAX.into(), digits)
            }
            ScalarKind::F64 => {
                let value = f64::from_bits(bits as u64);
                real("double", value, f64::MAX, || format!("{value:?}"))
            }
            ScalarKind::Decimal => match spell_scalar(scalar, Position::Nested).kind {
                LiteralKind::Number(digits) => Text::number(format!("{digits}m")),
                _ => return None,
            },
            ScalarKind::Guid => Text::primary(cs!(
                "new {}({})",
                self.qualified("System", "Guid"),
                string(&spell_guid(scalar))
            )),
        })
    }
}

fn real(keyword: &'static str, value: f64, greatest: f64, digits: impl FnOnce() -> String) -> Text {
    let name = match value {
        _ if value.is_nan() => "NaN",
        f64::INFINITY => "PositiveInfinity",
        f64::NEG_INFINITY => "NegativeInfinity",
        _ if value == greatest => "MaxValue",
        _ if value == -greatest => "MinValue",
        _ => return Text::number(digits()),
    };
    Text::primary(cs!("{}.{}", cs!(keyword), cs!(name)))
}

pub fn truth(holds: bool) -> Text {
    Text::primary(cs!(if holds { "true" } else { "false" }))
}
