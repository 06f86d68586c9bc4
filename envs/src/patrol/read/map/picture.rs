//! Decoding images.

use crate::patrol::read::Result;
use crate::patrol::read::files::{Files, Link};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader, RgbaImage};
use std::io::Cursor;

const MAX_PIXELS: u64 = 64 << 20;

/// The image as a viewer shows it, turned as its metadata say.
pub fn read(link: &Link, files: &mut Files) -> Result<RgbaImage> {
    let bytes = files.image(link)?;
    let unreadable = |error: ImageError| {
        link.error(format!(
            "not a readable image ({error}); save it again as PNG"
        ))
    };
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let reader = reader.map_err(|error| unreadable(error.into()))?;
    let mut decoder = reader.into_decoder().map_err(unreadable)?;
    let (width, height) = decoder.dimensions();
    if !(1..=MAX_PIXELS).contains(&(u64::from(width) * u64::from(height))) {
        return Err(link.error(format!(
            "the image is {width} by {height} pixels, and the limit is {MAX_PIXELS} in all; \
             crop it or scale it down"
        )));
    }
    let orientation = decoder.orientation().map_err(unreadable)?;
    let mut image = DynamicImage::from_decoder(decoder).map_err(unreadable)?;
    image.apply_orientation(orientation);
    Ok(image.into_rgba8())
}
