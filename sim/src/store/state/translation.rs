//! What each id of one scenario has become in a changed one. Definitions are matched by name.

use crate::model::{
    ActionId, AttackId, AttributeId, BuffDef, BuffId, CancelTagId, EffectId, Effects, FactionId,
    HostEffectsId, Id, ItemId, KeyId, KindId, Model, Set, SpawnDef, SpawnId, StatusId, Table,
    TriggerId, VariantId,
};
use crate::rules::formula_plan::keeps_values;
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::hash::Hash;
use std::mem::discriminant;

/// For each old id the new one, or why a state that holds it cannot carry over.
pub struct Mapping<I>(Table<I, Result<I, String>>);

impl<I: Id> Mapping<I> {
    pub fn get(&self, id: I) -> Option<I> {
        self.0[id].as_ref().ok().copied()
    }

    /// It leaves out those that are gone.
    pub fn of_set(&self, set: Set<I>) -> Set<I> {
        set.iter()
            .filter_map(|id| self.0.values().get(id.index())?.as_ref().ok().copied())
            .collect()
    }

    fn by_name<T>(what: &str, tables: [&Table<I, T>; 2], name: fn(&T) -> &String) -> Self {
        let [old, new] = tables.map(|table| table.values().iter().map(name));
        Self::by_key(old, new, |id| format!("the {what} `{}` is gone", name(&tables[0][id])))
    }

    /// Where keys repeat, the nth goes with the nth.
    fn by_key<K: Eq + Hash>(
        old: impl Iterator<Item = K>,
        new: impl DoubleEndedIterator<Item = K> + ExactSizeIterator,
        gone: impl Fn(I) -> String,
    ) -> Self {
        let mut places: FxHashMap<K, Vec<I>> = FxHashMap::default();
        for (index, key) in new.enumerate().rev() {
            places.entry(key).or_default().push(I::from_index(index));
        }
        let find = |(index, key)| {
            places.get_mut(&key).and_then(Vec::pop).ok_or_else(|| gone(I::from_index(index)))
        };
        Self(old.enumerate().map(find).collect())
    }

    /// `objection` is told each old id with its new one.
    fn unless(self, objection: impl Fn(I, I) -> Option<String>) -> Self {
        let check = |(old, new): (I, &Result<I, String>)| {
            let new = new.clone()?;
            objection(old, new).map_or(Ok(new), Err)
        };
        Self(self.0.iter().map(check).collect())
    }
}

/// The mappings have the names of the model's tables.
pub struct Translation {
    pub units: Mapping<KindId>,
    pub factions: Mapping<FactionId>,
    pub actions: Mapping<ActionId>,
    pub attacks: Mapping<AttackId>,
    pub buffs: Mapping<BuffId>,
    pub triggers: Mapping<TriggerId>,
    pub cancel_tags: Mapping<CancelTagId>,
    pub attributes: Mapping<AttributeId>,
    pub items: Mapping<ItemId>,
    pub host_effects: Mapping<HostEffectsId>,
    pub keys: Mapping<KeyId>,
    pub statuses: Mapping<StatusId>,
    pub spawns: Mapping<SpawnId>,
    pub effects: Mapping<EffectId>,
    pub variants: Mapping<VariantId>,
    /// As `World::has_teleports_or_minions` was.
    pub had_teleports_or_minions: bool,
    /// Why [`Self::find`] last failed.
    pub refusal: RefCell<Option<String>>,
}

impl Translation {
    pub fn new(old: &Model, new: &Model, had_teleports_or_minions: bool) -> Self {
        macro_rules! by_name {
            ($what:literal, $table:ident) => {
                Mapping::by_name($what, [&old.$table, &new.$table], |it| &it.name)
            };
        }
        let (spawns, effects) = (spawns(old, new), effects(old, new));
        Self {
            units: by_name!("unit", units).unless(|before, after| {
                let pools = |model: &Model, kind: KindId| {
                    Vec::from_iter(
                        model.units[kind].pools.iter().map(|&it| model.pools[it].name.clone()),
                    )
                };
                (pools(old, before) != pools(new, after))
                    .then(|| format!("the unit `{}` has other pools", old.units[before].name))
            }),
            factions: Mapping::by_name("faction", [&old.factions, &new.factions], |it| it),
            actions: by_name!("action", actions),
            attacks: by_name!("attack", attacks),
            buffs: by_name!("buff", buffs)
                .unless(|before, after| changed_form(&old.buffs[before], &new.buffs[after])),
            triggers: by_name!("trigger", triggers),
            cancel_tags: Mapping::by_name(
                "cancel tag",
                [&old.cancel_tags, &new.cancel_tags],
                |it| it,
            ),
            attributes: by_name!("attribute", attributes),
            items: by_name!("item", items).unless(|before, after| {
                let (before, after) = (&old.items[before], &new.items[after]);
                (!before.gear.is_empty() && after.gear.is_empty())
                    .then(|| format!("`host.items` no longer lists `{}`", before.name))
            }),
            host_effects: by_name!("list of effects", host_effects),
            keys: Mapping::by_name("key", [&old.keys, &new.keys], |it| it),
            statuses: by_name!("status", statuses),
            variants: variants(old, new, &spawns, &effects),
            spawns,
            effects,
            had_teleports_or_minions,
            refusal: RefCell::default(),
        }
    }

