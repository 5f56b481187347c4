//! Fights on many seeds, summed up. docs/outcomes.md describes each field.

use super::books::{Additive, Books, ByName, Dealt, Kind, Score, entry};
use serde::Serialize;

/// So many standard deviations hold 95% of a normal distribution.
const Z: f64 = 1.959_964;

/// The fights so far. Sums of floats depend on their order, so they are added in that of the seeds.
#[derive(Default)]
pub struct Pool {
    tick_rate: u32,
    whole: Books,
    fights: Books,
    wins: ByName<u64>,
    /// For each fight.
    ticks_to_clear: Vec<Option<u32>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Outcomes {
    pub seeds: u64,
    /// Fights that left nobody, and those that did not end.
    pub draws: u64,
    pub undecided: u64,
    /// Absent unless some fight ended.
    pub seconds_to_clear: Option<Spread>,
    /// What the rates are over: each fight until it cleared, or else to its last tick.
    pub seconds: f64,
    pub factions: Vec<FactionRow>,
    pub units: Vec<UnitRow>,
    pub skills: Vec<SkillRow>,
    pub buffs: Vec<BuffRow>,
    pub refused: Vec<RefusedRow>,
}

/// Of the fights that ended.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    pub least: f64,
    pub median: f64,
    pub most: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Output {
    /// Over all ticks of all seeds.
    pub total: Dealt,
    pub per_second: Dealt,
}

#[derive(Clone, Debug, Serialize)]
pub struct FactionRow {
    pub faction: String,
    pub wins: u64,
    pub win_rate: Share,
    /// Means over the seeds.
    pub spawned: f64,
    pub survivors: f64,
    #[serde(flatten)]
    pub output: Output,
}

/// With its 95% interval.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Share {
    pub share: f64,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct UnitRow {
    pub faction: String,
    pub unit: String,
    pub spawned: f64,
    pub survivors: f64,
    /// The mean over those who were killed.
    pub seconds_to_kill: Option<f64>,
    #[serde(flatten)]
    pub output: Output,
}

#[derive(Clone, Debug, Serialize)]
pub struct SkillRow {
    pub faction: String,
    pub kind: String,
    pub name: String,
    #[serde(flatten)]
    pub output: Output,
}

#[derive(Clone, Debug, Serialize)]
pub struct BuffRow {
    pub faction: String,
    pub unit: String,
    pub buff: String,
    /// The share of these units' time alive in the fight.
    pub uptime: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct RefusedRow {
    pub faction: String,
    pub unit: String,
    pub action: String,
    pub pool: String,
    pub total: u64,
    pub per_second: f64,
}

impl Share {
    /// Wilson's score interval, which holds up at none and at all.
    pub fn of(part: u64, whole: u64) -> Self {
        let (wins, all) = (part as f64, whole.max(1) as f64);
        let center = (wins + Z * Z / 2.0) / (all + Z * Z);
        let reach = Z * (wins * (all - wins) / all + Z * Z / 4.0).sqrt() / (all + Z * Z);
        let share = wins / all;
        Self {
            share,
            low: (center - reach).clamp(0.0, share),
            high: (center + reach).clamp(share, 1.0),
        }
    }
}

impl Pool {
    pub fn add(&mut self, score: &Score) {
        self.tick_rate = score.tick_rate;
        self.whole.add(&score.whole);
        self.fights.add(score.fight());
        score.winner.iter().for_each(|winner| *entry(&mut self.wins, winner) += 1);
        self.ticks_to_clear.push(score.ticks_to_clear);
    }

