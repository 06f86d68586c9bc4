//! From a path to passages of raw text.

mod html;
mod twee;
mod twison;

use crate::text::{InputError, ending, nearest, read_text_within, sha256};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Published stories carry their engine and often their pictures.
const MOST_BYTES: u64 = 64 << 20;
const MOST_PASSAGES: usize = 20_000;
/// Of folders within a story's folder.
const MOST_DEPTH: usize = 8;

#[derive(Debug, Default)]
pub struct Source {
    pub title: String,
    /// Such as `Harlowe`; empty where the file does not say.
    pub format: String,
    pub start: Option<String>,
    /// Whether the story brings JavaScript of its own.
    pub has_script: bool,
    pub passages: Vec<Written>,
    pub sha256: String,
}

/// A passage as its author wrote it.
#[derive(Clone, Debug, Default)]
pub struct Written {
    pub name: String,
    pub tags: Vec<String>,
    pub text: String,
    pub file: String,
    /// Of its heading, in Twee.
    pub line: Option<usize>,
}

impl Source {
    fn add(&mut self, passage: Written) -> Result<(), InputError> {
        if self.passages.len() == MOST_PASSAGES {
            return Err(passage.error(&format!("is over the limit of {MOST_PASSAGES} passages")));
        }
        self.passages.push(passage);
        Ok(())
    }
}

impl Written {
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own.eq_ignore_ascii_case(tag))
    }

    pub fn error(&self, message: &str) -> InputError {
        let message = format!("the passage `{:.80}` {message}", self.name);
        InputError {
            place: self.line.map(|line| (line, 1)),
            ..InputError::new(&self.file, message)
        }
    }
}

/// Whether a path is a Twee file, a Twine story as HTML or Twison JSON, or a folder of one story.
pub fn is_story(path: &Path) -> bool {
    if !path.is_dir() {
        return is_twee(path) || is_published(path);
    }
    let files = files_in(path, 1);
    let twee: Vec<_> = files.iter().filter(|file| is_twee(file)).collect();
    let is_main = |file: &Path| holds(file, &[":: StoryData"]);
    match twee.is_empty() {
        true => files.iter().filter(|file| is_published(file)).count() == 1,
        false => twee.iter().filter(|file| is_main(file)).count() <= 1,
    }
}

pub fn read(path: &Path) -> Result<Source, InputError> {
    let whole = path.display().to_string();
    let mut source = Source::default();
    let mut all_bytes = Vec::new();
    for file in files_of(path)? {
        let (bytes, text) = read_text_within(&file, MOST_BYTES)?;
        all_bytes.extend(bytes);
        if all_bytes.len() as u64 > MOST_BYTES {
            let message = format!("the story is over the limit of {} MiB", MOST_BYTES >> 20);
            return Err(InputError::new(&whole, message));
        }
        let name = file.display().to_string();
        match text.trim_start().chars().next() {
            _ if is_twee(&file) => twee::read(&name, &text, &mut source)?,
            Some('{' | '[') => twison::read(&name, &text, &mut source)?,
            Some('<') => html::read(&name, &text, &mut source)?,
            _ => twee::read(&name, &text, &mut source)?,
        }
    }
    source.sha256 = sha256(all_bytes);
    if source.title.is_empty() {
        let stem = path.file_stem().map(|stem| stem.display().to_string());
        source.title = stem.unwrap_or_else(|| whole.clone());
    }
    check(&whole, &source)?;
    Ok(source)
}

fn check(file: &str, source: &Source) -> Result<(), InputError> {
    if source.passages.is_empty() {
        let message = "no passages here; give Twee 3 (`:: Name`), Twine's HTML or Twison JSON";
        return Err(InputError::new(file, message));
    }
    let mut names = HashSet::new();
    for passage in &source.passages {
        if !names.insert(passage.name.as_str()) {
            return Err(passage.error("is there twice; rename one"));
        }
    }
    match source.start.as_deref() {
        Some(start) if !names.contains(start) => {
            let names = source.passages.iter().map(|passage| passage.name.as_str());
            let advice = match nearest(start, names) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "if the story has several files, give their folder".to_owned(),
            };
            let message = format!("the start, `{start:.80}`, is no passage; {advice}");
            Err(InputError::new(file, message))
        }
        _ => Ok(()),
    }
}

/// A folder stands for all its Twee files, or else for its one published story.
fn files_of(path: &Path) -> Result<Vec<PathBuf>, InputError> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let (twee, mut others): (Vec<_>, Vec<_>) =
        (files_in(path, MOST_DEPTH).into_iter()).partition(|file| is_twee(file));
    if !twee.is_empty() {
        return Ok(twee);
    }
    others.retain(|file| is_published(file));
    let message = match others.as_slice() {
        [_] => return Ok(others),
        [] => "no story here: no .twee or .tw file, Twine HTML or Twison JSON".to_owned(),
        [first, ..] => format!(
            "{} stories are here; name one, such as {}",
            others.len(),
            first.display()
        ),
    };
    Err(InputError::new(&path.display().to_string(), message))
}

fn files_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name();
    let paths = walk.into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.is_file()).collect()
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    endings.contains(&ending(path).as_str())
}

fn is_twee(path: &Path) -> bool {
    ends_in(path, &["twee", "tw", "twee3", "tw3"])
}

fn is_published(path: &Path) -> bool {
    (ends_in(path, &["html", "htm"]) && holds(path, &["<tw-storydata"]))
        || (ends_in(path, &["json"]) && holds(path, &["\"passages\"", "\"text\""]))
}

fn holds(path: &Path, words: &[&str]) -> bool {
    read_text_within(path, MOST_BYTES)
        .is_ok_and(|(_, text)| words.iter().all(|word| text.contains(word)))
}
