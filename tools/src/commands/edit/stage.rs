//! The scenario of a preview: the draft's definitions and rules, with an actor and some dummies.

use super::draft::Draft;
use super::splice::to_toml;
use fracas_sim::tooling::{self, Definition};
use fracas_sim::{Overrides, Scenario};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const MOST_DUMMIES: usize = 50;
const MOST_AT_ONCE: usize = 20_000;
const PLAIN_HEALTH: u32 = 1000;
/// The ticks between the blows that try a trigger.
const BEAT: u32 = 20;

#[derive(Deserialize)]
pub struct Setup {
    /// What is tried.
    section: String,
    name: String,
    /// Kinds of unit; absent, a plain one.
    actor: Option<String>,
    dummy: Option<String>,
    dummies: Vec<Dummy>,
    /// For how many ticks an action's `hold` key is down.
    #[serde(default)]
    hold: u32,
}

/// The actor is at the origin and faces +x.
#[derive(Deserialize)]
struct Dummy {
    at: [f32; 2],
    facing: f32,
    #[serde(default)]
    ally: bool,
}

/// The actor is unit 0, and the dummies follow.
pub struct Stage {
    pub scenario: Scenario,
    /// The tick of the script's last entry.
    pub last_order: u32,
    /// The actor has its brain, and may act at any time.
    pub thinks: bool,
}

pub fn build(draft: &Draft, setup: &Setup) -> Result<Stage, String> {
    if !(1..=MOST_DUMMIES).contains(&setup.dummies.len()) {
        return Err(format!("a preview takes 1 to {MOST_DUMMIES} dummies"));
    }
    let sections = ["units", "attacks", &setup.section];
    let [mut units, mut attacks, tried] =
        tooling::definitions(&draft.root, &draft.source(), sections).map(by_name);
    let tried = tried.get(&setup.name).ok_or(format!("there is no `{}`", setup.name))?;
    let is_unit = setup.section == "units";
    let actor = if is_unit { Some(&setup.name) } else { setup.actor.as_ref() };
    let (mut actor, mut dummy) =
        (stand_in(&units, actor)?, stand_in(&units, setup.dummy.as_ref())?);
    dummy.remove("brain");
    let thinks = is_unit && actor.contains_key("brain");
    if !thinks {
        actor.remove("brain");
    }

    let mut script = vec![json!({ "tick": 0, "unit": "actor", "aim": setup.dummies[0].at })];
    let mut replaced = Vec::new();
    let order = |effect| json!({ "tick": 0, "unit": "actor", "target": "dummy0", "do": [effect] });
    match setup.section.as_str() {
        "actions" => script.extend(action(&setup.name, tried, setup.hold)),
        "attacks" => script.push(order(json!({ "launch": setup.name }))),
        "buffs" => script.push(order(json!({ "buff": setup.name }))),
        "triggers" => {
            arm(&mut actor, &setup.name, tried, setup.actor.is_none());
            script.extend(sparring(&mut attacks, tried));
            replaced.push(("attacks", json!(attacks)));
        }
        _ => {}
    }
    let (actor, dummy) =
        (add(&mut units, "actor", actor.into()), add(&mut units, "dummy", dummy.into()));
    let mut spawn = vec![json!({ "name": "actor", "unit": actor, "faction": "red" })];
    for (nth, Dummy { at, facing, ally }) in setup.dummies.iter().enumerate() {
        let (name, side) = (format!("dummy{nth}"), if *ally { "red" } else { "blue" });
        spawn.push(
            json!({ "name": name, "unit": dummy, "faction": side, "at": at, "facing": facing }),
        );
        // So that healing shows.
        let wound = json!([{ "damage": 0.5, "of": "max_health", "type": "true" }]);
        script.splice(..0, ally.then(|| json!({ "tick": 0, "unit": name, "do": wound })));
    }
    let last_order = script.iter().filter_map(|it| it["tick"].as_u64()).max().unwrap_or(0) as u32;
    let most = MOST_AT_ONCE;
    replaced.extend([
        ("units", json!(units)),
        ("spawn", json!(spawn)),
        ("script", json!(script)),
        ("ticks", json!(last_order.saturating_add(1))),
        ("expect", json!([])),
        ("world", json!({})),
        ("limits", json!({ "events": most, "instances": most, "candidates": most, "units": most })),
    ]);
    // A trigger may name a terrain, and the terrain of a Tiled map needs that map.
    let scenario = load(draft, &replaced).or_else(|_| {
        replaced.push(("terrain", json!({})));
        load(draft, &replaced)
    })?;
    Ok(Stage { scenario, last_order, thinks })
}

