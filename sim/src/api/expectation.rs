//! Checking a scenario's `[[expect]]` entries.

use crate::api::error::Error;
use crate::api::options::Options;
use crate::api::simulation::Simulation;
use crate::api::unit_state::UnitState;
use crate::base::cold_sort;
use crate::base::ids::Tick;
use crate::load::Scenario;
use crate::model::{Expectation, Expected, Model};
use serde::Serialize;

/// One expected value beside the actual one.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Whether the two agree. Numbers may differ by 0.001, or by 0.01% where that is more.
    pub passed: bool,
    /// The file that holds the expectation.
    pub file: String,
    /// Its line there, from 1.
    pub line: usize,
    /// The tick after which the unit was read.
    pub tick: Tick,
    /// The spawn entry's name.
    pub unit: String,
    /// Such as `health` or `stacks.burn`.
    pub field: String,
    /// The file's value, as text.
    pub expected: String,
    /// The unit's value, as text.
    pub actual: String,
}

/// Plays a scenario as far as its last expectation, and checks each, in the order of their ticks.
pub fn check_expectations(scenario: &Scenario, options: Options) -> Result<Vec<Check>, Error> {
    let model = scenario.model();
    let mut expectations: Vec<&Expectation> = model.expectations.iter().collect();
    cold_sort::by_key(&mut expectations, |expectation| expectation.tick);
    let mut simulation = Simulation::new(scenario, options)?;
    let mut checks = Vec::new();
    for expectation in expectations {
        while simulation.tick() <= expectation.tick {
            simulation.step()?;
        }
        let unit =
            simulation.world.named.get(&expectation.unit).and_then(|&id| simulation.unit(id));
        checks.push(check(model, expectation, unit.as_ref()));
    }
    Ok(checks)
}

enum Value<'a> {
    Flag(bool),
    Count(u32),
    Number(f64),
    Degrees(f64),
    Point([f64; 2]),
    Name(&'a str),
}

fn check<'a>(model: &'a Model, expectation: &Expectation, unit: Option<&UnitState<'a>>) -> Check {
    use Value::{Count, Degrees, Flag, Name, Number, Point};
    let read = |field: &dyn Fn(&UnitState<'a>) -> Value<'a>| unit.map(field);
    let (field, expected, actual) = match expectation.expected {
        // A unit that has yet to spawn is not alive.
        Expected::Alive(alive) => {
            ("alive".into(), Flag(alive), Some(Flag(unit.is_some_and(|u| u.alive))))
        }
        Expected::Health(health) => ("health".into(), Number(health), read(&|u| Number(u.health))),
        Expected::Position(at) => {
            ("position".into(), Point(at), read(&|u| Point(u.position.map(f64::from))))
        }
        Expected::Facing(facing) => {
            ("facing".into(), Degrees(facing), read(&|u| Degrees(u.facing.into())))
        }
        Expected::Action(id) => {
            ("action".into(), Name(&model.actions[id].name), read(&|u| Name(u.action)))
        }
        Expected::Frame(frame) => ("frame".into(), Count(frame), read(&|u| Count(u.frame))),
        Expected::Kills(kills) => ("kills".into(), Count(kills), read(&|u| Count(u.kills))),
        Expected::Activity(state) => {
            ("state".into(), Name(state.name()), read(&|u| Name(u.state.name())))
        }
        Expected::Energy(energy) => ("energy".into(), Number(energy), read(&|u| Number(u.energy))),
        Expected::Experience(sum) => {
            ("experience".into(), Number(sum), read(&|u| Number(u.experience)))
        }
        Expected::Stamina(left) => ("stamina".into(), Number(left), read(&|u| Number(u.stamina))),
        Expected::Shield(left) => ("shield".into(), Number(left), read(&|u| Number(u.shield))),
        Expected::Attribute(id, value) => {
            let name = model.attributes[id].name.as_str();
            (format!("attributes.{name}"), Number(value), read(&|u| Number(u.attributes[name])))
        }
        Expected::Pool(id, amount) => {
            let name = model.pools[id].name.as_str();
            let actual = read(&|u| Number(u.pools.get(name).copied().unwrap_or(0.0)));
            (format!("pools.{name}"), Number(amount), actual)
        }
        Expected::Stacks(id, stacks) => {
            let name = model.buffs[id].name.as_str();
            let actual = read(&|u| Count(u.stacks.get(name).copied().unwrap_or(0)));
            (format!("stacks.{name}"), Count(stacks), actual)
        }
    };
    Check {
        passed: actual.as_ref().is_some_and(|actual| expected.agrees_with(actual)),
        file: expectation.file.clone(),
        line: expectation.line,
        tick: expectation.tick,
        unit: model.spawns[expectation.unit].name.clone().unwrap_or_default(),
        field,
        expected: expected.text(),
        actual: actual.map_or_else(|| "not spawned yet".into(), |actual| actual.text()),
    }
}

impl Value<'_> {
    fn agrees_with(&self, actual: &Self) -> bool {
        let close = |expected: f64, error: f64| error.abs() <= (expected.abs() * 1e-4).max(0.001);
        match (self, actual) {
            (Self::Number(a), Self::Number(b)) => close(*a, a - b),
            (Self::Degrees(a), Self::Degrees(b)) => {
                close(*a, (a - b + 180.0).rem_euclid(360.0) - 180.0)
            }
            (Self::Point(a), Self::Point(b)) => {
                close(a[0], a[0] - b[0]) && close(a[1], a[1] - b[1])
            }
            _ => self.text() == actual.text(),
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Flag(flag) => flag.to_string(),
            Self::Count(count) => count.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Degrees(degrees) => (*degrees as f32).to_string(),
            Self::Point([x, y]) => format!("[{}, {}]", *x as f32, *y as f32),
            Self::Name(name) => (*name).into(),
        }
    }
}
