//! `UnityEngine.Mathf`. Its transcendental functions work on Doubles and round the result.

use std::f32::consts::PI;

use super::marshal::{Argument, Outcome};
use super::math::{SHARED_FUNCTIONS, logarithm};
use super::table::Receiver::Static;
use super::table::{Overload, Table};
use crate::vm::dotnet::convert::cast_to_int32;
use crate::vm::runtime::{Cause, Fallible};

pub const DEGREES_PER_RADIAN: f32 = 57.29578;
const EPSILON: f32 = f32::from_bits(1);

/// Unlike Rust's, these don't mind bounds in the wrong order, and treat NaN as Unity does.
pub fn clamp<T: PartialOrd>(value: T, least: T, most: T) -> T {
    if value < least { least } else { min(most, value) }
}

pub fn min<T: PartialOrd>(a: T, b: T) -> T {
    if a < b { a } else { b }
}

pub fn max<T: PartialOrd>(a: T, b: T) -> T {
    if a > b { a } else { b }
}

pub fn clamp01(value: f32) -> f32 {
    clamp(value, 0.0, 1.0)
}

pub fn sign(value: f32) -> f32 {
    if value >= 0.0 { 1.0 } else { -1.0 }
}

pub fn list(table: &mut Table) {
    for (name, function) in SHARED_FUNCTIONS {
        table.function(name, move |x: f32| function(x.into()) as f32);
    }
    table.function("Atan2", |y: f32, x: f32| f64::from(y).atan2(x.into()) as f32);
    table.function("Log", |x: f32, base: f32| logarithm(x.into(), base.into()) as f32);
    table.function("Pow", power);
    table.function("Ceil", f32::ceil);
    table.function("Round", f32::round_ties_even);
    table.function("CeilToInt", |x: f32| cast_to_int32(x.ceil().into()));
    table.function("FloorToInt", |x: f32| cast_to_int32(x.floor().into()));
    table.function("RoundToInt", |x: f32| cast_to_int32(x.round_ties_even().into()));
    table.function("Abs", f32::abs);
    table.function("Abs", |x: i32| x.checked_abs().ok_or_else(Cause::overflow));
    table.function("Sign", sign);
    table.function("Clamp01", clamp01);
    table.function("Approximately", |a: f32, b: f32| {
        (b - a).abs() < max(1e-6 * max(a.abs(), b.abs()), EPSILON * 8.0)
    });
    table.constant("PI", PI);
    table.constant("Deg2Rad", PI * 2.0 / 360.0);
    table.constant("Rad2Deg", DEGREES_PER_RADIAN);
    table.constant("Epsilon", EPSILON);
    table.constant("Infinity", f32::INFINITY);
    table.constant("NegativeInfinity", f32::NEG_INFINITY);
    ordered::<i32>(table);
    ordered::<f32>(table);
    interpolation(table);
    powers_of_two(table);
}

fn ordered<T: Argument + Outcome + PartialOrd + Default + 'static>(table: &mut Table) {
    table.function("Clamp", clamp::<T>);
    for (name, pick) in [("Min", min as fn(T, T) -> T), ("Max", max)] {
        table.function(name, pick);
        table.function(name, move |all: Vec<T>| {
            all.into_iter().reduce(|best, next| pick(next, best)).unwrap_or_default()
        });
    }
}

