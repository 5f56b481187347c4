//! The keys that buffs, units, items and affixes share, and `[statuses.NAME]`.

use super::catalog::Catalog;
use super::modifier;
use crate::base::cold_sort;
use crate::load::reader::{Field, TableReader};
use crate::model::{BuffId, Grants, Set, StatusDef, StatusId, Table, Traits};

pub fn read(fields: &TableReader, catalog: &mut Catalog) -> Traits {
    let in_buff = fields.is_of("buff");
    Traits {
        modifiers: (fields.get("modifiers").items())
            .filter_map(|item| modifier::read(item, in_buff, catalog))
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
