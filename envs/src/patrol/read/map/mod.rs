//! A site's map, from any kind of file, with the shapes that the site file draws on it.

mod colours;
mod door;
mod drawing;
mod features;
mod grid;
mod material;
mod movingai;
mod picture;
mod pixels;
mod ros;
mod sheet;

pub use drawing::cells_of;

use super::chart::{Chart, Controls};
use super::files::{Files, Link};
use super::shape::{Bounds, Shape};
use super::value::{Keys, LENGTH, TIME, Table};
use super::{Notes, Result};
use crate::patrol::{Ground, Place};
use colours::Ink;
use drawing::{Drawing, draw};
use material::{Kind, Material};

const MAX_OVERLAYS: usize = 10_000;
pub(super) const OVERLAY_KEYS: Keys = &[
    "name",
    "line",
    "rectangle|rect",
    "polygon",
    "at|circle",
    "radius",
    "colour|color",
    "tolerance",
    "delay",
];

/// Everything is on the plane of the [`Chart`].
pub struct Map<'a> {
    pub chart: Chart,
    pub labels: Vec<Place>,
    base: Base,
    /// In the order of drawing.
    drawings: Vec<Drawing<'a>>,
}

enum Base {
    /// A cell for each pixel. It may be past the limits of a site's ground.
    Pixels(Ground),
    /// The bounds of a GeoJSON map, around which the ground is open.
    Features(Bounds),
    Blank(Bounds),
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Blank,
    MovingAi,
    Picture,
    Ros,
    GeoJson,
}

impl<'a> Map<'a> {
    pub fn read(site: Table<'a>, files: &mut Files, notes: &mut Notes) -> Result<Self> {
        let link = site.get("map")?.map(|map| files.link(map)).transpose()?;
        let format = link.as_ref().map_or(Ok(Format::Blank), format)?;
        check_keys(site, format)?;
        let controls = Controls::read(site)?;
        let overlays = overlays(site)?;
        let mut inks = Vec::new();
        for (table, material) in &overlays {
            inks.extend(Ink::read(*table, material)?);
        }
        if let (Some(ink), false) = (inks.first(), format == Format::Picture) {
            let message = "only a floor-plan image has colours; draw a shape instead";
            return Err(ink.value.error(message));
        }

        let mut map = match (&link, format) {
            (None, _) => Self::new(Base::Blank(size(site)?), Chart::plain()),
            (Some(link), Format::GeoJson) => features::map(site, link, &files.text(link)?, notes)?,
            (Some(link), Format::Ros) => {
                let (pixels, chart) = ros::read(link, files)?;
                Self::new(Base::Pixels(pixels), chart)
            }
            (Some(link), _) => {
                let mut pixels = match format {
                    Format::MovingAi => movingai::parse(link, &files.text(link)?)?,
                    _ => colours::classify(&picture::read(link, files)?, &inks, notes)?,
                };
                pixels.metres = match scale(site, pixels.width, controls.as_ref())? {
                    Some(metres) => metres,
                    None if format == Format::MovingAi => 1.0,
                    None => {
                        return Err(link.error(
                            "an image needs a scale; add `metres_per_pixel`, its `width` in \
                             metres, or two [[control]] points by `pixel`",
                        ));
                    }
                };
                Self::new(Base::Pixels(pixels), Chart::plain())
            }
        };
        if let Some(controls) = controls {
            let pixel = map.pixels().map(|pixels| pixels.metres);
            map.chart.earth = Some(controls.tie(&map.chart, pixel)?);
        }
        for (table, material) in overlays {
            map.add_overlay(table, material)?;
        }
        map.settle()?;
        if let (Some(pixels), Format::Picture) = (map.pixels(), format) {
            notes.extend(pixels::lettering(pixels));
        }
        Ok(map)
    }

    pub fn pixels(&self) -> Option<&Ground> {
        match &self.base {
            Base::Pixels(pixels) => Some(pixels),
            _ => None,
        }
    }

    /// The shapes that nobody walks through.
    pub fn barriers(&self) -> impl Iterator<Item = &Shape> {
        let is_barrier = |kind| matches!(kind, Kind::Wall | Kind::Fence | Kind::Water);
        (self.drawings.iter())
            .filter(move |drawing| is_barrier(drawing.material.kind))
            .map(|drawing| &drawing.shape)
    }

    fn new(base: Base, chart: Chart) -> Self {
        Self {
            chart,
            labels: Vec::new(),
            base,
            drawings: Vec::new(),
        }
    }

