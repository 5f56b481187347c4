//! Tiled's `.tmx` maps: walls by layer, and terrain by the class of a tile.

mod data;
mod screen;
mod xml;

use super::error::MapError;
use super::grid::Grid;
use glam::IVec2;
use screen::Tilesets;
use std::collections::BTreeSet;
use std::io::Cursor;
use std::path::Path;
use tiled::{ChunkData, Layer, LayerTile, LayerType, Orientation, TileLayer};

/// A layer or a group with such a name or class, in any letter case, holds walls.
const WALLS: [&str; 4] = ["walls", "wall", "collision", "collisions"];
const OPEN: u8 = b'.';
const WALL: u8 = b'#';

pub struct TiledMap {
    pub grid: Grid,
    /// Tiled's coordinates of the first cell. Only in an infinite map are they other than 0.
    pub corner: IVec2,
    /// Where no tile layer holds walls: that, and what to do about it.
    pub lack_of_walls: Option<String>,
    /// The classes of tiles on the map that have no symbol.
    pub unknown_classes: BTreeSet<String>,
}

/// `symbol_of` gives the symbol of a class of tile.
pub fn read(
    text: &str,
    tilesets: Tilesets,
    symbol_of: &dyn Fn(&str) -> Option<u8>,
) -> Result<TiledMap, MapError> {
    let (screened, line) = screen::map(text, tilesets)?;
    let refuse = |cause: String| MapError::new(line, cause);
    let reader = |_: &Path| Ok::<_, std::io::Error>(Cursor::new(screened.as_bytes()));
    let map = tiled::Loader::with_reader(reader).load_tmx_map("maps/map.tmx");
    let map = map.map_err(|error| refuse(format!("this is no valid Tiled map: {error}")))?;
    if matches!(map.orientation, Orientation::Hexagonal | Orientation::Staggered) {
        let cause = "its rows form no square grid; make it orthogonal or isometric";
        return Err(refuse(format!("the map is {}, so {cause}", map.orientation)));
    }
    let mut layers = Layers::default();
    layers.gather(map.layers(), false);
    let (corner, size) = match map.infinite() {
        true => layers.extent().ok_or_else(|| refuse("the map has no tiles".to_owned()))?,
        false => (IVec2::ZERO, [map.width, map.height]),
    };
    let ([width, height], most) = (size, Grid::MAX_SIDE);
    if !size.iter().all(|side| (1..=most).contains(side)) {
        return Err(refuse(format!(
            "the map is {width} by {height}, but a side is 1 to {most} cells"
        )));
    }
    let (mut symbols, mut unknown) = (vec![OPEN; (width * height) as usize], BTreeSet::new());
    let mut walls = Vec::new();
    for (layer, is_wall) in &layers.tiles {
        for_each_tile(layer, &mut |at, tile| {
            let [x, y] = (at - corner).to_array().map(|part| part as u32);
            // A layer of an old map may be larger than the map.
            if x >= width || y >= height {
                return;
            }
            let cell = (y * width + x) as usize;
            if *is_wall {
                walls.push(cell as u32);
            } else if let Some(tile) = tile.get_tile().filter(|tile| !tile.user_type.is_empty()) {
                match symbol_of(&tile.user_type) {
                    Some(symbol) => symbols[cell] = symbol,
                    None if unknown.contains(&tile.user_type) => {}
                    None => drop(unknown.insert(tile.user_type.clone())),
                }
            }
        });
    }
    walls.into_iter().for_each(|cell| symbols[cell as usize] = WALL);
    let rows = symbols.chunks(width as usize).collect::<Vec<_>>().join(&b'\n');
    let grid = Grid::parse_ascii(&String::from_utf8_lossy(&rows))?;
    if let Some(name) = layers.wall_objects.as_ref().filter(|_| !layers.has_walls()) {
        let advice = "paint the walls in a tile layer of that name";
        return Err(refuse(format!(
            "`{name:.40}` is a layer of objects, which are not read; {advice}"
        )));
    }
    Ok(TiledMap { grid, corner, lack_of_walls: layers.lack_of_walls(), unknown_classes: unknown })
}

#[derive(Default)]
struct Layers<'a> {
    /// From the bottom up, each with whether it holds walls.
    tiles: Vec<(TileLayer<'a>, bool)>,
    names: Vec<String>,
    /// An object layer that is meant for walls.
    wall_objects: Option<String>,
}

impl<'a> Layers<'a> {
    fn gather(&mut self, layers: impl Iterator<Item = Layer<'a>>, in_walls: bool) {
        for layer in layers {
            let is = |word: &str| WALLS.iter().any(|it| it.eq_ignore_ascii_case(word.trim()));
            let is_wall = in_walls || is(&layer.name) || is(&layer.user_type);
            match layer.layer_type() {
                LayerType::Tiles(tiles) => {
                    self.tiles.push((tiles, is_wall));
                    self.names.push(format!("`{:.40}`", layer.name));
                }
                LayerType::Group(group) => self.gather(group.layers(), is_wall),
                LayerType::Objects(_) if is_wall => self.wall_objects = Some(layer.name.clone()),
                _ => {}
            }
        }
    }

    fn has_walls(&self) -> bool {
        self.tiles.iter().any(|(_, is_wall)| *is_wall)
    }

    fn lack_of_walls(&self) -> Option<String> {
        const SHOWN: usize = 12;
        let names = self.names[..self.names.len().min(SHOWN)].join(", ");
        let cause = "no layer holds walls; give one the name or the class `walls`";
        (!self.has_walls()).then(|| format!("{cause} (the tile layers: {names})"))
    }

    /// The corner and the size of the least rectangle around all tiles.
    fn extent(&self) -> Option<(IVec2, [u32; 2])> {
        let (mut least, mut most) = (IVec2::MAX, IVec2::MIN);
        for (layer, _) in &self.tiles {
            for_each_tile(layer, &mut |at, _| (least, most) = (least.min(at), most.max(at)));
        }
        (least.x <= most.x).then(|| (least, (most - least + 1).to_array().map(|side| side as u32)))
    }
}

/// In no stated order.
fn for_each_tile(layer: &TileLayer, each: &mut dyn FnMut(IVec2, LayerTile)) {
    let cells = |width: u32, height: u32| {
        (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| IVec2::new(x, y)))
    };
    match layer {
        TileLayer::Finite(layer) => {
            for at in cells(layer.width(), layer.height()) {
                layer.get_tile(at.x, at.y).into_iter().for_each(|tile| each(at, tile));
            }
        }
        TileLayer::Infinite(layer) => {
            for ((x, y), chunk) in layer.chunks() {
                let corner = IVec2::new(x * ChunkData::WIDTH as i32, y * ChunkData::HEIGHT as i32);
                for at in cells(ChunkData::WIDTH, ChunkData::HEIGHT) {
                    chunk.get_tile(at.x, at.y).into_iter().for_each(|tile| each(corner + at, tile));
                }
            }
        }
    }
}
