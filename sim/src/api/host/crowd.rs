//! Reading the living, one at a time or a column at a time, without allocating.

use super::error::HostError;
use super::names::{ActionIndex, FactionIndex, KindIndex, Names};
use crate::api::simulation::Simulation;
use crate::base::ids::UnitId;
use crate::rules::plan::Rules;
use crate::rules::stats::Stats;
use crate::world::World;
use crate::world::access::{Combatants, CombatantsGuard};
use std::fmt;
use std::ops::Range;

/// The living units as the last tick left them. Nothing here allocates, but for an error.
///
/// All columns and [`Crowd::units`] have the same order. It is that of memory: it changes from tick
/// to tick, and may differ between two runs of one fight. Go by ids where the order would matter.
pub struct Crowd<'a> {
    rules: Rules<'a>,
    world: &'a World,
    guard: CombatantsGuard<'a>,
}

/// What a game draws of a living unit. [`Simulation::unit`] has the rest, and allocates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Unit {
    /// Its number.
    pub id: UnitId,
    /// Its `[units.NAME]`.
    pub kind: KindIndex,
    /// Its side.
    pub faction: FactionIndex,
    /// Its center.
    pub position: [f32; 2],
    /// A unit vector.
    pub facing: [f32; 2],
    /// Above 0.
    pub health: f64,
    /// With all modifiers.
    pub max_health: f64,
    /// The action that it plays.
    pub action: ActionIndex,
    /// That action's frame, from 0.
    pub frame: u32,
}

/// One value for each unit of a [`Crowd`].
pub struct Column<'a, T> {
    crowd: &'a Crowd<'a>,
    blank: T,
    fill: fn(&Crowd, &Combatants, Range<usize>, &mut [T]),
}

impl<T: Copy> Column<'_, T> {
    /// Writes it to the front of a buffer, and returns its length. One that is too short is left as
    /// it is.
    pub fn copy_to(&self, buffer: &mut [T]) -> Result<usize, HostError> {
        let length = self.crowd.len();
        self.write(buffer.get_mut(..length).ok_or(HostError::ShortBuffer(length))?);
        Ok(length)
    }

    /// Replaces a vector's contents. It allocates only where the vector has too little room.
    pub fn copy_into(&self, vector: &mut Vec<T>) {
        vector.resize(self.crowd.len(), self.blank);
        self.write(vector);
    }

    fn write(&self, mut rest: &mut [T]) {
        let units = self.crowd.guard.columns();
        for rows in self.crowd.world.units.living_rows() {
            let (run, after) = rest.split_at_mut(rows.len());
            (self.fill)(self.crowd, &units, rows, run);
            rest = after;
        }
    }
}

impl Simulation {
    /// The living units. To read many, keep it, since getting it takes as long as reading several.
    pub fn crowd(&self) -> Crowd<'_> {
        let (rules, world) = ((self.scenario.model(), &self.plan), &self.world);
        Crowd { rules, world, guard: Combatants::lock(&world.units) }
    }
}

macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident: $T:ty = $blank:expr, |$crowd:pat_param, $from:ident| $value:expr;)*) => {$(
        $(#[$doc])*
        pub fn $name(&self) -> Column<'_, $T> {
            Column {
                crowd: self,
                blank: $blank,
                fill: |$crowd, units, rows, out| {
                    out.iter_mut().zip(&units.$from[rows]).for_each(|(out, $from)| *out = $value);
                },
            }
        }
    )*};
}

impl Crowd<'_> {
    /// How many units are alive.
    pub fn len(&self) -> usize {
        self.world.units.alive()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    columns! {
        /// Each [`Unit::id`].
        ids: UnitId = UnitId(0), |_, identity| identity.id;
        /// Each [`Unit::kind`].
        kinds: KindIndex = KindIndex(0), |_, identity| KindIndex(identity.kind.0);
        /// Each [`Unit::faction`].
        factions: FactionIndex = FactionIndex(0), |_, identity| FactionIndex(identity.faction.0);
        /// Each [`Unit::position`].
        positions: [f32; 2] = [0.0; 2], |_, position| position.0.into();
        /// Each [`Unit::facing`].
        facings: [f32; 2] = [0.0; 2], |_, facing| facing.0.into();
        /// Each [`Unit::health`].
        healths: f64 = 0.0, |_, health| health.0;
        /// Each [`Unit::action`].
        actions: ActionIndex = ActionIndex(0), |_, playing| ActionIndex(playing.action.0);
        /// Each [`Unit::frame`].
        frames: u32 = 0, |crowd, playing| playing.frame(crowd.rules.0, crowd.world.last_tick());
    }

    /// Every one.
    pub fn units(&self) -> impl Iterator<Item = Unit> {
        let units = self.guard.columns();
        self.world.units.living_rows().flatten().map(move |row| self.read(&units, row))
    }

    /// One of them.
    pub fn unit(&self, id: UnitId) -> Result<Unit, HostError> {
        Ok(self.read(&self.guard.columns(), self.row(id)?))
    }

    /// An attribute of one, with all modifiers.
    pub fn attribute(&self, id: UnitId, name: &str) -> Result<f64, HostError> {
        let attribute = Names(self.rules.0).attribute(name)?;
        Ok(self.stats(&self.guard.columns(), self.row(id)?).get(attribute))
    }

    /// Its stacks of a buff, summed over sources, those that wait included.
    pub fn stacks(&self, id: UnitId, buff: &str) -> Result<u32, HostError> {
        Ok(self.guard.columns().buffs[self.row(id)?].stacks(Names(self.rules.0).buff(buff)?))
    }

    /// What one of its pools holds; 0 where its kind has no such pool.
    pub fn pool(&self, id: UnitId, name: &str) -> Result<f64, HostError> {
        let (units, row) = (self.guard.columns(), self.row(id)?);
        let kind = &self.rules.0.units[units.identity[row].kind];
        Ok(units.pools[row].amount(kind, Names(self.rules.0).pool(name)?))
    }

    /// The point of the [`Order::GoTo`](super::Order::GoTo) that it follows. Absent once it has
    /// arrived, or has found no way.
    pub fn destination(&self, id: UnitId) -> Result<Option<[f32; 2]>, HostError> {
        self.row(id).map(|_| self.world.host.journeys.get(&id).map(|journey| journey.point.into()))
    }

    fn row(&self, id: UnitId) -> Result<usize, HostError> {
        self.guard.columns().rows.of(id).ok_or(HostError::NoSuchUnit(id))
    }

    fn stats<'a>(&'a self, units: &Combatants<'a>, row: usize) -> Stats<'a> {
        let sheet = &self.world.sheets[units.condition[row].sheet];
        Stats { rules: self.rules, sheet, own: &units.individual.get(row).values }
    }

    #[inline]
    fn read<'a>(&'a self, units: &Combatants<'a>, row: usize) -> Unit {
        let (identity, playing) = (units.identity[row], &units.playing[row]);
        let shared = self.world.sheets.defenses(units.condition[row].sheet).max_health;
        Unit {
            id: identity.id,
            kind: KindIndex(identity.kind.0),
            faction: FactionIndex(identity.faction.0),
            position: units.position[row].0.into(),
            facing: units.facing[row].0.into(),
            health: units.health[row].0,
            max_health: shared.unwrap_or_else(|| self.stats(units, row).max_health()),
            action: ActionIndex(playing.action.0),
            frame: playing.frame(self.rules.0, self.world.last_tick()),
        }
    }
}

impl fmt::Debug for Crowd<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Column<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Column").field("len", &self.crowd.len()).finish_non_exhaustive()
    }
}
