//! The figures of the designer's commands in `docs/validity.md` and `docs/performance.md`:
//! `cargo bench --bench design -- LEVELS [watch] [coyote] [generate] [calibrate] [mechanics]`

mod common;

use common::{Arguments, rank};
use serde_json::Value;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

fn main() {
    let arguments = Arguments::parse();
    let levels = arguments.levels.canonicalize().unwrap();
    let sections = [
        ("watch", watch as fn(&Path)),
        ("coyote", coyote),
        ("generate", generate),
        ("calibrate", calibrate),
        ("mechanics", mechanics),
    ];
    for (_, section) in sections.iter().filter(|(name, _)| arguments.wants(name)) {
        section(&levels);
    }
}

fn seta(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_seta"));
    command
        .current_dir(folder)
        .arg("--json")
        .args(arguments.split(' '))
        .stderr(Stdio::null());
    command
}

/// The document, and the seconds that it took.
fn answer(command: &mut Command) -> (Value, f64) {
    let started = Instant::now();
    let output = command.output().unwrap();
    (
        serde_json::from_slice(&output.stdout).unwrap(),
        started.elapsed().as_secs_f64(),
    )
}

fn number(value: &Value, at: &str) -> f64 {
    value
        .pointer(at)
        .and_then(Value::as_f64)
        .unwrap_or(f64::INFINITY)
}

/// From saving each of the first five `mario` levels, with a block added in the middle, to the first
/// look and to the new ranking.
fn watch(levels: &Path) {
    for physics in ["default", "plain", "agile"] {
        let folder = tempfile::tempdir().unwrap();
        let names = [1, 2, 3, 4, 5].map(|number| format!("lvl-{number}.txt"));
        let texts = names
            .each_ref()
            .map(|name| fs::read_to_string(levels.join("mario").join(name)).unwrap());
        let save =
            |index: usize, text: &str| fs::write(folder.path().join(&names[index]), text).unwrap();
        (0..names.len()).for_each(|index| save(index, &texts[index]));
        let mut command = seta(
            folder.path(),
            &format!("rank . --watch --threads 2 --physics {physics}"),
        );
        let piped = command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().unwrap();
        let mut documents = BufReader::new(child.stdout.take().unwrap()).lines();
        let told = BufReader::new(child.stderr.take().unwrap()).lines();
        let (sender, looks) = std::sync::mpsc::channel();
        std::thread::spawn(move || {
            let looks = told.filter(|line| line.as_ref().unwrap().starts_with("first look"));
            looks.for_each(|_| sender.send(Instant::now()).unwrap());
        });
        documents.next();
        let edit = |index: usize| {
            let mut text = texts[index].clone();
            let width = text.find('\n').unwrap() + 1;
            let cell = 8 * width + width / 2;
            let cell = cell + text[cell..].find('-').unwrap();
            text.replace_range(cell..=cell, "#");
            save(index, &text);
            let started = Instant::now();
            documents.next();
            let (ended, looks) = (Instant::now(), looks.try_iter().collect::<Vec<_>>());
            [*looks.first().unwrap_or(&ended), ended].map(|time| (time - started).as_secs_f64())
        };
        let times: Vec<_> = (0..names.len()).map(edit).collect();
        child.kill().and_then(|()| child.wait()).unwrap();
        println!("watch, {physics}: {times:.2?} s");
    }
}

/// Each level with a tenth of a second of coyote time, against itself without.
fn coyote(levels: &Path) {
    let folder = tempfile::tempdir().unwrap();
    for like in ["default", "plain"] {
        let [without, with] = [0.0, 0.1].map(|time| {
            let file = folder.path().join("physics.toml");
            fs::write(&file, format!("like = '{like}'\njump.coyote_time = {time}")).unwrap();
            let options = format!(
                "{} examples/levels --curves off --physics {}",
                levels.join("study").display(),
                file.display()
            );
            let ranked = rank(levels.join("mario"), &options);
            println!("  {like}, {time} s: {ranked}");
            ranked.document["levels"].as_array().unwrap().clone()
        });
        let (mut counts, mut sums) = ([0; 3], [0.0; 2]);
        for before in without.iter().filter(|level| level["status"] == "solved") {
            let after = with
                .iter()
                .find(|level| level["path"] == before["path"])
                .unwrap();
            let harder = number(after, "/interval/0") > number(before, "/interval/1");
            let easier = number(after, "/interval/1") < number(before, "/interval/0");
            counts[1 + usize::from(harder) - usize::from(easier)] += 1;
            sums = [
                sums[0] + number(before, "/difficulty"),
                sums[1] + number(after, "/difficulty"),
            ];
            if harder {
                println!(
                    "  harder: {} from {} to {}",
                    before["name"], before["interval"], after["interval"]
                );
            }
        }
        println!(
            "coyote time, {like}: {counts:?} easier, alike and harder; in all {:.0}% of the difficulty",
            100.0 * sums[1] / sums[0]
        );
    }
}

