//! Reading models: Seta's TOML, and GraphWalker's JSON and GraphML.

mod graphml;
mod graphwalker;
mod label;
mod native;

pub use native::ModelFile;

use super::{Model, Script, Start};
use crate::{InputError, read_text};
use std::collections::HashMap;
use std::path::Path;

impl Model {
    /// The diagrams of several files meet in their shared states. Tests begin in the first that
    /// has a start.
    pub fn read(paths: &[impl AsRef<Path>]) -> Result<Self, InputError> {
        let mut draft = Draft::default();
        for path in paths.iter().map(AsRef::as_ref) {
            let (file, (_, text)) = (path.display().to_string(), read_text(path)?);
            match text.trim_start().chars().next() {
                Some('<') => graphwalker::add(&mut draft, &file, graphml::read(&file, &text)?)?,
                Some('{' | '/') => graphwalker::add_json(&mut draft, &file, &text)?,
                _ => native::add(&mut draft, &file, &text)?,
            }
        }
        draft.finish()
    }

    /// From a text in Seta's format, which `name` stands for in errors.
    pub fn from_toml(name: &str, text: &str) -> Result<Self, InputError> {
        let mut draft = Draft::default();
        native::add(&mut draft, name, text)?;
        draft.finish()
    }

    /// Adds a script to the start of every diagram, to define what the files leave open.
    pub fn define(&mut self, source: &str) {
        for (index, diagram) in self.diagrams.iter_mut().enumerate() {
            diagram.setup.insert(0, self.scripts.len());
            self.scripts.push(Script {
                source: source.to_owned(),
                diagram: index,
                origin: InputError::new(&diagram.file, "the definition given with it"),
            });
        }
    }
}

#[derive(Default)]
struct Draft {
    model: Model,
    start: Option<Start>,
}

impl Draft {
    /// For the last diagram. A blank one is none.
    fn script(&mut self, source: String, origin: InputError) -> Option<usize> {
        let (index, diagram) = (self.model.scripts.len(), self.model.diagrams.len() - 1);
        (!source.trim().is_empty()).then(|| {
            self.model.scripts.push(Script {
                source,
                diagram,
                origin,
            });
            index
        })
    }

    fn finish(self) -> Result<Model, InputError> {
        let mut model = self.model;
        let Some(first) = model.diagrams.first() else {
            return Err(InputError::new("model", "no file is given"));
        };
        if model.name.is_empty() {
            model.name = first.name.clone();
        }
        let remedy = "give a `startElementId`, or draw a vertex named Start";
        model.start = self
            .start
            .ok_or_else(|| model.fault(format!("there is no start; {remedy}")))?;
        // Saved tests name edges by id, and ids repeat between diagrams, as names do within one.
        let mut counts = HashMap::<String, usize>::new();
        for edge in &mut model.edges {
            while let Some(count) = counts.get_mut(&edge.id) {
                *count += 1;
                edge.id = format!("{} #{count}", edge.id);
            }
            counts.insert(edge.id.clone(), 1);
        }
        model.link()
    }
}

/// The file's name, as a model's.
fn stem(file: &str) -> String {
    let stem = Path::new(file).file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}
