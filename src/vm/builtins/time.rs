//! `System.DateTime` and `System.TimeSpan`. Only a world knows what time it is.

use std::cmp::Ordering;

use chrono::{Datelike, Months, NaiveDate};

use super::marshal::{Argument, DateKind, DayOfWeek, Named, Outcome, Provider, named, read_other};
use super::scalars;
use super::structs::{assemble, fields_of};
use super::table::Receiver::Static;
use super::table::{Overload, Table};
use crate::vm::dotnet::compare::compare;
use crate::vm::dotnet::time::{DATE, Date, SPAN, Span, TICKS_A_DAY, UNITS, no_such_time};
use crate::vm::runtime::{Cause, Fallible, Text, Value};

macro_rules! of_ticks {
    ($($rust:ident = $name:expr,)*) => {$(
        named!($rust = $name,);

        impl Argument for $rust {
            fn read(value: &Value) -> Fallible<Self> {
                match fields_of(value, $name) {
                    Some(&[Value::Int64(bits)]) => Ok(Self(bits)),
                    _ => read_other(value),
                }
            }
        }

        impl Outcome for $rust {
            fn into_value(self) -> Fallible<Value> {
                assemble($name, vec![self.0.into()])
            }
        }
    )*};
}

of_ticks!(Date = DATE, Span = SPAN,);

const MILLISECOND: i64 = UNITS[4].1;

/// Comparing, and the texts.
fn ordered<T: Argument + Outcome + 'static>(table: &mut Table, formats: &str) {
    scalars::comparable::<T>(table);
    scalars::formattable::<T>(table, formats);
    let order = |left: T, right: T| compare(&left.into_value()?, &right.into_value()?);
    table.function("Compare", order);
    for (name, holds) in [
        ("Equals", Ordering::is_eq as fn(_) -> _),
        ("op_Equality", Ordering::is_eq),
        ("op_Inequality", Ordering::is_ne),
        ("op_LessThan", Ordering::is_lt),
        ("op_LessThanOrEqual", Ordering::is_le),
        ("op_GreaterThan", Ordering::is_gt),
        ("op_GreaterThanOrEqual", Ordering::is_ge),
    ] {
        table.function(name, move |left, right| order(left, right).map(|it| holds(it.cmp(&0))));
    }
}

fn integers(call: &mut Overload) -> Fallible<Vec<i32>> {
    std::iter::from_fn(|| call.optional().transpose()).collect()
}

/// Unity's .NET rounds to whole milliseconds.
fn ticks_in(count: f64, unit: i64) -> Fallible<i64> {
    if count.is_nan() {
        return Err(Cause::argument("a time can't be NaN"));
    }
    let milliseconds = count * (unit / MILLISECOND) as f64 + 0.5_f64.copysign(count);
    (milliseconds as i64).checked_mul(MILLISECOND).ok_or_else(Cause::overflow)
}

pub fn span(table: &mut Table) {
    ordered::<Span>(table, "String [IFormatProvider]");
    let checked = |ticks: Option<i64>| ticks.map(Span).ok_or_else(Cause::overflow);
    for (name, ticks) in [("Zero", 0), ("MinValue", i64::MIN), ("MaxValue", i64::MAX)] {
        table.constant(name, Span(ticks));
    }
    for name in ["ctor", "FromTicks"] {
        table.function(name, Span);
    }
    table.overloads(Static, "ctor", "Int32 Int32 Int32 [Int32 [Int32]]", |call| {
        let parts = integers(call)?;
        let units = &UNITS[usize::from(parts.len() == 3)..];
        let ticks = parts.iter().zip(units).map(|(&it, unit)| i128::from(it) * i128::from(unit.1));
        i64::try_from(ticks.sum::<i128>()).map(Span).map_err(|_| no_such_time())
    });
    table.method("get_Ticks", |Span(ticks)| ticks);
    for (name, unit, most) in UNITS {
        table.constant(&format!("TicksPer{name}"), unit);
        table.function(&format!("From{name}s"), move |count| ticks_in(count, unit).map(Span));
        table.method(&format!("get_{name}s"), move |Span(ticks)| (ticks / unit % most) as i32);
        table.method(&format!("get_Total{name}s"), move |Span(ticks)| {
            let most = (i64::MAX / MILLISECOND) as f64;
            (ticks as f64 * (1.0 / unit as f64)).clamp(-most, most)
        });
    }
    let add = move |Span(left), Span(right)| checked(left.checked_add(right));
    let subtract = move |Span(left), Span(right)| checked(left.checked_sub(right));
    table.method("Add", add);
    table.function("op_Addition", add);
    table.method("Subtract", subtract);
    table.function("op_Subtraction", subtract);
    table.method("Negate", move |span| subtract(Span(0), span));
    table.function("op_UnaryNegation", move |span| subtract(Span(0), span));
    table.function("op_UnaryPlus", |span: Span| span);
    table.method("Duration", move |Span(ticks)| checked(ticks.checked_abs()));
}

