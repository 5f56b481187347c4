//! One tick of the replay, packed for the page.

use super::columns::Columns;
use super::details::{CauseLine, Details};
use fracas_sim::explain::{Body, Cells, Figure, Outline, Picture};
use fracas_sim::{Outcome, UnitId};
use serde::Serialize;
use std::collections::BTreeSet;
use std::mem::take;

/// A frame holds an outcome as its place here.
pub const OUTCOMES: [Outcome; 6] = [
    Outcome::Hit,
    Outcome::Guarded,
    Outcome::Evaded,
    Outcome::Countered,
    Outcome::Clashed,
    Outcome::Invulnerable,
];
/// From this many units on, places and angles are kept to what the eye can tell in a crowd.
const CROWD: usize = 2000;
/// What a frame takes in the page besides its two packed parts.
const WRAPPING_BYTES: usize = 300;

#[derive(Serialize)]
pub struct Frame {
    pub tick: u32,
    /// It holds the named units, and one in so many of the others and of the attack instances.
    one_in: usize,
    /// It explains every unit.
    explains_all: bool,
    cells: Option<Cells>,
    columns: String,
    /// Unpacked only when someone looks.
    details: String,
}

impl Frame {
    /// Leaves out what it must to stay within `most_bytes`.
    pub fn new(
        mut picture: Picture,
        causes: &[CauseLine],
        named: &BTreeSet<UnitId>,
        most_bytes: usize,
    ) -> Self {
        let (conditions, explanations) =
            (take(&mut picture.conditions), take(&mut picture.explanations));
        let (details, explained) =
            Details::new(causes, conditions, explanations, named).pack(most_bytes / 4);
        let room = most_bytes - most_bytes / 4 - WRAPPING_BYTES;
        let (mut one_in, mut packed) = (1, columns(&picture, 1, named).pack());
        while packed.len() > room {
            one_in = (one_in * packed.len()).div_ceil(room);
            packed = columns(&picture, one_in, named).pack();
        }
        let explains_all = one_in == 1 && explained == picture.bodies.len();
        let (tick, cells) = (picture.tick.0, picture.cells);
        Self { tick, one_in, explains_all, cells, columns: packed, details }
    }

    pub fn bytes(&self) -> usize {
        self.columns.len() + self.details.len() + WRAPPING_BYTES
    }
}

fn columns(picture: &Picture, one_in: usize, named: &BTreeSet<UnitId>) -> Columns {
    let smallest = picture.bodies.iter().map(|body| body.radius).fold(1.0, f32::min).max(0.01);
    let (length, angle) = match picture.bodies.len() {
        ..CROWD => (f64::from(smallest) / 256.0, 0.25),
        _ => (f64::from(smallest) / 4.0, 11.25),
    };
    let mut columns = Columns::default();
    // Where the named alone are too many, they are thinned too.
    let spares_named = one_in <= picture.bodies.len();
    let mut bodies = Vec::new();
    let row = |(nth, body): (usize, &Body)| {
        (nth % one_in == 0 || spares_named && named.contains(&body.id)).then(|| {
            bodies.push(&picture.bodies[nth]);
            bodies.len() as u32 - 1
        })
    };
    let rows = Vec::from_iter(picture.bodies.iter().enumerate().map(row));
    add_bodies(&mut columns, &bodies, length, angle);
    add_attacks(&mut columns, picture, one_in, length, angle.min(1.0));

    let one_in = one_in as u32;
    let impacts = picture.impacts.iter().filter(|it| it.instance % one_in == 0);
    let kept: Vec<_> = impacts.filter(|it| rows[it.body as usize].is_some()).collect();
    let place = |outcome| OUTCOMES.iter().position(|&it| it == outcome).unwrap_or(OUTCOMES.len());
    columns
        .table("impacts", &kept)
        .ascending("body", |it| rows[it.body as usize].unwrap_or(0))
        .whole("instance", |it| it.instance / one_in)
        .whole("outcome", |it| place(it.outcome) as u32)
        .whole("crit", |it| it.crit.into())
        .rounded("damage", 0.1, |it| it.damage);
    columns
}

