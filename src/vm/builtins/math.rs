//! `System.Math`.

use std::f64::consts;

use rust_decimal::Decimal;

use super::decimal::rounding_options;
use super::marshal::Named;
use super::operators::division_failure;
use super::table::Receiver::Static;
use super::table::Table;
use crate::syntax::number::DOUBLE_NAN;
use crate::vm::runtime::{Cause, Fallible};

type Unary = fn(f64) -> f64;

/// The functions that `Mathf` has under the same name.
pub const SHARED_FUNCTIONS: [(&str, Unary); 11] = [
    ("Acos", f64::acos),
    ("Asin", f64::asin),
    ("Atan", f64::atan),
    ("Cos", f64::cos),
    ("Sin", f64::sin),
    ("Tan", f64::tan),
    ("Exp", f64::exp),
    ("Log", f64::ln),
    ("Log10", f64::log10),
    ("Sqrt", f64::sqrt),
    ("Floor", f64::floor),
];

const OWN_FUNCTIONS: [(&str, Unary); 5] = [
    ("Cosh", f64::cosh),
    ("Sinh", f64::sinh),
    ("Tanh", f64::tanh),
    ("Ceiling", f64::ceil),
    ("Truncate", f64::trunc),
];

const NAN: f64 = f64::from_bits(DOUBLE_NAN);

pub fn list(table: &mut Table) {
    for (name, function) in SHARED_FUNCTIONS.into_iter().chain(OWN_FUNCTIONS) {
        table.function(name, function);
    }
    table.constant("E", consts::E);
    table.constant("PI", consts::PI);
    table.function("Atan2", f64::atan2);
    table.function("Pow", f64::powf);
    table.function("Log", logarithm);
    table.function("IEEERemainder", ieee_remainder);
    table.function("BigMul", |a: i32, b: i32| i64::from(a) * i64::from(b));
    table.overloads(Static, "Round", "Double [Int32] [MidpointRounding]", |call| {
        let number: f64 = call.take()?;
        let (decimals, away_from_zero) = rounding_options(call, 15)?;
        let power = 10_u64.pow(decimals) as f64;
        let round = if away_from_zero { f64::round } else { f64::round_ties_even };
        Ok(if number.abs() < 1e16 { round(number * power) / power } else { number })
    });
    table.function("Abs", |number: Decimal| number.abs());
    table.function("Sign", |number: Decimal| number.cmp(&Decimal::ZERO) as i32);
    table.function("Max", |a: Decimal, b: Decimal| if a >= b { a } else { b });
    table.function("Min", |a: Decimal, b: Decimal| if a < b { a } else { b });
    by_type(table);
}

fn by_type(table: &mut Table) {
    macro_rules! for_each {
        ($alias:ident in [$($own:ty),*] $body:block) => { $({ type $alias = $own; $body })* };
    }
    for_each!(T in [i8, u8, i16, u16, i32, u32, i64, u64] {
        table.function("Max", T::max);
        table.function("Min", T::min);
    });
    for_each!(T in [i8, i16, i32, i64] {
        table.function("Abs", |number: T| number.checked_abs().ok_or_else(Cause::overflow));
        table.function("Sign", |number: T| number.cmp(&0) as i32);
    });
    for_each!(T in [f32, f64] {
        table.function("Abs", T::abs);
        table.function("Sign", |number: T| sign(number.partial_cmp(&0.0)));
        table.function("Max", |a: T, b: T| if a > b || a.is_nan() { a } else { b });
        table.function("Min", |a: T, b: T| if a < b || a.is_nan() { a } else { b });
    });
    for_each!(T in [i32, i64] {
        table.overloads(Static, "DivRem", &format!("{0} {0} {0}Ref", T::NAME), |call| {
            let (a, b): (T, T) = (call.take()?, call.take()?);
            let quotient = a.checked_div(b).ok_or_else(|| division_failure(b))?;
            call.give(a % b).map(|()| quotient)
        });
    });
}

fn sign(order: Option<std::cmp::Ordering>) -> Fallible<i32> {
    order
        .map(|order| order as i32)
        .ok_or_else(|| Cause::exception("ArithmeticException", "NaN has no sign"))
}

pub fn logarithm(number: f64, base: f64) -> f64 {
    let is_undefined = base == 1.0 || (number != 1.0 && (base == 0.0 || base == f64::INFINITY));
    if is_undefined { NAN } else { number.ln() / base.ln() }
}

fn ieee_remainder(x: f64, y: f64) -> f64 {
    let remainder = x % y;
    if remainder.is_nan() || remainder == 0.0 {
        return remainder;
    }
    let other = remainder - y.abs().copysign(x);
    let prefers_other = match other.abs() == remainder.abs() {
        true => (x / y).round_ties_even().abs() > (x / y).abs(),
        false => other.abs() < remainder.abs(),
    };
    if prefers_other { other } else { remainder }
}
