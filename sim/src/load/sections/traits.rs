//! The keys that buffs, units, items and affixes share, and `[statuses.NAME]`.

use super::catalog::Catalog;
use super::vocabulary::Modified;
use crate::base::cold_sort;
use crate::load::reader::{Field, TableReader, unread};
use crate::model::{
    AttributeId, BuffId, Change, Grants, Modifier, Operation, Set, StatusDef, StatusId, Table,
    Traits,
};

pub fn read(fields: &TableReader, catalog: &mut Catalog) -> Traits {
    Traits {
        modifiers: (fields.get("modifiers").items())
            .filter_map(|item| modifier(item, catalog))
            .collect(),
        grants: grants(fields, catalog),
        triggers: catalog.triggers.find_all(fields.get("triggers")),
        swaps: (catalog.actions.keyed(fields.get("swaps")).into_iter())
            .filter_map(|(action, other)| Some((action, catalog.actions.find(other)?)))
            .collect(),
        immune: immune(fields.get("immune"), catalog),
    }
}

pub fn grants(fields: &TableReader, catalog: &mut Catalog) -> Grants {
    let statuses: Set<StatusId> = catalog.statuses.find_all(fields.get("grants"));
    let guard_layers = if statuses.contains(StatusId::GUARD) {
        let listed = fields.get("guard_layers").given();
        listed.map_or(Set::ALL, |list| catalog.vocabulary.layers.find_all(list))
    } else {
        fields.refuse("guard_layers", "needs `guard` in `grants`");
        Set::EMPTY
    };
    let invulnerable_to = catalog.tags.mention_all(fields.get("invulnerable_to"));
    Grants { statuses, invulnerable_to, guard_layers }
}

pub fn statuses(definitions: &[Field], catalog: &mut Catalog) -> Table<StatusId, StatusDef> {
    let built_in = StatusId::BUILT_IN.map(|name| StatusDef {
        name: name.to_owned(),
        forbids: Set::EMPTY,
        stops_walking: false,
    });
    let defined = definitions.iter().map(|field| {
        let fields = field.table();
        StatusDef {
            name: field.key().to_owned(),
            forbids: catalog.categories.mention_all(fields.get("forbids")),
            stops_walking: fields.flag("stops_walking"),
        }
    });
    built_in.into_iter().chain(defined).collect()
}

/// A name may stand for a buff, for a group, or for both.
fn immune(list: Field, catalog: &mut Catalog) -> Vec<BuffId> {
    let mut buffs = Vec::new();
    for item in list.items() {
        let Some(name) = item.name() else { continue };
        let Some(group) = catalog.groups.lookup(name) else {
            buffs.extend(catalog.buffs.find(item));
            continue;
        };
        buffs.extend(catalog.buffs.lookup(name));
        if catalog.may_copy(catalog.group_members[group].len(), item) {
            buffs.extend(&catalog.group_members[group]);
        }
    }
    cold_sort::by(&mut buffs, Ord::cmp);
    buffs.dedup();
    buffs
}

fn modifier(field: Field, catalog: &mut Catalog) -> Option<Modifier> {
    let fields = field.table();
    let tags: Set<_> = catalog.tags.mention_all(fields.get("tags"));
    let change = change(&fields, catalog)?;
    let is_offense = match change {
        Change::Attribute(attribute, _) => AttributeId::OFFENSE.contains(&attribute),
        _ => true,
    };
    if !is_offense && !tags.is_empty() {
        let offense = AttributeId::OFFENSE.map(|id| catalog.vocabulary.attributes.name(id));
        let offense = offense.join("`, `");
        fields.refuse("tags", &format!("can limit only modifiers of damage and of `{offense}`"));
    }
    Some(Modifier { change, tags })
}

fn change(fields: &TableReader, catalog: &mut Catalog) -> Option<Change> {
    let vocabulary = &mut catalog.vocabulary;
    let main = fields.alternative()?;
    match main.key() {
        "attribute" => {
            let operation = operation(fields);
            Some(match vocabulary.subject(main)? {
                Modified::Attribute(attribute) => Change::Attribute(attribute, operation?),
                Modified::Damage(damage_type) => Change::Damage(damage_type, operation?),
            })
        }
        "add" => {
            let amount = fields.get("flat").number();
            Some(Change::Add { damage_type: vocabulary.damage_types.find(main)?, amount: amount? })
        }
        "convert" => {
            let from = vocabulary.damage_types.find(main);
            let into = vocabulary.damage_types.find(fields.get("into"));
            let fraction = fields.get("fraction").number();
            let keep = fields.flag("keep");
            Some(Change::Convert { from: from?, into: into?, fraction: fraction?, keep })
        }
        key => unread(key),
    }
}

fn operation(fields: &TableReader) -> Option<Operation> {
    let field = fields.one_of(&["flat", "increased", "more", "override"])?;
    let operation = match field.key() {
        "flat" => Operation::Flat,
        "increased" => Operation::Increased,
        "more" => Operation::More,
        "override" => Operation::Override,
        key => unread(key),
    };
    field.number().map(operation)
}
