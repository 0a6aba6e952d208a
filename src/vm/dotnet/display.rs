//! `ToString` on any value, and `String.Format`.

use super::{number_format, time};
use crate::base::scalar::{Scalar, ScalarKind};
use crate::syntax::number::spell_guid;
use crate::vm::runtime::data::{DATA_ERROR, DATA_ERRORS, TOKEN_KINDS, TOKEN_TYPE};
use crate::vm::runtime::{
    Cause, Content, Enum, Fallible, Object, Text, Token, Units, Value, meter,
};

/// .NET refuses an argument index or a width from here on.
const FORMAT_NUMBER_BOUND: usize = 1_000_000;

pub fn to_text(value: &Value, format: &[u16]) -> Fallible<Text> {
    if let Value::String(text) = value {
        return Ok(text.clone());
    }
    let mut out = Units::new();
    write(&mut out, value, format)?;
    Ok(Text::of(out))
}

/// Appends the text of `value`, which for null is empty. Types that take no format ignore it.
pub fn write(out: &mut Units, value: &Value, format: &[u16]) -> Fallible<()> {
    match value {
        Value::Null => Ok(()),
        Value::Boolean(truth) => out.push_str(if *truth { "True" } else { "False" }),
        Value::Char(unit) => out.push(&[*unit]),
        Value::String(text) => out.push(text),
        Value::Extern(id) => out.push_str(&id.signature()),
        Value::Type(ty) => out.push_str(ty.full_name()),
        Value::Array(array) => out.push_str(array.ty().full_name()),
        Value::Vector2(parts) => write_tuple(out, &parts.map(Value::Single), format, "F2"),
        Value::Vector3(parts) => write_tuple(out, &parts.map(Value::Single), format, "F2"),
        Value::Enum(member) if matches!(format, [0x44 | 0x64]) => {
            out.push_str(&member.number().to_string())
        }
        Value::Enum(member) => out.push_str(member_name(member)?),
        Value::Object(object) => write_object(out, object, format),
        number => number_format::write(out, number, format),
    }
}

/// A program holds only the numbers of enum members. The data containers' are known here.
fn member_name(member: &Enum) -> Fallible<&'static str> {
    let number = member.number() as usize;
    let name = match member.ty().udon_name() {
        TOKEN_TYPE => TOKEN_KINDS.get(number).map(|(name, _)| *name),
        DATA_ERROR => DATA_ERRORS.get(number).copied(),
        "SystemDayOfWeek" => time::DAYS.get(number).copied(),
        _ => None,
    };
    name.ok_or_else(|| Cause::NeedsEngine(format!("the name of a {}", member.ty())))
}

fn write_token(out: &mut Units, mut token: &Token) -> Fallible<()> {
    while let Some(inner) = token.value.token() {
        token = meter::spend(1).map(|()| inner)?;
    }
    if token.kind == Token::ERROR {
        out.push_str(token.error_name())?;
        out.push_str(if token.value.is_null() { "" } else { ": " })?;
    } else if token.value.is_null() {
        out.push_str("Null")?;
    }
    write(out, &token.value, &[])
}

fn write_object(out: &mut Units, object: &Object, format: &[u16]) -> Fallible<()> {
    match (object.content(), object.ty().udon_name()) {
        (Content::Builder(units), _) => out.push(&units.borrow()),
        (Content::InvariantCulture, _) => Ok(()),
        (Content::Token(token), _) => write_token(out, token),
        (Content::List(_) | Content::Dictionary(_), _) => out.push_str(object.ty().full_name()),
        (&Content::Guid(bits), _) if format.is_empty() => {
            out.push_str(&spell_guid(Scalar::from_bits(ScalarKind::Guid, bits)))
        }
        (Content::Fields(fields), "VRCSDKBaseVRCUrl") if let [url] = &fields[..] => {
            write(out, url, &[])
        }
        (Content::Fields(fields), name @ (time::DATE | time::SPAN))
            if let [Value::Int64(bits)] = fields[..] =>
        {
            let format = String::from_utf16_lossy(format);
            out.push_str(&match name {
                time::DATE => time::Date(bits).text(&format)?,
                _ => time::Span(bits).text(&format)?,
            })
        }
        (Content::Fields(parts), "UnityEngineVector4") => write_tuple(out, parts, format, "F2"),
        (Content::Fields(parts), "UnityEngineQuaternion") => write_tuple(out, parts, format, "F5"),
        (Content::Fields(parts), "UnityEngineColor") => {
            out.push_str("RGBA")?;
            write_tuple(out, parts, format, "F3")
        }
        (Content::Fields(parts), "UnityEngineColor32") => {
            out.push_str("RGBA")?;
            write_tuple(out, parts, format, "")
        }
        (Content::Fields(parts), "UnityEngineVector2Int") => write_tuple(out, parts, format, ""),
        _ if let Some(name) = object.name() => match object.is_gone() {
            true => out.push_str("null"),
            false => out.push_str(&format!("{name} ({})", object.ty().full_name())),
        },
        (_, "SystemObject" | "VRCSDKBaseVRCPlayerApi") => out.push_str(object.ty().full_name()),
        (_, ty) => Err(Cause::NeedsEngine(format!("the text of a {ty}"))),
    }
}

