//! The census adds up to the run's totals, agrees with the events, and depends on no option.

use crate::repository::{Repository, files_under};
use fracas_sim::{Charge, ContentKind, Counts, Options, Overrides, Scenario, Simulation};
use serde_json::{Value, json};
use std::collections::BTreeMap;

fn start(scenario: &Scenario, change: impl FnOnce(&mut Options)) -> Simulation {
    let mut options = Options::default();
    options.census = true;
    change(&mut options);
    Simulation::new(scenario, options).unwrap()
}

fn play(scenario: &Scenario, change: impl FnOnce(&mut Options)) -> Simulation {
    let mut simulation = start(scenario, change);
    (0..scenario.ticks()).for_each(|_| simulation.step().unwrap());
    simulation
}

/// Every rule file and recipe, and each built-in scenario with about a hundred units.
fn scenarios() -> Vec<(String, Scenario)> {
    let folders = ["cases", "rules", "cookbook", "builtin"];
    let paths = folders.iter().flat_map(|name| files_under(&format!("scenarios/{name}"), ".toml"));
    let load = |path: String| {
        let scenario = Scenario::load(&path, &Repository, &Overrides::default()).unwrap();
        let mut smaller = Overrides::default();
        smaller.scale = Some((100.0 / scenario.unit_count() as f64).min(1.0));
        smaller.ticks = Some(scenario.ticks().min(70));
        (path, scenario.with(&smaller).unwrap())
    };
    paths.map(load).collect()
}

fn total(charges: &[Charge]) -> Counts {
    charges.iter().map(|charge| &charge.counts).sum()
}

#[test]
fn charges_add_up_to_the_work_and_depend_on_no_option() {
    let mut everything = Counts::default();
    for (path, scenario) in scenarios() {
        let counted = play(&scenario, |_| {});
        let (charges, work) = (counted.census(), json!(counted.work()));
        let sum = json!(total(&charges));
        for (name, amount) in work.as_object().unwrap() {
            let is_of_no_content = name == "neighbors";
            assert!(is_of_no_content || sum[name] == *amount, "{path}: {name}");
        }
        everything += &total(&charges);

        let split = play(&scenario, |options| (options.threads, options.split_finely) = (3, true));
        assert_eq!(split.census(), charges, "{path}");
        let plain = play(&scenario, |options| options.census = false);
        assert_eq!((plain.hash(), plain.census()), (counted.hash(), Vec::new()), "{path}");
    }
    for (name, amount) in json!(everything).as_object().unwrap() {
        assert!(name == "neighbors" || amount.as_f64() > Some(0.0), "no scenario has any {name}");
    }
}

#[test]
fn a_scenario_written_as_one_text_is_the_same_fight() {
    let mut overrides = Overrides::default();
    overrides.seed = Some(u64::MAX);
    for (path, scenario) in scenarios() {
        let scenario = scenario.with(&overrides).unwrap();
        let again = Scenario::from_toml(&scenario.to_toml()).unwrap();
        let [one, other] =
            [&scenario, &again].map(|each| (each.fingerprint(), play(each, |_| {}).hash()));
        assert_eq!(one, other, "{path}");
    }
}

/// Amounts by a definition's name and the count's.
type Books = BTreeMap<(String, String), f64>;

fn enter_event(books: &mut Books, event: &Value) {
    let text = |key: &str| event[key].as_str().unwrap_or("script");
    let mut add = |name: &str, count: &str, amount| {
        *books.entry((name.to_owned(), count.to_owned())).or_default() += amount;
    };
    match text("event") {
        "contact" if text("outcome") == "hit" => add(text("attack"), "hits", 1.0),
        "contact" => add(text("attack"), text("outcome"), 1.0),
        "trigger" => add(text("trigger"), "triggers", 1.0),
        "damage" => {
            add(text("name"), "blows", 1.0);
            add(text("name"), "damage", event["amount"].as_f64().unwrap());
        }
        _ => {}
    }
}

fn enter_charge(books: &mut Books, charge: &Charge) {
    let counts = json!(charge.counts);
    let names = "hits invulnerable countered guarded clashed evaded triggers blows damage";
    for count in names.split(' ').filter(|count| counts[count].as_f64() > Some(0.0)) {
        let key = (charge.content.name.clone(), count.to_owned());
        *books.entry(key).or_default() += counts[count].as_f64().unwrap();
    }
}

#[test]
fn each_tick_agrees_with_its_events() {
    for (path, scenario) in scenarios() {
        let mut logged = start(&scenario, |options| options.events = true);
        let mut counted = start(&scenario, |_| {});
        for tick in 0..scenario.ticks() {
            logged.step().and_then(|()| counted.step()).unwrap();
            let (mut expected, mut found) = (Books::new(), Books::new());
            logged.events().for_each(|event| enter_event(&mut expected, &json!(event)));
            counted.tick_census().iter().for_each(|charge| enter_charge(&mut found, charge));
            assert!(expected.keys().eq(found.keys()), "{path}, {tick}: {expected:?} {found:?}");
            for (key, amount) in expected {
                assert!((found[&key] - amount).abs() <= 1e-3 + amount * 1e-12, "{path}: {key:?}");
            }
            assert_eq!(counted.tick_counts(), total(&counted.tick_census()));
        }
    }
}

#[test]
fn a_chain_reaction_shows_its_causes_and_depth() {
    let path = "scenarios/cookbook/corpse-explosion.toml";
    let scenario = Scenario::load(path, &Repository, &Overrides::default()).unwrap();
    let line = |Charge { causes, content, depth, counts, .. }: Charge| {
        let names: Vec<_> = causes.into_iter().chain([content]).map(|link| link.name).collect();
        format!(
            "{} {depth}: {} {} {}",
            names.join(">"),
            counts.hits,
            counts.deaths,
            counts.triggers
        )
    };
    let charges = play(&scenario, |_| {}).census().into_iter();
    let lines: Vec<_> =
        charges.filter(|it| it.content.kind != ContentKind::Unit).map(line).collect();
    let expected = [
        "detonate 1: 0 0 1",
        "detonate 2: 0 0 1",
        "detonate>explosion 1: 1 1 0",
        "detonate>explosion 2: 1 1 0",
        "script 0: 0 1 0",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn refused_candidates_are_counted() {
    let scenario = Scenario::from_toml(
        r#"
        format = 1
        ticks = 3
        units.dummy = {}
        spawn = [
          { name = "mage", unit = "dummy", faction = "red" },
          { unit = "dummy", faction = "blue", count = 5, area = [1, 1] },
        ]
        script = [{ tick = 0, unit = "mage", do = [{ launch = "cloud" }] }]
        attacks.cloud = { boxes = [{ circle = 2 }], duration = 3, max_targets = 2 }
        "#,
    );
    let Counts { queries, candidates, duplicate, capped, hits, .. } =
        total(&play(&scenario.unwrap(), |_| {}).census());
    assert_eq!([queries, candidates, duplicate, capped, hits], [3, 15, 4, 9, 2]);
}
