//! Each player's ranking of the arena, against people's plays and against the other players'.

use crate::common::rank;
use serde_json::Value;
use seta_core::stats::{auc, kendall_tau};
use seta_core::{Skill, Stream};
use std::collections::HashMap;
use std::fs;
use std::path::Path;

const PLAYERS: [&str; 5] = ["planner", "mixed skills", "general", "replay", "ppo"];
const PLANNER: usize = 0;
/// The planner's mixed clear rate.
const MIXED: usize = 1;
const GENERAL: usize = 2;
const REPLAY: usize = 3;
const PPO: usize = 4;
/// The levels that `ppo` is trained on, drawn from the solved ones that people played.
const SAMPLE: usize = 40;

/// People's plays of one level.
struct Plays {
    name: String,
    clears: usize,
    deaths: usize,
    enemies: f64,
    /// Somebody played it, and the player does not die at its start.
    is_fair: bool,
    /// By player. NaN where it did not play, or did not learn the level.
    difficulties: [f64; PLAYERS.len()],
    /// The general player cleared it, and so played it itself.
    own: bool,
}

impl Plays {
    fn is_solved(&self) -> bool {
        self.difficulties[PLANNER].is_finite()
    }
}

type Score = dyn Fn(&Plays) -> f64;

/// What a ranking says of a level. One without a route is harder than any other.
pub struct Ranked {
    pub difficulty: f64,
    /// −ln of the mean clear rate of the skills.
    mixed: f64,
    notes: String,
}

/// By folder and file name.
pub fn difficulties(path: &Path, options: &str) -> HashMap<String, Ranked> {
    // The curves have their own random streams, so leaving them out changes no difficulty.
    let ranked = rank(path, &format!("--curves off {options}"));
    println!("  ranked with {options}: {ranked}");
    let entry = |level: &Value| {
        let parts: Vec<_> = level["path"]
            .as_str()
            .unwrap()
            .rsplit(['/', '\\'])
            .collect();
        let name = format!("{}/{}", parts[1], parts[0]);
        let none = if level["status"] == "not learned" {
            f64::NAN
        } else {
            f64::INFINITY
        };
        let rate = |skill: Skill| level["clear_rate"][skill.name()].as_f64().unwrap_or(0.0);
        let ranked = Ranked {
            difficulty: level["difficulty"].as_f64().unwrap_or(none),
            mixed: -(Skill::ALL.map(rate).iter().sum::<f64>() / 3.0).ln(),
            notes: level["notes"].to_string(),
        };
        (name, ranked)
    };
    ranked.document["levels"]
        .as_array()
        .unwrap()
        .iter()
        .map(entry)
        .collect()
}

pub fn compare(arena: &Path) {
    let mut levels = plays(arena);
    measure(&mut levels, arena, &[PLANNER, GENERAL, REPLAY]);
    let count = |of: fn(&Plays) -> bool| levels.iter().filter(|level| of(level)).count();
    println!(
        "the general player clears {} of {} solved levels",
        count(|level| level.own),
        count(Plays::is_solved)
    );
    println!(
        "{} of the {} levels that a person cleared are not solved",
        count(|level| level.clears > 0 && !level.is_solved()),
        count(|level| level.clears > 0)
    );
    levels.retain(|level| level.is_fair);
    tell("all", &levels, PPO, |_| true);
    tell("solved", &levels, PPO, Plays::is_solved);
    tell("cleared by the general player", &levels, PPO, |level| {
        level.own && level.is_solved()
    });
}

/// The same with `ppo`, on a sample.
pub fn compare_learned(arena: &Path) {
    let mut levels = plays(arena);
    levels.retain(|level| level.is_fair);
    levels.sort_by_key(|level| Stream::new(0).purpose(&level.name).word());
    // About nine in ten are solved.
    levels.truncate(SAMPLE * 3 / 2);
    measure_apart(&mut levels, arena, &[PLANNER]);
    levels.retain(Plays::is_solved);
    levels.truncate(SAMPLE);
    measure_apart(&mut levels, arena, &[GENERAL, REPLAY, PPO]);
    let title = format!("learned by ppo, of {}", levels.len());
    tell(&title, &levels, PLAYERS.len(), |level| {
        !level.difficulties[PPO].is_nan()
    });
}

