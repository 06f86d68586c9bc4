//! `personas.toml`

use serde::{Deserialize, Serialize};
use seta_agents::persona::Persona;
use seta_envs::{InputError, from_toml, read_text};
use std::collections::BTreeSet;
use std::path::Path;
use toml::Spanned;

pub const FILE: &str = "personas.toml";
const VERSION: u32 = 1;
const MAX_PERSONAS: usize = 1000;

#[derive(Deserialize)]
struct Versioned {
    version: Spanned<u32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<P> {
    version: u32,
    #[serde(default = "Vec::new")]
    persona: Vec<P>,
}

/// At least one, each with a name of its own.
pub fn read(path: &Path) -> Result<Vec<Persona>, InputError> {
    let file = path.display().to_string();
    let (_, text) = read_text(path)?;
    let fault = |message: String, offset| InputError::new(&file, message).at_byte(&text, offset);
    // First, since another version may have other keys.
    let Versioned { version } = from_toml(&file, &text)?;
    if *version.get_ref() != VERSION {
        let message = format!("the file is of version {version}; this Seta reads {VERSION}");
        return Err(fault(message, version.span().start));
    }
    let personas = from_toml::<Stored<Spanned<Persona>>>(&file, &text)?.persona;
    if personas.is_empty() {
        return Err(fault("the file has no [[persona]]".to_owned(), 0));
    }
    if let Some(extra) = personas.get(MAX_PERSONAS) {
        let message = format!("over the limit of {MAX_PERSONAS} personas");
        return Err(fault(message, extra.span().start));
    }
    let mut names = BTreeSet::new();
    if let Some(twin) = personas.iter().find(|p| !names.insert(&p.get_ref().name)) {
        let message = format!("a second persona is named {:?}", twin.get_ref().name);
        return Err(fault(message, twin.span().start));
    }
    Ok(personas.into_iter().map(Spanned::into_inner).collect())
}

/// What [`read`] reads.
pub fn text<'a>(
    personas: impl IntoIterator<Item = &'a Persona>,
) -> Result<String, toml::ser::Error> {
    toml::to_string(&Stored {
        version: VERSION,
        persona: personas.into_iter().collect(),
    })
}
