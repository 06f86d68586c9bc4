//! Emotions, load and claims: on recorded traces, on dungeons and on levels.

use crate::desk::{Desk, shared};
use serde_json::{Value, json};
use std::fs;
use std::path::Path;
use std::process::Command;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples");

fn analyse(desk: &Desk, arguments: &str, goals: &[&str], code: i32) -> Value {
    let mut command = desk.command(&format!("analyse --json {arguments}"));
    let output = command
        .args(goals.iter().flat_map(|goal| ["--goal", goal]))
        .output()
        .unwrap();
    assert_eq!(
        output.status.code(),
        Some(code),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    serde_json::from_slice(&output.stdout).unwrap()
}

fn is_near(value: &Value, expected: f64) -> bool {
    value
        .as_f64()
        .is_some_and(|value| (value - expected).abs() < 1e-5)
}

#[test]
fn the_published_traces_have_the_computed_matches() {
    let Some(folder) = shared("players/emotion-traces") else {
        return;
    };
    let desk = Desk::with(&[]);
    let mut unpack = Command::new("tar");
    assert!(
        unpack
            .arg("-xf")
            .arg(folder.join("wave-the-flag.tar.gz"))
            .current_dir(&desk.0)
            .status()
            .unwrap()
            .success()
    );
    let inner = fs::read_dir(&desk.0)
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let patterns = "¬DS ¬FS J¬S JD JFS DHP DHS DH!DS FDHFJ HFDDDHFJ FDDHFP".split(' ');
    let goals: Vec<_> = patterns.map(|pattern| format!("Sat({pattern})")).collect();
    let mut goals: Vec<_> = goals.iter().map(String::as_str).collect();
    for (suite, expected) in [
        ("SBT", [0, 0, 0, 0, 7, 17, 27, 12, 8, 0, 8]),
        ("MC", [3, 0, 0, 0, 0, 32, 2, 0, 1, 1, 0]),
    ] {
        let files = fs::read_dir(&inner)
            .unwrap()
            .map(|file| file.unwrap().path().display().to_string());
        let files: Vec<_> = files
            .filter(|file| file.contains(&format!("_{suite}test")))
            .collect();
        let found = analyse(&desk, &files.join(" "), &goals, 1);
        let matches: Vec<_> = found["goals"]
            .as_array()
            .unwrap()
            .iter()
            .map(|goal| goal["matches"].clone())
            .collect();
        assert_eq!(matches, expected.map(Value::from));
    }
    goals = vec![
        "Sat(eventually (rises(fear) and in [41,48) x [51,58) and next eventually (rises(hope) and in [21,29) x [49,58))))",
    ];
    analyse(&desk, &inner.display().to_string(), &goals, 0);
}

#[test]
fn fear_fades_as_in_the_published_trace() {
    let Some(folder) = shared("players/emotion-traces") else {
        return;
    };
    let published = fs::read_to_string(folder.join("samplePXTracefile.csv")).unwrap();
    let start: Vec<_> = published.lines().take(485).collect();
    let character =
        "[emotion]\ndecay.fear = 2\ngoal = [{ name = 'quest', significance = 8, likelihood = 50 }]";
    let desk = Desk::with(&[
        ("a.csv", &start.join("\n").replace("fear", "theirs")),
        ("e.toml", character),
    ]);
    analyse(
        &desk,
        "a.csv --experience e.toml",
        &["always fear = theirs"],
        0,
    );
}

#[test]
fn all_six_emotions_arise_as_the_model_says() {
    let character = "[emotion]\nthreshold.hope = 100\ndecay = { hope = 0, fear = 0 }\n\
        [[emotion.goal]]\nname = 'win'\nsignificance = 10\nlikelihood = 50\nachieved = 'event(won)'\nfailed = 'event(lost)'\n\
        on = [{ when = 'event(door)', change = 30 }, { when = 'falls(health)', change = -2, per = 'health' },\n\
        { when = 'event(won)', likelihood = 100, desirability = 300 }, { when = 'event(lost)', likelihood = 0, desirability = -200 }]";
    let play = |ending: &str| format!("time,health,event\n0,100,\n1,,door\n2,70,\n3,,{ending}\n");
    let desk = Desk::with(&[
        ("won.csv", &play("won")),
        ("lost.csv", &play("lost")),
        ("e.toml", character),
    ]);
    for (file, last) in [
        (
            "won.csv",
            "joy = 0.3 and satisfaction = 1 and hope = 0 and fear = 0.8 and distress = 0",
        ),
        (
            "lost.csv",
            "distress = 0.2 and disappointment = 1 and fear = 0 and hope = 0.7 and joy = 0",
        ),
    ] {
        let course = format!(
            "Valid(hope = 0.4 and fear = 0.5 and next (hope = 0.7 and next (fear = 0.8 and next ({last}))))"
        );
        analyse(&desk, &format!("{file} --experience e.toml"), &[&course], 0);
    }
    let both = analyse(
        &desk,
        "won.csv lost.csv --experience e.toml",
        &["Sat(HFS)", "Valid(HFS)", "UnSat(HFS)"],
        1,
    );
    assert_eq!(
        [0, 1, 2].map(|n| both["goals"][n]["passed"] == true),
        [true, false, false]
    );
    assert_eq!(
        both["goals"][1]["evidence"],
        "1 of 2 plays match; lost.csv breaks it at time 3"
    );
}

#[test]
fn load_counts_overlaps_once_and_blames_its_events() {
    let trace =
        "time,x,y,event,attention\n0,1,1,,\n2,5,1,dodge,4\n4,9,1,read,3\n18,9,2,read,5\n20,9,9,,\n";
    let desk = Desk::with(&[("a.csv", trace)]);
    let found = analyse(&desk, "a.csv", &["10% <= load <= 30%"], 1);
    let own = &found["scenarios"][0];
    assert!(
        is_near(&own["load"], 0.35) && is_near(&own["peak_load"], 1.0),
        "{own}"
    );
    assert!(is_near(&own["load_of"]["dodge"], 0.15) && is_near(&own["load_of"]["read"], 0.2));
    assert_eq!(
        found["goals"][0]["evidence"],
        "load is 35%; most of it is read 20%, dodge 15%"
    );
    assert!(
        own["maps"]["load"][0]["x"] == 5 && is_near(&own["maps"]["load"][0]["share"], 2.0 / 7.0)
    );
}

#[test]
fn a_secondary_task_gives_times_and_misses_by_place() {
    let rows = [
        (0.0, 1, "probe"),
        (0.5, 2, "response"),
        (4.0, 7, "probe"),
        (5.5, 7, "response"),
        (6.0, 7, "probe"),
        (10.0, 8, "response"),
        (11.0, 9, "probe"),
        (12.0, 9, ""),
    ];
    let lines = rows.map(|(time, x, event)| {
        json!({ "t": time, "pos": { "x": x, "y": 0 }, "event": event }).to_string()
    });
    let desk = Desk::with(&[("a.jsonl", &lines.join("\n"))]);
    let own = &analyse(&desk, "a.jsonl", &[], 0)["scenarios"][0];
    assert!(
        is_near(&own["reaction_time"], 1.0) && is_near(&own["misses"], 1.0 / 3.0),
        "{own}"
    );
    let cells = |values: [f64; 2]| json!([{ "x": 1, "y": 0, "value": values[0] }, { "x": 7, "y": 0, "value": values[1] }]);
    assert_eq!(
        own["by_place"],
        json!({ "reaction_time": cells([0.5, 1.5]), "misses": cells([0.0, 0.5]) })
    );
}

#[test]
fn traces_as_people_save_them_give_the_clean_result() {
    let desk = Desk::with(&[]);
    let read = |text: &str| {
        fs::write(desk.path("a.csv"), text).unwrap();
        let mut found = analyse(&desk, "a.csv", &["Sat(FJ)"], 0);
        found["scenarios"][0]["sha256"].take();
        (found["scenarios"].take(), found["goals"].take())
    };
    let clean = read("time,x,y,fear,joy\n0,1.5,2,0,0\n0.5,2.5,2,0.25,0\n1,9.5,2,0.25,0.5\n");
    for text in [
        "\u{feff}Playtest 3;;;;\r\n\r\nTime;X;Y;Fear;JOY\r\n0;1,5;2;0;0\r\n;;;;\r\n0,5;2,5;2;0,25;0\r\n1;9,5;2;0,25;0,5\r\n",
        "Time (ms)\tpos x\tpos y\tfear\tjoy\tnote\n0\t1.5\t2\t0\t0\tstart\n500\t2.5\t\t0.25\n1000\t9.5\t\t\t0.5\n",
        "t,posx,posz,fear,joy\n1700000000,1.5,2,0,0\n1700000000.5,2.5,2,\"0,25\",0\n1700000001,9.5,2,0.25,0.5",
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
    for (text, expected) in [
        (
            "x,fear,joy\n1,0,0",
            "a.csv:1:1: no header; it must name `time`",
        ),
        (
            "time,fear\n0,0",
            "a.csv: for Sat(FJ): it has no column \"joy\"",
        ),
        (
            "time,fear,joy\n0,0,0\n2,0,0\n1,0,0",
            "a.csv:4:1: time runs backwards",
        ),
        (
            "time,fear,joy\n0,0,0\n1,O.5,0\n2,0,0",
            "a.csv:3:2: fear is \"O.5\"",
        ),
        (
            "time,fear,joy\n0,0,5,0,5",
            "a.csv:2:4: this row has more fields",
        ),
        ("{\"time\": 0}\n{\"time\": 1", "a.csv:2:"),
    ] {
        fs::write(desk.path("a.csv"), text).unwrap();
        let run = desk.seta("analyse a.csv --goal Sat(FJ)");
        assert!(
            run.code == 2 && run.err.contains(expected),
            "{text}: {}",
            run.err
        );
    }
}

#[test]
fn much_fire_raises_fear_and_a_little_does_not() {
    let desk = Desk::with(&[]);
    analyse(
        &desk,
        &format!("{EXAMPLES}/dungeons/little-fire.txt"),
        &["UnSat(F)", "Sat(eventually event(fire))", "Sat(H)"],
        0,
    );
    analyse(
        &desk,
        &format!("{EXAMPLES}/dungeons/much-fire.txt"),
        &["Sat(F)", "rises.fear > 1"],
        0,
    );
}

#[test]
fn suites_sweeps_and_rankings_take_every_kind_of_scenario() {
    let suite = "[[test]]\nscenarios = ['flat.txt', 'pits.txt', 'much-fire.txt', 'plays']\ngoals = ['Sat(F)']\nepisodes = 32\n\
                 [[test]]\nscenarios = ['flat.txt', 'pits.txt']\ngoals = ['load < 10%']\nepisodes = 32";
    let sweep = "[[study]]\nsettings = { scenario = 'much-fire.txt', goals = ['Sat(F)'] }\ngrid.experience.emotion.threshold.fear = [480, 800]\n\
                 [[study]]\nsettings = { scenario = 'pits.txt', goals = ['Valid(F)'], curves = 'off', episodes = 32 }";
    let level = |floor: &str| format!("{}-M\n{floor}\n", "-\n".repeat(6));
    let desk = Desk::with(&[
        ("flat.txt", &level(&"X".repeat(30))),
        ("pits.txt", &level("XXXXXXX---XXXXX----XXXXXX")),
        ("plays/a.csv", "time,fear\n0,0\n1,1"),
        ("goals.toml", suite),
        ("s.toml", sweep),
    ]);
    fs::copy(
        Path::new(EXAMPLES).join("dungeons/much-fire.txt"),
        desk.path("much-fire.txt"),
    )
    .unwrap();
    let run = desk.seta("test goals.toml");
    let failed: Vec<_> = run
        .out
        .lines()
        .filter(|line| line.contains("FAIL"))
        .collect();
    assert!(run.code == 1 && failed.len() == 2, "{}{}", run.out, run.err);
    assert!(
        failed[0].contains("flat.txt")
            && failed[1].contains("pits.txt")
            && failed[1].contains("most of it is jump"),
        "{failed:?}"
    );

    desk.json("sweep s.toml", 0);
    let summary = fs::read_to_string(desk.path("results/s/summary.csv")).unwrap();
    for row in [
        "much-fire.txt,800,,matches.Sat(F),share,0.0,",
        "pits.txt,,,matches.Valid(F),share,1.0,",
    ] {
        assert!(summary.contains(row), "{summary}");
    }
    let ranked = desk.json(
        "rank flat.txt pits.txt --experience default --curves off --episodes 32",
        0,
    );
    assert!(
        ranked["levels"][0]["emotion"]["fear"] == 0.0
            && ranked["levels"][1]["emotion"]["fear"].as_f64() > Some(0.0)
    );
}

#[test]
#[cfg(unix)]
fn levels_dungeons_and_stories_are_generated_toward_their_readings() {
    let story = "echo ':: Start'; for n in $(seq $1); do echo \"[[End $n]]\"; done\n\
                 for n in $(seq $1); do printf ':: End %s\\nOver.\\n' $n; done";
    let dungeon = format!(
        "[ $1 = 1 ] && cat {EXAMPLES}/dungeons/much-fire.txt || cat {EXAMPLES}/dungeons/little-fire.txt"
    );
    let level =
        "printf -- '-\\n-\\n-\\n-\\n-\\n-M\\nXXXXXX'; [ $1 = 1 ] && printf -- '---'; echo XXXXXX";
    let desk = Desk::with(&[
        ("story.sh", story),
        ("dungeon.sh", &dungeon),
        ("level.sh", level),
    ]);
    for (script, goal, range, expected) in [
        ("story", "paths=5", "1..9", "5"),
        ("dungeon", "Valid(F)", "0..1", "1"),
        ("level", "Valid(F)", "0..1", "1"),
    ] {
        let found = desk.json(
            &format!(
                "generate --count 1 --goal {goal} --parameter n={range} -- sh {script}.sh {{n}}"
            ),
            0,
        );
        assert_eq!(found["levels"][0]["command"][2], expected, "{found}");
    }
    fs::write(desk.path("goals.toml"), "[[test]]\nscenarios = ['results/generate-001/text']\ngoals = ['paths = 5 +- 0', 'dead_ends < 1']").unwrap();
    desk.json("test goals.toml", 0);
}
