//! The stress map of a patrol: its intruders from green to red, and its guards in blue.

use super::outline::{Block, blocks};
use super::{Area, GRID, INK, MUTED, WIDTH, font, paint, sheet};
use crate::colours::{self, Colour, StressScale};
use crate::site::{self, Site};
use crate::{Drawn, Fault, format};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use seta_core::{Picture, Record, Role, Track};
use std::collections::{BTreeMap, BTreeSet};

type Swatches<'a> = BTreeMap<Colour, BTreeSet<&'a str>>;

const MARGIN: i32 = 16;
const LEGEND: u32 = 190;
/// The most pixels that the map takes, across and down.
const ROOM: [u32; 2] = [WIDTH - LEGEND - 2 * MARGIN as u32, 720];
const LEGEND_ROW: i32 = 20;
/// The height of the legend without its rows.
const LEGEND_HEAD: i32 = 130;

pub fn draw(record: &Record, verdict: &str, picture: &Picture) -> Drawn {
    let site = Site::of(record);
    let scale = StressScale::of(site.population);
    let fit = |room: u32, cells: u32| f64::from(room) / f64::from(cells.max(1));
    let cell = fit(ROOM[0], picture.width).min(fit(ROOM[1], picture.height));
    let name = format::shortened(&record.name, 50);
    let title = format!("Stress map of “{name}” ({verdict})");
    let meaning = match site.population.len() {
        0 => {
            let verdict = record.notes.first().map_or("", |note| note);
            format!("No intruder was found. {verdict}")
        }
        count => format!(
            "The routes of {count} intruders, coloured by their mean distance to the guards: \
             green is far, red is near."
        ),
    };
    let blocks = blocks(picture, cell);
    let swatches = swatches(picture, &blocks);
    let rows = (swatches.len() + Role::ALL.len()) as i32;
    let height = (f64::from(picture.height) * cell) as i32;
    let height = height.max(LEGEND_HEAD + LEGEND_ROW * rows) + MARGIN;
    sheet([&title, &meaning], height as u32, |area| {
        let (map, side) = area.split_horizontally(WIDTH - LEGEND);
        let map = map.margin(4, 0, MARGIN, 0);
        ground(&map, picture, &blocks, cell)?;
        tracks(&map, &site, cell, &scale)?;
        scale_bar(&side, site.frame.metres / cell)?;
        if let Some(ends) = scale.ends {
            stress_bar(&side, ends)?;
        }
        legend(&side, &site, &swatches)
    })
}

/// Each colour of the blocks, with the names of its looks.
fn swatches<'a>(picture: &'a Picture, blocks: &[Block]) -> Swatches<'a> {
    let mut swatches = Swatches::new();
    for look in blocks.iter().map(|block| &picture.looks[block.look]) {
        swatches.entry(look.colour).or_default().insert(&look.name);
    }
    swatches
}

fn ground(area: &Area, picture: &Picture, blocks: &[Block], cell: f64) -> Result<(), Fault> {
    let size = [picture.width, picture.height].map(|cells| (f64::from(cells) * cell) as i32);
    let whole = [(0, 0), size.into()];
    area.draw(&Rectangle::new(whole, paint(colours::GROUND).filled()))?;
    area.draw(&Rectangle::new(whole, GRID))?;
    for block in blocks {
        let colour = paint(picture.looks[block.look].colour);
        area.draw(&Rectangle::new(block.corners, colour.filled()))?;
    }
    Ok(())
}

fn tracks(area: &Area, site: &Site, cell: f64, scale: &StressScale) -> Result<(), Fault> {
    let pixels = |track: &Track| {
        let pixel = |point: [f64; 2]| point.map(|cells| (cells * cell).round() as i32).into();
        let mut pixels: Vec<(i32, i32)> = site::points(track).map(pixel).collect();
        pixels.dedup();
        pixels
    };
    for intruder in site.population {
        let colour = paint(scale.colour(intruder)).mix(0.7);
        area.draw(&PathElement::new(pixels(intruder), colour.stroke_width(2)))?;
    }
    let mut scenery: Vec<&Track> = site.scenery().collect();
    // Names lie under the symbols.
    scenery.sort_by_key(|track| track.role != Role::Label);
    for track in scenery {
        let colour = paint(colours::role(track.role));
        let pixels = pixels(track);
        let Some(&(x, y)) = pixels.first() else {
            continue;
        };
        match track.role {
            Role::Sensor if pixels.len() > 2 => {
                area.draw(&Polygon::new(pixels, colour.mix(0.3)))?
            }
            Role::Label => label(area, &track.name, (x, y))?,
            role => {
                area.draw(&PathElement::new(pixels, colour.stroke_width(3)))?;
                symbol(area, role, (x, y))?;
            }
        }
    }
    Ok(())
}

