//! `[world]` and `[terrain.NAME]`.

use super::catalog::Catalog;
use super::scale::Scale;
use crate::load::document::MapText;
use crate::load::reader::{Field, TableReader};
use crate::load::report::quoted;
use crate::model::{
    Bounds, Brain, KindId, Limits, RuleChoices, Steering, Table, UnitDef, WallRule, WorldDef,
};
use crate::nav::{Map, Terrain};
use glam::Vec2;

pub fn read(
    field: Field,
    map_text: Option<&MapText>,
    terrains: &[Field],
    scale: Scale,
    catalog: &mut Catalog,
) -> WorldDef {
    let fields = field.table();
    let legend = legend(terrains, catalog);
    WorldDef {
        bounds: bounds(fields.get("bounds"), scale),
        map: map(&fields, map_text.zip(legend.as_deref()), scale),
        separation: fields.flag("separation"),
    }
}

/// Prepares the map for the rules that bear on it.
pub fn apply_rules(
    world: &mut WorldDef,
    rules: &RuleChoices,
    units: &Table<KindId, UnitDef>,
    field: Field,
) {
    let Some(map) = &mut world.map else { return };
    if rules.walls == WallRule::Bodies {
        map.hold_bodies();
        let thinkers = units.values().iter().filter(|it| matches!(it.brain, Some(Brain::Tree(_))));
        if let Err(cause) = map.lay_floors(thinkers.map(|unit| unit.radius)) {
            field.error(format!("{cause}; use larger cells, or `walls = \"points\"` in `[rules]`"));
        }
    }
    if rules.steering == Steering::Live {
        map.weigh_terrain();
    }
}

fn bounds(field: Field, scale: Scale) -> Option<Bounds> {
    let [min, max] = field.pair()?.map(|corner| scale.lengths(corner.point()?, field));
    let (min, max) = (min?, max?);
    if !min.cmplt(max).all() {
        field.error("`bounds` is [[x0, y0], [x1, y1]], with x0 below x1 and y0 below y1");
    }
    Some(Bounds { min, max })
}

/// Absent where a terrain has no symbol, since the map's own would then seem unknown.
fn legend(terrains: &[Field], catalog: &mut Catalog) -> Option<Vec<Terrain>> {
    let mut first_given = [None; 128];
    let mut legend = Vec::new();
    for field in terrains {
        let fields = field.table();
        let speed = fields.single("speed");
        let wall = fields.flag("wall");
        let given = fields.get("symbol");
        let symbol = given.text().and_then(|text| {
            symbol_in(text).or_else(|| given.expected("one visible ASCII character"))
        });
        catalog.terrain_symbols.push(symbol);
        let Some(symbol) = symbol else { continue };
        // A clash is the fault of neither terrain alone, so it must not make a base incomplete.
        drop(fields);
        if let Some(first) = first_given[usize::from(symbol)].replace(given.span()) {
            let what = format!("the symbol {}", quoted(&char::from(symbol).to_string()));
            match first == given.span() {
                true => given.error(format!("{what} is inherited, but each terrain needs its own")),
                false => given.report().defined_twice(&what, first, given.span()),
            }
        }
        legend.push(Terrain { symbol, wall, speed });
    }
    (legend.len() == terrains.len()).then_some(legend)
}

pub fn symbol_in(text: &str) -> Option<u8> {
    match text.as_bytes() {
        &[symbol] if symbol.is_ascii_graphic() => Some(symbol),
        _ => None,
    }
}

fn map(fields: &TableReader, parts: Option<(&MapText, &[Terrain])>, scale: Scale) -> Option<Map> {
    let field = fields.get("map");
    let (cell, origin) = (fields.get("map_cell"), fields.get("map_origin"));
    field.text()?;
    let cell = scale.length(cell.single()?, cell);
    let origin = scale.lengths(origin.point().unwrap_or_default(), origin)?;
    let (MapText { grid, lines }, legend) = parts?;
    let far_corner = origin + Vec2::new(grid.width() as f32, grid.height() as f32) * cell?;
    if far_corner.max_element() > Limits::FARTHEST {
        let (limit, note) = (Limits::FARTHEST, scale.note());
        field.error(format!("the map reaches past the farthest coordinate, {limit}{note}"));
        return None;
    }
    let map = Map::new(grid.clone(), legend, origin, cell?);
    let map = map.map_err(|error| lines.report(&error, field.report())).ok()?;
    if map.nearest_open(origin).is_none() {
        field.error("the map is all wall");
        return None;
    }
    Some(map)
}
