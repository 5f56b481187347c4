//! Every name of a scenario, gathered first so that sections may name one another in any order.

use super::ready_made;
use super::vocabulary::Vocabulary;
use crate::load::lint::Consequence;
use crate::load::reader::{Field, Mentions, NameId, Names, TableReader};
use crate::load::report::{Report, Span};
use crate::model::{
    ActionId, AttackId, AttributeId, BrainId, BuffId, CancelTagId, CategoryId, Effect, EffectId,
    FactionId, FormulaDef, FormulaId, GroupId, KeyId, KindId, PartId, PoolId, SpawnId, StatusId,
    Table, TagId, TriggerId, UnitTagId, Variant, VariantId, salt_of,
};

const IDLE: &str = "idle";

/// The most values that may be copied from one definition into others, such as an item's modifiers
/// into each unit that has it. Without a limit, a small file could ask for any amount of memory.
const MOST_COPIES: usize = 16_000_000;

/// The entries of each table of definitions, in id order.
pub struct Definitions<'a> {
    pub units: Vec<Field<'a>>,
    pub actions: Vec<Field<'a>>,
    pub attacks: Vec<Field<'a>>,
    pub buffs: Vec<Field<'a>>,
    pub triggers: Vec<Field<'a>>,
    pub pools: Vec<Field<'a>>,
    pub brains: Vec<Field<'a>>,
    pub items: Vec<Field<'a>>,
    pub affixes: Vec<Field<'a>>,
    pub statuses: Vec<Field<'a>>,
    pub terrains: Vec<Field<'a>>,
}

impl<'a> Definitions<'a> {
    pub fn gather(top: &TableReader<'a>, ready_made_brains: Field<'a>) -> Self {
        let entries = |section| top.get(section).entries().collect::<Vec<_>>();
        let mut actions = entries("actions");
        if let Err(place) = actions.binary_search_by_key(&IDLE, |action| action.key()) {
            actions.insert(place, top.get("actions").child(IDLE, None));
        }
        Self {
            units: entries("units"),
            actions,
            attacks: entries("attacks"),
            buffs: entries("buffs"),
            triggers: entries("triggers"),
            pools: entries("pools"),
            brains: ready_made::definitions(top.get("brains"), ready_made_brains),
            items: entries("items"),
            affixes: entries("affixes"),
            statuses: entries("statuses"),
            terrains: entries("terrain"),
        }
    }
}

#[derive(Default)]
pub struct Formulas {
    pub table: Table<FormulaId, FormulaDef>,
    pub places: Table<FormulaId, Span>,
    /// The next one's.
    pub salt: u64,
}

impl Formulas {
    /// The formulas that follow are this definition's, and roll by its name.
    pub fn begin(&mut self, definition: Field) {
        self.salt = salt_of(definition.key());
    }
}

/// An attribute, and a formula that it follows from.
pub type Derivation = (AttributeId, FormulaId);

pub struct Catalog {
    pub vocabulary: Vocabulary,
    pub units: Names<KindId>,
    pub actions: Names<ActionId>,
    pub attacks: Names<AttackId>,
    pub buffs: Names<BuffId>,
    pub triggers: Names<TriggerId>,
    pub pools: Names<PoolId>,
    pub brains: Names<BrainId>,
    pub items: Names<NameId>,
    pub affixes: Names<NameId>,
    pub statuses: Names<StatusId>,
    pub terrains: Names<NameId>,
    pub terrain_symbols: Table<NameId, Option<u8>>,
    pub factions: Names<FactionId>,
    pub groups: Names<GroupId>,
    pub group_members: Table<GroupId, Vec<BuffId>>,
    pub rarities: Names<NameId>,
    pub rarity_weights: Table<NameId, f64>,
    pub spawn_names: Names<NameId>,
    pub named_spawns: Table<NameId, SpawnId>,
    pub tags: Mentions<TagId>,
    pub unit_tags: Mentions<UnitTagId>,
    pub cancel_tags: Mentions<CancelTagId>,
    pub categories: Mentions<CategoryId>,
    pub parts: Mentions<PartId>,
    pub keys: Mentions<KeyId>,
    pub effects: Table<EffectId, Effect>,
    pub consequences: Table<EffectId, Consequence>,
    pub effect_places: Table<EffectId, Span>,
    pub launches: Vec<(AttackId, Span)>,
    /// The launches with `lock`.
    pub locks: Vec<(AttackId, Span)>,
    pub formulas: Formulas,
    pub derivations: Vec<Derivation>,
    pub variants: Table<VariantId, Variant>,
    copies: usize,
}

