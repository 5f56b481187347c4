//! Outcomes as one table of cells, in which a row fills the columns that it has.

use crate::outcomes::books::Dealt;
use crate::outcomes::summary::{Outcomes, Output};

const COLUMNS: &str = "row faction unit kind name pool seeds seconds draws undecided seconds_to_clear \
    wins win_rate win_rate_low win_rate_high spawned survivors seconds_to_kill \
    damage overkill healing kills damage_per_second overkill_per_second healing_per_second \
    kills_per_second uptime refused refused_per_second";

#[derive(Default)]
struct Row(Vec<(String, String)>);

impl Row {
    fn new(sort: &str) -> Self {
        Self::default().with("row", sort)
    }

    fn with(mut self, column: &str, value: impl ToString) -> Self {
        self.0.push((column.to_owned(), value.to_string()));
        self
    }

    fn with_some(self, column: &str, value: Option<f64>) -> Self {
        value.into_iter().fold(self, |row, value| row.with(column, value))
    }

    fn with_output(self, Output { total, per_second }: &Output) -> Self {
        let figures = Dealt::NAMES.into_iter().zip(total.figures()).zip(per_second.figures());
        figures.fold(self, |row, ((name, total), rate)| {
            row.with(name, total).with(&format!("{name}_per_second"), rate)
        })
    }

    fn cells(&self) -> Vec<String> {
        let cell = |column| self.0.iter().find(|cell| cell.0 == column).map(|cell| cell.1.clone());
        COLUMNS.split_whitespace().map(|column| cell(column).unwrap_or_default()).collect()
    }
}

/// The header comes first.
pub fn rows(outcomes: &Outcomes) -> impl Iterator<Item = Vec<String>> {
    let fight = (Row::new("fight").with("seeds", outcomes.seeds).with("seconds", outcomes.seconds))
        .with("draws", outcomes.draws)
        .with("undecided", outcomes.undecided)
        .with_some("seconds_to_clear", outcomes.seconds_to_clear.map(|it| it.median));
    let factions = outcomes.factions.iter().map(|it| {
        (Row::new("faction").with("faction", &it.faction).with("wins", it.wins))
            .with("win_rate", it.win_rate.share)
            .with("win_rate_low", it.win_rate.low)
            .with("win_rate_high", it.win_rate.high)
            .with("spawned", it.spawned)
            .with("survivors", it.survivors)
            .with_output(&it.output)
    });
    let units = outcomes.units.iter().map(|it| {
        (Row::new("unit").with("faction", &it.faction).with("unit", &it.unit))
            .with("spawned", it.spawned)
            .with("survivors", it.survivors)
            .with_some("seconds_to_kill", it.seconds_to_kill)
            .with_output(&it.output)
    });
    let skills = outcomes.skills.iter().map(|it| {
        let row = Row::new("skill").with("faction", &it.faction).with("kind", &it.kind);
        row.with("name", &it.name).with_output(&it.output)
    });
    let buffs = outcomes.buffs.iter().map(|it| {
        let row = Row::new("buff").with("faction", &it.faction).with("unit", &it.unit);
        row.with("name", &it.buff).with("uptime", it.uptime)
    });
    let refused = outcomes.refused.iter().map(|it| {
        (Row::new("refused").with("faction", &it.faction).with("unit", &it.unit))
            .with("name", &it.action)
            .with("pool", &it.pool)
            .with("refused", it.total)
            .with("refused_per_second", it.per_second)
    });
    let rows = [fight].into_iter().chain(factions).chain(units).chain(skills).chain(buffs);
    let header = COLUMNS.split_whitespace().map(str::to_owned).collect();
    std::iter::once(header).chain(rows.chain(refused).map(|row| row.cells()))
}
