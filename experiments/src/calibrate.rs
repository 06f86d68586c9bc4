//! Fitting the mix of skills to a table of people's attempts and clears.

use crate::rank::{Files, Ranking};
use seta_core::{Estimate, Record, Status, Stream};
use seta_envs::platformer::Reader;
use seta_envs::{InputError, Row, Sheet, ending, from_toml, read_text};
use seta_indicators::calibration::{Calibration, Played, Validation, rates};
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

const LEVEL: [&str; 6] = ["level", "level_name", "file", "path", "map", "name"];
const ATTEMPTS: [&str; 4] = ["attempts", "tries", "plays", "starts"];
const CLEARS: [&str; 6] = [
    "clears",
    "completions",
    "wins",
    "successes",
    "cleared",
    "completed",
];
/// Fewer levels say nothing of the error on others.
const LEAST_LEVELS: usize = 3;

/// What people did.
#[derive(Debug)]
pub struct Plays {
    file: String,
    /// Attempts and clears, by the path of the level.
    pub levels: BTreeMap<String, [u64; 2]>,
    /// Rows that name no level, or several.
    pub strays: Vec<InputError>,
}

#[derive(Clone, Debug)]
pub struct Fitted {
    pub calibration: Calibration,
    pub validation: Validation,
    /// The paths of the levels that it rests on, in the order of the validation's predictions.
    pub paths: Vec<String>,
}

/// A level's clear rate by the fit, beside what people did there.
#[derive(Clone, Debug)]
pub struct Prediction<'a> {
    pub record: &'a Record,
    /// Attempts and clears.
    pub counts: Option<[u64; 2]>,
    pub predicted: Option<f64>,
    /// By a fit that has not seen the level.
    pub held_out: Option<f64>,
}

impl Fitted {
    /// In the order of play.
    pub fn predictions<'a>(&self, plays: &Plays, ranking: &'a Ranking) -> Vec<Prediction<'a>> {
        let held_out: BTreeMap<_, _> = self.paths.iter().zip(&self.validation.predicted).collect();
        let predict = |record: &'a Record| Prediction {
            record,
            counts: plays.levels.get(&record.path).copied(),
            predicted: rates(record, Estimate::least).map(|own| self.calibration.predict(own)),
            held_out: held_out.get(&record.path).map(|&&rate| rate),
        };
        ranking.in_play_order().map(predict).collect()
    }
}

impl Plays {
    /// A row is a level with its attempts and clears or, without a column of attempts, one attempt.
    /// It names the level by its path from the table's folder, or by the end of the path of one of
    /// the `known` levels, with or without the file's ending. One that only its path
    /// finds joins the known.
    pub fn read(path: &Path, known: &mut Files, reader: &Reader) -> Result<Self, InputError> {
        let (file, (_, text)) = (path.display().to_string(), read_text(path)?);
        let sheet = Sheet::parse(&file, &text, &LEVEL, "level, attempts and clears")?;
        let (level, clears, attempts) = (
            sheet.need(&LEVEL)?,
            sheet.need(&CLEARS)?,
            sheet.column(&ATTEMPTS),
        );
        let counts = |row: &Row| match attempts {
            Some(attempts) => Ok([sheet.count(row, attempts)?, sheet.count(row, clears)?]),
            None => Ok::<_, InputError>([1, sheet.flag(row, clears)?.into()]),
        };
        let mut whole: HashSet<_> = known
            .levels
            .iter()
            .filter_map(|file| file.canonicalize().ok())
            .collect();
        let beside = sheet
            .rows
            .iter()
            .map(|row| path.with_file_name(row.text(level).replace('\\', "/")));
        let is_further = |file: &PathBuf| {
            file.is_file() && file.canonicalize().is_ok_and(|file| whole.insert(file))
        };
        known
            .levels
            .splice(..0, beside.filter(is_further).collect::<Vec<_>>());
        let index = index(known, reader);
        let mut plays = Self {
            file,
            levels: BTreeMap::new(),
            strays: Vec::new(),
        };
        for row in &sheet.rows {
            let name = row.text(level).replace('\\', "/");
            let beside = path
                .with_file_name(&name)
                .canonicalize()
                .ok()
                .map(|path| key(&path));
            let found = beside
                .and_then(|whole| index.get(&whole))
                .or(index.get(&name.to_lowercase()));
            let is_sum = found.is_none() && (name.is_empty() || row.is_summary(level));
            let mut columns = attempts.into_iter().chain([clears]);
            if is_sum || columns.all(|column| row.text(column).is_empty() && attempts.is_some()) {
                continue;
            }
            let [tried, cleared] = counts(row)?;
            if cleared > tried {
                return Err(sheet.wrong(row, clears, &format!("at most the {tried} attempts")));
            }
            match found.map_or(&[][..], Vec::as_slice) {
                [one] => {
                    let sums = plays.levels.entry(one.clone()).or_default();
                    *sums = [sums[0] + tried, sums[1] + cleared];
                }
                [] => plays.strays.push(sheet.fault(
                    row,
                    level,
                    format!("no level is called {name:?}"),
                )),
                [one, other, ..] => plays.strays.push(sheet.fault(
                    row,
                    level,
                    format!("{name:?} could be {one} or {other}"),
                )),
            }
        }
        plays.levels.retain(|_, [tried, _]| *tried > 0);
        Ok(plays)
    }

