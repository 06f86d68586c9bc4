//! The files that `seta init` writes, for users to go on from.

mod levels;
mod site;

pub use levels::{doubt, guesses, project};
pub use site::site;

/// As a string of TOML, always in double quotes and on one line.
fn quoted(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    json.replace('\u{7f}', "\\u007f")
}
