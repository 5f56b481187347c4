//! Outcomes as text.

use crate::io::output::{Table, amount, count, percent, plural};
use crate::outcomes::scorer::NEUTRAL;
use crate::outcomes::summary::{Outcomes, Output, Share, Spread};
use fracas_sim::Scenario;
use fracas_sim::tooling::cold_sort;

const RATES: [&str; 4] = ["damage/s", "overkill/s", "healing/s", "kills/s"];

pub fn all(scenario: &Scenario, outcomes: &Outcomes) -> String {
    let tables = [
        Some(overview(scenario, outcomes)),
        Some(factions(outcomes)),
        Some(units(outcomes)),
        (!outcomes.skills.is_empty()).then(|| skills(outcomes)),
        (!outcomes.buffs.is_empty()).then(|| buffs(outcomes)),
        (!outcomes.refused.is_empty()).then(|| refused(outcomes)),
    ];
    Vec::from_iter(tables.iter().flatten().map(Table::to_string)).join("\n\n")
}

fn seconds(seconds: f64) -> String {
    format!("{seconds:.2} s")
}

fn rate(rate: f64) -> String {
    match rate {
        ..=0.0 => "-".to_owned(),
        ..0.01 => format!("{rate:.1e}"),
        ..10.0 => format!("{rate:.2}"),
        _ => amount(rate),
    }
}

fn rates(output: &Output) -> [String; 4] {
    output.per_second.figures().map(rate)
}

fn overview(scenario: &Scenario, outcomes: &Outcomes) -> Table {
    let (seeds, ticks) = (plural(outcomes.seeds, "seed"), plural(scenario.ticks().into(), "tick"));
    let mut table = Table::plain();
    table.row(["scenario", &format!("{}, {seeds} of {ticks}", scenario.name())]);
    table.row(["verdict", &verdict(outcomes)]);
    if let Some(Spread { least, median, most }) = outcomes.seconds_to_clear {
        let [least, median, most] = [least, median, most].map(seconds);
        table.row(["time to clear", &format!("median {median}, from {least} to {most}")]);
    }
    if outcomes.draws > 0 {
        table.row(["draws", &format!("{} left nobody alive", plural(outcomes.draws, "fight"))]);
    }
    if outcomes.undecided > 0 && sides(outcomes) > 1 {
        let fights = plural(outcomes.undecided, "fight");
        table.row(["undecided", &format!("{fights} had enemies left after the last tick")]);
    }
    table
}

fn sides(outcomes: &Outcomes) -> usize {
    outcomes.factions.iter().filter(|row| row.faction != NEUTRAL).count()
}

/// It sets the two who won most against each other, in the fights that either won.
pub fn verdict(outcomes: &Outcomes) -> String {
    let mut rows = Vec::from_iter(&outcomes.factions);
    cold_sort::by(&mut rows, |a, b| b.wins.cmp(&a.wins));
    match rows[..] {
        [first, second, ..] if first.wins > 0 => {
            match Share::of(first.wins, first.wins + second.wins) {
                Share { low: ..=0.5, .. } => "no clear difference".to_owned(),
                _ => format!("{} wins more often than any other", first.faction),
            }
        }
        _ if sides(outcomes) < 2 => "nobody has an enemy".to_owned(),
        _ => "nobody won".to_owned(),
    }
}

fn factions(outcomes: &Outcomes) -> Table {
    let header = ["faction", "wins", "of the fights (95%)", "spawned", "survivors"];
    let mut table = Table::new(header.into_iter().chain(RATES)).right(1..9);
    for row in &outcomes.factions {
        let Share { share, low, high } = row.win_rate;
        let share = format!("{} ({} to {})", percent(share), percent(low), percent(high));
        let cells = [
            row.faction.clone(),
            count(row.wins),
            share,
            amount(row.spawned),
            amount(row.survivors),
        ];
        table.row(cells.into_iter().chain(rates(&row.output)));
    }
    table
}

fn units(outcomes: &Outcomes) -> Table {
    let header = ["faction", "unit", "spawned", "survivors", "killed in"];
    let mut table = Table::new(header.into_iter().chain(RATES)).right(2..9);
    for row in &outcomes.units {
        let to_kill = row.seconds_to_kill.map_or("-".to_owned(), seconds);
        let cells = [
            row.faction.clone(),
            row.unit.clone(),
            amount(row.spawned),
            amount(row.survivors),
            to_kill,
        ];
        table.row(cells.into_iter().chain(rates(&row.output)));
    }
    table
}

fn skills(outcomes: &Outcomes) -> Table {
    let mut table = Table::new(["faction", "skill"].into_iter().chain(RATES)).right(2..6);
    let mut rows = Vec::from_iter(&outcomes.skills);
    cold_sort::by(&mut rows, |a, b| {
        a.faction.cmp(&b.faction).then(b.output.total.damage.total_cmp(&a.output.total.damage))
    });
    for row in rows {
        let skill = match row.kind.as_str() {
            "script" | "life_steal" => row.kind.clone(),
            kind => format!("{kind} `{}`", row.name),
        };
        table.row([row.faction.clone(), skill].into_iter().chain(rates(&row.output)));
    }
    table
}

fn buffs(outcomes: &Outcomes) -> Table {
    let mut table = Table::new(["faction", "unit", "buff", "uptime"]).right([3]);
    for row in &outcomes.buffs {
        table.row([&row.faction, &row.unit, &row.buff, &percent(row.uptime)]);
    }
    table
}

fn refused(outcomes: &Outcomes) -> Table {
    let mut table = Table::new(["faction", "unit", "action", "lacked", "refused/s"]).right([4]);
    for row in &outcomes.refused {
        table.row([&row.faction, &row.unit, &row.action, &row.pool, &rate(row.per_second)]);
    }
    table
}
