//! Levels in the order of play, each with its figure, against the line that it should follow.

use super::{BAR, INK, POINT, drawable, font, mesh, sheet, tick};
use crate::{Drawn, format, readings};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use seta_core::Estimate;

const INTENDED: RGBColor = RGBColor(60, 150, 90);
const MARKED: RGBColor = RGBColor(196, 72, 28);

pub struct Series<'a> {
    pub title: &'a str,
    pub meaning: &'a str,
    pub axis: &'a str,
    /// Each level's number, its figure, and the one that it should have.
    pub points: Vec<(usize, Estimate, f64)>,
    pub marks: Vec<Mark>,
}

/// A word over some of the points, by their places.
pub struct Mark {
    pub first: usize,
    pub last: usize,
    pub word: String,
}

/// As SVG.
pub fn plot_series(series: &Series) -> Drawn {
    let Series { points, marks, .. } = series;
    let intended = readings::positive_maximum(points.iter().map(|point| point.2));
    let top = 1.12 * readings::extent(points.iter().map(|point| &point.1)).max(intended);
    let last = points.last().map_or(1, |point| point.0) as f64;
    sheet([series.title, series.meaning], 380, |area| {
        let mut chart = ChartBuilder::on(area)
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(56)
            .build_cartesian_2d(0.4..last + 0.6, drawable(0.0..top))?;
        let whole = |number: &f64| {
            if number.fract() == 0.0 {
                tick(number)
            } else {
                String::new()
            }
        };
        mesh(&mut chart)
            .disable_x_mesh()
            .x_labels(last.min(30.0) as usize + 1)
            .x_label_formatter(&whole)
            .x_desc("Level, in the order of play")
            .y_desc(series.axis)
            .draw()?;
        let at = |number: usize, value: f64| (number as f64, value.min(top));
        chart.draw_series(LineSeries::new(
            points.iter().map(|point| at(point.0, point.2)),
            INTENDED.stroke_width(3),
        ))?;
        chart.draw_series(LineSeries::new(
            points.iter().map(|point| at(point.0, point.1.least())),
            BAR,
        ))?;
        let bar = |&(number, own, _): &(usize, Estimate, f64)| {
            PathElement::new(
                [at(number, own.low), at(number, own.high)],
                BAR.stroke_width(6),
            )
        };
        chart.draw_series(points.iter().map(bar))?;
        chart.draw_series(
            points
                .iter()
                .map(|point| Circle::new(at(point.0, point.1.least()), 4, POINT.filled())),
        )?;
        for Mark { first, last, word } in marks {
            let own = &points[*first..=*last];
            let tops = own.iter().map(|point| point.1.high.min(top / 1.1));
            let height = tops.fold(0.0, f64::max) + if first == last { 0.0 } else { 0.06 * top };
            let [from, to] = [*first, *last].map(|place| points[place].0 as f64);
            chart.draw_series([PathElement::new(
                [(from, height), (to, height)],
                MARKED.stroke_width(2),
            )])?;
            let style = font(15, if first == last { MARKED } else { INK })
                .pos(Pos::new(HPos::Center, VPos::Bottom));
            chart.draw_series([EmptyElement::at(((from + to) / 2.0, height))
                + Text::new(format::printable(word), (0, -4), style)])?;
        }
        Ok(())
    })
}
