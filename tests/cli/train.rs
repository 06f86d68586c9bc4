//! `seta train`

use crate::desk::{Desk, Run, names_in};
use serde_json::Value;
use seta_agents::network::Policy;
use std::fs;

/// The straight way is watched, and there is room to go round.
const SITE: &str = r#"
size = [20, 14]
resolution = 1.0
entries = [[1.5, 6.5]]
target = [17.5, 6.5]

[[patrol]]
name = "sentry"
guard = [{ route = [[9.5, 7.5]], range = 3, fov = 360 }]
"#;

const QUICK: &str = "train site.toml --slots 8 --horizon 64 --minibatch 128 --hidden 16";

fn desk() -> Desk {
    Desk::with(&[("site.toml", SITE)])
}

fn json(run: Run) -> Value {
    assert_eq!(run.code, 0, "{}", run.err);
    serde_json::from_str(&run.out).unwrap()
}

fn same_files(desk: &Desk, first: &str, second: &str) {
    let [first, second] = [first, second].map(|name| desk.path("results").join(name));
    assert_eq!(names_in(&first), names_in(&second));
    // A resumed run's plot has the site's whole path in its title.
    for name in names_in(&first).iter().filter(|&name| name != "curve.svg") {
        let [a, b] = [&first, &second].map(|folder| fs::read(folder.join(name)).unwrap());
        assert!(a == b, "{name} differs");
    }
}

#[test]
fn an_intruder_learns_to_go_round_a_sentry_under_errors() {
    let desk = desk();
    let result = json(desk.seta(&format!("{QUICK} --steps 256000 --json")));
    assert_eq!(result["steps"], 256_000);
    assert_eq!(result["errors"]["timing"], 48.0);
    assert!(
        result["exam"]["success"].as_f64().unwrap() > 0.8,
        "{result}"
    );
    // 1 for the way, and 1 for success.
    assert!((1.6..2.001).contains(&result["exam"]["mean_return"].as_f64().unwrap()));

    let policy = fs::read(desk.path(result["policy"].as_str().unwrap())).unwrap();
    assert_eq!(Policy::from_bytes(&policy).unwrap().world, result["world"]);
    let curve = fs::read_to_string(desk.path("results/train-001/curve.csv")).unwrap();
    assert!(curve.starts_with("steps,episodes,mean_return,"));
    assert_eq!(curve.lines().count(), 1 + 500);
    let plot = fs::read_to_string(desk.path("results/train-001/curve.svg")).unwrap();
    assert!(plot.contains("site.toml (sentry)") && plot.contains("Success (%)"));

    let warm = "--start-from results/train-001/checkpoint.safetensors --learning-rate 1e-5";
    let warm = json(desk.seta(&format!("{QUICK} --steps 1 {warm} --json")));
    assert!(warm["exam"]["success"].as_f64().unwrap() > 0.7, "{warm}");
}

#[test]
fn a_run_made_longer_is_the_long_run() {
    let desk = desk();
    let start = format!("{QUICK} --anneal=false --skill novice --seed 3 --json");
    json(desk.seta(&format!("{start} --steps 5000 --threads 1")));
    json(desk.seta(&format!("{start} --steps 2000")));
    let run = desk.seta("train --resume results/train-002 --seed 99");
    assert!(
        run.code == 2 && run.err.contains("has the seed"),
        "{}",
        run.err
    );
    json(desk.seta("train --resume results/train-002 --steps 5000 --json"));
    same_files(&desk, "train-001", "train-002");
}

