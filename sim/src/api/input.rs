//! What players give a simulation, and whose units it goes to.

use crate::load::Scenario;
use crate::model::{KeyId, Model, Set, SpawnId};
use crate::rules::keys::Controls;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::fmt;

const WALK_STEPS: f32 = 127.0;
const AIM_STEPS: f32 = 256.0;

/// One player's keys, walk and aim for one tick. The default holds nothing.
///
/// It is whole numbers inside, so it means the same on every machine, and any [`Input::SIZE`] bytes
/// are a valid one.
///
/// ```
/// # use fracas_sim::{Input, Options, Players, Scenario, Simulation, UnitId};
/// let scenario = Scenario::from_toml(
///     r#"
///     format = 1
///     units.knight = { attributes = { move_speed = 60 } }
///     spawn = [{ name = "hero", unit = "knight", faction = "red" }]
///     "#,
/// )?;
/// let players = Players::new(&scenario, ["hero"])?;
/// let mut simulation = Simulation::new(&scenario, Options::default())?;
/// simulation.feed(&players, &[Input::default().walking([1.0, 0.0])]);
/// simulation.step()?;
/// assert_eq!(simulation.unit(UnitId(0)).map(|hero| hero.position), Some([1.0, 0.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[u8; Input::SIZE]", into = "[u8; Input::SIZE]")]
pub struct Input {
    keys: u64,
    walk: [i8; 2],
    aim: Option<[i32; 2]>,
}

/// A key of one scenario, from [`Scenario::key`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(KeyId);

impl Input {
    /// Its length in bytes.
    pub const SIZE: usize = 19;

    /// With this key down too. A key is pressed on the first tick on which it is down.
    #[must_use]
    pub fn holding(self, key: Key) -> Self {
        Self { keys: self.keys | Set::of(key.0).0, ..self }
    }

    /// Walking this way, at this share of the unit's speed: at most all of it, in steps of 1/127.
    /// NaN counts as 0.
    #[must_use]
    pub fn walking(self, way: [f32; 2]) -> Self {
        let longest = way[0].abs().max(way[1].abs()).max(1.0);
        Self { walk: way.map(|part| (part / longest * WALK_STEPS).round() as i8), ..self }
    }

    /// Aiming at this point of the world, in steps of 1/256. NaN counts as 0.
    #[must_use]
    pub fn aiming(self, point: [f32; 2]) -> Self {
        Self { aim: Some(point.map(|part| (part * AIM_STEPS).round() as i32)), ..self }
    }

    fn controls(self) -> Controls {
        Controls {
            keys: Set::from_bits(self.keys),
            heading: (Vec2::from(self.walk.map(f32::from)) / WALK_STEPS).clamp_length_max(1.0),
            aim: self.aim.map(|point| Vec2::from(point.map(|part| part as f32)) / AIM_STEPS),
        }
    }

    /// Keys add up; a walk or an aim of this one beats the later player's.
    fn merged_with(self, later: Self) -> Self {
        let walk = if self.walk == [0, 0] { later.walk } else { self.walk };
        Self { keys: self.keys | later.keys, walk, aim: self.aim.or(later.aim) }
    }
}

impl From<Input> for [u8; Input::SIZE] {
    fn from(input: Input) -> Self {
        let [x, y] = input.aim.unwrap_or_default();
        let mut bytes = [0; Input::SIZE];
        bytes[..8].copy_from_slice(&input.keys.to_le_bytes());
        bytes[8..10].copy_from_slice(&input.walk.map(i8::cast_unsigned));
        bytes[10] = input.aim.is_some().into();
        bytes[11..15].copy_from_slice(&x.to_le_bytes());
        bytes[15..].copy_from_slice(&y.to_le_bytes());
        bytes
    }
}

impl From<[u8; Input::SIZE]> for Input {
    fn from(bytes: [u8; Input::SIZE]) -> Self {
        let [keys @ .., across, along, aims, x0, x1, x2, x3, y0, y1, y2, y3] = bytes;
        Self {
            keys: u64::from_le_bytes(keys),
            walk: [across, along].map(u8::cast_signed),
            aim: (aims != 0).then(|| [[x0, x1, x2, x3], [y0, y1, y2, y3]].map(i32::from_le_bytes)),
        }
    }
}

impl Scenario {
    /// The keys' names: the four directions, `forward` and `back`, then those that its actions name.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.model().keys.values().iter().map(String::as_str)
    }

    /// One of [`Self::keys`], for [`Input::holding`].
    pub fn key(&self, name: &str) -> Option<Key> {
        self.model().keys.iter().find(|key| key.1 == name).map(|key| Key(key.0))
    }

    /// The names of its named spawn entries, in file order: the units that players can control.
    pub fn named_units(&self) -> impl Iterator<Item = &str> {
        self.model().spawns.values().iter().filter_map(|spawn| spawn.name.as_deref())
    }
}

/// Which named unit of one scenario each player controls. Several may share one. The default is
/// nobody.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Players(Vec<(String, SpawnId)>);

/// The scenario has no spawn entry with the name that a player was given.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownUnit {
    /// The name as it was given.
    pub name: String,
}

impl fmt::Display for UnknownUnit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the scenario has no unit named `{}`", self.name.escape_debug())
    }
}

impl std::error::Error for UnknownUnit {}

impl Players {
    /// Player 0 controls the unit with the first name, and so on.
    pub fn new(
        scenario: &Scenario,
        units: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, UnknownUnit> {
        let seat = |name: &str| {
            let mut spawns = scenario.model().spawns.iter();
            match spawns.find(|(_, spawn)| spawn.name.as_deref() == Some(name)) {
                Some((entry, _)) => Ok((name.to_owned(), entry)),
                None => Err(UnknownUnit { name: name.to_owned() }),
            }
        };
        units.into_iter().map(|name| seat(name.as_ref())).collect::<Result<_, _>>().map(Self)
    }

    /// How many players there are.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The name of each player's unit.
    pub fn units(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|seat| seat.0.as_str())
    }

    /// One input for each unit.
    pub(crate) fn merge(
        &self,
        model: &Model,
        inputs: &[Input],
        controls: &mut Vec<(SpawnId, Controls)>,
    ) {
        let mut merged: SmallVec<[(SpawnId, Input); 8]> = SmallVec::new();
        for (player, (name, entry)) in self.0.iter().enumerate() {
            // New tuning may have moved the entry.
            let likely = model.spawns.values().get(entry.0 as usize).map(|spawn| (*entry, spawn));
            let mut spawns = likely.into_iter().chain(model.spawns.iter());
            let Some((unit, _)) = spawns.find(|it| it.1.name.as_ref() == Some(name)) else {
                continue;
            };
            let input = inputs.get(player).copied().unwrap_or_default();
            match merged.iter_mut().find(|earlier| earlier.0 == unit) {
                Some(earlier) => earlier.1 = earlier.1.merged_with(input),
                None => merged.push((unit, input)),
            }
        }
        controls.clear();
        controls.extend(merged.into_iter().map(|(unit, input)| (unit, input.controls())));
    }
}
