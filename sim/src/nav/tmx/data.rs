//! A layer's tiles, from any of the encodings in which Tiled saves them.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use std::io::Read;

/// The numbers in `text`. It unpacks no more than one past the `expected` count.
pub fn decode(
    text: &str,
    encoding: &str,
    compression: &str,
    expected: usize,
) -> Result<Vec<u32>, String> {
    match (encoding, compression) {
        ("csv", "") => text.split(',').take(expected + 1).map(number).collect(),
        ("base64", _) => {
            let text: String = text.split_ascii_whitespace().collect();
            let packed = STANDARD.decode(text).map_err(|error| format!("bad Base64: {error}"))?;
            let bytes = unpack(&packed, compression, 4 * (expected as u64 + 1))?;
            match bytes.as_chunks::<4>() {
                (tiles, []) => Ok(tiles.iter().copied().map(u32::from_le_bytes).collect()),
                _ => Err("the data ends in the middle of a tile".to_owned()),
            }
        }
        _ => Err(format!("Tiled has no encoding `{encoding:.40}` with `{compression:.40}`")),
    }
}

pub fn number(text: &str) -> Result<u32, String> {
    text.trim().parse().map_err(|_| format!("`{:.40}` is not the number of a tile", text.trim()))
}

/// As plain Base64.
pub fn encode(tiles: &[u32]) -> String {
    STANDARD.encode(Vec::from_iter(tiles.iter().flat_map(|tile| tile.to_le_bytes())))
}

fn unpack(packed: &[u8], compression: &str, most: u64) -> Result<Vec<u8>, String> {
    let damaged = |cause: &dyn std::fmt::Display| format!("bad {compression} data: {cause}");
    let reader: Box<dyn Read> = match compression {
        "" => Box::new(packed),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(packed)),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(packed).map_err(|error| damaged(&error))?,
        ),
        _ => return Err(format!("Tiled has no compression `{compression:.40}`")),
    };
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
    Ok(bytes)
}
