//! From a path to stages, in whatever format and under whatever `seta.toml` the file is.

use super::editors::{Document, Guess, MAX_BYTES, Namer, Part};
use super::project::split;
use super::{Legend, Level, Marks, Physics, PhysicsFile, Project, Stage};
use crate::sha256;
use crate::text::{ending, read_text_within};
use crate::{InputError, read_text};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

/// What a user says beside the path. Each goes before `seta.toml`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub physics: Option<PathBuf>,
    pub legend: Option<PathBuf>,
    /// The `seta.toml` to use, in place of the one that each level belongs to.
    pub project: Option<PathBuf>,
    /// Keys of the physics to set, whatever it is. Unlike those of a file they reset no others.
    #[serde(default)]
    pub changes: toml::Table,
    /// A level or folder, and the one that it is a copy of, whose starts and exits it gets.
    #[serde(skip)]
    pub copy: Option<[PathBuf; 2]>,
}

/// It reads each `seta.toml`, physics and legend once.
#[derive(Debug, Default)]
pub struct Reader {
    choices: Choices,
    /// The levels of the current folder's `seta.toml`, if there is one.
    listed_here: OnceLock<Option<Result<HashSet<PathBuf>, InputError>>>,
    setups: Mutex<BTreeMap<Option<PathBuf>, Loaded>>,
}

type Loaded = Result<Arc<Setup>, InputError>;

#[derive(Debug)]
pub struct Setup {
    pub project: Project,
    physics: PhysicsFile,
    /// For text levels, which have no size of tiles. Its fault matters only to them.
    pub text: Result<(Arc<Physics>, Legend), InputError>,
    has_legend: bool,
    copy: Option<[PathBuf; 2]>,
    /// The legends that lie in each folder.
    nearby: Mutex<BTreeMap<PathBuf, Vec<(PathBuf, Legend)>>>,
}

/// The levels of one file.
#[derive(Debug, Default)]
pub struct Opened {
    /// Empty if the file could not be read.
    pub sha256: String,
    /// Each with its path, which ends in `#` and its name if the file has several.
    pub levels: Vec<(String, Result<Stage, InputError>)>,
    /// For an editor's file: what each name was taken for, and the side of a tile.
    pub guesses: BTreeMap<String, Guess>,
    pub side: Option<f64>,
    /// The legend that was found beside a text level.
    pub legend: Option<PathBuf>,
}

/// What a file in a folder is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Level,
    /// Sentences, such as a licence.
    Prose,
    Other,
}

impl Reader {
    /// It fails if a chosen file cannot be read.
    pub fn new(choices: Choices) -> Result<Self, InputError> {
        let reader = Self {
            choices,
            ..Self::default()
        };
        reader.setup_of(reader.choices.project.clone())?;
        Ok(reader)
    }

    /// For the levels at a path. Their `seta.toml` is the current folder's if that lists them, and
    /// else the nearest.
    pub fn setup(&self, path: &Path) -> Result<Arc<Setup>, InputError> {
        let found = || {
            let (level, here) = (split(path).0, Path::new(Project::FILE));
            let read = || {
                here.is_file()
                    .then(|| Project::read(here).map(|project| project.listed()))
            };
            let is_here = match self.listed_here.get_or_init(read) {
                Some(Ok(listed)) => level
                    .canonicalize()
                    .is_ok_and(|level| level.ancestors().any(|path| listed.contains(path))),
                // One that cannot be read is taken, so that its fault is told.
                other => other.is_some(),
            };
            if is_here {
                Some(here.to_owned())
            } else {
                Project::nearest(&level)
            }
        };
        self.setup_of(self.choices.project.clone().or_else(found))
    }

    fn setup_of(&self, file: Option<PathBuf>) -> Result<Arc<Setup>, InputError> {
        let mut setups = self.setups.lock().expect("reading does not panic");
        let read =
            |file: &Option<PathBuf>| Setup::read(file.as_deref(), &self.choices).map(Arc::new);
        setups.entry(file).or_insert_with_key(read).clone()
    }

    /// Those that were needed so far.
    pub fn setups(&self) -> Vec<Arc<Setup>> {
        let setups = self.setups.lock().expect("reading does not panic");
        setups.values().flatten().cloned().collect()
    }