impl Catalog {
    /// Definitions that get no id are taken out of `definitions`.
    pub fn new(top: &TableReader, definitions: &mut Definitions) -> Self {
        let mut statuses = Names::new("status", &StatusId::BUILT_IN);
        definitions.statuses.retain(|status| {
            statuses.define(status.key(), status.key_span(), status.report()).is_some()
        });
        let mut catalog = Self {
            vocabulary: Vocabulary::read(top),
            units: Names::of_definitions("unit", &mut definitions.units),
            actions: Names::of_definitions("action", &mut definitions.actions),
            attacks: Names::of_definitions("attack", &mut definitions.attacks),
            buffs: Names::of_definitions("buff", &mut definitions.buffs),
            triggers: Names::of_definitions("trigger", &mut definitions.triggers),
            pools: Names::of_definitions("pool", &mut definitions.pools),
            brains: ready_made::names(&mut definitions.brains),
            items: Names::of_definitions("item", &mut definitions.items),
            affixes: Names::of_definitions("affix", &mut definitions.affixes),
            statuses,
            terrains: Names::of_definitions("terrain", &mut definitions.terrains),
            terrain_symbols: Table::default(),
            factions: Names::new("faction", &["neutral"]),
            groups: Names::new("group", &[]),
            group_members: Table::default(),
            rarities: Names::new("rarity", &[]),
            rarity_weights: Table::default(),
            spawn_names: Names::new("spawn name", &[]),
            named_spawns: Table::default(),
            tags: Mentions::new("tag", &[]),
            unit_tags: Mentions::new("unit tag", &[]),
            cancel_tags: Mentions::new("cancel tag", &[]),
            categories: Mentions::new("category", &[]),
            parts: Mentions::new("part", &[]),
            keys: Mentions::new("input key", &KeyId::BUILT_IN),
            effects: Table::default(),
            consequences: Table::default(),
            effect_places: Table::default(),
            launches: Vec::new(),
            locks: Vec::new(),
            formulas: Formulas::default(),
            derivations: Vec::new(),
            variants: [Variant::default()].into_iter().collect(),
            copies: 0,
        };
        catalog.gather_groups(&definitions.buffs);
        catalog
    }

    /// The spawn entry that the field names.
    pub fn spawn(&mut self, field: Field) -> Option<SpawnId> {
        self.spawn_names.find(field).map(|name| self.named_spawns[name])
    }

    /// The symbol of the terrain that the field names.
    pub fn terrain(&mut self, field: Field) -> Option<u8> {
        self.terrains.find(field).and_then(|name| self.terrain_symbols[name])
    }

    /// Whether there is room for so many more copied values. The first refusal is reported.
    pub fn may_copy(&mut self, count: usize, field: Field) -> bool {
        let had_room = self.copies <= MOST_COPIES;
        self.copies = self.copies.saturating_add(count);
        if had_room && self.copies > MOST_COPIES {
            field.error(format!(
                "the attributes, offense, gear and immunities of all definitions pass the limit of \
                 {MOST_COPIES} values"
            ));
        }
        self.copies <= MOST_COPIES
    }

    /// A host may spawn any unit, and request any action.
    pub fn warn_of_unused(&self, has_host: bool, report: &Report) {
        if !has_host {
            self.units.warn_of_unused(report);
            self.actions.warn_of_unused(report);
        }
        self.attacks.warn_of_unused(report);
        self.buffs.warn_of_unused(report);
        self.triggers.warn_of_unused(report);
        self.pools.warn_of_unused(report);
        self.brains.warn_of_unused(report);
        self.items.warn_of_unused(report);
        self.affixes.warn_of_unused(report);
        self.statuses.warn_of_unused(report);
    }

    fn gather_groups(&mut self, buffs: &[Field]) {
        let groups: Table<BuffId, _> =
            buffs.iter().map(|buff| self.groups.intern(buff.peek("group"))).collect();
        self.group_members = self.groups.to_table().iter().map(|_| Vec::new()).collect();
        for (buff, group) in groups.iter() {
            if let Some(group) = *group {
                self.group_members[group].push(buff);
            }
        }
    }
}
