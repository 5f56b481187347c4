//! Bringing units into the world.

use super::newborn::{Nursery, OwnValues, listed_values};
use super::{minions, orders, placing};
use crate::base::ids::{Tick, UnitId};
use crate::model::{Model, SpawnId, VariantId, Waves};
use crate::rules::actor::Playing;
use crate::rules::dice::{Dice, Purpose};
use crate::rules::formulas::Facts;
use crate::spatial::direction;
use crate::tick::shared::context::Context;
use crate::tick::shared::event_set::EventSet;
use crate::tick::shared::landing;
use crate::tick::shared::limits::Overrun;
use crate::tick::shared::log::{Log, Record};
use crate::tick::shared::scope::{Scope, Side};
use crate::tick::shared::view::View;
use crate::world::World;
use crate::world::access::{Bodies, Combatants};
use crate::world::command::{Command, Verb};
use crate::world::components::Identity;
use crate::world::order::RowOrder;
use crate::world::units::ColumnsMut;
use glam::Vec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// When the spawn entries are due.
pub struct Agenda {
    /// By tick, then in file order.
    once: Vec<(Tick, SpawnId)>,
    recurring: Vec<(Tick, SpawnId, Waves)>,
}

impl Agenda {
    pub fn new(model: &Model) -> Self {
        let (mut once, mut recurring) = (Vec::new(), Vec::new());
        for (id, spawn) in model.spawns.iter() {
            match spawn.waves {
                Some(waves) => recurring.push((spawn.tick, id, waves)),
                None => once.push((spawn.tick, id)),
            }
        }
        once.sort_unstable();
        Self { once, recurring }
    }

    /// In file order.
    pub fn due(&self, now: Tick) -> SmallVec<[SpawnId; 16]> {
        let first = self.once.partition_point(|entry| entry.0 < now);
        let once = self.once[first..].iter().take_while(|entry| entry.0 == now);
        let waves = self.recurring.iter().filter(|(first, _, waves)| waves.fall_on(now, *first));
        let mut due: SmallVec<_> =
            once.map(|entry| entry.1).chain(waves.map(|entry| entry.1)).collect();
        due.sort_unstable();
        due
    }
}

/// What sets one new unit apart from others of its kind.
#[derive(Clone, Copy)]
struct Newcomer {
    identity: Identity,
    variant: VariantId,
    position: Vec2,
    facing: Vec2,
    frame: u32,
    lifetime: Option<u32>,
}

pub fn run(
    cx: &Context,
    world: &mut World,
    due: &[SpawnId],
    order: &RowOrder,
    log: &mut Log,
) -> Result<(), Overrun> {
    let wanted = |&entry: &SpawnId| match refills(cx, entry) {
        true => world.kept.vacancies(entry).count() as u64,
        false => u64::from(cx.model.spawns[entry].count),
    };
    let listed: u64 = due.iter().map(wanted).sum();
    let count = u64::from(world.host.spawns()) + listed + world.summons.len() as u64;
    if count == 0 {
        return Ok(());
    }
    let ids_run_out = world.units.spawned() as u64 + count >= u64::from(u32::MAX);
    if world.units.alive() as u64 + count > cx.model.limits.units || ids_run_out {
        return Err(Overrun::Units);
    }
    let mut newcomers = Vec::with_capacity(count as usize);
    let mut welcome = |newcomer: Newcomer, by: Option<UnitId>| {
        if cx.logs(EventSet::SPAWN) {
            let (Identity { id: unit, kind, faction }, position) =
                (newcomer.identity, newcomer.position);
            log.push(Record::Spawn { unit, kind, faction, position, by });
        }
        newcomers.push(newcomer);
    };
    if world.host.spawns() > 0 {
        world.units.take_ids(world.host.spawns() as usize);
        let commands = world.host.commands().iter();
        commands.filter_map(|it| commanded_newcomer(cx, it)).for_each(|it| welcome(it, None));
    }
    let mut anchors = Anchors::default();
    if due.iter().any(|&entry| cx.model.spawns[entry].around.is_some()) {
        anchors.place_the_named(cx, world, due.iter().map(|entry| (*entry, wanted(entry))));
    }
    for &entry in due {
        let (spawn, at) = (&cx.model.spawns[entry], anchors.at(cx, world, entry));
        let places: SmallVec<[u32; 16]> = match refills(cx, entry) {
            true => world.kept.vacancies(entry).collect(),
            false => (0..spawn.count).collect(),
        };
        for place in places {
            let id = world.units.take_ids(1);
            if spawn.name.is_some() {
                world.named.insert(entry, id);
                world.names.insert(id, entry);
            }
            if spawn.keep {
                world.kept.fill(entry, place, id);
            }
            welcome(listed_newcomer(cx, (entry, at), place, id), None);
        }
        world.kept.close(entry);
    }
    let (mut tied, mut summoned_values) = (Vec::new(), summoned_values(cx, world));
    for summoned in world.summons.drain(..) {
        let identity = Identity {
            id: world.units.take_ids(1),
            kind: summoned.kind,
            faction: summoned.faction,
        };
        tied.extend(
            cx.plan.minion_kinds.contains(&summoned.kind).then_some((identity.id, summoned)),
        );
        let dice = dice_of(cx, identity.id);
        let position = landing::scattered(cx.model, summoned.position, summoned.scatter, dice);
        let (facing, lifetime) = (summoned.facing, summoned.lifetime);
        welcome(
            Newcomer { identity, variant: summoned.variant, position, facing, frame: 0, lifetime },
            Some(summoned.summoner),
        );
    }
    let order = order.sorted(newcomers.iter().map(|newcomer| newcomer.position).zip(0..));
    let mut nursery = Nursery::default();
    world.units.append(newcomers.len(), |mut units, first_row| {
        for (nth, number) in order.into_iter().enumerate() {
            let newcomer = &newcomers[number as usize];
            let (Newcomer { identity, variant, .. }, row) = (*newcomer, first_row + nth);
            let dice = dice_of(cx, identity.id);
            let values = (summoned_values.remove(&identity.id)).unwrap_or_else(|| {
                listed_values(cx, identity.kind, &cx.model.variants[variant], dice)
            });
            let (scenario, own) = ((cx, &mut world.sheets), (identity, variant, values));
            let idle = nursery.equip(scenario, own, dice, (&mut units, row));
            units.playing[row] = Playing::new(idle, newcomer.frame, cx.now, 0);
            newcomer.place(cx, &mut units, row);
        }
        Ok(())
    })?;
    minions::tie(cx, world, &tied);
    Ok(())
}

