//! Plays one action against dummies, with the draft's own definitions and rules.

use super::draft::Draft;
use super::splice::to_toml;
use fracas_sim::{Options, Overrides, Scenario, Simulation};
use serde::Deserialize;
use serde_json::{Map, Value, json};

const MOST_TICKS: u32 = 1200;
const MOST_DUMMIES: usize = 50;
/// Bodies, instances and events, over all ticks.
const MOST_SHOWN: usize = 100_000;
const DUMMY_HEALTH: u32 = 1000;

#[derive(Deserialize)]
pub struct PreviewRequest {
    action: String,
    /// Kinds of unit; absent, a plain one.
    actor: Option<String>,
    dummy: Option<String>,
    /// Each dummy's x, y and facing. The actor is at the origin and faces +x.
    places: Vec<[f32; 3]>,
    ticks: u32,
}

pub fn play(draft: &Draft, setup: &PreviewRequest) -> Result<Value, String> {
    let scenario = stage(draft, setup)?;
    let mut options = Options::default();
    options.events = true;
    let mut simulation = Simulation::new(&scenario, options).map_err(|error| error.to_string())?;
    let (mut pictures, mut events) = (Vec::new(), Vec::new());
    let (mut drawn, mut stopped) = (0, None);
    for tick in 0..setup.ticks {
        if tick == MOST_TICKS || drawn + events.len() > MOST_SHOWN {
            stopped = Some(format!("The preview holds only the first {tick} ticks."));
            break;
        }
        match simulation.step_pictured(&[]) {
            Ok(picture) => {
                drawn += picture.bodies.len() + picture.attacks.len();
                pictures.push(picture);
            }
            Err(limit) => {
                stopped = Some(format!("The preview's limits stopped it: {limit}"));
                break;
            }
        }
        events.extend(simulation.events().map(|event| json!(event)));
    }
    let scenery = scenario.scenery();
    Ok(json!({ "scenery": scenery, "pictures": pictures, "events": events, "stopped": stopped }))
}

/// The draft with an empty world, in which the actor is unit 0 and the dummies follow.
fn stage(draft: &Draft, setup: &PreviewRequest) -> Result<Scenario, String> {
    if !(1..=MOST_DUMMIES).contains(&setup.places.len()) {
        return Err(format!("a preview takes 1 to {MOST_DUMMIES} dummies"));
    }
    let [units, actions] = draft.definitions(["units", "actions"]);
    let mut units: Map<_, _> = units.into_iter().map(|it| (it.name, json!(it.value))).collect();
    let actor = add_stand_in(&mut units, "actor", setup.actor.as_deref())?;
    let dummy = add_stand_in(&mut units, "dummy", setup.dummy.as_deref())?;

    let mut spawn = vec![json!({ "name": "actor", "unit": actor, "faction": "red" })];
    spawn.extend(setup.places.iter().enumerate().map(|(nth, &[x, y, facing])| {
        let name = format!("dummy{nth}");
        json!({ "name": name, "unit": dummy, "faction": "blue", "at": [x, y], "facing": facing })
    }));
    let mut script = vec![
        json!({ "tick": 0, "unit": "actor", "aim": &setup.places[0][..2] }),
        json!({ "tick": 0, "unit": "actor", "do": [{ "action": setup.action }] }),
    ];
    let action = actions.iter().find(|it| it.name == setup.action);
    let held = action.and_then(|it| it.value.get("hold"));
    script.extend(held.map(|key| json!({ "tick": 1, "unit": "actor", "hold": [key] })));

    let most = MOST_SHOWN / 5;
    let replaced = [
        ("units", json!(units)),
        ("spawn", json!(spawn)),
        ("script", json!(script)),
        ("expect", json!([])),
        ("world", json!({})),
        ("terrain", json!({})),
        ("limits", json!({ "events": most, "instances": most, "candidates": most, "units": most })),
    ];
    let mut overrides = Overrides::default();
    for (key, value) in replaced {
        let value = to_toml(&value).ok_or("a dummy stands too far away")?;
        overrides.sets.push(format!("{key}={value}"));
    }
    draft.load(&overrides).map_err(|error| {
        error.diagnostics().iter().map(|it| it.message()).collect::<Vec<_>>().join("\n")
    })
}

/// Adds a copy of a kind that has no brain, and returns its name.
fn add_stand_in(
    units: &mut Map<String, Value>,
    role: &str,
    kind: Option<&str>,
) -> Result<String, String> {
    let mut unit = match kind {
        Some(kind) => units.get(kind).ok_or(format!("there is no unit `{kind}`"))?.clone(),
        None => json!({ "attributes": { "max_health": DUMMY_HEALTH } }),
    };
    if let Some(keys) = unit.as_object_mut() {
        // It holds all that it inherits, and its base would give the brain back.
        keys.remove("extends");
        keys.remove("brain");
    }
    let mut name = role.to_owned();
    while units.contains_key(&name) {
        name.push('_');
    }
    units.insert(name.clone(), unit);
    Ok(name)
}
