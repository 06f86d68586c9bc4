//! The curves of a run of training, from its CSV file.

use super::{Area, INK, drawable, font, mesh, paint, sheet, tick};
use crate::{Fault, ReportError, colours};
use plotters::prelude::*;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;

/// Updates are pooled into about this many points.
const POINTS: f64 = 200.0;
const MEANING: &str = "Against steps of training. The top row is of the episodes that ended, in \
    which the player still explores. Below: how random its policy is, how far an update moves \
    it, and how well the value foresees returns.";

/// A column, its title, and the factor that it is shown with.
const PANELS: [(&str, &str, f64); 6] = [
    ("success", "Success (%)", 100.0),
    ("mean_return", "Return", 1.0),
    ("mean_length", "Length of an episode (steps)", 1.0),
    ("entropy", "Entropy (nats)", 1.0),
    ("kl", "KL divergence of an update", 1.0),
    ("explained", "Variance explained (%)", 100.0),
];
/// So many of the panels are means over episodes, and the rest over updates.
const OF_EPISODES: usize = 3;

type Line = Vec<(f64, f64)>;

/// Draws the rows of `csv`, which reach to `steps`, into the file `svg`.
pub fn plot_learning(title: &str, csv: &Path, steps: u64, svg: &Path) -> Result<(), ReportError> {
    let steps = steps.max(1) as f64;
    let drawn = lines(csv, steps).and_then(|lines| {
        sheet([&format!("Learning: {title}"), MEANING], 540, |area| {
            let panels = area.split_evenly((2, 3));
            let mut panels = panels.iter().zip(PANELS).zip(lines);
            panels.try_for_each(|((area, (_, title, _)), line)| panel(area, title, line, steps))
        })
    });
    crate::write(svg, drawn).map(drop)
}

fn lines(csv: &Path, steps: f64) -> Result<[Line; 6], Fault> {
    // For each panel and point: the weight, and the weighted sums of steps and values.
    let mut sums: [BTreeMap<u64, [f64; 3]>; 6] = Default::default();
    for row in csv::Reader::from_path(csv)?.deserialize() {
        let row: HashMap<String, Option<f64>> = row?;
        let cell = |column: &str| row.get(column).copied().flatten();
        let (step, episodes) = cell("steps")
            .zip(cell("episodes"))
            .ok_or("it is no curve")?;
        for (number, (sums, (column, _, factor))) in sums.iter_mut().zip(PANELS).enumerate() {
            let Some(value) = cell(column).filter(|value| value.is_finite()) else {
                continue;
            };
            let weight = if number < OF_EPISODES { episodes } else { 1.0 };
            let sums = sums
                .entry((step / steps * POINTS).ceil() as u64)
                .or_default();
            for (sum, part) in sums.iter_mut().zip([1.0, step, value * factor]) {
                *sum += weight * part;
            }
        }
    }
    let point = |[weight, step, value]: [f64; 3]| (step / weight, value / weight);
    Ok(sums.map(|sums| sums.into_values().map(point).collect()))
}

fn panel(area: &Area, title: &str, mut line: Line, steps: f64) -> Result<(), Fault> {
    let values = line.iter().map(|&(_, value)| value);
    let (mut low, mut high) = (
        values.clone().fold(0.0, f64::min),
        values.fold(0.0, f64::max),
    );
    if title.ends_with("(%)") {
        // An untrained value can explain far less than nothing, which would flatten the rest.
        line.iter_mut().for_each(|point| point.1 = point.1.max(0.0));
        (low, high) = (0.0, 100.0);
    }
    let room = if low < high { 0.02 * (high - low) } else { 1.0 };
    area.draw_text(title, &font(15, INK), (64, 6))?;
    let mut chart = ChartBuilder::on(area)
        .margin(20)
        .margin_top(28)
        .margin_bottom(6)
        .margin_left(6)
        .x_label_area_size(28)
        .y_label_area_size(58)
        .build_cartesian_2d(0.0..steps, drawable(low - room..high + room))?;
    mesh(&mut chart)
        .x_labels(5)
        .y_labels(6)
        .x_label_formatter(&count)
        .draw()?;
    let colour = paint(colours::series(0, 2));
    if let [only] = line[..] {
        chart.draw_series([Circle::new(only, 3, colour.filled())])?;
    }
    chart.draw_series([PathElement::new(line, colour.stroke_width(2))])?;
    Ok(())
}

fn count(steps: &f64) -> String {
    match *steps {
        1e6.. => tick(&(steps / 1e6)) + "M",
        1e3.. => tick(&(steps / 1e3)) + "k",
        _ => tick(steps),
    }
}