    #[cold]
    pub fn find<I: Id>(&self, mapping: &Mapping<I>, id: I) -> Result<I, &'static str> {
        mapping.0[id].as_ref().copied().map_err(|reason| {
            self.refusal.replace(Some(format!("{reason}, and the fight still refers to it")));
            "a definition that is gone"
        })
    }
}

/// What a unit keeps of a buff depends on these.
fn changed_form(old: &BuffDef, new: &BuffDef) -> Option<String> {
    type Test = fn(&BuffDef) -> bool;
    let tests: [(&str, Test); 6] = [
        ("whether it has a `duration`", |it| it.duration.is_some()),
        ("whether it has a `period`", |it| it.period.is_some()),
        ("whether it absorbs", |it| it.absorb > 0.0),
        ("its `stack_by`", |it| it.stack_by_source),
        ("its `expire`", |it| it.expires_each),
        ("whether it keeps a magnitude or a formula's result", keeps_values),
    ];
    let (what, _) = tests.into_iter().find(|(_, test)| test(old) != test(new))?;
    Some(format!("the buff `{}` has changed in {what}", old.name))
}

pub fn spawn_title(model: &Model, id: SpawnId) -> String {
    let spawn = &model.spawns[id];
    match &spawn.name {
        Some(name) => format!("the spawn entry `{name}`"),
        None => format!("`spawn.{}`, of `{}`", id.0, model.units[spawn.unit].name),
    }
}

/// An entry without a name is known by its unit and its faction.
fn spawns(old: &Model, new: &Model) -> Mapping<SpawnId> {
    let [before, after] = [old, new].map(|model| {
        model.spawns.values().iter().map(move |spawn: &SpawnDef| {
            let unnamed = (&model.units[spawn.unit].name, &model.factions[spawn.faction]);
            spawn.name.as_ref().ok_or(unnamed)
        })
    });
    Mapping::by_key(before, after, |id| format!("{} is gone", spawn_title(old, id)))
}

/// An effect is known by its list and its kind.
fn effects(old: &Model, new: &Model) -> Mapping<EffectId> {
    let [before, after] = [old, new].map(effect_owners);
    let [old_keys, new_keys] = [(old, &before), (new, &after)].map(|(model, owners)| {
        owners.iter().zip(model.effects.values().iter().map(|effect| discriminant(&effect.kind)))
    });
    Mapping::by_key(old_keys, new_keys, |id: EffectId| {
        format!("an effect of {} is gone", before[id.index()])
    })
}

fn effect_owners(model: &Model) -> Vec<String> {
    let mut owners = vec!["the script".to_owned(); model.effects.len()];
    let mut own = |effects: Effects, path: [&str; 3]| {
        effects.ids().for_each(|id| owners[id.index()] = format!("`{}`", path.join(".")));
    };
    for attack in model.attacks.values() {
        own(attack.on_hit, ["attacks", &attack.name, "on_hit"]);
        own(attack.on_end, ["attacks", &attack.name, "on_end"]);
    }
    for buff in model.buffs.values() {
        own(buff.on_pulse, ["buffs", &buff.name, "on_pulse"]);
        own(buff.on_apply, ["buffs", &buff.name, "on_apply"]);
        own(buff.on_expire, ["buffs", &buff.name, "on_expire"]);
    }
    for action in model.actions.values() {
        action.windows.iter().for_each(|it| own(it.effects, ["actions", &action.name, "windows"]));
    }
    model.triggers.values().iter().for_each(|it| own(it.effects, ["triggers", &it.name, "do"]));
    model
        .host_effects
        .values()
        .iter()
        .for_each(|it| own(it.effects, ["host", "effects", &it.name]));
    owners
}

/// A variant goes with its spawn entry or its summon, and must roll the same things.
fn variants(
    old: &Model,
    new: &Model,
    spawns: &Mapping<SpawnId>,
    effects: &Mapping<EffectId>,
) -> Mapping<VariantId> {
    let mut all: Table<VariantId, _> = old.variants.iter().map(|_| Ok(VariantId::PLAIN)).collect();
    let mut pair = |before: VariantId, after: Result<VariantId, String>, owner: String| {
        let is_alike = |after: &VariantId| rolled(old, before) == rolled(new, *after);
        let changed = || format!("{owner} rolls other attributes or affixes");
        all[before] = after.and_then(|after| Some(after).filter(is_alike).ok_or_else(changed));
    };
    for (id, spawn) in old.spawns.iter().filter(|it| it.1.variant != VariantId::PLAIN) {
        let after = spawns.0[id].clone().map(|id| new.spawns[id].variant);
        pair(spawn.variant, after, spawn_title(old, id));
    }
    for (id, effect) in old.effects.iter() {
        if let Some(summon) = effect.summon().filter(|it| it.variant != VariantId::PLAIN) {
            let variant = |id| new.effects[id].summon().map_or(VariantId::PLAIN, |it| it.variant);
            let owner = format!("a summon of `{}`", old.units[summon.unit].name);
            pair(summon.variant, effects.0[id].clone().map(variant), owner);
        }
    }
    Mapping(all)
}

fn rolled(model: &Model, variant: VariantId) -> Vec<&String> {
    let variant = &model.variants[variant];
    let attributes = variant.personal().map(|id| &model.attributes[id].name);
    attributes.chain(variant.affixes.iter().map(|affix| &affix.label)).collect()
}
