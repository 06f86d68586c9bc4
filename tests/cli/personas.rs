//! `seta personas`, and the dungeon against Flower Hunter's records of people.

use crate::desk::{Desk, shared};
use seta_agents::persona::{Persona, cluster, distances};
use seta_core::{Errors, Stream};
use seta_envs::dungeon::{Dungeon, Keys, Quest, read_log};
use seta_experiments::personas;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const CRYPT: &str = include_str!("../../examples/dungeons/crypt.txt");
const LITTLE_FIRE: &str = include_str!("../../examples/dungeons/little-fire.txt");
const QUICK: &str = "--population 20 --generations 4";

/// The log of a persona who first waits so many ticks.
fn log(genes: [u8; 5], wait: usize) -> String {
    let actions = Persona::new("", genes).actions(&Dungeon::parse("", CRYPT).unwrap());
    let (mut text, mut held) = ("[]\n".to_owned(), [0, 0]);
    for (tick, action) in std::iter::repeat_n(0, wait).chain(actions).enumerate() {
        let keys = Keys::of(action.into());
        text += &format!("[{tick}");
        for (key, axis, way) in [('a', 0, -1), ('d', 0, 1), ('w', 1, -1), ('s', 1, 1)] {
            match (held[axis] == way, keys.way[axis] == way) {
                (false, true) => text += &format!(", '{key}d'"),
                (true, false) => text += &format!(", '{key}u'"),
                _ => {}
            }
        }
        text += if keys.attack { ", ' ']\n" } else { "]\n" };
        held = keys.way;
    }
    text
}

#[test]
fn two_ways_of_playing_give_two_personas_that_play_another_map() {
    let desk = Desk::with(&[("crypt.txt", CRYPT), ("plays/notes.txt", "Not a log.")]);
    for wait in [0, 9, 20] {
        for (name, genes) in [("east", [90, 70, 0, 0, 0]), ("south", [90, 70, 90, 0, 30])] {
            let file = desk.path(&format!("plays/crypt-{name}-{wait}.txt"));
            fs::write(file, log(genes, wait)).unwrap();
        }
    }
    fs::write(desk.path("plays/crypt2-other.txt"), "[0]\n").unwrap();

    let found = desk.json(&format!("personas crypt.txt plays {QUICK}"), 0);
    assert_eq!([&found["plays"], &found["accepted"]], [6, 2]);
    assert_eq!(found["coverage"], 1.0);
    let members = found["clusters"][0]["members"].as_array().unwrap();
    assert!(members.iter().all(|m| m.to_string().contains("east")));
    let alone = desk.json(&format!("personas crypt.txt plays {QUICK} --threads 1"), 0);
    assert_eq!(alone["clusters"], found["clusters"]);

    let folder = desk.path(found["folder"].as_str().unwrap());
    let other = Dungeon::parse("", LITTLE_FIRE).unwrap();
    let saved = personas::read(&folder.join("personas.toml")).unwrap();
    assert_eq!(saved.len(), 2);
    for persona in saved {
        let trace = persona.play(&other, Errors::NONE, Stream::new(0));
        assert!(trace.unwrap().succeeded());
    }
}

#[test]
fn bad_input_is_refused_with_its_place() {
    let desk = Desk::with(&[
        ("crypt.txt", CRYPT),
        ("slip.txt", &CRYPT.replace('p', "P")),
        ("bad.txt", "[]\n[0]\n[1, 'jump']\n"),
        ("empty/notes.md", ""),
    ]);
    for (arguments, words) in [
        ("crypt.txt bad.txt", "bad.txt:3:1"),
        ("slip.txt bad.txt", "slip.txt:5:4"),
        ("crypt.txt empty", "no action logs"),
        ("crypt.txt absent.txt", "cannot be read"),
    ] {
        let run = desk.seta(&format!("personas {arguments}"));
        assert_eq!(run.code, 2);
        assert!(run.err.contains(words), "{}", run.err);
    }
}

