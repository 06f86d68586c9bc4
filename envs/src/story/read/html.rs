//! The `<tw-storydata>` element of a published story or of an archive.

use super::{Source, Written};
use crate::text::InputError;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

pub fn read(file: &str, text: &str, source: &mut Source) -> Result<(), InputError> {
    let mut emitter = DefaultEmitter::default();
    // Without this, tags within the engine's script would count.
    emitter.naively_switch_states(true);
    let mut start = None;
    let mut is_closed = false;
    let mut element = Vec::new();
    for token in Tokenizer::new_with_emitter(text, emitter).flatten() {
        let is_inside = start.is_some() && !is_closed;
        match token {
            Token::StartTag(tag) if tag.name.as_slice() == b"tw-storydata" => {
                if start.is_some() {
                    let message = "this archive has several stories; publish one to a file";
                    return Err(InputError::new(file, message));
                }
                source.title = attribute(&tag, "name");
                source.format = attribute(&tag, "format");
                start = Some(attribute(&tag, "startnode"));
            }
            Token::StartTag(tag) if is_inside && tag.name.as_slice() == b"tw-passagedata" => {
                let tags = attribute(&tag, "tags");
                let name = attribute(&tag, "name");
                if start == Some(attribute(&tag, "pid")) {
                    source.start = Some(name.clone());
                }
                source.add(Written {
                    name,
                    tags: tags.split_whitespace().map(str::to_owned).collect(),
                    file: file.to_owned(),
                    ..Written::default()
                })?;
                element = tag.name.to_vec();
            }
            Token::StartTag(tag) if is_inside && element.is_empty() => element = tag.name.to_vec(),
            Token::EndTag(tag) if tag.name.as_slice() == b"tw-storydata" => is_closed = true,
            Token::EndTag(tag) if tag.name.as_slice() == element => element.clear(),
            Token::String(words) if is_inside => {
                let words = String::from_utf8_lossy(&words);
                match (element.as_slice(), source.passages.last_mut()) {
                    (b"tw-passagedata", Some(passage)) => passage.text += &words,
                    (b"script", _) => source.has_script |= !words.trim().is_empty(),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    let message = match start {
        None => "no <tw-storydata> here; publish the story from Twine 2".to_owned(),
        Some(_) if !is_closed => {
            let error = InputError::new(file, "the file ends before </tw-storydata>");
            return Err(error.at_byte(text, text.len()));
        }
        Some(id) if !id.is_empty() && source.start.is_none() => {
            format!("no passage has the startnode's pid, {id:.20}")
        }
        Some(_) => return Ok(()),
    };
    Err(InputError::new(file, message))
}

fn attribute(tag: &StartTag<()>, name: &str) -> String {
    let value = tag.attributes.get(name.as_bytes());
    value.map_or_else(String::new, |value| String::from_utf8_lossy(value).into())
}
