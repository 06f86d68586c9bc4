//! A forest's file.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use seta_envs::{InputError, read_text};
use std::path::Path;

#[derive(Deserialize)]
struct Head {
    format: String,
}

/// `command` is the one that writes this format.
pub fn read<Model: DeserializeOwned>(
    path: &Path,
    format: &str,
    command: &str,
    is_sound: fn(&Model) -> bool,
) -> Result<Model, InputError> {
    let fault = |why: String| {
        let message = format!("{why}; `{command}` makes a model that can be used here");
        InputError::new(&path.display().to_string(), message)
    };
    let unread = |error: serde_json::Error| {
        fault("this is no whole model".to_owned()).at(error.line().max(1), error.column().max(1))
    };
    let (_, text) = read_text(path)?;
    let found = serde_json::from_str::<Head>(&text).map_err(unread)?.format;
    if found != format {
        return Err(fault(format!("its format is {found:.40}, not {format}")));
    }
    let model = serde_json::from_str(&text).map_err(unread)?;
    match is_sound(&model) {
        true => Ok(model),
        false => Err(fault("this model is damaged".to_owned())),
    }
}
