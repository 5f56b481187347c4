//! The head's figures, for services that chart them over time.

use crate::commands::gate::report::{Measure, Report, ScenarioReport};
use serde_json::{Map, Value, json};

struct Metric {
    /// Bencher's name for it.
    measure: String,
    unit: &'static str,
    value: u64,
    /// For a time: where the bounds on the change would put it.
    range: Option<[f64; 2]>,
    note: String,
}

fn metrics(scenario: &ScenarioReport) -> Vec<Metric> {
    let times = scenario.timing.iter().flat_map(|timing| {
        let measured = [("latency", &timing.median), ("tail-latency", &timing.tail)].into_iter();
        measured.filter(|(_, measure)| !measure.pair_percents.is_empty()).map(time)
    });
    let counts = scenario.instructions.iter().chain(&scenario.work).map(|count| Metric {
        measure: count.name.replace('_', "-"),
        unit: "count",
        value: count.head,
        range: None,
        note: format!("the base has {}", count.base),
    });
    times.chain(counts).collect()
}

fn time((name, measure): (&str, &Measure)) -> Metric {
    let Measure { head_ns, change_percent, lower_percent, upper_percent, .. } = *measure;
    let at = |bound: f64| (head_ns as f64 * (100.0 + bound) / (100.0 + change_percent)).round();
    Metric {
        measure: name.to_owned(),
        unit: "ns",
        value: head_ns,
        range: lower_percent.zip(upper_percent).map(|(lower, upper)| [at(lower), at(upper)]),
        note: format!("{change_percent:+.1}% against the base"),
    }
}

pub fn bencher_v0(report: &Report) -> String {
    by_scenario(report, measures)
}

pub fn bencher_v1(report: &Report) -> String {
    by_scenario(report, |scenario| json!([{ "parameters": {}, "measures": measures(scenario) }]))
}

pub fn github_benchmark(report: &Report) -> String {
    let entries = report.scenarios.iter().flat_map(|scenario| {
        metrics(scenario).into_iter().map(|Metric { measure, unit, value, range, note }| {
            let name = format!("{} {measure}", scenario.scenario);
            let mut entry = json!({ "name": name, "unit": unit, "value": value, "extra": note });
            if let Some([lower, upper]) = range {
                entry["range"] = format!("± {:.0}", (upper - lower) / 2.0).into();
            }
            entry
        })
    });
    format!("{:#}\n", entries.collect::<Value>())
}

fn by_scenario(report: &Report, value: impl Fn(&ScenarioReport) -> Value) -> String {
    let entries = report.scenarios.iter().map(|s| (s.scenario.clone(), value(s)));
    format!("{:#}\n", Value::Object(entries.collect()))
}

fn measures(scenario: &ScenarioReport) -> Value {
    let entry = |Metric { measure, value, range, .. }| match range {
        Some([lower, upper]) => {
            (measure, json!({ "value": value, "lower_value": lower, "upper_value": upper }))
        }
        None => (measure, json!({ "value": value })),
    };
    metrics(scenario).into_iter().map(entry).collect::<Map<_, _>>().into()
}
