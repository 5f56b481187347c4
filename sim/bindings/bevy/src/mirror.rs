//! An entity for each living unit.

use crate::fight::{Fight, FightNumber};
use crate::interpolation::{Motion, Plane, Pose};
use bevy_ecs::prelude::*;
use bevy_platform::collections::HashMap;
use fracas_sim::{UnitId, host};

/// A unit as the last tick left it. It counts as changed only when it has.
///
/// The plugin despawns the entity, with its children, when the unit dies or is despawned. To keep a
/// corpse, spawn an entity of your own.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
pub struct Unit(host::Unit);

impl std::ops::Deref for Unit {
    type Target = host::Unit;

    fn deref(&self) -> &host::Unit {
        &self.0
    }
}

/// The entity of each living unit.
#[derive(Resource, Debug, Default)]
pub struct Entities {
    by_id: HashMap<UnitId, Entity>,
    fight: Option<FightNumber>,
}

impl Entities {
    /// Absent until the tick on which the unit spawns has been mirrored.
    pub fn get(&self, id: UnitId) -> Option<Entity> {
        self.by_id.get(&id).copied()
    }

    fn despawn_all(&mut self, commands: &mut Commands) {
        self.by_id.drain().for_each(|(_, entity)| commands.entity(entity).try_despawn());
    }
}

/// It goes by the state and not by events, so a rollback or a restore is mirrored like a tick.
pub(crate) fn update(
    mut commands: Commands,
    (fight, plane): (Res<Fight>, Res<Plane>),
    mut entities: ResMut<Entities>,
    mut mirrors: Query<(&mut Unit, &mut Motion)>,
) {
    if entities.fight.replace(fight.number) != Some(fight.number) {
        entities.despawn_all(&mut commands);
    }
    let crowd = fight.crowd();
    entities.by_id.retain(|&id, &mut entity| {
        let lives = match (crowd.unit(id), mirrors.get_mut(entity)) {
            (Ok(unit), Ok((mut mirror, mut motion))) => {
                mirror.set_if_neq(Unit(unit));
                motion.advance(Pose::of(&unit));
                true
            }
            _ => false,
        };
        if !lives && let Ok(mut entity) = commands.get_entity(entity) {
            entity.try_despawn();
        }
        lives
    });
    if entities.by_id.len() == crowd.len() {
        return;
    }
    // By id, so that entities are made in the same order on every run.
    let mut newcomers: Vec<_> = crowd.units().filter(|it| entities.get(it.id).is_none()).collect();
    newcomers.sort_unstable_by_key(|unit| unit.id);
    for unit in newcomers {
        let pose = Pose::of(&unit);
        let entity = commands.spawn((Unit(unit), Motion::at_rest(pose), plane.transform(pose)));
        entities.by_id.insert(unit.id, entity.id());
    }
}

pub(crate) fn clear(mut commands: Commands, mut entities: ResMut<Entities>) {
    if !entities.by_id.is_empty() {
        entities.despawn_all(&mut commands);
    }
}
