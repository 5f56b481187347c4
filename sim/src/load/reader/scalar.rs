//! Numbers, times, flags and built-in words, checked by the type in their key's row.

use super::field::Field;
use super::key::{LARGEST, Type};
use crate::load::document::TomlValue;
use crate::load::report::{Misspelling, alternatives, quoted};
use crate::model::Word;
use glam::Vec2;

enum Scalar {
    Number(f64),
    Whole(i128),
    Flag(bool),
    Word(&'static str),
}

/// Each gives `None` too where the value is of another sort that its key takes.
impl<'a> Field<'a> {
    pub fn number(self) -> Option<f64> {
        if let Scalar::Number(number) = self.scalar()? { Some(number) } else { None }
    }

    pub fn single(self) -> Option<f32> {
        self.number().map(|number| number as f32)
    }

    /// A whole number, or a time in ticks.
    pub fn whole<T: TryFrom<i128>>(self) -> Option<T> {
        let Scalar::Whole(number) = self.scalar()? else { return None };
        Some(T::try_from(number).ok().expect("its row's range fits the model's field"))
    }

    /// A number, a whole number, or a time in ticks.
    pub fn amount(self) -> Option<f64> {
        match self.scalar()? {
            Scalar::Number(number) => Some(number),
            Scalar::Whole(number) => Some(number as f64),
            _ => None,
        }
    }

    /// Whether it is text, and no plain share or time of a key that takes those.
    pub fn is_formula(self) -> bool {
        let Some(TomlValue::Text(text)) = self.value() else { return false };
        match self.plain_type() {
            Type::Fraction(..) => hundredths(text).is_none(),
            Type::Time(..) => seconds(text).is_none(),
            _ => true,
        }
    }

    pub fn is_percentage(self) -> bool {
        matches!(self.value(), Some(TomlValue::Text(text)) if hundredths(text).is_some())
    }

    pub fn formula_text(self) -> Option<&'a str> {
        if self.is_text() { self.text() } else { self.expected("a formula, in quotes") }
    }

    /// The least and the most that its key takes, and whether that is a whole number.
    pub fn range(self) -> ([f64; 2], bool) {
        match self.plain_type() {
            Type::Number(least, most)
            | Type::Fraction(least, most)
            | Type::Formula(least, most) => ([least, most], false),
            Type::Whole(least, most) => ([least as f64, most as f64], true),
            Type::Time(least, most) => ([least.into(), most.into()], true),
            _ => panic!("`{}` takes no number", self.key),
        }
    }

    fn plain_type(self) -> Type {
        if let Type::Computed(plain) = *self.takes { *plain } else { *self.takes }
    }

    pub fn flag(self) -> Option<bool> {
        if let Scalar::Flag(flag) = self.scalar()? { Some(flag) } else { None }
    }

