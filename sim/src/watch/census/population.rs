//! The work that units take by being there, by kind.

use super::account::{Account, Payer, Tally};
use super::counts::Counts;
use crate::model::{KindId, Model, Table};
use crate::tick::Resolution;
use crate::world::World;
use crate::world::access::Combatants;

#[derive(Default)]
pub struct Population {
    /// This tick's. `unit_ticks` is kept from the last, since counting all units would take time.
    kinds: Table<KindId, Counts>,
    spawned: usize,
}

impl Population {
    /// To be called before each tick.
    pub fn begin(&mut self, model: &Model, world: &World) {
        self.spawned = world.units.spawned();
        if self.kinds.len() == 0 {
            self.kinds = model.units.values().iter().map(|_| Counts::default()).collect();
            let guard = Combatants::lock(&world.units);
            let units = guard.columns();
            for (identity, _) in units.identity.iter().zip(units.condition).filter(|it| !it.1.dead)
            {
                self.kinds[identity.kind].unit_ticks += 1;
            }
        }
    }

    /// The new units have the last rows, until the `index` stage.
    pub fn count_spawns(&mut self, world: &World) {
        let guard = Combatants::lock(&world.units);
        for identity in
            guard.columns().identity.iter().rev().take(world.units.spawned() - self.spawned)
        {
            self.kinds[identity.kind].spawns += 1;
            self.kinds[identity.kind].unit_ticks += 1;
        }
    }

    pub fn count_resolution(&mut self, tick: Resolution) {
        let guard = Combatants::lock(&tick.world.units);
        let identities = guard.columns().identity;
        for death in tick.resolved.iter().flat_map(|block| &block.wounds.deaths) {
            self.kinds[identities[death.row as usize].kind].unit_ticks -= 1;
        }
        for &kind in tick.acted.iter().flat_map(|block| &block.performers) {
            self.kinds[kind].acts += 1;
        }
    }

    /// `gone` died with their summoners, or were despawned.
    pub fn charge<'a>(&mut self, gone: impl Iterator<Item = &'a KindId>, tally: &mut Tally) {
        gone.for_each(|&kind| self.kinds[kind].unit_ticks -= 1);
        for kind in (0..self.kinds.len()).map(|nth| KindId(nth as u16)) {
            let counts = &mut self.kinds[kind];
            if counts.unit_ticks + counts.acts + counts.spawns + counts.neighbors > 0 {
                *tally.of(Account::root(Payer::Unit(kind))) += counts;
                *counts = Counts { unit_ticks: counts.unit_ticks, ..Counts::default() };
            }
        }
    }
}
