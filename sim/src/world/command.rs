//! One thing that a host asks for.

use crate::base::ids::UnitId;
use crate::model::{
    ActionId, AttributeId, FactionId, HostEffectsId, ItemId, KeyId, KindId, Limits,
};
use glam::Vec2;

#[derive(Clone, Copy, Debug)]
pub struct Command {
    /// For a spawn, the id that the unit will have.
    pub unit: UnitId,
    pub verb: Verb,
}

/// Angles are degrees.
#[derive(Clone, Copy, Debug)]
pub enum Verb {
    Spawn { kind: KindId, faction: FactionId, position: Vec2, facing: f32 },
    Despawn,
    Place(Vec2),
    Walk(Vec2),
    GoTo { point: Vec2, within: f32 },
    Face(f32),
    Aim(Option<Vec2>),
    Target(Option<UnitId>),
    Action(ActionId),
    Hold(KeyId),
    Release(KeyId),
    Apply { effects: HostEffectsId, source: UnitId, amount: f64 },
    SetAttribute(AttributeId, f64),
    Equip(ItemId),
    Unequip(ItemId),
}

/// A number that a scenario could not hold either.
#[derive(Clone, Copy, Debug)]
pub struct OutOfRange {
    pub what: &'static str,
    pub value: f64,
    pub range: [f64; 2],
}

const FARTHEST: f64 = Limits::FARTHEST as f64;

/// NaN is in no range.
pub fn check(what: &'static str, value: f64, range: [f64; 2]) -> Result<(), OutOfRange> {
    let holds = (range[0]..=range[1]).contains(&value);
    if holds { Ok(()) } else { Err(OutOfRange { what, value, range }) }
}

pub fn check_point(point: Vec2) -> Result<(), OutOfRange> {
    check("a coordinate", point.x.into(), [-FARTHEST, FARTHEST])?;
    check("a coordinate", point.y.into(), [-FARTHEST, FARTHEST])
}

pub fn check_length(length: f32) -> Result<(), OutOfRange> {
    check("a length", length.into(), [0.0, FARTHEST])
}

pub fn check_angle(degrees: f32) -> Result<(), OutOfRange> {
    check("an angle", degrees.into(), [-FARTHEST, FARTHEST])
}

impl Verb {
    #[inline]
    pub fn check_numbers(&self) -> Result<(), OutOfRange> {
        const ANY: [f64; 2] = [-Limits::LARGEST, Limits::LARGEST];
        match *self {
            Self::Spawn { position, facing, .. } => check_point(position).and(check_angle(facing)),
            Self::Place(point) | Self::Walk(point) | Self::Aim(Some(point)) => check_point(point),
            Self::GoTo { point, within } => check_point(point).and(check_length(within)),
            Self::Face(degrees) => check_angle(degrees),
            Self::Apply { amount, .. } => check("an amount", amount, ANY),
            Self::SetAttribute(attribute, value) => {
                let range = match attribute {
                    AttributeId::MAX_HEALTH | AttributeId::MAX_ENERGY => {
                        [Limits::SMALLEST, Limits::LARGEST]
                    }
                    AttributeId::MOVE_SPEED => [-FARTHEST, FARTHEST],
                    _ => ANY,
                };
                check("that attribute", value, range)
            }
            Self::Despawn
            | Self::Aim(None)
            | Self::Target(_)
            | Self::Action(_)
            | Self::Hold(_)
            | Self::Release(_)
            | Self::Equip(_)
            | Self::Unequip(_) => Ok(()),
        }
    }

    /// The unit that it names beside the command's own.
    pub fn other_unit(&self) -> Option<UnitId> {
        match *self {
            Self::Target(target) => target,
            Self::Apply { source, .. } => Some(source),
            _ => None,
        }
    }
}