/// On a plate, since it may lie on a dark building.
fn label(area: &Area, name: &str, (x, y): (i32, i32)) -> Result<(), Fault> {
    /// Pixels for a letter, on average.
    const LETTER: i32 = 6;
    let name = format::shortened(name, 30);
    let style = font(14, INK).pos(Pos::new(HPos::Center, VPos::Center));
    let half = name.chars().count() as i32 * LETTER / 2 + 3;
    let plate = [(x - half, y - 7), (x + half, y + 7)];
    area.draw(&Rectangle::new(plate, WHITE.mix(0.8).filled()))?;
    Ok(area.draw_text(&name, &style, (x, y))?)
}

fn symbol(area: &Area, role: Role, at: (i32, i32)) -> Result<(), Fault> {
    let colour = paint(colours::role(role));
    match role {
        Role::Entry => area.draw(&TriangleMarker::new(at, 7, colour.filled()))?,
        Role::Exit => area.draw(&Circle::new(at, 6, colour.stroke_width(2)))?,
        Role::Mark => area.draw(&Cross::new(at, 5, colour.stroke_width(3)))?,
        _ => {
            area.draw(&Circle::new(at, 7, WHITE.filled()))?;
            area.draw(&Circle::new(at, 5, colour.filled()))?;
        }
    }
    Ok(())
}

fn scale_bar(area: &Area, metres_per_pixel: f64) -> Result<(), Fault> {
    const LONGEST: f64 = 150.0;
    let most = LONGEST * metres_per_pixel;
    let power = 10_f64.powf(most.log10().floor());
    let mut round = [5.0, 2.0].map(|factor| factor * power).into_iter();
    let metres = round.find(|&metres| metres <= most).unwrap_or(power);
    let end = (metres / metres_per_pixel).round() as i32;
    area.draw(&PathElement::new(
        [(0, 22), (0, 28), (end, 28), (end, 22)],
        INK,
    ))?;
    Ok(area.draw_text(&format::quantity(metres, "m"), &font(15, INK), (0, 6))?)
}

fn stress_bar(area: &Area, ends: [f64; 2]) -> Result<(), Fault> {
    const STEPS: i32 = 30;
    area.draw_text("Distance to the guards", &font(15, INK), (0, 56))?;
    for step in 0..STEPS {
        let colour = paint(StressScale::at(f64::from(step) / f64::from(STEPS - 1)));
        let corners = [(5 * step, 74), (5 * step + 5, 84)];
        area.draw(&Rectangle::new(corners, colour.filled()))?;
    }
    for (end, left) in ends.into_iter().zip([0, 120]) {
        area.draw_text(&format::quantity(end, "m"), &font(15, MUTED), (left, 90))?;
    }
    Ok(())
}

fn legend(area: &Area, site: &Site, swatches: &Swatches) -> Result<(), Fault> {
    let mut rows = (0..).map(|row| LEGEND_HEAD + LEGEND_ROW * row);
    let name =
        |name: &str, y| area.draw_text(&format::shortened(name, 24), &font(15, INK), (22, y - 5));
    let shown = |&role: &Role| role != Role::Label && site.scenery().any(|one| one.role == role);
    for (role, y) in Role::ALL.into_iter().filter(shown).zip(&mut rows) {
        symbol(area, role, (7, y))?;
        name(role.name(), y)?;
    }
    for ((&colour, names), y) in swatches.iter().zip(rows) {
        let swatch = paint(colour).filled();
        area.draw(&Rectangle::new([(1, y - 6), (13, y + 6)], swatch))?;
        let shortest = names.iter().min_by_key(|name| name.len()).unwrap_or(&"");
        match names.len() {
            1 => name(shortest, y)?,
            count => name(&format!("{shortest} and {} more", count - 1), y)?,
        }
    }
    Ok(())
}
