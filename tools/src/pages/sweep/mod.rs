//! The outputs that `sweep` and `merge` share.

mod plot;
mod rows;

use crate::io::duration;
use crate::io::failure::{Exit, Failure};
use crate::io::output::{self, OutputFile, Outputs, Table, amount, percent, plural};
use crate::io::results::Versioned;
use crate::outcomes::summary::Outcomes;
use crate::pages::web;
use crate::timing::sweep::plan::Plan;
use crate::timing::sweep::summary::{Row, Sweep};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct SweepOutputArgs {
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
    /// Write one row for each point
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Plot cost beside outcome
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page with the table and the curves, as one HTML file
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

pub struct SweepOutputs {
    outputs: Outputs,
    csv: Option<OutputFile>,
    svg: Option<OutputFile>,
    page: Option<OutputFile>,
}

impl SweepOutputArgs {
    pub fn open(&self, inputs: impl IntoIterator<Item = PathBuf>) -> Result<SweepOutputs, Failure> {
        let mut outputs = Outputs::sparing(inputs).beside_json(self.json);
        let csv = outputs.open_if(self.csv.as_deref())?;
        let svg = outputs.open_if(self.svg.as_deref())?;
        let page = outputs.open_if(self.report.as_deref())?;
        Ok(SweepOutputs { outputs, csv, svg, page })
    }
}

impl SweepOutputs {
    pub fn write(self, sweep: &Sweep) -> Result<(), Failure> {
        if let Some(mut file) = self.csv {
            file.write_with(|out| output::csv::write(out, rows::rows(sweep)))?;
            file.finish()?;
        }
        if let Some(mut file) = self.svg {
            file.write(plot::svg(sweep))?;
            file.finish()?;
        }
        if let Some(mut file) = self.page {
            file.write(page(sweep))?;
            file.finish()?;
        }
        self.outputs.show(&sweep.labelled(), text(sweep))
    }
}

/// Names each point that a limit stopped, and fails if there is one.
pub fn check_limits(sweep: &Sweep) -> Result<(), Failure> {
    let mut stopped = 0;
    for point in &sweep.points {
        if let Some(limit) = &point.stopped {
            output::note(format!("{}: {limit}", sweep.plan.name(point.number)));
            stopped += 1;
        }
    }
    let message = format!("a limit stopped {}", plural(stopped, "point"));
    if stopped == 0 { Ok(()) } else { Err(Failure::new(Exit::Limit, message)) }
}

fn page(sweep: &Sweep) -> String {
    let Sweep { plan, rows, hosts, missing, points, .. } = sweep;
    let stopped = points.iter().filter_map(|point| {
        point.stopped.as_ref().map(|limit| format!("{}: {limit}", plan.name(point.number)))
    });
    let data = serde_json::json!({
        "scenario": plan.scenario,
        "rows": rows.iter().map(|row| page_row(plan, row)).collect::<Vec<_>>(),
        "hosts": hosts.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "sets": plan.sets,
        "points": points.len(),
        "missing": missing.len(),
        "stopped": stopped.collect::<Vec<_>>(),
    });
    web::report("sweep", &plan.scenario, &data)
}

/// Of the outcomes, the page has only who won.
fn page_row(plan: &Plan, row: &Row) -> serde_json::Value {
    let mut brief = serde_json::json!(row);
    brief["outcomes"] = row.outcomes.as_ref().map(Outcomes::wins_in_words).into();
    brief["sets"] = plan.configuration(row.configuration).overrides(0).sets.into();
    brief
}

fn text(sweep: &Sweep) -> String {
    let header =
        ["", "seeds", "units", "mean tick", "p99", "noise", "cost", "hits", "deaths", "damage"];
    let mut table = Table::new(header.into_iter().chain(["clear", "wins"])).right(1..11);
    for (row, cost) in sweep.lines() {
        table.row([
            sweep.on_host(&row.label, cost),
            cost.cost_ns.mean.samples.to_string(),
            amount(row.units),
            duration::format(cost.cost_ns.mean.median as u64),
            duration::format(cost.cost_ns.p99.median as u64),
            cost.noise.map_or("-".to_owned(), percent),
            match cost.against_base {
                Some(_) if row.configuration == row.base => "1".to_owned(),
                Some(ratio) => ratio.show_ratio(),
                None => "-".to_owned(),
            },
            amount(row.hits),
            amount(row.deaths),
            amount(row.damage),
            row.ticks_to_clear.map_or("-".to_owned(), amount),
            row.outcomes.as_ref().map_or("-".to_owned(), Outcomes::wins_in_words),
        ]);
    }
    let compared = sweep.lines().filter(|(row, _)| row.configuration != row.base);
    let least_sure = compared.filter_map(|(_, cost)| cost.against_base).min_by_key(|it| it.samples);
    let note = least_sure.map_or(String::new(), |ratio| {
        let sureness = match ratio.samples {
            1 => "One seed gives no interval; 6 give one of 95%".to_owned(),
            _ => format!("Its intervals have {} confidence", percent(ratio.confidence)),
        };
        format!("\nCost is a multiple of the base's at the same scale. {sureness}.")
    });
    let hosts = sweep.hosts.iter().enumerate();
    let hosts =
        hosts.map(|(nth, host)| format!("\nhost {nth}: {}", output::harmless(&host.to_string())));
    format!("{table}\n{note}{}", hosts.collect::<String>())
}
