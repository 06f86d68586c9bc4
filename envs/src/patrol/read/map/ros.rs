//! The occupancy maps of ROS: a YAML file that describes an image.

use super::picture;
use crate::patrol::Ground;
use crate::patrol::read::Result;
use crate::patrol::read::chart::Chart;
use crate::patrol::read::files::{Files, Link, resolve};
use image::Rgba;
use serde::Deserialize;
use seta_core::Affine;
use std::path::Path;

/// The grey that ROS saves unknown space in, which its usual `free_thresh` of 0.25 calls free.
const UNKNOWN: f64 = 205.0;

#[derive(Deserialize)]
struct Description {
    image: String,
    resolution: f64,
    /// The bottom left corner in the map frame, and the map's turn in radians.
    #[serde(default)]
    origin: [f64; 3],
    negate: Option<Flag>,
    free_thresh: Option<f64>,
    occupied_thresh: Option<f64>,
    #[serde(default)]
    mode: Mode,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`negate` must be 0, 1, true or false")]
enum Flag {
    Number(u8),
    Truth(bool),
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    #[default]
    Trinary,
    Scale,
    Raw,
}

/// Only space that is known to be free is open.
pub fn read(link: &Link, files: &mut Files) -> Result<(Ground, Chart)> {
    let map: Description = serde_saphyr::from_str(&files.text(link)?).map_err(|error| {
        let place = error.location().map(|at| (at.line(), at.column()));
        let (line, column) = place.unwrap_or((1, 1));
        let fault = link.fault(format!("not a ROS map: {}", error.without_snippet()));
        fault.at(line as usize, column as usize)
    })?;
    let free = map.free_thresh.unwrap_or(0.196);
    let occupied = map.occupied_thresh.unwrap_or(0.65);
    if !(0.0001..=1000.0).contains(&map.resolution) {
        return Err(link.error("`resolution` must be from 0.0001 to 1000 m"));
    }
    if !map.origin.iter().all(|part| part.abs() <= 1e9) {
        return Err(link.error("`origin` must be three numbers within ±1e9"));
    }
    if !(0.0 <= free && free <= occupied && occupied <= 1.0) {
        return Err(link.error("it must hold that 0 ≤ `free_thresh` ≤ `occupied_thresh` ≤ 1"));
    }
    let negate = matches!(map.negate, Some(Flag::Number(1..) | Flag::Truth(true)));
    let is_free = |&Rgba([red, green, blue, alpha]): &Rgba<u8>| {
        let grey = (f64::from(red) + f64::from(green) + f64::from(blue)) / 3.0;
        let light = if negate { 255.0 - grey } else { grey };
        match map.mode {
            Mode::Raw => grey / 100.0 <= free,
            Mode::Trinary if (light - UNKNOWN).abs() <= 1.0 => false,
            _ => alpha == u8::MAX && 1.0 - light / 255.0 <= free,
        }
    };

    let folder = link.path.parent().unwrap_or(Path::new(""));
    let path = resolve(folder, &map.image);
    let image = picture::read(&Link { path, ..*link }, files)?;
    let mut ground = Ground::new(
        image.width() as usize,
        image.height() as usize,
        map.resolution,
    );
    for (cell, pixel) in ground.cells.iter_mut().zip(image.pixels()) {
        *cell = if is_free(pixel) {
            Ground::OPEN
        } else {
            Ground::WALL
        };
    }
    let [x, y, yaw] = map.origin;
    let (sin, cos) = yaw.sin_cos();
    let height = ground.height as f64 * map.resolution;
    let site = Affine([cos, sin, x - sin * height, sin, -cos, y + cos * height]);
    Ok((ground, Chart::flat(site)))
}
