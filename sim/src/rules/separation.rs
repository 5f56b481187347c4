//! How the bodies around a unit change its step.
//!
//! Overlap pushes bodies apart, and walking gives way to contact, so a crowd that presses on builds
//! up no pressure. Sums are of whole numbers, so the order of the neighbors changes nothing.
//!
//! Units are worked on in batches, one in each lane of a vector, so that no branch depends on how
//! many neighbors one has. Each lane gives what the same arithmetic on plain floats would.

use super::dice::{Dice, Purpose};
use super::lanes::{Floats, LANES, Mask, Sums, Vectors, greater, lesser};
use crate::base::ids::UnitId;
use fearless_simd::{prelude::*, u32x8};
use glam::Vec2;

/// Bodies notice each other within this multiple of the sum of their radii.
pub const NOTICE: f32 = 1.125;
/// In radii. It bounds the neighbors of a very fast unit.
const LONGEST_WARY_STRIDE: f32 = 1.25;
/// The share of an overlap that one tick undoes. Much more, and a packed crowd would shake.
const STIFFNESS: f32 = 0.5;
/// The farthest that a unit is pushed in a tick, in its radii.
const FARTHEST_PUSH: f32 = 0.5;
/// How deep a unit with the right of way walks into another, in radii of the smaller. The other
/// stops as far short.
const GIVE: f32 = 0.04;
/// The same for one that stands and can be pushed, under live steering, so that it makes room.
const NUDGE: f32 = 0.1;
/// The bit of a rank that no id reaches.
const STANDS: u32 = 1 << 31;
/// The overlaps, in radii, at which a unit begins to slow down and at which it stands still.
pub const SQUEEZE: [f32; 2] = [0.05, 0.25];
/// The same under live steering, where a nudge must not slow it.
pub const LIVE_SQUEEZE: [f32; 2] = [0.125, 0.35];
/// The parts into which a sum divides its unit of length.
const GRAIN: f32 = 65_536.0;

/// Round bodies, as columns of one length. One that is infinitely far stands for nobody.
#[derive(Clone, Copy)]
pub struct Bodies<'a> {
    pub x: &'a [f32],
    pub y: &'a [f32],
    /// Above 0.
    pub radius: &'a [f32],
    /// Absent where no kind of unit is so fast that it matters.
    pub motions: Option<&'a [Motion]>,
    /// As [`signed_mass`] gives it.
    pub mass: &'a [f32],
    /// As [`rank`] gives it.
    pub rank: &'a [u32],
}

/// What others must know of a fast body, under live steering.
#[derive(Clone, Copy, Default)]
pub struct Motion {
    /// As [`wary_radius`] gives it.
    pub wary_radius: f32,
    pub step: Vec2,
}

/// The radius by which a body notices and is noticed, so that one who walks `stride` in a tick sees
/// another before it steps into it.
pub fn wary_radius(radius: f32, stride: f32) -> f32 {
    let reach = radius * (1.0 - GIVE) + stride.min(LONGEST_WARY_STRIDE * radius);
    radius.max(reach / NOTICE)
}

/// Of two bodies of one mass, the lower rank has the right of way. Only live steering sets `stands`.
#[inline(always)]
pub fn rank(id: UnitId, stands: bool) -> u32 {
    id.0 | if stands { STANDS } else { 0 }
}

/// Negative for a body that cannot be pushed, which saves a column.
pub fn signed_mass(mass: f32, pushable: bool) -> f32 {
    if pushable { mass } else { -mass }
}

/// A body in each lane.
#[derive(Clone, Copy)]
struct Body<S: Simd> {
    center: Vectors<S>,
    radius: Floats<S>,
    wary_radius: Floats<S>,
    step: Option<Vectors<S>>,
    mass: Floats<S>,
    is_pushable: Mask<S>,
    rank: u32x8<S>,
}

