//! A number as decimal digits, which is the form in which .NET rounds, formats and parses it.

/// The number `0.d₁d₂… × 10^scale`. Zero has no digits.
#[derive(Clone, Debug, Default)]
pub struct Digits {
    pub negative: bool,
    /// ASCII, with no leading zero.
    pub digits: Vec<u8>,
    pub scale: i32,
}

impl Digits {
    /// The number `mantissa / 10^decimals`.
    pub fn of_integer(mantissa: i128, decimals: u32) -> Self {
        let digits =
            if mantissa == 0 { Vec::new() } else { mantissa.unsigned_abs().to_string().into() };
        Self { negative: mantissa < 0, scale: digits.len() as i32 - decimals as i32, digits }
    }

    /// The first `precision` digits of a finite number. A tie goes to the even digit.
    fn nearest(number: f64, precision: usize) -> Self {
        if number == 0.0 {
            return Self::default();
        }
        let text = format!("{:.*e}", precision - 1, number.abs());
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        Self {
            negative: number < 0.0,
            digits: mantissa.bytes().filter(u8::is_ascii_digit).collect(),
            scale: exponent.parse().unwrap_or(0) + 1,
        }
    }

    /// As above, but a tie goes away from zero, as it does when Mono formats a number.
    pub fn of_float(number: f64, precision: usize) -> Self {
        let mut digits = Self::nearest(number, precision + 1);
        if digits.at(precision as i32) == '5' {
            // Only the further digits tell a tie from a little less.
            digits = Self::nearest(number, precision + 20);
        }
        digits.round(precision as i32);
        digits
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_empty()
    }

    /// The digit at `position`, counted from the first, with zeros on either side.
    pub fn at(&self, position: i32) -> char {
        let digit = usize::try_from(position).ok().and_then(|at| self.digits.get(at));
        digit.map_or('0', |&digit| digit.into())
    }

    /// Keeps `count` digits, rounds half away from zero, and drops trailing zeros.
    pub fn round(&mut self, count: i32) {
        let rounds_up = self.at(count) >= '5';
        self.digits.truncate(count.max(0) as usize);
        let dropped = if rounds_up { b'9' } else { b'0' };
        while self.digits.pop_if(|digit| *digit == dropped).is_some() {}
        match self.digits.last_mut() {
            Some(last) => *last += u8::from(rounds_up),
            None if rounds_up => (self.digits, self.scale) = (vec![b'1'], self.scale + 1),
            None => *self = Self::default(),
        }
    }

    /// The form that Rust's float parsers read.
    pub fn scientific(&self) -> String {
        let sign = if self.negative { "-" } else { "" };
        format!("{sign}0.{}0e{}", String::from_utf8_lossy(&self.digits), self.scale)
    }
}

/// Writes an exponent with at least `width` digits.
pub fn exponent(letter: char, value: i32, width: usize, with_plus: bool) -> String {
    let sign = if value < 0 {
        "-"
    } else if with_plus {
        "+"
    } else {
        ""
    };
    format!("{letter}{sign}{:0width$}", value.unsigned_abs())
}
