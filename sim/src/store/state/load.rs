//! Bytes to a world, with its caches worked out anew.

use super::codec::{Decoder, Flaw, Known, Stored, flip_bit, has_bit, require};
use super::fields::take_unit;
use super::translation::Translation;
use crate::base::cold_sort;
use crate::base::ids::{Tick, UnitId};
use crate::model::{KindId, Model, SpawnId};
use crate::rules::agent::SheetId;
use crate::rules::buff_values::{BuffValues, settle};
use crate::rules::buffs::Buffs;
use crate::rules::plan::Plan;
use crate::rules::sheet_key::{Individual, SheetKey};
use crate::world::World;
use crate::world::command::Command;
use crate::world::graves::Grave;
use crate::world::host::Journey;
use crate::world::instance::{Instance, Instances};
use crate::world::kept::{Kept, Place};
use crate::world::minions::Minion;
use crate::world::sheets::Sheets;
use crate::world::units::ColumnsMut;
use rustc_hash::FxHashMap;

/// Leaves room to count on.
const LAST_TICK: Tick = Tick(u32::MAX - (1 << 24));

/// Reads what `save` wrote: under this scenario, or under the one that `translation` comes from.
pub fn load(
    model: &Model,
    plan: &Plan,
    bytes: &[u8],
    translation: Option<&Translation>,
) -> Result<World, Flaw> {
    let from = &mut Decoder { bytes, known: Known::new(model, translation) };
    (from.known.tick, from.known.spawned) = Stored::take(from)?;
    require(from.known.tick <= LAST_TICK, "a tick that no run reaches")?;
    let mut world = World { tick: from.known.tick, ..World::new((model, plan)) };
    world.work = Stored::take(from)?;
    let keys: Vec<SheetKey> = Stored::take(from)?;
    let in_order = translation.is_some() || keys.is_sorted_by(|a, b| a < b);
    require(in_order, "sets of buffs that are out of order")?;
    // A bit an id, so that the table of rows is paid for in bytes.
    let alive = from.slice((from.known.spawned as usize).div_ceil(8))?;
    from.known.present = alive.to_vec();
    from.known.sheets =
        keys.into_iter().map(|key| world.sheets.intern((model, plan), key)).collect();
    load_graves(&mut world, from, plan)?;
    load_names(&mut world, from)?;
    let instances: Vec<Instance> = Stored::take(from)?;
    require(instances.is_sorted_by(|a, b| a.key() < b.key()), "attacks out of order")?;
    world.instances = Instances::resumed(instances, world.tick);
    world.deferred = Stored::take(from)?;
    world.summons = Stored::take(from)?;
    if translation.map_or(world.has_teleports_or_minions, |it| it.had_teleports_or_minions) {
        world.teleports = Stored::take(from)?;
        load_minions(&mut world, from, alive)?;
    }
    load_kept(&mut world, from, alive)?;
    load_units(&mut world, from, plan, alive)?;
    if !from.bytes.is_empty() {
        world.extents = Stored::take(from)?;
        let has_host = !from.bytes.is_empty();
        if has_host {
            load_host(&mut world, from)?;
        }
        let is_needed = if has_host { !world.host.is_blank() } else { !world.extents.is_empty() };
        require(is_needed && from.bytes.is_empty(), "records of no unit")?;
    }
    Ok(world)
}

fn load_host(World { host, units, .. }: &mut World, from: &mut Decoder) -> Result<(), Flaw> {
    let (journeys, commands): (Vec<(UnitId, Journey)>, Vec<Command>) = Stored::take(from)?;
    require(journeys.is_sorted_by(|a, b| a.0 < b.0), "journeys that are out of order")?;
    host.journeys.extend(journeys);
    let admitted = commands.into_iter().try_for_each(|it| host.admit(from.known.model, units, it));
    admitted.map_err(|_| "a command that is refused")
}

fn load_graves(world: &mut World, from: &mut Decoder, plan: &Plan) -> Result<(), Flaw> {
    for mut grave in Vec::<Grave>::take(from)? {
        if let Some(own) = &mut grave.individual {
            world.host.sets_units_apart |= own.outfit.is_some();
            own.bare =
                world.sheets.intern((from.known.model, plan), own.bare_key(grave.identity.kind));
        }
        let id = grave.identity.id;
        require(!has_bit(&from.known.present, id), "a grave of a unit that is listed already")?;
        flip_bit(&mut from.known.present, id);
        world.graves.insert(grave);
    }
    Ok(())
}

fn load_names(world: &mut World, from: &mut Decoder) -> Result<(), Flaw> {
    for (entry, id) in Vec::<(SpawnId, UnitId)>::take(from)? {
        from.known.require_present(id)?;
        require(from.known.model.spawns[entry].name.is_some(), "a name that nobody has")?;
        let (twin, alias) = (world.named.insert(entry, id), world.names.insert(id, entry));
        require(twin.is_none() && alias.is_none(), "a name that is given twice")?;
    }
    Ok(())
}

fn load_minions(world: &mut World, from: &mut Decoder, alive: &[u8]) -> Result<(), Flaw> {
    let minions: Vec<(UnitId, Minion)> = Stored::take(from)?;
    require(minions.is_sorted_by(|a, b| a.0 < b.0), "minions that are out of order")?;
    for (id, minion) in minions {
        require(has_bit(alive, id), "a minion that is dead")?;
        require(minion.summoner < id, "a minion that is older than its summoner")?;
        world.minions.insert(id, minion);
    }
    Ok(())
}

