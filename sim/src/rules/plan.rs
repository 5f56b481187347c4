//! What follows from each definition alone, worked out once.

use super::dice::Dice;
use super::faults::Faults;
use super::formula_plan::{FormulaPlan, keeps_values};
use super::reach::Arsenals;
use crate::base::cold_sort;
use crate::model::{
    ActionDef, ActionId, AttackDef, AttackId, Brain, BrainDef, BuffDef, BuffId, CancelOn, Change,
    Delivery, EffectKind, FactionId, FriendlyHits, Hurtbox, Input, KindId, LayerId, Model,
    Operation, PartId, Route, Set, StatusId, Table, TagId, Targets, Ties, TriggerOn, Turn, UnitDef,
    WallRule, Window,
};
use crate::spatial::{Footprint, Form, GROUPS, GroupMask, Shape};
use rustc_hash::{FxHashMap, FxHashSet};

/// Attacks and buffs whose tags pick the same modifiers share a class.
#[derive(Clone, Copy, Debug)]
pub struct TagClass(pub usize);

impl TagClass {
    pub const UNTAGGED: Self = Self(0);
}

/// All that a rule may need of the scenario.
pub type Rules<'a> = (&'a Model, &'a Plan);

#[derive(Debug)]
pub struct Plan {
    pub attacks: Table<AttackId, AttackPlan>,
    pub actions: Table<ActionId, ActionPlan>,
    pub buffs: Table<BuffId, BuffPlan>,
    pub kinds: Table<KindId, KindPlan>,
    pub formulas: FormulaPlan,
    pub faults: Faults,
    pub tag_classes: Vec<Set<TagId>>,
    /// Every kind of unit [`KindPlan::is_disc`].
    pub all_discs: bool,
    /// Steering is live, and some kind of unit has a behavior tree.
    pub has_walkers: bool,
    /// The statuses under which a unit does not walk.
    pub rooting: Set<StatusId>,
    /// The most ticks that a command looks back.
    pub key_memory: u32,
    pub typical_reach: f32,
    /// The most effects in one `on_hit`.
    pub most_effects: usize,
    /// Some window's effect goes by another unit or by a sheet that `act` may change, so windows wait
    /// until every unit has acted.
    pub windows_look_around: bool,
    pub has_taunts: bool,
    pub has_teleports: bool,
    /// See [`Self::expect_host`].
    pub has_ordered_targets: bool,
    /// The kinds that some summon ties to their summoner.
    pub minion_kinds: FxHashSet<KindId>,
    /// Each faction has an index group to itself.
    factions_apart: bool,
}

#[derive(Debug)]
pub struct AttackPlan {
    pub dice: Dice,
    pub class: TagClass,
    pub reach: f32,
    /// Where its one box is always a circle around it.
    pub radius: Option<f32>,
    /// Each of its boxes strikes every layer, and through walls.
    pub is_unhindered: bool,
    /// It is unhindered, and one circle that is not swept.
    pub is_one_disc: bool,
    /// It targets its source alone, and so needs no index.
    pub is_for_itself: bool,
    /// The index groups to search, by the group of its source, and whether they hold nobody else.
    groups: [GroupMask; GROUPS as usize],
    pub finds_only_targets: bool,
    /// Its hits are noted in both parties' playings, for `cancel_on`. The notes are state, and
    /// hashes depend on which attacks make them, so this rule is fixed.
    pub notes_hits: bool,
    pub poise_damage: f64,
    /// It has hit stop or reactions.
    pub has_aftermath: bool,
    /// Some rule reads its hit record.
    pub reads_record: bool,
    pub is_capped: bool,
    /// Its boxes, where they are swept, touch nobody through a wall.
    pub sweeps_by_sight: bool,
    /// One source may open several on a tick: an effect launches it, or a fast action passes it.
    pub is_numbered: bool,
    /// On an ally or its source it is help.
    pub may_help: bool,
}

