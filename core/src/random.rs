//! Randomness without state: every draw is a hash of (seed, purpose, episode, tick). So no result
//! depends on the order of work, and a device draws what the CPU draws.

#[cfg(feature = "gpu")]
use cubecl::prelude::*;

/// A named branch of a seed's luck.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    pub fn new(seed: u64) -> Self {
        Self(0).number(seed)
    }

    pub fn purpose(self, name: &str) -> Self {
        name.bytes().fold(self, |s, byte| s.number(byte.into()))
    }

    /// The branch for one block, episode or other numbered thing. The mixer is SplitMix64's.
    pub fn number(self, number: u64) -> Self {
        let mut z = self.0 ^ number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(z ^ (z >> 31))
    }

    /// A seed for a world's own generator.
    pub fn seed(self) -> u64 {
        self.0
    }

    /// The key that [`draw`] takes.
    pub fn word(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// A whole number under `count`, which is far less than 2³².
    pub fn below(self, count: usize) -> usize {
        self.word() as usize % count
    }

    /// An even draw from 0 to 1.
    pub fn share(self) -> f64 {
        f64::from(self.word()) / f64::from(u32::MAX)
    }
}

/// 32 random bits for a key, a tick and a channel below 256.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn draw(key: u32, tick: i32, channel: u32) -> u32 {
    mix(key ^ mix(((tick as u32) << 8) | channel))
}

/// The standard deviation of [`bell`].
pub const SIGMA: i32 = 256;

/// Turns random bits into a nearly normal number: the sum of four bytes, centred and scaled to a
/// standard deviation of [`SIGMA`]. It stays within 3.5 of them.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn bell(bits: u32) -> i32 {
    let sum = (bits & 255) + ((bits >> 8) & 255) + ((bits >> 16) & 255) + (bits >> 24);
    // The sum has mean 510 and deviation 147.8; 443 / 256 scales that to 256.
    ((sum as i32 - 510) * 443 + 128) >> 8
}

/// Rounds 256ths to a whole number, up with the chance of the fraction.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
pub fn round_at_random(value: i32, bits: u32) -> i32 {
    (value + (bits & 255) as i32) >> 8
}

/// The finaliser of MurmurHash3.
#[cfg_attr(feature = "gpu", cube)]
#[inline]
fn mix(value: u32) -> u32 {
    let a = wrapping_product(value ^ (value >> 16), 0x85eb_ca6bu32);
    let b = wrapping_product(a ^ (a >> 13), 0xc2b2_ae35u32);
    b ^ (b >> 16)
}

#[inline]
fn wrapping_product(a: u32, b: u32) -> u32 {
    a.wrapping_mul(b)
}

/// Kernels have no `wrapping_mul`, since their `*` always wraps.
#[cfg(feature = "gpu")]
mod wrapping_product {
    use cubecl::prelude::*;
    pub use product::expand;

    #[cube]
    pub fn product(a: u32, b: u32) -> u32 {
        a * b
    }
}
