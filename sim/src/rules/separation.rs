//! How the bodies around a unit change its step.
//!
//! Overlap pushes bodies apart, and walking gives way to contact, so a crowd that presses on builds
//! up no pressure. Sums are of whole numbers, so the order of the neighbors changes nothing.
//!
//! Units are worked on in squads, one in each lane of a vector, so that no branch depends on how many
//! neighbors one has. Each lane gives what the same arithmetic on plain floats would.

use super::dice::{Dice, Purpose};
use super::lanes::{Floats, LANES, Mask, Sums, Vectors, greater, lesser};
use fearless_simd::{prelude::*, u32x8};
use glam::Vec2;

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

/// A body in each lane, and where it stands.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Rank {
    x: [f32; LANES],
    y: [f32; LANES],
    radius: [f32; LANES],
    mass: [f32; LANES],
    id: [u32; LANES],
    pushable: [u32; LANES],
}

impl Rank {
    #[inline(always)]
    fn set(&mut self, lane: usize, id: u32, center: Vec2, body: Body) {
        (self.x[lane], self.y[lane], self.id[lane]) = (center.x, center.y, id);
        (self.radius[lane], self.mass[lane]) = (body.radius, body.mass);
        self.pushable[lane] = body.pushable.into();
    }
}

/// Up to [`LANES`] units, and their neighbors.
#[derive(Default)]
pub struct Squad {
    own: Rank,
    /// The nth holds each unit's nth neighbor. Past a unit's count, its lane is stale.
    neighbors: Vec<Rank>,
    counts: [u32; LANES],
    /// What each of those ranks came to.
    contacts: Vec<Contacts>,
}

/// A neighbor in each lane, as that lane's unit feels it. All is 0 where there is none.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Contacts {
    /// A unit vector.
    away: [[f32; LANES]; 2],
    /// How far the unit may walk toward the neighbor.
    room: [f32; LANES],
}

/// What all its neighbors together do to the unit in each lane.
struct Pressure<S: Simd> {
    is_felt: Mask<S>,
    push: Sums,
    /// The deepest overlap, in radii of the smaller; it counts less for the heavier.
    squeeze: Floats<S>,
}

impl Squad {
    pub fn clear(&mut self) {
        self.counts = [0; LANES];
    }

    #[inline(always)]
    pub fn enlist(&mut self, lane: usize, id: u32, center: Vec2, body: Body) {
        self.own.set(lane % LANES, id, center, body);
    }

    #[inline(always)]
    pub fn add_neighbor(&mut self, lane: usize, id: u32, center: Vec2, body: Body) {
        let count = &mut self.counts[lane % LANES];
        if *count as usize >= self.neighbors.len() {
            self.neighbors.push(Rank::default());
        }
        self.neighbors[*count as usize].set(lane % LANES, id, center, body);
        *count += 1;
    }

    /// The steps that the units take instead of `steps`. `yielding` has a bit for each lane whose
    /// step gives way to contact.
    #[inline(always)]
    pub fn steps<S: Simd>(&mut self, simd: S, steps: Vectors<S>, yielding: u64) -> Vectors<S> {
        let pressure = self.feel(simd);
        let yields = Mask::from_bitmask(simd, yielding) & pressure.is_felt;
        let walked = match yields.any_true() {
            true => self.yielded(simd, steps, pressure.squeeze).or(yields, steps),
            false => steps,
        };
        let push = pressure.push.total(simd).over(Floats::splat(simd, GRAIN));
        let push =
            push.no_longer_than(FARTHEST_PUSH).times(Floats::load_array(simd, self.own.radius));
        push.plus(walked).or(pressure.is_felt, steps)
    }