pub fn date(table: &mut Table) {
    ordered::<Date>(table, "[String] [IFormatProvider]");
    table.constant("MinValue", Date(0));
    table.constant("MaxValue", Date::LAST);
    let (three, kind) = ("Int32 Int32 Int32", "[DateTimeKind]");
    let parameters = format!("Int64 {kind} | {three} [{three} [Int32] {kind}]");
    table.overloads(Static, "ctor", &parameters, |call| {
        let ticks =
            call.optional()?.map_or_else(|| Date::of(&integers(call)?).map(Date::ticks), Ok);
        Date::new(ticks?, call.optional()?.map_or(0, |DateKind(kind)| kind.into()))
    });
    table.function("SpecifyKind", |it: Date, DateKind(kind)| Date::new(it.ticks(), kind.into()));
    table.method("ToLocalTime", |date: Date| Date::new(date.ticks(), Date::LOCAL));
    table.method("ToUniversalTime", |date: Date| Date::new(date.ticks(), Date::UTC));
    table.method("ToBinary", |Date(bits)| bits);
    table.function("FromBinary", |bits| match Date(bits).kind() {
        ..=Date::LOCAL => Date(bits).plus(0),
        _ => Err(Cause::NeedsEngine("a local time from before the year 1".into())),
    });
    for (name, format) in
        [("LongDate", "D"), ("ShortDate", "d"), ("LongTime", "T"), ("ShortTime", "t")]
    {
        table.method(&format!("To{name}String"), move |date: Date| date.text(format));
    }
    table.overloads(Static, "Parse", "String [IFormatProvider]", |call| {
        let (text, _) = (call.take::<Text>()?, call.optional::<Provider>()?);
        Date::parse(&text.to_string())?.ok_or_else(|| Cause::format("the text is no date"))
    });
    table.overloads(Static, "TryParse", "String DateTimeRef", |call| {
        let date = Date::parse(&call.take::<Option<Text>>()?.unwrap_or_default().to_string())?;
        call.give(date.unwrap_or(Date(0))).map(|()| date.is_some())
    });
    calendar(table);
    arithmetic(table);
}

fn calendar(table: &mut Table) {
    table.method("get_Ticks", Date::ticks);
    table.method("get_Kind", |date: Date| DateKind(date.kind() as i32));
    table.method("get_Year", |date: Date| date.day().year());
    table.method("get_Month", |date: Date| date.day().month() as i32);
    table.method("get_Day", |date: Date| date.day().day() as i32);
    table.method("get_DayOfYear", |date: Date| date.day().ordinal() as i32);
    table.method("get_DayOfWeek", |date: Date| {
        DayOfWeek(date.day().weekday().num_days_from_sunday() as i32)
    });
    for &(name, unit, most) in &UNITS[1..] {
        table.method(&format!("get_{name}"), move |date: Date| (date.ticks() / unit % most) as i32);
    }
    table.method("get_TimeOfDay", |date: Date| Span(date.ticks() % TICKS_A_DAY));
    table.method("get_Date", Date::midnight);
    let first_of = |year, month| Date::of(&[year, month, 1]).map(Date::day);
    table.function("IsLeapYear", move |year| first_of(year, 1).map(|it| it.leap_year()));
    table.function("DaysInMonth", move |year, month| {
        first_of(year, month).map(|it| i32::from(it.num_days_in_month()))
    });
}

fn arithmetic(table: &mut Table) {
    let add = |date: Date, Span(ticks)| date.plus(ticks);
    let subtract = |date: Date, Span(ticks)| date.plus(ticks.saturating_neg());
    let between = |later: Date, earlier: Date| Span(later.ticks() - earlier.ticks());
    table.method("Add", add);
    table.function("op_Addition", add);
    table.method("Subtract", subtract);
    table.function("op_Subtraction", subtract);
    table.method("Subtract", between);
    table.function("op_Subtraction", between);
    table.method("AddTicks", Date::plus);
    for (name, unit, _) in UNITS {
        table.method(&format!("Add{name}s"), move |date: Date, count| {
            date.plus(ticks_in(count, unit).map_err(|_| no_such_time())?)
        });
    }
    for (name, each) in [("AddMonths", 1), ("AddYears", 12)] {
        table.method(name, move |date: Date, count: i32| {
            let shift = if count < 0 {
                NaiveDate::checked_sub_months
            } else {
                NaiveDate::checked_add_months
            };
            let day = shift(date.day(), Months::new(count.unsigned_abs().saturating_mul(each)));
            let days = (day.ok_or_else(no_such_time)? - date.day()).num_days();
            date.plus(days.saturating_mul(TICKS_A_DAY))
        });
    }
}