fn load_kept(world: &mut World, from: &mut Decoder, alive: &[u8]) -> Result<(), Flaw> {
    let (held, mut vacant): (Vec<(UnitId, Place)>, Vec<Place>) = Stored::take(from)?;
    if from.known.translation.is_some() {
        cold_sort::by(&mut vacant, Ord::cmp);
    }
    let in_order = held.is_sorted_by(|a, b| a.0 < b.0) && vacant.is_sorted();
    require(in_order, "places that are out of order")?;
    require(held.iter().all(|&(id, _)| has_bit(alive, id)), "a place that the dead hold")?;
    let mut all: Vec<&Place> = held.iter().map(|(_, place)| place).chain(&vacant).collect();
    cold_sort::by(&mut all, Ord::cmp);
    let spawns = &from.known.model.spawns;
    let exists = |&&(entry, nth): &&Place| spawns[entry].keep && nth < spawns[entry].count;
    require(all.iter().all(exists), "a place that no spawn keeps")?;
    require(all.is_sorted_by(|a, b| a < b), "a place that is listed twice")?;
    world.kept = Kept::from_lists(held, vacant);
    Ok(())
}

fn load_units(
    world: &mut World,
    from: &mut Decoder,
    plan: &Plan,
    alive: &[u8],
) -> Result<(), Flaw> {
    let count: usize = alive.iter().map(|byte| byte.count_ones() as usize).sum();
    require(count * LEAST_RECORD <= from.bytes.len(), "more units than records")?;
    let mut caches =
        Caches { model: from.known.model, plan, sheets: &mut world.sheets, seen: <_>::default() };
    let mut awaited = alive.to_vec();
    world.units.take_ids(from.known.spawned as usize);
    world.units.append(count, |mut units, _| {
        (0..count).try_for_each(|row| {
            take_unit(from, &mut units, row)?;
            let id = units.identity[row].id;
            require(has_bit(&awaited, id), "a record of a unit that is dead or has one")?;
            flip_bit(&mut awaited, id);
            if from.known.translation.is_some() {
                // Groups and strengths may be others.
                units.buffs[row].settle((caches.model, plan), units.identity[row].kind);
            }
            world.host.sets_units_apart |= units.individual[row].outfit.is_some()
                || units.extras[row].as_ref().is_some_and(|extras| extras.target.is_some());
            caches.set(&mut units, row)
        })
    })
}

/// The position, facing and health.
const LEAST_RECORD: usize = 24;

struct Caches<'a> {
    model: &'a Model,
    plan: &'a Plan,
    sheets: &'a mut Sheets,
    /// By [`signature`]: most units have few buffs, and the same ones as many others.
    seen: FxHashMap<u128, SheetId>,
}

impl Caches<'_> {
    /// `act` sets the other caches, since the unit wakes at once.
    #[inline(always)]
    fn set(&mut self, units: &mut ColumnsMut, row: usize) -> Result<(), Flaw> {
        let kind = units.identity[row].kind;
        let has_its_pools = units.pools[row].0.len() == self.model.units[kind].pools.len();
        require(has_its_pools, "pools that its kind does not have")?;
        if !units.individual[row].is_plain() {
            let key = units.individual[row].bare_key(kind);
            units.individual[row].bare = self.sheets.intern((self.model, self.plan), key);
        }
        let own = (&units.individual[row], &units.buff_values[row]);
        let signature =
            signature(kind, &units.buffs[row]).filter(|_| own.0.is_blank() && own.1.is_blank());
        units.condition[row].sheet = match signature.and_then(|signature| self.seen.get(&signature))
        {
            Some(&sheet) => sheet,
            None => self.settle(kind, (&units.buffs[row], own), signature)?,
        };
        units.footprint[row] = self.plan.footprint(kind, units.identity[row].faction);
        units.due[row] = units.buffs[row].due().into();
        Ok(())
    }

    fn settle(
        &mut self,
        kind: KindId,
        (buffs, own): (&Buffs, (&Individual, &BuffValues)),
        signature: Option<u128>,
    ) -> Result<SheetId, Flaw> {
        let (rules, mut settled) = ((self.model, self.plan), buffs.clone());
        let key = settle(rules, kind, &mut settled, own);
        let agree = buffs.0.iter().zip(&settled.0).all(|(a, b)| a.waiting == b.waiting);
        require(agree, "a buff in force that should wait, or the reverse")?;
        let sheet = self.sheets.intern(rules, key);
        self.seen.extend(signature.map(|signature| (signature, sheet)));
        Ok(sheet)
    }
}

/// All that decides the sheet of a unit with up to two buffs. Stacks are never 0, so it also says
/// how many there are.
#[inline(always)]
fn signature(kind: KindId, buffs: &Buffs) -> Option<u128> {
    let packed = buffs.0.iter().take(2).fold(0, |bits, held| {
        let parts = [held.buff.0, held.stacks, held.rank].map(u128::from);
        bits << 49 | u128::from(held.waiting) << 48 | parts[0] << 32 | parts[1] << 16 | parts[2]
    });
    (buffs.0.len() <= 2).then_some(packed << 16 | u128::from(kind.0))
}
