//! `ReferenceEquals`, `Equals`, `CompareTo` and `GetHashCode` on any value.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::collation::Comparison;
use super::convert::convert;
use super::time::ticks_of;
use crate::base::scalar::ScalarKind;
use crate::program::string_hash;
use crate::vm::runtime::{Cause, Content, Fallible, Key, Object, Token, Value, meter};

/// A value type is boxed anew each time that it is read, so it is the same as nothing.
pub fn same_reference(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Null, Value::Null) => true,
        (Value::String(left), Value::String(right)) => {
            left.identity() == right.identity() || (left.is_empty() && right.is_empty())
        }
        (Value::Type(left), Value::Type(right)) => left == right,
        (Value::Array(left), Value::Array(right)) => left.identity() == right.identity(),
        (Value::Object(left), Value::Object(right)) => {
            left.identity() == right.identity() && !left.ty().shape().is_value_type()
        }
        _ => false,
    }
}

pub fn equals(left: &Value, right: &Value) -> Fallible<bool> {
    Ok(match (left, right) {
        (Value::String(left), Value::String(right)) => {
            meter::spend(if left.len() == right.len() { left.len() / 8 } else { 0 })?;
            **left == **right
        }
        (Value::Vector2(left), Value::Vector2(right)) => left == right,
        (Value::Vector3(left), Value::Vector3(right)) => left == right,
        (Value::Enum(left), Value::Enum(right)) => left == right,
        _ if let Some(order) = order_of_times(left, right) => order.is_eq(),
        (Value::Object(left), Value::Object(right)) => objects_equal(left, right)?,
        _ if left.scalar_kind().is_some() => order_of_scalars(left, right) == Some(Ordering::Equal),
        _ => same_reference(left, right),
    })
}

fn objects_equal(left: &Object, right: &Object) -> Fallible<bool> {
    let by_value = left.ty().shape().is_value_type() || left.ty().udon_name() == "VRCSDKBaseVRCUrl";
    Ok(match (left.content(), right.content()) {
        _ if left.identity() == right.identity() => true,
        _ if left.ty() != right.ty() => false,
        (Content::Guid(left), Content::Guid(right)) => left == right,
        (Content::Encoding(left), Content::Encoding(right)) => left == right,
        (Content::InvariantCulture, Content::InvariantCulture) => true,
        (Content::Token(left), Content::Token(right)) => tokens_equal(left, right)?,
        (Content::Fields(left), Content::Fields(right)) if by_value => {
            meter::spend(4 * left.len())?;
            let mut pairs = left.iter().zip(right);
            pairs.try_fold(left.len() == right.len(), |all, (left, right)| {
                Fallible::Ok(all && equals(left, right)?)
            })?
        }
        _ => false,
    })
}

/// A token may refer to a token, and so on without end, so those are followed in a loop.
pub fn tokens_equal<'a>(mut left: &'a Token, mut right: &'a Token) -> Fallible<bool> {
    while (left.kind, left.error) == (right.kind, right.error) {
        meter::spend(1)?;
        match (left.value.token(), right.value.token()) {
            (Some(inner_left), Some(inner_right)) => (left, right) = (inner_left, inner_right),
            _ => return Ok(left.kind == Token::ERROR || equals(&left.value, &right.value)?),
        }
    }
    Ok(false)
}

/// Numbers compare by value, containers by their counts, and unlike tokens by their kinds. The SDK
/// has no order among Booleans.
fn compare_tokens(left: &Token, right: &Token) -> Fallible<i32> {
    let count = |token: &Token| match token.value.content() {
        Some(Content::List(list)) => list.borrow().items.len(),
        Some(Content::Dictionary(entries)) => entries.borrow().items.rows.len(),
        _ => 0,
    };
    let as_double = |token: &Token| convert(&token.value, ScalarKind::F64);
    Ok(match left.kind.cmp(&right.kind) {
        Ordering::Equal if left.is_number() || left.kind == Token::STRING => {
            compare(&left.value, &right.value)?
        }
        Ordering::Equal => count(left).cmp(&count(right)) as i32,
        _ if left.is_number() && right.is_number() => {
            compare(&as_double(left)?, &as_double(right)?)?
        }
        order => order as i32,
    })
}

// Running out of work can't be reported from here. The next extern that spends any does that.
impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        equals(&self.0, &other.0).unwrap_or(false)
    }
}

impl Eq for Key {}

impl Hash for Key {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0.token().filter(|token| token.kind != Token::ERROR).map(|token| &token.value) {
            Some(Value::Array(array)) => array.identity().hash(state),
            Some(Value::Object(object)) => match object.content() {
                Content::Opaque
                | Content::This
                | Content::Host(_)
                | Content::List(_)
                | Content::Dictionary(_) => object.identity().hash(state),
                // Such keys all collide, so each one is costly.
                _ => drop(meter::spend(1000)),
            },
            Some(value) => hash(value).ok().hash(state),
            None => {}
        }
    }
}

