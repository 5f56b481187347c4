//! Checks a map and its tilesets, and writes out as one text the few parts that count.
//!
//! The `tiled` crate trusts its input. It panics on a layer that is short of tiles, takes what memory
//! a `tilecount` or packed data asks for, recurses without a limit, and gives no lines. Nor does it
//! read tiles saved as XML, or Zstandard without a C compiler.

use super::data;
use super::xml::{Element, Xml};
use crate::nav::error::MapError;
use quick_xml::escape::escape;

const DEEPEST: usize = 64;
/// In all layers together.
const MOST_TILES: usize = 1 << 25;
/// Tiled's flips and turns are the bits above.
const TILE_BITS: u32 = (1 << 28) - 1;
const FARTHEST: i64 = 1_000_000;
const MOST_TILESETS: usize = 1_000;
const MOST_TILESET_BYTES: usize = 256 << 20;
/// The side of the blocks in which an infinite layer is kept.
const BLOCK: i64 = 16;

/// Gives the text of the tileset at a path, which is relative to the map, or says why it cannot.
pub type Tilesets<'a> = &'a mut dyn FnMut(&str) -> Result<String, String>;

/// The text, and the line of the element `map`.
pub fn map(text: &str, tilesets: Tilesets) -> Result<(String, usize), MapError> {
    let mut screen = Screen::new(tilesets);
    let mut xml = Xml::new(text);
    let mut line = 1;
    let done = xml.root("map").and_then(|map| {
        line = xml.line();
        screen.is_infinite = map.text("infinite") == "1";
        screen.open(&map, &["version", "orientation", "width", "height", "infinite"], SIZES);
        screen.layers(&mut xml, 0)?;
        screen.close(&map);
        Ok(())
    });
    done.map_err(|cause| MapError::new(xml.line(), cause))?;
    Ok((screen.text, line))
}

/// The crate asks for them, but nothing is drawn.
const SIZES: &str = r#" tilewidth="1" tileheight="1" tilecount="0" columns="0""#;

struct Screen<'a> {
    tilesets: Tilesets<'a>,
    text: String,
    is_infinite: bool,
    tiles: usize,
    first_tiles: Vec<u32>,
    tileset_bytes: usize,
}

impl<'a> Screen<'a> {
    fn new(tilesets: Tilesets<'a>) -> Self {
        let (text, first_tiles) = Default::default();
        Self { tilesets, text, is_infinite: false, tiles: 0, first_tiles, tileset_bytes: 0 }
    }

    fn layers(&mut self, xml: &mut Xml, depth: usize) -> Result<(), String> {
        while let Some(child) = xml.child()? {
            if child.name == "tileset" && depth == 0 {
                self.tileset(&child, xml)?;
                continue;
            } else if !["layer", "group", "objectgroup"].contains(&&*child.name) {
                xml.skip()?;
                continue;
            }
            self.open(&child, &["name", "class", "width", "height"], "");
            match &*child.name {
                "layer" => self.layer(&child, xml).map_err(|cause| {
                    format!("in the layer `{:.40}`: {cause}", child.text("name"))
                })?,
                "group" if depth < DEEPEST => self.layers(xml, depth + 1)?,
                "group" => return Err(format!("groups are nested more than {DEEPEST} deep")),
                _ => xml.skip()?,
            }
            self.close(&child);
        }
        Ok(())
    }

    fn tileset(&mut self, element: &Element, xml: &mut Xml) -> Result<(), String> {
        let first = element.number("firstgid", 1, TILE_BITS.into())? as u32;
        if self.first_tiles.last().is_some_and(|&last| first < last) {
            return Err("the tilesets are not in the order of their `firstgid`".to_owned());
        } else if self.first_tiles.len() == MOST_TILESETS {
            return Err(format!("a map has at most {MOST_TILESETS} tilesets"));
        }
        self.first_tiles.push(first);
        self.open(element, &["firstgid"], SIZES);
        self.classes(xml)?;
        let path = element.text("source");
        if !path.is_empty() {
            let in_file = |cause| format!("the tileset `{path}`: {cause}");
            let text = (self.tilesets)(path).map_err(in_file)?;
            self.tileset_bytes += text.len();
            if self.tileset_bytes > MOST_TILESET_BYTES {
                return Err(format!(
                    "the tilesets pass the limit of {} MiB",
                    MOST_TILESET_BYTES >> 20
                ));
            } else if text.trim_start().starts_with('{') {
                return Err(in_file("it is JSON; open it in Tiled, and save it as `.tsx`".into()));
            }
            let mut xml = Xml::new(&text);
            let done = xml.root("tileset").and_then(|_| self.classes(&mut xml));
            done.map_err(|cause| in_file(format!("line {}: {cause}", xml.line())))?;
        }
        self.close(element);
        Ok(())
    }

