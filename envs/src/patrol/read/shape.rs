//! Points, lines and areas on the plane.

use super::Result;
use super::chart::Chart;
use super::value::{LENGTH, Table, Value};
use crate::patrol::Point;
use geo::{InteriorPoint, Intersects, Line, LineString, Polygon};

const MAX_POINTS: usize = 100_000;
const CIRCLE_SIDES: usize = 64;

#[derive(Clone, Debug)]
pub enum Shape {
    /// Of one point or more.
    Line(Vec<Point>),
    /// An outline and its holes, each of which ends where it starts.
    Area(Vec<Vec<Point>>),
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: Point,
    pub high: Point,
}

impl Shape {
    /// The shape that a table of the site file draws, if it draws one.
    pub fn read(table: Table, chart: &Chart) -> Result<Option<Self>> {
        let mut given = Vec::new();
        for key in ["line", "rectangle", "polygon", "at"] {
            given.extend(table.get(key)?.map(|value| (key, value)));
        }
        let radius = table.number("radius", LENGTH)?;
        let (key, value) = match given[..] {
            [] => return Ok(None),
            [one] if one.0 == "at" || radius.is_none() => one,
            [.., (_, value)] => {
                return Err(value.error("a table draws one shape; give each a table of its own"));
            }
        };
        let points = value.list(MAX_POINTS)?.into_iter().map(Value::point);
        let points = points.collect::<Result<Vec<_>>>()?;
        let shape = match (key, &points[..]) {
            ("at", &[at]) => return Ok(Some(Self::circle(chart.plane(at), radius))),
            ("line", [_, _, ..]) => Self::Line(points),
            ("polygon", [_, _, _, ..]) => Self::area(vec![points]),
            ("rectangle", &[a, b]) => Self::area(vec![vec![a, [b[0], a[1]], b, [a[0], b[1]]]]),
            _ => {
                let wanted = match key {
                    "at" => "one point",
                    "line" => "two points or more",
                    "polygon" => "three points or more",
                    _ => "two opposite corners, such as [[0, 0], [10, 5]]",
                };
                return Err(value.error(format!("`{key}` needs {wanted}")));
            }
        };
        Ok(Some(shape.moved(|point| chart.plane(point))))
    }

    pub fn area(mut rings: Vec<Vec<Point>>) -> Self {
        for ring in &mut rings {
            if ring.first() != ring.last() {
                ring.push(ring[0]);
            }
        }
        Self::Area(rings)
    }

    fn circle([x, y]: Point, radius: Option<f64>) -> Self {
        let Some(radius) = radius else {
            return Self::Line(vec![[x, y]]);
        };
        let corner = |index| {
            let (sin, cos) = (std::f64::consts::TAU * index as f64 / CIRCLE_SIDES as f64).sin_cos();
            [x + radius * cos, y + radius * sin]
        };
        Self::area(vec![(0..CIRCLE_SIDES).map(corner).collect()])
    }

    pub fn paths(&self) -> &[Vec<Point>] {
        match self {
            Self::Line(points) => std::slice::from_ref(points),
            Self::Area(rings) => rings,
        }
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.paths().iter().flatten().copied()
    }

    pub fn moved(&self, to: impl Fn(Point) -> Point) -> Self {
        let path = |path: &Vec<Point>| path.iter().map(|&point| to(point)).collect();
        match self {
            Self::Line(points) => Self::Line(path(points)),
            Self::Area(rings) => Self::Area(rings.iter().map(path).collect()),
        }
    }

    /// Where its name goes.
    pub fn middle(&self) -> Option<Point> {
        match self {
            Self::Line(points) if points.len() <= 2 => Some(Bounds::of(self.points())?.middle()),
            Self::Line(points) => Some(points[points.len() / 2]),
            Self::Area(rings) => {
                // The search for an inner point is slow among very many crossing edges.
                let sparse = rings[0].iter().step_by(rings[0].len() / 200 + 1);
                let outline = Polygon::new(sparse.copied().collect(), Vec::new());
                outline.interior_point().map(Into::into)
            }
        }
    }

    pub fn meets(&self, from: Point, to: Point) -> bool {
        let way = Line::new(from, to);
        let path = |points: &Vec<Point>| LineString::from(points.clone());
        match self {
            Self::Line(points) => path(points).intersects(&way),
            Self::Area(rings) => {
                let holes = rings[1..].iter().map(path).collect();
                Polygon::new(path(&rings[0]), holes).intersects(&way)
            }
        }
    }
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        let mut points = points.into_iter();
        let low = points.next()?;
        Some(points.fold(Self { low, high: low }, Self::with))
    }

    pub fn with(self, point: Point) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(point[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(point[axis])),
        }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self {
            low: self.low.map(|part| part - margin),
            high: self.high.map(|part| part + margin),
        }
    }

    pub fn holds(self, point: Point) -> bool {
        (0..2).all(|axis| (self.low[axis]..=self.high[axis]).contains(&point[axis]))
    }

    pub fn size(self) -> [f64; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis])
    }

    pub fn longer_side(self) -> f64 {
        self.size()[0].max(self.size()[1])
    }

    pub fn middle(self) -> Point {
        [0, 1].map(|axis| self.low[axis].midpoint(self.high[axis]))
    }
}
