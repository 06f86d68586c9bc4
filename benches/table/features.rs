//! What is timed. Each call reads the files that its input has written into the working folder.

use crate::{inputs, library};
use seta_core::Stream;

pub struct Feature {
    pub name: &'static str,
    /// Small, usual, and ten times that.
    pub sizes: [usize; 3],
    pub unit: &'static str,
    pub input: fn(usize, Stream),
    /// The arguments of `seta`. Here and below, `{}` is the size.
    pub command: Option<&'static str>,
    pub library: Option<fn(usize) -> library::Done>,
    /// A function of `jobs.py`.
    pub python: Option<&'static str>,
    /// Its name, and a script of `benches` with its arguments.
    pub peer: Option<(&'static str, &'static str)>,
}

impl Feature {
    /// Most peers use one core, so with a peer all do.
    pub fn threads(&self) -> &'static str {
        if self.peer.is_some() { "1" } else { "2" }
    }

    const fn new(
        name: &'static str,
        [small, usual]: [usize; 2],
        unit: &'static str,
        input: fn(usize, Stream),
    ) -> Self {
        Self {
            name,
            sizes: [small, usual, 10 * usual],
            unit,
            input,
            command: None,
            library: None,
            python: None,
            peer: None,
        }
    }

    const fn command(mut self, arguments: &'static str) -> Self {
        self.command = Some(arguments);
        self
    }

    const fn library(mut self, call: fn(usize) -> library::Done) -> Self {
        self.library = Some(call);
        self
    }

    const fn python(mut self, job: &'static str) -> Self {
        self.python = Some(job);
        self
    }

    const fn peer(mut self, name: &'static str, call: &'static str) -> Self {
        self.peer = Some((name, call));
        self
    }
}

pub const FEATURES: &[Feature] = &[
    Feature::new("Rank", [1, 6], "levels", inputs::levels)
        .command("rank levels")
        .library(library::rank)
        .python("rank"),
    Feature::new("Rank one level", [30, 200], "columns", inputs::long_level).command("rank levels"),
    Feature::new("Rank by `general`", [1, 6], "levels", inputs::levels)
        .command("rank levels --player general"),
    Feature::new("Rank by `replay`", [1, 6], "levels", inputs::levels)
        .command("rank levels --player replay"),
    Feature::new("Rank by `ppo`", [20, 40], "columns", inputs::long_level)
        .command("rank levels --player ppo"),
    Feature::new("Rank with `agile`", [1, 3], "levels", inputs::levels)
        .command("rank levels --physics agile"),
    Feature::new("Init", [1, 30], "levels", inputs::levels).command("init levels"),
    Feature::new("Progression", [2, 4], "levels", inputs::levels).command("progression levels"),
    Feature::new("Diff", [1, 2], "pairs", inputs::edited).command("diff levels edited"),
    Feature::new("Calibrate", [3, 4], "levels", inputs::attempts)
        .command("calibrate attempts.csv levels"),
    Feature::new("Test", [1, 4], "levels", inputs::suite).command("test suite.toml"),
    Feature::new("Generate", [1, 1], "levels", inputs::none)
        .command("generate --difficulty 0.5 --length 50 --count {}"),
    Feature::new("Replay", [30, 200], "columns", inputs::long_level).command("replay levels/0.txt"),
    Feature::new("Fit", [1, 5], "recordings", inputs::recordings).command("fit recordings"),
    Feature::new("Draw or load a result", [1, 10], "levels", inputs::ranking)
        .command("report ranking")
        .library(library::load)
        .python("load"),
    Feature::new("Patrol", [500, 2_000], "m²", inputs::site)
        .command("patrol site.toml")
        .library(library::patrol)
        .python("patrol"),
    Feature::new("Patrol, reacting", [500, 2_000], "m²", inputs::site)
        .command("patrol site.toml --intruders reacting"),
    Feature::new("Improve a patrol", [500, 2_000], "m²", inputs::site)
        .command("patrol site.toml --improve"),
    Feature::new("MAP-Elites", [30, 300], "batches of 540", inputs::none)
        .library(library::map_elites)
        .peer("pyribs", "sphere/peer.py MapElites 0 {}"),
    Feature::new(
        "Step with observations",
        [100, 1_000],
        "thousand steps",
        inputs::level,
    )
    .library(library::step)
    .python("step"),
    Feature::new("Train on a level", [10_000, 50_000], "steps", inputs::level)
        .command("train levels --steps {}")
        .library(library::train),
    Feature::new(
        "Train in Gymnasium",
        [2_048, 16_384],
        "steps",
        inputs::level,
    )
    .python("train")
    .peer("Stable-Baselines3", "table/jobs.py train_in_sb3 {}"),
    Feature::new(
        "Train in Godot",
        [2_000, 10_000],
        "steps",
        inputs::godot_game,
    )
    .command("train game/game.toml --level medium --steps {}"),
    Feature::new(
        "Robustness in CartPole",
        [32, 256],
        "episodes",
        inputs::none,
    )
    .python("robustness"),
    Feature::new("Sweep", [500, 5_000], "tiny cells", inputs::sweep).command("sweep sweep.toml"),
    Feature::new("Analyse a trace", [10_000, 100_000], "rows", inputs::trace)
        .command("analyse trace.csv --goal 'Valid(G(rises(fear) -> F[0, 1000] fear < 9))'")
        .library(library::analyse)
        .python("analyse"),
    Feature::new("Analyse a dungeon", [9, 36], "rooms", inputs::castle)
        .command("analyse castle.txt"),
    Feature::new("Cover a dungeon", [9, 90], "rooms", inputs::castle)
        .command("analyse castle.txt --behaviour coverage"),
    Feature::new("Personas", [3, 6], "plays", inputs::plays).command("personas castle.txt plays"),
    Feature::new("Cluster", [10, 60], "plays", inputs::strings)
        .library(library::cluster)
        .peer(
            "rapidfuzz, scikit-learn",
            "personas/with_rapidfuzz.py strings.txt",
        ),
    Feature::new("Train PAD", [3, 20], "traces", inputs::annotated).command("pad traces"),
    Feature::new("Grow a forest", [1_000, 10_000], "rows", inputs::examples)
        .library(library::forest)
        .peer("scikit-learn", "table/jobs.py forest_in_sklearn {}"),
    Feature::new(
        "Sickness features",
        [6, 20],
        "seconds of video",
        inputs::video,
    )
    .command("sickness features video.mp4")
    .library(library::watch),
    Feature::new("Story", [20, 200], "passages", inputs::story)
        .command("story story.twee")
        .library(library::story),
    Feature::new("Tour a model", [160, 1_600], "edges", inputs::model)
        .command("model model.json --generator tour")
        .library(library::tour)
        .peer("networkx", "table/jobs.py tour_in_networkx {}"),
    Feature::new(
        "Tour with guards",
        [160, 1_600],
        "edges",
        inputs::guarded_model,
    )
    .command("model model.json --generator tour"),
    Feature::new(
        "Test a game under Mono",
        [1_000, 10_000],
        "steps",
        inputs::quiz,
    )
    .command("model quiz/menu.toml --game 'mono quiz.exe' --generator 'random(length({}))'"),
];