impl AttackPlan {
    #[inline(always)]
    pub fn groups(&self, source: FactionId) -> GroupMask {
        self.groups[usize::from(group_of(source) % GROUPS)]
    }
}

#[derive(Debug)]
pub struct ActionPlan {
    /// As an idle action it can loop unattended: starting it again would change nothing.
    pub quiet: bool,
    /// As an idle action it is followed by itself, and that start changes only the frame.
    pub loops_plainly: bool,
    /// No window changes the unit's statuses or its movement.
    pub keeps_stance: bool,
    /// The frames on which `act` must look at the unit, in order.
    pub turning_points: Vec<u32>,
    /// For each window: its instance lives for one tick.
    pub brief: Vec<bool>,
    /// It has a rate, a cost, or a formula for its cooldown.
    pub is_computed: bool,
    /// The first that its windows hold or launch, whose skill level is its `level`.
    pub attack: Option<AttackId>,
}

#[derive(Debug)]
pub struct BuffPlan {
    pub class: TagClass,
    /// It has an override or a swap, so the order of application matters.
    pub ordered: bool,
    /// Applying it changes no other buff, keeps no values and has no effects.
    pub stands_alone: bool,
    /// See [`super::buff_values`].
    pub keeps_values: bool,
    /// Its magnitude is part of the sheet.
    pub modifies_by_magnitude: bool,
}

#[derive(Debug)]
pub struct KindPlan {
    pub reach: f32,
    /// The radius of a disc around its center that its one hurtbox always covers; else negative.
    pub core: f32,
    /// That disc is its whole body.
    pub is_disc: bool,
    /// Those of all its hurtboxes.
    pub layers: Set<LayerId>,
    /// Those of its actions that have commands.
    pub commanded: Vec<ActionId>,
    /// Only where it has a behavior tree.
    pub arsenals: Option<Arsenals>,
}

impl Plan {
    pub fn new(model: &Model) -> Self {
        let mut classes = Classes::new(model);
        let attacks = attack_plans(model, &mut classes);
        let buffs: Table<_, BuffPlan> =
            model.buffs.values().iter().map(|buff| buff_plan(model, buff, &mut classes)).collect();
        let rooting = model.statuses.iter().filter(|(_, status)| status.stops_walking);
        let switched = all_windows(model).flat_map(|it| &it.hurtboxes_off).copied().collect();
        let kinds: Table<_, KindPlan> =
            model.units.values().iter().map(|unit| kind_plan(model, unit, &switched)).collect();
        let commands = model.actions.values().iter().flat_map(|action| &action.commands);
        let formulas = FormulaPlan::new(model);
        let effects = || model.effects.values().iter();
        let tied = effects().filter_map(|it| it.summon()).filter(|it| it.ties != Ties::default());
        Self {
            windows_look_around: formulas.watches_statuses
                || (all_windows(model).flat_map(|window| window.effects.ids())).any(|id| {
                    model.effects[id].may_need_brains_target() || formulas.is_computed(id)
                }),
            formulas,
            faults: Faults::new(model),
            has_taunts: effects().any(|it| matches!(it.kind, EffectKind::Taunt(_))),
            has_teleports: effects().any(|it| matches!(it.kind, EffectKind::Teleport(_))),
            has_ordered_targets: false,
            minion_kinds: tied.map(|summon| summon.unit).collect(),
            most_effects: model
                .attacks
                .values()
                .iter()
                .map(|it| it.on_hit.ids().count())
                .max()
                .unwrap_or(0),
            typical_reach: typical_reach(&attacks),
            attacks,
            buffs,
            actions: action_plans(model),
            all_discs: kinds.values().iter().all(|kind| kind.is_disc),
            has_walkers: model.rules.steering == crate::model::Steering::Live
                && kinds.values().iter().any(|kind| kind.arsenals.is_some()),
            kinds,
            tag_classes: classes.list,
            rooting: rooting.map(|(id, _)| id).chain([StatusId::STUNNED]).collect(),
            key_memory: commands.map(|command| command.within).max().unwrap_or(1),
            factions_apart: model.factions.len() <= usize::from(GROUPS),
        }
    }

