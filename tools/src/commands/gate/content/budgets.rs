//! The file of budgets: ceilings on work that people write and review.

use super::workload::{Quantity, Span};
use crate::commands::gate::git::absolute;
use crate::commands::gate::versioned;
use crate::io::failure::Failure;
use crate::io::input;
use crate::io::loading::Location;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use toml::{Spanned, Value};

const FORMAT: u32 = 1;
const SECTIONS: [&str; 6] = ["attacks", "buffs", "triggers", "brains", "actions", "units"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BudgetFile {
    #[serde(rename = "format")]
    _format: u32,
    #[serde(default)]
    budget: Vec<Spanned<Entry>>,
}

type Ceilings = BTreeMap<Spanned<String>, Spanned<Value>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    scenario: Option<Spanned<String>>,
    definition: Option<Spanned<String>>,
    #[serde(default)]
    mean_tick: Ceilings,
    #[serde(default)]
    worst_tick: Ceilings,
}

#[derive(Clone, Copy, Debug)]
pub enum Ceiling {
    Amount(f64),
    /// Above the base's figure.
    Percent(f64),
}

/// One ceiling.
pub struct Budget {
    /// Absent for every scenario.
    scenario: Option<PathBuf>,
    /// The keys that lead to it; none for the whole fight.
    pub definition: Vec<String>,
    pub span: Span,
    pub quantity: Quantity,
    pub ceiling: Ceiling,
    pub file: String,
    pub line: usize,
}

impl Budget {
    pub fn is_for_one_scenario(&self) -> bool {
        self.scenario.is_some()
    }

    fn caps_the_same(&self, other: &Self) -> bool {
        let key = |it: &Self| (it.span, it.quantity);
        self.definition == other.definition && key(self) == key(other)
    }
}

#[derive(Default)]
pub struct Budgets(pub Vec<Budget>);

impl Budgets {
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let text = input::read_text(path)?;
        let file: BudgetFile =
            versioned::parse(&text, FORMAT).map_err(|cause| input::cannot_read(path, cause))?;
        let (reader, mut budgets) = (Reader { path, text: &text }, Vec::<Budget>::new());
        for entry in &file.budget {
            for budget in reader.budgets(entry)? {
                let is_twin =
                    |it: &&Budget| it.scenario == budget.scenario && it.caps_the_same(&budget);
                if let Some(first) = budgets.iter().find(is_twin) {
                    let (file, line) = (&budget.file, budget.line);
                    let message = format!("{file}:{line}: line {} has this budget too", first.line);
                    return Err(Failure::bad_input(message));
                }
                budgets.push(budget);
            }
        }
        Ok(Self(budgets))
    }

    /// One that names the scenario takes the place of one for every scenario.
    pub fn of(&self, scenario: &str) -> Vec<&Budget> {
        let scenario = Some(identity(scenario));
        let own = Vec::from_iter(self.0.iter().filter(|budget| budget.scenario == scenario));
        let holds =
            |it: &&Budget| it.scenario.is_none() && !own.iter().any(|own| own.caps_the_same(it));
        self.0.iter().filter(holds).chain(own.iter().copied()).collect()
    }
}

/// The same for every way to write a file's path.
fn identity(scenario: &str) -> PathBuf {
    let path = Path::new(scenario);
    match Location::find(scenario) {
        Ok(Location::BuiltIn(name)) => name.into(),
        _ => path.canonicalize().unwrap_or_else(|_| absolute(path)),
    }
}

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Reader<'_> {
    fn budgets(&self, whole: &Spanned<Entry>) -> Result<Vec<Budget>, Failure> {
        let entry = whole.get_ref();
        let scenario = entry.scenario.as_ref().map(|name| self.scenario(name)).transpose()?;
        let definition = entry.definition.as_ref().map(|name| self.definition(name)).transpose()?;
        let mut budgets = Vec::new();
        let spans = [(Span::MeanTick, &entry.mean_tick), (Span::WorstTick, &entry.worst_tick)];
        for (span, ceilings) in spans {
            for (name, value) in ceilings {
                budgets.push(Budget {
                    scenario: scenario.clone(),
                    definition: definition.clone().unwrap_or_default(),
                    span,
                    quantity: self.quantity(name)?,
                    ceiling: self.ceiling(value)?,
                    file: self.path.display().to_string(),
                    line: self.line(name),
                });
            }
        }
        if budgets.is_empty() {
            return Err(self.fault(whole, "a budget needs `mean_tick` or `worst_tick`"));
        }
        Ok(budgets)
    }

    fn scenario(&self, name: &Spanned<String>) -> Result<PathBuf, Failure> {
        let beside = self.path.with_file_name("").join(name.get_ref().replace('\\', "/"));
        match Location::find(name.get_ref()) {
            _ if beside.is_file() => Ok(identity(&beside.to_string_lossy())),
            Ok(Location::BuiltIn(name)) => Ok(name.into()),
            _ => Err(self.fault(name, format!("there is no file `{}`", beside.display()))),
        }
    }

    fn definition(&self, name: &Spanned<String>) -> Result<Vec<String>, Failure> {
        match name.get_ref().split_once('.') {
            Some((section, name)) if SECTIONS.contains(&section) => {
                Ok(vec![section.to_owned(), name.to_owned()])
            }
            None if name.get_ref() == "script" => Ok(vec!["script".to_owned()]),
            _ => {
                let sections = SECTIONS.join(", ");
                let form = "`definition` is \"script\", or a section and a name";
                Err(self.fault(name, format!("{form}, as in \"attacks.wand\" ({sections})")))
            }
        }
    }

    fn quantity(&self, name: &Spanned<String>) -> Result<Quantity, Failure> {
        Quantity::all().find(|it| it.name() == name.get_ref()).ok_or_else(|| {
            let known = Vec::from_iter(Quantity::all().map(Quantity::name)).join(", ");
            self.fault(name, format!("`{name}` is not among the counts ({known})"))
        })
    }

    fn ceiling(&self, value: &Spanned<Value>) -> Result<Ceiling, Failure> {
        let percent =
            |text: &str| text.trim().strip_prefix('+')?.strip_suffix('%')?.trim().parse().ok();
        let ceiling = match value.get_ref() {
            Value::Integer(amount) => Some(Ceiling::Amount(*amount as f64)),
            Value::Float(amount) => Some(Ceiling::Amount(*amount)),
            Value::String(text) => percent(text).map(Ceiling::Percent),
            _ => None,
        };
        let is_usable =
            |&(Ceiling::Amount(it) | Ceiling::Percent(it)): &Ceiling| it >= 0.0 && it.is_finite();
        ceiling.filter(is_usable).ok_or_else(|| {
            let forms = "a budget is an amount such as 40, or a rise such as \"+50%\"";
            self.fault(value, format!("{forms}, not {}", value.get_ref()))
        })
    }

    fn line<T>(&self, value: &Spanned<T>) -> usize {
        self.text[..value.span().start].matches('\n').count() + 1
    }

    fn fault<T>(&self, at: &Spanned<T>, cause: impl Display) -> Failure {
        Failure::bad_input(format!("{}:{}: {cause}", self.path.display(), self.line(at)))
    }
}