    /// As its row spells it.
    pub fn word(self) -> Option<&'static str> {
        if let Scalar::Word(word) = self.scalar()? { Some(word) } else { None }
    }

    pub fn is(self, word: &str) -> bool {
        self.word() == Some(word)
    }

    pub fn choice<T: Word>(self) -> Option<T> {
        let word = self.word()?;
        Some(T::ALL[T::WORDS.iter().position(|known| *known == word)?])
    }

    pub fn numbers(self) -> Option<[f64; 2]> {
        let [first, second] = self.pair()?.map(Self::number);
        Some([first?, second?])
    }

    pub fn point(self) -> Option<Vec2> {
        self.numbers().map(|[x, y]| Vec2::new(x as f32, y as f32))
    }

    /// The place of the one of these words that it is, in any letter case.
    pub fn among(self, words: &[&str]) -> Option<usize> {
        if let Some(place) = words.iter().position(|word| self.is_word(word)) {
            return Some(place);
        }
        let (value, words) = (self.value()?, || words.iter().copied());
        let TomlValue::Text(text) = value else { return self.expected(&alternatives(words())) };
        let (key, known) = (quoted(self.key), alternatives(words()));
        let message = format!("{key} must be {known}, not {}", quoted(text));
        self.report().unknown(self.span, message, Misspelling::new(text, words()));
        None
    }

    fn scalar(self) -> Option<Scalar> {
        self.check().or_else(|| self.at_default().check())
    }

    fn check(self) -> Option<Scalar> {
        const TIME: &str = "a whole number of ticks, or text such as \"0.5s\" or \"250ms\"";
        match (*self.takes, self.value()?) {
            (Type::Flag | Type::FlagOr(_), TomlValue::Bool(flag)) => Some(Scalar::Flag(*flag)),
            (Type::FlagOr(_), _) => self.expected("true, false or a list in [ ]"),
            (Type::Flag, _) => self.expected("true or false"),
            (Type::Fraction(least, most), TomlValue::Text(text)) => match hundredths(text) {
                Some(number) => self.in_range(number, least, most),
                None => self.expected("a number such as 0.3, or text such as \"30%\""),
            },
            (Type::Number(least, most) | Type::Fraction(least, most), value) => match value {
                TomlValue::Whole(number) => self.in_range(*number as f64, least, most),
                TomlValue::Decimal(number) => self.in_range(*number, least, most),
                TomlValue::Text(text) if starts_as_number(text) => {
                    self.expected("a number such as 1.5, without quotes or a unit")
                }
                _ => self.expected("a number"),
            },
            (Type::Whole(..), TomlValue::Text(text)) if starts_as_number(text) => {
                self.expected("a whole number, without quotes or a unit")
            }
            (Type::Whole(least, most), _) => self.integer(least, most, "a whole number"),
            (Type::Time(least, most), TomlValue::Text(text)) => match seconds(text) {
                Some(seconds) => self.round_to_ticks(text, seconds, least, most),
                None => self.expected(TIME),
            },
            (Type::Time(least, most), _) => self.integer(least.into(), most.into(), TIME),
            (Type::Words(words) | Type::Or(Type::Pair(..) | Type::Table(_), words), _) => {
                self.among(words).map(|place| Scalar::Word(words[place]))
            }
            (Type::Or(_, words), TomlValue::Text(text)) if !starts_as_number(text) => {
                let word = words.iter().find(|word| self.is_word(word));
                let known = || alternatives(words.iter().copied()).replace('`', "\"");
                let word = word.or_else(|| self.expected(&format!("a number or {}", known())));
                word.copied().map(Scalar::Word)
            }
            (Type::Or(number, _) | Type::Computed(number), _) => self.with_type(number).check(),
            _ => panic!("`{}` takes no number, flag or word", self.key),
        }
    }

    fn integer(self, least: i64, most: u64, form: &str) -> Option<Scalar> {
        let number = match *self.value()? {
            TomlValue::Whole(number) => number,
            TomlValue::Decimal(number) if number.fract() == 0.0 => number as i128,
            _ => return self.expected(form),
        };
        if number < least.into() {
            self.expected(&format!("at least {least}"))
        } else if number > most.into() {
            self.expected(&format!("at most {most}"))
        } else {
            Some(Scalar::Whole(number))
        }
    }

    fn round_to_ticks(self, text: &str, seconds: f64, least: u32, most: u32) -> Option<Scalar> {
        let rate = self.context.tick_rate.get();
        // To a millionth, so that a half which binary cannot hold still rounds up.
        let exact = (seconds * f64::from(rate) * 1e6).round() / 1e6;
        let ticks = exact.round();
        let meaning = || format!("{} is {exact} ticks at {rate} a second", quoted(text));
        if exact < 0.0 || !(f64::from(least)..=f64::from(most)).contains(&ticks) {
            let range = format!("from {least} to {most} ticks");
            self.error(format!("{} must be {range}, but {}", quoted(self.key), meaning()));
            return None;
        }
        if ticks != exact {
            self.warn(format!("{}; it is rounded to {ticks}", meaning()));
        }
        Some(Scalar::Whole(ticks as i128))
    }

    fn in_range(self, number: f64, least: f64, most: f64) -> Option<Scalar> {
        if !number.is_finite() {
            self.expected("a finite number")
        } else if number <= 0.0 && least > 0.0 {
            self.expected("above 0")
        } else if number < least {
            self.expected(&format!("at least {least}"))
        } else if number > most {
            self.expected(&format!("at most {most}"))
        } else {
            // The sum turns -0 into 0.
            Some(Scalar::Number(number + 0.0))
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
