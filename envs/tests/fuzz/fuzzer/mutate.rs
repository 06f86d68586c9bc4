//! Changing a file at random, mostly in ways that leave its syntax whole.

use seta_core::random::Stream;
use std::ops::Range;

const MOST_BYTES: usize = 256 << 10;
const NUMBERS: &str = "-1 0 1 2 3 -0.0 0.5 0.001 0.01 1e-9 1e-308 5e-324 50 64 255 256 360 1000 4096 \
    -1000 16384 65536 86400 100000 1e6 -1e6 1e9 2147483647 2147483648 -2147483648 4294967295 \
    4294967296 1e15 9223372036854775807 9223372036854775808 -9223372036854775808 \
    18446744073709551615 1e30 3e38 1e154 1e308 -1e308 1e999 nan NaN inf -inf";
const FACTORS: [f64; 10] = [-1.0, 0.0, 0.01, 0.1, 0.5, 2.0, 3.0, 10.0, 30.0, 1000.0];
const ODD_TEXTS: [&str; 16] = [
    "é", "İ", "ß", "→", "😀", "\u{feff}", "\u{a0}", "\u{2028}", "\0", "\n", "\r", "\\", "\"\"",
    "[]", "{}", "null",
];
const NESTS: [[&str; 2]; 9] = [
    ["(", ")"],
    ["[", "]"],
    ["{\"a\":", "}"],
    ["<group>", "</group>"],
    ["(if: true)[", "]"],
    ["<<if true>>", "<</if>>"],
    ["not ", ""],
    ["-", ""],
    ["", "+1"],
];
const REPEATS: [usize; 6] = [2, 3, 10, 70, 1000, 30_000];

/// Repeatable random choices.
pub struct Dice(Stream, u64);

impl Dice {
    pub fn new(stream: Stream) -> Self {
        Self(stream, 0)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }

    fn below(&mut self, end: usize) -> usize {
        self.1 += 1;
        self.0.number(self.1).below(end)
    }

    /// Some of these pieces in a row, or the start of the file if there are none.
    fn run_of(&mut self, pieces: &[Range<usize>], most: usize) -> Range<usize> {
        if pieces.is_empty() {
            return 0..0;
        }
        let first = self.below(pieces.len());
        let last = (first + self.below(most)).min(pieces.len() - 1);
        pieces[first].start..pieces[last].end
    }
}

/// Pieces of `other` may be spliced in.
pub fn mutate(original: &[u8], other: &[u8], dice: &mut Dice) -> Vec<u8> {
    let mut bytes = original.to_vec();
    // Numbers alone get past the syntax most often, and some faults need two extremes at once.
    let only_numbers = dice.below(3) == 0;
    for _ in 0..dice.pick(&[1, 1, 2, 2, 3, 6]) {
        let (place, new) = match only_numbers {
            true => extreme(&bytes, dice),
            false => change(&bytes, other, dice),
        };
        bytes.splice(place, new);
        bytes.truncate(MOST_BYTES);
    }
    bytes
}

/// What to replace, and by what.
type Change = (Range<usize>, Vec<u8>);

fn change(bytes: &[u8], other: &[u8], dice: &mut Dice) -> Change {
    let (cut, most) = dice.pick(&[
        (characters as fn(&[u8]) -> _, 2),
        (tokens, 1),
        (tokens, 6),
        (words, 1),
        (lines, 2),
        (bracketed, 1),
    ]);
    let place = dice.run_of(&cut(bytes), most);
    let (own, before) = (&bytes[place.clone()], place.start..place.start);
    let spliced = other[dice.run_of(&cut(other), most)].to_vec();
    let times = dice.pick(&REPEATS).min(MOST_BYTES / 2 / (own.len() + 1));
    match dice.below(15) {
        0 | 1 => extreme(bytes, dice),
        2 | 3 => (place, Vec::new()),
        4..=6 => (place, spliced),
        7 => (before, spliced),
        8 => (place, dice.pick(&ODD_TEXTS).into()),
        9 => (before, dice.pick(&ODD_TEXTS).into()),
        10 => (place, own.repeat(times)),
        11 => {
            let [open, close] = dice.pick(&NESTS).map(|text| text.repeat(times));
            (place, [open.as_bytes(), own, close.as_bytes()].concat())
        }
        12 => (place, vec![dice.below(256) as u8]),
        13 => (place, numbered(own, times, dice)),
        _ if dice.below(4) == 0 => (place.start..bytes.len(), Vec::new()),
        _ => (place, [own, b",", own].concat()),
    }
}

fn extreme(bytes: &[u8], dice: &mut Dice) -> Change {
    let mut numbers = tokens(bytes);
    numbers.retain(|token| bytes[token.start].is_ascii_digit());
    let place = dice.run_of(&numbers, 1);
    let extremes: Vec<_> = NUMBERS.split(' ').collect();
    // A multiple often lands just within a limit, where an extreme is refused at once.
    let new = match String::from_utf8_lossy(&bytes[place.clone()]).parse::<f64>() {
        Ok(old) if dice.below(2) == 0 => (old * dice.pick(&FACTORS)).to_string(),
        _ => dice.pick(&extremes).to_owned(),
    };
    (place, new.into())
}

/// Copies that differ in one word or number, since equal names are often refused.
fn numbered(piece: &[u8], times: usize, dice: &mut Dice) -> Vec<u8> {
    let mut names = tokens(piece);
    names.retain(|token| piece[token.start].is_ascii_alphanumeric());
    let (head, tail) = piece.split_at(dice.run_of(&names, 1).end);
    let copy = |number: usize| [head, number.to_string().as_bytes(), tail].concat();
    let copies = (1..times).flat_map(copy);
    piece.iter().copied().chain(copies).collect()
}

fn characters(bytes: &[u8]) -> Vec<Range<usize>> {
    pieces(bytes, |_, next| !next.is_ascii())
}

/// Words, numbers and single signs.
fn tokens(bytes: &[u8]) -> Vec<Range<usize>> {
    let is_wordy = |byte: &u8| byte.is_ascii_alphanumeric() || b"._".contains(byte);
    pieces(bytes, |one, next| is_wordy(one) && is_wordy(next))
}

fn words(bytes: &[u8]) -> Vec<Range<usize>> {
    let mut words = tokens(bytes);
    words.retain(|token| bytes[token.start].is_ascii_alphabetic());
    words
}

fn lines(bytes: &[u8]) -> Vec<Range<usize>> {
    pieces(bytes, |&one, _| one != b'\n')
}

/// From each opening bracket to the one that closes it.
fn bracketed(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut open, mut all) = (Vec::new(), Vec::new());
    for (at, byte) in bytes.iter().enumerate() {
        match byte {
            b'(' | b'[' | b'{' | b'<' => open.push(at),
            b')' | b']' | b'}' | b'>' => all.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    all
}

fn pieces(bytes: &[u8], belong_together: impl Fn(&u8, &u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let place = |piece: &[u8]| {
        end += piece.len();
        end - piece.len()..end
    };
    bytes.chunk_by(belong_together).map(place).collect()
}
