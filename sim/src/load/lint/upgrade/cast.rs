//! Who takes part in a fight, and all that each can use.

use crate::model::{
    ActionId, AttackId, AttributeId, Brain, BrainDef, BuffId, EffectId, EffectKind, Effects,
    FactionId, KindId, Layout, Leaf, Model, Order, ScriptEntry, SpawnFacing, SpawnId, Traits,
    UnitDef, Walk,
};
use crate::spatial::direction;
use glam::Vec2;
use std::collections::BTreeSet;

/// Parties are compared in pairs, so only the first so many are looked at.
const MOST_PARTIES: usize = 256;

/// The units of one spawn entry, or the summons of one kind and faction.
pub struct Party<'a> {
    pub kind: KindId,
    pub def: &'a UnitDef,
    pub faction: FactionId,
    /// Absent for summons.
    pub spawn: Option<SpawnId>,
    /// Of one wave, or of one summons.
    pub count: u32,
    /// Where all of them start, and which way they face, if the file says.
    pub start: Option<Vec2>,
    pub facing: Option<Vec2>,
    /// 0 where nothing makes them walk.
    pub speed: f32,
    pub brain: Option<&'a BrainDef>,
    pub actions: BTreeSet<ActionId>,
    pub attacks: BTreeSet<AttackId>,
    pub effects: BTreeSet<(EffectId, Occasion)>,
    /// Of their gear, and of the buffs that they give themselves or their friends.
    pub traits: Vec<&'a Traits>,
}

/// What an effect comes from, where that tells whom it can be for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occasion {
    Hit(AttackId),
    /// With the entry's `target`.
    Script(SpawnId),
    Other,
}

pub fn gather(model: &Model) -> Vec<Party<'_>> {
    let mut cast = Vec::new();
    for (id, spawn) in model.spawns.iter().filter(|(_, it)| it.count > 0).take(MOST_PARTIES) {
        let mut party = Party::new(model, spawn.unit, spawn.faction, Some(id), spawn.count);
        let is_placed = spawn.layout == Layout::Point && spawn.around.is_none();
        party.start = is_placed.then_some(spawn.at);
        let is_turned = |it: &ScriptEntry| it.unit == id && matches!(it.order, Order::Face(_));
        if let SpawnFacing::Degrees(degrees) = spawn.facing {
            party.facing = (!model.script.iter().any(is_turned)).then(|| direction(degrees));
        }
        cast.push(party);
    }
    let (mut summoned, mut next) = (BTreeSet::new(), 0);
    while let Some(Party { effects, faction, .. }) = cast.get(next) {
        let summons = effects.iter().filter_map(|&(id, _)| model.effects[id].summon());
        let new = summons.filter(|summon| summoned.insert((summon.unit, *faction)));
        let party = |unit, count| Party::new(model, unit, *faction, None, count);
        let new = new.take(MOST_PARTIES - cast.len()).map(|it| party(it.unit, it.placement.count));
        cast.extend(new.collect::<Vec<_>>());
        next += 1;
    }
    cast
}

/// Something that a party has, whose consequences are yet to be followed.
enum Lead<'a> {
    Action(ActionId),
    Attack(AttackId),
    Traits(&'a Traits),
    /// With whether it is for the party or a friend.
    Buff(BuffId, bool),
    Effects(Effects, Occasion, bool),
}