    pub fn kind_of(&self, path: &Path) -> FileKind {
        let ending = ending(path);
        let text = || read_text_within(path, MAX_BYTES).map(|(_, text)| text);
        let is_prose = |text: String| {
            let legend = self.setup(path).and_then(|setup| setup.text.clone());
            legend.is_ok_and(|(_, legend)| legend.is_prose(&text))
        };
        match ending.as_str() {
            "txt" | "lvl" if read_text(path).is_ok_and(|(_, text)| is_prose(text)) => {
                FileKind::Prose
            }
            "txt" | "lvl" => FileKind::Level,
            "json" if text().is_ok_and(|text| Document::is_one(&text)) => FileKind::Level,
            ending if Document::ENDINGS.contains(&ending) => FileKind::Level,
            _ => FileKind::Other,
        }
    }

    /// A fault of the whole file comes as its one level.
    pub fn open(&self, path: &Path) -> Opened {
        let mut opened = Opened::default();
        if let Err(error) = self.fill(path, &mut opened) {
            opened.levels = vec![(path.display().to_string(), Err(error))];
        }
        opened
    }

    /// The only level at a path.
    pub fn one(&self, path: &Path) -> Result<Stage, InputError> {
        let mut levels = self.open(path).levels;
        if levels.len() > 1 {
            let message = format!(
                "it has {} levels; name one, as in {:?}",
                levels.len(),
                levels[0].0
            );
            return Err(InputError::new(&path.display().to_string(), message));
        }
        levels.remove(0).1
    }

    fn fill(&self, given: &Path, opened: &mut Opened) -> Result<(), InputError> {
        let (path, wanted) = split(given);
        let (file, setup) = (path.display().to_string(), self.setup(given)?);
        let ending = ending(&path);
        let is_editors = ending == "json" || Document::ENDINGS.contains(&ending.as_str());
        let (bytes, text) = if is_editors {
            read_text_within(&path, MAX_BYTES)?
        } else {
            read_text(&path)?
        };
        opened.sha256 = sha256(bytes);
        if !is_editors && !Document::is_one(&text) {
            let stage = setup.text_level(&path, &text, &mut opened.legend);
            opened.levels.push((file, stage));
            return Ok(());
        }

        let document = Document::read(&path, &text)?;
        let physics = Arc::new(setup.physics.on_tiles(Some(document.side()))?);
        let mut namer = Namer::new(&physics, setup.project.names(&physics)?);
        let parts = document.parts(&mut namer, setup.project.rooms);
        let names: Vec<_> = parts.iter().map(|part| part.name.clone()).collect();
        let names: Vec<_> = names.iter().map(String::as_str).collect();
        if let Some(wanted) = wanted
            .as_ref()
            .filter(|wanted| !names.contains(&wanted.as_str()))
        {
            let message = match parts.iter().find(|part| part.rooms.contains(wanted)) {
                Some(Part { name, .. }) => format!(
                    "{wanted:?} is a room of the level {name}; to take each room by itself, put \
                     rooms = \"apart\" in seta.toml"
                ),
                None => format!("it has no level {wanted:?}; there are {}", names.join(", ")),
            };
            return Err(InputError::new(&file, message));
        }
        for Part { name, draft, .. } in parts {
            if wanted.as_ref().is_none_or(|wanted| *wanted == name) {
                let marks = setup.project.marks(&setup.original(&path), &name, &names)?;
                let label = if names.len() > 1 {
                    format!("{file}#{name}")
                } else {
                    file.clone()
                };
                let at =
                    |([x, y], message): ([usize; 2], String)| format!("at x {x}, y {y}: {message}");
                let level =
                    draft.and_then(|draft| draft.finish(&marks, physics.headroom()).map_err(at));
                let stage = level.and_then(|mut level| {
                    let ground = namer.ground.iter();
                    level.notes.extend(ground.map(|name| {
                        format!("Nothing is named solid, so {name:?} is taken to be.")
                    }));
                    level.notes.extend(level.guess());
                    Stage::try_new(level, physics.clone())
                });
                opened.levels.push((
                    label.clone(),
                    stage.map_err(|why| InputError::new(&label, why)),
                ));
            }
        }
        (opened.guesses, opened.side) = (namer.guesses, Some(document.side()));
        Ok(())
    }
}

