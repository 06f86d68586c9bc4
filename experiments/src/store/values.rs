//! The columns of scalars, curves, timelines and heat maps.

use super::table::{Fault, Reader, Writer};
use seta_core::{Curve, Estimate, Harder, HeatMap, Scalar, Spot, Timeline, Value};
use std::iter::zip;

pub fn write_scalars(table: &mut Writer<Scalar>) {
    write_estimates(table, |scalar| scalar.estimate);
}

pub fn read_scalars(table: &Reader, unit: &str, harder: Harder) -> Result<Vec<Value>, Fault> {
    let scalars = read_estimates(table)?.into_iter().map(|estimate| Scalar {
        estimate,
        unit: unit.to_owned(),
        harder,
    });
    Ok(scalars.map(Value::Scalar).collect())
}

pub fn write_curves(table: &mut Writer<Curve>) {
    let columns = |table: &mut Writer<(f64, Estimate)>| {
        table.numbers("amount", |point| point.0);
        write_estimates(table, |point| point.1);
    };
    table.lists("points", |curve| &curve.points, columns);
}

pub fn read_curves(table: &Reader, unit: &str) -> Result<Vec<Value>, Fault> {
    let points = table.lists("points", |table| {
        Ok(zip(table.numbers("amount")?, read_estimates(table)?).collect())
    })?;
    let curves = points.into_iter().map(|points| Curve {
        unit: unit.to_owned(),
        points,
    });
    Ok(curves.map(Value::Curve).collect())
}

pub fn write_timelines(table: &mut Writer<Timeline>) {
    let columns = |table: &mut Writer<(f64, f64)>| {
        table.numbers("time", |point| point.0);
        table.numbers("value", |point| point.1);
    };
    table.lists("points", |timeline| &timeline.points, columns);
}

pub fn read_timelines(table: &Reader, unit: &str) -> Result<Vec<Value>, Fault> {
    let points = table.lists("points", |table| {
        Ok(zip(table.numbers("time")?, table.numbers("value")?).collect())
    })?;
    let timelines = points.into_iter().map(|points| Timeline {
        unit: unit.to_owned(),
        points,
    });
    Ok(timelines.map(Value::Timeline).collect())
}

pub fn write_heat_maps(table: &mut Writer<HeatMap>) {
    table.lists("cells", |map| &map.cells, write_spots);
    table.lists("hotspots", |map| &map.hotspots, write_spots);
}

pub fn read_heat_maps(table: &Reader) -> Result<Vec<Value>, Fault> {
    let cells = table.lists("cells", read_spots)?;
    let hotspots = table.lists("hotspots", read_spots)?;
    let maps = zip(cells, hotspots).map(|(cells, hotspots)| HeatMap { cells, hotspots });
    Ok(maps.map(Value::HeatMap).collect())
}

/// NaN stands for a value beyond all that was tried.
pub fn write_estimates<R>(table: &mut Writer<R>, estimate: fn(&R) -> Estimate) {
    table.numbers("value", |row| estimate(row).value.unwrap_or(f64::NAN));
    table.numbers("low", |row| estimate(row).low);
    table.numbers("high", |row| estimate(row).high);
}

pub fn read_estimates(table: &Reader) -> Result<Vec<Estimate>, Fault> {
    let value = table.numbers::<f64>("value")?;
    let low = table.numbers("low")?;
    let high = table.numbers("high")?;
    let estimates = (0..table.rows).map(|row| Estimate {
        value: Some(value[row]).filter(|value| !value.is_nan()),
        low: low[row],
        high: high[row],
    });
    Ok(estimates.collect())
}

fn write_spots(table: &mut Writer<Spot>) {
    table.numbers("x", |spot| spot.x);
    table.numbers("y", |spot| spot.y);
    table.numbers("share", |spot| spot.share);
    table.texts("cause", |spot| &spot.cause);
}

fn read_spots(table: &Reader) -> Result<Vec<Spot>, Fault> {
    let x = table.numbers("x")?;
    let y = table.numbers("y")?;
    let share = table.numbers("share")?;
    let causes = table.texts("cause")?.into_iter().enumerate();
    let spots = causes.map(|(row, cause)| Spot {
        x: x[row],
        y: y[row],
        share: share[row],
        cause,
    });
    Ok(spots.collect())
}
