//! The JSON of the Twison story format.

use super::{Source, Written};
use crate::text::{InputError, from_json};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
#[serde(expecting = "a Twison story, which is an object with `passages`")]
struct Story {
    #[serde(default)]
    name: String,
    startnode: Option<Value>,
    passages: Vec<Passage>,
}

#[derive(Deserialize)]
struct Passage {
    name: String,
    #[serde(default)]
    pid: Value,
    #[serde(default)]
    text: String,
    tags: Option<Vec<String>>,
    links: Option<Vec<Link>>,
}

#[derive(Deserialize)]
struct Link {
    name: Option<String>,
    link: String,
}

pub fn read(file: &str, text: &str, source: &mut Source) -> Result<(), InputError> {
    let story: Story = from_json(file, text)?;
    // Exporters write ids as numbers or as strings.
    let id = |id: &Value| id.to_string().replace('"', "");
    if let Some(start) = story.startnode.as_ref().map(id) {
        let Some(first) = story.passages.iter().find(|one| id(&one.pid) == start) else {
            let message = format!("no passage has the startnode's pid, {start:.20}");
            return Err(InputError::new(file, message));
        };
        source.start = Some(first.name.clone());
    }
    source.title = story.name;
    for passage in story.passages {
        let mut text = passage.text;
        // Links in the text come with their conditions. The list serves where they were removed.
        if !text.contains("[[") {
            for Link { name, link } in passage.links.unwrap_or_default() {
                let label = name.as_ref().unwrap_or(&link).replace(['[', ']', '|'], " ");
                text += &format!("\n[[{label}->{link}]]");
            }
        }
        source.add(Written {
            name: passage.name,
            tags: passage.tags.unwrap_or_default(),
            text,
            file: file.to_owned(),
            line: None,
        })?;
    }
    Ok(())
}
