//! The tiles of a layer, in each of Tiled's encodings.

use super::model::{Data, Layer};
use crate::platformer::Level;
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;
use std::io::Read;

const MOST_TILES: u64 = Level::MAX_TILES as u64;

/// A rectangle of a layer: its top left in tiles, its width and height, and its data.
pub(super) type Block<'a> = ([i64; 2], [u32; 2], &'a Data);

pub(super) fn blocks(layer: &Layer) -> impl Iterator<Item = Block<'_>> {
    let whole = layer
        .data
        .iter()
        .map(|data| ([0, 0], [layer.width, layer.height], data));
    let chunks = layer.chunks.iter();
    whole.chain(chunks.map(|chunk| {
        (
            [chunk.x.into(), chunk.y.into()],
            [chunk.width, chunk.height],
            &chunk.data,
        )
    }))
}

/// The column, the row and the id of each tile of a block that is not empty.
pub(super) fn tiles(
    layer: &Layer,
    ([left, top], [width, height], data): Block,
) -> Result<Vec<([i64; 2], u32)>, String> {
    let (count, name) = (u64::from(width) * u64::from(height), &layer.name);
    if count > MOST_TILES {
        return Err(format!(
            "the layer {name:?} is over the limit of {MOST_TILES} tiles"
        ));
    }
    let ids = decode(layer, data, count)
        .map_err(|why| format!("the layer {name:?} is damaged: {why}"))?;
    if ids.len() as u64 != count {
        let held = if ids.len() as u64 > count {
            "more"
        } else {
            "fewer"
        };
        return Err(format!(
            "the layer {name:?} holds {held} than its {width} by {height} tiles"
        ));
    }
    let cell = |index: i64| {
        [
            left + index % i64::from(width),
            top + index / i64::from(width),
        ]
    };
    let filled = (0..).zip(ids).filter(|&(_, id)| id != 0);
    Ok(filled.map(|(index, id)| (cell(index), id)).collect())
}

/// It stops one past `count`, however far the data would expand.
fn decode(layer: &Layer, data: &Data, count: u64) -> Result<Vec<u32>, Box<dyn std::error::Error>> {
    let text = match data {
        Data::Numbers(numbers) => return Ok(numbers.clone()),
        Data::Text(text) => text,
    };
    if layer.encoding != "base64" {
        let numbers = text
            .split(',')
            .map(str::trim)
            .filter(|number| !number.is_empty());
        return Ok(numbers
            .take(count as usize + 1)
            .map(str::parse)
            .collect::<Result<_, _>>()?);
    }
    let packed = BASE64_STANDARD.decode(text.split_whitespace().collect::<String>())?;
    let packed = packed.as_slice();
    let unpacked: Box<dyn Read> = match layer.compression.as_str() {
        "" => Box::new(packed),
        "zlib" => Box::new(ZlibDecoder::new(packed)),
        "gzip" => Box::new(GzDecoder::new(packed)),
        "zstd" => Box::new(StreamingDecoder::new(packed)?),
        other => return Err(format!("{other:?} is no compression that Tiled has").into()),
    };
    let mut bytes = Vec::new();
    unpacked.take(4 * (count + 1)).read_to_end(&mut bytes)?;
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .map(|&id| u32::from_le_bytes(id))
        .collect())
}