/// `None` unless both are of one scalar type. NaN equals itself and sorts first.
fn order_of_scalars(left: &Value, right: &Value) -> Option<Ordering> {
    let floats = |left: f64, right: f64| {
        left.partial_cmp(&right).unwrap_or_else(|| right.is_nan().cmp(&left.is_nan()))
    };
    Some(match (left, right) {
        (Value::Boolean(left), Value::Boolean(right)) => left.cmp(right),
        (Value::Char(left), Value::Char(right)) => left.cmp(right),
        (&Value::Single(left), &Value::Single(right)) => floats(left.into(), right.into()),
        (&Value::Double(left), &Value::Double(right)) => floats(left, right),
        (Value::Decimal(left), Value::Decimal(right)) => left.0.cmp(&right.0),
        _ if left.scalar_kind() == right.scalar_kind() => left.integer()?.cmp(&right.integer()?),
        _ => return None,
    })
}

fn order_of_times(left: &Value, right: &Value) -> Option<Ordering> {
    let order = ticks_of(left)?.cmp(&ticks_of(right)?);
    (left.type_of() == right.type_of()).then_some(order)
}

/// Null sorts first. Types narrower than Int32 give the difference, as .NET's do.
pub fn compare(left: &Value, right: &Value) -> Fallible<i32> {
    let difference = |left: i32, right: i32| Ok(left - right);
    match (left, right) {
        (Value::Null, _) | (_, Value::Null) => {
            difference(right.is_null().into(), left.is_null().into())
        }
        (&Value::SByte(left), &Value::SByte(right)) => difference(left.into(), right.into()),
        (&Value::Byte(left), &Value::Byte(right)) => difference(left.into(), right.into()),
        (&Value::Int16(left), &Value::Int16(right)) => difference(left.into(), right.into()),
        (&Value::UInt16(left), &Value::UInt16(right))
        | (&Value::Char(left), &Value::Char(right)) => difference(left.into(), right.into()),
        (Value::String(left), Value::String(right)) => Comparison::CULTURE.compare(left, right),
        (Value::Enum(left), Value::Enum(right)) if left.ty() == right.ty() => {
            Ok(left.number().cmp(&right.number()) as i32)
        }
        _ if let (Some(left), Some(right)) = (left.token(), right.token()) => {
            compare_tokens(left, right)
        }
        _ => match order_of_scalars(left, right).or_else(|| order_of_times(left, right)) {
            Some(order) => Ok(order as i32),
            None => Err(Cause::argument("the values are not of one type that has an order")),
        },
    }
}

/// Fails for objects, whose hash .NET derives from an address.
pub fn hash(value: &Value) -> Fallible<i32> {
    let folded = |bits: u64| (bits ^ bits >> 32) as i32;
    let single = |number: f32| match number {
        0.0 => 0,
        _ if number.is_nan() => f32::INFINITY.to_bits() as i32,
        _ => number.to_bits() as i32,
    };
    Ok(match *value {
        Value::Boolean(truth) => truth.into(),
        Value::Char(unit) => i32::from(unit) | i32::from(unit) << 16,
        Value::SByte(number) => i32::from(number) ^ i32::from(number) << 8,
        Value::Byte(number) => number.into(),
        Value::Int16(number) => i32::from(number as u16) | i32::from(number) << 16,
        Value::UInt16(number) => number.into(),
        Value::Int32(number) => number,
        Value::UInt32(number) => number as i32,
        Value::Int64(number) => folded(number as u64),
        Value::UInt64(number) => folded(number),
        Value::Single(number) => single(number),
        Value::Double(0.0) => 0,
        Value::Double(number) if number.is_nan() => folded(f64::INFINITY.to_bits()),
        Value::Double(number) => folded(number.to_bits()),
        Value::Vector2([x, y]) => single(x) ^ single(y) << 2,
        Value::Vector3([x, y, z]) => single(x) ^ single(y) << 2 ^ single(z) >> 2,
        Value::Enum(ref member) => member.number() as i32,
        Value::String(ref text) => {
            meter::spend(text.len())?;
            string_hash(text.iter().copied().take_while(|&unit| unit != 0))
        }
        _ if let Some(token) = value.token().filter(|token| token.kind <= Token::STRING) => {
            if token.kind == 0 { 0 } else { hash(&token.value)? }
        }
        _ if let Some(ticks) = ticks_of(value) => folded(ticks as u64),
        _ => {
            let ty = value.type_of().ok_or_else(|| value.mismatch("SystemObject"))?;
            return Err(Cause::NeedsEngine(format!("the hash code of a {ty}")));
        }
    })
}
