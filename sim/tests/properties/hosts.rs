//! Random commands to random fights: threads, restores, rollbacks and replays change nothing.

use crate::generator::{Fight, TICKS, for_each_fight, generate};
use fracas_sim::host::{Among, Area, Hits, HostError, Order};
use fracas_sim::{
    Counts, EventSet, IndexKind, Options, Overrides, Recording, Scenario, Simulation, Snapshot,
    UnitId,
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const TUNING_TICK: u32 = 17;

struct Draws(u64);

impl Draws {
    fn below(&mut self, end: usize) -> usize {
        self.0 = xxh3_64_with_seed(&[], self.0);
        (self.0 % end as u64) as usize
    }

    fn of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn number(&mut self) -> f32 {
        match self.below(40) {
            0 => self.of(&[f32::NAN, f32::INFINITY, 1e6, -1e6, -0.0, 1e-30]),
            _ => self.below(1400) as f32 / 100.0 - 7.0,
        }
    }

    fn point(&mut self) -> [f32; 2] {
        [self.number(), self.number()]
    }
}

const HOST: &str = "
items.axe = { slot = 'hand', modifiers = [{ attribute = 'max_health', more = 1 }] }
items.bow = { slot = 'hand', swaps = { m0 = 'm1' }, triggers = ['t0'] }
host.items = ['i0', 'axe', 'bow']
host.factions = ['north', 'south']
host.effects.e0 = [{ damage = 'event' }, { buff = 'b0', chance = 0.5 }]
";

/// Each sorts first, so every id changes.
const MORE_DEFINITIONS: &str = "
units._ = {}
buffs._ = {}
items._ = {}
statuses._ = {}
attacks._ = { boxes = [{ circle = 1 }] }
actions._ = { frames = 2 }
host.effects._ = []
";

fn with(scenario: &Scenario, set: &str) -> Scenario {
    let mut overrides = Overrides::default();
    overrides.sets.push(set.to_owned());
    scenario.with(&overrides).unwrap()
}

fn hosted(fight: &Fight, more: &str) -> Scenario {
    let seed = fight.scenario.seed();
    let [first, second] = [0, 1].map(|nth| generate("effect", seed * 4 + nth).replace('\n', " "));
    let mut text = format!("{}{HOST}host.effects.e1 = [{first}, {second}]{more}", fight.text);
    if !more.is_empty() {
        text = text.replacen("attributes = { strength", "attributes = { _ = 1, strength", 1);
    }
    with(&crate::load(&text), ["rules.steering=held", "rules.steering=live"][seed as usize % 2])
}

fn command(simulation: &mut Simulation, draws: &mut Draws) -> Result<(), HostError> {
    let mut id = || UnitId(draws.below(simulation.spawned() as usize + 2) as u32);
    let (unit, other) = (id(), id());
    let order = match draws.below(17) {
        0 | 1 => {
            let (kind, faction) =
                (draws.of(&["u0", "u1", "u2", "?"]), draws.of(&["north", "south"]));
            return simulation.spawn(kind, faction, draws.point(), draws.number()).map(drop);
        }
        2 => return simulation.despawn(unit),
        3 => return simulation.place(unit, draws.point()),
        4 | 5 => {
            return simulation.apply(
                draws.of(&["e0", "e1"]),
                other,
                unit,
                (9.0 * draws.number()).into(),
            );
        }
        6 | 7 => {
            let name =
                draws.of(&["max_health", "armor", "strength", "move_speed", "area", "life_steal"]);
            return simulation.set_attribute(unit, name, (draws.number() + 6.0).into());
        }
        8 => return simulation.equip(unit, draws.of(&["i0", "axe", "bow"])),
        9 => return simulation.unequip(unit, draws.of(&["i0", "axe", "bow"])),
        10 => Order::Walk(draws.point()),
        11 | 12 => Order::GoTo { point: draws.point(), within: draws.of(&[0.0, 0.5]) },
        13 => Order::Target(Some(other)),
        14 => Order::Action(draws.of(&["m0", "m2", "m3", "spell"])),
        15 => Order::Aim(Some(draws.point())),
        _ => {
            draws.of(&[Order::Stop, Order::Face(30.0), Order::Hold("fire"), Order::Release("fire")])
        }
    };
    simulation.order(unit, order)
}

/// They follow from `salt` and the tick. Returns how many were taken.
fn give_commands(simulation: &mut Simulation, salt: u64) -> usize {
    let mut draws =
        Draws(salt << 40 | simulation.scenario().seed() << 16 | u64::from(simulation.tick().0));
    let taken = (0..6).filter(|_| {
        let before = simulation.hash();
        let result = command(simulation, &mut draws);
        assert_eq!(result.is_err(), simulation.hash() == before, "{result:?}");
        result.is_ok()
    });
    taken.count()
}

fn searches(simulation: &Simulation) -> String {
    let mut hits: [Hits; 3] = Default::default();
    let area = Area::Sector { center: [1.0, 0.0], radius: 5.0, angle: 200.0, facing: 90.0 };
    simulation.overlap(area, Among::All, &mut hits[0]).unwrap();
    simulation.ray([-3.0, -2.0], [6.0, 3.0], Among::All, &mut hits[1]).unwrap();
    simulation.nearest([0.0, 0.0], 9.0, 3, Among::Faction("north"), &mut hits[2]).unwrap();
    format!("{hits:?}")
}

/// The hash, the events and some searches after each tick. `meddle` is called between a tick's
/// commands and its step.
fn play(
    simulation: &mut Simulation,
    tuned: &Scenario,
    mut meddle: impl FnMut(&mut Simulation),
) -> Vec<(u64, String)> {
    let tick = |tick| {
        give_commands(simulation, 0);
        if tick == TUNING_TICK {
            simulation.retune(tuned).unwrap();
        }
        meddle(simulation);
        simulation.step().ok()?;
        let events = simulation.events().filter(|_| tick > 0);
        Some((simulation.hash(), format!("{:?}{}", Vec::from_iter(events), searches(simulation))))
    };
    (0..TICKS).map_while(tick).collect()
}

fn start(scenario: &Scenario, change: impl FnOnce(&mut Options)) -> Simulation {
    let mut options = Options::default();
    options.events = true;
    change(&mut options);
    Simulation::new(scenario, options).unwrap()
}

fn roll_back_a_wrong_future(simulation: &mut Simulation) {
    let checkpoint = simulation.checkpoint();
    for _ in 0..3 {
        give_commands(simulation, 1);
        _ = simulation.step();
    }
    simulation.roll_back(&checkpoint).unwrap();
}

#[test]
fn commands_give_one_fight_over_threads_restores_and_rollbacks() {
    let mut ticks = 0;
    for_each_fight(16, |fight| {
        let scenario = hosted(fight, "");
        let tuned = with(&hosted(fight, MORE_DEFINITIONS), "units.u0.attributes.max_health=77");
        let expected = play(&mut start(&scenario, |_| {}), &tuned, |_| {});
        ticks += expected.len();

        let mut restored = start(&scenario, |it| it.index = IndexKind::RTree);
        let mut draws = Draws(scenario.seed());
        let actual = play(&mut restored, &tuned, |simulation| match draws.below(4) {
            0 => {
                let bytes = simulation.snapshot().unwrap().into_bytes();
                let mut options = Options::default();
                (options.threads, options.split_finely, options.events) = (2, true, true);
                *simulation =
                    Simulation::resume(&Snapshot::from_bytes(bytes).unwrap(), options).unwrap();
            }
            1 => simulation.restore(&simulation.snapshot().unwrap()).unwrap(),
            2 => roll_back_a_wrong_future(simulation),
            _ => simulation.shuffle_storage(5),
        });
        assert_eq!(actual, expected);

        let mut recorded =
            start(&scenario, |it| (it.threads, it.split_finely, it.shared_pool) = (3, true, true));
        recorded.start_recording().unwrap();
        let actual = play(&mut recorded, &tuned, |simulation| {
            (draws.below(4) == 0).then(|| roll_back_a_wrong_future(simulation));
        });
        assert_eq!(actual, expected);
        let recording = Recording::from_bytes(&recorded.recording().unwrap().to_bytes()).unwrap();
        assert_eq!(recording.ticks() as usize, expected.len());
        let mut replay = recording.start(Options::default()).unwrap();
        for (hash, _) in &expected {
            replay.step_explained(&[UnitId(0), UnitId(5)]).unwrap();
            assert_eq!(replay.hash(), *hash);
        }
    });
    assert!(ticks > 300, "{ticks}");
}

#[test]
fn tuning_that_only_renumbers_definitions_changes_nothing() {
    let mut taken = 0;
    for_each_fight(16, |fight| {
        let scenarios = [hosted(fight, ""), hosted(fight, MORE_DEFINITIONS)];
        let [mut plain, mut tuned] = [0, 1].map(|_| start(&scenarios[0], |_| {}));
        for tick in 0..TICKS {
            taken += give_commands(&mut plain, 0);
            give_commands(&mut tuned, 0);
            tuned.retune(&scenarios[1]).unwrap();
            if tick % 2 == 0 {
                tuned.retune(&scenarios[0]).unwrap();
                assert_eq!(tuned.difference(&plain), None);
            }
            if plain.step().is_err() {
                break;
            }
            tuned.step().unwrap();
            assert!(tick == 0 || plain.events().eq(tuned.events()), "tick {tick}");
        }
    });
    assert!(taken > 1000, "{taken}");
}

#[test]
fn some_kinds_of_event_are_those_of_the_whole_log_and_the_census_adds_up() {
    let sets = [
        ("damage despawn", EventSet::DAMAGE | EventSet::DESPAWN),
        ("contact cost death", EventSet::CONTACT | EventSet::COST | EventSet::DEATH),
        (
            "buff action gain launch",
            EventSet::BUFF | EventSet::ACTION | EventSet::GAIN | EventSet::LAUNCH,
        ),
        (
            "spawn heal stagger reaction",
            EventSet::SPAWN | EventSet::HEAL | EventSet::STAGGER | EventSet::REACTION,
        ),
        (
            "trigger taunt teleport refused",
            EventSet::TRIGGER | EventSet::TAUNT | EventSet::TELEPORT | EventSet::REFUSED,
        ),
    ];
    let mut seen = [0; 5];
    for_each_fight(8, |fight| {
        let scenario = hosted(fight, "");
        let mut whole = start(&scenario, |it| it.census = true);
        let mut parts = sets.map(|_| start(&scenario, |_| {}));
        for tick in 0..TICKS {
            give_commands(&mut whole, 0);
            if whole.step().is_err() {
                return;
            }
            for (nth, ((names, kinds), part)) in sets.iter().zip(&mut parts).enumerate() {
                part.keep_events(*kinds);
                give_commands(part, 0);
                part.step().unwrap();
                let wanted = whole.events().filter(|event| {
                    let name = serde_json::json!(event)["event"].clone();
                    names.split(' ').any(|it| name == it)
                });
                assert!(
                    part.events().eq(wanted) && part.hash() == whole.hash(),
                    "{names}, tick {tick}"
                );
                seen[nth] += part.events().count();
            }
        }
        whole.retune(&hosted(fight, MORE_DEFINITIONS)).unwrap();
        let (counts, work) =
            (whole.census().iter().map(|it| &it.counts).sum::<Counts>(), whole.work());
        assert_eq!(
            (counts.unit_ticks, counts.deaths, counts.blows),
            (work.unit_ticks, work.deaths, work.blows)
        );
        assert_eq!(counts.cells_searched, work.cells_searched);
    });
    assert!(seen.iter().all(|&count| count > 50), "{seen:?}");
}
