//! What the pixels of a floor plan are: dark is wall, unless the site file names their colour.
//!
//! Smoothing and JPEG blend a colour with paper and with walls. Such a blend keeps the colour's
//! hue, so pixels of that hue beside the pure colour, or in a thin stroke, count as the colour.

use super::material::{Kind, Material};
use super::sheet::{BLUR, Colour, DARK, Sheet};
use crate::patrol::Ground;
use crate::patrol::read::regions::Regions;
use crate::patrol::read::value::{CHANCE, Table, Value};
use crate::patrol::read::{Notes, Result};
use image::RgbaImage;

const MAX_INKS: usize = 64;
/// The distance between colours that still match, as a share of that from black to white.
const TOLERANCE: f64 = 0.15;
/// The least share of a colour that tints a pixel, and that makes a thin stroke of it.
const TINT: f32 = 0.2;
const STROKE: f32 = 0.4;
/// The most pixels of a mark, such as a word, that is judged as a whole.
const MARK: usize = 4000;
/// A mark of this few pixels may be darker than its ink, by JPEG's overshoot.
const SPECK: usize = 4;
/// A colour with less chroma than this is a grey, and has no hue to go by.
const GREY: f32 = 0.06;

/// A colour that stands for a material.
pub struct Ink<'a> {
    pub value: Value<'a>,
    colour: Colour,
    tolerance: f32,
    material: Material,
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
    let sheet = Sheet::new(image);
    let mut ground = Ground::new(sheet.width, sheet.height, 1.0);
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
    if !inks.is_empty() {
        let walls = Regions::of(&ground, |terrain| {
            *terrain == ground.terrains[usize::from(Ground::WALL)]
        });
        for mark in walls.members(|size| size <= MARK) {
            if let Some(ink) = sheet.smeared(&mark, inks) {
                is_used[ink] = true;
                (mark.into_iter()).for_each(|pixel| ground.cells[pixel] = terrains[ink]);
            }
        }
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

    /// The ink of a dark mark that stands alone. JPEG spreads a thin stroke's colour over the paper
    /// around it, so no pixel need match; but the colour still adds up to the stroke's darkness.
    fn smeared(&self, mark: &[usize], inks: &[Ink]) -> Option<usize> {
        let mut near: Vec<_> = mark
            .iter()
            .flat_map(|&at| self.around(at, BLUR + 1))
            .collect();
        near.sort_unstable();
        near.dedup();
        let paper = self.paper(mark[0]);
        let on_paper = |colour: Colour| Colour([0, 1, 2].map(|i| colour.0[i] - paper.0[i]));
        let part = |i: usize| near.iter().map(|&at| on_paper(self.colour(at)).0[i]).sum();
        let total = Colour([0, 1, 2].map(part));
        let lights = mark.iter().map(|&at| self.colour(at).light());
        let light = lights.sum::<f32>() / mark.len() as f32;
        let fit = |(index, ink): (usize, &Ink)| {
            let own = on_paper(ink.colour);
            let ([u, v], [x, y]) = (own.chroma(), total.chroma());
            let expected = (u * u + v * v) * total.light() / own.light();
            let (along, across) = ((x * u + y * v) / expected, (x * v - y * u) / expected);
            let is_dark = own.light() < 0.0 && total.light() < 0.0;
            let is_wall = mark.len() > SPECK && light < ink.colour.light() - ink.tolerance;
            let fits = is_dark && !is_wall && along >= STROKE && across.abs() <= 0.5 * along;
            (fits && !ink.is_grey()).then_some((index, across.abs() / along))
        };
        let best = inks
            .iter()
            .enumerate()
            .filter_map(fit)
            .min_by(|a, b| a.1.total_cmp(&b.1));
        best.map(|(index, _)| index)
    }
}