fn add_bodies(columns: &mut Columns, bodies: &[&Body], length: f64, angle: f64) {
    columns
        .table("bodies", bodies)
        .ascending("id", |it| it.id.0)
        .whole("unit", |it| it.unit)
        .whole("faction", |it| it.faction)
        .rounded("x", length, |it| it.position[0])
        .rounded("y", length, |it| it.position[1])
        .rounded("facing", angle, |it| it.facing)
        .rounded("radius", length / 8.0, |it| it.radius)
        .rounded("health", 0.01, |it| (100.0 * it.health / it.max_health).ceil() / 100.0)
        .whole("action", |it| it.action)
        .whole("frame", |it| it.frame)
        .whole("condition", |it| it.condition);
}

fn add_attacks(columns: &mut Columns, picture: &Picture, one_in: usize, length: f64, angle: f64) {
    let attacks: Vec<_> = picture.attacks.iter().step_by(one_in).collect();
    columns
        .table("attacks", &attacks)
        .whole("attack", |it| it.attack)
        .whole("source", |it| it.source.0)
        .whole("tested", |it| it.tested)
        .rounded("sweepX", length, |it| it.sweep.unwrap_or_default()[0])
        .rounded("sweepY", length, |it| it.sweep.unwrap_or_default()[1]);

    let boxes: Vec<(u32, &Outline)> = (0..)
        .zip(&attacks)
        .flat_map(|(nth, attack)| attack.boxes.iter().map(move |outline| (nth, outline)))
        .collect();
    // The kind of figure, its two measures, and the facing where that shows.
    let measures = |outline: &Outline| match outline.figure {
        Figure::Rect { length, width } => [1.0, length, width, outline.facing],
        Figure::Sector { radius, angle } => [2.0, radius, angle, outline.facing],
        Figure::Circle { radius } => [0.0, radius, 0.0, 0.0],
        _ => [0.0; 4],
    };
    columns
        .table("boxes", &boxes)
        .ascending("instance", |it| it.0)
        .rounded("x", length, |it| it.1.center[0])
        .rounded("y", length, |it| it.1.center[1])
        .rounded("shape", 1.0, |it| measures(it.1)[0])
        .rounded("first", length / 8.0, |it| measures(it.1)[1])
        .rounded("second", length / 8.0, |it| measures(it.1)[2])
        .rounded("facing", angle, |it| measures(it.1)[3]);
}

#[cfg(test)]
mod tests {
    use super::super::columns::json;
    use super::*;
    use base64::prelude::{BASE64_STANDARD, Engine};
    use fracas_sim::{Options, Scenario, Simulation};

    #[test]
    fn a_frame_gives_up_units_and_explanations_to_fit() {
        let text = "format = 1\nunits.a = {}\n\
            spawn = [{ unit = 'a', faction = 'red', count = 1500, area = [90, 90] }]";
        let scenario = Scenario::from_toml(text).unwrap();
        let mut simulation = Simulation::new(&scenario, Options::default()).unwrap();
        let all: Vec<_> = (0..1500).map(UnitId).collect();
        let picture = simulation.step_pictured(&all).unwrap();
        let named = BTreeSet::from([UnitId(1499)]);
        let whole = Frame::new(picture.clone(), &[], &named, 1 << 20);
        assert!(whole.one_in == 1 && whole.explains_all);
        let thin = Frame::new(picture, &[], &named, 5000);
        assert!(thin.one_in > 1 && !thin.explains_all);
        assert!(json(&thin).len() <= thin.bytes() && thin.bytes() <= 5000);
        let packed = BASE64_STANDARD.decode(thin.details).unwrap();
        let details = miniz_oxide::inflate::decompress_to_vec_zlib(&packed).unwrap();
        let details: serde_json::Value = serde_json::from_slice(&details).unwrap();
        assert_eq!(details["explanations"][0]["target"], 1499);
    }
}
