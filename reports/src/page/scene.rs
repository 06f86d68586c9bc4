//! Pictures, heat maps and replays, packed for the page.

use super::packing::{pack, pack_scaled};
use crate::colours::css;
use crate::format::{self, printable};
use serde_json::{Value as Json, json};
use seta_core::{Actors, HeatMap, Look, Picture, Scalar, Spot, Trace};

/// Positions are kept to a sixteenth of a cell, about a pixel on the page.
pub const STEPS_PER_CELL: f32 = 16.0;
/// A whole number of these is a frame at 24, 25, 30, 50 or 60 Hz, so time packs into one run.
pub const STEPS_PER_SECOND: f32 = 600.0;
pub const STEPS_PER_SHARE: f32 = 100_000.0;

pub fn picture(picture: &Picture, palette: usize) -> Json {
    json!({
        "width": picture.width,
        "height": picture.height,
        "cells": pack(picture.cells.iter().map(|&look| look.into())),
        "palette": palette,
    })
}

pub fn look(look: &Look) -> Json {
    json!({
        "name": printable(&look.name),
        "shape": look.shape.name(),
        "colour": css(look.colour),
        "height": look.height,
    })
}

pub fn heat_map(map: &HeatMap) -> Json {
    let mut causes: Vec<&str> = map.cells.iter().map(|spot| &*spot.cause).collect();
    causes.sort_unstable();
    causes.dedup();
    let cause = |spot: &Spot| causes.partition_point(|&cause| cause < &*spot.cause) as i32;
    let shares = map.cells.iter().map(|spot| spot.share as f32);
    json!({
        "kind": "heat",
        "x": pack(map.cells.iter().map(|spot| spot.x as i32)),
        "y": pack(map.cells.iter().map(|spot| spot.y as i32)),
        "share": pack_scaled(shares, STEPS_PER_SHARE),
        "cause": pack(map.cells.iter().map(cause)),
        "causes": causes.iter().map(|cause| printable(cause)).collect::<Json>(),
        "hotspots": map.hotspots.iter().map(hotspot).collect::<Json>(),
    })
}

fn hotspot(spot: &Spot) -> Json {
    json!({
        "x": spot.x,
        "y": spot.y,
        "share": format::quantity(spot.share, Scalar::SHARE),
        "cause": printable(&spot.cause),
    })
}

pub fn replay(trace: &Trace) -> Json {
    let cells = |column: &Vec<f32>| pack_scaled(column.iter().copied(), STEPS_PER_CELL);
    let actions = trace.actions.iter().map(|(name, column)| {
        let held = column.iter().map(|&value| i32::from(value != 0.0));
        json!([printable(name), pack(held)])
    });
    let events = trace.events.iter();
    let events = events.map(|event| json!([event.row, printable(&event.name)]));
    json!({
        "kind": "replay",
        "succeeded": trace.succeeded(),
        "time": pack_scaled(trace.time.iter().copied(), STEPS_PER_SECOND),
        "x": cells(&trace.x),
        "y": cells(&trace.y),
        "height": trace.signals.get("height").map(cells),
        "actions": actions.collect::<Json>(),
        "events": events.collect::<Json>(),
        "actors": actors(&trace.actors),
    })
}

/// Reordered so that neighbours are mostly one actor in following rows, which packs far better.
fn actors(actors: &Actors) -> Json {
    let places = actors.x.iter().zip(&actors.y);
    let mut entries = Vec::with_capacity(actors.row.len());
    // For each look: the latest row that had one, and how many that row had.
    let mut seen = [(0, 0_u32); 256];
    for ((&row, &look), (&x, &y)) in actors.row.iter().zip(&actors.look).zip(places) {
        let (latest, count) = &mut seen[usize::from(look)];
        *count = if *latest == row { *count + 1 } else { 1 };
        *latest = row;
        entries.push(Entry {
            track: (look, *count),
            row,
            x,
            y,
        });
    }
    entries.sort_by_key(|entry| entry.track);
    json!({
        "row": pack(entries.iter().map(|entry| entry.row as i32)),
        "look": pack(entries.iter().map(|entry| entry.track.0.into())),
        "x": pack_scaled(entries.iter().map(|entry| entry.x), STEPS_PER_CELL),
        "y": pack_scaled(entries.iter().map(|entry| entry.y), STEPS_PER_CELL),
    })
}

struct Entry {
    /// The look, and which of that look in its row.
    track: (u8, u32),
    row: u32,
    x: f32,
    y: f32,
}