fn write_tuple(out: &mut Units, parts: &[Value], format: &[u16], usual: &str) -> Fallible<()> {
    let usual = Text::from(usual);
    for (position, part) in parts.iter().enumerate() {
        out.push_str(if position == 0 { "(" } else { ", " })?;
        number_format::write(out, part, if format.is_empty() { &usual } else { format })?;
    }
    out.push_str(")")
}

pub fn join(separator: &[u16], values: &[Value]) -> Fallible<Units> {
    meter::spend(4 * values.len())?;
    let mut out = Units::new();
    for (position, value) in values.iter().enumerate() {
        out.push(if position == 0 { &[] } else { separator })?;
        write(&mut out, value, &[])?;
    }
    Ok(out)
}

/// `String.Format`: fills in each `{index,width:format}`.
pub fn format(template: &[u16], arguments: &[Value]) -> Fallible<Units> {
    let (mut out, mut template) = (Units::new(), Template(template));
    loop {
        template.copy_text(&mut out)?;
        if template.0.is_empty() {
            return Ok(out);
        }
        template.expect(b'{')?;
        let missing = || Cause::format("the format names an argument that is not there");
        let argument = arguments.get(template.number()?).ok_or_else(missing)?;
        let (mut on_the_left, mut width) = (false, 0);
        if template.take(b',') {
            while template.take(b' ') {}
            (on_the_left, width) = (template.take(b'-'), template.number()?);
        }
        let mut format = Units::new();
        if template.take(b':') {
            template.copy_text(&mut format)?;
        }
        template.expect(b'}')?;
        let start = out.len();
        write(&mut out, argument, &format)?;
        let padding = width.saturating_sub(out.len() - start);
        out.repeat(b' '.into(), padding)?;
        if !on_the_left {
            out[start..].rotate_right(padding);
        }
    }
}

/// The unread part of a composite format.
struct Template<'a>(&'a [u16]);

impl Template<'_> {
    fn malformed() -> Cause {
        Cause::format("the format string is not in the correct format")
    }

    fn take(&mut self, wanted: u8) -> bool {
        self.0.strip_prefix(&[wanted.into()]).map(|rest| self.0 = rest).is_some()
    }

    fn expect(&mut self, wanted: u8) -> Fallible<()> {
        if self.take(wanted) { Ok(()) } else { Err(Self::malformed()) }
    }

    /// Copies up to the next brace that isn't doubled.
    fn copy_text(&mut self, out: &mut Units) -> Fallible<()> {
        while let [unit, rest @ ..] = self.0 {
            let is_brace = matches!(u8::try_from(*unit), Ok(b'{' | b'}'));
            if is_brace && rest.first() != Some(unit) {
                break;
            }
            out.repeat(*unit, 1)?;
            self.0 = &rest[is_brace.into()..];
        }
        Ok(())
    }

    /// Digits, and the spaces after them.
    fn number(&mut self) -> Fallible<usize> {
        let (before, mut number) = (self.0.len(), None);
        while let [digit @ 0x30..=0x39, rest @ ..] = self.0
            && number.unwrap_or(0) < FORMAT_NUMBER_BOUND
        {
            (number, self.0) = (Some(number.unwrap_or(0) * 10 + usize::from(digit - 0x30)), rest);
        }
        while self.take(b' ') {}
        meter::spend(before - self.0.len())?;
        number.ok_or_else(Self::malformed)
    }
}
