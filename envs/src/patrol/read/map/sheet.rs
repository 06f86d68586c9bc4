//! A floor plan as marks on paper.

use image::{Rgba, RgbaImage};

/// Lightness runs from 0 to 1. Under the first, a pixel is wall; under the second it is if it is
/// in a thin stroke, which smoothing spreads over two pale pixels.
pub const DARK: f32 = 0.5;
const PALE: f32 = 0.7;
/// How much lighter than a thin stroke both its sides are.
const CONTRAST: f32 = 0.15;
/// The pixels over which an edge is blurred.
pub const BLUR: usize = 2;
/// The pixels around a mark in which its floor is sought.
const FLOOR: usize = 24;

pub struct Sheet<'a> {
    image: &'a RgbaImage,
    pub width: usize,
    pub height: usize,
}

/// Red, green and blue from 0 to 1.
#[derive(Clone, Copy)]
pub struct Colour(pub [f32; 3]);

impl<'a> Sheet<'a> {
    pub fn new(image: &'a RgbaImage) -> Self {
        let (width, height) = (image.width() as usize, image.height() as usize);
        Self {
            image,
            width,
            height,
        }
    }

    /// On white paper, so that what is transparent is open.
    pub fn colour(&self, pixel: usize) -> Colour {
        let (x, y) = (pixel % self.width, pixel / self.width);
        let Rgba([red, green, blue, alpha]) = *self.image.get_pixel(x as u32, y as u32);
        let cover = f32::from(alpha) / 255.0;
        Colour([red, green, blue].map(|part| 1.0 - cover * (1.0 - f32::from(part) / 255.0)))
    }

    pub fn around(&self, pixel: usize, reach: usize) -> impl Iterator<Item = usize> {
        let span = |at: usize, side: usize| at.saturating_sub(reach)..(at + reach + 1).min(side);
        let columns = span(pixel % self.width, self.width);
        span(pixel / self.width, self.height)
            .flat_map(move |y| columns.clone().map(move |x| y * self.width + x))
    }

    pub fn is_dark(&self, pixel: usize) -> bool {
        let light = self.colour(pixel).light();
        light <= DARK + 0.005 || light < PALE && self.is_thin(pixel)
    }

    pub fn is_thin(&self, pixel: usize) -> bool {
        let (x, y) = (pixel % self.width, pixel / self.width);
        let least = self.colour(pixel).light() + CONTRAST;
        let is_lighter = |x: usize, y: usize| {
            x < self.width && y < self.height && self.colour(y * self.width + x).light() > least
        };
        is_lighter(x.wrapping_sub(BLUR), y) && is_lighter(x + BLUR, y)
            || is_lighter(x, y.wrapping_sub(BLUR)) && is_lighter(x, y + BLUR)
    }

    /// The colour of the floor near a pixel, which most of its surroundings have.
    pub fn paper(&self, pixel: usize) -> Colour {
        let spread = |at: usize, side: usize| {
            (at.saturating_sub(FLOOR)..(at + FLOOR + 1).min(side)).step_by(FLOOR / 3)
        };
        let rows = spread(pixel / self.width, self.height);
        let near = rows.flat_map(|y| spread(pixel % self.width, self.width).map(move |x| (x, y)));
        let mut near: Vec<_> = near.map(|(x, y)| self.colour(y * self.width + x)).collect();
        Colour([0, 1, 2].map(|part| {
            let middle = near.len() / 2;
            near.select_nth_unstable_by(middle, |a, b| a.0[part].total_cmp(&b.0[part]))
                .1
                .0[part]
        }))
    }
}

impl Colour {
    pub fn light(self) -> f32 {
        let [red, green, blue] = self.0;
        0.299 * red + 0.587 * green + 0.114 * blue
    }

    /// As in JPEG.
    pub fn chroma(self) -> [f32; 2] {
        let light = self.light();
        [0.564 * (self.0[2] - light), 0.713 * (self.0[0] - light)]
    }

    pub fn distance(self, other: Self) -> f32 {
        let squares = (0..3).map(|part| (self.0[part] - other.0[part]).powi(2));
        (squares.sum::<f32>() / 3.0).sqrt()
    }
}
