//! `seta example`

use crate::options::Common;
use crate::{Result, output};
use clap::{Args, ValueEnum};
use include_dir::{Dir, DirEntry, include_dir};
use serde_json::{Value, json};
use seta_reports::Table;
use std::path::{Path, PathBuf};

static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples");
static UNITY_CORE: Dir = include_dir!("$CARGO_MANIFEST_DIR/engines/unity/Runtime/Core");
const GODOT_BRIDGE: &[u8] = include_bytes!("../engines/godot/seta_bridge.gd");

#[derive(Args)]
pub struct Example {
    /// Without one, they are listed
    #[arg(value_enum)]
    name: Option<Name>,

    /// A new or empty folder to write it into [default: its name, here or in --out]
    folder: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    /// A platformer with its own physics, a Tiled map and design goals
    Game,
    /// An LDtk project
    Ldtk,
    /// 22 text levels, from easy to hard
    Levels,
    /// A museum with a floor plan and a GPX round, and a power plant
    Sites,
    /// Sweeps over those levels and sites
    Sweeps,
    /// Dungeons, for emotions and coverage
    Dungeons,
    /// Two Twine stories
    Stories,
    /// A menu in C# on the Unity bridge, and its model
    Quiz,
    /// A small game for Godot 3, with three levels
    Godot,
}

/// A path within the project, and what the file holds.
type File = (PathBuf, Vec<u8>);

impl Example {
    pub fn run(self, common: &Common) -> Result<u8> {
        let Some(name) = self.name else {
            let rows: Vec<_> = Name::value_variants()
                .iter()
                .map(|name| name.words())
                .collect();
            let listed = rows
                .iter()
                .map(|[name, about]| json!({"name": name, "about": about}));
            let document = json!({ "examples": listed.collect::<Value>() });
            let table = Table::new(&["Example", "What it is"], rows.into_iter().map(Vec::from));
            return output::answer(&document, &output::laid_out(table), common).map(|()| 0);
        };
        let [word, _] = name.words();
        let folder =
            (self.folder).unwrap_or_else(|| common.out.clone().unwrap_or_default().join(word));
        let (shown, files) = (folder.display(), name.files());
        if folder.exists()
            && !folder
                .read_dir()
                .is_ok_and(|mut entries| entries.next().is_none())
        {
            return Err(format!(
                "{shown} is there already, and nothing is written over; name another folder"
            )
            .into());
        }
        for (path, content) in &files {
            output::write(&folder.join(path), content)?;
        }
        let written = shown.to_string();
        let quoted = shlex::try_quote(&written)?;
        let document = json!({"folder": written, "files": files.len(), "command": name.command()});
        let text = format!(
            "Wrote {} files. To begin:\n\n    cd {quoted}\n    {}\n",
            files.len(),
            name.command()
        );
        output::answer(&document, &text, common).map(|()| 0)
    }
}

impl Name {
    /// Its name, and what it is.
    fn words(self) -> [String; 2] {
        let value = self.to_possible_value().expect("no name is hidden");
        [
            value.get_name().to_owned(),
            value.get_help().cloned().unwrap_or_default().to_string(),
        ]
    }

    /// The first thing to try in its folder.
    fn command(self) -> &'static str {
        match self {
            Self::Game => "seta rank levels",
            Self::Ldtk => "seta init world.ldtk",
            Self::Levels => "seta rank .",
            Self::Sites => "seta patrol museum.toml",
            Self::Sweeps => "seta sweep small.toml",
            Self::Dungeons => "seta analyse manor.txt --behaviour coverage",
            Self::Stories => "seta story lighthouse.twee",
            Self::Quiz => "seta model menu.toml",
            Self::Godot => "seta game game.toml",
        }
    }

    /// With all that it takes from elsewhere in the source.
    fn files(self) -> Vec<File> {
        let example = |name: &str| EXAMPLES.get_dir(name).expect("each name is a folder's");
        let mut files = files_in(example(&self.words()[0]), Path::new(""));
        match self {
            Self::Sweeps => {
                for (_, content) in &mut files {
                    *content = String::from_utf8_lossy(content)
                        .replace("\"../", "\"")
                        .into();
                }
                for name in ["levels", "sites"] {
                    files.extend(files_in(example(name), Path::new(name)));
                }
            }
            Self::Quiz => files.extend(files_in(&UNITY_CORE, Path::new("bridge"))),
            // In the source it is a symbolic link, which not every system checks out as one.
            Self::Godot => {
                let bridge = files
                    .iter_mut()
                    .filter(|(path, _)| path.ends_with("seta_bridge.gd"));
                bridge.for_each(|(_, content)| *content = GODOT_BRIDGE.to_vec());
            }
            _ => {}
        }
        files
    }
}

fn files_in(folder: &Dir, place: &Path) -> Vec<File> {
    let files = folder.entries().iter().flat_map(|entry| {
        let place = place.join(entry.path().file_name().unwrap_or_default());
        match entry {
            DirEntry::Dir(inner) => files_in(inner, &place),
            DirEntry::File(file) => vec![(place, file.contents().to_vec())],
        }
    });
    files.collect()
}
