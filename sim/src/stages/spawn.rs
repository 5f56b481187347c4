//! Bringing units into the world.

use super::context::Context;
use super::limits::Overrun;
use super::log::Record;
use super::scratch::Scratch;
use crate::ids::{Tick, UnitId};
use crate::rules::actor::{Intent, Playing, Timers};
use crate::rules::agent::{Agent, CauseId};
use crate::rules::buffs::Buffs;
use crate::rules::dice::{Dice, Purpose};
use crate::scenario::model::*;
use crate::spatial::direction;
use crate::world::World;
use crate::world::components::*;
use crate::world::sheets::Sheets;
use crate::world::units::Unit;
use glam::Vec2;
use rustc_hash::FxHashMap;

/// The spawn entries by tick, then in file order.
pub struct Agenda(Vec<(Tick, SpawnId)>);

impl Agenda {
    pub fn new(model: &Model) -> Self {
        let mut entries: Vec<_> = model.spawns.iter().map(|(id, spawn)| (spawn.tick, id)).collect();
        entries.sort_unstable();
        Self(entries)
    }

    fn due(&self, now: Tick) -> impl Iterator<Item = SpawnId> + Clone {
        let first = self.0.partition_point(|entry| entry.0 < now);
        self.0[first..].iter().take_while(move |entry| entry.0 == now).map(|entry| entry.1)
    }
}

/// What sets one new unit apart from others of its kind.
#[derive(Clone, Copy)]
struct Newcomer {
    identity: Identity,
    position: Vec2,
    facing: Vec2,
    frame: u32,
    lifetime: Option<u32>,
}

/// Spawns the file's units of this tick, then the summoned.
pub fn run(cx: &Context, world: &mut World, scratch: &mut Scratch) -> Result<(), Overrun> {
    let due = scratch.agenda.due(cx.now);
    let listed: u64 = due.clone().map(|id| u64::from(cx.model.spawns[id].count)).sum();
    let count = listed + world.summons.len() as u64;
    if count == 0 {
        return Ok(());
    }
    let ids_run_out = world.units.spawned() as u64 + count >= u64::from(u32::MAX);
    if world.units.alive() as u64 + count > cx.model.limits.units || ids_run_out {
        return Err(Overrun::Units);
    }
    let mut newcomers = Vec::with_capacity(count as usize);
    let mut welcome = |newcomer: Newcomer, by: Option<UnitId>| {
        if cx.logging {
            let (Identity { id: unit, kind, faction }, position) =
                (newcomer.identity, newcomer.position);
            scratch.log.push(Record::Spawn { unit, kind, faction, position, by });
        }
        newcomers.push(newcomer);
    };
    for entry in due {
        let spawn = &cx.model.spawns[entry];
        for _ in 0..spawn.count {
            let id = world.units.take_id();
            if spawn.name.is_some() {
                world.named.insert(entry, id);
                world.names.insert(id, entry);
            }
            welcome(listed_newcomer(cx, spawn, id), None);
        }
    }
    for summoned in world.summons.drain(..) {
        let identity =
            Identity { id: world.units.take_id(), kind: summoned.kind, faction: summoned.faction };
        let position = clear_of_walls(cx, dice_of(cx, identity.id), |dice| {
            summoned.position + dice.in_disc() * summoned.scatter
        });
        let (facing, lifetime) = (summoned.facing, summoned.lifetime);
        welcome(
            Newcomer { identity, position, facing, frame: 0, lifetime },
            Some(summoned.summoner),
        );
    }
    newcomers.sort_by_cached_key(|newcomer| scratch.order.key(newcomer.position));
    let mut templates = FxHashMap::default();
    world.units.insert(newcomers.iter().map(|newcomer| {
        let Identity { kind, faction, .. } = newcomer.identity;
        let make = || template(cx, &mut world.sheets, newcomer.identity);
        newcomer.embody(templates.entry((kind, faction)).or_insert_with(make), cx.now)
    }));
    Ok(())
}

fn dice_of(cx: &Context, id: UnitId) -> Dice {
    Dice::new(cx.model.seed, 0).at(cx.now, id)
}

/// The first of some draws that lies in no wall, or else the open point nearest the very first.
fn clear_of_walls(cx: &Context, dice: Dice, draw: impl Fn(Dice) -> Vec2) -> Vec2 {
    const REDRAWS: u64 = 64;
    let first = draw(dice);
    let Some(map) = &cx.model.world.map else { return first };
    let mut draws = std::iter::once(first).chain((0..REDRAWS).map(|nth| draw(dice.with(nth))));
    draws.find(|&point| map.is_open_at(point)).or_else(|| map.nearest_open(first)).unwrap_or(first)
}

fn listed_newcomer(cx: &Context, spawn: &SpawnDef, id: UnitId) -> Newcomer {
    let dice = dice_of(cx, id);
    let scatter = |dice: Dice| {
        Vec2::from([Purpose::X, Purpose::Y].map(|axis| (dice.roll(axis) - 0.5) as f32))
    };
    let frames = cx.model.actions[cx.model.units[spawn.unit].idle].frames;
    Newcomer {
        identity: Identity { id, kind: spawn.unit, faction: spawn.faction },
        position: clear_of_walls(cx, dice, |dice| {
            spawn.at + spawn.area.map_or(Vec2::ZERO, |area| area * scatter(dice))
        }),
        facing: spawn.facing.map_or_else(|| dice.direction(Purpose::Facing), direction),
        frame: spawn
            .frame
            .unwrap_or_else(|| (dice.roll(Purpose::Frame) * f64::from(frames)) as u32),
        lifetime: None,
    }
}

/// A unit of that kind and faction, with its spawn buffs and full health.
fn template(cx: &Context, sheets: &mut Sheets, identity: Identity) -> Unit {
    let Identity { id, kind, faction } = identity;
    let def = &cx.model.units[kind];
    let bare = Sheets::bare(kind);
    let by = Agent { unit: id, offense: bare, faction, depth: 0, cause: CauseId::ROOT };
    let mut buffs = Buffs::default();
    for &buff in def.buffs.iter().filter(|buff| !sheets[bare].immune.contains(buff)) {
        buffs.apply(cx.rules(), buff, by, cx.now);
    }
    let sheet = sheets.intern(cx.rules(), buffs.settle(cx.rules(), kind));
    buffs.0.iter_mut().for_each(|held| held.by.offense = sheet);
    Unit {
        identity,
        position: Position(Vec2::ZERO),
        facing: Facing(Vec2::X),
        health: Health(sheets[sheet].max_health()),
        score: Score::default(),
        playing: Playing::new(sheets[sheet].swapped(def.idle), 0, cx.now, 0),
        intent: Intent::default(),
        timers: Timers::default(),
        extra: Extra::default(),
        condition: Condition::new(sheet),
        mind: Mind::default(),
        next_thought: NextThought::default(),
        footprint: cx.plan.footprint(kind, faction),
        step: Step(Vec2::ZERO),
        wake: Wake::AT_ONCE,
        due: BuffsDue(buffs.due()),
        buffs,
    }
}

impl Newcomer {
    fn embody(&self, template: &Unit, now: Tick) -> Unit {
        let mut unit = template.clone();
        unit.identity = self.identity;
        unit.position.0 = self.position;
        unit.facing.0 = self.facing;
        unit.playing = Playing::new(unit.playing.action, self.frame, now, 0);
        unit.timers.last_tick = self.lifetime.map(|ticks| now.after(ticks.saturating_sub(1)));
        unit.buffs.0.iter_mut().for_each(|held| held.by.unit = self.identity.id);
        unit
    }
}