fn plays(arena: &Path) -> Vec<Plays> {
    let mut table = csv::Reader::from_path(arena.join("human.csv")).unwrap();
    let rows = table.deserialize::<HashMap<String, String>>();
    let plays = rows.map(Result::unwrap).map(|row| {
        let count = |column: &str| row[column].parse::<usize>().unwrap();
        let (clears, deaths) = (count("completions"), count("deaths"));
        Plays {
            name: row["level"].clone(),
            clears,
            deaths,
            enemies: count("enemies") as f64,
            is_fair: clears + deaths > 0 && count("instant_death") + count("idle_death_java") == 0,
            difficulties: [f64::NAN; PLAYERS.len()],
            own: false,
        }
    });
    plays.collect()
}

/// Lets each of these players rank a folder that has the levels.
fn measure(levels: &mut [Plays], folder: &Path, players: &[usize]) {
    for &player in players {
        let all = difficulties(folder, &format!("--player {}", PLAYERS[player]));
        for level in &mut *levels {
            let ranked = &all[&level.name];
            level.difficulties[player] = ranked.difficulty;
            if player == PLANNER {
                level.difficulties[MIXED] = ranked.mixed;
            } else if player == GENERAL {
                level.own =
                    ranked.difficulty.is_finite() && !ranked.notes.contains("planner played");
            }
        }
    }
}

/// The same without the arena's other levels.
fn measure_apart(levels: &mut [Plays], arena: &Path, players: &[usize]) {
    let folder = tempfile::tempdir().unwrap();
    for level in &*levels {
        let copy = folder.path().join(&level.name);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(arena.join("levels").join(&level.name), copy).unwrap();
    }
    measure(levels, folder.path(), players);
}

/// Prints how the first `players` fare on some of the levels.
fn tell(title: &str, levels: &[Plays], players: usize, chosen: impl Fn(&Plays) -> bool) {
    let levels: Vec<_> = levels.iter().filter(|level| chosen(level)).collect();
    let total = |of: &Score| levels.iter().map(|level| of(level)).sum::<f64>();
    let attempts = total(&|level| (level.clears + level.deaths) as f64);
    println!(
        "{title}: {attempts} attempts on {} levels, {:.3} cleared; counting enemies has an AUC of {:.3}",
        levels.len(),
        total(&|level| level.clears as f64) / attempts,
        score(&levels, &|level| level.enemies),
    );
    let by = |player: usize| move |level: &Plays| level.difficulties[player];
    let column = |player: usize| {
        levels
            .iter()
            .map(|level| by(player)(level))
            .collect::<Vec<_>>()
    };
    for (player, name) in PLAYERS.iter().enumerate().take(players) {
        let own = resampled(&levels, |levels| score(levels, &by(player)));
        let lead = resampled(&levels, |levels| {
            score(levels, &by(player)) - score(levels, &by(PLANNER))
        });
        let clears =
            total(&move |level| (level.clears + level.deaths) as f64 * (-by(player)(level)).exp());
        let taus: Vec<_> = (0..player)
            .map(|other| kendall_tau(&column(player), &column(other)))
            .collect();
        println!(
            "  {name}: AUC {own}, less the planner's {lead}, clear rate {:.3}, tau with those above {taus:.2?}",
            clears / attempts
        );
    }
}

/// A figure, with the 95% interval that resampling the levels gives.
fn resampled(levels: &[&Plays], figure: impl Fn(&[&Plays]) -> f64) -> String {
    let round = |round: u64| {
        let pick = |n| levels[Stream::new(round).number(n).below(levels.len())];
        figure(&(0..levels.len() as u64).map(pick).collect::<Vec<_>>())
    };
    let mut figures: Vec<_> = (0..1000).map(round).collect();
    figures.sort_by(f64::total_cmp);
    format!(
        "{:.3} ({:.3} to {:.3})",
        figure(levels),
        figures[25],
        figures[974]
    )
}

/// The AUC for a death, over attempts.
fn score(levels: &[&Plays], by: &Score) -> f64 {
    let each = |count: fn(&Plays) -> usize| {
        let attempts = levels
            .iter()
            .flat_map(|level| vec![by(level); count(level)]);
        attempts.collect::<Vec<_>>()
    };
    auc(&each(|level| level.deaths), &each(|level| level.clears))
}
