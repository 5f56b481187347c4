//! Where something that is scattered, summoned or teleported comes down on a map.

use crate::model::{Model, WallRule};
use crate::nav::Map;
use crate::rules::dice::Dice;
use glam::Vec2;

/// How often a random place that will not do is drawn again.
const REDRAWS: u64 = 64;

/// The map, where its walls hold back what lands.
fn solid_map(model: &Model) -> Option<&Map> {
    model.world.map.as_ref().filter(|_| model.rules.walls == WallRule::Bodies)
}

/// A random open point of a disc.
pub fn scattered(model: &Model, center: Vec2, radius: f32, dice: Dice) -> Vec2 {
    let draw = |dice: Dice| center + dice.in_disc() * radius;
    match solid_map(model) {
        Some(map) => in_sight(map, center, dice, draw),
        None => clear_of_walls(model.world.map.as_ref(), dice, draw),
    }
}

/// A random point of a disc for an instance, which unlike a unit may lie in a wall.
pub fn scattered_instance(
    model: &Model,
    source: Vec2,
    (center, radius): (Vec2, f32),
    dice: Dice,
) -> Vec2 {
    match solid_map(model) {
        Some(map) if map.is_open_at(center) => scattered(model, center, radius, dice),
        Some(map) => scattered(model, short_of_walls(map, source, center, 0.0), radius, dice),
        None => center + dice.in_disc() * radius,
    }
}

/// The first draw that lies in no wall, or else the open point nearest the very first.
pub fn clear_of_walls(map: Option<&Map>, dice: Dice, draw: impl Fn(Dice) -> Vec2) -> Vec2 {
    let Some(map) = map else { return draw(dice) };
    first_fit(dice, draw, |point| map.is_open_at(point))
        .unwrap_or_else(|first| map.nearest_open(first).unwrap_or(first))
}

/// Where a body lands that is sent in a straight line.
pub fn thrown(model: &Model, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
    solid_map(model).map_or(to, |map| short_of_walls(map, from, to, radius))
}

/// Where a body lands that is sent to a certain place: there, if a path leads to it.
pub fn sent(model: &Model, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
    let barred = solid_map(model).filter(|map| !map.connected(from, to));
    barred.map_or(to, |map| short_of_walls(map, from, to, radius))
}

fn in_sight(map: &Map, center: Vec2, dice: Dice, draw: impl Fn(Dice) -> Vec2) -> Vec2 {
    let center = map.nearest_open(center).unwrap_or(center);
    first_fit(dice, draw, |point| map.line_of_sight(center, point))
        .unwrap_or_else(|first| short_of_walls(map, center, first, 0.0))
}

/// `to`, or else the point of the way there that lies `radius` before the first wall.
fn short_of_walls(map: &Map, from: Vec2, to: Vec2, radius: f32) -> Vec2 {
    if map.line_of_sight(from, to) {
        return to;
    }
    let (way, length) = (to - from).normalize_and_length();
    // Rounding may end this run just before a wall that `to` is just within.
    let run = map.run_to_wall(from, way, length).unwrap_or(length) - radius;
    let point = from + way * run;
    if run > 0.0 && map.line_of_sight(from, point) { point } else { from }
}

/// The first draw that fits, or else as an error the very first.
fn first_fit(
    dice: Dice,
    draw: impl Fn(Dice) -> Vec2,
    fits: impl Fn(Vec2) -> bool,
) -> Result<Vec2, Vec2> {
    let first = draw(dice);
    let redraws = (0..REDRAWS).map(|nth| draw(dice.with(nth))).take_while(|&point| point != first);
    std::iter::once(first).chain(redraws).find(|&point| fits(point)).ok_or(first)
}