    fn add_overlay(&mut self, table: Table<'a>, material: Material) -> Result<()> {
        let value = table.value;
        let shapes = match (Shape::read(table, &self.chart)?, table.get("colour")?) {
            (None, Some(_)) => return Ok(()),
            (Some(_), Some(colour)) => {
                return Err(colour.error("give either a shape or a `colour` in one table"));
            }
            (None, None) => {
                let message = "this needs a `line`, `rectangle`, `polygon`, `at` or `colour`";
                return Err(value.error(message));
            }
            (Some(Shape::Area(rings)), _) if material.kind == Kind::Fence => {
                rings.into_iter().map(Shape::Line).collect()
            }
            (Some(shape), _) => vec![shape],
        };
        for shape in shapes {
            let name = material.name.clone().filter(|_| material.kind.is_opening());
            let label = name.and_then(|name| shape.middle().map(|at| Place { name, at }));
            self.labels.extend(label);
            self.drawings.push(Drawing {
                material: material.clone(),
                shape,
                value,
                is_overlay: true,
            });
        }
        Ok(())
    }

    /// Puts the drawings in order: the map's barriers, what the site file erases and adds, and
    /// last all doors. Pixels are erased at once, before any are merged.
    fn settle(&mut self) -> Result<()> {
        self.drawings.sort_by_key(|drawing| {
            let kind = drawing.material.kind;
            (kind.is_opening(), drawing.is_overlay, kind)
        });
        if let Base::Pixels(pixels) = &mut self.base {
            let erases = |drawing: &Drawing| drawing.material.kind == Kind::Ignore;
            let erasers = self.drawings.iter().filter(|drawing| erases(drawing));
            draw(pixels, [0.0; 2], erasers)?;
            self.drawings.retain(|drawing| !erases(drawing));
        }
        Ok(())
    }
}

fn format(link: &Link) -> Result<Format> {
    Ok(match link.extension().as_str() {
        "map" => Format::MovingAi,
        "png" | "jpg" | "jpeg" | "bmp" | "pgm" | "ppm" | "pbm" | "pnm" => Format::Picture,
        "yaml" | "yml" => Format::Ros,
        "geojson" | "json" => Format::GeoJson,
        _ => {
            return Err(link.error(
                "unknown kind of map; use .map, .geojson, a ROS .yaml, or a PNG, JPEG, BMP or PGM \
                 image",
            ));
        }
    })
}

/// A key that this kind of map would pass over must not seem to work.
fn check_keys(site: Table, format: Format) -> Result<()> {
    let is_scaled = matches!(format, Format::MovingAi | Format::Picture);
    let scaled = "a .map or an image; `resolution` sets the side of a simulated cell";
    for (key, applies, to) in [
        ("metres_per_cell", is_scaled, scaled),
        ("width", is_scaled, scaled),
        ("units", format == Format::GeoJson, "a GeoJSON map"),
        ("size", format == Format::Blank, "a site with no `map`"),
    ] {
        if let (Some(value), false) = (site.get(key)?, applies) {
            return Err(value.error(format!("remove `{key}`, which is only for {to}")));
        }
    }
    Ok(())
}

fn overlays(site: Table<'_>) -> Result<Vec<(Table<'_>, Material)>> {
    let mut overlays = Vec::new();
    for kind in Kind::ALL {
        for table in site.tables(kind.word(), MAX_OVERLAYS, OVERLAY_KEYS)? {
            let (name, delay) = (table.name()?, table.number("delay", TIME)?);
            overlays.push((table, Material { kind, name, delay }));
        }
    }
    Ok(overlays)
}

fn size(site: Table) -> Result<Bounds> {
    let Some(value) = site.get("size")? else {
        let message = "the site has no map; add map = \"FILE\", or size = [width, height]";
        return Err(site.value.error(message));
    };
    let high = value.point()?;
    if !high.iter().all(|side| (1.0..=*LENGTH.end()).contains(side)) {
        let message = format!("each side of `size` must be from 1 to {} m", LENGTH.end());
        return Err(value.error(message));
    }
    let low = [0.0; 2];
    Ok(Bounds { low, high })
}

/// The side of a pixel, if the site file gives it in any way.
fn scale(site: Table, pixels: usize, controls: Option<&Controls>) -> Result<Option<f64>> {
    let side = site.number("metres_per_cell", 0.0001..=1000.0)?;
    match (side, site.get("width")?, controls) {
        (Some(_), Some(width), _) => {
            Err(width.error("`width` and the size of a cell both set the scale; keep one"))
        }
        (None, Some(width), _) => Ok(Some(width.number(1.0..=*LENGTH.end())? / pixels as f64)),
        (None, None, Some(controls)) => controls.pixel(),
        _ => Ok(side),
    }
}
