//! Forests beside scikit-learn's, and the speed and error of optical flow on video:
//! `PYTHON=python3 cargo bench --bench predictors -- FOLDER`, where the folder holds
//! `flower-hunter` and `cybersickness`, and that Python has scikit-learn.

use cpu_time::ProcessTime;
use seta_core::Stream;
use seta_core::stats::auc;
use seta_experiments::{pad, sickness};
use seta_indicators::forest::{Example, Forest, Growth};
use seta_indicators::pad::{Windows, signals_of};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const ROUNDS: usize = 3;
/// Of each video.
const SECONDS: u32 = 10;

fn main() {
    let folder = std::env::args().skip(1).find(|word| word != "--bench");
    let folder = PathBuf::from(folder.expect("name the folder of the two studies"));
    let one = rayon::ThreadPoolBuilder::new().num_threads(1);
    one.build_global().unwrap();
    let scratch = tempfile::tempdir().unwrap();
    forests(&folder, scratch.path());
    videos(scratch.path());
}

fn forests(folder: &Path, scratch: &Path) {
    let recorded = pad::annotated(&[folder.join("flower-hunter")]).unwrap();
    let plays: Vec<_> = recorded.iter().map(pad::play).collect();
    let windows = Windows::of(&plays, &signals_of(&plays), "arousal").unwrap();
    compare(
        "arousal",
        &windows.examples,
        seta_indicators::pad::GROWTH,
        scratch,
    );

    let file = |name| folder.join("cybersickness").join(name);
    let mut minutes = sickness::read_table(&file("allFeatures.csv"), &[]).unwrap();
    sickness::rate(&mut minutes, &file("TradFeaturesAndLabels.csv")).unwrap();
    let growth = seta_indicators::sickness::GROWTH;
    compare("sickness", &minutes.examples(1.0), growth, scratch);
}

/// Both learn from the first three quarters, and predict the rest.
fn compare(name: &str, examples: &[Example], growth: Growth, scratch: &Path) {
    let (train, test) = examples.split_at(3 * examples.len() / 4);
    let train: Vec<_> = train.iter().collect();
    let cases: Vec<_> = test.iter().map(|case| &case.features[..]).collect();
    let (growing, forest) = fastest(|| Forest::grow(&train, growth, Stream::new(0)));
    let (predicting, chances) = fastest(|| forest.chances(&cases));
    let [yes, no] = [true, false].map(|answer| {
        let rows = (0..test.len()).filter(|&row| test[row].yes == answer);
        rows.map(|row| chances[row]).collect::<Vec<_>>()
    });
    println!("{name}: {} × {}, {growth:?}", train.len(), cases[0].len());
    println!(
        "  Seta: grows in {growing:.1} ms, predicts in {predicting:.1} ms, AUC {:.3}",
        auc(&yes, &no)
    );

    let file = scratch.join("examples.csv");
    let mut table = csv::Writer::from_path(&file).unwrap();
    for example in examples {
        let answer = f32::from(example.yes);
        table
            .serialize([&[answer], &example.features[..]].concat())
            .unwrap();
    }
    table.flush().unwrap();
    let peer = Command::new(std::env::var_os("PYTHON").unwrap_or("python3".into()))
        .arg(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/benches/predictors/with_sklearn.py"
        ))
        .arg(file)
        .args([train.len(), growth.trees, growth.leaf].map(|count| count.to_string()))
        .args([growth.draws.to_string(), growth.balanced.to_string()])
        .status();
    assert!(peer.unwrap().success());
}

/// In milliseconds of the CPU.
fn fastest<T>(work: impl Fn() -> T) -> (f64, T) {
    let round = |_| {
        let started = ProcessTime::now();
        let result = work();
        (1e3 * started.elapsed().as_secs_f64(), result)
    };
    let rounds = (0..ROUNDS).map(round);
    rounds.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// Pans over random blotches, in H.264 at 30 frames a second.
fn videos(scratch: &Path) {
    for (width, [right, down]) in [(640, [1, 0]), (640, [6, 3]), (640, [16, 4]), (1920, [9, 6])] {
        let (height, blotch, frames) = (width * 9 / 16, width / 20, 30 * SECONDS);
        let [columns, rows] =
            [width + right * frames, height + down * frames].map(|all| all / blotch + 1);
        let mut picture = format!("P5 {columns} {rows} 255\n").into_bytes();
        picture.extend((0..columns * rows).map(|pixel| Stream::new(pixel.into()).word() as u8));
        std::fs::write(scratch.join("blotches.pgm"), picture).unwrap();
        let filter = format!(
            "scale={blotch}*iw:{blotch}*ih,loop=-1:1,crop={width}:{height}:{right}*n:{down}*n"
        );
        let filmed = Command::new("ffmpeg")
            .current_dir(scratch)
            .args("-nostdin -y -loglevel error -framerate 30 -i blotches.pgm".split(' '))
            .args(["-vf", &filter, "-t", &SECONDS.to_string()])
            .args("-c:v libx264 -preset superfast -pix_fmt yuv420p pan.mp4".split(' '))
            .status();
        assert!(filmed.unwrap().success());

        let started = Instant::now();
        let watched = sickness::watch(&scratch.join("pan.mp4"), None, "").unwrap();
        let times = watched.seconds / started.elapsed().as_secs_f64();
        let [x, y] = ["flow_x_mean", "flow_y_mean"].map(|name| {
            let column = watched.minutes.names.iter().position(|own| own == name);
            watched.minutes.rows[0].features[column.unwrap()]
        });
        let [u, v] = [right, down].map(|step| -30.0 * step as f32 * 128.0 / width as f32);
        let (speed, error) = (u.hypot(v), (x - u).hypot(y - v));
        println!(
            "{width} × {height}, {speed:.0} px/s: flow is off by {:.1}%, {times:.1} × real time",
            100.0 * error / speed
        );
    }
}