    /// From now on any unit may have an outfit or an ordered target. It changes no result.
    pub fn expect_host(&mut self) {
        (self.formulas.has_individuals, self.has_ordered_targets) = (true, true);
    }

    pub fn footprint(&self, kind: KindId, faction: FactionId) -> Footprint {
        Footprint { radius: self.kinds[kind].reach, group: group_of(faction) }
    }

    /// The index groups that hold `targets` of `faction`, and whether they hold nobody else.
    #[inline(always)]
    pub fn groups(&self, targets: Targets, faction: FactionId) -> (GroupMask, bool) {
        groups(targets, group_of(faction), self.factions_apart)
    }
}

fn groups(targets: Targets, own: u8, factions_apart: bool) -> (GroupMask, bool) {
    const NEUTRAL: GroupMask = 1;
    let own: GroupMask = 1 << own;
    let others = if factions_apart { !NEUTRAL & !own } else { !NEUTRAL };
    let (enemies, neutrals) = if own == NEUTRAL { (0, others) } else { (others, NEUTRAL) };
    let pick = |wanted: bool, groups: GroupMask| if wanted { groups } else { 0 };
    let groups = pick(targets.enemy, enemies)
        | pick(targets.neutral, neutrals)
        | pick(targets.ally || targets.own, own);
    (groups, factions_apart && targets.ally == targets.own)
}

#[inline(always)]
fn group_of(faction: FactionId) -> u8 {
    match faction {
        FactionId::NEUTRAL => 0,
        FactionId(number) => 1 + ((number - 1) % u16::from(GROUPS - 1)) as u8,
    }
}

struct Classes {
    limiting: Set<TagId>,
    list: Vec<Set<TagId>>,
    known: FxHashMap<Set<TagId>, TagClass>,
}

impl Classes {
    fn new(model: &Model) -> Self {
        Self {
            limiting: model.limiting_tags(),
            list: vec![Set::EMPTY],
            known: [(Set::EMPTY, TagClass::UNTAGGED)].into_iter().collect(),
        }
    }

    fn of(&mut self, tags: Set<TagId>) -> TagClass {
        let tags = tags.within(self.limiting);
        *self.known.entry(tags).or_insert_with(|| {
            self.list.push(tags);
            TagClass(self.list.len() - 1)
        })
    }
}

fn all_windows(model: &Model) -> impl Iterator<Item = &Window> {
    model.actions.values().iter().flat_map(|action| &action.windows)
}

