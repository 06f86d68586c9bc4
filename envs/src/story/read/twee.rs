//! Twee 3: a heading `:: Name [tags] {metadata}` above each passage.

use super::{Source, Written};
use crate::text::{InputError, from_json};
use serde::Deserialize;

#[derive(Deserialize)]
struct StoryData {
    #[serde(default)]
    format: String,
    start: Option<String>,
}

pub fn read(file: &str, text: &str, source: &mut Source) -> Result<(), InputError> {
    let mut lines = (1..).zip(text.lines()).peekable();
    while let Some((number, line)) = lines.next() {
        let Some(heading) = line.strip_prefix("::") else {
            continue;
        };
        let (name, tags) = name_and_tags(heading)
            .map_err(|message| InputError::new(file, message).at(number, 1))?;
        let body = std::iter::from_fn(|| lines.next_if(|(_, line)| !line.starts_with("::")));
        let passage = Written {
            name,
            tags,
            text: body.flat_map(|(_, line)| [line, "\n"]).collect(),
            file: file.to_owned(),
            line: Some(number),
        };
        match passage.name.as_str() {
            "StoryTitle" => source.title = passage.text.trim().to_owned(),
            "StoryData" => story_data(&passage, source)?,
            _ if passage.has_tag("script") => source.has_script |= !passage.text.trim().is_empty(),
            _ if passage.has_tag("stylesheet") => {}
            _ => source.add(passage)?,
        }
    }
    Ok(())
}

fn story_data(passage: &Written, source: &mut Source) -> Result<(), InputError> {
    if source.start.is_some() {
        return Err(passage.error("is there twice; give one story at a time"));
    }
    // Blank lines keep the line numbers of an error those of the file.
    let text = "\n".repeat(passage.line.unwrap_or(0)) + passage.text.trim_end();
    let data: StoryData = from_json(&passage.file, &text)?;
    source.format = data.format;
    source.start = data.start.filter(|start| !start.is_empty());
    Ok(())
}

fn name_and_tags(heading: &str) -> Result<(String, Vec<String>), &'static str> {
    let mut characters = heading.chars();
    let (name, stop) = until(&mut characters, &['[', '{']);
    if name.trim().is_empty() {
        return Err("a passage needs a name after `::`");
    }
    let tags = match stop {
        Some('[') => match until(&mut characters, &[']']) {
            (tags, Some(_)) => tags.split_whitespace().map(str::to_owned).collect(),
            (_, None) => return Err("the tags lack their closing `]`"),
        },
        _ => Vec::new(),
    };
    Ok((name.trim().to_owned(), tags))
}

/// The text up to one of the stops, and that stop. A backslash makes the next character plain.
fn until(characters: &mut std::str::Chars, stops: &[char]) -> (String, Option<char>) {
    let mut text = String::new();
    while let Some(character) = characters.next() {
        match character {
            '\\' => text.extend(characters.next()),
            stop if stops.contains(&stop) => return (text, Some(stop)),
            other => text.push(other),
        }
    }
    (text, None)
}
