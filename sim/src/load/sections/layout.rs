//! The keys of `[[spawn]]` that say where its units appear.

use super::catalog::Catalog;
use super::scale::{Scale, SpawnScale};
use super::world::symbol_in;
use crate::load::reader::{Field, TableReader, unread};
use crate::load::report::quoted;
use crate::model::{Clusters, Layout, Limits};
use crate::nav::{Cell, Map};
use glam::Vec2;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many units an entry has in the file, and after scaling.
#[derive(Clone, Copy)]
pub struct SpawnCount {
    pub written: u32,
    pub scaled: u32,
    pub scale: SpawnScale,
}

pub struct LayoutReader<'a> {
    pub scale: Scale,
    map: Option<&'a Map>,
    /// A map is given, though it may have failed to load.
    has_map: bool,
    regions: BTreeMap<u8, Arc<[Cell]>>,
}

impl<'a> LayoutReader<'a> {
    pub fn new(scale: Scale, map: Option<&'a Map>, has_map: bool) -> Self {
        Self { scale, map, has_map, regions: BTreeMap::new() }
    }

    pub fn read(
        &mut self,
        fields: &TableReader,
        count: SpawnCount,
        catalog: &mut Catalog,
    ) -> (Vec2, Layout, Option<Clusters>) {
        let (at_field, scale) = (fields.get("at"), count.scale.ground);
        let at = at_field.point().and_then(|at| scale.lengths(at, at_field));
        let at = at.unwrap_or_default();
        let shape = fields.at_most_one_of(&fields.alternatives());
        let clusters = clusters(fields, shape, scale);
        let Some(shape) = shape else {
            let is_fixed = fields.has("name") && !fields.has("around");
            if is_fixed && self.map.is_some_and(|map| !map.is_open_at(at)) {
                at_field.error(format!("this unit stands at {at}, in a wall or off the map"));
            }
            return (at, Layout::Point, None);
        };
        let layout = self.layout(fields, shape, count, catalog).unwrap_or(Layout::Point);
        let extent = layout.extent(count.scaled) + clusters.map_or(0.0, |each| each.radius);
        if (at.abs() + extent).max_element() > Limits::FARTHEST {
            let (key, limit, note) = (shape.key(), Limits::FARTHEST, scale.note());
            shape.error(format!("`{key}` reaches past the farthest coordinate, {limit}{note}"));
        }
        (at, layout, clusters)
    }

    fn layout(
        &mut self,
        fields: &TableReader,
        field: Field,
        count: SpawnCount,
        catalog: &mut Catalog,
    ) -> Option<Layout> {
        let scale = count.scale.ground;
        let lengths = || scale.lengths(field.point()?, field);
        Some(match field.key() {
            "area" => Layout::Area(lengths()?),
            "disc" => Layout::Ring { inner: 0.0, outer: scale.length(field.single()?, field)? },
            "ring" => {
                let [inner, outer] = lengths()?.into();
                if inner > outer {
                    field.error("`ring` is [inner, outer], with the smaller radius first");
                }
                Layout::Ring { inner, outer }
            }
            "line" => line(lengths()?, count),
            "lattice" => {
                let columns =
                    fields.get("columns").whole().map(|each| count.scale.units.side(each));
                lattice(field.single()? * count.scale.spacing(), columns, count.scaled.max(1))
            }
            "region" => {
                if fields.has("around") {
                    field
                        .error("`region` does not go with `around`: it is a fixed part of the map");
                }
                Layout::Region(self.region(field, catalog)?)
            }
            key => unread(key),
        })
    }

    fn region(&mut self, field: Field, catalog: &mut Catalog) -> Option<Arc<[Cell]>> {
        let name = field.name()?;
        let bare = symbol_in(name).filter(|_| catalog.terrains.lookup(name).is_none());
        let symbol = bare.or_else(|| catalog.terrain(field))?;
        if !self.has_map {
            field.error("`region` needs a `map` in `[world]`");
        }
        let map = self.map?;
        let cells = self.regions.entry(symbol).or_insert_with(|| map.cells_with(symbol).into());
        match cells.first() {
            None => field.error(format!("the map has no cell of {}", quoted(name))),
            Some(&cell) if map.is_wall(cell) => field.error(format!("{} is a wall", quoted(name))),
            Some(_) => return Some(Arc::clone(cells)),
        }
        None
    }
}

/// More clusters of the same size hold the density both within and between them.
fn clusters(fields: &TableReader, shape: Option<Field>, scale: Scale) -> Option<Clusters> {
    if shape.is_none_or(|shape| matches!(shape.key(), "line" | "lattice")) {
        fields.refuse("clusters", "needs `area`, `disc`, `ring` or `region`");
        return None;
    }
    let table = fields.get("clusters").table();
    let (count, radius) = (table.get("count").whole(), table.get("radius"));
    let seed = table.get("seed").whole();
    let radius = radius.single()?;
    Some(Clusters { count: scale.count(count?).min(Limits::MOST_UNITS) as u32, radius, seed })
}

/// A scaled line is longer by only the root of the scale, so it gains ranks to hold its spacing.
fn line(span: Vec2, count: SpawnCount) -> Layout {
    let SpawnScale { units, ground } = count.scale;
    let columns = if units == ground { units.side(count.written) } else { count.scaled };
    let columns = columns.max(2).min(count.scaled.max(1));
    let along = span / (columns - 1).max(1) as f32;
    let further_ranks = count.scaled.saturating_sub(1) / columns;
    let first = along.perp() * (further_ranks as f32 / -2.0);
    Layout::Rows { first, along, across: along.perp(), columns }
}

fn lattice(spacing: f32, columns: Option<u32>, count: u32) -> Layout {
    let columns = columns.unwrap_or((count - 1).isqrt() + 1).min(count);
    let gaps = Vec2::new((columns - 1) as f32, ((count - 1) / columns) as f32);
    let (along, across) = (Vec2::X * spacing, Vec2::Y * spacing);
    Layout::Rows { first: gaps * spacing / -2.0, along, across, columns }
}
