//! `DateTime` and `TimeSpan`, with their texts in the invariant culture. Local time is UTC.

use chrono::{Datelike, NaiveDate};

use crate::vm::runtime::{Cause, Content, Fallible, Value, meter};

pub const DATE: &str = "SystemDateTime";
pub const SPAN: &str = "SystemTimeSpan";

pub const TICKS_A_SECOND: i64 = 10_000_000;
pub const TICKS_A_DAY: i64 = 86_400 * TICKS_A_SECOND;
/// Each unit's name, its ticks, and how many of it make the one before.
pub const UNITS: [(&str, i64, i64); 5] = [
    ("Day", TICKS_A_DAY, i64::MAX),
    ("Hour", 3600 * TICKS_A_SECOND, 24),
    ("Minute", 60 * TICKS_A_SECOND, 60),
    ("Second", TICKS_A_SECOND, 60),
    ("Millisecond", TICKS_A_SECOND / 1000, 1000),
];

pub const DAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];
const MONTHS: &str =
    "January February March April May June July August September October November December";

/// Ticks since the year 1, and in the top two bits the `DateTimeKind`.
#[derive(Clone, Copy)]
pub struct Date(pub i64);

#[derive(Clone, Copy)]
pub struct Span(pub i64);

pub fn ticks_of(value: &Value) -> Option<i64> {
    let Value::Object(object) = value else { return None };
    let Content::Fields(fields) = object.content() else { return None };
    match (object.ty().udon_name(), &fields[..]) {
        (DATE, &[Value::Int64(bits)]) => Some(Date(bits).ticks()),
        (SPAN, &[Value::Int64(ticks)]) => Some(ticks),
        _ => None,
    }
}

pub fn no_such_time() -> Cause {
    Cause::out_of_range("there is no such date or time")
}

impl Date {
    pub const UTC: i64 = 1;
    pub const LOCAL: i64 = 2;
    pub const LAST: Self = Self(3_652_059 * TICKS_A_DAY - 1);

    pub fn new(ticks: i64, kind: i64) -> Fallible<Self> {
        let exists = (0..=Self::LAST.0).contains(&ticks) && (0..=Self::LOCAL).contains(&kind);
        if exists { Ok(Self(ticks | kind << 62)) } else { Err(no_such_time()) }
    }

    /// From the year down to the millisecond, as far as they are given.
    pub fn of(parts: &[i32]) -> Fallible<Self> {
        let &[year, month, day, ref time @ ..] = parts else { return Err(no_such_time()) };
        let day =
            NaiveDate::from_ymd_opt(year, month as u32, day as u32).ok_or_else(no_such_time)?;
        let mut ticks = i64::from(day.num_days_from_ce() - 1).saturating_mul(TICKS_A_DAY);
        for (&count, (_, unit, most)) in time.iter().zip(&UNITS[1..]) {
            let count = Some(i64::from(count)).filter(|count| (0..*most).contains(count));
            ticks = ticks.saturating_add(count.ok_or_else(no_such_time)? * unit);
        }
        Self::new(ticks, 0)
    }

    pub fn ticks(self) -> i64 {
        self.0 & (i64::MAX >> 1)
    }

    pub fn kind(self) -> i64 {
        self.0 >> 62 & 3
    }

    pub fn day(self) -> NaiveDate {
        NaiveDate::from_num_days_from_ce_opt((self.ticks() / TICKS_A_DAY) as i32 + 1)
            .unwrap_or_default()
    }

    pub fn midnight(self) -> Self {
        Self(self.0 - self.ticks() % TICKS_A_DAY)
    }

    pub fn plus(self, ticks: i64) -> Fallible<Self> {
        Self::new(self.ticks().saturating_add(ticks), self.kind())
    }

