//! What the features of a GeoJSON map are, by their properties, and where the map lies.

use super::drawing::Drawing;
use super::material::{Kind, Material};
use super::{Base, Map};
use crate::nearest;
use crate::patrol::Place;
use crate::patrol::read::chart::Chart;
use crate::patrol::read::files::Link;
use crate::patrol::read::geojson::{Collection, Feature};
use crate::patrol::read::shape::{Bounds, Shape};
use crate::patrol::read::value::{LENGTH, TIME, Table};
use crate::patrol::read::{Notes, Result};
use seta_core::Affine;
use std::collections::BTreeSet;

const FOOT: f64 = 0.3048;
/// The values of `kind`, `barrier` and `type`, which include OpenStreetMap's.
const WORDS: [(Kind, &str); 6] = [
    (
        Kind::Wall,
        "wall building tank hedge city_wall retaining_wall",
    ),
    (
        Kind::Fence,
        "fence railing handrail guard_rail chain wire_fence",
    ),
    (
        Kind::Gate,
        "gate lift_gate swing_gate sliding_gate wicket_gate kissing_gate turnstile stile entrance",
    ),
    (Kind::Door, "door"),
    (Kind::Water, "water pond lake river ditch"),
    (
        Kind::Ignore,
        "ignore label open road path street route patrol track parking grass boundary kerb bollard",
    ),
];
/// OpenStreetMap's keys for what is marked on the ground, or runs above it.
const MARKINGS: &str = "highway road route railway landuse leisure boundary place parking";

pub fn map<'a>(site: Table, link: &Link<'a>, text: &str, notes: &mut Notes) -> Result<Map<'a>> {
    let collection = Collection::parse(link, text)?;
    let (mut drawings, mut names) = (Vec::new(), Vec::new());
    let (mut unknown, mut passed) = (BTreeSet::new(), 0);
    for feature in &collection.features {
        let (kind, is_outline) = kind(feature, &mut unknown);
        let material = Material {
            kind,
            name: feature.property("name"),
            delay: delay(link, feature)?,
        };
        let before = drawings.len();
        for shape in &feature.shapes {
            let shapes = match shape {
                _ if kind == Kind::Ignore => continue,
                Shape::Line(points) if points.len() == 1 && !kind.is_opening() => continue,
                Shape::Area(rings) if is_outline => {
                    rings.iter().cloned().map(Shape::Line).collect()
                }
                _ => vec![shape.clone()],
            };
            drawings.extend(shapes.into_iter().map(|shape| Drawing {
                material: material.clone(),
                shape,
                value: link.value,
                is_overlay: false,
            }));
        }
        let first = &feature.shapes[0];
        let is_line = matches!(first, Shape::Line(points) if points.len() > 1);
        let is_place = kind.is_opening() || !(is_line || is_outline);
        match material.name.filter(|_| is_place) {
            Some(name) => names.push((name, first)),
            None => passed += usize::from(drawings.len() == before),
        }
    }

    // Roads in an export run far beyond the site, so they count only where there is nothing else.
    let all = collection
        .features
        .iter()
        .flat_map(|feature| &feature.shapes);
    let bounds = Bounds::of(drawings.iter().flat_map(|drawing| drawing.shape.points()))
        .or_else(|| Bounds::of(all.flat_map(Shape::points)))
        .ok_or_else(|| link.error("the map has no feature with a geometry"))?;
    let chart = chart(site, link, &collection, bounds, notes)?;
    for drawing in &mut drawings {
        drawing.shape = drawing.shape.moved(|point| chart.plane(point));
    }
    let labels = names.into_iter().filter_map(|(name, shape)| {
        let at = shape.moved(|point| chart.plane(point)).middle()?;
        Some(Place { name, at })
    });

    if collection.empty > 0 {
        let count = collection.empty;
        notes.push(format!(
            "Features of the map skipped for having no geometry: {count}."
        ));
    }
    if passed > 0 {
        notes.push(format!(
            "Features of the map that are no obstacle (roads, routes, land use, points): {passed}."
        ));
    }
    for word in unknown.iter().take(5) {
        let known = WORDS.iter().flat_map(|(_, words)| words.split(' '));
        let hint = nearest(word, known).map(|known| format!(" Did you mean `{known}`?"));
        let hint = hint.unwrap_or_default();
        notes.push(format!(
            "The map's kind `{word:.60}` is unknown, and taken as wall.{hint}"
        ));
    }
    let corners = [bounds.low, bounds.high].map(|corner| chart.plane(corner));
    let extent = Bounds::of(corners).unwrap_or(bounds);
    if extent.longer_side() > *LENGTH.end() {
        return Err(link.error(format!(
            "the map runs from {:?} to {:?}, which is over {} m; remove the features that are far \
             from the site, or whose latitude and longitude are swapped",
            bounds.low,
            bounds.high,
            LENGTH.end()
        )));
    }
    Ok(Map {
        base: Base::Features(extent),
        labels: labels.collect(),
        drawings,
        chart,
    })
}

