//! Seeded random scenarios, from the rules of `grammar.txt`.

use fracas_sim::Scenario;
use std::collections::HashMap;
use std::sync::LazyLock;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// How long a random fight is played.
pub const TICKS: u32 = 30;

static RULES: LazyLock<HashMap<String, String>> = LazyLock::new(|| {
    let lines = include_str!("grammar.txt").lines().filter(|line| !line.starts_with('#'));
    let joined = lines.collect::<Vec<_>>().join("\n").replace("\n    ", " ");
    let rules = joined.lines().filter_map(|line| line.split_once(": "));
    rules.map(|(name, body)| (name.to_owned(), body.to_owned())).collect()
});

pub struct Fight {
    pub text: String,
    pub scenario: Scenario,
}

/// Checks `usual` fights, or those of the seeds `FIRST..END` in `FRACAS_SEEDS`.
pub fn for_each_fight(usual: u64, mut check: impl FnMut(&Fight)) {
    let chosen = std::env::var("FRACAS_SEEDS").ok().map(|range| {
        let (first, end) = range.split_once("..").expect("FRACAS_SEEDS is FIRST..END");
        first.parse().unwrap()..end.parse().unwrap()
    });
    for seed in chosen.unwrap_or(0..usual) {
        let text = generate("fight", seed);
        let _shown = ShownOnFailure(seed, &text);
        check(&Fight { scenario: crate::load(&text), text: text.clone() });
    }
}

pub struct ShownOnFailure<'a>(pub u64, pub &'a str);

impl Drop for ShownOnFailure<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("# The scenario of seed {}:\n{}", self.0, self.1);
        }
    }
}

pub fn generate(rule: &str, seed: u64) -> String {
    let mut writer = Writer { seed, draws: 0, text: String::new() };
    writer.rule(rule);
    writer.text
}

struct Writer {
    seed: u64,
    draws: u64,
    text: String,
}

impl Writer {
    fn below(&mut self, end: u64) -> u64 {
        self.draws += 1;
        xxh3_64_with_seed(&self.draws.to_le_bytes(), self.seed) % end
    }

    fn rule(&mut self, name: &str) {
        let body = RULES.get(name).unwrap_or_else(|| panic!("the grammar has no rule `{name}`"));
        let goes_to_extremes = self.seed % 4 == 3 && self.below(3) == 0;
        let choices: Vec<&str> = body
            .split(" | ")
            .filter(|choice| goes_to_extremes || !choice.starts_with('!'))
            .collect();
        let choice = choices[self.below(choices.len() as u64) as usize];
        self.expand(choice.trim_start_matches('!'));
    }

    fn expand(&mut self, mut rest: &str) {
        while let Some(at) = rest.find(['<', '(', ';', '`']) {
            self.text += &rest[..at];
            let (mark, after) = rest[at..].split_at(1);
            if mark == ";" {
                self.text.push('\n');
                rest = after;
                continue;
            }
            if let Some((formula, after)) = after.split_once('`').filter(|_| mark == "`") {
                self.text += &format!("\"{formula}\"");
                rest = after;
                continue;
            }
            let (inner, after) = after.split_once(if mark == "<" { '>' } else { ')' }).unwrap();
            if mark == "<" {
                self.placeholder(inner)
            } else {
                self.optional(inner)
            }
            rest = after;
        }
        self.text += rest;
    }

    fn optional(&mut self, text: &str) {
        let percent = [0, 0, 30, 70][xxh3_64_with_seed(text.as_bytes(), self.seed) as usize % 4];
        if self.below(100) < percent {
            self.expand(text);
        }
    }

    fn placeholder(&mut self, inner: &str) {
        if let Some((least, most)) = inner.split_once("..") {
            let steps = if least.contains('.') { 100.0 } else { 1.0 };
            let [least, most] =
                [least, most].map(|end| (end.parse::<f64>().unwrap() * steps).round());
            let number = (least + self.below((most - least) as u64 + 1) as f64) / steps;
            self.text += &number.to_string();
        } else if let Some(name) = inner.strip_suffix(['*', '+']) {
            let least = u64::from(inner.ends_with('+'));
            for nth in 0..least + self.below(4 - least) {
                self.text += if nth > 0 { ", " } else { "" };
                self.rule(name);
            }
        } else {
            self.rule(inner);
        }
    }
}