#[cfg(unix)]
#[test]
fn a_run_that_is_stopped_or_killed_resumes_exactly() {
    use std::process::{Command, Stdio};

    let desk = desk();
    let start = format!("{QUICK} --steps 150000");
    json(desk.seta(&format!("{start} --json")));
    for (signal, code, name) in [
        ("-TERM", Some(130), "train-002"),
        ("-KILL", None, "train-003"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_seta"));
        command.args(start.split(' ')).current_dir(&desk.0);
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let curve = desk.path("results").join(name).join("curve.csv");
        while fs::read(&curve).unwrap_or_default().is_empty() {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let mut kill = Command::new("sh");
        kill.args(["-c", &format!("kill {signal} {}", child.id())]);
        assert!(kill.status().unwrap().success());
        assert_eq!(child.wait().unwrap().code(), code);
        json(desk.seta(&format!("train --resume results/{name} --json")));
        same_files(&desk, "train-001", name);
    }
}

#[test]
fn flags_go_before_a_file_and_a_file_before_the_defaults() {
    let tuning = "epochs = 2\nhorizon = 5\nvalue = 1\nactivation = 'ReLU'";
    let desk = Desk::with(&[("site.toml", SITE), ("ppo.toml", tuning)]);
    json(desk.seta(&format!("{QUICK} --steps 1 --settings ppo.toml --json")));
    let saved = fs::read_to_string(desk.path("results/train-001/settings.toml")).unwrap();
    for line in [
        "epochs = 2",
        "horizon = 64",
        "value = 1.0",
        "anneal = true",
        "activation = \"relu\"",
    ] {
        assert!(saved.lines().any(|saved| saved == line), "{saved}");
    }
    json(desk.seta("train site.toml --slots 8 --settings results/train-001/settings.toml --json"));
    same_files(&desk, "train-001", "train-002");
}

#[test]
fn bad_input_is_named_and_leaves_no_folder() {
    let desk = Desk::with(&[
        ("site.toml", SITE),
        ("typo.toml", "epochs = 2\nhorizn = 5"),
        ("range.toml", "lambda = 2"),
    ]);
    for (arguments, reason) in [
        ("train", "required"),
        ("train none.toml", "none.toml: cannot be read"),
        ("train site.toml --patrol x", r#"the site has ["sentry"]"#),
        (
            "train site.toml --settings typo.toml",
            "typo.toml:2:1: unknown field `horizn`",
        ),
        (
            "train site.toml --settings range.toml",
            "range.toml: `lambda` must be",
        ),
        (
            "train site.toml --learning-rate nan",
            "`learning_rate` must be",
        ),
        (
            "train site.toml --start-from site.toml",
            "no safetensors file",
        ),
        ("train --gym pong", "gym-rs"),
        ("train --resume nowhere", "nowhere"),
        ("train --resume nowhere --epochs 3", "cannot be used with"),
    ] {
        let run = desk.seta(arguments);
        assert_eq!(run.code, 2, "{arguments}");
        assert!(run.err.contains(reason), "{arguments}: {}", run.err);
    }
    assert!(!desk.path("results").exists());
}

#[test]
fn a_changed_site_or_a_diverging_run_leaves_the_checkpoint() {
    let desk = desk();
    let run = desk.seta(&format!("{QUICK} --learning-rate 1e30"));
    assert_eq!(run.code, 2);
    assert!(run.err.contains("diverged") && run.err.contains("last good checkpoint"));
    let path = desk.path("results/train-001/checkpoint.safetensors");
    let good = fs::read(&path).unwrap();
    Policy::from_bytes(&good).unwrap();

    fs::write(
        desk.path("site.toml"),
        SITE.replace("range = 3", "range = 4"),
    )
    .unwrap();
    let run = desk.seta("train --resume results/train-001");
    assert_eq!(run.code, 2);
    assert!(
        run.err.contains("site.toml (sentry) has changed"),
        "{}",
        run.err
    );
    assert!(fs::read(&path).unwrap() == good);
}

#[cfg(feature = "gym-rs")]
#[test]
fn gym_rs_environments_are_learned() {
    let desk = desk();
    for name in ["cart-pole", "mountain-car"] {
        let result = json(desk.seta(&format!("train --gym {name} --json")));
        assert!(
            result["exam"]["success"].as_f64().unwrap() > 0.9,
            "{result}"
        );
    }
    let run = desk.seta("train --gym mountain-car --skill expert");
    assert!(run.code == 2 && run.err.contains("has no length"));
}

#[cfg(feature = "gpu")]
#[test]
fn training_on_the_gpu_resumes_exactly() {
    let desk = desk();
    let start = format!("{QUICK} --anneal=false --epochs 1 --device gpu --json");
    json(desk.seta(&format!("{start} --steps 1024")));
    json(desk.seta(&format!("{start} --steps 512")));
    json(desk.seta("train --resume results/train-002 --steps 1024 --device gpu --json"));
    same_files(&desk, "train-001", "train-002");
}