    pub fn text(self, format: &str) -> Fallible<String> {
        let pattern = match format {
            "" | "G" => "MM/dd/yyyy HH:mm:ss",
            "g" => "MM/dd/yyyy HH:mm",
            "d" => "MM/dd/yyyy",
            "D" => "dddd, dd MMMM yyyy",
            "f" => "dddd, dd MMMM yyyy HH:mm",
            "F" | "U" => "dddd, dd MMMM yyyy HH:mm:ss",
            "m" | "M" => "MMMM dd",
            "o" | "O" => "yyyy-MM-ddTHH:mm:ss.fffffffK",
            "r" | "R" => "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
            "s" => "yyyy-MM-ddTHH:mm:ss",
            "t" => "HH:mm",
            "T" => "HH:mm:ss",
            "u" => "yyyy-MM-dd HH:mm:ssZ",
            "y" | "Y" => "yyyy MMMM",
            _ => format,
        };
        let (day, hour) = (self.day(), self.ticks() / UNITS[1].1 % 24);
        expand(pattern, self.ticks().unsigned_abs(), true, |letter, count| {
            let two = |number: i64| format!("{number:00$}", count.min(2));
            let name = |name: &str| name[..if count == 3 { 3 } else { name.len() }].to_owned();
            Some(match (letter, count) {
                ('y', ..=2) => two((day.year() % 100).into()),
                ('y', _) => format!("{:01$}", day.year(), count.min(u16::MAX.into())),
                ('M', ..=2) => two(day.month().into()),
                ('M', _) => name(MONTHS.split(' ').nth(day.month0() as usize)?),
                ('d', ..=2) => two(day.day().into()),
                ('d', _) => name(DAYS[day.weekday().num_days_from_sunday() as usize]),
                ('H', _) => two(hour),
                ('h', _) => two((hour + 11) % 12 + 1),
                ('m', _) => two(self.ticks() / UNITS[2].1 % 60),
                ('s', _) => two(self.ticks() / UNITS[3].1 % 60),
                ('t', _) => (if hour < 12 { "AM" } else { "PM" })[..count.min(2)].to_owned(),
                ('K', _) => ["", "Z", "+00:00", "+00:00"][self.kind() as usize].to_owned(),
                ('z', _) => ["+0", "+00", "+00:00"][count.min(3) - 1].to_owned(),
                ('g', _) => "A.D.".to_owned(),
                _ => letter.to_string().repeat(count),
            })
        })
    }

    /// Knows a date in numbers, with the year first or last, and the time after it.
    pub fn parse(text: &str) -> Fallible<Option<Self>> {
        let parts = text.trim().split(['-', '/', 'T', ' ', ':']).map(|part| part.parse().ok());
        let has_date = text.matches(['-', '/']).count() == 2;
        Ok(match parts.collect::<Option<Vec<i32>>>().filter(|_| has_date).as_deref() {
            _ if !text.contains(|it: char| it.is_ascii_digit()) => None,
            Some(
                &[year @ 100..10_000, month, day, ref time @ ..]
                | &[month, day, year @ 100..10_000, ref time @ ..],
            ) if matches!(time.len(), 0 | 2 | 3) => {
                Self::of(&[&[year, month, day], time].concat()).ok()
            }
            _ => return Err(Cause::NeedsEngine(format!("reading the date `{text}`"))),
        })
    }
}

impl Span {
    pub fn text(self, format: &str) -> Fallible<String> {
        let ticks = self.0.unsigned_abs();
        let when = |is_shown: bool, pattern| if is_shown { pattern } else { "" };
        let days = |pattern| when(ticks >= TICKS_A_DAY as u64, pattern);
        let fraction = |pattern| when(!ticks.is_multiple_of(TICKS_A_SECOND as u64), pattern);
        let sign = when(self.0 < 0, "'-'");
        let pattern = match format {
            "" | "c" | "t" | "T" => [sign, days("d'.'"), "hh':'mm':'ss", fraction("'.'fffffff")],
            "g" => [sign, days("d':'"), "h':'mm':'ss", fraction("'.'FFFFFFF")],
            "G" => [sign, "d':'", "hh':'mm':'ss", "'.'fffffff"],
            _ => [format, "", "", ""],
        };
        expand(&pattern.concat(), ticks, false, |letter, count| {
            let (_, unit, most) = UNITS["dhms".find(letter)?];
            let fits = count <= if letter == 'd' { 8 } else { 2 };
            fits.then(|| format!("{:0count$}", ticks / unit as u64 % most as u64))
        })
    }
}

/// Fills in a custom format. `field` gives the text for a run of one letter, if that is allowed.
fn expand(
    pattern: &str,
    ticks: u64,
    drops_lone_point: bool,
    field: impl Fn(char, usize) -> Option<String>,
) -> Fallible<String> {
    meter::spend(8 * pattern.len())?;
    let fraction = format!("{:07}", ticks % TICKS_A_SECOND as u64);
    let expanded = || {
        // One letter alone is a standard format, and those have been replaced.
        pattern.chars().nth(1)?;
        let (mut text, mut rest) = (String::new(), pattern);
        while let Some(letter) = rest.chars().next() {
            let after = &rest[letter.len_utf8()..];
            let mut next = after.trim_start_matches(letter);
            let count = (rest.len() - next.len()) / letter.len_utf8();
            match letter {
                '%' => next = after,
                '\'' | '"' | '\\' => {
                    let quoted = match letter {
                        '\\' => after.split_at(after.chars().next()?.len_utf8()),
                        _ => after.split_once(letter)?,
                    };
                    (text, next) = (text + quoted.0, quoted.1);
                }
                'f' => text += fraction.get(..count)?,
                'F' => match fraction.get(..count)?.trim_end_matches('0') {
                    "" if drops_lone_point && text.ends_with('.') => drop(text.pop()),
                    digits => text += digits,
                },
                _ => text += &field(letter, count)?,
            }
            rest = next;
        }
        Some(text)
    };
    expanded().ok_or_else(|| Cause::format("the format doesn't suit a date or a time span"))
}
