//! Joins a Tiled map to the scenario's `[terrain]` and `[world]`.

use super::source::{self, Source};
use super::tree::{TomlNode, TomlValue};
use crate::load::report::{Report, Span, quoted};
use crate::nav::{Grid, MapError, tmx};
use glam::IVec2;
use std::collections::BTreeMap;

/// Those that have a standard meaning.
const TAKEN: &[u8] = b".GS@OTW#";
/// The most classes that a warning lists.
const SHOWN: usize = 12;

/// `whole` is the start of the map's file, and `named_at` the value that names it.
pub fn read(
    root: &mut TomlNode,
    whole: Span,
    named_at: Span,
    source: &dyn Source,
    report: &Report,
) -> Result<Grid, MapError> {
    let file = report.origin(whole);
    let terrains = terrain_symbols(root);
    let folded: BTreeMap<_, _> =
        terrains.iter().map(|(name, it)| (name.to_lowercase(), it)).collect();
    let symbol_of = |class: &str| {
        terrains.get(class).or_else(|| folded.get(&class.to_lowercase()).copied()).copied()
    };
    let mut tileset = |relative: &str| {
        let start = source::open(source, &source::beside(&file.name, relative), report)?;
        Ok(report.origin(start).text.clone())
    };
    let map = tmx::read(&file.text, &mut tileset, &symbol_of)?;
    let is_wall = |terrain: &TomlNode| {
        terrain.entry("wall").is_some_and(|it| matches!(it.value, TomlValue::Bool(true)))
    };
    let mut terrains = root.entry("terrain").and_then(TomlNode::entries).into_iter().flatten();
    if let Some(cause) = map.lack_of_walls.filter(|_| !terrains.any(|(_, it)| is_wall(it))) {
        report.warn(named_at, cause);
    }
    if !map.unknown_classes.is_empty() {
        let classes: Vec<_> = map.unknown_classes.iter().take(SHOWN).map(|it| quoted(it)).collect();
        let cause = "these classes of tile name no `[terrain.NAME]`, and so do nothing";
        report.warn(named_at, format!("{cause}: {}", classes.join(", ")));
    }
    if map.corner != IVec2::ZERO {
        shift_origin(root, map.corner);
    }
    Ok(map.grid)
}

/// By name. The map's cells are symbols like any other's, so a terrain that has none is given one.
fn terrain_symbols(root: &mut TomlNode) -> BTreeMap<String, u8> {
    let Some(terrains) = root.entry_mut("terrain").and_then(TomlNode::entries_mut) else {
        return BTreeMap::new();
    };
    let symbol = |terrain: &TomlNode| match &terrain.entry("symbol")?.value {
        TomlValue::Text(text) => text.bytes().next().filter(u8::is_ascii_graphic),
        _ => None,
    };
    let given: Vec<_> = terrains.values().filter_map(symbol).collect();
    let mut free = (b'!'..=b'~').rev().filter(|it| !TAKEN.contains(it) && !given.contains(it));
    for terrain in terrains.values_mut().filter(|it| it.entry("symbol").is_none()) {
        let span = terrain.key_span;
        if let Some((entries, symbol)) = terrain.entries_mut().zip(free.next()) {
            let symbol = TomlValue::Text(char::from(symbol).to_string());
            entries.insert("symbol".to_owned(), TomlNode::new(symbol, span));
        }
    }
    terrains.iter().filter_map(|(name, it)| Some((name.clone(), symbol(it)?))).collect()
}

/// Keeps Tiled's cell (0, 0) at `map_origin`. A value that is no number is left for its reader.
fn shift_origin(root: &mut TomlNode, corner: IVec2) -> Option<()> {
    let number = |node: &TomlNode| match node.value {
        TomlValue::Whole(number) => Some(number as f64),
        TomlValue::Decimal(number) => Some(number),
        _ => None,
    };
    let world = root.entry_mut("world")?;
    let (span, cell) =
        (world.entry("map")?.span, world.entry("map_cell").map_or(Some(1.0), number)?);
    let zero = TomlNode::new(TomlValue::Whole(0), span);
    let zeros = TomlNode::new(TomlValue::List(vec![zero; 2]), span);
    let origin = world.entries_mut()?.entry("map_origin".to_owned()).or_insert(zeros);
    let TomlValue::List(parts) = &mut origin.value else { return None };
    for (part, cells) in parts.iter_mut().zip(corner.to_array()) {
        part.value = TomlValue::Decimal(number(part)? + f64::from(cells) * cell);
    }
    Some(())
}