/// Ten levels at a time, each then ranked with a seed that the generator never had.
fn generate(_: &Path) {
    for (seed, targets, physics) in [
        (1, [0.3, 3.0], "default"),
        (2, [1.0, 1.0], "default"),
        (3, [0.3, 2.0], "plain"),
    ] {
        let (folder, [first, last]) = (tempfile::tempdir().unwrap(), targets);
        let common = format!("--physics {physics} --seed");
        let (made, seconds) = answer(&mut seta(
            folder.path(),
            &format!("generate --difficulty {first},{last} {common} {seed}"),
        ));
        let (ranked, _) = answer(&mut seta(
            folder.path(),
            &format!("rank results/generate-001/text --curves off {common} 1000"),
        ));
        let error = |level: &Value| {
            let place: f64 = level["name"].as_str().unwrap()[6..8].parse().unwrap();
            (number(level, "/difficulty") / (first + (last - first) * (place - 1.0) / 9.0) - 1.0)
                .abs()
        };
        let errors: Vec<_> = ranked["levels"]
            .as_array()
            .unwrap()
            .iter()
            .map(error)
            .collect();
        println!(
            "generate {targets:?}, {physics}: {} of {} within 15%, at worst {:.0}%; at least {:.0}% apart; {seconds:.0} s",
            errors.iter().filter(|&&error| error <= 0.15).count(),
            errors.len(),
            100.0 * errors.iter().copied().fold(0.0, f64::max),
            100.0 * number(&made, "/least_difference"),
        );
    }
}

/// The arena's table as it is, and without the levels that its sources say to leave out.
fn calibrate(levels: &Path) {
    let (folder, arena) = (tempfile::tempdir().unwrap(), levels.join("arena"));
    let whole = fs::read_to_string(arena.join("human.csv")).unwrap();
    let header: Vec<_> = whole.lines().next().unwrap().split(',').collect();
    let is_flagged = |line: &&str| {
        line.split(',').zip(&header).any(|(field, name)| {
            ["instant_death", "idle_death_java"].contains(name) && field == "1"
        })
    };
    let fair: Vec<_> = whole.lines().filter(|line| !is_flagged(line)).collect();
    for (name, table) in [("all", whole.clone()), ("fair", fair.join("\n"))] {
        fs::write(folder.path().join("plays.csv"), table).unwrap();
        let (found, seconds) = answer(
            seta(
                folder.path(),
                "calibrate plays.csv --precision 0.15 --cache",
            )
            .arg(&arena),
        );
        println!(
            "calibrate, {name}: {}\n  {}; {seconds:.0} s",
            found["validation"], found["calibration"]
        );
    }
}

/// What levels that use no further move or feature pay for them, against a build from before they
/// came. It counts instructions with Valgrind, since times vary by more than the difference.
fn mechanics(levels: &Path) {
    const BEFORE: &str = "c5a8a3e";
    let source = Path::new(env!("CARGO_TARGET_TMPDIR")).join("before");
    fs::create_dir_all(&source).unwrap();
    let archive = source.join("source.tar");
    let must = |command: &mut Command| assert!(command.status().unwrap().success(), "{command:?}");
    must(
        Command::new("git")
            .args(["archive", BEFORE, "-o"])
            .arg(&archive),
    );
    must(
        Command::new("tar")
            .arg("-xf")
            .arg(&archive)
            .current_dir(&source),
    );
    let build = "build --quiet --release --locked --bin seta --target-dir target";
    must(
        Command::new("cargo")
            .args(build.split(' '))
            .current_dir(&source),
    );

    let builds = [
        source.join("target/release/seta"),
        env!("CARGO_BIN_EXE_seta").into(),
    ];
    for name in ["lvl-1", "lvl-4", "lvl-9"] {
        let [before, now] = builds.each_ref().map(|build| {
            let folder = tempfile::tempdir().unwrap();
            let mut command = Command::new("valgrind");
            command.args([
                "--tool=cachegrind",
                "--cache-sim=no",
                "--cachegrind-out-file=counts",
            ]);
            command
                .arg(build)
                .args(["--json", "--threads", "1", "rank"]);
            command.arg(levels.join(format!("mario/{name}.txt")));
            let (ranked, _) = answer(command.current_dir(&folder).stderr(Stdio::null()));
            let counts = fs::read_to_string(folder.path().join("counts")).unwrap();
            let summary = counts.rsplit_once("summary: ").unwrap().1;
            let instructions: f64 = summary.split_whitespace().next().unwrap().parse().unwrap();
            [instructions, number(&ranked, "/steps")]
        });
        println!(
            "mechanics, {name}: {:.3} billion instructions for {} steps, then {:.3} for {}: {:+.1}% a step",
            before[0] / 1e9,
            before[1],
            now[0] / 1e9,
            now[1],
            100.0 * (now[0] / now[1] / (before[0] / before[1]) - 1.0),
        );
    }
}
