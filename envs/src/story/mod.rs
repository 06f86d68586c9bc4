//! Twine stories: their paths, endings, faults and variables. `docs/stories.md` has the rules.

mod bound;
mod check;
mod findings;
mod markup;
mod play;
mod read;
mod record;
mod script;
mod value;

pub use bound::Bound;
pub use findings::{Count, Ending, Fault, Findings, Flaw, Link, Range, Unfollowed, Variable};
pub use read::is_story;
pub use record::record;

use crate::InputError;
use crate::text::hint;
use std::path::Path;

/// Reads the story in a file or folder, and makes every check.
pub fn check(path: &Path, bounds: &[Bound]) -> Result<Findings, InputError> {
    let error = |message: String| InputError::new(&path.display().to_string(), message);
    let source = read::read(path)?;
    let mut notes = Vec::new();
    let script = markup::compile(&source, &mut notes)?;
    let bounds = bounds.iter().map(|bound| {
        let name = &bound.variable;
        let var = script.variables.get_index_of(name).ok_or_else(|| {
            let advice = hint(name, script.variables.iter().map(String::as_str));
            error(format!("the story has no variable `{name}`{advice}"))
        })?;
        Ok((var, bound))
    });
    let bounds = bounds.collect::<Result<_, InputError>>()?;
    let findings = check::check(&script, bounds, notes).map_err(error)?;
    Ok(Findings {
        title: source.title,
        sha256: source.sha256,
        ..findings
    })
}