    fn classes(&mut self, xml: &mut Xml) -> Result<(), String> {
        while let Some(child) = xml.child()? {
            if child.name == "tile" {
                child.number("id", 0, TILE_BITS.into())?;
                // Tiled 1.9 writes `class`, and the versions before and after it `type`.
                self.open(&child, &["id", "type", "class"], "");
                self.close(&child);
            }
            xml.skip()?;
        }
        Ok(())
    }

    fn layer(&mut self, layer: &Element, xml: &mut Xml) -> Result<(), String> {
        while let Some(data) = xml.child()? {
            if data.name != "data" {
                xml.skip()?;
                continue;
            }
            self.open(&data, &[], r#" encoding="base64""#);
            if self.is_infinite {
                self.chunks(&data, xml)?;
            } else {
                self.area(layer, &data, xml)?;
            }
            self.close(&data);
        }
        Ok(())
    }

    fn chunks(&mut self, data: &Element, xml: &mut Xml) -> Result<(), String> {
        loop {
            match xml.child()? {
                Some(chunk) if chunk.name == "chunk" => {
                    self.open(&chunk, &["x", "y", "width", "height"], "");
                    self.area(&chunk, data, xml)?;
                    self.close(&chunk);
                }
                None if xml.content.trim().is_empty() => return Ok(()),
                _ => return Err("the tiles of an infinite map must be in chunks".to_owned()),
            }
        }
    }

    /// The tiles of a layer or of a chunk.
    fn area(&mut self, area: &Element, data: &Element, xml: &mut Xml) -> Result<(), String> {
        let (width, height) =
            (area.number("width", 1, FARTHEST)?, area.number("height", 1, FARTHEST)?);
        let kept = |start: &str, side: i64| match self.is_infinite {
            true => area.number(start, -FARTHEST, FARTHEST).map(|start| {
                ((start + side - 1).div_euclid(BLOCK) - start.div_euclid(BLOCK) + 1) * BLOCK
            }),
            false => Ok(side),
        };
        let room = usize::try_from(kept("x", width)? * kept("y", height)?).unwrap_or(usize::MAX);
        self.tiles = self.tiles.saturating_add(room);
        if self.tiles > MOST_TILES {
            return Err(format!("the layers pass the limit of {MOST_TILES} cells in all"));
        }
        let expected = (width * height) as usize;
        let mut tiles = Vec::new();
        while let Some(tile) = xml.child()? {
            let gid = tile.text("gid");
            tiles.push(if gid.is_empty() { 0 } else { data::number(gid)? });
            xml.skip()?;
        }
        if !data.text("encoding").is_empty() {
            let (encoding, compression) = (data.text("encoding"), data.text("compression"));
            tiles = data::decode(&xml.content, encoding, compression, expected)?;
        }
        if tiles.len() != expected {
            let found =
                if tiles.len() < expected { tiles.len().to_string() } else { "more".into() };
            return Err(format!("{width} by {height} cells need {expected} tiles, not {found}"));
        }
        tiles.iter_mut().for_each(|tile| *tile &= TILE_BITS);
        let first = self.first_tiles.first().copied().unwrap_or(u32::MAX);
        if let Some(stray) = tiles.iter().find(|tile| (1..first).contains(tile)) {
            return Err(format!("the tile {stray} is in no tileset"));
        }
        self.text += &data::encode(&tiles);
        Ok(())
    }

    fn open(&mut self, element: &Element, kept: &[&str], added: &str) {
        self.text.extend(["<", &element.name, added]);
        for (key, value) in kept.iter().filter_map(|key| element.attributes.get_key_value(*key)) {
            self.text.extend([" ", key, "=\"", &escape(value), "\""]);
        }
        self.text.push('>');
    }

    fn close(&mut self, element: &Element) {
        self.text.extend(["</", &element.name, ">"]);
    }
}
