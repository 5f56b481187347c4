//! Numbers, fractions, lengths and times.

use super::field::Field;
use crate::load::document::Value;
use crate::load::report::quoted;
use crate::model::Limits;
use glam::Vec2;
use std::ops::RangeInclusive;

/// No number in a file is larger.
pub const LARGEST: f64 = 1e15;
/// No number that must be above 0 is smaller, so that an f32 can hold its square.
const SMALLEST: f64 = 1e-6;
const FARTHEST: f64 = Limits::FARTHEST as f64;

pub const ANY: RangeInclusive<f64> = -LARGEST..=LARGEST;
pub const NON_NEGATIVE: RangeInclusive<f64> = 0.0..=LARGEST;
pub const POSITIVE: RangeInclusive<f64> = SMALLEST..=LARGEST;
pub const SHARE: RangeInclusive<f64> = 0.0..=1.0;
pub const COORDINATE: RangeInclusive<f64> = -FARTHEST..=FARTHEST;

impl Field<'_> {
    pub fn number(self, range: RangeInclusive<f64>) -> Option<f64> {
        match self.value()? {
            Value::Whole(number) => self.within(*number as f64, range),
            Value::Decimal(number) => self.within(*number, range),
            Value::Text(text) if starts_as_number(text) => {
                self.expected("a number such as 1.5, without quotes or a unit")
            }
            _ => self.expected("a number"),
        }
    }

    /// A number, or text such as `"30%"`.
    pub fn fraction(self, range: RangeInclusive<f64>) -> Option<f64> {
        let Value::Text(text) = self.value()? else { return self.number(range) };
        match hundredths(text) {
            Some(number) => self.within(number, range),
            None => self.expected("a number such as 0.3, or text such as \"30%\""),
        }
    }

    pub fn whole<T: Copy + Into<i128> + TryFrom<i128>>(
        self,
        range: RangeInclusive<T>,
    ) -> Option<T> {
        let number = match *self.value()? {
            Value::Whole(number) => number,
            Value::Decimal(number) if number.fract() == 0.0 => number as i128,
            Value::Text(ref text) if starts_as_number(text) => {
                return self.expected("a whole number, without quotes or a unit");
            }
            _ => return self.expected("a whole number"),
        };
        let (least, most) = ((*range.start()).into(), (*range.end()).into());
        if number < least {
            self.expected(&format!("at least {least}"))
        } else if number > most {
            self.expected(&format!("at most {most}"))
        } else {
            T::try_from(number).ok()
        }
    }

    /// Small enough that the sum of a few cannot overflow.
    pub fn priority(self) -> i32 {
        self.whole(-100_000_000..=100_000_000).unwrap_or(0)
    }

    pub fn chance(self) -> f64 {
        self.fraction(SHARE).unwrap_or(1.0)
    }

    pub fn single(self, range: RangeInclusive<f64>) -> Option<f32> {
        self.number(range).map(|number| number as f32)
    }

    pub fn length(self) -> Option<f32> {
        self.single(0.0..=FARTHEST)
    }

    pub fn positive_length(self) -> Option<f32> {
        self.single(SMALLEST..=FARTHEST)
    }

    pub fn degrees(self) -> Option<f32> {
        self.single(COORDINATE)
    }

    /// Two coordinates, which `form` shows in messages.
    pub fn point(self, form: &str) -> Option<Vec2> {
        self.pair(form, |field| field.single(COORDINATE)).map(Vec2::from)
    }

    /// At least `least` ticks, given as such or as text such as `"0.5s"` or `"250ms"`.
    pub fn time(self, least: u32) -> Option<u32> {
        const FORMS: &str = "a whole number of ticks, or text such as \"0.5s\" or \"250ms\"";
        match self.value()? {
            Value::Text(text) => match seconds(text) {
                Some(seconds) => self.round_to_ticks(text, seconds, least),
                None => self.expected(FORMS),
            },
            Value::Whole(_) => self.whole(least..=Limits::LONGEST),
            Value::Decimal(number) if number.fract() == 0.0 => self.whole(least..=Limits::LONGEST),
            _ => self.expected(FORMS),
        }
    }

    /// `None` for the built-in `word`, and otherwise what `read` makes of it, or `default`.
    pub fn unless_word<T>(
        self,
        word: &str,
        default: T,
        read: impl FnOnce(Self) -> Option<T>,
    ) -> Option<T> {
        match self.value() {
            Some(Value::Text(text)) if !starts_as_number(text) => {
                if !self.is_word(word) {
                    self.expected::<()>(&format!("a number or \"{word}\""));
                }
                None
            }
            _ => Some(read(self).unwrap_or(default)),
        }
    }

    fn round_to_ticks(self, text: &str, seconds: f64, least: u32) -> Option<u32> {
        let rate = self.reading.tick_rate.get();
        // To a millionth, so that a half which binary cannot hold still rounds up.
        let exact = (seconds * f64::from(rate) * 1e6).round() / 1e6;
        let ticks = exact.round();
        let meaning = || format!("{} is {exact} ticks at {rate} a second", quoted(text));
        if exact < 0.0 || !(f64::from(least)..=f64::from(Limits::LONGEST)).contains(&ticks) {
            let range = format!("from {least} to {} ticks", Limits::LONGEST);
            self.error(format!("{} must be {range}, but {}", quoted(self.key), meaning()));
            return None;
        }
        if ticks != exact {
            self.warn(format!("{}; it is rounded to {ticks}", meaning()));
        }
        Some(ticks as u32)
    }

    fn within(self, number: f64, range: RangeInclusive<f64>) -> Option<f64> {
        if !number.is_finite() {
            self.expected("a finite number")
        } else if number <= 0.0 && *range.start() > 0.0 {
            self.expected("above 0")
        } else if number < *range.start() {
            self.expected(&format!("at least {}", range.start()))
        } else if number > *range.end() {
            self.expected(&format!("at most {}", range.end()))
        } else {
            // The sum turns -0 into 0.
            Some(number + 0.0)
        }
    }
}

fn starts_as_number(text: &str) -> bool {
    text.trim_start_matches([' ', '-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
}

/// Moves the decimal point rather than dividing, so that `"0.7%"` is the very number `0.007`.
fn hundredths(text: &str) -> Option<f64> {
    format!("{}e-2", text.trim().strip_suffix('%')?.trim_end()).parse().ok()
}

fn seconds(text: &str) -> Option<f64> {
    let text = text.trim().to_ascii_lowercase();
    let (digits, per_second) = match text.strip_suffix("ms") {
        Some(digits) => (digits, 1000.0),
        None => (text.strip_suffix('s')?, 1.0),
    };
    let number: f64 = digits.trim_end().parse().ok()?;
    (number.abs() <= LARGEST).then_some(number / per_second)
}
