//! From `sweep`'s flags to its plan.

use crate::io::engine::{index_kind, thread_count};
use crate::io::failure::Failure;
use crate::io::lists::{distinct, seeds};
use crate::io::output::hex;
use crate::timing::benchmark::WarmupArgs;
use crate::timing::sweep::plan::{MOST_POINTS, Plan, Variant, Varied};
use fracas_sim::{IndexKind, Scenario};
use std::ops::RangeInclusive;
use xxhash_rust::xxh3::Xxh3;

const BASE: &str = "base";

#[derive(clap::Args)]
pub struct Axes {
    /// Values for one dotted path, as in attacks.nova.max_targets=10,20; may be repeated
    #[arg(long, value_name = "KEY=A,B", value_parser = varied)]
    vary: Vec<Varied>,
    /// An alternative to the scenario as it is; repeat a NAME to give it several overrides
    #[arg(long, value_name = "NAME:KEY=VALUE", value_parser = variant)]
    variant: Vec<Variant>,
    /// Multiply every crowd by each of these
    #[arg(long, value_name = "X,Y", value_delimiter = ',', default_value = "1")]
    #[arg(allow_negative_numbers = true)]
    scale: Vec<f64>,
    /// Work on each of these numbers of threads [default: all cores]
    #[arg(long, value_name = "N,M", value_delimiter = ',', value_parser = thread_count())]
    threads: Vec<usize>,
    /// Use each of these indexes
    #[arg(long, value_delimiter = ',', default_value = "auto", ignore_case = true)]
    #[arg(value_parser = index_kind())]
    index: Vec<IndexKind>,
    /// Use each of these cell sizes; one may be `auto`
    #[arg(long, value_name = "X,Y", value_delimiter = ',', default_value = "auto")]
    #[arg(value_parser = cell_size, allow_negative_numbers = true)]
    cell_size: Vec<CellSize>,
    /// Play everything on each of these seeds, as in 1,2,7 or 1-10 [default: the scenario's own]
    #[arg(long, alias = "seed", value_name = "N,M-K", value_delimiter = ',', value_parser = seeds)]
    seeds: Vec<RangeInclusive<u64>>,
    /// Play this many ticks, not the scenario's own number
    #[arg(long, value_name = "N")]
    pub ticks: Option<u32>,
    /// Override one value at every point; may be repeated
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub sets: Vec<String>,
    #[command(flatten)]
    warmup: WarmupArgs,
    /// Use no vector instructions beyond those that every CPU of this kind has
    #[arg(long)]
    no_simd: bool,
}

#[derive(Clone, Copy)]
struct CellSize(Option<f32>);

impl Axes {
    /// `base` has the fixed overrides. Every configuration is loaded, so that a bad one is found
    /// before any is played.
    pub fn plan(&self, base: &Scenario) -> Result<Plan, Failure> {
        let seeds = self.seeds.iter().cloned().flatten().take(MOST_POINTS + 1);
        let threads = self.threads.iter().copied().map(Some);
        distinct("--vary", self.vary.iter().map(|varied| &varied.key))?;
        let sets = self.variant.iter().flat_map(|variant| &variant.sets);
        let keys = sets.filter_map(|set| assignment(set).ok()).map(|(key, _)| key);
        let mut keys = keys.chain(self.vary.iter().map(|varied| varied.key.as_str()));
        if self.ticks.is_some() && keys.any(|key| key == "ticks") {
            return Err(Failure::bad_input("--ticks is for every point, but `ticks` is varied"));
        }
        let mut plan = Plan {
            scenario: base.name().to_owned(),
            scenario_hash: String::new(),
            ticks: self.ticks,
            warmup: self.warmup.warmup,
            simd: !self.no_simd,
            sets: self.sets.clone(),
            variants: self.variants(),
            varied: self.vary.clone(),
            scales: distinct("--scale", self.scale.iter().copied())?,
            threads: distinct("--threads", threads.chain(self.threads.is_empty().then_some(None)))?,
            indexes: distinct("--index", self.index.iter().map(IndexKind::to_string))?,
            cell_sizes: distinct("--cell-size", self.cell_size.iter().map(|size| size.0))?,
            seeds: distinct("--seeds", seeds.chain(self.seeds.is_empty().then_some(base.seed())))?,
        };
        plan.fault().map_or(Ok(()), |fault| Err(Failure::bad_input(fault)))?;
        let mut hasher = Xxh3::new();
        let engines = plan.threads.len() * plan.indexes.len() * plan.cell_sizes.len();
        for configuration in (0..plan.configurations()).step_by(engines) {
            let scenario =
                base.with(&plan.configuration(configuration).overrides(plan.seeds[0]))?;
            self.warmup.of(scenario.ticks())?;
            hasher.update(&scenario.fingerprint().to_le_bytes());
            hasher.update(&scenario.ticks().to_le_bytes());
        }
        plan.scenario_hash = hex(hasher.digest());
        Ok(plan)
    }

