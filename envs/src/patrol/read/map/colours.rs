//! What the pixels of a floor plan are: dark is wall, unless the site file names their colour.
//!
//! Smoothing and JPEG blend a colour with paper and with walls. Such a blend keeps the colour's
//! hue, so pixels of that hue beside the pure colour, or in a thin stroke, count as the colour.

use super::material::{Kind, Material};
use crate::patrol::Ground;
use crate::patrol::read::value::{CHANCE, Table, Value};
use crate::patrol::read::{Notes, Result};
use image::{Rgba, RgbaImage};

const MAX_INKS: usize = 64;
/// The distance between colours that still match, as a share of that from black to white.
const TOLERANCE: f64 = 0.15;
/// Lightness runs from 0 to 1. Under the first, a pixel is wall; under the second it is if it is
/// in a thin stroke, which smoothing spreads over two pale pixels.
const DARK: f32 = 0.5;
const PALE: f32 = 0.7;
/// How much lighter than a thin stroke both its sides are.
const CONTRAST: f32 = 0.15;
/// The pixels over which an edge is blurred.
const BLUR: usize = 2;
/// The least share of a colour that tints a pixel, and that makes a thin stroke of it.
const TINT: f32 = 0.2;
const STROKE: f32 = 0.4;
/// A colour with less chroma than this is a grey, and has no hue to go by.
const GREY: f32 = 0.06;

/// A colour that stands for a material.
pub struct Ink<'a> {
    pub value: Value<'a>,
    colour: Colour,
    tolerance: f32,
    material: Material,
}

/// Red, green and blue from 0 to 1.
#[derive(Clone, Copy)]
struct Colour([f32; 3]);

struct Sheet<'a> {
    image: &'a RgbaImage,
    width: usize,
    height: usize,
}

impl<'a> Ink<'a> {
    pub fn read(table: Table<'a>, material: &Material) -> Result<Vec<Self>> {
        let tolerance = table.number("tolerance", CHANCE)?.unwrap_or(TOLERANCE) as f32;
        let ink = |value: Value<'a>| {
            let colour = csscolorparser::parse(value.text()?).map_err(|_| {
                value.error("not a colour; write one such as \"#c0392b\" or \"red\"")
            })?;
            Ok(Self {
                value,
                colour: Colour([colour.r, colour.g, colour.b]),
                tolerance,
                material: material.clone(),
            })
        };
        table
            .list("colour", MAX_INKS)?
            .into_iter()
            .map(ink)
            .collect()
    }

    /// How much of the ink a pixel holds, if it is a blend of the ink with black and white.
    fn share(&self, pixel: Colour) -> Option<f32> {
        let ([u, v], [x, y]) = (self.colour.chroma(), pixel.chroma());
        let strength = u.hypot(v);
        if strength < GREY {
            let share = (1.0 - pixel.light()) / (1.0 - self.colour.light());
            return (x.hypot(y) < GREY && share <= 1.0).then_some(share);
        }
        let (along, across) = ((x * u + y * v) / strength, (x * v - y * u) / strength);
        (across.abs() <= 0.03 + 0.3 * along).then_some(along / strength)
    }

    /// How much black such a blend holds.
    fn black(&self, pixel: Colour, share: f32) -> f32 {
        1.0 - pixel.light() - share * (1.0 - self.colour.light())
    }

    fn is_grey(&self) -> bool {
        let [u, v] = self.colour.chroma();
        u.hypot(v) < GREY
    }
}

/// A ground with a cell for each pixel.
pub fn classify(image: &RgbaImage, inks: &[Ink], notes: &mut Notes) -> Result<Ground> {
    if let Some(extra) = inks.get(MAX_INKS) {
        return Err((extra.value).error(format!("a map can have at most {MAX_INKS} colours")));
    }
    let (width, height) = (image.width() as usize, image.height() as usize);
    let sheet = Sheet {
        image,
        width,
        height,
    };
    let mut ground = Ground::new(width, height, 1.0);
    let mut terrains = Vec::new();
    for ink in inks {
        let terrain = ink.material.index(&mut ground);
        terrains.push(terrain.map_err(|message| ink.value.error(message))?);
    }

    let pure = sheet.pure(inks);
    let mut is_used = vec![false; inks.len()];
    for (pixel, cell) in ground.cells.iter_mut().enumerate() {
        let ink = pure[pixel].map(usize::from);
        *cell = match ink.or_else(|| sheet.blended(pixel, inks, &pure)) {
            Some(ink) => {
                is_used[ink] = true;
                terrains[ink]
            }
            None if sheet.is_dark(pixel) => Ground::WALL,
            None => Ground::OPEN,
        };
    }
    for (ink, _) in inks.iter().zip(is_used).filter(|(_, is_used)| !is_used) {
        let (colour, kind) = (ink.value.text()?, ink.material.kind);
        let message = format!("no pixel of the map has the colour {colour}");
        if kind != Kind::Ignore {
            let remedy = "pick it from the image, or raise `tolerance`";
            return Err(ink.value.error(format!("{message}; {remedy}")));
        }
        notes.push(format!("There is nothing to ignore, as {message}."));
    }
    Ok(ground)
}

