//! One reading of a sweep against one of its settings.

use super::{Area, BAR, INK, POINT, axis_title, drawable, font, mesh, sheet, tick};
use crate::{Drawn, Fault, format};
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use seta_core::swept::{Aggregate, Figures, Setting, Swept};
use std::collections::BTreeMap;

/// Of more values, only so many are drawn, evenly along their order.
const MOST_POINTS: usize = 600;
/// More numbers than this get no line, and more names are left out.
const MOST_JOINED: usize = 40;
const ROW: u32 = 22;
/// Numbers over such a range get a logarithmic axis.
const WIDE: f64 = 30.0;

pub struct Effect<'a> {
    pub study: u32,
    swept: &'a Swept,
    figures: &'a Figures,
    setting: &'a Setting,
    /// Each with its value of the setting.
    means: Vec<(&'a str, &'a Aggregate)>,
}

/// By study, reading and setting. The readings of most interest come first.
pub fn all(swept: &Swept) -> impl Iterator<Item = Effect<'_>> {
    let mut effects = BTreeMap::new();
    for own in swept
        .effects
        .iter()
        .filter(|own| own.mean.value.is_finite())
    {
        let mut chosen = own
            .choice
            .iter()
            .enumerate()
            .filter_map(|(n, value)| Some((n, (*value)?)));
        if let (Some((_, study)), Some((place, value))) = (chosen.next(), chosen.next()) {
            let effect = effects.entry((study, own.figure, place)).or_insert(Effect {
                study,
                swept,
                figures: &swept.figures[own.figure as usize],
                setting: &swept.settings[place],
                means: Vec::new(),
            });
            effect
                .means
                .push((&effect.setting.values[value as usize], own));
        }
    }
    let mut effects: Vec<_> = effects.into_iter().collect();
    let studies = 0..swept.settings[0].values.len();
    let orders: Vec<_> = studies
        .map(|study| crate::sweep::by_interest(swept, study))
        .collect();
    effects.sort_by_cached_key(|&((study, figure, _), _)| {
        (
            study,
            orders[study as usize].iter().position(|&own| own == figure),
        )
    });
    effects.into_iter().map(|(_, effect)| effect)
}

impl Effect<'_> {
    /// Of the study, the reading and the setting.
    pub fn names(&self) -> [&str; 3] {
        let study = &self.swept.settings[0].values[self.study as usize];
        [study, &self.figures.name, &self.setting.name]
    }

    pub fn draw(&self) -> Drawn {
        let factor = format::shown_unit(&self.figures.unit).0;
        let point = |&(value, own): &(&str, &Aggregate)| {
            let mean = own.mean.value;
            let ends = own.mean.interval.unwrap_or([mean; 2]);
            let [low, high] = ends.map(|end| if end.is_finite() { end } else { mean });
            Point {
                name: value.to_owned(),
                number: value.parse().unwrap_or_default(),
                figures: [low, mean, high].map(|figure| figure * factor),
                is_bound: own.bounded > 0,
            }
        };
        let mut points: Vec<_> = self.means.iter().map(point).collect();
        let key = |own: &Point| {
            if self.setting.numeric {
                own.number
            } else {
                own.figures[1]
            }
        };
        points.sort_by(|a, b| key(a).total_cmp(&key(b)));
        let stride = points.len().div_ceil(MOST_POINTS);
        let points: Vec<_> = points.into_iter().step_by(stride).collect();

        let [_, reading, setting] = self.names();
        let mut meaning = format!(
            "{} Interquartile means with 95% intervals.",
            self.figures.meaning
        );
        meaning.extend(
            points
                .iter()
                .any(|own| own.is_bound)
                .then_some(" A ring has lower bounds in it."),
        );
        meaning.extend((stride > 1).then(|| format!(" One in {stride} is drawn.")));
        let heading = [&*format!("{reading} by {setting}"), &meaning];
        let axis = axis_title(reading, &self.figures.unit);
        match self.setting.numeric {
            true => sheet(heading, 320, |area| {
                by_number(area, &points, setting, &axis)
            }),
            false => {
                let height = 76 + ROW * points.len().min(MOST_JOINED) as u32;
                sheet(heading, height, |area| by_name(area, &points, &axis))
            }
        }
    }
}

