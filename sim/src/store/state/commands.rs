//! How a host's commands and journeys are stored.

use super::codec::{
    Decoder, Encoder, Flaw, Known, Stored, UNKNOWN_FIELD, put_fields, require, stored, take_fields,
};
use crate::base::ids::UnitId;
use crate::rules::keys::Controls;
use crate::world::command::{Command, Verb};
use crate::world::host::Journey;

stored!(Journey { point, within; waypoint });
stored!(Controls { ; keys, heading, aim }, |controls, _| {
    require(controls.heading.length() <= 1.001, "a walk at more than full speed")
});

/// Units are plain numbers, since they may be yet to spawn. A command is checked as it is admitted.
impl Stored for Command {
    fn put(&self, out: &mut Encoder) {
        self.unit.0.put(out);
        match self.verb {
            Verb::Spawn { kind, faction, position, facing } => {
                (0u8, ((kind, faction), (position, facing))).put(out);
            }
            Verb::Despawn => 1u8.put(out),
            Verb::Place(to) => (2u8, to).put(out),
            Verb::Walk(way) => (3u8, way).put(out),
            Verb::GoTo { point, within } => (4u8, (point, within)).put(out),
            Verb::Face(degrees) => (5u8, degrees).put(out),
            Verb::Aim(point) => (6u8, point).put(out),
            Verb::Target(target) => (7u8, target.map(|id| id.0)).put(out),
            Verb::Action(action) => (8u8, action).put(out),
            Verb::Hold(key) => (9u8, key).put(out),
            Verb::Release(key) => (10u8, key).put(out),
            Verb::Apply { effects, source, amount } => {
                (11u8, (effects, (source.0, amount))).put(out)
            }
            Verb::SetAttribute(attribute, value) => (12u8, (attribute, value)).put(out),
            Verb::Equip(item) => (13u8, item).put(out),
            Verb::Unequip(item) => (14u8, item).put(out),
        }
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        let unit = UnitId(Stored::take(from)?);
        let verb = match u8::take(from)? {
            0 => {
                let ((kind, faction), (position, facing)) = Stored::take(from)?;
                Verb::Spawn { kind, faction, position, facing }
            }
            1 => Verb::Despawn,
            2 => Verb::Place(Stored::take(from)?),
            3 => Verb::Walk(Stored::take(from)?),
            4 => Verb::GoTo { point: Stored::take(from)?, within: Stored::take(from)? },
            5 => Verb::Face(Stored::take(from)?),
            6 => Verb::Aim(Stored::take(from)?),
            7 => Verb::Target(<Option<u32> as Stored>::take(from)?.map(UnitId)),
            8 => Verb::Action(Stored::take(from)?),
            9 => Verb::Hold(Stored::take(from)?),
            10 => Verb::Release(Stored::take(from)?),
            11 => {
                let (effects, (source, amount)) = Stored::take(from)?;
                Verb::Apply { effects, source: UnitId(source), amount }
            }
            12 => Verb::SetAttribute(Stored::take(from)?, Stored::take(from)?),
            13 => Verb::Equip(Stored::take(from)?),
            14 => Verb::Unequip(Stored::take(from)?),
            _ => return Err("a command of no known kind"),
        };
        require(verb.check_numbers().is_ok(), "a command with a number out of range")?;
        Ok(Self { unit, verb })
    }
}