fn load(draft: &Draft, replaced: &[(&str, Value)]) -> Result<Scenario, String> {
    let mut overrides = Overrides::default();
    for (key, value) in replaced {
        let value = to_toml(value).ok_or("a dummy stands too far away")?;
        overrides.sets.push(format!("{key}={value}"));
    }
    draft.load(&overrides).map_err(|error| {
        error.diagnostics().iter().map(|it| it.message()).collect::<Vec<_>>().join("\n")
    })
}

type Table = Map<String, Value>;

fn by_name(definitions: Vec<Definition>) -> Table {
    definitions.into_iter().map(|it| (it.name, json!(it.value))).collect()
}

fn stand_in(units: &Table, kind: Option<&String>) -> Result<Table, String> {
    let plain = json!({ "attributes": { "max_health": PLAIN_HEALTH } });
    let unit =
        kind.map_or(Ok(&plain), |it| units.get(it).ok_or(format!("there is no unit `{it}`")))?;
    let mut unit = unit.as_object().cloned().unwrap_or_default();
    // It holds all that it inherits, and its base would give a brain back.
    unit.remove("extends");
    Ok(unit)
}

/// Returns the name, which is one that was free.
fn add(section: &mut Table, name: &str, definition: Value) -> String {
    let mut name = name.to_owned();
    while section.contains_key(&name) {
        name.push('_');
    }
    section.insert(name.clone(), definition);
    name
}

fn action(name: &str, action: &Value, hold: u32) -> Vec<Value> {
    let mut script = vec![json!({ "tick": 0, "unit": "actor", "do": [{ "action": name }] })];
    if let Some(key) = action.get("hold") {
        script.push(json!({ "tick": 1, "unit": "actor", "hold": [key] }));
        script.push(json!({ "tick": hold.max(2), "unit": "actor", "release": [key] }));
    }
    script
}

/// Gives the actor a trigger, and a plain one the critical hits that it may wait for.
fn arm(actor: &mut Table, name: &str, trigger: &Value, is_plain: bool) {
    if let Value::Array(owned) = actor.entry("triggers").or_insert(json!([]))
        && !owned.contains(&json!(name))
    {
        owned.push(name.into());
    }
    if is_plain && trigger["on"] == "crit" {
        actor["attributes"]["crit_chance"] = 1.into();
    }
}

/// The actor and the first dummy trade blows, until the one that the trigger needs is dead.
fn sparring(attacks: &mut Table, trigger: &Value) -> Vec<Value> {
    let (out, back) = (["actor", "dummy0"], ["dummy0", "actor"]);
    let tags = trigger.get("tags").cloned().unwrap_or(json!([]));
    let mut blow = |name, effect| {
        let (boxes, targets) = (json!([{ "circle": 0.1 }]), ["enemy", "ally"]);
        let attack =
            json!({ "boxes": boxes, "on_hit": [effect], "targets": targets, "tags": tags });
        add(attacks, name, attack)
    };
    let light = blow("test_blow", json!({ "damage": 10 }));
    let mut heavy = |share| {
        blow("heavy_test_blow", json!({ "damage": share, "of": "max_health", "type": "true" }))
    };
    let last = match trigger["on"].as_str() {
        Some("kill") => Some((out, heavy(1.0))),
        Some("death") => Some((back, heavy(1.0))),
        Some("health_below") => Some((back, heavy(0.85))),
        _ => None,
    };
    let order = |(nth, ([unit, target], attack)): (u32, ([&str; 2], String))| {
        let launch = json!({ "launch": attack, "at": "target" });
        json!({ "tick": nth * BEAT, "unit": unit, "target": target, "do": [launch] })
    };
    (0..).zip([(out, light.clone()), (back, light)].into_iter().chain(last)).map(order).collect()
}
