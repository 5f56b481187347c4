//! The matrix. A configuration is one value of each axis, and a point is one on one seed.

use fracas_sim::Overrides;
use serde::{Deserialize, Serialize};

pub const MOST_POINTS: usize = 100_000;

/// Two sweeps are the same one where their plans are equal. No axis is empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub scenario: String,
    /// Of the values that decide what happens, in every configuration.
    pub scenario_hash: String,
    pub ticks: Option<u32>,
    pub warmup: Option<u32>,
    pub simd: bool,
    /// Those of every point.
    pub sets: Vec<String>,
    pub variants: Vec<Variant>,
    pub varied: Vec<Varied>,
    pub scales: Vec<f64>,
    /// Absent: all the cores of whichever machine runs it.
    pub threads: Vec<Option<usize>>,
    pub indexes: Vec<String>,
    /// Absent: chosen from the crowd.
    pub cell_sizes: Vec<Option<f32>>,
    pub seeds: Vec<u64>,
}

/// Overrides that go together, under a name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variant {
    pub name: String,
    pub sets: Vec<String>,
}

/// A dotted path, and the values that it takes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Varied {
    pub key: String,
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Configuration<'a> {
    pub variant: &'a Variant,
    /// Each varied path with its value.
    pub values: Vec<(&'a str, &'a str)>,
    pub scale: f64,
    pub threads: Option<usize>,
    pub index: &'a str,
    pub cell_size: Option<f32>,
}

impl Plan {
    /// In the order of [`Configuration::settings`].
    fn axis_lengths(&self) -> Vec<usize> {
        let varied = self.varied.iter().map(|varied| varied.values.len());
        let rest =
            [self.scales.len(), self.threads.len(), self.indexes.len(), self.cell_sizes.len()];
        [self.variants.len()].into_iter().chain(varied).chain(rest).collect()
    }

    pub fn configurations(&self) -> usize {
        self.axis_lengths().into_iter().fold(1, usize::saturating_mul)
    }

    pub fn points(&self) -> usize {
        self.configurations().saturating_mul(self.seeds.len())
    }

    /// Why it cannot be played, if it cannot.
    pub fn fault(&self) -> Option<String> {
        match self.points() {
            0 => Some("an axis of the sweep is empty".to_owned()),
            1..=MOST_POINTS => None,
            _ => Some(format!("the sweep has more than the limit of {MOST_POINTS} points")),
        }
    }

    /// A point's configuration and seed. Seeds count fastest, so that shards, which take every nth
    /// point, each get some of every configuration.
    pub fn locate(&self, point: usize) -> (usize, u64) {
        (point / self.seeds.len(), self.seeds[point % self.seeds.len()])
    }

    /// The last axis counts fastest.
    pub fn configuration(&self, mut number: usize) -> Configuration<'_> {
        fn pick<'a, T>(number: &mut usize, axis: &'a [T]) -> &'a T {
            &axis[std::mem::replace(number, *number / axis.len()) % axis.len()]
        }
        let rest = &mut number;
        let (cell_size, index) = (*pick(rest, &self.cell_sizes), pick(rest, &self.indexes));
        let (threads, scale) = (*pick(rest, &self.threads), *pick(rest, &self.scales));
        let mut values: Vec<_> = (self.varied.iter().rev())
            .map(|varied| (varied.key.as_str(), pick(rest, &varied.values).as_str()))
            .collect();
        values.reverse();
        let variant = pick(rest, &self.variants);
        Configuration { variant, values, scale, threads, index, cell_size }
    }

    /// The configuration that one is compared with, which has its scale. It is the first variant with
    /// the first varied values, on the same engine; for that itself, it is on the first engine.
    pub fn base_of(&self, configuration: usize) -> usize {
        let engines = self.threads.len() * self.indexes.len() * self.cell_sizes.len();
        let unchanged = configuration % (engines * self.scales.len());
        if unchanged == configuration { unchanged - unchanged % engines } else { unchanged }
    }

    /// A configuration's settings on the axes that have more than one value.
    pub fn distinctions(&self, configuration: usize) -> Vec<(String, String)> {
        let settings = self.configuration(configuration).settings().into_iter();
        settings.zip(self.axis_lengths()).filter(|pair| pair.1 > 1).map(|pair| pair.0).collect()
    }

    /// Such as `scale=2 index=grid`, without the axes in `left_out`.
    pub fn label(&self, configuration: usize, left_out: &[&str]) -> String {
        let settings = self.distinctions(configuration).into_iter();
        let words: Vec<_> = (settings.filter(|(axis, _)| !left_out.contains(&axis.as_str())))
            .map(|(axis, value)| if axis == "variant" { value } else { format!("{axis}={value}") })
            .collect();
        if words.is_empty() { self.scenario.clone() } else { words.join(" ") }
    }

    /// Such as `point 3 (scale=2, seed 1)`.
    pub fn name(&self, point: usize) -> String {
        let (configuration, seed) = self.locate(point);
        format!("point {point} ({}, seed {seed})", self.label(configuration, &[]))
    }
}

impl Configuration<'_> {
    /// Each axis with its value.
    pub fn settings(&self) -> Vec<(String, String)> {
        let engine = [
            ("scale", self.scale.to_string()),
            ("threads", self.threads.map_or("all".to_owned(), |threads| threads.to_string())),
            ("index", self.index.to_owned()),
            ("cell_size", self.cell_size.map_or("auto".to_owned(), |size| size.to_string())),
        ];
        let varied = self.values.iter().map(|&(key, value)| (key, value.to_owned()));
        let all = [("variant", self.variant.name.clone())].into_iter().chain(varied).chain(engine);
        all.map(|(axis, value)| (axis.to_owned(), value)).collect()
    }

    /// What goes on top of the scenario with the plan's own `sets` and `ticks`.
    pub fn overrides(&self, seed: u64) -> Overrides {
        let varied = self.values.iter().map(|(key, value)| format!("{key}={value}"));
        let mut overrides = Overrides::default();
        overrides.seed = Some(seed);
        overrides.scale = Some(self.scale);
        overrides.sets = self.variant.sets.iter().cloned().chain(varied).collect();
        overrides
    }
}
