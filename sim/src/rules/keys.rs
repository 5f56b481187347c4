//! A unit's keys: which are down, and which were pressed of late.

use crate::base::ids::Tick;
use crate::model::{Command, KeyId, Set};
use glam::Vec2;

/// What a player gives a unit on one tick.
#[derive(Clone, Copy, Debug)]
pub struct Controls {
    pub keys: Set<KeyId>,
    pub heading: Vec2,
    pub aim: Option<Vec2>,
}

#[derive(Clone, Debug, Default)]
pub struct KeyState {
    pub held: Set<KeyId>,
    /// Oldest first. One press can count as two keys, such as `right` and `forward`.
    pub presses: Vec<(Tick, Set<KeyId>)>,
}

impl KeyState {
    /// `memory` is how many ticks back any command looks.
    pub fn press(&mut self, key: KeyId, facing: Vec2, now: Tick, memory: u32) {
        self.presses.retain(|press| now.since(press.0) < memory);
        let forward = nearest_direction_key(facing);
        let mut keys = Set::of(key);
        if key == forward {
            keys |= Set::of(KeyId::FORWARD);
        } else if key == KeyId((forward.0 + 2) % 4) {
            keys |= Set::of(KeyId::BACK);
        }
        self.presses.push((now, keys));
    }

    pub fn is_down(&self, key: KeyId, facing: Vec2, now: Tick) -> bool {
        let forward = nearest_direction_key(facing);
        let alias = match key {
            KeyId::FORWARD => forward,
            KeyId::BACK => KeyId((forward.0 + 2) % 4),
            _ => key,
        };
        self.held.meets(Set::of(key) | Set::of(alias))
            || self.within(1, now).any(|keys| keys.contains(key))
    }

    pub fn matches(&self, command: &Command, now: Tick) -> bool {
        let mut presses = self.within(command.within, now);
        command.keys.iter().all(|&key| presses.any(|keys| keys.contains(key)))
    }

    /// The presses of the last so many ticks, this one included.
    pub fn within(&self, ticks: u32, now: Tick) -> impl Iterator<Item = Set<KeyId>> {
        self.presses.iter().filter(move |press| now.since(press.0) < ticks).map(|press| press.1)
    }
}

/// A diagonal counts as left or right.
fn nearest_direction_key(facing: Vec2) -> KeyId {
    let sideways = facing.x.abs() >= facing.y.abs();
    KeyId(match (sideways, if sideways { facing.x } else { facing.y } >= 0.0) {
        (true, true) => 0,
        (false, true) => 1,
        (true, false) => 2,
        (false, false) => 3,
    })
}
