//! From passages of text to a [`Script`]. Nothing in a story is ever run as a program.

mod builder;
mod call;
mod expression;
mod harlowe;
mod macros;
mod scan;
mod statement;
mod sugarcube;
mod term;
mod tokens;
mod vocabulary;

use super::read::{Source, Written};
use super::script::{Dialect, Expr, Node, Passage, Script};
use crate::InputError;
use builder::Builder;

pub fn compile(source: &Source, notes: &mut Vec<String>) -> Result<Script, InputError> {
    let named = match source.format.to_lowercase() {
        format if format.starts_with("harlowe") => Some(Dialect::Harlowe),
        format if format.starts_with("sugarcube") => Some(Dialect::SugarCube),
        _ => None,
    };
    let dialect = named.unwrap_or_else(|| guess(&source.passages));
    let mut builder = Builder::new(dialect);
    if named.is_none() && !["", "twison"].contains(&source.format.to_lowercase().as_str()) {
        let doubt = builder.doubt(&format!("the story format {:.40}", source.format));
        builder.script.doubts.push(doubt);
    }
    if source.has_script {
        let doubt = builder.doubt("the story's JavaScript");
        builder.script.doubts.push(doubt);
    }
    let widgets = source.passages.iter().filter(|one| one.has_tag("widget"));
    let widgets: Vec<_> = widgets.flat_map(sugarcube::widgets).collect();
    let all = || source.passages.iter().chain(&widgets);
    for written in all() {
        let passage = Passage {
            tags: written.tags.clone(),
            is_special: vocabulary::is_special(written, dialect),
            ..Passage::default()
        };
        let passages = &mut builder.script.passages;
        passages.insert(written.name.clone(), passage);
    }
    for written in all().filter(|written| !vocabulary::is_data(written)) {
        builder.passage = written.name.clone();
        let body = match dialect {
            Dialect::Harlowe => harlowe::parse(&written.text, &mut builder),
            Dialect::SugarCube => sugarcube::parse(&written.text, &mut builder),
        };
        builder.script.passages[&written.name].body = body.map_err(|why| written.error(why))?;
    }
    let mut script = builder.script;
    frame(source, &mut script);
    let start = source.start.as_deref().unwrap_or("Start");
    script.start = script.find(start).unwrap_or_else(|| {
        let first = script.passages.values().position(|one| !one.is_special);
        let first = first.unwrap_or(0);
        let name = script.name(first);
        notes.push(format!("No start is named, so `{name}` is taken for it."));
        first
    });
    Ok(script)
}

/// The format whose macros more passages have.
fn guess(passages: &[Written]) -> Dialect {
    let count = |signs: &[&str]| {
        let has = |passage: &&Written| signs.iter().any(|sign| passage.text.contains(sign));
        passages.iter().filter(has).count()
    };
    match count(&["<<", "][$"]) > count(&["(set:", "(if:", "(link", "(go", "(display:"]) {
        true => Dialect::SugarCube,
        false => Dialect::Harlowe,
    }
}

/// Finds the passages that are played at startup and around every other.
fn frame(source: &Source, script: &mut Script) {
    let dialect = script.dialect;
    let included = |tag: &str, names: &[&str]| -> Vec<Node> {
        let all = source.passages.iter();
        let found: Vec<&str> = match dialect {
            Dialect::Harlowe => (all.filter(|passage| passage.has_tag(tag)))
                .map(|passage| passage.name.as_str())
                .collect(),
            Dialect::SugarCube => (names.iter().copied())
                .filter(|name| all.clone().any(|passage| passage.name == *name))
                .collect(),
        };
        let include = |name| Node::Include(Expr::text(name));
        found.into_iter().map(include).collect()
    };
    script.startup = included("startup", &["StoryInit"]);
    script.header = included("header", &["PassageReady", "PassageHeader"]);
    script.footer = included("footer", &["PassageFooter", "PassageDone"]);
    if dialect == Dialect::SugarCube {
        let first = source.passages.iter().filter(|one| one.has_tag("init"));
        let first = first.map(|passage| Node::Include(Expr::text(&passage.name)));
        script.startup.splice(..0, first);
    }
}
