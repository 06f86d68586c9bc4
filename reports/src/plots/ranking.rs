//! Each ranked record's value with its interval, rank 1 at the top.

use super::{Area, BAR, GRID, INK, POINT, axis_title, caption, drawable, font, mesh, sheet};
use crate::{Drawn, Fault, format, readings};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use seta_core::{Record, Scalar, Study, Subject};

/// Pixels for a row with a name.
const ROW: usize = 22;
/// With more levels, rows get thinner and only some are named.
const MOST_NAMES: usize = 50;
/// Pixels for a letter of a name, on the wide side.
const LETTER: i32 = 7;
const AXIS: u32 = 50;

pub fn draw(study: &Study) -> Drawn {
    let ranked = study.records.iter().filter(|record| record.rank.is_some());
    let rows: Vec<_> = ranked
        .filter_map(|record| Some((record, readings::scalar(record, &study.ranked_by)?)))
        .collect();
    let scalars = readings::scalars(study);
    let Subject { noun, first, .. } = &study.subject;
    let Some((reading, scalar)) = scalars.first().filter(|_| !rows.is_empty()) else {
        let excuse = format!("No {noun} could be ranked.");
        return sheet(["Ranking", &excuse], 0, |_| Ok(()));
    };
    let label = &format::title(reading);
    let title = format!("{label}, {first} first, with 95% intervals");
    let height = (rows.len().min(MOST_NAMES) * ROW) as u32 + AXIS;
    sheet([&title, &reading.meaning], height, |area| {
        plot(
            area,
            &study.subject,
            &rows,
            &axis_title(label, &scalar.unit),
        )
    })
}

fn plot(
    area: &Area,
    subject: &Subject,
    rows: &[(&Record, &Scalar)],
    axis: &str,
) -> Result<(), Fault> {
    let (factor, _) = format::shown_unit(&rows[0].1.unit);
    let extent = readings::extent(rows.iter().map(|(_, scalar)| &scalar.estimate));
    let end = extent * factor * 1.04;
    let letters = rows
        .iter()
        .map(|(record, _)| caption(record).chars().count());
    let names_width = 12 + LETTER * letters.max().unwrap_or(0) as i32;
    let mut chart = ChartBuilder::on(area)
        .margin_left(16 + names_width)
        .margin_right(110)
        .x_label_area_size(AXIS)
        .build_cartesian_2d(drawable(0.0..end), rows.len() as f64..0.0)?;
    mesh(&mut chart).disable_y_mesh().x_desc(axis).draw()?;

    let names_every = rows.len().div_ceil(MOST_NAMES);
    let (thickness, radius) = if names_every == 1 { (6, 4) } else { (1, 1) };
    let place = |value: f64, row: usize| ((value * factor).clamp(0.0, end), row as f64 + 0.5);
    let estimates = || {
        rows.iter()
            .map(|(_, scalar)| readings::known(scalar))
            .enumerate()
    };
    let guide = |row| PathElement::new([place(0.0, row), place(f64::INFINITY, row)], GRID);
    chart.draw_series((0..rows.len()).step_by(names_every).map(guide))?;
    chart.draw_series(estimates().map(|(row, estimate)| {
        let ends = [place(estimate.low, row), place(estimate.high, row)];
        PathElement::new(ends, BAR.stroke_width(thickness))
    }))?;
    chart.draw_series(estimates().filter_map(|(row, estimate)| {
        let centre = place(estimate.value?, row);
        Some(Circle::new(centre, radius, POINT.filled()))
    }))?;

    for (row, (record, scalar)) in rows.iter().enumerate().step_by(names_every) {
        let label = |text: String, value: f64, shift: i32, side: HPos| {
            let style = font(15, INK).pos(Pos::new(side, VPos::Center));
            EmptyElement::at(place(value, row)) + Text::new(text, (shift, 0), style)
        };
        let mut value = format::printable(&format::value(scalar));
        if subject.has_verdicts() && !scalar.is_unknown() {
            value = format!(
                "{}, {value}",
                format::printable(subject.status(record.status))
            );
        }
        chart.draw_series([
            label(caption(record), 0.0, -names_width, HPos::Left),
            label(value, f64::INFINITY, 94, HPos::Right),
        ])?;
    }
    Ok(())
}
