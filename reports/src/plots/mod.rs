//! The SVG plots.

mod curves;
pub mod effects;
pub mod learning;
mod outline;
mod ranking;
pub mod series;
mod stress;

use crate::colours::Colour;
use crate::{Drawn, Fault, format, readings, site};
use plotters::chart::MeshStyle;
use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64 as Axis;
use plotters::prelude::*;
use seta_core::{Record, Study};
use std::ops::Range;

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

const WIDTH: u32 = 1000;
/// The height of a title with its sentence.
const HEADING: u32 = 70;
const INK: RGBColor = RGBColor(31, 37, 48);
const MUTED: RGBColor = RGBColor(98, 107, 122);
const GRID: RGBColor = RGBColor(228, 231, 236);
/// A value and its interval.
const POINT: RGBColor = RGBColor(43, 92, 196);
const BAR: RGBColor = RGBColor(168, 191, 238);

/// The file name and the text of each plot.
pub fn all(study: &Study) -> Vec<(String, Drawn)> {
    let is_ranked = study.subject.is_ranked();
    let mut plots =
        Vec::from_iter(is_ranked.then(|| ("ranking.svg".to_owned(), ranking::draw(study))));
    for (reading, curve) in readings::distinct(study, readings::curve) {
        let stem = portable(&reading.name);
        let mut name = format!("{stem}.svg");
        if plots.iter().any(|(taken, _)| *taken == name) {
            name = format!("{stem}.{}.svg", plots.len());
        }
        plots.push((name, curves::draw(study, reading, &curve.unit)));
    }
    if is_ranked && site::is_on_map(study) {
        for (number, record) in (1_u32..).zip(&study.records) {
            if let Some(picture) = &record.picture {
                let name: String = portable(&record.name).chars().take(40).collect();
                let plot = stress::draw(record, study.subject.status(record.status), picture);
                plots.push((format!("stress-{number}-{name}.svg"), plot));
            }
        }
    }
    plots
}

/// `text` as a part of a file name on any system.
pub fn portable(text: &str) -> String {
    let not_portable = |letter: char| !letter.is_ascii_alphanumeric() && letter != '_';
    text.replace(not_portable, "-").to_lowercase()
}

/// A titled sheet; `draw` fills the `height` pixels below the heading.
fn sheet(
    [title, meaning]: [&str; 2],
    height: u32,
    draw: impl FnOnce(&Area) -> Result<(), Fault>,
) -> Drawn {
    let mut svg = String::new();
    {
        let root = SVGBackend::with_string(&mut svg, (WIDTH, HEADING + height)).into_drawing_area();
        root.fill(&WHITE)?;
        root.draw_text(&format::printable(title), &font(22, INK), (16, 12))?;
        for (line, top) in wrapped(meaning).iter().zip([38, 54]) {
            root.draw_text(line, &font(15, MUTED), (16, top))?;
        }
        draw(&root.margin(HEADING, 0, 0, 0))?;
        root.present()?;
    }
    Ok(svg)
}

/// The axes and the grid, in the look of all plots.
fn mesh<'a, 'b, 'c: 'a>(
    chart: &'b mut ChartContext<'a, SVGBackend<'c>, Cartesian2d<Axis, Axis>>,
) -> MeshStyle<'a, 'b, Axis, Axis, SVGBackend<'c>> {
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0)
        .bold_line_style(GRID)
        .axis_style(MUTED)
        .label_style(font(15, MUTED))
        .x_label_formatter(&tick)
        .y_label_formatter(&tick);
    mesh
}

/// The search for ticks never ends on an axis that is endless, or too short to divide.
fn drawable(Range { start, end }: Range<f64>) -> Range<f64> {
    const FARTHEST: f64 = 1e30;
    let [start, end] = [start, end].map(|own| {
        if own.is_nan() {
            0.0
        } else {
            own.clamp(-FARTHEST, FARTHEST)
        }
    });
    start..end.max(start + 1e-12 * start.abs().max(1.0))
}

/// Lines that fit the sheet.
fn wrapped(sentence: &str) -> Vec<String> {
    const LETTERS: usize = 150;
    let mut lines: Vec<String> = Vec::new();
    for word in format::printable(sentence).split(' ') {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LETTERS => line.extend([" ", word]),
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

fn paint([red, green, blue]: Colour) -> RGBColor {
    RGBColor(red, green, blue)
}

fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour)
}

/// A record's rank and name.
fn caption(record: &Record) -> String {
    let name = format::shortened(&record.name, 30);
    format!("{} {name}", format::rank(record))
}

fn axis_title(label: &str, unit: &str) -> String {
    let title = match format::shown_unit(unit) {
        (_, "") => label.to_owned(),
        (_, unit) => format!("{label} ({unit})"),
    };
    format::printable(&title)
}

/// Ticks are round numbers, but for the error of adding floats. Adding 0 takes the sign from −0.
fn tick(value: &f64) -> String {
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}
