//! A profile as text.

use crate::io::duration;
use crate::io::output::{Table, amount, count, percent, plural};
use crate::timing::census::{Cause, in_words};
use crate::timing::cost::Why;
use crate::timing::profile::{Memory, Parallelism, Profile, TickProfile};
use crate::timing::stats::Summary;
use fracas_sim::Counts;
use fracas_sim::tooling::cold_sort;
use indicatif::HumanBytes;
use std::cmp::Reverse;

pub fn all(profile: &Profile, top: usize) -> String {
    let mut parts = vec![overview(profile).to_string(), stages(profile).to_string()];
    if profile.totals.queries > 0 {
        parts.push(funnel(&profile.totals).to_string());
    }
    if !profile.content.is_empty() {
        parts.push(content(profile, top));
    }
    parts.extend(profile.heaviest_ticks.iter().map(|worst| tick("heavy", worst, top)));
    let is_new = |costliest: &&TickProfile| {
        profile.heaviest_ticks.iter().all(|heavy| heavy.tick != costliest.tick)
    };
    let costliest = profile.costliest_tick.iter().filter(is_new);
    parts.extend(costliest.map(|one| tick("costliest", one, top)));
    parts.join("\n\n")
}

fn overview(profile: &Profile) -> Table {
    let Memory { allocations_per_tick: each, allocated_bytes, peak_bytes, .. } = profile.memory;
    let ticks = plural(profile.ticks.into(), "tick");
    let (alive, spawned) = (count(profile.units.alive), count(profile.units.spawned));
    let (usual, most, bytes) = (count(each.p50), count(each.max), HumanBytes(allocated_bytes));
    let mut table = Table::plain();
    table.row(["scenario", &format!("{}, seed {}, {ticks}", profile.scenario, profile.seed)]);
    table.row(["threads", &format!("{}, index {}", profile.threads, profile.index)]);
    table.row(["units alive", &format!("{alive} of {spawned}")]);
    table.row(["allocations", &format!("a tick: p50 {usual}, max {most}; {bytes} in all")]);
    if let Some(peak) = peak_bytes {
        table.row(["peak memory", &HumanBytes(peak).to_string()]);
    }
    if let Some(slowest) = profile.cost.slowest_tick {
        table.row(["noise", &profile.cost.noise_in_words()]);
        table.row(["slowest", &slowest.to_string()]);
    }
    table.row(["hash", &profile.hash]);
    table
}

fn stages(profile: &Profile) -> Table {
    let header = ["stage", "mean cost", "p50", "p99", "max", "of the tick", "efficiency", "serial"];
    let (mut table, cost) = (Table::new(header).right(1..8), &profile.cost);
    let mut row = |name: &str, ns: Summary, parallelism: Parallelism| {
        let times = [ns.mean, ns.p50, ns.p99, ns.max].map(duration::format);
        let share = ns.mean as f64 / cost.tick_ns.mean.max(1) as f64;
        let shares = [share, parallelism.efficiency, parallelism.serial_share].map(percent);
        table.row([name.to_owned()].into_iter().chain(times).chain(shares));
    };
    for stage in &profile.stages {
        row(stage.stage, cost.stage_ns[stage.stage], stage.parallelism);
    }
    row("tick", cost.tick_ns, profile.parallelism);
    table
}

fn funnel(totals: &Counts) -> Table {
    let mut table = Table::new(["funnel", "count", ""]).right([1]);
    let ratio = |part: u64, whole: u64| part as f64 / whole.max(1) as f64;
    let each = ratio(totals.tested, totals.queries);
    let overlapping = percent(ratio(totals.candidates, totals.tested));
    table.row(["queries", &count(totals.queries), ""]);
    table.row(["tested", &count(totals.tested), &format!("{each:.1} a query")]);
    table.row(["candidates", &count(totals.candidates), &format!("{overlapping} of tested")]);
    let outcomes = [
        ("duplicate", totals.duplicate),
        ("capped", totals.capped),
        ("invulnerable", totals.invulnerable),
        ("countered", totals.countered),
        ("guarded", totals.guarded),
        ("clashed", totals.clashed),
        ("evaded", totals.evaded),
        ("hit", totals.hits),
    ];
    for (name, amount) in outcomes.into_iter().filter(|outcome| outcome.1 > 0) {
        let share = percent(ratio(amount, totals.candidates));
        table.row([format!("  {name}"), count(amount), format!("{share} of candidates")]);
    }
    table
}

fn content(profile: &Profile, top: usize) -> String {
    let header = ["content", "where", "estimated a tick", "of the tick", "most in", "damage"];
    let mut table = Table::new(header.into_iter().chain(["exact counts"])).right([2, 3, 5]);
    let mut costs = Vec::from_iter(&profile.content);
    cold_sort::by_key(&mut costs, |cost| Reverse(cost.estimated_ns));
    for cost in costs.iter().take(top) {
        table.row([
            cost.title(),
            cost.place(),
            format!("~{}", duration::format(cost.estimated_ns)),
            percent(cost.tick_share),
            cost.main_stage.clone(),
            amount(cost.counts.damage()),
            in_words(&cost.counts),
        ]);
    }
    format!("{table}{}", left_out(costs.len(), top))
}

fn tick(label: &str, tick: &TickProfile, top: usize) -> String {
    let (number, time) = (count(tick.tick.into()), duration::format(tick.cost_ns));
    let lines = Cause::outline(&tick.causes, 2);
    let shown: String = lines.iter().take(top).map(|line| format!("\n{line}")).collect();
    let (stage, rest) = (tick.slowest_stage, left_out(lines.len(), top));
    let why = if tick.why == Why::StartUp { " with start-up" } else { "" };
    format!("{label} tick {number}: {time}{why}, most of all in {stage}{shown}{rest}")
}

pub fn left_out(all: usize, top: usize) -> String {
    if all > top { format!("\n  and {} more; see --top", all - top) } else { String::new() }
}