    /// The scenario as it is comes first.
    fn variants(&self) -> Vec<Variant> {
        let mut variants = vec![Variant { name: BASE.to_owned(), sets: Vec::new() }];
        for given in &self.variant {
            match variants.iter_mut().find(|known| known.name == given.name) {
                Some(known) => known.sets.extend(given.sets.iter().cloned()),
                None => variants.push(given.clone()),
            }
        }
        variants
    }
}

fn cell_size(text: &str) -> Result<CellSize, &'static str> {
    match text.parse::<f32>() {
        Ok(size) if size.is_finite() && size > 0.0 => Ok(CellSize(Some(size))),
        _ if text == "auto" => Ok(CellSize(None)),
        _ => Err("expected `auto` or a number above 0"),
    }
}

/// Splits `KEY=REST`, and refuses the key that has an axis of its own.
fn assignment(text: &str) -> Result<(&str, &str), &'static str> {
    match text.split_once('=') {
        Some((key, _)) if key.trim() == "seed" => Err("seeds are varied with --seeds"),
        Some((key, rest)) => Ok((key.trim(), rest)),
        None => Err("expected `=` after the dotted path"),
    }
}

fn variant(text: &str) -> Result<Variant, &'static str> {
    let named = text.split_once(':').filter(|(name, _)| !name.trim().is_empty());
    let (name, set) = named.ok_or("expected a name and `:` first, as in big:units.orc.radius=2")?;
    assignment(set)?;
    if name == BASE {
        return Err("`base` is the scenario as it is; change it with --set");
    }
    Ok(Variant { name: name.to_owned(), sets: vec![set.to_owned()] })
}

fn varied(text: &str) -> Result<Varied, &'static str> {
    let (key, list) = assignment(text)?;
    let values = split_outside_brackets(list);
    if values.iter().any(String::is_empty) {
        return Err("a value is empty");
    }
    distinct("", values.iter()).map_err(|_| "a value is given twice")?;
    Ok(Varied { key: key.to_owned(), values })
}

/// At the commas that are in no TOML list, table or string.
fn split_outside_brackets(list: &str) -> Vec<String> {
    let (mut depth, mut quote, mut escaped) = (0, None, false);
    let is_separator = |character| {
        match (quote, character) {
            _ if std::mem::take(&mut escaped) => {}
            (Some('"'), '\\') => escaped = true,
            (Some(open), _) => quote = (character != open).then_some(open),
            (None, '"' | '\'') => quote = Some(character),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth -= 1,
            (None, _) => return character == ',' && depth == 0,
        }
        false
    };
    list.split(is_separator).map(|value| value.trim().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn values_may_hold_commas() {
        let varied =
            super::varied(r#"a.b = [1, 2],{ x = [3, 4], y = 5 }, "6,\"]",'7,\',8"#).unwrap();
        assert_eq!(varied.key, "a.b");
        assert_eq!(varied.values, ["[1, 2]", "{ x = [3, 4], y = 5 }", r#""6,\"]""#, r"'7,\'", "8"]);
    }
}