/// Where the named units of this tick will stand, for the entries that spawn `around` them.
#[derive(Default)]
struct Anchors(FxHashMap<SpawnId, Vec2>);

impl Anchors {
    /// `due` has each entry, in order, with the ids that it takes.
    fn place_the_named(
        &mut self,
        cx: &Context,
        world: &World,
        due: impl Iterator<Item = (SpawnId, u64)>,
    ) {
        let (spawns, mut next) = (&cx.model.spawns, world.units.spawned() as u32);
        let mut named = Vec::new();
        for (entry, count) in due {
            named.extend(spawns[entry].name.is_some().then_some((entry, UnitId(next))));
            next += count as u32;
        }
        // In this order each finds its anchor placed.
        named.sort_unstable_by_key(|&(entry, _)| (spawns[entry].around.is_some(), entry));
        for (entry, id) in named {
            let at = self.at(cx, world, entry);
            self.0.insert(entry, placing::position(cx.model, (entry, at), 0, dice_of(cx, id)));
        }
    }

    /// Where the entry's layout lies on this tick.
    fn at(&self, cx: &Context, world: &World, entry: SpawnId) -> Vec2 {
        let spawn = &cx.model.spawns[entry];
        let position = |anchor| {
            self.0.get(&anchor).copied().or_else(|| {
                let (id, guard) = (*world.named.get(&anchor)?, Bodies::lock(&world.units));
                let bodies = guard.columns();
                let living = bodies.rows.of(id).map(|row| bodies.position[row].0);
                Some(living.unwrap_or_else(|| world.graves.of(id).position))
            })
        };
        spawn.around.and_then(position).map_or(spawn.at, |anchor| anchor + spawn.at)
    }
}

fn dice_of(cx: &Context, id: UnitId) -> Dice {
    Dice::new(cx.model.seed, 0).at(cx.now, id)
}

/// Whether this tick's wave takes only the places of the dead.
fn refills(cx: &Context, entry: SpawnId) -> bool {
    let spawn = &cx.model.spawns[entry];
    spawn.keep && cx.now > spawn.tick
}

fn commanded_newcomer(cx: &Context, &Command { unit: id, verb }: &Command) -> Option<Newcomer> {
    let Verb::Spawn { kind, faction, position, facing } = verb else { return None };
    Some(Newcomer {
        identity: Identity { id, kind, faction },
        variant: VariantId::PLAIN,
        position: orders::nearest_place(cx.model, position),
        facing: direction(facing),
        frame: 0,
        lifetime: None,
    })
}

fn listed_newcomer(cx: &Context, (entry, at): (SpawnId, Vec2), place: u32, id: UnitId) -> Newcomer {
    let (spawn, dice) = (&cx.model.spawns[entry], dice_of(cx, id));
    let position = placing::position(cx.model, (entry, at), place, dice);
    let frames = cx.model.actions[cx.model.units[spawn.unit].idle].frames;
    Newcomer {
        identity: Identity { id, kind: spawn.unit, faction: spawn.faction },
        variant: spawn.variant,
        position,
        facing: placing::facing(spawn, at, position, dice),
        frame: spawn
            .frame
            .unwrap_or_else(|| (dice.roll(Purpose::Frame) * f64::from(frames)) as u32),
        lifetime: None,
    }
}

/// The base values of those about to be summoned, by the ids that they will take.
fn summoned_values(cx: &Context, world: &World) -> FxHashMap<UnitId, OwnValues> {
    let units = Combatants::lock(&world.units);
    let view = &View::new(cx, units.columns(), world);
    let ids = (world.units.spawned() as u32..).map(UnitId);
    let values = ids.zip(&world.summons).filter_map(|(id, summoned)| {
        let source = Side::kept(view, summoned.by.as_ref()?);
        let scope = Scope::between(view, source, source, dice_of(cx, id));
        let formulas =
            cx.model.variants[summoned.variant].attributes.iter().filter_map(|it| it.1.formula);
        Some((id, formulas.map(|formula| scope.value(formula)).collect()))
    });
    values.collect()
}

impl Newcomer {
    fn place(&self, cx: &Context, units: &mut ColumnsMut, row: usize) {
        units.identity[row] = self.identity;
        (units.position[row].0, units.facing[row].0) = (self.position, self.facing);
        if let Some(ticks) = self.lifetime {
            units.timers[row].last_tick = Some(cx.now.after(ticks.saturating_sub(1)));
        }
        units.footprint[row] = cx.plan.footprint(self.identity.kind, self.identity.faction);
    }
}
