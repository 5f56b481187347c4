//! What the table of keys is made of.

use crate::model::Limits;

/// No number in a file is larger.
pub const LARGEST: f64 = Limits::LARGEST;
/// No number that must be above 0 is smaller, so that an f32 can hold its square.
pub const SMALLEST: f64 = Limits::SMALLEST;
const FARTHEST: f64 = Limits::FARTHEST as f64;

pub const NAME: Type = Type::Name("");
pub const ANY_NUMBER: Type = Type::Number(-LARGEST, LARGEST);
pub const AMOUNT: Type = Type::Number(0.0, LARGEST);
pub const LENGTH: Type = Type::Number(0.0, FARTHEST);
pub const POSITIVE_LENGTH: Type = Type::Number(SMALLEST, FARTHEST);
pub const COORDINATE: Type = Type::Number(-FARTHEST, FARTHEST);
pub const POINT: Type = Type::Pair("[x, y]", &COORDINATE);
pub const ANY_FRACTION: Type = Type::Fraction(-LARGEST, LARGEST);
pub const FACTOR: Type = Type::Fraction(0.0, LARGEST);
pub const SHARE: Type = Type::Fraction(0.0, 1.0);
pub const COUNT: Type = Type::Whole(1, Limits::LONGEST as u64);
pub const TIME: Type = Type::Time(0, Limits::LONGEST);
pub const CONDITION: Type = Type::Formula(-LARGEST, LARGEST);
pub const SOME_TIME: Type = Type::Time(1, Limits::LONGEST);

/// What a key takes. Two numbers are its least and its most.
#[derive(Clone, Copy)]
pub enum Type {
    Flag,
    Text,
    /// With the top-level table whose definitions the editor suggests, or nothing.
    Name(&'static str),
    Number(f64, f64),
    /// A number, or text such as `"30%"`.
    Fraction(f64, f64),
    Whole(i64, u64),
    /// Ticks, or text such as `"0.5s"` or `"250ms"`.
    Time(u32, u32),
    /// A value of that type, or a formula, whose result is held within its range.
    Computed(&'static Type),
    /// A formula in text, whose result is held within this range.
    Formula(f64, f64),
    /// A flag, or a value of that type.
    FlagOr(&'static Type),
    /// One of these, in any letter case.
    Words(&'static [&'static str]),
    /// A value of that type, or one of these words.
    Or(&'static Type, &'static [&'static str]),
    /// A list of two, with its form for messages.
    Pair(&'static str, &'static Type),
    List(&'static Type),
    /// A list of 1 to so many.
    Few(&'static Type, usize),
    /// A table whose keys are names.
    Map(&'static Type),
    /// The [`KeyTable`] of this name.
    Table(&'static str),
}

/// What it means that a key is not given.
#[derive(Clone, Copy)]
pub enum Absent {
    Error,
    /// It has this value, in TOML.
    Default(&'static str),
    /// It is the first number, plus the second for each unit that `[[spawn]]` lists.
    Growing(u64, u64),
    /// Its reader decides, as these words tell users.
    Means(&'static str),
    /// Another of the table's alternatives is given. With a sample, as it follows `name = `.
    Alternative(&'static str),
}

#[derive(Clone, Copy)]
pub struct KeyRow {
    pub name: &'static str,
    pub takes: Type,
    pub absent: Absent,
    pub help: &'static str,
    /// A key without which this one is an error.
    pub needs: Option<&'static str>,
    /// If any, the row holds only beside one of these alternatives, and its name may have more rows.
    pub with: &'static [&'static str],
}

/// Every key that one kind of table takes: at most 128 rows.
pub struct KeyTable {
    pub name: &'static str,
    /// For messages, such as `an attack`.
    pub what: &'static str,
    /// Each is one table of the reference, and some are shared.
    pub groups: &'static [&'static [KeyRow]],
}

impl Type {
    /// What it takes, apart from built-in words.
    pub(crate) fn form(&self) -> &Self {
        match self {
            Self::Or(form, _) | Self::FlagOr(form) | Self::Computed(form) => form.form(),
            _ => self,
        }
    }
}

impl KeyTable {
    pub fn rows(&self) -> impl Iterator<Item = &'static KeyRow> + use<> {
        self.groups.iter().copied().flatten()
    }
}

impl KeyRow {
    pub(crate) const fn needs(self, key: &'static str) -> Self {
        Self { needs: Some(key), ..self }
    }

    pub(crate) const fn with(self, with: &'static [&'static str]) -> Self {
        Self { with, ..self }
    }

    /// Whether every table of its kind must have it.
    pub fn is_always_required(&self) -> bool {
        matches!(self.absent, Absent::Error) && self.with.is_empty()
    }

    /// In Markdown; empty where there is nothing to say.
    pub fn default_in_words(&self) -> String {
        match self.absent {
            Absent::Error => "required".to_owned(),
            Absent::Default(value) if value.parse::<f64>().is_ok() => value.to_owned(),
            Absent::Default(value) => format!("`{value}`"),
            Absent::Growing(base, each) => {
                format!("{} million + {each} per listed unit", base as f64 / 1e6)
            }
            Absent::Means(words) => words.to_owned(),
            Absent::Alternative(_) => String::new(),
        }
    }

    /// Its help, with each link's text in place of the link.
    pub fn plain_help(&self) -> String {
        let mut help = self.help.to_owned();
        while let Some((before, after)) = help.split_once("](") {
            let (before, text) = before.rsplit_once('[').unwrap_or_default();
            help = [before, text, after.split_once(')').unwrap_or_default().1].concat();
        }
        help
    }
}

type Str = &'static str;

const fn row(name: Str, takes: Type, absent: Absent, help: Str) -> KeyRow {
    KeyRow { name, takes, absent, help, needs: None, with: &[] }
}

pub const fn key(name: Str, takes: Type, default: Str, help: Str) -> KeyRow {
    row(name, takes, Absent::Default(default), help)
}

pub const fn required(name: Str, takes: Type, help: Str) -> KeyRow {
    row(name, takes, Absent::Error, help)
}

pub const fn optional(name: Str, takes: Type, absence_means: Str, help: Str) -> KeyRow {
    row(name, takes, Absent::Means(absence_means), help)
}

pub const fn growing(name: Str, takes: Type, base: u64, per_unit: u64, help: Str) -> KeyRow {
    row(name, takes, Absent::Growing(base, per_unit), help)
}

pub const fn alternative(name: Str, takes: Type, sample: Str, help: Str) -> KeyRow {
    row(name, takes, Absent::Alternative(sample), help)
}