impl Setup {
    fn read(file: Option<&Path>, choices: &Choices) -> Result<Self, InputError> {
        let project = file.map(Project::read).transpose()?.unwrap_or_default();
        let physics = match &choices.physics {
            Some(name) => PhysicsFile::load(name, Path::new(""))?,
            None => project.physics()?,
        };
        let physics = physics.changed(&choices.changes);
        let legend = choices.legend.as_deref().map(|name| (name, Path::new("")));
        let legend = legend.or(project
            .legend
            .as_deref()
            .map(|name| (name, project.folder())));
        let (name, folder) = legend.unwrap_or((Path::new("default"), Path::new("")));
        let text = match physics.on_tiles(None) {
            Ok(physics) => {
                let legend = Legend::load(name, folder, &physics)?;
                Ok((Arc::new(physics), legend))
            }
            Err(error) if physics.names_its_tile() => return Err(error),
            Err(error) => Err(error),
        };
        Ok(Self {
            has_legend: legend.is_some(),
            copy: choices.copy.clone(),
            nearby: Mutex::default(),
            project,
            physics,
            text,
        })
    }

    fn original(&self, path: &Path) -> PathBuf {
        let moved = |[copy, original]: &[PathBuf; 2]| {
            let inner = path.strip_prefix(split(copy).0).ok()?;
            Some(split(original).0.join(inner).components().collect())
        };
        self.copy
            .as_ref()
            .and_then(moved)
            .unwrap_or(path.to_owned())
    }

    /// What bears on the numbers, for a result to record.
    pub fn describe(&self) -> Vec<(&'static str, Value)> {
        let mut parts = match &self.text {
            Ok((physics, legend)) => vec![("physics", json!(**physics)), ("legend", json!(legend))],
            Err(_) => vec![("physics", json!(self.physics))],
        };
        parts.extend(
            self.project
                .file
                .file_name()
                .map(|_| ("project", json!(self.project))),
        );
        parts
    }

    /// A level that is in no file.
    pub fn parse(&self, name: &str, text: &str) -> Result<Stage, InputError> {
        let (physics, legend) = self.text.as_ref().map_err(Clone::clone)?;
        staged(name, text, legend, &Marks::default(), physics)
    }

    /// Without a chosen legend, one of the Video Game Level Corpus in the level's folder or the one
    /// above serves, if it has all the level's characters.
    fn text_level(
        &self,
        path: &Path,
        text: &str,
        found: &mut Option<PathBuf>,
    ) -> Result<Stage, InputError> {
        let (physics, usual) = self.text.as_ref().map_err(Clone::clone)?;
        let whole = std::path::absolute(path).unwrap_or_default();
        let folders = whole
            .ancestors()
            .skip(1)
            .take(2)
            .filter(|_| !self.has_legend);
        let in_folder = |folder: &Path| {
            let mut nearby = self.nearby.lock().expect("reading does not panic");
            nearby
                .entry(folder.to_owned())
                .or_insert_with(|| legends_in(folder, physics))
                .clone()
        };
        let near = folders
            .flat_map(in_folder)
            .find(|(_, legend)| legend.covers(text));
        let marks = self.project.marks(&self.original(path), "", &[""])?;
        *found = near.as_ref().map(|(path, _)| path.clone());
        let legend = near.as_ref().map_or(usual, |(_, legend)| legend);
        staged(&path.display().to_string(), text, legend, &marks, physics)
    }
}

fn staged(
    file: &str,
    text: &str,
    legend: &Legend,
    marks: &Marks,
    physics: &Arc<Physics>,
) -> Result<Stage, InputError> {
    let mut level = Level::parse_with(file, text, legend, marks, physics.headroom())?;
    level
        .notes
        .extend(level.guess().filter(|_| !legend.has_pole()));
    Stage::try_new(level, physics.clone()).map_err(|why| InputError::new(file, why))
}

fn legends_in(folder: &Path, physics: &Physics) -> Vec<(PathBuf, Legend)> {
    const LARGEST: u64 = 64 << 10;
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_json = |path: &PathBuf| ending(path) == "json" && path.is_file();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(is_json).collect();
    paths.sort();
    let legend = |path: PathBuf| {
        let (_, text) = read_text_within(&path, LARGEST)
            .ok()
            .filter(|(_, text)| text.contains("\"tiles\""))?;
        Some((path, Legend::parse("", &text, physics).ok()?))
    };
    paths.into_iter().filter_map(legend).collect()
}
