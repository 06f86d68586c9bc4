//! How the user's coordinates and the Earth lie on the plane: metres, x to the right and y down.

use super::Result;
use super::value::{Keys, Table};
use crate::patrol::{Point, distance};
use seta_core::{Affine, Frame};

/// WGS84: the radius of the equator, and the square of the eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY: f64 = 6.694_379_990_14e-3;
/// By what factor control points may disagree with a map's scale.
const MAX_STRETCH: f64 = 1.1;
pub(super) const CONTROL_KEYS: Keys = &["name", "at", "pixel", "lat|latitude", "lon|longitude|lng"];

#[derive(Clone, Debug)]
pub struct Chart {
    /// From the plane to the site file's coordinates.
    pub site: Affine,
    pub degrees: bool,
    /// From the plane to longitude and latitude.
    pub earth: Option<Affine>,
    pub crs: Option<String>,
}

/// Two places that are known both on the map and on the Earth.
pub struct Controls<'a> {
    tables: [Table<'a>; 2],
    earth: [Point; 2],
}

impl Chart {
    pub fn flat(site: Affine) -> Self {
        Self {
            site,
            degrees: false,
            earth: None,
            crs: None,
        }
    }

    pub fn plain() -> Self {
        Self::flat(scaled(1.0, [0.0; 2]))
    }

    pub fn geographic(middle: Point) -> Self {
        let earth = tangent(middle);
        Self {
            degrees: true,
            earth: Some(earth),
            ..Self::flat(earth)
        }
    }

    /// Web Mercator, whose "metres" are true only at the equator.
    pub fn mercator([x, y]: Point) -> Self {
        let latitude = (y / RADIUS).sinh().atan();
        let earth = tangent([(x / RADIUS).to_degrees(), latitude.to_degrees()]);
        let across = earth.0[0].to_radians() * RADIUS;
        let down = earth.0[4].to_radians() * RADIUS / latitude.cos();
        Self {
            earth: Some(earth),
            ..Self::flat(Affine([across, 0.0, x, 0.0, down, y]))
        }
    }

    pub fn plane(&self, written: Point) -> Point {
        undo(self.site, written)
    }

    /// The frame of cells of `metres`, the first of which has its corner at `origin`.
    pub fn frame(&self, origin: Point, metres: f64) -> Frame {
        let cells = scaled(metres, origin);
        Frame {
            metres,
            site: chained(cells, self.site),
            degrees: self.degrees,
            earth: self.earth.map(|earth| chained(cells, earth)),
            crs: self.crs.clone(),
        }
    }
}

impl<'a> Controls<'a> {
    pub fn read(site: Table<'a>) -> Result<Option<Self>> {
        let tables = match site.tables("control", 2, CONTROL_KEYS)?[..] {
            [] => return Ok(None),
            [first, second] => [first, second],
            [only, ..] => {
                let message = "one control point gives no direction; add a second, far from it";
                return Err(only.value.error(message));
            }
        };
        let earth = |table: Table| -> Result<Point> {
            table.name()?;
            Ok([
                table.need("lon", "14.4051")?.number(-180.0..=180.0)?,
                table.need("lat", "50.1043")?.number(-89.0..=89.0)?,
            ])
        };
        let earth = [earth(tables[0])?, earth(tables[1])?];
        Ok(Some(Self { tables, earth }))
    }

    /// The size of a pixel, if both points are given in pixels.
    pub fn pixel(&self) -> Result<Option<f64>> {
        let [first, second] = self.tables;
        let (Some(first), Some(second)) = (first.get("pixel")?, second.get("pixel")?) else {
            return Ok(None);
        };
        let pixels = distance([first.point()?, second.point()?]);
        self.check_apart(pixels)?;
        Ok(Some(metres_apart(self.earth) / pixels))
    }

    /// From the plane to the Earth, by the turn and stretch that fits both points.
    pub fn tie(&self, chart: &Chart, pixel: Option<f64>) -> Result<Affine> {
        let last = self.tables[1].value;
        if chart.earth.is_some() {
            return Err(last.error("this map has its place on the Earth; remove [[control]]"));
        }
        let plane = |table: Table| match (table.get("pixel")?, pixel) {
            (Some(value), _) if pixel.is_none() || table.get("at")?.is_some() => {
                Err(value.error("`pixel` stands in place of `at`, and only on an image"))
            }
            (Some(value), Some(metres)) => Ok(value.point()?.map(|part| part * metres)),
            _ => Ok(chart.plane(table.need("at", "[x, y]")?.point()?)),
        };
        let (from, to) = (plane(self.tables[0])?, plane(self.tables[1])?);
        let (on_map, on_earth) = (distance([from, to]), metres_apart(self.earth));
        self.check_apart(on_map)?;
        let fits = |metres: f64| (metres / on_map).ln().abs() <= MAX_STRETCH.ln();
        if !fits(on_earth) {
            let remedy = match fits(metres_apart(self.earth.map(|[x, y]| [y, x]))) {
                true => "latitude and longitude seem to be swapped",
                false => "check them and the map's scale",
            };
            return Err(last.error(format!(
                "the control points are {on_map:.1} m apart on the map but {on_earth:.1} m on \
                 the Earth; {remedy}"
            )));
        }
        let earth = tangent(self.earth[0]);
        let [u, v] = undo(earth, self.earth[1]);
        let [x, y] = [0, 1].map(|axis| (to[axis] - from[axis]) / (on_map * on_map));
        let (cos, sin) = (u * x + v * y, v * x - u * y);
        let turn = Affine([cos, -sin, 0.0, sin, cos, 0.0]);
        let shift = scaled(1.0, from.map(|part| -part));
        Ok(chained(chained(shift, turn), earth))
    }

    fn check_apart(&self, on_map: f64) -> Result<()> {
        if on_map > 0.1 && metres_apart(self.earth) > 0.1 {
            return Ok(());
        }
        let message = "the two control points are at one place; take two that are far apart";
        Err(self.tables[1].value.error(message))
    }
}

/// Takes the shift off first, which keeps the digits that [`Affine::inverse`] would lose.
pub fn undo(Affine([a, b, c, d, e, f]): Affine, [x, y]: Point) -> Point {
    (Affine([a, b, 0.0, d, e, 0.0]).inverse()).apply([x - c, y - f])
}

fn metres_apart([from, to]: [Point; 2]) -> f64 {
    distance([[0.0; 2], undo(tangent(from), to)])
}

/// From metres east and south of a place to longitude and latitude, by the ellipsoid's radii there.
fn tangent([longitude, latitude]: Point) -> Affine {
    let (sin, cos) = latitude.to_radians().sin_cos();
    let squash = 1.0 - ECCENTRICITY * sin * sin;
    let parallel = RADIUS / squash.sqrt() * cos;
    let meridian = RADIUS * (1.0 - ECCENTRICITY) / squash.powf(1.5);
    let [east, north] = [parallel, meridian].map(|radius| radius.recip().to_degrees());
    Affine([east, 0.0, longitude, 0.0, -north, latitude])
}

fn scaled(scale: f64, [x, y]: Point) -> Affine {
    Affine([scale, 0.0, x, 0.0, scale, y])
}

fn chained(Affine(first): Affine, then: Affine) -> Affine {
    let [a, b, _, d, e, _] = then.0;
    let [x, y] = then.apply([first[2], first[5]]);
    Affine([
        a * first[0] + b * first[3],
        a * first[1] + b * first[4],
        x,
        d * first[0] + e * first[3],
        d * first[1] + e * first[4],
        y,
    ])
}