impl Bodies<'_> {
    #[inline(always)]
    fn at<S: Simd>(self, simd: S, places: [u32; LANES]) -> Body<S> {
        let places: [usize; LANES] = std::array::from_fn(|lane| places[lane] as usize);
        let mass = Floats::from_fn(simd, |lane| self.mass[places[lane]]);
        let radius = Floats::from_fn(simd, |lane| self.radius[places[lane]]);
        Body {
            center: Vectors {
                x: Floats::from_fn(simd, |lane| self.x[places[lane]]),
                y: Floats::from_fn(simd, |lane| self.y[places[lane]]),
            },
            radius,
            wary_radius: match self.motions {
                Some(all) => Floats::from_fn(simd, |lane| all[places[lane]].wary_radius),
                None => radius,
            },
            step: match self.motions {
                Some(all) => Some(Vectors {
                    x: Floats::from_fn(simd, |lane| all[places[lane]].step.x),
                    y: Floats::from_fn(simd, |lane| all[places[lane]].step.y),
                }),
                None => None,
            },
            mass: mass.abs(),
            is_pushable: mass.is_sign_positive(),
            rank: u32x8::from_fn(simd, |lane| self.rank[places[lane]]),
        }
    }
}

/// A neighbor in each lane, as that lane's unit feels it. All is 0 where there is none.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct Contact {
    /// A unit vector.
    away: [[f32; LANES]; 2],
    /// How far the unit may walk toward the neighbor.
    room: [f32; LANES],
    /// 1 where the neighbor walks, 2 where it stands, and 3 where it stands and pushes back.
    obstacle: [u32; LANES],
}

/// What all its neighbors together do to the unit in each lane.
struct Pressure<S: Simd> {
    is_felt: Mask<S>,
    /// The bodies that it notices.
    noticed: u32x8<S>,
    push: Sums<S>,
    /// The deepest overlap, in radii of the smaller; it counts less for the heavier.
    squeeze: Floats<S>,
}

/// A body in each lane.
pub struct Batch<'a> {
    pub bodies: Bodies<'a>,
    /// [`SQUEEZE`] or [`LIVE_SQUEEZE`].
    pub squeeze: [f32; 2],
    pub places: [u32; LANES],
    /// Each holds a place in `bodies` for each lane.
    pub neighbors: &'a [[u32; LANES]],
    /// A buffer.
    pub contacts: &'a mut Vec<Contact>,
}

/// What its neighbors make of the step in each lane.
pub struct Separated<S: Simd> {
    pub steps: Vectors<S>,
    /// How many bodies it noticed.
    pub noticed: [u32; LANES],
    /// What it ran into: 0 for nobody, 1 for walkers alone, and more for one that stands.
    pub obstacles: [u32; LANES],
}