    pub fn outcomes(mut self) -> Outcomes {
        let (seeds, rate) = (self.ticks_to_clear.len() as u64, f64::from(self.tick_rate.max(1)));
        let mut cleared = Vec::from_iter(self.ticks_to_clear.iter().flatten().copied());
        cleared.sort_unstable();
        let at = |place: usize| f64::from(cleared[place]) / rate;
        let mut outcomes = Outcomes {
            seeds,
            draws: (cleared.len() as u64).saturating_sub(self.wins.values().sum()),
            undecided: seeds - cleared.len() as u64,
            seconds_to_clear: cleared.len().checked_sub(1).map(|last| Spread {
                least: at(0),
                median: at(last / 2).midpoint(at(last.div_ceil(2))),
                most: at(last),
            }),
            seconds: self.fights.ticks as f64 / rate,
            factions: Vec::new(),
            units: Vec::new(),
            skills: Vec::new(),
            buffs: Vec::new(),
            refused: Vec::new(),
        };
        for (name, whole) in &self.whole.factions {
            let (fight, wins) =
                (entry(&mut self.fights.factions, name), *entry(&mut self.wins, name));
            outcomes.factions.push(FactionRow {
                faction: name.clone(),
                wins,
                win_rate: Share::of(wins, seeds),
                spawned: whole.units.values().map(|kind| outcomes.a_seed(kind.spawned)).sum(),
                survivors: outcomes.a_seed(whole.alive()),
                output: outcomes.output(&whole.dealt, &fight.dealt),
            });
            for (unit, kind) in &whole.units {
                outcomes.add_kind([name, unit], kind, entry(&mut fight.units, unit), rate);
            }
            for (sort, skill, dealt) in leaves(&whole.skills) {
                let output = outcomes.output(dealt, entry(entry(&mut fight.skills, sort), skill));
                let [faction, kind, name] = [name, sort, skill].map(String::clone);
                outcomes.skills.push(SkillRow { faction, kind, name, output });
            }
        }
        outcomes
    }
}

fn leaves<T>(map: &ByName<ByName<T>>) -> impl Iterator<Item = (&String, &String, &T)> {
    map.iter().flat_map(|(outer, all)| all.iter().map(move |(inner, leaf)| (outer, inner, leaf)))
}

impl Outcomes {
    fn a_seed(&self, total: u64) -> f64 {
        total as f64 / self.seeds as f64
    }

    fn a_second(&self, total: f64) -> f64 {
        if self.seconds > 0.0 { (total / self.seconds).min(f64::MAX) } else { 0.0 }
    }

    fn output(&self, whole: &Dealt, fight: &Dealt) -> Output {
        let [damage, overkill, healing, kills] = fight.figures().map(|total| self.a_second(total));
        Output { total: whole.clone(), per_second: Dealt { damage, overkill, healing, kills } }
    }

    fn add_kind(&mut self, names: [&String; 2], whole: &Kind, fight: &mut Kind, rate: f64) {
        let [faction, unit] = names.map(String::clone);
        let to_kill = whole.ticks_to_kill as f64 / whole.killed as f64 / rate;
        self.units.push(UnitRow {
            faction,
            unit,
            spawned: self.a_seed(whole.spawned),
            survivors: self.a_seed(whole.alive()),
            seconds_to_kill: (whole.killed > 0).then_some(to_kill),
            output: self.output(&whole.dealt, &fight.dealt),
        });
        for (buff, &ticks) in fight.buffs.iter().filter(|buff| *buff.1 > 0) {
            let [faction, unit, buff] = [names[0], names[1], buff].map(String::clone);
            let uptime = ticks as f64 / fight.unit_ticks.max(1) as f64;
            self.buffs.push(BuffRow { faction, unit, buff, uptime });
        }
        for (action, pool, &total) in leaves(&whole.refused) {
            let per_second = self.a_second(*entry(entry(&mut fight.refused, action), pool) as f64);
            let [faction, unit, action, pool] =
                [names[0], names[1], action, pool].map(String::clone);
            self.refused.push(RefusedRow { faction, unit, action, pool, total, per_second });
        }
    }

    /// Such as `red 6, blue 3, undecided 1`.
    pub fn wins_in_words(&self) -> String {
        let wins = self.factions.iter().map(|row| (row.faction.as_str(), row.wins));
        let all = wins.chain([("draw", self.draws), ("undecided", self.undecided)]);
        let words = all.filter(|it| it.1 > 0).map(|(name, count)| format!("{name} {count}"));
        Vec::from_iter(words).join(", ")
    }
}

#[cfg(test)]
mod tests {
    use super::Share;

    /// An end of the interval is a share from which the result lies 1.96 standard deviations away.
    #[test]
    fn the_interval_is_wilsons() {
        for (wins, all) in [(0, 20), (1, 29), (50, 100), (81, 263), (7, 7)] {
            let Share { share, low, high } = Share::of(wins, all);
            for end in [low, high] {
                let deviation = (end * (1.0 - end) / all as f64).sqrt();
                assert!(((share - end).abs() - 1.96 * deviation).abs() < 1e-4, "{wins} of {all}");
            }
            assert!(low < high);
        }
    }
}
