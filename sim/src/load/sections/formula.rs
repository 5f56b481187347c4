//! Keys that take a formula, and what each name means where it stands.

use super::catalog::Catalog;
use crate::formula::{self, FUNCTIONS, Mistake, Name, Operand};
use crate::load::reader::Field;
use crate::load::report::{Misspelling, Span, quoted};
use crate::model::{FormulaDef, FormulaId, Id, Input, Party, Quantity, Stat};
use std::ops::Range;

/// Each with where it has a meaning.
const MOMENTS: [(&str, Input, &str); 7] = [
    ("distance", Input::Distance, "where there are a source and a target"),
    ("time", Input::Time, "everywhere"),
    ("level", Input::Level, "in an effect, an action, a buff, a modifier and `[rules]`"),
    (
        "crit",
        Input::Crit,
        "in `on_hit`, in a trigger on `hit`, `crit` or `hit_taken`, in `[rules]`, and in a modifier \
         of anything but `crit_chance`",
    ),
    ("magnitude", Input::Magnitude, "in a buff's own keys"),
    ("event", Input::Event, "in a trigger, and in `on_hit` but for the damage to the unit hit"),
    ("damage", Input::Damage, "in `armor_formula`"),
];

const CALLS: [&str; 3] = ["stacks", "has", "is"];

/// Where a formula stands.
#[derive(Clone, Copy)]
pub struct Setting {
    /// Whom a bare name belongs to.
    pub owner: Option<Party>,
    /// The owner has health, pools, stacks and statuses.
    pub is_alive: bool,
    /// A bit for each of [`MOMENTS`] that has a meaning. With `distance`, so has `target.`.
    moments: u8,
}

impl Setting {
    pub const OWNER: Self = Self { owner: Some(Party::Source), is_alive: true, moments: 1 << 1 };

    pub fn parties() -> Self {
        Self::OWNER.with(Input::Distance)
    }

    pub fn effect() -> Self {
        Self::parties().with(Input::Level)
    }

    pub fn with(self, input: Input) -> Self {
        self.only_if(input, true)
    }

    pub fn only_if(self, input: Input, has_meaning: bool) -> Self {
        let bit = Self::bit(input);
        Self { moments: self.moments & !bit | if has_meaning { bit } else { 0 }, ..self }
    }

    pub fn has(self, input: Input) -> bool {
        self.moments & Self::bit(input) != 0
    }

    fn bit(input: Input) -> u8 {
        MOMENTS.iter().position(|moment| moment.1 == input).map_or(0, |nth| 1 << nth)
    }
}

impl Catalog {
    pub fn quantity(&mut self, field: Field, setting: Setting) -> Option<Quantity> {
        if !field.is_formula() {
            return field.amount().map(|fixed| Quantity { fixed, formula: None });
        }
        Some(Quantity { fixed: 1.0, formula: Some(self.formula(field, setting)?) })
    }

    pub fn formula(&mut self, field: Field, setting: Setting) -> Option<FormulaId> {
        let text = field.formula_text()?;
        if self.formulas.table.len() == FormulaId::CAPACITY {
            field.error(format!("one formula too many: the limit is {}", FormulaId::CAPACITY));
            return None;
        }
        let mut reader =
            NameReader { catalog: self, field, text, setting, names: Vec::new(), is_steady: true };
        let program = match formula::parse(text, field.tick_rate(), &mut |name| reader.read(name)) {
            Ok(program) => program,
            Err(Mistake::Name) => return None,
            Err(Mistake::Syntax(range, message)) => return reader.fail(range, message),
        };
        let NameReader { names, is_steady, .. } = reader;
        let rolls = program.operands().any(|operand| matches!(operand, Operand::Roll(_)));
        let (origin, (range, is_whole)) = (field.report().origin(field.span()), field.range());
        self.formulas.salt = self.formulas.salt.wrapping_add(1);
        self.formulas.places.push(field.span());
        Some(self.formulas.table.push(FormulaDef {
            program,
            range,
            is_whole,
            is_steady: is_steady && !rolls,
            salt: self.formulas.salt,
            text: text.to_owned(),
            names,
            file: origin.name.clone(),
            line: origin.line(field.span().range().start).unwrap_or(1),
        }))
    }
}

struct NameReader<'a> {
    catalog: &'a mut Catalog,
    field: Field<'a>,
    text: &'a str,
    setting: Setting,
    names: Vec<String>,
    is_steady: bool,
}

