//! GeoJSON files, as shapes with properties.

use super::Result;
use super::files::Link;
use super::shape::{Bounds, Shape};
use super::value::tidied;
use crate::patrol::Point;
use crate::patrol::walk::length;
use crate::{InputError, from_json};
use geojson::{GeoJson, Geometry, GeometryValue, JsonObject, JsonValue, Position};

/// No site is this many degrees across, and none this few metres.
const DEGREES_ACROSS: f64 = 2.0;
/// No map in metres has mostly edges this short.
const DEGREES_ALONG: f64 = 0.002;
const MAX_COORDINATE: f64 = 1e9;

pub struct Collection {
    pub features: Vec<Feature>,
    /// How many features have no geometry.
    pub empty: usize,
    pub crs: Option<String>,
}

pub struct Feature {
    /// Counted from 1.
    pub number: usize,
    pub shapes: Vec<Shape>,
    properties: JsonObject,
}

impl Collection {
    pub fn parse(link: &Link, text: &str) -> Result<Self> {
        let document: GeoJson = from_json("", text).map_err(|error| InputError {
            place: error.place,
            ..link.fault(format!("not valid GeoJSON: {:.200}", error.message))
        })?;
        let (members, features) = match document {
            GeoJson::FeatureCollection(all) => (all.foreign_members, all.features),
            GeoJson::Feature(one) => (one.foreign_members.clone(), vec![one]),
            GeoJson::Geometry(one) => (one.foreign_members.clone(), vec![one.into()]),
        };
        let crs = members.as_ref().and_then(|members| members.get("crs"));
        let crs = crs.and_then(|crs| match &crs["properties"] {
            named if named["name"].is_string() => named["name"].as_str().map(str::to_owned),
            coded => coded["code"].as_u64().map(|code| format!("EPSG:{code}")),
        });
        let mut collection = Self {
            features: Vec::new(),
            empty: 0,
            crs,
        };
        for (number, feature) in (1..).zip(features) {
            let mut shapes = Vec::new();
            if let Some(geometry) = &feature.geometry {
                add_shapes(geometry, &mut shapes).ok_or_else(|| {
                    link.error(format!(
                        "feature {number} has a position that is not two numbers within \
                         ±{MAX_COORDINATE}"
                    ))
                })?;
            }
            if shapes.is_empty() {
                collection.empty += 1;
                continue;
            }
            let properties = feature.properties.into_iter().flatten();
            let properties = properties.map(|(key, value)| (key.to_lowercase(), value));
            collection.features.push(Feature {
                number,
                shapes,
                properties: properties.collect(),
            });
        }
        Ok(collection)
    }

    /// The end of the name of the `crs`, such as `32616` or `CRS84`.
    pub fn code(&self) -> Option<&str> {
        self.crs.as_deref()?.rsplit([':', '/']).next()
    }

    /// Whether coordinates of this file with these bounds are longitude and latitude. Editors
    /// label local metres as WGS84 too, so only a projected `crs` is taken at its word.
    pub fn is_in_degrees(&self, bounds: Bounds) -> bool {
        let is_geographic = |code: &str| {
            code.starts_with("CRS") || code.parse().is_ok_and(|n: u32| (4000..5000).contains(&n))
        };
        let is_near = |point: Point| point.iter().all(|part| part.abs() <= 180.0);
        let [across, up] = bounds.size();
        let is_narrow = across.min(360.0 - across) < DEGREES_ACROSS && up < DEGREES_ACROSS;
        // One stray feature must not turn degrees into metres.
        let shapes = self.features.iter().flat_map(|feature| &feature.shapes);
        let edges = shapes
            .flat_map(Shape::paths)
            .flat_map(|path| path.windows(2));
        let edges = edges.map(length).filter(|&edge| edge > 0.0);
        let is_fine = || {
            edges
                .map(|edge| (DEGREES_ALONG - edge).signum())
                .sum::<f64>()
                > 0.0
        };
        let may_be =
            self.code().is_none_or(is_geographic) && is_near(bounds.low) && is_near(bounds.high);
        may_be && (is_narrow || is_fine())
    }
}

impl Feature {
    /// A property as text. Exports from tables give every feature every key, mostly empty.
    pub fn property(&self, key: &str) -> Option<String> {
        match self.properties.get(key)? {
            JsonValue::Null => None,
            JsonValue::String(text) => tidied(text),
            other => tidied(&other.to_string()),
        }
    }
}

fn add_shapes(geometry: &Geometry, shapes: &mut Vec<Shape>) -> Option<()> {
    let line = |positions: &[Position]| Some(Shape::Line(path(positions)?));
    let area = |rings: &[Vec<Position>]| {
        let rings = rings.iter().filter(|ring| !ring.is_empty());
        let rings: Option<_> = rings.map(|ring| path(ring)).collect();
        Some(Shape::area(rings?))
    };
    let point = |position: &Position| match position.is_empty() {
        true => line(&[]),
        false => line(std::slice::from_ref(position)),
    };
    let parts: Vec<_> = match &geometry.value {
        GeometryValue::Point { coordinates } => vec![point(coordinates)],
        GeometryValue::MultiPoint { coordinates } => coordinates.iter().map(point).collect(),
        GeometryValue::LineString { coordinates } => vec![line(coordinates)],
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().map(|part| line(part)).collect()
        }
        GeometryValue::Polygon { coordinates } => vec![area(coordinates)],
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().map(|part| area(part)).collect()
        }
        GeometryValue::GeometryCollection { geometries } => {
            return (geometries.iter()).try_for_each(|part| add_shapes(part, shapes));
        }
    };
    for part in parts {
        shapes.extend(Some(part?).filter(|shape| shape.points().next().is_some()));
    }
    Some(())
}

fn path(positions: &[Position]) -> Option<Vec<Point>> {
    let point = |position: &Position| {
        let point = *position.as_slice().first_chunk::<2>()?;
        (point.iter().all(|part| part.abs() <= MAX_COORDINATE)).then_some(point)
    };
    positions.iter().map(point).collect()
}