#[test]
fn faults_of_a_personas_file_have_their_line() {
    let good = personas::text(&Persona::usual()).unwrap();
    for (text, line, words) in [
        (good.replace("version = 1", "version = 2"), 1, "version 2"),
        (good.replace("goal = 95", "goal = 950"), 5, "0 to 100"),
        (good.replacen("coins", "coin", 1), 7, "mean `coins`"),
        (good.replace("fighter", "runner"), 11, "second persona"),
        ("version = 1".to_owned(), 1, "no [[persona]]"),
    ] {
        let desk = Desk::with(&[("personas.toml", &text)]);
        let error = personas::read(&desk.path("personas.toml")).unwrap_err();
        assert_eq!(error.place.unwrap().0, line, "{error}");
        assert!(error.message.contains(words), "{error}");
    }
}

/// The data's folder, and a desk with its logs of keys and positions.
fn flower_hunter() -> Option<(PathBuf, Desk)> {
    let (data, desk) = (shared("players/flower-hunter")?, Desk::with(&[]));
    let mut tar = Command::new("tar");
    tar.arg("xzf").arg(data.join("First_Study.tar.gz"));
    assert!(tar.current_dir(&desk.0).status().unwrap().success());
    Some((data, desk))
}

#[test]
fn the_three_clusterings_are_the_published_ones() {
    let Some((data, desk)) = flower_hunter() else {
        return;
    };
    let published = fs::read_to_string(data.join("persona_clusters.csv")).unwrap();
    for (level, count) in [("1", 16), ("2", 19), ("3", 22)] {
        let rows = published.lines().map(|l| l.split(',').collect::<Vec<_>>());
        let rows: Vec<_> = rows.filter(|row| row[0] == level).collect();
        let logs = rows.iter().map(|row| read_log(&desk.path(row[1])).unwrap());
        let found = cluster(&distances(&logs.collect::<Vec<_>>())).clusters;
        assert_eq!(found.len(), count);
        for cluster in found {
            let exemplar = &rows[cluster.exemplar];
            let theirs = (0..rows.len()).filter(|&play| rows[play][2] == exemplar[2]);
            assert_eq!(theirs.collect::<Vec<_>>(), cluster.members);
            // Either of a pair is its middle, and level 3's exemplars are not published.
            assert!(exemplar[3] != "0" || cluster.members.len() == 2);
        }
    }
}

#[test]
fn personas_cover_the_published_share_of_level_1() {
    let Some((data, desk)) = flower_hunter() else {
        return;
    };
    fs::copy(data.join("maps/Level1.csv"), desk.path("Level1.csv")).unwrap();
    let found = desk.json("personas Level1.csv First_Study", 0);
    assert_eq!([&found["plays"], &found["threshold"]], [91, 400]);
    assert!(found["coverage"].as_f64().unwrap() >= 0.89, "{found}");
}

#[test]
fn peoples_keys_take_the_player_where_they_took_theirs() {
    let Some((data, desk)) = flower_hunter() else {
        return;
    };
    let (mut ticks, mut same_endings) = (0, 0);
    for level in 1..=3 {
        let map = data.join(format!("maps/Level{level}.csv"));
        assert!(Dungeon::is_map(&map));
        let dungeon = Dungeon::read(&map).unwrap();
        for log in personas::logs_at(&[desk.path("First_Study")], &map).unwrap() {
            let (compared, same_ending) = replay(&dungeon, &log);
            ticks += compared;
            same_endings += usize::from(same_ending);
        }
    }
    assert!(ticks > 200_000, "{ticks}");
    assert!(same_endings >= 255, "{same_endings} of 273");
}

/// For how many ticks the replay followed the recorded positions, and whether it won if they did.
fn replay(dungeon: &Dungeon, log: &Path) -> (usize, bool) {
    let positions = log.to_str().unwrap().replace("_Actions_", "_Position_");
    let positions = fs::read_to_string(positions).unwrap();
    // The game moves once before it reads a key, and does not record its last move.
    let mut recorded = positions.lines().skip(2);
    let mut quest = Quest::new(dungeon);
    let start = quest.place;
    for action in read_log(log).unwrap() {
        quest.press(Keys::of(action.into()));
        let [x, y] = [0, 1].map(|axis| quest.place[axis] - start[axis]);
        if let Some(position) = recorded.next() {
            assert_eq!(position, format!("{x}_{y}"), "{}", log.display());
        }
        if quest.ending.is_some() {
            break;
        }
    }
    // On all three levels, this is the last step before the flower.
    let they_won = positions.lines().last().unwrap().starts_with("2010_8");
    let won = quest.ending == Some(seta_core::Ending::Success);
    (quest.tick as usize, won == they_won)
}
