//! The values that reach the model. What users see of loading is tested in `tests/loading`.

use super::{Overrides, Scenario, TABLES, Type};
use crate::base::ids::Tick;
use crate::model::{
    ActionId, AttackId, AttributeId, BuffId, DamageTypeId, Defense, Delivery, EffectId, EffectKind,
    Homing, KeyId, KindId, LayerId, Layout, Mitigation, Order, Place, SpawnFacing, SpawnId,
    Targets,
};
use glam::Vec2;

const EVERY_KEY: &str = include_str!("../../tests/loading/every_key.toml");

fn load(body: &str) -> Scenario {
    Scenario::from_toml(&format!("format = 1\n{body}")).unwrap()
}

/// The table's name, the dotted path and the type of each value with a fixed key.
type FixedKeys = Vec<(&'static str, String, Type)>;

fn gather(value: &toml::Value, takes: Type, path: &str, found: &mut FixedKeys) {
    match (takes, value) {
        (Type::Or(form, _), _) => gather(value, *form, path, found),
        (Type::List(item) | Type::Few(item, _), toml::Value::Array(items)) => {
            for (nth, value) in items.iter().enumerate() {
                gather(value, *item, &format!("{path}.{nth}"), found);
            }
        }
        (Type::Map(entry), toml::Value::Table(entries)) => {
            for (name, value) in entries {
                gather(value, *entry, &format!("{path}.{name}"), found);
            }
        }
        (Type::Table(name), toml::Value::Table(entries)) => {
            let keys = TABLES.iter().find(|keys| keys.name == name).unwrap();
            for row in keys.rows().filter(|row| entries.contains_key(row.name)) {
                let path = format!("{path}.{}", row.name);
                gather(&entries[row.name], row.takes, &path, found);
                found.push((name, path, row.takes));
            }
        }
        _ => {}
    }
}

fn keys_of_the_example() -> FixedKeys {
    let (example, mut found) = (toml::Value::Table(EVERY_KEY.parse().unwrap()), Vec::new());
    gather(&example, Type::Table("scenario"), "", &mut found);
    found
}

/// A key that has a row but is never read is an error, so this shows that each one is read.
#[test]
fn the_example_holds_every_key_and_loads() {
    let scenario = Scenario::from_toml(EVERY_KEY).unwrap();
    // The formulas of `[rules]` replace four of its keys.
    let warnings: Vec<_> = scenario.warnings().iter().map(|it| it.message()).collect();
    assert!(warnings.len() == 4 && warnings.iter().all(|it| it.contains("beside")), "{warnings:?}");
    let found = keys_of_the_example();
    // The example is one text, and an import needs a file.
    for keys in TABLES.iter().filter(|keys| keys.name != "import") {
        assert!(keys.rows().count() <= 128);
        // No section reads `extends`.
        for row in keys.rows().filter(|row| row.name != "extends") {
            let end = format!(".{}", row.name);
            let shown = found.iter().any(|it| it.0 == keys.name && it.1.ends_with(&end));
            assert!(shown, "the example lacks `{}` in {}", row.name, keys.what);
        }
    }
}

#[test]
fn every_definition_offers_extends() {
    for (section, keys) in super::keys::sections() {
        assert!(keys.rows().any(|row| row.name == "extends"), "{section}");
    }
}

/// A word that its reader lacks, or a range that its field cannot hold, would panic.
#[test]
fn every_word_and_the_ends_of_every_range_can_be_read() {
    let scenario = Scenario::from_toml(EVERY_KEY).unwrap();
    for (_, path, takes) in keys_of_the_example() {
        let values = match takes {
            Type::Words(words) | Type::Or(_, words) => {
                words.iter().map(|it| it.to_string()).collect()
            }
            Type::Whole(least, most) => vec![least.to_string(), most.to_string()],
            Type::Time(least, most) => vec![least.to_string(), most.to_string()],
            _ => Vec::new(),
        };
        for value in values {
            let sets = vec![format!("{}={value}", &path[1..])];
            let error = scenario.with(&Overrides { sets, ..Overrides::default() }).err();
            assert!(!format!("{error:?}").contains("must be at"), "{error:?}");
        }
    }
}

#[test]
fn names_become_ids_in_the_stated_orders() {
    let scenario = Scenario::from_toml(EVERY_KEY).unwrap();
    let model = scenario.model();
    let actions: Vec<_> =
        model.actions.values().iter().map(|each| (&*each.name, each.frames)).collect();
    assert_eq!(actions, [("flinch", 5), ("idle", 1), ("slash", 20), ("stance", 10)]);
    let added = model.attributes.values()[AttributeId::BUILT_IN.len()..].iter();
    assert_eq!(
        added.map(|each| &each.name).collect::<Vec<_>>(),
        [
            "resist_physical",
            "resist_fire",
            "resist_ice",
            "resist_lightning",
            "resist_poison",
            "strength"
        ]
    );
    assert_eq!(model.factions.values(), ["neutral", "red", "visitors"]);
    assert_eq!(model.keys.values()[KeyId::BUILT_IN.len()..], ["attack"]);
    assert!(model.script.is_sorted_by_key(|entry| entry.tick));
    assert!(matches!(model.script[0].order, Order::Keys(_)));
    assert!(matches!(model.script[1].order, Order::Hold(_)));
}

#[test]
fn a_unit_gathers_its_gear() {
    let scenario = Scenario::from_toml(EVERY_KEY).unwrap();
    let model = scenario.model();
    let knight = &model.units[KindId(1)];
    let labels: Vec<_> = knight.gear.iter().map(|gear| &gear.label).collect();
    assert_eq!(labels, ["unit knight", "item sword", "affix keen on sword"]);
    assert_eq!(knight.gear[0].traits.immune, [BuffId(0)], "the group `slow` holds `mud`");
    assert_eq!(knight.attributes[model.damage_types[DamageTypeId(5)].resistance.unwrap()], 0.25);
    assert_eq!((knight.rarity_weight, knight.idle), (50.0, ActionId(3)));
    assert_eq!(knight.skill_levels, [(AttackId(2), 3)]);
}

#[test]
fn attacks_keep_their_way_of_moving() {
    let scenario = Scenario::from_toml(EVERY_KEY).unwrap();
    let model = scenario.model();
    let homing = Some(Homing { turn_rate: 90.0, range: 6.0 });
    let [arc, beam, bolt, cut, wheel] = model.attacks.values() else { panic!("five attacks") };
    assert_eq!(arc.delivery, Delivery::Jumps { jumps: 3, range: 5.0, scale: 0.8 });
    assert_eq!(beam.delivery, Delivery::Ray { length: 12.0 });
    assert_eq!(bolt.delivery, Delivery::Flight { speed: 20.0, range: 15.0, homing });
    assert_eq!(cut.delivery, Delivery::Follow);
    assert_eq!(wheel.delivery, Delivery::Orbit { radius: 2.0, speed: -90.0 });
    assert_eq!((cut.duration, cut.max_hits, cut.hit_interval), (u32::MAX, u32::MAX, 1));
    let at_the_end = &model.effects[EffectId(bolt.on_end.start)].kind;
    assert!(matches!(at_the_end, EffectKind::Launch(launch) if launch.placement.at == Place::Here));
}

#[test]
fn defaults_are_those_of_the_format() {
    let scenario = load(
        r#"units.a = {}
        attacks.a = { boxes = [{ circle = 1 }], on_hit = [{ damage = 1 }] }
        spawn = [{ name = "a", unit = "a", faction = "red" }]
        expect = [{ unit = "a", alive = true }]"#,
    );
    let model = scenario.model();
    assert_eq!((model.seed, model.ticks, model.tick_rate), (0, 600, 60));
    assert_eq!((model.expectations[0].tick, model.expectations[0].line), (Tick(599), 5));
    let rules = &model.rules;
    assert_eq!((rules.armor_factor, rules.armor_constant, rules.armor_cap), (5.0, 0.0, 1.0));
    assert_eq!((rules.resist_range, rules.evasion_cap), ([0.0, 0.75], 0.75));
    assert_eq!(rules.mitigation_order, [Mitigation::Armor, Mitigation::Resist]);
    assert_eq!(rules.defense_order, [Defense::Invulnerable, Defense::Counter, Defense::Guard]);
    assert_eq!((model.limits.events, model.limits.units), (4_000_020, 1_000_002));
    let [body] = model.units[KindId(0)].hurtboxes.as_slice() else { panic!("one hurtbox") };
    assert_eq!((body.shape.centered_circle(), body.multiplier), (Some(0.5), 1.0));
    assert!(body.enabled && !body.layers.contains(LayerId::AIR));
    let attack = &model.attacks[AttackId(0)];
    assert_eq!(attack.targets, Targets { enemy: true, ..Targets::default() });
    assert_eq!((attack.duration, attack.max_hits, attack.max_targets), (1, 1, None));
    let effect = &model.effects[EffectId(0)];
    assert!(matches!(effect.kind, EffectKind::Damage { damage_type: DamageTypeId(1), .. }));
    assert_eq!((effect.chance, effect.to_self), (1.0, false));
    let spawn = &model.spawns[SpawnId(0)];
    assert_eq!((spawn.facing, spawn.frame, spawn.count), (SpawnFacing::Degrees(0.0), Some(0), 1));
}

#[test]
fn built_in_values_match_in_any_letter_case() {
    let model = |body: &str| format!("{:?}", load(body).model());
    let body = r#"
        units.a = { brain = "Drift", idle = "Idle", attributes = { Armor = 3 }, rarity = "RARE" }
        buffs.b = { grants = ["Guard"], modifiers = [{ attribute = "Damage_Fire", more = 1 }] }
        triggers.t = { on = "Hit", do = [{ damage = 1, type = "Fire", to = "Self" }], cooldown = "1S" }
        spawn = [{ unit = "a", faction = "Neutral", facing = "Random" }]"#;
    assert_eq!(model(body), model(&body.to_lowercase()));
}

#[test]
fn a_percentage_is_the_very_number_of_its_decimal() {
    for tenths in 0..1000 {
        let (percent, decimal) =
            (format!("{}.{}%", tenths / 10, tenths % 10), format!("0.{tenths:03}"));
        let scenario =
            load(&format!("rules = {{ armor_cap = '{percent}', evasion_cap = {decimal} }}"));
        assert_eq!(scenario.model().rules.armor_cap, scenario.model().rules.evasion_cap);
    }
}

#[test]
fn a_scale_holds_density_and_leaves_named_units_single() {
    let scaled = |scale| {
        let overrides = Overrides { scale: Some(scale), ..Overrides::default() };
        Scenario::from_toml(EVERY_KEY).unwrap().with(&overrides).unwrap()
    };
    let scenario = scaled(4.0);
    let model = scenario.model();
    let [hero, crowd, ..] = model.spawns.values() else { panic!("too few spawns") };
    assert_eq!((hero.count, hero.at), (1, Vec2::new(8.0, -4.0)));
    assert_eq!((crowd.count, crowd.at), (40, Vec2::new(16.0, 0.0)));
    assert_eq!(crowd.layout, Layout::Area(Vec2::new(40.0, 20.0)));
    assert_eq!(model.world.bounds.unwrap().min, Vec2::new(-100.0, -80.0));
    assert_eq!([0.25, 0.001].map(|scale| scaled(scale).unit_count()), [4, 2]);
}
