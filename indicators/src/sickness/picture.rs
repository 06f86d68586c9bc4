//! Colour, contrast and motion in a minute of video.

use super::Features;
use super::flow::{HEIGHT, Pyramid, WIDTH};
use rayon::prelude::*;
use statrs::statistics::Statistics;

/// Frames a second. It divides the usual rates of screens and headsets.
pub const RATE: usize = 15;
const PIXELS: usize = WIDTH * HEIGHT;
/// Red, green and blue, row by row.
pub const FRAME_BYTES: usize = 3 * PIXELS;
const BINS: usize = 32;
const COLOURS: [&str; 3] = ["hue", "saturation", "brightness"];
const LOOKS: [&str; 2] = ["contrast", "entropy"];
/// In pixels a second; then in radians a second, clockwise; then in growth a second.
const MOTIONS: [&str; 5] = ["flow_x", "flow_y", "flow_speed", "roll", "zoom"];

/// Takes a video minute by minute.
#[derive(Default)]
pub struct Watcher {
    /// The grey of the frame before this minute.
    last: Option<Vec<f32>>,
}

impl Watcher {
    /// The features of the next whole frames, of which there must be two.
    pub fn watch(&mut self, frames: &[u8]) -> Features {
        let (greys, colours): (Vec<_>, Vec<_>) = (frames.par_chunks_exact(FRAME_BYTES))
            .map(|frame| (grey(frame), colours(frame)))
            .unzip();
        let looks: Vec<_> = greys.par_iter().map(|grey| look(grey)).collect();
        let all: Vec<_> = self.last.iter().chain(&greys).collect();
        let pyramids: Vec<_> = all.into_par_iter().map(|grey| Pyramid::of(grey)).collect();
        let motions: Vec<_> = (pyramids.par_windows(2))
            .map(|pair| motion(&pair[0].flow(&pair[1])))
            .collect();
        self.last = greys.into_iter().next_back();

        let mut features = Features::new();
        for (part, name) in MOTIONS.into_iter().enumerate() {
            features.extend(moments(name, motions.iter().map(|motion| motion[part])));
        }
        for (part, name) in LOOKS.into_iter().enumerate() {
            features.extend(moments(name, looks.iter().map(|look| look[part])));
        }
        for (part, name) in COLOURS.into_iter().enumerate() {
            for bin in 0..BINS {
                let count = colours.iter().map(|counts| f64::from(counts[part][bin]));
                let share = count.mean() / PIXELS as f64;
                features.push((format!("{name}_share_{bin}"), share as f32));
            }
        }
        features
    }
}

/// With the weights of Rec. 601.
fn grey(frame: &[u8]) -> Vec<f32> {
    let luma = |pixel: &[u8; 3]| {
        let [red, green, blue] = pixel.map(f32::from);
        0.299 * red + 0.587 * green + 0.114 * blue
    };
    frame.as_chunks().0.iter().map(luma).collect()
}

/// Histograms of hue, saturation and brightness.
fn colours(frame: &[u8]) -> [[u32; BINS]; 3] {
    let mut counts = [[0; BINS]; 3];
    for pixel in frame.as_chunks::<3>().0 {
        let [red, green, blue] = pixel.map(f32::from);
        let most = red.max(green).max(blue);
        let range = most - red.min(green).min(blue);
        let sixths = if most == red {
            (green - blue) / range.max(1.0) + if green < blue { 6.0 } else { 0.0 }
        } else if most == green {
            2.0 + (blue - red) / range
        } else {
            4.0 + (red - green) / range
        };
        let shares = [sixths / 6.0, range / most.max(1.0), most / 255.0];
        for (counts, share) in counts.iter_mut().zip(shares) {
            counts[((share * BINS as f32) as usize).min(BINS - 1)] += 1;
        }
    }
    counts
}

/// The standard deviation of the grey levels, and their entropy in bits.
fn look(grey: &[f32]) -> [f64; 2] {
    let mut shares = [0.0_f64; 256];
    for level in grey {
        shares[usize::from((level + 0.5) as u8)] += 1.0 / PIXELS as f64;
    }
    let seen = shares.into_iter().filter(|&share| share > 0.0);
    [
        (grey.iter().map(|&level| f64::from(level))).population_std_dev(),
        seen.map(|share| -share * share.log2()).sum(),
    ]
}

/// The mean flow and speed, and the turn and growth about the middle that fit it best.
fn motion(flow: &[[f32; 2]]) -> [f64; 5] {
    let [
        mut right,
        mut down,
        mut speed,
        mut roll,
        mut zoom,
        mut spread,
    ] = [0.0; 6];
    for (pixel, motion) in flow.iter().enumerate() {
        let [u, v] = motion.map(f64::from);
        let x = (pixel % WIDTH) as f64 - (WIDTH - 1) as f64 / 2.0;
        let y = (pixel / WIDTH) as f64 - (HEIGHT - 1) as f64 / 2.0;
        right += u;
        down += v;
        speed += (u * u + v * v).sqrt();
        roll += x * v - y * u;
        zoom += x * u + y * v;
        spread += x * x + y * y;
    }
    let [right, down, speed] = [right, down, speed].map(|sum| sum / PIXELS as f64);
    [right, down, speed, roll / spread, zoom / spread].map(|step| step * RATE as f64)
}

fn moments(name: &str, values: impl Iterator<Item = f64> + Clone) -> [(String, f32); 6] {
    let (mean, deviation) = (values.clone().mean(), values.clone().population_std_dev());
    // Where nothing varies, rounding errors would make up a shape.
    let standard = |power: i32| match deviation > 1e-6 {
        true => (values
            .clone()
            .map(|value| ((value - mean) / deviation).powi(power)))
        .mean(),
        false => 0.0,
    };
    let moments = [
        ("mean", mean),
        ("deviation", deviation),
        ("skewness", standard(3)),
        ("kurtosis", standard(4)),
        ("least", values.clone().fold(f64::INFINITY, f64::min)),
        ("most", values.clone().fold(f64::NEG_INFINITY, f64::max)),
    ];
    moments.map(|(kind, value)| (format!("{name}_{kind}"), value as f32))
}
