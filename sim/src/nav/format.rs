//! Tells the formats of maps apart by their first bytes.

use crate::base::text::decode;

const EITHER: &str = "convert it to a Tiled `.tmx` or a Moving AI `.map` file";
const IN_TILED: &str = "open it in Tiled, and save it as `.tmx`";

/// Whether the text is XML, which no Moving AI map is.
pub fn is_tiled(text: &str) -> bool {
    text.trim_start().starts_with('<')
}

/// For a format that is not read: what it is, and what to convert it to.
pub fn foreign(bytes: &[u8]) -> Option<String> {
    let (what, advice) =
        binary(bytes).map(|what| (what, EITHER)).or_else(|| match decode(bytes) {
            Ok(text) => textual(text.trim_start()),
            // A stray byte in a map has an error of its own, with a line.
            Err(_) => textual(String::from_utf8_lossy(bytes).trim_start()),
        })?;
    Some(format!("it is {what}; {advice}"))
}

fn binary(bytes: &[u8]) -> Option<&'static str> {
    let marks: [(&[u8], _); 14] = [
        (b"\x89PNG", "a PNG image"),
        (b"\xFF\xD8\xFF", "a JPEG image"),
        (b"GIF8", "a GIF image"),
        (b"BM", "a BMP image"),
        (b"II*\0", "a TIFF image"),
        (b"MM\0*", "a TIFF image"),
        (b"RIFF", "a WebP image or another RIFF file"),
        (b"PK\x03\x04", "a ZIP archive"),
        (b"\x1F\x8B", "a gzip archive"),
        (b"glTF", "a glTF model"),
        (b"Kaydara FBX", "an FBX model"),
        (b"\xC1\x83\x2A\x9E", "an Unreal level"),
        (b"HM3W", "a Warcraft III map"),
        (b"MPQ\x1A", "a StarCraft or Warcraft map"),
    ];
    marks.into_iter().find(|(mark, _)| bytes.starts_with(mark)).map(|(_, what)| what)
}

fn textual(text: &str) -> Option<(&'static str, &'static str)> {
    let first = text.lines().next().unwrap_or_default().trim_end();
    let starts = |mark| text.starts_with(mark);
    let word = first.split_whitespace().next().unwrap_or_default().to_lowercase();
    let is_json = text.starts_with(['{', '[']);
    Some(match () {
        () if ["", "type", "width", "height", "map"].contains(&&*word) => return None,
        () if is_tiled(text) && text.contains("<map") => return None,
        () if is_tiled(text) && text.contains("<tileset") => {
            ("a Tiled tileset", "name the `.tmx` map that uses it")
        }
        () if is_tiled(text) && text.contains("<svg") => ("an SVG image", EITHER),
        () if is_tiled(text) => ("XML, but no Tiled map", EITHER),
        () if starts("[gd_") => ("a Godot scene", EITHER),
        () if is_json && (text.contains("LDtk") || text.contains("\"layerInstances\"")) => {
            ("an LDtk file", "have LDtk export it as Tiled `.tmx` files")
        }
        () if is_json && text.contains("\"tilewidth\"") => ("in Tiled's JSON format", IN_TILED),
        () if is_json && text.contains("\"ogmoVersion\"") => ("an Ogmo level", EITHER),
        () if text.contains("\"worldspawn\"") => ("a Quake or Valve map", EITHER),
        () if is_json => ("JSON", EITHER),
        () if starts("return") && text.contains("tiledversion") => {
            ("Tiled's Lua export", "name the `.tmx` file that it came from")
        }
        () if starts("%YAML") => ("a Unity scene or other YAML", EITHER),
        () if matches!(first.as_bytes(), [b'P', b'1'..=b'6']) => ("a Netpbm image", EITHER),
        () if first.contains(',') && first.chars().all(|c| "0123456789-, ".contains(c)) => {
            ("a CSV table of tiles", EITHER)
        }
        () if text.lines().take(8).any(|line| line.trim().eq_ignore_ascii_case("map")) => {
            return None;
        }
        () => ("in no format of map that is known here", EITHER),
    })
}
