//! One kind of curve, with a line for each level or patrol.

use super::{Area, INK, MUTED, WIDTH, axis_title, caption, drawable, font, mesh, paint, sheet};
use crate::{Drawn, Fault, colours, format, readings};
use plotters::prelude::*;
use seta_core::{Curve, Estimate, Reading, Record, Study};

const HEIGHT: u32 = 540;
const LEGEND: u32 = 270;
/// Up to this many levels get a colour and a name each.
const MOST_NAMES: usize = 24;
/// Of more, this many are picked along the ranking, and the rest are grey.
const PICKED: usize = 9;
/// Bands of more levels would hide each other.
const MOST_BANDS: usize = 6;

pub fn draw(study: &Study, reading: &Reading, unit: &str) -> Drawn {
    let lines = study.records.iter().filter_map(|record| {
        let own = Reading::find(&record.readings, &reading.name)?;
        Some((record, readings::curve(own)?))
    });
    let lines: Vec<_> = lines.collect();
    sheet([&reading.label, &reading.meaning], HEIGHT, |area| {
        plot(area, &lines, unit)
    })
}

fn plot(area: &Area, lines: &[(&Record, &Curve)], unit: &str) -> Result<(), Fault> {
    let (factor, _) = format::shown_unit(unit);
    let points = lines.iter().flat_map(|(_, curve)| &curve.points);
    let end = readings::positive_maximum(points.map(|(amount, _)| amount * factor));
    let (left, legend) = area.split_horizontally(WIDTH - LEGEND);
    let mut chart = ChartBuilder::on(&left)
        .margin(14)
        .x_label_area_size(44)
        .y_label_area_size(54)
        .build_cartesian_2d(drawable(0.0..end), 0.0..100.0)?;
    mesh(&mut chart)
        .x_desc(axis_title("Amount", unit))
        .y_desc("Success (%)")
        .draw()?;

    let path = |curve: &Curve, part: fn(&Estimate) -> f64| -> Vec<(f64, f64)> {
        let place = |(amount, success): &(f64, Estimate)| (amount * factor, part(success) * 100.0);
        curve.points.iter().map(place).collect()
    };
    let middle = |success: &Estimate| success.value.unwrap_or(success.low);

    let mut named = lines.len();
    if named > MOST_NAMES {
        named = PICKED;
        let faint = MUTED.mix((20.0 / lines.len() as f64).clamp(0.05, 0.3));
        let paths = lines.iter().map(|(_, curve)| path(curve, middle));
        chart.draw_series(paths.map(|path| PathElement::new(path, faint)))?;
        let note = format!("Grey: the other {}", lines.len() - named);
        legend.draw_text(&note, &font(15, MUTED), (8, legend_row(named) - 4))?;
    }
    let last = named.saturating_sub(1).max(1);
    for index in 0..named {
        let (record, curve) = lines[index * (lines.len() - 1) / last];
        let colour = paint(colours::series(index, named));
        if lines.len() <= MOST_BANDS {
            let mut band = path(curve, |success| success.high);
            band.extend(path(curve, |success| success.low).iter().rev());
            chart.draw_series([Polygon::new(band, colour.mix(0.14))])?;
        }
        let stroke = colour.stroke_width(2);
        chart.draw_series([PathElement::new(path(curve, middle), stroke)])?;
        let y = legend_row(index);
        legend.draw(&PathElement::new([(8, y), (28, y)], colour.stroke_width(3)))?;
        legend.draw_text(&caption(record), &font(15, INK), (36, y - 4))?;
    }
    Ok(())
}

fn legend_row(index: usize) -> i32 {
    20 + 20 * index as i32
}
