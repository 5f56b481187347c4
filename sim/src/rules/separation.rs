//! How the bodies around a unit change its step.
//!
//! Overlap pushes bodies apart, and walking gives way to contact, so a crowd that presses on builds
//! up no pressure. Sums are of whole numbers, so the order of the neighbors changes nothing.

use super::dice::{Dice, Purpose};
use glam::{I64Vec2, Vec2};

/// Bodies notice each other within this multiple of the sum of their radii.
pub const NOTICE: f32 = 1.125;
/// The share of an overlap that one tick undoes. Much more, and a packed crowd would shake.
const STIFFNESS: f32 = 0.5;
/// The farthest that a unit is pushed in a tick, in its radii.
const FARTHEST_PUSH: f32 = 0.5;
/// How deep a unit with the right of way walks into another, in radii of the smaller. The other
/// stops as far short.
const GIVE: f32 = 0.04;
/// The overlaps, in radii, at which a unit begins to slow down and at which it stands still.
const SQUEEZE: [f32; 2] = [0.05, 0.25];
/// The parts into which a sum divides its unit of length.
const GRAIN: f32 = 65_536.0;

#[derive(Clone, Copy)]
pub struct Body {
    /// Above 0.
    pub radius: f32,
    pub mass: f32,
    pub pushable: bool,
}

/// A neighbor, as one unit feels it.
#[derive(Clone, Copy)]
pub struct Contact {
    /// For the caller: who feels it.
    pub feeler: u32,
    /// A unit vector.
    away: Vec2,
    /// How far the neighbor pushes the unit.
    push: f32,
    /// How far the unit may walk toward the neighbor.
    room: f32,
    /// The overlap, in radii of the smaller; it counts less for the heavier.
    squeeze: f32,
}

impl Contact {
    /// `offset` runs from the other's center to the unit's own.
    #[inline(always)]
    pub fn new(own: Body, other: Body, offset: Vec2, ids: [u32; 2], feeler: u32) -> Option<Self> {
        let (distance, touching) = (offset.length(), own.radius + other.radius);
        if distance >= touching * NOTICE {
            return None;
        }
        let (share, weight) = match (own.pushable, other.pushable) {
            (true, true) if own.mass == other.mass => (0.5, 1.0),
            (true, true) => {
                (other.mass / (own.mass + other.mass), greater(own.mass / other.mass, 1.0))
            }
            (true, false) => (1.0, 1.0),
            (false, true) => return None,
            (false, false) => (0.0, 1.0),
        };
        let (overlap, scale) = (touching - distance, weight * lesser(own.radius, other.radius));
        // Without a right of way, two who meet in a narrow door would block it for good.
        let goes_first = own.mass > other.mass || (own.mass == other.mass && ids[0] < ids[1]);
        let give = scale * if goes_first { GIVE } else { -GIVE };
        Some(Self {
            feeler,
            away: if distance > 1e-12 { offset / distance } else { parting(ids) },
            push: greater(overlap, 0.0) * (share * STIFFNESS),
            // Half, since the other may come as far.
            room: greater(give - overlap, 0.0) / 2.0,
            squeeze: overlap / scale,
        })
    }
}

/// Two units on one point part in opposite directions.
#[cold]
fn parting([own, other]: [u32; 2]) -> Vec2 {
    let way = Dice::new(own.min(other).into(), own.max(other).into()).direction(Purpose::Facing);
    if own < other { way } else { -way }
}

/// How far the neighbors push a unit.
#[inline]
pub fn push(own: Body, contacts: &[Contact]) -> Vec2 {
    let per_length = GRAIN / own.radius;
    let sum: I64Vec2 =
        contacts.iter().map(|each| whole(each.away * (each.push * per_length))).sum();
    (sum.as_vec2() / GRAIN).clamp_length_max(FARTHEST_PUSH) * own.radius
}

/// What is left of a unit's step: it slows when squeezed, veers along those in its way, and stops
/// short of the rest.
#[inline]
pub fn yielded(step: Vec2, contacts: &[Contact]) -> Vec2 {
    let [slows, stops] = SQUEEZE;
    let squeeze = contacts.iter().fold(slows, |most, each| greater(each.squeeze, most));
    if squeeze >= stops {
        return Vec2::ZERO;
    }
    let step = step * ((stops - squeeze) / (stops - slows));
    let length = step.abs().element_sum();
    let (per_length, mut veer, mut in_the_way) = (GRAIN / length, I64Vec2::ZERO, 0);
    for contact in contacts {
        let excess = greater(-step.dot(contact.away) - contact.room, 0.0);
        veer += whole(contact.away * (excess * per_length));
        in_the_way += u32::from(excess > 0.0);
    }
    if in_the_way == 0 {
        return step;
    }
    let veered = step + veer.as_vec2() * (length / (GRAIN * in_the_way as f32));
    // Without slack, rounding would stop a unit that slides along a neighbor.
    let slack = length / 1024.0;
    let haste = |contact: &Contact| -veered.dot(contact.away) / (contact.room + slack);
    veered / contacts.iter().map(haste).fold(1.0, |most, each| greater(each, most))
}

#[inline(always)]
fn whole(parts: Vec2) -> I64Vec2 {
    parts.as_ivec2().as_i64vec2()
}

// Unlike `max` and `min`, these pick the same zero on every CPU.

#[inline(always)]
fn greater(value: f32, floor: f32) -> f32 {
    if value > floor { value } else { floor }
}

#[inline(always)]
fn lesser(value: f32, ceiling: f32) -> f32 {
    if value < ceiling { value } else { ceiling }
}