fn attack_plans(model: &Model, classes: &mut Classes) -> Table<AttackId, AttackPlan> {
    use TriggerOn::{Crit, Hit, HitTaken};
    let all_note_hits =
        model.triggers.values().iter().any(|trigger| matches!(trigger.on, Hit | Crit | HitTaken))
            || all_windows(model).any(|window| window.cancel_on != CancelOn::Always)
            || model.units.values().iter().any(|unit| {
                unit.invulnerable_after_hit > 0
                    || unit.hurtboxes.iter().any(|hurtbox| !hurtbox.reactions.is_empty())
            });
    let launches = || model.effects.values().iter().filter_map(|effect| effect.launch());
    let rated = model.actions.values().iter().filter(|action| action.rate.is_some());
    let passed = rated.flat_map(|action| &action.windows).filter_map(|window| window.attack);
    let numbered: FxHashSet<AttackId> = launches().map(|it| it.attack).chain(passed).collect();
    let locked: FxHashSet<AttackId> = launches().filter(|it| it.lock).map(|it| it.attack).collect();
    let has_solid_walls = model.world.map.is_some() && model.rules.walls == WallRule::Bodies;
    let every_layer: Set<LayerId> = model.layers.iter().map(|(id, _)| id).collect();
    let factions_apart = model.factions.len() <= usize::from(GROUPS);
    let plan = |(id, attack): (AttackId, &AttackDef)| {
        let is_swept = matches!(attack.delivery, Delivery::Flight { .. } | Delivery::Ray { .. });
        let sweeps_by_sight = is_swept && has_solid_walls && !attack.through_walls;
        let is_capped = attack.max_targets.is_some() || locked.contains(&id);
        let is_unhindered = !(attack.stopped_by_walls || sweeps_by_sight)
            && attack.boxes.iter().all(|it| every_layer.without(it.mask).is_empty());
        let only = Some(&attack.boxes[0].shape).filter(|_| attack.boxes.len() == 1);
        let is_for_itself = attack.targets == Targets { own: true, ..Targets::default() };
        AttackPlan {
            dice: Dice::new(model.seed, attack.salt),
            class: classes.of(attack.tags),
            reach: attack.boxes.iter().map(|part| part.shape.reach()).fold(0.0, f32::max),
            radius: only
                .and_then(Shape::centered_circle)
                .filter(|_| !matches!(attack.delivery, Delivery::Jumps { .. })),
            is_unhindered,
            is_one_disc: is_unhindered
                && !is_swept
                && only.is_some_and(|it| matches!(it.form, Form::Circle { .. })),
            is_for_itself,
            groups: std::array::from_fn(|own| groups(attack.targets, own as u8, factions_apart).0),
            finds_only_targets: is_for_itself || groups(attack.targets, 0, factions_apart).1,
            poise_damage: attack.poise_damage,
            has_aftermath: attack.hit_stop + attack.victim_hit_stop > 0
                || !attack.reactions.is_empty(),
            notes_hits: all_note_hits
                || attack.poise_damage > 0.0
                || attack.hit_stop > 0
                || attack.victim_hit_stop > 0
                || !attack.reactions.is_empty(),
            is_capped,
            sweeps_by_sight,
            reads_record: attack.max_hits != u32::MAX
                || attack.hit_interval > 1
                || is_capped
                || matches!(
                    attack.delivery,
                    Delivery::Jumps { .. } | Delivery::Flight { homing: Some(_), .. }
                ),
            is_numbered: numbered.contains(&id),
            may_help: model.rules.friendly_hits == FriendlyHits::Help
                && (attack.targets.ally || attack.targets.own)
                && attack.poise_damage <= 0.0
                && !attack
                    .on_hit
                    .ids()
                    .any(|it| matches!(model.effects[it].route(), Route::Damage { .. })),
        }
    };
    model.attacks.iter().map(plan).collect()
}

fn buff_plan(model: &Model, buff: &BuffDef, classes: &mut Classes) -> BuffPlan {
    let overrides = buff.traits.modifiers.iter().any(|modifier| {
        matches!(
            modifier.change,
            Change::Attribute(_, Operation::Override(_))
                | Change::Damage(_, Operation::Override(_))
        )
    });
    let ordered = overrides || !buff.traits.swaps.is_empty();
    BuffPlan {
        class: classes.of(buff.tags),
        ordered,
        stands_alone: !(ordered || keeps_values(buff) || buff.replaces && buff.group.is_some())
            && buff.on_apply.is_empty(),
        keeps_values: keeps_values(buff),
        modifies_by_magnitude: (buff.traits.modifiers.iter().flat_map(|it| it.formulas()))
            .any(|formula| model.formulas[formula].reads(Input::Magnitude)),
    }
}