impl Sheet<'_> {
    /// On white paper, so that what is transparent is open.
    fn colour(&self, pixel: usize) -> Colour {
        let (x, y) = (pixel % self.width, pixel / self.width);
        let Rgba([red, green, blue, alpha]) = *self.image.get_pixel(x as u32, y as u32);
        let cover = f32::from(alpha) / 255.0;
        Colour([red, green, blue].map(|part| 1.0 - cover * (1.0 - f32::from(part) / 255.0)))
    }

    fn around(&self, pixel: usize, reach: usize) -> impl Iterator<Item = usize> {
        let span = |at: usize, side: usize| at.saturating_sub(reach)..(at + reach + 1).min(side);
        let columns = span(pixel % self.width, self.width);
        span(pixel / self.width, self.height)
            .flat_map(move |y| columns.clone().map(move |x| y * self.width + x))
    }

    fn is_dark(&self, pixel: usize) -> bool {
        let light = self.colour(pixel).light();
        light <= DARK + 0.005 || light < PALE && self.is_thin(pixel)
    }

    fn is_thin(&self, pixel: usize) -> bool {
        let (x, y) = (pixel % self.width, pixel / self.width);
        let least = self.colour(pixel).light() + CONTRAST;
        let is_lighter = |x: usize, y: usize| {
            x < self.width && y < self.height && self.colour(y * self.width + x).light() > least
        };
        is_lighter(x.wrapping_sub(BLUR), y) && is_lighter(x + BLUR, y)
            || is_lighter(x, y.wrapping_sub(BLUR)) && is_lighter(x, y + BLUR)
    }

    /// By pixel, the ink that it surely is.
    fn pure(&self, inks: &[Ink]) -> Vec<Option<u8>> {
        let pure = |pixel: usize| {
            let colour = self.colour(pixel);
            let apart = |ink: &Ink| ink.colour.distance(colour);
            let near = inks.iter().enumerate();
            let near = near.filter(|(_, ink)| apart(ink) <= ink.tolerance);
            let Some((index, ink)) = near.min_by(|a, b| apart(a.1).total_cmp(&apart(b.1))) else {
                return inks.iter().position(|ink| {
                    let is_stroke = |share| share >= STROKE && ink.black(colour, share) < share;
                    !ink.is_grey()
                        && ink.share(colour).is_some_and(is_stroke)
                        && self.is_thin(pixel)
                });
            };
            // Paper and walls keep what is nearer to them, and a wall keeps its grey edge.
            let is_plain = [0.0, 1.0].into_iter().any(|light| {
                let plain = Colour([light; 3]);
                let is_other = plain.distance(ink.colour) > ink.tolerance / 2.0;
                is_other && plain.distance(colour) < apart(ink)
            });
            let darker = ink.colour.light() - ink.tolerance;
            let is_edge = ink.is_grey()
                && ink.colour.light() < 0.95
                && (self.around(pixel, 1)).any(|near| self.colour(near).light() < darker);
            (!is_plain && !is_edge).then_some(index)
        };
        let pixels = 0..self.width * self.height;
        (pixels.map(|pixel| {
            (!inks.is_empty())
                .then(|| pure(pixel))?
                .map(|ink| ink as u8)
        }))
        .collect()
    }

    /// The ink whose blurred edge a pixel is.
    fn blended(&self, pixel: usize, inks: &[Ink], pure: &[Option<u8>]) -> Option<usize> {
        let colour = self.colour(pixel);
        let tints = |ink: &Ink| ink.share(colour).filter(|&share| share >= TINT);
        if !inks.iter().any(|ink| tints(ink).is_some()) {
            return None;
        }
        let near = self.around(pixel, BLUR).filter_map(|near| pure[near]);
        near.map(usize::from).find(|&index| {
            let ink = &inks[index];
            // The colour bleeds into a wall beside it, which stays wall.
            let is_wall = |near| {
                let colour = self.colour(near);
                colour.light() < DARK && ink.share(colour).is_none_or(|share| share < TINT)
            };
            tints(ink).is_some_and(|share| {
                ink.black(colour, share) < DARK || !self.around(pixel, BLUR).any(is_wall)
            })
        })
    }
}

impl Colour {
    fn light(self) -> f32 {
        let [red, green, blue] = self.0;
        0.299 * red + 0.587 * green + 0.114 * blue
    }

    /// As in JPEG.
    fn chroma(self) -> [f32; 2] {
        let light = self.light();
        [0.564 * (self.0[2] - light), 0.713 * (self.0[0] - light)]
    }

    fn distance(self, other: Self) -> f32 {
        let squares = (0..3).map(|part| (self.0[part] - other.0[part]).powi(2));
        (squares.sum::<f32>() / 3.0).sqrt()
    }
}