struct Point {
    name: String,
    number: f64,
    /// The low end, the mean and the high end.
    figures: [f64; 3],
    is_bound: bool,
}

impl Point {
    fn style(&self) -> ShapeStyle {
        if self.is_bound {
            POINT.stroke_width(2)
        } else {
            POINT.filled()
        }
    }
}

/// From 0, or from below it, with room at the ends.
fn span(points: &[Point]) -> std::ops::Range<f64> {
    let all = || points.iter().flat_map(|own| own.figures);
    let [low, high] = [f64::min, f64::max].map(|end| 1.08 * all().fold(0.0, end));
    drawable(low..if high > low { high } else { 1.0 })
}

fn by_number(area: &Area, points: &[Point], setting: &str, axis: &str) -> Result<(), Fault> {
    let [first, last] = [0, points.len() - 1].map(|place| points[place].number);
    let middle = points[points.len() / 2].number;
    let is_log = first > 0.0 && last >= WIDE * first && middle < last / 4.0;
    let place = |number: f64| if is_log { number.log10() } else { number };
    let room = Some((place(last) - place(first)) / 25.0)
        .filter(|&room| room > 0.0)
        .unwrap_or(1.0);
    let label = |&x: &f64| match is_log {
        true => format!("{:.1e}", 10f64.powf(x))
            .parse::<f64>()
            .unwrap_or(x)
            .to_string(),
        false => tick(&x),
    };
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(64)
        .build_cartesian_2d(
            drawable(place(first) - room..place(last) + room),
            span(points),
        )?;
    mesh(&mut chart)
        .x_label_formatter(&label)
        .y_labels(8)
        .x_desc(format::printable(setting) + if is_log { " (logarithmic)" } else { "" })
        .y_desc(axis)
        .draw()?;
    let at = |own: &Point, figure: usize| (place(own.number), own.figures[figure]);
    let is_few = points.len() <= MOST_JOINED;
    chart.draw_series(
        is_few.then(|| {
            PathElement::new(points.iter().map(|own| at(own, 1)).collect::<Vec<_>>(), BAR)
        }),
    )?;
    let bar = BAR.stroke_width(if is_few { 6 } else { 1 });
    chart.draw_series(
        points
            .iter()
            .map(|own| PathElement::new([at(own, 0), at(own, 2)], bar)),
    )?;
    chart.draw_series(
        points
            .iter()
            .map(|own| Circle::new(at(own, 1), if is_few { 4 } else { 2 }, own.style())),
    )?;
    Ok(())
}

fn by_name(area: &Area, points: &[Point], axis: &str) -> Result<(), Fault> {
    let (range, count) = (span(points), points.len() as f64);
    let mut chart = ChartBuilder::on(area)
        .margin(16)
        .margin_left(280)
        .x_label_area_size(44)
        .build_cartesian_2d(range.clone(), 0.0..count)?;
    mesh(&mut chart).disable_y_mesh().x_desc(axis).draw()?;
    let every = points.len().div_ceil(MOST_JOINED);
    let style = font(15, INK).pos(Pos::new(HPos::Right, VPos::Center));
    for (place, own) in points.iter().enumerate() {
        let (y, is_few) = (count - 0.5 - place as f64, every == 1);
        let [low, mean, high] = own.figures.map(|x| (x, y));
        chart.draw_series([PathElement::new(
            [low, high],
            BAR.stroke_width(if is_few { 6 } else { 1 }),
        )])?;
        chart.draw_series([Circle::new(mean, if is_few { 4 } else { 2 }, own.style())])?;
        if place % every == 0 {
            let name = Text::new(format::shortened(&own.name, 40), (-10, 0), style.clone());
            chart.draw_series([EmptyElement::at((range.start, y)) + name])?;
        }
    }
    Ok(())
}