fn interpolation(table: &mut Table) {
    table.function("Lerp", |a: f32, b: f32, t: f32| a + (b - a) * clamp01(t));
    table.function("LerpUnclamped", |a: f32, b: f32, t: f32| a + (b - a) * t);
    table.function("LerpAngle", |a: f32, b: f32, t: f32| a + delta_angle(a, b) * clamp01(t));
    table.function(
        "InverseLerp",
        |a: f32, b: f32, value: f32| {
            if a == b { 0.0 } else { clamp01((value - a) / (b - a)) }
        },
    );
    table.function("SmoothStep", |from: f32, to: f32, t: f32| {
        let t = clamp01(t);
        let t = -2.0 * t * t * t + 3.0 * t * t;
        to * t + from * (1.0 - t)
    });
    table.function("Repeat", repeat);
    table.function("PingPong", |t: f32, length: f32| {
        length - (repeat(t, length * 2.0) - length).abs()
    });
    table.function("DeltaAngle", delta_angle);
    table.function("MoveTowards", move_towards);
    table.function("MoveTowardsAngle", |current: f32, target: f32, most: f32| {
        let delta = delta_angle(current, target);
        if -most < delta && delta < most {
            target
        } else {
            move_towards(current, current + delta, most)
        }
    });
    table.function("Gamma", |value: f32, most: f32, gamma: f32| {
        let size = value.abs();
        let size = if size > most { size } else { power(size / most, gamma) * most };
        if value < 0.0 { -size } else { size }
    });
    // The overloads without a last parameter take the frame's time from the engine.
    let parameters = "Single Single SingleRef Single Single Single";
    table.overloads(Static, "SmoothDamp", parameters, |call| {
        let (current, target) = (call.take()?, call.take()?);
        smooth_damp(current, target, call)
    });
    table.overloads(Static, "SmoothDampAngle", parameters, |call| {
        let (current, target) = (call.take()?, call.take()?);
        smooth_damp(current, current + delta_angle(current, target), call)
    });
}

fn powers_of_two(table: &mut Table) {
    let next = |x: i32| {
        let smeared =
            [16, 8, 4, 2, 1].iter().fold(x.wrapping_sub(1), |bits, shift| bits | bits >> shift);
        smeared.wrapping_add(1)
    };
    table.function("IsPowerOfTwo", |x: i32| x & x.wrapping_sub(1) == 0);
    table.function("NextPowerOfTwo", next);
    table.function("ClosestPowerOfTwo", move |x: i32| {
        let (below, above) = (next(x) >> 1, next(x));
        if x.wrapping_sub(below) < above.wrapping_sub(x) { below } else { above }
    });
}

fn power(base: f32, exponent: f32) -> f32 {
    f64::from(base).powf(exponent.into()) as f32
}

fn repeat(t: f32, length: f32) -> f32 {
    clamp(t - (t / length).floor() * length, 0.0, length)
}

fn delta_angle(current: f32, target: f32) -> f32 {
    let delta = repeat(target - current, 360.0);
    if delta > 180.0 { delta - 360.0 } else { delta }
}

fn move_towards(current: f32, target: f32, most: f32) -> f32 {
    if (target - current).abs() <= most { target } else { current + sign(target - current) * most }
}

/// One frame of a critically damped spring.
pub struct Spring {
    pub omega: f32,
    pub decay: f32,
    pub most_change: f32,
    pub frame_time: f32,
}

impl Spring {
    /// Takes the last three parameters of `SmoothDamp`.
    pub fn take(call: &mut Overload) -> Fallible<Self> {
        let smooth_time = max(0.0001, call.take::<f32>()?);
        let (most_speed, frame_time): (f32, f32) = (call.take()?, call.take()?);
        let omega = 2.0 / smooth_time;
        let x = omega * frame_time;
        let decay = 1.0 / (1.0 + x + 0.48 * x * x + 0.235 * x * x * x);
        Ok(Self { omega, decay, most_change: most_speed * smooth_time, frame_time })
    }
}

fn smooth_damp(current: f32, target: f32, call: &mut Overload) -> Fallible<f32> {
    let velocity: f32 = call.take()?;
    let Spring { omega, decay, most_change, frame_time } = Spring::take(call)?;
    let change = clamp(current - target, -most_change, most_change);
    let pull = (velocity + omega * change) * frame_time;
    let moved = (current - change) + (change + pull) * decay;
    let (moved, velocity) = match (target - current > 0.0) == (moved > target) {
        true => (target, 0.0 / frame_time),
        false => (moved, (velocity - omega * pull) * decay),
    };
    call.write(2, velocity).map(|()| moved)
}