impl Batch<'_> {
    /// `yields` has the lanes whose step gives way to contact.
    #[inline(always)]
    pub fn steps<S: Simd>(mut self, simd: S, steps: Vectors<S>, yields: Mask<S>) -> Separated<S> {
        let own = self.bodies.at(simd, self.places);
        let pressure = self.feel(simd, own);
        let yields = yields & pressure.is_felt;
        let (walked, obstacles) = match yields.any_true() {
            true => self.yielded(simd, steps, pressure.squeeze),
            false => (steps, u32x8::splat(simd, 0)),
        };
        let push = pressure.push.total().over(Floats::splat(simd, GRAIN));
        let push = push.no_longer_than(FARTHEST_PUSH).times(own.radius);
        Separated {
            steps: push.plus(walked.or(yields, steps)).or(pressure.is_felt, steps),
            noticed: pressure.noticed.to_array(),
            obstacles: yields.select(obstacles, u32x8::splat(simd, 0)).to_array(),
        }
    }

    #[inline(always)]
    fn feel<S: Simd>(&mut self, simd: S, own: Body<S>) -> Pressure<S> {
        let all = |value: f32| Floats::splat(simd, value);
        let Body { radius, mass, is_pushable, .. } = own;
        let per_length = all(GRAIN) / radius;
        let mut pressure = Pressure {
            is_felt: Mask::splat(simd, false),
            noticed: u32x8::splat(simd, 0),
            push: Sums::zero(simd),
            squeeze: all(self.squeeze[0]),
        };
        self.contacts.clear();
        for &places in self.neighbors {
            let other = self.bodies.at(simd, places);
            let offset =
                Vectors { x: own.center.x - other.center.x, y: own.center.y - other.center.y };
            let (distance, touching) = (offset.dot(offset).sqrt(), radius + other.radius);
            let is_noticed = distance.simd_lt((own.wary_radius + other.wary_radius) * NOTICE);
            pressure.noticed = is_noticed.select(pressure.noticed + 1, pressure.noticed);
            let is_felt = is_noticed & (is_pushable | !other.is_pushable);

            let (both, alike) = (is_pushable & other.is_pushable, mass.simd_eq(other.mass));
            let by_mass = alike.select(all(0.5), other.mass / (mass + other.mass));
            let share = both.select(by_mass, is_pushable.select(all(1.0), all(0.0)));
            let weight = (both & !alike).select(greater(mass / other.mass, all(1.0)), all(1.0));
            let (overlap, scale) = (touching - distance, weight * lesser(radius, other.radius));
            // Without a right of way, two who meet in a narrow door would block it for good.
            let goes_first = mass.simd_gt(other.mass) | (alike & own.rank.simd_lt(other.rank));
            let stands = other.rank.simd_ge(STANDS);
            let deepest = (stands & both & alike).select(all(NUDGE), all(GIVE));
            let give = scale * goes_first.select(deepest, all(-GIVE));

            let mut away = offset.over(distance).or(is_felt, Vectors::zero(simd));
            let on_one_point = is_felt & !distance.simd_gt(1e-12);
            if on_one_point.any_true() {
                let ways = partings(own.rank.to_array(), other.rank.to_array());
                away = Vectors::of(simd, ways).or(on_one_point, away);
            }
            let push = is_felt.select(greater(overlap, all(0.0)) * (share * STIFFNESS), all(0.0));
            // Half, where the other may come as far.
            let gap = greater(give - overlap, all(0.0));
            let room = match other.step {
                Some(step) => gap - lesser(greater(step.dot(away), all(0.0)), gap * 0.5),
                None => gap * stands.select(all(1.0), all(0.5)),
            };
            let room = is_felt.select(room, all(0.0)).to_array();
            let obstacle = (other.rank >> 31) + 1;
            let pushes_back = stands & push.simd_gt(0.0);
            let obstacle = pushes_back.select(obstacle + 1, obstacle).to_array();
            pressure.is_felt |= is_felt;
            pressure.push.add(away.times(push * per_length));
            pressure.squeeze = greater(is_felt.select(overlap / scale, all(0.0)), pressure.squeeze);
            self.contacts.push(Contact { away: away.to_arrays(), room, obstacle });
        }
        pressure
    }

    /// What is left of a unit's step: it slows when squeezed, veers along those in its way, and
    /// stops short of the rest. With it comes what it ran into.
    #[inline(always)]
    fn yielded<S: Simd>(
        &self,
        simd: S,
        step: Vectors<S>,
        squeeze: Floats<S>,
    ) -> (Vectors<S>, u32x8<S>) {
        let all = |value: f32| Floats::splat(simd, value);
        let load = |it: &Contact| (Vectors::load(simd, it.away), Floats::load_array(simd, it.room));
        let [slows, stops] = self.squeeze;
        let step = step.times((all(stops) - squeeze) / (stops - slows));
        let length = step.x.abs() + step.y.abs();
        let (per_length, mut veer, mut in_the_way) =
            (all(GRAIN) / length, Sums::zero(simd), all(0.0));
        let mut obstacles = u32x8::splat(simd, 0);
        for contact in &*self.contacts {
            let (away, room) = load(contact);
            let excess = greater(-step.dot(away) - room, all(0.0));
            veer.add(away.times(excess * per_length));
            in_the_way += excess.simd_gt(0.0).select(all(1.0), all(0.0));
            // A short step may fit the room, and be undone by the push.
            let obstacle = u32x8::load_array(simd, contact.obstacle);
            let is_met = excess.simd_gt(0.0) | (obstacle.simd_eq(3) & step.dot(away).simd_lt(0.0));
            obstacles = is_met.select(obstacles.max(obstacle), obstacles);
        }
        let veered = step.plus(veer.total().times(length / (in_the_way * GRAIN)));
        // Without slack, rounding would stop a unit that slides along a neighbor.
        let (slack, mut haste) = (length / 1024.0, all(1.0));
        for contact in &*self.contacts {
            let (away, room) = load(contact);
            haste = greater(-veered.dot(away) / (room + slack), haste);
        }
        let step = veered.over(haste).or(in_the_way.simd_gt(0.0), step);
        (Vectors::zero(simd).or(squeeze.simd_ge(stops), step), obstacles)
    }
}

/// Two units on one point part in opposite directions.
#[cold]
fn partings(own: [u32; LANES], other: [u32; LANES]) -> [Vec2; LANES] {
    std::array::from_fn(|lane| {
        let (own, other) = (own[lane], other[lane]);
        let dice = Dice::new(own.min(other).into(), own.max(other).into());
        let way = dice.direction(Purpose::Facing);
        if own < other { way } else { -way }
    })
}