    #[inline(always)]
    fn feel<S: Simd>(&mut self, simd: S) -> Pressure<S> {
        let all = |value: f32| Floats::splat(simd, value);
        let floats = |lanes: [f32; LANES]| Floats::load_array(simd, lanes);
        let wholes = |lanes: [u32; LANES]| u32x8::load_array(simd, lanes);
        let (own, counts) = (&self.own, wholes(self.counts));
        let (radius, mass, is_pushable) =
            (floats(own.radius), floats(own.mass), wholes(own.pushable).simd_ne(0));
        let per_length = all(GRAIN) / radius;
        let mut pressure = Pressure {
            is_felt: Mask::splat(simd, false),
            push: Sums::default(),
            squeeze: all(SQUEEZE[0]),
        };
        self.contacts.clear();
        for (nth, other) in (0..counts.reduce_max()).zip(&self.neighbors) {
            let offset =
                Vectors { x: floats(own.x) - floats(other.x), y: floats(own.y) - floats(other.y) };
            let (distance, touching) = (offset.dot(offset).sqrt(), radius + floats(other.radius));
            let (other_mass, gives_way) = (floats(other.mass), wholes(other.pushable).simd_ne(0));
            let is_felt = counts.simd_gt(nth)
                & distance.simd_lt(touching * NOTICE)
                & (is_pushable | !gives_way);

            let (both, alike) = (is_pushable & gives_way, mass.simd_eq(other_mass));
            let by_mass = alike.select(all(0.5), other_mass / (mass + other_mass));
            let share = both.select(by_mass, is_pushable.select(all(1.0), all(0.0)));
            let weight = (both & !alike).select(greater(mass / other_mass, all(1.0)), all(1.0));
            let (overlap, scale) =
                (touching - distance, weight * lesser(radius, floats(other.radius)));
            // Without a right of way, two who meet in a narrow door would block it for good.
            let goes_first =
                mass.simd_gt(other_mass) | (alike & wholes(own.id).simd_lt(wholes(other.id)));
            let give = scale * goes_first.select(all(GIVE), all(-GIVE));

            let mut away = offset.over(distance).or(is_felt, Vectors::zero(simd));
            let on_one_point = is_felt & !distance.simd_gt(1e-12);
            if on_one_point.any_true() {
                let ways = std::array::from_fn(|lane| parting([own.id[lane], other.id[lane]]));
                away = Vectors::of(simd, ways).or(on_one_point, away);
            }
            let push = is_felt.select(greater(overlap, all(0.0)) * (share * STIFFNESS), all(0.0));
            // Half, since the other may come as far.
            let room = is_felt.select(greater(give - overlap, all(0.0)) / 2.0, all(0.0));
            pressure.is_felt |= is_felt;
            pressure.push.add(away.times(push * per_length));
            pressure.squeeze = greater(is_felt.select(overlap / scale, all(0.0)), pressure.squeeze);
            self.contacts.push(Contacts { away: away.to_arrays(), room: room.to_array() });
        }
        pressure
    }

    /// What is left of a unit's step: it slows when squeezed, veers along those in its way, and
    /// stops short of the rest.
    #[inline(always)]
    fn yielded<S: Simd>(&self, simd: S, step: Vectors<S>, squeeze: Floats<S>) -> Vectors<S> {
        let all = |value: f32| Floats::splat(simd, value);
        let load =
            |it: &Contacts| (Vectors::load(simd, it.away), Floats::load_array(simd, it.room));
        let [slows, stops] = SQUEEZE;
        let step = step.times((all(stops) - squeeze) / (stops - slows));
        let length = step.x.abs() + step.y.abs();
        let (per_length, mut veer, mut in_the_way) =
            (all(GRAIN) / length, Sums::default(), all(0.0));
        for contacts in &self.contacts {
            let (away, room) = load(contacts);
            let excess = greater(-step.dot(away) - room, all(0.0));
            veer.add(away.times(excess * per_length));
            in_the_way += excess.simd_gt(0.0).select(all(1.0), all(0.0));
        }
        let veered = step.plus(veer.total(simd).times(length / (in_the_way * GRAIN)));
        // Without slack, rounding would stop a unit that slides along a neighbor.
        let (slack, mut haste) = (length / 1024.0, all(1.0));
        for contacts in &self.contacts {
            let (away, room) = load(contacts);
            haste = greater(-veered.dot(away) / (room + slack), haste);
        }
        let step = veered.over(haste).or(in_the_way.simd_gt(0.0), step);
        Vectors::zero(simd).or(squeeze.simd_ge(stops), step)
    }
}

/// Two units on one point part in opposite directions.
#[cold]
fn parting([own, other]: [u32; 2]) -> Vec2 {
    let way = Dice::new(own.min(other).into(), own.max(other).into()).direction(Purpose::Facing);
    if own < other { way } else { -way }
}
