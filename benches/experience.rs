//! The figures of `docs/experience.md`: `cargo bench --bench experience -- FLOWER_HUNTER`

#[path = "common/run.rs"]
mod run;

use std::fmt::Write;
use std::path::PathBuf;

fn main() {
    scale();
    if let Some(folder) = std::env::args().skip(1).find(|word| word != "--bench") {
        load(folder.into());
    }
}

/// A bound that spans a tenth of the trace would show a checker that is quadratic.
fn scale() {
    for rows in [100_000, 1_000_000] {
        let mut text = "time,x,y,fear,joy,attention\n".to_owned();
        for row in 0..rows {
            let (x, attention) = (row / 1000 % 100, u8::from(row % 7 == 0));
            writeln!(
                text,
                "{row},{x},{},{},{},{attention}",
                row % 50,
                row % 11,
                row / (rows / 20)
            )
            .unwrap();
        }
        let file = tempfile::Builder::new().suffix(".csv").tempfile().unwrap();
        std::fs::write(&file, text).unwrap();
        let goal = format!(
            "--goal Valid(G(rises(fear)->F[0,{}]rises(joy))) --goal Sat(FJ!JFJ)",
            rows / 10
        );
        let [without, with] = ["", &goal].map(|goals| run::run("analyse", file.path(), goals));
        println!(
            "{rows} rows: {:.2} s, and with two goals {:.2} s and {:.0} MiB",
            without.seconds, with.seconds, with.mebibytes
        );
    }
}

fn load(folder: PathBuf) {
    for level in 1..=3 {
        let found = run::run("analyse", folder.join(format!("maps/Level{level}.csv")), "").document;
        let own = &found["scenarios"][0];
        println!(
            "level {level}: load {} in {}",
            own["load"], own["intervals"]["load"]
        );
    }
}