impl<'a> Party<'a> {
    fn new(
        model: &'a Model,
        kind: KindId,
        faction: FactionId,
        spawn: Option<SpawnId>,
        count: u32,
    ) -> Self {
        let def = &model.units[kind];
        let brain =
            if let Some(Brain::Tree(id)) = def.brain { Some(&model.brains[id]) } else { None };
        let mut party = Self {
            kind,
            def,
            faction,
            spawn,
            count,
            start: None,
            facing: None,
            speed: 0.0,
            brain,
            actions: BTreeSet::new(),
            attacks: BTreeSet::new(),
            effects: BTreeSet::new(),
            traits: Vec::new(),
        };
        let mut leads: Vec<_> =
            def.actions.iter().chain([&def.idle]).map(|&it| Lead::Action(it)).collect();
        leads.extend(def.gear.iter().map(|gear| Lead::Traits(&gear.traits)));
        leads.extend(def.buffs.iter().map(|&buff| Lead::Buff(buff, true)));
        let mut walks = def.brain == Some(Brain::Drift) || party.walks().next().is_some();
        for entry in model.script.iter().filter(|entry| Some(entry.unit) == spawn) {
            match entry.order {
                Order::Action(action) => leads.push(Lead::Action(action)),
                Order::Do { effects, target } => {
                    leads.push(Lead::Effects(
                        effects,
                        Occasion::Script(target),
                        model.spawns[target].faction == faction,
                    ));
                }
                Order::Walk(_) => walks = true,
                _ => {}
            }
        }
        if walks {
            party.speed = def.attributes[AttributeId::MOVE_SPEED].max(0.0) as f32;
        }
        party.follow(model, leads);
        party
    }

    fn follow(&mut self, model: &'a Model, mut leads: Vec<Lead<'a>>) {
        let (mut buffs, mut triggers) = (BTreeSet::new(), BTreeSet::new());
        while let Some(lead) = leads.pop() {
            match lead {
                Lead::Action(id) if self.actions.insert(id) => {
                    leads.extend(model.actions[id].next.map(Lead::Action));
                    for window in &model.actions[id].windows {
                        leads.extend(window.attack.map(Lead::Attack));
                        leads.push(Lead::Effects(window.effects, Occasion::Other, true));
                    }
                }
                Lead::Attack(id) if self.attacks.insert(id) => {
                    let attack = &model.attacks[id];
                    leads.push(Lead::Effects(
                        attack.on_hit,
                        Occasion::Hit(id),
                        !attack.targets.enemy,
                    ));
                    leads.push(Lead::Effects(attack.on_end, Occasion::Other, true));
                }
                Lead::Buff(id, is_own) if buffs.insert((id, is_own)) => {
                    let def = &model.buffs[id];
                    let lists = [def.on_pulse, def.on_apply, def.on_expire];
                    leads.extend(lists.map(|list| Lead::Effects(list, Occasion::Other, is_own)));
                    leads.extend(is_own.then_some(Lead::Traits(&def.traits)));
                }
                Lead::Traits(traits) => {
                    self.traits.push(traits);
                    leads.extend(traits.swaps.iter().map(|swap| Lead::Action(swap.1)));
                    let new = traits.triggers.iter().filter(|&&id| triggers.insert(id));
                    leads.extend(new.map(|&id| {
                        Lead::Effects(model.triggers[id].effects, Occasion::Other, false)
                    }));
                }
                Lead::Effects(effects, occasion, is_own) => {
                    for (id, effect) in effects.ids().map(|id| (id, &model.effects[id])) {
                        self.effects.insert((id, occasion));
                        leads.extend(effect.launch().map(|launch| Lead::Attack(launch.attack)));
                        if let EffectKind::Buff(buff, _) = effect.kind {
                            leads.push(Lead::Buff(buff, is_own || effect.to_self));
                        }
                    }
                }
                Lead::Action(_) | Lead::Attack(_) | Lead::Buff(..) => {}
            }
        }
    }

    pub fn is_enemy_of(&self, faction: FactionId) -> bool {
        self.faction != faction && ![self.faction, faction].contains(&FactionId::NEUTRAL)
    }

    /// Where they stand for the whole fight.
    pub fn post(&self) -> Option<Vec2> {
        self.start.filter(|_| self.speed == 0.0)
    }

    pub fn leaves(&self) -> impl Iterator<Item = &'a Leaf> + use<'a> {
        self.brain.into_iter().flat_map(|brain| brain.tree.leaves())
    }

    /// The ways in which their brain walks.
    pub fn walks(&self) -> impl Iterator<Item = Walk> + use<'a> {
        self.leaves()
            .filter_map(|leaf| if let Leaf::Walk(walk, _) = leaf { Some(*walk) } else { None })
    }
}
