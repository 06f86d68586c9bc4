//! Columns of numbers as short text. `assets/packing.js` reads it.
//!
//! Each value is stored as its difference from the one before, and equal differences as one run.
//! A run is `2 * zigzag(difference)`, plus 1 if a length follows. Each such number is written five
//! bits to a letter, lowest first; the sixth bit says that another letter follows.

const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

pub fn pack(values: impl IntoIterator<Item = i32>) -> String {
    let mut previous = 0;
    let values = values.into_iter().map(i64::from);
    let differences = values.map(|value| value - std::mem::replace(&mut previous, value));
    let mut text = String::new();
    for run in differences.collect::<Vec<_>>().chunk_by(PartialEq::eq) {
        let zigzag = ((run[0] << 1) ^ (run[0] >> 63)) as u64;
        push(&mut text, 2 * zigzag + u64::from(run.len() > 1));
        if run.len() > 1 {
            push(&mut text, run.len() as u64);
        }
    }
    text
}

/// Packs `values` as whole numbers of `1 / steps`.
pub fn pack_scaled(values: impl IntoIterator<Item = f32>, steps: f32) -> String {
    let values = values.into_iter();
    pack(values.map(|value| (value * steps).round() as i32))
}

fn push(text: &mut String, mut number: u64) {
    while number >= 32 {
        text.push(LETTERS[32 + (number % 32) as usize].into());
        number /= 32;
    }
    text.push(LETTERS[number as usize].into());
}

#[cfg(test)]
mod tests {
    use super::pack;

    #[test]
    fn steady_columns_take_a_few_letters() {
        assert_eq!(pack([]), "");
        assert_eq!(pack([1, 0]), "EC");
        assert_eq!(pack([0; 1000]), "Bof");
        assert_eq!(pack(1..=1000), "Fof");
    }
}
