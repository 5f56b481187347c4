//! A contact carries its instance, part, point and direction.

use crate::{load, start};
use fracas_sim::{EventKind, Simulation};

type Seen = ((u32, u32), Option<String>, [f32; 2], [f32; 2]);

fn contacts(simulation: &mut Simulation) -> Vec<Seen> {
    simulation.step().unwrap();
    let round = |point: [f32; 2]| point.map(|value| (value * 1e3).round() / 1e3);
    let contacts = simulation.events().filter_map(|event| match event.kind {
        EventKind::Contact { instance: id, part, point, direction, .. } => {
            Some(((id.born.0, id.number), part.map(str::to_owned), round(point), round(direction)))
        }
        _ => None,
    });
    contacts.collect()
}

#[test]
fn a_contact_says_which_instance_struck_what_where_and_which_way() {
    let mut simulation = start(&load(
        r#"
        format = 1
        units.mage = {}
        # It faces +y, so its head is at [3, 6].
        units.ogre.hurtboxes = [
          { circle = 1, part = "body" },
          { circle = 0.5, offset = [2, 0], part = "head", priority = 1 },
        ]
        attacks.nova = { boxes = [{ circle = 4.5 }] }
        attacks.bolt = { boxes = [{ circle = 0.5 }], speed = 240, range = 20 }
        spawn = [
          { name = "mage", unit = "mage", faction = "red" },
          { unit = "ogre", faction = "blue", at = [3, 4], facing = 90 },
        ]
        script = [
          { tick = 0, unit = "mage", do = [{ launch = "nova" }, { launch = "nova", at = [3, 10] }] },
          { tick = 1, unit = "mage", do = [{ launch = "bolt", at = [-4, 4] }] },
        ]
        "#,
    ));
    let (body, head) = (Some("body".to_owned()), Some("head".to_owned()));
    let novas =
        [((0, 0), body.clone(), [2.4, 3.2], [0.6, 0.8]), ((0, 1), head, [3.0, 6.5], [0.0, -1.0])];
    assert_eq!(contacts(&mut simulation), novas);
    assert_eq!(contacts(&mut simulation), []);
    assert_eq!(contacts(&mut simulation), [((1, 0), body, [2.0, 4.0], [1.0, 0.0])]);
}
