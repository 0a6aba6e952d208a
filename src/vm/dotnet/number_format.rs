//! `ToString(format)` on numbers: the standard formats, such as `F2` and `X8`.

use super::custom_format;
use super::digits::{Digits, exponent};
use crate::vm::runtime::{Cause, Fallible, Units, Value, meter};

const FORMATTING_WORK: usize = 150;

/// How many digits a float type shows by default, and how many tell any two values apart.
#[derive(Clone, Copy)]
struct Precision {
    usual: usize,
    exact: usize,
}

const SINGLE: Precision = Precision { usual: 7, exact: 9 };
const DOUBLE: Precision = Precision { usual: 15, exact: 17 };

/// A letter with up to two digits. Anything else is a custom format.
#[derive(Clone, Copy)]
struct Standard {
    letter: char,
    precision: Option<usize>,
}

impl Standard {
    fn read(format: &[u16]) -> Option<Self> {
        let Some((&letter, digits)) = format.split_first() else {
            return Some(Self { letter: 'G', precision: None });
        };
        let letter = char::from_u32(letter.into()).filter(char::is_ascii_alphabetic)?;
        let mut precision = None;
        for &digit in digits {
            let so_far = precision.unwrap_or(0);
            let digit = char::from_u32(digit.into())?.to_digit(10).filter(|_| so_far < 10)?;
            precision = Some(so_far * 10 + digit as usize);
        }
        Some(Self { letter, precision })
    }

    fn kind(self) -> char {
        self.letter.to_ascii_uppercase()
    }
}

/// Appends `number`, which must be of a numeric type.
pub fn write(out: &mut Units, number: &Value, format: &[u16]) -> Fallible<()> {
    meter::spend(FORMATTING_WORK + 4 * format.len())?;
    let standard = Standard::read(format);
    let (digits, standard) = match (number, number.integer()) {
        (&Value::Single(single), _) if single.is_finite() => float(single.into(), SINGLE, standard),
        (&Value::Double(double), _) if double.is_finite() => float(double, DOUBLE, standard),
        (&Value::Single(single), _) => return out.push_str(non_finite(single.into())),
        (&Value::Double(double), _) => return out.push_str(non_finite(double)),
        (Value::Decimal(decimal), _) => {
            let digits = Digits::of_integer(decimal.0.mantissa(), decimal.0.scale());
            if standard.is_some_and(|format| format.kind() == 'G' && format.precision.is_none()) {
                return out.push_str(&signed(
                    &digits,
                    &fixed(&digits, decimal.0.scale() as usize, false),
                ));
            }
            (digits, standard)
        }
        (_, Some(integer)) => match standard.and_then(|format| integral(number, integer, format)) {
            Some(text) => return out.push_str(&text),
            None => (Digits::of_integer(integer, 0), standard),
        },
        _ => return Err(number.mismatch("a number")),
    };
    match standard {
        Some(standard) => out.push_str(&fractional(digits, standard)?),
        None => custom_format::write(out, digits, format),
    }
}

fn non_finite(number: f64) -> &'static str {
    match number {
        f64::INFINITY => "Infinity",
        f64::NEG_INFINITY => "-Infinity",
        _ => "NaN",
    }
}

/// The digits that a format starts from, and the format with its precision settled.
fn float(
    number: f64,
    precision: Precision,
    format: Option<Standard>,
) -> (Digits, Option<Standard>) {
    let Precision { usual, exact } = precision;
    let general = |letter, count| Some(Standard { letter, precision: Some(count) });
    let Some(format) = format else { return (Digits::of_float(number, usual), None) };
    match (format.kind(), format.precision.unwrap_or(0)) {
        ('R', _) => {
            let short = Digits::of_float(number, usual);
            let read_back = short.scientific().parse().unwrap_or(f64::NAN);
            match read_back == number
                || (usual == SINGLE.usual && read_back as f32 == number as f32)
            {
                true => (short, general('G', usual)),
                false => (Digits::of_float(number, exact), general('G', exact)),
            }
        }
        ('G', 0) => (Digits::of_float(number, usual), general(format.letter, usual)),
        ('G', wanted) if wanted > usual => (Digits::of_float(number, exact), Some(format)),
        ('E', wanted) if wanted >= usual => (Digits::of_float(number, exact), Some(format)),
        _ => (Digits::of_float(number, usual), Some(format)),
    }
}

/// The formats that only integers have.
fn integral(number: &Value, integer: i128, format: Standard) -> Option<String> {
    let width = format.precision.unwrap_or(0);
    let sign = if integer < 0 { "-" } else { "" };
    Some(match format.letter {
        'G' | 'g' if width == 0 => integer.to_string(),
        'D' | 'd' => format!("{sign}{:0width$}", integer.unsigned_abs()),
        'X' => format!("{:0width$X}", number.to_scalar()?.bits()),
        'x' => format!("{:0width$x}", number.to_scalar()?.bits()),
        _ => return None,
    })
}

fn fractional(mut digits: Digits, format: Standard) -> Fallible<String> {
    let letter = if format.letter.is_ascii_uppercase() { 'E' } else { 'e' };
    let text = match format.kind() {
        kind @ ('F' | 'N' | 'P' | 'C') => {
            let decimals = format.precision.unwrap_or(2);
            digits.scale += if kind == 'P' { 2 } else { 0 };
            digits.round(digits.scale + decimals as i32);
            let text = fixed(&digits, decimals, kind != 'F');
            match kind {
                'C' if digits.negative => return Ok(format!("(¤{text})")),
                'C' => format!("¤{text}"),
                'P' => format!("{text} %"),
                _ => text,
            }
        }
        'E' => {
            let decimals = format.precision.unwrap_or(6);
            digits.round(decimals as i32 + 1);
            scientific(&digits, decimals, letter, 3)
        }
        'G' => {
            let most = format.precision.filter(|&most| most > 0).unwrap_or(29) as i32;
            digits.round(most);
            let count = digits.digits.len() as i32;
            match digits.scale > most || digits.scale < -3 {
                true => scientific(&digits, count as usize - 1, letter, 2),
                false => fixed(&digits, (count - digits.scale).max(0) as usize, false),
            }
        }
        _ => return Err(Cause::format("the format specifier is not valid for this type")),
    };
    Ok(signed(&digits, &text))
}

fn signed(digits: &Digits, text: &str) -> String {
    [if digits.negative { "-" } else { "" }, text].concat()
}

fn fixed(digits: &Digits, decimals: usize, grouped: bool) -> String {
    let mut text = String::from(if digits.scale > 0 { "" } else { "0" });
    for position in 0..digits.scale {
        if grouped && position > 0 && (digits.scale - position) % 3 == 0 {
            text.push(',');
        }
        text.push(digits.at(position));
    }
    text.extend((decimals > 0).then_some('.'));
    text.extend((digits.scale..).take(decimals).map(|position| digits.at(position)));
    text
}

fn scientific(digits: &Digits, decimals: usize, letter: char, width: usize) -> String {
    let power = if digits.is_zero() { 0 } else { digits.scale - 1 };
    let mantissa = Digits { scale: 1, ..digits.clone() };
    fixed(&mantissa, decimals, false) + &exponent(letter, power, width, true)
}
