//! How the cells of a picture lie in the user's coordinates, and on the Earth.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The side of a cell.
    pub metres: f64,
    /// From cells to the coordinates that the user's file is written in.
    pub site: Affine,
    /// Those coordinates are longitude and latitude, not metres.
    pub degrees: bool,
    /// From cells to longitude and latitude, where they are known.
    pub earth: Option<Affine>,
    /// The name of the projected system that `site` leads to, if the map gave one.
    pub crs: Option<String>,
}

/// `[a, b, c, d, e, f]` takes `[x, y]` to `[a x + b y + c, d x + e y + f]`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Affine(pub [f64; 6]);

impl Frame {
    /// Metres from the top left corner.
    pub fn plain(metres: f64) -> Self {
        Self {
            metres,
            site: Affine([metres, 0.0, 0.0, 0.0, metres, 0.0]),
            degrees: false,
            earth: None,
            crs: None,
        }
    }

    /// A place as the user would type it, such as `[12.5, 3.0]`.
    pub fn written(&self, cells: [f64; 2]) -> String {
        let [x, y] = self.site.apply(cells);
        let decimals = self.decimals();
        format!("[{x:.decimals$}, {y:.decimals$}]")
    }

    /// The digits after the point that place something to about a decimetre.
    pub fn decimals(&self) -> usize {
        if self.degrees { 6 } else { 1 }
    }
}

impl Affine {
    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [a, b, c, d, e, f] = self.0;
        [a * x + b * y + c, d * x + e * y + f]
    }

    pub fn inverse(&self) -> Self {
        let [a, b, c, d, e, f] = self.0;
        let rows = [e, -b, b * f - c * e, -d, a, c * d - a * f];
        Self(rows.map(|entry| entry / (a * e - b * d)))
    }
}
