//! What makes a level from numbers: the built-in recipe, or a user's command.

use seta_agents::platformer::Reach;
use seta_core::RunError;
use seta_envs::platformer::{Recipe, Setup};
use seta_envs::{InputError, read_text};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::time::{Duration, Instant};

const TIME_LIMIT: Duration = Duration::from_secs(60);
const MOST_BYTES: u64 = 16 << 20;
/// In a command, this is a number for its own luck.
const SEED: &str = "{seed}";

#[derive(Clone, Debug)]
pub enum Source {
    Recipe(Recipe),
    /// A program and its arguments, which prints a level as text. No shell reads them.
    Command(Vec<String>, Vec<Parameter>),
}

/// A number that takes the place of `{name}` in a command.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    name: String,
    range: [f64; 2],
    whole: bool,
}

/// `gaps=0..10` for whole numbers, `density=0.0..1.0` for any.
impl FromStr for Parameter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parsed = || {
            let (name, range) = text.split_once('=')?;
            let (low, high) = range.split_once("..")?;
            let range = [low.trim().parse::<f64>().ok()?, high.trim().parse().ok()?];
            let whole = [low, high]
                .iter()
                .all(|end| end.trim().parse::<i32>().is_ok());
            (range[0] <= range[1] && (range[1] - range[0]).is_finite()).then(|| Self {
                name: name.trim().to_owned(),
                range,
                whole,
            })
        };
        parsed()
            .ok_or("write a name and a range, such as gaps=0..10 or density=0.0..1.0".to_owned())
    }
}

impl Parameter {
    fn value(&self, gene: f64) -> String {
        let [low, high] = self.range;
        match self.whole {
            true => (low + gene * (high - low + 1.0))
                .floor()
                .min(high)
                .to_string(),
            false => format!("{:.5e}", low + gene * (high - low))
                .parse()
                .unwrap_or(low)
                .to_string(),
        }
    }
}

impl Source {
    /// The built-in recipe, sized to the jump of a physics.
    pub fn recipe(setup: &Setup, columns: usize) -> Result<Self, InputError> {
        let reach = Reach::of(&setup.parse("a floor", "M-F\nXXX")?.rules);
        Ok(Self::Recipe(Recipe {
            columns,
            jump_height: reach.height,
            jump_gap: reach.gap,
        }))
    }

    pub fn command(words: Vec<String>, parameters: Vec<Parameter>) -> Result<Self, RunError> {
        let has = |place: &str| words.iter().any(|word| word.contains(place));
        match parameters
            .iter()
            .find(|own| !has(&format!("{{{}}}", own.name)))
        {
            Some(Parameter { name, .. }) => Err(RunError(format!(
                "the command has no {{{name}}} for that parameter to go in"
            ))),
            None if parameters.is_empty() && !has(SEED) => Err(RunError(format!(
                "the command would always print one level; give it {SEED}, or a --parameter"
            ))),
            None => Ok(Self::Command(words, parameters)),
        }
    }

    /// How many numbers from 0 to 1 make a level.
    pub(super) fn genes(&self) -> usize {
        match self {
            Self::Recipe(recipe) => recipe.genes(),
            Self::Command(_, parameters) => parameters.len() + 1,
        }
    }

    /// The text of a level, and the command that made it.
    pub(super) fn level(&self, genes: &[f64]) -> Result<(String, Vec<String>), RunError> {
        let (words, parameters) = match self {
            Self::Recipe(recipe) => return Ok((recipe.text(genes), Vec::new())),
            Self::Command(words, parameters) => (words, parameters),
        };
        let seed = (genes[parameters.len()] * f64::from(i32::MAX)) as i32;
        let filled = |word: &String| {
            let values = parameters.iter().zip(genes);
            values.fold(
                word.replace(SEED, &seed.to_string()),
                |word, (own, &gene)| word.replace(&format!("{{{}}}", own.name), &own.value(gene)),
            )
        };
        let words: Vec<_> = words.iter().map(filled).collect();
        let text =
            output(&words).map_err(|why| RunError(format!("`{}` {why}", words.join(" "))))?;
        Ok((text, words))
    }
}

fn output(words: &[String]) -> Result<String, String> {
    let unable = |error: std::io::Error| format!("could not be run: {error}");
    let folder = tempfile::tempdir().map_err(unable)?;
    let [out, err] = ["out", "err"].map(|name| folder.path().join(name));
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(Stdio::null());
    command
        .stdout(std::fs::File::create(&out).map_err(unable)?)
        .stderr(std::fs::File::create(&err).map_err(unable)?);
    let (mut child, started) = (command.spawn().map_err(unable)?, Instant::now());
    let status = loop {
        if let Some(status) = child.try_wait().map_err(unable)? {
            break status;
        }
        let floods = [&out, &err]
            .iter()
            .any(|file| file.metadata().is_ok_and(|file| file.len() > MOST_BYTES));
        if floods || started.elapsed() > TIME_LIMIT {
            child.kill().and_then(|()| child.wait()).map_err(unable)?;
            return Err(format!(
                "was stopped: it may take {} s, and print {} MiB",
                TIME_LIMIT.as_secs(),
                MOST_BYTES >> 20
            ));
        }
        std::thread::sleep(Duration::from_millis(2));
    };
    let [text, complaint] = [out, err].map(|file| read_text(&file).map(|(_, text)| text));
    match status.success() {
        true => text.map_err(|error| error.message),
        false => Err(format!(
            "failed ({status}): {:.300}",
            complaint
                .unwrap_or_default()
                .trim()
                .lines()
                .last()
                .unwrap_or_default()
        )),
    }
}
