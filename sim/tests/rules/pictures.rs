//! A picture shows what the tick did, and changes nothing.

use crate::repository::{Repository, files_under};
use fracas_sim::explain::Figure;
use fracas_sim::{EventKind, Options, Overrides, Scenario, Simulation};

#[test]
fn impacts_are_the_contacts_of_a_tick_played_without_a_picture() {
    let mut seen = 0;
    for path in
        ["scenarios/cases", "scenarios/cookbook"].map(|it| files_under(it, ".toml")).concat()
    {
        let scenario = Scenario::load(&path, &Repository, &Overrides::default()).unwrap();
        let (attacks, mut options) = (scenario.scenery().attacks, Options::default());
        let mut pictured = Simulation::new(&scenario, options).unwrap();
        options.events = true;
        let mut plain = Simulation::new(&scenario, options).unwrap();
        for _ in 0..scenario.ticks() {
            let picture = pictured.step_pictured(&[]).unwrap();
            plain.step().unwrap();
            let shown = picture.impacts.iter().map(|impact| {
                let by = &picture.attacks[impact.instance as usize];
                let target = picture.bodies[impact.body as usize].id;
                (attacks[by.attack as usize].as_str(), by.source, target, impact.outcome)
            });
            let logged = plain.events().filter_map(|event| match event.kind {
                EventKind::Contact { attack, source, target, outcome, .. } => {
                    Some((attack, source, target, outcome))
                }
                _ => None,
            });
            assert_eq!(shown.collect::<Vec<_>>(), logged.collect::<Vec<_>>(), "{path}");
            seen += picture.impacts.len();
        }
        assert_eq!(pictured.hash(), plain.hash(), "{path}");
    }
    assert!(seen > 50);
}

#[test]
fn a_picture_has_the_state_before_the_blow() {
    let scenario = Scenario::from_toml(
        r#"
        format = 1
        spawn = [
          { name = "mage", unit = "dummy", faction = "red", at = [2, 0] },
          { unit = "dummy", faction = "blue", at = [3, 0] },
        ]
        script = [{ tick = 0, unit = "mage", do = [{ launch = "nova" }] }]
        units.dummy = {}
        attacks.nova = { boxes = [{ circle = 2 }], on_hit = [{ damage = 300 }] }
        "#,
    )
    .unwrap();
    let mut simulation = Simulation::new(&scenario, Options::default()).unwrap();
    let picture = simulation.step_pictured(&[]).unwrap();
    let (victim, nova) = (&picture.bodies[1], &picture.attacks[0].boxes[0]);
    assert_eq!(scenario.scenery().factions[victim.faction as usize], "blue");
    assert_eq!((victim.position, victim.health), ([3.0, 0.0], 100.0));
    assert_eq!((nova.figure, nova.center), (Figure::Circle { radius: 2.0 }, [2.0, 0.0]));
    assert_eq!((picture.impacts[0].body, picture.impacts[0].damage), (1, 300.0));
    assert_eq!(simulation.step_pictured(&[]).unwrap().bodies.len(), 1);
}