impl NameReader<'_> {
    fn read(&mut self, name: Name) -> Option<Input> {
        let input = self.input(&name)?;
        self.is_steady &= name.party.is_none()
            && match input {
                Input::Unit(_, stat) => !matches!(stat, Stat::Health | Stat::Pool(_)),
                moment => moment == Input::Magnitude,
            };
        let party = name.party.map_or(String::new(), |party| format!("{}.", party.0));
        let argument = name.argument.map_or(String::new(), |it| format!("({})", it.0));
        self.names.push(format!("{party}{}{argument}", name.word.0));
        Some(input)
    }

    /// A name that the file declares goes before one of the moment.
    fn input(&mut self, name: &Name) -> Option<Input> {
        let (word, range) = name.word.clone();
        let party = match name.party.clone() {
            Some(party) => Some(self.party(party)?),
            None => self.setting.owner,
        };
        let stat = match name.argument.clone() {
            Some(argument) => Some(self.call(name.word.clone(), argument)?),
            None => self.plain_stat(word),
        };
        let moment = MOMENTS.iter().find(|moment| moment.0.eq_ignore_ascii_case(word));
        let message = match (stat, party, moment) {
            (Some(stat @ (Stat::Attribute(_) | Stat::Is(_))), Some(party), _) => {
                return Some(Input::Unit(party, stat));
            }
            (Some(stat), Some(party), _) if self.setting.is_alive => {
                return Some(Input::Unit(party, stat));
            }
            (Some(_), Some(_), _) => "means nothing before the unit has spawned".to_owned(),
            (Some(_), None, _) => format!("needs a party here: `source.{word}` or `target.{word}`"),
            (None, _, Some(_)) if name.party.is_some() => {
                "belongs to no unit; leave out what stands before it".to_owned()
            }
            (None, _, Some(&(_, input, _))) if self.setting.has(input) => return Some(input),
            (None, _, Some((_, _, place))) => format!("means nothing here; it works {place}"),
            (None, _, None) => return self.unknown_name(word, range),
        };
        self.fail(range, format!("{} {message}", quoted(word)))
    }

    fn party(&self, (word, range): (&str, Range<usize>)) -> Option<Party> {
        match word.to_ascii_lowercase().as_str() {
            "source" => Some(Party::Source),
            "target" if self.setting.has(Input::Distance) => Some(Party::Target),
            "target" => self.fail(range, "there is no `target` here".to_owned()),
            _ => self.unknown("party", (word, range), ["source", "target"]),
        }
    }

    fn plain_stat(&mut self, word: &str) -> Option<Stat> {
        let Catalog { vocabulary, pools, .. } = &mut *self.catalog;
        (vocabulary.attributes.lookup(word).map(Stat::Attribute))
            .or_else(|| pools.lookup(word).map(Stat::Pool))
            .or_else(|| word.eq_ignore_ascii_case("health").then_some(Stat::Health))
    }

    fn call(&mut self, word: (&str, Range<usize>), name: (&str, Range<usize>)) -> Option<Stat> {
        let (span, report) = (self.place(name.1).0, self.field.report());
        match word.0.to_ascii_lowercase().as_str() {
            "stacks" => self.catalog.buffs.resolve(name.0, span, report).map(Stat::Stacks),
            "has" => self.catalog.statuses.resolve(name.0, span, report).map(Stat::Has),
            "is" => self.catalog.unit_tags.mention_name(name.0, span, report).map(Stat::Is),
            _ => self.unknown("function", word, FUNCTIONS.map(|it| it.0).into_iter().chain(CALLS)),
        }
    }

    fn unknown_name<T>(&self, word: &str, range: Range<usize>) -> Option<T> {
        let Catalog { vocabulary, pools, buffs, statuses, .. } = &*self.catalog;
        let call = (buffs.lookup(word).map(|_| "stacks")).or(statuses.lookup(word).map(|_| "has"));
        if let Some(call) = call {
            return self
                .fail(range, format!("{} is no number; write `{call}({word})`", quoted(word)));
        }
        let moments = MOMENTS.iter().filter(|it| self.setting.has(it.1)).map(|it| it.0);
        let of_units = vocabulary.attributes.all().chain(pools.all()).chain(["health"]);
        self.unknown("name", (word, range), of_units.chain(moments))
    }

    fn unknown<'k, T>(
        &self,
        what: &str,
        (word, range): (&str, Range<usize>),
        known: impl IntoIterator<Item = &'k str>,
    ) -> Option<T> {
        let (span, place) = self.place(range);
        let message = format!("unknown {what} {} {place}", quoted(word));
        self.field.report().unknown(span, message, Misspelling::new(word, known));
        None
    }

    fn fail<T>(&self, range: Range<usize>, message: String) -> Option<T> {
        let (span, place) = self.place(range);
        self.field.report().error(span, format!("{place}: {message}"));
        None
    }

    /// Where these bytes of the formula are in the file, and in words.
    fn place(&self, range: Range<usize>) -> (Span, String) {
        let (whole, key) = (self.field.span(), quoted(self.field.key()));
        let origin = self.field.report().origin(whole);
        // Escapes may hide it.
        let start = origin.text.get(whole.range()).and_then(|written| written.find(self.text));
        let span = start.map(|start| whole.range().start + start);
        let span = span.map_or(whole, |start| whole.at(start + range.start..start + range.end));
        let column = self.text[..range.start].chars().count() + 1;
        (span, format!("in {key}, at column {column} of the formula"))
    }
}
