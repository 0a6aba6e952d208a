//! `System.Random`: Knuth's subtractive generator, seeded so that it gives .NET's numbers.

use super::marshal::{Argument, ArrayOf, Named, Outcome, named};
use super::structs::{assemble, fields_of};
use super::table::Receiver::Static;
use super::table::Table;
use crate::vm::dotnet::ranges::count;
use crate::vm::runtime::{Array, Cause, Fallible, Value};

const LENGTH: usize = 55;

/// The last 55 numbers, and then the position of the next.
struct Generator(Array);

named!(Generator = "SystemRandom",);

impl Argument for Generator {
    fn read(value: &Value) -> Fallible<Self> {
        match fields_of(value, Self::NAME) {
            Some([Value::Array(state)]) => Ok(Self(state.clone())),
            _ => Err(value.mismatch(Self::NAME)),
        }
    }
}

fn difference(left: i32, right: i32) -> i32 {
    let difference = left.wrapping_sub(right);
    if difference < 0 { difference + i32::MAX } else { difference }
}

pub fn seeded_random(seed: i32) -> Fallible<Value> {
    let mut state = vec![0; LENGTH + 1];
    let (mut last, mut next) = (161_803_398 - seed.saturating_abs(), 1);
    state[LENGTH - 1] = last;
    for step in 1..LENGTH {
        state[21 * step % LENGTH - 1] = next;
        (last, next) = (next, difference(last, next));
    }
    for at in (0..4 * LENGTH).map(|at| at % LENGTH) {
        state[at] = difference(state[at], state[(at + 31) % LENGTH]);
    }
    assemble(Generator::NAME, vec![state.into_value()?])
}

impl Generator {
    fn next(&self) -> Fallible<i32> {
        let word = |at: i32| i32::read(&self.0.get(at.into())?);
        let (length, at) = (LENGTH as i32, word(LENGTH as i32)?);
        let number = difference(word(at)?, word((at + 21) % length)?).min(i32::MAX - 1);
        self.0.set(at.into(), number.into())?;
        self.0.set(length.into(), ((at + 1) % length).into()).map(|()| number)
    }

    fn fraction(&self) -> Fallible<f64> {
        Ok(f64::from(self.next()?) * (1.0 / f64::from(i32::MAX)))
    }

    fn between(self, least: i32, end: i32) -> Fallible<i32> {
        let (range, most) = (i64::from(end) - i64::from(least), f64::from(i32::MAX));
        let fraction = match i32::try_from(range) {
            _ if range < 0 => return Err(Cause::out_of_range("the minimum is over the maximum")),
            Ok(_) => self.fraction()?,
            Err(_) => {
                let (size, sign) = (self.next()?, if self.next()? % 2 == 0 { -1 } else { 1 });
                (f64::from(size * sign) + most - 1.0) / (2.0 * most - 1.0)
            }
        };
        Ok(((fraction * range as f64) as i64 + i64::from(least)) as i32)
    }
}

pub fn list(table: &mut Table) {
    table.overloads_giving(Generator::NAME, Static, "ctor", "Int32", |call| {
        seeded_random(call.take()?)
    });
    table.method("Next", |this: Generator| this.next());
    table.method("Next", |this: Generator, end: i32| count(end).and_then(|_| this.between(0, end)));
    table.method("Next", Generator::between);
    table.method("NextDouble", |this: Generator| this.fraction());
    table.method("NextBytes", |this: Generator, bytes: ArrayOf<u8>| {
        let numbers = (0..bytes.0.len()).map(|_| this.next().map(|number| number as u8));
        bytes.store(0, numbers.collect::<Fallible<Vec<_>>>()?.into_iter())
    });
}
