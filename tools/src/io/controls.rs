//! Players without a person: whose units they control, and where their inputs come from.

use crate::io::failure::Failure;
use crate::io::input;
use fracas_sim::{Input, Players, Scenario, Simulation, Tick};
use serde::Deserialize;
use std::path::{Path, PathBuf};
use xxhash_rust::xxh3::xxh3_64;

pub const MOST_PLAYERS: usize = 16;
/// A seeded player changes its mind so often.
const SEEDED_PERIOD: u32 = 5;
/// It aims within this distance of the origin, along each axis.
const SEEDED_REACH: f32 = 16.0;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ControlArgs {
    /// The named unit of each player, player 0's first [default: the named units in file order]
    #[arg(long, value_name = "UNIT,...", value_delimiter = ',')]
    control: Vec<String>,
    /// Take the players' inputs from this file of JSON Lines
    #[arg(long, value_name = "FILE", conflicts_with = "input_seed")]
    pub inputs: Option<PathBuf>,
    /// Make up the players' inputs from this seed [default: 0]
    #[arg(long, value_name = "N")]
    input_seed: Option<u64>,
}

/// As [`ControlArgs`], where nothing else says how many players there are.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Players")]
pub struct LocalPlayerArgs {
    /// Let this many players control named units [default: none, or one for each --control]
    #[arg(long, value_name = "N")]
    players: Option<usize>,
    #[command(flatten)]
    pub controls: ControlArgs,
}

impl LocalPlayerArgs {
    pub fn load(&self, scenario: &Scenario) -> Result<Controls, Failure> {
        let ControlArgs { control, inputs, input_seed } = &self.controls;
        let count = self.players.unwrap_or(control.len());
        if count == 0 && (inputs.is_some() || input_seed.is_some()) {
            return Err(Failure::bad_input("inputs need players: add --players or --control"));
        }
        self.controls.load(scenario, count)
    }
}

impl ControlArgs {
    pub fn load(&self, scenario: &Scenario, count: usize) -> Result<Controls, Failure> {
        if count > MOST_PLAYERS {
            return Err(Failure::bad_input(format!("there may be at most {MOST_PLAYERS} players")));
        }
        let players = match self.control.is_empty() {
            true => Players::new(scenario, scenario.named_units().take(count)),
            false => Players::new(scenario, &self.control),
        };
        let players = players.map_err(Failure::bad_input)?;
        if players.len() != count {
            return Err(Failure::bad_input(format!(
                "{count} players need {count} named units, not {}; --control lists one for each \
                 player, and may repeat a name",
                players.len()
            )));
        }
        let source = match &self.inputs {
            Some(path) => InputSource::Listed(read_inputs(path, scenario, count)?),
            None => InputSource::Seeded(self.input_seed.unwrap_or(0)),
        };
        Ok(Controls { scenario: scenario.clone(), players, source })
    }
}

pub struct Controls {
    scenario: Scenario,
    pub players: Players,
    source: InputSource,
}

enum InputSource {
    Seeded(u64),
    /// For each player, by tick: each input holds until the next.
    Listed(Vec<Vec<(Tick, Input)>>),
}

impl Controls {
    /// Made-up inputs for the first few named units.
    pub fn seeded(scenario: &Scenario, seed: u64) -> Self {
        let players = Players::new(scenario, scenario.named_units().take(MOST_PLAYERS));
        let players = players.expect("they are the scenario's own names");
        Self { scenario: scenario.clone(), players, source: InputSource::Seeded(seed) }
    }

    pub fn input(&self, player: usize, tick: Tick) -> Input {
        match &self.source {
            InputSource::Seeded(seed) => self.make_up(*seed, player, tick),
            InputSource::Listed(lists) => {
                let past = lists[player].partition_point(|entry| entry.0 <= tick);
                lists[player][..past].last().map(|entry| entry.1).unwrap_or_default()
            }
        }
    }

    pub fn inputs(&self, tick: Tick) -> Vec<Input> {
        (0..self.players.len()).map(|player| self.input(player, tick)).collect()
    }

    pub fn feed(&self, simulation: &mut Simulation) {
        simulation.feed(&self.players, &self.inputs(simulation.tick()));
    }

    fn make_up(&self, seed: u64, player: usize, tick: Tick) -> Input {
        let turn = (u64::from(tick.0) + player as u64) / u64::from(SEEDED_PERIOD);
        let roll = |purpose: u64| {
            xxh3_64([seed, player as u64, turn, purpose].map(u64::to_le_bytes).as_flattened())
        };
        let signed = |purpose| f32::from(roll(purpose) as i8) / 128.0;
        let input = Input::default()
            .walking([signed(0), signed(1)])
            .aiming([signed(2) * SEEDED_REACH, signed(3) * SEEDED_REACH]);
        let down = (4..).zip(self.scenario.keys()).filter(|(nth, _)| roll(*nth) % 4 == 0);
        down.filter_map(|(_, name)| self.scenario.key(name)).fold(input, Input::holding)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct InputLine {
    tick: Tick,
    player: usize,
    #[serde(default)]
    keys: Vec<String>,
    #[serde(default)]
    walk: [f32; 2],
    aim: Option<[f32; 2]>,
}

fn read_inputs(
    path: &Path,
    scenario: &Scenario,
    players: usize,
) -> Result<Vec<Vec<(Tick, Input)>>, Failure> {
    let text = input::read_text(path)?;
    if text.trim().is_empty() {
        let cause =
            r#"it holds no input; for a player who does nothing, write { "tick": 0, "player": 0 }"#;
        return Err(input::cannot_read(path, cause));
    }
    let lines = (1..).zip(text.lines());
    let mut lists = vec![Vec::new(); players];
    for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
        add_line(&mut lists, scenario, line)
            .map_err(|cause| Failure::bad_input(format!("{}:{number}: {cause}", path.display())))?;
    }
    Ok(lists)
}

fn add_line(
    lists: &mut [Vec<(Tick, Input)>],
    scenario: &Scenario,
    text: &str,
) -> Result<(), String> {
    let InputLine { tick, player, keys, walk, aim } = serde_json::from_str(text)
        .map_err(|error| error.to_string().replace(" at line 1 column ", " at column "))?;
    let last = lists.len() - 1;
    let list = lists.get_mut(player).ok_or(format!("the players are 0 to {last}, not {player}"))?;
    if list.last().is_some_and(|earlier| earlier.0 >= tick) {
        return Err(format!("tick {tick} is not later than that of player {player}'s last line"));
    }
    if !walk.iter().chain(aim.iter().flatten()).all(|part| part.abs() <= 1e6) {
        return Err("`walk` and `aim` take numbers from -1e6 to 1e6".to_owned());
    }
    let mut input = Input::default().walking(walk);
    for name in &keys {
        input = input.holding(scenario.key(name).ok_or_else(|| {
            let known: Vec<_> = scenario.keys().collect();
            format!("the scenario has no key `{name}`; it has {}", known.join(", "))
        })?);
    }
    list.push((tick, aim.map_or(input, |point| input.aiming(point))));
    Ok(())
}
