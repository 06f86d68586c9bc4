//! Reading users' text files, and saying what is wrong with them.

use jiff::Timestamp;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use sha2::{Digest, Sha256};
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// Larger files are refused unread.
const MAX_BYTES: u64 = 16 << 20;
/// Parsed TOML can take hundreds of times the room of its text.
const MAX_TOML_BYTES: u64 = 4 << 20;
/// Two bytes of JSON can stand for a whole record.
const MAX_OBJECTS: usize = 4_000_000;
/// The bytes that are kept at each end of a message, which may quote any length of a file.
const MESSAGE_END: usize = 600;

/// A fault in a user's file, with its place. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    pub file: String,
    pub place: Option<(usize, usize)>,
    pub message: String,
}

impl InputError {
    pub fn new(file: &str, message: impl Into<String>) -> Self {
        let mut message = message.into();
        if message.len() > 2 * MESSAGE_END {
            let ends = [MESSAGE_END, message.len() - MESSAGE_END];
            let [from, to] = ends.map(|end| message.floor_char_boundary(end));
            message.replace_range(from..to, "…");
        }
        Self {
            file: file.to_owned(),
            place: None,
            message,
        }
    }

    pub fn at(mut self, line: usize, column: usize) -> Self {
        self.place = Some((line, column));
        self
    }

    pub fn at_byte(self, text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line = before.split('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        self.at(line, column)
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.place {
            Some((line, column)) => write!(f, "{}:{line}:{column}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// A file's bytes, and its text with `\n` for every line end. UTF-8 is assumed unless a
/// byte-order mark says otherwise; bytes that are no text become U+FFFD.
pub fn read_text(path: &Path) -> Result<(Vec<u8>, String), InputError> {
    match ending(path).as_str() {
        "toml" => read_text_within(path, MAX_TOML_BYTES),
        _ => read_text_within(path, MAX_BYTES),
    }
}

/// The same, with another limit of bytes.
pub fn read_text_within(path: &Path, limit: u64) -> Result<(Vec<u8>, String), InputError> {
    let bytes = read_bytes(path, limit)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok((bytes, text))
}

/// A file that is over the limit is refused unread.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>, InputError> {
    let file = path.display().to_string();
    let unread = |error| InputError::new(&file, format!("cannot be read: {error}"));
    let opened = File::open(path).map_err(unread)?;
    let size = opened.metadata().map_err(unread)?.len();
    let mut bytes = Vec::new();
    // A pipe tells no size.
    if size > limit
        || opened
            .take(limit + 1)
            .read_to_end(&mut bytes)
            .map_err(unread)? as u64
            > limit
    {
        let message = format!("the file is over the limit of {} MiB", limit >> 20);
        return Err(InputError::new(&file, message).at(1, 1));
    }
    Ok(bytes)
}

/// Of a file's name, in small letters. It is empty if there is none.
pub fn ending(path: &Path) -> String {
    let ending = path.extension().unwrap_or_default();
    ending.to_string_lossy().to_lowercase()
}

/// A date and time as in ISO 8601. It is in UTC unless it says otherwise.
pub(crate) fn moment(text: &str) -> Option<Timestamp> {
    let pieces = Pieces::parse(text).ok()?;
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
    let moment = offset.to_timestamp(pieces.date().to_datetime(pieces.time()?));
    moment.ok()
}

/// In hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// `file` names the text in an error, which has the line and column.
pub fn from_json<T: serde::de::DeserializeOwned>(file: &str, text: &str) -> Result<T, InputError> {
    if let Some((offset, _)) = text.match_indices('{').nth(MAX_OBJECTS) {
        let message = format!("over the limit of {MAX_OBJECTS} objects");
        return Err(InputError::new(file, message).at_byte(text, offset));
    }
    serde_json::from_str(text).map_err(|error| {
        let (message, line, column) = (error.to_string(), error.line(), error.column());
        let message = message.trim_end_matches(&format!(" at line {line} column {column}"));
        InputError::new(file, message).at(line.max(1), column.max(1))
    })
}

/// The same for TOML.
pub fn from_toml<T: serde::de::DeserializeOwned>(file: &str, text: &str) -> Result<T, InputError> {
    toml::from_str(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        InputError::new(file, with_nearest(error.message())).at_byte(text, offset)
    })
}

/// The known word that a mistyped one most likely stands for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = format!("{word:.60}").to_lowercase();
    let likeness = |known: &str| strsim::jaro_winkler(&word, &known.to_lowercase());
    let best = (known.into_iter()).max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    best.filter(|known| likeness(known) > 0.8)
}

/// The end of a message on a word that is not known: the nearest that is, if any is near.
pub(crate) fn hint<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(word, known).map_or_else(String::new, |known| format!("; did you mean `{known}`?"))
}

/// One of serde's messages on an unknown key or word, with the nearest of those that it lists.
pub fn with_nearest(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let typed = quoted.next().filter(|_| message.starts_with("unknown "));
    message.to_owned() + &typed.map_or_else(String::new, |typed| hint(typed, quoted))
}