/// Also whether a polygon of it is only an outline, as a fence around a yard is.
fn kind(feature: &Feature, unknown: &mut BTreeSet<String>) -> (Kind, bool) {
    let word = |key: &str| {
        let word = feature.property(key)?.to_lowercase();
        Some(word).filter(|word| !["no", "false", "0"].contains(&word.as_str()))
    };
    let named = |key: &str| {
        let word = word(key)?;
        let has = |words: &str| words.split(' ').any(|known| known == word);
        WORDS.iter().find(|(_, words)| has(words)).map(|row| row.0)
    };
    let is = |key: &str, words: &[&str]| word(key).is_some_and(|word| words.contains(&&*word));
    let is_building = word("building").is_some() && !is("building", &["roof"]);
    let kind = if word("ignore").is_some() {
        Kind::Ignore
    } else if let Some(kind) = named("kind").or_else(|| named("barrier").filter(|_| !is_building)) {
        kind
    } else if is_building {
        Kind::Wall
    } else if let Some(kind) = named("type") {
        kind
    } else if word("door").or(word("entrance")).is_some() {
        Kind::Door
    } else if word("gate").is_some() {
        Kind::Gate
    } else if word("fence").is_some() {
        Kind::Fence
    } else if word("tunnel").is_some() {
        Kind::Ignore
    } else if is("natural", &["water"]) || word("water").or(word("waterway")).is_some() {
        Kind::Water
    } else if let Some(other) = word("barrier") {
        unknown.insert(other);
        Kind::Wall
    } else if MARKINGS
        .split(' ')
        .chain(["natural", "amenity"])
        .any(|key| word(key).is_some())
        || is(
            "power",
            &["line", "minor_line", "cable", "plant", "substation"],
        )
        || is("building", &["roof"])
    {
        Kind::Ignore
    } else {
        unknown.extend(word("kind"));
        Kind::Wall
    };
    let is_barrier = kind == Kind::Wall && word("barrier").is_some() && !is_building;
    (kind, kind == Kind::Fence || is_barrier)
}

fn delay(link: &Link, feature: &Feature) -> Result<Option<f64>> {
    let seconds = |text: String| {
        let seconds = text.parse().ok().filter(|seconds| TIME.contains(seconds));
        seconds.ok_or_else(|| {
            link.error(format!(
                "the `delay` of feature {} must be seconds from 0 to {}, not `{text:.60}`",
                feature.number,
                TIME.end()
            ))
        })
    };
    feature.property("delay").map(seconds).transpose()
}

fn chart(
    site: Table,
    link: &Link,
    collection: &Collection,
    bounds: Bounds,
    notes: &mut Notes,
) -> Result<Chart> {
    let [x, y] = bounds.middle();
    let flat = |unit: f64| Chart::flat(Affine([1.0 / unit, 0.0, 0.0, 0.0, -1.0 / unit, 0.0]));
    let units = site.get("units")?;
    let chart = match units.map(|units| units.text()).transpose()? {
        Some("metres" | "meters") => flat(1.0),
        Some("feet") => flat(FOOT),
        Some(_) => {
            let message = "`units` must be \"metres\" or \"feet\"; degrees need no `units`";
            return Err(units.unwrap_or(link.value).error(message));
        }
        None if collection.is_in_degrees(bounds) => {
            if y.abs() > 89.0 {
                return Err(link.error(format!(
                    "the map lies at latitude {y:.4}, so latitude and longitude seem to be \
                     swapped; GeoJSON puts longitude first"
                )));
            }
            if bounds.size()[0] > 180.0 {
                return Err(link.error("the map crosses longitude 180; project it to metres"));
            }
            notes.push(format!(
                "The map lies at latitude {y:.4}, longitude {x:.4}."
            ));
            return Ok(Chart::geographic([x, y]));
        }
        None if matches!(
            collection.code(),
            Some("3857" | "3785" | "900913" | "102100")
        ) =>
        {
            if y.abs() > 3e7 {
                return Err(link.error("the map lies beyond the edge of its `crs`, Web Mercator"));
            }
            Chart::mercator([x, y])
        }
        None => {
            let [across, up] = bounds.size();
            notes.push(format!(
                "The map's coordinates are read as metres, which makes it {across:.0} by {up:.0} m."
            ));
            flat(1.0)
        }
    };
    Ok(Chart {
        crs: collection.crs.clone(),
        ..chart
    })
}
