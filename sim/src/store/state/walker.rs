//! How a walker is stored, and what a stored one must satisfy.

use super::codec::{
    Decoder, Encoder, Flaw, Known, Stored, UNKNOWN_FIELD, put_fields, require, stored, take_fields,
};
use crate::rules::detour::Detour;
use crate::rules::steering::{Gait, Goal, Leg, Walker};

stored!(Walker { ; goal, pace, leg, detour; gait: Gait::default() }, |walker, _| {
    require((0.0..=1.0).contains(&walker.pace), "a pace that no node has")
});
stored!(Detour { ; swerve, goes_left, spent, clear, jammed, attempt }, |detour, _| {
    require(detour.is_possible(), "a detour that no walker takes")
});

impl Stored for Goal {
    fn put(&self, out: &mut Encoder) {
        match *self {
            Self::None => 0u8.put(out),
            Self::Heading(way) => (1u8, way).put(out),
            Self::Point { point, within } => (2u8, (point, within)).put(out),
            Self::Approach { unit, distance, seen } => (3u8, (unit, (distance, seen))).put(out),
            Self::Retreat { unit, distance } => (4u8, (unit, distance)).put(out),
        }
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        match u8::take(from)? {
            0 => Ok(Self::None),
            1 => {
                let way = Stored::take(from)?;
                super::parts::require_direction(way).map(|()| Self::Heading(way))
            }
            2 => Stored::take(from).map(|(point, within)| Self::Point { point, within }),
            3 => Stored::take(from).map(|(unit, (distance, seen))| Self::Approach {
                unit,
                distance,
                seen,
            }),
            4 => Stored::take(from).map(|(unit, distance)| Self::Retreat { unit, distance }),
            _ => Err("a goal of no known kind"),
        }
    }

    fn is_blank(&self) -> bool {
        matches!(self, Self::None)
    }
}

impl Stored for Leg {
    fn put(&self, out: &mut Encoder) {
        match *self {
            Self::Straight => 0u8.put(out),
            Self::Via(waypoint) => (1u8, waypoint).put(out),
            Self::Done => 2u8.put(out),
        }
    }

    fn take(from: &mut Decoder) -> Result<Self, Flaw> {
        match u8::take(from)? {
            0 => Ok(Self::Straight),
            1 => Stored::take(from).map(Self::Via),
            2 => Ok(Self::Done),
            _ => Err("a leg of no known kind"),
        }
    }

    fn is_blank(&self) -> bool {
        matches!(self, Self::Straight)
    }
}
