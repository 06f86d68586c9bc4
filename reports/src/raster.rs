//! Pictures as pixels, for previews, tile sheets and the window of `seta play`.

use crate::Fault;
use seta_core::{Look, Picture, Shape};

const SKY: [u8; 3] = [241, 246, 252];

/// Pixels as `0xRRGGBB`, row by row.
#[derive(Clone, Debug)]
pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<u32>,
    /// The side of a cell, and the point of the picture that is at the top left, in cells.
    pub cell: f32,
    pub corner: [f32; 2],
    /// The colour where nothing is.
    pub paper: [u8; 3],
}

impl Canvas {
    pub fn new(width: usize, height: usize, cell: f32) -> Self {
        Self {
            width,
            height,
            pixels: vec![packed(SKY); width * height],
            cell,
            corner: [0.0; 2],
            paper: SKY,
        }
    }

    /// A whole picture, with so many pixels a cell.
    pub fn of(picture: &Picture, cell: u32) -> Self {
        let [width, height] = [picture.width, picture.height].map(|cells| (cells * cell) as usize);
        let mut canvas = Self::new(width, height, cell as f32);
        canvas.scenery(picture, |_, _| true);
        canvas
    }

    /// Paints the paper, and the cells in view that are `wanted`.
    pub fn scenery(&mut self, picture: &Picture, wanted: impl Fn([usize; 2], &Look) -> bool) {
        self.pixels.fill(packed(self.paper));
        let in_view = |axis: usize, pixels: usize, cells: u32| {
            // Tall looks reach up from the rows below.
            let end = self.corner[axis] + pixels as f32 / self.cell + 3.0;
            self.corner[axis] as usize..(end as usize).min(cells as usize)
        };
        let (columns, rows) = (
            in_view(0, self.width, picture.width),
            in_view(1, self.height, picture.height),
        );
        for (x, y) in rows.flat_map(|y| columns.clone().map(move |x| (x, y))) {
            let look = picture
                .looks
                .get(usize::from(picture.cells[y * picture.width as usize + x]));
            if let Some(look) =
                look.filter(|look| look.shape != Shape::Blank && wanted([x, y], look))
            {
                self.paint(look, [x as f32 + 0.5, y as f32 + 1.0], 1.0);
            }
        }
    }

    /// `foot` is the middle of its bottom edge; it and `width` are in cells.
    pub fn paint(&mut self, look: &Look, [x, y]: [f32; 2], width: f32) {
        let stands = matches!(
            look.shape,
            Shape::Flag | Shape::Creature | Shape::Spike | Shape::Dot
        );
        let height = if stands { look.height } else { 1.0 };
        let (left, top) = (x - width / 2.0, y - height);
        let has_edges = look.shape == Shape::Block && self.cell >= 12.0;
        self.fill([[left, top], [left + width, y]], |[x, y]| {
            let (across, down) = ((x - left) / width, (y - top) / height);
            let lighter =
                |part: u8| part + (255 - part) / 5 * u8::from(has_edges && across.min(down) < 0.07);
            covers(look.shape, across, down).then(|| look.colour.map(lighter))
        });
    }

    /// Asks for the colour of each pixel whose middle lies between two corners, all in cells.
    pub fn fill(
        &mut self,
        [from, to]: [[f32; 2]; 2],
        colour: impl Fn([f32; 2]) -> Option<[u8; 3]>,
    ) {
        let (corner, cell) = (self.corner, self.cell);
        let span = |axis: usize, pixels: usize| {
            let [first, end] =
                [from, to].map(|point| ((point[axis] - corner[axis]) * cell).round() as usize);
            (first..end.min(pixels))
                .map(move |pixel| (pixel, corner[axis] + (pixel as f32 + 0.5) / cell))
        };
        for (row, y) in span(1, self.height) {
            for (column, x) in span(0, self.width) {
                if let Some(colour) = colour([x, y]) {
                    self.pixels[row * self.width + column] = packed(colour);
                }
            }
        }
    }

    /// Red, green and blue, row by row.
    pub fn rgb(&self) -> Vec<u8> {
        self.pixels
            .iter()
            .flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1))
            .collect()
    }

    pub fn png(&self) -> Result<Vec<u8>, Fault> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        encoder.write_header()?.write_image_data(&self.rgb())?;
        Ok(bytes)
    }
}

fn packed([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

/// Whether a shape covers a point of its box, both from 0 to 1 with y down.
fn covers(shape: Shape, x: f32, y: f32) -> bool {
    let (across, down) = ((x - 0.5).abs(), (y - 0.5).abs());
    match shape {
        Shape::Blank => false,
        Shape::Block => true,
        Shape::Outline => (0.37..0.47).contains(&across.max(down)),
        Shape::Ledge => y < 0.3,
        Shape::Dot => across.hypot(down) < 0.26,
        Shape::Flag => {
            (0.12..0.28).contains(&x) || (x > 0.2 && (y - 0.3).abs() < 0.375 * (1.0 - x))
        }
        Shape::Creature => across < 0.42 && (y > 0.42 || across.hypot(y - 0.42) < 0.42),
        Shape::Spike => 2.0 * across < y,
        Shape::Ladder => {
            (0.24..0.38).contains(&across) || (across < 0.3 && (3.0 * y).fract() < 0.35)
        }
        Shape::Thorns => y > 0.3 + 1.4 * ((3.0 * x).fract() - 0.5).abs(),
        Shape::Slab => y > 0.5,
        Shape::Rise => x + y > 1.0,
        Shape::Descent => y > x,
        Shape::Key => {
            (0.1..0.25).contains(&(x - 0.28).hypot(down))
                || (x > 0.45 && (-0.07..if x > 0.75 { 0.22 } else { 0.07 }).contains(&(y - 0.5)))
        }
    }
}
