//! Which keys hold names, and of what. The table of keys knows only some of this.

use fracas_sim::tooling::{KeyRow, KeyTable, TABLES, Type};

/// Those that the editor changes.
pub const SECTIONS: [&str; 5] = ["actions", "attacks", "buffs", "triggers", "units"];

pub fn table(name: &str) -> &'static KeyTable {
    TABLES.iter().find(|keys| keys.name == name).expect("each `Type::Table` names a table")
}

/// The sort of name that a key's value is, or each entry of it: a section, or a part of the
/// scenario's vocabulary.
pub fn of_values(table: &KeyTable, row: &KeyRow) -> Option<&'static str> {
    Some(match (table.name, row.name, row.takes) {
        (_, _, Type::Name(section)) if !section.is_empty() => section,
        (_, "extends", _) => {
            let holds =
                |it: &&KeyRow| matches!(it.takes, Type::Map(Type::Table(of)) if *of == table.name);
            TABLES[0].rows().find(holds)?.name
        }
        ("unit", "actions", _) | (_, "swaps", _) => "actions",
        ("unit", "buffs", _) | (_, "buff" | "dispel" | "has_buff" | "immune", _) => "buffs",
        ("scenario", ..) => return None,
        (_, "triggers", _) => "triggers",
        ("unit", "brain", _) => "brains",
        ("unit", "pools", _) | ("effect", "gain", _) => "pools",
        ("unit", "tags", _) => return None,
        (_, "tags" | "dispel_tag" | "invulnerable_to", _) => "tags",
        ("effect", "type", _) | (_, "absorb_types", _) => "damage_types",
        ("modifier", "add" | "convert" | "into" | "penetrate", _) => "damage_types",
        ("modifier", "attribute", _) => "modified",
        (_, "grants", _) => "statuses",
        (_, "layers" | "mask" | "guard_layers", _) => "layers",
        (_, "cancel" | "open_cancel" | "tag", _) => "cancel_tags",
        (_, "category", _) => "categories",
        (_, "keys" | "hold", _) => "keys",
        (_, "part" | "hurtboxes_on" | "hurtboxes_off", _) => "parts",
        _ => return None,
    })
}

/// As [`of_values`], for the keys of a table such as `cost`.
pub fn of_keys(row: &KeyRow) -> Option<&'static str> {
    Some(match row.name {
        _ if !matches!(row.takes, Type::Map(_)) => return None,
        "attributes" | "scale" => "attributes",
        "cost" | "pools" => "pools",
        "skill_levels" => "attacks",
        "swaps" => "actions",
        "stacks" => "buffs",
        "hurtbox_priority" => "parts",
        section => SECTIONS.into_iter().find(|it| *it == section)?,
    })
}
