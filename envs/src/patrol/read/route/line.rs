//! A route that is a line of a GeoJSON file.

use super::{MAX_WAYPOINTS, choices};
use crate::patrol::Point;
use crate::patrol::read::Result;
use crate::patrol::read::chart::{Chart, undo};
use crate::patrol::read::files::Link;
use crate::patrol::read::geojson::{Collection, Feature};
use crate::patrol::read::shape::{Bounds, Shape};

/// The points on the plane of the line called `name`, or of the file's only line or route.
pub fn points(
    collection: &Collection,
    name: Option<&str>,
    link: &Link,
    chart: &Chart,
) -> Result<Vec<Point>> {
    let feature = chosen(collection, name, link)?;
    let paths = feature.shapes.iter().map(|shape| &shape.paths()[0]);
    let points: Vec<_> = paths.flatten().copied().collect();
    if points.len() > MAX_WAYPOINTS {
        let message = format!("the line is over the limit of {MAX_WAYPOINTS} points; simplify it");
        return Err(link.error(message));
    }
    // One small line in metres looks like degrees, so the whole file decides.
    let shapes = collection.features.iter().flat_map(|each| &each.shapes);
    let bounds = Bounds::of(shapes.flat_map(Shape::points));
    let is_in_degrees = bounds.is_some_and(|bounds| collection.is_in_degrees(bounds));
    let to_plane = match is_in_degrees {
        true => chart.earth.ok_or_else(|| link.error(super::UNTIED))?,
        false => chart.site,
    };
    Ok(points.into_iter().map(|at| undo(to_plane, at)).collect())
}

fn chosen<'a>(collection: &'a Collection, name: Option<&str>, link: &Link) -> Result<&'a Feature> {
    let is_line = |feature: &Feature| matches!(&feature.shapes[0], Shape::Line(p) if p.len() > 1);
    let is_route = |feature: &Feature| {
        let kind = feature.property("kind").unwrap_or_default().to_lowercase();
        kind == "route" || kind == "patrol"
    };
    let is_named = |feature: &Feature| feature.property("name").as_deref() == name;
    let all = |test: &dyn Fn(&Feature) -> bool| -> Vec<_> {
        let features = collection.features.iter();
        features.filter(|feature| test(feature)).collect()
    };
    let preferred = match name {
        Some(_) => vec![all(&is_named)],
        None => vec![all(&is_route), all(&is_line), all(&|_| true)],
    };
    let found = preferred.into_iter().find(|found| !found.is_empty());
    let found = found.unwrap_or_default();
    if let [feature] = found[..] {
        return Ok(feature);
    }
    let lines = all(&is_line).into_iter();
    let names: Vec<_> = lines.filter_map(|line| line.property("name")).collect();
    let remedy = choices(name, names.iter().map(String::as_str));
    Err(link.error(match (name, found.len()) {
        (None, 0) => "the file has no line".to_owned(),
        (None, count) => format!("{count} features could be the route; {remedy}"),
        (Some(name), 0) => format!("no feature is called \"{name}\"; {remedy}"),
        (Some(name), count) => {
            format!("{count} features are called \"{name}\"; rename all but one")
        }
    }))
}