fn action_plans(model: &Model) -> Table<ActionId, ActionPlan> {
    let swapped: FxHashSet<ActionId> =
        model.all_traits().flat_map(|traits| &traits.swaps).map(|swap| swap.0).collect();
    let frames_can_hold = (model.attacks.values().iter())
        .any(|attack| attack.hit_stop > 0 || attack.victim_hit_stop > 0);
    let plan = |(id, action): (ActionId, &ActionDef)| {
        let mut frames_of: FxHashMap<Option<AttackId>, u64> = FxHashMap::default();
        for window in &action.windows {
            *frames_of.entry(window.attack).or_default() +=
                u64::from(window.last - window.first) + 1;
        }
        let steady = !frames_can_hold && action.hold.is_none() && action.rate.is_none();
        let is_computed =
            action.rate.is_some() || action.cooldown_formula.is_some() || !action.costs.is_empty();
        let launched =
            |window: &Window| window.effects.ids().find_map(|it| model.effects[it].launch());
        let loops_plainly = !is_computed
            && action.next.is_none_or(|next| next == id)
            && action.cooldown == 0
            && action.commands.is_empty()
            && action.hold.is_none()
            && action.turn == Turn::None
            && !swapped.contains(&id);
        ActionPlan {
            is_computed,
            attack: action
                .windows
                .iter()
                .find_map(|it| it.attack.or_else(|| Some(launched(it)?.attack))),
            quiet: loops_plainly && action.windows.is_empty(),
            loops_plainly,
            keeps_stance: !action.windows.iter().any(changes_stance),
            turning_points: turning_points(action),
            brief: action.windows.iter().map(|w| steady && frames_of[&w.attack] == 1).collect(),
        }
    };
    model.actions.iter().map(plan).collect()
}

fn changes_stance(window: &Window) -> bool {
    !window.grants.statuses.is_empty()
        || !window.grants.invulnerable_to.is_empty()
        || window.move_rate != 1.0
        || window.root_motion != glam::Vec2::ZERO
}

fn turning_points(action: &ActionDef) -> Vec<u32> {
    let mut frames = vec![action.frames];
    for window in &action.windows {
        let changes_stance = changes_stance(window);
        if changes_stance || window.attack.is_some() || !window.effects.is_empty() {
            frames.push(window.first);
        }
        if changes_stance {
            frames.push(window.last + 1);
        }
    }
    cold_sort::by(&mut frames, Ord::cmp);
    frames.dedup();
    frames
}

/// `switched` are the parts that some window turns off.
fn kind_plan(model: &Model, unit: &UnitDef, switched: &FxHashSet<PartId>) -> KindPlan {
    let commanded = |action: &ActionId| !model.actions[*action].commands.is_empty();
    let switches_off = |part| switched.contains(&part);
    let is_steady =
        |it: &Hurtbox| it.enabled && !it.layers.is_empty() && !it.part.is_some_and(switches_off);
    let only = Some(&unit.hurtboxes[0]).filter(|it| unit.hurtboxes.len() == 1 && is_steady(it));
    KindPlan {
        core: only.and_then(|only| only.shape.core()).unwrap_or(f32::NEG_INFINITY),
        is_disc: only.is_some_and(|only| only.shape.centered_circle().is_some()),
        reach: unit.hurtboxes.iter().map(|hurtbox| hurtbox.shape.reach()).fold(0.0, f32::max),
        layers: unit.hurtboxes.iter().fold(Set::EMPTY, |all, hurtbox| all | hurtbox.layers),
        commanded: unit.actions.iter().copied().filter(commanded).collect(),
        arsenals: tree_of(model, unit).map(|brain| Arsenals::new(model, unit, brain)),
    }
}

fn tree_of<'a>(model: &'a Model, unit: &UnitDef) -> Option<&'a BrainDef> {
    match unit.brain? {
        Brain::Tree(brain) => Some(&model.brains[brain]),
        Brain::Drift => None,
    }
}

fn typical_reach(attacks: &Table<AttackId, AttackPlan>) -> f32 {
    let mut reaches: Vec<f32> = attacks.values().iter().map(|attack| attack.reach).collect();
    cold_sort::by(&mut reaches, f32::total_cmp);
    reaches.get(reaches.len() / 2).copied().filter(|&reach| reach > 0.0).unwrap_or(1.0)
}