    /// `ranking` has the clear rates of the three skills.
    pub fn fit(&self, ranking: &Ranking, player: &str) -> Result<Fitted, InputError> {
        let played = |record: &Record| {
            let [attempts, clears] = self.levels.get(&record.path)?.map(|count| count as f64);
            Some((
                record.path.clone(),
                Played {
                    rates: rates(record, Estimate::least)?,
                    attempts,
                    clears,
                },
            ))
        };
        let (paths, levels): (Vec<_>, Vec<_>) = ranking.in_play_order().filter_map(played).unzip();
        let is_solved = |record: &&Record| {
            record.status == Status::Solved && self.levels.contains_key(&record.path)
        };
        self.check_count(ranking.in_play_order().filter(is_solved).count())?;
        Ok(Fitted {
            calibration: Calibration::fit(&levels, player),
            validation: Validation::of(&levels, Stream::new(ranking.study.seed).purpose("folds")),
            paths,
        })
    }

    pub fn check_count(&self, count: usize) -> Result<(), InputError> {
        let message = format!(
            "it has attempts at {count} levels that Seta can play; a calibration needs at least {LEAST_LEVELS}"
        );
        (count >= LEAST_LEVELS)
            .then_some(())
            .ok_or(InputError::new(&self.file, message))
    }
}

fn key(path: &Path) -> String {
    path.to_string_lossy().replace('\\', "/").to_lowercase()
}

/// The paths of the levels that each name could mean.
fn index(known: &Files, reader: &Reader) -> BTreeMap<String, Vec<String>> {
    let mut index: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for file in &known.levels {
        let whole = file.canonicalize().unwrap_or(file.clone());
        let paths = match ending(file) == "ldtk" {
            true => reader
                .open(file)
                .levels
                .into_iter()
                .map(|(path, _)| path)
                .collect(),
            false => vec![file.display().to_string()],
        };
        for path in paths {
            let room = path
                .strip_prefix(&file.display().to_string())
                .unwrap_or_default()
                .to_lowercase();
            let mut names: Vec<_> = room
                .strip_prefix('#')
                .map(str::to_owned)
                .into_iter()
                .collect();
            for spelling in [key(&whole), key(&whole.with_extension(""))].map(|file| file + &room) {
                names.extend(
                    spelling
                        .match_indices('/')
                        .map(|(slash, _)| spelling[slash + 1..].to_owned()),
                );
                names.push(spelling);
            }
            names.sort();
            names.dedup();
            names
                .into_iter()
                .for_each(|name| index.entry(name).or_default().push(path.clone()));
        }
    }
    index
}

/// The files of `known` that have a level with attempts.
pub fn played_files(plays: &Plays, known: &Files) -> Vec<PathBuf> {
    let is_played = |file: &&PathBuf| {
        let file = file.display().to_string();
        let later = plays.levels.range(format!("{file}#")..).next();
        plays.levels.contains_key(&file)
            || later.is_some_and(|(path, _)| path.starts_with(&format!("{file}#")))
    };
    known.levels.iter().filter(is_played).cloned().collect()
}

/// Reads what `seta calibrate` wrote.
pub(crate) fn read(path: &Path) -> Result<Calibration, InputError> {
    let file = path.display().to_string();
    let calibration: Calibration = from_toml(&file, &read_text(path)?.1)?;
    calibration
        .check()
        .map_err(|why| InputError::new(&file, why))?;
    Ok(calibration)
}
